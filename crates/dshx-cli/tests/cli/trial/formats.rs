//! Frozen samples of each format. Never change them: every later release must read them.
//!
//! `stored-v1` is a half-run trial of release 0.1.0. `format-1` has two shards and their merge, with
//! just the fields of that release: each folder as it was stored, and each file as it was printed.
//! `format-2` has a whole trial, likewise, and the report of one with three arms.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{CHECK, FIX, IDLE, Lab, each};
use crate::support::assert_holds;

const FILES: [&str; 4] = [
    "record.json",
    "plan.json",
    "runs/1-baseline.json",
    "runs/1-candidate.json",
];

fn sample(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/trial");
    folder.join(name)
}

fn read(file: &Path) -> Value {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

/// Puts a sample's record and runs into the store, and returns its id.
fn store(lab: &Lab, name: &str) -> String {
    let record = read(&sample(name).join("record.json"));
    let id = record["id"].as_str().unwrap();
    let folder = format!("dshx/records/{}-trial-{id}", record["created_ms"]);
    lab.home
        .write(format!("{folder}/record.json"), record.to_string());
    for run in fs::read_dir(sample(name).join("runs")).unwrap().flatten() {
        let file = format!("{folder}/runs/{}", run.file_name().display());
        lab.home
            .write(&file, fs::read_to_string(run.path()).unwrap());
    }
    id.to_owned()
}

#[test]
fn a_shard_and_a_merge_of_format_1_show_all_that_they_showed_then() {
    let lab = Lab::new();
    for name in ["format-1/shard-1", "format-1/merged"] {
        let id = store(&lab, name);
        let mut then = read(&sample(&format!("{name}.json")));
        then["version"] = 2.into();

        let now = lab.dshx(&["show", &id, "--json"]).exits(0).json();

        assert_holds(&now, &then, name);
        let run = &now["runs"][1];
        assert_holds(run, &then["pairs"][0]["candidate"], name);
        assert_eq!(run["lost_runs"][0]["failure"]["kind"], "start");
        assert_eq!(run["identity"]["backend"], "cmd");
        assert_eq!(run["turns"][0]["capture"], run["capture"]);
        assert_eq!(now["arms"][1]["passes"], 1);
    }
}

#[test]
fn a_shard_file_and_a_report_of_format_1_still_merge_and_render() {
    let lab = Lab::new();
    let [shard, report] = ["format-1/shard-1.json", "format-1/shard-2-report.json"]
        .map(|name| sample(name).display().to_string());
    let then = read(&sample("format-1/merged.json"));

    let now = lab
        .dshx(&["merge", &shard, &report, "--json"])
        .exits(0)
        .json();
    for field in ["valid", "design", "summary", "gates", "pairs"] {
        assert_holds(&now[field], &then[field], field);
    }

    let again = lab.dshx(&["report", &report, "-o", "json"]).exits(0).json();
    let mut then = read(Path::new(&report));
    then["data"]["version"] = 2.into();
    assert_eq!(again["version"], 1);
    assert_holds(&again["data"], &then["data"], "data");
}

#[test]
fn a_trial_and_a_report_of_format_2_show_all_that_they_showed_then() {
    let lab = Lab::new();
    let id = store(&lab, "format-2/trial");
    let now = lab.dshx(&["show", &id, "--json"]).exits(0).json();
    assert_holds(&now, &read(&sample("format-2/trial.json")), "trial");

    let report = sample("format-2/three-arms-report.json");
    let again = lab.dshx(&["report", report.to_str().unwrap(), "-o", "json"]);
    assert_holds(
        &again.exits(0).json()["data"],
        &read(&report)["data"],
        "data",
    );
}

/// Puts `stored-v1` into the store, and returns its folder.
fn store_half_run(lab: &Lab) -> PathBuf {
    // A base's id depends on its files alone, so this run leaves the source that the sample needs.
    lab.trial([IDLE, FIX], "1", &[CHECK]).exits(0);
    let records = lab.home.dsh_home().join("dshx/records");
    let fresh = fs::read_dir(&records)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .find(|path| path.is_dir());
    let stored = records.join("1798225900251-trial-c87aa210de");
    fs::rename(fresh.unwrap(), &stored).unwrap();
    for file in FILES {
        fs::copy(sample("stored-v1").join(file), stored.join(file)).unwrap();
    }
    stored
}

#[test]
fn a_trial_of_the_first_release_that_was_killed_gets_only_its_missing_run() {
    let lab = Lab::new();
    let stored = store_half_run(&lab);
    let mut record = read(&stored.join("record.json"));
    record["state"] = "running".into();
    fs::write(stored.join("record.json"), record.to_string()).unwrap();
    fs::remove_file(stored.join("runs/1-candidate.json")).unwrap();

    let before = lab.dshx(&["show", "c87", "--json"]).exits(0).json();
    assert_eq!(before["state"], "interrupted");
    assert_eq!(each(&before, "/candidate"), json!([null]));
    assert_eq!(read(&stored.join("record.json")), record);

    lab.write_note("key", "");
    let after = lab.dshx(&["resume", "c87", "--json"]).exits(0).json();
    assert_eq!(after["runs"][0], before["runs"][0]);
    assert_eq!(after["runs"][1]["check"]["status"], "passed");
    assert_eq!(read(&stored.join("record.json"))["version"], 2);
    lab.dshx(&["diff", "c87", "1:candidate"]).prints("+42");
}

#[test]
fn a_trial_stored_by_the_first_release_is_shown_and_resumed() {
    let lab = Lab::new();
    let stored = store_half_run(&lab);

    let before = lab.dshx(&["show", "c87", "--json"]).exits(0).json();
    assert_eq!(
        (&before["valid"], each(&before, "/candidate/failure/kind")),
        (&json!(false), json!(["start"]))
    );
    lab.write_note("key", "");
    let after = lab.dshx(&["resume", "c87", "--json"]).exits(0).json();
    assert_eq!(each(&after, "/baseline/metrics/wall_ms"), json!([12]));
    assert_eq!(
        after["gates"],
        json!([{ "condition": "check < 0", "failed": false, "value": 1.0 }])
    );

    let record = fs::read_to_string(stored.join("record.json")).unwrap();
    fs::write(
        stored.join("record.json"),
        record.replacen("\"version\":2", "\"version\":99", 1),
    )
    .unwrap();
    lab.dshx(&["show", "c87"]).exits(1).notes("update dshx");
}
