;; Hash tables, under the names of Racket and of Chez, and Racket's immutable sets.
;;
;; A table holds a persistent digital search tree, so a changed copy shares all but one path. A tree
;; is () or (entry even . odd), and the bits of a key's hash choose its way down. An entry is
;; (key value), or just (key) once it has been removed.

(define (hash? value) (eq? (%record-type value) hash?))
(define (%table same? tree count) (%record hash? same? tree count))
(define (%table-same? table) (vector-ref (%checked 'hash-table hash? table) 1))
(define (%table-tree table) (vector-ref (%checked 'hash-table hash? table) 2))
(define (hash-count table) (vector-ref (%checked 'hash-table hash? table) 3))

;; The list of the key's value, which is empty if it has none.
(define (%table-find table key)
  (let ((same? (%table-same? table)))
    (let descend ((tree (%table-tree table)) (bits (equal-hash key)))
      (cond ((null? tree) '())
            ((same? key (caar tree)) (cdar tree))
            (else (descend (if (even? bits) (cadr tree) (cddr tree)) (quotient bits 2)))))))

(define (%tree-insert same? tree entry bits)
  (define (below branch) (%tree-insert same? branch entry (quotient bits 2)))
  (cond ((null? tree) (list entry '()))
        ((same? (car entry) (caar tree)) (cons entry (cdr tree)))
        ((even? bits) (cons (car tree) (cons (below (cadr tree)) (cddr tree))))
        (else (cons (car tree) (cons (cadr tree) (below (cddr tree)))))))

(define (%table-store! table key . found)
  (let ((tree (%tree-insert (%table-same? table) (%table-tree table) (cons key found) (equal-hash key)))
        (growth (- (length found) (length (%table-find table key)))))
    (vector-set! table 2 tree)
    (vector-set! table 3 (+ (hash-count table) growth))))

(define (%changed-copy change! table . operands)
  (let ((copy (hash-copy table))) (apply change! copy operands) copy))

(define (%table-of same? . entries)
  (let ((table (%table same? '() 0)))
    (for-each (lambda (entry) (hash-set! table (car entry) (cdr entry))) (%option entries 0 '()))
    table))

(define (%pair-up items)
  (if (null? items) '() (cons (cons (car items) (cadr items)) (%pair-up (cddr items)))))

;;; Racket

(define (make-hash . entries) (apply %table-of equal? entries))
(define (make-hasheq . entries) (apply %table-of eq? entries))
(define (make-hasheqv . entries) (apply make-hasheq entries))
(define (make-immutable-hash . entries) (apply make-hash entries))
(define (hash . items) (make-hash (%pair-up items)))
(define (hasheq . items) (make-hasheq (%pair-up items)))
(define (hash-copy table) (%table (%table-same? table) (%table-tree table) (hash-count table)))
(define (hash-has-key? table key) (pair? (%table-find table key)))
(define (hash-set! table key value) (%table-store! table key value))
(define (hash-remove! table key) (when (hash-has-key? table key) (%table-store! table key)))
(define (hash-set table key value) (%changed-copy hash-set! table key value))
(define (hash-remove table key) (%changed-copy hash-remove! table key))
(define (hash-update table . operands) (apply %changed-copy hash-update! table operands))
(define (hash-keys table) (map car (hash->list table)))
(define (hash-values table) (map cdr (hash->list table)))
(define (hash-for-each table action) (hash-map table action) (void))

(define (hash-map table function)
  (map (lambda (entry) (function (car entry) (cdr entry))) (hash->list table)))

(define (hash-ref table key . default)
  (let ((found (%table-find table key)))
    (cond ((pair? found) (car found))
          ((null? default) (error 'hash-ref "no value for the key" key))
          ((procedure? (car default)) ((car default)))
          (else (car default)))))

(define (hash-ref! table key default)
  (let ((value (hash-ref table key default))) (hash-set! table key value) value))

(define (hash-update! table key update . default)
  (hash-set! table key (update (apply hash-ref table key default))))

(define (hash->list table)
  (let onto ((tree (%table-tree table)) (entries '()))
    (if (null? tree)
        entries
        (let ((others (onto (cadr tree) (onto (cddr tree) entries))))
          (if (null? (cdar tree)) others (cons (cons (caar tree) (cadar tree)) others))))))

;;; Chez

(define (make-eq-hashtable . size) (make-hasheq))
(define (make-eqv-hashtable . size) (make-hasheq))
(define (string-hash text) (equal-hash text))
(define (symbol-hash name) (equal-hash name))

;; Keys always hash as for `equal?`, so a looser comparison would miss some.
(define (make-hashtable hash same? . size)
  (if (memq same? (list equal? eqv? eq? string=? symbol=? char=?))
      (%table-of same?)
      (error 'make-hashtable "only equal?, eqv?, eq? and string=? are supported as comparisons")))

(define (hashtable? value) (hash? value))
(define (hashtable-size table) (hash-count table))
(define (hashtable-copy table . mutable?) (hash-copy table))
(define (hashtable-contains? table key) (hash-has-key? table key))
(define (hashtable-ref table key default) (hash-ref table key (lambda () default)))
(define (hashtable-set! table key value) (hash-set! table key value))
(define (hashtable-delete! table key) (hash-remove! table key))
(define (hashtable-update! table key update default) (hash-update! table key update (lambda () default)))
(define (hashtable-keys table) (list->vector (hash-keys table)))
(define (hashtable-values table) (list->vector (hash-values table)))

;;; Sets, each of which holds a table of its members

(define (set? value) (eq? (%record-type value) set?))
(define (%members items) (vector-ref (%checked 'set set? items) 1))
(define (set . items) (list->set items))
(define (list->set items) (fold-left set-add (%record set? (hash)) items))
(define (set->list items) (hash-keys (%members items)))
(define (set-count items) (hash-count (%members items)))
(define (set-empty? items) (= (set-count items) 0))
(define (set-member? items item) (hash-has-key? (%members items) item))
(define (set-add items item) (%record set? (hash-set (%members items) item #t)))
(define (set-remove items item) (%record set? (hash-remove (%members items) item)))
(define (set-union items . more) (fold-left set-add items (append-map set->list more)))
(define (set-subtract items . more) (fold-left set-remove items (append-map set->list more)))
(define (subset? part whole) (andmap (curry set-member? whole) (set->list part)))
(define (set=? one other) (and (subset? one other) (subset? other one)))

(define (set-intersect items . more)
  (apply set-subtract items (map (curry set-subtract items) more)))
