//! Takes both halves through their last steps, and joins them at the seam.
//!
//! A near profile meets only the far one that brings every vertex of the seam to two edges. So the
//! vertices that neither half will touch again sort both layers into groups that go together, and
//! each pair of groups is finished and joined alone. The layers at the seam never exist.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::engine::{Engine, Groups, Worker};
use super::group::TooHeavy;
use super::join::{Match, Tally};
use super::layer::{Grouping, Layer, Record, Sink, bytes_in};
use super::pairings::Reversal;
use super::profile::{Profile, Slot, SlotSum};
use super::rules::{Census, Circuits, Overrun, Rules, add_census};
use super::transition::{Transition, spectators};

/// One of the separate sums that the caller wants.
pub type Account = u32;

/// The transitions that are left to the near half and to the far.
pub type Remaining<'a> = [&'a [Transition]; 2];

pub struct Meeting<'a> {
    pub engine: &'a Engine<'a>,
    pub rules: Rules,
    /// For each vertex of the seam, its slot in each half.
    pub seam: &'a [[Slot; 2]],
    /// The near slot of any hub.
    pub hub: Option<Slot>,
    /// The near profile that a far one meets.
    pub complement: &'a SlotSum,
    /// Whether no vertex of a half retires.
    pub is_fresh: [bool; 2],
    /// The account of a near profile. It may depend only on slots that no remaining step touches.
    pub account: &'a (dyn Fn(Profile) -> Account + Sync),
}

/// The [`Meeting::complement`] for a seam.
pub fn complement(seam: &[[Slot; 2]]) -> SlotSum {
    SlotSum::new(seam.iter().map(|&[near, far]| (far, [2, 1, 0].map(|degree| Profile::with(near, degree).0))))
}

impl<'a> Meeting<'a> {
    fn groupings(&self, remaining: Remaining) -> [Grouping<'a>; 2] {
        let untouched = remaining.map(spectators);
        let settled = self
            .seam
            .iter()
            .filter(|&&[near, far]| untouched[0].contains(near) && untouched[1].contains(far));
        let slots = settled.map(|&[near, _]| near).collect();
        [Grouping::by(slots), Grouping { slots, through: Some(self.complement) }]
    }

