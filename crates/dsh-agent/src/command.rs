//! The `cmd:` agent: a shell command that reads the prompt and prints the reply.

use std::io;

use async_trait::async_trait;
use dsh_evidence::event::TurnEnd;
use dsh_evidence::record::{Failure, FailureKind};
use dsh_evidence::{Event, EventKind};
use dsh_words::ConsultFact;

use crate::process::{Ending, Output, Process};
use crate::usage_file::UsageFile;
use crate::{Access, Agent, Capabilities, Environment, EventSink, Finished, Reading, Task, reader};

const REPLY_LIMIT: usize = 1 << 20;
/// What a shell exits with when a program cannot be executed, or found.
const NOT_STARTED: [i32; 2] = [126, 127];

pub(crate) struct CommandAgent {
    pub command: String,
    pub environment: Environment,
}

impl CommandAgent {
    async fn start(&self, task: &Task, events: &EventSink) -> io::Result<Finished> {
        let is_reader = task.access == Access::ReadOnly;
        let (mut sandbox, _scratch) = reader::sandbox_of_program(task, &self.environment)?;
        sandbox.keep_named_in(&self.command);
        // Few commands use it, so none is refused for want of a temporary folder.
        let usage = UsageFile::offer(&mut sandbox).ok();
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
        reader::conclude(&mut finished, &sandbox, task);
        if let Some(usage) = usage {
            usage.report(&mut finished, events);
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
        let finished = self.start(&task, &events).await.unwrap_or_else(|error| {
            let cause = reader::message_of(error);
            Finished::failed(
                FailureKind::Start,
                ConsultFact::CannotStartCommand { cause },
            )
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
