//! `dshx consult` and its relatives on real Claude Code, Codex and DSH. Only the model is scripted.
#![cfg(unix)]

mod candidates;
mod confinement;
mod failures;
mod gate;
mod race;
mod revisions;

use std::path::Path;

use dshx_testkit::{DUMMY_KEY, ScriptedModel, TestHome, TestRepo};
use serde_json::{Value, json};

use crate::support::{Ran, dshx};

/// A model that Codex gives plain function tools.
pub const GPT: &str = "gpt-5.5";

pub fn review(verdict: &str, locations: &[&str]) -> Value {
    let finding = |location| json!({ "severity": "high", "location": location, "evidence": "It subtracts.", "impact": "Every sum is wrong.", "minimal_action": "Add." });
    let findings: Vec<Value> = locations.iter().map(finding).collect();
    json!({ "verdict": verdict, "summary": "The sum was examined.", "findings": findings, "checked_scope": ["sum.js"], "unknowns": [] })
}

/// The step in which Claude Code answers under a schema.
pub fn structured(answer: &Value) -> Value {
    json!({ "tool": "StructuredOutput", "input": answer })
}

/// The step in which the others do.
pub fn written(answer: &Value) -> Value {
    json!({ "text": answer.to_string() })
}

fn write(path: &Path, content: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, content).unwrap();
}

/// Saves a gateway in Codex's own settings, as its users do.
pub fn point_codex_at(home: &TestHome, url: &str, more: &str) {
    let config = format!(
        "model = '{GPT}'\nmodel_provider = 'gateway'\nanalytics.enabled = false\nfeedback.enabled = false\n\
         [model_providers.gateway]\nname = 'gateway'\nbase_url = '{url}/v1'\nwire_api = 'responses'\n\
         experimental_bearer_token = '{DUMMY_KEY}'\n{more}"
    );
    write(&home.path().join(".codex/config.toml"), config);
}

struct User {
    model: ScriptedModel,
    home: TestHome,
    repo: TestRepo,
}

impl User {
    fn new(script: Value) -> Self {
        let model = ScriptedModel::start(script);
        let home = TestHome::with_model(&model);
        point_codex_at(&home, model.url(), "");
        Self {
            model,
            home,
            repo: TestRepo::with_files([("sum.js", "export const sum = (a, b) => a + b\n")]),
        }
    }

    fn run(&self, args: &[&str]) -> Ran {
        dshx(&self.home, self.repo.path(), args)
    }

    fn set(&self, key: &str, value: &str) {
        self.run(&["config", "set", key, value]).exits(0);
    }

    /// All that a model was told, over all its requests.
    fn told(&self, model: &str) -> String {
        self.model
            .requests_for(model)
            .iter()
            .map(|request| request.text())
            .collect()
    }
}

