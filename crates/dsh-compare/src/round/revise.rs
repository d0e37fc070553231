//! Further turns of agents: a follow-up, or another try for those that could not work.

use std::path::Path;
use std::sync::Arc;

use dsh_agent::{Access, Agent, CancellationToken, Spec};
use dsh_evidence::record::{CheckStatus, Failure, FailureKind, Outcome, Round, Run, State, Turn};
use dsh_evidence::store::Entry;
use dsh_evidence::text;
use dsh_words::{Message, RevisionFact};

use super::live::{Action, Launch, Step};
use super::plan::Plan;
use super::reopen::Reopened;
use super::start::{stopped, try_base};
use super::story::Story;
use super::turns::Sequel;
use super::{LiveRound, Reopen, pin_of, validate_prompt};
use crate::archive::{commit_id, turn_named};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::judge::Judge;
use crate::runner::{Conversation, Job, Observer, Runner, Shelf, TurnSetup};
use crate::secrets::is_masked;
use crate::{Overrides, Project};

/// An agent that gave up sooner, having done nothing, crashed at its start.
const CRASH_WITHIN_MS: u64 = 5_000;

/// A further request to some of a round's candidates.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FollowUp {
    /// Their labels. With `a@2`, a goes on from the work of its second turn.
    pub labels: Vec<String>,
    /// What each is asked.
    pub prompt: String,
    /// The agent that takes their work over.
    pub agent: Option<Spec>,
}

impl FollowUp {
    /// To each candidate's own agent.
    pub fn new(labels: Vec<String>, prompt: impl Into<String>) -> Self {
        Self {
            labels,
            prompt: prompt.into(),
            agent: None,
        }
    }
}

/// One turn to take.
struct Order {
    index: usize,
    spec: Spec,
    /// The follow-up, and the number of the turn that it goes on from. Without it, the round's
    /// request is run again from the base.
    follow_up: Option<(String, usize)>,
}

/// Whether a candidate's last turn was lost to something else than its agent's own work, such as a
/// refused key, a stop or a crash.
pub fn could_not_work(run: &Run) -> bool {
    let Some(last) = run.turns.last() else {
        return false;
    };
    let is_only_result = run.standing_turn() == run.turns.len();
    let failure = last
        .failure
        .as_ref()
        .or(run.failure.as_ref().filter(|_| is_only_result));
    let did_nothing = run.reply.is_empty()
        && run.changes.files == 0
        && last.metrics.tool_calls.unwrap_or(0) == 0
        && last.metrics.wall_ms.is_none_or(|ms| ms < CRASH_WITHIN_MS);
    failure.is_some_and(|Failure { kind, .. }| {
        kind.is_infrastructure() || (*kind == FailureKind::Agent && did_nothing)
    })
}

/// Whether [`Engine::resume`] has anything to do for this round.
pub fn can_resume(round: &Round) -> bool {
    let is_open =
        |run: &Run| could_not_work(run) || (lacks_check(round, run) && !run.has_unchecked_edits());
    !matches!(round.header.state, State::Running | State::Discarded)
        && round.candidates.iter().any(is_open)
}

fn lacks_check(round: &Round, run: &Run) -> bool {
    round.procedure.check.is_some()
        && run.outcome == Some(Outcome::Completed)
        && run.check.status == CheckStatus::NotRun
        && run.grade.is_none()
}

impl Engine {
    /// Sends a follow-up. Each candidate goes on from its own work and, if it can, in its own session.
    ///
    /// The engine's factory must use [`Archive::round_model`](crate::Archive::round_model).
    pub async fn revise(&self, request: Reopen, follow_up: FollowUp) -> Result<LiveRound> {
        validate_prompt(&follow_up.prompt)?;
        let prepare = |reopened: Reopened| async {
            let orders = orders_of(&follow_up, &reopened.round)?;
            self.prepare_turns(reopened, orders, &request).await
        };
        self.take_up(&request.id, prepare).await
    }

    /// Runs again the turns that [could not work](could_not_work), and the checks that did not run.
    pub async fn resume(&self, request: Reopen) -> Result<LiveRound> {
        let prepare = |reopened: Reopened| async {
            let orders = orders_to_resume(&reopened.round)?;
            self.prepare_turns(reopened, orders, &request).await
        };
        self.take_up(&request.id, prepare).await
    }

