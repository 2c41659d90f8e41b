;; The scheme language: a pure subset of Racket, as a relation that runs backwards.
;;
;; `(evalo expression goal)` holds if the expression gives what the goal wants.
;; A goal stands for a scope and a column of values, one for each example that
;; reaches this place, so that all examples prune together. Each clause undoes
;; one form: it asks Rust what the parts of that form would have to give, and
;; those are goals again. Goals that share nothing are solved apart.
;;
;; Every relation that is not defined here is an oracle: Rust gives its answers
;; one by one, likeliest first.

(defrel (evalo expression goal)
  (conde
    ;; Any small expression, from a table that has one for each behaviour.
    ((tableo goal expression))
    ((fresh (head tail heads tails)
       (unconso goal (list heads tails))
       (== expression `(cons ,head ,tail))
       (parto head heads)
       (parto tail tails)))
    ((fresh (front item fronts items)
       (unsnoco goal (list fronts items))
       (== expression `(append ,front (list ,item)))
       (parto item items)
       (parto front fronts)))
    ((fresh (other others)
       (unreverseo goal others)
       (== expression `(reverse ,other))
       (parto other others)))
    ;; One operand comes from the table, and that settles the other.
    ((fresh (known other others)
       (prefixo goal (list known others))
       (== expression `(append ,known ,other))
       (parto other others)))
    ((fresh (known other others)
       (suffixo goal (list known others))
       (== expression `(append ,other ,known))
       (parto other others)))
    ((fresh (known other others)
       (addendo goal (list known others))
       (== expression `(+ ,other ,known))
       (parto other others)))
    ((fresh (known other others)
       (minuendo goal (list known others))
       (== expression `(- ,known ,other))
       (parto other others)))
    ((fresh (known other others)
       (subtrahendo goal (list known others))
       (== expression `(- ,other ,known))
       (parto other others)))
    ((fresh (known other others)
       (factoro goal (list known others))
       (== expression `(* ,known ,other))
       (parto other others)))
    ;; A remainder or a quotient by a constant, which the examples settle.
    ((divisoro goal expression))
    ;; A list comes from the table, and each of its items becomes an example.
    ((fresh (clauses body bodies)
       (unmapo goal (list clauses bodies))
       (== expression `(for/list ,clauses ,body))
       (parto body bodies)))
    ((fresh (clauses body bodies)
       (unspliceo goal (list clauses bodies))
       (== expression `(append* (for/list ,clauses ,body)))
       (parto body bodies)))
    ((fresh (test tests)
       (unfiltero goal (list expression test tests))
       (parto test tests)))
    ;; The same for a sum of some items, which mostly tells which they are.
    ((fresh (test tests)
       (unsumo goal (list expression test tests))
       (parto test tests)))
    ;; A list comes from the table, and what is left to find is a count.
    ((fresh (count counts)
       (unselecto goal (list expression count counts))
       (parto count counts)))
    ((fresh (count item counts items)
       (unrepeato goal (list counts items))
       (== expression `(make-list ,count ,item))
       (parto item items)
       (parto count counts)))
    ((fresh (first last firsts lasts)
       (unrangeo goal (list firsts lasts))
       (== expression `(range ,first (add1 ,last)))
       (parto first firsts)
       (parto last lasts)))
    ((fresh (known index item indices items)
       (unseto goal (list known indices items))
       (== expression `(list-set ,known ,index ,item))
       (parto index indices)
       (parto item items)))
    ;; A test comes from the table. So does one branch, or else neither.
    ((fresh (test known other others)
       (covero goal (list test known others))
       (== expression `(if ,test ,known ,other))
       (parto other others)))
    ((fresh (test yes no yeses noes)
       (splito goal (list test yeses noes))
       (== expression `(if ,test ,yes ,no))
       (parto yes yeses)
       (parto no noes)))
    ;; An expression comes from the table, with a branch for each symbol or sign.
    ((fresh (branches)
       (caseso goal (list expression branches))
       (eval-allo branches)))
    ;; A recursive call with an argument that is still to be found.
    ((callo goal expression))
    ;; A fold, a `match` or a local recursion, which is a sketch of its own.
    ((fresh (sketch)
       (schemeo goal sketch)
       (completeo sketch expression)))
    ;; All strings start or end with the same text.
    ((fresh (rest rests)
       (affixo goal (list expression rest rests))
       (parto rest rests)))))

;; Inside a sketch, what a part must give is not known until the program is run
;; again. It is left as a hole.
(defrel (parto expression goal)
  (conde
    ((== goal 'later) (== expression '??))
    ((numbero goal) (evalo expression goal))))

;; A sketch is a program with holes. Rust runs the examples through it, and
;; pushes their results down to the holes. It is *closed* if that tells all that
;; each hole must give. If it is *open*, one hole is filled by one clause, and
;; the examples are run again.
(defrel (completeo sketch program)
  (conde
    ((fresh (holes)
       (== sketch `(closed ,program ,holes))
       (eval-allo holes)))
    ((fresh (goal expression next)
       (== sketch `(open ,goal))
       (evalo expression goal)
       (plugo goal expression next)
       (completeo next program)))))

(defrel (eval-allo holes)
  (conde
    ((== holes '()))
    ((fresh (expression goal others)
       (== holes `((,expression . ,goal) . ,others))
       (parto expression goal)
       (eval-allo others)))))

;; The number of examples given up, and the fillings of a problem's holes. The
;; search starts from the problem's own sketch, or from one that adds a scheme
;; of recursion to it.
(defrel (programo fillings)
  (fresh (sketch)
    (starto sketch)
    (completeo sketch fillings)))
