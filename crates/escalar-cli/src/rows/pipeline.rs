//! Streams a batch file through a job, on any number of threads, and prints its lines in order.

use std::io::Write;
use std::ops::AddAssign;
use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Reader, Row, Schema};
use crate::files;
use crate::output::Output;

/// The text of the rows in flight. Their results and working memory are a few times as much.
const BYTES_IN_FLIGHT: usize = 8 << 20;

/// What a command does with its rows.
pub trait Job: Send + Sync + 'static {
    /// What a thread keeps from one chunk to the next.
    type Worker: Send;
    type Tally: Default + AddAssign + Send;

    fn worker(&self, threads: usize) -> Self::Worker;

    /// Appends what to print for these rows: usually a line for each.
    fn run(
        &self,
        worker: &mut Self::Worker,
        rows: &[Row<'_>],
        lines: &mut Vec<u8>,
    ) -> Result<Self::Tally>;
}

type Finished<T> = Result<(Vec<u8>, T)>;

/// An open batch file.
pub struct Batch {
    pub reader: Reader,
    pub label: String,
    /// Hidden unless standard error is a terminal.
    bar: ProgressBar,
}

impl Batch {
    pub fn open(what: &str, path: &Path, schema: Schema) -> Result<Self> {
        let label = files::label(what, path);
        let size = path
            .metadata()
            .ok()
            .filter(|file| file.is_file() && !files::is_stdin(path));
        let (bar, template) = match size {
            Some(file) => (
                ProgressBar::new(file.len()),
                "{wide_bar} {bytes}/{total_bytes}, {eta} left",
            ),
            None => (ProgressBar::no_length(), "{spinner} {bytes} in {elapsed}"),
        };
        let bar = bar
            .with_style(ProgressStyle::with_template(template)?)
            .with_finish(indicatif::ProgressFinish::AndClear);
        let open = || Reader::new(Box::new(bar.wrap_read(files::open(path)?)), schema);
        let reader = open().with_context(|| label.clone())?;
        Ok(Self { reader, label, bar })
    }

    pub fn run<J: Job>(self, job: J, threads: usize, out: &mut Output) -> Result<J::Tally> {
        let Self {
            mut reader,
            label,
            bar,
        } = self;
        let chunk_bytes = (BYTES_IN_FLIGHT / (2 * threads)).clamp(1 << 12, 1 << 18);
        let mut next = move || {
            reader
                .next_chunk(chunk_bytes)
                .with_context(|| label.clone())
                .transpose()
        };
        let workers: Vec<_> = (0..threads)
            .map(|_| Mutex::new(job.worker(threads)))
            .collect();
        let work = move |chunk: super::Chunk, thread: usize| {
            let mut worker = workers[thread]
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            let mut lines = Vec::new();
            let tally = job.run(&mut worker, &chunk.rows().collect::<Vec<_>>(), &mut lines)?;
            Ok((lines, tally))
        };

        let mut total = J::Tally::default();
        let mut print = |finished: Finished<J::Tally>| {
            let (lines, tally) = finished?;
            total += tally;
            let mut write = || out.write_all(&lines).and_then(|()| out.flush());
            anyhow::Ok(if out_is_terminal() {
                bar.suspend(write)
            } else {
                write()
            }?)
        };
        let result = if threads == 1 {
            std::iter::from_fn(next).try_for_each(|chunk| print(work(chunk?, 0)))
        } else {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()?;
            let (queue, results) = sync_channel::<Option<Receiver<_>>>(2 * threads);
            let work = Arc::new(work);
            // Not scoped: if printing fails, it may be waiting for input that never comes.
            let feeder = std::thread::spawn(move || {
                while let Some(chunk) = next() {
                    let bytes = chunk.as_ref().map_or(0, super::Chunk::bytes);
                    let Some(sender) = reserve(&queue, bytes / chunk_bytes / 2) else {
                        break;
                    };
                    let (work, is_last) = (work.clone(), chunk.is_err());
                    pool.spawn_fifo(move || {
                        let thread = rayon::current_thread_index().unwrap_or(0);
                        // The receiver is gone only if printing has failed.
                        let _ = sender.send(chunk.and_then(|chunk| work(chunk, thread)));
                    });
                    if is_last {
                        break;
                    }
                }
            });
            let printed = results
                .into_iter()
                .flatten()
                .try_for_each(|result| print(result.recv()?));
            printed.and_then(|()| {
                feeder
                    .join()
                    .map_err(|_| anyhow::anyhow!("reading stopped early"))
            })
        };
        bar.finish_and_clear();
        result.map(|()| total)
    }
}

fn out_is_terminal() -> bool {
    std::io::IsTerminal::is_terminal(&std::io::stdout())
}

/// Takes the next place in the order of results, and `extra` more for a chunk with a long row.
/// Waits while the queue is full; `None` if nobody reads it.
fn reserve<T>(queue: &SyncSender<Option<Receiver<T>>>, extra: usize) -> Option<SyncSender<T>> {
    let (sender, receiver) = sync_channel(1);
    (0..extra).try_for_each(|_| queue.send(None)).ok()?;
    queue.send(Some(receiver)).ok().map(|()| sender)
}
