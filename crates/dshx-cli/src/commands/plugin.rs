use std::ffi::OsString;

use anyhow::{Context as _, Result};
use dsh_plugin::Profile;
use serde_json::json;

use crate::context::{Context, cancel_on_signal};
use crate::exit::Exit;
use crate::terminal;

/// Add dshx to DeepSeek Harness as a plugin, or remove it
#[derive(clap::Args)]
pub struct Args {
    /// The DSH profile: web, desktop, headless, sdk or one of your own
    #[arg(long, global = true, default_value = "web")]
    profile: String,
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Install or update the plugin, after a self-test on a new DSH; settings and history are kept
    Install,
    /// Remove the plugin; settings, history and sessions are kept
    Remove,
    /// Start DSH Web, with the fix that its PyPI build needs
    Web {
        /// Passed on to DSH, such as --port 8080
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// The sidecar that the plugin starts: JSON-RPC on stdin and stdout
    #[command(hide = true)]
    Serve,
}

pub async fn run(
    context: &Context,
    Args {
        profile: name,
        action,
    }: Args,
) -> Result<Exit> {
    let profile = || anyhow::Ok(Profile::new(&name, &context.home, &context.settings()?)?);
    match action {
        Action::Install => {
            let announce = |version: &str| {
                terminal::note(format_args!(
                    "Trying the plugin on DSH {version} first, with a scripted model…"
                ));
            };
            let installed = profile()?.install(&cancel_on_signal()?, announce).await?;
            let steps = installed.self_test.iter().flat_map(|report| &report.steps);
            for step in steps.filter(|step| !step.passed) {
                let (name, message) = (step.step.name(), &step.message);
                terminal::warn(format_args!("the self-test's {name} failed: {message}"));
            }
            let check = format!("`dshx doctor --profile {name}` checks that the plugin loads");
            let next = match name.as_str() {
                "web" => format!("Start or restart DSH Web with `dshx plugin web`; {check}"),
                Profile::DESKTOP => "Start DSH Desktop; its plugin manager lists dshx".into(),
                _ => format!("Restart DSH; {check}"),
            };
            let mut fields = json!(installed);
            fields["profile"] = json!(name);
            context.emit(&fields, || {
                format!("Installed dshx in the {name} profile.\n{next}.")
            })?;
        }
        Action::Remove => {
            let removed = profile()?.remove().await?;
            context.emit(
                &json!({ "profile": name, "removed": removed }),
                || match removed {
                    true => format!(
                        "Removed dshx from the {name} profile. Settings and history stay in {}.",
                        context.home.state().display()
                    ),
                    false => format!("dshx is not installed in the {name} profile."),
                },
            )?;
        }
        Action::Web { arguments } => {
            let ended = dsh_agent::process::hand_over(&mut profile()?.launcher(&arguments)?);
            if !ended.context("cannot start DSH")?.success() {
                return Ok(Exit::Failed);
            }
        }
        Action::Serve => {
            let (input, output) = (tokio::io::stdin(), tokio::io::stdout());
            dsh_plugin::serve(context.home.clone(), input, output, cancel_on_signal()?).await;
        }
    }
    Ok(Exit::Done)
}
