//! Any agent that speaks the Agent Client Protocol: one process for each turn, driven over its stdio.

mod choices;
mod conversation;
mod failure;
mod home;
mod known;
mod login;
mod memory;
mod updates;

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::time::Duration;

use async_trait::async_trait;
use dsh_evidence::record::{Confined, Failure, FailureKind};
use dsh_sandbox::{Backend, Sandbox, User};
use dsh_words::{AcpFact, AgentFact, Message};
use parking_lot::Mutex;
use tokio::sync::mpsc;

use self::conversation::{Conversation, Opening, last_words};
use self::failure::Failures;
use self::home::{Loan, PrivateHome};
pub use self::known::KnownAgent;
use self::known::{Accounting, Traits};
use self::memory::{Memory, Past};
use crate::keys::dotenv;
use crate::process::Process;
use crate::process::clock::{sleep, timeout};
use crate::vendor::real;
use crate::{
    Access, Agent, CancellationToken, Capabilities, Environment, EventSink, Finished, NotReady,
    Reading, Task, UsageReports, reader,
};

/// The time to open a session. A launcher such as `npx` may first download the agent.
const START_LIMIT: Duration = Duration::from_secs(180);
/// The time to end a cancelled turn, and then the time to exit.
const GRACE: Duration = Duration::from_secs(2);
/// Logins of Claude Code and Codex, for which an agent that dshx knows has no use.
const OTHERS_LOGINS: [&str; 3] = [
    "CLAUDE_CODE_OAUTH_TOKEN",
    "CODEX_ACCESS_TOKEN",
    "CODEX_API_KEY",
];

pub(crate) struct AcpAgent {
    launcher: Launcher,
    traits: Option<&'static Traits>,
    model: Option<String>,
    environment: Environment,
    gets_login: bool,
}

enum Launcher {
    Shell(String),
    /// A known agent's program, by path or by name.
    Program(PathBuf, &'static Traits),
}

impl AcpAgent {
    pub fn of_command(
        command: &str,
        model: Option<String>,
        environment: Environment,
        gets_login: bool,
    ) -> Self {
        Self {
            gets_login,
            traits: known::recognise(command),
            launcher: Launcher::Shell(command.into()),
            model,
            environment,
        }
    }

    pub fn of_known(
        agent: KnownAgent,
        program: Option<&Path>,
        model: Option<String>,
        environment: Environment,
    ) -> Self {
        let program = program.unwrap_or(agent.name().as_ref());
        Self {
            gets_login: true,
            traits: Some(agent.traits()),
            launcher: Launcher::Program(program.into(), agent.traits()),
            model,
            environment,
        }
    }

    fn loans(&self) -> Vec<Loan> {
        let program = match &self.launcher {
            Launcher::Shell(command) => known::program_of(command),
            Launcher::Program(_, traits) => traits.program,
        };
        let mut loans = Loan::all(self.traits, program, &User::new(self.environment.iter()));
        for loan in &mut loans {
            loan.is_own &= self.gets_login;
        }
        loans
    }

    fn find(&self, wanted: &Path, traits: &Traits) -> Result<PathBuf, NotReady> {
        self.environment.find(wanted).ok_or_else(|| {
            NotReady::missing(AgentFact::NotFound {
                name: traits.title.into(),
                wanted: wanted.display().to_string(),
                package: traits.package.into(),
                program: traits.program.into(),
            })
        })
    }

    fn model_arguments(&self) -> Option<[&str; 2]> {
        match &self.launcher {
            Launcher::Program(_, traits) => Some([traits.model_flag?, self.model.as_deref()?]),
            Launcher::Shell(_) => None,
        }
    }

    /// The agent's process, whose files `sandbox` is made to show.
    fn process(&self, task: &Task, sandbox: &mut Sandbox) -> io::Result<Process> {
        let process = match &self.launcher {
            Launcher::Shell(command) => {
                sandbox.keep_named_in(command);
                let first = command.split_whitespace().next().unwrap_or_default();
                if let Some(found) = self.environment.find(first) {
                    sandbox.keep_from_temp(&installation(&found));
                }
                Process::shell(command)
            }
            Launcher::Program(wanted, traits) => {
                let found = self.find(wanted, traits).map_err(io::Error::other)?;
                sandbox.allow_read(installation(&found));
                let is_shown = sandbox.source_of(&found).is_some_and(|it| it.exists());
                Process::new(if is_shown { found } else { real(&found) })
                    .args(traits.arguments)
                    .args(self.model_arguments().into_iter().flatten())
            }
        };
        let mut environment = self.environment.clone();
        if let Some(traits) = self.traits {
            OTHERS_LOGINS
                .iter()
                .for_each(|name| environment.remove(name));
            if task.access == Access::ReadOnly {
                self.load_own_dotenv(&mut environment);
            }
            (traits.tune)(task, &mut environment);
        }
        Ok(process.environment(&environment).cwd(&task.folder))
    }

