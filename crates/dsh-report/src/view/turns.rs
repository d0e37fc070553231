//! The turns of a candidate that was revised.

use serde::Serialize;

use super::checks;
use super::figures::Figures;
use crate::Language;
use dsh_evidence::record::{CheckStatus, Grade, Outcome, Run, Turn};
use dsh_evidence::text::one_line;
use dsh_words::{Message, RevisionFact};

const PROMPT_CHARS: usize = 300;

/// One turn, in a line.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TurnView {
    /// The name by which it can be adopted, such as `a@2`.
    pub name: String,
    /// That name, with a mark on the turn that is the candidate's result.
    pub heading: String,
    /// From 1.
    pub number: usize,
    /// Its agent, or that the user edited by hand. Empty where the agent is hidden.
    pub who: String,
    /// What was asked; empty for edits by hand.
    pub prompt: String,
    /// How it ended, or what its check showed.
    pub result: String,
    /// What this turn alone took.
    pub figures: Figures,
    /// Its work is the candidate's result.
    pub is_standing: bool,
}

impl TurnView {
    /// Empty for a run of one turn.
    pub fn all(run: &Run, t: Language) -> Vec<Self> {
        let view = |(turn, number): (&Turn, usize)| {
            let (name, is_standing) = (run.turn_name(number), number == run.standing_turn());
            let (who, prompt) = match &turn.prompt {
                _ if turn.by_hand => (t.by_hand(), String::new()),
                prompt => (
                    one_line(turn.agent.as_ref().unwrap_or(&run.agent), 60),
                    prompt
                        .as_ref()
                        .map_or(t.first_request(), |it| one_line(it, PROMPT_CHARS)),
                ),
            };
            Self {
                heading: if is_standing {
                    t.turn_stands(&name)
                } else {
                    name.clone()
                },
                name,
                number,
                who,
                prompt,
                result: result(turn, t),
                figures: Figures::of(&turn.metrics),
                is_standing,
            }
        };
        let turns = run.turns.iter().filter(|_| run.turns.len() > 1);
        turns.zip(1..).map(view).collect()
    }
}

fn result(turn: &Turn, t: Language) -> String {
    let labels = t.labels();
    let result = match (turn.outcome, turn.grade, turn.check) {
        (None, ..) => return t.turn_at_work(),
        (Some(Outcome::Failed), ..) => labels.agent_failed,
        (Some(Outcome::TimedOut), ..) => labels.timed_out,
        (Some(Outcome::Cancelled), ..) => labels.cancelled,
        (_, Some(Grade::Clean), _) | (_, None, CheckStatus::Passed) => labels.passed,
        (_, Some(Grade::BaseTestsOnly | Grade::OwnTestsOnly), _) | (.., CheckStatus::Passed) => {
            labels.not_clean
        }
        (.., CheckStatus::Failed) => labels.failed,
        (.., CheckStatus::TimedOut) => labels.check_timed_out,
        (.., CheckStatus::NotRun) if turn.by_hand => return t.turn_unchecked(),
        (.., CheckStatus::NotRun) => labels.completed,
    };
    match turn.tests {
        Some(tests) => t.clauses(result.to_lowercase(), checks::counts(tests, t)),
        None => result.to_lowercase(),
    }
}

/// What a reader must know of a run's turns to read its result.
pub fn remarks(run: &Run) -> Vec<Message> {
    let mut remarks = Vec::new();
    let (standing, last) = (run.standing_turn(), run.turns.len());
    if let Some(failure) = run
        .turns
        .last()
        .and_then(|it| it.failure.as_ref())
        .filter(|_| standing < last)
    {
        let [turn, standing] = [last, standing].map(|number| run.turn_name(number));
        remarks.push(RevisionFact::FollowUpFailed {
            turn,
            standing,
            cause: failure.message.clone(),
        });
    }
    if run.has_unchecked_edits() {
        remarks.push(RevisionFact::HasUncheckedHandEdits);
    } else if run.turns.iter().take(standing).any(|turn| turn.by_hand) {
        remarks.push(RevisionFact::HasHandEdits);
    }
    remarks.into_iter().map(Message::from).collect()
}
