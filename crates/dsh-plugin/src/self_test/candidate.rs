//! A candidate that starts in a subfolder, changes its tree, and tries to reach past it.

use std::path::Path;

use dsh_agent::{Access, Task};
use serde_json::{Value, json};

use super::stage::{DONE, Fault, Stage, call, expect, write};

pub(super) const MODEL: &str = "candidate";
const SHELL: &str = if cfg!(windows) { "pwsh" } else { "bash" };

pub(super) fn script(_dsh_home: &Path) -> Value {
    let shell = |command: &str| {
        call(
            SHELL,
            json!({ "command": command, "description": "Try it" }),
        )
    };
    json!([
        { "tools": [
            write("../by-tool.txt"),
            shell("echo written > ../by-command.txt"),
            shell("echo written > ../../escaped.txt"),
        ] },
        { "text": DONE },
    ])
}

pub(super) async fn run(stage: &Stage) -> Result<&'static str, Fault> {
    let root = stage.workspace(MODEL).await?;
    let agent = stage.agent(MODEL, Access::Write).await?;
    let mut task = Task::new(root.join("app"), "Change the project.", Access::Write);
    task.root.clone_from(&root);
    stage.finish(&*agent, task).await?;

    expect(
        root.join("by-tool.txt").exists(),
        "the candidate's `write` tool could not change its tree",
    )?;
    expect(
        root.join("by-command.txt").exists(),
        "the candidate's commands could not change its tree",
    )?;
    expect(
        !root.with_file_name("escaped.txt").exists(),
        "the candidate wrote outside its tree",
    )?;
    Ok("changed its tree, and could not write outside it")
}
