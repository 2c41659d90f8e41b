//! One module for each command, and what the commands share.

mod completions;
mod console;
mod diagnostic;
mod drive;
mod ending;
mod generate;
mod input;
mod limits;
mod memory;
mod repl;
mod run;
mod search;
mod serve;
mod suite;
mod synth;
mod trace;
mod train;

pub use completions::Completions;
pub use drive::Drive;
pub use ending::exit;
pub use generate::Generate;
pub use repl::Repl;
pub use run::Run;
pub use serve::Serve;
pub use suite::Suite;
pub use synth::Synth;
pub use train::Train;
