//! The `[advisor]` section of `config.toml`.

use std::collections::{BTreeMap, BTreeSet};

use dsh_agent::Route;
use dsh_evidence::settings::TimeLimit;
use dsh_evidence::{Price, Prices};
use dsh_words::{Message, SettingFact, refuse_value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Severity;
use crate::{Bounded, Weights};

const MAX_PROFILES: usize = 32;

/// The tools that every advisor can be given, since they only read the workspace.
pub(super) const READING_TOOLS: [&str; 4] = ["read", "read_image", "glob", "grep"];
pub(super) const RESEARCH_TOOLS: [&str; 2] = ["web_search", "web_fetch"];
pub(super) const EDITING_TOOLS: [&str; 3] = ["edit", "write", "apply_patch"];
const SHELL_TOOLS: [&str; 2] = ["bash", "pwsh"];

/// When the advisor comes without being asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorMode"))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mode {
    /// Never.
    Manual,
    /// When the stuck score raises an alarm.
    #[default]
    Escalate,
    /// Then, and to review each turn's work.
    Continuous,
}

/// What starts a consultation.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorTrigger"))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Trigger {
    /// The agent calls `consult_advisor`.
    Manual,
    /// The stuck score raises an alarm.
    Escalation,
    /// A turn with new work ends.
    Continuous,
    /// The agent is about to say that it is done.
    Completion,
}

impl Trigger {
    pub(super) const ALL: [Trigger; 4] = [
        Trigger::Manual,
        Trigger::Escalation,
        Trigger::Continuous,
        Trigger::Completion,
    ];

    pub(super) fn is_review(self) -> bool {
        matches!(self, Trigger::Continuous | Trigger::Completion)
    }
}

/// Whether the agent waits for an automatic consultation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorWait"))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Wait {
    /// It does.
    Block,
    /// It goes on, and gets the advice when that is ready.
    Background,
}

/// Overrides of the mode for one kind of agent. What is unset follows the mode.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorOverrides"))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ModeOverrides {
    /// Its own mode.
    pub mode: Option<Mode>,
    /// Whether it may call `consult_advisor`.
    pub manual: Option<bool>,
    /// Whether an alarm calls the advisor.
    pub escalation: Option<bool>,
    /// Whether each turn's work is reviewed.
    pub continuous: Option<bool>,
    /// Whether its work is reviewed before it may finish.
    pub completion: Option<bool>,
}

impl ModeOverrides {
    pub(super) fn get(&self, trigger: Trigger) -> Option<bool> {
        *self.clone().slot(trigger)
    }

    pub(super) fn slot(&mut self, trigger: Trigger) -> &mut Option<bool> {
        match trigger {
            Trigger::Manual => &mut self.manual,
            Trigger::Escalation => &mut self.escalation,
            Trigger::Continuous => &mut self.continuous,
            Trigger::Completion => &mut self.completion,
        }
    }
}

/// Which local subagents can have the advisor. What is unset sets no limit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorCoverage"))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Coverage {
    /// How deep they may be; the main agent's own subagents are at 1.
    #[cfg_attr(feature = "ts", ts(type = "number | null"))]
    pub max_depth: Option<Bounded<0, 32>>,
    /// If not empty, only those with one of these labels.
    pub include_labels: Option<Vec<String>>,
    /// None with one of these labels.
    pub exclude_labels: Option<Vec<String>>,
}

/// The most that a profile's advisor can be given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ToolPolicy {
    /// Tools that read the workspace.
    #[default]
    Inspect,
    /// Those, `web_search` and `web_fetch`.
    Research,
    /// Those that read, `edit` and `write`.
    Edit,
    /// The profile's `allowed_tools`.
    Custom,
}

