//! The agent's own stage: its events become live figures, and its cap is enforced.

use std::sync::Arc;
use std::time::Duration;

use dsh_agent::process::clock::Stopwatch;
use dsh_agent::{Access, Budget, Task};
use dsh_evidence::event::now_ms;
use dsh_evidence::record::{Failure, FailureKind, Notice, Outcome, Phase, Run};
use dsh_evidence::redact::Redactor;
use dsh_evidence::{Event, EventKind, Meter, Timeline, text};
use dsh_sandbox::Sandbox;
use dsh_words::{GeneralFact, Message, RoundFact};
use parking_lot::Mutex;

use super::{Job, Observer, Runner};
use crate::site::{Site, blame};

const MAX_REPLY_BYTES: usize = 60_000;
const MAX_FAILURE_BYTES: usize = 4_000;
const MAX_BLAMES: usize = 3;

const INSTRUCTIONS: &str = "You work in a private copy of the user's repository. Make and test \
your changes in place, and leave them uncommitted; create no branches or worktrees. Nobody can \
answer a question or grant an approval. End with a short summary of what you changed.";

struct Progress {
    run: Run,
    meter: Meter,
    timeline: Timeline,
    sandbox: Sandbox,
    redactor: Redactor,
    blames: Vec<Notice>,
}

impl Progress {
    fn push(&mut self, event: &Event) {
        // The seconds that a harness takes to boot are not the agent's.
        self.run.started_ms.get_or_insert_with(now_ms);
        self.meter.push(event);
        self.timeline.push(event);
        self.run.metrics = self.meter.metrics();
        self.timeline.spans().clone_into(&mut self.run.timeline);
        self.run.timeline_omitted = self.timeline.omitted();
        if let EventKind::ToolResult(result) = &event.kind
            && (result.is_error || result.command_failed)
        {
            self.note_failure(&result.output);
        }
    }

    fn note_failure(&mut self, output: &str) {
        if self.blames.len() < MAX_BLAMES {
            let found = blame(&self.sandbox, &self.redactor.mask(output));
            self.blames
                .extend(found.filter(|it| !self.blames.contains(it)));
        }
    }
}

impl Runner {
    #[tracing::instrument(skip_all)]
    pub(super) async fn work(&self, job: &mut Job, site: &Site, observer: &Observer) {
        let started_ms = now_ms();
        job.run.phase = Phase::Running;
        observer(&job.run);

        let redactor = self.redactor();
        let (conditions, era) = (&self.ground.conditions, self.ground.era);
        let mut sandbox = site.sandbox.clone();
        sandbox.set_network(conditions.agent_network(era));
        let task = self.task(job, site, sandbox.clone());
        let budget = Budget::new(self.procedure.max_cost_usd, job.turn.spent_usd, |cap| {
            let cap = text::money(cap);
            Failure::new(FailureKind::Budget, RoundFact::PassedCostCap { cap })
        });
        let progress = Arc::new(Mutex::new(Progress {
            run: job.run.clone(),
            meter: Meter::new(self.engine.prices.clone()),
            timeline: Timeline::new(redactor.clone()),
            sandbox,
            redactor: redactor.clone(),
            blames: Vec::new(),
        }));
        let sink = {
            let (progress, observer) = (progress.clone(), observer.clone());
            move |event: Event| {
                let mut progress = progress.lock();
                progress.push(&event);
                observer(&progress.run);
            }
        };
        let stopwatch = Stopwatch::start();
        let agent = budget.bind(job.agent.clone());
        let conversation = job.turn.conversation.as_ref();
        let (mut finished, remarks) = self
            .converse(agent.as_ref(), task, Arc::new(sink), conversation)
            .await;

        let mut progress = progress.lock();
        if let Some(failure) = &mut finished.failure {
            progress.note_failure(&failure.message);
            // A pause breaks the agent's own time limits, and sleep can leave it on a dead connection.
            if (stopwatch.was_paused() && failure.kind == FailureKind::Agent)
                || (stopwatch.has_slept() && failure.kind == FailureKind::Timeout)
            {
                failure.kind = FailureKind::Harness;
                failure.message = Message::from(GeneralFact::WithDetail {
                    cause: failure.message.clone(),
                    detail: RoundFact::FailedAfterPause.into(),
                });
            }
        }
        let run = &mut job.run;
        *run = progress.run.clone();
        run.outcome = Some(finished.outcome());
        let began_ms = *run.started_ms.get_or_insert(started_ms);
        // Events end where an agent began to hang, but its time went on.
        if run.outcome != Some(Outcome::Completed) || run.metrics.wall_ms.is_none() {
            run.metrics.wall_ms = Some(now_ms().saturating_sub(began_ms));
        }
        if stopwatch.was_paused() {
            run.metrics.wall_ms = None;
        }
        run.metrics.cost_usd = run.metrics.cost_usd.or(finished.cost_usd);
        run.reply = text::ends(&redactor, finished.reply.trim_end(), MAX_REPLY_BYTES);
        run.failure = finished.failure.map(|failure| {
            Failure::new(
                failure.kind,
                failure
                    .message
                    .edited(&|text| text::ends(&redactor, text, MAX_FAILURE_BYTES)),
            )
        });
        let mut confinement = conditions.confinement(era, finished.confined, site.is_mounted());
        confinement.network |= finished.kept_network;
        run.confinement = Some(confinement);
        run.notices.extend(finished.notices);
        run.notices.append(&mut progress.blames);
        run.model = finished.model;
        self.note_terms(
            run,
            job.agent.as_ref(),
            progress.run.metrics.cost_usd.is_some(),
        );
        let warnings = remarks.iter().chain(&finished.warnings);
        run.warnings
            .extend(warnings.map(|it| redactor.mask_message(it)));
        run.session_ids = finished.session_ids;
    }

    fn task(&self, job: &Job, site: &Site, sandbox: Sandbox) -> Task {
        let mut task = Task::new(&site.folder, &job.prompt, Access::Write);
        task.root.clone_from(&site.root);
        task.sandbox = Some(sandbox);
        task.label = job.run.label.clone();
        task.instructions = Some(INSTRUCTIONS.to_owned());
        task.limits.timeout = Duration::from_millis(self.procedure.timeout_ms);
        task.prices.clone_from(&self.engine.prices);
        task.cancel = job.cancel.child_token();
        task
    }
}
