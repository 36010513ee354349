//! Options that several commands share.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::builder::NonEmptyStringValueParser;

use super::terminal::note;
use super::{input, usage};
use crate::board::{Board, Cell, Piece, Size, Wrap};
use crate::catalogue::{Catalogue, Filter};
use crate::classify::{AngleCode, SymmetryClass};
use crate::family::{Ends, Family, Kind, Pattern, Symmetric};
use crate::notation::{Expectation, Notation};
use crate::output::Output;
use crate::table::Format;

/// The family options, but for `--board`.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Family")]
pub struct TourOptions {
    /// Cells to leave out, as in a1,f1
    #[arg(long, value_name = "CELLS", value_delimiter = ',')]
    pub holes: Vec<Cell>,

    /// A map of the board: a line for each rank, with . for a cell and # for a hole
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    pub shape: Option<PathBuf>,

    /// Which edges are joined [default: flat]
    #[arg(long, ignore_case = true)]
    pub wrap: Option<Wrap>,

    /// knight, camel, zebra, giraffe, wazir, fers, dabbaba, alfil, king, a leap A,B, or a sum such as wazir+knight [default: knight]
    #[arg(long)]
    pub piece: Option<Piece>,

    /// The kind of tour [default: closed, unless other options imply another]
    #[arg(long, ignore_case = true)]
    pub kind: Option<Kind>,

    /// The cell at which open tours start
    #[arg(long, value_name = "CELL")]
    pub from: Option<Cell>,

    /// The cell at which open tours end
    #[arg(long, value_name = "CELL")]
    pub to: Option<Cell>,

    /// Only tours with at least this symmetry
    #[arg(long, ignore_case = true)]
    pub symmetric: Option<Symmetric>,

    /// Only pseudotours of this sort
    #[arg(long, ignore_case = true)]
    pub pattern: Option<Pattern>,
}

impl TourOptions {
    /// The board of `--shape`, or else one of this size, if there is either.
    pub fn board(&self, size: Option<Size>) -> anyhow::Result<Option<Board>> {
        let board = match &self.shape {
            Some(path) => {
                let map = input::read_text(path, 4 * Size::MAX_AREA as u64)?;
                Some(Board::from_shape(&map).with_context(|| input::name(path))?)
            }
            None => size.map(Board::rectangle),
        };
        board
            .map(|board| {
                board
                    .wrapped(self.wrap.unwrap_or_default())
                    .without(self.holes.iter().copied())
                    .or_else(usage)
            })
            .transpose()
    }

    pub fn ends(&self) -> Ends {
        Ends { from: self.from, to: self.to }
    }

    /// The family on a board of this size, or 6x6, whose kind is `usual` unless the options say otherwise.
    pub fn family(&self, size: Option<Size>, usual: Kind) -> anyhow::Result<Family> {
        let board = self.board(size.or(Some(Family::jelliss().board().size())))?.expect("a size was given");
        let implied = match (self.ends().are_free(), self.pattern) {
            (false, _) => Kind::Open,
            (true, Some(_)) => Kind::Pseudo,
            (true, None) => usual,
        };
        let family = Family::new(
            board,
            self.piece.clone().unwrap_or_else(Piece::knight),
            self.kind.unwrap_or(implied),
        );
        Ok(family.with_ends(self.ends())?.with_symmetry(self.symmetric).with_pattern(self.pattern)?)
    }
}

/// Which tours are meant.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Family")]
pub struct FamilyOptions {
    /// Ranks by files [default: 6x6]
    #[arg(long, value_name = "RxF")]
    pub board: Option<Size>,

    #[command(flatten)]
    pub tours: TourOptions,
}

impl FamilyOptions {
    pub fn family(&self) -> anyhow::Result<Family> {
        self.tours.family(self.board, Kind::Closed)
    }
}

/// What is known of tours that are to be read.
#[derive(Clone, Debug, clap::Args)]
#[command(mut_arg("board", |board| board.help("Ranks by files [default: what the text shows]")))]
#[command(mut_arg("kind", |kind| kind.help("The kind of tour [default: closed if its ends are a move apart]")))]
pub struct ReadingOptions {
    #[command(flatten)]
    pub family: FamilyOptions,

