//! One run of a DSH agent, from its start to its end.

use std::ops::ControlFlow;
use std::pin::pin;
use std::time::Duration;

use async_trait::async_trait;
use dsh_evidence::record::{Failure, FailureKind};
use serde_json::json;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::conversation::{Conversation, Line, absolute};
use super::helper::Helper;
use super::install::START_LIMIT;
use super::profile::{Base, Profile, Purpose};
use super::sandbox;
use crate::keys::Keys;
use crate::process::clock::sleep;
use crate::{Access, Agent, EventSink, Finished, Route, Task};

/// The time that DSH gets to close its log and exit, after a task and after being stopped.
const EXIT_LIMIT: Duration = Duration::from_secs(20);
const STOP_LIMIT: Duration = Duration::from_secs(4);
const WEB_PLUGINS: &str = "this agent ran with the plugins of your DSH Web profile and was given the repository's AGENTS.md; \
                           its tools only read the workspace, but what those plugins do is not confined";

pub(super) struct DshAgent {
    pub profile: Profile,
    pub route: Route,
    pub preset: Option<String>,
    /// Keeps DSH's own permissions, as a chat does.
    pub is_chat: bool,
}

#[async_trait]
impl Agent for DshAgent {
    fn route(&self) -> Option<String> {
        Some(self.route.price_key())
    }

    fn secrets(&self) -> Vec<String> {
        Keys::of(&self.profile.dsh.environment).into_values()
    }

    async fn run(&self, task: Task, events: EventSink) -> Finished {
        let mode = sandbox::mode(task.access, &self.profile.dsh.environment);
        let files = (task.access == Access::ReadOnly).then(|| {
            json!({ "hidden": [self.profile.dsh.user.home.to_string_lossy()], "shown": [absolute(&task.root)] })
        });
        let helper = Helper::unattended(json!({
            "mode": (!self.is_chat).then_some(mode),
            "root": absolute(&task.root),
            "folder": absolute(&task.folder),
            "preset": self.preset,
            "instructions": task.instructions,
            "maxSteps": task.limits.max_steps,
            "files": files,
            "commands": null,
            "web": true,
        }));
        let (_home, process) = match self
            .profile
            .lay_out(Purpose::Task, task.access, helper)
            .await
        {
            Ok(laid_out) => laid_out,
            Err(error) => return Finished::failed(FailureKind::Start, error.to_string()),
        };

        let (sender, receiver) = mpsc::unbounded_channel();
        let line = Line::new(sender);
        let mut conversation = Conversation::open(&line, &self.route, &task, events);
        let kill = CancellationToken::new();
        let (output, stopped) = {
            let process = process
                .env("DSH_PERMISSION_MODE", mode)
                .stdin_from(receiver);
            let mut running = pin!(process.run_lines(&kill, |message| {
                conversation.hear(message);
                ControlFlow::Continue(())
            }));
            let mut stopped = None;
            let output = tokio::select! {
                output = &mut running => output,
                () = wind_down(&task, &line, &mut stopped) => {
                    kill.cancel();
                    running.await
                }
            };
            (output, stopped)
        };

        let mut finished = match output {
            Ok(output) => conversation.finish(stopped, &output),
            Err(error) => Finished::failed(
                FailureKind::Start,
                format!("cannot run {}: {error}", self.profile.dsh.program.display()),
            ),
        };
        if task.access == Access::ReadOnly && matches!(self.profile.base, Base::Web { .. }) {
            finished.warnings.push(WEB_PLUGINS.into());
        }
        finished
    }
}

/// Completes when DSH has had its chance to exit by itself, noting why it was stopped, if it was.
///
/// A signal would leave the turn open in the log, so DSH is asked to shut down first.
async fn wind_down(task: &Task, line: &Line, stopped: &mut Option<Failure>) {
    let never_started = async {
        sleep(START_LIMIT).await;
        if line.started.is_cancelled() {
            std::future::pending().await
        }
    };
    *stopped = Some(tokio::select! {
        biased;
        () = line.closed.cancelled() => return sleep(EXIT_LIMIT).await,
        () = task.cancel.cancelled() => Task::cancelled(),
        () = sleep(task.limits.timeout) => task.timed_out(),
        () = never_started => Failure::new(FailureKind::Start, format!("DSH did not start within {}", humantime::format_duration(START_LIMIT))),
    });
    line.close();
    if line.started.is_cancelled() {
        sleep(STOP_LIMIT).await;
    }
}
