//! A visible, sandboxed session inside the running DSH, as an [`Agent`].

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use dsh_agent::process::clock;
use dsh_agent::{
    Access, Agent, Capabilities, EventSink, Finished, NotReady, Reading, Route, Session, Task,
    UsageReports, turn_failure,
};
use dsh_compare::chat::Attachment;
use dsh_evidence::EventKind;
use dsh_evidence::event::{Decoder, TurnEnd};
use dsh_evidence::record::{Failure, FailureKind};
use dsh_words::{AgentFact, CaveatFact, FailureFact, Message};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use super::confinement::{ChildLimits, Confinement};
use super::{Ability, Error, Host, Result, Tool, ToolOutput, ToolUse, blocking};

/// With a shell, a read-only agent could still read outside its folder and run the project's code.
pub(super) const READING_TOOLS: [&str; 4] = ["read", "read_image", "glob", "grep"];

/// One turn of a child, as the shim runs it.
#[derive(Serialize, TS)]
pub(super) struct ChildRun {
    id: String,
    parent: String,
    resume: bool,
    label: String,
    /// The root of its sandbox.
    cwd: PathBuf,
    /// Where it starts.
    folder: PathBuf,
    provider: String,
    model: String,
    effort: Option<String>,
    /// Else the parent's.
    preset: Option<String>,
    write: bool,
    /// Else all of the preset's tools.
    allow: Option<Vec<String>>,
    tools: Vec<Tool>,
    role: Option<String>,
    prompt: String,
    /// Blocks of a message, which go before the prompt.
    attachments: Vec<Value>,
    #[serde(flatten)]
    limits: ChildLimits,
}

/// What the shim tells of a turn that ran confined to its end.
#[derive(Deserialize, TS)]
pub(super) struct ChildEnd {
    /// The tools of its preset that no sandbox can hold, such as an MCP server's.
    withheld_tools: Vec<String>,
}

type OwnTool = (Tool, Arc<dyn Fn(Value) -> Result<String> + Send + Sync>);

/// Each run is a new child, unless it is a turn of a [`Session`] that has begun.
pub(crate) struct ChildSession {
    host: Host,
    parent: String,
    label: String,
    route: Route,
    preset: Option<String>,
    allow: Mutex<Option<Vec<String>>>,
    own_tools: Vec<OwnTool>,
    attachments: Vec<Attachment>,
    /// The child of its latest run.
    latest: Mutex<Option<String>>,
}

impl Host {
    /// A child of the session `parent`, listed there under `label`.
    pub fn child(&self, parent: &str, label: impl Into<String>, route: Route) -> ChildSession {
        ChildSession {
            host: self.clone(),
            parent: parent.into(),
            label: label.into(),
            route,
            preset: None,
            allow: Mutex::default(),
            own_tools: Vec::new(),
            attachments: Vec::new(),
            latest: Mutex::default(),
        }
    }
}

impl ChildSession {
    /// Limits it to these of DSH's tools.
    pub fn tools(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        *self.allow.lock() = Some(names.into_iter().map(Into::into).collect());
        self
    }

    /// Uses this preset, where the profile has presets, and not the parent's.
    pub fn preset(mut self, name: impl Into<String>) -> Self {
        self.preset = Some(name.into());
        self
    }

    /// Sends these with its first prompt, and lets it read them in every turn.
    pub fn attachments(mut self, attachments: &[Attachment]) -> Self {
        self.attachments = attachments.to_vec();
        self
    }

    /// Adds a tool that only this child has. An error goes back to its model.
    pub fn tool(
        mut self,
        tool: Tool,
        run: impl Fn(Value) -> Result<String> + Send + Sync + 'static,
    ) -> Self {
        self.own_tools.push((tool, Arc::new(run)));
        self
    }

    /// Replaces the list given to [`ChildSession::tools`], also in the middle of a run.
    pub async fn allow(&self, names: impl IntoIterator<Item = impl Into<String>>) {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        *self.allow.lock() = Some(names.clone());
        let Some(child) = self.latest.lock().clone() else {
            return;
        };
        let params = json!({ "child": child, "allow": names });
        // It fails only when DSH has gone, and the child with it.
        let _: Result<()> = self.host.0.peer.request("child.allow", params).await;
    }

    fn withheld_warning(&self, end: ChildEnd) -> Option<Message> {
        // Our own tools are withheld from every child.
        let ours: Vec<_> = self.host.features().flat_map(|it| it.tools()).collect();
        let mut names = end.withheld_tools;
        names.retain(|name| ours.iter().all(|tool| tool.name != *name));
        let names = names.join(", ");
        (!names.is_empty()).then(|| CaveatFact::ToolsWithheld { names }.into())
    }

