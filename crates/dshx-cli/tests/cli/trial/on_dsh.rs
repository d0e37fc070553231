use std::fs;

use dshx_testkit::{DUMMY_KEY, ScriptedModel, TestHome, TestRepo, checkout};
use serde_json::{Value, json};

use super::{CHECK, Lab, each};
use crate::dsh::files;

const DONE: &str = "Done.";

#[test]
fn the_documented_trial_of_two_presets_runs_to_its_report() {
    let examples = checkout().join("examples");
    let script = fs::read(examples.join("demo-script.json")).unwrap();
    let model = ScriptedModel::start(serde_json::from_slice(&script).unwrap());
    let lab = Lab {
        home: TestHome::with_model(&model),
        repo: TestRepo::with_files(files(&examples.join("checkout"))),
    };

    let flags = [
        "--model=scripted/fixes-it",
        "--check=npm test",
        "--protect=test/**",
        "--json",
    ];
    let trial = lab
        .trial(["preset:standard", "preset:minimal"], "1", &flags)
        .exits(0)
        .json();

    let summary = &trial["summary"];
    let passes = ["baseline", "candidate"].map(|arm| &summary["check"][arm]["passes"]);
    assert_eq!(passes, [1, 1], "{trial:#}");
    // The sums of the script's two branches.
    assert_eq!(summary["tokens"]["mean_delta"], 5_520.0 - 35_940.0);
    assert!(
        model
            .requests()
            .iter()
            .all(|request| request.model() == "fixes-it")
    );
    assert_eq!(lab.repo.git(["status", "--porcelain"]), "");

    let session = trial["pairs"][0]["candidate"]["session_ids"][0]
        .as_str()
        .unwrap();
    lab.dshx(&["report", "last", "-o", "csv"])
        .exits(0)
        .prints(session);
    lab.dshx(&["report", "last", "-o", "html"])
        .exits(0)
        .prints("preset:minimal");
    assert_eq!(
        lab.dshx(&["inspect", session, "--json"]).exits(0).json()["tool_calls"],
        2
    );
}

#[test]
fn a_plugin_reaches_its_own_arm_only_and_is_not_left_in_the_profile() {
    let model = ScriptedModel::start(json!({ "m1": [
        { "when": "[from the plugin]", "steps": [{ "text": "With it." }] },
        { "steps": [{ "text": "Without it." }] },
    ] }));
    let lab = Lab::in_home(TestHome::with_model(&model));
    let manifest = json!({ "name": "tested", "version": "1.0.0", "type": "module", "exports": "./index.js",
        "dsh": { "bundle": { "patch": "./cordis.patch.yml" } } });
    lab.write_note("package.json", manifest.to_string());
    lab.write_note("cordis.patch.yml", "- insert: [{id: tested, name: tested}]");
    lab.write_note(
        "index.js",
        "export const inject = ['systemPrompt']
         export const apply = (ctx) => void ctx.systemPrompt.section({ name: 'tested', order: 701, text: '[from the plugin]' })",
    );
    let profiles = || files(&lab.home.dsh_home().join("profiles"));
    let before = profiles();

    let trial = lab
        .trial(
            ["plugin:../notes", "set:advisor.mode=escalate"],
            "1",
            &["--json"],
        )
        .exits(0)
        .json();

    assert_eq!(
        (
            each(&trial, "/baseline/reply"),
            each(&trial, "/candidate/reply")
        ),
        (json!(["With it."]), json!(["Without it."]))
    );
    assert_eq!(trial["design"]["baseline"]["route"], "scripted/m1");
    assert_eq!(profiles(), before);
}

#[test]
fn a_refused_key_is_run_again_but_a_reply_cut_at_the_token_limit_is_scored() {
    let script = |steps: Value| json!({ "cut": [{ "text": "I was about to", "truncated": true }], "keyed": [steps] });
    let model = ScriptedModel::start(script(
        json!({ "status": 401, "error": format!("bad key {DUMMY_KEY}") }),
    ));
    let lab = Lab::in_home(TestHome::with_model(&model));

    let ran = lab
        .trial(["scripted/cut", "scripted/keyed"], "1", &[CHECK, "--json"])
        .exits(3)
        .notes("refused the key");
    let trial = ran.json();
    assert!(!ran.stdout.contains(DUMMY_KEY) && !ran.stderr.contains(DUMMY_KEY));
    assert_eq!(
        (
            each(&trial, "/baseline/failure/kind"),
            each(&trial, "/candidate/failure/kind")
        ),
        (json!(["limit"]), json!(["auth"]))
    );
    assert_eq!(
        (
            &trial["summary"]["check"]["pairs"],
            each(&trial, "/candidate/check/status")
        ),
        (&json!(0), json!(["not_run"]))
    );

    model.set_script(script(json!({ "text": DONE })));
    let trial = lab
        .dshx(&["resume", "last", "--json"])
        .exits(0)
        .notes("1:candidate lost")
        .json();
    assert_eq!(
        (
            &trial["summary"]["check"]["pairs"],
            &trial["summary"]["tokens"]["pairs"]
        ),
        (&json!(1), &json!(0))
    );
    assert_eq!(model.requests_for("cut").len(), 1);
}

#[test]
fn max_cost_stops_the_whole_trial_until_it_is_raised() {
    let costly =
        json!({ "tool": "glob", "input": { "pattern": "*" }, "usage": { "output": 2_000_000 } });
    let model = ScriptedModel::start(json!({ "m1": [costly, { "hold": "the cap" }] }));
    let lab = Lab::in_home(TestHome::with_model(&model));
    lab.home.write(
        "dshx/config.toml",
        "[prices]\n'scripted/m1' = { input = 0, output = 1 }\n",
    );

    let ran = lab
        .trial(["scripted/m1"; 2], "1", &["--max-cost=1"])
        .exits(3);
    ran.prints("INVALID")
        .prints("1:candidate not made yet")
        .prints("--max-cost USD");
    lab.dshx(&["resume", "last"])
        .exits(1)
        .notes("sets a higher total");

    model.set_script(json!({ "m1": [{ "text": DONE, "usage": { "output": 1_000_000 } }] }));
    let trial = lab
        .dshx(&["resume", "last", "--max-cost=10", "--json"])
        .exits(0)
        .json();
    assert_eq!(
        (
            &trial["summary"]["spent_usd"],
            &trial["summary"]["cost_usd"]["baseline"]["mean"]
        ),
        (&json!(4.0), &json!(1.0))
    );
}
