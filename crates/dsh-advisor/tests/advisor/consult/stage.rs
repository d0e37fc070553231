//! A harness whose advisor answers from a list, on a real repository and real state files.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use dsh_advisor::consult::{
    Advice, Advisor, AdvisorAgent, AdvisorSettings, AdvisorSetup, Caller, Harness,
};
use dsh_advisor::{Language, Step};
use dsh_agent::{Access, Agent, CancellationToken, Capabilities, EventSink, Finished, Task};
use dsh_evidence::record::FailureKind;
use dsh_evidence::redact::Redactor;
use dsh_evidence::{Event, EventKind, Prices, Tokens};
use dshx_testkit::TestRepo;
use serde_json::{Value, json};
use tokio::sync::Notify;

/// What the advisor does in one run.
pub enum Reply {
    Verdict(&'static str),
    /// That verdict, once [`Host::release`] is notified.
    Held(&'static str),
    /// A concern, and then the request that would end its turn.
    Lingering,
    Prose,
    Outage,
}

/// What one run of an advisor was given.
#[derive(Clone)]
pub struct Given {
    pub route: String,
    pub tools: Vec<String>,
    pub access: Access,
    pub prompt: String,
    pub session: String,
    pub resumes: bool,
}

#[derive(Default)]
pub struct Host {
    pub settings: Mutex<AdvisorSettings>,
    pub replies: Mutex<VecDeque<Reply>>,
    pub given: Mutex<Vec<Given>>,
    pub steered: Mutex<Vec<Advice>>,
    pub release: Notify,
    events: Mutex<Vec<Event>>,
}

pub struct Stage {
    pub host: Arc<Host>,
    pub advisor: Advisor,
    pub main: Caller,
    pub repo: TestRepo,
}

impl Stage {
    /// `settings` go on top of the route `big/sage`, at $0.01 a run. Unscripted runs give a concern.
    pub fn new(mut settings: Value, replies: impl Into<VecDeque<Reply>>) -> Self {
        settings["route"] = json!("big/sage");
        let host = Arc::new(Host {
            settings: Mutex::new(serde_json::from_value(settings).unwrap()),
            replies: Mutex::new(replies.into()),
            ..Host::default()
        });
        let repo = TestRepo::with_files([("a.txt", "one\n")]);
        Stage {
            advisor: start(&host, repo.beside("state")),
            main: Caller::new("main", repo.path()),
            host,
            repo,
        }
    }

    pub fn restart(&mut self) {
        self.advisor = start(&self.host, self.repo.beside("state"));
    }

    pub fn subagent(&self, label: &str, depth: u32) -> Caller {
        let mut caller = self.main.clone();
        caller.session = label.into();
        caller.label = Some(label.into());
        caller.depth = depth;
        caller
    }

    pub fn observe(&self, event: Event) {
        self.advisor.observe(&self.main, &event);
        self.host.events.lock().unwrap().push(event);
    }

    pub async fn prompt(&self, text: &str) {
        let cancel = CancellationToken::new();
        self.advisor
            .before_step(&self.main, self.turn(), true, &cancel)
            .await;
        self.observe(Event::now(EventKind::Prompt(text.into())));
    }

    /// Logs the start of a turn, and its prompt.
    pub async fn begin_turn(&self) {
        let time_ms = self.host.events.lock().unwrap().len() as u64;
        self.observe(Event::new(time_ms, EventKind::TurnStart));
        self.prompt("Go on").await;
    }

    fn turn(&self) -> u64 {
        let events = self.host.events.lock().unwrap();
        let starts = events.iter().filter(|it| it.kind == EventKind::TurnStart);
        starts.count().max(1) as u64
    }

    /// Goes on in a branch with the first `turns` of the chat. DSH may not name its original.
    pub async fn branch(&mut self, id: &str, turns: usize, original: Option<&str>) {
        self.observe(Event::now(EventKind::TurnEnd(Default::default())));
        let mut begun = 0;
        self.host.events.lock().unwrap().retain(|event| {
            begun += usize::from(event.kind == EventKind::TurnStart);
            begun <= turns
        });
        self.main = Caller::new(id, self.repo.path());
        self.advisor.inherit(&self.main, original).await.unwrap();
    }

    /// Runs a command, and returns what the agent is told before its next step.
    pub async fn bash(&self, command: &str, output: &str) -> Option<String> {
        let step = Step::new("bash", json!({ "command": command }), output);
        step.events()
            .into_iter()
            .for_each(|event| self.observe(event));
        let cancel = CancellationToken::new();
        let advice = self
            .advisor
            .before_step(&self.main, self.turn(), false, &cancel);
        Some(advice.await?.text)
    }

    pub async fn edit(&self, text: &str) -> Option<String> {
        self.repo.write("a.txt", text);
        self.bash(&format!("echo {text} > a.txt"), "").await
    }

    pub async fn fail(&self) -> Option<String> {
        self.bash("pytest", "FAILED test_a.py::test_one").await
    }

    pub async fn finish(&self) -> Option<String> {
        let cancel = CancellationToken::new();
        Some(self.advisor.before_finish(&self.main, &cancel).await?.text)
    }

    pub async fn ask(&self, mut arguments: Value) -> Value {
        arguments["question"] = json!("Why?");
        let cancel = CancellationToken::new();
        self.advisor.consult(&self.main, arguments, &cancel).await
    }

    /// Types a slash command, without its slash.
    pub async fn command(&self, line: &str) -> Result<String, String> {
        let (name, input) = line.split_once(' ').unwrap_or((line, ""));
        let answer = self.advisor.command(&self.main, name, input).await;
        answer.map_err(|error| error.to_string())
    }

    pub fn status(&self) -> Value {
        json!(self.advisor.status(&self.main).unwrap())
    }

    /// One field of each run in the history.
    pub fn runs(&self, field: &str) -> Value {
        let status = self.status();
        let runs = status["runs"].as_array().unwrap();
        runs.iter().map(|run| run[field].clone()).collect()
    }

    pub fn given(&self) -> Vec<Given> {
        self.host.given.lock().unwrap().clone()
    }

    pub async fn until(&self, holds: impl Fn(&Self) -> bool) {
        let wait = async {
            while !holds(self) {
                tokio::time::sleep(std::time::Duration::from_millis(5)).await;
            }
        };
        let patience = std::time::Duration::from_secs(120);
        tokio::time::timeout(patience, wait).await.unwrap();
    }
}

fn start(host: &Arc<Host>, state: PathBuf) -> Advisor {
    Advisor::new(Arc::new(Wiring(host.clone(), Redactor::new())), state)
}

struct Wiring(Arc<Host>, Redactor);

#[async_trait]
impl Harness for Wiring {
    fn settings(&self) -> AdvisorSettings {
        self.0.settings.lock().unwrap().clone()
    }

    fn prices(&self) -> Prices {
        serde_json::from_value(json!({ "big/sage": { "input": 5.0, "output": 50.0 } })).unwrap()
    }

    fn redactor(&self) -> Redactor {
        self.1.clone()
    }

    fn language(&self) -> Language {
        Language::English
    }

    async fn history(&self, _session: &str) -> Result<Vec<Event>, String> {
        Ok(self.0.events.lock().unwrap().clone())
    }

    async fn tools(&self, _session: &str) -> Vec<String> {
        let tools = [
            "bash",
            "edit",
            "read",
            "subagent",
            "web_search",
            "consult_advisor",
        ];
        tools.map(String::from).into()
    }

    fn advisor(&self, setup: AdvisorSetup) -> Arc<dyn AdvisorAgent> {
        Arc::new(Scripted {
            host: self.0.clone(),
            setup,
        })
    }

    async fn steer(&self, _session: &str, advice: Advice) {
        self.0.steered.lock().unwrap().push(advice);
    }

    fn changed(&self, _root: &str) {}
}

struct Scripted {
    host: Arc<Host>,
    setup: AdvisorSetup,
}

#[async_trait]
impl Agent for Scripted {
    fn capabilities(&self) -> Capabilities {
        let mut can = Capabilities::default();
        can.session_keeper = Some("scripted");
        can
    }

    fn route(&self) -> Option<String> {
        Some(self.setup.route.price_key())
    }

    async fn run(&self, task: Task, events: EventSink) -> Finished {
        let session = task.session().unwrap();
        self.host.given.lock().unwrap().push(Given {
            route: self.setup.route.to_string(),
            tools: self.setup.tools.clone(),
            access: task.access,
            prompt: task.prompt.clone(),
            session: session.id().into(),
            resumes: session.has_begun(),
        });
        let reply = self.host.replies.lock().unwrap().pop_front();
        let lingers = matches!(reply, Some(Reply::Lingering));
        let severity = match reply.unwrap_or(Reply::Verdict("concern")) {
            Reply::Outage => return Finished::failed(FailureKind::Overloaded, "overloaded"),
            Reply::Prose => None,
            Reply::Lingering => Some("concern"),
            Reply::Verdict(severity) => Some(severity),
            Reply::Held(severity) => {
                let released = task
                    .cancel
                    .run_until_cancelled(self.host.release.notified());
                if released.await.is_none() {
                    return Finished::failed(FailureKind::Cancelled, "stopped");
                }
                Some(severity)
            }
        };
        let tokens = Tokens {
            input: Some(1000),
            output: Some(100),
            ..Tokens::default()
        };
        events(Event::now(EventKind::StepStart));
        events(Event::now(EventKind::Usage(tokens)));
        if let Some(severity) = severity {
            let verdict = json!({
                "severity": severity, "disposition": "any words at all", "summary": "Look at a.txt.",
                "diagnosis": "It holds password=hunter2hunter2.", "next_actions": [], "evidence_used": [],
                "assumptions": [], "recommended_next_action": "", "validation_plan": [],
                "needs_more_evidence": false, "confidence": 0.5, "changes_made": [],
            });
            (self.setup.verdict)(verdict).unwrap();
        }
        if lingers {
            events(Event::now(EventKind::StepStart));
            if task.cancel.is_cancelled() {
                return Finished::failed(FailureKind::Cancelled, "stopped");
            }
        }
        let mut finished = Finished::completed("Prose that no agent may see.");
        finished.session_ids = vec![session.id().into()];
        finished
    }
}

#[async_trait]
impl AdvisorAgent for Scripted {
    async fn allow(&self, tools: Vec<String>) {
        self.host.given.lock().unwrap().last_mut().unwrap().tools = tools;
    }
}
