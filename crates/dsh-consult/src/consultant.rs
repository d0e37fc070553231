//! Asking one expert, a panel, or whether an expert can be reached at all.

use std::path::Path;
use std::sync::Arc;

use dsh_agent::{AgentFactory, CancellationToken, Spec};
use dsh_evidence::settings::TimeLimit;
use dsh_evidence::{Home, Prices, text};
use dsh_words::{ConsultFact, Message};
use futures_util::future::join_all;

use crate::answer::OutputKind;
use crate::attempt::{Ask, Attempt};
use crate::context::Context;
use crate::contract::{self, Contract, Violation};
use crate::expert::Expert;
use crate::history::{ConsultHistory, Past};
use crate::outcome::{Consultation, Fault, Source};
use crate::packet::Packet;
use crate::panel::Panel;
use crate::question::Question;
use crate::request::{Caller, Request, Seat};
use crate::role::{Role, given};
use crate::settings::{ConsultSettings, Count};
use crate::status::Queue;

const TEST_TURNS: Count<1_000> = Count(2);
const TEST_TIME: TimeLimit = TimeLimit::from_secs(180);
const TEST_QUESTION: &str =
    "This is a connection test. Use no tool, and reply with the word: ready";

/// Runs consultations. Failures are ordinary results.
#[derive(Clone)]
pub struct Consultant {
    pub(crate) context: Context,
}

impl Consultant {
    /// A consultant whose experts come from `agents`, and whose history is kept in `home`.
    pub fn new(home: Home, settings: ConsultSettings, agents: Arc<dyn AgentFactory>) -> Self {
        let redactor = dsh_agent::redactor(&home)
            .for_sharing()
            .with_values(agents.secrets());
        let context = Context {
            settings,
            agents,
            prices: Prices::default(),
            redactor,
            home,
            queue: Arc::default(),
        };
        Self { context }
    }

    /// Prices the experts' tokens. These prices win over an expert's own count of its cost.
    #[must_use]
    pub fn prices(mut self, prices: Prices) -> Self {
        self.context.prices = prices;
        self
    }

    /// Shares a queue with other consultants.
    #[must_use]
    pub fn queue(mut self, queue: Arc<Queue>) -> Self {
        self.context.queue = queue;
        self
    }

    /// Asks one role.
    pub async fn expert(&self, seat: &Seat, request: &Request, caller: &Caller) -> Consultation {
        let answers = self
            .ask_all(std::slice::from_ref(seat), request, caller, Source::Tool)
            .await;
        let answer = answers.and_then(|mut answers| answers.pop().ok_or_else(Message::default));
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

    /// Tests the connection to the expert of `role`, or to the default expert, with one small
    /// real call. It does not count against a session's cap on calls.
    pub async fn test(
        &self,
        role: Option<&str>,
        agent: Option<&Spec>,
        request: &Request,
        caller: &Caller,
    ) -> Consultation {
        let role = role
            .map(|name| self.context.settings.roles.find(name))
            .transpose();
        let expert = role.and_then(|role| {
            Expert::choose(
                &self.context.settings,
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
        let mut context = self.context.clone();
        context.settings.max_turns = TEST_TURNS;
        if context.settings.timeout.duration() > TEST_TIME.duration() {
            context.settings.timeout = TEST_TIME;
        }
        let mut attempt = Attempt::new(&context, "test", &expert, Source::Test);
        let reply = attempt.answer(&ask, &|_| {}).await;
        attempt.result.answer = reply.map(|reply| text::head(&attempt.redactor, &reply, 400));
        attempt.record(TEST_QUESTION, caller)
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
        let mut attempt = Attempt::new(&self.context, "expert", &expert, Source::Tool);
        (attempt.answer(&ask, &|_| {}).await, attempt.result)
    }

    async fn ask_all(
        &self,
        seats: &[Seat],
        request: &Request,
        caller: &Caller,
        source: Source,
    ) -> Result<Vec<Consultation>, Message> {
        if request.question.trim().is_empty() {
            return Err("the question is empty".into());
        }
        let earlier = given(&request.follow_up)
            .map(|id| {
                ConsultHistory::new(&self.context.home).find_own(
                    id,
                    &caller.workspace,
                    caller.session.as_deref(),
                )
            })
            .transpose()?;
        let members = self.members(seats, request, earlier.as_ref())?;
        let is_review = members
            .iter()
            .any(|(role, _)| role.output == OutputKind::Reviewer);
        let mut roles = members.iter().map(|(role, _)| role);
        let other = roles.find(|role| role.output != OutputKind::Reviewer);
        if let Some(role) = other.filter(|_| caller.grounding.is_gate) {
            return Err(format!("`{}` is no reviewer, so it cannot be a gate", role.name).into());
        }
        let question =
            Question::gather(&self.context, request, caller, source, earlier, is_review).await?;
        let calls = members
            .iter()
            .map(|(role, expert)| question.consult(role, expert));
        Ok(join_all(calls).await)
    }

    fn members(
        &self,
        seats: &[Seat],
        request: &Request,
        earlier: Option<&Past>,
    ) -> Result<Vec<(Role, Expert)>, Message> {
        let most = self.context.settings.max_panel_roles.get() as usize;
        let mut members = Vec::new();
        for seat in seats {
            let role = self.context.settings.roles.find(&seat.role)?;
            // A follow-up goes to the expert who answered, so that no other vendor sees the exchange.
            let answered = earlier.filter(|past| past.result.role == role.name);
            let answered = answered.and_then(|past| past.result.meta.agent.as_ref()?.parse().ok());
            let agent = seat.agent.as_ref().or(answered.as_ref());
            let expert = Expert::choose(&self.context.settings, &role.settings, agent, request)?;
            let member = (role, expert);
            if !members.contains(&member) {
                members.push(member);
            }
            if members.len() > most {
                return Err(ConsultFact::PanelTooLarge { most }.into());
            }
        }
        if members.is_empty() {
            Err("name at least one role".into())
        } else {
            Ok(members)
        }
    }
}
