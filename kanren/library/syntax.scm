;; Derived forms. A name that starts with % is not for programs.
;;
;; A macro that recurs along its operands takes them as a dotted tail, which is
;; shared and not copied, so that a long form expands in linear time.

(define-syntax define-syntax-rule
  (syntax-rules ()
    ((_ (name . pattern) template)
     (define-syntax name (syntax-rules () ((_ . pattern) template))))))

(define-syntax let-syntax
  (syntax-rules ()
    ((_ ((name rules) ...) . body) (let () (define-syntax name rules) ... (let () . body)))))

(define-syntax letrec-syntax (syntax-rules () ((_ . form) (let-syntax . form))))

;;; Binding

(define-syntax %named-let
  (syntax-rules ()
    ((_ loop ((name value) ...) . body)
     ((let () (define (loop name ...) . body) loop) value ...))))

(define-syntax let*
  (syntax-rules ()
    ((_ () . body) (let () . body))
    ((_ (first . rest) . body) (let (first) (let* rest . body)))))

(define-syntax letrec
  (syntax-rules ()
    ((_ ((name value) ...) . body) (let () (define name value) ... (let () . body)))))

(define-syntax letrec* (syntax-rules () ((_ . form) (letrec . form))))

(define-syntax let-values
  (syntax-rules ()
    ((_ ((names value) ...) . body)
     (apply (%take-values (names ...) . body) (list (%value-list value) ...)))))

(define-syntax %take-values
  (syntax-rules ()
    ((_ () . body) (lambda () . body))
    ((_ (names . more) . body)
     (lambda (first . rest) (apply (lambda names (apply (%take-values more . body) rest)) first)))))

(define-syntax let*-values
  (syntax-rules ()
    ((_ () . body) (let () . body))
    ((_ (first . rest) . body) (let-values (first) (let*-values rest . body)))))

(define-syntax define-values
  (syntax-rules ()
    ((_ (name ...) value)
     (begin (define name) ... (%assign-values (name ...) (%value-list value))))))

(define-syntax %assign-values
  (syntax-rules ()
    ((_ () items) (void))
    ((_ (name . names) items)
     (let ((left items)) (set! name (car left)) (%assign-values names (cdr left))))))

