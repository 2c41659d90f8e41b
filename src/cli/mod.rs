//! One file for each command, and what the commands share.

mod diagnostic;
mod ending;
mod input;
mod limits;
mod run;
mod synth;

pub use ending::exit;
pub use run::Run;
pub use synth::Synth;
