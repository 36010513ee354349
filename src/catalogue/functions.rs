//! The mathematical functions of the `sqlite3` program, which the bundled library leaves out.

use rusqlite::Connection;
use rusqlite::functions::FunctionFlags;

pub(super) fn add(connection: &Connection) -> rusqlite::Result<()> {
    type Function = fn([f64; 2]) -> f64;
    let functions: [(&str, i32, Function); 13] = [
        ("sqrt", 1, |[x, _]| x.sqrt()),
        ("exp", 1, |[x, _]| x.exp()),
        ("ln", 1, |[x, _]| x.ln()),
        ("log", 1, |[x, _]| x.log10()),
        ("log", 2, |[base, x]| x.log(base)),
        ("log10", 1, |[x, _]| x.log10()),
        ("log2", 1, |[x, _]| x.log2()),
        ("pow", 2, |[x, y]| x.powf(y)),
        ("power", 2, |[x, y]| x.powf(y)),
        ("floor", 1, |[x, _]| x.floor()),
        ("ceil", 1, |[x, _]| x.ceil()),
        ("ceiling", 1, |[x, _]| x.ceil()),
        ("pi", 0, |_| std::f64::consts::PI),
    ];
    functions.into_iter().try_for_each(|(name, arguments, function)| {
        connection.create_scalar_function(
            name,
            arguments,
            FunctionFlags::SQLITE_DETERMINISTIC | FunctionFlags::SQLITE_INNOCUOUS,
            move |call| {
                let [x, y] = [0, 1]
                    .map(|place| if place < call.len() { call.get::<f64>(place).ok() } else { Some(0.0) });
                Ok(x.zip(y).map(|(x, y)| function([x, y])))
            },
        )
    })
}
