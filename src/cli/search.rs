//! The options that `synth` and `suite` share.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use annai::{Language, Library, Method, Options};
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
    /// What they say of a synthesizer. A command sets the limits of each search itself.
    pub fn options(&self, language: &Arc<Language>) -> Options {
        let (language, guide) = (Some(language.clone()), self.guide.clone());
        Options { language, guide, method: self.method, ..Options::default() }
    }
}

pub fn print_json(line: &impl Serialize) -> io::Result<()> {
    writeln!(io::stdout(), "{}", serde_json::to_string(line)?)
}
