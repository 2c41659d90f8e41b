//! Problem generation, guide training and suites.