    /// In a project that it does not trust, Gemini CLI skips even the user's own file of keys.
    fn load_own_dotenv(&self, environment: &mut Environment) {
        let own = self.loans().into_iter().filter(|loan| loan.is_own);
        let files = own.flat_map(|loan| loan.entries());
        for file in files.filter(|file| file.ends_with(".env")) {
            for (name, value) in dotenv(&file) {
                let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
                if is_name && !name.is_empty() && environment.get(&name).is_none() {
                    environment.set(name, value);
                }
            }
        }
    }

    async fn start(&self, task: &Task, events: EventSink) -> io::Result<Finished> {
        let is_reader = task.access == Access::ReadOnly;
        let (mut sandbox, _scratch) = reader::sandbox_of_program(task, &self.environment)?;
        if let Some(traits) = self.traits.filter(|_| is_reader) {
            hide_project_settings(task, traits, &self.environment, &mut sandbox);
        }
        let is_confined = *sandbox.backend() != Backend::Unconfined;
        let was_offline = !sandbox.has_network();
        // Its commands are its own children, so they cannot be kept from what it needs itself.
        sandbox.set_network(true);

        let session = task.session().zip(self.environment.dsh_home());
        let memory = session.map(|(session, home)| Memory::of(&home, session.id()));
        let past = match memory.as_ref().zip(task.resumes()) {
            Some((memory, id)) => memory.load().map_err(|error| {
                let (id, cause) = (id.into(), error.to_string());
                io::Error::other(dsh_words::Message::from(AcpFact::SessionLost { id, cause }))
            })?,
            None => Past::default(),
        };
        let process = self.process(task, &mut sandbox)?;
        let mut home = is_confined
            .then(|| PrivateHome::new(&self.environment))
            .transpose()?;
        if let Some(home) = &mut home {
            memory.iter().try_for_each(|it| home.restore(&it.files()))?;
            home.furnish(
                &self.loans(),
                &User::new(self.environment.iter()),
                &mut sandbox,
            )?;
        }

        let opening = Opening {
            traits: self.traits,
            model: self.model.clone(),
            is_model_chosen: self.model_arguments().is_some(),
            past,
            has_network: !was_offline,
        };
        let (mut finished, past) =
            converse(process.confined(&sandbox), task, opening, events).await?;

        home.iter().for_each(PrivateHome::return_logins);
        if let Some(((memory, session), past)) = memory.zip(task.session()).zip(past) {
            match memory.save(past, home.as_ref()) {
                Ok(()) => finished.session_ids.push(session.id().into()),
                Err(error) => finished.warn(AcpFact::SessionNotKept {
                    cause: error.to_string(),
                }),
            }
        }
        reader::conclude(&mut finished, &sandbox, task);
        if was_offline && finished.confined == Confined::Fully {
            finished.kept_network = true;
            finished.warn(AcpFact::KeptNetwork);
        }
        Ok(finished)
    }
}

/// What must be readable for a program to start: the packages around it, or else itself.
fn installation(program: &Path) -> PathBuf {
    let program = real(program);
    let packages = program
        .ancestors()
        .filter(|it| it.ends_with("node_modules"));
    packages.last().unwrap_or(&program).to_owned()
}

/// A project's plugins and hooks would run with the agent's login, and a reader has no need of them.
fn hide_project_settings(
    task: &Task,
    traits: &Traits,
    environment: &Environment,
    sandbox: &mut Sandbox,
) {
    let home = User::new(environment.iter()).home().map(real);
    let folder = real(&task.folder);
    for folder in folder.ancestors().filter(|it| Some(*it) != home.as_deref()) {
        let settings = folder.join(traits.project_folder);
        if settings.is_dir() {
            sandbox.hide(settings);
        }
    }
}

async fn converse(
    process: Process,
    task: &Task,
    opening: Opening,
    events: EventSink,
) -> io::Result<(Finished, Option<Past>)> {
    let name = Failures(opening.traits).name();
    let (sender, receiver) = mpsc::unbounded_channel();
    let conversation = Mutex::new(Conversation::open(task, opening, sender, events));
    let start_limit = START_LIMIT.min(task.limits.timeout);
    let (kill, mut never_started) = (CancellationToken::new(), false);
    let output = {
        let mut running = pin!(process.stdin_from(receiver).run_lines(&kill, |line| {
            conversation.lock().read_line(line);
            ControlFlow::Continue(())
        }));
        tokio::select! {
            output = &mut running => output,
            () = wind_down(task, &conversation, start_limit, &mut never_started) => {
                kill.cancel();
                running.await
            }
        }
    }?;
    let (mut finished, past) = conversation.into_inner().finish(&output);
    if never_started {
        let limit = humantime::format_duration(start_limit).to_string();
        let output = last_words(&output, true);
        let fact = AcpFact::NoHandshake {
            name,
            limit,
            output,
        };
        finished.failure = Some(Failure::new(FailureKind::Start, fact));
    }
    Ok((finished, past))
}

/// Completes when the agent has had its chance to end its turn and to exit.
async fn wind_down(
    task: &Task,
    conversation: &Mutex<Conversation<'_>>,
    start_limit: Duration,
    never_started: &mut bool,
) {
    let signals = conversation.lock().signals.clone();
    let out_of_time = async {
        let whole = sleep(task.limits.timeout);
        let start = timeout(start_limit, signals.prompted.cancelled());
        tokio::select! {
            () = whole => {}
            None = start => {}
        }
    };
    tokio::select! {
        biased;
        () = signals.closed.cancelled() => {}
        () = signals.stopping.cancelled() => {}
        () = task.cancel.cancelled() => conversation.lock().stop(Task::cancelled()),
        () = out_of_time => {
            *never_started = !signals.prompted.is_cancelled();
            conversation.lock().stop(task.timed_out());
        }
    }
    let has_ended_turn = timeout(GRACE, signals.closed.cancelled()).await.is_some();
    conversation.lock().close();
    if has_ended_turn && signals.prompted.is_cancelled() {
        sleep(GRACE).await;
    }
}

#[async_trait]
impl Agent for AcpAgent {
    fn capabilities(&self) -> Capabilities {
        let accounting = self.traits.map(|it| it.accounting);
        Capabilities {
            enters_sandbox: true,
            keeps_network: true,
            reading: Reading::Program,
            takes_instructions: true,
            usage: match accounting {
                Some(Accounting::TokensOfEachRequest) => UsageReports::EachRequest,
                _ => UsageReports::Never,
            },
            session_keeper: Some("acp"),
            ..Capabilities::default()
        }
    }

