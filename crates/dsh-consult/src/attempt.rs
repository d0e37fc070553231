//! The runs of one consultation: for each packet the first, at most one on the fallback model,
//! and at most one repair.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use dsh_agent::{
    Access, Agent, Budget, CancellationToken, Capabilities, EventSink, Finished, Reading, Spec,
    Task, UsageReports,
};
use dsh_evidence::event::now_ms;
use dsh_evidence::record::{Failure, FailureKind, SandboxChoice};
use dsh_evidence::redact::Redactor;
use dsh_evidence::{Meter, Metrics, text};
use dsh_words::{ConsultFact, FailureFact, Message};
use parking_lot::Mutex;

use crate::answer::Envelope;
use crate::context::Context;
use crate::contract::Violation;
use crate::expert::{self, Expert};
use crate::history::{ConsultHistory, Past};
use crate::outcome::{Consultation, EnvelopeStatus, Fault, Meta, Source};
use crate::packet::Packet;
use crate::request::Caller;
use crate::secrets::Secrets;
use crate::status::Stage;

const MAX_REPLY_BYTES: usize = 256 << 10;
const MAX_RAW_BYTES: usize = 16 << 10;
const STORED_QUESTION_BYTES: usize = 4_000;
const ID_CHARS: usize = 10;

/// What is asked of an expert, and how its reply is read.
pub(crate) struct Ask<'a, T> {
    pub expert: &'a Expert,
    pub workspace: &'a Path,
    pub instructions: String,
    pub packet: Packet,
    pub schema: Option<serde_json::Value>,
    pub read: &'a (dyn Fn(&str) -> Result<T, Violation> + Sync),
    pub cancel: &'a CancellationToken,
}

pub(crate) struct Attempt<'a> {
    context: &'a Context,
    /// Grows by the secrets of each agent that runs.
    pub redactor: Redactor,
    pub result: Consultation,
    /// `None` until the workspace has been searched for secrets.
    hidden: Option<Vec<PathBuf>>,
}

impl<'a> Attempt<'a> {
    pub fn new(context: &'a Context, role: &str, expert: &Expert, source: Source) -> Self {
        let mut id = uuid::Uuid::new_v4().simple().to_string();
        id.truncate(ID_CHARS);
        let meta = Meta {
            id: Some(id),
            source,
            requested_model: expert.requested_model.clone(),
            requested_effort: expert.requested_effort.clone(),
            ..Meta::default()
        };
        Self {
            context,
            redactor: context.redactor.clone(),
            result: Consultation {
                role: role.to_owned(),
                meta,
                ..Consultation::default()
            },
            hidden: None,
        }
    }

    /// Adds the result to the history, and returns it.
    pub fn record(self, question: &str, caller: &Caller) -> Consultation {
        let mut past = Past {
            id: self.result.meta.id.clone().unwrap_or_default(),
            time_ms: now_ms(),
            workspace: caller.workspace.to_string_lossy().into_owned(),
            session: caller.session.clone(),
            question: text::head(&self.redactor, question, STORED_QUESTION_BYTES),
            result: self.result,
        };
        if let Err(error) = ConsultHistory::new(&self.context.home).add(&past) {
            let cause = error.to_string();
            past.result.warn(ConsultFact::NotInHistory { cause });
        }
        past.result
    }

    /// Asks the expert. If there is no answer, `self.result` says why.
    pub async fn answer<T>(
        &mut self,
        ask: &Ask<'_, T>,
        stage: &(dyn Fn(Stage) + Sync),
    ) -> Option<T> {
        let started = Instant::now();
        let answer = self.ask_with_retries(ask, stage).await;
        self.result.meta.duration_ms += started.elapsed().as_millis() as u64;
        self.result.ok = answer.is_ok();
        answer
            .map_err(|(fault, error)| {
                let cut = error.edited(&|it| text::head(&self.redactor, it, 2_000));
                self.result.fail(fault, cut);
            })
            .ok()
    }

    /// The error of the last run, which then no longer fails the consultation.
    pub fn take_failure(&mut self) -> Option<Message> {
        self.result.ok = true;
        self.result.failure = None;
        self.result.raw = None;
        let error = self.result.error.take()?;
        Some(self.result.facts.behind(&error))
    }