    async fn confinement(&self, task: &Task) -> Result<Confinement> {
        let (mut task, tools) = (task.clone(), self.allow.lock().clone());
        let (agents, attachments) = (self.host.agents(None), self.attachments.clone());
        blocking(move || {
            if let Some(sandbox) = &mut task.sandbox {
                let paths = attachments.iter().flat_map(|it| &it.path);
                for path in paths.filter(|path| path.is_file()) {
                    sandbox.allow_read(path);
                }
            }
            let mut confinement = match tools {
                Some(tools) => Confinement::of_expert(&task, &tools)?,
                None => Confinement::of_candidate(&task),
            };
            confinement.keep_only(&agents.command_environment());
            Ok(confinement)
        })
        .await
    }

    fn request(&self, session: &Session, task: &Task, confinement: &Confinement) -> ChildRun {
        let unsent = self.attachments.iter().filter(|_| !session.has_begun());
        ChildRun {
            id: session.id().into(),
            parent: self.parent.clone(),
            resume: session.has_begun(),
            label: self.label.clone(),
            cwd: task.root.clone(),
            folder: task.folder.clone(),
            provider: self.route.provider.clone(),
            model: self.route.model.clone(),
            effort: self.route.effort.clone(),
            preset: self.preset.clone(),
            write: task.access == Access::Write,
            allow: self.allow.lock().clone(),
            tools: self
                .own_tools
                .iter()
                .map(|(tool, _)| tool.clone())
                .collect(),
            role: task.instructions.clone(),
            prompt: task.prompt.clone(),
            attachments: unsent.map(|it| it.block.clone()).collect(),
            limits: confinement.limits(),
        }
    }
}

#[async_trait]
impl Agent for ChildSession {
    fn capabilities(&self) -> Capabilities {
        let mut can = Capabilities::default();
        let is_reading = |tool: &String| READING_TOOLS.contains(&tool.as_str());
        if self
            .allow
            .lock()
            .as_ref()
            .is_some_and(|tools| tools.iter().all(is_reading))
        {
            can.reading = Reading::FileTools;
        }
        can.takes_instructions = true;
        can.usage = UsageReports::EachRequest;
        can.session_keeper = Some("dsh-child");
        can
    }

    async fn preflight(&self, _access: Access) -> std::result::Result<Vec<Message>, NotReady> {
        self.host
            .require(&[Ability::Children])
            .map_err(|error| NotReady::new(error.to_string()))?;
        let known = self
            .host
            .routes()
            .await
            .map_err(|error| NotReady::new(error.to_string()))?;
        let Route {
            provider,
            model,
            effort,
            ..
        } = &self.route;
        if !known.providers.contains(provider) {
            let providers = known.providers.join(", ");
            return Err(NotReady::new(AgentFact::NoSuchProvider {
                provider: provider.clone(),
                known: providers,
            }));
        }
        let mut routes = known.routes.iter();
        match (
            routes.find(|it| it.provider == *provider && it.model == *model),
            effort,
        ) {
            (None, _) => {
                let (provider, model) = (provider.clone(), model.clone());
                Ok(vec![CaveatFact::ModelNotListed { provider, model }.into()])
            }
            (Some(listed), Some(effort)) if !listed.efforts.contains(effort) => {
                Err(NotReady::new(AgentFact::UnknownEffort {
                    effort: effort.clone(),
                    route: format!("{provider}/{model}"),
                    known: listed.efforts.join(", "),
                }))
            }
            _ => Ok(Vec::new()),
        }
    }

    fn route(&self) -> Option<String> {
        Some(self.route.price_key())
    }

