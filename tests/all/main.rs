//! The tests of the library and the command line, in one binary so that they link once.

mod bad_input;
mod catalogue;
mod construct;
mod count;
mod docs;
mod draw;
mod enumerate;
mod properties;
mod reading;
mod reference;
mod safety;
mod support;
