use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use super::options::{Database, Destination, FilterOptions, ReadingOptions};
use super::source::{Chosen, Source};
use super::terminal::Bar;
use super::{Status, input, usage};
use crate::catalogue::{Filter, Label};
use crate::classify::Classifier;
use crate::draw::{self, DrawError, Form, Layout, Mark, Scene, Style};
use crate::family::Ends;
use crate::identify::Identifier;
use crate::machine;
use crate::words::join;

/// Draw tours as SVG, PNG or TikZ, singly or as a sheet
///
/// The extension of --output chooses the format: .svg, .png, or .tex or .tikz. Standard output gets SVG.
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
    #[arg(long, ignore_case = true, default_value_t)]
    form: Form,

    /// What to point out
    #[arg(long, ignore_case = true, value_name = "MARKS", value_delimiter = ',')]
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

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        let encode = encoder(self.destination.output.as_deref())?;
        let mut chosen = self.chosen()?;
        ensure!(!chosen.is_empty(), "no tour matches the filters, so nothing was drawn");
        let cells: usize = chosen.iter().map(|one| one.tour.size().area()).sum();
        ensure!(
            chosen.len() as u64 <= MAX_TOURS && cells <= MAX_CELLS,
            "a picture has at most {MAX_TOURS} tours and {MAX_CELLS} cells: draw fewer"
        );
        machine::require_memory(BYTES_A_CELL * cells)?;
        self.meet_requirements(&mut chosen)?;

        let linked_from = self
            .linked_from
            .as_ref()
            .map(|source| source.one(&self.database, &self.reading.of_board()))
            .transpose()?;
        let layout = if self.ring { Layout::Ring } else { Layout::Rectangle };
        let style = Style {
            form: self.form,
            marks: self.mark.clone(),
            layout,
            linked_from: linked_from.map(|chosen| chosen.tour),
        };
        let spinner = Bar::spinner("drawing");
        let picture = |one: &Chosen| {
            let caption = match one.number {
                _ if chosen.len() == 1 => String::new(),
                Some(number) => draw::caption(number, &Classifier::new(&one.family).classify(&one.tour)),
                None => one.origin.clone(),
            };
            Ok((draw::diagram(&one.family, &one.tour, &style)?, caption))
        };
        let pictures = chosen.iter().map(picture).collect::<Result<_, DrawError>>().or_else(usage)?;
        let key = if style.linked_from.is_some() {
            "Dotted moves are deleted, and thick ones inserted."
        } else {
            ""
        };
        let bytes = encode(&draw::sheet(
            pictures,
            self.columns.map(usize::from),
            self.caption.as_deref().unwrap_or(key),
        ))?;
        drop(spinner);
        self.destination.write(|out| Ok(out.write_all(&bytes)?))?;
        Ok(Status::Done)
    }

    fn chosen(&self) -> anyhow::Result<Vec<Chosen>> {
        let filter = self.filter.filter();
        let sources = match (self.tours.is_empty(), filter == Filter::default()) {
            (false, false) => return usage("name the tours or filter the catalogue, but not both"),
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
        if !sources.is_empty() {
            return Source::all(&sources, &self.database, &reading);
        }
        let catalogue = self.database.open()?;
        match catalogue.count(&filter)? {
            ..=MAX_TOURS => Chosen::from_catalogue(&catalogue, &filter, &reading),
            count => bail!(
                "a sheet has at most {MAX_TOURS} tours, and the filters choose {count}: narrow them, or add --limit"
            ),
        }
    }

    /// Writes each tour between the cells that were asked for, and holds it to the other options.
    fn meet_requirements(&self, chosen: &mut [Chosen]) -> anyhow::Result<()> {
        let options = &self.reading.family.tours;
        let requirements = Identifier::requiring(Ends::default(), options.symmetric, options.pattern);
        for one in chosen {
            requirements
                .require(&one.family.whole(one.tour.kind()), &one.tour)
                .or_else(|why| usage(format!("{}: {why}", one.origin)))?;
            if !options.ends().are_free() {
                let Some(tour) = one.tour.between(options.ends()) else {
                    let (cells, family) = (join(options.ends().cells(), " and "), &one.family);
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
