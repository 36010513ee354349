//! Ctrl-C, and the other signals that ask the process to end.

use std::ffi::c_int;
use std::io::{self, IsTerminal, Write};
use std::mem::DropGuard;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use tourcat::output;

/// Whether work is under way that is better undone than cut short.
static UNDOABLE: AtomicBool = AtomicBool::new(false);
/// The signal that has come, or 0.
static RECEIVED: AtomicI32 = AtomicI32::new(0);

/// From now on a signal ends the process at once, and leaves no half-written file. During
/// [`undoable`] work the first one only asks for a rollback.
pub fn handle() -> io::Result<()> {
    let ignored = ignored();
    let mut signals =
        Signals::new([SIGHUP, SIGINT, SIGTERM].iter().filter(|&signal| ignored >> (signal - 1) & 1 == 0))?;
    std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            if RECEIVED.swap(signal, SeqCst) != 0 || !UNDOABLE.load(SeqCst) {
                let _ = writeln!(
                    io::stderr(),
                    "{}interrupted",
                    if io::stderr().is_terminal() { "\n" } else { "" }
                );
                die_by(signal);
            }
        }
    })?;
    Ok(())
}

/// The signals that the parent asked to have ignored, as `nohup` does: bit n - 1 for signal n.
/// Only Linux tells them without `unsafe` code.
fn ignored() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0)
}

/// Marks work that asks whether a signal was [`received`], for as long as the guard is held.
pub fn undoable() -> impl std::any::Any {
    UNDOABLE.store(true, SeqCst);
    DropGuard::new((), |()| UNDOABLE.store(false, SeqCst))
}

/// The signal that has come, if any.
pub fn received() -> Option<c_int> {
    Some(RECEIVED.load(SeqCst)).filter(|&signal| signal != 0)
}

/// A shell leaves its loop only if the command died by the signal: an exit code does not do.
pub fn die_by(signal: c_int) -> ! {
    let _held = output::abandon();
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal)
}
