//! Numbers distinct words in the order of their first appearance.
//!
//! The sweep does this for every link and every sparse count, and whether a word is new is close to
//! random. A general hash map would branch on that, and clear its whole capacity for each use.

use std::hint::select_unpredictable as select;

/// A hash table with linear probing, at most a quarter full.
#[derive(Debug, Default)]
pub struct Numbering {
    /// Each place has a word's number plus one, or 0.
    table: Vec<u32>,
    words: Vec<u64>,
    len: usize,
    shift: u32,
}

impl Numbering {
    /// Forgets every word, and makes room for `most` of them.
    #[inline]
    pub fn reset(&mut self, most: usize) {
        let places = (4 * most).max(16).next_power_of_two();
        self.table.clear();
        self.table.resize(places, 0);
        self.words.resize(self.words.len().max(most + 1), 0);
        (self.len, self.shift) = (0, u64::BITS - places.ilog2());
    }

    #[inline]
    fn home(&self, word: u64) -> usize {
        (word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize
    }

    #[inline(always)]
    pub fn number(&mut self, word: u64) -> usize {
        let mut place = self.home(word);
        // An empty place is treated as if it held the next number, which is given this word.
        self.words[self.len] = word;
        loop {
            let is_empty = self.table[place] == 0;
            let number = select(is_empty, self.len, (self.table[place] as usize).wrapping_sub(1));
            if self.words[number] == word {
                self.table[place] = number as u32 + 1;
                self.len += usize::from(is_empty);
                return number;
            }
            place = (place + 1) & (self.table.len() - 1);
        }
    }

    /// The words so far, by number.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words[..self.len]
    }

    /// About the memory that `most` words take.
    pub fn bytes_for(most: usize) -> usize {
        32 * most
    }
}