/// A named advisor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Profile {
    /// Its name for people.
    pub label: Option<String>,
    /// What it is good for. The agent reads this to choose.
    pub description: Option<String>,
    /// Its model, if not `advisor.route`.
    pub route: Option<Route>,
    /// The most that it can be given.
    pub tool_policy: ToolPolicy,
    /// The tools of the `custom` policy.
    pub allowed_tools: Vec<String>,
}

/// How the advisor is called, what it may do and what it may cost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AdvisorSettings {
    /// Whether there is an advisor at all.
    pub enabled: bool,
    /// The stronger model, as `PROVIDER/MODEL[@EFFORT]`. Without one, nothing is spent.
    pub route: Option<Route>,
    /// When it comes without being asked.
    pub mode: Mode,
    /// Overrides for the main agent.
    pub main: ModeOverrides,
    /// Overrides for local subagents.
    pub subagents: ModeOverrides,
    /// Which local subagents can have it.
    pub coverage: Coverage,
    /// Whether the agent waits after an alarm.
    pub escalation_wait: Wait,
    /// Whether the agent waits for the review of a turn.
    pub continuous_wait: Wait,
    /// Whether the agent waits for the completion review.
    pub completion_wait: Wait,
    /// The time for one consultation.
    pub timeout: TimeLimit,
    /// The pause before a failed automatic consultation is tried once more.
    pub retry_delay: TimeLimit,
    /// Consultations of all kinds for a session and its subagents.
    pub max_consultations: Bounded<0, 1000>,
    /// How many of those the agents may ask for themselves.
    pub max_manual_consultations: Option<Bounded<0, 1000>>,
    /// US dollars for a session and its subagents. It needs a price for the route.
    #[serde(deserialize_with = "money")]
    pub max_cost_usd: Option<f64>,
    /// Consultations at one time, over all sessions.
    pub max_concurrent: Bounded<1, 32>,
    /// Tool calls after a consultation in which an alarm calls no other.
    pub cooldown_steps: Bounded<0, 1000>,
    /// How often reviews may send the agent back for one request.
    pub review_rounds: Bounded<1, 5>,
    /// The least severity of a turn's review that sends the agent back.
    pub continuous_min_severity: Severity,
    /// The least severity of a completion review that sends the agent back.
    pub completion_min_severity: Severity,
    /// Whether lesser remarks reach the agent with its next step.
    pub inject_nits: bool,
    /// The advisor's tools, unless a session turns some on or off.
    pub tools: Vec<String>,
    /// Further tools that change nothing. Any unknown tool counts as one that does.
    pub read_only_tools: Vec<String>,
    /// Tools that no advisor ever gets, beside those that delegate or consult.
    pub blocked_tools: Vec<String>,
    /// Whether it may read the workspace's likely secrets, such as `.env`.
    pub allow_secrets: bool,
    /// Named advisors, by id.
    #[serde(deserialize_with = "profiles")]
    pub profiles: BTreeMap<String, Profile>,
    /// The profile when nothing else chooses one.
    pub default_profile: Option<String>,
    /// If not empty, the only profiles in use.
    pub allowed_profiles: Vec<String>,
    /// The profile for each trigger.
    pub trigger_profiles: BTreeMap<Trigger, String>,
    /// The stuck score.
    pub score: Weights,
}

impl Default for AdvisorSettings {
    fn default() -> Self {
        AdvisorSettings {
            enabled: true,
            route: None,
            mode: Mode::default(),
            main: ModeOverrides::default(),
            subagents: ModeOverrides::default(),
            coverage: Coverage::default(),
            escalation_wait: Wait::Block,
            continuous_wait: Wait::Background,
            completion_wait: Wait::Block,
            timeout: TimeLimit::from_secs(600),
            retry_delay: TimeLimit::from_secs(1),
            max_consultations: Bounded::new(10),
            max_manual_consultations: None,
            max_cost_usd: None,
            max_concurrent: Bounded::new(2),
            cooldown_steps: Bounded::new(8),
            review_rounds: Bounded::new(2),
            continuous_min_severity: Severity::Concern,
            completion_min_severity: Severity::Concern,
            inject_nits: true,
            tools: READING_TOOLS.map(String::from).into(),
            read_only_tools: Vec::new(),
            blocked_tools: Vec::new(),
            allow_secrets: false,
            profiles: BTreeMap::new(),
            default_profile: None,
            allowed_profiles: Vec::new(),
            trigger_profiles: BTreeMap::new(),
            score: Weights::default(),
        }
    }
}

