;; How an answer in `scheme` is rewritten before it is shown: each entry is a
;; pattern and its replacement. The first that fits is taken, innermost first.
;; Each keeps the value of the expression wherever that has one.
;;
;; `$name` matches anything, and the same each time, `$number` a number and `$symbol` a symbol. `(... $name)`
;; splices a list in.

;; Lists
((cons $a '()) (list $a))
((cons $a (list . $more)) (list $a . $more))
((cons $a (list* . $more)) (list* $a . $more))
((cons $a (cons $b (cons $c $d))) (list* $a $b $c $d))
((append $a (append . $more)) (append $a . $more))
((append (append $a (list . $some)) (list $b)) (append $a (list (... $some) $b)))
((append (append . $some) $a) (append (... $some) $a))
((append $a '()) $a)
((append (list $a) $b) (cons $a $b))
((append* (map . $more)) (append-map . $more))
((car (cdr $a)) (cadr $a))
((cdr (cdr $a)) (cddr $a))
((car (car $a)) (caar $a))
((cdr (car $a)) (cdar $a))
((car (cddr $a)) (caddr $a))
((cdr (cddr $a)) (cdddr $a))
((cadr (cdr $a)) (caddr $a))
((cadr (car $a)) (cadar $a))
((car (cadr $a)) (caadr $a))
((cadr (cddr $a)) (cadddr $a))
((caddr (cdr $a)) (cadddr $a))

;; Numbers
((+ (+ . $some) $a) (+ (... $some) $a))
((+ $a (+ . $more)) (+ $a . $more))
((* (* . $some) $a) (* (... $some) $a))
((* $a (* . $more)) (* $a . $more))
((max $a (max . $more)) (max $a . $more))
((min $a (min . $more)) (min $a . $more))
((equal? $a (length $b)) (= (length $b) $a))
((equal? (length $a) $b) (= (length $a) $b))
((equal? (count . $more) $a) (= (count . $more) $a))
((equal? (modulo . $more) $a) (= (modulo . $more) $a))
((cdr (cadr $a)) (cdadr $a))
((equal? $number $a) (equal? $a $number))
((equal? '$symbol $a) (equal? $a '$symbol))
((< $number $a) (> $a $number))
((<= $number $a) (>= $a $number))

;; Tests
((not (not $a)) $a)
((not (< $a $b)) (>= $a $b))
((not (<= $a $b)) (> $a $b))
((not (> $a $b)) (<= $a $b))
((not (>= $a $b)) (< $a $b))
((negative? (- $a $b)) (< $a $b))
((zero? (- $a $b)) (= $a $b))
((not (even? $a)) (odd? $a))
((not (odd? $a)) (even? $a))
((not (and $a #t)) (not $a))
((if #t $a $b) $a)
((if #f $a $b) $b)
((if $test #t #f) $test)
((if $test #f #t) (not $test))
((if $test #t $a) (or $test $a))
((if $test $a #f) (and $test $a))
((if $test #f $a) (and (not $test) $a))
((if $test $a #t) (or (not $test) $a))
((if (and $test #t) $a $b) (if $test $a $b))
((and (and $test #t) $a . $more) (and $test $a . $more))
((and $a (and . $more)) (and $a . $more))
((or $a (or . $more)) (or $a . $more))
((or (and $a #t) (and $b #t)) (and (or $a $b) #t))

;; Conditionals
((if $test $a (if $other $b $c)) (cond ($test $a) ($other $b) (else $c)))
((if $test $a (cond . $clauses)) (cond ($test $a) . $clauses))
((if $test (if . $more) $a) (if (not $test) $a (if . $more)))
((if $test (cond . $more) $a) (if (not $test) $a (cond . $more)))
((if (not $test) $a $b) (if $test $b $a))

;; Loops
((map (lambda ($x) $x) $a) $a)
((filter (lambda $x (and $test #t)) $a) (filter (lambda $x $test) $a))
((count (lambda $x (and $test #t)) . $more) (count (lambda $x $test) . $more))
((findf (lambda $x (and $test #t)) $a) (findf (lambda $x $test) $a))
((andmap (lambda $x (and $test #t)) . $more) (and (andmap (lambda $x $test) . $more) #t))
((ormap (lambda $x (and $test #t)) . $more) (and (ormap (lambda $x $test) . $more) #t))
((for/fold (($result $initial)) (($x $items)) $body) (foldl (lambda ($x $result) $body) $initial $items))

;; Strings
((string-append $a (string-append . $more)) (string-append $a . $more))
((string-append (string-append . $some) $a) (string-append (... $some) $a))