    /// How the tours are written [default: whichever way makes a tour]
    #[arg(long, ignore_case = true, help_heading = "Family")]
    pub notation: Option<Notation>,
}

impl ReadingOptions {
    pub fn expectation(&self) -> anyhow::Result<Expectation> {
        let options = &self.family.tours;
        let board = options.board(self.family.board)?;
        Ok(Expectation {
            size: board.as_ref().map(Board::size),
            holes: board.map_or_else(|| options.holes.clone(), |board| board.holes().to_vec()),
            wrap: options.wrap.unwrap_or_default(),
            piece: options.piece.clone().unwrap_or_else(Piece::knight),
            kind: options.kind.or((!options.ends().are_free()).then_some(Kind::Open)),
            notation: self.notation,
        })
    }

    /// Just the options that say what the board and the piece are, and how tours are written.
    pub fn of_board(&self) -> Self {
        let tours = TourOptions {
            kind: None,
            from: None,
            to: None,
            symmetric: None,
            pattern: None,
            ..self.family.tours.clone()
        };
        Self { family: FamilyOptions { tours, ..self.family }, ..*self }
    }
}

/// Says why a family is empty, if a theorem does.
pub fn explain_if_empty(family: &Family) {
    if let Some(reason) = family.obstruction() {
        note!("There are no {family}: {reason}.");
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct Database {
    /// The catalogue [default: $TOURCAT_DB, or else tours.sqlite]
    #[arg(long, value_name = "PATH")]
    pub db: Option<PathBuf>,
}

impl Database {
    /// The catalogue that the user has named, by the option or by the environment.
    pub fn named(&self) -> Option<PathBuf> {
        self.db
            .clone()
            .or_else(|| std::env::var_os("TOURCAT_DB").filter(|path| !path.is_empty()).map(Into::into))
    }

    pub fn path(&self) -> PathBuf {
        self.named().unwrap_or_else(|| "tours.sqlite".into())
    }

    /// Opens the catalogue, and says so if it is only a part.
    pub fn open(&self) -> anyhow::Result<Catalogue> {
        let catalogue = Catalogue::open(&self.path())?;
        if !catalogue.record().is_complete() {
            note!(
                "Note: {} is partial. It holds only {}.",
                catalogue.path().display(),
                catalogue.record().title()
            );
        }
        Ok(catalogue)
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct Destination {
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl Destination {
    pub fn open(&self) -> anyhow::Result<Output> {
        Ok(self.path()?.map_or_else(Output::stdout, Output::create)?)
    }

    /// Opens the destination, and finishes it if `write` succeeds.
    pub fn write<T>(&self, write: impl FnOnce(&mut Output) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let mut output = self.open()?;
        let result = write(&mut output)?;
        // The inputs may have been read meanwhile.
        self.path()?;
        output.finish()?;
        Ok(result)
    }

    fn path(&self) -> anyhow::Result<Option<&Path>> {
        match self.output.as_deref().filter(|&path| path != "-") {
            Some(path) if input::was_read(path) => {
                bail!(
                    "cannot write {}: it is an input of this command, so choose another name",
                    input::name(path)
                )
            }
            path => Ok(path),
        }
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct TableOptions {
    /// How to write the table
    #[arg(long, ignore_case = true, default_value_t)]
    pub format: Format,

    #[command(flatten)]
    pub destination: Destination,
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct FilterOptions {
    /// Only tours with one of these classes of symmetry
    #[arg(long, ignore_case = true, value_name = "CLASSES", value_delimiter = ',')]
    symmetry: Vec<SymmetryClass>,

    /// Only tours with one of these numbers of slants, as in 4,12
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',')]
    slants: Vec<u32>,

    /// Only tours with one of these codes of central angles, as in af/bg; c/g is short for cc/gg, and a for aa/aa
    #[arg(long, value_name = "CODES", value_delimiter = ',')]
    angles: Vec<AngleCode>,

    /// Only tours that meet this condition in SQL
    #[arg(long = "where", value_name = "SQL", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    condition: Option<String>,

    /// At most this many tours
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
}

impl FilterOptions {
    pub fn filter(&self) -> Filter {
        let Self { symmetry, slants, angles, condition, limit } = self.clone();
        Filter { symmetry, slants, angles, condition, limit }
    }
}
