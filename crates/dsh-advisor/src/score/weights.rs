//! The score's settings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Signal;
use crate::Bounded;

/// What each kind of loop scores for every lap after the first, and when that is an alarm.
///
/// With the defaults, the third lap raises it. A weight of 0 turns a signal off.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Weights {
    /// The score at which an alarm comes.
    pub threshold: Bounded<1, 100>,
    /// The longest lap, in tool calls. Trouble that has not come back by then is forgotten.
    pub memory: Bounded<1, 32>,
    /// The same failure again, also in turn with another or behind a pipe.
    pub same_failure: Bounded<0, 20>,
    /// A failed edit of the same file.
    pub failed_edit: Bounded<0, 20>,
    /// An edit that is taken back.
    pub revert: Bounded<0, 20>,
    /// A successful call with an unchanged result.
    pub cycle: Bounded<0, 20>,
    /// A near copy of a call with an unchanged result.
    pub variation: Bounded<0, 20>,
    /// A read that shows only lines which were just read again.
    pub reread: Bounded<0, 20>,
    /// The very same search, without a match again.
    pub fruitless_search: Bounded<0, 20>,
    /// Another timeout.
    pub timeout: Bounded<0, 20>,
}

impl Default for Weights {
    fn default() -> Self {
        Weights {
            threshold: Bounded::new(4),
            memory: Bounded::new(16),
            same_failure: Bounded::new(2),
            failed_edit: Bounded::new(2),
            revert: Bounded::new(2),
            cycle: Bounded::new(2),
            variation: Bounded::new(2),
            reread: Bounded::new(1),
            fruitless_search: Bounded::new(1),
            timeout: Bounded::new(2),
        }
    }
}

impl Weights {
    pub(super) fn of(&self, signal: Signal) -> u32 {
        match signal {
            Signal::SameFailure | Signal::AlternatingFailures | Signal::HiddenFailure => {
                self.same_failure
            }
            Signal::FailedEdit => self.failed_edit,
            Signal::Revert => self.revert,
            Signal::Cycle => self.cycle,
            Signal::Variation => self.variation,
            Signal::Reread => self.reread,
            Signal::FruitlessSearch => self.fruitless_search,
            Signal::Timeout => self.timeout,
        }
        .get()
    }
}
