//! What the user asked in a session, what came of each prompt, and so of the session.

use crate::event::TurnEnd;
use crate::record::{Failure, FailureKind, Outcome, Prompt};
use crate::redact::Redactor;
use crate::{EventKind, text};

const MAX_FIRST_BYTES: usize = 60_000;
const MAX_LATER_BYTES: usize = 4_000;
const MAX_REPLY_BYTES: usize = 60_000;
const MAX_ERROR_BYTES: usize = 400;
const MAX_PROMPTS: usize = 500;

/// How the work on a prompt ended, and the model's last words by then.
#[derive(Clone, Default)]
pub(super) struct Ending {
    pub outcome: Option<Outcome>,
    pub failure: Option<Failure>,
    pub reply: String,
}

impl Ending {
    /// The user or the provider ended it, which says nothing of the agent's work.
    fn was_cut_off(&self) -> bool {
        (self.failure.as_ref()).is_some_and(|failure| failure.kind.is_infrastructure())
    }
}

/// The fold over the agent's own events.
pub(super) struct Prompts<'a> {
    redactor: &'a Redactor,
    kept: Vec<Prompt>,
    count: usize,
    /// The first prompt that the model is working on. More may join it within a turn.
    first_open: usize,
    /// Whether a turn has ended since the last prompt.
    has_ended: bool,
    route: Option<String>,
    reply: String,
    last: Ending,
    /// The latest ending of a prompt before the last that was not cut off.
    standing: Option<Ending>,
    /// `last` as it was before the present turn, which may turn out to bring a new prompt.
    before_turn: Option<Ending>,
}

impl<'a> Prompts<'a> {
    pub fn new(redactor: &'a Redactor) -> Self {
        Self {
            redactor,
            kept: Vec::new(),
            count: 0,
            first_open: 0,
            has_ended: false,
            route: None,
            reply: String::new(),
            last: Ending::default(),
            standing: None,
            before_turn: None,
        }
    }

    pub fn push(&mut self, event: EventKind) {
        match event {
            EventKind::Prompt(text) => self.add(&text),
            EventKind::Route(route) => self.route = Some(route),
            EventKind::Message(message) if !message.text.trim().is_empty() => {
                self.reply = message.text;
            }
            EventKind::TurnStart => self.before_turn = Some(std::mem::take(&mut self.last)),
            EventKind::TurnEnd(end) => self.end_turn(&end),
            _ => {}
        }
    }

    fn add(&mut self, text: &str) {
        if std::mem::take(&mut self.has_ended) {
            let last = std::mem::take(&mut self.last);
            let earlier = self.before_turn.take().unwrap_or(last);
            if earlier.outcome.is_some() && !earlier.was_cut_off() {
                self.standing = Some(earlier);
            }
            self.first_open = self.count;
        }
        let room = match self.count {
            0 => MAX_FIRST_BYTES,
            _ => MAX_LATER_BYTES,
        };
        if self.count < MAX_PROMPTS {
            self.kept.push(Prompt {
                text: text::ends(self.redactor, text, room),
                ..Prompt::default()
            });
        }
        self.count += 1;
    }

    /// A turn without a prompt, as a subagent's answer starts, goes on with the last one.
    fn end_turn(&mut self, end: &TurnEnd) {
        let (outcome, failure) = ending(end, self.redactor);
        for prompt in self.kept.iter_mut().skip(self.first_open) {
            prompt.route.clone_from(&self.route);
            prompt.outcome = Some(outcome);
            prompt.failure.clone_from(&failure);
        }
        self.last = Ending {
            outcome: Some(outcome),
            failure,
            reply: self.reply.clone(),
        };
        self.has_ended = true;
        self.before_turn = None;
    }

    /// The first prompts, how many there were, and how the session ended.
    /// A follow-up that was cut off does not undo the work that was finished before it.
    pub fn finish(self) -> (Vec<Prompt>, usize, Ending) {
        let mut ending = match self.standing {
            Some(standing) if self.last.was_cut_off() => standing,
            _ => Ending {
                reply: self.reply,
                ..self.last
            },
        };
        ending.reply = text::ends(self.redactor, ending.reply.trim(), MAX_REPLY_BYTES);
        (self.kept, self.count, ending)
    }
}

/// Why a turn failed, masked and cut.
pub(super) fn error_of(end: &TurnEnd, redactor: &Redactor) -> Option<String> {
    let error = end.message.as_deref().or(end.code.as_deref())?;
    let plain = text::without_json(error);
    Some(text::head(redactor, &plain, MAX_ERROR_BYTES))
}

fn ending(end: &TurnEnd, redactor: &Redactor) -> (Outcome, Option<Failure>) {
    let (outcome, kind) = match (end.reason.as_str(), end.code.as_deref()) {
        ("completed", _) => return (Outcome::Completed, None),
        ("aborted" | "interrupted", _) => (Outcome::Cancelled, FailureKind::Cancelled),
        ("max-tokens", _) => (Outcome::Failed, FailureKind::Limit),
        (_, Some("AUTH" | "MISSING_CREDENTIAL")) => (Outcome::Failed, FailureKind::Auth),
        (_, Some("RATE_LIMIT")) => (Outcome::Failed, FailureKind::RateLimit),
        ("error", _) => (Outcome::Failed, FailureKind::Provider),
        _ => (Outcome::Failed, FailureKind::Agent),
    };
    let why = error_of(end, redactor).unwrap_or_else(|| end.reason.clone());
    (outcome, Some(Failure::new(kind, why)))
}
