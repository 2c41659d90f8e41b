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

;; The body of a Racket `lambda` in which parameters have defaults. `given` holds their arguments.
(define-syntax %let-optional
  (syntax-rules ()
    ((_ given () . body) (if (null? given) (let () . body) (error #f "too many arguments:" given)))
    ((_ given ((name default) . rest) . body)
     (let ((name (if (null? given) default (car given))) (others (if (null? given) '() (cdr given))))
       (%let-optional others rest . body)))
    ((_ given rest . body) (let ((rest given)) . body))))

(define-syntax letrec* (syntax-rules () ((_ . form) (letrec . form))))

(define-syntax local
  (syntax-rules () ((_ (definition ...) . body) (let () definition ... (let () . body)))))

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
     (begin (define name) ... (define %assigned (%assign-values (name ...) (%value-list value)))))))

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

(define-syntax when (syntax-rules () ((_ test . body) (if test (let () . body) (void)))))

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

;;; Racket's match, for data. `(%pattern NAME PATTERN YES NO)` is written in Rust.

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

(define-syntax match*
  (syntax-rules ()
    ((_ (subject ...) ((pattern ...) . body) ...)
     (match (list subject ...) ((list pattern ...) . body) ...))))

(define-syntax match-lambda
  (syntax-rules () ((_ . clauses) (lambda (value) (%match value . clauses)))))

(define-syntax define/match
  (syntax-rules ()
    ((_ (name parameter ...) . clauses)
     (define (name parameter ...) (match* (parameter ...) . clauses)))))

(define-syntax match-let
  (syntax-rules ()
    ((_ ((pattern value) ...) . body) (match* (value ...) ((pattern ...) . body)))))

(define-syntax match-let*
  (syntax-rules ()
    ((_ () . body) (let () . body))
    ((_ (first . rest) . body) (match-let (first) (match-let* rest . body)))))

(define-syntax match-define
  (syntax-rules () ((_ pattern value) (%pattern-names pattern (%match-define pattern value)))))

(define-syntax %match-define
  (syntax-rules ()
    ((_ pattern value name ...) (define-values (name ...) (match value (pattern (values name ...)))))))
