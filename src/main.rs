//! The `annai` command: parse, call, print.

mod cli;

use clap::{Parser, Subcommand};

/// Finds programs from examples, with a miniKanren whose search is steered by a learned guide.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find a program that fits some examples
    Synth(cli::Synth),
    /// Run a miniKanren file, and print the answers of each query on a line
    Run(cli::Run),
}

fn main() {
    let ending = match Arguments::parse().command {
        Command::Synth(synth) => synth.execute(),
        Command::Run(run) => run.execute(),
    };
    cli::exit(ending)
}
