//! What to do about the library's errors, in the terms of the command line.

use std::path::Path;

use tourcat::catalogue;
use tourcat::construct::link::LinkError;
use tourcat::construct::magic::MagicError;
use tourcat::construct::solve::SolveError;
use tourcat::count::{CountError, LedgerError};
use tourcat::draw::DrawError;
use tourcat::enumerate::{self, Shard};
use tourcat::family::{Family, FamilyError};
use tourcat::notation::Misreading;
use tourcat::words::join;

/// What to do about an error, if its message does not say.
pub fn about(error: &anyhow::Error) -> Option<String> {
    use catalogue::Error::*;
    const BEYOND_SEARCH: &str = "`tourcat count` counts long boards, and `tourcat solve` finds one tour";
    let advice = match error.downcast_ref() {
        Some(Altered { path, family, shard, .. }) => {
            &format!("`{}` restores it", build_command(path, family, *shard))
        }
        Some(Unmarked { path, mend }) => {
            &format!("`sqlite3 {} '{mend}'` marks it again", shell_word(&path.to_string_lossy()))
        }
        Some(Missing(_)) => "`tourcat build` makes one, and --db names another",
        Some(NotACatalogue(_) | OtherFamily { .. }) => "name another file with --db",
        Some(MethodNeedsJelliss(_)) => "leave out --method",
        Some(TooBig { .. }) => {
            "use `tourcat count` for totals, `tourcat enumerate` to stream them, or --symmetric or --shard for a part"
        }
        Some(TooManyCells(_)) => BEYOND_SEARCH,
        Some(PartsMissing(_)) => "`tourcat build --shard` makes a part",
        Some(TooManyForSite { .. }) => "narrow them with --symmetry, --slants, --angles, --where or --limit",
        _ if let Some(error) = error.downcast_ref() => about_count(error)?,
        _ if let Some(error) = error.downcast_ref() => match error {
            LedgerError::Count(error) => about_count(error)?,
            LedgerError::NotOneSweep(_) => "leave out --ledger",
            LedgerError::OtherQuestion { .. } | LedgerError::NoQuestion(_) => {
                "name another folder with --ledger"
            }
            LedgerError::Altered(_) | LedgerError::Conflict(_) | LedgerError::Differs { .. } => {
                "delete the rows in doubt, and their parts will be counted again"
            }
            _ => return None,
        },
        _ if let Some(error) = error.downcast_ref() => match error {
            FamilyError::EndsNeedOpen => "use --kind open with --from and --to",
            FamilyError::SameEnds(_) => "for a circuit use --kind closed",
            FamilyError::PatternNeedsPseudo => "use --kind pseudo, the knight and no --wrap",
            _ => return None,
        },
        _ if let Some(error) = error.downcast_ref() => match error {
            LinkError::TooManyToCount => "list some with --limit instead",
            LinkError::TooManyDeletions(_) => "add --symmetric half-turn",
            _ => return None,
        },
        _ if matches!(error.downcast_ref(), Some(MagicError::TooMany)) => {
            "give --piece, or --step and --sidestep"
        }
        _ if matches!(error.downcast_ref(), Some(DrawError::RingNeedsCylinder)) => "add --wrap cylinder",
        _ if matches!(error.downcast_ref(), Some(SolveError::NeedsSearch(_))) => {
            "without --symmetric, a closed or open tour of a far larger board can be found"
        }
        _ if error.is::<enumerate::TooManyCells>() => BEYOND_SEARCH,
        _ => return None,
    };
    Some(advice.to_owned())
}

fn about_count(error: &CountError) -> Option<&'static str> {
    match error {
        CountError::Memory { needed: None, .. } => Some("try twice as much --memory"),
        CountError::Memory { .. } => Some("see --memory"),
        CountError::Disk { .. } => Some("see --memory and --scratch"),
        CountError::SlowSweep { .. } => {
            Some("share it out with --ledger and --shard, or wait for --method sweep")
        }
        CountError::SlowSearch(_) => Some("see --memory, or wait for --method search"),
        CountError::Distinct(_) => Some("leave out --distinct"),
        CountError::SweepCannotRequire => Some("use --method search"),
        CountError::NoStarts => Some("give --kind open, and no --from"),
        _ => None,
    }
}

/// Why some text is not a tour, with the option that would settle it.
pub fn misreading(fault: &Misreading) -> String {
    match fault {
        Misreading::NoSize(_) => format!("{fault}: give the size with --board"),
        Misreading::Blank(cell) => format!("{fault}: if it is a hole, give --holes {cell}"),
        Misreading::FromZero(_, cell) => format!("{fault}: if 0 marks a hole, give --holes {cell}"),
        Misreading::Ambiguous(ways) => {
            let options = ways.iter().map(|(notation, size)| format!("--notation {notation} --board {size}"));
            format!("{fault}: choose with {}", join(options, " or "))
        }
        _ => fault.to_string(),
    }
}

/// The command that builds a shard of a family at `path`.
pub fn build_command(path: &Path, family: &Family, shard: Shard) -> String {
    let changed =
        family.fields().into_iter().zip(Family::jelliss().fields()).filter(|(ours, usual)| ours != usual);
    let options =
        changed.map(|((field, value), _)| (field.split('_').next().unwrap_or(field), value)).chain([
            ("shard", (shard != Shard::WHOLE).then(|| shard.to_string())),
            ("db", Some(path.display().to_string())),
        ]);
    let words = options.filter_map(|(option, value)| Some(format!(" --{option} {}", shell_word(&value?))));
    words.fold("tourcat build".to_owned(), |command, option| command + &option)
}

/// Text that a shell takes as one word, and no program as an option.
fn shell_word(text: &str) -> String {
    let text = if text.starts_with('-') { format!("./{text}") } else { text.to_owned() };
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "+,-./_".contains(c));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
