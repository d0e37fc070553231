//! What it takes to repeat a trial.

use crate::Language;
use crate::view::setup::{Command, confinement_facts, facts, procedure_facts};
use crate::view::{Fact, dotted};
use dsh_evidence::record::trial::{ArmSetup, BASELINE, CANDIDATE, Trial};
use dsh_evidence::text::money;

pub fn command(trial: &Trial) -> String {
    let design = &trial.design;
    let mut command = Command::new("trial");
    let arms = &design.arms;
    let is_pair = design.is_paired() && design.without.is_empty();
    if is_pair {
        command.option("--baseline", [&arms[BASELINE].agent]);
        command.option("--candidate", [&arms[CANDIDATE].agent]);
    } else {
        // Every second arm is then a twin, which the option makes again.
        let typed = arms
            .iter()
            .step_by(if design.without.is_empty() { 1 } else { 2 });
        let is_lone = design.is_paired() && arms[CANDIDATE].label == "without";
        let labelled = |arm: &ArmSetup| match arm {
            _ if is_lone || arm.label == arm.agent => arm.agent.clone(),
            _ => format!("{}={}", arm.label, arm.agent),
        };
        command.option("-a", typed.map(labelled));
        command.option("--without", &design.without);
    }
    let varies_dsh = |agent: &str| {
        ["preset:", "plugin:", "patch:", "set:"]
            .iter()
            .any(|kind| agent.starts_with(kind))
    };
    command.option(
        "--model",
        arms.iter()
            .find(|arm| varies_dsh(&arm.agent))
            .and_then(|arm| arm.route.as_ref()),
    );
    command.option(
        if is_pair { "--pairs" } else { "--repeats" },
        [design.repeats.to_string()],
    );
    command.switch("--stop-early", design.stop_early);
    command.option("--jobs", (design.jobs > 1).then(|| design.jobs.to_string()));
    command.option("--fail-if", &design.fail_if);
    command.option("--max-cost", trial.max_cost_usd.map(|usd| usd.to_string()));
    let Some((task, others)) = design.tasks.split_first() else {
        return command.finish(None);
    };
    // Only a suite can name hidden tests.
    if !others.is_empty() || task.fix.is_some() {
        // The record has the suite's tasks, but not its file.
        command.option("--suite", ["SUITE.toml"]);
        if others.iter().all(|it| it.procedure == task.procedure) {
            command.procedure(&task.procedure);
        } else {
            command.permissions(&task.procedure);
        }
        return command.finish(None);
    }
    let exact = task
        .source_commit
        .as_ref()
        .filter(|_| !task.has_uncommitted_work);
    command.option("--base", exact.or(task.revision.as_ref()));
    command.procedure(&task.procedure);
    command.finish(Some(&task.prompt))
}

pub fn setup(trial: &Trial, t: Language) -> Vec<Fact> {
    let (labels, design) = (t.labels(), &trial.design);
    let mut setup = facts([
        (labels.repository, trial.header.repository.clone()),
        (labels.folder, design.folder.clone()),
    ]);
    for (index, arm) in design.arms.iter().enumerate() {
        let name = match [labels.baseline, labels.candidate].get(index) {
            Some(role) if design.is_paired() => role,
            _ => arm.label.as_str(),
        };
        setup.push(Fact::new(name, describe(arm)));
    }
    let pairs = design
        .is_paired()
        .then(|| design.total_blocks().to_string());
    setup.extend(facts([
        (labels.pairs, pairs.unwrap_or_default()),
        (labels.jobs, design.jobs.to_string()),
        (
            labels.spent,
            trial.summary.spent_usd.map(money).unwrap_or_default(),
        ),
    ]));
    if let Some(task) = design.tasks.first() {
        setup.extend(confinement_facts(
            trial.shared_confinement(),
            &task.procedure,
            t,
        ));
    }
    for task in &design.tasks {
        let base = match (&task.source_commit, task.has_uncommitted_work) {
            (Some(commit), true) => t.with_uncommitted_work(commit),
            (commit, _) => commit.clone().unwrap_or_default(),
        };
        let mut own = facts([
            (labels.prompt, task.prompt.clone()),
            (labels.base, base),
            (labels.fix, task.fix.clone().unwrap_or_default()),
            (labels.hidden_tests, task.hidden.join("\n")),
        ]);
        own.extend(procedure_facts(&task.procedure, t));
        if design.tasks.len() > 1 {
            own.iter_mut()
                .for_each(|fact| fact.name = format!("{} · {}", task.name, fact.name));
        }
        setup.extend(own);
    }
    setup
}

/// An arm's agent, and under it the keys of its definition.
fn describe(arm: &ArmSetup) -> String {
    let route = arm.route.clone().filter(|route| *route != arm.name());
    let mut lines = vec![dotted([Some(arm.name()), route])];
    if let Some(it) = arm.identity.as_ref().filter(|it| it.name.is_some()) {
        let keys = [
            ("agent", it.behind_name().unwrap_or_default()),
            ("env", it.env.join(", ")),
            ("files", it.files.join(", ")),
            ("instructions", it.instructions.clone().unwrap_or_default()),
        ];
        let given = keys.into_iter().filter(|(_, value)| !value.is_empty());
        lines.extend(given.map(|(key, value)| format!("{key}: {value}")));
    }
    lines.join("\n")
}
