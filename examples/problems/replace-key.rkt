#lang racket

;; A sketch with two holes, and a helper that they may call.
(define (first-entry table) (car table))

(define (replace-key key table)
  (cons (cons key ??) ??))

(module+ test
  (require rackunit)
  (define ages '((ann . 31) (bo . 27)))
  (test-case "only the first key changes"
    (check-equal? (replace-key 'cy ages) '((cy . 31) (bo . 27)))
    (check-equal? (replace-key 'z (list (cons 'a 1))) '((z . 1)) "a single entry")))
