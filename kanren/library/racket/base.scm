;; The pure part of `#lang racket`, for `Program::racket`. What Racket refuses is an error here too.
;;
;; A program sees the names that this folder defines, unless they start with %, and those in
;; `export`, which the Scheme library already has as Racket does. Within this folder, a name that is
;; not defined here is the Scheme library's, and so is `%scheme-NAME` even if NAME is.

(export
  quote quasiquote lambda λ if begin let let* letrec define set! and or when unless cond case do
  thunk local let-values let*-values define-values case-lambda define-syntax define-syntax-rule
  require local-require provide
  match match-define match-lambda match-let match-let* match* define/match
  for for* for/fold for*/fold for/list for*/list for/sum for*/sum for/product for*/product
  for/and for*/and for/or for*/or for/first for*/first for/last for*/last in-naturals
  null empty true false void values call-with-values apply identity error
  not eq? eqv? equal? null? empty? pair? cons? boolean? symbol? string? char? procedure?
  cons car cdr caar cadr cdar cddr caaar caadr cadar caddr cdaar cdadr cddar cdddr
  caaaar caaadr caadar caaddr cadaar cadadr caddar cadddr
  cdaaar cdaadr cdadar cdaddr cddaar cddadr cdddar cddddr
  list list* length append reverse flatten memq memv assq assv
  number? real? integer? exact? + - * / = < > <= >= quotient remainder modulo expt sqrt
  add1 sub1 zero? positive? negative? even? odd? abs floor ceiling round truncate
  min max gcd lcm exact->inexact inexact->exact
  string string-length string-append string-upcase string-ref string->list list->string symbol->string
  string->symbol number->string string->number char->integer integer->char format ~a
  hash hash? hash-ref hash-set hash-remove hash-update hash-has-key? hash-count)

;;; Checks on arguments. Each returns the value that it has checked.

(define (%refuse who needed value) (error who "expected ~a, and was given ~s" needed value))
(define (%need who needed ok? value) (if (ok? value) value (%refuse who needed value)))
(define (%a-list who value) (if (list? value) value (%refuse who "a list" value)))
(define (%a-number who value) (%need who "a number" number? value))
(define (%an-integer who value) (%need who "an integer" integer? value))
(define (%an-index who value) (%need who "an integer, 0 or more" natural? value))
(define (%a-procedure who value) (%need who "a procedure" procedure? value))

(define (%some-items who value)
  (if (pair? value) (%a-list who value) (%refuse who "a list that is not empty" value)))

(define (%taking count who value)
  (if (%takes? value count) value (%refuse who (format "a procedure of ~a arguments" count) value)))

;; The rows of the lists that `function` is applied across, with `extra` more arguments.
(define (%checked-rows who function extra lists)
  (%taking (+ (length lists) extra) who function)
  (let ((size (length (car lists))))
    (if (memp (lambda (items) (not (= (length items) size))) lists)
        (%refuse who "lists of one length" lists)
        (%rows lists))))

;;; Optional arguments

;; The one optional argument in `given`.
(define (%optional who given default)
  (cond ((null? given) default)
        ((null? (cdr given)) (car given))
        (else (%refuse who "fewer arguments" given))))

(define (%comparison who given) (%taking 2 who (%optional who given equal?)))

