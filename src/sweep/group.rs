//! Takes several steps on one *group*: the profiles that agree at every slot that those steps do not
//! touch. Groups never mix, and one is small enough to stay in the cache.
//!
//! The steps are taken three times. First on the profiles alone, which gives the *links* from each
//! stage to the next. Then backwards along the links, to mark what leads to a profile that is wanted
//! at the end. Only then are the counts of the marked profiles made.

use super::layer::Record;
use super::numbering::Numbering;
use super::packing::unpack;
use super::profile::Profile;
use super::rules::{Rules, Weights};
use super::transition::Transition;
use super::vector::{Term, Vector, Vectors};

/// The group needs more memory than it may have.
#[derive(Clone, Copy, Debug)]
pub struct TooHeavy;

/// A choice's way from one profile to another, each given by its place in its stage.
#[derive(Clone, Copy, Debug, Default)]
struct Link {
    source: u32,
    target: u32,
    choice: u32,
    /// The place of the previous link to the same target. A place out of range ends the chain.
    previous: u32,
}

/// The group after some steps.
#[derive(Debug, Default)]
struct Stage {
    profiles: Vec<Profile>,
    is_needed: Vec<bool>,
    links: Vec<Link>,
    /// The place of each profile's last link.
    last: Vec<u32>,
}

/// One thread's buffers, which last from group to group.
#[derive(Debug, Default)]
pub struct Group {
    stages: Vec<Stage>,
    /// The place of the last stage.
    steps: usize,
    /// The memory that the stages take.
    bytes: usize,
    numbering: Numbering,
    vectors: Vectors,
    spare: Vectors,
}

impl Group {
    /// Finds every stage's profiles, in `room` bytes.
    pub fn link(
        &mut self,
        records: &[Record],
        transitions: &[Transition],
        room: usize,
    ) -> Result<(), TooHeavy> {
        (self.steps, self.bytes) = (transitions.len(), 0);
        self.stages.resize_with(self.stages.len().max(self.steps + 1), Stage::default);
        self.stages[0].profiles.clear();
        self.stages[0].profiles.extend(records.iter().map(|record| record.profile));
        for (step, transition) in transitions.iter().enumerate() {
            let [before, stage] = self.stages.get_disjoint_mut([step, step + 1]).expect("there are enough");
            stage.offer(&before.profiles, transition);
            self.bytes += 2 * size_of_val(&stage.links[..]);
            if self.bytes + Numbering::bytes_for(stage.links.len()) > room {
                return Err(TooHeavy);
            }
            stage.merge(&before.profiles, transition, &mut self.numbering);
        }
        Ok(())
    }

    /// The profiles of the last stage.
    pub fn profiles(&self) -> &[Profile] {
        &self.stages[self.steps].profiles
    }

    /// The vectors of the last stage's profile at this place, once they are [counted](Self::count).
    #[inline]
    pub fn vectors(&self, place: usize) -> impl ExactSizeIterator<Item = Vector<'_>> + Clone {
        self.vectors.of(place)
    }

    /// Makes the counts of those profiles of the last stage that are `wanted`, in `room` bytes.
    pub fn count(
        &mut self,
        (records, transitions): (&[Record], &[Transition]),
        wanted: impl Fn(usize, Profile) -> bool,
        rules: Rules,
        room: usize,
    ) -> Result<(), TooHeavy> {
        self.mark(wanted);
        // Two stages' counts are held at a time.
        let room = room.saturating_sub(self.bytes) / 2;
        self.vectors.clear();
        for (record, &is_needed) in records.iter().zip(&self.stages[0].is_needed) {
            if is_needed {
                unpack(record.vectors, rules.pairs(record.profile), &mut self.vectors);
            }
            self.vectors.end_profile();
            if self.vectors.bytes() > room {
                return Err(TooHeavy);
            }
        }
        for (step, transition) in transitions.iter().enumerate() {
            std::mem::swap(&mut self.vectors, &mut self.spare);
            self.add_up(step, transition, rules, room)?;
        }
        Ok(())
    }

    fn mark(&mut self, wanted: impl Fn(usize, Profile) -> bool) {
        let Stage { profiles, is_needed, .. } = &mut self.stages[self.steps];
        is_needed.clear();
        is_needed.extend(profiles.iter().enumerate().map(|(place, &profile)| wanted(place, profile)));
        for step in (0..self.steps).rev() {
            let [before, stage] = self.stages.get_disjoint_mut([step, step + 1]).expect("there are enough");
            before.is_needed.clear();
            before.is_needed.resize(before.profiles.len(), false);
            for link in &stage.links {
                before.is_needed[link.source as usize] |= stage.is_needed[link.target as usize];
            }
        }
    }

    /// Makes the counts after a step from those before it, which are in `spare`.
    fn add_up(
        &mut self,
        step: usize,
        transition: &Transition,
        rules: Rules,
        room: usize,
    ) -> Result<(), TooHeavy> {
        let (before, stage, mut terms) = (&self.stages[step], &self.stages[step + 1], Vec::with_capacity(16));
        self.vectors.clear();
        for ((&profile, &is_needed), &last) in stage.profiles.iter().zip(&stage.is_needed).zip(&stage.last) {
            let mut next = if is_needed { last } else { u32::MAX };
            terms.clear();
            while let Some(link) = stage.links.get(next as usize) {
                let (source, choice) =
                    (before.profiles[link.source as usize], &transition.choices[link.choice as usize]);
                let map = transition.operation(choice, source).on(rules.pairs(source));
                for mut vector in self.spare.of(link.source as usize) {
                    vector.weight = rules.weights.add(vector.weight, choice.weight);
                    terms.push(Term { vector, map });
                }
                next = link.previous;
            }
            if rules.weights != Weights::Unused {
                terms.sort_unstable_by_key(|term| term.vector.weight);
            }
            for alike in terms.chunk_by(|a, b| a.vector.weight == b.vector.weight) {
                self.vectors.push_sum(alike, rules.pairs(profile), &mut self.numbering);
                if self.vectors.bytes() > room {
                    return Err(TooHeavy);
                }
            }
            self.vectors.end_profile();
        }
        Ok(())
    }
}

impl Stage {
    /// Makes a link for every choice that a source allows. Whether it does is close to random, so
    /// every candidate is written and only the good ones are kept, which takes no branch.
    fn offer(&mut self, sources: &[Profile], transition: &Transition) {
        let mut len = 0;
        for (number, choice) in (0..).zip(&transition.choices) {
            self.links.resize(len + sources.len(), Link::default());
            for (place, &source) in (0..).zip(sources) {
                self.links[len] = Link { source: place, choice: number, ..Link::default() };
                len += usize::from(transition.allows(choice, source));
            }
        }
        self.links.truncate(len);
    }

    /// Finds the distinct targets of the links, and chains those with one target together.
    fn merge(&mut self, sources: &[Profile], transition: &Transition, numbering: &mut Numbering) {
        numbering.reset(self.links.len());
        self.last.clear();
        self.last.resize(self.links.len(), u32::MAX);
        for (place, link) in (0..).zip(&mut self.links) {
            let target = numbering
                .number(transition.choices[link.choice as usize].after(sources[link.source as usize]).0);
            (link.target, link.previous) = (target as u32, std::mem::replace(&mut self.last[target], place));
        }
        self.profiles.clear();
        self.profiles.extend(numbering.words().iter().map(|&degrees| Profile(degrees)));
    }
}
