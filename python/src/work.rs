//! Long calls, which release the GIL and answer Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use escalar_lab::threads::{Stop, run_on};
use pyo3::prelude::*;

use crate::convert::{Count, OrRaise, error};

/// How long a signal may wait.
const POLL: Duration = Duration::from_millis(50);

/// How long work that was told to stop is waited for. Until it ends it holds the caller's buffers.
const GRACE: Duration = Duration::from_secs(1);

/// The number of threads that was asked for, or one per core.
pub fn threads(asked: Option<Count<usize>>) -> PyResult<usize> {
    match asked {
        None => Ok(thread::available_parallelism().map_or(1, usize::from)),
        Some(Count(count @ 1..=1024)) => Ok(count),
        Some(Count(count)) => Err(error(format!(
            "threads must be from 1 to 1024, not {count}"
        ))),
    }
}

/// Runs `work` in its own pool of threads, so that a forked process inherits none, while this
/// thread watches for signals. After one, the work is told to stop.
pub fn long<T: Send + 'static>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce(&Stop) -> anyhow::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (stop, (sender, mut receiver)) = (Stop::default(), channel());
    let own = stop.clone();
    let worker = thread::Builder::new()
        .spawn(move || _ = sender.send(run_on(threads, &own, || work(&own))))?;
    let mut wait = |time| {
        let waiting = &mut receiver;
        py.detach(move || { waiting }.recv_timeout(time))
    };
    loop {
        match wait(POLL) {
            Ok(result) => return result.or_raise(),
            Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| {
                stop.request();
                _ = wait(GRACE);
            })?,
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(worker.join().expect_err("it sent nothing"))
            }
        }
    }
}

/// [`long`] if `is_long`, and otherwise on this thread: starting others takes about 0.1 ms.
pub fn sized<T: Send + 'static>(
    py: Python<'_>,
    is_long: bool,
    threads: usize,
    work: impl FnOnce(&Stop) -> anyhow::Result<T> + Send + 'static,
) -> PyResult<T> {
    match is_long {
        true => long(py, threads, work),
        false => py.detach(|| work(&Stop::default())).or_raise(),
    }
}
