use serde_json::{Value, json};

use super::{CHECK, FIX, IDLE, Lab, each};

const SUITE: &str = "[[tasks]]\nprompt = '42'\n[[tasks]]\nprompt = '41'\n";
const ARMS: [&str; 2] = [IDLE, "cmd:cat > answer.txt"];

fn id(trial: &Value) -> &str {
    trial["id"].as_str().unwrap()
}

#[test]
fn shards_from_other_machines_merge_into_the_unsharded_trial() {
    let run = |flags: &[&str]| {
        let machine = Lab::new();
        let suite = machine.write_note("suite.toml", SUITE);
        machine.trial(
            ARMS,
            "2",
            &[
                &[
                    "--suite",
                    &suite,
                    CHECK,
                    "--fail-if=check not-better",
                    "--json",
                ],
                flags,
            ]
            .concat(),
        )
    };
    let whole = run(&[]).exits(3).json();
    let lab = Lab::new();
    // A gate is for the merge to judge.
    let files = [3, 1, 2].map(|shard| {
        lab.write_note(
            &format!("{shard}.json"),
            run(&[&format!("--shard={shard}/3")]).exits(0).stdout,
        )
    });

    let merged = lab
        .dshx(&["merge", &files[0], &files[1], &files[2], "--json"])
        .exits(3)
        .json();

    for field in [
        "/valid",
        "/gates",
        "/warnings",
        "/design/fingerprint",
        "/summary/check",
        "/summary/tasks",
        "/summary/wall_ms/pairs",
    ] {
        assert_eq!(
            merged.pointer(field).unwrap(),
            whole.pointer(field).unwrap(),
            "{field}"
        );
    }
    for field in [
        "/number",
        "/task",
        "/first",
        "/baseline/reply",
        "/candidate/changes",
    ] {
        assert_eq!(each(&merged, field), each(&whole, field), "{field}");
    }
    assert_eq!(lab.dshx(&["show", "last", "--json"]).json(), merged);
    lab.dshx(&["diff", "last", "1:b"])
        .exits(1)
        .notes("not stored here");
}

#[test]
fn only_one_of_each_shard_of_one_design_is_merged() {
    let lab = Lab::new();
    let shard = |arms, part| {
        lab.trial(arms, "2", &[CHECK, "--shard", part, "--json"])
            .exits(0)
            .json()
    };
    let [first, second] = ["1/2", "2/2"].map(|part| shard([IDLE, FIX], part));
    let other_arm = shard([IDLE, IDLE], "2/2");
    lab.repo.write("extra.txt", "");
    let other_files = shard([IDLE, FIX], "2/2");
    let mut cut = second.clone();
    cut["runs"] = json!([]);
    let merge = |other: &str| lab.dshx(&["merge", id(&first), other]);

    merge(id(&other_arm))
        .exits(1)
        .notes("another design")
        .notes("their candidate");
    merge(id(&other_files)).exits(1).notes("source files");
    merge(id(&first)).exits(1).notes("both shard 1/2");
    merge(&lab.write_note("cut.json", cut.to_string()))
        .exits(1)
        .notes("edited or cut");
    merge(&lab.write_note("empty.json", ""))
        .exits(1)
        .notes("not the JSON of a trial");
    assert_eq!(lab.stored().len(), 4);

    lab.dshx(&["merge", id(&first)])
        .exits(3)
        .prints("INVALID")
        .prints("missing from the merge: 2/2");
    lab.dshx(&["resume", "last"])
        .exits(1)
        .notes("resume each shard");
    merge(id(&second)).exits(0).prints("2/2");
    lab.dshx(&["diff", "last", "2:b"]).exits(0).prints("+42");
}
