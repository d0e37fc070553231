//! What a run and a round come to, so that every view says the same.

use serde::Serialize;

use super::{Check, CheckStatus, Exposure, Grade, Outcome, Round, Run, exposures};

/// What a run's checks show. Only `Passed` counts as a pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, serde::Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum CheckVerdict {
    /// A clean pass.
    Passed,
    /// It passes the base's tests, and fails its own.
    OwnTestsFail,
    /// It passes the base's tests, but with its own changes fewer run.
    DroppedTests,
    /// It passes only with its own changes to tests or runner settings.
    OwnTestsOnly,
    /// The check exited with 0, having run fewer tests than on the base.
    TooFewTests,
    /// The check failed.
    Failed,
    /// The check's time ran out.
    TimedOut,
    /// There is no check, or it did not run.
    NotRun,
}

impl CheckVerdict {
    /// It is no clean pass, but ranks above a failure.
    pub fn is_partial(self) -> bool {
        matches!(
            self,
            Self::OwnTestsFail | Self::DroppedTests | Self::OwnTestsOnly
        )
    }

    /// One of its checks exited with 0, and yet it is no pass.
    pub fn is_unclean(self) -> bool {
        self.is_partial() || self == Self::TooFewTests
    }
}

impl Run {
    /// What its checks show. A record from before grades goes by its one check.
    pub fn verdict(&self) -> CheckVerdict {
        let own = self.own_check.as_ref().map(|own| own.status);
        match (self.grade, self.check.status) {
            (Some(Grade::BaseTestsOnly), _) if own == Some(CheckStatus::Passed) => {
                CheckVerdict::DroppedTests
            }
            (Some(Grade::BaseTestsOnly), _) => CheckVerdict::OwnTestsFail,
            (Some(Grade::OwnTestsOnly), _) => CheckVerdict::OwnTestsOnly,
            (Some(Grade::Failed), CheckStatus::Passed) => CheckVerdict::TooFewTests,
            (_, CheckStatus::Passed) => CheckVerdict::Passed,
            (_, CheckStatus::Failed) => CheckVerdict::Failed,
            (_, CheckStatus::TimedOut) => CheckVerdict::TimedOut,
            (_, CheckStatus::NotRun) => CheckVerdict::NotRun,
        }
    }
}

impl Check {
    /// The first `most` names of failing tests, and how many more failed.
    pub fn first_failing(&self, most: usize) -> (&[String], u64) {
        let names = &self.failing[..self.failing.len().min(most)];
        let counted = self.tests.map_or(0, |tests| tests.failed);
        let all = counted.max(self.failing.len() as u64);
        (names, all - names.len() as u64)
    }
}

/// A candidate's place in its round.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Place {
    /// From 1.
    pub rank: u32,
    /// Another candidate has the same.
    pub is_tied: bool,
}

impl Round {
    /// The candidates in first place. There are none if nobody passed in any way, though a record
    /// from before grades has ranks even then.
    pub fn leaders(&self) -> Vec<&Run> {
        let leads = |run: &&Run| {
            let has_merit =
                self.procedure.check.is_none() || run.passed() || run.verdict().is_partial();
            run.rank == Some(1) && run.outcome == Some(Outcome::Completed) && has_merit
        };
        self.candidates.iter().filter(leads).collect()
    }

    /// The [`exposures`] of its candidates, by their labels.
    pub fn exposures(&self) -> Vec<(Exposure, Vec<&str>)> {
        exposures(self.candidates.iter().map(|run| (&*run.label, run)))
    }

    /// The place of one of its candidates; `None` if nobody leads.
    pub fn place(&self, run: &Run) -> Option<Place> {
        let rank = run.rank.filter(|_| !self.leaders().is_empty())?;
        let peers = self.candidates.iter().filter(|it| it.rank == run.rank);
        Some(Place {
            rank,
            is_tied: peers.count() > 1,
        })
    }
}
