//! The options that require and forbid moves.

use std::path::Path;
use std::sync::OnceLock;

use clap::builder::NonEmptyStringValueParser;
use tourcat::family::parse_moves;
use tourcat::notation::{Expectation, Unfinished};
use tourcat::words::join;

use super::{advice, input, usage};

#[derive(Clone, Debug, Default, clap::Args)]
pub struct MoveOptions {
    /// Moves that every tour must have, as in b1-c3,d4-f5-e7; or @FILE, with such a list or an unfinished tour
    #[arg(long, value_name = "MOVES", value_parser = NonEmptyStringValueParser::new())]
    with: Vec<String>,

    /// Moves that no tour may have, given in the same way
    #[arg(long, value_name = "MOVES", value_parser = NonEmptyStringValueParser::new())]
    without: Vec<String>,

    /// A pipe can be read only once.
    #[arg(skip)]
    read: OnceLock<[Unfinished; 2]>,
}

impl MoveOptions {
    pub fn are_given(&self) -> bool {
        !self.with.is_empty() || !self.without.is_empty()
    }

    /// The required and the forbidden moves of a board.
    pub fn on_board(&self, expected: &Expectation) -> anyhow::Result<&[Unfinished; 2]> {
        if let Some(read) = self.read.get() {
            return Ok(read);
        }
        let mut expected = expected.clone();
        let mut gather = |values: &[String]| {
            values.iter().try_fold(Unfinished::default(), |mut all, value| {
                let one = match value.strip_prefix('@') {
                    Some(path) => {
                        unfinished(Path::new(path), &input::read_tours(Path::new(path))?, &expected)?
                    }
                    None => Unfinished { moves: parse_moves(value)?, ..Unfinished::default() },
                };
                (all.size, expected.size) = (all.size.or(one.size), expected.size.or(one.size));
                all.moves.extend(one.moves);
                all.numbers.extend(one.numbers);
                anyhow::Ok(all)
            })
        };
        let read = [gather(&self.with)?, gather(&self.without)?];
        Ok(self.read.get_or_init(|| read))
    }

    /// The required and the forbidden edges of a graph, each as one list.
    pub fn on_graph(&self) -> anyhow::Result<[String; 2]> {
        let list = |value: &String| {
            let Some(path) = value.strip_prefix('@') else { return Ok(value.clone()) };
            let text = input::read_tours(Path::new(path))?;
            let text = join(text.lines().filter(|line| !line.trim_start().starts_with('#')), " ");
            // With no hyphen, the names are those of a path.
            let names = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|name| !name.is_empty());
            Ok(if text.contains(['-', '–']) { text } else { join(names, "-") })
        };
        let all = |values: &[String]| {
            values.iter().map(list).collect::<anyhow::Result<Vec<_>>>().map(|lists| lists.join(","))
        };
        Ok([all(&self.with)?, all(&self.without)?])
    }
}

/// The moves in the text of the file at `path`.
pub fn unfinished(path: &Path, text: &str, expected: &Expectation) -> anyhow::Result<Unfinished> {
    Unfinished::read(text, expected).or_else(|fault| {
        usage(format!("cannot read moves from {}: {}", input::name(path), advice::misreading(&fault)))
    })
}
