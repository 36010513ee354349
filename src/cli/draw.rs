use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use super::keyword::keyword;
use super::options::{Database, Destination, FilterOptions, ReadingOptions};
use super::source::{Chosen, Source};
use super::terminal::{Bar, note};
use super::{Status, input, usage};
use tourcat::board::Size;
use tourcat::catalogue::{Filter, Label};
use tourcat::classify::Classifier;
use tourcat::draw::{self, DrawError, Form, Layout, Mark, Scene, Style};
use tourcat::family::{Ends, Kind, Restrictions};
use tourcat::identify::Identifier;
use tourcat::machine;
use tourcat::notation::Unfinished;
use tourcat::words::{join, plural};

/// Draw tours as SVG, PNG or TikZ, singly or as a sheet
///
/// The extension of --output chooses the format: .svg, .png, or .tex or .tikz. Standard output gets SVG. An unfinished tour is drawn from its file, or from --with alone.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  tourcat draw 5 --mark slants,angles -o five.png\n  tourcat draw --symmetry binary -o binary.tex\n  tourcat solve --board 4x16 --wrap cylinder | tourcat draw --wrap cylinder --ring -o ring.svg"
)]
#[command(mut_arg("from", |from| from.help("The cell to number from: any cell of a circuit, or an end of an open tour")))]
#[command(mut_arg("to", |to| to.help("The cell that gets the last number")))]
pub struct Args {
    /// Numbers or ids in the catalogue, or files of tours [default: the filters' tours, or else standard input]
    #[arg(value_name = "NUMBER|ID|FILE")]
    tours: Vec<Source>,

    /// How to show the order of the cells
    #[arg(long, ignore_case = true, default_value_t, value_parser = keyword::<Form>())]
    form: Form,

    /// What to point out
    #[arg(long, ignore_case = true, value_name = "MARKS", value_delimiter = ',', value_parser = keyword::<Mark>())]
    mark: Vec<Mark>,

    /// Draw a cylinder as a ring
    #[arg(long)]
    ring: bool,

    /// Show the linkage polygon from this pseudotour or open tour, given as for `tourcat link`
    #[arg(long, value_name = "NAME|NUMBER|ID|FILE")]
    linked_from: Option<Source>,

    /// A caption for the whole picture
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    caption: Option<String>,

    /// How many tours to put side by side
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    columns: Option<u16>,

    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    database: Database,

    #[command(flatten)]
    filter: FilterOptions,

    #[command(flatten)]
    reading: ReadingOptions,
}

/// The most tours on a sheet, and the most cells in all.
const MAX_TOURS: u64 = 10_000;
const MAX_CELLS: usize = 4_000_000;
/// About what a cell with a number takes, in the scene and then as text.
const BYTES_A_CELL: usize = 500;

