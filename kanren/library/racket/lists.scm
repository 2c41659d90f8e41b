;; Racket's lists. Most of these check their arguments, and leave the work to the Scheme library.

;;; Parts

(define (list? value) (%list? value))
(define (first items) (if (%list? items) (car items) (%refuse 'first "a list" items)))
(define (second items) (list-ref (%a-list 'second items) 1))
(define (third items) (list-ref (%a-list 'third items) 2))
(define (fourth items) (list-ref (%a-list 'fourth items) 3))
(define (fifth items) (list-ref (%a-list 'fifth items) 4))
(define (sixth items) (list-ref (%a-list 'sixth items) 5))
(define (seventh items) (list-ref (%a-list 'seventh items) 6))
(define (eighth items) (list-ref (%a-list 'eighth items) 7))
(define (ninth items) (list-ref (%a-list 'ninth items) 8))
(define (tenth items) (list-ref (%a-list 'tenth items) 9))
(define (rest items) (if (%list? items) (cdr items) (%refuse 'rest "a list" items)))
(define (last items) (%scheme-last (%some-items 'last items)))
(define (list-ref items index) (car (list-tail items index)))
(define (list-tail items count) (%scheme-list-tail items (%an-index 'list-tail count)))
(define (drop items count) (list-tail items count))
(define (take items count) (list-head items (%an-index 'take count)))
(define (split-at items count) (values (take items count) (drop items count)))
(define (take-right items count) (drop items (%count-before items count)))
(define (drop-right items count) (take items (%count-before items count)))

(define (%count-before items count)
  (let loop ((lead (drop items count)) (before 0))
    (if (pair? lead) (loop (cdr lead) (+ before 1)) before)))

(define (takef items wanted?) (take items (%count-leading 'takef items wanted?)))
(define (dropf items wanted?) (drop items (%count-leading 'dropf items wanted?)))

(define (%count-leading who items wanted?)
  (%a-procedure who wanted?)
  (let loop ((items items) (count 0))
    (if (and (pair? items) (wanted? (car items))) (loop (cdr items) (+ count 1)) count)))

;;; Building

(define (make-list count item) (%scheme-make-list (%an-index 'make-list count) item))
(define (append* lists . more) (apply append (apply list* lists more)))
(define (list-set items index item) (list-update items index (lambda (old) item)))

(define (build-list count make)
  (%scheme-build-list (%an-index 'build-list count) (%taking 1 'build-list make)))

(define (list-update items index update)
  (let ((tail (drop (%a-list 'list-update items) index)))
    (append (take items index) (cons (update (car tail)) (cdr tail)))))

(define (add-between items separator)
  (let ((spaced (append-map (lambda (item) (list separator item)) items)))
    (if (null? spaced) '() (cdr spaced))))

(define (cartesian-product . lists)
  (define (extend items rows) (for*/list ((item items) (row rows)) (cons item row)))
  (foldr extend '(()) (map (lambda (items) (%a-list 'cartesian-product items)) lists)))

;; With no size, Racket's order counts in binary, with the first item as the lowest bit.
(define (combinations items . size)
  (define (add item subsets) (append subsets (%cons-each item subsets)))
  (let ((size (%optional 'combinations size #f)))
    (if size
        (%subsets items (length items) (%an-index 'combinations size))
        (map reverse (foldl add '(()) items)))))

(define (%cons-each item lists) (map (lambda (items) (cons item items)) lists))

(define (%subsets items count size)
  (cond ((= size 0) '(()))
        ((< count size) '())
        (else (append (%cons-each (car items) (%subsets (cdr items) (- count 1) (- size 1)))
                      (%subsets (cdr items) (- count 1) size)))))

;;; Searching

(define (%same-as item same?) (lambda (other) (same? item other)))
(define (member item items . same?) (memp (%same-as item (%comparison 'member same?)) items))
(define (assoc key entries . same?) (assp (%same-as key (%comparison 'assoc same?)) entries))
(define (memf wanted? items) (memp (%taking 1 'memf wanted?) items))
(define (assf wanted? entries) (assp (%taking 1 'assf wanted?) entries))
(define (findf wanted? items) (find (%taking 1 'findf wanted?) items))

(define (index-of items item . same?)
  (let ((same? (%comparison 'index-of same?)))
    (index-where items (lambda (other) (same? other item)))))

(define (indexes-of items item . same?)
  (let ((same? (%comparison 'indexes-of same?)))
    (indexes-where items (lambda (other) (same? other item)))))

(define (index-where items wanted?)
  (let ((tail (memf wanted? (%a-list 'index-where items))))
    (and tail (- (length items) (length tail)))))

(define (indexes-where items wanted?)
  (%taking 1 'indexes-where wanted?)
  (for/list ((item (in-list items)) (index (in-naturals)) #:when (wanted? item)) index))

(define (list-prefix? front items . same?)
  (let ((same? (%comparison 'list-prefix? same?)))
    (let loop ((front (%a-list 'list-prefix? front)) (items (%a-list 'list-prefix? items)))
      (or (null? front)
          (and (pair? items) (same? (car front) (car items)) (loop (cdr front) (cdr items)) #t)))))

(define (argmin measure items) (%best 'argmin < measure items))
(define (argmax measure items) (%best 'argmax > measure items))

(define (%best who better? measure items)
  (define (measured item) (cons (%a-number who (measure item)) item))
  (define (choose best next) (if (better? (car next) (car best)) next best))
  (let ((entries (map measured (%some-items who items))))
    (cdr (fold-left choose (car entries) (cdr entries)))))

;;; Removing

(define (filter wanted? items)
  (%taking 1 'filter wanted?)
  (let loop ((items items) (kept '()))
    (cond ((null? items) (reverse kept))
          ((wanted? (car items)) (loop (cdr items) (cons (car items) kept)))
          (else (loop (cdr items) kept)))))

(define (filter-not unwanted? items) (filter (negate (%taking 1 'filter-not unwanted?)) items))
(define (partition wanted? items) (values (filter wanted? items) (filter-not wanted? items)))
(define (remove item items . same?) (remf (%same-as item (%comparison 'remove same?)) items))
(define (remq item items) (remove item items eq?))
(define (remv item items) (remove item items eqv?))
(define (remq* unwanted items) (remove* unwanted items eq?))
(define (remf* unwanted? items) (filter-not unwanted? items))

(define (remf unwanted? items)
  (%remove-first (%taking 1 'remf unwanted?) (%a-list 'remf items)))

(define (remove* unwanted items . same?)
  (%a-list 'remove* unwanted)
  (let ((same? (%comparison 'remove* same?)))
    (filter (lambda (item) (not (memp (lambda (other) (same? other item)) unwanted))) items)))

;;; Equal keys

;; A procedure that gives each key the number of different keys that it had seen before that one.
(define (%numbering same?)
  (if (eq? same? equal?)
      (let ((numbers (make-hash)))
        (lambda (key) (hash-ref! numbers key (hash-count numbers))))
      (let ((seen '()))
        (lambda (key)
          (length (cdr (or (member key seen same?) (begin (set! seen (cons key seen)) seen))))))))

;; A test for whether an item's key is among those of the items that were tested before.
(define (%repeat-test key same?)
  (let ((number-of (%numbering same?)) (count 0))
    (lambda (item) (or (< (number-of (key item)) count) (begin (set! count (+ count 1)) #f)))))

(define (remove-duplicates first . more)
  (%with-key (cons first more)
    (lambda (key items . same?)
      (if (< (length items) 2)
          items
          (filter-not (%repeat-test (or key identity) (%comparison 'remove-duplicates same?))
                      items)))))

(define (check-duplicates first . more)
  (%with-key (cons first more)
    (lambda (key items . same?)
      (findf (%repeat-test (%taking 1 'check-duplicates key)
                           (%comparison 'check-duplicates same?))
             (%a-list 'check-duplicates items)))))

(define (group-by key items . same?)
  (%taking 1 'group-by key)
  (let ((number-of (%numbering (%comparison 'group-by same?)))
        (groups (make-vector (length items) '())))
    (for ((item items))
      (let ((number (number-of (key item))))
        (vector-set! groups number (cons item (vector-ref groups number)))))
    (map reverse (filter pair? (vector->list groups)))))

(define (sort first second . more)
  (%with-key (list* first second more)
    (lambda (key items less?)
      (%taking 2 'sort less?)
      (let ((key (%taking 1 'sort (or key identity))))
        (list-sort (lambda (one other) (less? (key one) (key other))) items)))))

;;; Mapping and folding. One list is the usual case, and needs no rows.

(define (%spread function) (lambda (row) (apply function row)))

(define (map function items . more)
  (if (null? more)
      (%scheme-map (%taking 1 'map function) items)
      (%scheme-map (%spread function) (%checked-rows 'map function 0 (cons items more)))))

(define (for-each action items . more) (apply map action items more) (void))
(define (append-map function items . more) (apply append (apply map function items more)))
(define (filter-map function items . more) (filter identity (apply map function items more)))
(define (count test items . more) (length (apply filter-map test items more)))

(define (andmap test items . more)
  (if (null? more)
      (begin (%taking 1 'andmap test) (for/and ((item (in-list items))) (test item)))
      (andmap (%spread test) (%checked-rows 'andmap test 0 (cons items more)))))

(define (ormap test items . more)
  (if (null? more)
      (begin (%taking 1 'ormap test) (for/or ((item (in-list items))) (test item)))
      (ormap (%spread test) (%checked-rows 'ormap test 0 (cons items more)))))

(define (foldl combine total items . more)
  (if (null? more)
      (let loop ((combine (%taking 2 'foldl combine)) (total total) (items items))
        (if (null? items) total (loop combine (combine (car items) total) (cdr items))))
      (foldl (lambda (row total) (apply combine (append row (list total))))
             total
             (%checked-rows 'foldl combine 1 (cons items more)))))

(define (foldr combine total items . more)
  (apply foldl combine total (reverse items) (%scheme-map reverse more)))
