//! Claude Code, confined to the task's folder and cut off from the repository's settings.

mod commands;
mod cost;
mod memory;
mod settings;
pub(crate) mod stream;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, io};

use async_trait::async_trait;
use dsh_evidence::record::{Confined, FailureKind};
use dsh_evidence::{Event, EventKind};
use dsh_words::{AgentFact, Message};
use serde_json::{Map, Value, json};

use self::commands::Shell;
use self::cost::Pricing;
use self::settings::UserSettings;
use crate::process::Process;
use crate::vendor::{Bounds, Launch, Layers, Vendor, hidden_in_workspace};
use crate::{
    Access, Agent, Capabilities, Environment, EventSink, Finished, NotReady, Reading, Task,
    UsageReports,
};

pub(crate) const VENDOR: Vendor = Vendor {
    name: "Claude Code",
    program: "claude",
    package: "@anthropic-ai/claude-code",
    login: || dsh_words::FailureFact::LogInToClaude,
};

/// Together these keep out the repository's hooks, MCP servers, key helper and variables.
const CONFINING: [&str; 3] = ["--safe-mode", "--restricted", "--strict-mcp-config"];
const NO_LOG: &str = "--no-session-persistence";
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
/// With one of these, the login is a cloud's.
const CLOUDS: [&str; 4] = [
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_MANTLE",
    "CLAUDE_CODE_USE_VERTEX",
];
const NO_SANDBOX_ON_WINDOWS: &str = "Claude Code has no sandbox on Windows, so it cannot be a \
confined candidate there; run dshx in WSL 2, or pass --no-sandbox";

pub(crate) struct Claude {
    launch: Launch,
    /// Its settings, state and login.
    folder: Option<PathBuf>,
    user: UserSettings,
}

/// What one start of the program is given.
struct Setup {
    program: PathBuf,
    environment: Environment,
    settings: Map<String, Value>,
    instructions: Vec<String>,
}

impl Claude {
    pub fn new(mut launch: Launch) -> Self {
        let folder = launch.config_folder("CLAUDE_CONFIG_DIR", ".claude");
        let user = folder
            .as_deref()
            .map(|folder| UserSettings::read(folder, &mut launch.environment));
        Self {
            launch,
            folder,
            user: user.unwrap_or_default(),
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
            // The caller is waiting, and has its own fallback model and its own retry of a bad answer.
            environment.set("CLAUDE_CODE_MAX_RETRIES", "2");
            environment.set("MAX_STRUCTURED_OUTPUT_RETRIES", "1");
        }
        environment
    }

    /// `locate` says where a path of the task's is outside its sandbox.
    fn setup(&self, task: &Task, locate: impl Fn(&Path) -> Option<PathBuf>) -> io::Result<Setup> {
        let mut deny = self.user.deny.clone();
        let projects = task.folder.ancestors();
        for folder in projects.take_while(|folder| folder.starts_with(&task.root)) {
            deny.extend(settings::project_deny_rules(folder, &locate));
        }
        let hidden = hidden_in_workspace(task, &self.launch.environment);
        deny.extend(hidden.iter().flat_map(|path| settings::rules_hiding(path)));
        let mut settings = self.user.carried_over.clone();
        settings.insert("permissions".into(), json!({ "deny": deny }));
        Ok(Setup {
            program: VENDOR.find(&self.launch).map_err(io::Error::other)?,
            environment: self.environment(task),
            settings,
            instructions: task.instructions.iter().cloned().collect(),
        })
    }

