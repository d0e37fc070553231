//! A review of a branch as a gate.

use serde_json::{Value, json};

use super::{User, review, structured};

#[test]
fn claude_fails_a_branch_with_exit_3_and_both_files_are_written() {
    let user = User::new(json!({ "c1": [structured(&review("revise", &["sum.js:1"]))] }));
    user.repo.git(["branch", "trunk"]);
    let (md, sarif) = (
        user.home.path().join("r.md"),
        user.home.path().join("r.sarif"),
    );
    let gate = |severity| {
        let files = ["-o", md.to_str().unwrap(), "-o", sarif.to_str().unwrap()];
        user.run(
            &[
                &[
                    "consult",
                    "reviewer",
                    "-a",
                    "claude:c1",
                    "--base",
                    "trunk",
                    "--fail-on",
                    severity,
                ],
                &files[..],
            ]
            .concat(),
        )
    };
    let run = || {
        serde_json::from_slice::<Value>(&std::fs::read(&sarif).unwrap()).unwrap()["runs"][0].take()
    };

    gate("high").exits(1);
    assert!(
        std::fs::read_to_string(&md)
            .unwrap()
            .contains("there is no diff to review")
    );
    assert_eq!(run()["invocations"][0]["executionSuccessful"], false);

    user.repo
        .write("sum.js", "export const sum = (a, b) => a - b\n");
    user.repo.commit("Subtract");
    gate("HIGH").exits(3);
    assert!(
        std::fs::read_to_string(&md)
            .unwrap()
            .contains("### high: sum.js:1")
    );
    assert_eq!(run()["results"][0]["level"], "error");
    gate("blocker").exits(0);
    gate("worst").exits(2);
    user.run(&["consult", "advisor", "--fail-on", "high"])
        .exits(2);
    user.run(&["consult", "reviewer", "-o", "review.html"])
        .exits(2);
}

#[test]
fn a_reviewer_gets_no_check_from_another_branch() {
    let user = User::new(json!({}));
    let prompt = user.home.path().join("prompt");
    let expert = format!(
        "cmd:cat > {}; echo '{}'",
        prompt.display(),
        review("pass", &[])
    );
    let has_check = || {
        user.run(&[
            "consult",
            "reviewer",
            "Ready?",
            "--no-sandbox",
            "-a",
            &expert,
        ])
        .exits(0);
        std::fs::read_to_string(&prompt)
            .unwrap()
            .contains("a-check-ran")
    };
    let commit = |name: &str| {
        user.repo.write(name, name);
        user.repo.commit(name);
    };
    user.repo.git(["checkout", "-qb", "other"]);
    commit("other.txt");
    let check = "echo a-check-ran; test -e fixed";
    user.run(&[
        "compare",
        "Fix it",
        "--check",
        check,
        "-a",
        "cmd:touch fixed",
        "-a",
        "cmd:true",
    ])
    .exits(0);
    assert!(has_check());
    user.run(&["adopt", "last", "a"]).exits(0);
    commit("later.txt");
    assert!(has_check());

    user.repo.git(["checkout", "-qb", "topic", "HEAD~3"]);
    commit("topic.txt");
    assert!(!has_check());
}
