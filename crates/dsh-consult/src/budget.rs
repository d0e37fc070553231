//! Caps on calls and money that hold under parallel calls and across restarts.
//!
//! ```
//! use dsh_consult::budget::{Cap, Ledger};
//!
//! # let dir = tempfile::tempdir()?;
//! let ledger = Ledger::new(dir.path());
//! let cap = Cap { calls: Some(1), usd: None };
//! ledger.reserve("session-1", "reviewer", cap)?.settle(Some(0.02))?;
//! assert!(ledger.reserve("session-1", "reviewer", cap).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::BTreeMap;
use std::path::PathBuf;

use dsh_words::{ConsultFact, Message};
use serde::{Deserialize, Serialize};

use crate::state::{StateError, StateFile};

const VERSION: u32 = 1;

type Accounts = BTreeMap<String, Usage>;

/// What may be spent. `None` is no limit.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Cap {
    /// The number of calls.
    pub calls: Option<u32>,
    /// US dollars. A call is refused once this much is spent, so the last one can overshoot.
    pub usd: Option<f64>,
}

/// What has been spent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Usage {
    /// Calls made or under way.
    pub calls: u32,
    /// US dollars over the calls whose cost is known; `None` if there is no such call.
    pub usd: Option<f64>,
    /// The calls that ended with an unknown cost.
    #[serde(default)]
    pub unpriced: u32,
}

/// Why a call may not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BudgetError {
    /// All calls are used.
    #[error("{}", self.message())]
    Calls {
        /// Calls made.
        used: u32,
        /// Calls allowed.
        cap: u32,
    },
    /// The money is spent.
    #[error("{}", self.message())]
    Money {
        /// US dollars spent.
        spent: f64,
        /// US dollars allowed.
        cap: f64,
    },
    /// The ledger cannot be kept, so nothing may be spent.
    #[error(transparent)]
    State(#[from] StateError),
}

impl BudgetError {
    pub(crate) fn message(&self) -> Message {
        match *self {
            Self::Calls { used, cap } => ConsultFact::CallsUsed { used, cap }.into(),
            Self::Money { spent, cap } => {
                let (spent, cap) = (format!("${spent:.2}"), format!("${cap:.2}"));
                ConsultFact::MoneySpent { spent, cap }.into()
            }
            Self::State(ref error) => Message::verbatim(error),
        }
    }
}

/// Accounts on disk: a file for each scope, such as a session, with an account for each key.
#[derive(Debug, Clone)]
pub struct Ledger {
    dir: PathBuf,
}

/// One counted call. Dropping it leaves the call counted, as a crash would.
#[derive(Debug)]
#[must_use]
pub struct Reservation {
    file: StateFile<Accounts>,
    key: String,
}

impl Ledger {
    /// The ledger kept in `dir`.
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into() }
    }

    /// Counts a call before it starts, or refuses it.
    pub fn reserve(&self, scope: &str, key: &str, cap: Cap) -> Result<Reservation, BudgetError> {
        let file = self.file(scope);
        file.update(|accounts| {
            let usage = accounts.entry(key.to_owned()).or_default();
            let spent = usage.usd.unwrap_or(0.0);
            match cap {
                Cap {
                    calls: Some(cap), ..
                } if usage.calls >= cap => Err(BudgetError::Calls {
                    used: usage.calls,
                    cap,
                }),
                Cap { usd: Some(cap), .. } if spent >= cap => {
                    Err(BudgetError::Money { spent, cap })
                }
                _ => {
                    usage.calls = usage.calls.saturating_add(1);
                    Ok(())
                }
            }
        })??;
        Ok(Reservation {
            file,
            key: key.to_owned(),
        })
    }

    /// The accounts of `scope`, by key.
    pub fn usage(&self, scope: &str) -> Result<BTreeMap<String, Usage>, StateError> {
        self.file(scope).read()
    }

    /// Gives the account `old` the key `new`, in every scope that can be read.
    pub(crate) fn rename(&self, old: &str, new: &str) -> Result<(), StateError> {
        for (_, file) in StateFile::<Accounts>::all(&self.dir, VERSION) {
            if file.read().is_ok_and(|accounts| accounts.contains_key(old)) {
                file.update(|accounts| {
                    let usage = accounts.remove(old);
                    accounts.extend(usage.map(|usage| (new.to_owned(), usage)));
                })?;
            }
        }
        Ok(())
    }

    fn file(&self, scope: &str) -> StateFile<Accounts> {
        StateFile::new(&self.dir, scope, VERSION)
    }
}

impl Reservation {
    /// Keeps the call counted and adds its cost, if that is known.
    pub fn settle(self, cost_usd: Option<f64>) -> Result<(), StateError> {
        self.change(|usage| match cost_usd.filter(|cost| cost.is_finite()) {
            Some(cost) => *usage.usd.get_or_insert(0.0) += cost,
            None => usage.unpriced = usage.unpriced.saturating_add(1),
        })
    }

    /// Gives the call back.
    pub fn refund(self) -> Result<(), StateError> {
        self.change(|usage| usage.calls = usage.calls.saturating_sub(1))
    }

    fn change(self, change: impl FnOnce(&mut Usage)) -> Result<(), StateError> {
        self.file
            .update(|accounts| change(accounts.entry(self.key).or_default()))
    }
}
