//! `dshx doctor` on real DSH, as it is and with later changes simulated.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use dshx_testkit::newer::{Change, NewerDsh};
use dshx_testkit::{TestHome, tools};
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::dshx;

fn passed(report: &Value) -> Value {
    let steps = report["self_test"]["steps"].as_array().unwrap().iter();
    steps
        .map(|step| (step["step"].as_str().unwrap(), step["passed"].clone()))
        .collect()
}

#[test]
fn the_self_test_passes_for_a_new_user_and_leaves_nothing_behind() {
    let home = TestHome::new();
    fs::remove_dir(home.dsh_home()).unwrap();

    let ran = dshx(&home, &home.path(), &["doctor", "--self-test", "--json"]);

    let report = ran.exits(0).json();
    assert_eq!(
        passed(&report),
        json!({ "plain_turn": true, "candidate": true, "expert": true, "advisor": true })
    );
    assert_eq!(report["sandbox"]["state"], "working");
    assert!(report["claude"]["status"].is_string() && report["codex"]["status"].is_string());
    let left = WalkDir::new(home.path().parent().unwrap()).into_iter();
    let left: Vec<_> = left.map(|entry| entry.unwrap().into_path()).collect();
    let is_ours = |path: &&std::path::PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with("dshx-scratch") || name == ".dsh" || name == "sessions"
    };
    assert_eq!(left.iter().find(is_ours), None);
}

#[test]
fn an_untested_dsh_is_tried_unasked_and_fails_where_dshx_cannot_confine_it() {
    let mut home = TestHome::new();
    let changes = [Change::Version("0.9.0"), Change::Missing("fs.processPath")];
    let _newer = NewerDsh::install(&mut home, &changes);

    let report = dshx(&home, &home.path(), &["doctor", "--json"])
        .exits(1)
        .json();

    assert_eq!(report["dsh"]["status"], "warning");
    assert_eq!(passed(&report)["plain_turn"], true, "{report:#}");
    let candidate = &report["self_test"]["steps"][1];
    assert_eq!(candidate["passed"], false);
    let message = candidate["message"].as_str().unwrap();
    assert!(message.contains("has no fs.processPath"), "{message}");
}

#[test]
fn a_missing_sandbox_and_dsh_are_named_and_absent_vendors_are_not() {
    let mut home = TestHome::new();
    home.set("PATH", "/nowhere");

    let report = dshx(&home, &home.path(), &["doctor", "--json"])
        .exits(1)
        .json();

    assert_eq!(report["dsh"]["status"], "failed");
    assert!(report["claude"].is_null() && report["codex"].is_null());
    if cfg!(target_os = "linux") {
        let message = report["sandbox"]["message"].as_str().unwrap();
        assert!(message.contains("bubblewrap") && message.contains("--no-sandbox"));
    }
}

#[test]
fn install_tests_a_dsh_once_and_refuses_one_whose_chats_the_plugin_would_break() {
    let home = TestHome::new();
    let wrapper = home.path().join("wrapper/dsh");
    let wrap = |first: &str| {
        let script = format!("#!/bin/sh\n{first}\nexec {:?} \"$@\"\n", tools::dsh());
        fs::create_dir_all(wrapper.parent().unwrap()).unwrap();
        fs::write(&wrapper, script).unwrap();
        fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
    };
    let run = |args: &[&str]| dshx(&home, &home.path(), args);
    let install = || run(&["plugin", "install", "--json"]);
    let manifest = || fs::read(home.dsh_home().join("profiles/web/package.json")).unwrap();
    wrap("");
    run(&["config", "set", "programs.dsh", wrapper.to_str().unwrap()]).exits(0);

    assert_eq!(passed(&install().exits(0).json())["plain_turn"], true);
    assert!(install().exits(0).json()["self_test"].is_null());

    run(&["plugin", "remove"]).exits(0);
    let before = manifest();
    wrap(
        r#"[ "$1" = --version ] && exec echo 0.9.0
           grep -qs '"dshx"' "$DSH_HOME/profiles/web/package.json" && echo "it cannot bear dshx" >&2 && exit 1"#,
    );
    run(&["plugin", "install"])
        .exits(1)
        .notes("would break your chats in DSH 0.9.0")
        .notes("it cannot bear dshx");
    assert_eq!(manifest(), before);
}
