//! The pairs of a tour's moves whose lines meet away from their ends.
//!
//! A move is taken in whichever direction is *forward*: one of the latter half of the piece's steps.
//! Each forward step has a *plane* of bits, which shows where on the board the tour makes it. Two
//! moves cross if their steps and the offset between them are right, so for each such way to cross,
//! one plane is laid over another. A plane has margins, which keep its ranks apart.

use crate::board::{Board, Cell, Piece, Step};

/// A way for two moves to cross: the planes of their steps, and how many bits on the second starts.
#[derive(Clone, Copy, Debug)]
struct Crossing {
    planes: [usize; 2],
    offset: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Crossings {
    /// The bits in a rank of a plane, the words in a plane's ranks, and those in the whole plane.
    width: i32,
    words: usize,
    stride: usize,
    margin: i32,
    /// For each step of the piece, by its place near the origin: its plane.
    plane_of: Vec<u8>,
    ways: Vec<Crossing>,
    /// Across a joined edge: each bit of a margin, and the bit on the board that it repeats.
    repeats: Vec<[usize; 2]>,
    planes: Vec<u64>,
    /// The planes with their margins filled in.
    repeated: Vec<u64>,
}

const A1: Cell = Cell::new(0, 0);

impl Crossings {
    /// For a board on which [every move has one step](Board::has_distinct_steps).
    pub fn new(board: &Board, piece: &Piece) -> Self {
        let (files, ranks) = (i32::from(board.size().files()), i32::from(board.size().ranks()));
        let fits = |step: &Step| step.ranks < ranks && step.files.abs() < files;
        let forward: Vec<Step> =
            piece.steps()[piece.steps().len() / 2..].iter().copied().filter(fits).collect();
        let reach = forward.iter().map(|step| step.ranks.max(step.files.abs())).max().unwrap_or(1);
        let (margin, width) = (2 * reach, files + 4 * reach);
        let bit = |spot: Step| (spot.ranks * width + spot.files + margin) as usize;
        let spots = |ranks: i32, files: i32| {
            (0..ranks).flat_map(move |rank| (-margin..files + margin).map(move |file| Step::new(file, rank)))
        };

        let (mut ways, mut plane_of) = (Vec::new(), vec![0; bit(Step::new(margin, reach))]);
        for (first, &step) in forward.iter().enumerate() {
            plane_of[bit(step) - bit(Step::default())] = first as u8;
            for (second, &other) in forward.iter().enumerate() {
                let is_later = |&offset: &Step| (offset, second) > (Step::default(), first);
                let offsets = spots(step.ranks + 1, 1)
                    .filter(is_later)
                    .filter(|&offset| interiors_meet(step, offset, other));
                ways.extend(offsets.map(|offset| Crossing {
                    planes: [first, second],
                    offset: bit(offset) - bit(Step::default()),
                }));
            }
        }
        let repeat = |spot: Step| Some([spot, board.offset(A1, spot)? - A1].map(bit)).filter(|[a, b]| a != b);
        let repeats = spots(if board.wrap().joins_files() { ranks + reach } else { 0 }, files)
            .filter_map(repeat)
            .collect();
        let words = ((ranks * width) as usize).div_ceil(64);
        let stride = words + bit(Step::new(margin, reach)) / 64 + 1;
        let planes = vec![0; forward.len() * stride];
        Self { width, words, stride, margin, plane_of, ways, repeats, planes, repeated: Vec::new() }
    }

    /// The crossings among some moves, each given by its cells and its step.
    #[inline]
    pub fn count(&mut self, moves: impl Iterator<Item = ([Cell; 2], Step)>) -> u64 {
        self.planes.fill(0);
        moves.for_each(|(cells, step)| {
            let onward = step.ranks * self.width + step.files;
            let start = cells[usize::from(onward < 0)] - A1;
            let bit = (start.ranks * self.width + start.files + self.margin) as usize;
            let plane = usize::from(self.plane_of[onward.unsigned_abs() as usize]);
            self.planes[plane * self.stride + bit / 64] |= 1 << (bit % 64);
        });
        self.repeated.clone_from(&self.planes);
        for plane in self.repeated.chunks_mut(self.stride) {
            self.repeats
                .iter()
                .for_each(|&[to, from]| plane[to / 64] |= (plane[from / 64] >> (from % 64) & 1) << (to % 64));
        }
        let count = |&Crossing { planes: [first, second], offset }: &Crossing| {
            let firsts = &self.planes[first * self.stride..][..self.words];
            let seconds = self.repeated[second * self.stride + offset / 64..].array_windows();
            let shifted = seconds
                .map(|&[low, high]| ((u128::from(high) << 64 | u128::from(low)) >> (offset % 64)) as u64);
            firsts
                .iter()
                .zip(shifted)
                .map(|(first, second)| u64::from((first & second).count_ones()))
                .sum::<u64>()
        };
        self.ways.iter().map(count).sum()
    }
}

/// Whether the line along `step` from the origin and the line along `other` from `start` share a
/// point that is an end of neither.
fn interiors_meet(step: Step, start: Step, other: Step) -> bool {
    let opposite = |a: i64, b: i64| a.signum() * b.signum() < 0;
    let end = start + other;
    if step.cross(start) == 0 && step.cross(end) == 0 {
        let (near, far) = (step.dot(start).min(step.dot(end)), step.dot(start).max(step.dot(end)));
        return near < step.dot(step) && far > 0;
    }
    opposite(step.cross(start), step.cross(end)) && opposite(other.cross(-start), other.cross(step + -start))
}
