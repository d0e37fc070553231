//! The slash commands, which show and change one session's policy.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Advisor, Caller, Policy, Trigger, report};
use crate::{Bounded, Language};

/// A command that [`Advisor::command`] serves.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SlashCommand {
    /// Its name, without the slash.
    pub name: &'static str,
    /// What it does.
    pub description: &'static str,
    /// Its arguments.
    pub hint: &'static str,
}

const WAITS: &str = "inherit|block|background";

/// Name, hint, and the description in English and in Chinese.
const COMMANDS: [(&str, &str, &str, &str); 6] = [
    (
        "advisor",
        "[catalog|history|reset|mode|timeout|profile|profiles|coverage]",
        "Show or change this session's advisor",
        "查看或修改本会话的顾问",
    ),
    (
        "advisor-trigger",
        "manual|escalation|completion|continuous on|off|inherit [main|subagents]",
        "Choose what calls the advisor",
        "选择何时调用顾问",
    ),
    (
        "advisor-tool",
        "NAME on|off|inherit",
        "Give the advisor a tool, or take one away",
        "授予或收回顾问的工具",
    ),
    (
        "advisor-escalation-wait",
        WAITS,
        "Whether the agent waits for advice after an alarm",
        "告警后智能体是否等待建议",
    ),
    (
        "advisor-continuous-wait",
        WAITS,
        "Whether the agent waits for each turn's review",
        "智能体是否等待每轮审查",
    ),
    (
        "advisor-completion-wait",
        WAITS,
        "Whether the agent waits for the completion review",
        "智能体是否等待完成审查",
    ),
];

impl SlashCommand {
    /// All of them, described in `language`.
    pub fn all(language: Language) -> [SlashCommand; 6] {
        COMMANDS.map(|(name, hint, english, chinese)| SlashCommand {
            name,
            hint,
            description: language.pick(english, chinese),
        })
    }
}

impl Advisor {
    /// Runs a command that the user typed. Either text is for the user.
    pub async fn command(
        &self,
        caller: &Caller,
        name: &str,
        input: &str,
    ) -> Result<String, String> {
        let language = self.harness.language();
        if !caller.is_main() {
            return Err(language
                .pick(
                    "Use this in the main session; its policy covers its subagents.",
                    "请在主会话中使用；其策略同样适用于子智能体。",
                )
                .into());
        }
        let words: Vec<&str> = input.split_whitespace().collect();
        let keyword = words
            .first()
            .map(|word| word.to_lowercase())
            .unwrap_or_default();
        let status = || self.status(caller).map_err(|error| error.to_string());
        match (name, keyword.as_str()) {
            ("advisor", "" | "status") => return Ok(report::status(&status()?, language)),
            ("advisor", "history") => return Ok(report::history(&status()?, language)),
            ("advisor", "catalog") => {
                return Ok(report::catalog(
                    &self
                        .catalog(caller)
                        .await
                        .map_err(|error| error.to_string())?,
                    language,
                ));
            }
            ("advisor-tool", _) if words.len() == 2 && words[1].eq_ignore_ascii_case("on") => {
                self.check_grantable(caller, words[0]).await?
            }
            ("advisor", "profile" | "profiles") => self.check_profiles(&words[1..])?,
            _ => {}
        }
        let changed = self
            .store
            .policy(&caller.root)
            .update(|policy| change(policy, name, &keyword, &words));
        changed.map_err(|error| error.to_string())?.ok_or_else(|| {
            format!(
                "{}/{name} {}",
                language.pick("Usage: ", "用法："),
                usage(name, &keyword)
            )
        })?;
        if name == "advisor" && matches!(keyword.as_str(), "profile" | "reset") {
            self.agent(caller).watch.lock().profile = None;
            self.save(caller);
        }
        self.revoke(&caller.root).await;
        self.harness.changed(&caller.root);
        let now = match name {
            "advisor-tool" => report::catalog(
                &self
                    .catalog(caller)
                    .await
                    .map_err(|error| error.to_string())?,
                language,
            ),
            _ => report::status(&status()?, language),
        };
        // The chat shows only the first line until it is opened.
        let done = language.pick("Done: ", "已设置：");
        Ok(format!("{done}/{name} {}\n{now}", words.join(" ")))
    }

    async fn check_grantable(&self, caller: &Caller, name: &str) -> Result<(), String> {
        let language = self.harness.language();
        match self
            .catalog(caller)
            .await
            .map_err(|error| error.to_string())?
            .iter()
            .find(|tool| tool.name == name)
        {
            None => Err(language.pick(
                format!("This session has no tool `{name}`; /advisor catalog lists them."),
                format!("本会话没有工具 `{name}`；/advisor catalog 可列出全部工具。"),
            )),
            Some(tool) if tool.is_blocked => Err(language.pick(
                format!("An advisor can never have `{name}`."),
                format!("顾问永远不能使用 `{name}`。"),
            )),
            Some(_) => Ok(()),
        }
    }

    fn check_profiles(&self, words: &[&str]) -> Result<(), String> {
        let settings = self.harness.settings();
        let known: Vec<_> = settings
            .profiles
            .keys()
            .filter(|id| {
                settings.allowed_profiles.is_empty() || settings.allowed_profiles.contains(id)
            })
            .cloned()
            .collect();
        match list(words)
            .unwrap_or_default()
            .into_iter()
            .find(|id| !known.contains(id))
        {
            None => Ok(()),
            Some(id) => Err(self.harness.language().pick(
                format!(
                    "There is no profile `{id}`. The settings allow: [{}]",
                    known.join(", ")
                ),
                format!(
                    "没有名为 `{id}` 的顾问配置。设置中允许：[{}]",
                    known.join("、")
                ),
            )),
        }
    }
}

/// Applies a command, or leaves the policy as it is and returns `None`.
fn change(policy: &mut Policy, name: &str, keyword: &str, words: &[&str]) -> Option<()> {
    let rest = words.get(1..)?;
    match (name, keyword, rest) {
        ("advisor", "reset", []) => *policy = Policy::default(),
        ("advisor", "mode", [mode]) => policy.mode = inherited(mode, parse)?,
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

fn usage(name: &str, keyword: &str) -> &'static str {
    match (name, keyword) {
        ("advisor", "mode") => "mode manual|escalate|continuous|inherit [main|subagents]",
        ("advisor", "timeout") => "timeout 90s|10m|inherit",
        ("advisor", "profile") => "profile ID|inherit",
        ("advisor", "profiles") => "profiles ID,ID|inherit",
        ("advisor", "coverage") => "coverage depth|include|exclude VALUE|inherit",
        _ => COMMANDS
            .iter()
            .find(|command| command.0 == name)
            .map_or("", |command| command.1),
    }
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
fn list(words: &[&str]) -> Option<Vec<String>> {
    let text = words.join(" ");
    let names = text
        .split([',', '，'])
        .map(str::trim)
        .filter(|name| !name.is_empty());
    (!text.eq_ignore_ascii_case("inherit")).then(|| names.map(str::to_owned).collect())
}
