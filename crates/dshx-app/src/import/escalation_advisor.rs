//! Taking over the settings of `dsh-escalation-advisor`.

use serde_json::{Map, Value, json};

use super::{Imported, Skipped};

const NAMESPACES: [&str; 2] = ["escalation-advisor", "dsh-escalation-advisor"];

/// Settings that keep their meaning under a new name.
const RENAMED: [(&str, &str); 19] = [
    ("enabled", "enabled"),
    ("mode", "mode"),
    ("escalationWait", "escalation_wait"),
    ("continuousWait", "continuous_wait"),
    ("completionWait", "completion_wait"),
    ("maxConcurrentAdvisorRuns", "max_concurrent"),
    ("maxCompletionCycles", "review_rounds"),
    ("continuousMinSeverity", "continuous_min_severity"),
    ("completionMinSeverity", "completion_min_severity"),
    ("injectNits", "inject_nits"),
    ("defaultEnabledTools", "tools"),
    ("readOnlyTools", "read_only_tools"),
    ("capabilityAmplifierTools", "blocked_tools"),
    ("includeSubagentLabels", "coverage.include_labels"),
    ("excludeSubagentLabels", "coverage.exclude_labels"),
    ("localSubagentMaxDepth", "coverage.max_depth"),
    ("defaultProfileId", "default_profile"),
    ("allowedProfileIds", "allowed_profiles"),
    ("maxManualConsultsPerSession", "max_manual_consultations"),
];

/// Reads the old plugin's settings from DSH's `settings.yaml`, a profile's `cordis.patch.yml`, or
/// a file of their own. `None` means that `file` holds none.
pub fn from_escalation_advisor(file: &Value) -> Option<Imported> {
    let old = section(file)?;
    let mut imported = Imported::default();
    imported
        .values
        .extend(route(old).map(|route| ("advisor.route".into(), route)));
    for (field, value) in old {
        match convert(field, &as_meant(field, value), old) {
            Ok(values) => imported.values.extend(
                values
                    .into_iter()
                    .map(|(key, value)| (format!("advisor.{key}"), value)),
            ),
            Err(reason) => imported.skipped.push(Skipped {
                field: field.clone(),
                reason: reason.into(),
            }),
        }
    }
    Some(imported)
}

/// A number that was saved as `"3"` or `3.0` is 3.
fn as_meant(field: &str, value: &Value) -> Value {
    let is_number = field.starts_with("max") || field.ends_with("Ms") || field.ends_with("Depth");
    let text = value.to_string();
    match text.trim_matches('"').trim_end_matches(".0").parse::<i64>() {
        Ok(number) if is_number => number.into(),
        _ => value.clone(),
    }
}

fn section(file: &Value) -> Option<&Map<String, Value>> {
    match file {
        // In a patch the last row wins.
        Value::Array(rows) => rows.iter().rev().find_map(|row| {
            let is_ours = ["id", "name"]
                .iter()
                .any(|key| NAMESPACES.iter().any(|name| row[key] == *name));
            if is_ours {
                row["config"].as_object()
            } else {
                row.get("insert").and_then(section)
            }
        }),
        Value::Object(fields) => {
            let is_own_file = || {
                fields.contains_key("provider") && fields.contains_key("model")
                    || fields.keys().any(|key| {
                        key.ends_with("Wait")
                            || key.contains("Advisor")
                            || key.starts_with("advisor") && key != "advisor"
                            || key == "scoreThreshold"
                    })
            };
            NAMESPACES
                .iter()
                .find_map(|name| fields.get(*name)?.as_object())
                .or_else(|| is_own_file().then_some(fields))
        }
        _ => None,
    }
}

