//! Claude Code rewrites its settings file while it runs, so only its own command changes it.

use std::path::Path;
use std::time::Duration;

use dsh_agent::process::Process;
use dsh_agent::{CancellationToken, Environment};
use dsh_words::{AgentFact, McpFact, Message};
use serde_json::{Value, json};

use super::{ARGUMENTS, NAME, invalid, read, require_ours};
use crate::Settings;

const PATIENCE: Duration = Duration::from_secs(120);

/// Makes the entry start `program`, or with `None` removes it. Returns whether anything changed.
pub(super) async fn change(
    file: &Path,
    program: Option<&str>,
    settings: &Settings,
    environment: &Environment,
) -> Result<bool, Message> {
    let old = entry_in(file)?;
    let mut new = json!({ "type": "stdio", "command": program, "args": ARGUMENTS });
    if let Some(old) = &old {
        let arguments = old["args"].as_array().map_or(&[][..], Vec::as_slice);
        let start = require_ours(file, arguments.iter().map(Value::as_str))?;
        new = old.clone();
        (new["command"], new["args"]) = (program.into(), arguments[start..].into());
    }
    let new = program.map(|_| new);
    if old == new {
        return Ok(false);
    }
    let wanted = settings
        .programs
        .claude
        .as_deref()
        .unwrap_or("claude".as_ref());
    let claude = environment
        .find(wanted)
        .ok_or_else(|| AgentFact::NotFound {
            name: "Claude Code".into(),
            wanted: wanted.display().to_string(),
            package: "@anthropic-ai/claude-code".into(),
            program: "claude".into(),
        })?;
    if old.is_some() {
        run(&claude, "remove", None).await?;
    }
    if new.is_some()
        && let Err(error) = run(&claude, "add-json", new.as_ref()).await
    {
        if old.is_some() {
            run(&claude, "add-json", old.as_ref()).await?;
        }
        return Err(error);
    }
    Ok(true)
}

/// Claude Code would replace a file that it cannot read, so that is refused here.
fn entry_in(file: &Path) -> Result<Option<Value>, Message> {
    let text = read(file)?;
    let text = text.trim_start_matches('\u{feff}').trim();
    if text.is_empty() {
        return Ok(None);
    }
    let settings: Value = serde_json::from_str(text).map_err(|error| invalid(file, &error))?;
    Ok(settings["mcpServers"].get(NAME).cloned())
}

async fn run(claude: &Path, action: &str, entry: Option<&Value>) -> Result<(), Message> {
    let process = Process::new(claude)
        .args(["mcp", action, "--scope", "user", NAME])
        .args(entry.map(Value::to_string));
    let output = process
        .interleaved()
        .timeout(PATIENCE)
        .run(&CancellationToken::new())
        .await;
    let output = match output {
        Ok(output) if output.succeeded() => return Ok(()),
        Ok(output) => output.explain(&output.stdout.last_lines(5)),
        Err(error) => error.to_string(),
    };
    let program = claude.display().to_string();
    Err(McpFact::HostRefused { program, output }.into())
}
