//! What makes one program likelier than another, and one step of the search more promising.

mod evidence;
mod features;
mod weights;

pub(crate) use evidence::Evidence;
pub(crate) use features::{Feature, Features};
pub(crate) use weights::{CONVENTIONS, Charge, WEIGHTS};
