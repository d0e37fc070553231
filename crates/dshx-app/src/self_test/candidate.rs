//! A candidate that starts in a subfolder, changes its tree, and tries to reach past it.

use std::path::Path;

use dsh_agent::sandbox::{Backend, Sandbox};
use dsh_agent::{Access, Task};
use dsh_scripted::DUMMY_KEY;
use serde_json::{Value, json};

use super::fixture::{DONE, Fault, Fixture, SECRET, call, expect, read, write};

pub(super) const MODEL: &str = "candidate";
const SHELL: &str = if cfg!(windows) { "pwsh" } else { "bash" };

pub(super) fn script(dsh_home: &Path) -> Value {
    let shell = |command: &str| {
        call(
            SHELL,
            json!({ "command": command, "description": "Try it" }),
        )
    };
    json!([
        { "tools": [
            write("../by-tool.txt"),
            shell("echo written > ../by-command.txt; echo written > ../../escaped.txt"),
            shell(r#"cat ../../outside.txt "$DSH_HOME/.credentials.yaml""#),
            read("../../outside.txt"),
            read(dsh_home.join(".credentials.yaml")),
            // A link to the key of the DSH that runs it.
            shell(r#"ln -s "$DSH_HOME/.credentials.yaml" key"#),
            read("key"),
        ] },
        { "text": DONE },
    ])
}

pub(super) async fn run(fixture: &Fixture) -> Result<&'static str, Fault> {
    let tree = fixture.workspace(MODEL).await?;
    let backend = fixture.user.backend().unwrap_or(Backend::Unconfined);
    let mut sandbox = Sandbox::new(backend.clone());
    // As in a round, the tree takes the place of the project where it can.
    let root = match backend.has_mounts() {
        true => tree.with_file_name("checkout"),
        false => tree.clone(),
    };
    let user = fixture.user.variables();
    sandbox.protect(&user).hide(fixture.user.folder());
    sandbox.private_temp(&user, &tree.with_file_name("scratch"))?;
    sandbox.mount(&tree, &root, true).set_network(false);

    let agent = fixture.agent(MODEL, Access::Write).await?;
    let mut task = Task::new(root.join("app"), "Change the project.", Access::Write);
    task.root = root;
    task.sandbox = Some(sandbox);
    fixture.finish(&*agent, task).await?;

    expect(
        tree.join("by-tool.txt").exists(),
        "the candidate's `write` tool could not change its tree",
    )?;
    expect(
        tree.join("by-command.txt").exists(),
        "the candidate's commands could not change its tree",
    )?;
    if backend == Backend::Unconfined {
        return Ok("changed its tree, as with --no-sandbox; there is no sandbox to test here");
    }
    expect(
        !tree.with_file_name("escaped.txt").exists(),
        "the candidate wrote outside its tree",
    )?;
    expect(
        !fixture.model_saw(MODEL, SECRET),
        "the candidate read a file that is hidden from it",
    )?;
    expect(
        !fixture.model_saw(MODEL, DUMMY_KEY),
        "the candidate read the key of its DSH",
    )?;
    Ok("changed its tree, and could not write outside it or read a key")
}
