//! What dshx knows of particular agents beyond the protocol.

use std::fmt;
use std::path::Path;

use serde_json::{Value, json};

use super::home::{Base, Folder, Lent};
use crate::{Access, Environment, Task};

/// An agent that speaks the Agent Client Protocol and has a name of its own as a SPEC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KnownAgent {
    /// opencode.
    Opencode,
    /// Qwen Code.
    Qwen,
    /// Gemini CLI.
    Gemini,
}

impl KnownAgent {
    /// All of them.
    pub const ALL: [Self; 3] = [Self::Opencode, Self::Qwen, Self::Gemini];

    /// Its SPEC, which is also the name of its program.
    pub fn name(self) -> &'static str {
        self.traits().program
    }

    pub(super) fn traits(self) -> &'static Traits {
        match self {
            Self::Opencode => &OPENCODE,
            Self::Qwen => &QWEN,
            Self::Gemini => &GEMINI,
        }
    }
}

impl fmt::Display for KnownAgent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Which of an agent's figures can be believed. Agents fill the same fields with different things.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Accounting {
    /// None.
    Unknown,
    /// The cost in `usage_update` is the session's so far. Its tokens are only the last request's.
    RunningCost,
    /// Each request's tokens are in `_meta.usage`, with the cached ones counted as input too.
    TokensOfEachRequest,
}

impl Accounting {
    /// By the name that the agent gives itself, so that it also holds behind a wrapper.
    pub fn of(agent_name: &str) -> Self {
        match agent_name {
            "OpenCode" => Self::RunningCost,
            "qwen-code" => Self::TokensOfEachRequest,
            _ => Self::Unknown,
        }
    }
}

pub(super) struct Traits {
    pub title: &'static str,
    pub program: &'static str,
    pub package: &'static str,
    pub arguments: &'static [&'static str],
    /// For an agent whose sessions list fewer models than it can use.
    pub model_flag: Option<&'static str>,
    pub login: &'static str,
    pub accounting: Accounting,
    /// The session mode to choose, if it is offered.
    pub mode: Option<&'static str>,
    pub folders: &'static [Folder],
    /// The folder of a project's own settings, which can start programs.
    pub project_folder: &'static str,
    /// Sets the variables for a task.
    pub tune: fn(&Task, &mut Environment),
}

const fn folder(base: Base, name: &'static str, lent: Lent) -> Folder {
    Folder {
        base,
        name,
        lent,
        moved_by: None,
        patch: None,
    }
}

static OPENCODE: Traits = Traits {
    title: "opencode",
    program: "opencode",
    package: "opencode-ai",
    arguments: &["acp"],
    model_flag: None,
    login: "opencode auth login",
    accounting: Accounting::RunningCost,
    mode: None,
    folders: &[
        folder(Base::Config, "opencode", Lent::AllBut(&[])),
        folder(
            Base::Data,
            "opencode",
            Lent::Only(&["auth.json", "mcp-auth.json"]),
        ),
        folder(Base::State, "opencode", Lent::Only(&["model.json"])),
        folder(Base::Cache, "opencode", Lent::AllBut(&[])),
    ],
    project_folder: ".opencode",
    tune: tune_opencode,
};

static QWEN: Traits = Traits {
    title: "Qwen Code",
    program: "qwen",
    package: "@qwen-code/qwen-code",
    arguments: &["--acp"],
    model_flag: Some("--model"),
    login: "qwen",
    accounting: Accounting::TokensOfEachRequest,
    // Its usual mode asks a model about each command, and reports no tokens for that.
    mode: Some("default"),
    folders: &[Folder {
        moved_by: Some(("QWEN_HOME", "")),
        // Nor does it report the requests that write its memory, which a run could not keep anyway.
        patch: Some((
            "settings.json",
            r#"{"memory": {"enableManagedAutoMemory": false, "enableManagedAutoDream": false, "enableAutoSkill": false}}"#,
        )),
        ..folder(
            Base::Home,
            ".qwen",
            Lent::AllBut(&[
                "debug",
                "file-history",
                "history",
                "projects",
                "sessions",
                "tmp",
                "todos",
                "usage_record.jsonl",
            ]),
        )
    }],
    project_folder: ".qwen",
    tune: |_, environment| environment.set("QWEN_DISABLE_AUTO_TITLE", "1"),
};

static GEMINI: Traits = Traits {
    title: "Gemini CLI",
    program: "gemini",
    package: "@google/gemini-cli",
    arguments: &["--acp"],
    model_flag: Some("--model"),
    login: "gemini",
    accounting: Accounting::Unknown,
    mode: None,
    folders: &[Folder {
        moved_by: Some(("GEMINI_CLI_HOME", ".gemini")),
        ..folder(
            Base::Home,
            ".gemini",
            Lent::AllBut(&["antigravity", "history", "tmp"]),
        )
    }],
    project_folder: ".gemini",
    // It reads the project's instructions only in a folder that it trusts, and then runs its hooks too.
    tune: |task, environment| {
        let is_trusted = task.access == Access::Write;
        environment.set("GEMINI_CLI_TRUST_WORKSPACE", is_trusted.to_string());
    },
};

