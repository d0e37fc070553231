//! Any bytes as the output of Claude Code, Codex and DSH, and all that is folded over their events.
#![no_main]

use std::sync::{Arc, mpsc};

use dsh_advisor::{Replay, Weights};
use dsh_agent::EventSink;
use dsh_evidence::redact::Redactor;
use dsh_evidence::{Meter, Prices, Timeline};

libfuzzer_sys::fuzz_target!(|output: &[u8]| {
    let (sender, events) = mpsc::channel();
    let sink: EventSink = Arc::new(move |event| sender.send(event).unwrap());
    dsh_agent::fuzzing::read_as_every_agent(output, &sink);

    let mut meter = Meter::new(Prices::new());
    let mut timeline = Timeline::new(Redactor::exact());
    let mut replay = Replay::new(Weights::default());
    for event in events.try_iter() {
        meter.push(&event);
        timeline.push(&event);
        replay.push(&event);
    }
});
