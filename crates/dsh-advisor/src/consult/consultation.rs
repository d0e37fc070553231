//! One consultation, from its budget to its verdict.

use std::sync::Arc;

use dsh_agent::{Access, CancellationToken, Route, Session, Task};
use dsh_consult::budget::{BudgetError, Cap, Reservation};
use dsh_evidence::event::now_ms;
use dsh_evidence::{Event, EventKind, Meter, Tokens, text};
use dsh_words::{AdvisorFact, Message};
use parking_lot::Mutex;

use super::case::Case;
use super::policy::Rules;
use super::tools::Question;
use super::turns::{Halt, Spending, ask_for_verdict};
use super::{Advisor, AdvisorRun, AdvisorSetup, AdvisorVerdict, Caller, RunStatus, Trigger, word};
use crate::Reason;

/// The ledger's account for every consultation, and the one for those that agents ask for.
pub(super) const ALL: &str = "all";
pub(super) const MANUAL: &str = "manual";
/// The most model requests of one attempt.
const MAX_STEPS: u32 = 30;

pub(super) struct Request {
    pub caller: Caller,
    pub rules: Rules,
    pub trigger: Trigger,
    pub profile: Option<String>,
    pub question: Option<Question>,
    pub reasons: Vec<Reason>,
    /// The run that it follows up, which pins its route and tools.
    pub follows: Option<AdvisorRun>,
    /// The agent does not wait for it.
    pub is_in_background: bool,
}

impl Advisor {
    pub(super) fn request(&self, caller: &Caller, rules: Rules, trigger: Trigger) -> Request {
        let profile = rules.profile_for(trigger, self.agent(caller).watch.lock().profile.as_ref());
        Request {
            caller: caller.clone(),
            rules,
            trigger,
            profile: profile.map(|profile| profile.value),
            question: None,
            reasons: Vec::new(),
            follows: None,
            is_in_background: false,
        }
    }

    /// Takes from running advisors the tools that the user has turned off. Call it when the
    /// settings change. A tool that was turned on is not granted.
    pub async fn revoke(&self, root: &str) {
        let rules = self.rules(root).ok();
        self.activity
            .revoke_tools(root, |profile, tool| {
                rules
                    .as_ref()
                    .is_some_and(|rules| rules.grants(profile, tool))
            })
            .await;
    }

    pub(super) async fn tools_for(&self, request: &Request) -> Vec<String> {
        let mut tools = request.rules.tools(
            request.profile.as_deref(),
            &self.harness.tools(&request.caller.session).await,
        );
        tools.retain(|tool| {
            request
                .follows
                .as_ref()
                .is_none_or(|earlier| earlier.tools.contains(tool))
        });
        tools
    }

    /// Runs a consultation to its end. The caller completes the run and [records](Self::record) it.
    pub(super) async fn run(&self, request: Request, cancel: &CancellationToken) -> AdvisorRun {
        let Request {
            caller,
            rules,
            follows,
            ..
        } = &request;
        let (agent, redactor) = (self.agent(caller), &self.harness.redactor());
        let route = match follows {
            Some(earlier) => earlier.route.parse().ok(),
            None => rules.route(request.profile.as_deref()).cloned(),
        };
        let tools = self.tools_for(&request).await;
        let (turn, step) = {
            let watch = agent.watch.lock();
            (watch.turn, watch.step.clone())
        };
        // The turn ends without waiting for such a review.
        let is_of_final_answer = request.is_in_background && request.trigger.is_review();
        let mut run = AdvisorRun {
            number: 0,
            consultation_id: follows
                .as_ref()
                .map(|earlier| earlier.consultation_id.clone())
                .unwrap_or_default(),
            session: caller.session.clone(),
            turn,
            step: step.filter(|_| !is_of_final_answer),
            inherited_from: None,
            trigger: request.trigger,
            question: request
                .question
                .as_ref()
                .map(|asked| text::head(redactor, &asked.question, 600)),
            reasons: request
                .reasons
                .iter()
                .map(|reason| reason.masked(redactor))
                .collect(),
            profile: request.profile.clone(),
            route: route.as_ref().map(Route::to_string).unwrap_or_default(),
            tools,
            child_session_id: None,
            started_ms: now_ms(),
            elapsed_ms: None,
            status: RunStatus::Running,
            error: None,
            verdict: None,
            review: None,
            tokens: Tokens::default(),
            cost_usd: None,
        };
        match self
            .run_within_budget(&request, route, &mut run, cancel)
            .await
        {
            Ok(verdict) => (run.status, run.verdict) = (RunStatus::Answered, Some(verdict)),
            Err((status, cause)) => {
                run.status = status;
                run.error = Some(cause.edited(&|cause| text::head(redactor, cause, 600)));
            }
        }
        run.elapsed_ms = Some(now_ms().saturating_sub(run.started_ms));
        if run
            .verdict
            .as_ref()
            .is_some_and(|verdict| !verdict.changes_made.is_empty())
        {
            agent.watch.lock().obligations.reopen();
        }
        run
    }

