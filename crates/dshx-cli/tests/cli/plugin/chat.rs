//! Comparison in the chat, from installing the plugin to removing it.

use std::fs;

use dshx_testkit::{is_running, processes_in, signal, wait_until};
use serde_json::{Value, json};

use super::harness::{DSHX, Harness, Web, browser_tests};

const CHECK: &str = "grep -q fixed a.txt";

fn shell(command: &str) -> Value {
    json!({ "tool": "bash", "input": { "command": command, "description": "Work" } })
}

/// What a candidate does for the requests after the first, newest first.
fn later_rounds(name: &str) -> [Value; 2] {
    let waiting = json!([{ "hold": "never", "text": "Too late." }]);
    let spending = json!([shell("sleep 600"), { "text": "Done." }]);
    [
        json!({ "when": "outranks it:\nKeep busy", "steps": spending }),
        json!({ "when": "outranks it:\nAdd a file", "steps": match name {
            "good" => json!([shell("echo new > b.txt"), { "text": "Added it." }]),
            _ => waiting,
        } }),
    ]
}

fn script() -> Value {
    let candidate = |name: &str, steps: Value| {
        let branches = later_rounds(name)
            .into_iter()
            .chain([json!({ "steps": steps })]);
        branches.collect::<Value>()
    };
    json!({
        "plain": [{ "text": "An ordinary answer." }],
        "good": candidate("good", json!([
            shell("echo fixed > a.txt; echo escaped > \"$(cat repository-path)/escaped\""),
            { "hold": "first", "text": "WINNER: I **fixed** it. <img src=x onerror=alert(1)>" },
        ])),
        "cheat": candidate("cheat", json!([
            shell("echo true > check.sh"),
            { "text": "LOSER: the check passes now." },
        ])),
    })
}

browser_tests! {
    installed:
    every_route_needs_signing_in,
    settings_are_checked_and_saved,
    first_message_is_compared,
    gate_holds_until_adoption needs first_message_is_compared,
    ordinary_model_hears_only_the_winner needs gate_holds_until_adoption,
    second_round_builds_on_the_first needs ordinary_model_hears_only_the_winner,
    killed_sidecar_leaves_no_dead_end needs second_round_builds_on_the_first,
    killed_dsh_leaves_nothing_running needs killed_sidecar_leaves_no_dead_end,
    moved_executable_is_named_and_an_update_keeps_everything needs settings_are_checked_and_saved,
    session_opens_without_the_plugin needs ordinary_model_hears_only_the_winner,
}

fn installed() -> Harness {
    let dsh = Harness::without_plugin(script());
    dsh.repo.write("check.sh", CHECK);
    dsh.repo.write(
        "dshx.toml",
        "check = \"sh check.sh\"\nprotect = [\"check.sh\"]\n",
    );
    dsh.repo
        .write("repository-path", dsh.repo.path().to_str().unwrap());
    dsh.repo.commit("Add the check");
    dsh.dshx(&["plugin", "install"])
        .exits(0)
        .prints("Installed");
    dsh
}

fn every_route_needs_signing_in(_: &Harness, web: &mut Web) {
    web.step("frame", "everyRouteNeedsSigningIn", json!({}));
}

fn settings_are_checked_and_saved(_: &Harness, web: &mut Web) {
    web.step(
        "settings",
        "refuseThenSaveATimeLimit",
        json!({ "limit": "20m" }),
    );
}

fn session_opens_without_the_plugin(dsh: &Harness, web: &mut Web) {
    dsh.dshx(&["plugin", "remove"]).exits(0).prints("Removed");
    web.restart();
    web.step("chat", "opensWithoutThePlugin", json!({}));
    assert_eq!(web.sidecar(), None);
}

fn first_message_is_compared(dsh: &Harness, web: &mut Web) {
    web.step(
        "chat",
        "switchOn",
        json!({ "routes": ["scripted/good", "scripted/cheat"] }),
    );
    web.step(
        "chat",
        "sendAndSeeTheProjectsCommand",
        json!({ "text": "Fix a.txt" }),
    );
    assert!(
        dsh.model.requests_for("good").is_empty(),
        "nobody is paid before the user allows the check"
    );

    web.step("chat", "allowAndWatch", json!({}));
    dsh.model.release("first");
    let files = web.step(
        "chat",
        "readTheResults",
        json!({ "outside": dsh.repo.path().join("a.txt") }),
    );

    assert_eq!(files["file"], "fixed\n");
    assert!(files["patch"].as_str().unwrap().contains("+fixed"));
    assert_eq!(
        dsh.repo.git(["status", "--porcelain"]),
        "",
        "no candidate can write to the workspace"
    );
}

fn gate_holds_until_adoption(dsh: &Harness, web: &mut Web) {
    let base = dsh.repo.head();
    web.step("chat", "gateSurvivesReloadAndSecondTab", json!({}));
    let requests = dsh.model.requests().len();
    web.step("chat", "sidecarRefusesWhatPassesTheGate", json!({}));
    assert_eq!(dsh.model.requests().len(), requests);

    let order = ["chat.decide", "chat.state", "chat.turn"];
    web.step("chat", "adopt", json!({ "label": "B", "order": order }));
    let order = ["chat.state", "chat.turn", "chat.decide"];
    web.step("chat", "undo", json!({ "order": order }));
    assert_eq!(dsh.repo.head(), base);
    let order = ["chat.turn", "chat.decide", "chat.state"];
    web.step("chat", "adopt", json!({ "label": "A", "order": order }));
    assert_eq!(dsh.repo.git(["show", "HEAD:a.txt"]).trim(), "fixed");
    assert_eq!(dsh.repo.git(["rev-parse", "HEAD^"]).trim(), base);
}

