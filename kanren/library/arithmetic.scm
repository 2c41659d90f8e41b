;; Arithmetic on natural numbers, in the notation of The Reasoned Schemer: a list of bits,
;; lowest first, that never ends in 0. The algorithms are those of Kiselyov, Byrd, Friedman and
;; Shan, "Pure, Declarative, and Constructive Arithmetic Relations" (2008), with the cases of the
;; book's second edition. Each `fresh` and the order of the goals decide the order of the answers.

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

;;; Division

;; number = low + 2^(k + 1) high, where `ruler` is any list of k items and low < 2^(k + 1).
(defrel (%cuto number ruler low high)
  (conde
    ((zeroo number) (zeroo high) (zeroo low))
    ((fresh (bit above)
       (== (cons* 0 bit above) number) (nullo ruler) (conso bit above high) (zeroo low)))
    ((fresh (above) (conso 1 above number) (nullo ruler) (== above high) (== low '(1))))
    ((fresh (bit above mark marks)
       (== (cons* 0 bit above) number) (conso mark marks ruler) (zeroo low)
       (%cuto (cons bit above) marks '() high)))
    ((fresh (above mark marks)
       (conso 1 above number) (conso mark marks ruler) (== low '(1))
       (%cuto above marks '() high)))
    ((fresh (bit above mark marks low-above)
       (conso bit above number) (conso mark marks ruler) (conso bit low-above low)
       (poso low-above)
       (%cuto above marks low-above high)))))

;; dividend = divisor quotient + remainder, and remainder < divisor.
(defrel (/o dividend divisor quotient remainder)
  (conde
    ((zeroo quotient) (== remainder dividend) (<o dividend divisor))
    ((== quotient '(1)) (=lo divisor dividend) (pluso remainder divisor dividend) (<o remainder divisor))
    ((poso quotient)
     (<lo divisor dividend)
     (<o remainder divisor)
     (%long-divisiono dividend divisor quotient remainder))))

;; Cuts the dividend and the quotient just above the remainder's length. What the low part of the
;; product carries over the cut is the remainder of the high parts.
(defrel (%long-divisiono dividend divisor quotient remainder)
  (fresh (low high quotient-low quotient-high)
    (fresh (product total excess carry)
      (%cuto dividend remainder low high)
      (%cuto quotient remainder quotient-low quotient-high)
      (conde
        ((zeroo high)
         (zeroo quotient-high)
         (minuso low remainder product)
         (*o divisor quotient-low product))
        ((poso high)
         (*o divisor quotient-low product)
         (pluso remainder product total)
         (minuso total low excess)
         (%cuto excess remainder '() carry)
         (/o high divisor quotient-high carry))))))

;;; Logarithms

;; number = base^exponent + remainder, with the largest exponent that allows. As in the book, the
;; exponent may also be 0 where the number is the base.
(defrel (logo number base exponent remainder)
  (conde
    ((zeroo exponent) (<=o number base) (%nexto remainder number))
    ((== exponent '(1)) (>1o base) (=lo number base) (pluso remainder base number))
    ((== base '(1)) (poso exponent) (%nexto remainder number))
    ((zeroo base) (poso exponent) (== remainder number))
    ((== base '(0 1))
     (fresh (first second ruler)
       (poso ruler)
       (== (cons* first second ruler) number)
       (%log2o number '() exponent)
       (fresh (top) (%cuto number ruler remainder top))))
    ((<=o '(1 1) base) (<lo base number) (%search-exponento number base exponent remainder))))

(defrel (expo base exponent power) (logo power base exponent '()))
(defrel (%nexto number next) (pluso number '(1) next))

;; The logarithm to the base 2^(k + 1), rounded down, where `ruler` has k items. Each bit of the
;; exponent squares that base.
(defrel (%log2o number ruler exponent)
  (conde
    ((== number '(1)) (zeroo exponent))
    ((>1o number) (== exponent '(1)) (fresh (low) (%cuto number ruler low '(1))))
    ((fresh (half doubled)
       (conso 0 half exponent) (poso half)
       (<lo ruler number)
       (%double-rulero ruler doubled)
       (%log2o number doubled half)))
    ((fresh (half high doubled low)
       (conso 1 half exponent) (poso half)
       (poso high)
       (%cuto number ruler low high)
       (%double-rulero ruler doubled)
       (%log2o high doubled half)))))

(defrel (%double-rulero ruler doubled) (appendo ruler (cons 1 ruler) doubled))

;; `logo` for a base of 3 or more. The lengths of the number and the base put the exponent between
;; `least` and `most`, and each exponent in that range is tried.
(defrel (%search-exponento number base exponent remainder)
  (fresh (base-log base-length number-log number-length least above-least unused)
    (%log2o base '() base-log)
    (%nexto base-log base-length)
    (<lo exponent number)
    (fresh (next-exponent bits)
      (%nexto exponent next-exponent)
      (*o base-length next-exponent bits)
      (<o number-log bits))
    (%log2o number '() number-log)
    (%nexto number-log number-length)
    (/o number-length base-length above-least unused)
    (%nexto least above-least)
    (<=lo least exponent)
    (fresh (least-power most unused range extra)
      (%powero base least least-power)
      (/o number-length base-log most unused)
      (pluso least range most)
      (pluso least extra exponent)
      (<=o extra range)
      (fresh (extra-power power next-power)
        (%powero base extra extra-power)
        (*o least-power extra-power power)
        (*o base power next-power)
        (pluso power remainder number)
        (<o number next-power)))))

;; power = base^exponent, for an exponent that is known.
(defrel (%powero base exponent power)
  (conde
    ((poso base) (zeroo exponent) (== power '(1)))
    ((== exponent '(1)) (== base power))
    ((>1o exponent)
     (fresh (previous previous-power)
       (%nexto previous exponent)
       (%powero base previous previous-power)
       (*o previous-power base power)))))
