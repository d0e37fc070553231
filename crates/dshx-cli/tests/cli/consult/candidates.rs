//! Claude Code and Codex as candidates, and the judge.

use dshx_testkit::DUMMY_KEY;
use serde_json::json;

use super::{GPT, User, structured};

#[test]
fn both_programs_work_as_candidates_and_write_only_in_their_worktrees() {
    let user = User::new(json!({}));
    let escaped = user.repo.beside("escaped.txt");
    // Codex leaves a command out of its stream if it fails and its output speaks of the sandbox.
    let command = format!(
        "echo y > shell.txt; touch {} $TMPDIR/scratch; git status --short; env; ls $TMPDIR",
        escaped.display()
    );
    user.model.set_script(json!({
        "c1": [
            { "tool": "Write", "input": { "file_path": escaped, "content": "x" } },
            { "tool": "Bash", "input": { "command": command } },
            { "tool": "Bash", "input": { "command": "exit 3" } },
            { "text": "Done." },
        ],
        GPT: [
            { "tool": "exec_command", "input": { "cmd": command } },
            { "tool": "exec_command", "input": { "cmd": "exit 3" } },
            { "text": "Done." },
        ],
    }));

    let args = [
        "compare",
        "/fix it",
        "-a",
        "claude:c1",
        "-a",
        "codex",
        "--check",
        "test -f shell.txt",
        "--json",
    ];
    let round = user.run(&args).exits(0).json();

    assert!(!escaped.exists());
    for (index, (model, steps)) in [("c1", 4), (GPT, 3)].into_iter().enumerate() {
        let (run, told) = (&round["candidates"][index], user.told(model));
        assert_eq!(
            (
                &run["reply"],
                &run["check"]["status"],
                &run["changes"]["files"]
            ),
            (&json!("Done."), &json!("passed"), &json!(1)),
            "{run}"
        );
        let metrics = &run["metrics"];
        let counts = [
            &metrics["steps"],
            &metrics["tool_calls"],
            &metrics["command_failures"],
            &metrics["tokens"]["output"],
        ];
        assert_eq!(counts, [steps, steps - 1, 1, steps * 20], "{metrics}");
        assert!(
            told.contains("?? shell.txt")
                && told.contains("\nscratch")
                && !told.contains(DUMMY_KEY),
            "{told}"
        );
    }
    assert!(
        round["candidates"][0]["metrics"]["cost_usd"]
            .as_f64()
            .unwrap()
            > 0.0
    );
}

#[test]
fn no_agent_is_told_or_finds_a_file_that_is_kept_from_it() {
    let user = User::new(json!({}));
    user.repo.write("AGENTS.md", "Mind the lighthouse.\n");
    user.repo.commit("Add a file");
    let root = user.repo.path().display();
    let look = format!(
        "cat AGENTS.md {root}/AGENTS.md; git show HEAD:AGENTS.md; git -C {root} show; cat sum.js; echo mode-$MODE"
    );
    let steps = |tool: &str, key: &str| json!([{ "tool": tool, "input": { key: look, "description": "Look" } }, { "text": "Done." }]);
    let codex = json!([{ "tool": "exec_command", "input": { "cmd": look } }, { "text": "Done." }]);
    user.model.set_script(json!({
        "c0": [{ "text": "Done." }], "c1": steps("Bash", "command"), "m1": steps("bash", "command"), GPT: codex,
    }));
    for (name, agent) in [("c", "claude:c1"), ("x", "codex"), ("d", "scripted/m1")] {
        let table = format!(
            "{{ agent = '{agent}', without = ['AGENTS.md'], instructions = 'Be terse.', env = {{ MODE = '{name}' }} }}"
        );
        user.set(&format!("agents.{name}"), &table);
    }

    let args = "trial Look -a claude:c0 -a c -a x -a d --json";
    let trial = user
        .run(&args.split(' ').collect::<Vec<_>>())
        .exits(0)
        .json();

    assert!(user.told("c0").contains("lighthouse") && !user.told("c0").contains("Be terse."));
    for (model, name) in [("c1", "c"), (GPT, "x"), ("m1", "d")] {
        let told = user.told(model);
        for part in ["export const sum", "Be terse.", &format!("mode-{name}")] {
            assert!(told.contains(part), "{model} lacks {part}");
        }
        assert!(!told.contains("lighthouse"), "{model}");
    }
    let runs = trial["runs"].as_array().unwrap();
    assert!(runs.iter().all(|run| run["changes"]["files"] == 0));
}

#[test]
fn they_can_be_the_arms_of_a_trial() {
    let user = User::new(json!({
        "c1": [{ "tool": "Bash", "input": { "command": "echo y > mended" } }, { "text": "Done." }],
        GPT: [{ "text": "There is nothing to do." }],
    }));
    user.set(
        &format!("prices.\"codex/{GPT}\""),
        "{ input = 1, output = 10, cached = 0 }",
    );
    let args = "trial Mend --baseline codex --candidate claude:c1 --pairs 2 --json --check";
    let args: Vec<_> = args.split(' ').chain(["test -f mended"]).collect();

    let trial = user.run(&args).exits(0).json();

    let summary = &trial["summary"];
    let passes = ["baseline", "candidate"].map(|arm| &summary["check"][arm]["passes"]);
    assert_eq!(passes, [0, 2], "{trial}");
    assert_eq!(summary["tokens"]["mean_delta"], 120.0);
    assert_eq!(summary["cost_usd"]["pairs"], 2, "{trial}");
}

#[test]
fn the_judge_ranks_the_tie_without_seeing_labels() {
    let place = |patch, reason| json!({ "patch": patch, "reason": reason });
    let ranking = json!({ "ranking": [place("patch-2", "Clearer than patch-1."), place("patch-1", "Terse.")] });
    let partial = json!({ "ranking": [place("patch-1", "Fine.")] });
    let user = User::new(
        json!({ "j": [{ "when": "exactly once\n", "steps": [structured(&ranking)] }, { "steps": [structured(&partial)] }] }),
    );
    let agents = [
        "quince=cmd:echo good one > f",
        "medlar=cmd:echo good two > f",
        "sloe=cmd:echo poor > f",
    ];
    let mut args = vec![
        "compare",
        "Write f",
        "--check",
        "grep -q good f",
        "--judge",
        "claude:j",
    ];
    args.extend(agents.iter().flat_map(|agent| ["-a", agent]));

    user.run(&args).exits(0).prints("not a measurement");

    let told = user.model.requests_for("j")[0].text();
    assert!(
        ["quince", "medlar", "+poor", "cmd:"]
            .iter()
            .all(|hidden| !told.contains(hidden)),
        "{told}"
    );
    let (first, second) = if told.find("+good one") < told.find("+good two") {
        ("quince", "medlar")
    } else {
        ("medlar", "quince")
    };
    let opinion = &user.run(&["show", "last", "--json"]).json()["opinion"];
    assert_eq!(opinion["order"], json!([second, first]));
    assert_eq!(
        opinion["reasons"],
        format!("{second}: Clearer than {first}.\n{first}: Terse.")
    );
}
