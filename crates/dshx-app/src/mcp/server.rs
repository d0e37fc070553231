//! What each tool does.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use dsh_agent::{CancellationToken, NESTED_VARIABLE};
use dsh_evidence::record::State;
use dsh_evidence::redact::Redactor;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, sleep_until};

use super::definitions::{self, CANCEL, DIFF, START, WAIT};
use super::jobs::{Answer, Job, Jobs, Progress};
use super::{compare, consult};
use crate::{App, Settings};

/// `dshx mcp install` gives Codex a time-out above this.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// Progress is told this often at most, and again after so many such beats without a change.
const BEAT: Duration = Duration::from_millis(250);
const QUIET_BEATS: u32 = 20;
const STORE_POLL: Duration = Duration::from_secs(1);

pub(super) struct Server {
    pub app: App,
    pub folder: PathBuf,
    /// A role's cap on calls counts by it, as by a DSH session.
    pub session: String,
    pub jobs: Jobs,
}

/// One call of the host's.
pub(super) struct Request<'a> {
    /// The host has withdrawn it.
    pub cancel: &'a CancellationToken,
    pub report: &'a (dyn Fn(&str) + Sync),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Named {
    id: String,
    seconds: Option<f64>,
}

fn parse<T: DeserializeOwned>(arguments: Value) -> Result<T, String> {
    serde_json::from_value(arguments).map_err(|error| error.to_string())
}

impl Server {
    pub fn new(app: App, folder: PathBuf) -> Self {
        Self {
            app,
            folder,
            session: format!("mcp-{}", uuid::Uuid::new_v4()),
            jobs: Jobs::default(),
        }
    }

    /// None if the host is itself an agent that dshx runs, which must not start others.
    pub fn tools(&self) -> Vec<Value> {
        if is_nested() {
            return Vec::new();
        }
        definitions::list(&self.app.settings().unwrap_or_default())
    }

    /// Results go to the host's provider.
    pub fn redactor(&self) -> Redactor {
        self.app.redactor().with_rules()
    }

    /// The tool's result, masked. A failure has `"ok": false`.
    pub async fn call(
        self: &Arc<Self>,
        tool: &str,
        arguments: Value,
        request: Request<'_>,
    ) -> Value {
        let answer = self.answer(tool, arguments, &request).await;
        let mut result = answer.unwrap_or_else(|error| json!({ "ok": false, "error": error }));
        self.redactor().mask_json(&mut result);
        result
    }

    async fn answer(
        self: &Arc<Self>,
        tool: &str,
        arguments: Value,
        request: &Request<'_>,
    ) -> Answer {
        // Work that has begun can be read and stopped whatever the settings have become.
        let patience = self.app.settings().unwrap_or_default().mcp.wait;
        let patience = patience.duration().min(LONGEST_WAIT);
        match tool {
            WAIT | CANCEL => {
                let Named { id, seconds } = parse(arguments)?;
                let asked = seconds.and_then(|it| Duration::try_from_secs_f64(it).ok());
                let deadline = Instant::now() + asked.unwrap_or(patience).min(patience);
                let id = self.blocking(move |server| server.resolve(&id)).await?;
                let Some(job) = self.jobs.find(&id) else {
                    return self
                        .follow_stored(id, tool == CANCEL, deadline, request)
                        .await;
                };
                if tool == CANCEL {
                    job.cancel.cancel();
                }
                follow(&job, |_| false, deadline, request).await
            }
            DIFF => {
                let asked = parse(arguments)?;
                self.blocking(move |server| compare::diff(server, &asked))
                    .await
            }
            _ => {
                let job = self.begin(tool, arguments)?;
                let has_round = |now: &Progress| now.round.is_some();
                let answer = follow(&job, has_round, Instant::now() + patience, request).await;
                // The host will never learn the id.
                if request.cancel.is_cancelled() {
                    job.cancel.cancel();
                }
                answer
            }
        }
    }

    /// The id of the job or stored round that `id` names; it may be a start of one, or `last`.
    pub fn resolve(&self, id: &str) -> Result<String, String> {
        match self.jobs.find(id.trim()) {
            Some(job) => Ok(job.id()),
            None => compare::stored(self, id).map(|round| round.header.id),
        }
    }

    fn begin(self: &Arc<Self>, tool: &str, arguments: Value) -> Result<Arc<Job>, String> {
        let (server, settings) = (self.clone(), self.settings_for_work()?);
        if tool == START {
            let request = compare::request(self, &settings, parse(arguments)?)?;
            return self
                .jobs
                .start(|job| compare::run(server, settings, request, job));
        }
        self.jobs
            .start(|job| consult::run(server, settings, tool.into(), arguments, job))
    }

    /// Settings that cannot be read refuse the work, since the defaults may allow more than they do.
    fn settings_for_work(&self) -> Result<Settings, String> {
        if is_nested() {
            return Err("an agent that dshx runs cannot start others".into());
        }
        let home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
        if self.folder.parent().is_none() || home.is_some_and(|home| home.starts_with(&self.folder))
        {
            return Err(format!(
                "the server was started in {}, which is no project; the user can start the host in \
                 one, or give `dshx mcp serve` the flag --project",
                self.folder.display()
            ));
        }
        self.app.settings().map_err(|error| error.to_string())
    }

    /// A round that this process did not start, as after a restart of the host.
    async fn follow_stored(
        self: &Arc<Self>,
        id: String,
        stops: bool,
        deadline: Instant,
        request: &Request<'_>,
    ) -> Answer {
        loop {
            let id = id.clone();
            let round = self
                .blocking(move |server| compare::stored(server, &id))
                .await?;
            let is_running = round.header.state == State::Running;
            if is_running && stops {
                return Err(
                    "another process runs this comparison, and only that one can stop it".into(),
                );
            }
            if !is_running || Instant::now() >= deadline || request.cancel.is_cancelled() {
                return Ok(compare::summary(&round, &self.redactor()));
            }
            (request.report)("running in another process");
            sleep_until(deadline.min(Instant::now() + STORE_POLL)).await;
        }
    }

    async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T, String> + Send + 'static,
    ) -> Result<T, String> {
        let server = self.clone();
        let result = tokio::task::spawn_blocking(move || work(&server)).await;
        result.map_err(|error| error.to_string())?
    }
}

fn is_nested() -> bool {
    std::env::var_os(NESTED_VARIABLE).is_some_and(|value| value == "1")
}

/// Reports a job's progress until it ends, `is_enough` holds or the time is up.
async fn follow(
    job: &Job,
    is_enough: fn(&Progress) -> bool,
    deadline: Instant,
    request: &Request<'_>,
) -> Answer {
    let report = async {
        let (mut told, mut quiet) = (String::new(), 0);
        loop {
            let text = job.progress.borrow().text.clone();
            quiet += 1;
            if text != told || quiet > QUIET_BEATS {
                (request.report)(&text);
                (told, quiet) = (text, 0);
            }
            sleep(BEAT).await;
        }
    };
    tokio::select! {
        biased;
        () = job.until(|now| now.answer.is_some() || is_enough(now)) => {}
        () = request.cancel.cancelled() => {}
        () = sleep_until(deadline) => {}
        () = report => {}
    }
    let Progress { text, answer, .. } = job.progress.borrow().clone();
    answer.unwrap_or_else(|| {
        Ok(json!({
            "id": job.id(),
            "state": State::Running,
            "progress": text,
            "guidance": "It goes on. Call `wait` with this id for the result, or `cancel`.",
        }))
    })
}
