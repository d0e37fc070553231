//! `dshx config`, and the settings file as people save it.

use std::fs;
use std::path::PathBuf;

use dshx_testkit::TestHome;
use serde_json::{Value, json};

use crate::support::{Ran, dshx};

/// Frozen: every later release must read it.
const VERSION_1: &str = include_str!("samples/config-v1.toml");

fn file(home: &TestHome) -> PathBuf {
    home.dsh_home().join("dshx/config.toml")
}

fn home_with(content: impl AsRef<[u8]>) -> TestHome {
    let home = TestHome::new();
    fs::create_dir_all(file(&home).parent().unwrap()).unwrap();
    fs::write(file(&home), content).unwrap();
    home
}

fn config(home: &TestHome, args: &[&str]) -> Ran {
    dshx(home, &home.path(), &[&["config"], args].concat())
}

fn all_settings(content: impl AsRef<[u8]>) -> Value {
    let home = home_with(content);
    config(&home, &["get", "--json"]).exits(0).json()
}

#[test]
fn settings_of_version_1_open_whole() {
    let settings = all_settings(VERSION_1);

    for (pointer, value) in [
        ("/compare/check", json!("npm test")),
        ("/compare/protect", json!(["test/**", "package.json"])),
        ("/compare/timeout", json!("10m")),
        ("/compare/keep_records", json!(50)),
        ("/consult/agent", json!("codex")),
        ("/consult/auto/mode", json!("hard-remind")),
        ("/consult/auto/roles", json!(["reviewer"])),
        (
            "/consult/roles/安全审查/prompt",
            json!("Look for injection."),
        ),
        ("/advisor/route", json!("local/strong")),
        ("/advisor/mode", json!("continuous")),
        ("/programs/dsh", json!("/opt/dsh/bin/dsh")),
        ("/prices/local~1gpt-4.1/output", json!(2.0)),
    ] {
        assert_eq!(settings.pointer(pointer), Some(&value), "{pointer}");
    }
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_files_settings() {
    let clean = all_settings(VERSION_1);
    let windows = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let respelt = VERSION_1
        .replace("version = 1", "")
        .replace("[compare]", "[Compare]")
        .replace("keep_records", "Keep-Records")
        .replace("\"10m\"", "600")
        .replace("continuous", "Continuous");

    for saved in [windows.as_bytes(), &utf16, respelt.as_bytes()] {
        assert_eq!(all_settings(saved), clean);
    }
}

#[test]
fn a_file_that_cannot_be_used_is_named_with_its_cause() {
    for (content, cause) in [
        (&b"version = 2\nnew_key = 1"[..], "update dshx"),
        (b"[compare]\ntimeot = \"1m\"", "line 2"),
        (b"[compare]\ncheck = \"a\"\nCheck = \"b\"", "`Check`"),
        (b"[compare]\ncheck = \"caf\xe9\"", "save it as UTF-8"),
    ] {
        config(&home_with(content), &["get"])
            .exits(1)
            .notes("config.toml")
            .notes(cause);
    }
}

#[test]
fn a_change_keeps_comments_and_a_refused_one_changes_nothing() {
    let home = home_with("# mine\n[compare]\ntimeout = \"1m\" # short\n");

    config(&home, &["set", "compare.timeout", "2m"]).exits(0);
    config(&home, &["set", "compare.timeout", "soon"])
        .exits(1)
        .notes("such as 90s");
    config(&home, &["set", "compare.nothing", "1"])
        .exits(1)
        .notes("no setting");

    assert_eq!(
        fs::read_to_string(file(&home)).unwrap(),
        "# mine\n[compare]\ntimeout = \"2m\" # short\n"
    );
}

#[test]
fn a_new_file_states_its_version_and_takes_a_route_with_dots() {
    let home = TestHome::new();

    config(&home, &["set", "prices.local/gpt-4.1.input", "0.5"]).exits(0);

    let saved = fs::read_to_string(file(&home)).unwrap();
    assert!(saved.starts_with("version = 1\n"), "{saved}");
    let prices = config(&home, &["get", "prices", "--json"]).json();
    assert_eq!(prices["local/gpt-4.1"]["input"], 0.5);
}

#[test]
fn a_number_of_the_wrong_kind_is_refused_in_plain_words() {
    let home = TestHome::new();

    for (key, value, cause) in [
        (
            "advisor.cooldown_steps",
            "few",
            "`few` is not a whole number",
        ),
        ("compare.keep_records", "2.5", "`2.5` is not a whole number"),
        ("advisor.max_cost_usd", "$5", "`$5` is not a number"),
        ("advisor.review_rounds", "9", "9 is not from 1 to 5"),
        ("compare", "5", "it is a section"),
    ] {
        config(&home, &["set", key, value]).exits(1).notes(cause);
    }
}

#[test]
fn a_cap_that_would_keep_the_advisor_away_is_named_until_its_route_has_a_price() {
    let home = home_with("[advisor]\nroute = \"local/strong@high\"\n");

    for key in ["advisor.max_cost_usd", "prices.local/strong.input"] {
        config(&home, &["set", key, "2"])
            .exits(0)
            .notes("no price for local/strong");
    }
    let priced = config(&home, &["set", "prices.local/strong.output", "8"]).exits(0);

    assert_eq!(priced.stderr, "");
}

#[test]
fn the_profile_after_the_thirty_second_is_refused() {
    let profiles = (0..32).map(|n| format!("[advisor.profiles.p{n}]\n"));
    let home = home_with(profiles.collect::<String>());

    config(&home, &["set", "advisor.profiles.p31.label", "Last"]).exits(0);
    config(&home, &["set", "advisor.profiles.p32.label", "More"])
        .exits(1)
        .notes("at most 32 profiles");
}

#[test]
fn a_name_or_pattern_that_cannot_work_is_saved_with_a_warning() {
    for (key, value, warning) in [
        ("compare.protect", "test/[", "would stop every round"),
        ("compare.copy", "../.env", "inside the project"),
        ("consult.auto.roles", "Reviewer,desinger", "`desinger`"),
        ("advisor.default_profile", "nope", "`nope` is none of"),
        ("prices.m1.input", "1", "PROVIDER/MODEL"),
    ] {
        let ran = config(&TestHome::new(), &["set", key, value]);
        assert_eq!(ran.exits(0).notes(warning).stderr.lines().count(), 1);
    }
}
