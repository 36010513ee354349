//! The pairs of a tour's moves whose lines meet away from their ends.
//!
//! A move is taken in whichever direction is *forward*: one of the latter half of the piece's steps.
//! Each forward step has a *plane* of bits, which shows where on the board the tour makes it. Two
//! moves cross if their steps and the offset between them are right, so for each such way to cross,
//! one plane is laid over another. A plane has margins, which keep its ranks apart. Long moves cross at
//! whole runs of offsets, and a run is counted at once from running totals of the bits.

use std::ops::Range;

use crate::board::{Board, Cell, Piece, Step};

/// A way for two moves to cross: the planes of their steps, and how many bits on the second starts.
#[derive(Clone, Debug)]
struct Crossing<Offset> {
    planes: [usize; 2],
    offset: Offset,
}

/// A shorter run is quicker to count offset by offset.
const LONG_RUN: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Crossings {
    /// The bits in a rank of a plane, the words in a plane's ranks, and those in the whole plane.
    width: i32,
    words: usize,
    stride: usize,
    margin: i32,
    /// For each step of the piece, by its place near the origin: its plane.
    plane_of: Vec<u8>,
    ways: Vec<Crossing<usize>>,
    runs: Vec<Crossing<Range<usize>>>,
    /// Across a joined edge: each bit of a margin, and the bit on the board that it repeats.
    repeats: Vec<[usize; 2]>,
    planes: Vec<u64>,
    /// On a bent board, the planes with their margins filled in.
    repeated: Vec<u64>,
}

impl Crossings {
    /// For a board that [has room for lines](Board::has_room_for_lines).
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

        let (mut ways, mut runs) = (Vec::new(), Vec::new());
        let mut plane_of = vec![0; bit(Step::new(margin, reach))];
        for (first, &step) in forward.iter().enumerate() {
            plane_of[bit(step) - bit(Step::default())] = first as u8;
            for (second, &other) in forward.iter().enumerate() {
                let is_later = |&offset: &Step| (offset, second) > (Step::default(), first);
                let offsets: Vec<usize> = spots(step.ranks + 1, 1)
                    .filter(is_later)
                    .filter(|&offset| interiors_meet(step, offset, other))
                    .map(|offset| bit(offset) - bit(Step::default()))
                    .collect();
                let planes = [first, second];
                for run in offsets.chunk_by(|a, b| a + 1 == *b) {
                    match run.len() {
                        LONG_RUN.. => runs.push(Crossing { planes, offset: run[0]..run[0] + run.len() }),
                        _ => ways.extend(run.iter().map(|&offset| Crossing { planes, offset })),
                    }
                }
            }
        }
        let repeat = |spot: Step| {
            Some([spot, board.offset(Cell::A1, spot)? - Cell::A1].map(bit)).filter(|[a, b]| a != b)
        };
        let repeats = spots(if board.wrap().joins_files() { ranks + reach } else { 0 }, files)
            .filter_map(repeat)
            .collect();
        let words = ((ranks * width) as usize).div_ceil(64);
        let stride = words + bit(Step::new(margin, reach)) / 64 + 1;
        let planes = vec![0; forward.len() * stride];
        Self { width, words, stride, margin, plane_of, ways, runs, repeats, planes, repeated: Vec::new() }
    }

    /// The crossings among some moves, each given by its cells and its step.
    #[inline]
    pub fn count(&mut self, moves: impl Iterator<Item = ([Cell; 2], Step)>) -> u64 {
        self.planes.fill(0);
        moves.for_each(|(cells, step)| {
            let onward = step.ranks * self.width + step.files;
            let start = cells[usize::from(onward < 0)] - Cell::A1;
            let bit = (start.ranks * self.width + start.files + self.margin) as usize;
            let plane = usize::from(self.plane_of[onward.unsigned_abs() as usize]);
            self.planes[plane * self.stride + bit / 64] |= 1 << (bit % 64);
        });
        let seconds = if self.repeats.is_empty() {
            &self.planes
        } else {
            self.repeated.clone_from(&self.planes);
            for plane in self.repeated.chunks_mut(self.stride) {
                self.repeats.iter().for_each(|&[to, from]| {
                    plane[to / 64] |= (plane[from / 64] >> (from % 64) & 1) << (to % 64)
                });
            }
            &self.repeated
        };
        self.in_ways(seconds) + if self.runs.is_empty() { 0 } else { self.in_runs(seconds) }
    }

    fn plane(&self, plane: usize) -> &[u64] {
        &self.planes[plane * self.stride..][..self.words]
    }

    #[inline]
    fn in_ways(&self, seconds: &[u64]) -> u64 {
        let count = |&Crossing { planes: [first, second], offset }: &Crossing<usize>| {
            let shifted = seconds[second * self.stride + offset / 64..]
                .array_windows()
                .map(|&[low, high]| ((u128::from(high) << 64 | u128::from(low)) >> (offset % 64)) as u64);
            let both = self.plane(first).iter().zip(shifted).map(|(first, second)| first & second);
            both.map(|word| u64::from(word.count_ones())).sum::<u64>()
        };
        self.ways.iter().map(count).sum()
    }

    fn in_runs(&self, seconds: &[u64]) -> u64 {
        let totals: Vec<u32> = seconds
            .iter()
            .scan(0, |total, word| Some(std::mem::replace(total, *total + word.count_ones())))
            .collect();
        let before =
            |bit: usize| totals[bit / 64] + (seconds[bit / 64] & !(u64::MAX << (bit % 64))).count_ones();
        let count = |runs: &[Crossing<Range<usize>>]| {
            let starts: Vec<usize> = ones(self.plane(runs[0].planes[0])).collect();
            let count = |Crossing { planes: [_, second], offset }: &Crossing<Range<usize>>| {
                let [near, far] = [offset.start, offset.end].map(|offset| 64 * second * self.stride + offset);
                starts.iter().map(|start| u64::from(before(start + far) - before(start + near))).sum::<u64>()
            };
            runs.iter().map(count).sum::<u64>()
        };
        self.runs.chunk_by(|a, b| a.planes[0] == b.planes[0]).map(count).sum()
    }
}

