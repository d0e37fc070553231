//! Claude Code, confined to the task's folder and cut off from the repository's settings.

pub(crate) mod stream;

use std::path::Path;

use async_trait::async_trait;
use dsh_evidence::record::FailureKind;
use dsh_evidence::redact::is_secret_name;
use serde_json::{Map, Value, json};

use crate::process::Process;
use crate::vendor::{Launch, Vendor, read_settings, secret_names};
use crate::{Access, Agent, Environment, EventSink, Finished, NotReady, Task};

pub(crate) const VENDOR: Vendor = Vendor {
    name: "Claude Code",
    program: "claude",
    package: "@anthropic-ai/claude-code",
    login: "Run `claude auth login`, or check ANTHROPIC_API_KEY, which wins over a login",
};

/// Together these keep out the repository's hooks, MCP servers, key helper and variables.
const CONFINING: [&str; 4] = [
    "--safe-mode",
    "--restricted",
    "--strict-mcp-config",
    "--no-session-persistence",
];
const STREAMING: [&str; 4] = [
    "--print",
    "--output-format=stream-json",
    "--verbose",
    "--include-partial-messages",
];
const READING: [&str; 4] = ["--tools", "Read,Grep,Glob", "--permission-mode", "dontAsk"];
const WRITING: [&str; 8] = [
    "--tools",
    "Read,Grep,Glob,Edit,Write,Bash",
    "--allowedTools",
    "Bash",
    "--permission-mode",
    "acceptEdits",
    "--permission-prompts",
    "none",
];
const EFFORTS: [&str; 5] = ["low", "medium", "high", "xhigh", "max"];
/// The user's settings that choose the account and the model. `--restricted` drops all settings.
const CARRIED_OVER: [&str; 8] = [
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "forceLoginMethod",
    "model",
    "modelOverrides",
    "effortLevel",
];

pub(crate) struct Claude {
    launch: Launch,
    settings: Map<String, Value>,
    secrets: Vec<String>,
}

impl Claude {
    pub fn new(mut launch: Launch) -> Self {
        let folder = launch.config_folder("CLAUDE_CONFIG_DIR", ".claude");
        let text = folder.and_then(|folder| read_settings(&folder.join("settings.json")));
        let mut settings: Map<String, Value> =
            serde_json::from_str(&text.unwrap_or_default()).unwrap_or_default();
        // A gateway's token goes by environment: any user of the machine can read a command line.
        let mut secrets = Vec::new();
        for (name, value) in settings
            .get("env")
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
        {
            let value = value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned);
            launch.environment.set(name, &value);
            secrets.extend(is_secret_name(name).then_some(value));
        }
        settings.retain(|name, _| CARRIED_OVER.contains(&name.as_str()));
        Self {
            launch,
            settings,
            secrets,
        }
    }

    fn environment(&self, task: &Task) -> Environment {
        let mut environment = self.launch.environment.clone();
        // This one litters the workspace with empty files; the sandbox hides the keys instead.
        environment.remove("CLAUDE_CODE_SUBPROCESS_ENV_SCRUB");
        if self.launch.effort.is_some() {
            environment.remove("CLAUDE_CODE_EFFORT_LEVEL");
        }
        // Otherwise it runs `git status` unsandboxed, and with it the repository's filters.
        environment.set("CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS", "1");
        if task.access == Access::ReadOnly {
            // Someone is waiting, and has a fallback and a repair of their own.
            environment.set("CLAUDE_CODE_MAX_RETRIES", "2");
            environment.set("MAX_STRUCTURED_OUTPUT_RETRIES", "1");
        }
        environment
    }

    fn process(&self, program: &Path, task: &Task) -> Process {
        let environment = self.environment(task);
        let mut settings = self.settings.clone();
        let mut process = Process::new(program).args(STREAMING).args(CONFINING);
        if task.access == Access::Write {
            let hidden = secret_names(&environment).into_iter();
            let hidden: Vec<Value> = hidden
                .map(|name| json!({ "name": name, "mode": "deny" }))
                .collect();
            let sandbox = json!({
                "enabled": true,
                "failIfUnavailable": true,
                "allowUnsandboxedCommands": false,
                "autoAllowBashIfSandboxed": true,
                "credentials": { "envVars": hidden },
            });
            settings.insert("sandbox".into(), sandbox);
            process = process.args(WRITING);
        } else {
            process = process.args(READING);
        }
        let options = [
            (
                "--settings",
                (!settings.is_empty()).then(|| Value::from(settings).to_string()),
            ),
            (
                "--add-dir",
                (task.root != task.folder).then(|| task.root.display().to_string()),
            ),
            ("--append-system-prompt", task.instructions.clone()),
            (
                "--json-schema",
                task.reply_schema.as_ref().map(Value::to_string),
            ),
            ("--model", self.launch.model.clone()),
            ("--effort", self.launch.effort.clone()),
            (
                "--max-turns",
                task.limits.max_steps.map(|steps| steps.to_string()),
            ),
            (
                "--max-budget-usd",
                task.limits.max_cost_usd.map(|usd| usd.to_string()),
            ),
        ];
        for (flag, value) in options {
            if let Some(value) = value {
                process = process.args([flag, &value]);
            }
        }
        // A prompt that begins with `/` would run as one of Claude Code's own commands.
        let lead = if task.prompt.trim_start().starts_with('/') {
            "Request:\n"
        } else {
            ""
        };
        process
            .environment(&environment)
            .stdin(format!("{lead}{}", task.prompt))
    }
}

#[async_trait]
impl Agent for Claude {
    async fn preflight(&self, access: Access) -> Result<Vec<String>, NotReady> {
        // Claude Code only warns of an unknown effort, and runs on its default.
        if let Some(effort) = self
            .launch
            .effort
            .as_deref()
            .filter(|e| !EFFORTS.contains(e))
        {
            let efforts = EFFORTS.join(", ");
            return Err(NotReady::new(format!(
                "Claude Code has no effort `{effort}`; choose from {efforts}"
            )));
        }
        let flags = [
            &CONFINING[..],
            &["--tools", "--json-schema", "--permission-prompts"],
        ]
        .concat();
        VENDOR.probe(&self.launch, &["--help"], &flags).await?;
        let needs_sandbox = access == Access::Write && cfg!(target_os = "linux");
        let mut tools = ["bwrap", "socat"].into_iter().filter(|_| needs_sandbox);
        match tools.find(|tool| self.launch.environment.find(tool).is_none()) {
            Some(tool) => Err(NotReady::new(format!(
                "Claude Code's sandbox needs `{tool}`; install the packages bubblewrap and socat"
            ))),
            None => Ok(Vec::new()),
        }
    }

    fn secrets(&self) -> Vec<String> {
        self.secrets.clone()
    }

    async fn run(&self, task: Task, events: EventSink) -> Finished {
        match VENDOR.find(&self.launch) {
            Ok(program) => {
                let process = self.process(&program, &task);
                VENDOR
                    .run(process, stream::Stream::default(), &task, &events)
                    .await
            }
            Err(missing) => Finished::failed(FailureKind::Start, missing.to_string()),
        }
    }
}
