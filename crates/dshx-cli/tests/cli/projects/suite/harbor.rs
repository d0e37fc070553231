//! The exported scripts, run for real on a copy of the exported environment.

use std::fs;

use super::{Developer, Way};

#[test]
fn only_the_solution_earns_the_reward_and_the_environment_lacks_it() {
    let files = [
        ("tests/old.sh", "test -f old.src\n"),
        ("tests/kept.sh", "test -f kept\n"),
        ("old.src", ""),
        ("kept", ""),
    ];
    let developer = Developer::new(Way::Mounted, &files);
    developer.repo.git(["rm", "-q", "tests/old.sh", "old.src"]);
    let fix = [
        ("it's $(new).src", "from_the_future\n"),
        (
            "tests/new.sh",
            "grep -q ^from it*.src && ! test -f old.src\n",
        ),
    ];
    developer.commit("Replace the old source", &fix);
    developer.mine(&["--check", super::SHELL_CHECK]).exits(0);
    let export = |flags: &[&str]| {
        let args = [
            "suite",
            "export",
            &developer.suite_file(),
            "--harbor",
            "../harbor",
            "--json",
        ];
        developer.dshx(&[&args, flags].concat())
    };

    let exported = export(&[]).exits(0).json();

    let task = developer
        .repo
        .path()
        .join(exported["tasks"][0]["folder"].as_str().unwrap());
    let settings = fs::read_to_string(task.join("task.toml")).unwrap();
    assert!(
        settings.starts_with(
            "schema_version = \"1.4\"\n\n[task]\nname = \"suite/replace-the-old-source-"
        )
    );
    let task = task.display();
    developer
        .shell(&format!(
            "grep -r from_the_future {task}/environment {task}/instruction.md"
        ))
        .exits(1);
    let reward = |work: &str| {
        let script = format!(
            "cd .. && export APP_DIR=$PWD/app LOGS_DIR=$PWD/logs && rm -rf app logs && cp -r {task}/environment/repo app \
             && (cd app && {work}) && {task}/tests/test.sh > /dev/null; cat logs/verifier/reward.txt"
        );
        developer.shell(&script).exits(0).stdout
    };
    let solve = format!("{task}/solution/solve.sh");
    assert_eq!(reward("true"), "0\n");
    assert_eq!(reward(&solve), "1\n");
    assert_eq!(reward(&format!("{solve} && rm kept tests/kept.sh")), "0\n");

    export(&[]).exits(1).notes("exists");
    export(&["--force"]).exits(0);
}