    /// A sink for a half's layer. Both halves must expect the same bytes.
    pub fn sink(&self, half: usize, remaining: Remaining, expected_bytes: usize) -> Sink<'a> {
        Sink::new(&self.engine.store, self.groupings(remaining)[half], expected_bytes)
    }

    /// Adds the tours of two layers, each from its [`sink`](Self::sink), to their accounts. `work` is
    /// their share of the progress bar.
    pub fn finish(
        &self,
        layers: [Layer; 2],
        remaining: Remaining,
        work: f64,
        accounts: &Mutex<BTreeMap<Account, Census>>,
    ) -> Result<(), Overrun> {
        let (engine, bytes) = (self.engine, layers.iter().map(Layer::bytes).sum::<usize>());
        // What is too heavy takes the first half of its steps as a layer, and then meets again.
        let [first, second] = [0, 1].map(|which| {
            remaining.map(|steps| <[_; 2]>::from(steps.split_at(steps.len().div_ceil(2)))[which])
        });
        let can_be_lighter = remaining.iter().any(|steps| !steps.is_empty());
        let heavy = first.map(|steps| engine.sink(spectators(steps), bytes / 2));
        let (room, work_in_a_byte) = (engine.room_for_group(bytes), work / bytes.max(1) as f64);
        engine.in_parallel(layers, |worker, buckets| {
            let (mut tallies, mut set_aside) =
                (BTreeMap::<Account, Tally>::new(), heavy.each_ref().map(|sink| engine.writer(sink)));
            for buckets in buckets {
                let mut left: usize = buckets.iter().map(bytes_in).sum();
                if left > room / 4 && can_be_lighter {
                    (0..2).try_for_each(|half| {
                        engine.copy_bucket(&buckets[half], |_| true, &mut set_aside[half])
                    })?;
                    continue;
                }
                let chunks = [engine.read(&buckets[0])?, engine.read(&buckets[1])?];
                let [near, far] = Groups::of(&chunks, self.groupings(remaining), &mut worker.numbering);
                for (near, far) in
                    near.iter().zip(far.iter()).filter(|(near, far)| !near.is_empty() && !far.is_empty())
                {
                    let tally = tallies.entry((self.account)(near[0].profile)).or_default();
                    let mut join =
                        |worker: &mut Worker, room| self.join(worker, [near, far], remaining, room, tally);
                    match join(worker, room) {
                        Ok(()) => {}
                        Err(TooHeavy) if !can_be_lighter => {
                            engine.in_turn(|worker, room| join(worker, room).map(Ok))?
                        }
                        Err(TooHeavy) => left -= set_aside[0].push_all(near)? + set_aside[1].push_all(far)?,
                    }
                }
                engine.progress.advance((work_in_a_byte * left as f64) as u64);
            }
            let mut accounts = accounts.lock().expect("a panic ends the sweep");
            for (account, tally) in tallies {
                add_census(accounts.entry(account).or_default(), tally.into_census());
            }
            set_aside.iter_mut().try_for_each(|writer| writer.flush())
        })?;
        let [near, far] = heavy.map(Sink::finish);
        if let heavy_bytes @ 1.. = near.bytes() + far.bytes() {
            let advance = |half: usize, layer| {
                engine.advance(layer, first[half], self.rules, |_| self.sink(half, second, heavy_bytes))
            };
            self.finish(
                [advance(0, near)?, advance(1, far)?],
                second,
                work_in_a_byte * heavy_bytes as f64,
                accounts,
            )?;
        }
        Ok(())
    }

    /// Finishes a group of each half, in `room` bytes, and joins them.
    fn join(
        &self,
        Worker { groups, joiner, numbering, .. }: &mut Worker,
        records: [&[Record]; 2],
        remaining: Remaining,
        room: usize,
        tally: &mut Tally,
    ) -> Result<(), TooHeavy> {
        joiner.room = room.min(self.engine.shares.group);
        let room = room / 2;
        (0..2).try_for_each(|half| groups[half].link(records[half], remaining[half], room))?;
        let [near, far] = groups.each_ref().map(|group| group.profiles());
        // The near profiles are numbered by their places, so a far one has a match if its number is among them.
        numbering.reset(near.len() + far.len());
        near.iter().for_each(|profile| _ = numbering.number(profile.0));
        let mut is_matched = vec![false; near.len()];
        let mut find_match = |&profile: &Profile| {
            let place = numbering.number(self.complement.of(profile));
            self.may_close([*near.get(place)?, profile]).then(|| is_matched[place] = true).map(|()| place)
        };
        let matches: Vec<Option<usize>> = far.iter().map(&mut find_match).collect();
        groups[0].count((records[0], remaining[0]), |place, _| is_matched[place], self.rules, room)?;
        groups[1].count((records[1], remaining[1]), |place, _| matches[place].is_some(), self.rules, room)?;
        let pairs = |far: usize| self.rules.pairs(groups[1].profiles()[far]);
        let mut matches = Vec::from_iter(
            matches.into_iter().enumerate().filter_map(|(far, near)| Some((pairs(far), near?, far))),
        );
        matches.sort_unstable_by_key(|&(pairs, ..)| pairs);
        let vectors = |(pairs, near, far): (u8, usize, usize)| Match {
            reversal: Reversal {
                pairs,
                spares_last: self.hub.is_some_and(|hub| groups[0].profiles()[near].degree(hub) == 1),
            },
            near: groups[0].vectors(near),
            far: groups[1].vectors(far),
        };
        joiner.join(matches.into_iter().map(vectors), self.rules.weights, tally);
        Ok(())
    }

    /// With no loose ends, one half must be the whole circuit and the other nothing.
    #[inline]
    fn may_close(&self, profiles: [Profile; 2]) -> bool {
        let is_empty = |half: usize| self.is_fresh[half] && profiles[half] == Profile::default();
        profiles[0].has_ends() || self.rules.circuits == Circuits::Any || is_empty(0) != is_empty(1)
    }
}
