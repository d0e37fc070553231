//! The packet that the advisor gets: bounded, masked, and without the agent's reasoning.

use std::collections::HashMap;

use dsh_consult::packet::Packet;
use dsh_evidence::event::{ToolCall, ToolResult};
use dsh_evidence::redact::Redactor;
use dsh_evidence::{Event, EventKind, text};
use dsh_worktree::WorkspaceDiff;

use super::tools::Question;
use super::{AdvisorRun, Trigger};
use crate::Language;
use crate::score::action::Action;
use crate::score::outcome::Outcome;

const MAX_BYTES: usize = 48_000;
const CALLS_SHOWN: usize = 24;
const FAILURES_SHOWN: usize = 2;
const REQUESTS_SHOWN: usize = 4;
const ADVICE_SHOWN: usize = 3;

pub(super) struct Case<'a> {
    pub run: &'a AdvisorRun,
    pub question: Option<&'a Question>,
    pub events: &'a [Event],
    /// The changes, or why they could not be had.
    pub diff: &'a Result<WorkspaceDiff, String>,
    pub open_items: &'a str,
    pub earlier: &'a [AdvisorRun],
    pub redactor: &'a Redactor,
}

impl Case<'_> {
    pub fn packet(&self) -> String {
        // A packet counts characters, and one may take several bytes.
        let mut chars = MAX_BYTES;
        loop {
            let text = self
                .sections(Packet::new(chars))
                .render(|text| self.redactor.mask(text).into_owned())
                .text;
            if text.len() <= MAX_BYTES || chars <= MAX_BYTES / 4 {
                return text;
            }
            chars = (chars * MAX_BYTES / text.len() * 19 / 20).max(MAX_BYTES / 4);
        }
    }

    fn sections(&self, packet: Packet) -> Packet {
        let purpose = match self.run.trigger {
            Trigger::Manual => "The agent asks for your advice.",
            Trigger::Escalation => {
                "The agent seems to be stuck in a loop. Find the cause, and tell it how to get out."
            }
            Trigger::Continuous => "The agent has ended a turn. Review its new work for mistakes.",
            Trigger::Completion => {
                "The agent is about to finish. Judge whether the work is ready: does it meet the request, do the checks support it, and is the final answer honest about what is open?"
            }
        };
        let mut packet = packet
            .task("Why you are called", purpose)
            .task("The user's requests, oldest first", self.requests());
        if let Some(asked) = self.question {
            let optional = |text: &Option<String>| text.clone().unwrap_or_default();
            packet = packet
                .task("The agent's question", &*asked.question)
                .evidence("Its goal", optional(&asked.goal))
                .evidence("The decision it faces", optional(&asked.decision_needed))
                .evidence("Its hypothesis", optional(&asked.current_hypothesis))
                .evidence("Its evidence", asked.evidence.join("\n"))
                .evidence(
                    "Its attempts",
                    asked
                        .failed_attempts
                        .iter()
                        .chain(&asked.attempts)
                        .cloned()
                        .collect::<Vec<_>>()
                        .join("\n"),
                )
                .evidence("Its context", optional(&asked.context));
        }
        let reasons: Vec<_> = self
            .run
            .reasons
            .iter()
            .map(|reason| reason.text(Language::English))
            .collect();
        let (calls, failures) = self.activity();
        packet = packet
            .evidence("The alarm", reasons.join("\n"))
            .log("Recent tool calls", calls)
            .log("The latest failures", failures)
            .evidence("Open items", self.open_items)
            .evidence("The agent's last words", self.last_words())
            .evidence("Earlier advice", self.earlier_advice());
        match self.diff {
            Err(cause) => packet.evidence("There is no diff; read the files", cause),
            Ok(diff) => packet.changes(diff, "the work began"),
        }
    }

    /// The first request sets the task, and the last ones adjust it.
    fn requests(&self) -> String {
        let mut requests: Vec<_> = self
            .events
            .iter()
            .filter_map(|event| {
                if let EventKind::Prompt(text) = &event.kind {
                    Some(text)
                } else {
                    None
                }
            })
            .collect();
        if requests.len() > REQUESTS_SHOWN {
            requests.drain(1..=requests.len() - REQUESTS_SHOWN);
        }
        let share = MAX_BYTES / 4 / requests.len().max(1);
        requests
            .iter()
            .map(|request| text::ends(self.redactor, request, share))
            .collect::<Vec<_>>()
            .join("\n\n")
    }

    fn activity(&self) -> (String, String) {
        let mut waiting: HashMap<&str, (usize, &ToolCall)> = HashMap::new();
        let (mut finished, mut count): (Vec<(usize, &ToolCall, &ToolResult)>, _) = (Vec::new(), 0);
        for event in self.events {
            match &event.kind {
                EventKind::ToolCall(call) => {
                    count += 1;
                    waiting.insert(&call.id, (count, call));
                }
                EventKind::ToolResult(result) => finished.extend(
                    waiting
                        .remove(result.id.as_str())
                        .map(|(step, call)| (step, call, result)),
                ),
                _ => {}
            }
        }
        let (mut calls, mut failures) = (Vec::new(), Vec::new());
        for (step, call, result) in finished.into_iter().rev().take(CALLS_SHOWN) {
            let output = dsh_evidence::text::without_colours(&result.output);
            let has_failed =
                Outcome::of(&Action::new(&call.name, &call.arguments), result, &output)
                    .is_failure();
            let heading = format!(
                "[{step}{}] {} {}",
                if has_failed { ", failed" } else { "" },
                call.name,
                text::ends(self.redactor, &call.arguments, 400)
            );
            if has_failed && failures.len() < FAILURES_SHOWN {
                failures.insert(
                    0,
                    format!("{heading}\n{}\n", text::ends(self.redactor, &output, 4000)),
                );
            }
            calls.insert(
                0,
                format!(
                    "{heading}\n{}\n",
                    text::ends(self.redactor, output.trim(), 300)
                ),
            );
        }
        (calls.concat(), failures.concat())
    }

    fn last_words(&self) -> &str {
        let said = self
            .events
            .iter()
            .rev()
            .find_map(|event| match &event.kind {
                EventKind::Message(message) if !message.text.trim().is_empty() => {
                    Some(message.text.as_str())
                }
                _ => None,
            });
        said.unwrap_or_default()
    }

    fn earlier_advice(&self) -> String {
        let own = self
            .earlier
            .iter()
            .filter(|run| run.session == self.run.session);
        let verdicts: Vec<_> = own.filter_map(|run| run.verdict.as_ref()).collect();
        let latest = &verdicts[verdicts.len().saturating_sub(ADVICE_SHOWN)..];
        latest
            .iter()
            .map(|verdict| {
                format!(
                    "{} First step: {}\n",
                    verdict.summary, verdict.recommended_next_action
                )
            })
            .collect()
    }
}