    async fn run(&self, task: Task, events: EventSink) -> Finished {
        let confinement = match self.confinement(&task).await {
            Ok(confinement) => confinement,
            Err(error) => return Finished::failed(FailureKind::Start, error.to_string()),
        };
        let session = task.session().cloned().unwrap_or_default();
        *self.latest.lock() = Some(session.id().into());
        let stop = task.cancel.child_token();
        let turn = Arc::new(Turn {
            events,
            confinement,
            tools: self.own_tools.clone(),
            max_steps: task.limits.max_steps,
            stop: stop.clone(),
            seen: Mutex::default(),
        });
        let Some(_registration) = self.host.0.children.list(session.id(), turn.clone()) else {
            return Finished::failed(FailureKind::Start, "this child session is still running");
        };
        let peer = &self.host.0.peer;
        let run = self.request(&session, &task, &turn.confinement);
        let mut request = std::pin::pin!(peer.request_until::<ChildEnd>("child.run", run, &stop));
        let result = match clock::timeout(task.limits.timeout, &mut request).await {
            Some(result) => result,
            None => {
                let seconds = task.limits.timeout.as_secs();
                turn.stop_for(
                    FailureKind::Timeout,
                    format!("it ran out of time after {seconds} s"),
                );
                request.await
            }
        };

        let seen = std::mem::take(&mut *turn.seen.lock());
        let mut finished = Finished::completed(seen.reply);
        finished.failure = match seen.end {
            Some(end) => turn_failure(&end, &self.route, None),
            None => Some(Failure::new(
                FailureKind::Harness,
                "DSH did not finish the turn",
            )),
        };
        if let Some(failure) = seen.stopped_for {
            finished.failure = Some(failure);
        } else if finished.failure.is_some() && stop.is_cancelled() {
            finished.failure = Some(Failure::new(FailureKind::Cancelled, FailureFact::Stopped));
        } else if let Err(error) = &result {
            finished.failure = Some(Failure::new(FailureKind::Start, error.to_string()));
        }
        // The shim asks no model before it has confined the child, and denies a call that it cannot check.
        if seen.steps > 0 {
            finished.confined = turn.confinement.level();
        }
        if let Ok(end) = result {
            finished.warnings.extend(self.withheld_warning(end));
        }
        finished.model = Some(self.route.model.clone());
        if session.has_begun() || seen.any {
            finished.session_ids = vec![session.id().into()];
        }
        finished
    }
}

/// A child's turn in progress.
struct Turn {
    events: EventSink,
    confinement: Confinement,
    tools: Vec<OwnTool>,
    max_steps: Option<u32>,
    stop: CancellationToken,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    decoder: Decoder,
    any: bool,
    steps: u32,
    reply: String,
    end: Option<TurnEnd>,
    stopped_for: Option<Failure>,
}

impl Turn {
    fn stop_for(&self, kind: FailureKind, message: String) {
        self.seen
            .lock()
            .stopped_for
            .get_or_insert(Failure::new(kind, message));
        self.stop.cancel();
    }

    fn observe(&self, row: &RawValue) {
        let mut seen = self.seen.lock();
        seen.any = true;
        let events = seen
            .decoder
            .decode(row.get().as_bytes())
            .unwrap_or_default();
        for event in &events {
            match &event.kind {
                EventKind::StepStart => seen.steps += 1,
                EventKind::Message(message) if !message.text.trim().is_empty() => {
                    seen.reply.clone_from(&message.text);
                }
                EventKind::TurnEnd(end) => seen.end = Some(end.clone()),
                _ => {}
            }
        }
        let exceeded = self.max_steps.filter(|&max| seen.steps > max);
        drop(seen);
        events.into_iter().for_each(&*self.events);
        if let Some(max) = exceeded {
            self.stop_for(
                FailureKind::Limit,
                format!("it did not finish in {max} steps"),
            );
        }
    }
}

/// The children that are running, by session id.
#[derive(Default)]
pub(super) struct Children(Mutex<HashMap<String, Arc<Turn>>>);

struct RemoveOnDrop<'a>(&'a Children, &'a str);

impl Drop for RemoveOnDrop<'_> {
    fn drop(&mut self) {
        self.0.0.lock().remove(self.1);
    }
}

impl Children {
    fn list<'a>(&'a self, id: &'a str, turn: Arc<Turn>) -> Option<RemoveOnDrop<'a>> {
        let mut running = self.0.lock();
        let listed = running.entry(id.into()).or_insert_with(|| turn.clone());
        Arc::ptr_eq(listed, &turn).then(|| RemoveOnDrop(self, id))
    }

    fn get(&self, id: &str) -> Option<Arc<Turn>> {
        self.0.lock().get(id).cloned()
    }

    pub fn observe(&self, id: &str, row: &RawValue) {
        if let Some(turn) = self.get(id) {
            turn.observe(row);
        }
    }

    pub fn launcher(&self, id: &str) -> Result<Vec<String>> {
        let turn = self
            .get(id)
            .ok_or_else(|| Error::new("this run has ended"))?;
        Ok(turn.confinement.launcher())
    }

    pub fn call(&self, id: &str, call: ToolUse) -> Result<ToolOutput> {
        let gone = || Error::new(format!("{} is no longer available", call.name));
        let turn = self.get(id).ok_or_else(gone)?;
        let (_, run) = turn
            .tools
            .iter()
            .find(|(tool, _)| tool.name == call.name)
            .ok_or_else(gone)?;
        run(call.arguments).map(ToolOutput::new)
    }
}
