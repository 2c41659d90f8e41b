#lang racket
;; Reads a list of expressions from a file, and writes the value of each, or `error`, on a line.

(define namespace (make-base-namespace))
(eval '(require racket) namespace)

(define (show value)
  (cond [(procedure? value) 'procedure]
        [(pair? value) (cons (show (car value)) (show (cdr value)))]
        [else value]))

(for ([expression (file->value (vector-ref (current-command-line-arguments) 0))])
  (writeln (with-handlers ([exn:fail? (const 'error)]) (show (eval expression namespace)))))