;; A keyword is passed as an ordinary argument. This calls `receive` with the argument that follows
;; #:key, and then with the others.
(define (%with-key given receive)
  (let loop ((given given) (others '()) (key identity))
    (cond ((null? given) (apply receive key (reverse others)))
          ((eq? (car given) '#:key) (loop (cddr given) others (cadr given)))
          (else (loop (cdr given) (cons (car given) others) key)))))

;;; Procedures

(define (const value) (lambda given value))
(define (xor one other) (if one (and (not other) one) other))
(define (false? value) (not value))

(define (negate test)
  (%a-procedure 'negate test)
  (lambda given (not (apply test given))))

(define (compose . functions)
  (define (after outer inner)
    (lambda given (apply outer (%value-list (apply inner given)))))
  (%scheme-for-each (lambda (function) (%a-procedure 'compose function)) functions)
  (if (null? functions) values (fold-left after (car functions) (cdr functions))))

(define (compose1 . functions) (apply compose functions))
(define (curry function . given) (%curry append function given))
(define (curryr function . given) (%curry (lambda (old new) (append new old)) function given))

;; The first arguments cause a call only if no more could follow, and later ones as soon as there
;; are enough.
(define (%curry join function given)
  (define (is-full? given) (not (%takes-more? function (length given))))
  (define (after-first given) (if (is-full? given) (apply function given) (waiting given)))
  (define (waiting given)
    (lambda more
      (let ((all (join given more)))
        (if (or (%takes? function (length all)) (is-full? all)) (apply function all) (waiting all)))))
  (%a-procedure 'curry function)
  (if (null? given) (lambda given (after-first given)) (after-first given)))

;;; Numbers

(define (exact-integer? value) (and (integer? value) (exact? value)))
(define (natural? value) (and (exact-integer? value) (>= value 0)))
(define (exact-nonnegative-integer? value) (natural? value))
(define (exact-positive-integer? value) (and (natural? value) (> value 0)))
(define (rational? value) (and (number? value) (= (- value value) 0)))
(define (inexact? number) (not (exact? number)))
(define (sqr number) (* number number))
(define (sgn number) (%like number (cond ((> number 0) 1) ((< number 0) -1) (else number))))

;; Newton's method, from above.
(define (integer-sqrt square)
  (let ((whole (inexact->exact (%an-integer 'integer-sqrt square))))
    (let loop ((root whole))
      (cond ((<= whole 0) (sqrt square))
            ((<= (* root root) whole) (%like square root))
            (else (loop (quotient (+ root (quotient whole root)) 2)))))))

;;; Text

(define (%in-order? who kind? in-order? items)
  (%scheme-for-each (lambda (item) (%need who "another kind of argument" kind? item)) items)
  (%scheme-andmap in-order? items (cdr items)))

(define (symbol<? name . more) (%in-order? 'symbol<? symbol? %scheme-symbol<? (cons name more)))
(define (symbol=? one other) (%in-order? 'symbol=? symbol? eq? (list one other)))
(define (char=? one . more) (%in-order? 'char=? char? eq? (cons one more)))
(define (string=? text . more) (%in-order? 'string=? string? equal? (cons text more)))
(define (string<? text . more) (%in-order? 'string<? string? %scheme-string<? (cons text more)))
(define (string>? text . more) (apply string<? (reverse (cons text more))))

(define (string-join pieces . separator)
  (let ((separator (%need 'string-join "a string" string? (%optional 'string-join separator " "))))
    (apply string-append (add-between pieces separator))))

(define (substring text start . end)
  (%scheme-substring text start (%optional 'substring end (string-length text))))

;;; Sequences

(define (in-list items) (%wrap-cursor (%a-list 'in-list items)))
(define (in-string text) (%wrap-cursor (string->list text)))
(define (in-range bound . more) (%wrap-cursor (apply %range-cursor >= <= bound more)))
(define (range bound . more) (for/list ((number (apply in-range bound more))) number))

(define (in-inclusive-range start end . step)
  (%wrap-cursor (apply %range-cursor > < start end step)))

(define (inclusive-range start end . step)
  (for/list ((number (apply in-inclusive-range start end step))) number))

(define (%range-cursor above? below? bound . more)
  (let* ((start (if (null? more) 0 (%a-number 'range bound)))
         (end (%a-number 'range (if (null? more) bound (car more))))
         (step (if (null? more) 1 (%optional 'range (cdr more) 1)))
         (beyond? (if (< step 0) below? above?)))
    (%counter start step (lambda (number) (beyond? number end)))))
