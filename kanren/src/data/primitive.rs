//! Goals that Rust answers.

use std::sync::Arc;

use super::{Refusal, Value};

pub(crate) type Function = dyn Fn(&[Value]) -> Result<Value, Refusal> + Send + Sync;

/// A relation of `inputs + 1` arguments. Once the inputs are ground, the last argument is unified
/// with what `function` makes of them. An undefined result fails the goal. An oracle has no function.
#[derive(Clone)]
pub(crate) struct Primitive {
    pub(crate) name: Arc<str>,
    pub(crate) inputs: u32,
    pub(crate) function: Option<Arc<Function>>,
}

impl Primitive {
    pub(crate) fn is_oracle(&self) -> bool {
        self.function.is_none()
    }
}
