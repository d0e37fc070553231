//! Asking one expert, a panel, or whether an expert can be reached at all.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use dsh_agent::{AgentFactory, CancellationToken, Spec};
use dsh_evidence::event::now_ms;
use dsh_evidence::redact::Redactor;
use dsh_evidence::{Home, Prices, text};
use futures_util::future::join_all;

use crate::answer::{Envelope, OutputKind};
use crate::attempt::{Ask, Attempt};
use crate::auto::Session;
use crate::budget::BudgetError;
use crate::contract::{self, Contract, Violation};
use crate::expert::Expert;
use crate::grounding::Grounding;
use crate::history::{History, Past};
use crate::location::locate;
use crate::outcome::{Consultation, Fault, Source};
use crate::packet::Packet;
use crate::panel::Panel;
use crate::request::{Caller, Request, Seat};
use crate::role::Role;
use crate::settings::ConsultSettings;
use crate::status::{QUESTION_PREVIEW, Queue, Stage, Status};

const RULES: &str = include_str!("prompts/rules.md");
const STORED_QUESTION_BYTES: usize = 4_000;
const TEST_QUESTION: &str =
    "This is a connection test. Use no tool, and reply with the word: ready";

/// Runs consultations. Failures are ordinary results.
#[derive(Clone)]
pub struct Consultant {
    pub(crate) settings: ConsultSettings,
    pub(crate) agents: Arc<dyn AgentFactory>,
    pub(crate) prices: Prices,
    pub(crate) redactor: Redactor,
    home: Home,
    queue: Arc<Queue>,
}

/// What the members of a panel have in common.
struct Occasion<'a> {
    request: &'a Request,
    caller: &'a Caller,
    source: Source,
    earlier: Option<Past>,
    grounding: Grounding,
    grounding_warnings: Vec<String>,
}

impl Consultant {
    /// A consultant whose experts come from `agents`, and whose history is kept in `home`.
    pub fn new(home: Home, settings: ConsultSettings, agents: Arc<dyn AgentFactory>) -> Self {
        let redactor = Redactor::new()
            .with_env(std::env::vars_os())
            .with_values(agents.secrets());
        Self {
            settings,
            agents,
            prices: Prices::default(),
            redactor,
            home,
            queue: Arc::default(),
        }
    }

    /// Prices the experts that do not count their own cost.
    #[must_use]
    pub fn prices(mut self, prices: Prices) -> Self {
        self.prices = prices;
        self
    }

    /// Shares a queue with other consultants.
    #[must_use]
    pub fn queue(mut self, queue: Arc<Queue>) -> Self {
        self.queue = queue;
        self
    }

    /// Asks one role.
    pub async fn expert(&self, seat: &Seat, request: &Request, caller: &Caller) -> Consultation {
        let answers = self
            .ask_all(std::slice::from_ref(seat), request, caller, Source::Tool)
            .await;
        let answer = answers.and_then(|mut answers| answers.pop().ok_or_else(String::new));
        answer
            .unwrap_or_else(|error| Consultation::refused(&seat.role, Fault::InvalidRequest, error))
    }

    /// Asks several roles at once. None sees another's answer.
    pub async fn panel(&self, seats: &[Seat], request: &Request, caller: &Caller) -> Panel {
        match self.ask_all(seats, request, caller, Source::Panel).await {
            Ok(answers) => Panel::new(answers, &caller.workspace),
            Err(error) => Panel::refused(error),
        }
    }

    /// Makes one small real call, as `role` would or else as the settings say. No cap counts it.
    pub async fn test(
        &self,
        role: Option<&str>,
        agent: Option<&Spec>,
        request: &Request,
        caller: &Caller,
    ) -> Consultation {
        let role = role.map(|name| self.settings.roles.find(name)).transpose();
        let expert = role.and_then(|role| {
            Expert::choose(
                &self.settings,
                &role.map(|role| role.settings).unwrap_or_default(),
                agent,
                request,
            )
        });
        let expert = match expert {
            Ok(expert) => expert,
            Err(error) => return Consultation::refused("test", Fault::InvalidRequest, error),
        };
        let ask = Ask {
            expert: &expert,
            workspace: &caller.workspace,
            instructions: "You are being tested for reachability. Change nothing.".to_owned(),
            packet: Packet::new(1_000).task("Question", TEST_QUESTION),
            schema: None,
            read: &|reply| {
                Some(reply.to_owned())
                    .filter(|reply| !reply.trim().is_empty())
                    .ok_or(Violation::Empty)
            },
            cancel: &caller.cancel,
        };
        let mut attempt = self.attempt("test", &expert, Source::Test);
        let reply = attempt.answer(&ask, &|_| {}).await;
        attempt.result.answer = reply.map(|reply| text::head(&attempt.redactor, &reply, 400));
        self.remember(attempt, TEST_QUESTION, caller)
    }

