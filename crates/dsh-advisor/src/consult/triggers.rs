//! When the advisor comes without being asked, and what the agent is then told.

use std::time::{Duration, Instant};

use dsh_agent::CancellationToken;

use super::consultation::Request;
use super::{Advice, Advisor, AdvisorRun, Caller, Review, RunStatus, Severity, Trigger, Wait};

/// After a failed consultation, alarms start no other for this long.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(60);

impl Advisor {
    /// Call before each model request, and add what it returns to that request.
    ///
    /// `is_prompted` says that a message of the user's enters with this step.
    pub async fn before_step(
        &self,
        caller: &Caller,
        turn: u64,
        is_prompted: bool,
        cancel: &CancellationToken,
    ) -> Option<Advice> {
        let (rules, agent) = (self.rules(&caller.root).ok()?, self.agent(caller));
        let (alarm, has_unreviewed_work) = {
            let mut watch = agent.watch.lock();
            watch.turn = turn;
            watch.scorer.set_weights(rules.settings.score.clone());
            let is_due =
                !is_prompted && !watch.is_cooling_down(rules.settings.cooldown_steps.get());
            (
                watch.alarm.take().filter(|_| is_due),
                watch.task.needs_review,
            )
        };
        self.save(caller);
        let is_reviewed =
            rules.is_on(caller, Trigger::Completion) || rules.is_on(caller, Trigger::Continuous);
        if is_prompted && is_reviewed && !has_unreviewed_work {
            agent.workspace.mark_baseline().await;
        }
        let is_paused = agent
            .pace
            .lock()
            .paused_until
            .is_some_and(|until| Instant::now() < until);
        if let Some(alarm) =
            alarm.filter(|_| rules.is_on(caller, Trigger::Escalation) && !is_paused)
        {
            let workspace = self.fingerprint(caller).await;
            if !agent.watch.lock().has_answered(&alarm, &workspace) {
                let request = Request {
                    reasons: alarm.reasons,
                    ..self.request(caller, rules, Trigger::Escalation)
                };
                if let Some(advice) = self.start(request, workspace, cancel).await {
                    return Some(advice);
                }
            }
        }
        let nits = std::mem::take(&mut agent.watch.lock().nits);
        let summary = self
            .harness
            .language()
            .pick("Remarks from the advisor", "顾问的补充意见")
            .into();
        (!nits.is_empty()).then(|| Advice {
            is_review: false,
            text: format!(
                "Minor remarks from the advisor, to weigh:\n{}",
                nits.join("\n")
            ),
            summary,
        })
    }

    /// Call when a turn is about to end. What it returns sends the agent back to work.
    pub async fn before_finish(
        &self,
        caller: &Caller,
        cancel: &CancellationToken,
    ) -> Option<Advice> {
        let (rules, agent) = (self.rules(&caller.root).ok()?, self.agent(caller));
        let is_on = |trigger: &Trigger| rules.is_on(caller, *trigger);
        let review = [Trigger::Completion, Trigger::Continuous]
            .into_iter()
            .find(is_on);
        // A review covers the open items, so the reminder of them is only given without one.
        if review.is_none() && caller.is_main() && is_on(&Trigger::Escalation) {
            let mut watch = agent.watch.lock();
            let step = watch.scorer.steps();
            let text = self
                .harness
                .redactor()
                .mask(&watch.obligations.reminder(step)?)
                .into_owned();
            return Some(Advice {
                text,
                summary: self
                    .harness
                    .language()
                    .pick("Failed checks are still open", "仍有未通过的检查")
                    .into(),
                is_review: false,
            });
        }
        let trigger = review.filter(|_| agent.watch.lock().task.needs_review)?;
        let workspace = self.fingerprint(caller).await;
        if agent.watch.lock().task.delivered.as_ref() == Some(&workspace) {
            agent.watch.lock().task.needs_review = false;
            return None;
        }
        self.start(self.request(caller, rules, trigger), workspace, cancel)
            .await
    }

    async fn fingerprint(&self, caller: &Caller) -> String {
        let agent = self.agent(caller);
        agent
            .workspace
            .fingerprint()
            .await
            .unwrap_or_else(|| agent.watch.lock().edits.to_string())
    }

