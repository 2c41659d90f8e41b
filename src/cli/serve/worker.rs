//! The process that answers one request.

use std::io::{self, BufWriter, Write};
use std::{process, thread};

use annai::Limits;

use super::protocol::{Reply, Request};
use super::{query, synthesis};
use crate::cli::ending::{Failure, INTERRUPTED, exit};

pub fn execute(limits: Limits) -> Result<(), Failure> {
    let request = read_request().map_err(|error| Failure::Input("<stdin>".into(), error))?;
    thread::spawn(|| {
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(INTERRUPTED)
    });
    #[cfg(unix)]
    confine(limits.memory.unwrap_or(usize::MAX))
        .map_err(|error| Failure::Refused(format!("cannot set limits: {error}")))?;
    match request {
        Request::Synth(request) => synthesis::answer(&request, limits, send),
        Request::Run { text } => query::answer(&text, limits, send),
    }
}

fn read_request() -> io::Result<Request> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

/// Ends the process at once, since freeing a long search takes a noticeable time.
fn send(reply: &Reply) -> ! {
    let mut out = BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer(&mut out, reply).map_err(io::Error::from);
    exit(written.and_then(|()| out.flush()).map_err(Failure::from))
}

/// Has the system refuse what the engine already refuses: any file, and memory far past the limit.
#[cfg(unix)]
fn confine(memory: usize) -> io::Result<()> {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    /// For the trace, stacks and the allocator's spare pages.
    const HEADROOM: u64 = 512 << 20;

    // A growing vector reserves twice what it holds.
    let data = (memory as u64).saturating_mul(2).saturating_add(HEADROOM);
    for (resource, most) in [(Resource::Nofile, 0), (Resource::Core, 0), (Resource::Data, data)] {
        let most = Some(getrlimit(resource).current.map_or(most, |current| current.min(most)));
        let set = setrlimit(resource, Rlimit { current: most, maximum: most });
        // macOS refuses a limit below the address space that a process starts with.
        if cfg!(target_os = "linux") {
            set?;
        }
    }
    Ok(())
}
