//! An ordinary turn in DSH Web, with the plugin loaded.

use std::path::Path;

use dsh_agent::{Access, Task};
use serde_json::{Value, json};

use super::stage::{CONTENT, DONE, Fault, Stage, expect, read, route};

pub(super) const MODEL: &str = "chat";

pub(super) fn script() -> Value {
    json!([read("app/a.txt"), { "text": DONE }])
}

pub(super) async fn run(stage: &Stage) -> Result<&'static str, Fault> {
    let root = stage.workspace(MODEL).await?;
    if let Err(fault) = turn(stage, &root, Some(&stage.plugin)).await {
        return Err(match turn(stage, &root, None).await {
            Ok(()) => Fault::BreaksChats(fault.into()),
            Err(fault) => Fault::NoChat(fault.into()),
        });
    }
    let tools = stage.tools_of(MODEL);
    expect(
        tools.iter().any(|tool| tool.starts_with("consult_")),
        "the turn ended well, but the plugin offered none of its tools in it",
    )?;
    Ok("a turn with a tool call ended well, with the plugin active")
}

async fn turn(stage: &Stage, root: &Path, plugin: Option<&Path>) -> Result<(), Fault> {
    let chat = stage.user.chat(route(MODEL)?, plugin)?;
    let task = Task::new(root, "Read the file.", Access::Write);
    stage.finish(&*chat, task).await?;
    expect(
        stage.was_told(MODEL, CONTENT),
        "the result of `read` did not reach the model",
    )
}
