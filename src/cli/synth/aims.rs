//! The options of `synth` that ask for more than one program that fits.

use std::path::PathBuf;

use annai::{Draws, Grammar, GuideError, Language, Options};
use clap::{Args, value_parser};

/// How many alternatives `--ask` looks for at a time.
const ASKED_ALTERNATIVES: usize = 2;

#[derive(Args)]
#[command(next_help_heading = "What to find")]
pub struct AimOptions {
    /// Print the K likeliest programs that behave differently, each with an input that shows it
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u8).range(1..=100))]
    top: u8,
    /// Ask for the result on inputs where the likeliest programs differ, until they agree
    #[arg(long, conflicts_with_all = ["sample", "reference"])]
    pub ask: bool,
    /// Allow wrong examples, and report those that the answer rejects
    #[arg(long)]
    pub noise: bool,
    /// Search on until no cheaper candidate is left, and say whether the search got that far
    #[arg(long)]
    pub optimal: bool,
    /// Rank programs by the grammar in this file, from `annai train --guide pcfg`
    #[arg(long, value_name = "FILE")]
    prior: Option<PathBuf>,
    /// Print N programs that fit, drawn in proportion to the prior
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    #[arg(conflicts_with_all = ["top", "optimal", "write"])]
    sample: Option<u32>,
    /// The most forms, variables and constants in a drawn program
    #[arg(long, value_name = "N", default_value_t = 6, requires = "sample")]
    max_size: u16,
    /// The seed of the draws
    #[arg(long, default_value_t = 1, requires = "sample")]
    seed: u64,
    /// Find a function that agrees with this one, which FILE defines
    #[arg(long, value_name = "NAME", requires = "file", conflicts_with_all = ["examples", "noise"])]
    pub reference: Option<String>,
}

impl AimOptions {
    /// `search`, with these aims.
    pub fn options(&self, search: Options, language: &Language) -> Result<Options, GuideError> {
        let (max_size, seed) = (self.max_size.into(), self.seed);
        let asked = if self.ask { ASKED_ALTERNATIVES } else { 0 };
        Ok(Options {
            alternatives: usize::from(self.top - 1).max(asked),
            noise: self.noise,
            optimal: self.optimal,
            prior: self.prior.as_deref().map(|path| Grammar::read(path, language)).transpose()?,
            draws: self.sample.map(|count| Draws { count: count as usize, max_size, seed }),
            ..search
        })
    }
}
