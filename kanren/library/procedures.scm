;; Scheme's procedures, apart from those that are written in Rust.

(define null '())
(define empty '())
(define true #t)
(define false #f)

;;; Pairs and lists

(define (caar x) (car (car x)))
(define (cadr x) (car (cdr x)))
(define (cdar x) (cdr (car x)))
(define (cddr x) (cdr (cdr x)))
(define (caaar x) (car (caar x)))
(define (caadr x) (car (cadr x)))
(define (cadar x) (car (cdar x)))
(define (caddr x) (car (cddr x)))
(define (cdaar x) (cdr (caar x)))
(define (cdadr x) (cdr (cadr x)))
(define (cddar x) (cdr (cdar x)))
(define (cdddr x) (cdr (cddr x)))
(define (caaaar x) (car (caaar x)))
(define (caaadr x) (car (caadr x)))
(define (caadar x) (car (cadar x)))
(define (caaddr x) (car (caddr x)))
(define (cadaar x) (car (cdaar x)))
(define (cadadr x) (car (cdadr x)))
(define (caddar x) (car (cddar x)))
(define (cadddr x) (car (cdddr x)))
(define (cdaaar x) (cdr (caaar x)))
(define (cdaadr x) (cdr (caadr x)))
(define (cdadar x) (cdr (cadar x)))
(define (cdaddr x) (cdr (caddr x)))
(define (cddaar x) (cdr (cdaar x)))
(define (cddadr x) (cdr (cdadr x)))
(define (cdddar x) (cdr (cddar x)))
(define (cddddr x) (cdr (cdddr x)))
(define (first items) (car items))
(define (second items) (cadr items))
(define (third items) (caddr items))
(define (fourth items) (cadddr items))
(define (fifth items) (car (cddddr items)))
(define (sixth items) (cadr (cddddr items)))
(define (rest items) (cdr items))
(define (empty? value) (null? value))
(define (cons? value) (pair? value))
(define (atom? value) (not (pair? value)))
(define (list? value) (if (pair? value) (list? (cdr value)) (null? value)))
(define (last-pair items) (if (pair? (cdr items)) (last-pair (cdr items)) items))
(define (last items) (car (last-pair items)))
(define (list-tail items count) (if (= count 0) items (list-tail (cdr items) (- count 1))))
(define (list-ref items index) (car (list-tail items index)))
(define (list-copy items) (map identity items))
(define (drop items count) (list-tail items count))
(define (take items count) (list-head items count))

(define (list-head items count)
  (if (= count 0) '() (cons (car items) (list-head (cdr items) (- count 1)))))

(define (cons* item . more) (%join cons item more))
(define (list* item . more) (%join cons item more))
(define (append . lists) (if (null? lists) '() (%join %append (car lists) (cdr lists))))

(define (%join combine item more)
  (if (null? more) item (combine item (%join combine (car more) (cdr more)))))

(define (%append front back) (%reverse-onto (reverse front) back))
(define (reverse items) (%reverse-onto items '()))

(define (%reverse-onto items back)
  (if (null? items) back (%reverse-onto (cdr items) (cons (car items) back))))

(define (build-list count make)
  (let loop ((index 0) (made '()))
    (if (>= index count) (reverse made) (loop (+ index 1) (cons (make index) made)))))

(define (make-list count item) (build-list count (lambda (index) item)))

(define (iota count . options)
  (let ((start (%option options 0 0)) (step (%option options 1 1)))
    (build-list count (lambda (index) (+ start (* index step))))))

(define (range bound . options)
  (let ((start (if (null? options) 0 bound))
        (end (%option options 0 bound))
        (step (%option options 1 1)))
    (iota (ceiling (/ (- end start) step)) start step)))

(define (%option options index default)
  (if (< index (length options)) (list-ref options index) default))

;;; Searching

(define (memp wanted? items)
  (cond ((null? items) #f)
        ((wanted? (car items)) items)
        (else (memp wanted? (cdr items)))))

(define (find wanted? items) (cond ((memp wanted? items) => car) (else #f)))
(define (findf wanted? items) (find wanted? items))
(define (member item items) (memp (lambda (other) (equal? item other)) items))
(define (memq item items) (memp (lambda (other) (eq? item other)) items))
(define (memv item items) (memq item items))
(define (assp wanted? entries) (find (lambda (entry) (wanted? (car entry))) entries))
(define (assf wanted? entries) (assp wanted? entries))
(define (assoc key entries) (assp (lambda (other) (equal? key other)) entries))
(define (assq key entries) (assp (lambda (other) (eq? key other)) entries))
(define (assv key entries) (assq key entries))

;; For the pattern `item ...`: `try` returns the values of an item's `count` variables, or #f. The
;; result is the list of values of each variable, or #f.
(define (%match-each try items count)
  (let loop ((items items) (columns (make-list count '())))
    (cond ((null? items) (map reverse columns))
          ((try (car items)) => (lambda (row) (loop (cdr items) (map cons row columns))))
          (else #f))))

;;; Mapping and folding

(define (map function items . more)
  (if (null? more)
      (let loop ((items items) (results '()))
        (if (null? items)
            (reverse results)
            (loop (cdr items) (cons (function (car items)) results))))
      (map (lambda (row) (apply function row)) (%rows (cons items more)))))

;; The first items of the lists, then their second items, and so on while all have one.
(define (%rows lists)
  (if (memq '() lists) '() (cons (map car lists) (%rows (map cdr lists)))))

(define (for-each action . lists) (apply map action lists) (void))
(define (append-map function . lists) (apply append (apply map function lists)))
(define (filter wanted? items) (append-map (lambda (item) (if (wanted? item) (list item) '())) items))
(define (remp unwanted? items) (filter (lambda (item) (not (unwanted? item))) items))
(define (filter-not unwanted? items) (remp unwanted? items))
(define (filter-map function . lists) (filter identity (apply map function lists)))
(define (partition wanted? items) (values (filter wanted? items) (remp wanted? items)))
(define (count wanted? items) (length (filter wanted? items)))

(define (fold-left combine total . lists)
  (let loop ((total total) (rows (%rows lists)))
    (if (null? rows) total (loop (apply combine total (car rows)) (cdr rows)))))

(define (foldl combine total . lists)
  (fold-left (lambda (total row) (apply combine (append row (list total)))) total (%rows lists)))

(define (foldr combine total . lists) (apply foldl combine total (map reverse lists)))
(define (fold-right combine total . lists) (apply foldr combine total lists))

(define (andmap test . lists)
  (let loop ((result #t) (rows (%rows lists)))
    (if (and result (pair? rows)) (loop (apply test (car rows)) (cdr rows)) result)))

(define (ormap test . lists)
  (let loop ((rows (%rows lists)))
    (and (pair? rows) (or (apply test (car rows)) (loop (cdr rows))))))

(define (for-all test . lists) (apply andmap test lists))
(define (exists test . lists) (apply ormap test lists))

(define (remove-duplicates items)
  (reverse (fold-left (lambda (kept item) (if (member item kept) kept (cons item kept))) '() items)))

;; Chez removes every occurrence, and Racket the first. A file with a #lang line gets the latter.
(define (remove item items) (remp (curry equal? item) items))
(define (remq item items) (remp (curry eq? item) items))
(define (remv item items) (remq item items))
(define (%racket-remove item items) (%remove-first (curry equal? item) items))
(define (%racket-remq item items) (%remove-first (curry eq? item) items))
(define (%racket-remv item items) (%racket-remq item items))
(define (remove* unwanted items) (remp (lambda (item) (member item unwanted)) items))

(define (%remove-first unwanted? items)
  (cond ((null? items) '())
        ((unwanted? (car items)) (cdr items))
        (else (cons (car items) (%remove-first unwanted? (cdr items))))))

(define (flatten tree)
  (let onto ((tree tree) (flat '()))
    (cond ((pair? tree) (onto (car tree) (onto (cdr tree) flat)))
          ((null? tree) flat)
          (else (cons tree flat)))))

;; Chez takes the order first, and Racket the list.
(define (sort one other) (if (procedure? one) (list-sort one other) (list-sort other one)))

(define (list-sort less? items)
  (define (merge left right merged)
    (cond ((null? left) (%reverse-onto merged right))
          ((null? right) (%reverse-onto merged left))
          ((less? (car right) (car left)) (merge left (cdr right) (cons (car right) merged)))
          (else (merge (cdr left) right (cons (car left) merged)))))
  (let ((half (quotient (length items) 2)))
    (if (= half 0)
        items
        (merge (list-sort less? (take items half)) (list-sort less? (drop items half)) '()))))

;;; Numbers

(define (add1 number) (+ number 1))
(define (sub1 number) (- number 1))
(define (1+ number) (+ number 1))
(define (1- number) (- number 1))
(define (zero? number) (= number 0))
(define (positive? number) (> number 0))
(define (negative? number) (< number 0))
(define (even? integer) (= (remainder integer 2) 0))
(define (odd? integer) (not (even? integer)))
(define (abs number) (if (or (> number 0) (eqv? number 0.0)) number (- number)))
(define (ceiling number) (- (floor (- number))))
(define (truncate number) (if (< number 0) (ceiling number) (floor number)))
(define (min number . more) (%extreme < (+ number) more))
(define (max number . more) (%extreme > (+ number) more))
(define (gcd . numbers) (fold-left (lambda (left right) (%exactly %gcd left right)) 0 numbers))
(define (lcm . numbers) (if (null? numbers) 1 (%lcm-of (car numbers) (cdr numbers))))
(define (div left right) (/ (- left (mod left right)) right))
(define (mod left right) (modulo left (abs right)))
(define (exact->inexact number) (inexact number))
(define (inexact->exact number) (exact number))
(define (real? value) (number? value))

(define (round number)
  (let* ((low (floor number)) (excess (* 2 (- number low))))
    (if (or (< excess 1) (and (= excess 1) (even? low))) low (ceiling number))))

;; `result`, which is inexact if `number` is.
(define (%like number result) (if (exact? number) result (inexact result)))

;; NaN beats every number, and the later of two equal ones wins.
(define (%extreme better? best more)
  (if (null? more)
      best
      (let ((best (%like (car more) best)) (next (%like best (car more))))
        (%extreme better? (if (or (better? best next) (eqv? best +nan.0)) best next) (cdr more)))))

;; Only the result is rounded.
(define (%exactly combine left right) (%like left (%like right (combine (exact left) (exact right)))))

(define (%gcd left right)
  (cond ((= right 0) (abs left))
        ((and (integer? left) (integer? right)) (%gcd right (remainder left right)))
        (else (%gcd right (- left (* right (floor (/ left right))))))))

(define (%lcm-of number more) (if (null? more) (gcd number) (fold-left %lcm number more)))

;; Racket keeps the sign where a number is not an integer.
(define (%lcm left right)
  (define (multiple left right) (if (= left 0) 0 (abs (* left (/ right (%gcd left right))))))
  (if (and (integer? left) (integer? right))
      (%exactly multiple left right)
      (/ (* left right) (gcd left right))))

;;; Text

(define (string=? left right) (equal? left right))
(define (char=? left right) (eqv? left right))
(define (symbol=? left right) (eq? left right))
(define (symbol<? left right) (string<? (symbol->string left) (symbol->string right)))
(define (string . characters) (list->string characters))
(define (string-ref text index) (list-ref (string->list text) index))

(define (substring text start . end)
  (list->string (drop (take (string->list text) (%option end 0 (string-length text))) start)))

(define (~a . items) (apply string-append (map (lambda (item) (format "~a" item)) items)))
(define (~s value) (format "~s" value))

(define (string-join pieces . separator)
  (let ((spaced (append-map (lambda (piece) (list (%option separator 0 " ") piece)) pieces)))
    (if (null? spaced) "" (apply string-append (cdr spaced)))))

(define (displayln value . port) (printf "~a\n" value))
(define (writeln value . port) (printf "~s\n" value))
(define (print value . port) (write value))
(define (println value . port) (writeln value))
(define (pretty-print value . port) (writeln value))
(define (fprintf port template . values) (apply printf template values))
(define (errorf who template . values) (error who (apply format template values)))
(define (current-output-port) (void))
(define (flush-output . port) (void))
(define (flush-output-port . port) (void))

;;; Procedures, vectors and records

(define (force promise) (promise))

(define (compose outer . inner)
  (if (null? inner) outer (lambda given (outer (apply (apply compose inner) given)))))

(define (curry function . given) (lambda more (apply function (append given more))))

;; Several values are a list that starts with this procedure.
(define (values . items) (if (= (length items) 1) (car items) (cons values items)))

(define (%value-list result)
  (if (and (pair? result) (eq? (car result) values)) (cdr result) (list result)))

(define (call-with-values produce consume) (apply consume (%value-list (produce))))

(define (%accepts? names given)
  (if (pair? names)
      (and (pair? given) (%accepts? (cdr names) (cdr given)))
      (or (symbol? names) (null? given))))

(define (list->vector items) (apply vector items))
(define (vector->list row) (build-list (vector-length row) (lambda (index) (vector-ref row index))))
(define (build-vector count make) (list->vector (build-list count make)))
(define (vector-map function . rows) (list->vector (apply map function (map vector->list rows))))
(define (vector-for-each action . rows) (apply for-each action (map vector->list rows)))
(define (box value) (vector value))
(define (unbox holder) (vector-ref holder 0))
(define (set-box! holder value) (vector-set! holder 0 value))

(define (%make-record type fields given)
  (apply %record type (map (lambda (field) (cond ((assq field given) => cdr) (else #f))) fields)))

(define (%checked who is? record) (if (is? record) record (error who "wrong type of record:" record)))
