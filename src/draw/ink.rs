//! The colours and pens. The hues are Okabe and Ito's, which colour-blind readers can tell apart,
//! and nothing is told by hue alone.

use super::scene::{Colour, Pen};

pub const BLACK: Colour = Colour(0x000000);
pub const WHITE: Colour = Colour(0xFFFFFF);
pub const LABEL: Colour = Colour(0x555555);
pub const HOLE: Colour = Colour(0xB4B4B4);
const BLUE: Colour = Colour(0x0072B2);
const VERMILION: Colour = Colour(0xD55E00);

/// Pale grounds for the nets L, E, A and P.
pub const NETS: [Colour; 4] = [Colour(0xFFFFFF), Colour(0xFBF3B8), Colour(0xC9E4F6), Colour(0xE3BCD2)];

const fn solid(colour: Colour, width: f64) -> Pen {
    Pen { colour, width, dashes: &[] }
}

pub const GRID: Pen = solid(Colour(0xCCCCCC), 0.025);
pub const BLOCKS: Pen = solid(Colour(0x888888), 0.04);
pub const EDGE: Pen = solid(Colour(0x444444), 0.045);
pub const JOINED_EDGE: Pen = Pen { dashes: &[0.14, 0.14], ..EDGE };
pub const HALO: Pen = solid(Colour(0xF6CE73), 0.3);
pub const DELETED: Pen = Pen { colour: VERMILION, width: 0.09, dashes: &[0.001, 0.17] };
pub const INSERTED: Pen = solid(BLUE, 0.13);
pub const SLANT_WIDTH: f64 = 0.13;

/// The pen for a tour, or for one circuit of a pseudotour. The first thirty-five all differ.
pub fn circuit(number: usize) -> Pen {
    const COLOURS: [Colour; 7] =
        [BLACK, VERMILION, BLUE, Colour(0x009E73), Colour(0xCC79A7), Colour(0xE69F00), Colour(0x56B4E9)];
    const DASHES: [&[f64]; 5] =
        [&[], &[0.22, 0.13], &[0.001, 0.12], &[0.3, 0.12, 0.001, 0.12], &[0.55, 0.14]];
    Pen { colour: COLOURS[number % COLOURS.len()], width: 0.06, dashes: DASHES[number % DASHES.len()] }
}
