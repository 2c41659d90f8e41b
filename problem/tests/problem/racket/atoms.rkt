#lang racket/base
;; Reads a list of texts, each a list of code points. For each, prints on one line what Racket reads
;; there, in a form that needs no escapes, and then the code points of how Racket writes that.

(define (codes text) (map char->integer (string->list text)))

(define (describe value)
  (cond ((symbol? value) (cons 'symbol (codes (symbol->string value))))
        ((string? value) (cons 'string (codes value)))
        ((char? value) (list 'character (char->integer value)))
        ((real? value) (list 'number value))
        (else '(other))))

(define (only-value text)
  (with-handlers ((exn:fail? void))
    (let* ((port (open-input-string text)) (value (read port)))
      (when (eof-object? (read port)) value))))

(for ((text (call-with-input-file (vector-ref (current-command-line-arguments) 0) read)))
  (define value (only-value (list->string (map integer->char text))))
  (writeln (cons (describe value) (codes (format "~s" value)))))
