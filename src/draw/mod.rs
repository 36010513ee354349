//! Pictures. One [`Scene`] feeds SVG, PNG and TikZ.
//!
//! ```
//! use tourcat::draw::{Style, diagram};
//! use tourcat::{Family, Search};
//! let family = Family::jelliss();
//! let tour = &Search::new(&family)?.tours()[0];
//! assert!(diagram(&family, tour, &Style::default())?.to_svg().starts_with("<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod canvas;
mod diagram;
pub(crate) mod ink;
mod scene;
mod sheet;
pub(crate) mod svg;
mod tikz;

pub(crate) use canvas::Canvas;
pub use canvas::Layout;
pub use diagram::{Form, Mark, Style, angle_diagram, diagram, net_diagram, unfinished};
pub use scene::{Colour, Pen, Point, Scene, Shape};
pub use sheet::sheet;

use crate::classify::Properties;
use crate::machine::TooLittleMemory;
use crate::words::plural;

/// Why something cannot be drawn as asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum DrawError {
    #[error("only knight's tours of a flat board with both sides even have {0} to mark")]
    NoNets(Mark),
    #[error("only a cylinder can be drawn as a ring")]
    RingNeedsCylinder,
    #[error("the tour and what it was linked from are on different boards")]
    OtherBoard,
    #[error("an unfinished tour takes no marks, and has numbers only if it is a grid or cells in order")]
    Unfinished,
    #[error("the picture is too large for {0}: draw fewer tours, or write SVG")]
    TooLargeFor(&'static str),
    #[error("{0}: draw fewer tours, or write SVG")]
    Memory(TooLittleMemory),
}

/// The usual caption of a catalogue's tour, as in `No. 16: c/g, 8 slants`.
pub fn caption(number: u64, properties: &Properties) -> String {
    let details = match (properties.angles, properties.slants) {
        (Some(code), Some(slants)) => {
            format!("{}, {}", code.short(properties.fixed_by.len()), plural(slants.total(), "slant"))
        }
        _ => properties.symmetry().to_string(),
    };
    format!("No. {number}: {details}")
}
