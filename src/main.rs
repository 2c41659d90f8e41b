//! The `annai` command: parse, call, print.

mod cli;

use clap::{CommandFactory, Parser};

/// Finds programs from examples, with a miniKanren whose search is steered by a learned guide.
#[derive(Parser)]
#[command(
    version,
    after_help = "Example:\n  annai synth -e '(a b) -> (b a)' -e '(1 2 3) -> (3 2 1)'"
)]
enum Command {
    /// Find a program that fits some examples
    Synth(cli::Synth),
    /// Run a miniKanren file, and print the answers of each query on a line
    Run(cli::Run),
    /// Define relations and ask queries at a prompt
    Repl(cli::Repl),
    /// Print a suite of problems, drawn by running a language's interpreter
    Generate(cli::Generate),
    /// Train a guide on generated problems
    Train(Box<cli::Train>),
    /// Measure guides on a suite of problems
    Suite(cli::Suite),
    /// Let another program choose the expansions, in JSON Lines on standard input and output
    Drive(cli::Drive),
    /// Serve a playground for the browser, on this machine only
    Serve(cli::Serve),
    /// Print a script that completes these commands in a shell
    Completions(cli::Completions),
}

fn main() {
    let ending = match Command::parse() {
        Command::Synth(synth) => synth.execute(),
        Command::Run(run) => run.execute(),
        Command::Repl(repl) => repl.execute(),
        Command::Generate(generate) => generate.execute(),
        Command::Train(train) => train.execute(),
        Command::Suite(suite) => suite.execute(),
        Command::Serve(serve) => serve.execute(),
        Command::Completions(completions) => completions.execute(Command::command()),
        Command::Drive(drive) => drive.execute(),
    };
    cli::exit(ending)
}