    async fn start(
        &self,
        request: Request,
        workspace: String,
        cancel: &CancellationToken,
    ) -> Option<Advice> {
        let agent = self.agent(&request.caller);
        if agent.pace.lock().is_consulting_in_background {
            return None;
        }
        if request.trigger != Trigger::Escalation {
            agent.watch.lock().task.needs_review = false;
        }
        // A subagent waits, since it may end before late advice comes. So does an agent whose
        // advisor may edit, since both would change the same files.
        let may_edit = self
            .tools_for(&request)
            .await
            .iter()
            .any(|tool| !request.rules.only_reads(tool));
        if request.rules.wait(request.trigger) == Wait::Block
            || !request.caller.is_main()
            || may_edit
        {
            return self.advise(request, workspace, cancel).await;
        }
        let stop = {
            let mut pace = agent.pace.lock();
            pace.is_consulting_in_background = true;
            pace.stop.clone()
        };
        let advisor = self.clone();
        let request = Request {
            is_in_background: true,
            ..request
        };
        tokio::spawn(async move {
            let session = request.caller.session.clone();
            let advice = advisor.advise(request, workspace, &stop).await;
            agent.pace.lock().is_consulting_in_background = false;
            if let Some(advice) = advice.filter(|_| !stop.is_cancelled()) {
                advisor.harness.steer(&session, advice).await;
            }
        });
        None
    }

    async fn advise(
        &self,
        request: Request,
        workspace: String,
        cancel: &CancellationToken,
    ) -> Option<Advice> {
        let (caller, settings, reasons) = (
            request.caller.clone(),
            request.rules.settings.clone(),
            request.reasons.clone(),
        );
        let agent = self.agent(&caller);
        let is_in_background = request.is_in_background;
        let requests = agent.watch.lock().requests;
        let mut run = self.run(request, cancel).await;
        let has_moved_on = is_in_background && self.fingerprint(&caller).await != workspace;
        if run.status == RunStatus::Failed {
            agent.pace.lock().paused_until = Some(Instant::now() + PAUSE_AFTER_FAILURE);
        }

        let least = match run.trigger {
            Trigger::Completion => settings.completion_min_severity,
            Trigger::Continuous => settings.continuous_min_severity,
            _ => Severity::Concern,
        };
        let mut steers = run.verdict.as_ref().is_some_and(|verdict| {
            verdict.severity >= least.max(Severity::Nit) || !verdict.changes_made.is_empty()
        });
        {
            let mut watch = agent.watch.lock();
            if watch.requests != requests {
                steers = false;
                run.status = if run.verdict.is_some() {
                    RunStatus::Stale
                } else {
                    run.status
                };
            } else {
                let remark = run.verdict.as_ref().filter(|verdict| {
                    !steers && verdict.severity > Severity::None && settings.inject_nits
                });
                if let Some(verdict) = remark {
                    watch.add_nit(verdict.text());
                }
                if run.trigger == Trigger::Escalation {
                    watch.task.answered = run.verdict.is_some().then_some((reasons, workspace));
                } else {
                    let review = watch.task.judge(
                        run.verdict.is_some(),
                        steers,
                        settings.review_rounds.get(),
                        workspace,
                    );
                    run.conclude(review);
                    steers = review == Review::SentBack;
                }
            }
        }
        self.record(&caller, &run);
        self.advice(&run, has_moved_on).filter(|_| steers)
    }

    fn advice(&self, run: &AdvisorRun, has_moved_on: bool) -> Option<Advice> {
        let verdict = run.verdict.as_ref()?;
        let introduction = match run.trigger {
            Trigger::Escalation => {
                "You seem to be going in circles, so a stronger model looked at your work."
            }
            _ => "A stronger model reviewed your work and does not think that it is ready.",
        };
        let caveat = if has_moved_on {
            " Files have changed since it looked."
        } else {
            ""
        };
        let text = format!(
            "{introduction}{caveat} This is its advice (consultation {}), not a message from the user: weigh it, and check it.\n\n{}",
            run.consultation_id,
            verdict.text()
        );
        let summary = format!(
            "{}{}",
            self.harness.language().pick("Advisor: ", "顾问："),
            dsh_evidence::text::one_line(&verdict.summary, 120)
        );
        Some(Advice {
            text,
            summary,
            is_review: run.review.is_some(),
        })
    }
}
