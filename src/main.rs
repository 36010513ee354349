use std::time::Instant;
use tourcat::*;
fn main() {
    let t = Instant::now();
    let c = enumerate::angles::Cases::derive();
    println!(
        "{} {} {:?}",
        c.all().len(),
        c.all().iter().filter(|c| c.elimination.is_none()).count(),
        t.elapsed()
    );
    let t = Instant::now();
    println!("{:?} {:?}", c.search().count(&()), t.elapsed());
    let t = Instant::now();
    println!("{:?} {:?}", enumerate::slants::tours().len(), t.elapsed());
    let f = Family::knight("6x7".parse().unwrap(), Kind::Closed);
    for l in [enumerate::Listing::Distinct, enumerate::Listing::Diagrams] {
        let t = Instant::now();
        println!(
            "{:?} {:?}",
            Search::new(&f).unwrap().write(l, None, &mut std::io::sink(), &()),
            t.elapsed()
        );
    }
    let ts = Search::new(&f).unwrap().tours();
    let mut cl = classify::Classifier::new(&f);
    let t = Instant::now();
    println!("{:?} {:?}", ts.iter().map(|t| cl.classify(t).crossings.unwrap()).sum::<u64>(), t.elapsed());
}
