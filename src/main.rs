//! The `tourcat` command.

fn main() -> std::process::ExitCode {
    tourcat::cli::main()
}
