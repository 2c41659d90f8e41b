//! `annai drive`: let another program choose the expansions.

mod protocol;
mod server;

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::PathBuf;

use annai::Problem;
use clap::Args;

use super::ending::Failure;
use super::generate::DistributionOptions;
use super::input::read_source;
use super::limits::LimitOptions;
use super::search::LanguageOption;
use protocol::{Refusal, Reply};
use server::Server;

const MAX_LINE_BYTES: usize = 16 << 20;

#[derive(Args)]
#[command(after_help = "Example:
  echo '{\"op\": \"generate\", \"seed\": 1}' | annai drive

Requests, one on a line:
  {\"op\": \"load\", \"problem\": \"(check-equal? (f '(a b)) 'b)\"}
  {\"op\": \"generate\", \"seed\": 1}
  {\"op\": \"list\"}
  {\"op\": \"show\", \"id\": 0}
  {\"op\": \"expand\", \"id\": 0}
  {\"op\": \"oracle\", \"id\": 0}
  {\"op\": \"discard\", \"id\": 0}")]
#[command(mut_arg("name", |language| language.help("mini, or a file that defines evalo [default: mini]")))]
#[command(mut_arg("library", |library| library.hide(true)))]
pub struct Drive {
    /// A problem file to start with
    file: Option<PathBuf>,
    #[command(flatten)]
    language: LanguageOption,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    distribution: DistributionOptions,
}

impl Drive {
    pub fn execute(&self) -> Result<(), Failure> {
        let language = self.language.load_or("mini")?;
        let Some(language) = language.interpreter() else {
            let cause = "`scheme` cannot be driven, since Rust answers most of its goals";
            return Err(Failure::Refused(format!("{cause}; use mini or a language file")));
        };
        let mut server = Server::new(language, self.limits.uncancelled(), &self.distribution);
        if let Some(path) = &self.file {
            server.begin_with(Problem::read(&read_source(path)?, &[])?)?;
        }
        let mut input = BufReader::new(io::stdin().lock());
        let (mut output, mut line) = (BufWriter::new(io::stdout().lock()), Vec::new());
        let unreadable = |error| Failure::Input("<stdin>".into(), error);
        while let Some(fits) = next_line(&mut input, &mut line).map_err(unreadable)? {
            let reply = if fits { server.answer(&line) } else { Err(Refusal::LongLine) };
            serde_json::to_writer(&mut output, &reply.unwrap_or_else(Reply::from))
                .map_err(io::Error::from)?;
            output.write_all(b"\n")?;
            // A client that sends requests ahead gets its replies in batches.
            if !input.buffer().contains(&b'\n') {
                output.flush()?;
                #[cfg(unix)]
                stay_awake();
            }
        }
        Ok(output.flush()?)
    }
}

/// Watches standard input for a moment. Waking a sleeping core takes longer than an expansion, and
/// an agent's next request is usually close behind.
#[cfg(unix)]
fn stay_awake() {
    use std::time::{Duration, Instant};
    let deadline = Instant::now() + Duration::from_micros(100);
    while rustix::io::ioctl_fionread(io::stdin()) == Ok(0) && Instant::now() < deadline {
        std::thread::yield_now();
    }
}

/// Reads a line, unless the input has ended, and says whether it was short enough to keep.
fn next_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<Option<bool>> {
    line.clear();
    let length = input.take(MAX_LINE_BYTES as u64).read_until(b'\n', line)?;
    let fits = length < MAX_LINE_BYTES || line.ends_with(b"\n");
    if !fits {
        input.skip_until(b'\n')?;
    }
    Ok((length > 0).then_some(fits))
}