    /// Asks `agent` outside any role, under a contract of the caller's own, and keeps no history.
    /// The [`Consultation`] says what it took, or why there is no answer.
    pub async fn ask<T: Contract>(
        &self,
        agent: &Spec,
        instructions: &str,
        packet: Packet,
        check: impl Fn(&T) -> Result<(), String> + Sync,
        folder: &Path,
        cancel: &CancellationToken,
    ) -> (Option<T>, Consultation) {
        let expert = Expert {
            spec: agent.clone(),
            fallback: None,
            requested_model: None,
            requested_effort: None,
        };
        let read = |reply: &str| {
            let answer = contract::parse(reply)?;
            check(&answer)
                .map(|()| answer)
                .map_err(|problem| Violation::Broken(vec![problem]))
        };
        let schema = Some(contract::schema::<T>());
        let ask = Ask {
            expert: &expert,
            workspace: folder,
            instructions: instructions.to_owned(),
            packet,
            schema,
            read: &read,
            cancel,
        };
        let mut attempt = self.attempt("expert", &expert, Source::Tool);
        (attempt.answer(&ask, &|_| {}).await, attempt.result)
    }

    async fn ask_all(
        &self,
        seats: &[Seat],
        request: &Request,
        caller: &Caller,
        source: Source,
    ) -> Result<Vec<Consultation>, String> {
        if request.question.trim().is_empty() {
            return Err("the question is empty".into());
        }
        let members = self.members(seats, request)?;
        let earlier = crate::role::given(&request.follow_up)
            .map(|id| {
                History::new(&self.home).find_own(id, &caller.workspace, caller.session.as_deref())
            })
            .transpose()?;
        let (mut grounding, mut grounding_warnings) = (caller.grounding.clone(), Vec::new());
        if members
            .iter()
            .any(|(role, _)| role.output == OutputKind::Reviewer)
        {
            let (home, workspace) = (self.home.clone(), caller.workspace.clone());
            let gather = tokio::task::spawn_blocking(move || grounding.complete(&home, &workspace));
            // After a cancellation, each member reports it.
            let gathered = caller.cancel.run_until_cancelled(gather).await.transpose();
            (grounding, grounding_warnings) = gathered
                .map_err(|error| error.to_string())?
                .unwrap_or_default();
        }
        let occasion = Occasion {
            request,
            caller,
            source,
            earlier,
            grounding,
            grounding_warnings,
        };
        let calls = members.iter().map(|(role, expert)| {
            let key = format!(
                "{:?}",
                (
                    &caller.session,
                    &caller.workspace,
                    role,
                    expert,
                    request,
                    &occasion.grounding
                )
            );
            self.queue.share(key, self.consult(role, expert, &occasion))
        });
        Ok(join_all(calls).await)
    }

    fn members(&self, seats: &[Seat], request: &Request) -> Result<Vec<(Role, Expert)>, String> {
        let most = self.settings.max_panel_roles.get() as usize;
        let mut members = Vec::new();
        for seat in seats {
            let role = self.settings.roles.find(&seat.role)?;
            let expert =
                Expert::choose(&self.settings, &role.settings, seat.agent.as_ref(), request)?;
            let member = (role, expert);
            if !members.contains(&member) {
                members.push(member);
            }
            if members.len() > most {
                return Err(format!(
                    "a panel has at most {most} members, as consult.max_panel_roles says"
                ));
            }
        }
        if members.is_empty() {
            Err("name at least one role".into())
        } else {
            Ok(members)
        }
    }

    /// One member's consultation, counted against its session's cap.
    async fn consult(&self, role: &Role, expert: &Expert, occasion: &Occasion<'_>) -> Consultation {
        let session = occasion
            .caller
            .session
            .as_deref()
            .map(|id| Session::new(&self.home, &self.settings, id));
        let reservation = match session.map(|session| session.reserve(role)).transpose() {
            Ok(reservation) => reservation,
            Err(BudgetError::State(error)) => {
                return Consultation::refused(&role.name, Fault::Internal, error);
            }
            Err(spent) => {
                let error = format!("{spent} for this role in this session; go on without it");
                return Consultation::refused(&role.name, Fault::Budget, error);
            }
        };
        let mut result = self.queued(role, expert, occasion).await;
        let is_free = matches!(result.failure, Some(Fault::Aborted | Fault::Concurrency));
        let settled = reservation.map(|call| {
            if is_free {
                call.refund()
            } else {
                call.settle(result.meta.cost_usd)
            }
        });
        result
            .meta
            .warnings
            .extend(settled.and_then(Result::err).map(|error| error.to_string()));
        result
    }

