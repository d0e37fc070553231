//! The doctor's check of the plugin in one DSH profile.

use dsh_evidence::Home;
use dshx_app::Settings;
use dshx_app::doctor::{Finding, Status};
use serde_json::json;

use crate::Profile;

/// Finds out whether the plugin loads in the profile `name`.
pub async fn check_profile(name: &str, home: &Home, settings: &Settings) -> Vec<Finding> {
    let report = match Profile::new(name, home, settings) {
        Ok(profile) if name == Profile::DESKTOP => return vec![desktop(&profile)],
        Ok(profile) => profile.probe().await,
        Err(error) => Err(error),
    };
    match report {
        Ok(report) => {
            let plugin = Finding::new("plugin", Status::of(report.active), &report.message);
            let mut findings = vec![plugin.details(json!(report))];
            findings.extend(
                report
                    .web_fix
                    .map(|fix| Finding::new("web", Status::Warning, fix)),
            );
            findings
        }
        Err(error) => {
            let details = json!({"profile": name, "active": false});
            vec![Finding::new("plugin", Status::Failed, error).details(details)]
        }
    }
}

fn desktop(profile: &Profile) -> Finding {
    let is_installed = profile.has_plugin();
    let (status, message) = if is_installed {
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
    let details = json!({"profile": Profile::DESKTOP, "installed": is_installed, "active": null});
    Finding::new("plugin", status, message).details(details)
}
