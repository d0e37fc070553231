//! One function for each thing that the doctor checks.

use dsh_agent::sandbox::Backend;
use dsh_agent::{Access, AgentFactory, DshProbe, LocalAgents, Provider, Spec};
use dsh_evidence::settings::SettingsError;
use dsh_evidence::{Home, Prices, price_list};
use serde_json::json;

use super::{Finding, Status};
use crate::Settings;

pub(super) fn git() -> Finding {
    match dsh_worktree::git_version() {
        Ok(version) => {
            Finding::new("git", Status::Ok, &version).details(json!({"version": version}))
        }
        Err(error) => Finding::new("git", Status::Failed, dsh_compare::Error::from(error)),
    }
}

pub(super) fn settings(home: &Home, loaded: &Result<Settings, SettingsError>) -> Finding {
    let warnings = match loaded {
        Ok(settings) => settings.warnings(),
        Err(error) => return Finding::new("settings", Status::Failed, error),
    };
    let path = home.config_file().display().to_string();
    let status = Status::warn_if(!warnings.is_empty());
    let message = [vec![path.as_str().into()], warnings].concat().join("\n");
    Finding::new("settings", status, message).details(json!({"path": path}))
}

pub(super) fn sandbox(agents: &LocalAgents) -> Finding {
    let backend = match agents.scratch_user().map(|user| user.backend()) {
        Ok(Ok(backend)) => backend,
        Ok(Err(cause)) => {
            let message = format!("{cause}\nrounds and trials run only with --no-sandbox");
            return Finding::new("sandbox", Status::Failed, message)
                .details(json!({"state": "missing"}));
        }
        Err(error) => return Finding::new("sandbox", Status::Failed, error),
    };
    let (program, message) = match backend {
        Backend::Seatbelt => ("sandbox-exec", "Seatbelt; runs get copies of dependencies"),
        _ if backend.has_mounts() => (
            "bwrap",
            "bubblewrap; runs see their tree at the project's path",
        ),
        _ => (
            "bwrap",
            "bubblewrap without overlays (they need 0.11); runs get copies of dependencies",
        ),
    };
    let details = json!({"state": "working", "program": program, "mounts": backend.has_mounts()});
    Finding::new("sandbox", Status::Ok, message).details(details)
}

pub(super) fn dsh(probe: &DshProbe) -> Finding {
    let program = probe.program.display().to_string();
    let mut message = format!("{} at {program}", probe.version);
    let is_untested = probe.version_warning.is_some();
    if is_untested {
        message += "\ndshx was not tested with it, so the self-test runs";
    }
    Finding::new("dsh", Status::warn_if(is_untested), message)
        .details(json!({"version": probe.version, "program": program}))
}

pub(super) fn routes(probe: &DshProbe, prices: &Prices) -> Finding {
    let providers = &probe.providers;
    let is_usable = |it: &Provider| it.missing_key.is_none() && !it.models.is_empty();
    let status = Status::warn_if(!providers.iter().any(is_usable));
    let lines: Vec<_> = providers
        .iter()
        .flat_map(|provider| route_lines(provider, prices))
        .collect();
    Finding::new("routes", status, lines.join("\n"))
        .details(json!({"providers": providers, "default": probe.default_route}))
}

fn route_lines(provider: &Provider, prices: &Prices) -> Vec<String> {
    let id = &provider.id;
    if let Some(key) = &provider.missing_key {
        return vec![format!(
            "{id}/… has no key: set {key}, or add it in DSH Web"
        )];
    }
    let routes = provider.models.iter().map(|it| format!("{id}/{}", it.id));
    let line = |route: String| match prices.get(&route) {
        Some(price) if price.is_listed => format!("{route} (list price: {})", price_list::name()),
        Some(price) if price.is_complete() => route,
        _ => route + " (no price)",
    };
    routes.map(line).collect()
}

/// Nothing for a program that is neither installed nor named in the settings. One that cannot run
/// is only a warning, since dshx works without it.
pub(super) async fn vendor(
    agents: &LocalAgents,
    name: &'static str,
    is_named: bool,
) -> Option<Finding> {
    let spec: Spec = name.parse().ok()?;
    Some(match agents.prepare(&[spec], Access::Write).await {
        Ok(ready) if ready.warnings.is_empty() => {
            let message =
                format!("can be confined; `dshx consult --test -a {name}` tries its login");
            Finding::new(name, Status::Ok, message)
        }
        Ok(ready) => Finding::new(name, Status::Warning, ready.warnings.join("\n")),
        Err(error) if error.is_missing() && !is_named => return None,
        Err(error) => Finding::new(name, Status::Warning, error),
    })
}
