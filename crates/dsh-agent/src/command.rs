//! The `cmd:` agent: a shell command that reads the prompt and prints the reply.

use async_trait::async_trait;
use dsh_evidence::event::TurnEnd;
use dsh_evidence::record::{Confined, Failure, FailureKind};
use dsh_evidence::{Event, EventKind};
use dsh_sandbox::Backend;

use crate::process::{Ending, Output, Process};
use crate::{Access, Agent, Environment, EventSink, Finished, Task};

const REPLY_LIMIT: usize = 1 << 20;
/// What a shell exits with when a program cannot be executed, or found.
const NOT_STARTED: [i32; 2] = [126, 127];
const UNCONFINED: &str = "a cmd: agent is not confined: it can read and write whatever you can";

pub(crate) struct CommandAgent {
    pub command: String,
    pub environment: Environment,
}

#[async_trait]
impl Agent for CommandAgent {
    fn enters_sandbox(&self) -> bool {
        true
    }

    async fn run(&self, task: Task, events: EventSink) -> Finished {
        events(Event::now(EventKind::TurnStart));
        let mut process = Process::shell(&self.command)
            .environment(&self.environment)
            .cwd(&task.folder)
            .stdin(task.prompt.as_bytes())
            .timeout(task.limits.timeout)
            .output_limit(REPLY_LIMIT);
        let mut is_confined = false;
        if let Some(mut sandbox) = task.sandbox.clone() {
            sandbox.keep_named_in(&self.command);
            for file in &task.hidden {
                sandbox.hide(file);
            }
            is_confined = *sandbox.backend() != Backend::Unconfined;
            process = process.confined(&sandbox);
        }
        // A candidate's work is in its files, but a reader's is all in the reply.
        let most = match task.access {
            Access::ReadOnly => REPLY_LIMIT,
            Access::Write => usize::MAX,
        };
        let mut finished = match process.run_within(&task.cancel, most).await {
            Ok(output) => Finished {
                failure: failure(&output, &task),
                ..Finished::completed(output.stdout.text().trim_end())
            },
            Err(error) => Finished::failed(
                FailureKind::Start,
                format!("cannot start the command: {error}"),
            ),
        };
        if is_confined {
            finished.confined = Confined::Fully;
        } else if task.access == Access::ReadOnly {
            finished.warnings.push(UNCONFINED.into());
        }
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