(define-syntax case-lambda
  (syntax-rules ()
    ((_ (names . body) ...)
     (lambda given
       (cond ((%accepts? 'names given) (apply (lambda names . body) given)) ...
             (else (error 'case-lambda "no clause takes" given)))))))

;; The type of a record is its predicate, so the definitions need no hidden name.
(define-syntax define-record-type
  (syntax-rules ()
    ((_ type (make given ...) is? (field get . set) ...)
     (begin
       (define (is? value) (eq? (%record-type value) is?))
       (define (make given ...) (%make-record is? '(field ...) (list (cons 'given given) ...)))
       (%define-fields is? 1 (get . set) ...)))))

(define-syntax %define-fields
  (syntax-rules ()
    ((_ is? index) (begin))
    ((_ is? index (get set ...) . more)
     (begin
       (define (get record) (vector-ref (%checked 'get is? record) index))
       (define (set record value) (vector-set! (%checked 'set is? record) index value)) ...
       (%define-fields is? (+ index 1) . more)))))

;;; Control

(define-syntax and
  (syntax-rules ()
    ((_) #t)
    ((_ last) last)
    ((_ first . rest) (if first (and . rest) #f))))

(define-syntax or
  (syntax-rules ()
    ((_) #f)
    ((_ last) last)
    ((_ first . rest) (let ((value first)) (if value value (or . rest))))))

(define-syntax when (syntax-rules () ((_ test . body) (if test (let () . body)))))

(define-syntax unless (syntax-rules () ((_ test . body) (if test (void) (let () . body)))))

(define-syntax cond
  (syntax-rules (else =>)
    ((_) (void))
    ((_ (else . body)) (let () . body))
    ((_ (test => receiver) . rest) (let ((value test)) (if value (receiver value) (cond . rest))))
    ((_ (test) . rest) (or test (cond . rest)))
    ((_ (test . body) . rest) (if test (let () . body) (cond . rest)))))

(define-syntax case
  (syntax-rules ()
    ((_ subject . clauses) (let ((key subject)) (%case key . clauses)))))

(define-syntax %case
  (syntax-rules (else)
    ((_ key) (void))
    ((_ key (else . body)) (let () . body))
    ((_ key (data . body) . rest) (if (member key 'data) (let () . body) (%case key . rest)))))

(define-syntax do
  (syntax-rules ()
    ((_ ((name initial step ...) ...) (done? . result) command ...)
     (let loop ((name initial) ...)
       (if done?
           (begin . result)
           (begin command ... (loop (begin name step ...) ...)))))))

;; Folds `next` over the clauses. Sequences run side by side, up to a keyword, which nests the rest.
(define-syntax %for
  (syntax-rules ()
    ((_ total () () next) next)
    ((_ total () (#:when test . clauses) next) (if test (%for total () clauses next) total))
    ((_ total () (#:unless test . clauses) next) (if test total (%for total () clauses next)))
    ((_ total (parallel ...) ((name items) . clauses) next)
     (%for total (parallel ... (name items)) clauses next))
    ((_ total ((name items) more ...) clauses next)
     (%for-rows total ((name items) more ...) (%for total () clauses next)))))

(define-syntax %for-rows
  (syntax-rules ()
    ((_ total ((name items) ...) next)
     (fold-left (lambda (total name ...) next) total (%sequence items) ...))))

;; Uses the looping `form` with each of its sequences nested in the one before.
(define-syntax %nested
  (syntax-rules ()
    ((_ (form ...) done () . body) (form ... done . body))
    ((_ form (done ...) ((name items) . clauses) . body)
     (%nested form (done ... #:when #t (name items)) clauses . body))
    ((_ form (done ...) (keyword test . clauses) . body)
     (%nested form (done ... keyword test) clauses . body))))

(define-syntax for/fold
  (syntax-rules ()
    ((_ ((total start)) clauses . body)
     (let ((total start)) (%for total () clauses (let () . body))))))

(define-syntax for
  (syntax-rules ()
    ((_ clauses . body) (for/fold ((nothing (void))) clauses (let () . body) nothing))))

(define-syntax for/list
  (syntax-rules ()
    ((_ clauses . body) (reverse (for/fold ((made '())) clauses (cons (let () . body) made))))))

(define-syntax for/sum (syntax-rules () ((_ . form) (apply + (for/list . form)))))
(define-syntax for* (syntax-rules () ((_ . form) (%nested (for) () . form))))
(define-syntax for*/list (syntax-rules () ((_ . form) (%nested (for/list) () . form))))
(define-syntax for*/fold (syntax-rules () ((_ totals . form) (%nested (for/fold totals) () . form))))

(define-syntax thunk (syntax-rules () ((_ . body) (lambda () . body))))

(define-syntax delay
  (syntax-rules ()
    ((_ value)
     (let ((done? #f) (result #f))
       (lambda () (unless done? (set! result value) (set! done? #t)) result)))))

(define-syntax time
  (syntax-rules ()
    ((_ . body)
     (let* ((start (current-milliseconds)) (result (let () . body)))
       (%note (format "time: ~a ms" (- (current-milliseconds) start)))
       result))))

(define-syntax assert
  (syntax-rules ()
    ((_ test) (or test (error 'assert "failed:" 'test)))))

;;; Modules, which all share one namespace

(define-syntax module (syntax-rules () ((_ name language . body) (begin . body))))

(define-syntax module+ (syntax-rules () ((_ name . body) (begin . body))))

(define-syntax library (syntax-rules () ((_ name . body) (begin . body))))

(define-syntax define-library (syntax-rules () ((_ name . body) (begin . body))))

;;; Racket's match, for data

(define-syntax match
  (syntax-rules ()
    ((_ subject . clauses) (let ((value subject)) (%match value . clauses)))))

(define-syntax %match
  (syntax-rules ()
    ((_ value) (error 'match "no clause matches" value))
    ((_ value (pattern #:when guard . body) . rest)
     (let ((next (lambda () (%match value . rest))))
       (%pattern value pattern (if guard (let () . body) (next)) (next))))
    ((_ value (pattern . body) . rest)
     (let ((next (lambda () (%match value . rest))))
       (%pattern value pattern (let () . body) (next))))))

(define-syntax %pattern
  (syntax-rules (_ quote quasiquote cons list ?)
    ((%pattern value _ yes no) yes)
    ((%pattern value (quote datum) yes no) (if (equal? value 'datum) yes no))
    ((%pattern value (quasiquote template) yes no) (%quasi-pattern value template yes no))
    ((%pattern value (cons first rest) yes no)
     (if (pair? value)
         (let ((head (car value)) (tail (cdr value)))
           (%pattern head first (%pattern tail rest yes no) no))
         no))
    ((%pattern value (list) yes no) (if (null? value) yes no))
    ((%pattern value (list first . rest) yes no) (%pattern value (cons first (list . rest)) yes no))
    ((%pattern value (? test) yes no) (if (test value) yes no))
    ((%pattern value (? test inner) yes no) (if (test value) (%pattern value inner yes no) no))
    ((%pattern value (other . operands) yes no) (%unsupported-pattern (other . operands)))
    ;; Only a name, as a macro's pattern, matches another name.
    ((%pattern value atom yes no)
     (let-syntax ((choose (syntax-rules () ((_ atom name literal) name) ((_ it name literal) literal))))
       (choose another (let ((atom value)) yes) (if (equal? value 'atom) yes no))))))

(define-syntax %unsupported-pattern (syntax-rules ()))

(define-syntax %quasi-pattern
  (syntax-rules (unquote)
    ((_ value (unquote inner) yes no) (%pattern value inner yes no))
    ((_ value (first . rest) yes no)
     (%pattern value (cons (quasiquote first) (quasiquote rest)) yes no))
    ((_ value datum yes no) (%pattern value (quote datum) yes no))))
