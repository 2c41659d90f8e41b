//! annai.
