//! Starts a process for each request, and ends it when its time is up or nobody waits for it.

use std::path::PathBuf;
use std::process::{ExitStatus, Output, Stdio};
use std::time::Duration;
use std::{env, io};

use annai::{Limits, Stop};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::protocol::{Reply, Request};

/// A page has at most this many requests open. Further ones wait.
const MAX_WORKERS: usize = 4;
/// How long a worker may take to report, once its search has run out of time.
const GRACE: Duration = Duration::from_secs(3);
/// What Rust prints before it aborts a process that the system has denied memory.
const ALLOCATION_FAILURE: &str = "memory allocation of";

#[derive(Debug, thiserror::Error)]
pub enum WorkerError {
    #[error("other searches are keeping the playground busy")]
    Busy,
    #[error("cannot start a search: {0}")]
    Start(#[from] io::Error),
    #[error("the search ended unexpectedly ({0}) {1}")]
    Crash(ExitStatus, String),
}

pub struct Supervisor {
    executable: PathBuf,
    /// How long a request may wait for a worker, and then how long that may take.
    longest: Duration,
    vacancies: Semaphore,
}

impl Supervisor {
    pub fn new(limits: &Limits) -> io::Result<Self> {
        let (executable, vacancies) = (env::current_exe()?, Semaphore::new(MAX_WORKERS));
        let longest = limits.time.map_or(Duration::MAX, |time| time.saturating_add(GRACE));
        Ok(Self { executable, longest, vacancies })
    }

    /// The JSON text of a [`Reply`].
    pub async fn answer(&self, request: Request) -> Result<Vec<u8>, WorkerError> {
        let vacancy = timeout(self.longest, self.vacancies.acquire()).await;
        let _vacancy = vacancy.map_err(|_| WorkerError::Busy)?;
        let Ok(output) = timeout(self.longest, self.run(&request)).await else {
            return stopped(Stop::Timeout);
        };
        let Output { status, stdout, stderr } = output?;
        match String::from_utf8_lossy(&stderr) {
            _ if status.success() => Ok(stdout),
            complaint if complaint.contains(ALLOCATION_FAILURE) => stopped(Stop::MemoryLimit),
            complaint => Err(WorkerError::Crash(status, complaint.into())),
        }
    }

    async fn run(&self, request: &Request) -> io::Result<Output> {
        let mut worker = Command::new(&self.executable)
            .args(["serve", "--worker"])
            // The server's own options give it the same limits.
            .args(env::args_os().skip(2))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        // The worker lives only as long as this pipe is open, even if the server is killed.
        let mut lifeline = worker.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        lifeline.write_all((serde_json::to_string(request)? + "\n").as_bytes()).await?;
        worker.wait_with_output().await
    }
}

fn stopped(stop: Stop) -> Result<Vec<u8>, WorkerError> {
    Ok(serde_json::to_vec(&Reply::stopped(stop)).map_err(io::Error::from)?)
}
