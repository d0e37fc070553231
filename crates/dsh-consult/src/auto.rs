//! Auto consult: the roles that a session has ticked, their caps, and when the agent is reminded.

mod reminders;

use std::fmt::Write as _;
use std::path::PathBuf;

use dsh_evidence::Home;
use serde::{Deserialize, Serialize};

pub use reminders::{Reminder, Watch};

use crate::answer::OutputKind;
use crate::budget::{BudgetError, Cap, Ledger, Reservation};
use crate::role::Role;
use crate::settings::{AutoMode, ConsultSettings};
use crate::state::{StateError, StateFile};

const VERSION: u32 = 1;

/// What is stored of a session.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    /// `None` follows the settings.
    ticks: Option<Vec<String>>,
    /// The workspace as it was when last reviewed, or else when first seen.
    settled: Option<String>,
    /// The workspace as it was at the last reviewer reminder.
    reminded: Option<String>,
    missed: u32,
}

/// A session's ticks and caps. They are kept on disk, so this value can be made anew for each use.
#[derive(Debug, Clone)]
pub struct Session<'a> {
    settings: &'a ConsultSettings,
    id: &'a str,
    file: StateFile<Stored>,
    ledger: Ledger,
}

/// The roles of a session, with their use.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ConsultOverview"))]
#[non_exhaustive]
pub struct Overview {
    /// How the agent is reminded.
    pub mode: AutoMode,
    /// The calls that each role has; `None` is no limit.
    pub cap: Option<u32>,
    /// The enabled roles.
    pub roles: Vec<RoleUse>,
    /// Reminders that the agent did not follow; counted under `hard-remind`.
    pub missed: u32,
}

/// One role in a session.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RoleUse {
    /// The role.
    pub role: Role,
    /// The agent is told to consult it.
    pub ticked: bool,
    /// Calls made or under way.
    pub calls: u32,
    /// US dollars, as far as they are known.
    pub cost_usd: Option<f64>,
    /// The calls whose cost is not in that sum.
    pub unpriced: u32,
}

impl<'a> Session<'a> {
    /// The session with this id.
    pub fn new(home: &Home, settings: &'a ConsultSettings, id: &'a str) -> Self {
        Self {
            settings,
            id,
            file: StateFile::new(sessions_dir(home), id, VERSION),
            ledger: ledger(home),
        }
    }

    /// Its roles, with their use.
    pub fn overview(&self) -> Result<Overview, StateError> {
        let (stored, usage) = (self.file.read()?, self.ledger.usage(self.id)?);
        let ticks = stored.ticks.as_ref().unwrap_or(&self.settings.auto.roles);
        let roles = self.settings.roles.enabled().into_iter().map(|role| {
            let usage = usage.get(&role.name).copied().unwrap_or_default();
            let ticked = ticks.iter().any(|tick| is_tick_of(tick, &role.name));
            RoleUse {
                role,
                ticked,
                calls: usage.calls,
                cost_usd: usage.usd,
                unpriced: usage.unpriced,
            }
        });
        Ok(Overview {
            mode: self.settings.auto.mode,
            cap: self.cap(),
            roles: roles.collect(),
            missed: stored.missed,
        })
    }

    /// Ticks or unticks a role for this session alone.
    pub fn tick(&self, role: &str, ticked: bool) -> Result<(), StateError> {
        self.file.update(|stored| {
            let ticks = stored
                .ticks
                .get_or_insert_with(|| self.settings.auto.roles.clone());
            ticks.retain(|tick| !is_tick_of(tick, role));
            ticks.extend(ticked.then(|| role.to_owned()));
        })
    }

    /// Gives a new branch of a chat the ticks of `original`, and its memory of what was reviewed.
    pub fn inherit(&self, original: &Self) -> Result<(), StateError> {
        if self.file.exists() {
            return Ok(());
        }
        let inherited = Stored {
            missed: 0,
            ..original.file.read()?
        };
        self.file.update(|stored| *stored = inherited)
    }

    fn cap(&self) -> Option<u32> {
        (self.settings.auto.mode != AutoMode::Off).then_some(self.settings.auto.cap_per_role.get())
    }

    pub(crate) fn reserve(&self, role: &Role) -> Result<Reservation, BudgetError> {
        self.ledger.reserve(
            self.id,
            &role.name,
            Cap {
                calls: self.cap(),
                usd: None,
            },
        )
    }
}

/// Carries a role's ticks and counted calls, in every stored session, over to its new name.
pub fn rename_role(home: &Home, old: &str, new: &str) -> Result<(), StateError> {
    let has_tick = |stored: Stored| stored.ticks.iter().flatten().any(|it| is_tick_of(it, old));
    for (_, file) in StateFile::<Stored>::all(&sessions_dir(home), VERSION) {
        if file.read().is_ok_and(has_tick) {
            file.update(|stored| {
                let ticks = stored.ticks.iter_mut().flatten();
                for tick in ticks.filter(|tick| is_tick_of(tick, old)) {
                    *tick = new.to_owned();
                }
            })?;
        }
    }
    ledger(home).rename(old, new)
}

fn sessions_dir(home: &Home) -> PathBuf {
    home.state().join("consult/sessions")
}

fn ledger(home: &Home) -> Ledger {
    Ledger::new(home.state().join("consult/budgets"))
}

/// Letter case does not count, and the old plugin wrote `claude-code:reviewer`.
pub(crate) fn is_tick_of(tick: &str, role: &str) -> bool {
    let name = tick.strip_prefix("claude-code:").unwrap_or(tick);
    name.trim().to_lowercase() == role.to_lowercase()
}

impl Overview {
    /// The ticked roles that have calls left.
    fn due(&self) -> impl Iterator<Item = &RoleUse> {
        let has_calls = |usage: &&RoleUse| self.cap.is_some_and(|cap| usage.calls < cap);
        self.roles
            .iter()
            .filter(|usage| usage.ticked)
            .filter(has_calls)
    }

    /// The first such role with this contract.
    pub fn due_for(&self, output: OutputKind) -> Option<&Role> {
        self.due()
            .map(|usage| &usage.role)
            .find(|role| role.output == output)
    }

    /// The section of the system prompt, if any role is due.
    ///
    /// It holds no counts, since each change of a system prompt empties the provider's cache.
    pub fn policy(&self) -> Option<String> {
        self.due().next()?;
        let mut policy = String::from(
            "# Expert consultation\n\nThe user wants you to consult these roles with consult_expert:\n",
        );
        for RoleUse { role, .. } in self.due() {
            let when = match role.output {
                OutputKind::Advisor => {
                    "when you face a decision that is costly to undo, or are stuck"
                }
                OutputKind::Reviewer => {
                    "after you have changed files and run the checks, before you finish"
                }
                OutputKind::Designer => {
                    "before you write or edit files for anything but a small fix"
                }
                OutputKind::General => "when its description fits",
            };
            let _ = writeln!(policy, "- {}: {when}. {}", role.name, role.description);
        }
        let _ = write!(
            policy,
            "\nEach call uses the user's quota, and each role has {} in this session. An answer is advice to weigh, not an order. {}",
            self.cap.map_or(String::new(), |cap| format!(
                "{cap} call{}",
                if cap == 1 { "" } else { "s" }
            )),
            self.way_out(),
        );
        Some(policy)
    }

    fn way_out(&self) -> &'static str {
        match self.mode {
            AutoMode::HardRemind => {
                "The user expects this consultation. To decline it, give your reason in one line; the miss is recorded for them."
            }
            _ => "If a consultation would not help, say why in one line and go on.",
        }
    }
}
