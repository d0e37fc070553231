//! All that a user can see of the advisor in one session.

use std::collections::BTreeSet;

use dsh_consult::state::StateError;
use dsh_evidence::settings::TimeLimit;
use serde::Serialize;

use super::consultation::ALL;
use super::settings::READING_TOOLS;
use super::{
    Advisor, AdvisorRun, Caller, Coverage, InForce, Mode, Obligation, Policy, Review, RunStatus,
    Trigger, Wait,
};
use crate::Reason;

/// The advisor's rules, spending and history for a session and its subagents.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorStatus"))]
#[non_exhaustive]
pub struct Status {
    /// Whether `advisor.enabled` is on.
    pub enabled: bool,
    /// The model that the main agent's next question would go to.
    pub route: Option<String>,
    /// The main agent's mode.
    pub mode: InForce<Mode>,
    /// The subagents' mode.
    pub subagents_mode: InForce<Mode>,
    /// The time for one consultation.
    pub timeout: InForce<TimeLimit>,
    /// What the user changed for this session.
    pub policy: Policy,
    /// The subagents that the settings cover, where the policy does not say.
    pub inherited_coverage: Coverage,
    /// Each trigger, as it is in force.
    pub triggers: Vec<TriggerStatus>,
    /// The profiles that are allowed.
    pub profiles: Vec<ProfileStatus>,
    /// The profile that the main agent's next question would use.
    pub profile: Option<InForce<String>>,
    /// The main agent's stuck score.
    pub score: u32,
    /// The score at which an alarm comes.
    pub threshold: u32,
    /// The loops behind the score.
    pub reasons: Vec<Reason>,
    /// The consultations counted.
    pub consultations: u32,
    /// Their cap.
    pub max_consultations: u32,
    /// The tokens of the runs below. The agent's own are not among them.
    pub tokens: Option<u64>,
    /// US dollars, over the consultations whose cost is known.
    pub cost_usd: Option<f64>,
    /// The consultations whose cost is not in that sum.
    pub unpriced: usize,
    /// The cap in US dollars.
    pub max_cost_usd: Option<f64>,
    /// The main agent's items.
    pub obligations: Vec<Obligation>,
    /// The consultations, oldest first.
    pub runs: Vec<AdvisorRun>,
}

/// One trigger, as it is in force.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorTriggerStatus"))]
#[non_exhaustive]
pub struct TriggerStatus {
    /// The trigger.
    pub trigger: Trigger,
    /// Whether it is on for the main agent.
    pub main: InForce<bool>,
    /// Whether it is on for the subagents that are covered.
    pub subagents: InForce<bool>,
    /// Whether the main agent waits.
    pub wait: Wait,
    /// The profile that it would use for the main agent.
    pub profile: Option<InForce<String>>,
}

/// A profile that can be chosen.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorProfileStatus"))]
#[non_exhaustive]
pub struct ProfileStatus {
    /// Its id.
    pub id: String,
    /// Its name for people.
    pub label: String,
    /// Its model.
    pub route: Option<String>,
}

/// One of the session's tools, as the advisor would have it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorToolStatus"))]
#[non_exhaustive]
pub struct ToolStatus {
    /// Its name.
    pub name: String,
    /// Whether the next consultation gets it.
    pub is_granted: bool,
    /// Whether it is turned on, but the profile does not allow it.
    pub is_outside_profile: bool,
    /// Whether no advisor can ever have it.
    pub is_blocked: bool,
    /// Whether it counts as changing the workspace.
    pub may_edit: bool,
}

impl Advisor {
    /// The status of the session whose main agent is `main`.
    pub fn status(&self, main: &Caller) -> Result<Status, StateError> {
        let (rules, redactor) = (self.rules(&main.root)?, &self.harness.redactor());
        let mut runs = self.store.history(&main.root).read()?.runs;
        let tokens = runs
            .iter()
            .filter_map(|run| run.tokens.total())
            .reduce(u64::saturating_add);
        for run in &mut runs {
            if run.status == RunStatus::Running && !self.activity.is_running(&main.root, run.number)
            {
                run.status = RunStatus::Interrupted;
                if run.trigger.is_review() {
                    run.conclude(Review::Unreviewed);
                }
            }
        }
        let usage = self
            .store
            .ledger()
            .usage(&main.root)?
            .remove(ALL)
            .unwrap_or_default();
        let watch = self.agent(main).watch.lock().clone();
        let profile = rules.profile_for(Trigger::Manual, watch.profile.as_ref());
        let route = |profile: Option<&str>| rules.route(profile).map(ToString::to_string);
        let trigger = |trigger| TriggerStatus {
            trigger,
            main: rules.wants(true, trigger),
            subagents: rules.wants(false, trigger),
            wait: rules.wait(trigger),
            profile: rules.profile_for(trigger, watch.profile.as_ref()),
        };
        let profiles = rules.profiles().map(|(id, profile)| ProfileStatus {
            id: id.clone(),
            label: profile.label.as_ref().unwrap_or(id).clone(),
            route: route(Some(id)),
        });
        let mut obligations = watch.obligations.all();
        for text in obligations
            .iter_mut()
            .flat_map(|item| [&mut item.check, &mut item.summary])
        {
            *text = redactor.mask(text).into_owned();
        }
        Ok(Status {
            enabled: rules.settings.enabled,
            route: route(profile.as_ref().map(|it| &*it.value)),
            mode: rules.mode(true),
            subagents_mode: rules.mode(false),
            inherited_coverage: rules.settings.coverage.clone(),
            timeout: rules.timeout(),
            triggers: Trigger::ALL.map(trigger).into(),
            profiles: profiles.collect(),
            profile,
            score: watch.scorer.score(),
            threshold: rules.settings.score.threshold.get(),
            reasons: watch
                .scorer
                .reasons()
                .iter()
                .map(|reason| reason.masked(redactor))
                .collect(),
            consultations: usage.calls,
            max_consultations: rules.settings.max_consultations.get(),
            tokens,
            cost_usd: usage.usd,
            unpriced: runs.iter().filter(|run| run.is_unpriced()).count(),
            max_cost_usd: rules.settings.max_cost_usd,
            obligations,
            runs,
            policy: rules.policy.clone(),
        })
    }

    /// The tools of the session whose main agent is `main`, by name.
    pub async fn catalog(&self, main: &Caller) -> Result<Vec<ToolStatus>, StateError> {
        let known = self.harness.tools(&main.session).await;
        let rules = self.rules(&main.root)?;
        let profile = rules.profile_for(
            Trigger::Manual,
            self.agent(main).watch.lock().profile.as_ref(),
        );
        let profile = profile.map(|it| it.value);
        let names: BTreeSet<&str> = known
            .iter()
            .map(String::as_str)
            .chain(READING_TOOLS)
            .collect();
        let status = |name: &str| {
            let is_granted = rules.grants(profile.as_deref(), name);
            ToolStatus {
                name: name.to_owned(),
                is_granted,
                is_outside_profile: !is_granted && rules.grants(None, name),
                is_blocked: rules.is_blocked(name),
                may_edit: !rules.only_reads(name),
            }
        };
        Ok(names.into_iter().map(status).collect())
    }
}
