//! `dshx completions`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::context::Context;
use crate::exit::Exit;

/// Print a script that completes dshx's commands and flags in your shell
///
/// For bash, add `source <(dshx completions bash)` to ~/.bashrc; for zsh, the same with `zsh` to
/// ~/.zshrc, after compinit. For fish, save it as ~/.config/fish/completions/dshx.fish.
#[derive(clap::Args)]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "dshx", &mut script);
    let script = String::from_utf8_lossy(&script);
    context.emit(
        &serde_json::json!({ "shell": args.shell.to_string(), "script": script }),
        || &script,
    )?;
    Ok(Exit::Done)
}
