//! Counts the Hamiltonian cycles or the 2-factors of a graph by sweeping a frontier across it.
//! `docs/methods.md` has the mathematics.
//!
//! A *state* is a [`profile`] of the frontier's degrees with one of the [`pairings`] of its loose
//! ends. The [`schedule`] gives each [`half`] its steps, and cuts the count into [`parts`]. A step's
//! [`transition`] acts on the [`vector`] of a profile's counts, one [`group`] of profiles at a time. The
//! [`engine`] takes a whole [`layer`] through, in [`packing`] and in a [`store`]. At the [`meeting`] the
//! halves [`join`], mostly by [`closing`]. A [`plan`], with its [`forecast`], says what all that will take,
//! and the [`sweeper`] runs it.

mod closing;
mod engine;
mod forecast;
mod group;
mod half;
mod join;
mod layer;
mod meeting;
mod numbering;
mod packing;
mod pairings;
mod parts;
mod plan;
mod profile;
pub mod quotient;
mod rules;
mod schedule;
mod store;
mod sweeper;
#[cfg(test)]
mod tests;
mod transition;
mod trunks;
mod vector;

pub use engine::Shares;
pub use parts::Part;
pub use plan::{Cost, Plan};
pub use profile::MAX_SLOTS;
pub use rules::{Census, Overrun, Weights, add_census};
pub use schedule::{Schedule, Seam, Trunk};
pub use sweeper::{Errand, Sequel, Sweeper};
