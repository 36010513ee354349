//! The boards of a count: one, or a run of them.

use std::ops::RangeInclusive;

use tourcat::board::Size;

const LONGEST_RUN: usize = 5000;

#[derive(Clone, Debug)]
pub struct Boards {
    pub sizes: Vec<Size>,
    /// The side of each, unless both sides vary apart.
    pub indices: Option<RangeInclusive<usize>>,
}

/// A number, or a range such as `3..8`, which has both its ends.
fn sides(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match [first, last.trim_start_matches('=')].map(|side| side.trim().parse()) {
        [Ok(first), Ok(last @ ..=LONGEST_RUN)] if first <= last => Ok(first..=last),
        [Ok(_), Ok(last)] if last > LONGEST_RUN => Err(format!("a range goes up to {LONGEST_RUN} at most")),
        _ => Err(format!("{text:?} is not a number or a rising range, such as 1..100")),
    }
}

impl Boards {
    fn new(
        sides: impl Iterator<Item = (usize, usize)>,
        indices: Option<RangeInclusive<usize>>,
    ) -> Result<Self, String> {
        let sizes: Result<Vec<_>, _> =
            sides.take(LONGEST_RUN + 1).map(|(ranks, files)| Size::new(ranks, files)).collect();
        match sizes.map_err(|error| error.to_string())? {
            sizes if sizes.len() > LONGEST_RUN => Err(format!("a table has {LONGEST_RUN} boards at most")),
            sizes => Ok(Self { sizes, indices }),
        }
    }

    /// Reads `RxF`, where either side or both may be a range.
    pub fn rectangles(text: &str) -> Result<Self, String> {
        if !text.contains("..") {
            let size = text.parse::<Size>().map_err(|error| error.to_string())?;
            return Ok(Self { sizes: vec![size], indices: Some(size.files().into()..=size.files().into()) });
        }
        let (ranks, files) =
            text.split_once(['x', 'X', '×']).ok_or("write ranks by files, as in 3x1..100")?;
        let (ranks, files) = (sides(ranks)?, sides(files)?);
        let is_fixed = |side: &RangeInclusive<usize>| side.start() == side.end();
        let indices =
            if is_fixed(&ranks) { Some(files.clone()) } else { is_fixed(&files).then(|| ranks.clone()) };
        Self::new(ranks.flat_map(|ranks| files.clone().map(move |files| (ranks, files))), indices)
    }

    pub fn squares(text: &str) -> Result<Self, String> {
        Self::new(sides(text)?.map(|side| (side, side)), Some(sides(text)?))
    }
}
