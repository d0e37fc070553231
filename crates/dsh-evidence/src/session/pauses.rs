//! A session's time without the pauses between its turns, so that a lunch break does not take the
//! whole axis. A wait inside a turn, such as for an approval, stays: it is part of `wall_ms`.

use std::ops::Range;
use std::sync::Arc;

use crate::{Event, EventKind, Span};

/// When the agent or a subagent was in a turn. Takes each log's events in one stretch.
#[derive(Default)]
pub(super) struct Pauses {
    /// As in a `Timeline`, times count from the first event.
    origin_ms: Option<u64>,
    turns: Vec<Range<u64>>,
    /// Whose turn the last of `turns` is, while it has not ended.
    open: Option<Option<Arc<str>>>,
}

impl Pauses {
    pub fn push(&mut self, event: &Event) {
        let origin = *self.origin_ms.get_or_insert(event.time_ms);
        let now = event.time_ms.saturating_sub(origin);
        let is_in_turn = self.open.as_ref() == Some(&event.subagent);
        let begins_turn = match event.kind {
            EventKind::TurnStart => true,
            // A damaged log may have lost the turn's start.
            EventKind::StepStart | EventKind::ToolCall(_) => !is_in_turn,
            _ => false,
        };
        if begins_turn {
            self.turns.push(now..now);
            self.open = Some(event.subagent.clone());
        } else if let Some(turn) = self.turns.last_mut().filter(|_| is_in_turn) {
            turn.end = turn.end.max(now);
        }
        if matches!(event.kind, EventKind::TurnEnd(_)) {
            self.open = None;
        }
    }

    /// Moves each span to where it lies once the pauses are taken out.
    pub fn remove_from(mut self, spans: &mut [Span]) {
        self.turns.sort_by_key(|turn| turn.start);
        self.turns.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        let mut worked_before = Vec::with_capacity(self.turns.len());
        let mut worked = 0;
        for turn in &self.turns {
            worked_before.push(worked);
            worked += turn.end - turn.start;
        }
        let worked_until = |time: u64| {
            let begun = self.turns.partition_point(|turn| turn.start <= time);
            begun.checked_sub(1).map_or(0, |last| {
                let turn = &self.turns[last];
                worked_before[last] + time.min(turn.end) - turn.start
            })
        };
        for span in spans {
            span.start_ms = worked_until(span.start_ms);
            span.end_ms = span.end_ms.map(worked_until);
        }
    }
}
