//! Codex, confined to the task's folder and cut off from the repository's settings.

mod config;
pub(crate) mod stream;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use async_trait::async_trait;
use dsh_evidence::record::FailureKind;
use dsh_evidence::{Event, EventKind};
use toml::{Table, Value};

use crate::process::{Process, Tally};
use crate::vendor::{Launch, Vendor, read_settings, secret_names};
use crate::{Access, Agent, CancellationToken, EventSink, Finished, NotReady, Task};

pub(crate) const VENDOR: Vendor = Vendor {
    name: "Codex",
    program: "codex",
    package: "@openai/codex",
    login: "Run `codex login`, or check CODEX_API_KEY or your provider's key",
};

const CONFINING: [&str; 4] = [
    "--ephemeral",
    "--ignore-user-config",
    "--ignore-rules",
    "--strict-config",
];
const DISABLED: [&str; 4] = ["plugins", "apps", "hooks", "unbounded_connection_retries"];
const ALWAYS: [&str; 6] = [
    "approval_policy=never",
    "web_search=disabled",
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    "agents.enabled=false",
    "check_for_update_on_startup=false",
];
/// Codex runs `git status` outside its sandbox for its own metadata, and with it the repository's
/// filters. Git refuses to start with this variable, which the model's commands do not inherit.
const NO_GIT: (&str, &str) = ("GIT_CONFIG_COUNT", "none");
const PROFILE: &str = "dshx";

pub(crate) struct Codex {
    launch: Launch,
    settings: Table,
    secrets: Vec<String>,
    /// Why the user's settings could not be read. Going on would send the prompt to another provider.
    damage: Option<String>,
}

impl Codex {
    pub fn new(mut launch: Launch) -> Self {
        let file = launch
            .config_folder("CODEX_HOME", ".codex")
            .unwrap_or_default()
            .join("config.toml");
        let text = file.is_absolute().then(|| read_settings(&file)).flatten();
        let user = text.unwrap_or_default().parse::<Table>();
        let damage = user
            .as_ref()
            .err()
            .map(|error| format!("{} is not valid: {}", file.display(), error.message()));
        let mut secrets = Vec::new();
        let mut settings = config::carry_over(
            user.unwrap_or_default(),
            &mut launch.environment,
            &mut secrets,
        );
        for (name, choice) in [
            ("model", &launch.model),
            ("model_reasoning_effort", &launch.effort),
        ] {
            settings.extend(
                choice
                    .as_deref()
                    .map(|choice| (name.to_owned(), choice.into())),
            );
        }
        Self {
            launch,
            settings,
            secrets,
            damage,
        }
    }

    fn setting(&self, name: &str) -> Option<&str> {
        self.settings.get(name)?.as_str()
    }

    /// The variable that holds the key of the user's own provider.
    fn key_variable(&self) -> Option<&str> {
        self.settings
            .get("model_providers")?
            .get(self.setting("model_provider")?)?
            .get("env_key")?
            .as_str()
    }

    fn command(&self, program: &Path, arguments: &[&str], more: Table) -> Process {
        let mut process = Process::new(program)
            .args(arguments)
            .environment(&self.launch.environment);
        for (name, value) in self.settings.iter().chain(&more) {
            process = process.args(["-c", &format!("{name}={value}")]);
        }
        process
    }

    /// Logged out, Codex tries for a quarter of a minute before it says so.
    async fn is_logged_out(&self, program: &Path) -> bool {
        let environment = &self.launch.environment;
        let folder = self
            .launch
            .config_folder("CODEX_HOME", ".codex")
            .unwrap_or_default();
        let may_be = self
            .setting("model_provider")
            .is_none_or(|id| id == "openai")
            && ["CODEX_API_KEY", "CODEX_ACCESS_TOKEN"]
                .iter()
                .all(|name| environment.get(name).is_none())
            && !folder.join("auth.json").exists();
        if !may_be {
            return false;
        }
        let status = self.command(program, &["login", "status"], Table::new());
        let output = status
            .timeout(Duration::from_secs(60))
            .run(&CancellationToken::new())
            .await;
        output.is_ok_and(|output| !output.succeeded())
    }

