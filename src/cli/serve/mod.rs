//! `annai serve`: the playground.
//!
//! The server never reads a user's text. It hands each request to a process of its own, which it
//! can kill whatever that is doing, and which the system holds to the limits.

mod editor;
mod guard;
mod protocol;
mod query;
mod routes;
mod supervisor;
mod synthesis;
mod worker;

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};

use clap::Args;

use super::ending::Failure;
use super::limits::LimitOptions;
use supervisor::Supervisor;

#[derive(Args)]
#[command(after_help = "The limits apply to each request anew.\n\n\
                        Example:\n  annai serve --port 8000 --timeout 30")]
#[command(mut_arg("timeout", |timeout| timeout.default_value("10")))]
#[command(mut_arg("max_memory", |memory| memory.default_value("1G")))]
pub struct Serve {
    /// The port on 127.0.0.1 to listen on, or 0 for any that is free
    #[arg(long, default_value_t = 7171)]
    port: u16,
    #[command(flatten)]
    limits: LimitOptions,
    /// Answer the one request on standard input
    #[arg(long, hide = true)]
    worker: bool,
}

impl Serve {
    pub fn execute(&self) -> Result<(), Failure> {
        if self.worker {
            return worker::execute(self.limits.uncancelled());
        }
        let port = self.port;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            Failure::Refused(format!("cannot listen on port {port}: {error}; --port sets another"))
        })?;
        self.serve(listener).map_err(|error| Failure::Refused(format!("cannot serve: {error}")))
    }

    fn serve(&self, listener: TcpListener) -> io::Result<()> {
        let routes = routes::all(Supervisor::new(&self.limits.uncancelled())?);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        listener.set_nonblocking(true)?;
        writeln!(io::stdout(), "The playground is at http://{}", listener.local_addr()?)?;
        runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await
        })
    }
}
