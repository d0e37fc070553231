use std::fmt::Display;

use anyhow::{Result, ensure};
use dsh_agent::sandbox::Backend;
use dsh_agent::{Access, AgentFactory, DshProbe, LocalAgents, Provider, Spec};
use dsh_plugin::self_test::{self, Step};
use dsh_plugin::{Profile, Settings};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::context::{Context, cancel_on_signal};
use crate::exit::Exit;

/// Check git, the settings, the sandbox, DSH, Claude Code and Codex; no model is paid
#[derive(clap::Args)]
pub struct Args {
    /// Also boot this DSH profile, to see whether the dshx plugin loads in it
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Also run a chat with the plugin, a candidate, an expert and the advisor on your DSH,
    /// against a scripted model. Needs no key, and leaves nothing behind. Done unasked on a DSH
    /// that dshx was not tested with
    #[arg(long)]
    self_test: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Ok,
    Warning,
    Failed,
}

/// The findings, as JSON fields and as lines.
#[derive(Default)]
struct Findings {
    fields: Map<String, Value>,
    lines: String,
    has_failure: bool,
}

impl Findings {
    fn add(&mut self, name: &str, status: Status, message: impl Display, mut details: Value) {
        let message = message.to_string();
        self.add_line(name, status, &message);
        details["status"] = json!(status);
        details["message"] = message.into();
        self.fields.insert(name.to_owned(), details);
    }

    fn add_line(&mut self, name: &str, status: Status, message: &str) {
        let word = match status {
            Status::Ok => "ok",
            Status::Warning => "warning",
            Status::Failed => "FAILED",
        };
        self.lines += &format!(
            "{word:8}{name:12}{}\n",
            message.replace('\n', &format!("\n{:20}", ""))
        );
        self.has_failure |= status == Status::Failed;
    }

    fn fail(&mut self, name: &str, error: impl Display) {
        self.add(name, Status::Failed, error, json!({}));
    }
}

pub async fn run(context: &Context, args: Args) -> Result<Exit> {
    let mut findings = Findings::default();
    match dsh_worktree::git_version() {
        Ok(version) => findings.add("git", Status::Ok, &version, json!({"version": version})),
        Err(error) => findings.fail("git", dsh_compare::Error::from(error)),
    }
    let file = context.home.config_file().display().to_string();
    let settings = context.settings().inspect(|settings| {
        let warnings = settings.warnings();
        let status = if warnings.is_empty() {
            Status::Ok
        } else {
            Status::Warning
        };
        let message = [vec![file.clone()], warnings].concat().join("\n");
        findings.add("settings", status, message, json!({"path": file}));
    });
    let settings = settings
        .inspect_err(|error| findings.fail("settings", error))
        .unwrap_or_default();
    let agents = settings.local_agents().probing_afresh();
    sandbox(&mut findings, &agents);
    let (probe, claude, codex) = tokio::join!(
        agents.probe_dsh(),
        vendor(&agents, "claude", settings.programs.claude.is_some()),
        vendor(&agents, "codex", settings.programs.codex.is_some()),
    );
    let is_untested = probe.as_ref().is_ok_and(|it| it.version_warning.is_some());
    match probe {
        Ok(probe) => dsh(&mut findings, &probe, &settings),
        Err(error) => findings.fail("dsh", error),
    }
    for (name, found) in [("claude", claude), ("codex", codex)] {
        if let Some((status, message)) = found {
            findings.add(name, status, message, json!({}));
        }
    }
    match args.profile.as_deref() {
        Some(Profile::DESKTOP) => desktop(&mut findings, context, &settings),
        Some(profile) => plugin(&mut findings, context, profile, &settings).await,
        None => {}
    }
    if args.self_test || is_untested {
        let cancel = cancel_on_signal()?;
        let report = self_test::run(&agents, &Step::ALL, &cancel).await;
        ensure!(!cancel.is_cancelled(), "the self-test was stopped");
        match report {
            Ok(report) => steps(&mut findings, &report),
            Err(error) => findings.fail("self_test", error),
        }
    }
    findings
        .fields
        .insert("ok".to_owned(), json!(!findings.has_failure));
    context.emit(&findings.fields, || &findings.lines)?;
    Ok(if findings.has_failure {
        Exit::Failed
    } else {
        Exit::Done
    })
}

