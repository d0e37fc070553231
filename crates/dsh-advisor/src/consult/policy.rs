//! One session's overrides, and the rules that result from them and the settings.

use std::collections::{BTreeMap, BTreeSet};

use dsh_agent::Route;
use dsh_evidence::settings::TimeLimit;
use serde::{Deserialize, Serialize};

use super::settings::{EDITING_TOOLS, READING_TOOLS, RESEARCH_TOOLS};
use super::{
    AdvisorSettings, Caller, Coverage, Mode, ModeOverrides, Profile, ToolPolicy, Trigger, Wait,
};

/// With any of these an advisor could delegate, consult, or get round its other limits.
const NEVER_GRANTED: [&str; 8] = [
    "workflow",
    "run_code",
    "send_message",
    "interrupt_agent",
    "list_agents",
    "create_goal",
    "update_goal",
    "ask_user_question",
];
const NEVER_GRANTED_PREFIXES: [&str; 5] =
    ["subagent", "schedule_", "consult_", "advisor_", "cordis_"];

/// What the user has changed for one session and its subagents. What is unset inherits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorPolicy"))]
#[serde(default)]
#[non_exhaustive]
pub struct Policy {
    /// The mode.
    pub mode: Option<Mode>,
    /// Overrides for the main agent.
    pub main: ModeOverrides,
    /// Overrides for local subagents.
    pub subagents: ModeOverrides,
    /// Which subagents are covered.
    pub coverage: Coverage,
    /// The time for one consultation.
    pub timeout: Option<TimeLimit>,
    /// Whether the agent waits, by trigger.
    pub waits: BTreeMap<Trigger, Wait>,
    /// Tools turned on or off.
    pub tools: BTreeMap<String, bool>,
    /// The profile that the user chose.
    pub profile: Option<String>,
    /// If not empty, the only profiles in use, out of those that the settings allow.
    pub allowed_profiles: Vec<String>,
}

/// Where a value in force comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorOrigin"))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// The user set it for this session.
    Session,
    /// It follows from the mode that the user set for this session.
    SessionMode,
    /// The settings, or their defaults.
    Settings,
    /// The agent's first consultation fixed it.
    FirstConsultation,
}

/// A value, and where it comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorInForce"))]
#[non_exhaustive]
pub struct InForce<T> {
    /// The value.
    pub value: T,
    /// Where it comes from.
    pub from: Origin,
}

impl Origin {
    fn gives<T>(self, value: T) -> InForce<T> {
        InForce { value, from: self }
    }

    /// The session's own value, or else the inherited one.
    fn either<T>(own: Option<T>, inherited: T) -> InForce<T> {
        match own {
            Some(own) => Origin::Session.gives(own),
            None => Origin::Settings.gives(inherited),
        }
    }
}

impl Policy {
    fn overrides(&self, is_main: bool) -> &ModeOverrides {
        if is_main { &self.main } else { &self.subagents }
    }
}

/// The settings under a session's policy.
#[derive(Clone, Debug)]
pub(super) struct Rules {
    pub settings: AdvisorSettings,
    pub policy: Policy,
}

impl Rules {
    pub fn is_on(&self, caller: &Caller, trigger: Trigger) -> bool {
        self.settings.is_active()
            && self.covers(caller)
            && self.wants(caller.is_main(), trigger).value
    }

    /// The session's policy wins over the settings. Within each, a trigger's switch wins over a mode.
    pub fn wants(&self, is_main: bool, trigger: Trigger) -> InForce<bool> {
        let in_mode = |mode: Mode, is_own: bool| match trigger {
            Trigger::Escalation => Some(mode != Mode::Manual),
            // Reviewing every subagent's turns is costly, so only their own mode asks for it.
            Trigger::Continuous => Some(mode == Mode::Continuous && (is_main || is_own)),
            Trigger::Manual | Trigger::Completion => None,
        };
        let by_mode = |mode: Option<Mode>, own: &ModeOverrides| {
            let by_own = own.mode.and_then(|mode| in_mode(mode, true));
            by_own.or_else(|| in_mode(mode?, false))
        };
        let (own, inherited) = (self.policy.overrides(is_main), self.inherited(is_main));
        let layers = [
            (Origin::Session, own.get(trigger)),
            (Origin::SessionMode, by_mode(self.policy.mode, own)),
            (Origin::Settings, inherited.get(trigger)),
            (
                Origin::Settings,
                by_mode(Some(self.settings.mode), inherited),
            ),
        ];
        let mut layers = layers.into_iter();
        let decided = layers.find_map(|(origin, is_on)| Some(origin.gives(is_on?)));
        decided.unwrap_or(Origin::Settings.gives(trigger == Trigger::Manual))
    }

    pub fn mode(&self, is_main: bool) -> InForce<Mode> {
        let own = self.policy.overrides(is_main).mode.or(self.policy.mode);
        let inherited = self.inherited(is_main).mode.unwrap_or(self.settings.mode);
        Origin::either(own, inherited)
    }

