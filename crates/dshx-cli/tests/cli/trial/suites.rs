use serde_json::json;

use super::{CHECK, FIX, IDLE, Lab, each};

#[test]
fn each_task_has_its_own_prompt_base_setup_check_and_protection() {
    let lab = Lab::new();
    lab.repo.git(["tag", "old"]);
    lab.repo.write("answer.txt", "1\n");
    lab.repo.commit("Move on");
    let suite = lab.write_note(
        "mine.toml",
        r#"
check = "grep -q 42 answer.txt"

[[tasks]]
name = "then"
prompt = "42"
base = "old"
setup = "echo ready > tool.txt"

[[tasks]]
prompt = "7"
check = "grep -q 7 answer.txt"
protect = "answer.txt"
"#,
    );
    let arms = ["cmd:cat answer.txt tool.txt; true", "cmd:cat > answer.txt"];
    let trial = lab
        .trial(arms, "2", &["--suite", &suite, "--json"])
        .exits(0)
        .notes("8 runs (2 pairs on each of 2 tasks)")
        .json();

    assert_eq!(
        each(&trial, "/task"),
        json!(["then", "then", "task-2", "task-2"])
    );
    assert_eq!(
        each(&trial, "/baseline/reply"),
        json!(["0\nready", "0\nready", "1", "1"])
    );
    assert_eq!(
        each(&trial, "/candidate/check/status"),
        json!(["passed", "passed", "failed", "failed"])
    );
    let check = &trial["summary"]["check"];
    assert_eq!(
        (
            &check["pairs"],
            &check["reading"]["units"],
            &check["p_value"]
        ),
        (&json!(4), &json!(2), &json!(1.0))
    );
    assert_eq!(lab.stored()[0]["title"], "mine");
}

#[test]
fn a_suite_saved_on_windows_is_the_same_design() {
    let lab = Lab::new();
    let fingerprint = |text: &str| {
        let suite = lab.write_note("suite.toml", text);
        lab.trial([IDLE, FIX], "1", &["--suite", &suite, CHECK, "--json"])
            .exits(0)
            .json()["design"]["fingerprint"]
            .clone()
    };
    assert_eq!(
        fingerprint("[[tasks]]\nprompt = '''\nOne\nTwo'''\nprotect = ['a']\n"),
        fingerprint(
            "\u{feff}# Mine\r\n\r\n[[Task]]\r\nPrompt = '''\r\nOne\r\nTwo'''\r\nPROTECT = 'a'\r\n"
        ),
    );
}

#[test]
fn a_faulty_suite_is_refused_with_the_cause() {
    let lab = Lab::new();
    for (text, cause) in [
        ("", "has no tasks"),
        ("[[tasks]]\nname = 'a'\n", "missing field `prompt`"),
        (
            "[[tasks]]\nprompt = 'a'\nchek = 'true'\n",
            "unknown field `chek`",
        ),
        (
            "[[tasks]]\nprompt = 'a'\n[[tasks]]\nprompt = ' '\n",
            "task `task-2`: the prompt is empty",
        ),
        (
            "[[tasks]]\nname = 'a'\nprompt = 'a'\n[[tasks]]\nname = 'A'\nprompt = 'b'\n",
            "two tasks are named `A`",
        ),
        (
            "[[tasks]]\nprompt = 'a'\n[[tasks]]\nprompt = 'b'\nbase = 'v9'\n",
            "v9",
        ),
    ] {
        let suite = lab.write_note("suite.toml", text);
        let ran = lab
            .trial(["cmd:touch $NOTES/ran"; 2], "1", &["--suite", &suite])
            .notes(cause);
        assert!(matches!(ran.code, Some(1 | 2)), "{ran:?}");
    }
    assert!(!lab.note("ran").exists());
    assert_eq!(lab.stored().len(), 0);
}
