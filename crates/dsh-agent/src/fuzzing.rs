//! The readers of agents' output without a process behind them, for the fuzz targets.

use std::sync::Arc;

use dsh_evidence::Event;

use crate::dsh::conversation::{Conversation, Input};
use crate::vendor::Transcript;
use crate::{Access, EventSink, Route, Task, claude, codex};

/// Reads `output` as that of Claude Code, then of Codex, then of DSH.
pub fn read_as_every_agent(output: &[u8], events: &EventSink) {
    let lines = || output.split(|byte| *byte == b'\n');
    transcribe(claude::stream::Stream::default(), lines(), events);
    transcribe(
        codex::stream::Stream::new(Some(50), Default::default()),
        lines(),
        events,
    );

    let input = Input::new(tokio::sync::mpsc::unbounded_channel().0);
    let route: Route = "local/m1".parse().expect("a valid route");
    let task = Task::new(".", "", Access::Write);
    let mut conversation = Conversation::open(&input, &route, &task, Arc::clone(events));
    lines().for_each(|line| conversation.read_line(line));
}

fn transcribe<'a>(
    mut transcript: impl Transcript,
    lines: impl Iterator<Item = &'a [u8]>,
    events: &EventSink,
) {
    let mut kinds = Vec::new();
    for row in lines.filter_map(|line| serde_json::from_slice(line).ok()) {
        // A real run would be stopped here, but its last lines can still arrive.
        let _ = transcript.read(&row, &mut kinds);
    }
    transcript.finish();
    kinds.into_iter().map(Event::now).for_each(&**events);
}
