//! Every run of a trial, by task and arm.

use dsh_evidence::record::Trial;
use dsh_evidence::record::trial::{Block, Measure, Standing};
use dsh_evidence::text::one_line;
use serde::Serialize;

use super::whos;
use crate::Language;
use crate::view::{Pill, Tone, Who};

#[derive(Serialize)]
pub struct Grid {
    pub heading: String,
    pub hint: String,
    pub columns: Vec<Who>,
    pub rows: Vec<Row>,
}

#[derive(Serialize)]
pub struct Row {
    /// The numbers of its blocks, and its task's name.
    pub name: String,
    /// For each arm, a mark for each run that has ended.
    cells: Vec<Vec<Mark>>,
}

#[derive(Serialize)]
pub struct Mark {
    sign: char,
    tone: Tone,
    title: String,
    /// The id of the element that has the run's evidence.
    target: String,
}

impl Grid {
    /// A row for each task, or for each repeat of the only task. The arms are in this `order`.
    pub fn of(trial: &Trial, order: &[usize], t: Language) -> Self {
        let mut blocks = trial.blocks();
        blocks.retain(|block| !block.runs().is_empty());
        let has_tasks = trial.design.tasks.len() > 1;
        let row = |repeats: &[Block<'_>]| {
            let name = match repeats {
                [only] if !has_tasks => only.number.to_string(),
                [first, .., last] => {
                    format!("{}–{} {}", first.number, last.number, first.task.name)
                }
                _ => format!("{} {}", repeats[0].number, repeats[0].task.name),
            };
            let cell = |arm: &usize| {
                repeats
                    .iter()
                    .filter_map(|block| Mark::of(trial, *block, *arm, t))
                    .collect()
            };
            Row {
                name: one_line(&name, 80),
                cells: order.iter().map(cell).collect(),
            }
        };
        let all = whos(trial);
        Self {
            heading: t.grid_heading(),
            hint: t.grid_hint(),
            columns: order.iter().map(|arm| all[*arm].clone()).collect(),
            rows: blocks
                .chunk_by(|a, b| has_tasks && a.task.name == b.task.name)
                .map(row)
                .collect(),
        }
    }
}

impl Row {
    /// Its cells as text.
    pub fn signs(&self) -> Vec<String> {
        let signs = |marks: &Vec<Mark>| marks.iter().map(|mark| mark.sign).collect();
        self.cells.iter().map(signs).collect()
    }
}

impl Mark {
    fn of(trial: &Trial, block: Block<'_>, arm: usize, t: Language) -> Option<Self> {
        let made = block.runs().iter().find(|made| made.slot.arm == arm)?;
        let (sign, tone) = match block.value(arm, Measure::Check) {
            Some(0.0) => ('✗', Tone::Bad),
            Some(_) => ('✓', Tone::Good),
            None if block.standing(arm) == Standing::Lost => ('!', Tone::Warn),
            None => ('·', Tone::Plain),
        };
        Some(Self {
            sign,
            tone,
            title: t.about(
                trial.design.run_name(made.slot),
                Pill::of_run(&made.run, t).text,
            ),
            target: if trial.design.is_paired() {
                format!("pair-{}", block.number)
            } else {
                format!("run-{}", made.slot.key())
            },
        })
    }
}
