//! What the words of a slash command do to a policy.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Policy, Trigger};
use crate::Bounded;

/// Applies a command, or leaves the policy as it is and returns `None`.
pub(super) fn change(policy: &mut Policy, name: &str, keyword: &str, words: &[&str]) -> Option<()> {
    let rest = words.get(1..)?;
    match (name, keyword, rest) {
        ("advisor", "reset", []) => *policy = Policy::default(),
        ("advisor", "mode", [mode]) => {
            policy.mode = inherited(mode, parse)?;
            // It is meant for all agents, so an earlier mode for some of them must not outrank it.
            (policy.main.mode, policy.subagents.mode) = (None, None);
        }
        ("advisor", "mode", [mode, "main"]) => policy.main.mode = inherited(mode, parse)?,
        ("advisor", "mode", [mode, "subagents"]) => policy.subagents.mode = inherited(mode, parse)?,
        ("advisor", "timeout", [_, ..]) => {
            policy.timeout = inherited(&rest.join(" "), |time| time.parse().ok())?
        }
        ("advisor", "profile", [id]) => policy.profile = inherited(id, |id| Some(id.to_owned()))?,
        ("advisor", "profiles", [_, ..]) => {
            policy.allowed_profiles = list(rest).unwrap_or_default()
        }
        ("advisor", "coverage", ["depth", depth]) => {
            policy.coverage.max_depth = inherited(depth, |depth| {
                Bounded::try_from(depth.parse::<i64>().ok()?).ok()
            })?
        }
        ("advisor", "coverage", ["include", labels @ ..]) => {
            policy.coverage.include_labels = list(labels)
        }
        ("advisor", "coverage", ["exclude", labels @ ..]) => {
            policy.coverage.exclude_labels = list(labels)
        }
        ("advisor-trigger", trigger, [state, scope @ ..]) => {
            let (trigger, state): (Trigger, _) = (parse(trigger)?, inherited(state, switch)?);
            let (main, subagents) = match scope {
                ["main"] => (true, false),
                ["subagents"] => (false, true),
                // Off means everywhere, but spending on every subagent has to be asked for.
                [] => (true, state != Some(true)),
                _ => return None,
            };
            for (_, overrides) in [(main, &mut policy.main), (subagents, &mut policy.subagents)]
                .into_iter()
                .filter(|(is_meant, _)| *is_meant)
            {
                *overrides.slot(trigger) = state;
            }
        }
        ("advisor-tool", _, [state]) => match inherited(state, switch)? {
            Some(is_on) => _ = policy.tools.insert(words[0].to_owned(), is_on),
            None => _ = policy.tools.remove(words[0]),
        },
        (_, wait, []) => {
            let trigger = parse(name.strip_prefix("advisor-")?.strip_suffix("-wait")?)?;
            match inherited(wait, parse)? {
                Some(wait) => _ = policy.waits.insert(trigger, wait),
                None => _ = policy.waits.remove(&trigger),
            }
        }
        _ => return None,
    }
    Some(())
}

/// `Some(None)` for `inherit`, and `None` for a word that is neither that nor a value.
fn inherited<T>(word: &str, read: impl Fn(&str) -> Option<T>) -> Option<Option<T>> {
    if word.eq_ignore_ascii_case("inherit") {
        Some(None)
    } else {
        read(word).map(Some)
    }
}

fn parse<T: DeserializeOwned>(word: &str) -> Option<T> {
    serde_json::from_value(Value::from(word.to_lowercase())).ok()
}

fn switch(word: &str) -> Option<bool> {
    [("on", true), ("off", false)]
        .into_iter()
        .find_map(|(name, is_on)| word.eq_ignore_ascii_case(name).then_some(is_on))
}

/// Names between commas, or `None` for `inherit`.
pub(super) fn list(words: &[&str]) -> Option<Vec<String>> {
    let text = words.join(" ");
    let names = text
        .split([',', '，'])
        .map(str::trim)
        .filter(|name| !name.is_empty());
    (!text.eq_ignore_ascii_case("inherit")).then(|| names.map(str::to_owned).collect())
}
