//! The counts of a profile as they are stored, in as few bytes as is quick.
//!
//! A vector is its weight, the bytes of one count, and its number of entries or 0 if it is dense; then
//! its indices, if it is sparse; and then its planes. The last plane and the indices take only the
//! bytes that they need.

use super::pairings;
use super::vector::{DIGIT_BITS, Vector, Vectors};

const DIGIT_BYTES: usize = DIGIT_BITS as usize / 8;

/// Appends a number, seven bits to a byte.
#[inline]
pub fn put_number(mut number: usize, bytes: &mut Vec<u8>) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[inline]
pub fn take_number(bytes: &mut &[u8]) -> usize {
    let (mut number, mut shift) = (0, 0);
    while let Some(&byte) = bytes.split_off_first() {
        number |= usize::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            break;
        }
    }
    number
}

/// Appends numbers that have `width` bytes each.
#[inline]
fn put(width: usize, numbers: impl ExactSizeIterator<Item = usize>, bytes: &mut Vec<u8>) {
    #[inline]
    fn put<const WIDTH: usize>(numbers: impl ExactSizeIterator<Item = usize>, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.resize(start + WIDTH * numbers.len(), 0);
        for (place, number) in bytes[start..].as_chunks_mut::<WIDTH>().0.iter_mut().zip(numbers) {
            place.copy_from_slice(&(number as u64).to_le_bytes()[..WIDTH]);
        }
    }
    match width {
        1 => put::<1>(numbers, bytes),
        2 => put::<2>(numbers, bytes),
        3 => put::<3>(numbers, bytes),
        4 => put::<4>(numbers, bytes),
        _ => put::<8>(numbers, bytes),
    }
}

/// The reverse of [`put`], for `len` numbers.
#[inline]
fn take<T>(width: usize, len: usize, bytes: &mut &[u8], numbers: &mut Vec<T>, cast: impl Fn(u64) -> T) {
    #[inline]
    fn numbers_in<const WIDTH: usize>(bytes: &[u8]) -> impl Iterator<Item = u64> {
        bytes.as_chunks::<WIDTH>().0.iter().map(|low| {
            let mut word = [0; 8];
            word[..WIDTH].copy_from_slice(low);
            u64::from_le_bytes(word)
        })
    }
    let bytes = bytes.split_off(..width * len).expect("a vector is stored whole");
    match width {
        1 => numbers.extend(numbers_in::<1>(bytes).map(cast)),
        2 => numbers.extend(numbers_in::<2>(bytes).map(cast)),
        3 => numbers.extend(numbers_in::<3>(bytes).map(cast)),
        4 => numbers.extend(numbers_in::<4>(bytes).map(cast)),
        _ => numbers.extend(numbers_in::<8>(bytes).map(cast)),
    }
}

/// The bytes of an index.
#[inline]
pub fn index_width(pairs: u8) -> usize {
    match pairs {
        ..=4 => 1,
        5..=6 => 2,
        7..=8 => 3,
        9..=10 => 4,
        _ => 8,
    }
}

/// Appends a vector. A dense one is stored as sparse if that is smaller; `places` is room for doing so.
#[inline]
pub fn pack(vector: Vector, pairs: u8, places: &mut Vec<usize>, bytes: &mut Vec<u8>) {
    let (lower, highest) = vector.digits.split_at(vector.digits.len() - vector.len);
    let highest_width = highest.iter().fold(1, |bits, digit| bits | digit).ilog2() as usize / 8 + 1;
    let width = DIGIT_BYTES * (Vector { digits: lower, ..vector }).planes().count() + highest_width;
    put_number(vector.weight as usize, bytes);
    put_number(width, bytes);

    let in_use =
        || vector.digits[..vector.len].iter().map(|&digit| u32::from(digit != 0)).sum::<u32>() as usize;
    if vector.is_dense() && in_use() * (width + index_width(pairs)) < vector.len * width {
        // Every place is written and only those in use are kept, which takes no branch.
        let mut len = 0;
        places.resize(places.len().max(vector.len), 0);
        for (place, &digit) in highest.iter().enumerate() {
            places[len] = place;
            len += usize::from((digit != 0) | (!lower.is_empty() && !vector.is_zero_at(place)));
        }
        put_number(len, bytes);
        put(index_width(pairs), places[..len].iter().copied(), bytes);
        for (plane, width) in vector.planes().zip(plane_widths(width)) {
            put(width, places[..len].iter().map(|&place| plane[place] as usize), bytes);
        }
    } else {
        put_number(vector.indices.len(), bytes);
        put(index_width(pairs), vector.indices.iter().copied(), bytes);
        put(DIGIT_BYTES, lower.iter().map(|&digit| digit as usize), bytes);
        put(highest_width, highest.iter().map(|&digit| digit as usize), bytes);
    }
}

#[inline]
fn plane_widths(width: usize) -> impl Iterator<Item = usize> {
    (0..width).step_by(DIGIT_BYTES).map(move |done| DIGIT_BYTES.min(width - done))
}

/// Gives the current profile of `vectors` all the vectors in `bytes`.
#[inline]
pub fn unpack(mut bytes: &[u8], pairs: u8, vectors: &mut Vectors) {
    while !bytes.is_empty() {
        let [weight, width, sparse] = [(); 3].map(|()| take_number(&mut bytes));
        let len = if sparse == 0 { pairings::count(pairs) } else { sparse };
        let lower = (width - 1) / DIGIT_BYTES;
        take(index_width(pairs), sparse, &mut bytes, &mut vectors.indices, |index| index as usize);
        take(DIGIT_BYTES, lower * len, &mut bytes, &mut vectors.digits, |digit| digit as u32);
        take(width - lower * DIGIT_BYTES, len, &mut bytes, &mut vectors.digits, |digit| digit as u32);
        vectors.end_vector(weight as _, len, vectors.digits.len());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The index and the digits of each count that is not zero.
    fn entries(vector: Vector) -> Vec<(usize, Vec<u32>)> {
        let entry = |place| (vector.index(place), vector.planes().map(|plane| plane[place]).collect());
        (0..vector.len).filter(|&place| !vector.is_zero_at(place)).map(entry).collect()
    }

    #[test]
    fn a_vector_is_stored_sparse_or_dense_at_every_width() {
        let len = pairings::count(5);
        for (width, every) in (1..=10).flat_map(|width| [(width, 1), (width, 50)]) {
            let plane = |bytes: usize| {
                (0..len).map(move |place| {
                    u32::from(place % every == 0) * ((1 << (8 * bytes)) - 1 - place as u32 % 100)
                })
            };
            let digits = Vec::from_iter(plane_widths(width).flat_map(plane));
            let vector = Vector { weight: 300, len, indices: &[], digits: &digits };
            let (mut bytes, mut vectors) = (Vec::new(), Vectors::default());
            pack(vector, 5, &mut Vec::new(), &mut bytes);
            vectors.clear();
            unpack(&bytes, 5, &mut vectors);
            vectors.end_profile();
            let read = vectors.of(0).next().unwrap();
            assert_eq!((read.weight, read.is_dense(), entries(read)), (300, every == 1, entries(vector)));
            assert_eq!(bytes.len(), 4 + read.len * width + read.indices.len() * index_width(5));
        }
    }
}
