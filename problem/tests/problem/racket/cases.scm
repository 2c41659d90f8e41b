;; Each expression is followed by its value in Racket, or by `error`.

(first '(1 . 2)) error
(map + '(1 2) '(3)) error
(map cons '()) error
(if #t 1) error
(iota 3) error
(sort < '(2 1)) error
(remove 1 '(1 2 1)) (2 1)
(foldl list 0 '(1 2) '(a b)) (2 b (1 a 0))
(sort '((b . 2) (a . 1) (c . 1)) < #:key cdr) ((a . 1) (c . 1) (b . 2))
(group-by even? '(1 2 3 4)) ((1 3) (2 4))
(combinations '(a b c)) (() (a) (b) (a b) (c) (a c) (b c) (a b c))
(list (curry cons 1 2) (curry list 1 2) ((curryr - 1) 5)) ((1 . 2) procedure 4)
(let () (define (f x [y (+ x 1)]) (list x y)) (list (f 1) (f 1 5))) ((1 2) (1 5))
((lambda ([x 1]) x) 1 2) error
(match '(1 2) [(list a a) 'same] [(list a b) 'different]) different
(match '(let ([a 1] [b 2]) a) [`(let ([,names ,_] ...) ,_) names]) (a b)
(match '(1 2 3) [(list front ... last) (list front last)]) ((1 2) 3)
(match '(0 7) [(or (list 0 n) (list n 0)) #:when (odd? n) n]) 7
(match 1 [(? symbol?) 0]) error
(let () (match-define (list a (cons b _)) '(1 (2 3))) (+ a b)) 3
(for/list ([x '(a b c)] [i (in-naturals 1)] #:unless (= i 2)) (cons i x)) ((1 . a) (3 . c))
(for/first ([n (in-naturals)] #:when (> (* n n) 50)) n) 8
(for/and ([x '(1 a)]) (> x 1)) #f
(for/fold ([sum 0] [n 0] #:result (/ sum n)) ([x '(1 2)]) (values (+ sum x) (+ n 1))) 3/2
(for/sum ([x 'a]) x) error
(list (* 0 2.5) (* +inf.0 0) (/ 0 2.5) (modulo 0 2.0) (remainder 5.0 1)) (0 0 0 0 0)
(/ 1.0 0) error
(list (- 0.0) (+ -0.0) (abs -0.0) (round -0.4) (remainder -4.0 2)) (-0.0 -0.0 0.0 -0.0 0.0)
(list (sqrt 1/4) (sqrt 1/2) (sqrt +nan.0) (expt 9/4 1/2)) (1/2 0.7071067811865476 +nan.0 3/2)
(list (expt 2.0 0) (expt 1 2.5) (expt 0 2.5) (expt 0 0.0)) (1 1 0 1.0)
(expt 0 -1.0) error
(expt -1.0 9007199254740993) -1.0
(list (= 9007199254740993 9007199254740992.0) (< 9007199254740992.0 9007199254740993)) (#f #t)
(list (= 1/3 (/ 1.0 3)) (< (expt 10 400) +inf.0) (* (expt 10 400) 1e-300)) (#f #t 1e100)
(list (max 1 +nan.0) (max 3 2.0) (gcd 0 2.0) (lcm 4 6.0)) (+nan.0 3.0 2.0 12.0)
(map number->string '(1e21 1e13 1e14 123456789012e3 1e-4 1e-5))
("1e+21" "10000000000000.0" "1e+14" "123456789012000.0" "0.0001" "1e-5")
(map string->number '("#xff" "#b-11" "#d1.5" "#t" "1e")) (255 -3 1.5 #f #f)
(let ([a 1] [a 2]) a) error
(let () (define a 1) (define a 2) a) error
(cond [1 (define a 1)]) error
(let () (match-define (list a) '(1))) error
(for/list ([x '(1)] [x '(2)]) x) error
(let* ([a 1] [a (+ a 1)]) (define a 3) a) 3
