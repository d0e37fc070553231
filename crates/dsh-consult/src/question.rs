//! Putting one question to each member of a panel, within the caps and through the queue.

use dsh_evidence::event::now_ms;
use dsh_evidence::text;
use parking_lot::Mutex;

use crate::answer::{Envelope, OutputKind};
use crate::attempt::{Ask, Attempt};
use crate::auto::Session;
use crate::budget::BudgetError;
use crate::context::Context;
use crate::expert::Expert;
use crate::grounding::Grounding;
use crate::history::Past;
use crate::location::Locator;
use crate::outcome::{Consultation, Fault, Source};
use crate::request::{Caller, Request};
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
    grounding: Grounding,
    grounding_warnings: Vec<String>,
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
        let grounding = caller.grounding.clone();
        let (grounding, grounding_warnings) = if is_review {
            let (home, workspace) = (context.home.clone(), caller.workspace.clone());
            let gather = tokio::task::spawn_blocking(move || grounding.complete(&home, &workspace));
            // After a cancellation, each member reports it.
            let gathered = caller.cancel.run_until_cancelled(gather).await.transpose();
            gathered
                .map_err(|error| error.to_string())?
                .transpose()?
                .unwrap_or_default()
        } else {
            (grounding, Vec::new())
        };
        Ok(Self {
            context,
            request,
            caller,
            source,
            earlier,
            grounding,
            grounding_warnings,
        })
    }

    /// One member's consultation. An identical one that is under way is shared.
    pub async fn consult(&self, role: &Role, expert: &Expert) -> Consultation {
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
                &self.grounding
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
                return Consultation::refused(&role.name, Fault::Internal, error);
            }
            Err(spent) => {
                let error = format!("{spent} for this role in this session; go on without it");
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
        result
            .meta
            .warnings
            .extend(settled.and_then(Result::err).map(|error| error.to_string()));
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
        stage(Stage::Queued);
        let result = match context.queue.enter(&caller.cancel).await {
            Ok(_slot) => {
                stage(Stage::Running);
                self.ask(role, expert, &mut attempt, &stage).await;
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
            let locator = Locator::new(workspace, changed);
            for finding in &mut review.findings {
                finding.located = Some(locator.locate(&finding.location).0);
            }
        }
        attempt.accept(&envelope);
    }
}
