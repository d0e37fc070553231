//! Arms that differ in files, instructions and variables.

use serde_json::json;

use super::{CHECK, FIX, IDLE, Lab};

/// Prints all that an agent finds of the project's advice, in its files and in git.
const LOOK: &str = "cmd:cat AGENTS.md sub/AGENTS.md CLAUDE.local.md; git status --short; git log --all -p; \
    git cat-file --batch-all-objects --batch | tr -d '\\0'; echo 42 > answer.txt; git -c user.name=A -c user.email=a@example.com commit -qam Solve";

fn lab_with_advice() -> Lab {
    let lab = Lab::new();
    lab.repo.write("AGENTS.md", "top advice\n");
    lab.repo.write("sub/AGENTS.md", "deep advice\n");
    lab.repo.write(".gitignore", "CLAUDE.local.md\n");
    lab.repo.commit("Add files");
    lab.repo.write("CLAUDE.local.md", "local advice\n");
    lab
}

#[test]
fn one_arm_runs_with_and_without_files_of_which_no_trace_is_left() {
    let lab = lab_with_advice();
    let check = "--check=grep -q 42 answer.txt && test -f AGENTS.md";
    let without = ["--without=AGENTS.md", "--without=*.local.md"];
    let args = [
        &["trial", "Answer", "-a", LOOK, check, "--json"][..],
        &without,
    ]
    .concat();

    let trial = lab.dshx(&args).exits(0).json();

    let [with, without] = [0, 1].map(|run| &trial["runs"][run]);
    for advice in ["top advice", "deep advice", "local advice"] {
        assert!(with["reply"].as_str().unwrap().contains(advice));
    }
    let found = without["reply"].as_str().unwrap();
    assert!(
        found.contains("answer.txt") && !found.contains("advice") && !found.contains("AGENTS"),
        "{found}"
    );
    assert_eq!(
        (&without["arm"], &without["check"]["status"]),
        (&json!("without"), &json!("passed"))
    );
    assert_eq!(
        (&without["changes"]["files"], &without["commits"]),
        (&json!(1), &json!(["Solve"]))
    );
    assert_eq!(lab.repo.read("AGENTS.md"), "top advice\n");
}

#[test]
#[cfg(target_os = "linux")]
fn no_object_folder_that_holds_a_removed_file_is_in_the_sandbox() {
    let lab = lab_with_advice();
    let list = "cmd:awk '{print $5}' /proc/self/mountinfo | grep -c '/objects$'; true";
    let trial = lab
        .dshx(&["trial", "Look", "-a", list, "--without=AGENTS.md", "--json"])
        .json();
    assert_eq!([0, 1].map(|run| &trial["runs"][run]["reply"]), ["1", "0"]);
}

#[test]
fn a_named_agent_has_its_own_terms_in_a_round_and_none_of_them_is_adopted() {
    let mut lab = lab_with_advice();
    let (short, data) = (
        lab.write_note("short.md", "brief\n"),
        lab.home.path().join(".ssh"),
    );
    std::fs::create_dir(&data).unwrap();
    std::fs::write(data.join("hint"), "allowed\n").unwrap();
    lab.home.set("MINE", "token-of-the-shop-71f3");
    let look = "cmd:cat; echo; echo $MODE $SHOP_TOKEN; cat AGENTS.md docs/new.md ~/.ssh/hint; ls sub; git status --short; echo 42 > answer.txt";
    lab.configure(&format!(
        "[agents.lean]\nagent = '{look}'\ninstructions = 'Be brief.'\nwithout = ['sub/AGENTS.md']\nallow_read = ['~/.ssh']\n\
         env = {{ MODE = 'quick', SHOP_TOKEN = '$MINE' }}\nfiles = {{ 'AGENTS.md' = '{short}', 'docs/new.md' = {{ text = \"new\\n\" }} }}\n"
    ));

    let round = lab
        .dshx(&[
            "compare", "Answer", "-a", "lean", "-a", look, CHECK, "--json",
        ])
        .exits(0)
        .json();

    let [lean, plain] = [0, 1].map(|run| &round["candidates"][run]);
    let reply = lean["reply"].as_str().unwrap();
    assert!(
        reply.starts_with("Be brief.\n\nAnswer\nquick [REDACTED")
            && reply.ends_with("]\nbrief\nnew\nallowed"),
        "{reply}"
    );
    assert_eq!(plain["reply"], "Answer\n\ntop advice\nAGENTS.md");
    assert_eq!(
        (&lean["label"], &lean["identity"]["files"]),
        (&json!("lean"), &json!(["AGENTS.md", "docs/new.md"]))
    );
    let again = lab
        .dshx(&["revise", "last", "lean", "Look again", "--json"])
        .exits(0)
        .json();
    assert!(
        again["candidates"][0]["reply"]
            .as_str()
            .unwrap()
            .contains("]\nbrief\nnew\nallowed\n")
    );
    lab.dshx(&["adopt", "last", "lean"]).exits(0);
    assert_eq!(
        lab.repo.git(["show", "--name-only", "--format="]).trim(),
        "answer.txt"
    );
}

