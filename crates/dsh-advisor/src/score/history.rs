//! The recent calls, and the loops that the newest of them closes.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::action::{Action, Change, Shape, label};
use super::fingerprint::{self, Hash};
use super::outcome::Outcome;
use super::reads::{Novelty, Reads};
use super::wording::Wording;
use super::{Reason, Signal, Weights};
use crate::shell::{Check, Purpose};

/// The most calls that are remembered, whatever the weights.
const CAPACITY: usize = 128;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct History {
    entries: VecDeque<Entry>,
    /// The last step that brought something new.
    last_news: u32,
    #[serde(default)]
    reads: Reads,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    step: u32,
    shape: Shape,
    result: u64,
    /// What is wrong, until progress settles it.
    trouble: Option<Trouble>,
    checks: Vec<Check>,
    /// The changes it made or, with [`Trouble::Edit`], tried to make.
    changes: Vec<Change>,
    /// Whether it took an earlier edit back.
    is_undo: bool,
    /// Whether it showed only lines that had just been read again.
    #[serde(default)]
    is_reread: bool,
    reason: Option<Reason>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Trouble {
    /// A failure, with the number of tests or errors if the output gives it.
    Failure(Option<u32>),
    /// The tool did not accept the call.
    Refusal,
    Edit,
    Timeout,
}

/// A signal and the steps of its laps.
type Loop = (Signal, Vec<u32>);

impl History {
    /// Time has passed or the user has spoken, so looking again is not a lap.
    pub fn note_news(&mut self, step: u32) {
        self.last_news = step;
        self.reads.note_news();
    }

    /// The loops still going on at `step`, worst first.
    pub fn reasons(&self, step: u32, weights: &Weights) -> Vec<Reason> {
        let mut reasons: Vec<Reason> = Vec::new();
        let recent = self
            .entries
            .iter()
            .rev()
            .take_while(|entry| step.saturating_sub(entry.step) <= weights.memory.get());
        for reason in recent.filter_map(|entry| entry.reason.as_ref()) {
            let is_stale_lap = matches!(
                reason.signal,
                Signal::Cycle | Signal::Variation | Signal::Reread | Signal::FruitlessSearch
            ) && reason.steps.last() <= Some(&self.last_news);
            if !is_stale_lap
                && !reasons
                    .iter()
                    .any(|later| reason.steps.iter().any(|step| later.steps.contains(step)))
            {
                reasons.push(reason.clone());
            }
        }
        reasons.sort_by_key(|reason| std::cmp::Reverse(reason.points));
        reasons
    }

    /// Adds a finished call and returns the points of the worst loop that it closes.
    pub fn add(
        &mut self,
        step: u32,
        action: &Action,
        outcome: Outcome,
        output: &str,
        weights: &Weights,
    ) -> u32 {
        let mut entry = Entry::new(step, action, outcome, output);
        self.settle(&entry, action, outcome, Wording::of(output).ends_a_job());
        let is_read = action.purpose == Purpose::Read && outcome == Outcome::Succeeded;
        let novelty = is_read.then(|| self.reads.add(action, output)).flatten();
        entry.is_reread = novelty == Some(Novelty::SeenAgain);
        let is_new_page = novelty == Some(Novelty::New);
        let search = Search {
            history: self,
            memory: weights.memory.get(),
        };
        let trouble = entry
            .trouble
            .map(|trouble| search.trouble(&entry, trouble, outcome));
        let idling = (entry.trouble.is_none() && !is_new_page)
            .then(|| search.idling(&entry, outcome))
            .flatten();
        entry.is_undo = search.undoes(&entry);
        let reverts = search.reverts(&entry);
        let rereads = entry.is_reread.then(|| search.rereads(&entry));
        if is_new_page || novelty.is_none() && !search.has_seen(&entry) {
            self.note_news(step);
        }
        let points =
            |(signal, steps): &Loop| weights.of(*signal).saturating_mul(steps.len() as u32 - 1);
        let worst = [rereads, idling, reverts, trouble]
            .into_iter()
            .flatten()
            .max_by_key(points)
            .filter(|found| points(found) > 0);
        entry.reason = worst.map(|found| {
            let file = action
                .changes
                .first()
                .map(|change| &change.path)
                .filter(|path| {
                    !path.is_empty() && matches!(found.0, Signal::FailedEdit | Signal::Revert)
                });
            Reason {
                points: points(&found),
                subject: file.unwrap_or(&action.label).clone(),
                detail: if outcome.is_failure() {
                    label(Wording::of(output).headline())
                } else {
                    String::new()
                },
                signal: found.0,
                steps: found.1,
            }
        });
        let points = entry.reason.as_ref().map_or(0, |reason| reason.points);
        if self.entries.len() == CAPACITY {
            self.entries.pop_front();
        }
        self.entries.push_back(entry);
        points
    }

    /// Forgets the trouble that this call shows to be fixed, or smaller.
    fn settle(&mut self, new: &Entry, action: &Action, outcome: Outcome, ends_a_job: bool) {
        let is_rerun = |old: &Entry| {
            old.shape.identity == new.shape.identity
                || old
                    .checks
                    .iter()
                    .any(|failed| new.checks.iter().any(|check| check.covers(failed)))
        };
        let count = |entry: &Entry| match entry.trouble {
            Some(Trouble::Failure(count)) => count,
            _ => None,
        };
        // Only a new low is progress: 2, 1, 2, 1 failures is a loop.
        let is_new_low = count(new).is_some_and(|now| {
            self.entries
                .iter()
                .filter(|old| is_rerun(old))
                .filter_map(count)
                .all(|before| now < before)
        });
        let has_run = !matches!(outcome, Outcome::Refused);
        for old in &mut self.entries {
            let is_settled = match old.trouble {
                None => false,
                Some(Trouble::Edit) => new.trouble.is_none() && old.touches_file_of(new),
                Some(Trouble::Refusal) => {
                    has_run
                        && old.shape.tool == new.shape.tool
                        && (action.is_shell || is_rerun(old))
                }
                // DSH moves a slow command to the background, where it may well finish.
                Some(Trouble::Timeout) => {
                    ends_a_job || outcome != Outcome::TimedOut && is_rerun(old)
                }
                Some(Trouble::Failure(before)) => {
                    (outcome == Outcome::Succeeded || is_new_low && before.is_some())
                        && is_rerun(old)
                }
            };
            if is_settled {
                if old.trouble.take() == Some(Trouble::Edit) {
                    old.changes.clear();
                }
                old.reason = None;
            }
        }
    }
}

impl Entry {
    fn new(step: u32, action: &Action, outcome: Outcome, output: &str) -> Self {
        let output = fingerprint::without(output, &action.echoes);
        let said = Wording::of(&output);
        let trouble = match outcome {
            Outcome::TimedOut => Some(Trouble::Timeout),
            _ if !outcome.is_failure() => None,
            _ if action.purpose == Purpose::Edit => Some(Trouble::Edit),
            Outcome::Refused => Some(Trouble::Refusal),
            _ => Some(Trouble::Failure(said.failure_count())),
        };
        let text = if trouble.is_some() || action.purpose == Purpose::Check {
            fingerprint::steady(&output)
        } else {
            Hash::of(output.trim())
        };
        // Silence, or "file not found", is the same result only of the same call or the same file.
        let context = match trouble {
            Some(_) if action.purpose <= Purpose::Search => action.shape.targets,
            Some(Trouble::Failure(Some(count))) if said.is_generic() => {
                action.shape.targets ^ u64::from(count)
            }
            Some(Trouble::Failure(Some(count))) => count.into(),
            _ if action.purpose == Purpose::Nothing => 0,
            _ if outcome == Outcome::NoMatch || said.is_generic() => action.shape.identity,
            _ => 0,
        };
        let result = Hash(text).number(context).0;
        // A tool that gives one long answer to different calls has taken none of them.
        let shape = if !action.is_shell && action.purpose == Purpose::Run && !said.is_brief() {
            action.shape.whatever_its_words()
        } else {
            action.shape.clone()
        };
        Entry {
            step,
            shape,
            result,
            trouble,
            checks: action.checks.clone(),
            changes: action.changes.clone(),
            is_undo: false,
            is_reread: false,
            reason: None,
        }
    }

    fn touches_file_of(&self, other: &Entry) -> bool {
        self.changes
            .iter()
            .any(|mine| other.changes.iter().any(|theirs| mine.is_to(theirs)))
    }

    fn has_edited(&self) -> bool {
        self.changes.iter().any(|change| !change.is_routine) && self.trouble != Some(Trouble::Edit)
    }

    /// The same result from the same call or, unless it edits, from nearly the same.
    fn repeats(&self, other: &Entry) -> bool {
        self.result == other.result
            && (self.shape.identity == other.shape.identity
                || self.changes.is_empty() && self.shape.is_near(&other.shape))
    }
}

/// Looks back from a new entry for its earlier laps.
struct Search<'a> {
    history: &'a History,
    memory: u32,
}