    /// Stores a finished run.
    pub(super) fn record(&self, caller: &Caller, run: &AdvisorRun) {
        // The advice is paid for and still delivered if its record cannot be kept.
        let _ = self
            .store
            .history(&caller.root)
            .update(|history| history.put(&mut run.clone()));
        self.save(caller);
        self.harness.changed(&caller.root);
    }

    async fn run_within_budget(
        &self,
        request: &Request,
        route: Option<Route>,
        run: &mut AdvisorRun,
        cancel: &CancellationToken,
    ) -> Result<AdvisorVerdict, Halt> {
        let route = route.ok_or((RunStatus::Failed, AdvisorFact::NoRoute.into()))?;
        let (prices, cap) = (self.harness.prices(), request.rules.settings.max_cost_usd);
        if let Some(refusal) = request.rules.settings.unpriced(&route, &prices) {
            return Err((RunStatus::OverBudget, refusal));
        }
        let reservations = self.reserve(request)?;
        let spent = self
            .store
            .ledger()
            .usage(&request.caller.root)
            .ok()
            .and_then(|usage| usage.get(ALL)?.usd);
        let mut meter = Meter::new(prices);
        meter.push(&Event::now(EventKind::Route(route.price_key())));
        let spending = Spending::new(meter, cap, spent);

        let verdict = self
            .run_consultation(request, route, run, &spending, cancel)
            .await;

        let metrics = spending.meter.lock().metrics();
        run.tokens = metrics.tokens;
        run.cost_usd = metrics.cost_usd;
        // A price that lacks one kind of token still counts for the others.
        let known_usd = run
            .cost_usd
            .or(Some(spending.meter.lock().known_cost_usd()).filter(|usd| *usd > 0.0));
        let has_started = spending.has_started();
        for reservation in reservations {
            // If this cannot be written, the call stays counted.
            let _ = if has_started {
                reservation.settle(known_usd)
            } else {
                reservation.refund()
            };
        }
        verdict
    }

    fn reserve(&self, request: &Request) -> Result<Vec<Reservation>, Halt> {
        let (ledger, settings) = (self.store.ledger(), &request.rules.settings);
        let reserve = |account, cap| {
            let reserved = ledger.reserve(&request.caller.root, account, cap);
            reserved.map_err(|error| refusal(account, error))
        };
        let all = reserve(
            ALL,
            Cap {
                calls: Some(settings.max_consultations.get()),
                usd: settings.max_cost_usd,
            },
        )?;
        if request.trigger != Trigger::Manual {
            return Ok(vec![all]);
        }
        let calls = settings.max_manual_consultations.map(|cap| cap.get());
        match reserve(MANUAL, Cap { calls, usd: None }) {
            Ok(manual) => Ok(vec![all, manual]),
            Err(halt) => {
                let _ = all.refund();
                Err(halt)
            }
        }
    }

