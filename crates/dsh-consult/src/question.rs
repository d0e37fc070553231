//! Putting one question to each member of a panel, within the caps and through the queue.

use dsh_evidence::event::now_ms;
use dsh_evidence::text;
use dsh_words::ConsultFact;
use parking_lot::Mutex;

use crate::answer::OutputKind;
use crate::attempt::{Ask, Attempt};
use crate::auto::Session;
use crate::budget::BudgetError;
use crate::context::Context;
use crate::expert::Expert;
use crate::grounding::Gathered;
use crate::history::Past;
use crate::outcome::{Consultation, Fault, Source};
use crate::request::{Caller, Request};
use crate::review;
use crate::role::Role;
use crate::status::{QUESTION_PREVIEW, Stage, Status};

const RULES: &str = include_str!("prompts/rules.md");

/// A request with the evidence that all members get.
pub(crate) struct Question<'a> {
    context: &'a Context,
    request: &'a Request,
    caller: &'a Caller,
    source: Source,
    earlier: Option<Past>,
    gathered: Gathered,
}

impl<'a> Question<'a> {
    /// For a review, looks up the diff and the last check.
    pub async fn gather(
        context: &'a Context,
        request: &'a Request,
        caller: &'a Caller,
        source: Source,
        earlier: Option<Past>,
        is_review: bool,
    ) -> Result<Self, String> {
        let mut gathered = Gathered::default();
        if is_review {
            let (grounding, workspace) = (caller.grounding.clone(), caller.workspace.clone());
            // A follow-up is about an answer, so it does not pay for the whole review again.
            let most_parts = match earlier {
                Some(_) if !grounding.is_gate => 1,
                _ => context.settings.max_review_parts.get() as usize,
            };
            let context = context.clone();
            let gather = move || grounding.complete(&context, &workspace, most_parts);
            // After a cancellation, each member reports it.
            let gather = caller
                .cancel
                .run_until_cancelled(tokio::task::spawn_blocking(gather));
            if let Some(done) = gather.await {
                gathered = done.map_err(|error| error.to_string())??;
            }
        }
        Ok(Self {
            context,
            request,
            caller,
            source,
            earlier,
            gathered,
        })
    }

    /// One member's consultation. An identical one that is under way is shared.
    pub async fn consult(&self, role: &Role, expert: &Expert) -> Consultation {
        let refusal = self.gathered.refusal.as_ref();
        if let Some(refusal) = refusal.filter(|_| role.output == OutputKind::Reviewer) {
            return Consultation::refused(&role.name, Fault::Unreviewable, refusal.as_str());
        }
        let Caller {
            session, workspace, ..
        } = self.caller;
        let key = format!(
            "{:?}",
            (
                session,
                workspace,
                role,
                expert,
                self.request,
                self.gathered.identity()
            )
        );
        self.context
            .queue
            .share(key, self.consult_within_cap(role, expert))
            .await
    }

    /// Counts the consultation against its session's cap on calls.
    async fn consult_within_cap(&self, role: &Role, expert: &Expert) -> Consultation {
        let context = self.context;
        let session = self
            .caller
            .session
            .as_deref()
            .map(|id| Session::new(&context.home, &context.settings, id));
        let reservation = match session.map(|session| session.reserve(role)).transpose() {
            Ok(reservation) => reservation,
            Err(BudgetError::State(error)) => {
                return Consultation::refused(&role.name, Fault::Internal, error.to_string());
            }
            Err(spent) => {
                let error = ConsultFact::RoleIsSpent {
                    spent: spent.message(),
                };
                return Consultation::refused(&role.name, Fault::Budget, error);
            }
        };
        let mut result = self.consult_in_queue(role, expert).await;
        let is_free = matches!(result.failure, Some(Fault::Aborted | Fault::Concurrency));
        let settled = reservation.map(|call| {
            if is_free {
                call.refund()
            } else {
                call.settle(result.meta.cost_usd)
            }
        });
        if let Some(Err(error)) = settled {
            result.warn(error.to_string());
        }
        result
    }

    async fn consult_in_queue(&self, role: &Role, expert: &Expert) -> Consultation {
        let Question {
            context,
            request,
            caller,
            ..
        } = self;
        let mut attempt = Attempt::new(context, &role.name, expert, self.source);
        let status = Mutex::new(Status {
            id: attempt.result.meta.id.clone().unwrap_or_default(),
            session: caller.session.clone(),
            role: role.name.clone(),
            agent: context.redactor.mask(&expert.spec.to_string()).into_owned(),
            stage: Stage::Queued,
            part: None,
            started_ms: now_ms(),
            duration_ms: None,
            used_fallback: false,
            question: text::one_line(&context.redactor.mask(&request.question), QUESTION_PREVIEW),
            answer: None,
            cost_usd: None,
        });
        let show = |change: &dyn Fn(&mut Status)| {
            let mut status = status.lock();
            change(&mut status);
            context.queue.show(&status);
        };
        let stage = |stage: Stage| show(&|status| status.stage = stage);
        let on_part = |number, count| {
            show(&|status| (status.stage, status.part) = (Stage::Running, Some((number, count))));
        };
        stage(Stage::Queued);
        let result = match context.queue.enter(&caller.cancel).await {
            Ok(_slot) => {
                stage(Stage::Running);
                self.ask(role, expert, &mut attempt, &stage, &on_part).await;
                attempt.record(&request.question, caller)
            }
            Err((fault, error)) => Consultation::refused(&role.name, fault, error),
        };
        show(&|status| status.end(&result));
        result
    }

    async fn ask(
        &self,
        role: &Role,
        expert: &Expert,
        attempt: &mut Attempt<'_>,
        stage: &(dyn Fn(Stage) + Sync),
        on_part: &(dyn Fn(usize, usize) + Sync),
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
        attempt.result.meta.envelope_kind = Some(role.output);
        let ask = Ask {
            expert,
            workspace: &self.caller.workspace,
            instructions: format!("{}\n\n{}", role.prompt, RULES.trim()),
            packet,
            schema: Some(role.output.schema()),
            read: &|reply| role.output.parse(reply),
            cancel: &self.caller.cancel,
        };
        let envelope = if role.output == OutputKind::Reviewer {
            review::run(attempt, ask, &self.gathered, stage, on_part).await
        } else {
            attempt.answer(&ask, stage).await
        };
        if let Some(envelope) = envelope {
            attempt.accept(&envelope);
        }
    }
}
