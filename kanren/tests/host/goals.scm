;; Relations that are written with the host's help. The expected output is faster-miniKanren's,
;; with the usual definitions of conda, condu and onceo.

(defrel (counto n) (conde ((== n 'z)) ((fresh (m) (== n `(s ,m)) (counto m)))))
(defrel (slowo x) (fresh () (fresh () (conde ((fresh () (== x 'a))) ((== x 'b)) ((== x 'c))))))

;; Higher-order relations, and goals as values
(define (eacho relation items)
  (conde ((== items '())) ((fresh (a d) (== items (cons a d)) (relation a) (eacho relation d)))))
(run 8 (q) (eacho slowo q))
(run 6 (q r) (eacho (lambda (x) (conde ((== x r)) ((counto x)))) q))
(define (repeato goal) (conde (goal) ((repeato goal))))
(run 5 (q) (repeato (slowo q)))
(define forever (conde (succeed) (forever)))
(run 4 (q) forever (slowo q))

;; Recursion on host values, both within and beyond what is unrolled
(define (one-of x items) (if (null? items) fail (conde ((== x (car items))) ((one-of x (cdr items))))))
(run* (x y) (one-of x '(1 2 3)) (conde ((one-of y '(4 5))) ((slowo y))))
(define (rangeo x low high) (if (> low high) fail (conde ((== x low)) ((rangeo x (+ low 1) high)))))
(run* (x) (rangeo x 1 3000) (project (x) (if (= 0 (remainder x 700)) succeed fail)))
(run 12 (x y) (rangeo x 1 4) (project (x) (conde ((rangeo y x (* x 2))) ((slowo y)))))

;; A relation that is chosen during the search
(run 9 (q) (fresh (f) (conde ((== f slowo)) ((== f counto))) (project (f) (f q))))
(run* (q) (fresh (x y) (== x (list 1 y)) (project (x) (== q (reverse x))) (=/= y 2)))

;; A query inside a goal
(run* (q) (fresh (n) (rangeo n 1 3) (project (n) (== q (run n (x) (counto x))))))

;; Committed choice
(run* (q) (conda ((slowo q)) ((== q 'other))))
(run* (q) (condu ((slowo q)) ((== q 'other))))
(run* (q) (conda ((slowo 'd)) ((== 1 2) succeed) ((slowo q) (=/= q 'b))))
(run* (q) (conda ((slowo q) fail) ((== q 'other))))
(run 14 (x y) (conde ((conda ((counto x) (slowo y)) ((== x 0)))) ((onceo (slowo x)) (counto y))))
(run 20 (x y z)
  (conde ((slowo x)) ((counto x)))
  (conda ((== x 'a) (counto y)) ((slowo x) (condu ((counto y) (slowo z)))) ((slowo y)))
  (conde ((slowo z)) ((== z y))))

;; Effects come in order, and none comes after the last answer
(define (sayo word) (project (word) (begin (display word) succeed)))
(run 3 (q) (conde ((slowo q)) ((counto q))) (sayo q))
(run 1 (q) (conde ((== q 1)) ((begin (display "never") succeed))))
(run* (q) (== 1 2) (begin (display "early") succeed))
(define calls 0)
(run 40 (q) (conde ((counto q)) ((repeato (slowo q)))) (project () (begin (set! calls (+ calls 1)) (== q 'a))))
(run* (q) (== q calls))

;; Goals that are procedures of the state
(define (pausedo x) (lambda (state) (lambda () ((conde ((== x 1)) ((pausedo x))) state))))
(run 6 (q) (conde ((pausedo q)) ((counto q))))
(run 2 (q) (slowo q) (lambda (state) (display "seen") state))

;; Patterns
(define (shapeo x y) (matche (x y) ((() none)) (((,a . ,d) (,a ,a)) (=/= a d)) ((,x (,?? ,x)))))
(run* (x y) (shapeo x y))
