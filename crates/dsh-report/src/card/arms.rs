//! The body of a card for more than two arms: their standings, beside the plot.

use serde::Serialize;

use super::{BOLD, fit};
use crate::Language;
use crate::view::arms::{Arms, Row, Scatter};

const HEADER_HEIGHT: f64 = 30.0;
const PLOT_WIDTH: f64 = 270.0;
/// The room above and below the plot's area, for its markers, ticks and caption.
const PLOT_MARGINS: f64 = 66.0;

#[derive(Serialize)]
pub struct Standings {
    height: usize,
    rate_column: String,
    figure_column: String,
    rows: Vec<Line>,
    /// Of a row's marker.
    radius: f64,
    font_size: f64,
    plot: Option<Scatter>,
}

#[derive(Serialize)]
struct Line {
    y: f64,
    mark: String,
    color: usize,
    name: String,
    rate: String,
    bar: Option<[f64; 3]>,
    figure: String,
}

impl Standings {
    pub fn of(arms: &Arms, height: usize, t: Language) -> Self {
        let room = height as f64 - HEADER_HEIGHT - 6.0;
        let row_height = room / arms.rows.len() as f64;
        let font_size = (row_height * 0.62).min(14.0).round();
        let has_costs = arms
            .rows
            .iter()
            .any(|row| row.result.mean_cost_usd.is_some());
        // The last figure is a time, and the one before it a cost.
        let figure = |row: &'_ Row| row.figures.len() - 1 - usize::from(has_costs);
        let line = |(index, row): (usize, &Row)| {
            let who = &row.who;
            let name = if row.name == row.mark {
                &who.name
            } else {
                &row.name
            };
            Line {
                y: (HEADER_HEIGHT + row_height * (index as f64 + 0.5)).round(),
                mark: row.mark.clone(),
                color: who.color,
                name: fit(name, font_size * BOLD, 196.0),
                rate: row.rate.clone(),
                bar: row.bar,
                figure: row.figures[figure(row)].value.clone(),
            }
        };
        let first = &arms.rows[0];
        Self {
            height,
            rate_column: t.labels().pass_rate.to_owned(),
            figure_column: first.figures[figure(first)].name.clone(),
            rows: arms.rows.iter().enumerate().map(line).collect(),
            radius: (row_height / 2.0 - 0.5).min(10.0).floor(),
            font_size,
            plot: Scatter::of(&arms.rows, [PLOT_WIDTH, height as f64 - PLOT_MARGINS], t),
        }
    }
}