    async fn queued(&self, role: &Role, expert: &Expert, occasion: &Occasion<'_>) -> Consultation {
        let Occasion {
            request, caller, ..
        } = occasion;
        let mut attempt = self.attempt(&role.name, expert, occasion.source);
        let status = Mutex::new(Status {
            id: attempt.result.meta.id.clone().unwrap_or_default(),
            session: caller.session.clone(),
            role: role.name.clone(),
            agent: self.redactor.mask(&expert.spec.to_string()).into_owned(),
            stage: Stage::Queued,
            started_ms: now_ms(),
            duration_ms: None,
            used_fallback: false,
            question: text::one_line(&self.redactor.mask(&request.question), QUESTION_PREVIEW),
            answer: None,
            cost_usd: None,
        });
        let show = |change: &dyn Fn(&mut Status)| {
            let mut status = status.lock().unwrap_or_else(PoisonError::into_inner);
            change(&mut status);
            self.queue.show(&status);
        };
        let stage = |stage: Stage| show(&|status| status.stage = stage);
        stage(Stage::Queued);
        let result = match self.queue.enter(&caller.cancel).await {
            Ok(_slot) => {
                stage(Stage::Running);
                occasion.ask(role, expert, &mut attempt, &stage).await;
                self.remember(attempt, &request.question, caller)
            }
            Err((fault, error)) => Consultation::refused(&role.name, fault, error),
        };
        show(&|status| status.end(&result));
        result
    }

    fn attempt(&self, role: &str, expert: &Expert, source: Source) -> Attempt<'_> {
        let mut result = Consultation {
            role: role.to_owned(),
            ..Consultation::default()
        };
        result.meta.id = uuid::Uuid::new_v4()
            .simple()
            .to_string()
            .get(..10)
            .map(str::to_owned);
        result.meta.source = source;
        result
            .meta
            .requested_model
            .clone_from(&expert.requested_model);
        result
            .meta
            .requested_effort
            .clone_from(&expert.requested_effort);
        Attempt::new(self, result)
    }

    fn remember(&self, attempt: Attempt<'_>, question: &str, caller: &Caller) -> Consultation {
        let mut past = Past {
            id: attempt.result.meta.id.clone().unwrap_or_default(),
            time_ms: now_ms(),
            workspace: caller.workspace.to_string_lossy().into_owned(),
            session: caller.session.clone(),
            question: text::head(&attempt.redactor, question, STORED_QUESTION_BYTES),
            result: attempt.result,
        };
        if let Err(error) = History::new(&self.home).add(&past) {
            past.result
                .meta
                .warnings
                .push(format!("this consultation is not in the history: {error}"));
        }
        past.result
    }
}

impl Occasion<'_> {
    async fn ask(
        &self,
        role: &Role,
        expert: &Expert,
        attempt: &mut Attempt<'_>,
        stage: &(dyn Fn(Stage) + Sync),
    ) {
        let mut packet = self.request.packet();
        if let Some(earlier) = &self.earlier {
            packet = packet
                .evidence(
                    "The earlier question that this one follows",
                    &earlier.question,
                )
                .evidence(
                    "The answer that it got",
                    earlier.result.answer.as_deref().unwrap_or_default(),
                );
        }
        if role.output == OutputKind::Reviewer {
            packet = self.grounding.add_to(packet);
            attempt
                .result
                .meta
                .warnings
                .clone_from(&self.grounding_warnings);
        }
        attempt.result.meta.envelope_kind = Some(role.output);
        let workspace = &self.caller.workspace;
        let ask = Ask {
            expert,
            workspace,
            instructions: format!("{}\n\n{}", role.prompt, RULES.trim()),
            packet,
            schema: Some(role.output.schema()),
            read: &|reply| role.output.parse(reply),
            cancel: &self.caller.cancel,
        };
        let Some(mut envelope) = attempt.answer(&ask, stage).await else {
            return;
        };
        if let Envelope::Reviewer(review) = &mut envelope {
            let changed = self
                .grounding
                .diff
                .as_ref()
                .map_or(&[][..], |diff| diff.paths());
            for finding in &mut review.findings {
                finding.located = Some(locate(workspace, changed, &finding.location).0);
            }
        }
        attempt.accept(&envelope);
    }
}