    async fn ask_with_retries<T>(
        &mut self,
        ask: &Ask<'_, T>,
        stage: &(dyn Fn(Stage) + Sync),
    ) -> Result<T, (Fault, Message)> {
        let mut spec = &ask.expert.spec;
        let mut fallback = ask.expert.fallback.as_ref();
        let mut packet = ask.packet.clone();
        let mut is_repair = false;
        loop {
            let agent = self.prepare(spec, ask.cancel).await?;
            if self.hidden.is_none() {
                self.hide_secrets(ask, agent.capabilities().reading).await?;
            }
            let finished = self.run(agent, ask, &packet).await;
            let meta = &mut self.result.meta;
            if let Some(failure) = finished.failure {
                let may_fall_back = matches!(
                    failure.kind,
                    FailureKind::UnknownModel | FailureKind::Overloaded
                );
                let Some(other) = fallback.take().filter(|_| may_fall_back) else {
                    meta.cause = Some(failure.kind);
                    return Err((fault_of(&failure), failure.message));
                };
                meta.used_fallback = true;
                meta.original_model = spec.model().map(str::to_owned);
                meta.fallback_error = Some(text::head(&self.redactor, &failure.message, 1_000));
                spec = other;
                stage(Stage::Fallback);
                continue;
            }
            if finished.reply.len() > MAX_REPLY_BYTES {
                let limit_kib = MAX_REPLY_BYTES >> 10;
                return Err((
                    Fault::OutputOverflow,
                    ConsultFact::AnswerTooLong { limit_kib }.into(),
                ));
            }
            let violation = match (ask.read)(&finished.reply) {
                Ok(answer) => {
                    meta.envelope_status = Some(if ask.schema.is_some() {
                        EnvelopeStatus::Ok
                    } else {
                        EnvelopeStatus::Raw
                    });
                    meta.envelope_error = None;
                    self.result.raw = None;
                    return Ok(answer);
                }
                Err(violation) => violation,
            };
            let is_json = matches!(violation, Violation::Broken(_));
            let problem = text::head(&self.redactor, &violation.to_string(), 2_000);
            meta.envelope_status = Some(if is_json {
                EnvelopeStatus::Invalid
            } else {
                EnvelopeStatus::Raw
            });
            meta.envelope_error = Some(problem.clone());
            // An empty repair must not wipe out what the first answer said.
            if violation != Violation::Empty || self.result.raw.is_none() {
                self.result.raw = Some(text::ends(&self.redactor, &finished.reply, MAX_RAW_BYTES));
            }
            meta.used_repair = true;
            if std::mem::replace(&mut is_repair, true) {
                return Err((
                    Fault::NoOutput,
                    ConsultFact::BrokeContract { problem }.into(),
                ));
            }
            packet = packet
                .evidence("Your first answer", finished.reply)
                .evidence("Why it was rejected", problem)
                .task("Repair", "Your first answer broke the contract. Answer again, in the required form only.");
        }
    }

    async fn hide_secrets<T>(
        &mut self,
        ask: &Ask<'_, T>,
        reading: Reading,
    ) -> Result<(), (Fault, Message)> {
        if self.context.settings.allow_secrets {
            return Ok(());
        }
        let workspace = ask.workspace.to_owned();
        let runs_git = reading != Reading::FileTools;
        let search = tokio::task::spawn_blocking(move || Secrets::find(&workspace, runs_git));
        let secrets = (ask.cancel.run_until_cancelled(search).await)
            .ok_or((Fault::Aborted, FailureFact::Cancelled.into()))?
            .map_err(|error| (Fault::Internal, Message::verbatim(error)))?;
        self.redactor = secrets.mask_with(self.redactor.clone());
        if let Some(agent) = &mut self.result.meta.agent {
            *agent = self.redactor.mask(agent).into_owned();
        }
        self.warn(secrets.warnings);
        self.hidden = Some(secrets.hidden);
        Ok(())
    }

    async fn prepare(
        &mut self,
        spec: &Spec,
        cancel: &CancellationToken,
    ) -> Result<Arc<dyn Agent>, (Fault, Message)> {
        let meta = &mut self.result.meta;
        meta.agent = Some(self.redactor.mask(&spec.to_string()).into_owned());
        meta.effective_effort = spec.effort().map(str::to_owned);
        let prepare = self
            .context
            .agents
            .prepare(std::slice::from_ref(spec), Access::ReadOnly);
        let prepared = cancel
            .run_until_cancelled(prepare)
            .await
            .ok_or((Fault::Aborted, FailureFact::Cancelled.into()))?;
        let mut prepared = prepared.map_err(|refusal| {
            let fault = if refusal.is_missing() {
                Fault::NotFound
            } else {
                Fault::Spawn
            };
            (fault, refusal.message())
        })?;
        self.warn(prepared.warnings);
        let agent = prepared.agents.pop().ok_or((
            Fault::Internal,
            format!("no agent was made for {spec}").into(),
        ))?;
        self.redactor = self.redactor.clone().with_values(agent.secrets());
        let containment = expert::containment(agent.capabilities().reading, &self.context.settings);
        self.result.meta.containment = Some(containment);
        Ok(agent)
    }