    fn inherited(&self, is_main: bool) -> &ModeOverrides {
        let AdvisorSettings {
            main, subagents, ..
        } = &self.settings;
        if is_main { main } else { subagents }
    }

    fn covers(&self, caller: &Caller) -> bool {
        let (own, global) = (&self.policy.coverage, &self.settings.coverage);
        let lists = |labels: &Vec<String>| {
            caller.label.as_ref().is_some_and(|label| {
                labels
                    .iter()
                    .any(|listed| listed.eq_ignore_ascii_case(label))
            })
        };
        caller.is_main()
            || own
                .max_depth
                .or(global.max_depth)
                .is_none_or(|depth| caller.depth <= depth.get())
                && own
                    .include_labels
                    .as_ref()
                    .or(global.include_labels.as_ref())
                    .is_none_or(|labels| labels.is_empty() || lists(labels))
                && !own
                    .exclude_labels
                    .as_ref()
                    .or(global.exclude_labels.as_ref())
                    .is_some_and(lists)
    }

    pub fn timeout(&self) -> InForce<TimeLimit> {
        Origin::either(self.policy.timeout, self.settings.timeout)
    }

    pub fn wait(&self, trigger: Trigger) -> Wait {
        self.policy
            .waits
            .get(&trigger)
            .copied()
            .unwrap_or(match trigger {
                Trigger::Manual => Wait::Block,
                Trigger::Escalation => self.settings.escalation_wait,
                Trigger::Continuous => self.settings.continuous_wait,
                Trigger::Completion => self.settings.completion_wait,
            })
    }

    /// The profiles that both the settings and the session allow.
    pub fn profiles(&self) -> impl Iterator<Item = (&String, &Profile)> {
        let lists = [
            &self.settings.allowed_profiles,
            &self.policy.allowed_profiles,
        ];
        self.settings.profiles.iter().filter(move |(id, _)| {
            lists
                .iter()
                .all(|list| list.is_empty() || list.contains(id))
        })
    }

    pub fn allows_profile(&self, id: &str) -> bool {
        self.profiles().any(|(allowed, _)| allowed == id)
    }

    /// The profile for a consultation that names none. The user's choice for the session comes first.
    pub fn profile_for(
        &self,
        trigger: Trigger,
        locked: Option<&String>,
    ) -> Option<InForce<String>> {
        let Rules { settings, policy } = self;
        let choices = [
            (Origin::Session, policy.profile.as_ref()),
            (Origin::Settings, settings.trigger_profiles.get(&trigger)),
            (Origin::FirstConsultation, locked),
            (Origin::Settings, settings.default_profile.as_ref()),
            (Origin::Settings, self.profiles().next().map(|(id, _)| id)),
        ];
        choices.into_iter().find_map(|(origin, id)| {
            let allowed = id.filter(|id| self.allows_profile(id))?;
            Some(origin.gives(allowed.clone()))
        })
    }

    pub fn route(&self, profile: Option<&str>) -> Option<&Route> {
        let own = profile.and_then(|id| self.settings.profiles.get(id)?.route.as_ref());
        own.or(self.settings.route.as_ref())
    }

    pub fn is_blocked(&self, tool: &str) -> bool {
        NEVER_GRANTED.contains(&tool)
            || NEVER_GRANTED_PREFIXES
                .iter()
                .any(|prefix| tool.starts_with(prefix))
            || is_listed(&self.settings.blocked_tools, tool)
    }

    pub fn only_reads(&self, tool: &str) -> bool {
        READING_TOOLS.contains(&tool)
            || RESEARCH_TOOLS.contains(&tool)
            || is_listed(&self.settings.read_only_tools, tool)
    }

    /// Whether the user lets this profile's advisor have the tool now.
    pub fn grants(&self, profile: Option<&str>, tool: &str) -> bool {
        let is_default = is_listed(&self.settings.tools, tool);
        let inspects = READING_TOOLS.contains(&tool) || is_default && self.only_reads(tool);
        let within = |profile: &Profile| match profile.tool_policy {
            ToolPolicy::Inspect => inspects,
            ToolPolicy::Research => inspects || RESEARCH_TOOLS.contains(&tool),
            ToolPolicy::Edit => inspects || EDITING_TOOLS.contains(&tool),
            ToolPolicy::Custom => is_listed(&profile.allowed_tools, tool),
        };
        self.policy.tools.get(tool).copied().unwrap_or(is_default)
            && !self.is_blocked(tool)
            && profile.is_none_or(|id| self.settings.profiles.get(id).is_some_and(within))
    }

    /// The tools for a new consultation: the granted ones that only read or that the caller has.
    pub fn tools(&self, profile: Option<&str>, callers_tools: &[String]) -> Vec<String> {
        let known: BTreeSet<&str> = callers_tools
            .iter()
            .map(String::as_str)
            .chain(READING_TOOLS)
            .collect();
        known
            .into_iter()
            .filter(|tool| self.grants(profile, tool))
            .map(str::to_owned)
            .collect()
    }
}

/// People type these lists, in any letter case.
fn is_listed(list: &[String], tool: &str) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(tool))
}
