//! What a search hands out: tours, or lines of text.

use std::io::{self, Write};
use std::ops::ControlFlow;

use super::search::{Collector, Search};
use crate::progress::Progress;
use crate::search::Batch;
use crate::tour::{Canonicaliser, Printer, Tour};

/// What each line of a listing is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// A distinct tour, in canonical form.
    Distinct,
    /// A diagram, in normal form. Those of one tour come together.
    Diagrams,
}

impl Search {
    /// Visits each distinct tour in canonical form, on this thread, in a fixed order.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use tourcat::{Family, Kind, Search};
    /// let search = Search::new(&Family::knight("8x8".parse()?, Kind::Closed))?;
    /// let first = search.visit(|tour| ControlFlow::Break(tour.to_string()));
    /// assert!(first.break_value().is_some_and(|cells| cells.starts_with("a1 c2")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn visit<B>(&self, visit: impl FnMut(&Tour) -> ControlFlow<B>) -> ControlFlow<B> {
        self.visit_until(&|| false, visit).map_break(|stop| stop.expect("only the visitor stops it"))
    }

    /// The same, but it breaks with `None` soon after `is_late` says so, even if it is finding nothing.
    pub fn visit_until<B>(
        &self,
        is_late: &dyn Fn() -> bool,
        mut visit: impl FnMut(&Tour) -> ControlFlow<B>,
    ) -> ControlFlow<Option<B>> {
        let mut outcome = ControlFlow::Continue(());
        let _ = self.run(&self.canonical_forms(), &(), &mut |batch| {
            outcome = batch.items.iter().try_for_each(|tour| visit(tour).map_break(Some));
            if outcome.is_continue() && is_late() {
                outcome = ControlFlow::Break(None);
            }
            if outcome.is_break() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        outcome
    }

    /// Every distinct tour in canonical form, for a family that is known to be small.
    pub fn tours(&self) -> Vec<Tour> {
        let mut tours = Vec::new();
        let _ = self.run(&self.canonical_forms(), &(), &mut |batch| {
            tours.append(&mut batch.items);
            ControlFlow::Continue(())
        });
        tours
    }

    fn canonical_forms<'a>(&self) -> impl Fn() -> Collector<'a, Tour> + Sync {
        let canonicaliser = Canonicaliser::new(self.family());
        move || {
            let mut canonicaliser = canonicaliser.clone();
            Box::new(move |tour, _, tours| tours.push(canonicaliser.canonical(tour).clone()))
        }
    }

    /// Writes one tour a line, in the order of [`visit`](Self::visit), and returns the number of lines.
    pub fn write(
        &self,
        listing: Listing,
        limit: Option<u64>,
        out: &mut dyn Write,
        progress: &dyn Progress,
    ) -> io::Result<u64> {
        let printer = Printer::new(self.family());
        let collector = || -> Collector<u8> {
            let mut printer = printer.clone();
            Box::new(move |tour, diagrams, out| match listing {
                Listing::Distinct => printer.canonical(tour, out),
                Listing::Diagrams => printer.diagrams(tour, diagrams, out, |_, _| {}),
            })
        };
        write_lines(listing, limit, out, |consume| self.run(&collector, progress, consume))
    }
}

/// Writes the batches of text that `run` hands over, up to `limit` lines, and returns their number.
pub(crate) fn write_lines(
    listing: Listing,
    limit: Option<u64>,
    out: &mut dyn Write,
    run: impl FnOnce(&mut dyn FnMut(&mut Batch<u8>) -> ControlFlow<()>) -> ControlFlow<()>,
) -> io::Result<u64> {
    let (limit, mut written, mut result) = (limit.unwrap_or(u64::MAX), 0, Ok(()));
    let _ = run(&mut |Batch { items: text, tally }| {
        let lines = if listing == Listing::Distinct { tally.distinct } else { tally.diagrams };
        let wanted = lines.min(limit - written);
        let length = match wanted == lines {
            true => text.len(),
            false => text.split_inclusive(|&byte| byte == b'\n').take(wanted as usize).map(<[u8]>::len).sum(),
        };
        written += wanted;
        result = out.write_all(&text[..length]).and_then(|()| out.flush());
        if result.is_ok() && written < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    result.map(|()| written)
}