fn sandbox(findings: &mut Findings, agents: &LocalAgents) {
    let backend = match agents.scratch_user() {
        Ok(user) => user.backend(),
        Err(error) => return findings.fail("sandbox", error),
    };
    let (program, message) = match &backend {
        Ok(Backend::Seatbelt) => ("sandbox-exec", "Seatbelt; runs get copies of dependencies"),
        Ok(backend) if backend.has_mounts() => (
            "bwrap",
            "bubblewrap; runs see their tree at the project's path",
        ),
        Ok(_) => (
            "bwrap",
            "bubblewrap without overlays (they need 0.11); runs get copies of dependencies",
        ),
        Err(cause) => {
            let message = format!("{cause}\nrounds and trials run only with --no-sandbox");
            return findings.add(
                "sandbox",
                Status::Failed,
                message,
                json!({"state": "missing"}),
            );
        }
    };
    let mounts = backend.is_ok_and(|backend| backend.has_mounts());
    let details = json!({"state": "working", "program": program, "mounts": mounts});
    findings.add("sandbox", Status::Ok, message, details);
}

fn dsh(findings: &mut Findings, probe: &DshProbe, settings: &Settings) {
    let program = probe.program.display().to_string();
    let found = format!("{} at {program}", probe.version);
    let details = json!({"version": probe.version, "program": program});
    match &probe.version_warning {
        Some(_) => findings.add(
            "dsh",
            Status::Warning,
            format!("{found}\ndshx was not tested with it, so the self-test runs"),
            details,
        ),
        None => findings.add("dsh", Status::Ok, found, details),
    }

    let has_route = probe
        .providers
        .iter()
        .any(|provider| provider.missing_key.is_none() && !provider.models.is_empty());
    let lines: Vec<String> = probe
        .providers
        .iter()
        .flat_map(|provider| routes(provider, settings))
        .collect();
    let details = json!({"providers": probe.providers, "default": probe.default_route});
    findings.add(
        "routes",
        if has_route {
            Status::Ok
        } else {
            Status::Warning
        },
        lines.join("\n"),
        details,
    );
}

fn routes(provider: &Provider, settings: &Settings) -> Vec<String> {
    if let Some(key) = &provider.missing_key {
        return vec![format!(
            "{}/… has no key: set {key}, or add it in DSH Web",
            provider.id
        )];
    }
    let routes = provider
        .models
        .iter()
        .map(|model| format!("{}/{}", provider.id, model.id));
    let line = |route: String| {
        if settings
            .prices
            .get(&route)
            .is_some_and(|price| price.is_complete())
        {
            route
        } else {
            route + " (no price)"
        }
    };
    routes.map(line).collect()
}

/// Nothing for a program that is neither installed nor named in the settings. One that cannot run
/// is only a warning, since dshx works without it.
async fn vendor(agents: &LocalAgents, name: &str, is_named: bool) -> Option<(Status, String)> {
    let spec: Spec = name.parse().ok()?;
    match agents.prepare(&[spec], Access::Write).await {
        Ok(ready) if ready.warnings.is_empty() => {
            let message =
                format!("can be confined; `dshx consult --test -a {name}` tries its login");
            Some((Status::Ok, message))
        }
        Ok(ready) => Some((Status::Warning, ready.warnings.join("\n"))),
        Err(error) if error.is_missing() && !is_named => None,
        Err(error) => Some((Status::Warning, error.to_string())),
    }
}

fn steps(findings: &mut Findings, report: &self_test::Report) {
    for step in &report.steps {
        let status = if step.passed {
            Status::Ok
        } else {
            Status::Failed
        };
        findings.add_line(step.step.name(), status, &step.message);
    }
    let mut details = json!(report);
    details["status"] = json!(if report.passed() {
        Status::Ok
    } else {
        Status::Failed
    });
    findings.fields.insert("self_test".into(), details);
}

fn desktop(findings: &mut Findings, context: &Context, settings: &Settings) {
    let profile = match Profile::new(Profile::DESKTOP, &context.home, settings) {
        Ok(profile) => profile,
        Err(error) => return findings.fail("plugin", error),
    };
    let (status, message) = if profile.has_plugin() {
        (
            Status::Warning,
            "installed in DSH Desktop. Only the app can start that profile, so look in its plugin \
             manager to see that dshx is active",
        )
    } else {
        (
            Status::Failed,
            "not installed in DSH Desktop; add it in the app's plugin manager",
        )
    };
    let details =
        json!({"profile": Profile::DESKTOP, "installed": profile.has_plugin(), "active": null});
    findings.add("plugin", status, message, details);
}

async fn plugin(findings: &mut Findings, context: &Context, profile: &str, settings: &Settings) {
    match async {
        Profile::new(profile, &context.home, settings)?
            .probe()
            .await
    }
    .await
    {
        Ok(report) => {
            let status = if report.active {
                Status::Ok
            } else {
                Status::Failed
            };
            findings.add("plugin", status, &report.message, json!(report));
            if let Some(fix) = &report.web_fix {
                findings.add("web", Status::Warning, fix, json!({}));
            }
        }
        Err(error) => findings.add(
            "plugin",
            Status::Failed,
            error,
            json!({"profile": profile, "active": false}),
        ),
    }
}
