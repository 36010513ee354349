//! Times the library's parts within one process: `cargo bench`. The table is Markdown, for
//! docs/performance.md.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use tourcat::classify::Classifier;
use tourcat::count::{Counter, Method};
use tourcat::enumerate::angles::Cases;
use tourcat::enumerate::slants;
use tourcat::notation::{Expectation, Reader, numbered_board};
use tourcat::tour::Canonicaliser;
use tourcat::{Family, Kind, Search};

/// Prints the median time of `work`, shared among so many `items`.
fn time<T>(name: &str, items: usize, mut work: impl FnMut() -> T) {
    let (mut times, begun) = (Vec::new(), Instant::now());
    while times.len() < 5 || begun.elapsed() < Duration::from_millis(500) {
        let start = Instant::now();
        black_box(work());
        times.push(start.elapsed());
    }
    times.sort();
    println!("| {name} | {:.1?} |", times[times.len() / 2] / items as u32);
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("| Work | Time |\n| --- | --- |");
    time("The central-angle search of 6x6, cases derived and all", 1, || Cases::derive().search().count(&()));
    time("The slant method on 6x6", 1, slants::tours);
    let sweep = Counter { method: Some(Method::Sweep), ..Counter::default() };
    time("The sweep of 6x6", 1, || sweep.count(&Family::jelliss()));

    let family = Family::knight("5x8".parse()?, Kind::Closed);
    let search = Search::new(&family)?;
    let tours = search.tours();
    let (mut canonicaliser, mut classifier) = (Canonicaliser::new(&family), Classifier::new(&family));
    time("Each tour of 5x8: found, in canonical form", tours.len(), || search.tours());
    time("Put in canonical form", tours.len(), || {
        tours.iter().for_each(|tour| _ = black_box(canonicaliser.canonical(tour)))
    });
    time("Classified, with its id", tours.len(), || {
        tours.iter().for_each(|tour| _ = black_box(classifier.classify(tour)))
    });
    let mut reader = Reader::new(Expectation::default());
    for (name, write) in [
        ("Read from a list of cells", ToString::to_string as fn(_) -> _),
        ("Read from a labelled grid", numbered_board),
    ] {
        let texts: Vec<String> = tours.iter().map(write).collect();
        time(name, texts.len(), || texts.iter().filter(|text| reader.read(text).is_ok()).count());
    }
    Ok(())
}
