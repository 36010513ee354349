//! Reproducible pseudo-random numbers.

/// Steele, Lea and Flood's SplitMix64. Shards and seeded tours depend on the exact stream, which
/// is why it does not come from a library that may change it.
#[derive(Clone, Debug)]
pub(crate) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    /// Brings `count` items, drawn one by one, to the front. To draw them all is to shuffle them.
    pub fn draw<T>(&mut self, items: &mut [T], count: usize) {
        (0..count).for_each(|place| items.swap(place, place + self.below(items.len() - place)));
    }

    /// A number in `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.word()) * bound as u128) >> 64) as usize
    }
}
