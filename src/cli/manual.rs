use std::io::Write;
use std::path::PathBuf;

use clap_complete::{Generator, Shell};

use super::Status;
use super::terminal::note;
use tourcat::output::Output;

/// Write the man pages and the shell completions
///
/// They go where man, bash, zsh and fish look for them under a share folder.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tourcat manual -o share")]
pub struct Args {
    /// The share folder, such as ~/.local/share
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        let save = |folder: &str, name: &str, write: &dyn Fn(&mut dyn Write) -> std::io::Result<()>| {
            Output::folder(&self.output.join(folder))?;
            let mut out = Output::create(&self.output.join(folder).join(name))?;
            write(&mut out).and_then(|()| out.finish())
        };
        let command = super::command();
        for page in
            [&command].into_iter().chain(command.get_subcommands()).cloned().map(clap_mangen::Man::new)
        {
            save("man/man1", &page.get_filename(), &|out| page.render(out))?;
        }
        for (shell, folder) in [
            (Shell::Bash, "bash-completion/completions"),
            (Shell::Zsh, "zsh/site-functions"),
            (Shell::Fish, "fish/vendor_completions.d"),
        ] {
            save(folder, &shell.file_name("tourcat"), &|out| shell.try_generate(&command, out))?;
        }
        note!("Wrote man pages, and completions for bash, zsh and fish, under {}.", self.output.display());
        Ok(Status::Done)
    }
}
