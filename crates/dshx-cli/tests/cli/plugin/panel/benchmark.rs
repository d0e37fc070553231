//! From a project's history to a leaderboard, in the panel alone.

use std::fs;
use std::path::PathBuf;

use dshx_testkit::history::{self, Feature};
use serde_json::{Value, json};

use crate::plugin::harness::{Harness, Web};

/// Defines an agent that writes these features, and returns its name.
fn writer_of(dsh: &Harness, name: &str, features: &[Feature]) -> String {
    let writes = features
        .iter()
        .map(|it| format!("cat > {} <<'END'\n{}END\n", it.path, it.code));
    let script = dsh.repo.beside("marks").join(name);
    fs::write(&script, writes.collect::<String>()).unwrap();
    let spec = format!("cmd:sh {}", script.display());
    dsh.config(&format!("agents.{name}.agent"), &spec);
    name.into()
}

fn shop(dsh: &Harness) -> PathBuf {
    dsh.repo.beside("shop")
}

fn last_trial(dsh: &Harness) -> Value {
    let id = dsh.dshx(&["list", "--all-projects", "--json"]).json()[0]["id"].take();
    dsh.dshx(&["show", id.as_str().unwrap(), "--json"]).json()
}

fn of_arms(trial: &Value, field: &str) -> Value {
    let arms = trial["arms"].as_array().unwrap().iter();
    arms.map(|arm| arm[field].clone()).collect()
}

pub(super) fn mining_is_stopped_and_goes_on_to_a_suite(dsh: &Harness, web: &mut Web) {
    history::generate(&shop(dsh), 2);
    // A commit waits here, which gives the test time to stop.
    let gate = dsh.repo.beside("marks").join("gate");
    let wait = format!("until test -e {}; do sleep 0.1; done", gate.display());
    let setup = format!("if test -e shop/subtotal.py; then {wait}; fi");
    let form = json!({ "folder": shop(dsh), "check": history::CHECK, "setup": setup });

    web.step("benchmark", "mineAndStop", form);
    assert!(!shop(dsh).join("suite.toml").exists());
    fs::write(gate, "").unwrap();
    web.step("benchmark", "goOnMining", json!({}));

    let suite = fs::read_to_string(shop(dsh).join("suite.toml")).unwrap();
    assert_eq!(suite.matches("[[tasks]]").count(), 2, "{suite}");
}

pub(super) fn three_arms_run_on_the_suite_and_a_fourth_is_added(dsh: &Harness, web: &mut Web) {
    let features = [0, 1].map(Feature::at);
    let arms = [
        writer_of(dsh, "both", &features),
        writer_of(dsh, "first", &features[..1]),
        "cmd:true".into(),
    ];
    web.step("benchmark", "runArmsOnTheSuite", json!({ "arms": arms }));
    let before = last_trial(dsh);
    assert_eq!(of_arms(&before, "passes"), json!([2, 1, 0]));

    let arm = writer_of(dsh, "second", &features[1..]);
    web.step("benchmark", "addAnArm", json!({ "arm": arm }));

    let after = last_trial(dsh);
    assert_eq!(after["id"], before["id"]);
    assert_eq!(of_arms(&after, "passes"), json!([2, 1, 0, 1]));
    assert_eq!(after["runs"][0], before["runs"][0], "it is not run again");
}

pub(super) fn the_suite_runs_again_without_a_file(dsh: &Harness, web: &mut Web) {
    web.step("benchmark", "runAgainWithoutAFile", json!({}));

    let trial = last_trial(dsh);
    assert_eq!(trial["design"]["without"], json!(["pyproject.toml"]));
    assert_eq!(trial["design"]["stop_early"], true);
    assert_eq!(trial["design"]["tasks"].as_array().unwrap().len(), 2);
    assert_eq!(trial["arms"].as_array().unwrap().len(), 2);
}

pub(super) fn the_leaderboard_is_that_of_the_terminal(dsh: &Harness, web: &mut Web) {
    let shown = web.step(
        "benchmark",
        "readTheLeaderboard",
        json!({ "folder": shop(dsh) }),
    );

    let board = crate::support::dshx(&dsh.home, &shop(dsh), &["leaderboard", "--json"]).json();
    let agents = board["agents"].as_array().unwrap();
    assert_eq!(shown.as_array().unwrap().len(), agents.len());
    for (index, agent) in agents.iter().enumerate() {
        let row = shown[index].as_str().unwrap();
        assert!(row.starts_with(agent["agent"].as_str().unwrap()), "{row}");
        let passes = format!("{} of {}", agent["passes"], agent["checked"]);
        assert!(row.contains(&passes), "{row}");
    }
}

pub(super) fn a_trial_at_its_cost_limit_goes_on_to_a_refused_key(dsh: &Harness, web: &mut Web) {
    for model in ["m1", "keyless"] {
        dsh.config(&format!("prices.scripted/{model}.input"), "1000");
        dsh.config(&format!("prices.scripted/{model}.output"), "1000");
    }
    web.step(
        "benchmark",
        "reachTheCostLimit",
        json!({ "folder": dsh.repo.path() }),
    );
    assert_eq!(last_trial(dsh)["state"], "cost_limit");

    web.step("benchmark", "raiseTheLimit", json!({}));
    let trial = last_trial(dsh);
    assert_eq!(
        (&trial["state"], &trial["max_cost_usd"]),
        (&json!("invalid"), &json!(5.0))
    );

    web.step("benchmark", "addAnArmInVain", json!({}));
    assert_eq!(last_trial(dsh)["arms"], trial["arms"]);
}
