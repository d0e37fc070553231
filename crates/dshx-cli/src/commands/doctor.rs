use anyhow::{Result, ensure};
use dshx_app::doctor::{Diagnosis, Finding, Status};

use crate::context::{Context, cancel_on_signal};
use crate::exit::Exit;

/// Check git, the settings, the sandbox, DSH, Claude Code and Codex; no model is paid
#[derive(clap::Args)]
pub struct Args {
    /// Also boot this DSH profile, to see whether the dshx plugin loads in it
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Also run a chat with the plugin, a candidate, an expert and the advisor on your DSH,
    /// against a scripted model. Needs no key, and leaves nothing behind. Done unasked on a DSH
    /// that dshx was not tested with
    #[arg(long)]
    self_test: bool,
}

pub async fn run(context: &Context, args: Args) -> Result<Exit> {
    let mut diagnosis = Diagnosis::of(&context.app()).await;
    if let Some(name) = &args.profile {
        let findings = dsh_plugin::check_profile(name, &context.home, diagnosis.settings()).await;
        diagnosis.add(findings);
    }
    if args.self_test || diagnosis.needs_self_test() {
        let cancel = cancel_on_signal()?;
        diagnosis.run_self_test(&cancel).await;
        ensure!(!cancel.is_cancelled(), "the self-test was stopped");
    }
    context.emit(&diagnosis.to_json(), || {
        diagnosis.findings().map(line).collect::<String>()
    })?;
    Ok(if diagnosis.is_ok() {
        Exit::Done
    } else {
        Exit::Failed
    })
}

fn line(finding: Finding) -> String {
    let status = match finding.status {
        Status::Ok => "ok",
        Status::Warning => "warning",
        Status::Failed => "FAILED",
    };
    let message = finding.message.replace('\n', &format!("\n{:20}", ""));
    format!("{status:8}{:12}{message}\n", finding.name)
}
