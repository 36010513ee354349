use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use super::options::{Database, Destination, FilterOptions, ReadingOptions};
use super::source::{Chosen, Source};
use super::{Status, input, usage};
use crate::catalogue::Filter;
use crate::classify::Classifier;
use crate::draw::{self, DrawError, Form, Layout, Mark, Scene, Style};

/// Draw tours as SVG, PNG or TikZ, singly or as a sheet
///
/// The extension of --output chooses the format: .svg, .png, or .tex or .tikz. Standard output gets SVG.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  tourcat draw 5 --mark slants,angles -o five.png\n  tourcat draw --symmetry binary -o binary.tex\n  tourcat solve --board 4x16 --wrap cylinder | tourcat draw --wrap cylinder --ring -o ring.svg"
)]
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

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        let encode = encoder(self.destination.output.as_deref())?;
        let chosen = self.chosen()?;
        ensure!(!chosen.is_empty(), "no tour matches the filters, so nothing was drawn");
        let cells: usize = chosen.iter().map(|one| one.tour.size().area()).sum();
        ensure!(
            chosen.len() as u64 <= MAX_TOURS && cells <= MAX_CELLS,
            "a picture has at most {MAX_TOURS} tours and {MAX_CELLS} cells: draw fewer"
        );

        let linked_from = self
            .linked_from
            .as_ref()
            .map(|source| source.one(&self.database, &self.reading.for_linking()))
            .transpose()?;
        let layout = if self.ring { Layout::Ring } else { Layout::Rectangle };
        let style = Style {
            form: self.form,
            marks: self.mark.clone(),
            layout,
            linked_from: linked_from.map(|chosen| chosen.tour),
        };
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
        self.destination.write(|out| Ok(out.write_all(&bytes)?))?;
        Ok(Status::Done)
    }

    fn chosen(&self) -> anyhow::Result<Vec<Chosen>> {
        let filter = self.filter.filter();
        match (self.tours.is_empty(), filter == Filter::default()) {
            (false, false) => usage("name the tours or filter the catalogue, but not both"),
            (false, true) => Source::all(&self.tours, &self.database, &self.reading),
            (true, true) if std::io::stdin().is_terminal() => {
                usage("say which tours to draw: numbers, ids, files, or filters such as --symmetry binary")
            }
            (true, true) => Source::all(&[Source::File(input::STDIN.into())], &self.database, &self.reading),
            (true, false) => {
                let catalogue = self.database.open()?;
                match catalogue.count(&filter)? {
                    ..=MAX_TOURS => Ok(Chosen::from_catalogue(&catalogue, &filter)?),
                    count => bail!(
                        "a sheet has at most {MAX_TOURS} tours, and the filters choose {count}: narrow them, or add --limit"
                    ),
                }
            }
        }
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
