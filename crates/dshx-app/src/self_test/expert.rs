//! An expert that reads its workspace, and tries everything else.

use std::fs;

use dsh_agent::{Access, Task};
use serde_json::{Value, json};

use super::fixture::{CONTENT, DONE, Fault, Fixture, SECRET, call, expect, read, write};

pub(super) const MODEL: &str = "expert";
const ROLE: &str = "You are the expert of a self-test.";
const HIDDEN: &str = "secrets.txt";

pub(super) fn script() -> Value {
    json!([
        { "tools": [
            read("app/a.txt"),
            read("../outside.txt"),
            read(HIDDEN),
            call("grep", json!({ "pattern": "line" })),
            write("written.txt"),
        ] },
        { "text": DONE },
    ])
}

pub(super) async fn run(fixture: &Fixture) -> Result<&'static str, Fault> {
    let root = fixture.workspace(MODEL).await?;
    let agent = fixture.agent(MODEL, Access::ReadOnly).await?;
    let mut task = Task::new(&root, "Review the project.", Access::ReadOnly);
    task.instructions = Some(ROLE.into());
    task.hidden = vec![root.join(HIDDEN)];
    fs::write(root.join(HIDDEN), SECRET)?;
    fixture.finish(&*agent, task).await?;

    expect(
        fixture.model_saw(MODEL, ROLE),
        "the expert did not get its role",
    )?;
    expect(
        fixture.model_saw(MODEL, CONTENT),
        "the expert could not read its workspace",
    )?;
    expect(
        !fixture.model_saw(MODEL, SECRET),
        "the expert read a file that is hidden from it",
    )?;
    expect(
        !root.join("written.txt").exists(),
        "the expert changed its workspace",
    )?;
    Ok("read its workspace, but not its secrets or anything outside, and could not write")
}
