//! Standard error and Ctrl-C.

use std::any::Any;
use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::Status;
use crate::progress::Progress;

/// `eprintln!` without its panic when standard error is closed.
macro_rules! note {
    ($($argument:tt)+) => {{
        let _ = std::io::Write::write_all(&mut std::io::stderr(), (format!($($argument)+) + "\n").as_bytes());
    }};
}
pub(super) use note;

static UNDOABLE: AtomicBool = AtomicBool::new(false);
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Ctrl-C ends the process at once, leaving no half-written file. While a catalogue is being
/// written it asks for a rollback instead, and only a second one leaves that to the next reader.
pub fn handle_interrupts() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, SeqCst) || !UNDOABLE.load(SeqCst) {
            note!("{}interrupted", if std::io::stderr().is_terminal() { "\n" } else { "" });
            crate::output::abandon_and_exit(Status::Interrupted as i32);
        }
    })
}

/// A progress bar that appears only on a terminal, and only once the work has taken a while.
pub struct Bar {
    bar: ProgressBar,
    ticker: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Bar {
    pub fn new() -> Self {
        let bar = ProgressBar::hidden();
        let ticker = std::io::stderr().is_terminal().then(|| {
            let ((stop, stopped), bar) = (channel(), bar.clone());
            let tick = move || {
                let waited = |millis| {
                    stopped.recv_timeout(Duration::from_millis(millis)) == Err(RecvTimeoutError::Timeout)
                };
                if waited(500) {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    while waited(100) {
                        bar.tick();
                    }
                }
            };
            (stop, std::thread::spawn(tick))
        });
        Self { bar, ticker }
    }
}

impl Progress for Bar {
    fn begin(&self, stage: &'static str, total: u64) {
        let template =
            if total == 0 { "{msg} {spinner}" } else { "{msg} {wide_bar} {percent}%, about {eta} left" };
        if self.ticker.is_some() {
            self.bar.reset();
            self.bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
            self.bar.set_length(total);
            self.bar.set_message(stage);
        }
    }

    fn advance(&self, steps: u64) {
        if self.ticker.is_some() {
            self.bar.inc(steps);
        }
    }

    fn undoable(&self) -> Box<dyn Any> {
        struct Guard;
        impl Drop for Guard {
            fn drop(&mut self) {
                UNDOABLE.store(false, SeqCst);
            }
        }
        UNDOABLE.store(true, SeqCst);
        Box::new(Guard)
    }

    fn interrupted(&self) -> bool {
        INTERRUPTED.load(SeqCst)
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some((stop, ticker)) = self.ticker.take() {
            drop(stop);
            let _ = ticker.join();
        }
        self.bar.finish_and_clear();
    }
}
