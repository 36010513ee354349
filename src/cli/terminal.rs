//! Messages and progress bars, on standard error.

use std::any::Any;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::signals;
use tourcat::output::Output;
use tourcat::progress::Progress;
use tourcat::table::printable;
use tourcat::words::join;

/// Like `eprintln!`, but it spells out control characters, such as those of a file's name, and
/// does not panic when standard error is closed.
macro_rules! note {
    ($($argument:tt)+) => {
        $crate::cli::terminal::write_note(&format!($($argument)+))
    };
}
pub(super) use note;

pub fn write_note(text: &str) {
    let _ = io::stderr().write_all((join(text.split('\n').map(printable), "\n") + "\n").as_bytes());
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

    /// A spinner, for work whose length is not known.
    pub fn spinner(stage: &'static str) -> Self {
        let bar = Self::new();
        bar.begin(stage, 0);
        bar
    }

    /// Takes the bar off the terminal while something is written.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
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
        Box::new(signals::undoable())
    }

    fn interrupted(&self) -> bool {
        signals::received().is_some()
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

/// An output with a spinner. That goes before anything is written to a stream, which may end on
/// the same terminal.
pub struct Watched<'a> {
    out: &'a mut Output,
    spinner: Option<Bar>,
}

impl<'a> Watched<'a> {
    pub fn new(out: &'a mut Output, stage: &'static str) -> Self {
        Self { out, spinner: Some(Bar::spinner(stage)) }
    }
}

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.spinner.take_if(|_| !bytes.is_empty() && !self.out.is_file());
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
