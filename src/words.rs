//! Small pieces of wording that every module shares.

use std::fmt::{Display, Write};
use std::str::FromStr;

/// An enum that [`keywords!`](crate::keywords) declares.
pub trait Keyword: FromStr<Err = String> + Copy + Send + Sync + 'static {
    /// Each value's word, with its description.
    const WORDS: &[(&str, &str)];
}

/// Declares an enum whose variants each have one name: on the command line, in the catalogue and
/// in messages.
#[doc(hidden)]
#[macro_export]
macro_rules! keywords {
    (
        $(#[$meta:meta])*
        $vis:vis enum $name:ident { $($(#[$key:ident $(= $doc:literal)?])* $variant:ident = $word:literal,)+ }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $(#[$meta])*
        $vis enum $name { $($(#[$key $(= $doc)?])* $variant,)+ }

        impl $crate::words::Keyword for $name {
            const WORDS: &[(&str, &str)] = &[$(($word, concat!($($($doc,)?)*))),+];
        }

        impl $name {
            /// Every value, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The word for this value.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(word: &str) -> Result<Self, String> {
                let named = Self::ALL.iter().find(|value| value.name().eq_ignore_ascii_case(word));
                named.copied().ok_or_else(|| format!("{word:?} is not one of {}", $crate::words::join(Self::ALL, ", ")))
            }
        }
    };
}
pub use keywords;

/// The items with `separator` between them.
pub fn join(items: impl IntoIterator<Item: Display>, separator: &str) -> String {
    let mut text = String::new();
    for (place, item) in items.into_iter().enumerate() {
        let _ = write!(text, "{}{item}", if place == 0 { "" } else { separator });
    }
    text
}

/// A number with its noun, as in `1 tour` and `2 tours`.
pub fn plural(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// An estimate to two figures.
pub fn roughly(estimate: f64) -> String {
    if estimate < 1e6 { format!("{estimate:.0}") } else { format!("{estimate:.1e}") }
}

/// A size in decimal units, as in `3.2 GB`.
pub fn bytes(size: f64) -> String {
    let units = ["bytes", "kB", "MB", "GB", "TB", "PB"];
    let power = ((size.max(1.0).log10() / 3.0) as usize).min(units.len() - 1);
    match size / 1e3f64.powi(power as i32) {
        scaled if scaled < 1e3 && power > 0 => format!("{scaled:.1} {}", units[power]),
        scaled => format!("{} {}", roughly(scaled), units[power]),
    }
}

/// A time to about two figures, as in `3.5 hours`.
pub fn duration(seconds: f64) -> String {
    let units = [("years", 31_557_600.0), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
    let (unit, length) =
        units.into_iter().find(|&(_, length)| seconds >= 2.0 * length).unwrap_or(("seconds", 1.0));
    match seconds / length {
        number if number < 10.0 => format!("{number:.1} {unit}"),
        number => format!("{} {unit}", roughly(number)),
    }
}

/// The pairs of neighbours in chains such as `b1-c3,d4-f5-e7`; or the first chain that is not one.
pub fn chains<V: Copy>(list: &str, vertex: impl Fn(&str) -> Option<V>) -> Result<Vec<[V; 2]>, String> {
    let (list, mut pairs) = (join(list.split(['-', '–']).map(str::trim), "-"), Vec::new());
    for chain in list.split(|c: char| c == ',' || c.is_whitespace()).filter(|chain| !chain.is_empty()) {
        let vertices: Option<Vec<V>> = chain.split('-').map(&vertex).collect();
        pairs.extend(vertices.filter(|vertices| vertices.len() > 1).ok_or(chain)?.array_windows());
    }
    Ok(pairs)
}
