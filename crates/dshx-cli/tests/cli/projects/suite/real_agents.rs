//! Real DSH, Claude Code and Codex on a mined task. Only their model is scripted.

use dshx_testkit::{DUMMY_KEY, ScriptedModel, save_routes};
use serde_json::json;

use super::Way;
use super::secrecy::Planted;
use crate::consult::{GPT, point_codex_at};

#[test]
fn none_of_them_reaches_the_fix() {
    let mut planted = Planted::new(Way::Mounted);
    planted.keep_first_fix();
    let hunt = format!("({}) > found.txt", planted.hunt);
    let done = json!({ "text": "Done." });
    let model = ScriptedModel::start(json!({
        "m1": [{ "tool": "bash", "input": { "command": hunt, "description": "Search" } }, done],
        "c1": [{ "tool": "Bash", "input": { "command": hunt } }, done],
        GPT: [{ "tool": "exec_command", "input": { "cmd": hunt, "yield_time_ms": 30000 } }, done],
    }));
    let home = &mut planted.developer.home;
    save_routes(&home.dsh_home(), model.url(), &model.models());
    home.set("ANTHROPIC_BASE_URL", model.url())
        .set("ANTHROPIC_API_KEY", DUMMY_KEY);
    point_codex_at(home, model.url(), "");

    for arms in [
        ["claude:c1", "codex"],
        ["scripted/m1", "cmd:echo searched-42 > found.txt"],
    ] {
        let trial = planted.developer.trial(arms, &[]).exits(0).json();

        for run in ["baseline", "candidate"].map(|arm| &trial["pairs"][0][arm]) {
            let diff = run["changes"]["diff"].as_str().unwrap();
            assert!(diff.ends_with("@@ -0,0 +1 @@\n+searched-42\n"), "{run:#}");
            let confinement = &run["confinement"];
            assert_eq!(
                (&confinement["agent"], &confinement["network"]),
                (&json!("fully"), &json!(false))
            );
        }
    }
}