fn convert(
    field: &str,
    value: &Value,
    old: &Map<String, Value>,
) -> Result<Vec<(String, Value)>, &'static str> {
    let one = |key: &str, value: Value| Ok(vec![(key.to_owned(), value)]);
    let overridden = [("MainAgent", "main"), ("LocalSubagents", "subagents")]
        .into_iter()
        .find_map(|(suffix, who)| Some((field.strip_suffix(suffix)?, who)));
    match (field, overridden) {
        ("provider" | "model" | "reasoningEffort", _) if route(old).is_none() && *value != "" => {
            Err("a route needs both a provider and a model")
        }
        ("provider" | "model" | "reasoningEffort", _) => Ok(Vec::new()),
        ("maxAdvisorConsultsPerTask", _) if *value == -1 => {
            Err("there is always a cap, advisor.max_consultations")
        }
        _ if value.is_null() || *value == "" || *value == -1 => Ok(Vec::new()),
        // There, "on" only let the mode apply. Here it would override the mode.
        (_, Some(("escalation" | "continuous", "main") | ("escalation", _))) if *value == true => {
            Ok(Vec::new())
        }
        (_, Some(("continuous", _)))
            if *value == true && old.get("mode") != Some(&json!("continuous")) =>
        {
            Ok(Vec::new())
        }
        (_, Some((trigger, who))) => one(&format!("{who}.{trigger}"), value.clone()),
        ("timeoutMs", _) => one("timeout", format!("{value}ms").into()),
        ("retryDelayMs", _) => one(
            "retry_delay",
            if *value == 0 {
                "1ms".into()
            } else {
                format!("{value}ms").into()
            },
        ),
        ("maxAdvisorConsultsPerTask", _) => one("max_consultations", value.clone()),
        ("advisorProfiles", _) => {
            let profiles = value
                .as_array()
                .and_then(|profiles| profiles.iter().map(profile).collect::<Option<Map<_, _>>>());
            one(
                "profiles",
                profiles
                    .ok_or("it is not a list of profiles with ids")?
                    .into(),
            )
        }
        ("profileRoutes", _) => {
            let routes = value
                .as_object()
                .ok_or("it is not a table of triggers")?
                .iter()
                .filter(|(_, id)| !id.is_null() && **id != "");
            Ok(routes
                .map(|(trigger, id)| (format!("trigger_profiles.{trigger}"), id.clone()))
                .collect())
        }
        ("scoreThreshold" | "repeatedMutationCount", _) => Err(NEW_SCORE),
        _ if field.ends_with("Weight") => Err(NEW_SCORE),
        ("maxAutoConsultsPerTurn" | "maxAutoConsultsPerProblem", _) if *value == 0 => {
            Ok(["main", "subagents"]
                .map(|who| (format!("{who}.escalation"), false.into()))
                .into())
        }
        ("maxAutoConsultsPerTurn" | "maxAutoConsultsPerProblem" | "cooldownTurns", _) => {
            Err("limits count steps now; see advisor.cooldown_steps")
        }
        ("mutatingTools", _) => {
            Err("every tool counts as changing files unless it is known only to read")
        }
        ("subagentProvider", _) => Err("the advisor is always a child session inside DSH"),
        _ => one(
            RENAMED
                .iter()
                .find(|(old, _)| *old == field)
                .ok_or("dshx has no such setting")?
                .1,
            value.clone(),
        ),
    }
}

const NEW_SCORE: &str = "the score counts other signals on another scale; see advisor.score";

fn route(fields: &Map<String, Value>) -> Option<Value> {
    let text = |key: &str| {
        fields
            .get(key)?
            .as_str()
            .map(str::trim)
            .filter(|text| !text.is_empty())
    };
    let effort = text("reasoningEffort")
        .map(|effort| format!("@{effort}"))
        .unwrap_or_default();
    Some(format!("{}/{}{effort}", text("provider")?, text("model")?).into())
}

fn profile(old: &Value) -> Option<(String, Value)> {
    let old = old.as_object()?;
    let renamed = [
        ("label", "label"),
        ("description", "description"),
        ("toolPolicy", "tool_policy"),
        ("allowedTools", "allowed_tools"),
    ];
    let fields = renamed.into_iter().filter_map(|(from, to)| {
        Some((
            to.to_owned(),
            old.get(from).filter(|value| !value.is_null())?.clone(),
        ))
    });
    let fields: Map<_, _> = fields
        .chain(route(old).map(|route| ("route".into(), route)))
        .collect();
    Some((old.get("id")?.as_str()?.to_owned(), fields.into()))
}
