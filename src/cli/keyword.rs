//! The library's keywords as values of options.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use tourcat::words::Keyword;

/// Each word of `T`, with its help.
pub fn values<T: Keyword>() -> impl Iterator<Item = PossibleValue> {
    T::WORDS.iter().map(|&(word, help)| {
        let help = help.trim().trim_end_matches('.');
        PossibleValue::new(word).help((!help.is_empty()).then_some(help))
    })
}

/// The parser of an option that takes one of them.
pub fn keyword<T: Keyword>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values::<T>()).try_map(|word| word.parse())
}
