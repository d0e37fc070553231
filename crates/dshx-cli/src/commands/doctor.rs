use std::fmt::Display;

use anyhow::Result;
use dsh_agent::{DshProbe, Provider, Sandbox};
use dsh_plugin::{Profile, Settings};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::context::Context;
use crate::exit::Exit;

/// Check git, the settings, DSH, its sandbox and its routes; no model is asked
#[derive(clap::Args)]
pub struct Args {
    /// Also boot this DSH profile, to see whether the dshx plugin loads in it
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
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
        let word = match status {
            Status::Ok => "ok",
            Status::Warning => "warning",
            Status::Failed => "FAILED",
        };
        self.lines += &format!(
            "{word:8}{name:10}{}\n",
            message.replace('\n', &format!("\n{:18}", ""))
        );
        self.has_failure |= status == Status::Failed;
        (details["status"], details["message"]) = (json!(status), message.into());
        self.fields.insert(name.to_owned(), details);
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
    match settings.local_agents().probe_dsh().await {
        Ok(probe) => dsh(&mut findings, &probe, &settings),
        Err(error) => findings.fail("dsh", error),
    }
    if let Some(profile) = &args.profile {
        plugin(&mut findings, context, profile, &settings).await;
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

fn dsh(findings: &mut Findings, probe: &DshProbe, settings: &Settings) {
    let program = probe.program.display().to_string();
    let found = format!("{} at {program}", probe.version);
    let details = json!({"version": probe.version, "program": program});
    match &probe.version_warning {
        Some(warning) => findings.add(
            "dsh",
            Status::Warning,
            format!("{found}\n{warning}"),
            details,
        ),
        None => findings.add("dsh", Status::Ok, found, details),
    }

    let details = json!(probe.sandbox);
    match probe.sandbox.advice() {
        Some(advice) if probe.sandbox == Sandbox::Missing => {
            findings.add("sandbox", Status::Failed, advice, details)
        }
        Some(advice) => findings.add("sandbox", Status::Warning, advice, details),
        None => findings.add(
            "sandbox",
            Status::Ok,
            "DSH's commands can write in their worktree alone",
            details,
        ),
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
