;; The host Scheme. A test that passes prints nothing.

;;; Binding and assignment
(test (let loop ((n 3) (seen '())) (if (= n 0) seen (loop (- n 1) (cons n seen)))) '(1 2 3))
(test (letrec ((even (lambda (n) (or (= n 0) (odd (- n 1))))) (odd (lambda (n) (and (> n 0) (even (- n 1))))))
        (list (even 10) (eq? even even)))
      '(#t #t))
(test (let () (define (early) (late)) (define size 2) (define (late) size) (early)) 2)
(define (counter count) (lambda () (set! count (+ count 1)) count))
(test (let ((one (counter 0)) (other (counter 10))) (one) (list (one) (other))) '(2 11))
(test (let () (define (f) 1) (define (g) (f)) (set! f (lambda () 2)) (g)) 2)
(define ((adder left) . rest) (apply + left rest))
(test ((adder 1) 2 3) 6)
(test (map (lambda (make) (make)) (do ((n 0 (+ n 1)) (all '() (cons (lambda () n) all))) ((= n 2) all))) '(1 0))
(test (let-values (((a b) (values 1 2)) ((c) 3)) (list a b c)) '(1 2 3))
(define-values (low high) (values 1 2))
(test ((case-lambda ((a) 'one) ((a . more) more)) low high) '(2))

;;; Control
(test (cond ((assv 2 '((1 . a) (2 . b))) => cdr) (else 'none)) 'b)
(test (case (* 2 3) ((2 3) 'prime) ((4 6) 'composite) (else 'large)) 'composite)
(test (for/list ([x '(a b c)] [n (in-range 2)]) (cons x n)) '((a . 0) (b . 1)))
(test (map (lambda (it) (match it ['() 0] [(list a) #:when (odd? a) a] [`(+ ,a ,b) (+ a b)] [(cons 2 _) 'two] [(? symbol? s) s] [_ #f]))
           '(() (1) (+ 1 2) (2) x 7))
      '(0 1 3 two x #f))

;;; Macros
(define-syntax swap! (syntax-rules () ((_ a b) (let ((held a)) (set! a b) (set! b held)))))
(test (let ((held 1) (other 2)) (swap! held other) (list held other)) '(2 1))
(test (let ((if list) (value 5)) (or #f value)) 5)
(test (let ((else #f)) (cond (else 1) (#t 2))) 2)
(test (let ((x 'outer)) (let-syntax ((get (syntax-rules () ((_) x)))) (let ((x 'inner)) (get)))) 'outer)
(define-syntax spread (syntax-rules () ((_ (key item ...) ... last) '(item ... ... (key ... last)))))
(test (spread (a 1 2) (b 3) end) '(1 2 3 (a b end)))
(define-syntax define-lister
  (syntax-rules () ((_ name) (define-syntax name (syntax-rules () ((_ x (... ...)) (list x (... ...))))))))
(define-lister lister)
(test (lister 1 2) '(1 2))
(test `(1 ,@(list 2 3) 4 . ,(+ 2 3)) '(1 2 3 4 . 5))

;;; The library is a program's to redefine, and is not disturbed by that
(define (uses-later) (all 1))
(define (all x) (list 'mine x))
(define (reverse items) 'mine)
(test (list (uses-later) (reverse '(1)) (map - '(1 2))) '((mine 1) mine (-1 -2)))

;;; Numbers
(test (* 4611686018427387904 4) 18446744073709551616)
(test (list (quotient (expt 10 30) (expt 10 28)) (modulo -7 2) (remainder -7 2) (/ 6 4)) '(100 1 -1 3/2))
(test (list (+ 1/2 0.25) (sqrt 49) (round 5/2) (max 1 3 2) (= 1 1.0) (equal? 1 1.0)) '(0.75 7 2 3 #t #f))
(test (- -9223372036854775808) 9223372036854775808)

;;; Data
(test (list (sort '(3 1 2) <) (sort > '(3 1 2))) '((1 2 3) (3 2 1)))
(test (list (foldl cons '() '(1 2)) (foldr cons '() '(1 2)) (fold-left list 0 '(1 2))) '((2 1) (1 2) ((0 1) 2)))
(test (format "~a ~s ~a~n" "a" "b" '(#\c "d")) "a \"b\" (c d)\n")
(test (string->symbol (string-append (substring "annai" 0 2) (number->string 1))) 'an1)
(test (let ((row (make-vector 2 0))) (vector-set! row 1 'x) row) (vector 0 'x))
(define-record-type point (make-point x y) point? (x point-x) (y point-y set-point-y!))
(test (let ((it (make-point 1 2))) (set-point-y! it 3) (list (point? it) (point? 1) (point-x it) (point-y it))) '(#t #f 1 3))
(test (let ((closure (counter 0))) (list (pair? closure) (procedure? closure) (pair? (list car)) (format "~a" (cons 1 closure))))
      '(#f #t #t "(1 . #<procedure>)"))

;;; Loops
(test (for/list ((x '(1 2 3)) (y "abc") #:when (odd? x) (z x)) (list y z)) '((#\a 0) (#\c 0) (#\c 1) (#\c 2)))
(test (for*/list ((x 3) #:unless (= x 1) (y (vector x 'b))) (cons x y)) '((0 . 0) (0 . b) (2 . 2) (2 . b)))
(test (list (for/fold ((product 1)) ((x '(2 3))) (* product x)) (for/sum ((x 4)) x)) '(6 6))
(test (let ((sum 0)) (for* ((x 3) (y x)) (set! sum (+ sum x))) sum) 5)

;;; Lists and numbers
(test (list (remove '(1) '((1) 2 (1))) (remq 'a '(a b a)) (flatten '(1 (() 2 . 3)))) '((2) (b) (1 2 3)))
(test (list (gcd 4 6 8) (lcm 4 6) (lcm 0 0) (1+ 1) (string-join '("a" "b") ", ")) '(2 12 0 2 "a, b"))

;;; Hash tables
(define squares (make-hashtable equal-hash equal?))
(for ((n 500)) (hashtable-set! squares (list n) (* n n)))
(for ((n (in-range 0 600 2))) (hashtable-delete! squares (list n)))
(hashtable-update! squares '(4) add1 0)
(test (map (lambda (n) (hashtable-ref squares (list n) #f)) '(2 3 4 499)) '(#f 9 1 249001))
(test (list (hashtable-size squares) (length (hash->list squares))) '(251 251))
(define ages (hash 'ann 1 'bob 2))
(test (map (lambda (it) (sort (hash-values it) <)) (list (hash-set ages 'ann 3) (hash-remove ages 'ann) ages))
      '((2 3) (2) (1 2)))
(test (map (lambda (make) (hash-ref (make (list 1) 'found) (list 1) (lambda () 'none))) (list hash hasheq))
      '(found none))
(test (run* (q) (fresh (who) (membero who '(ann bob)) (project (who) (== q (hash-ref ages who))))) '(1 2))

;;; Libraries
(library (pets) (export peto) (import (rnrs)) (defrel (peto x) (== x 'cat)))
(import (pets))
(test (run* (q) (peto q)) '(cat))

;;; Queries are expressions, and see assignments
(define wanted 'a)
(defrel (wantedo x) (== x wanted))
(set! wanted 'b)
(test (run* q (wantedo q)) '(b))
(test (map symbol? (run 1 (q) #s)) '(#t))

;;; Selectors, local definitions and sets
(test (list (cadadr '(1 (2 3))) (cdaddr '(1 2 (3 4))) (sixth (iota 7))) '(3 (4) 5))
(test (local ((define (twice n) (* 2 n)) (define four (twice 2))) (twice four)) 8)
(define (sorted items) (sort (set->list items) <))
(test (map (lambda (combine) (sorted (combine (set 1 2 3 1) (set 2 3 4) (set 3 5))))
           (list set-union set-intersect set-subtract))
      '((1 2 3 4 5) (3) (1)))
(test (list (set-count (list->set '((a) (a) b))) (set-empty? (set-remove (set 1) 1))) '(2 #t))
(test (list (subset? (set 1) (set 1 2)) (set=? (set 1) (set 1 2)) (set? (hash))) '(#t #f #f))
