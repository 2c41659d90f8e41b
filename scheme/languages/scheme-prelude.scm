;; The higher-order functions that sketches and helpers of the `scheme` language
;; may call. They are written in the language itself, so that what a check
;; expects passes through them to the holes in their arguments.

(define (zip lists) (|(apply map list $0)| lists))

(define (map f xs . more)
  (cond [(null? more) (for/list ([x (in-list xs)]) (f x))]
        ;; Without `apply`, a hole for `f` learns how many arguments it takes.
        [(and (null? (cdr more)) (= (length xs) (length (car more))))
         (for/list ([x (in-list xs)] [y (in-list (car more))]) (f x y))]
        [else (for/list ([row (zip (cons xs more))]) (apply f row))]))

(define (andmap f xs . more)
  (if (null? more)
      (for/and ([x (in-list xs)]) (f x))
      (for/and ([row (zip (cons xs more))]) (apply f row))))

(define (ormap f xs . more)
  (if (null? more)
      (for/or ([x (in-list xs)]) (f x))
      (for/or ([row (zip (cons xs more))]) (apply f row))))

(define (foldl f initial xs . more)
  (if (null? more)
      (for/fold ([result initial]) ([x (in-list xs)]) (f x result))
      (for/fold ([result initial]) ([row (zip (cons xs more))])
        (apply f (append row (list result))))))

(define (foldr f initial . lists) (apply foldl f initial (map reverse lists)))
(define (append-map f . lists) (apply append (apply map f lists)))
(define (filter keep? xs) (for/list ([x (in-list xs)] #:when (keep? x)) x))
(define (filter-not drop? xs) (filter (negate drop?) xs))
(define (filter-map f . lists) (filter identity (apply map f lists)))
(define (count f . lists) (length (apply filter-map f lists)))
(define (build-list n f) (for/list ([i (range n)]) (f i)))

(define (memf wanted? xs)
  (cond [(null? xs) #f]
        [(wanted? (car xs)) xs]
        [else (memf wanted? (cdr xs))]))

(define (findf wanted? xs)
  (let ([tail (memf wanted? xs)]) (and tail (car tail))))

(define (assf wanted? entries) (findf (lambda (entry) (wanted? (car entry))) entries))
(define (assq key entries) (assf (lambda (other) (eq? key other)) entries))
(define (memq x xs) (memf (lambda (other) (eq? x other)) xs))

;; A library function with a comparison of its own is named for its number of arguments.
(define (%member/3 x xs same?) (memf (lambda (other) (same? x other)) xs))
(define (%assoc/3 key entries same?) (assf (lambda (other) (same? key other)) entries))
(define (%remove/3 x xs same?) (remf (lambda (other) (same? x other)) xs))
(define (%remove*/3 unwanted xs same?)
  (filter-not (lambda (x) (memf (lambda (other) (same? other x)) unwanted)) xs))
(define (%index-of/3 xs x same?) (index-where xs (lambda (other) (same? other x))))

(define (%remove-duplicates/2 xs same?)
  (reverse (foldl (lambda (x kept) (if (member x kept same?) kept (cons x kept))) '() xs)))

(define (dropf xs drop?)
  (if (and (pair? xs) (drop? (car xs))) (dropf (cdr xs) drop?) xs))

(define (takef xs keep?)
  (if (and (pair? xs) (keep? (car xs))) (cons (car xs) (takef (cdr xs) keep?)) '()))

(define (indexes-where xs wanted?)
  (for/list ([x (in-list xs)] [i (in-naturals)] #:when (wanted? x)) i))

(define (index-where xs wanted?)
  (for/or ([x (in-list xs)] [i (in-naturals)]) (and (wanted? x) i)))

(define (remf drop? xs)
  (cond [(null? xs) '()]
        [(drop? (car xs)) (cdr xs)]
        [else (cons (car xs) (remf drop? (cdr xs)))]))

(define (list-update xs i f) (list-set xs i (f (list-ref xs i))))

(define (argmin f xs)
  (for/fold ([best (car xs)]) ([x (cdr xs)]) (if (< (f x) (f best)) x best)))

(define (argmax f xs) (argmin (lambda (x) (- (f x))) xs))

(define (group-by key xs)
  (for/list ([k (remove-duplicates (map key xs))])
    (filter (lambda (x) (equal? (key x) k)) xs)))

(define (remove-duplicates-by key xs) (map car (group-by key xs)))

;; The value after `#:key` arrives as a third argument.
(define (sort xs less? . option)
  (define key (if (null? option) identity (car option)))
  (define (merge lefts rights)
    (cond [(null? lefts) rights]
          [(null? rights) lefts]
          [(less? (key (car rights)) (key (car lefts)))
           (cons (car rights) (merge lefts (cdr rights)))]
          [else (cons (car lefts) (merge (cdr lefts) rights))]))
  (let halve ([xs xs])
    (let ([half (quotient (length xs) 2)])
      (if (zero? half) xs (merge (halve (take xs half)) (halve (drop xs half)))))))

(define (identity x) x)
(define (const x) (lambda ignored x))
(define (negate f) (lambda arguments (not (apply f arguments))))
(define (curry f . given) (lambda more (apply f (append given more))))
(define (curryr f . given) (lambda more (apply f (append more given))))

(define (compose . functions)
  (foldl (lambda (inner outer) (lambda arguments (outer (apply inner arguments))))
         identity
         functions))

;; Several values are passed as a list. The names with a % are for derived forms.
(define (%tuple . all) all)
(define (%values . all) (if (and (pair? all) (null? (cdr all))) (car all) all))
(define (values . all) (apply %values all))
(define (partition keep? xs) (list (filter keep? xs) (filter-not keep? xs)))
(define (split-at xs n) (list (take xs n) (drop xs n)))
(define (%first xs) (and (pair? xs) (car xs)))
(define (%last xs) (and (pair? xs) (last xs)))