#[test]
fn a_resumed_arm_is_the_agent_that_the_trial_began_with() {
    let lab = Lab::new();
    let given = lab.write_note("given", "42\n");
    lab.configure(&format!(
        "[agents.late]\nagent = 'cmd:test -e $NOTES/key || exec no-such-agent; cp given answer.txt'\nfiles = {{ given = '{given}' }}\n"
    ));
    lab.trial([IDLE, "late"], "1", &[CHECK]).exits(3);
    assert_eq!(lab.stored()[0]["state"], "invalid");
    lab.write_note("given", "changed since\n");
    lab.write_note("key", "");

    let trial = lab.dshx(&["resume", "last", "--json"]).exits(0).json();

    assert_eq!(trial["arms"][1]["passes"], 1);
}

#[test]
fn a_suites_agent_gets_no_more_than_the_project_may_ask_for() {
    let mut lab = Lab::new();
    lab.home.set("OPENAI_API_KEY", "sk-a-key-of-the-user");
    lab.repo.write("short.md", "42\n");
    lab.repo.write(".env", "TOKEN=abc\n");
    let outside = lab.write_note("outside", "");
    let trial = |table: &str| {
        lab.repo.write(
            "suite.toml",
            format!("[[tasks]]\nprompt = 'Answer'\n[agents.theirs]\n{table}"),
        );
        lab.dshx(&[
            "trial",
            "--suite=suite.toml",
            "-a",
            FIX,
            "-a",
            "theirs",
            CHECK,
            "--json",
        ])
    };
    for table in [
        "agent = 'plugin:some-plugin'".to_owned(),
        "agent = 'claude'\nenv = { ANTHROPIC_BASE_URL = 'http://example.invalid' }".to_owned(),
        "agent = 'codex'\nenv = { SSLKEYLOGFILE = 'keys' }".to_owned(),
        "agent = 'cmd:true'\nenv = { COPY = '$OPENAI_API_KEY' }".to_owned(),
        "agent = 'cmd:true'\nfiles = { a = '.env' }".to_owned(),
        format!("agent = 'cmd:true'\nfiles = {{ a = '{outside}' }}"),
    ] {
        trial(&table).exits(1).notes("a suite may not set");
    }
    trial("agent = 'cmd:true'\nfiles = { '../a' = 'short.md' }")
        .exits(1)
        .notes("cannot write ../a");

    let table = "agent = 'cmd:cp a answer.txt; echo $MODE$OPENAI_API_KEY'\nenv = { MODE = 'quick' }\nfiles = { a = 'short.md' }\nallow_read = ['~']";
    let ran = trial(table)
        .exits(0)
        .notes("only you can allow that")
        .notes("none of your model keys");
    let run = &ran.json()["runs"][1];
    assert_eq!(
        (&run["reply"], &run["check"]["status"]),
        (&json!("quick"), &json!("passed"))
    );
    assert_eq!(run["confinement"]["allow_read"], json!([]));
}
