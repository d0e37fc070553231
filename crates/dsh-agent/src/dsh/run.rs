//! One run of a DSH agent, from its start to its end.

use std::ops::ControlFlow;
use std::pin::pin;
use std::time::Duration;

use async_trait::async_trait;
use dsh_evidence::record::{Confined, Failure, FailureKind};
use dsh_sandbox::{Backend, User};
use dsh_words::{CaveatFact, Message};
use serde_json::json;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::bounds::texts;
use super::conversation::{Conversation, Input, absolute};
use super::helper::Helper;
use super::install::START_LIMIT;
use super::loans::has_sign_in;
use super::profile::{Base, Profile, Purpose, Start};
use super::sandbox::{Confiner, MODE_VARIABLE, Sandbox};
use crate::keys::Keys;
use crate::process::clock::sleep;
use crate::{Access, Agent, Capabilities, EventSink, Finished, Reading, Route, Task, UsageReports};

/// The time that DSH gets to close its log and exit, after a task and after being stopped.
const EXIT_LIMIT: Duration = Duration::from_secs(20);
const STOP_LIMIT: Duration = Duration::from_secs(4);

pub(super) struct DshAgent {
    pub profile: Profile,
    pub route: Route,
    pub preset: Option<String>,
    /// Keeps DSH's own permissions, as a chat does.
    pub is_chat: bool,
    pub own_sandbox: Sandbox,
    /// The rows of the plugin under test.
    pub must_load: Vec<String>,
}

#[async_trait]
impl Agent for DshAgent {
    fn route(&self) -> Option<String> {
        Some(self.route.price_key())
    }

    fn secrets(&self) -> Vec<String> {
        Keys::of(&self.profile.dsh.environment).into_values()
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            enters_sandbox: true,
            reading: Reading::FileTools,
            takes_instructions: true,
            usage: UsageReports::EachRequest,
            session_keeper: Some("dsh"),
            ..Capabilities::default()
        }
    }

    async fn run(&self, task: Task, events: EventSink) -> Finished {
        let confiner = Confiner::of(&task, &self.own_sandbox);
        if self.relies_on_own_sandbox(&task) && self.own_sandbox == Sandbox::Missing {
            let advice = self.own_sandbox.advice().unwrap_or_default();
            return Finished::failed(FailureKind::Start, advice);
        }
        let (_home, mut process) = match self.profile.lay_out(self.start(&task, &confiner)).await {
            Ok(laid_out) => laid_out,
            Err(error) => return Finished::failed(FailureKind::Start, error.to_string()),
        };
        // Even an unconfined sandbox sets the variables that lead to the run's dependencies.
        if let (Confiner::Nothing, Some(sandbox)) = (&confiner, &task.sandbox) {
            process = process.confined(sandbox);
        }

        let (sender, receiver) = mpsc::unbounded_channel();
        let input = Input::new(sender);
        let mut conversation = Conversation::open(&input, &self.route, &task, events);
        let kill = CancellationToken::new();
        let (output, stopped) = {
            let process = process
                .env(MODE_VARIABLE, confiner.mode(task.access))
                .stdin_from(receiver);
            let mut running = pin!(process.run_lines(&kill, |message| {
                conversation.read_line(message);
                ControlFlow::Continue(())
            }));
            let mut stopped = None;
            let output = tokio::select! {
                output = &mut running => output,
                () = wind_down(&task, &input, &mut stopped) => {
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
        finished.confined = match (&confiner, task.access) {
            (Confiner::Ours(_), _) | (_, Access::ReadOnly) => Confined::Fully,
            (Confiner::Own, _) => Confined::WritesOnly,
            (Confiner::Nothing, _) => Confined::No,
        };
        finished
            .warnings
            .extend(self.confinement_warning(&task, &confiner));
        finished
    }
}

impl DshAgent {
    fn relies_on_own_sandbox(&self, task: &Task) -> bool {
        task.sandbox.is_none() && task.access == Access::Write && !self.is_chat
    }

    fn start(&self, task: &Task, confiner: &Confiner) -> Start {
        let mut hidden = task.hidden.clone();
        if task.access == Access::ReadOnly {
            let keys = User::new(self.profile.dsh.environment.iter()).private_paths();
            hidden.extend(keys.into_iter().filter(|path| *path != task.root));
            hidden.push(self.profile.dsh.user.credentials());
        }
        let helper = Helper::unattended(json!({
            "mode": (!self.is_chat).then(|| confiner.mode(task.access)),
            "root": absolute(&task.root),
            "folder": absolute(&task.folder),
            "hidden": texts(hidden),
            "preset": self.preset,
            "mustLoad": self.must_load,
            "instructions": task.instructions,
            "maxSteps": task.limits.max_steps,
        }));
        Start {
            purpose: Purpose::Task,
            access: task.access,
            helper,
            resumes: task.resumes().map(str::to_owned),
            sandbox: match confiner {
                Confiner::Ours(sandbox) => Some(sandbox.clone()),
                Confiner::Own | Confiner::Nothing => None,
            },
        }
    }

    /// What was less confined than a reader would expect.
    fn confinement_warning(&self, task: &Task, confiner: &Confiner) -> Option<Message> {
        let profile = &self.profile;
        match confiner {
            Confiner::Ours(_) if !profile.has_code_under_test() => None,
            Confiner::Ours(sandbox) if *sandbox.backend() == Backend::Seatbelt => {
                Some(CaveatFact::PluginIsFree.into())
            }
            Confiner::Ours(_) => (profile.signs_in && has_sign_in(&profile.dsh.user))
                .then(|| CaveatFact::PluginHasLogins.into()),
            _ if self.relies_on_own_sandbox(task) => self.own_sandbox.advice(),
            _ => (task.access == Access::ReadOnly && matches!(profile.base, Base::Web { .. }))
                .then(|| CaveatFact::RanWithWebPlugins.into()),
        }
    }
}

/// Completes when DSH has had its chance to exit by itself, noting why it was stopped, if it was.
///
/// A signal would leave the turn open in the log, so DSH is asked to shut down first.
async fn wind_down(task: &Task, input: &Input, stopped: &mut Option<Failure>) {
    let never_started = async {
        sleep(START_LIMIT).await;
        if input.started.is_cancelled() {
            std::future::pending().await
        }
    };
    *stopped = Some(tokio::select! {
        biased;
        () = input.closed.cancelled() => return sleep(EXIT_LIMIT).await,
        () = task.cancel.cancelled() => Task::cancelled(),
        () = sleep(task.limits.timeout) => task.timed_out(),
        () = never_started => Failure::new(FailureKind::Start, format!("DSH did not start within {}", humantime::format_duration(START_LIMIT))),
    });
    input.close();
    if input.started.is_cancelled() {
        sleep(STOP_LIMIT).await;
    }
}
