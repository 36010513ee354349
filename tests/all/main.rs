//! The tests of the library and the command line, in one binary so that they link once.

mod additions;
mod bad_input;
mod catalogue;
mod construct;
mod count;
mod docs;
mod draw;
mod enumerate;
mod families;
mod graphs;
mod ledger;
mod properties;
mod reading;
mod reference;
mod restrictions;
mod safety;
mod spellings;
mod support;