    async fn run<T>(
        &mut self,
        agent: Arc<dyn Agent>,
        ask: &Ask<'_, T>,
        packet: &Packet,
    ) -> Finished {
        let cap = self.context.settings.max_cost_usd.cap();
        let budget = Budget::new(cap, self.result.meta.cost_usd, |cap| {
            let cap = text::money(cap);
            Failure::new(FailureKind::Budget, ConsultFact::ReachedCap { cap })
        });
        let can = agent.capabilities();
        let rendered = packet.render(|text| self.redactor.mask(text).into_owned());
        let task = self.task(can, ask, rendered.text);
        let meter = Arc::new(Mutex::new(Meter::new(self.context.prices.clone())));
        let sink: EventSink = {
            let meter = Arc::clone(&meter);
            Arc::new(move |event| {
                let mut meter = meter.lock();
                meter.push(&event);
            })
        };
        let is_refused = budget.is_spent();
        let mut finished = budget.bind(agent).run(task, sink).await;
        if is_refused {
            return finished;
        }
        self.result.meta.packet_overflow = rendered.cuts;
        let metrics = meter.lock().metrics();
        self.add_run(&mut finished, &metrics);
        let meta = &mut self.result.meta;
        let is_blind = meta.cost_usd.is_none() || can.usage != UsageReports::EachRequest;
        meta.cost_uncapped = cap.is_some() && is_blind && meta.tokens.total() > Some(0);
        finished
    }

    fn task<T>(&self, can: Capabilities, ask: &Ask<'_, T>, packet: String) -> Task {
        let mut instructions = self.redactor.mask(&ask.instructions).into_owned();
        if let Some(schema) = ask.schema.as_ref().filter(|_| !can.takes_schema) {
            instructions += &format!(
                "\n\nYour last message must be one JSON object of this schema, and nothing else:\n{schema}"
            );
        }
        let prompt = if can.takes_instructions {
            packet
        } else {
            format!("{instructions}\n\n{packet}")
        };
        let settings = &self.context.settings;
        let mut task = Task::new(ask.workspace, prompt, Access::ReadOnly);
        task.label.clone_from(&self.result.role);
        task.instructions = Some(instructions);
        task.reply_schema.clone_from(&ask.schema);
        task.hidden = self.hidden.clone().unwrap_or_default();
        task.sandbox_choice = SandboxChoice {
            off: !settings.sandbox,
            network: None,
            allow_read: settings.allow_read.clone(),
            allow_write: settings.allow_write.clone(),
        };
        task.limits.timeout = settings.timeout.duration();
        task.limits.max_steps = Some(settings.max_turns.get());
        task.prices.clone_from(&self.context.prices);
        task.cancel = ask.cancel.child_token();
        task
    }

    fn add_run(&mut self, finished: &mut Finished, metrics: &Metrics) {
        let meta = &mut self.result.meta;
        meta.add_run(metrics.cost_usd.or(finished.cost_usd), metrics);
        meta.effective_model = finished.model.take();
        meta.session_id = finished.session_ids.first().cloned();
        self.warn(std::mem::take(&mut finished.warnings));
    }

    pub fn warn(&mut self, warnings: impl IntoIterator<Item = impl Into<Message>>) {
        for warning in warnings {
            self.result
                .warn(self.redactor.mask_message(&warning.into()));
        }
    }

    /// Puts a role's answer in the result. It is masked, since the expert may have read secrets.
    pub fn accept(&mut self, envelope: &Envelope) {
        let mut masked = serde_json::to_value(envelope).unwrap_or_default();
        self.redactor.mask_json(&mut masked);
        self.result.envelope = serde_json::from_value(masked).ok();
        self.result.answer = self.result.envelope.as_ref().map(Envelope::to_string);
    }
}

fn fault_of(failure: &Failure) -> Fault {
    match failure.kind {
        FailureKind::Cancelled => Fault::Aborted,
        FailureKind::Timeout => Fault::Timeout,
        FailureKind::Budget => Fault::Budget,
        FailureKind::Start => Fault::Spawn,
        FailureKind::Agent => Fault::CliRun,
        FailureKind::Harness => Fault::Internal,
        FailureKind::Limit if failure.message.contains("too much output") => Fault::OutputOverflow,
        _ => Fault::CliError,
    }
}
