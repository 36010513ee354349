//! Sets of small numbers in a fixed number of words.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A set of numbers below `64 * W`, where `W` is a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits<const W: usize>(pub [u64; W]);

impl<const W: usize> Bits<W> {
    pub const EMPTY: Self = Self([0; W]);

    #[inline(always)]
    pub fn single(member: impl Into<usize>) -> Self {
        let member = member.into();
        // Selecting each word, rather than indexing one, keeps the set in registers.
        Self(from_fn(|word| u64::from(member / 64 % W == word) << (member % 64)))
    }

    #[inline(always)]
    pub fn has(&self, member: impl Into<usize>) -> bool {
        let member = member.into();
        self.0[member / 64 % W] >> (member % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, member: impl Into<usize>) {
        let member = member.into();
        self.0[member / 64 % W] |= 1 << (member % 64);
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// The set itself if `keep`, or else the empty set, without a branch.
    #[inline(always)]
    pub fn when(self, keep: bool) -> Self {
        Self(self.0.map(|word| word & u64::from(keep).wrapping_neg()))
    }

    /// The least member, in a set of numbers below 256.
    #[inline(always)]
    pub fn first(self) -> Option<u8> {
        (0..).zip(self.0).find_map(|(index, word)| Some((64 * index + word.lowest_one()?) as u8))
    }
}

/// Takes the members out in order, from a set of numbers below 256.
impl<const W: usize> Iterator for Bits<W> {
    type Item = u8;

    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        let member = self.first()?;
        let word = &mut self.0[usize::from(member) / 64 % W];
        *word &= *word - 1;
        Some(member)
    }
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident),+) => {$(
        impl<const W: usize> $operator for Bits<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )+};
}
word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const W: usize> Not for Bits<W> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(Not::not))
    }
}
