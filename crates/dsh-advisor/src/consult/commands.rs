//! The slash commands, which show and change one session's policy.

use dsh_consult::state::StateError;

use super::change::{change, list};
use super::policy::Rules;
use super::{Advisor, Caller, Origin, Status, ToolStatus, Trigger, report, word};
use crate::Language;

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

/// Why a command changed nothing, in the user's language.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// Its words were not understood. The text says which it takes.
    #[error("{0}")]
    Usage(String),
    /// It names what is not there or not allowed.
    #[error("{0}")]
    Refused(String),
    /// The session's files cannot be used.
    #[error(transparent)]
    State(#[from] StateError),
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
    /// Runs a command that the user typed, and returns the text for them.
    pub async fn command(
        &self,
        caller: &Caller,
        name: &str,
        input: &str,
    ) -> Result<String, CommandError> {
        let language = self.harness.language();
        if !caller.is_main() {
            return Err(self.refusal(
                "Use this in the main session; its policy covers its subagents.",
                "请在主会话中使用；其策略同样适用于子智能体。",
            ));
        }
        let mut words: Vec<&str> = input.split_whitespace().collect();
        let keyword = words
            .first()
            .map(|word| word.to_lowercase())
            .unwrap_or_default();
        let tool;
        match (name, keyword.as_str(), words.as_slice()) {
            ("advisor", "" | "status", _) => {
                return Ok(report::status(&self.status(caller)?, language));
            }
            ("advisor", "history", _) => {
                return Ok(report::history(&self.status(caller)?, language));
            }
            ("advisor", "catalog", _) => {
                return Ok(report::catalog(&self.catalog(caller).await?, language));
            }
            ("advisor", "profile", [_, id]) if !id.eq_ignore_ascii_case("inherit") => {
                self.check_allowed(&self.rules(&caller.root)?, id)?
            }
            ("advisor", "profiles", [_, ids @ ..]) => self.check_profiles(caller, ids)?,
            ("advisor-tool", _, [typed, state]) => {
                tool = self.tool_called(caller, typed, state).await?;
                words[0] = &tool;
            }
            _ => {}
        }
        let policy = self.store.policy(&caller.root);
        if policy
            .update(|policy| change(policy, name, &keyword, &words))?
            .is_none()
        {
            let (label, usage) = (language.pick("Usage: ", "用法："), usage(name, &keyword));
            return Err(CommandError::Usage(format!("{label}/{name} {usage}")));
        }
        if name == "advisor" && matches!(keyword.as_str(), "profile" | "reset") {
            self.agent(caller).watch.lock().profile = None;
            self.save(caller);
        }
        self.revoke(&caller.root).await;
        self.harness.changed(&caller.root);
        self.confirmation(caller, name, &words).await
    }

    /// Says what was set, what keeps it from taking effect, and what is now in force.
    async fn confirmation(
        &self,
        caller: &Caller,
        name: &str,
        words: &[&str],
    ) -> Result<String, CommandError> {
        let (language, status) = (self.harness.language(), self.status(caller)?);
        let (caveat, now) = if name == "advisor-tool" {
            let tools = self.catalog(caller).await?;
            let tool = tools.iter().find(|tool| tool.name == words[0]);
            (
                tool.and_then(|tool| kept_out(tool, language)),
                report::catalog(&tools, language),
            )
        } else {
            let is_mode = name == "advisor" && words[0].eq_ignore_ascii_case("mode");
            (
                overruled(&status, language).filter(|_| is_mode),
                report::status(&status, language),
            )
        };
        let line = format!("/{name} {}", words.join(" "));
        // The chat shows only the first line until it is opened.
        let headline = match idle(&status, language).or(caveat) {
            Some(caveat) => language.pick(
                format!("Saved, but {caveat}: {line}"),
                format!("已保存，但{caveat}：{line}"),
            ),
            None => language.pick(format!("Done: {line}"), format!("已设置：{line}")),
        };
        Ok(format!("{headline}\n{now}"))
    }

    /// The proper name of the tool that is to be put into `state`, typed in any letter case.
    async fn tool_called(
        &self,
        caller: &Caller,
        typed: &str,
        state: &str,
    ) -> Result<String, CommandError> {
        let (tools, rules) = (self.catalog(caller).await?, self.rules(&caller.root)?);
        let is_on = state.eq_ignore_ascii_case("on");
        // What was set for a tool that has gone since can still be taken back.
        let set_before = rules.policy.tools.keys().filter(|_| !is_on);
        let names = tools.iter().map(|tool| &tool.name).chain(set_before);
        let alike = names.filter(|name| name.eq_ignore_ascii_case(typed));
        match alike.max_by_key(|name| *name == typed) {
            None => Err(self.refusal(
                format!("This session has no tool `{typed}`; /advisor catalog lists them."),
                format!("本会话没有工具 `{typed}`；/advisor catalog 可列出全部工具。"),
            )),
            Some(name) if is_on && rules.is_blocked(name) => Err(self.refusal(
                format!("An advisor can never have `{name}`."),
                format!("顾问永远不能使用 `{name}`。"),
            )),
            Some(name) => Ok(name.clone()),
        }
    }

    fn check_allowed(&self, rules: &Rules, id: &str) -> Result<(), CommandError> {
        if rules.allows_profile(id) {
            return Ok(());
        }
        let allowed: Vec<_> = rules.profiles().map(|(id, _)| id.as_str()).collect();
        Err(self.refusal(
            format!(
                "There is no profile `{id}` here. These are allowed: [{}]",
                allowed.join(", ")
            ),
            format!(
                "这里没有名为 `{id}` 的顾问配置。可用的有：[{}]",
                allowed.join("、")
            ),
        ))
    }

    fn check_profiles(&self, caller: &Caller, ids: &[&str]) -> Result<(), CommandError> {
        let mut rules = self.rules(&caller.root)?;
        // The new list replaces the session's own, so only the settings limit it.
        rules.policy.allowed_profiles.clear();
        let ids = list(ids).unwrap_or_default();
        ids.iter().try_for_each(|id| self.check_allowed(&rules, id))
    }

    fn refusal<T: Into<String>>(&self, english: T, chinese: T) -> CommandError {
        CommandError::Refused(self.harness.language().pick(english, chinese).into())
    }
}

/// Why no policy has any effect.
fn idle(status: &Status, language: Language) -> Option<String> {
    let why = match status.route {
        _ if !status.enabled => language.pick("the advisor is off", "顾问已关闭"),
        None => language.pick("no advisor model is set", "尚未设置顾问模型"),
        Some(_) => return None,
    };
    Some(why.into())
}

/// Why a tool that is turned on is not granted.
fn kept_out(tool: &ToolStatus, language: Language) -> Option<String> {
    let why = language.pick(
        "the profile in use does not allow it",
        "当前的顾问配置不允许该工具",
    );
    tool.is_outside_profile.then(|| why.into())
}

/// Which of the triggers that a mode decides have a switch of their own in this session.
fn overruled(status: &Status, language: Language) -> Option<String> {
    let triggers = status.triggers.iter();
    let names: Vec<_> = triggers
        .filter(|it| matches!(it.trigger, Trigger::Escalation | Trigger::Continuous))
        .filter(|it| it.main.from == Origin::Session || it.subagents.from == Origin::Session)
        .map(|it| word(&it.trigger))
        .collect();
    let names = Some(names.join(", ")).filter(|names| !names.is_empty())?;
    Some(language.pick(
        format!("/advisor-trigger still decides {names}"),
        format!("{names} 仍由 /advisor-trigger 决定"),
    ))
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
