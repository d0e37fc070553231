//! Codex, confined to the task's folder and cut off from the repository's settings.

mod config;
mod permissions;
pub(crate) mod stream;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use async_trait::async_trait;
use dsh_evidence::record::{Confined, FailureKind};
use dsh_evidence::{Event, EventKind};
use dsh_words::Message;
use tokio::sync::OnceCell;
use toml::{Table, Value};

use crate::process::{Process, Tally};
use crate::vendor::{
    Bounds, Launch, Layers, Vendor, hidden_in_workspace, is_batch_file, read_settings, real,
    secret_names,
};
use crate::{
    Access, Agent, CancellationToken, Capabilities, EventSink, Finished, NotReady, Reading, Task,
    UsageReports,
};

pub(crate) const VENDOR: Vendor = Vendor {
    name: "Codex",
    program: "codex",
    package: "@openai/codex",
    login: || dsh_words::FailureFact::LogInToCodex,
};

const NO_LOG: &str = "--ephemeral";
const CONFINING: [&str; 3] = ["--ignore-user-config", "--ignore-rules", "--strict-config"];
const DISABLED: [&str; 4] = ["plugins", "apps", "hooks", "unbounded_connection_retries"];
const ALWAYS: [&str; 5] = [
    "approval_policy=never",
    "web_search=disabled",
    "skills.include_instructions=false",
    "agents.enabled=false",
    "check_for_update_on_startup=false",
];
/// Codex runs `git status` outside its sandbox for its own metadata, and with it the repository's
/// filters. Git refuses to start with this variable, which the model's commands do not inherit.
const NO_GIT: (&str, &str) = ("GIT_CONFIG_COUNT", "none");
const CHECK_TIME: Duration = Duration::from_secs(60);

pub(crate) struct Codex {
    launch: Launch,
    settings: Table,
    /// `settings`, without the keys that this Codex does not know.
    known_settings: OnceCell<Table>,
    instruction_settings: Table,
    secrets: Vec<String>,
    /// Why the user's settings could not be read. Going on would send the prompt to another provider.
    config_error: Option<String>,
}

