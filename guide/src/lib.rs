//! Neural guides for the search of any miniKanren relation.
