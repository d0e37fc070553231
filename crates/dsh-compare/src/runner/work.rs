//! The agent's own stage: its events become live figures, and its cap is enforced.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use dsh_agent::{Access, Task};
use dsh_evidence::event::now_ms;
use dsh_evidence::record::{Failure, FailureKind, Outcome, Phase, Run};
use dsh_evidence::{Event, Meter, Timeline, text};
use dsh_worktree::Tree;

use super::{Job, Observer, Runner, lock};

const MAX_REPLY_BYTES: usize = 60_000;
const MAX_FAILURE_BYTES: usize = 4_000;

const INSTRUCTIONS: &str = "You work in a private copy of the user's repository. Make and test \
your changes in place, and leave them uncommitted; create no branches or worktrees. Nobody can \
answer a question or grant an approval. End with a short summary of what you changed.";

struct Progress {
    run: Run,
    meter: Meter,
    timeline: Timeline,
    passed_cap: bool,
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
    }
}

impl Runner {
    pub(super) async fn work(&self, job: &mut Job, tree: &Tree, observer: &Observer) {
        let started_ms = now_ms();
        job.run.phase = Phase::Running;
        observer(&job.run);

        let redactor = self.redactor();
        let task = self.task(job, tree);
        let cap = self.procedure.max_cost_usd;
        let progress = Arc::new(Mutex::new(Progress {
            run: job.run.clone(),
            meter: Meter::new(self.engine.prices.clone()),
            timeline: Timeline::new(redactor.clone()),
            passed_cap: false,
        }));
        let sink = {
            let (progress, observer, stop) =
                (progress.clone(), observer.clone(), task.cancel.clone());
            move |event: Event| {
                let mut progress = lock(&progress);
                progress.push(&event);
                if cap.is_some_and(|cap| progress.meter.known_cost_usd() > cap) {
                    progress.passed_cap = true;
                    stop.cancel();
                }
                observer(&progress.run);
            }
        };
        let mut finished = job.agent.run(task, Arc::new(sink)).await;

        let progress = lock(&progress);
        if let (true, Some(cap)) = (progress.passed_cap, cap) {
            let message = format!("stopped after passing --max-cost {}", text::money(cap));
            finished.failure = Some(Failure::new(FailureKind::Budget, message));
        }
        let run = &mut job.run;
        *run = progress.run.clone();
        run.outcome = Some(finished.outcome());
        let began_ms = *run.started_ms.get_or_insert(started_ms);
        // Events end where an agent began to hang, but its time went on.
        if run.outcome != Some(Outcome::Completed) || run.metrics.wall_ms.is_none() {
            run.metrics.wall_ms = Some(now_ms().saturating_sub(began_ms));
        }
        run.metrics.cost_usd = run.metrics.cost_usd.or(finished.cost_usd);
        run.reply = text::ends(&redactor, finished.reply.trim_end(), MAX_REPLY_BYTES);
        run.failure = finished.failure.map(|failure| {
            Failure::new(
                failure.kind,
                text::ends(&redactor, &failure.message, MAX_FAILURE_BYTES),
            )
        });
        run.model = finished.model;
        run.session_ids = finished.session_ids;
        run.warnings.extend(
            finished
                .warnings
                .iter()
                .map(|warning| redactor.mask(warning).into()),
        );
    }

    fn task(&self, job: &Job, tree: &Tree) -> Task {
        let mut task = Task::new(tree.folder(), &job.prompt, Access::Write);
        task.root = tree.root().to_owned();
        task.label = job.run.label.clone();
        task.instructions = Some(INSTRUCTIONS.to_owned());
        task.limits.timeout = Duration::from_millis(self.procedure.timeout_ms);
        task.limits.max_cost_usd = self.procedure.max_cost_usd;
        task.prices.clone_from(&self.engine.prices);
        task.cancel = job.cancel.child_token();
        task
    }
}
