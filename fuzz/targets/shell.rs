//! Any text as a shell command, and as what a command printed.
#![no_main]

use dsh_advisor::{Replay, Step, Weights, shell};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for check in shell::classify(text).checks {
        assert!(check.covers(&check), "{check}");
    }
    let step = Step::new("bash", json!({ "command": text }), text);
    let mut replay = Replay::new(Weights::default());
    // The second time, it is compared with the first.
    for event in [step.clone(), step].into_iter().flat_map(Step::events) {
        replay.push(&event);
    }
});
