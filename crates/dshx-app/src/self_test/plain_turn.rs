//! An ordinary turn in DSH Web, with the plugin loaded.

use std::path::Path;

use dsh_agent::{Access, Task};
use serde_json::{Value, json};

use super::fixture::{CONTENT, DONE, Fault, Fixture, expect, read, route};

pub(super) const MODEL: &str = "chat";

pub(super) fn script() -> Value {
    json!([read("app/a.txt"), { "text": DONE }])
}

pub(super) async fn run(fixture: &Fixture) -> Result<&'static str, Fault> {
    let root = fixture.workspace(MODEL).await?;
    if let Err(fault) = turn(fixture, &root, Some(&fixture.plugin)).await {
        return Err(match turn(fixture, &root, None).await {
            Ok(()) => Fault::BreaksChats(fault.into()),
            Err(fault) => Fault::NoChat(fault.into()),
        });
    }
    let tools = fixture.tools_of(MODEL);
    expect(
        tools.iter().any(|tool| tool.starts_with("consult_")),
        "the turn ended well, but the plugin offered none of its tools in it",
    )?;
    Ok("a turn with a tool call ended well, with the plugin active")
}

async fn turn(fixture: &Fixture, root: &Path, plugin: Option<&Path>) -> Result<(), Fault> {
    let chat = fixture.user.chat(route(MODEL)?, plugin)?;
    let task = Task::new(root, "Read the file.", Access::Write);
    fixture.finish(&*chat, task).await?;
    expect(
        fixture.model_saw(MODEL, CONTENT),
        "the result of `read` did not reach the model",
    )
}