    async fn prepare_turns(
        &self,
        reopened: Reopened,
        orders: Vec<Order>,
        request: &Reopen,
    ) -> Result<Launch> {
        let Reopened {
            lock,
            mut round,
            plan,
        } = reopened;
        let cancel = request.cancel.child_token();
        let overrides = Overrides {
            project: Project::default(),
            ..request.overrides.clone()
        };
        let procedure = overrides.on_top_of(&round.procedure)?;
        round.procedure.max_cost_usd = procedure.max_cost_usd;
        round.procedure.timeout_ms = procedure.timeout_ms;
        round.procedure.force = procedure.force;
        let agents = self.agents_for(&orders, &mut round, &cancel).await?;
        // A judge that cannot run is no reason to refuse the work.
        let judge = match plan.judge() {
            Some(spec) => {
                let prepared = Judge::prepare(self, spec).await;
                prepared
                    .inspect_err(|it| warn(&mut round, it.message()))
                    .ok()
            }
            None => None,
        };
        let runner = self.runner_for(&round, &plan, procedure, &agents).await?;
        try_base(&runner, &mut round, &cancel).await?;

        let mut steps = Vec::new();
        for index in 0..round.candidates.len() {
            if !lacks_check(&round, &round.candidates[index]) {
                continue;
            }
            if orders.iter().any(|order| order.index == index) {
                // Its agent is to hear how the check ends on the user's edits.
                let unseen: Observer = Arc::new(|_| {});
                runner
                    .check_again(&mut round.candidates[index], &cancel, &unseen)
                    .await;
            } else {
                let action = Action::Check;
                steps.push(Step { index, action });
            }
        }
        if cancel.is_cancelled() {
            return Err(stopped());
        }
        if is_masked(&round.prompt) && orders.iter().any(|order| order.follow_up.is_none()) {
            warn(&mut round, RevisionFact::PromptHeldSecret.into());
        }
        for (order, agent) in orders.iter().zip(agents) {
            let turn = Brief {
                entry: lock.entry(),
                round: &round,
                plan: &plan,
                runner: &runner,
            };
            steps.push(turn.step(order, agent, cancel.child_token())?);
        }
        Ok(Launch {
            lock,
            round,
            runner,
            steps,
            rechecked: None,
            cross_tests: plan.cross_tests,
            judge,
            cancel,
        })
    }

    /// Refuses an agent that cannot run, or whose turns have used up the cap.
    async fn agents_for(
        &self,
        orders: &[Order],
        round: &mut Round,
        cancel: &CancellationToken,
    ) -> Result<Vec<Arc<dyn Agent>>> {
        let cap = round.procedure.max_cost_usd;
        for run in orders.iter().map(|order| &round.candidates[order.index]) {
            if let Some((spent, cap)) = spent_usd(run).zip(cap).filter(|(spent, cap)| spent >= cap)
            {
                return Err(Error::refused(RevisionFact::CapSpent {
                    label: run.label.clone(),
                    spent: text::money(spent),
                    cap: text::money(cap),
                }));
            }
        }
        let specs: Vec<Spec> = orders.iter().map(|order| order.spec.clone()).collect();
        let prepared = cancel.run_until_cancelled(self.agents.prepare(&specs, Access::Write));
        let prepared = prepared.await.ok_or_else(stopped)??;
        for (spec, agent) in specs.iter().zip(&prepared.agents).filter(|_| cap.is_some()) {
            self.require_price(spec, agent.as_ref())?;
        }
        for warning in prepared.warnings {
            warn(round, warning);
        }
        Ok(prepared.agents)
    }
}

fn warn(round: &mut Round, warning: Message) {
    if !round.warnings.contains(&warning) {
        round.warnings.push(warning);
    }
}

fn spent_usd(run: &Run) -> Option<f64> {
    let costs = run.turns.iter().filter_map(|turn| turn.metrics.cost_usd);
    costs.reduce(|sum, usd| sum + usd)
}

