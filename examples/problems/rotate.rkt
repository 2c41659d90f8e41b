;; Checks alone are enough: the function that they call is the one to find.
(check-equal? (rotate '(a b c)) '(b c a))
(check-equal? (rotate '(1 2 3)) '(2 3 1))