impl Codex {
    pub fn new(mut launch: Launch) -> Self {
        let file = launch
            .config_folder("CODEX_HOME", ".codex")
            .unwrap_or_default()
            .join("config.toml");
        let text = file.is_absolute().then(|| read_settings(&file)).flatten();
        let user = text.unwrap_or_default().parse::<Table>();
        let config_error = user
            .as_ref()
            .err()
            .map(|error| format!("{} is not valid: {}", file.display(), error.message()));
        let mut secrets = Vec::new();
        let user = user.unwrap_or_default();
        let instruction_settings = config::instructions(&user);
        let mut settings = config::carry_over(user, &mut launch.environment, &mut secrets);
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
            known_settings: OnceCell::new(),
            instruction_settings,
            secrets,
            config_error,
        }
    }

    fn setting(&self, name: &str) -> Option<&str> {
        self.settings.get(name)?.as_str()
    }

    /// Where it sends its requests; empty if that is unknown.
    pub fn address(&self) -> &str {
        match self.setting("model_provider") {
            None | Some("openai") => self
                .setting("openai_base_url")
                .unwrap_or("https://api.openai.com"),
            Some(_) => config::provider(&self.settings)
                .and_then(|provider| provider.get("base_url")?.as_str())
                .unwrap_or_default(),
        }
    }

    /// The variable that holds the key of the user's own provider.
    fn key_variable(&self) -> Option<&str> {
        config::provider(&self.settings)?.get("env_key")?.as_str()
    }

    fn command(&self, program: &Path, arguments: &[&str], settings: &Table) -> Process {
        let mut process = Process::new(program)
            .args(arguments)
            .environment(&self.launch.environment);
        for (name, value) in settings {
            process = process.args(["-c", &format!("{name}={value}")]);
        }
        process
    }

    /// Codex passes over unknown keys in its own file. We run it strictly, so that it can never
    /// pass over a confining setting, and so must leave those keys out.
    async fn known_settings(&self, program: &Path) -> &Table {
        let ask = async || {
            let mut settings = self.settings.clone();
            while let Some(doubtful) = config::doubtful(&settings) {
                // Without a prompt, it stops once it has checked its settings.
                let arguments = [&["exec", NO_LOG][..], &CONFINING].concat();
                let check = self.command(program, &arguments, &doubtful).arg("-");
                let output = check
                    .timeout(CHECK_TIME)
                    .run(&CancellationToken::new())
                    .await;
                let error = output
                    .map(|output| output.stderr.text())
                    .unwrap_or_default();
                if !config::remove_refused(&mut settings, &error) {
                    break;
                }
            }
            settings
        };
        self.known_settings.get_or_init(ask).await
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
        let status = self.command(program, &["login", "status"], &self.settings);
        let output = status
            .timeout(CHECK_TIME)
            .run(&CancellationToken::new())
            .await;
        output.is_ok_and(|output| !output.succeeded())
    }

    /// Whether its login comes from a key ring, a cloud or a command, and not from its own folder.
    fn has_outside_login(&self) -> bool {
        let is_outside = |provider: &Table| {
            let keys = ["auth", "aws", "credential_file", "gateway_oauth"];
            keys.iter().any(|key| provider.contains_key(*key))
        };
        self.setting("cli_auth_credentials_store")
            .is_some_and(|store| store != "file")
            || self
                .setting("model_provider")
                .is_some_and(|id| id.contains("bedrock"))
            || config::provider(&self.settings).is_some_and(is_outside)
    }

    async fn run_read_only(
        &self,
        program: &Path,
        task: &Task,
        events: &EventSink,
    ) -> io::Result<Finished> {
        let scratch = tempfile::Builder::new().prefix("dshx-agent-").tempdir()?;
        let temporary = scratch.path().join("tmp");
        fs::create_dir(&temporary)?;
        let hidden = hidden_in_workspace(task, &self.launch.environment);
        let mut settings = self.known_settings(program).await.clone();
        settings.extend(permissions::of_expert(
            task,
            &installation(program),
            &hidden,
        ));
        settings.insert("project_doc_max_bytes".into(), 0.into());
        let process = self.process(program, task, settings, scratch.path())?;
        let mut finished = self
            .run_process(process.env("TMPDIR", temporary), task, events)
            .await;
        finished.confined = Confined::Fully;
        Ok(finished)
    }

    async fn run_writing(
        &self,
        found: &Path,
        task: &Task,
        events: &EventSink,
    ) -> io::Result<Finished> {
        let environment = &self.launch.environment;
        let mut bounds = Bounds::new(task, environment)?;
        if cfg!(windows)
            && bounds.layers != Layers::None
            && let Some(refusal) = config::windows_refusal(&self.settings)
        {
            return Err(io::Error::other(refusal));
        }
        let program = bounds.install(found, &installation(found));
        if self.has_outside_login() {
            bounds.lend_all_keys(environment);
        }
        let state = self.launch.config_folder("CODEX_HOME", ".codex");
        if let Some(folder) = &state {
            fs::create_dir_all(folder.join("tmp"))?;
            bounds.lend(folder);
        }
        // Codex masks a folder of its own in `/tmp` under each of its paths, so all must exist.
        if let Some(source) = bounds.outside("/tmp".as_ref()) {
            bounds.for_program().allow_read(source);
        }
        // Codex runs no command while the home folder is inside the temporary one.
        let temporary = bounds.writable_folder("tmp")?;

        let mut settings = self.known_settings(found).await.clone();
        settings.extend(self.instruction_settings.clone());
        settings.extend(permissions::of_candidate(task, &bounds, state.as_deref()));
        let mut keys = secret_names(environment);
        keys.extend(
            self.key_variable()
                .into_iter()
                .chain([NO_GIT.0])
                .map(str::to_owned),
        );
        settings.insert("shell_environment_policy.exclude".into(), keys.into());
        // A login shell would reset `PATH`, and with it the user's virtualenv.
        settings.insert("allow_login_shell".into(), false.into());
        settings.insert("features.shell_snapshot".into(), false.into());

        let process = self.process(&program, task, settings, bounds.scratch())?;
        let process = process
            .env("TMPDIR", temporary)
            .confined(bounds.for_program());
        let mut finished = self.run_process(process, task, events).await;
        finished.confined = bounds.confined();
        Ok(finished)
    }

    fn process(
        &self,
        program: &Path,
        task: &Task,
        mut settings: Table,
        scratch: &Path,
    ) -> io::Result<Process> {
        let mut flags = vec!["exec", "--json", "--skip-git-repo-check"];
        flags.extend(CONFINING);
        flags.extend(task.session().is_none().then_some(NO_LOG));
        flags.extend(DISABLED.iter().flat_map(|feature| ["--disable", feature]));
        flags.extend(ALWAYS.iter().flat_map(|setting| ["-c", setting]));

        let users = settings.remove("developer_instructions");
        let instructions = [
            users.as_ref().and_then(Value::as_str),
            task.instructions.as_deref(),
        ];
        let mut texts: Vec<&str> = instructions.into_iter().flatten().collect();
        if !texts.is_empty() && !is_batch_file(program) {
            settings.insert("developer_instructions".into(), texts.join("\n\n").into());
            texts.clear();
        }
        texts.push(&task.prompt);

        let mut process = self
            .command(program, &flags, &settings)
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
        if let Some(id) = task.resumes() {
            process = process.args(["resume", id]);
        }
        Ok(process.arg("-").stdin(texts.join("\n\n")))
    }

    async fn run_process(&self, process: Process, task: &Task, events: &EventSink) -> Finished {
        if let Some(route) = self.route() {
            events(Event::now(EventKind::Route(route)));
        }
        let stream = stream::Stream::new(task.limits.max_steps, task.earlier());
        VENDOR.run(process, stream, task, events).await
    }

    async fn start(&self, task: &Task, events: &EventSink) -> io::Result<Finished> {
        let program = VENDOR.find(&self.launch).map_err(io::Error::other)?;
        match task.access {
            Access::Write => self.run_writing(&program, task, events).await,
            Access::ReadOnly => self.run_read_only(&program, task, events).await,
        }
    }
}