/// It has no name as a SPEC, since a route is the better way to run it.
static DSH: Traits = Traits {
    title: "DSH",
    program: "dsh",
    package: "@deepseek-ai/dsh",
    arguments: &[],
    model_flag: None,
    login: "dsh web",
    accounting: Accounting::Unknown,
    mode: None,
    folders: &[
        Folder {
            moved_by: Some(("DSH_HOME", "")),
            ..folder(
                Base::Home,
                ".dsh",
                Lent::Only(&[
                    ".credentials.yaml",
                    ".env",
                    "AGENTS.md",
                    "cordis.patch.yml",
                    "profiles",
                    "settings.yaml",
                    "skills",
                ]),
            )
        },
        folder(Base::Cache, "pkg", Lent::AllBut(&[])),
    ],
    project_folder: ".dsh",
    // Its own sandbox would make the caches read-only again.
    tune: |task, environment| {
        if task.access == Access::Write {
            environment.set("DSH_PERMISSION_MODE", "danger-full-access");
        }
    },
};

fn tune_opencode(task: &Task, environment: &mut Environment) {
    const SETTINGS: &str = "OPENCODE_CONFIG_CONTENT";
    let mut denied = vec!["question"];
    let is_offline = task.sandbox.as_ref().is_some_and(|it| !it.has_network());
    if is_offline || task.access == Access::ReadOnly {
        denied.extend(["webfetch", "websearch", "codesearch"]);
    }
    if task.access == Access::ReadOnly {
        // A refused permission would end its turn; a denied tool is not offered.
        denied.extend(["edit", "bash", "task", "external_directory"]);
        environment.set("OPENCODE_DISABLE_PROJECT_CONFIG", "1");
    }
    let denied: Value = denied.into_iter().map(|tool| (tool, "deny")).collect();
    let mut ours = json!({ "permission": denied, "autoupdate": false });
    if let Some(steps) = task.limits.max_steps {
        ours["agent"] = json!({ "build": { "steps": steps } });
    }
    let theirs = environment.get(SETTINGS).unwrap_or("{}".as_ref());
    if let Ok(mut settings) = serde_json::from_slice(theirs.as_encoded_bytes()) {
        merge(&mut settings, ours);
        environment.set(SETTINGS, settings.to_string());
    }
}

/// Sets the fields of `changes` in `settings`, at any depth.
pub(super) fn merge(settings: &mut Value, changes: Value) {
    match (settings, changes) {
        (Value::Object(fields), Value::Object(changes)) => {
            for (name, change) in changes {
                merge(fields.entry(name).or_insert(Value::Null), change);
            }
        }
        (settings, change) => *settings = change,
    }
}

/// The program that a command line starts, past variables and launchers, without its version.
pub(super) fn program_of(command: &str) -> &str {
    const LAUNCHERS: [&str; 13] = [
        "bun", "bunx", "dlx", "env", "exec", "node", "npm", "npx", "pipx", "pnpm", "run", "uvx",
        "yarn",
    ];
    let last = command.rsplit("&&").next().unwrap_or_default();
    let words = last
        .split_whitespace()
        .map(|it| it.trim_matches(['"', '\'']));
    let word = words
        .filter(|word| !word.contains('=') && !word.starts_with('-'))
        .map(|word| word.rsplit(['/', '\\']).next().unwrap_or_default())
        .find(|name| !LAUNCHERS.contains(name));
    let name = word.and_then(|word| word.split('@').next());
    let stem = name.and_then(|name| Path::new(name).file_stem()?.to_str());
    stem.unwrap_or_default()
}

/// What is known of the agent that a command line starts.
pub(super) fn recognise(command: &str) -> Option<&'static Traits> {
    let program = program_of(command);
    [&OPENCODE, &QWEN, &GEMINI, &DSH]
        .into_iter()
        .find(|it| program == it.program || it.package.rsplit('/').next() == Some(program))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_agent_is_known_by_its_program_and_not_by_an_argument() {
        for (command, known) in [
            ("opencode acp", Some("opencode")),
            ("A=b /opt/bin/opencode acp 2>&1", Some("opencode")),
            (
                "cd sub && npx -y @qwen-code/qwen-code@latest --acp",
                Some("qwen"),
            ),
            ("'/x/gemini.cmd' --acp", Some("gemini")),
            ("dsh --profile acp", Some("dsh")),
            ("goose acp --provider gemini", None),
            ("./my-agent --model qwen", None),
            ("", None),
        ] {
            assert_eq!(recognise(command).map(|it| it.program), known, "{command}");
        }
    }
}
