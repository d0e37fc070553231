//! Follow-ups in the own sessions of DSH, Claude Code and Codex, and the judge's packet.

use serde_json::json;
use walkdir::WalkDir;

use super::{GPT, User, written};

#[test]
fn each_program_goes_on_in_its_own_session_which_goes_with_the_round() {
    let script = |step: fn(&str) -> serde_json::Value| {
        json!([
            step("echo one > one.txt; echo Remember-$((6 * 7))"),
            { "text": "Which name?" },
            step("cp one.txt two.txt"),
            { "text": "Named." },
        ])
    };
    let user = User::new(json!({
        "m1": script(|it| json!({ "tool": "bash", "input": { "command": it, "description": "Run it" } })),
        "c1": script(|it| json!({ "tool": "Bash", "input": { "command": it } })),
        GPT: script(|it| json!({ "tool": "exec_command", "input": { "cmd": it } })),
    }));
    let agents = ["-a=scripted/m1", "-a=claude:c1", "-a=codex"];
    let check = "--check=echo Missing-$((1 + 1)); test -f two.txt";
    user.run(&[&["compare", "Write it", check], &agents[..]].concat())
        .exits(3);
    user.run(&["clean"]).exits(0);

    let round = user
        .run(&["revise", "last", "a,b,c", "Call it two", "--json"])
        .exits(0)
        .json();

    let mut sessions = Vec::new();
    for (index, model) in ["m1", "c1", GPT].into_iter().enumerate() {
        let run = &round["candidates"][index];
        let seen = json!([run["reply"], run["grade"], run["changes"]["files"]]);
        assert_eq!(seen, json!(["Named.", "clean", 2]), "{run:#}");
        assert_eq!(run["metrics"]["tokens"]["output"], 80, "{run:#}");
        let told = user.model.requests_for(model).last().unwrap().text();
        for part in ["Remember-42", "Missing-2", "Call it two"] {
            assert!(told.contains(part), "{model} was not told {part}");
        }
        sessions.push(run["session_ids"][0].as_str().unwrap().to_owned());
    }
    let logs = || {
        let folders = [user.home.path(), user.home.dsh_home()];
        let files = folders.into_iter().flat_map(WalkDir::new).flatten();
        let paths = files.map(|it| it.path().display().to_string());
        paths
            .filter(|it| it.contains(".jsonl") && sessions.iter().any(|id| it.contains(id)))
            .collect::<Vec<_>>()
    };
    assert!(
        logs()
            .iter()
            .all(|it| !it.contains("/.claude/") && !it.contains("/.codex/")),
        "{:?}",
        logs()
    );
    assert!(logs().len() >= 3, "{:?}", logs());
    user.run(&["clean", "--all"]).exits(0);
    assert_eq!(logs(), [""; 0]);
}

#[test]
fn the_judge_gets_the_source_change_beside_a_large_lock_file() {
    let answer = json!({ "ranking": [], "rationale": "None." });
    let user = User::new(json!({ "m1": [written(&answer)] }));
    let work = |mark: &str| {
        format!("-a=cmd:seq 60000 > package-lock.json; echo // {mark}$((6 * 7)) >> sum.js")
    };

    user.run(&[
        "compare",
        "Sum",
        &work("left"),
        &work("right"),
        "--judge=scripted/m1",
    ]);

    let told = user.told("m1");
    assert!(told.contains("+// left42") && told.contains("+// right42"));
}
