//! What it takes to repeat a trial.

use crate::Language;
use crate::view::setup::{Command, confinement_facts, facts, procedure_facts};
use crate::view::{Fact, dotted};
use dsh_evidence::record::trial::{BASELINE, CANDIDATE, Trial};
use dsh_evidence::text::money;

pub fn command(trial: &Trial) -> String {
    let design = &trial.design;
    let mut command = Command::new("trial");
    command.option("--baseline", [&design.arms[BASELINE].agent]);
    command.option("--candidate", [&design.arms[CANDIDATE].agent]);
    let arms = &design.arms;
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
    command.option("--pairs", [design.repeats.to_string()]);
    command.option("--jobs", (design.jobs > 1).then(|| design.jobs.to_string()));
    command.option("--fail-if", &design.fail_if);
    command.option("--max-cost", trial.max_cost_usd.map(|usd| usd.to_string()));
    let [task] = &design.tasks[..] else {
        // The record has the suite's tasks, but not its file.
        command.option("--suite", ["SUITE.toml"]);
        return command.finish(None);
    };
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
    let agent = |arm: usize| {
        dotted([
            Some(design.arms[arm].agent.clone()),
            design.arms[arm].route.clone(),
        ])
    };
    let mut setup = facts([
        (labels.repository, trial.header.repository.clone()),
        (labels.folder, design.folder.clone()),
        (labels.baseline, agent(BASELINE)),
        (labels.candidate, agent(CANDIDATE)),
        (labels.pairs, design.total_blocks().to_string()),
        (labels.jobs, design.jobs.to_string()),
        (
            labels.spent,
            trial.summary.spent_usd.map(money).unwrap_or_default(),
        ),
    ]);
    setup.extend(confinement_facts(trial.shared_confinement(), t));
    for task in &design.tasks {
        let base = match (&task.source_commit, task.has_uncommitted_work) {
            (Some(commit), true) => t.with_uncommitted_work(commit),
            (commit, _) => commit.clone().unwrap_or_default(),
        };
        let mut own = facts([(labels.prompt, task.prompt.clone()), (labels.base, base)]);
        own.extend(procedure_facts(&task.procedure, t));
        if design.tasks.len() > 1 {
            own.iter_mut()
                .for_each(|fact| fact.name = format!("{} · {}", task.name, fact.name));
        }
        setup.extend(own);
    }
    setup
}
