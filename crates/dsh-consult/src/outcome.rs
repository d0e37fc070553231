//! The result of a consultation, as `consult_expert` and `dshx consult --json` give it.

mod coverage;
mod words;

use std::fmt;

use dsh_evidence::record::FailureKind;
use dsh_evidence::{Metrics, Tokens, text};
use dsh_words::Message;
use serde::{Deserialize, Serialize};

pub use self::coverage::{Coverage, Unread, UnreadFile};
pub(crate) use self::words::Facts;
pub use self::words::PageWords;
use crate::answer::{Envelope, OutputKind};
use crate::packet::Cut;

/// An answer, or the reason there is none. `Display` writes it for a person or the asking model.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Consultation {
    /// The expert answered, within its contract.
    pub ok: bool,
    /// The role that was asked.
    pub role: String,
    /// The answer as text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// The answer as data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub envelope: Option<Envelope>,
    /// Why there is no answer, and the way out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The kind of `error`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Fault>,
    /// What the expert said, if that broke the contract.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raw: Option<String>,
    /// How it was obtained.
    pub meta: Meta,
    /// A page's words for `error` and the warnings, after [`Consultation::for_page`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page_words: Option<Vec<PageWords>>,
    #[serde(skip)]
    pub(crate) facts: Facts,
}

/// The kinds of failed consultation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ConsultFault"))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Fault {
    /// The arguments are wrong; nothing ran.
    InvalidRequest,
    /// A review has no diff, or a gate one that is too large; nothing ran.
    Unreviewable,
    /// A cap on calls or money was reached.
    Budget,
    /// Too many consultations are waiting.
    Concurrency,
    /// It was cancelled.
    Aborted,
    /// Its time ran out.
    Timeout,
    /// The expert's program is not installed.
    NotFound,
    /// The expert cannot start, or cannot be confined.
    Spawn,
    /// The expert ended without a result.
    CliRun,
    /// The expert reported an error; [`Meta::cause`] says which.
    CliError,
    /// The answer was empty or broke its contract, and so did the repair.
    NoOutput,
    /// The expert wrote too much.
    OutputOverflow,
    /// dshx could not keep its own state.
    Internal,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Where a consultation came from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ConsultSource"))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Source {
    /// One role was asked.
    #[default]
    Tool,
    /// It is one member's part of a panel.
    Panel,
    /// A connection test.
    Test,
}

/// How a reply relates to its contract.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EnvelopeStatus {
    /// It keeps the contract.
    Ok,
    /// It is JSON that breaks the contract.
    Invalid,
    /// It is not JSON.
    Raw,
}

/// What a backend can promise.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Containment {
    /// It reads nothing else. Codex's commands can also read system folders, though not the user's.
    pub reads_workspace_only: bool,
    /// It cannot write.
    pub writes_nothing: bool,
    /// It starts none of the repository's hooks or MCP servers.
    pub runs_no_hooks: bool,
}

/// How a consultation went. Sums are over all its runs; unknown is `None`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ConsultMeta"))]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Meta {
    /// Its id in the history, if an expert was started.
    pub id: Option<String>,
    /// Where it came from.
    pub source: Source,
    /// The expert of the last run, as a SPEC.
    pub agent: Option<String>,
    /// The model that call, role or settings chose.
    pub requested_model: Option<String>,
    /// The model that answered.
    pub effective_model: Option<String>,
    /// The effort that call, role or settings chose.
    pub requested_effort: Option<String>,
    /// The effort that the backend was given.
    pub effective_effort: Option<String>,
    /// The fallback model was tried.
    pub used_fallback: bool,
    /// The model that failed before the fallback.
    pub original_model: Option<String>,
    /// How that model failed.
    pub fallback_error: Option<String>,
    /// The first answer broke the contract, and a repair was asked for.
    pub used_repair: bool,
    /// Model requests.
    pub num_turns: Option<u64>,
    /// The time from the first run's start to the last one's end.
    pub duration_ms: u64,
    /// Tokens by kind.
    pub tokens: Tokens,
    /// US dollars, as the backend counts them or else from the configured prices.
    pub cost_usd: Option<f64>,
    /// The cap on cost could not have stopped it: it has no price, or tells its usage at the end.
    pub cost_uncapped: bool,
    /// The expert's own session.
    pub session_id: Option<String>,
    /// How the last reply relates to the contract.
    pub envelope_status: Option<EnvelopeStatus>,
    /// The contract.
    pub envelope_kind: Option<OutputKind>,
    /// How the last reply broke it.
    pub envelope_error: Option<String>,
    /// Why the expert's run failed.
    pub cause: Option<FailureKind>,
    /// The parts of the packet that were cut.
    pub packet_overflow: Vec<Cut>,
    /// How much of the change a reviewer read.
    pub coverage: Option<Coverage>,
    /// What the backend can promise.
    pub containment: Option<Containment>,
    /// What a reader should know, such as a promise that the backend cannot make.
    pub warnings: Vec<String>,
}

