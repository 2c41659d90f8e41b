;; The mini language: the Lisp of Zhang et al., "Neural Guided Constraint Logic
;; Programming for Program Synthesis" (NeurIPS 2018).
;;
;;   expression = (var . index) | (quote datum) | (car expression) | (cdr expression)
;;              | (list expression ...) | (cons expression expression)
;;              | (lambda expression) | (app expression expression)
;;
;; A scope is a list of values, innermost first. An index holds one `s` for each
;; value that it skips. A program's scope is the list of its arguments.

;; A closure is (closure body . scope). No example can spell this tag, no program
;; can quote it, and car and cdr refuse to open a closure, so none can be forged.
(define closure (gensym "closure"))

(defrel (evalo expression scope value)
  (conde
    ((fresh (index)
       (== expression `(var . ,index))
       (lookupo index scope value)))
    ((== expression (list 'quote value))
     (absento closure value))
    ((fresh (pair tail)
       (== expression `(car ,pair))
       (=/= value closure)
       (evalo pair scope (cons value tail))))
    ((fresh (pair head)
       (== expression `(cdr ,pair))
       (=/= head closure)
       (evalo pair scope (cons head value))))
    ((fresh (items)
       (== expression `(list . ,items))
       (eval-listo items scope value)))
    ((fresh (first second head tail)
       (== expression `(cons ,first ,second))
       (== value (cons head tail))
       (=/= head closure)
       (evalo first scope head)
       (evalo second scope tail)))
    ((fresh (body)
       (== expression `(lambda ,body))
       (== value `(,closure ,body . ,scope))))
    ((fresh (operator operand body saved argument)
       (== expression `(app ,operator ,operand))
       (evalo operator scope `(,closure ,body . ,saved))
       (evalo operand scope argument)
       (evalo body (cons argument saved) value)))))

(defrel (lookupo index scope value)
  (conde
    ((fresh (outer)
       (== index '())
       (== scope (cons value outer))))
    ((fresh (rest skipped next outer)
       (== index (cons 's rest))
       (== scope `(,skipped ,next . ,outer))
       (lookupo rest (cons next outer) value)))))

(defrel (eval-listo items scope results)
  (conde
    ((== items '()) (== results '()))
    ((fresh (item more-items result more-results)
       (== items (cons item more-items))
       (== results (cons result more-results))
       (=/= result closure)
       (evalo item scope result)
       (eval-listo more-items scope more-results)))))

;; The inputs of generated problems: lists of one to three arguments. A variable
;; that is left open is filled with an atom.
(defrel (inputo arguments)
  (fresh (first second third)
    (conde
      ((== arguments (list first)))
      ((== arguments (list first second)) (treeo second))
      ((== arguments (list first second third)) (treeo second) (treeo third)))
    (treeo first)))

(defrel (treeo tree)
  (conde
    (succeed)
    ((fresh (head tail)
       (== tree (cons head tail))
       (treeo head)
       (treeo tail)))
    ((listo tree))))

(defrel (listo items)
  (conde
    ((== items '()))
    ((fresh (atom more)
       (== items (cons atom more))
       (listo more)))
    ((fresh (tree more)
       (== items (cons tree more))
       (treeo tree)
       (listo more)))))