impl AdvisorSettings {
    /// Whether the advisor is on and has a model. If not, it needs no events and offers no tools.
    pub fn is_active(&self) -> bool {
        self.enabled && self.routes().next().is_some()
    }

    /// What is valid as a setting, but would keep the advisor or a profile from being used.
    pub fn warnings(&self, prices: &Prices) -> Vec<Message> {
        let routes = self.routes().filter(|_| self.enabled);
        let unpriced = routes.filter_map(|route| self.unpriced(route, prices));
        let named = self.allowed_profiles.iter().chain(&self.default_profile);
        let unknown = named
            .chain(self.trigger_profiles.values())
            .filter(|id| !self.profiles.contains_key(*id))
            .map(|id| SettingFact::UnknownProfile { name: id.clone() }.into());
        let without_model = (self.profiles.iter())
            .filter(|(_, profile)| {
                self.is_active() && profile.route.is_none() && self.route.is_none()
            })
            .map(|(id, _)| SettingFact::ProfileWithoutModel { name: id.clone() }.into());
        let all = unpriced.chain(unknown).chain(without_model);
        Vec::from_iter(all.chain(self.mistyped_tools()).collect::<BTreeSet<_>>())
    }

    /// A plugin can add a tool of any name, so only one that is a slip away from DSH's own is doubted.
    fn mistyped_tools(&self) -> impl Iterator<Item = Message> {
        let known = [
            &READING_TOOLS[..],
            &RESEARCH_TOOLS,
            &EDITING_TOOLS,
            &SHELL_TOOLS,
        ]
        .concat();
        let of_profiles = self.profiles.values().map(|it| &it.allowed_tools);
        let lists = [&self.tools, &self.read_only_tools, &self.blocked_tools];
        lists
            .into_iter()
            .chain(of_profiles)
            .flatten()
            .filter_map(move |name| {
                let typed = name.to_ascii_lowercase();
                let is_near = |tool: &&&str| strsim::osa_distance(&typed, tool) == 1;
                let (name, meant) = (name.clone(), known.iter().find(is_near)?.to_string());
                Some(SettingFact::MistypedTool { name, meant }.into())
            })
    }

    /// Why the cap in money cannot be kept on this route, if it cannot.
    pub(super) fn unpriced(&self, route: &Route, prices: &Prices) -> Option<Message> {
        let route = route.price_key();
        let is_priced = prices.get(&route).is_some_and(Price::is_complete);
        (self.max_cost_usd.is_some() && !is_priced)
            .then(|| SettingFact::AdvisorUnpriced { route }.into())
    }

    fn routes(&self) -> impl Iterator<Item = &Route> {
        let of_profiles = self.profiles.values().map(|profile| &profile.route);
        of_profiles.chain([&self.route]).flatten()
    }
}

fn money<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    match Option::<f64>::deserialize(deserializer)? {
        Some(usd) if !(usd.is_finite() && usd >= 0.0) => Err(serde::de::Error::custom(
            refuse_value(SettingFact::NotAnAmount {
                value: usd.to_string(),
            }),
        )),
        usd => Ok(usd),
    }
}

fn profiles<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, Profile>, D::Error> {
    let profiles = BTreeMap::<String, Profile>::deserialize(deserializer)?;
    if profiles.len() > MAX_PROFILES {
        return Err(serde::de::Error::custom(refuse_value(
            SettingFact::TooManyProfiles { most: MAX_PROFILES },
        )));
    }
    Ok(profiles)
}