/// The places of the bits that are set.
fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(place, &word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.map_while(u64::lowest_one).map(move |bit| 64 * place + bit as usize)
    })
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Wrap;

    #[test]
    fn long_moves_cross_as_they_do_pair_by_pair() {
        let piece: Piece = "7,10+1,2+0,5".parse().unwrap();
        for &wrap in Wrap::ALL {
            let board = Board::rectangle("23x25".parse().unwrap()).wrapped(wrap);
            let with_step =
                |[from, to]: [Cell; 2]| ([from, to], board.step_between(&piece, from, to).unwrap());
            let moves: Vec<_> = board.moves(&piece).step_by(11).map(with_step).collect();
            let laps = |is_joined: bool| -i32::from(is_joined)..=i32::from(is_joined);
            let shifts = laps(wrap.joins_files())
                .flat_map(|across| laps(wrap.joins_ranks()).map(move |up| Step::new(25 * across, 23 * up)));
            let meetings = |(place, &([from, _], step)): (usize, &([Cell; 2], Step))| {
                let meets = |&([start, _], other): &([Cell; 2], Step)| {
                    shifts
                        .clone()
                        .filter(|&shift| interiors_meet(step, (start - from) + shift, other))
                        .count()
                };
                moves[..place].iter().map(meets).sum::<usize>() as u64
            };
            let mut crossings = Crossings::new(&board, &piece);
            assert!(!crossings.runs.is_empty() && !crossings.ways.is_empty());
            assert_eq!(
                crossings.count(moves.iter().copied()),
                moves.iter().enumerate().map(meetings).sum::<u64>()
            );
        }
    }
}