impl Consultation {
    /// A consultation that was refused before any expert ran.
    pub(crate) fn refused(
        role: impl Into<String>,
        fault: Fault,
        error: impl Into<Message>,
    ) -> Self {
        let mut refusal = Self {
            role: role.into(),
            ..Self::default()
        };
        refusal.fail(fault, error);
        refusal
    }

    pub(crate) fn fail(&mut self, fault: Fault, error: impl Into<Message>) {
        self.ok = false;
        self.failure = Some(fault);
        self.error = Some(self.facts.keep(error));
    }

    pub(crate) fn warn(&mut self, warning: impl Into<Message>) {
        let warning = self.facts.keep(warning);
        if !self.meta.warnings.contains(&warning) {
            self.meta.warnings.push(warning);
        }
    }
}

impl Meta {
    /// The cuts, the promises not kept and the warnings, as sentences.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let uncapped = "only turns and time bounded this call: the cap on cost needs a price for the model, and an expert that reports its tokens as it goes";
        let wider = "besides the workspace, this expert can read system folders and its own installation, \
                     and is given your ~/.codex/AGENTS.md";
        let command = "this expert has the network and can read outside the workspace";
        let reads_more = self.containment.filter(|it| !it.reads_workspace_only);
        let reads_more = reads_more.map(|it| if it.runs_no_hooks { wider } else { command });
        let cuts = self.packet_overflow.iter().map(Cut::to_string);
        cuts.chain(self.coverage.as_ref().and_then(Coverage::note))
            .chain(self.cost_uncapped.then(|| uncapped.to_owned()))
            .chain(reads_more.map(str::to_owned))
            .chain(self.warnings.clone())
    }

    pub(crate) fn add_run(&mut self, cost_usd: Option<f64>, metrics: &Metrics) {
        fn add<N: std::ops::Add<Output = N> + Copy>(sum: &mut Option<N>, more: Option<N>) {
            *sum = [*sum, more].into_iter().flatten().reduce(|a, b| a + b);
        }
        // A refused first run cost nothing, which must not pass for the cost of an unknown second.
        self.cost_usd = self.cost_usd.filter(|sum| *sum > 0.0);
        add(&mut self.cost_usd, cost_usd);
        add(&mut self.num_turns, metrics.steps);
        let (sum, more) = (&mut self.tokens, &metrics.tokens);
        add(&mut sum.input, more.input);
        add(&mut sum.cached, more.cached);
        add(&mut sum.cache_write, more.cache_write);
        add(&mut sum.output, more.output);
        add(&mut sum.reasoning, more.reasoning);
    }
}

impl fmt::Display for Meta {
    /// The expert and what it took, on one line.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count| if count == 1 { "" } else { "s" };
        let original = self
            .original_model
            .as_deref()
            .unwrap_or("the default model");
        let parts = [
            self.effective_model.clone().or(self.agent.clone()),
            self.used_fallback
                .then(|| format!("fallback from {original}")),
            (self.coverage.as_ref().filter(|it| it.parts > 1))
                .map(|it| format!("{} parts", it.parts)),
            self.used_repair.then(|| "asked twice".to_owned()),
            self.num_turns
                .map(|turns| format!("{turns} turn{}", plural(turns))),
            Some(text::duration(self.duration_ms)),
            self.tokens
                .total()
                .map(|tokens| format!("{} tokens", text::tokens(tokens))),
            Some(self.cost_usd.map_or("cost unknown".into(), text::money)),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" · "))
    }
}

impl fmt::Display for Consultation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "## {}", self.role)?;
        if self.meta.id.is_some() {
            write!(f, " ({})", self.meta)?;
        }
        match (&self.answer, &self.error) {
            (Some(answer), _) => write!(f, "\n\n{answer}")?,
            (None, error) => write!(f, "\n\nNo answer: {}", error.as_deref().unwrap_or_default())?,
        }
        if let Some(raw) = self.raw.as_ref().filter(|raw| !raw.trim().is_empty()) {
            write!(
                f,
                "\n\nWhat the expert said, which is not a verdict:\n{raw}"
            )?;
        }
        for (index, note) in self.meta.notes().enumerate() {
            write!(f, "{}\nNote: {note}", if index == 0 { "\n" } else { "" })?;
        }
        Ok(())
    }
}
