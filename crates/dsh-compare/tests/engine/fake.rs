//! Agents that work in this process and call no model. The SPEC `fake/NAME` chooses one.

use std::fs;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use dsh_agent::{
    Access, Agent, AgentFactory, Environment, EventSink, Finished, NotReady, Prepared, Spec, Task,
};
use dsh_evidence::record::FailureKind;
use dsh_evidence::{Event, EventKind, Tokens};

/// What each fake reports for one model request. At the tests' price that is one dollar.
const TOKENS: u64 = 1_000_000;

/// The route that every fake is priced by.
pub const ROUTE: &str = "fake/model";

/// Makes fakes, and notes each run of one.
#[derive(Clone, Default)]
pub struct Fakes {
    runs: Arc<Mutex<Vec<String>>>,
}

impl Fakes {
    /// The names of the fakes that have been run, in the order in which they began.
    pub fn runs(&self) -> Vec<String> {
        self.runs.lock().unwrap().clone()
    }

    /// Notes a run, and says whether it is that fake's first.
    fn note_run(&self, name: &str) -> bool {
        let mut runs = self.runs.lock().unwrap();
        let is_first = !runs.iter().any(|earlier| earlier == name);
        runs.push(name.into());
        is_first
    }
}

#[async_trait]
impl AgentFactory for Fakes {
    async fn prepare(&self, specs: &[Spec], _: Access) -> Result<Prepared, NotReady> {
        let mut prepared = Prepared::default();
        for spec in specs {
            let name = spec.to_string().replace("fake/", "");
            if name == "not-installed" {
                return Err(NotReady::new("that fake is not installed"));
            }
            let fakes = self.clone();
            prepared.agents.push(Arc::new(Fake { name, fakes }));
        }
        Ok(prepared)
    }

    fn secrets(&self) -> Vec<String> {
        Vec::new()
    }

    fn command_environment(&self) -> Environment {
        Environment::current()
    }
}

struct Fake {
    name: String,
    fakes: Fakes,
}

#[async_trait]
impl Agent for Fake {
    fn route(&self) -> Option<String> {
        Some(ROUTE.into())
    }

    async fn run(&self, task: Task, events: EventSink) -> Finished {
        let is_first_run = self.fakes.note_run(&self.name);
        if self.name == "refused-once" && is_first_run {
            return Finished::failed(FailureKind::Auth, "401");
        }
        if self.name == "unpriced-and-refused" {
            events(Event::now(EventKind::Route("fake/unpriced".into())));
            events(Event::now(EventKind::Usage(tokens_of_a_request())));
            return Finished::failed(FailureKind::RateLimit, "429");
        }
        let write = |file: &str, text: &str| fs::write(task.folder.join(file), text).unwrap();
        let found = fs::read_to_string(task.folder.join("answer.txt")).unwrap();
        pay_for_a_request(&events);

        match self.name.as_str() {
            "idles" => {}
            "fixes" | "refused-once" => write("answer.txt", "42\n"),
            "fixes-dearly" => {
                pay_for_a_request(&events);
                write("answer.txt", "42\n");
            }
            "errs" => write("answer.txt", "41\n"),
            "edits-the-test" => write("tests/check.sh", "true\n"),
            "gives-up" => {
                write("answer.txt", "42\n");
                return Finished::failed(FailureKind::Agent, "gave up");
            }
            "overspends" => {
                write("answer.txt", "half done\n");
                pay_for_a_request(&events);
                events(Event::now(EventKind::StepStart));
                return wait_until_stopped(&task).await;
            }
            "hangs" => {
                write("answer.txt", "half done\n");
                return wait_until_stopped(&task).await;
            }
            other => panic!("there is no fake `{other}`"),
        }
        Finished::completed(format!("Found {}", found.trim()))
    }
}

fn tokens_of_a_request() -> Tokens {
    Tokens {
        input: Some(TOKENS),
        output: Some(0),
        ..Tokens::default()
    }
}

fn pay_for_a_request(events: &EventSink) {
    events(Event::now(EventKind::Route(ROUTE.into())));
    events(Event::now(EventKind::StepStart));
    events(Event::now(EventKind::Usage(tokens_of_a_request())));
}

async fn wait_until_stopped(task: &Task) -> Finished {
    match tokio::time::timeout(task.limits.timeout, task.cancel.cancelled()).await {
        Ok(()) => Finished::failed(FailureKind::Cancelled, "cancelled"),
        Err(_) => Finished::failed(FailureKind::Timeout, "ran out of time"),
    }
}
