//! The escalation advisor: `dsh-advisor` on DSH's hooks, tools and child sessions.

use std::sync::Arc;

use dsh_advisor::consult::{
    self, Advice, Advisor, AdvisorAgent, AdvisorSettings, AdvisorSetup, Caller, CommandError,
    Harness, SlashCommand, Status, ToolStatus,
};
use dsh_evidence::redact::Redactor;
use dsh_evidence::{Event, Prices};
use dshx_app::tools::{self, Definition};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::frame::{
    Api, ChildSession, Command, Error, Feature, HookContext, Host, Language, Note, Push, Result,
    Session, Step, Subscription, Tool, ToolOutput, ToolUse, TurnEnding, async_trait,
};

pub(super) struct AdvisorFeature {
    host: Host,
    advisor: Advisor,
}

#[derive(Deserialize, TS)]
struct AdvisorAbout {
    session: String,
}

/// The panel changes a policy with the commands that the user could type.
#[derive(Deserialize, TS)]
struct AdvisorCommand {
    session: String,
    name: String,
    input: String,
}

#[derive(Serialize, TS)]
struct AdvisorView {
    root: String,
    status: Status,
    /// For each of `status.runs`, its reasons in the page's language.
    run_reasons: Vec<Vec<String>>,
    /// For each of `status.runs`, why it has no verdict.
    run_errors: Vec<Option<String>>,
    reasons: Vec<String>,
}

#[derive(Serialize, TS)]
struct AdvisorChanged {
    root: String,
}

impl Push for AdvisorChanged {
    const TOPIC: &'static str = "advisor.changed";
}

/// What a typed command said. DSH shows none of that before a session's first message.
#[derive(Serialize, TS)]
struct AdvisorAnswered {
    session: String,
    text: String,
    is_error: bool,
}

impl Push for AdvisorAnswered {
    const TOPIC: &'static str = "advisor.answered";
}

impl AdvisorFeature {
    pub fn new(host: Host) -> Self {
        let advisor = Advisor::new(
            Arc::new(DshHarness(host.clone())),
            host.state_dir("advisor"),
        );
        Self { host, advisor }
    }

    async fn main_agent(&self, session: &str) -> Result<Caller> {
        let root = &self.host.session(session).await?.root;
        let main = self.host.session(root).await?;
        self.inherit(&main).await?;
        Ok(caller(&main))
    }

    async fn inherit(&self, session: &Session) -> Result<()> {
        if !session.is_branch {
            return Ok(());
        }
        let (branch, original) = (caller(session), session.forked_from.as_deref());
        self.advisor
            .inherit(&branch, original)
            .await
            .map_err(Error::new)
    }

    async fn view(self: Arc<Self>, about: AdvisorAbout) -> Result<AdvisorView> {
        let main = self.main_agent(&about.session).await?;
        let status = self.advisor.status(&main)?;
        let worded = |reasons: &[dsh_advisor::Reason]| {
            reasons
                .iter()
                .map(|reason| reason.text(self.host.language()))
                .collect()
        };
        Ok(AdvisorView {
            root: main.root,
            run_reasons: status.runs.iter().map(|run| worded(&run.reasons)).collect(),
            run_errors: (status.runs.iter())
                .map(|run| Some(run.error.as_ref()?.on_page(self.host.language())))
                .collect(),
            reasons: worded(&status.reasons),
            status,
        })
    }

    async fn catalog(self: Arc<Self>, about: AdvisorAbout) -> Result<Vec<ToolStatus>> {
        Ok(self
            .advisor
            .catalog(&self.main_agent(&about.session).await?)
            .await?)
    }

    /// False if the input was not understood, which the panel says in the words of its field.
    async fn panel_command(self: Arc<Self>, command: AdvisorCommand) -> Result<bool> {
        let main = self.main_agent(&command.session).await?;
        match self.run_command(&main, &command.name, &command.input).await {
            Ok(_) => Ok(true),
            Err(CommandError::Usage(_)) => Ok(false),
            Err(error) => Err(Error::new(error.to_string())),
        }
    }

    async fn run_command(
        &self,
        caller: &Caller,
        name: &str,
        input: &str,
    ) -> std::result::Result<String, CommandError> {
        let reply = self.advisor.command(caller, name, input).await?;
        // The policy also covers the session's subagents.
        self.host.refresh_all().await;
        Ok(reply)
    }
}

#[async_trait]
impl Feature for AdvisorFeature {
    fn api(api: &mut Api<Self>) {
        api.call("advisor.view", Self::view);
        api.call("advisor.catalog", Self::catalog);
        api.call("advisor.command", Self::panel_command);
        api.push::<AdvisorChanged>();
        api.push::<AdvisorAnswered>();
    }