impl<'a> Search<'a> {
    fn within_a_lap(&self, step: u32) -> impl Iterator<Item = &'a Entry> {
        let memory = self.memory;
        self.history
            .entries
            .iter()
            .rev()
            .take_while(move |old| step.saturating_sub(old.step) <= memory)
    }

    /// The matching entries, oldest first, back to the first gap that is longer than a lap.
    fn laps(&self, new: &'a Entry, matches: impl Fn(&Entry) -> bool) -> Vec<&'a Entry> {
        let (mut laps, mut reach) = (vec![new], new.step);
        for old in self.history.entries.iter().rev() {
            if reach.saturating_sub(old.step) > self.memory {
                break;
            }
            if matches(old) {
                laps.push(old);
                reach = old.step;
            }
        }
        laps.reverse();
        laps
    }

    fn has_seen(&self, new: &Entry) -> bool {
        self.within_a_lap(new.step).any(|old| new.repeats(old))
    }

    fn trouble(&self, new: &'a Entry, trouble: Trouble, outcome: Outcome) -> Loop {
        let laps = self.laps(new, |old| match (trouble, old.trouble) {
            (Trouble::Timeout, Some(Trouble::Timeout)) => true,
            (Trouble::Edit, Some(Trouble::Edit)) => old.touches_file_of(new),
            (Trouble::Refusal, Some(Trouble::Refusal))
            | (Trouble::Failure(_), Some(Trouble::Failure(_))) => old.result == new.result,
            _ => false,
        });
        let takes_turns = || {
            let mut others = self.history.entries.iter().filter(|old| {
                old.step > laps[0].step && old.trouble.is_some() && old.result != new.result
            });
            others
                .next()
                .is_some_and(|first| others.any(|other| other.result == first.result))
        };
        let signal = match trouble {
            Trouble::Timeout => Signal::Timeout,
            Trouble::Edit => Signal::FailedEdit,
            _ if outcome == Outcome::FailedUnseen => Signal::HiddenFailure,
            _ if takes_turns() => Signal::AlternatingFailures,
            _ => Signal::SameFailure,
        };
        (signal, steps(&laps))
    }

    /// Repeats of a successful call since the last news, after the call that they repeat.
    fn idling(&self, new: &'a Entry, outcome: Outcome) -> Option<Loop> {
        let mut laps = self.laps(new, |old| new.repeats(old));
        let before_news = laps
            .iter()
            .filter(|lap| lap.step <= self.history.last_news)
            .count();
        laps.drain(..before_news.saturating_sub(1));
        let is_verbatim = laps
            .iter()
            .all(|lap| lap.shape.spelling == new.shape.spelling);
        let signal = match outcome {
            _ if !is_verbatim => Signal::Variation,
            Outcome::NoMatch => Signal::FruitlessSearch,
            _ => Signal::Cycle,
        };
        (laps.len() > 1).then(|| (signal, steps(&laps)))
    }

    fn rereads(&self, new: &'a Entry) -> Loop {
        let laps = self.laps(new, |old| {
            old.is_reread && old.step > self.history.last_news
        });
        (Signal::Reread, steps(&laps))
    }

    fn undoes(&self, new: &Entry) -> bool {
        let Some(last) = self
            .within_a_lap(new.step)
            .find(|old| old.has_edited() && old.touches_file_of(new))
        else {
            return false;
        };
        let is_inverse = |mine: &Change| {
            mine.replaces.is_some_and(|(old, new)| {
                last.changes
                    .iter()
                    .any(|theirs| theirs.replaces == Some((new, old)))
            })
        };
        new.has_edited() && !last.is_undo && new.changes.iter().any(is_inverse)
    }

    /// Undos of one file, or one edit that is needed again because another has come between.
    fn reverts(&self, new: &'a Entry) -> Option<Loop> {
        if !new.has_edited() {
            return None;
        }
        let undos = new
            .is_undo
            .then(|| self.laps(new, |old| old.is_undo && old.touches_file_of(new)));
        let mut again = self.laps(new, |old| {
            old.has_edited() && old.shape.identity == new.shape.identity
        });
        let is_overwritten = |from: u32, to: u32| {
            let mut between = self
                .history
                .entries
                .iter()
                .filter(|old| from < old.step && old.step < to && old.has_edited());
            between.any(|old| {
                old.touches_file_of(new)
                    || old
                        .changes
                        .iter()
                        .chain(&new.changes)
                        .any(|change| change.path.is_empty())
            })
        };
        let unbroken = again
            .windows(2)
            .rev()
            .take_while(|pair| is_overwritten(pair[0].step, pair[1].step))
            .count();
        again.drain(..again.len() - 1 - unbroken);
        let laps = undos
            .filter(|undos| undos.len() > again.len())
            .unwrap_or(again);
        Some((Signal::Revert, steps(&laps)))
    }
}

fn steps(laps: &[&Entry]) -> Vec<u32> {
    laps.iter().map(|lap| lap.step).collect()
}
