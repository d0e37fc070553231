//! The `cmd:` agent: a shell command that reads the prompt and prints the reply.

use std::io;

use async_trait::async_trait;
use dsh_evidence::event::TurnEnd;
use dsh_evidence::record::{Confined, Failure, FailureKind};
use dsh_evidence::{Event, EventKind};
use dsh_sandbox::{Backend, Sandbox};

use crate::process::{Ending, Output, Process};
use crate::{Access, Agent, Capabilities, Environment, EventSink, Finished, Reading, Task, reader};

const REPLY_LIMIT: usize = 1 << 20;
/// What a shell exits with when a program cannot be executed, or found.
const NOT_STARTED: [i32; 2] = [126, 127];
const UNCONFINED: &str = "this command was not confined: it could read and write whatever you can";

pub(crate) struct CommandAgent {
    pub command: String,
    pub environment: Environment,
}

impl CommandAgent {
    async fn start(&self, task: &Task) -> io::Result<Finished> {
        let is_reader = task.access == Access::ReadOnly;
        let mut scratch = None;
        let mut sandbox = match &task.sandbox {
            Some(sandbox) => sandbox.clone(),
            None if is_reader => {
                let folder = tempfile::Builder::new().prefix("dshx-agent-").tempdir()?;
                reader::sandbox(task, &self.environment, scratch.insert(folder).path())?
            }
            None => Sandbox::new(Backend::Unconfined),
        };
        sandbox.keep_named_in(&self.command);
        for file in &task.hidden {
            sandbox.hide(file);
        }
        let process = Process::shell(&self.command)
            .environment(&self.environment)
            .cwd(&task.folder)
            .stdin(task.prompt.as_bytes())
            .timeout(task.limits.timeout)
            .output_limit(REPLY_LIMIT)
            .confined(&sandbox);
        // A candidate's work is in its files, but a reader's is all in the reply.
        let most = if is_reader { REPLY_LIMIT } else { usize::MAX };
        let output = process.run_within(&task.cancel, most).await?;

        let mut finished = Finished::completed(output.stdout.text().trim_end());
        finished.failure = failure(&output, task);
        if let Some(failure) = finished.failure.as_mut().filter(|_| is_reader)
            && let Some(way_out) = reader::way_out(&sandbox, task, &failure.message)
        {
            failure.message = format!("{}\n{way_out}", failure.message).into();
        }
        if *sandbox.backend() != Backend::Unconfined {
            finished.confined = Confined::Fully;
        } else if is_reader {
            finished.warnings.push(UNCONFINED.into());
        }
        Ok(finished)
    }
}

#[async_trait]
impl Agent for CommandAgent {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            enters_sandbox: true,
            reading: Reading::Program,
            ..Capabilities::default()
        }
    }

    async fn run(&self, task: Task, events: EventSink) -> Finished {
        events(Event::now(EventKind::TurnStart));
        let finished = self.start(&task).await.unwrap_or_else(|error| {
            let message = format!("cannot start the command: {error}");
            Finished::failed(FailureKind::Start, message)
        });
        let mut end = TurnEnd::default();
        end.reason = match finished.failure.as_ref().map(|failure| failure.kind) {
            None => "completed",
            Some(FailureKind::Timeout | FailureKind::Cancelled) => "aborted",
            Some(_) => "error",
        }
        .into();
        events(Event::now(EventKind::TurnEnd(end)));
        finished
    }
}

fn failure(output: &Output, task: &Task) -> Option<Failure> {
    match output.ending {
        Ending::Exited(status) if status.success() => None,
        Ending::Exited(status) => {
            let started = !status
                .code()
                .is_some_and(|code| NOT_STARTED.contains(&code));
            let kind = if started {
                FailureKind::Agent
            } else {
                FailureKind::Start
            };
            let message = format!(
                "the command failed ({status})\n{}",
                output.stderr.last_lines(10)
            );
            Some(Failure::new(kind, message.trim_end()))
        }
        Ending::TimedOut => Some(task.timed_out()),
        Ending::Cancelled => Some(Task::cancelled()),
        Ending::Stopped => Some(Task::overflowed("the command", REPLY_LIMIT >> 20)),
    }
}