/// What must be readable for Codex to start its own helpers inside the sandbox.
fn installation(program: &Path) -> PathBuf {
    let real = real(program);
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
    // On Windows the launcher is no link, but a file beside `node_modules`.
    let beside = real.with_file_name("node_modules").join("@openai");
    let beside = (is_batch_file(&real) && beside.is_dir()).then_some(beside.as_path());
    store
        .or(scope)
        .or(package)
        .or(beside)
        .unwrap_or(&real)
        .to_owned()
}

#[async_trait]
impl Agent for Codex {
    async fn preflight(&self, access: Access) -> Result<Vec<Message>, NotReady> {
        if let Some(config_error) = &self.config_error {
            return Err(NotReady::new(config_error.as_str()));
        }
        let flags = [&CONFINING[..], &[NO_LOG, "--output-schema", "--disable"]].concat();
        let program = VENDOR
            .probe(&self.launch, &["exec", "--help"], &flags)
            .await?;
        // A candidate may be meant to run unconfined, which only its task tells.
        let must_confine = cfg!(windows) && access == Access::ReadOnly;
        if let Some(refusal) = config::windows_refusal(&self.settings).filter(|_| must_confine) {
            return Err(NotReady::new(refusal));
        }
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

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            enters_sandbox: true,
            works_offline: true,
            keeps_network: false,
            reading: Reading::Shell,
            takes_instructions: true,
            takes_schema: true,
            usage: UsageReports::AtEnd,
            caps_own_cost: false,
            session_keeper: Some(VENDOR.program),
        }
    }

    async fn run(&self, task: Task, events: EventSink) -> Finished {
        let finished = self.start(&task, &events).await;
        let mut finished = finished
            .unwrap_or_else(|error| Finished::failed(FailureKind::Start, error.to_string()));
        finished.model = self.setting("model").map(str::to_owned);
        finished
    }
}
