//! The options and the reply that `synth` and `suite` share.

use std::io::{self, Write};
use std::path::Path;

use annai::{Guide, GuideError, Language, Library, Method, Outcome};
use clap::Args;
use serde::Serialize;

use super::console::Quiet;
use super::ending::Failure;
use super::input::read_source;
use super::limits::LimitOptions;

#[derive(Args)]
pub struct LanguageOption {
    /// The language of the programs: scheme, mini, or a file that defines evalo [default: scheme]
    #[arg(long = "lang", value_name = "LANGUAGE")]
    name: Option<String>,
    /// What an answer in scheme may call: standard, or core for little more than cons, car and cdr
    #[arg(long, default_value_t)]
    library: Library,
}

impl LanguageOption {
    pub fn load(&self) -> Result<Language, Failure> {
        self.load_or("scheme")
    }

    /// The language that was named, or else `usual`.
    pub fn load_or(&self, usual: impl AsRef<Path>) -> Result<Language, Failure> {
        Ok(load_language(self.name.as_deref().map_or(usual.as_ref(), Path::new))?
            .with_library(self.library))
    }
}

/// The built-in language with this name, or else the one in the file at that path.
pub fn load_language(name: impl AsRef<Path>) -> Result<Language, Failure> {
    let (path, name) = (name.as_ref(), name.as_ref().to_string_lossy());
    if Language::NAMES.contains(&&*name) || !path.exists() {
        return Ok(Language::by_name(&name)?);
    }
    Ok(Language::from_source(&read_source(path)?, &mut Quiet)?)
}

#[derive(Args)]
#[command(mut_arg("timeout", |timeout| timeout.default_value("10")))]
pub struct SearchOptions {
    #[command(flatten)]
    pub language: LanguageOption,
    /// What orders the search: naive, heuristic, pcfg, program-lstm, gnn, lstm, or a guide file
    /// [default: the best built in, or the one trained beside a language file]
    #[arg(long)]
    pub guide: Option<String>,
    /// How a learned guide is put to work: annai, or paper for the method as published
    #[arg(long, default_value_t)]
    pub method: Method,
    #[command(flatten)]
    pub limits: LimitOptions,
    /// Print a JSON object for each problem, with its status, program, steps and seconds
    #[arg(long)]
    pub json: bool,
}

impl SearchOptions {
    pub fn guide_name(&self, language: &Language) -> String {
        self.guide.clone().unwrap_or_else(|| Guide::default_name(language, self.method))
    }

    pub fn load_guide(&self, language: &Language) -> Result<Guide, GuideError> {
        Guide::for_method(&self.guide_name(language), language, self.method)
    }
}

/// An outcome as `--json` prints it.
#[derive(Serialize)]
pub struct Reply<'a> {
    status: &'a str,
    program: Option<&'a str>,
    steps: u64,
    seconds: f64,
}

impl<'a> From<&'a Outcome> for Reply<'a> {
    fn from(Outcome { status, program, steps, seconds, .. }: &'a Outcome) -> Self {
        Self {
            status: status.name(),
            program: program.as_deref(),
            steps: *steps,
            seconds: *seconds,
        }
    }
}

pub fn print_json(line: &impl Serialize) -> io::Result<()> {
    writeln!(io::stdout(), "{}", serde_json::to_string(line)?)
}
