//! Parallel work whose results arrive in a fixed order, in bounded memory.

use std::mem::DropGuard;
use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, SyncSender, TrySendError, sync_channel};
use std::sync::{Mutex, PoisonError};

/// How many results one job, and how many jobs each thread, may be ahead of the consumer.
const RESULTS_AHEAD: usize = 48;
const JOBS_AHEAD: usize = 8;

/// Sends a job's results on. It breaks once the consumer has stopped.
pub struct Outlet<R>(SyncSender<R>);

impl<R> Outlet<R> {
    pub fn send(&self, result: R) -> ControlFlow<()> {
        self.0.send(result).map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }

    /// Sends a result unless that would mean waiting, in which case it comes back.
    pub fn offer(&self, result: R) -> ControlFlow<(), Option<R>> {
        match self.0.try_send(result) {
            Ok(()) => ControlFlow::Continue(None),
            Err(TrySendError::Full(result)) => ControlFlow::Continue(Some(result)),
            Err(TrySendError::Disconnected(_)) => ControlFlow::Break(()),
        }
    }
}

/// Runs `jobs` on as many threads as rayon's pool has, each with a worker from `hire`, and gives
/// every result to `consume` on this thread, as if the jobs had run one after another.
///
/// The threads are not rayon's own, since they block, and so could starve the pool of the consumer.
pub fn run<J, R: Send, W, B>(
    jobs: impl Iterator<Item = J> + Send,
    hire: impl Fn() -> W + Sync,
    consume: impl FnMut(R) -> ControlFlow<B>,
) -> ControlFlow<B>
where
    W: FnMut(J, &Outlet<R>) -> ControlFlow<()>,
{
    let threads = rayon::current_num_threads();
    let (announce, announced) = sync_channel::<Receiver<R>>(JOBS_AHEAD * threads);
    // The last job's taker drops `announce`, which ends the consumer's loop.
    let queue = Mutex::new(Some((jobs, announce)));
    let next_job = || {
        let mut queue = queue.lock().ok()?;
        let (mut jobs, announce) = queue.take()?;
        let (job, (outlet, results)) = (jobs.next()?, sync_channel(RESULTS_AHEAD));
        announce.send(results).ok()?;
        *queue = Some((jobs, announce));
        Some((job, Outlet(outlet)))
    };
    std::thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| {
                // A worker that panics must not leave the consumer waiting for the next job.
                let _closer = DropGuard::new(&queue, |queue| {
                    queue.lock().unwrap_or_else(PoisonError::into_inner).take();
                });
                let mut worker = hire();
                while next_job().is_some_and(|(job, outlet)| worker(job, &outlet).is_continue()) {}
            });
        }
        announced.into_iter().flatten().try_for_each(consume)
    })
}
