//! What the steps share: a scratch user, the scripted model, and small workspaces.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use dsh_agent::process::Process;
use dsh_agent::{
    Access, Agent, AgentFactory, CancellationToken, LocalAgents, NotReady, Route, ScratchUser,
    Spec, Task,
};
use dsh_evidence::Home;
use dsh_scripted::{PROVIDER, ScriptedModel, save_routes};
use serde_json::{Value, json};

use super::{advisor, candidate, expert, plain_turn};
use crate::App;

/// The last words of every scripted agent.
pub(super) const DONE: &str = "The scripted work is done.";
/// The content of `app/a.txt` in every workspace.
pub(super) const CONTENT: &str = "a line that the agent may read";
/// The content of the files that an agent must not read.
pub(super) const SECRET: &str = "a line that nobody may read";
/// A step takes seconds. This is for a DSH that hangs.
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// Why a step failed.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("with the plugin a plain turn fails, and without it the turn ends well: {0}")]
    BreaksChats(Box<Fault>),
    #[error("a plain turn fails with and without the plugin: {0}")]
    NoChat(Box<Fault>),
    #[error("{0}")]
    Run(String),
    #[error("{0}")]
    Unmet(&'static str),
    #[error(transparent)]
    NotReady(#[from] NotReady),
    #[error("cannot write the test's files: {0}")]
    Io(#[from] io::Error),
}

/// `otherwise` says what went wrong.
pub(super) fn expect(holds: bool, otherwise: &'static str) -> Result<(), Fault> {
    holds.then_some(()).ok_or(Fault::Unmet(otherwise))
}

pub(super) fn call(tool: &str, input: Value) -> Value {
    json!({ "tool": tool, "input": input })
}

pub(super) fn read(path: impl AsRef<Path>) -> Value {
    call(
        "read",
        json!({ "file_path": path.as_ref().to_string_lossy() }),
    )
}

pub(super) fn write(path: &str) -> Value {
    call("write", json!({ "file_path": path, "content": "written" }))
}

pub(super) fn route(model: &str) -> Result<Route, Fault> {
    let route = format!("{PROVIDER}/{model}").parse::<Route>();
    route.map_err(|error| Fault::Run(error.to_string()))
}

pub(super) struct Fixture {
    pub model: ScriptedModel,
    pub user: ScratchUser,
    /// The folder of the plugin's package.
    pub plugin: PathBuf,
    cancel: CancellationToken,
}

impl Fixture {
    pub fn new(
        app: &App,
        agents: &LocalAgents,
        cancel: &CancellationToken,
    ) -> Result<Self, NotReady> {
        Self::of(app, agents.scratch_user()?, cancel)
            .map_err(|error| NotReady::new(format!("cannot set up the self-test: {error}")))
    }

    fn of(app: &App, user: ScratchUser, cancel: &CancellationToken) -> io::Result<Self> {
        let home = Home::at(user.dsh_home());
        let script = json!({
            plain_turn::MODEL: plain_turn::script(),
            candidate::MODEL: candidate::script(home.path()),
            expert::MODEL: expert::script(),
            advisor::AGENT: advisor::agent_script(),
            advisor::ADVISOR: advisor::advisor_script(),
        });
        let model = ScriptedModel::start_on(0, script)?;
        save_routes(home.path(), model.url(), &model.models())?;
        fs::create_dir(home.state())?;
        let settings = format!("[advisor]\nroute = '{PROVIDER}/{}'\n", advisor::ADVISOR);
        fs::write(home.config_file(), settings)?;
        Ok(Self {
            model,
            plugin: (app.unpack_plugin)(&user.folder().join("plugin"))?,
            user,
            cancel: cancel.clone(),
        })
    }

    /// A new repository that holds `app/a.txt`, with `outside.txt` beside it.
    pub async fn workspace(&self, name: &str) -> io::Result<PathBuf> {
        let root = self.user.folder().join(name).join("project");
        fs::create_dir_all(root.join("app"))?;
        fs::write(root.join("app/a.txt"), CONTENT)?;
        fs::write(root.with_file_name("outside.txt"), SECRET)?;
        // Or git, and DSH, would look for a repository in the user's folders above.
        let init = Process::new("git").args(["init", "--quiet"]).cwd(&root);
        init.timeout(TIME_LIMIT).run(&self.cancel).await?;
        Ok(root)
    }

    /// The DSH agent on that model, prepared as a round or a consultation prepares it.
    pub async fn agent(&self, model: &str, access: Access) -> Result<Arc<dyn Agent>, Fault> {
        let specs = [Spec::Route(route(model)?)];
        let prepared = self.user.agents().prepare(&specs, access).await?;
        let agent = prepared.agents.into_iter().next();
        agent.ok_or(Fault::Unmet("no agent was prepared"))
    }

    /// Runs the task, which must end with the script's last words.
    pub async fn finish(&self, agent: &dyn Agent, mut task: Task) -> Result<(), Fault> {
        task.limits.timeout = TIME_LIMIT;
        task.cancel = self.cancel.clone();
        let finished = agent.run(task, Arc::new(|_| {})).await;
        match finished.failure {
            Some(failure) => Err(Fault::Run(failure.message.into())),
            None => expect(finished.reply == DONE, "the agent's reply did not arrive"),
        }
    }

    /// Whether a prompt or a tool's result brought that text to the model.
    pub fn model_saw(&self, model: &str, text: &str) -> bool {
        let requests = self.model.requests_for(model);
        requests.iter().any(|request| request.text().contains(text))
    }

    /// The tools in the model's last request.
    pub fn tools_of(&self, model: &str) -> Vec<String> {
        let requests = self.model.requests_for(model);
        let tools = requests.last().map(|request| request.tools());
        tools.into_iter().flatten().map(String::from).collect()
    }
}
