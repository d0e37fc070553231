//! `stored-v1` is a trial as release 0.1.0 stored it. Never change it: later releases must still
//! read it, and resume it.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::{CHECK, FIX, IDLE, Lab, each};

const FILES: [&str; 4] = [
    "record.json",
    "plan.json",
    "runs/1-baseline.json",
    "runs/1-candidate.json",
];

#[test]
fn a_trial_stored_by_the_first_release_is_shown_and_resumed() {
    let lab = Lab::new();
    // A base's id depends on its files alone, so this run leaves the source that the sample needs.
    lab.trial([IDLE, FIX], "1", &[CHECK]).exits(0);
    let records = lab.home.dsh_home().join("dshx/records");
    let fresh = fs::read_dir(&records)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .find(|path| path.is_dir());
    let stored = records.join("1798225900251-trial-c87aa210de");
    fs::rename(fresh.unwrap(), &stored).unwrap();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/trial/stored-v1");
    for file in FILES {
        fs::copy(sample.join(file), stored.join(file)).unwrap();
    }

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
        record.replacen("\"version\":1", "\"version\":99", 1),
    )
    .unwrap();
    lab.dshx(&["show", "c87"]).exits(1).notes("update dshx");
}
