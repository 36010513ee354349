//! Leapers and their sums.

use std::fmt;
use std::str::FromStr;

use super::{BoardError, Step, Transform};
use crate::words::join;

/// The shorter and the longer side of a leaper's move.
type Leap = (u16, u16);

const NAMED: [(&str, &[Leap]); 9] = [
    ("knight", &[(1, 2)]),
    ("camel", &[(1, 3)]),
    ("zebra", &[(2, 3)]),
    ("giraffe", &[(1, 4)]),
    ("wazir", &[(0, 1)]),
    ("fers", &[(1, 1)]),
    ("dabbaba", &[(0, 2)]),
    ("alfil", &[(2, 2)]),
    ("king", &[(0, 1), (1, 1)]),
];

/// A piece that moves as any of its leapers.
///
/// ```
/// use tourcat::board::Piece;
/// assert_eq!("Fers + 1,0".parse::<Piece>()?.to_string(), "king");
/// # Ok::<(), tourcat::board::BoardError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Sorted and distinct.
    leaps: Vec<Leap>,
    /// Every image of every leap, sorted and distinct.
    steps: Vec<Step>,
}

impl Piece {
    /// The most leapers in a sum.
    pub const MAX_LEAPERS: usize = 8;
    /// The longest side of a leap.
    pub const MAX_LEAP: u16 = 100;

    /// The (1,2) leaper.
    pub fn knight() -> Self {
        Self::new([Step::new(1, 2)]).expect("the knight is within the limits")
    }

    /// The piece that makes these steps, and their rotations and reflections.
    pub fn new(steps: impl IntoIterator<Item = Step>) -> Result<Self, BoardError> {
        let mut steps: Vec<Step> = steps.into_iter().collect();
        let mut leaps: Vec<Leap> = steps.iter().map(|&step| leap(step)).collect();
        leaps.sort_unstable();
        leaps.dedup();
        if leaps.is_empty() || leaps[0] == (0, 0) {
            return Err(BoardError::PieceName("0,0".into()));
        }
        if leaps.len() > Self::MAX_LEAPERS || leaps.iter().any(|leap| leap.1 > Self::MAX_LEAP) {
            return Err(BoardError::PieceLimit);
        }
        steps = steps.iter().flat_map(|&step| Transform::ALL.iter().map(move |t| t.turn(step))).collect();
        steps.sort_unstable();
        steps.dedup();
        Ok(Self { leaps, steps })
    }

    /// Whether this is the plain knight.
    pub fn is_knight(&self) -> bool {
        self.leaps == [(1, 2)]
    }

    /// The steps in order; so the second half are the opposites of the first.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Whether the piece makes `step`.
    #[inline]
    pub fn has_step(&self, step: Step) -> bool {
        self.leaps.contains(&leap(step))
    }

    /// The most files or ranks that one move crosses.
    pub fn reach(&self) -> u16 {
        self.leaps.iter().map(|leap| leap.1).max().unwrap_or(0)
    }

    /// The leaps in figures, as in `0,1+1,2`. Ids hash this, since it will never be renamed.
    pub fn figures(&self) -> String {
        join(self.leaps.iter().map(|(a, b)| format!("{a},{b}")), "+")
    }

    pub(super) fn names() -> String {
        join(NAMED.map(|(name, _)| name), ", ")
    }
}

#[inline]
fn leap(step: Step) -> Leap {
    let length = |side: i32| u16::try_from(side.unsigned_abs()).unwrap_or(u16::MAX);
    let (a, b) = (length(step.files), length(step.ranks));
    (a.min(b), a.max(b))
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |leaps: &[Leap]| NAMED.iter().find(|named| named.1 == leaps).map(|named| named.0);
        let leaper = |&(a, b): &Leap| name(&[(a, b)]).map_or_else(|| format!("({a},{b})"), String::from);
        match name(&self.leaps) {
            Some(name) => f.write_str(name),
            None => f.write_str(&join(self.leaps.iter().map(leaper), "+")),
        }
    }
}

impl FromStr for Piece {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let mut leaps = Vec::new();
        for part in text.split('+').map(str::trim) {
            if let Some((_, named)) = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(part)) {
                leaps.extend_from_slice(named);
            } else {
                let sides = part.trim_matches(['(', ')', '{', '}']).split_once(',');
                let leap = sides.and_then(|(a, b)| Some((a.trim().parse().ok()?, b.trim().parse().ok()?)));
                leaps.push(leap.ok_or_else(|| BoardError::PieceName(part.to_owned()))?);
            }
        }
        Self::new(leaps.into_iter().map(|(a, b)| Step::new(a.into(), b.into())))
    }
}
