//! What the user took from a round.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Notes, Round, State};

/// Work of a candidate that the user took.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Adoption {
    /// The candidate.
    pub label: String,
    /// Where the work went.
    #[serde(default)]
    pub kind: AdoptionKind,
    /// The commit that was made, if one was.
    pub commit: Option<String>,
    /// The parent of that commit, or else HEAD at the time.
    pub previous_head: String,
    /// The branch that it went to; `None` on a detached HEAD.
    pub branch: Option<String>,
    /// The first of the files that were taken; empty if all were.
    #[serde(default)]
    pub paths: Vec<String>,
    /// The turn that it was taken from, if the candidate had several.
    #[serde(default)]
    pub turn: Option<u32>,
    /// The capture that it was taken from.
    #[serde(default)]
    pub capture: Option<String>,
    /// The commit that holds just the changes that were taken.
    #[serde(default)]
    pub taken: Option<String>,
    /// When, in milliseconds since the Unix epoch.
    pub adopted_ms: u64,
    /// What the user should know, such as uncommitted work that went in too.
    #[serde(flatten)]
    pub notes: Notes,
}

/// Where adopted work went.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum AdoptionKind {
    /// Into a commit on HEAD.
    #[default]
    Commit,
    /// Into a commit on a branch of its own.
    Branch,
    /// Into the user's files, without a commit.
    Uncommitted,
    /// Nowhere, as it changed nothing. Later rounds are told its reply.
    Reply,
}

impl Round {
    /// All that was adopted, oldest first.
    pub fn adoptions(&self) -> impl DoubleEndedIterator<Item = &Adoption> + Clone {
        self.earlier_adoptions.iter().chain(&self.adoption)
    }

    /// Adds an adoption, or with `None` takes the last one away.
    pub fn set_adoption(&mut self, adoption: Option<Adoption>) {
        let mut all: Vec<_> = self.adoptions().cloned().collect();
        match adoption {
            Some(adoption) => all.push(adoption),
            None => drop(all.pop()),
        }
        self.set_adoptions(all);
    }

    /// Replaces all its adoptions. A round that is running stays so.
    pub fn set_adoptions(&mut self, mut all: Vec<Adoption>) {
        self.adoption = all.pop();
        self.earlier_adoptions = all;
        match self.header.state {
            State::Running | State::Discarded => {}
            State::Adopted => self.end_as(self.ended_as.unwrap_or(State::Finished)),
            state => self.end_as(state),
        }
    }

    /// Gives it this state, or keeps that for later while something is adopted.
    pub fn end_as(&mut self, state: State) {
        self.ended_as = self.adoption.is_some().then_some(state);
        self.header.state = self.ended_as.map_or(state, |_| State::Adopted);
    }

    /// Makes it run again, and remembers how it had ended.
    pub fn reopen(&mut self) {
        let state = std::mem::replace(&mut self.header.state, State::Running);
        self.ended_as = match state {
            State::Adopted => self.ended_as.or(Some(State::Finished)),
            ended => Some(ended),
        };
    }
}
