//! A trial, running or stored, as a table of its arms and a grid of its runs.

mod run;

use std::collections::BTreeMap;
use std::sync::Arc;

use dsh_evidence::record::trial::{Design, Slot, Standing};
use dsh_evidence::record::{Outcome, State, Trial};
use dsh_report::Report;
use serde::Serialize;
use ts_rs::TS;

pub(super) use self::run::RunState;
use super::Panel;
use crate::frame::{Language, Result, blocking};

/// With more, or with several tasks, a cell has no room for a run's facts.
const MAX_DETAILED_ARMS: usize = 3;
const MAX_DETAILED_REPEATS: u32 = 100;

#[derive(Serialize, TS)]
pub(super) struct TrialView {
    id: String,
    title: String,
    state: State,
    /// The report's answer, once it has ended.
    headline: Option<String>,
    stopped_early: bool,
    arms: Vec<TrialArm>,
    /// Its rows are the tasks, and not the repeats of its one task.
    is_by_task: bool,
    /// Its runs come with their facts.
    is_detailed: bool,
    rows: Vec<GridRow>,
    /// Its runs, but for those that stopping early spared.
    planned: usize,
    /// The runs that are data, good or bad.
    made: usize,
    /// Those in which the agent could not work. One that was stopped is not among them.
    lost: usize,
    spent_usd: Option<f64>,
    max_cost_usd: Option<f64>,
    warnings: Vec<String>,
    can_resume: bool,
    can_add_arm: bool,
}

#[derive(Serialize, TS)]
struct TrialArm {
    label: String,
    agent: String,
    /// The files that were kept from it.
    without: Vec<String>,
    checked: u32,
    passes: u32,
    rate: Option<f64>,
    ci95: Option<[f64; 2]>,
    cost_per_pass_usd: Option<f64>,
    wall_ms_per_pass: Option<f64>,
    spent_usd: Option<f64>,
}

#[derive(Serialize, TS)]
struct GridRow {
    name: String,
    /// For each arm, its runs.
    cells: Vec<Vec<GridRun>>,
}

#[derive(Serialize, TS)]
struct GridRun {
    block: u32,
    state: RunState,
}

impl Panel {
    pub(super) async fn stored_trial(self: Arc<Self>, id: String) -> Result<TrialView> {
        blocking(move || self.view_of_stored(&id)).await
    }

    pub(super) fn view_of_stored(&self, id: &str) -> Result<TrialView> {
        let (language, (_, trial)) = (self.host.language(), self.archive().trial(id)?);
        let mut view = TrialView::of(&trial, &BTreeMap::new(), language);
        if trial.header.state != State::Running {
            let report = Report::of_trial(trial, &self.host.redactor())?;
            view.headline = Some(report.headline(language));
        }
        Ok(view)
    }
}

impl TrialView {
    pub fn of(trial: &Trial, working: &BTreeMap<Slot, RunState>, language: Language) -> Self {
        let (header, design) = (&trial.header, &trial.design);
        let ended = trial
            .runs
            .iter()
            .filter(|it| !working.contains_key(&it.slot));
        let ended = ended.map(|made| (Standing::of(&made.run), made.run.outcome));
        let is_lost = |(standing, outcome): &(Standing, Option<Outcome>)| {
            *standing == Standing::Lost && *outcome != Some(Outcome::Cancelled)
        };
        let arms = trial.arms.iter().zip(&design.arms);
        let arms = arms.map(|(result, setup)| TrialArm {
            label: setup.label.clone(),
            agent: setup.agent.clone(),
            without: setup
                .identity
                .iter()
                .flat_map(|it| it.without.clone())
                .collect(),
            checked: result.checked,
            passes: result.passes,
            rate: result.rate,
            ci95: result.ci95,
            cost_per_pass_usd: result.cost_per_pass_usd,
            wall_ms_per_pass: result.wall_ms_per_pass,
            spent_usd: result.spent_usd,
        });
        let spared = trial
            .arms
            .iter()
            .map(|arm| arm.tally.skipped as usize)
            .sum();
        let can_go_on = header.state != State::Running && trial.merged_from.is_empty();
        Self {
            id: header.id.clone(),
            title: header.title.clone(),
            state: trial.state(),
            headline: None,
            stopped_early: trial.stopped_early,
            arms: arms.collect(),
            is_by_task: design.tasks.len() > 1,
            is_detailed: is_detailed(trial),
            rows: rows(trial, working, language),
            planned: trial.slots().len().saturating_sub(spared),
            made: ended.clone().filter(|(it, _)| it.is_scored()).count(),
            lost: ended.filter(is_lost).count(),
            spent_usd: trial.summary.spent_usd,
            max_cost_usd: trial.max_cost_usd,
            warnings: trial.warnings.on_page(&trial.notices, language),
            can_resume: can_go_on && !trial.valid,
            can_add_arm: can_go_on && Design::ARMS.contains(&(design.arms.len() + 1)),
        }
    }
}

fn is_detailed(trial: &Trial) -> bool {
    let design = &trial.design;
    design.tasks.len() == 1
        && design.arms.len() <= MAX_DETAILED_ARMS
        && design.repeats <= MAX_DETAILED_REPEATS
}

fn rows(trial: &Trial, working: &BTreeMap<Slot, RunState>, language: Language) -> Vec<GridRow> {
    let (design, mut blocks) = (&trial.design, trial.blocks());
    let is_by_task = design.tasks.len() > 1;
    let is_detailed = is_detailed(trial);
    blocks.sort_by_key(|block| block.number);
    let run = |slot: Slot| GridRun {
        block: slot.block,
        state: match (working.get(&slot), trial.run(slot)) {
            (Some(state), _) => state.clone(),
            (None, Some(made)) => RunState::saved(&made.run, is_detailed, language),
            (None, None) => RunState::Waiting,
        },
    };
    let of_tasks = blocks.chunk_by(|a, b| is_by_task && a.task.name == b.task.name);
    let rows = of_tasks.map(|blocks| {
        let cell = |arm| {
            let slots = blocks
                .iter()
                .map(|it| it.number)
                .map(|block| Slot { block, arm });
            slots.map(&run).collect()
        };
        GridRow {
            name: match is_by_task {
                true => blocks[0].task.name.clone(),
                false => blocks[0].number.to_string(),
            },
            cells: (0..design.arms.len()).map(cell).collect(),
        }
    });
    rows.collect()
}
