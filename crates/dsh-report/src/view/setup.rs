//! What it takes to repeat a run, as a command and as a list.

use super::Fact;
use crate::Language;
use dsh_evidence::record::{Procedure, SharedConfinement};
use dsh_evidence::text::{duration, money};

/// A command line, one option to a line.
pub struct Command(Vec<String>);

impl Command {
    pub fn new(name: &str) -> Self {
        Self(vec![format!("dshx {name}")])
    }

    pub fn option(&mut self, flag: &str, values: impl IntoIterator<Item = impl AsRef<str>>) {
        for value in values
            .into_iter()
            .filter(|value| !value.as_ref().is_empty())
        {
            let value = value.as_ref();
            let gap = if value.starts_with('-') { '=' } else { ' ' };
            self.0.push(format!("{flag}{gap}{}", quoted(value)));
        }
    }

    pub fn switch(&mut self, flag: &str, is_on: bool) {
        self.0.extend(is_on.then(|| flag.to_owned()));
    }

    pub fn procedure(&mut self, procedure: &Procedure) {
        self.option("--check", &procedure.check);
        self.option("--protect", &procedure.protect);
        self.option("--setup", &procedure.setup);
        self.option("--copy", &procedure.copy);
        let timeout = std::time::Duration::from_millis(procedure.timeout_ms);
        let timeout = humantime::format_duration(timeout).to_string();
        self.option("--timeout", (procedure.timeout_ms > 0).then_some(timeout));
        self.option(
            "--max-cost",
            procedure.max_cost_usd.map(|usd| usd.to_string()),
        );
        self.permissions(procedure);
    }

    /// The options of a procedure that a suite cannot set.
    pub fn permissions(&mut self, procedure: &Procedure) {
        let sandbox = &procedure.sandbox;
        self.option(
            "--network",
            sandbox
                .network
                .map(|is_on| if is_on { "on" } else { "off" }),
        );
        self.option("--allow-read", &sandbox.allow_read);
        self.option("--allow-write", &sandbox.allow_write);
        self.switch("--no-sandbox", sandbox.off);
        self.switch("--force", procedure.force);
    }

    pub fn finish(mut self, prompt: Option<&str>) -> String {
        self.0
            .extend(prompt.map(|prompt| format!("-- {}", quoted(prompt))));
        self.0.join(" \\\n  ")
    }
}

pub fn quoted(word: &str) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.quote(word).unwrap_or_default().into_owned()
}

/// The pairs that have a value.
pub fn facts(pairs: impl IntoIterator<Item = (impl Into<String>, String)>) -> Vec<Fact> {
    let filled = pairs.into_iter().filter(|(_, value)| !value.is_empty());
    filled.map(|(name, value)| Fact::new(name, value)).collect()
}

pub fn procedure_facts(procedure: &Procedure, t: Language) -> Vec<Fact> {
    let labels = t.labels();
    let timeout = (procedure.timeout_ms > 0).then(|| duration(procedure.timeout_ms));
    facts([
        (labels.check, procedure.check.clone().unwrap_or_default()),
        (labels.protect, procedure.protect.join("\n")),
        (
            labels.setup_command,
            procedure.setup.clone().unwrap_or_default(),
        ),
        (labels.copied, procedure.copy.join("\n")),
        (labels.timeout, timeout.unwrap_or_default()),
        (
            labels.max_cost,
            procedure.max_cost_usd.map(money).unwrap_or_default(),
        ),
    ])
}

pub fn confinement_facts(
    shared: Option<SharedConfinement>,
    procedure: &Procedure,
    t: Language,
) -> Vec<Fact> {
    let (labels, Some(shared)) = (t.labels(), shared) else {
        return Vec::new();
    };
    let network = shared.network.map(|is_on| network(is_on, procedure, t));
    facts([
        (labels.sandbox, shared.sandbox.to_string()),
        (labels.network, network.unwrap_or_default()),
    ])
}

/// Whether the agents had the network, and the check too where a recheck or an agent made that differ.
pub fn network(of_agents: bool, procedure: &Procedure, t: Language) -> String {
    let word = |is_on| if is_on { t.labels().on } else { t.labels().off };
    match procedure.sandbox.network.filter(|it| *it != of_agents) {
        Some(of_check) => t.for_agents_and_check(word(of_agents), word(of_check)),
        None => word(of_agents).into(),
    }
}
