//! What to do about the library's errors, in the terms of the command line.

use std::path::Path;

use crate::catalogue;
use crate::construct::solve::SolveError;
use crate::enumerate::{self, Shard};
use crate::family::Family;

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
        _ if matches!(error.downcast_ref(), Some(SolveError::NeedsSearch(_))) => {
            "without --symmetric, a closed or open tour of a far larger board can be found"
        }
        _ if error.is::<enumerate::TooManyCells>() => BEYOND_SEARCH,
        _ => return None,
    };
    Some(advice.to_owned())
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
