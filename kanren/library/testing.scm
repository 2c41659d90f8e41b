;; Tests. One that passes prints nothing. One that fails says why, and the run goes on.

(define (%check passed? title expected actual)
  (unless passed?
    (%count-failed-test)
    (printf "FAILED: ~a\n  expected: ~s\n  actual:   ~s\n" title expected actual)))

(define (%check-equal title actual expected)
  (%check (equal? actual expected) title expected actual))

(define-syntax test
  (syntax-rules ()
    ((_ title actual expected) (%check-equal title actual expected))
    ((_ actual expected) (%check-equal (format "~s" 'actual) actual expected))))

(define-syntax test-check (syntax-rules () ((_ . operands) (test . operands))))

;;; rackunit

(define-syntax test-equal? (syntax-rules () ((_ . operands) (test . operands))))

(define-syntax check-equal?
  (syntax-rules ()
    ((_ actual expected) (test actual expected))
    ((_ actual expected title) (test title actual expected))))

(define-syntax check-eq? (syntax-rules () ((_ . operands) (check-equal? . operands))))
(define-syntax check-eqv? (syntax-rules () ((_ . operands) (check-equal? . operands))))
(define-syntax check-true (syntax-rules () ((_ actual . title) (check-equal? actual #t . title))))
(define-syntax check-false (syntax-rules () ((_ actual . title) (check-equal? actual #f . title))))

(define-syntax check-not-false
  (syntax-rules ()
    ((_ actual . title) (check-true (and actual #t) . title))))

(define-syntax check-pred
  (syntax-rules ()
    ((_ holds? actual . title) (check-not-false (holds? actual) . title))))

(define-syntax check-not-equal?
  (syntax-rules ()
    ((_ actual other . title)
     (let ((found actual) (unwanted other))
       (%check (not (equal? found unwanted)) (format "~s" 'actual) (list 'not unwanted) found)))))

(define-syntax check
  (syntax-rules ()
    ((_ same? actual expected . title)
     (let ((found actual) (wanted expected))
       (%check (same? found wanted) (format "~s" 'actual) wanted found)))))

(define-syntax test-case (syntax-rules () ((_ title . body) (let () . body))))
(define-syntax test-begin (syntax-rules () ((_ . body) (let () . body))))

(define-syntax test-suite
  (syntax-rules ()
    ((_ title form ...) (lambda () (%in-suite form) ... (void)))))

;; A suite runs the suites in it, whether they are written in place or named.
(define-syntax %in-suite
  (syntax-rules (test-suite)
    ((_ (test-suite . operands)) (run-tests (test-suite . operands)))
    ((_ (head . operands)) (head . operands))
    ((_ name) (when (procedure? name) (run-tests name)))))

(define-syntax define-test-suite
  (syntax-rules ()
    ((_ name . body) (define name (test-suite 'name . body)))))

(define (run-tests suite . options) (suite) (void))
