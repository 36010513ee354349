//! The command line. Each command parses its options, calls the library and prints.

mod advice;
mod boards;
mod build;
mod count;
mod draw;
mod enumerate;
mod export;
mod graph;
mod identify;
mod input;
mod keyword;
mod link;
mod list;
mod magic;
mod manual;
mod merge;
mod moves;
mod options;
mod query;
mod report;
mod show;
mod signals;
mod site;
mod solve;
mod source;
mod terminal;
mod verify;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use terminal::note;

use tourcat::catalogue;
use tourcat::construct::solve::SolveError;
use tourcat::count::{CountError, LedgerError};
use tourcat::draw::DrawError;
use tourcat::family::FamilyError;

/// Enumerate, count, catalogue, draw and construct knight's tours.
///
/// Start with `tourcat build`, which catalogues the closed tours of the 6x6 board.
#[derive(Debug, Parser)]
#[command(name = "tourcat", version, max_term_width = 100)]
#[command(
    after_help = "Example:\n  tourcat build\n\nExit codes: 0 done, 1 a failed check or an error, 2 wrong usage, 3 gave up."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

/// Declares each command once: its name, and the module whose `Args` it runs.
macro_rules! commands {
    ($($name:ident => $module:ident,)+) => {
        #[derive(Debug, Subcommand)]
        #[command(defer = true)]
        enum Command {
            $($name(Box<$module::Args>),)+
        }

        impl Command {
            fn run(self) -> anyhow::Result<Status> {
                match self {
                    $(Self::$name(args) => args.run(),)+
                }
            }
        }
    };
}

commands! {
    Build => build,
    Query => query,
    List => list,
    Show => show,
    Export => export,
    Verify => verify,
    Report => report,
    Enumerate => enumerate,
    Count => count,
    Merge => merge,
    Identify => identify,
    Draw => draw,
    Site => site,
    Solve => solve,
    Link => link,
    Magic => magic,
    Manual => manual,
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Done = 0,
    Failed = 1,
    Usage = 2,
    GaveUp = 3,
}

impl Status {
    fn of_check(passed: bool) -> Self {
        if passed { Self::Done } else { Self::Failed }
    }
}

/// Options that clap accepts one by one, but that make no sense together.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

fn usage<T>(message: impl ToString) -> anyhow::Result<T> {
    Err(Usage(message.to_string()).into())
}

/// The whole command line's definition, from which the manual is made.
fn command() -> clap::Command {
    in_full(Cli::command().bin_name("tourcat").disable_help_subcommand(true))
}

/// Defines every command. A run defines only its own, and so starts sooner.
fn in_full(mut root: clap::Command) -> clap::Command {
    root.build();
    root
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    // Help needs every command's summary.
    let cli = Cli::try_parse()
        .unwrap_or_else(|error| in_full(Cli::command()).try_get_matches().err().unwrap_or(error).exit());
    let run = || {
        if let Some(threads) = cli.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        signals::handle()?;
        cli.command.run()
    };
    let status = run().unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return Status::Done;
        }
        note!(
            "error: {error:#}{}",
            advice::about(&error).map_or(String::new(), |advice| format!(": {advice}"))
        );
        status_of(&error)
    });
    signals::received().map_or(ExitCode::from(status as u8), |signal| signals::die_by(signal))
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(catalogue::Error::Output(cause)) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

fn status_of(error: &anyhow::Error) -> Status {
    let count_error = match error.downcast_ref() {
        Some(LedgerError::NotOneSweep(_)) => return Status::Usage,
        Some(LedgerError::Count(cause)) => Some(cause),
        _ => error.downcast_ref(),
    };
    match (error.downcast_ref(), count_error) {
        (Some(catalogue::Error::MethodNeedsJelliss(_)), _) => Status::Usage,
        (_, Some(CountError::SweepCannotRequire | CountError::NoNets(_) | CountError::NoStarts)) => {
            Status::Usage
        }
        _ if matches!(error.downcast_ref(), Some(SolveError::Start(_) | SolveError::Unsuited(_))) => {
            Status::Usage
        }
        _ if error
            .downcast_ref()
            .is_some_and(|error| !matches!(error, DrawError::TooLargeFor(_) | DrawError::Memory(_))) =>
        {
            Status::Usage
        }
        _ if error.is::<Usage>() || error.is::<FamilyError>() => Status::Usage,
        _ => Status::Failed,
    }
}