    /// Settings and instructions go by file, which Windows needs and no other user can read.
    fn process(setup: &Setup, launch: &Launch, task: &Task, scratch: &Path) -> io::Result<Process> {
        let tools = match task.access {
            Access::Write => &WRITING[..],
            Access::ReadOnly => &READING,
        };
        let mut process = Process::new(&setup.program)
            .args(STREAMING)
            .args(CONFINING)
            .args(tools)
            .args(task.session().is_none().then_some(NO_LOG));
        let settings = Value::from(setup.settings.clone()).to_string();
        for (flag, name, content) in [
            ("--settings", "settings.json", settings),
            (
                "--append-system-prompt-file",
                "instructions.md",
                setup.instructions.join("\n\n"),
            ),
        ] {
            if !content.is_empty() {
                fs::write(scratch.join(name), content)?;
                process = process.arg(flag).arg(scratch.join(name));
            }
        }
        let root = (task.root != task.folder).then(|| task.root.display().to_string());
        for (flag, value) in [
            ("--add-dir", root),
            ("--resume", task.resumes().map(str::to_owned)),
            (
                "--json-schema",
                task.reply_schema.as_ref().map(Value::to_string),
            ),
            ("--model", launch.model.clone()),
            ("--effort", launch.effort.clone()),
            (
                "--max-turns",
                task.limits.max_steps.map(|steps| steps.to_string()),
            ),
            (
                "--max-budget-usd",
                task.limits.max_cost_usd.map(|usd| usd.to_string()),
            ),
        ] {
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
        Ok(process
            .environment(&setup.environment)
            .stdin(format!("{lead}{}", task.prompt)))
    }

    fn pricing(&self, task: &Task) -> Pricing {
        let of_variable = self.launch.environment.get("ANTHROPIC_MODEL");
        let asked = (self.launch.model.as_deref())
            .or(of_variable.and_then(|model| model.to_str()))
            .or(self.user.carried_over.get("model").and_then(Value::as_str));
        Pricing::new(&task.prices, asked)
    }

    async fn run_read_only(&self, task: &Task, events: &EventSink) -> io::Result<Finished> {
        let scratch = tempfile::Builder::new().prefix("dshx-agent-").tempdir()?;
        let setup = self.setup(task, |path| Some(path.to_owned()))?;
        let process = Self::process(&setup, &self.launch, task, scratch.path())?;
        let stream = stream::Stream::new(self.pricing(task), task.earlier());
        let mut finished = VENDOR.run(process, stream, task, events).await;
        finished.confined = Confined::Fully;
        Ok(finished)
    }

    async fn run_writing(&self, task: &Task, events: &EventSink) -> io::Result<Finished> {
        let mut bounds = Bounds::new(task, &self.launch.environment)?;
        let mut setup = self.setup(task, |path| bounds.outside(path))?;
        let folder = self.folder.as_deref();
        setup
            .instructions
            .extend(memory::gather(task, &bounds, &setup.environment, folder));
        setup.program = bounds.install(&setup.program, &setup.program);
        self.lend_login(&mut bounds)?;

        let mut shell = None;
        if commands::uses_own_sandbox(&bounds) {
            if cfg!(windows) {
                return Err(io::Error::other(NO_SANDBOX_ON_WINDOWS));
            }
            let sandbox = commands::own_sandbox(&bounds, &setup.environment);
            setup.settings.insert("sandbox".into(), sandbox);
        } else if cfg!(unix) {
            let state = folder.ok_or_else(|| io::Error::other("HOME is not set"))?;
            let written = Shell::write(&mut bounds, &setup.environment, state)?;
            setup.environment.set("CLAUDE_CODE_SHELL", &written.path);
            shell = Some(written);
        }

        let process = Self::process(&setup, &self.launch, task, bounds.scratch())?;
        let process = process.confined(bounds.for_program());
        let ran_command = Arc::new(AtomicBool::new(false));
        let sink = noting_commands(events, &ran_command);
        let stream = stream::Stream::new(self.pricing(task), task.earlier());
        let mut finished = VENDOR.run(process, stream, task, &sink).await;

        finished.confined = bounds.confined();
        let went_around = |shell: Shell| ran_command.load(Ordering::Relaxed) && !shell.was_used();
        if bounds.layers == Layers::Nested && shell.is_some_and(went_around) {
            finished.confined = Confined::WritesOnly;
        }
        if finished.failure.is_some() {
            let folders = [&task.root, &task.folder].into_iter();
            for folder in folders.filter_map(|folder| bounds.outside(folder)) {
                commands::remove_placeholders(&folder);
            }
        }
        Ok(finished)
    }

    fn lend_login(&self, bounds: &mut Bounds) -> io::Result<()> {
        let environment = &self.launch.environment;
        let has_cloud = CLOUDS.iter().any(|name| environment.get(name).is_some());
        if has_cloud || self.user.helpers().next().is_some() {
            bounds.lend_all_keys(environment);
        }
        for helper in self.user.helpers() {
            bounds.for_program().keep_named_in(helper);
        }
        if let Some(folder) = &self.folder {
            fs::create_dir_all(folder)?;
            bounds.lend(folder);
        }
        for login in ["~/.claude.json", "~/.config/anthropic"] {
            environment
                .expand_home(login.as_ref())
                .inspect(|path| bounds.lend(path));
        }
        Ok(())
    }

    async fn start(&self, task: &Task, events: &EventSink) -> Finished {
        let finished = match task.access {
            Access::Write => self.run_writing(task, events).await,
            Access::ReadOnly => self.run_read_only(task, events).await,
        };
        finished.unwrap_or_else(|error| Finished::failed(FailureKind::Start, error.to_string()))
    }

    /// Runs without Claude Code's cap, for the caller to enforce it at the user's prices. Gives up
    /// with `None` if the model that begins to answer has no price after all.
    async fn start_at_users_prices(&self, task: &Task, events: &EventSink) -> Option<Finished> {
        let mut uncapped = task.clone();
        uncapped.limits.max_cost_usd = None;
        uncapped.cancel = task.cancel.child_token();
        let (pricing, stop, events) = (self.pricing(task), uncapped.cancel.clone(), events.clone());
        let (has_route, gave_up) = (AtomicBool::new(false), Arc::new(AtomicBool::new(false)));
        let sink: EventSink = Arc::new({
            let gave_up = Arc::clone(&gave_up);
            move |event| {
                if let EventKind::Route(route) = &event.kind
                    && !has_route.swap(true, Ordering::Relaxed)
                    && !pricing.is_priced(route)
                {
                    gave_up.store(true, Ordering::Relaxed);
                    stop.cancel();
                }
                if !gave_up.load(Ordering::Relaxed) {
                    events(event);
                }
            }
        });
        let finished = self.start(&uncapped, &sink).await;
        (!gave_up.load(Ordering::Relaxed)).then_some(finished)
    }
}

/// Passes events on, and notes whether a command ran.
fn noting_commands(events: &EventSink, ran: &Arc<AtomicBool>) -> EventSink {
    let (events, ran) = (Arc::clone(events), Arc::clone(ran));
    let last_command = std::sync::Mutex::new(String::new());
    Arc::new(move |event: Event| {
        if let Ok(mut id) = last_command.lock() {
            match &event.kind {
                EventKind::ToolCall(call) if call.name == "Bash" => id.clone_from(&call.id),
                EventKind::ToolResult(result) if result.id == *id && !result.is_error => {
                    ran.store(true, Ordering::Relaxed);
                }
                _ => {}
            }
        }
        events(event);
    })
}

#[async_trait]
impl Agent for Claude {
    async fn preflight(&self, access: Access) -> Result<Vec<Message>, NotReady> {
        // Claude Code only warns of an unknown effort, and runs on its default.
        if let Some(effort) = self
            .launch
            .effort
            .as_deref()
            .filter(|e| !EFFORTS.contains(e))
        {
            let efforts = EFFORTS.join(", ");
            return Err(NotReady::new(AgentFact::NoClaudeEffort {
                effort: effort.into(),
                known: efforts,
            }));
        }
        let flags = [
            &CONFINING[..],
            &[NO_LOG, "--tools", "--json-schema", "--permission-prompts"],
        ]
        .concat();
        VENDOR.probe(&self.launch, &["--help"], &flags).await?;
        // Without bubblewrap there is no sandbox at all, which the caller refuses or the user chose.
        let has = |tool| self.launch.environment.find(tool).is_some();
        if access == Access::Write && has("bwrap") && !has("socat") {
            return Err(NotReady::new(AgentFact::NeedsSocat));
        }
        Ok(Vec::new())
    }

    fn secrets(&self) -> Vec<String> {
        self.user.secrets.clone()
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            enters_sandbox: true,
            works_offline: true,
            keeps_network: false,
            reading: Reading::FileTools,
            takes_instructions: true,
            takes_schema: true,
            usage: UsageReports::EachRequest,
            caps_own_cost: true,
            session_keeper: Some(VENDOR.program),
        }
    }

    async fn run(&self, task: Task, events: EventSink) -> Finished {
        let has_cap = task.limits.max_cost_usd.is_some();
        if !has_cap || !self.pricing(&task).may_apply(&self.launch.environment) {
            return self.start(&task, &events).await;
        }
        if let Some(finished) = self.start_at_users_prices(&task, &events).await {
            return finished;
        }
        let same_turn: EventSink = Arc::new(move |event| {
            if event.kind != EventKind::TurnStart {
                events(event);
            }
        });
        self.start(&task, &same_turn).await
    }
}