fn orders_of(follow_up: &FollowUp, round: &Round) -> Result<Vec<Order>> {
    let mut orders: Vec<Order> = Vec::new();
    for name in &follow_up.labels {
        let (index, from) = turn_named(round, name.trim())?;
        let run = &round.candidates[index];
        if orders.iter().any(|order| order.index == index) {
            let label = run.label.clone();
            return Err(Error::invalid(RevisionFact::NamedTwice { label }));
        }
        let spec = match &follow_up.agent {
            Some(spec) => spec.clone(),
            None => stored_spec(round, run, &run.agent)?,
        };
        let follow_up = Some((follow_up.prompt.clone(), from));
        orders.push(Order {
            index,
            spec,
            follow_up,
        });
    }
    if orders.is_empty() {
        return Err(Error::invalid(RevisionFact::NobodyNamed));
    }
    Ok(orders)
}

fn orders_to_resume(round: &Round) -> Result<Vec<Order>> {
    let mut orders = Vec::new();
    for (index, run) in round.candidates.iter().enumerate() {
        if let Some(Turn { agent, prompt, .. }) = run.turns.last().filter(|_| could_not_work(run)) {
            orders.push(Order {
                index,
                spec: stored_spec(round, run, agent.as_ref().unwrap_or(&run.agent))?,
                follow_up: prompt.clone().map(|prompt| (prompt, run.standing_turn())),
            });
        }
    }
    if orders.is_empty() && !round.candidates.iter().any(|run| lacks_check(round, run)) {
        let id = round.header.id.clone();
        return Err(Error::refused(RevisionFact::NothingToResume { id }));
    }
    Ok(orders)
}

fn stored_spec(round: &Round, run: &Run, stored: &str) -> Result<Spec> {
    if is_masked(stored) {
        let label = run.label.clone();
        return Err(Error::refused(RevisionFact::AgentHeldSecret { label }));
    }
    let spec = stored
        .parse()
        .map_err(|error| Error::Refused(Message::verbatim(error)))?;
    Ok(match spec {
        // It was named from the round's folder, and the user may be in another now.
        Spec::Patch(file) if !file.exists() && !file.starts_with("~") => Spec::Patch(
            Path::new(&round.header.repository)
                .join(&round.folder)
                .join(file),
        ),
        other => other,
    })
}

/// What all the turns that begin together are made from.
struct Brief<'a> {
    entry: &'a Entry,
    round: &'a Round,
    plan: &'a Plan,
    runner: &'a Runner,
}

impl Brief<'_> {
    fn step(
        &self,
        order: &Order,
        agent: Arc<dyn Agent>,
        cancel: CancellationToken,
    ) -> Result<Step> {
        let (earlier, redactor) = (&self.round.candidates[order.index], self.runner.redactor());
        let (number, spec) = (earlier.turns.len() + 1, order.spec.to_string());
        let mut run = Run {
            label: earlier.label.clone(),
            identity: dsh_agent::identity(&order.spec, agent.as_ref()),
            agent: spec,
            ..Run::default()
        };
        run.mask_agent(&redactor);
        let mut conversation = Conversation {
            shelf: Shelf::of(self.entry, &run.label, &run.agent),
            turn: number,
            earlier: None,
        };
        let (prompt, from) = match &order.follow_up {
            None => (
                format!("{}{}", self.plan.background, self.round.prompt),
                None,
            ),
            Some((follow_up, from)) => {
                let story = Story {
                    round: self.round,
                    background: &self.plan.background,
                    run: earlier,
                    from: *from,
                    follow_up,
                    repository: self.runner.ground().base.repository(),
                    redactor: &redactor,
                };
                let session = conversation.shelf.latest();
                conversation.earlier = session.map(|(session, seen)| (session, story.since(seen)));
                let capture = earlier.turn(*from).and_then(|turn| turn.capture.as_deref());
                (story.whole(), capture.map(commit_id).transpose()?)
            }
        };
        let job = Job {
            run,
            agent,
            prompt,
            pin: pin_of(earlier, number),
            cancel,
            turn: TurnSetup {
                from,
                spent_usd: spent_usd(earlier),
                conversation: Some(conversation),
            },
        };
        let sequel = Sequel {
            earlier: earlier.clone(),
            prompt: order
                .follow_up
                .as_ref()
                .map(|(it, _)| redactor.mask(it).into_owned()),
        };
        Ok(Step {
            index: order.index,
            action: Action::Work(Box::new(job), Some(Box::new(sequel))),
        })
    }
}
