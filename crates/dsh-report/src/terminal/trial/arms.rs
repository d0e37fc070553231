//! The arms' table, and the grid of tasks by arms.

use dsh_evidence::record::Trial;

use super::ENGLISH;
use crate::terminal::{listing, name};
use crate::view::arms::{Arms, Grid, verdict};

/// Past this many rows, the grid is left to the reports.
const GRID_ROWS: usize = 40;

/// The result of a trial with more than two arms, with the answer last, where the eye is.
pub(super) fn sections(trial: &Trial) -> [String; 3] {
    let (t, arms) = (ENGLISH.t, Arms::of(trial, ENGLISH.t));
    let mut words = vec![verdict::headline(trial, t) + "."];
    words.extend(verdict::findings(trial, t));
    words.extend(arms.cascade.clone());
    [grid(&arms.grid), table(&arms), words.join("\n")]
}

/// What the paired statistics of two arms leave unsaid.
pub(super) fn for_two(trial: &Trial) -> String {
    if trial.summary.check.pairs == 0 {
        return String::new();
    }
    let arms = Arms::of(trial, ENGLISH.t);
    let parts: Vec<_> = [table(&arms)].into_iter().chain(arms.cascade).collect();
    parts.join("\n\n")
}

fn table(arms: &Arms) -> String {
    let header: Vec<_> = arms.header(ENGLISH.t).iter().map(|it| name(it)).collect();
    let rows = arms
        .rows
        .iter()
        .map(|row| [vec![row.who.label.clone()], arms.cells(row)].concat());
    listing(&header, rows)
}

fn grid(grid: &Grid) -> String {
    if !(1..=GRID_ROWS).contains(&grid.rows.len()) {
        return String::new();
    }
    let labels = grid.columns.iter().map(|who| who.label.as_str());
    let header: Vec<_> = ["run"].into_iter().chain(labels).collect();
    let rows = grid
        .rows
        .iter()
        .map(|row| [vec![row.name.clone()], row.signs()].concat());
    listing(&header, rows)
}
