#lang racket
(require rackunit)

(define (swap pair) ??)

(check-equal? (swap '(a . b)) '(b . a))
(check-equal? (swap '(1 . 2)) '(2 . 1))