#[test]
fn a_panel_mixes_vendors_and_each_member_sees_the_diff_and_the_last_check() {
    let user = User::new(json!({
        "c1": [structured(&review("revise", &["sum.js:1", "sum.js:90"]))],
        GPT: [written(&review("revise", &["sum.js:1"]))],
        "m1": [written(&review("pass", &[]))],
    }));
    let check = "echo $((40 + 2)) assertions failed; exit 1";
    user.run(&[
        "compare", "Fix it", "-a", "cmd:true", "-a", "cmd:true", "--check", check,
    ])
    .exits(3);
    user.repo
        .write("sum.js", "export const sum = (a, b) => a - b\n");
    user.repo.write("lib/fresh.js", "// never staged\n");
    user.set("prices.scripted/m1", "{ input = 1, output = 10 }");

    // From a subfolder, the whole repository is still the workspace.
    let args = [
        "consult",
        "reviewer",
        "/Ready?",
        "-a",
        "claude:c1",
        "-a",
        "codex",
        "-a",
        "scripted/m1",
        "--effort",
        "high",
        "--json",
    ];
    let panel = dshx(&user.home, &user.repo.path().join("lib"), &args)
        .exits(0)
        .json();

    for (index, model) in ["c1", GPT, "m1"].into_iter().enumerate() {
        let (told, meta) = (user.told(model), &panel["answers"][index]["meta"]);
        for text in [
            "=> a - b",
            "+// never staged",
            "42 assertions failed",
            "You review a change",
        ] {
            assert!(told.contains(text), "{model} was not told {text:?}");
        }
        assert!(
            meta["effectiveModel"].as_str().unwrap().ends_with(model),
            "{meta}"
        );
        assert_eq!(
            (&meta["numTurns"], &meta["tokens"]["output"]),
            (&json!(1), &json!(20)),
            "{meta}"
        );
        assert_eq!(meta["costUsd"].is_number(), model != GPT, "{meta}");
        assert_eq!(meta["costUncapped"], model == GPT, "{meta}");
    }
    assert_eq!(
        user.model.requests_for("c1")[0].body["output_config"]["effort"],
        "high"
    );
    assert_eq!(
        user.model.requests_for(GPT)[0].body["reasoning"]["effort"],
        "high"
    );
    assert_eq!(
        user.model.requests_for("m1")[0].body["reasoning_effort"],
        "high"
    );
    assert_eq!(
        panel["answers"][0]["envelope"]["findings"][1]["located"],
        "no-such-line"
    );
    assert_eq!(
        panel["agreement"]["verdicts"]["pass"],
        json!(["reviewer on scripted/m1@high"])
    );
    assert_eq!(
        panel["agreement"]["places"][0]["by"]
            .as_object()
            .unwrap()
            .len(),
        2
    );

    let listed = user.run(&["consult", "--history"]).exits(0);
    listed
        .prints("3 in all. Total cost: $")
        .prints("not counting 1 of unknown cost");
    let id = panel["answers"][0]["meta"]["id"].as_str().unwrap();
    user.run(&["consult", "--history", id])
        .exits(0)
        .prints("Every sum is wrong.");
}

#[test]
fn a_gateway_in_claudes_own_settings_still_works_and_the_test_reports_the_fallback() {
    let mut user = User::new(json!({ "good": [{ "text": "ready" }] }));
    user.home
        .unset("ANTHROPIC_BASE_URL")
        .unset("ANTHROPIC_API_KEY");
    let settings = json!({ "env": { "ANTHROPIC_BASE_URL": user.model.url() }, "apiKeyHelper": "echo from-the-helper" });
    write(
        &user.home.path().join(".claude/settings.json"),
        settings.to_string(),
    );
    user.set("consult.model", "retired");
    user.set("consult.fallback", "good");

    let report = user.run(&["consult", "--test"]).exits(0);

    report
        .prints("connection ok")
        .prints("turns")
        .prints("cost       $")
        .prints("fallback   used, because");
    assert_eq!(
        user.model.requests_for("good")[0].headers["x-api-key"],
        "from-the-helper"
    );
}

#[test]
fn old_settings_are_taken_over_and_a_role_named_in_chinese_answers() {
    let answer = json!({ "verdict": "pass", "summary": "没有问题。", "recommendations": ["继续"], "evidence": [], "checked_scope": [], "unknowns": [] });
    let user = User::new(json!({ "c1": [structured(&answer)] }));
    let roles = json!([{ "name": "reviewer" }, { "name": "安全", "systemPrompt": "只看安全。", "model": "c1", "effort": "huge" }]);
    let old =
        json!({ "version": 2, "backends": { "claude-code": { "maxTurns": 8, "roles": roles } } });
    user.home.write(
        "dsh-capability-optimizer/settings.json",
        format!("\u{feff}{old:#}").replace('\n', "\r\n"),
    );

    user.run(&["config", "import"])
        .exits(0)
        .prints("consult.max_turns = 8")
        .notes("roles[1].effort");

    user.run(&["roles"])
        .exits(0)
        .prints("安全 (general contract, on claude:c1)")
        .prints("advisor [disabled]");
    user.run(&["consult", "安全", "有漏洞吗？", "--constraints", "不改接口"])
        .exits(0)
        .prints("没有问题。");
    assert!(
        user.told("c1").contains("只看安全。")
            && user.told("c1").contains("## Constraints\n不改接口")
    );
    user.run(&["consult", "advisor", "Which?"])
        .exits(2)
        .notes("disabled; choose from reviewer, 安全");
}
