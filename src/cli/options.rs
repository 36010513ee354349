//! Options that several commands share.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, bail};
use clap::builder::NonEmptyStringValueParser;

use super::keyword::keyword;
use super::moves::MoveOptions;
use super::terminal::note;
use super::{input, usage};
use tourcat::board::{Board, Cell, Piece, Size, Wrap};
use tourcat::catalogue::{Catalogue, Filter};
use tourcat::classify::{AngleCode, SymmetryClass};
use tourcat::family::{Ends, Family, Kind, Pattern, Restrictions, Symmetric};
use tourcat::notation::{Expectation, Notation, Unfinished};
use tourcat::output::Output;
use tourcat::table::Format;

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

    /// The board of that map. A pipe can be read only once, so copies of the options share it.
    #[arg(skip)]
    mapped: Arc<OnceLock<Board>>,

    /// Which edges are joined [default: flat]
    #[arg(long, ignore_case = true, value_parser = keyword::<Wrap>())]
    pub wrap: Option<Wrap>,

    /// knight, camel, zebra, giraffe, wazir, fers, dabbaba, alfil, king, a leap A,B, or a sum such as wazir+knight [default: knight]
    #[arg(long)]
    pub piece: Option<Piece>,

    /// The kind of tour [default: closed, unless other options imply another]
    #[arg(long, ignore_case = true, value_parser = keyword::<Kind>())]
    pub kind: Option<Kind>,

    /// The cell at which open tours start
    #[arg(long, value_name = "CELL")]
    pub from: Option<String>,

    /// The cell at which open tours end
    #[arg(long, value_name = "CELL")]
    pub to: Option<String>,

    #[command(flatten)]
    pub moves: MoveOptions,

    /// Only tours with at least this symmetry
    #[arg(long, ignore_case = true, value_parser = keyword::<Symmetric>())]
    pub symmetric: Option<Symmetric>,

    /// Only pseudotours of this sort
    #[arg(long, ignore_case = true, value_parser = keyword::<Pattern>())]
    pub pattern: Option<Pattern>,
}

impl TourOptions {
    /// The board of `--shape`, or else one of this size, if there is either.
    fn board(&self, size: Option<Size>) -> anyhow::Result<Option<Board>> {
        let board = match &self.shape {
            Some(_) if let Some(board) = self.mapped.get() => Some(board.clone()),
            Some(path) => {
                let map = input::read_text(path, 4 * Size::MAX_AREA as u64)?;
                let board = Board::from_shape(&map).with_context(|| input::name(path))?;
                Some(self.mapped.get_or_init(|| board).clone())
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

    pub fn has_ends(&self) -> bool {
        self.from.is_some() || self.to.is_some()
    }

    pub fn ends(&self) -> anyhow::Result<Ends> {
        let cell = |name: &Option<String>| name.as_deref().map(str::parse).transpose().or_else(usage);
        Ok(Ends { from: cell(&self.from)?, to: cell(&self.to)? })
    }

    /// The kind, which is `usual` unless the options say otherwise.
    pub fn kind(&self, usual: Kind) -> Kind {
        self.kind.unwrap_or(match (self.has_ends(), self.pattern) {
            (true, _) => Kind::Open,
            (false, Some(_)) => Kind::Pseudo,
            (false, None) => usual,
        })
    }

    /// What is known of a tour on a board of this size.
    fn expectation(&self, size: Option<Size>) -> anyhow::Result<Expectation> {
        let board = self.board(size)?;
        Ok(Expectation {
            size: board.as_ref().map(Board::size),
            holes: board.map_or_else(|| self.holes.clone(), |board| board.holes().to_vec()),
            wrap: self.wrap.unwrap_or_default(),
            piece: self.piece.clone().unwrap_or_else(Piece::knight),
            kind: self.kind.or(self.has_ends().then_some(Kind::Open)),
            notation: None,
        })
    }

    /// The family on a board of this size, or that of a grid of moves, or 6x6.
    pub fn family(&self, size: Option<Size>, usual: Kind) -> anyhow::Result<Family> {
        let expected = self.expectation(size)?;
        let moves = self.moves.on_board(&expected)?;
        let shown = moves.iter().find_map(|moves| moves.size);
        if let Some((shown, size)) = shown.zip(expected.size).filter(|(shown, size)| shown != size) {
            return usage(format!("the grid of moves is {shown}, and the board is {size}"));
        }
        let size = expected.size.or(shown).unwrap_or(Family::jelliss().board().size());
        let board = Board::rectangle(size).wrapped(expected.wrap).without(expected.holes).or_else(usage)?;
        let family = Family::new(board, expected.piece, self.kind(usual)).with_ends(self.ends()?)?;
        Ok(family
            .with_restrictions(restrictions(moves))?
            .with_symmetry(self.symmetric)
            .with_pattern(self.pattern)?)
    }
}

fn restrictions([with, without]: &[Unfinished; 2]) -> Restrictions {
    Restrictions::new(with.moves.clone(), without.moves.clone())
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
    #[arg(long, ignore_case = true, help_heading = "Family", value_parser = keyword::<Notation>())]
    pub notation: Option<Notation>,
}

impl ReadingOptions {
    pub fn expectation(&self) -> anyhow::Result<Expectation> {
        Ok(Expectation { notation: self.notation, ..self.family.tours.expectation(self.family.board)? })
    }

    /// The required and the forbidden moves, as they were written.
    pub fn moves(&self) -> anyhow::Result<&[Unfinished; 2]> {
        self.family.tours.moves.on_board(&self.expectation()?)
    }

    pub fn restrictions(&self) -> anyhow::Result<Restrictions> {
        self.moves().map(restrictions)
    }

    /// Just the options that say what the board and the piece are, and how tours are written.
    pub fn of_board(&self) -> Self {
        let tours = TourOptions {
            kind: None,
            from: None,
            to: None,
            moves: MoveOptions::default(),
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
        self.finish(output).map(|()| result)
    }

    pub fn finish(&self, output: Output) -> anyhow::Result<()> {
        // The inputs may have been read meanwhile.
        self.path()?;
        Ok(output.finish()?)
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
    #[arg(long, ignore_case = true, default_value_t, value_parser = keyword::<Format>())]
    pub format: Format,

    #[command(flatten)]
    pub destination: Destination,
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct FilterOptions {
    /// Only tours with one of these classes of symmetry
    #[arg(long, ignore_case = true, value_name = "CLASSES", value_delimiter = ',', value_parser = keyword::<SymmetryClass>())]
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
