//! The `[consult]` section of the settings.

use dsh_agent::Spec;
use dsh_evidence::settings::TimeLimit;
use dsh_words::{Message, SettingFact, refuse_value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::role::Roles;
pub use crate::role::{Effort, RoleSettings};

/// How consultations run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ConsultSettings {
    /// The expert for roles that name none.
    pub agent: Spec,
    /// The model, for experts on the same backend as `agent`.
    pub model: Option<String>,
    /// The model to try once when that one is unknown or overloaded.
    pub fallback: Option<String>,
    /// How hard the expert thinks.
    pub effort: Option<Effort>,
    /// The time for each run of an expert. Waiting in the queue does not count.
    pub timeout: TimeLimit,
    /// The model requests in each run.
    pub max_turns: Count<1_000>,
    /// US dollars for one consultation, repair and fallback included; 0 is no cap.
    pub max_cost_usd: Dollars,
    /// The members of a panel.
    pub max_panel_roles: Count<32>,
    /// The parts of a diff that one review may read, with a run of the expert for each.
    pub max_review_parts: Count<500>,
    /// Whether experts may read the workspace's likely secrets, such as `.env`.
    pub allow_secrets: bool,
    /// Whether a `cmd:` expert runs in the sandbox.
    pub sandbox: bool,
    /// Hidden paths that a `cmd:` expert may read, such as its login.
    pub allow_read: Vec<String>,
    /// Paths that a `cmd:` expert may write.
    pub allow_write: Vec<String>,
    /// Consultations that the agent is reminded to make.
    pub auto: AutoSettings,
    /// Custom roles, and changes to the built-in ones.
    pub roles: Roles,
}

impl Default for ConsultSettings {
    fn default() -> Self {
        Self {
            agent: Spec::Claude {
                model: None,
                effort: None,
            },
            model: None,
            fallback: None,
            effort: None,
            timeout: TimeLimit::from_secs(300),
            max_turns: Count(16),
            max_cost_usd: Dollars(5.0),
            max_panel_roles: Count(4),
            max_review_parts: Count(50),
            allow_secrets: false,
            sandbox: true,
            allow_read: Vec::new(),
            allow_write: Vec::new(),
            auto: AutoSettings::default(),
            roles: Roles::default(),
        }
    }
}

impl ConsultSettings {
    /// What is valid as a setting, but has no effect.
    pub fn warnings(&self) -> Vec<Message> {
        let roles = self.roles.all();
        let ticked = self.auto.roles.iter();
        ticked
            .filter(|name| !roles.iter().any(|role| role.is_called(name)))
            .map(|name| SettingFact::UnknownAutoRole { name: name.clone() }.into())
            .collect()
    }
}

/// Consultations that the agent is reminded to make.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AutoSettings {
    /// The roles that are ticked in a new session.
    pub roles: Vec<String>,
    /// How the agent is reminded.
    pub mode: AutoMode,
    /// Calls of each role in one session, unless `mode` is `off`.
    pub cap_per_role: Count<50>,
}

impl Default for AutoSettings {
    fn default() -> Self {
        Self {
            roles: Vec::new(),
            mode: AutoMode::default(),
            cap_per_role: Count(3),
        }
    }
}

/// How the agent is reminded of the ticked roles.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum AutoMode {
    /// No policy, no reminders and no cap.
    Off,
    /// A policy in the prompt, and one reminder before writing and before finishing.
    #[default]
    Remind,
    /// The same in firmer words, and a reminder that was not followed is recorded.
    #[serde(alias = "required")]
    HardRemind,
}

/// A whole number from 1 to `MAX`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "i64")]
pub struct Count<const MAX: u32>(#[schemars(range(min = 1, max = MAX))] pub(crate) u32);

impl<const MAX: u32> Count<MAX> {
    /// The number.
    pub fn get(self) -> u32 {
        self.0
    }
}

impl<const MAX: u32> TryFrom<i64> for Count<MAX> {
    type Error = String;

    fn try_from(count: i64) -> Result<Self, String> {
        let in_range = u32::try_from(count)
            .ok()
            .filter(|count| (1..=MAX).contains(count));
        in_range.map(Self).ok_or_else(|| {
            refuse_value(SettingFact::OutOfRange {
                value: count.to_string(),
                least: 1,
                most: MAX,
            })
        })
    }
}

/// A cap in US dollars, where 0 is none.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
pub struct Dollars(f64);

impl Dollars {
    /// The cap, if there is one.
    pub fn cap(self) -> Option<f64> {
        (self.0 > 0.0).then_some(self.0)
    }
}

impl TryFrom<f64> for Dollars {
    type Error = String;

    fn try_from(usd: f64) -> Result<Self, String> {
        let usable = (usd.is_finite() && usd >= 0.0).then_some(Self(usd));
        usable.ok_or_else(|| {
            refuse_value(SettingFact::NotAnAmount {
                value: usd.to_string(),
            })
        })
    }
}
