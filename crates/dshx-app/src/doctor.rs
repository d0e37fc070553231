//! Checks that this machine has what dshx needs. No model is paid.

mod checks;

use std::fmt::Display;

use dsh_agent::{CancellationToken, KnownAgent, LocalAgents};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::self_test::{self, Report, Step};
use crate::{App, Settings};

/// How a check went.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It works.
    Ok,
    /// dshx works, but perhaps not as the user expects.
    Warning,
    /// Something that dshx needs does not work.
    Failed,
}

impl Status {
    /// `Ok` or `Failed`.
    pub fn of(works: bool) -> Self {
        if works { Self::Ok } else { Self::Failed }
    }

    fn warn_if(has_warning: bool) -> Self {
        if has_warning { Self::Warning } else { Self::Ok }
    }
}

/// The result of one check.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Finding {
    /// What was checked, and its key in JSON.
    pub name: &'static str,
    /// How it went.
    pub status: Status,
    /// What was found, or the cause and the way out.
    pub message: String,
    /// Further fields for JSON, as an object.
    pub details: Value,
}

impl Finding {
    /// A finding without details.
    pub fn new(name: &'static str, status: Status, message: impl Display) -> Self {
        Self {
            name,
            status,
            message: message.to_string(),
            details: json!({}),
        }
    }

    /// Sets the fields for JSON, which must be an object.
    #[must_use]
    pub fn details(self, details: Value) -> Self {
        Self { details, ..self }
    }
}

/// What the checks have found so far.
pub struct Diagnosis {
    app: App,
    settings: Settings,
    agents: LocalAgents,
    findings: Vec<Finding>,
    is_dsh_untested: bool,
    self_test: Option<Report>,
}

impl Diagnosis {
    /// Checks git, the settings, the sandbox, DSH with its routes, and the other agents that have a name.
    pub async fn of(app: &App) -> Self {
        let loaded = app.settings();
        let mut findings = vec![checks::git(), checks::settings(app.home(), &loaded)];
        let settings = loaded.unwrap_or_default();
        let agents = app.local_agents(&settings).probing_afresh();
        findings.push(checks::sandbox(&agents));
        let (probe, claude, codex) = tokio::join!(
            agents.probe_dsh(),
            checks::vendor(&agents, "claude", settings.programs.claude.is_some()),
            checks::vendor(&agents, "codex", settings.programs.codex.is_some()),
        );
        match &probe {
            Ok(probe) => findings.extend([
                checks::dsh(probe),
                checks::routes(probe, &app.prices(&settings)),
            ]),
            Err(error) => findings.push(Finding::new("dsh", Status::Failed, error)),
        }
        findings.extend(claude.into_iter().chain(codex));
        for agent in KnownAgent::ALL {
            let is_named = settings.programs.program_of(agent).is_some();
            findings.extend(checks::vendor(&agents, agent.name(), is_named).await);
        }
        Self {
            app: app.clone(),
            settings,
            agents,
            findings,
            is_dsh_untested: probe.is_ok_and(|probe| probe.version_warning.is_some()),
            self_test: None,
        }
    }

    /// The settings that the checks used: the defaults, if the file is not valid.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Adds the results of a frontend's own checks.
    pub fn add(&mut self, findings: impl IntoIterator<Item = Finding>) {
        self.findings.extend(findings);
    }

    /// Whether dshx was not tested with this DSH, so that only the self-test can tell if it works.
    pub fn needs_self_test(&self) -> bool {
        self.is_dsh_untested
    }

    /// Runs every step of the [`self_test`].
    pub async fn run_self_test(&mut self, cancel: &CancellationToken) {
        match self_test::run(&self.app, &self.agents, &Step::ALL, cancel).await {
            Ok(report) => self.self_test = Some(report),
            Err(error) => self.add([Finding::new("self_test", Status::Failed, error)]),
        }
    }

    /// All findings in order, ending with one for each step of the self-test.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        let steps = self.self_test.iter().flat_map(|report| &report.steps);
        let steps =
            steps.map(|it| Finding::new(it.step.name(), Status::of(it.passed), &it.message));
        self.findings.iter().cloned().chain(steps)
    }

    /// Whether no check failed.
    pub fn is_ok(&self) -> bool {
        self.findings().all(|it| it.status != Status::Failed)
    }

    /// What `dshx doctor --json` prints.
    pub fn to_json(&self) -> Value {
        let mut all = Map::new();
        for finding in &self.findings {
            let mut fields = finding.details.clone();
            fields["status"] = json!(finding.status);
            fields["message"] = json!(finding.message);
            all.insert(finding.name.into(), fields);
        }
        if let Some(report) = &self.self_test {
            let mut fields = json!(report);
            fields["status"] = json!(Status::of(report.passed()));
            all.insert("self_test".into(), fields);
        }
        all.insert("ok".into(), self.is_ok().into());
        all.into()
    }
}
