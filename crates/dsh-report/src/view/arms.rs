//! A trial's arms side by side: who passes how often, at what price, and who can be told apart.

mod grid;
mod scatter;
pub mod verdict;

use dsh_evidence::record::Trial;
use dsh_evidence::record::trial::{ArmResult, Comparison};
use dsh_evidence::text::{money, one_line, or_unknown, percent};
use dsh_words::Noun;
use serde::Serialize;

pub use self::grid::Grid;
pub use self::scatter::Scatter;
use super::figures::Scale;
use super::measures::{NARROWEST, p_value};
use super::{Fact, Who, dotted};
use crate::Language;

#[derive(Serialize)]
pub struct Arms {
    pub heading: String,
    pub hint: String,
    /// Best first.
    pub rows: Vec<Row>,
    /// Whether any arm has a pass rate.
    pub has_rates: bool,
    pub arm_column: String,
    pub peers_column: String,
    pub plot: Option<Scatter>,
    pub cascade: Option<String>,
    pub comparisons_heading: String,
    /// A header and a row for every two arms; nothing if there are just two.
    pub comparisons: Vec<[String; 5]>,
    pub grid: Grid,
}

#[derive(Serialize)]
pub struct Row {
    #[serde(skip)]
    pub result: ArmResult,
    pub who: Who,
    /// What sentences call it.
    #[serde(skip)]
    pub name: String,
    /// What stands for it in the plot.
    pub mark: String,
    pub note: String,
    /// Such as `12/20`.
    pub passed: String,
    pub rate: String,
    pub interval: String,
    /// The interval's ends with the rate between them, in percent.
    pub bar: Option<[f64; 3]>,
    pub figures: Vec<Fact>,
    /// The arms that it cannot be told from.
    pub peers: String,
}

/// How each arm is marked throughout a report.
pub fn whos(trial: &Trial) -> Vec<Who> {
    let arms = trial.design.arms.iter().enumerate();
    arms.map(|(arm, setup)| Who::new(&setup.label, &setup.name(), arm))
        .collect()
}

/// What a sentence calls an arm: its agent if that is short and its own, and else its label.
/// Among many, a label that the user chose comes first, and a model needs no provider.
pub fn name(all: &[Who], arm: usize) -> String {
    let who = &all[arm];
    let is_chosen = who.label.trim_end_matches("-without").chars().count() > 1;
    let shortened = |who: &Who| match who.name.split_once('/') {
        Some((provider, model)) if !provider.contains([':', ' ']) => Who::new(&who.label, model, 0),
        _ => who.clone(),
    };
    let short = match all.len() {
        2 => None,
        _ if is_chosen => Some(who.label.clone()),
        _ => shortened(who).plain_name(&all.iter().map(shortened).collect::<Vec<_>>()),
    };
    short
        .or_else(|| who.plain_name(all))
        .unwrap_or_else(|| who.label.clone())
}

impl Arms {
    pub fn of(trial: &Trial, t: Language) -> Self {
        let (all, ranking) = (whos(trial), trial.ranking());
        let has_short_labels = all.iter().all(|who| who.label.len() <= 2);
        let row = |(place, arm): (usize, &usize)| {
            let who = &all[*arm];
            let mark = if has_short_labels {
                who.label.clone()
            } else {
                (place + 1).to_string()
            };
            Row::of(trial, &all, *arm, mark, t)
        };
        let rows: Vec<_> = ranking.iter().enumerate().map(row).collect();
        let has_rates = trial.arms.iter().any(|arm| arm.rate.is_some());
        Self {
            heading: match (has_rates, has_costs(trial)) {
                (false, _) => t.arms_heading_unchecked(),
                (true, true) => t.arms_heading(),
                (true, false) => t.arms_heading_by_time(),
            },
            hint: if has_rates {
                t.arms_hint()
            } else {
                String::new()
            },
            has_rates,
            arm_column: t.arm_column(),
            peers_column: t.peers_column(),
            plot: Scatter::of(&rows, [NARROWEST, 300.0], t),
            cascade: verdict::cascade(trial, t),
            comparisons_heading: t.comparisons_heading(),
            comparisons: if has_rates && !trial.design.is_paired() {
                comparisons(trial, t)
            } else {
                Vec::new()
            },
            grid: Grid::of(trial, &ranking, t),
            rows,
        }
    }

    /// The names of the columns, for a table of text.
    pub fn header(&self, t: Language) -> Vec<String> {
        let mut header = vec![t.arm_column()];
        if self.has_rates {
            header.extend([
                t.passed_column(),
                t.labels().pass_rate.to_owned(),
                t.interval_column(),
            ]);
        }
        let figures = self.rows.iter().take(1).flat_map(|row| &row.figures);
        header.extend(figures.map(|figure| figure.name.clone()));
        header.extend(self.has_rates.then(|| t.peers_column()));
        header
    }

