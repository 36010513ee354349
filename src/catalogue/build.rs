//! The pipeline: enumerate, canonicalise, classify and store.

use std::path::Path;

use super::capacity::Capacity;
use super::contents::Contents;
use super::{Error, Record, store};
use crate::count::{self, Counter};
use crate::enumerate::angles::Cases;
use crate::enumerate::{Search, Shard, slants};
use crate::family::Family;
use crate::progress::Progress;
use crate::words::keywords;

keywords! {
    /// A way to find a catalogue's tours.
    pub enum Method {
        /// Jelliss's central-angle cases, for the closed knight's tours of 6x6.
        Angles = "angles",
        /// Jelliss's nets and slants, for the same tours.
        Slants = "slants",
        /// The general search, for any family.
        Search = "search",
    }
}

/// A catalogue to be built.
#[derive(Clone, Debug)]
pub struct Build {
    /// The tours that it is for.
    pub family: Family,
    /// The part of them that it will hold.
    pub shard: Shard,
    /// The one method to use. Without one, the closed knight's tours of 6x6 are found by both of
    /// Jelliss's and counted by a sweep, and all three must agree.
    pub method: Option<Method>,
}

impl Build {
    /// The whole of `family`, by the default methods.
    pub fn new(family: Family) -> Self {
        Self { family, shard: Shard::WHOLE, method: None }
    }

    /// Makes the catalogue at `path`, or mends the one that is there. If it fails, the file is as it was.
    pub fn run(&self, path: &Path, progress: &dyn Progress) -> Result<Record, Error> {
        let is_jelliss = self.family == Family::jelliss() && self.shard == Shard::WHOLE;
        if let Some(method) = self.method.filter(|&method| method != Method::Search && !is_jelliss) {
            return Err(Error::MethodNeedsJelliss(method.name()));
        }
        store::check_destination(path, &self.family, self.shard)?;
        let (contents, methods) = match self.method {
            None if is_jelliss => (self.by_three_methods()?, "angles, slants, sweep"),
            Some(Method::Angles) => (self.by_angles(), Method::Angles.name()),
            Some(Method::Slants) => (self.by_slants(), Method::Slants.name()),
            _ => (search(&self.family, self.shard, Some(path), progress)?, Method::Search.name()),
        };
        store::store(path, &contents, methods.to_owned(), progress)
    }

    fn by_angles(&self) -> Contents {
        Contents::from_tours(&self.family, &Cases::derive().search().tours())
    }

    fn by_slants(&self) -> Contents {
        Contents::from_tours(&self.family, &slants::tours())
    }

    fn by_three_methods(&self) -> Result<Contents, Error> {
        let counter = Counter { method: Some(count::Method::Sweep), ..Counter::default() };
        let (by_slants, (by_angles, count)) =
            rayon::join(|| self.by_slants(), || (self.by_angles(), counter.count(&self.family)));
        agree(by_angles, &by_slants, &count?.diagrams)
    }
}

fn agree(by_angles: Contents, by_slants: &Contents, swept: &num_bigint::BigUint) -> Result<Contents, Error> {
    if let Some(tour) = by_angles.first_difference(by_slants) {
        return Err(Error::Disagreement(format!("only one of angles and slants finds {tour}")));
    }
    let group = by_angles.family.symmetries();
    let listed: usize =
        (0..by_angles.len()).map(|index| group.len() / by_angles.tour(index).stabiliser(&group).len()).sum();
    if *swept != listed.into() {
        return Err(Error::Disagreement(format!(
            "{listed} diagrams are listed, and the sweep counts {swept}"
        )));
    }
    Ok(by_angles)
}

/// Finds a shard's tours by the general search, unless there is no room to hold them, or to store
/// them at `path`.
pub(super) fn search(
    family: &Family,
    shard: Shard,
    path: Option<&Path>,
    progress: &dyn Progress,
) -> Result<Contents, Error> {
    let search = Search::new(family)?.shard(shard);
    let capacity = Capacity::new(family, path);
    let (guess, counter) = (
        search.estimate().tours,
        Counter { method: Some(count::Method::Sweep), distinct: true, ..Counter::default() },
    );
    // Where the guess might decide, an exact count is better, if it is quick.
    let is_quick =
        || counter.estimate(std::slice::from_ref(family)).is_ok_and(|estimate| estimate.seconds < 1.0);
    let count = (capacity.check(guess, 0.2).is_err() && is_quick())
        .then(|| counter.count(family).ok()?.distinct)
        .flatten();
    match count.and_then(|count| count.to_string().parse::<f64>().ok()) {
        Some(tours) => capacity.check(tours / f64::from(shard.parts()), 1.0)?,
        None => capacity.check(guess, 3.0)?,
    }
    Contents::from_search(&search, shard, &capacity, progress)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn methods_that_differ_are_caught() {
        let family = Family::jelliss();
        let tours = Search::new(&family).unwrap().tours();
        let some = |range: std::ops::Range<usize>| Contents::from_tours(&family, &tours[range]);
        let (all, diagrams) = (0..tours.len(), Search::new(&family).unwrap().count(&()).diagrams);
        assert!(agree(some(all.clone()), &some(all.clone()), &diagrams.into()).is_ok());
        // Equal totals are not enough.
        assert!(
            matches!(agree(some(0..9), &some(1..10), &72u8.into()), Err(Error::Disagreement(why)) if why.contains("only one"))
        );
        assert!(
            matches!(agree(some(all.clone()), &some(all), &(diagrams + 1).into()), Err(Error::Disagreement(why)) if why.contains("sweep"))
        );
    }
}