    fn tools(&self) -> Vec<Tool> {
        let tools = tools::for_escalation(&self.host.settings());
        tools.into_iter().map(Tool::from).collect()
    }

    fn commands(&self) -> Vec<Command> {
        SlashCommand::all(self.host.language())
            .map(|command| Command::new(command.name, command.description, command.hint))
            .into()
    }

    async fn subscribe(&self, session: &Session) -> Subscription {
        // If it fails here, the Advisor button tries again and shows why.
        let _ = self.inherit(session).await;
        self.advisor.revoke(&session.root).await;
        let interest = self.advisor.interest(&caller(session));
        let hidden = [consult::Tool::CONSULT, consult::Tool::OBLIGATION]
            .into_iter()
            .filter(|name| !interest.tools.contains(name));
        Subscription {
            hidden_tools: hidden.map(String::from).collect(),
            prompt: interest.prompt,
            events: interest.watches,
            pre_step: interest.watches,
            turn_stopping: interest.watches,
            ..Subscription::default()
        }
    }

    async fn tool(&self, context: &HookContext, call: ToolUse) -> Result<ToolOutput> {
        let caller = caller(&context.session);
        let result = match call.name.as_str() {
            consult::Tool::CONSULT => {
                self.advisor
                    .consult(&caller, call.arguments, &context.cancel)
                    .await
            }
            _ => self
                .advisor
                .obligation(&caller, call.arguments)
                .map_err(Error::new)?,
        };
        Ok(ToolOutput::new(result.to_string()).value(result))
    }

    async fn command(&self, context: &HookContext, name: &str, input: &str) -> Result<String> {
        let answer = self
            .run_command(&caller(&context.session), name, input)
            .await;
        self.host.push(&AdvisorAnswered {
            session: context.session.id.clone(),
            text: answer
                .as_ref()
                .map_or_else(ToString::to_string, String::clone),
            is_error: answer.is_err(),
        });
        answer.map_err(|error| Error::new(error.to_string()))
    }

    fn event(&self, session: &Session, event: &Event) {
        self.advisor.observe(&caller(session), event);
    }

    async fn pre_step(&self, context: &HookContext, step: &Step) -> Option<Note> {
        self.advisor
            .before_step(
                &caller(&context.session),
                step.turn,
                !step.prompts.is_empty(),
                &context.cancel,
            )
            .await
            .map(note)
    }

    async fn turn_stopping(&self, context: &HookContext, _stop: &TurnEnding) -> Option<Note> {
        self.advisor
            .before_finish(&caller(&context.session), &context.cancel)
            .await
            .map(note)
    }

    fn closed(&self, session: &Session) {
        self.advisor.close(&session.id);
    }
}

struct DshHarness(Host);

#[async_trait]
impl Harness for DshHarness {
    fn settings(&self) -> AdvisorSettings {
        self.0.settings().advisor.clone()
    }

    fn prices(&self) -> Prices {
        self.0.app().prices(&self.0.settings())
    }

    fn redactor(&self) -> Redactor {
        self.0.redactor()
    }

    fn language(&self) -> Language {
        self.0.language()
    }

    async fn history(&self, session: &str) -> std::result::Result<Vec<Event>, String> {
        self.0
            .history(session)
            .await
            .map_err(|error| error.to_string())
    }

    async fn tools(&self, session: &str) -> Vec<String> {
        // Without the list, the advisor gets only the tools that read.
        let tools = self.0.tools_of(session).await.unwrap_or_default();
        tools.into_iter().map(|tool| tool.name).collect()
    }

    fn advisor(&self, setup: AdvisorSetup) -> Arc<dyn AdvisorAgent> {
        let accept = move |arguments| (setup.verdict)(arguments).map_err(Error::new);
        // The preset `minimal` has no `read`.
        let child = self
            .0
            .child(&setup.parent, setup.label, setup.route)
            .preset("standard");
        let child = child.tools(setup.tools).tool(
            Definition::from(consult::Tool::for_advisor()).into(),
            accept,
        );
        Arc::new(child)
    }

    async fn steer(&self, session: &str, advice: Advice) {
        // If the session has gone, the advice is still in its history.
        let _ = self.0.steer(session, note(advice)).await;
    }

    fn changed(&self, root: &str) {
        self.0.push(&AdvisorChanged { root: root.into() });
    }
}

#[async_trait]
impl AdvisorAgent for ChildSession {
    async fn allow(&self, tools: Vec<String>) {
        ChildSession::allow(self, tools).await;
    }
}

fn caller(session: &Session) -> Caller {
    let mut caller = Caller::new(&session.id, &session.cwd);
    caller.root = session.root.clone();
    caller.depth = session.depth;
    caller.label = session.label.clone();
    caller
}

fn note(advice: Advice) -> Note {
    Note::new(advice.text)
        .summary(advice.summary)
        .review(advice.is_review)
}