    /// A row's cells in those columns, but for the first.
    pub fn cells(&self, row: &Row) -> Vec<String> {
        let rates = [&row.passed, &row.rate, &row.interval].into_iter();
        let figures = row.figures.iter().map(|figure| &figure.value);
        let cells = rates.filter(|_| self.has_rates).chain(figures);
        cells
            .chain(self.has_rates.then_some(&row.peers))
            .cloned()
            .collect()
    }
}

fn has_costs(trial: &Trial) -> bool {
    trial.arms.iter().any(|arm| arm.mean_cost_usd.is_some())
}

impl Row {
    fn of(trial: &Trial, all: &[Who], arm: usize, mark: String, t: Language) -> Self {
        let (result, setup) = (&trial.arms[arm], &trial.design.arms[arm]);
        let time = |ms| or_unknown(ms, |ms| Scale::Time.write(ms));
        let mut figures = vec![Fact::new(
            t.cost_of_run(),
            or_unknown(result.mean_cost_usd, money),
        )];
        if trial.arms.iter().any(|arm| arm.rate.is_some()) {
            figures.push(Fact::new(
                t.cost_of_solved(),
                or_unknown(result.cost_per_pass_usd, money),
            ));
            figures.push(Fact::new(t.time_of_solved(), time(result.wall_ms_per_pass)));
        } else {
            figures.push(Fact::new(t.time_of_run(), time(result.mean_wall_ms)));
        }
        let (tally, runs) = (result.tally, t.count(result.runs as usize, Noun::Run));
        let peers: Vec<_> = verdict::peers(trial, arm)
            .into_iter()
            .map(|it| &trial.arms[it].label)
            .collect();
        Self {
            note: dotted([
                setup.detail().map(|detail| one_line(&detail, 80)),
                (tally.lost > 0).then(|| format!("{} × {}", t.labels().no_data, tally.lost)),
                (tally.skipped > 0).then(|| t.arm_stopped_after(runs)),
            ]),
            passed: or_unknown(result.rate, |_| {
                format!("{}/{}", result.passes, result.checked)
            }),
            rate: or_unknown(result.rate, percent),
            interval: or_unknown(result.ci95, |[low, high]| {
                format!("{:.0}–{}", 100.0 * low, percent(high))
            }),
            bar: result
                .rate
                .zip(result.ci95)
                .map(|(rate, [low, high])| [low, rate, high].map(|it| (it * 1e3).round() / 10.0)),
            figures,
            peers: match peers.len() {
                0 => t.no_other(),
                count if count > 1 && count + 1 == trial.arms.len() => t.all_others(),
                _ => t.items(&peers, 0),
            },
            result: result.clone(),
            who: all[arm].clone(),
            name: name(all, arm),
            mark,
        }
    }
}

/// The clearest differences first, each as the better arm against the other.
fn comparisons(trial: &Trial, t: Language) -> Vec<[String; 5]> {
    let mut all: Vec<_> = trial.comparisons.iter().collect();
    all.sort_by(|a, b| {
        a.p_value
            .unwrap_or(2.0)
            .total_cmp(&b.p_value.unwrap_or(2.0))
    });
    let points = |rate: f64| Scale::Count.signed((100.0 * rate).round());
    let p = |p| {
        or_unknown(p_value(p), |text| {
            text.trim_start_matches(['p', ' ', '=']).to_owned()
        })
    };
    let row = |it: &Comparison| {
        let is_swapped = it.mean_delta < Some(0.0);
        let (sign, [ahead, behind]) = if is_swapped {
            (-1.0, [&it.a, &it.b])
        } else {
            (1.0, [&it.b, &it.a])
        };
        let interval = it.ci95.map(|[low, high]| {
            if is_swapped {
                [-high, -low]
            } else {
                [low, high]
            }
        });
        [
            format!("{ahead} − {behind}"),
            or_unknown(it.mean_delta, |delta| t.points(points(sign * delta))),
            or_unknown(interval, |[low, high]| {
                format!("{} … {}", points(low), points(high))
            }),
            p(it.p_value),
            p(it.p_adjusted),
        ]
    };
    let difference = t.labels().difference.to_owned();
    let header = [
        t.arm_column(),
        difference,
        t.interval_column(),
        "p".to_owned(),
        t.adjusted_p(),
    ];
    [header]
        .into_iter()
        .chain(all.into_iter().map(row))
        .collect()
}
