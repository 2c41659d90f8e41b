//! Relational interpreters, and program synthesis from examples.