    fn process(&self, program: &Path, task: &Task, scratch: &Path) -> io::Result<Process> {
        let mut more = Table::new();
        let mut set = |name: &str, value: Value| more.insert(name.to_owned(), value);
        let mut flags = vec!["exec", "--json", "--skip-git-repo-check"];
        flags.extend(CONFINING);
        flags.extend(DISABLED.iter().flat_map(|feature| ["--disable", feature]));
        flags.extend(ALWAYS.iter().flat_map(|setting| ["-c", setting]));
        if task.access == Access::Write {
            flags.extend(["--sandbox", "workspace-write"]);
            // All of /tmp would be writable, other checkouts there too.
            set("sandbox_workspace_write.exclude_slash_tmp", true.into());
            set(
                "sandbox_workspace_write.writable_roots",
                vec![task.root.display().to_string()].into(),
            );
            let mut hidden = secret_names(&self.launch.environment);
            hidden.extend(
                self.key_variable()
                    .into_iter()
                    .chain([NO_GIT.0])
                    .map(str::to_owned),
            );
            set("shell_environment_policy.exclude", hidden.into());
        } else {
            // `--sandbox read-only` would let it read the whole disk.
            let folders =
                [task.root.clone(), installation(program)].map(|path| path.display().to_string());
            let readable = [":minimal".to_owned()].into_iter().chain(folders);
            let readable: Table = readable.map(|path| (path, "read".into())).collect();
            set("default_permissions", PROFILE.into());
            set(
                &format!("permissions.{PROFILE}.filesystem"),
                readable.into(),
            );
            set("shell_environment_policy.inherit", "core".into());
        }
        if let Some(instructions) = &task.instructions {
            set("developer_instructions", instructions.as_str().into());
        }
        let temporary = scratch.join("tmp");
        fs::create_dir(&temporary)?;
        let mut process = self
            .command(program, &flags, more)
            .env("TMPDIR", temporary)
            .env(NO_GIT.0, NO_GIT.1);
        if let Some(most) = task.limits.max_steps {
            // Its JSON leaves out the calls that it denies or does not know; its log has every reply.
            let (log, counted) = (
                "codex_otel.trace_safe",
                "event.kind=response.completed input_token_count",
            );
            process = process
                .env("RUST_LOG", format!("error,{log}=info"))
                .tally(Tally { log, counted, most });
        }
        if let Some(schema) = &task.reply_schema {
            let file = scratch.join("schema.json");
            fs::write(&file, schema.to_string())?;
            process = process.arg("--output-schema").arg(file);
        }
        Ok(process.arg("-").stdin(task.prompt.as_bytes()))
    }

    async fn start(&self, task: &Task, events: &EventSink) -> io::Result<Finished> {
        let program = VENDOR.find(&self.launch).map_err(io::Error::other)?;
        let scratch = tempfile::Builder::new().prefix("dshx-codex-").tempdir()?;
        let process = self.process(&program, task, scratch.path())?;
        if let Some(route) = self.route() {
            events(Event::now(EventKind::Route(route)));
        }
        Ok(VENDOR
            .run(
                process,
                stream::Stream::new(task.limits.max_steps),
                task,
                events,
            )
            .await)
    }
}

/// What must be readable for Codex to start its own helpers inside the sandbox.
fn installation(program: &Path) -> PathBuf {
    let real = fs::canonicalize(program).unwrap_or_else(|_| program.to_owned());
    // npm's launcher and the native package are neighbours, or nested in a package store.
    let store = real.ancestors().find(|folder| folder.ends_with(".pnpm"));
    let scope = real
        .ancestors()
        .filter(|folder| folder.ends_with("@openai"))
        .last();
    let package = real
        .ancestors()
        .take(3)
        .find(|folder| folder.join("codex-package.json").exists());
    store.or(scope).or(package).unwrap_or(&real).to_owned()
}

#[async_trait]
impl Agent for Codex {
    async fn preflight(&self, _: Access) -> Result<Vec<String>, NotReady> {
        if let Some(damage) = &self.damage {
            return Err(NotReady::new(damage));
        }
        let flags = [&CONFINING[..], &["--output-schema", "--disable"]].concat();
        let program = VENDOR
            .probe(&self.launch, &["exec", "--help"], &flags)
            .await?;
        if self.is_logged_out(&program).await {
            return Err(NotReady::new(
                VENDOR
                    .failure(FailureKind::Auth, "no login was found")
                    .message,
            ));
        }
        Ok(Vec::new())
    }

    fn route(&self) -> Option<String> {
        Some(format!(
            "codex/{}",
            self.setting("model").unwrap_or("default")
        ))
    }

    fn secrets(&self) -> Vec<String> {
        let key = self
            .key_variable()
            .and_then(|name| self.launch.environment.get(name));
        let key = key.map(|key| key.to_string_lossy().into_owned());
        // Ordinary headers, such as a version, are hidden from `ps` but not worth masking.
        self.secrets
            .iter()
            .cloned()
            .chain(key)
            .filter(|secret| secret.len() >= 12)
            .collect()
    }

    async fn run(&self, task: Task, events: EventSink) -> Finished {
        let finished = self.start(&task, &events).await;
        let mut finished = finished
            .unwrap_or_else(|error| Finished::failed(FailureKind::Start, error.to_string()));
        finished.model = self.setting("model").map(str::to_owned);
        finished
    }
}
