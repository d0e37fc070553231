use std::path::PathBuf;

use anyhow::{Context as _, Result, bail};
use dshx_app::mcp::{self, ProjectTrust};
use serde_json::json;

use crate::context::{Context, cancel_on_signal, current_folder};
use crate::exit::Exit;
use crate::terminal;

/// Offer experts and comparisons to Claude Code, Codex or any MCP client
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Serve the Model Context Protocol on stdin and stdout; a host starts this
    Serve {
        /// The project, for a host that does not start its servers there [default: this folder]
        #[arg(long, value_name = "FOLDER")]
        project: Option<PathBuf>,
    },
    /// Register the server with a host, for all your projects
    Install { host: Host },
    /// Take it out of the host's settings; your records are kept
    Remove { host: Host },
    /// Let comparisons that a host starts in this folder use the commands in dshx.toml
    Trust {
        /// Allow them without asking
        #[arg(short, long)]
        yes: bool,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Host {
    Claude,
    Codex,
}

impl From<Host> for mcp::Host {
    fn from(host: Host) -> Self {
        match host {
            Host::Claude => Self::Claude,
            Host::Codex => Self::Codex,
        }
    }
}

pub async fn run(context: &Context, args: Args) -> Result<Exit> {
    match args.action {
        Action::Serve { project } => {
            let folder = project.map_or_else(current_folder, Ok)?;
            let real = dunce::canonicalize(&folder).ok().filter(|it| it.is_dir());
            let real = real.with_context(|| format!("{} is not a folder", folder.display()))?;
            let (input, output) = (tokio::io::stdin(), tokio::io::stdout());
            mcp::serve(context.app(), real, input, output, cancel_on_signal()?).await;
        }
        Action::Install { host } => {
            let (host, program) = (mcp::Host::from(host), std::env::current_exe()?);
            let done = host.install(&program, &context.settings()?).await?;
            done.warnings.iter().for_each(terminal::warn);
            let file = done.file.display();
            context.emit(&done, || match done.changed {
                true => format!("Registered dshx in {file}.\nRestart {host}, and ask it for a second opinion from dshx."),
                false => format!("dshx is already registered in {file}."),
            })?;
        }
        Action::Remove { host } => {
            let done = mcp::Host::from(host)
                .remove(&context.settings().unwrap_or_default())
                .await?;
            let file = done.file.display();
            context.emit(&done, || match done.changed {
                true => format!("Removed dshx from {file}."),
                false => format!("dshx is not registered in {file}."),
            })?;
        }
        Action::Trust { yes } => trust(context, yes).await?,
    }
    Ok(Exit::Done)
}

async fn trust(context: &Context, is_agreed: bool) -> Result<()> {
    let file = ProjectTrust::load(&context.home, &dunce::canonicalize(current_folder()?)?)?;
    let Some(commands) = file.unconfirmed()? else {
        return context.emit(
            &json!({ "allowed": null }),
            || "There is nothing new to allow here.",
        );
    };
    // Quoted, so that no line break or escape code can hide a part of a command.
    terminal::note("dshx.toml asks for:");
    for (name, command) in [("setup", &commands.setup), ("check", &commands.check)] {
        command
            .iter()
            .for_each(|it| terminal::note(format_args!("  {name} = {it:?}")));
    }
    if !commands.copy.is_empty() {
        terminal::note(format_args!("  copy = {:?}", commands.copy));
    }
    if !is_agreed && !terminal::confirm("Allow that?", &cancel_on_signal()?).await {
        bail!("nothing was allowed; without a terminal, pass --yes");
    }
    file.confirm(commands.clone())?;
    context.emit(
        &json!({ "allowed": commands }),
        || "Allowed in this folder, until that text changes.",
    )
}
