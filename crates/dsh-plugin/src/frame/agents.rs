//! Agents for features: DSH routes run inside this DSH, and all others as processes.

use std::sync::Arc;

use async_trait::async_trait;
use dsh_agent::{
    Access, Agent, AgentFactory, Capabilities, EventSink, Finished, LocalAgents, NotReady,
    Prepared, Route, Spec, Task,
};
use dsh_compare::chat::Attachment;
use dsh_words::Message;

use super::child::READING_TOOLS;
use super::{ChildSession, Host};

impl Host {
    /// With a `parent`, each run of a DSH route is a new child session of that session.
    pub fn agents(&self, parent: Option<&str>) -> Arc<dyn AgentFactory> {
        match parent {
            Some(parent) => self.labelled_agents(parent, "", &[]),
            None => Arc::new(self.app().local_agents(&self.settings())),
        }
    }

    /// The same, with `prefix` before each task's label in the parent's list of children, and
    /// `attachments` for each child that may write.
    pub fn labelled_agents(
        &self,
        parent: &str,
        prefix: &'static str,
        attachments: &[Attachment],
    ) -> Arc<dyn AgentFactory> {
        let local = self.app().local_agents(&self.settings());
        Arc::new(HostedAgents {
            host: self.clone(),
            parent: parent.into(),
            prefix,
            attachments: attachments.into(),
            local,
        })
    }
}

struct HostedAgents {
    host: Host,
    parent: String,
    prefix: &'static str,
    attachments: Arc<[Attachment]>,
    local: LocalAgents,
}

#[async_trait]
impl AgentFactory for HostedAgents {
    async fn prepare(&self, specs: &[Spec], access: Access) -> Result<Prepared, NotReady> {
        let others = specs.iter().filter(|spec| !matches!(spec, Spec::Route(_)));
        let mut prepared = self
            .local
            .prepare(&others.cloned().collect::<Vec<_>>(), access)
            .await?;
        for (index, spec) in specs.iter().enumerate() {
            if let Spec::Route(route) = spec {
                let agent = Hosted {
                    host: self.host.clone(),
                    parent: self.parent.clone(),
                    prefix: self.prefix,
                    attachments: self.attachments.clone(),
                    route: route.clone(),
                };
                prepared.warnings.extend(agent.preflight(access).await?);
                prepared.agents.insert(index, Arc::new(agent));
            }
        }
        prepared.warnings.dedup();
        Ok(prepared)
    }

    fn definitions(&self) -> std::collections::BTreeMap<String, dsh_agent::Definition> {
        self.local.definitions()
    }

    fn secrets(&self) -> Vec<String> {
        self.local.secrets()
    }

    fn command_environment(&self) -> dsh_agent::Environment {
        self.local.command_environment()
    }
}

struct Hosted {
    host: Host,
    parent: String,
    prefix: &'static str,
    attachments: Arc<[Attachment]>,
    route: Route,
}

impl Hosted {
    fn child(&self, label: &str) -> ChildSession {
        let label = if label.is_empty() {
            &self.route.model
        } else {
            label
        };
        self.host.child(
            &self.parent,
            format!("{}{label}", self.prefix),
            self.route.clone(),
        )
    }

    fn reader(&self, label: &str) -> ChildSession {
        self.child(label).preset("standard").tools(READING_TOOLS)
    }
}

#[async_trait]
impl Agent for Hosted {
    fn capabilities(&self) -> Capabilities {
        self.reader("").capabilities()
    }

    async fn preflight(&self, access: Access) -> Result<Vec<Message>, NotReady> {
        self.child("").preflight(access).await
    }

    fn route(&self) -> Option<String> {
        self.child("").route()
    }

    async fn run(&self, task: Task, events: EventSink) -> Finished {
        let child = match task.access {
            Access::Write => self.child(&task.label).attachments(&self.attachments),
            _ => self.reader(&task.label),
        };
        child.run(task, events).await
    }
}
