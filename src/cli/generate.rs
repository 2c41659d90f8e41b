//! `annai generate`: print a suite of problems drawn from a language.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::ops::RangeInclusive;

use annai_training::{Distribution, Generator, Histograms, scheme_suite};
use clap::Args;

use super::ending::Failure;
use super::search::LanguageOption;

pub const SCHEME_HAS_NO_RANGES: &str = "the problems of `scheme` are drawn in one way only; ranges, --naive, --histograms and --problems need `--lang mini` or a language file";

#[derive(Args)]
#[command(
    after_help = "Example:\n  annai generate --lang mini --count 50 --size 20..40 > large.scm"
)]
pub struct Generate {
    #[command(flatten)]
    language: LanguageOption,
    /// How many problems to print
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// The same seed gives the same problems
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    distribution: DistributionOptions,
    /// Show on standard error how the problems are spread over sizes, shapes and forms
    #[arg(long)]
    histograms: bool,
}

/// The options that say what problems to draw.
#[derive(Args)]
#[command(next_help_heading = "Generated problems")]
pub struct DistributionOptions {
    /// The choices that make a program [default: 1..20, or what suits a language file]
    #[arg(long, value_name = "LOW..HIGH", value_parser = range)]
    size: Option<RangeInclusive<usize>>,
    /// How deeply lists nest in an input [default: 0..8; any for a language file]
    #[arg(long, value_name = "LOW..HIGH", value_parser = range)]
    depth: Option<RangeInclusive<usize>>,
    /// The longest list in an input [default: 0..14; any for a language file]
    #[arg(long, value_name = "LOW..HIGH", value_parser = range)]
    length: Option<RangeInclusive<usize>>,
    /// The examples that a search is given [default: 1..6; 2..6 for a language file]
    #[arg(long, value_name = "LOW..HIGH", value_parser = range)]
    examples: Option<RangeInclusive<usize>>,
    /// The distinct atoms in a problem [default: 2..100; 4..100 for a language file]
    #[arg(long, value_name = "LOW..HIGH", value_parser = range)]
    atoms: Option<RangeInclusive<usize>>,
    /// Take every clause as equally likely, instead of spreading problems evenly over the ranges
    #[arg(long)]
    naive: bool,
}

impl DistributionOptions {
    pub fn is_given(&self) -> bool {
        self.naive
            || [&self.size, &self.depth, &self.length, &self.examples, &self.atoms]
                .iter()
                .any(|it| it.is_some())
    }

    pub fn names_sizes(&self) -> bool {
        self.size.is_some()
    }

    pub fn resolve(&self, default: Distribution) -> Distribution {
        Distribution {
            size: self.size.clone().unwrap_or(default.size),
            depth: self.depth.clone().unwrap_or(default.depth),
            length: self.length.clone().unwrap_or(default.length),
            examples: self.examples.clone().unwrap_or(default.examples),
            atoms: self.atoms.clone().unwrap_or(default.atoms),
            evened_out: !self.naive,
        }
    }
}

fn range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (low, high) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    match (low.parse(), high.trim_start_matches('=').parse()) {
        (Ok(low), Ok(high)) => Ok(low..=high),
        _ => Err("expected a number, or a range with both ends such as 5..20"),
    }
}

impl Generate {
    pub fn execute(&self) -> Result<(), Failure> {
        let language = self.language.load()?;
        let Some(interpreter) = language.interpreter() else { return self.print_scheme() };
        let generator = Generator::new(interpreter)?;
        let distribution = self.distribution.resolve(generator.usual_distribution());
        let suite = generator.suite(&distribution, self.count as usize, self.seed)?;
        print_suite(suite.iter().map(|(generated, entry)| (generated.program.to_string(), entry)))?;
        if self.histograms {
            let problems: Vec<_> = suite.into_iter().map(|(generated, _)| generated).collect();
            write!(io::stderr(), "{}", Histograms::of(&problems, &generator.forms()))?;
        }
        Ok(())
    }

    fn print_scheme(&self) -> Result<(), Failure> {
        if self.histograms || self.distribution.is_given() {
            return Err(Failure::Refused(SCHEME_HAS_NO_RANGES.into()));
        }
        Ok(print_suite(scheme_suite(self.count as usize, self.seed))?)
    }
}

/// Prints each problem below the program that it was drawn from.
fn print_suite(suite: impl IntoIterator<Item = (String, impl Display)>) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    for (program, entry) in suite {
        writeln!(out, ";; Drawn from {}\n{entry}\n", program.replace('\n', "\n;;            "))?;
    }
    out.flush()
}
