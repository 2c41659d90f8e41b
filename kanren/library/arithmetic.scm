;; Arithmetic on natural numbers, in the notation of The Reasoned Schemer: a list of bits,
;; lowest first, that never ends in 0. Addition, multiplication and comparison follow Kiselyov,
;; Byrd, Friedman and Shan, "Pure, Declarative, and Constructive Arithmetic Relations" (2008),
;; case by case, so that their answers come in the order that readers know.

(define (build-num integer)
  (if (positive? integer) (cons (remainder integer 2) (build-num (quotient integer 2))) '()))

(define (unbuild-num bits) (foldr (lambda (bit high) (+ bit (* 2 high))) 0 bits))

(defrel (zeroo number) (nullo number))
(defrel (poso number) (fresh (low high) (== (cons low high) number)))
(defrel (>1o number) (fresh (low next high) (== (cons* low next high) number)))

;;; Addition

;; carry-in + left + right = sum + 2 carry-out, in bits.
(defrel (full-addero carry-in left right sum carry-out)
  (let-syntax ((table (syntax-rules ()
                        ((_ (in one other low out) ...)
                         (conde ((== in carry-in) (== one left) (== other right)
                                 (== low sum) (== out carry-out))
                                ...)))))
    (table (0 0 0 0 0) (1 0 0 1 0) (0 1 0 1 0) (1 1 0 0 1)
           (0 0 1 1 0) (1 0 1 0 1) (0 1 1 0 1) (1 1 1 1 1))))

;; carry + left + right = sum, where the carry is a bit.
(defrel (addero carry left right sum)
  (conde
    ((== carry 0) (zeroo right) (== left sum))
    ((== carry 0) (zeroo left) (== right sum) (poso right))
    ((== carry 1) (zeroo right) (addero 0 left '(1) sum))
    ((== carry 1) (zeroo left) (poso right) (addero 0 '(1) right sum))
    ((== left '(1))
     (== right '(1))
     (fresh (low high) (== (list low high) sum) (full-addero carry 1 1 low high)))
    ((== left '(1)) (%add-columno carry left right sum))
    ((== right '(1)) (>1o left) (>1o sum) (addero carry '(1) left sum))
    ((>1o left) (%add-columno carry left right sum))))

(defrel (%add-columno carry left right sum)
  (fresh (left-bit sum-bit right-bit next-carry left-high right-high sum-high)
    (conso left-bit left-high left)
    (conso right-bit right-high right)
    (poso right-high)
    (conso sum-bit sum-high sum)
    (poso sum-high)
    (full-addero carry left-bit right-bit sum-bit next-carry)
    (addero next-carry left-high right-high sum-high)))

(defrel (pluso left right sum) (addero 0 left right sum))
(defrel (+o left right sum) (pluso left right sum))
(defrel (minuso whole part difference) (pluso part difference whole))
(defrel (-o whole part difference) (minuso whole part difference))

;;; Multiplication

(defrel (*o left right product)
  (conde
    ((zeroo left) (zeroo product))
    ((poso left) (zeroo right) (zeroo product))
    ((== left '(1)) (poso right) (== right product))
    ((>1o left) (== right '(1)) (== left product))
    ((fresh (left-high product-high)
       (conso 0 left-high left)
       (poso left-high)
       (conso 0 product-high product)
       (poso product-high)
       (>1o right)
       (*o left-high right product-high)))
    ((fresh (left-high right-high)
       (conso 1 left-high left)
       (poso left-high)
       (conso 0 right-high right)
       (poso right-high)
       (*o right left product)))
    ((fresh (left-high right-high)
       (conso 1 left-high left)
       (poso left-high)
       (conso 1 right-high right)
       (poso right-high)
       (fresh (partial)
         (%shortero partial product left right)
         (*o left-high right partial)
         (pluso (cons 0 partial) right product))))))

;; `partial` has fewer bits than `product`, and no more than the two factors together. Without
;; this bound, a search for factors would never end.
(defrel (%shortero partial product left right)
  (conde
    ((zeroo partial) (poso product))
    ((fresh (partial-bit product-bit right-bit left-bit partial-high product-high high)
       (conso partial-bit partial-high partial)
       (conso product-bit product-high product)
       (conde
         ((zeroo left) (conso right-bit high right) (%shortero partial-high product-high high '()))
         ((conso left-bit high left) (%shortero partial-high product-high high right)))))))

;;; Comparison, of lengths and then of values

(defrel (=lo left right)
  (conde
    ((zeroo left) (zeroo right))
    ((== left '(1)) (== right '(1)))
    ((%high-bitso =lo left right))))

(defrel (<lo left right)
  (conde
    ((zeroo left) (poso right))
    ((== left '(1)) (>1o right))
    ((%high-bitso <lo left right))))

;; Both numbers have several bits, and the relation holds of all but their lowest.
(defrel (%high-bitso relation left right)
  (fresh (left-bit left-high right-bit right-high)
    (conso left-bit left-high left)
    (poso left-high)
    (conso right-bit right-high right)
    (poso right-high)
    (relation left-high right-high)))

(defrel (<=lo left right) (conde ((=lo left right)) ((<lo left right))))

(defrel (<o left right)
  (conde
    ((<lo left right))
    ((=lo left right) (fresh (gap) (poso gap) (pluso left gap right)))))

(defrel (<=o left right) (conde ((== left right)) ((<o left right))))

;;; Division and logarithms

;; number = low + 2 high
(defrel (%shifto low high number)
  (conde
    ((zeroo high) (== low 0) (zeroo number))
    ((zeroo high) (== low 1) (== number '(1)))
    ((poso high) (conso low high number))))

;; dividend = divisor quotient + remainder, and remainder < divisor, by long division.
(defrel (/o dividend divisor quotient remainder)
  (conde
    ((zeroo quotient) (== remainder dividend) (<o dividend divisor))
    ((poso quotient)
     (poso dividend)
     (fresh (bit high quotient-bit high-quotient high-remainder brought-down)
       (%shifto bit high dividend)
       (%shifto quotient-bit high-quotient quotient)
       (/o high divisor high-quotient high-remainder)
       (conde ((== bit 0)) ((== bit 1)))
       (%shifto bit high-remainder brought-down)
       (conde
         ((== quotient-bit 0) (== remainder brought-down))
         ((== quotient-bit 1) (pluso divisor remainder brought-down)))
       (<o remainder divisor)))))

;; number = base^exponent + remainder, with the largest exponent that allows.
(defrel (logo number base exponent remainder)
  (conde
    ((zeroo exponent) (pluso '(1) remainder number) (conde ((<o number base)) ((%unito number base))))
    ((poso exponent) (zeroo base) (== remainder number))
    ((poso exponent) (== base '(1)) (pluso '(1) remainder number))
    ((poso exponent)
     (>1o base)
     (<=lo base number)
     (let climb ((power base) (steps '(1)))
       (fresh (next)
         (*o power base next)
         (conde
           ((== steps exponent) (<=lo number next) (pluso power remainder number) (<o number next))
           ((fresh (more)
              (pluso steps '(1) more)
              (<=lo more exponent)
              (<=lo next number)
              (climb next more)))))))))

;; The zeroth power of 0 and of 1 is 1, though neither base exceeds it.
(defrel (%unito number base) (== number '(1)) (<=o base '(1)))

(defrel (expo base exponent power) (logo power base exponent '()))
