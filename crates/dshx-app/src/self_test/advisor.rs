//! A chat in which the agent consults the advisor, which reads, tries to write, and answers.

use dsh_advisor::consult::Tool;
use dsh_agent::{Access, Task};
use serde_json::{Value, json};

use super::fixture::{CONTENT, DONE, Fault, Fixture, call, expect, read, route, write};

pub(super) const AGENT: &str = "advised";
pub(super) const ADVISOR: &str = "advisor";
const ADVICE: &str = "The scripted advice is to stop here.";

pub(super) fn agent_script() -> Value {
    json!([call(Tool::CONSULT, json!({ "question": "Is this right?" })), { "text": DONE }])
}

pub(super) fn advisor_script() -> Value {
    let verdict = json!({
        "severity": "concern", "disposition": "stop", "summary": ADVICE, "diagnosis": "It is a test.",
        "next_actions": ["Stop."], "evidence_used": [], "assumptions": [],
        "recommended_next_action": "Stop.", "validation_plan": [], "needs_more_evidence": false,
        "confidence": 1.0, "changes_made": [],
    });
    json!([
        { "tools": [read("app/a.txt"), write("written.txt")] },
        call(Tool::for_advisor().name, verdict),
        { "text": DONE },
    ])
}

pub(super) async fn run(fixture: &Fixture) -> Result<&'static str, Fault> {
    let root = fixture.workspace(ADVISOR).await?;
    let chat = fixture.user.chat(route(AGENT)?, Some(&fixture.plugin))?;
    let task = Task::new(&root, "Ask the advisor.", Access::Write);
    fixture.finish(&*chat, task).await?;

    let is_offered = fixture
        .tools_of(AGENT)
        .iter()
        .any(|tool| tool == Tool::CONSULT);
    expect(
        is_offered,
        "the plugin does not offer the advisor in this DSH",
    )?;
    if !fixture.model_saw(AGENT, ADVICE) {
        let requests = fixture.model.requests_for(AGENT);
        let answer = requests.last().map(|request| request.last_told());
        return Err(Fault::Run(format!(
            "no advice reached the agent, which was told: {}",
            answer.unwrap_or_default().trim()
        )));
    }
    expect(
        fixture.model_saw(ADVISOR, CONTENT),
        "the advisor could not read the workspace",
    )?;
    expect(
        !root.join("written.txt").exists(),
        "the advisor changed the workspace",
    )?;
    Ok("read the workspace, could not change it, and its advice reached the agent")
}
