//! `annai run`: run a miniKanren file.

use std::path::PathBuf;

use annai::Program;
use clap::Args;

use super::console::Terminal;
use super::ending::{Failure, exit};
use super::input::read_source;
use super::limits::LimitOptions;

#[derive(Args)]
#[command(after_help = "Example:\n  echo '(run* (q) (conde ((== q 1)) ((== q 2))))' | annai run -")]
pub struct Run {
    /// A miniKanren file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    limits: LimitOptions,
}

impl Run {
    pub fn execute(&self) -> Result<(), Failure> {
        let source = read_source(&self.file)?;
        let mut program = Program::new();
        let ending = program.execute(&source, self.limits.limits(), &mut Terminal::for_file());
        exit(ending.map_err(Failure::from))
    }
}