    /// Starts the advisor, waits until it may run, and asks for its verdict.
    async fn run_consultation(
        &self,
        request: &Request,
        route: Route,
        run: &mut AdvisorRun,
        spending: &Arc<Spending>,
        cancel: &CancellationToken,
    ) -> Result<AdvisorVerdict, Halt> {
        let Request { caller, rules, .. } = request;
        let agent = self.agent(caller);
        let given = Arc::new(Mutex::new(None));
        let (sink, harness) = (given.clone(), self.harness.clone());
        let child = self.harness.advisor(AdvisorSetup {
            parent: caller.session.clone(),
            label: format!(
                "{} ({})",
                self.harness.language().pick("Advisor", "顾问"),
                word(&request.trigger)
            ),
            route,
            tools: run.tools.clone(),
            verdict: Box::new(move |arguments| {
                *sink.lock() = Some(AdvisorVerdict::accept(arguments, &harness.redactor())?);
                Ok("Recorded. End your turn now.".into())
            }),
        });
        let may_edit = run.tools.iter().any(|tool| !rules.only_reads(tool));
        let mut task = Task::new(
            &caller.folder,
            "",
            if may_edit {
                Access::Write
            } else {
                Access::ReadOnly
            },
        );
        child
            .preflight(task.access)
            .await
            .map_err(|cause| (RunStatus::Failed, cause.message()))?;

        let followed = request.follows.as_ref();
        let mut session = match followed.and_then(|earlier| earlier.child_session_id.as_ref()) {
            Some(id) => Session::logged_by(&*child, id),
            None => Session::new(),
        };
        run.child_session_id = Some(session.id().to_owned());
        let earlier = self.store.history(&caller.root).update(|history| {
            history.put(run);
            history.runs.clone()
        });
        let earlier = earlier.map_err(|error| (RunStatus::Failed, error.message()))?;
        let place = self.activity.enter(
            &caller.root,
            run,
            child.clone(),
            may_edit.then(|| caller.folder.clone()),
        );
        self.revoke(&caller.root).await;
        {
            let mut watch = agent.watch.lock();
            watch.consulted_at = Some(watch.scorer.steps());
            watch.profile = watch
                .profile
                .take()
                .filter(|id| rules.allows_profile(id))
                .or(run.profile.clone());
        }
        self.save(caller);
        self.harness.changed(&caller.root);

        let admitted = cancel
            .run_until_cancelled(place.admitted(rules.settings.max_concurrent.get() as usize))
            .await;
        let verdict = match (admitted, self.harness.history(&caller.session).await) {
            (None, _) => Err((RunStatus::Cancelled, AdvisorFact::Stopped.into())),
            (_, Err(cause)) => Err((RunStatus::Failed, cause.into())),
            (_, Ok(events)) => {
                if !rules.settings.allow_secrets {
                    let secrets = agent.workspace.secrets().await;
                    task.hidden = secrets.map_err(|cause| (RunStatus::Failed, cause.into()))?;
                }
                let diff = agent.workspace.diff().await;
                let open_items = agent.watch.lock().obligations.listing();
                let case = Case {
                    run,
                    question: request.question.as_ref(),
                    events: &events,
                    diff: &diff,
                    open_items: &open_items,
                    earlier: &earlier,
                    redactor: &self.harness.redactor(),
                };
                task.prompt = case.packet();
                task.instructions = Some(include_str!("role.md").into());
                task.limits.timeout = rules.timeout().value.duration();
                task.limits.max_steps = Some(MAX_STEPS);
                task.cancel = cancel.child_token();
                task.prices = self.harness.prices();
                let advisor = spending.budget.bind(child);
                ask_for_verdict(&*advisor, &mut session, task, request, spending, &given).await
            }
        };
        run.tools = place.tools();
        if request.follows.is_none() && !spending.has_started() {
            run.child_session_id = None;
        }
        verdict
    }
}

fn refusal(account: &str, error: BudgetError) -> Halt {
    let fact = match error {
        BudgetError::Calls { used, cap } if account == MANUAL => {
            AdvisorFact::OwnCallsUsed { used, cap }
        }
        BudgetError::Calls { used, cap } => AdvisorFact::CallsUsed { used, cap },
        BudgetError::Money { spent, cap } => AdvisorFact::MoneySpent {
            spent: text::money(spent),
            cap: text::money(cap),
        },
        other => return (RunStatus::Failed, Message::verbatim(other)),
    };
    (RunStatus::OverBudget, fact.into())
}
