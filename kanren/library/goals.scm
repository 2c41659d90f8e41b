;; miniKanren's derived forms, and relations on lists.

(define succeed (== '() '()))
(define fail (=/= '() '()))

;; One goal stands for itself. Several take the pause of a `fresh`.
(define-syntax conj
  (syntax-rules ()
    ((_) succeed)
    ((_ goal) goal)
    ((_ . goals) (fresh () . goals))))

(define-syntax disj
  (syntax-rules ()
    ((_) fail)
    ((_ goal) goal)
    ((_ goal ...) (conde (goal) ...))))

(define (conj2 first second) (conj first second))
(define (disj2 first second) (disj first second))
(define (call/fresh . operands) (let ((make (last operands))) (fresh (variable) (make variable))))
(define (onceo goal) (condu (goal)))
(define (ifte test then otherwise) (conda (test then) (otherwise)))
(define (once goal) (onceo goal))

(define-syntax defrel
  (syntax-rules ()
    ((_ (name . parameters) goal . goals) (define (name . parameters) (conj goal . goals)))))

(define-syntax define-relation (syntax-rules () ((_ . form) (defrel . form))))

(define-syntax defmatche
  (syntax-rules ()
    ((_ (name . parameters) . clauses) (define (name . parameters) (matche parameters . clauses)))))

(define-syntax lambdae
  (syntax-rules ()
    ((_ parameters . clauses) (lambda parameters (matche parameters . clauses)))))

(define-syntax run
  (syntax-rules ()
    ((_ count (variable . more) goal . goals)
     (%query count (lambda (variable . more) (conj goal . goals))))
    ((_ count () . goals) (run))
    ((_ count variable goal . goals) (run count (variable) goal . goals))))

(define-syntax run* (syntax-rules () ((_ . form) (run #f . form))))

;; A host goal always sees the current values of its variables, so there is nothing more to do.
(define-syntax project (syntax-rules () ((_ (variable ...) . goals) (fresh () . goals))))

;; The first edition of The Reasoned Schemer, and the versions before it.
(define-syntax all (syntax-rules () ((_ . goals) (conj . goals))))
(define-syntax alli (syntax-rules () ((_ . goals) (conj . goals))))
(define-syntax condi (syntax-rules () ((_ . clauses) (conde . clauses))))
(define-syntax exist (syntax-rules () ((_ . form) (fresh . form))))

;; Files that bring their own `defrel`, or a goal that prints, write a goal as a procedure from a
;; state to a stream. The state is only a token here, and a goal that is applied to it is itself.
(define %state (gensym "state"))
(define (%procedure->goal procedure) (%stream->goal (procedure %state)))

(define (%stream->goal stream)
  (cond ((%goal? stream) stream)
        ((eq? stream %state) succeed)
        ((or (not stream) (null? stream)) fail)
        ((procedure? stream) (fresh () (%stream->goal (stream))))
        ((and (pair? stream) (null? (cdr stream))) (%stream->goal (car stream)))
        (else (error #f "a goal that is a procedure returned" stream))))

(define-syntax lambdag@ (syntax-rules () ((_ (state . parts) . body) (lambda (state) . body))))
(define-syntax lambdaf@ (syntax-rules () ((_ () . body) (lambda () . body))))
(define (walk term state) term)
(define (walk* term state) term)
(define (noo tag term) (absento tag term))

;; The first edition uses these two without parentheses, so each may be given a state.
(defrel (alwayso . state) (conde (succeed) ((alwayso))))
(defrel (nevero . state) (fresh () (nevero)))

(defrel (anyo goal) (conde (goal) ((anyo goal))))

;;; Lists

(defrel (nullo items) (== '() items))
(defrel (conso head tail pair) (== (cons head tail) pair))
(defrel (caro pair head) (fresh (tail) (conso head tail pair)))
(defrel (cdro pair tail) (fresh (head) (conso head tail pair)))
(defrel (pairo pair) (fresh (head tail) (conso head tail pair)))

(defrel (listo items)
  (conde
    ((nullo items))
    ((fresh (head tail) (conso head tail items) (listo tail)))))

(defrel (appendo front back whole)
  (conde
    ((nullo front) (== back whole))
    ((fresh (head front-tail whole-tail)
       (conso head front-tail front)
       (conso head whole-tail whole)
       (appendo front-tail back whole-tail)))))

;; Holds once for each place where the item occurs.
(defrel (membero item items)
  (fresh (head tail)
    (conso head tail items)
    (conde ((== head item)) ((membero item tail)))))

;; `others` is `items` without one occurrence of the item.
(defrel (selecto item items others)
  (conde
    ((conso item others items))
    ((fresh (head tail rest)
       (conso head tail items)
       (conso head rest others)
       (selecto item tail rest)))))

;; `others` is `items` without the first occurrence of the item, if there is one.
(defrel (rembero item items others)
  (conde
    ((nullo items) (nullo others))
    ((conso item others items))
    ((fresh (head tail rest)
       (conso head tail items)
       (=/= head item)
       (conso head rest others)
       (rembero item tail rest)))))

;; The relation holds of the two lists' items, place by place.
(defrel (mapo relation inputs outputs)
  (conde
    ((nullo inputs) (nullo outputs))
    ((fresh (input more-inputs output more-outputs)
       (conso input more-inputs inputs)
       (conso output more-outputs outputs)
       (relation input output)
       (mapo relation more-inputs more-outputs)))))

(defrel (everyo relation items)
  (conde
    ((nullo items))
    ((fresh (head tail) (conso head tail items) (relation head) (everyo relation tail)))))

(defrel (same-lengtho left right) (mapo (lambda (one other) succeed) left right))

(defrel (distincto items)
  (conde
    ((nullo items))
    ((fresh (head tail)
       (conso head tail items)
       (everyo (lambda (other) (=/= head other)) tail)
       (distincto tail)))))

;; The next two fix the lengths first, so that they end when either list is known.
(defrel (reverseo items reversed)
  (same-lengtho items reversed)
  (let loop ((items items) (back '()))
    (conde
      ((nullo items) (== back reversed))
      ((fresh (head tail) (conso head tail items) (loop tail (cons head back)))))))

(defrel (permuteo items permuted)
  (same-lengtho items permuted)
  (let loop ((items items) (permuted permuted))
    (conde
      ((nullo items) (nullo permuted))
      ((fresh (head tail others)
         (conso head tail permuted)
         (selecto head items others)
         (loop others tail))))))

;; The length is a binary number, as `build-num` makes them.
(defrel (lengtho items length)
  (let loop ((items items) (counted '()))
    (conde
      ((nullo items) (== counted length))
      ((fresh (head tail next)
         (conso head tail items)
         (pluso counted '(1) next)
         (<=lo next length)
         (loop tail next))))))