/// What a picture is of.
enum Subject {
    Tours(Vec<Chosen>),
    Unfinished(Unfinished),
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        let encode = encoder(self.destination.output.as_deref())?;
        let scene = match self.subject()? {
            Subject::Tours(chosen) => self.sheet(chosen)?,
            Subject::Unfinished(unfinished) => self.unfinished(&unfinished)?,
        };
        let spinner = Bar::spinner("drawing");
        let bytes = encode(&scene)?;
        drop(spinner);
        self.destination.write(|out| Ok(out.write_all(&bytes)?))?;
        Ok(Status::Done)
    }

    fn style(&self) -> anyhow::Result<Style> {
        let linked_from = self
            .linked_from
            .as_ref()
            .map(|source| source.one(&self.database, &self.reading.of_board()))
            .transpose()?;
        let layout = if self.ring { Layout::Ring } else { Layout::Rectangle };
        Ok(Style {
            form: self.form,
            marks: self.mark.clone(),
            layout,
            linked_from: linked_from.map(|chosen| chosen.tour),
        })
    }

    fn unfinished(&self, unfinished: &Unfinished) -> anyhow::Result<Scene> {
        let options = &self.reading.family.tours;
        if self.linked_from.is_some()
            || self.columns.is_some()
            || options.has_ends()
            || options.kind.is_some()
            || options.symmetric.is_some()
            || options.pattern.is_some()
        {
            return usage(
                "this tour is unfinished: leave out --linked-from, --columns, --kind, --from, --to, --symmetric and --pattern",
            );
        }
        // Cells alone do not show the board, which is then the least square that holds them, from 6x6 up.
        let far =
            unfinished.moves.as_flattened().iter().map(|cell| cell.file().max(cell.rank())).fold(5, u16::max);
        let size = self
            .reading
            .expectation()?
            .size
            .or(unfinished.size)
            .map_or_else(|| Size::new(usize::from(far) + 1, usize::from(far) + 1), Ok)?;
        ensure!(size.area() <= MAX_CELLS, "a picture has at most {MAX_CELLS} cells");
        machine::require_memory(BYTES_A_CELL * size.area())?;
        let family = options.family(Some(size), Kind::Open)?;
        let given = family.restrictions().clone();
        let moves =
            Restrictions::new([given.required(), &unfinished.moves].concat(), given.forbidden().to_vec());
        let picture =
            draw::unfinished(&family.with_restrictions(moves)?, &unfinished.numbers, &self.style()?)?;
        let key = if given.forbidden().is_empty() { "" } else { "Dotted moves are forbidden." };
        Ok(draw::sheet(vec![(picture, String::new())], None, self.caption.as_deref().unwrap_or(key)))
    }

    fn sheet(&self, mut chosen: Vec<Chosen>) -> anyhow::Result<Scene> {
        ensure!(!chosen.is_empty(), "no tour matches the filters, so nothing was drawn");
        let cells: usize = chosen.iter().map(|one| one.tour.size().area()).sum();
        ensure!(
            chosen.len() as u64 <= MAX_TOURS && cells <= MAX_CELLS,
            "a picture has at most {MAX_TOURS} tours and {MAX_CELLS} cells: draw fewer"
        );
        machine::require_memory(BYTES_A_CELL * cells)?;
        self.meet_requirements(&mut chosen)?;
        let style = self.style()?;
        let _spinner = Bar::spinner("drawing");
        let picture = |one: &Chosen| {
            let caption = match one.number {
                _ if chosen.len() == 1 => String::new(),
                Some(number) => draw::caption(number, &Classifier::new(&one.family).classify(&one.tour)),
                None => one.origin.clone(),
            };
            Ok((draw::diagram(&one.family, &one.tour, &style)?, caption))
        };
        let pictures = chosen.iter().map(picture).collect::<Result<_, DrawError>>()?;
        let key = if style.linked_from.is_some() {
            "Dotted moves are deleted, and thick ones inserted."
        } else {
            ""
        };
        Ok(draw::sheet(pictures, self.columns.map(usize::from), self.caption.as_deref().unwrap_or(key)))
    }

    fn subject(&self) -> anyhow::Result<Subject> {
        let moves_alone = || Ok(Subject::Unfinished(self.reading.moves()?[0].clone()));
        let has_moves = self.reading.family.tours.moves.are_given();
        let filter = self.filter.filter();
        let sources = match (self.tours.is_empty(), filter == Filter::default()) {
            (false, false) => return usage("name the tours or filter the catalogue, but not both"),
            (true, true) if has_moves && std::io::stdin().is_terminal() => return moves_alone(),
            (true, true) if std::io::stdin().is_terminal() => {
                return usage(
                    "say which tours to draw: numbers, ids, files, or filters such as --symmetry binary",
                );
            }
            (true, true) => vec![Source::File(input::STDIN.into())],
            _ => self.tours.clone(),
        };
        // Here the ends only say where the numbers begin, so they do not make a tour open.
        let mut reading = self.reading.of_board();
        reading.family.tours.kind = self.reading.family.tours.kind;
        let filtered = sources.is_empty().then_some(Source::Label(Label::Number(1)));
        let all: Vec<Source> = sources.iter().chain(&self.linked_from).chain(&filtered).cloned().collect();
        Source::refuse_idle_options(&all, &self.database, &reading)?;
        if let [Source::File(path)] = &sources[..] {
            // The moves may be on standard input too, and then they come first.
            self.reading.moves()?;
            let (text, expected) = (input::read_tours(path)?, reading.expectation()?);
            if has_moves && self.tours.is_empty() && text.trim().is_empty() {
                return moves_alone();
            }
            return Source::all_from(&sources, &self.database, &reading, |_| Ok(text.clone()))
                .map(Subject::Tours)
                .or_else(|fault| {
                    let unfinished = Unfinished::unless_finished(&text, &expected).ok_or(fault)?;
                    note!(
                        "Note: {} is an unfinished tour, of {}.",
                        input::name(path),
                        plural(unfinished.moves.len(), "move")
                    );
                    Ok(Subject::Unfinished(unfinished))
                });
        } else if !sources.is_empty() {
            return Source::all(&sources, &self.database, &reading).map(Subject::Tours);
        }
        let catalogue = self.database.open()?;
        match catalogue.count(&filter)? {
            ..=MAX_TOURS => Chosen::from_catalogue(&catalogue, &filter, &reading).map(Subject::Tours),
            count => bail!(
                "a sheet has at most {MAX_TOURS} tours, and the filters choose {count}: narrow them, or add --limit"
            ),
        }
    }

    /// Writes each tour between the cells that were asked for, and holds it to the other options.
    fn meet_requirements(&self, chosen: &mut [Chosen]) -> anyhow::Result<()> {
        let options = &self.reading.family.tours;
        let requirements = Identifier::requiring(Ends::default(), options.symmetric, options.pattern)
            .restricted(self.reading.restrictions()?);
        let ends = options.ends()?;
        for one in chosen {
            requirements
                .require(&one.family.whole(one.tour.kind()), &one.tour)
                .or_else(|why| usage(format!("{}: {why}", one.origin)))?;
            if !ends.are_free() {
                let Some(tour) = one.tour.between(ends) else {
                    let (cells, family) = (join(ends.cells(), " and "), &one.family);
                    return usage(format!(
                        "{}, one of the {family}, cannot begin or end at {cells}",
                        one.origin
                    ));
                };
                one.tour = tour;
            }
        }
        Ok(())
    }
}

type Encode = fn(&Scene) -> Result<Vec<u8>, DrawError>;

fn encoder(path: Option<&Path>) -> anyhow::Result<Encode> {
    let extension =
        path.map(PathBuf::from).and_then(|path| Some(path.extension()?.to_string_lossy().to_lowercase()));
    match extension.as_deref() {
        None | Some("svg") => Ok(|scene| Ok(scene.to_svg().into())),
        Some("png") => Ok(Scene::to_png),
        Some("tex" | "tikz") => Ok(|scene| Ok(scene.to_tikz()?.into())),
        Some(other) => {
            usage(format!("cannot draw to a .{other} file: end its name with .svg, .png, .tex or .tikz"))
        }
    }
}