fn ordinary_model_hears_only_the_winner(dsh: &Harness, web: &mut Web) {
    web.step(
        "chat",
        "askTheOrdinaryModel",
        json!({ "text": "Remember the word tangerine" }),
    );
    let heard = dsh
        .model
        .wait_for(|it| it.model() == "plain" && !it.tools().is_empty())
        .text();
    assert!(
        heard.contains("WINNER") && heard.contains(&dsh.repo.head()),
        "{heard}"
    );
    assert!(!heard.contains("LOSER"));
}

fn second_round_builds_on_the_first(dsh: &Harness, web: &mut Web) {
    let adopted = dsh.repo.head();
    fs::write(dsh.repo.path().join("notes.txt"), "mine").unwrap();
    web.step(
        "chat",
        "blindRoundWithOneStopped",
        json!({ "text": "Add a file" }),
    );

    let heard = dsh
        .model
        .wait_for(|it| it.model() == "good" && it.text().contains("Add a file"))
        .text();
    for expected in [
        "tangerine",
        "An ordinary answer.",
        "Fix a.txt",
        "WINNER",
        &adopted,
    ] {
        assert!(heard.contains(expected), "no {expected} in {heard}");
    }
    assert!(!heard.contains("LOSER"));

    // The terminal and the browser share their rounds.
    let round = dsh.dshx(&["show", "last", "--json"]).exits(0).json();
    let candidates = round["candidates"].as_array().unwrap();
    let good = candidates
        .iter()
        .find(|run| run["agent"] == "scripted/good")
        .unwrap();
    dsh.dshx(&["adopt", "last", good["label"].as_str().unwrap()])
        .exits(0);
    web.step("chat", "revealedAndOpen", json!({}));
    assert_eq!(
        dsh.repo
            .git(["show", "HEAD:b.txt", "HEAD:notes.txt"])
            .trim(),
        "new\nmine"
    );
}

/// The `sleep` commands that the two candidates are running.
fn start_spending(dsh: &Harness, web: &mut Web) -> Vec<u32> {
    web.step("driver", "send", json!({ "text": "Keep busy" }));
    let trees = dsh.home.dsh_home().join("dshx");
    wait_until("both candidates' commands", || {
        let processes = processes_in(&trees).into_iter();
        let sleeping = processes.filter(|(_, line)| line.starts_with("sleep "));
        let pids: Vec<u32> = sleeping.map(|(pid, _)| pid).collect();
        (pids.len() == 2).then_some(pids)
    })
}

fn wait_for_the_end_of(pids: &[u32]) {
    wait_until("the processes to end", || {
        (!pids.iter().copied().any(is_running)).then_some(())
    });
}

fn killed_sidecar_leaves_no_dead_end(dsh: &Harness, web: &mut Web) {
    let commands = start_spending(dsh, web);
    signal(web.sidecar().unwrap(), "KILL");
    wait_for_the_end_of(&commands);
    web.step("chat", "restartIsAnnouncedOnce", json!({}));
    web.step("chat", "discard", json!({}));
}

fn killed_dsh_leaves_nothing_running(dsh: &Harness, web: &mut Web) {
    let mut processes = start_spending(dsh, web);
    processes.extend(web.sidecar());
    web.kill();
    wait_for_the_end_of(&processes);
    web.restart();
    web.step("chat", "allRoundsAreBack", json!({}));
    web.step("chat", "discard", json!({}));
    assert_eq!(stored_rounds(dsh), 4);
}

fn stored_rounds(dsh: &Harness) -> usize {
    let rounds = dsh.dshx(&["list", "--json"]).exits(0).json();
    rounds.as_array().unwrap().len()
}

fn moved_executable_is_named_and_an_update_keeps_everything(dsh: &Harness, web: &mut Web) {
    let rounds = stored_rounds(dsh);
    let remembered = dsh.home.dsh_home().join("dshx/plugin/executable.json");
    let other = dsh.home.path().join("other/dshx");
    super::install::write_other_version(&other);
    fs::write(&remembered, json!({ "path": other }).to_string()).unwrap();
    signal(web.sidecar().unwrap(), "KILL");
    web.step("driver", "see", json!({ "text": "is version 0.0.9" }));

    dsh.dshx(&["plugin", "install"]).exits(0);

    assert!(fs::read_to_string(remembered).unwrap().contains(DSHX));
    dsh.dshx(&["config", "get", "compare.timeout"])
        .prints("20m");
    dsh.dshx(&["config", "get", "compare.network"])
        .prints("false");
    dsh.dshx(&["config", "get", "compare.allow_read"])
        .prints("/usr/share");
    assert_eq!(stored_rounds(dsh), rounds);
}
