use tourcat::*;
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let g = |i: usize, d: &str| a.get(i).cloned().unwrap_or(d.to_string());
    let f = Family::new(
        board::Board::rectangle(a[1].parse().unwrap()).wrapped(g(4, "flat").parse().unwrap()),
        g(5, "knight").parse().unwrap(),
        g(2, "closed").parse().unwrap(),
    );
    let t = std::time::Instant::now();
    let c = count::Counter { distinct: g(3, "") == "d", ..Default::default() };
    if let Ok(by) = g(3, "").parse() {
        println!("{:?}", c.census(&f, by));
    } else {
        print!("{f} {:?}", c.count(&f));
    }
    println!(" {:?}", t.elapsed());
}
