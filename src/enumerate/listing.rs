//! What a search hands out: totals, tours, or lines of text.

use std::io::{self, Write};
use std::ops::ControlFlow;

use super::{Encoder, Search, Tally};
use crate::progress::Progress;
use crate::tour::{Canonicaliser, Packer, Printer, Tour};

/// What each line of a listing is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// A distinct tour, in canonical form.
    Distinct,
    /// A diagram, in normal form. Those of one tour come together.
    Diagrams,
}

impl Search {
    /// Finds every tour, and keeps only the totals.
    pub fn count(&self, progress: &dyn Progress) -> Tally {
        let mut tally = Tally::default();
        let _ = self.run(&|| None, progress, &mut |batch| {
            tally += batch.tally;
            ControlFlow::Continue(())
        });
        tally
    }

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
        let (packer, canonicaliser) = (&Packer::new(self.family()), Canonicaliser::new(self.family()));
        let encoder = || -> Option<Encoder> {
            let mut canonicaliser = canonicaliser.clone();
            Some(Box::new(move |tour, _, out| packer.pack(canonicaliser.canonical(tour), out)))
        };
        let (mut tour, mut outcome) = (Tour::blank(self.family()), ControlFlow::Continue(()));
        let _ = self.run(&encoder, &(), &mut |batch| {
            outcome = batch.bytes.chunks(packer.width()).try_for_each(|packed| {
                packer.unpack(packed, &mut tour);
                visit(&tour).map_break(Some)
            });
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
        let _: ControlFlow<!> = self.visit(|tour| {
            tours.push(tour.clone());
            ControlFlow::Continue(())
        });
        tours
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
        let encoder = || -> Option<Encoder> {
            let mut printer = printer.clone();
            Some(Box::new(move |tour, diagrams, out| match listing {
                Listing::Distinct => printer.canonical(tour, out),
                Listing::Diagrams => printer.diagrams(tour, diagrams, out, |_, _| {}),
            }))
        };
        let (limit, mut written, mut result) = (limit.unwrap_or(u64::MAX), 0, Ok(()));
        let _ = self.run(&encoder, progress, &mut |batch| {
            let lines =
                if listing == Listing::Distinct { batch.tally.distinct } else { batch.tally.diagrams };
            let wanted = lines.min(limit - written);
            let length = match wanted == lines {
                true => batch.bytes.len(),
                false => batch
                    .bytes
                    .split_inclusive(|&byte| byte == b'\n')
                    .take(wanted as usize)
                    .map(<[u8]>::len)
                    .sum(),
            };
            written += wanted;
            result = out.write_all(&batch.bytes[..length]).and_then(|()| out.flush());
            if result.is_ok() && written < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        result.map(|()| written)
    }
}
