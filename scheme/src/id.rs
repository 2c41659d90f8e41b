//! Numbers that index one vector each.

/// Declares a type of index. The macro of `index_vec` would also compare it with `usize`, which
/// breaks the inference of types in any program that uses this crate.
macro_rules! id {
    ($(#[$doc:meta])* $Id:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $Id(pub(crate) u32);

        impl index_vec::Idx for $Id {
            #[inline]
            fn from_usize(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
