//! `annai repl`: define relations and ask queries at a prompt.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use annai::{Limits, Program, RunError, Source};
use annai_kanren::Entry;
use clap::Args;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Completer, Editor, Helper, Highlighter, Hinter};

use super::console::Terminal;
use super::ending::Failure;
use super::input::read_source;
use super::limits::LimitOptions;

/// The editor draws all its lines again after each, so it hands over an entry that has this many.
const MAX_EDITED_LINES: usize = 40;
/// How the editor starts a file of history.
const HISTORY_START: &[u8] = b"#V2";

type LineEditor = Editor<WholeForms, FileHistory>;

#[derive(Args)]
#[command(
    after_help = "Ctrl-C stops a query and keeps the definitions. Ctrl-D or (exit) leaves.\n\
                        The limits apply to each entry anew.\n\n\
                        Example:\n  annai repl relations.scm --timeout 5"
)]
pub struct Repl {
    /// Files to run first
    files: Vec<PathBuf>,
    /// Where entries are kept between sessions [default: ~/.annai_history]
    #[arg(long, value_name = "FILE")]
    history: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitOptions,
}

/// Keeps the lines of an entry together in the editor until its brackets close.
#[derive(Completer, Helper, Highlighter, Hinter)]
struct WholeForms;

impl Validator for WholeForms {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let mut entry = Entry::default();
        entry.push_line(context.input());
        let goes_on = entry.is_open() && context.input().lines().count() < MAX_EDITED_LINES;
        Ok(if goes_on { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Repl {
    pub fn execute(&self) -> Result<(), Failure> {
        let mut editor = LineEditor::new().map_err(unreadable)?;
        // The editor takes Ctrl-C for itself when it is made, so the limits must take it after.
        let (mut program, limits) = (Program::new(), self.limits.limits());
        for file in &self.files {
            run(&mut program, &read_source(file)?, &limits, Terminal::for_file())?;
        }
        // The prompt is of use without a history, so a file that cannot be kept is passed over.
        let history = self.history_file();
        _ = history.as_ref().map(|path| editor.load_history(path));
        loop {
            match read_entry(&mut editor) {
                Ok(entry) => {
                    _ = editor.add_history_entry(entry.text());
                    _ = history.as_ref().map(|path| editor.append_history(path));
                    let source = Source::new("<prompt>", entry.text());
                    run(&mut program, &source, &limits, Terminal::for_prompt())?;
                }
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Eof) => return Ok(()),
                Err(error) => return Err(unreadable(error)),
            }
        }
    }

    fn history_file(&self) -> Option<PathBuf> {
        if !io::stdin().is_terminal() {
            return None;
        }
        let home = || Some(std::env::home_dir()?.join(".annai_history"));
        let path = self.history.clone().or_else(home)?;
        annai_output::check(&path).ok()?;
        if holds_other_text(&path) {
            _ = writeln!(io::stderr(), "note: {} is no history, so none is kept", path.display());
            return None;
        }
        Some(path)
    }
}

/// The editor would take any text for a history, and rewrite it with only its last lines.
fn holds_other_text(path: &Path) -> bool {
    let mut start = Vec::new();
    _ = File::open(path).map(|file| file.take(HISTORY_START.len() as u64).read_to_end(&mut start));
    !start.is_empty() && start != HISTORY_START
}

/// Reads lines until they make whole forms. If the input ends first, the entry is left unfinished.
fn read_entry(editor: &mut LineEditor) -> Result<Entry, ReadlineError> {
    let mut entry = Entry::default();
    editor.set_helper(io::stdin().is_terminal().then_some(WholeForms));
    entry.push_line(&editor.readline("annai> ")?);
    editor.set_helper(None);
    while entry.is_open() {
        match editor.readline("") {
            Err(ReadlineError::Eof) => break,
            line => entry.push_line(&line?),
        }
    }
    Ok(entry)
}

/// Runs one entry and reports its error. Only `exit` or a closed output ends the session.
fn run(
    program: &mut Program,
    source: &Source,
    limits: &Limits,
    mut terminal: Terminal,
) -> Result<(), Failure> {
    limits.cancel.reset();
    let ending = program.execute(source, limits.clone(), &mut terminal);
    terminal.end_line()?;
    match ending {
        Err(error @ (RunError::Exit(_) | RunError::Output(_))) => return Err(error.into()),
        Err(error) => Failure::from(error).report(),
        Ok(()) => {}
    }
    Ok(())
}

fn unreadable(error: ReadlineError) -> Failure {
    Failure::Input("<stdin>".into(), io::Error::other(error))
}
