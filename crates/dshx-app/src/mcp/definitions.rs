//! The tools as a host is offered them. Every word here is paid for in each of the host's requests.

use dsh_consult::tools::{EXPERT, PANEL};
use dsh_evidence::text;
use serde_json::{Value, json};

use crate::Settings;
use crate::tools::{self, Definition};

pub(super) const START: &str = "compare_start";
pub(super) const DIFF: &str = "compare_diff";
pub(super) const WAIT: &str = "wait";
pub(super) const CANCEL: &str = "cancel";
/// The plugin knows where a session's work began, but a host must say so.
pub(super) const BASE: &str = "base";
pub(super) const ALL: [&str; 6] = [EXPERT, PANEL, START, WAIT, DIFF, CANCEL];

/// The user's roles and agents are listed in descriptions, and there can be any number of them.
const LONGEST_DESCRIPTION: usize = 1_200;
const MOST_NAMES: usize = 12;

pub(super) fn list(settings: &Settings) -> Vec<Value> {
    let mut offered = tools::for_consultation(settings);
    offered.retain(|tool| ALL.contains(&tool.name));
    for tool in &mut offered {
        // `context` does its job in a fifth of the words. A call that has one is still understood.
        if let Some(properties) = tool.parameters["properties"].as_object_mut() {
            properties.shift_remove("brief");
            let base = "A reviewer gets the uncommitted diff. For committed work, name the branch or commit that it starts from.";
            properties.insert(
                BASE.into(),
                json!({ "type": "string", "description": base }),
            );
        }
    }
    offered.extend(for_comparison(settings));
    offered.into_iter().map(describe).collect()
}

fn describe(tool: Definition) -> Value {
    // Hosts ask the user before a tool that may destroy something. None of these changes the project.
    let hints = match tool.name {
        START | CANCEL => json!({ "destructiveHint": false, "openWorldHint": false }),
        _ => json!({ "readOnlyHint": true }),
    };
    json!({
        "name": tool.name,
        "description": text::unmasked_ends(&tool.description, LONGEST_DESCRIPTION),
        "inputSchema": tool.parameters,
        "annotations": hints,
    })
}

fn for_comparison(settings: &Settings) -> [Definition; 4] {
    let define = |name, description: &str, properties: Value, required: &[&str]| Definition {
        name,
        description: description.into(),
        parameters: json!({
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": false,
        }),
        is_parallel: true,
    };
    let text = |description: &str| json!({ "type": "string", "description": description });
    let id = json!({ "type": "string" });
    let mut agents = "2 to 8 of: PROVIDER/MODEL, claude[:MODEL], codex[:MODEL], opencode[:MODEL], \
                      qwen[:MODEL], gemini[:MODEL]"
        .to_owned();
    agents.extend(
        settings
            .agents
            .keys()
            .take(MOST_NAMES)
            .map(|name| format!(", {name}")),
    );
    agents.push('.');
    let mut required = vec!["prompt"];
    if settings.mcp.candidates.is_empty() {
        required.push("agents");
    } else {
        agents += " Leave it out for the user's own choice.";
    }
    [
        define(
            START,
            "Have several coding agents do one task, each in a sandboxed copy of this project as it is now, \
             and rank them by the project's check. It takes minutes and costs money, so use it when the user \
             asks for a comparison. Returns an id for `wait`. Only the user can adopt a result.",
            json!({
                "prompt": text("The whole task. The agents cannot see this conversation."),
                "agents": { "type": "array", "items": { "type": "string" }, "description": agents },
            }),
            &required,
        ),
        define(
            WAIT,
            "Get the result of a comparison or consultation. While `state` is \"running\", call it again.",
            json!({ "id": id, "seconds": { "type": "integer", "description": "Return after this long at most." } }),
            &["id"],
        ),
        define(
            DIFF,
            "Read what a candidate of a comparison changed.",
            json!({ "id": id, "label": text("The candidate."), "path": text("Only this file.") }),
            &["id", "label"],
        ),
        define(
            CANCEL,
            "Stop a comparison or consultation. What candidates have done is kept.",
            json!({ "id": id }),
            &["id"],
        ),
    ]
}
