//! Pass rate against cost, or against time if no cost is known.

use std::f64::consts::TAU;

use dsh_evidence::text::percent;
use serde::Serialize;

use super::Row;
use crate::Language;
use crate::view::axis::{Axis, Tick, thinned, time_unit};
use crate::view::dotted;
use crate::view::figures::Scale;

/// From the middle of one marker to that of the next, in pixels.
const SPACING: f64 = 21.0;
/// Arms whose figure is unknown stand apart, at this percentage.
const UNKNOWN_X: f64 = 96.0;
/// Past this ratio of the largest to the smallest, a linear axis would heap the cheap arms up.
const WIDE_RANGE: f64 = 10.0;

/// Each x is a percentage, and each y is in pixels.
#[derive(Serialize)]
pub struct Scatter {
    height: f64,
    caption: String,
    ticks: Vec<Tick>,
    levels: Vec<Level>,
    points: Vec<Point>,
}

#[derive(Serialize)]
struct Level {
    y: f64,
    text: String,
}

#[derive(Serialize)]
struct Point {
    x: f64,
    y: f64,
    across: [f64; 2],
    upright: [f64; 2],
    /// How far its marker stands aside, in pixels, where another is in the way.
    shift: [f64; 2],
    mark: String,
    color: usize,
    title: String,
}

/// Maps costs or times onto the horizontal axis.
struct Ruler {
    axis: Axis,
    is_log: bool,
    scale: Scale,
    ticks: Vec<Tick>,
}

impl Scatter {
    /// A plot whose markers keep apart at this size or any wider. `None` without a pass rate.
    pub fn of(rows: &[Row], [width, height]: [f64; 2], t: Language) -> Option<Self> {
        let rows: Vec<_> = rows.iter().filter(|row| row.bar.is_some()).collect();
        let has_costs = rows.iter().any(|row| row.result.mean_cost_usd.is_some());
        let figure = |row: &Row| match &row.result {
            it if has_costs => (it.mean_cost_usd, it.cost_ci95),
            it => (it.mean_wall_ms, it.wall_ci95),
        };
        let (scale, name) = if has_costs {
            (Scale::Money, t.cost_of_run())
        } else {
            (Scale::Time, t.time_of_run())
        };
        let known: Vec<_> = rows.iter().filter_map(|row| figure(row).0).collect();
        let has_unknown = known.len() < rows.len();
        let ruler = Ruler::over(&known, scale, has_unknown)?;
        let y = |percent: f64| (height * (100.0 - percent) / 10.0).round() / 10.0;

        let mut taken = Vec::new();
        let point = |row: &&Row| {
            let ([low, rate, high], (mean, interval)) = (row.bar?, figure(row));
            let x = mean.map_or(UNKNOWN_X, |mean| ruler.x(mean));
            let last = if has_unknown { UNKNOWN_X - 8.0 } else { 100.0 };
            Some(Point {
                x,
                y: y(rate),
                across: interval.map_or([x; 2], |ends| ends.map(|end| ruler.x(end).min(last))),
                upright: [y(low), y(high)],
                shift: free_place([x / 100.0 * width, y(rate)], [width, height], &mut taken),
                mark: row.mark.clone(),
                color: row.who.color,
                title: t.about(
                    &row.who.label,
                    dotted([
                        Some(format!("{} ({})", row.rate, row.interval)),
                        mean.map(|mean| ruler.scale.write(mean)),
                    ]),
                ),
            })
        };
        let points = rows.iter().filter_map(point).collect();
        let unknown = has_unknown.then(|| Tick::new(UNKNOWN_X, t.unknown_on_axis()));
        let level = |share: f64| Level {
            y: y(100.0 * share),
            text: percent(share),
        };
        Some(Self {
            height,
            caption: if ruler.is_log {
                t.log_scale(name)
            } else {
                name
            },
            ticks: thinned(
                unknown.into_iter().chain(ruler.ticks).collect(),
                width,
                11.5,
            ),
            levels: [0.0, 0.25, 0.5, 0.75, 1.0].map(level).into(),
            points,
        })
    }
}

impl Ruler {
    fn over(values: &[f64], scale: Scale, leaves_room: bool) -> Option<Self> {
        let least = values.iter().copied().reduce(f64::min)?;
        let most = values.iter().copied().fold(least, f64::max);
        let is_log = least > 0.0 && most / least > WIDE_RANGE && most.is_finite();
        let [low, high] = match (is_log, most > 0.0) {
            (true, _) => [(least / 2.0).log10(), (most * 2.0).log10()],
            (false, true) => [0.0, most * 1.3],
            (false, false) => [0.0, 1.0],
        };
        let end = if leaves_room {
            high + (high - low) * 0.18
        } else {
            high
        };
        let axis = Axis::between(low, end);
        let write = |value| round_text(scale, value);
        let mut ticks = if is_log {
            let steps = if high - low > 3.0 {
                &[1.0][..]
            } else {
                &[1.0, 3.0]
            };
            let powers = (low.floor() as i32..=high.ceil() as i32).map(|power| 10_f64.powi(power));
            let values = powers.flat_map(|power| steps.iter().map(move |step| step * power));
            let values = values.filter(|value| (low..=high).contains(&value.log10()));
            values
                .map(|value| Tick::new(axis.x(value.log10()), write(value)))
                .collect()
        } else {
            axis.ticks(
                if scale == Scale::Time {
                    time_unit(most)
                } else {
                    1.0
                },
                write,
            )
        };
        ticks.retain(|tick| tick.x <= axis.x(high));
        Some(Self {
            axis,
            is_log,
            scale,
            ticks,
        })
    }

    fn x(&self, value: f64) -> f64 {
        self.axis.x(if self.is_log {
            value.max(f64::MIN_POSITIVE).log10()
        } else {
            value
        })
    }
}

/// A round amount needs none of the zeros that line up a column of them.
fn round_text(scale: Scale, value: f64) -> String {
    let text = scale.write(value);
    match scale {
        Scale::Money => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        _ => text,
    }
}

/// The least shift that keeps a marker at `home` clear of those `taken`, which it then joins.
fn free_place(home: [f64; 2], size: [f64; 2], taken: &mut Vec<[f64; 2]>) -> [f64; 2] {
    const DIRECTIONS: u32 = 12;
    let mut around = (0..8 * DIRECTIONS).map(|step| {
        let radius = SPACING * f64::from(step.div_ceil(DIRECTIONS));
        let angle = TAU * f64::from(step % DIRECTIONS) / f64::from(DIRECTIONS);
        [angle.cos(), angle.sin()].map(|part| (radius * part).round() + 0.0)
    });
    let place = |shift: [f64; 2]| [home[0] + shift[0], home[1] + shift[1]];
    let is_free = |shift: &[f64; 2]| {
        let [x, y] = place(*shift);
        let is_clear = taken
            .iter()
            .all(|other| (other[0] - x).hypot(other[1] - y) >= SPACING - 1.0);
        is_clear && (0.0..=size[0]).contains(&x) && (0.0..=size[1]).contains(&y)
    };
    let shift = around.find(is_free).unwrap_or_default();
    taken.push(place(shift));
    shift
}