    async fn preflight(&self, _access: Access) -> Result<Vec<Message>, NotReady> {
        match &self.launcher {
            Launcher::Program(wanted, traits) => drop(self.find(wanted, traits)?),
            // Only a plain name can be looked for; a path may be one in the run's tree.
            Launcher::Shell(command) => {
                let program = command.split_whitespace().next().unwrap_or_default();
                let is_plain = program == known::program_of(command)
                    && !command.contains([';', '&', '|', '(', '\n', '$']);
                if is_plain && self.environment.find(program).is_none() {
                    return Err(NotReady::missing(AcpFact::NotOnPath {
                        program: program.into(),
                    }));
                }
            }
        }
        Ok(Vec::new())
    }

    fn route(&self) -> Option<String> {
        let traits = self
            .traits
            .filter(|it| it.accounting == Accounting::TokensOfEachRequest)?;
        Some(format!("{}/{}", traits.program, self.model.as_ref()?))
    }

    fn secrets(&self) -> Vec<String> {
        let files = self.loans().into_iter().flat_map(|loan| loan.entries());
        files.flat_map(|file| login::secrets_in(&file)).collect()
    }

    async fn run(&self, task: Task, events: EventSink) -> Finished {
        let finished = self.start(&task, events).await;
        finished
            .unwrap_or_else(|error| Finished::failed(FailureKind::Start, reader::message_of(error)))
    }
}
