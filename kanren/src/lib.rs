//! A fast miniKanren with interleaving and best-first search.
