//! A trial's statistics, in words and as plots.

use super::reading;
use dsh_stats::{Finding, NumberSummary, PassSummary};
use serde::Serialize;

use super::axis::{Axis, Tick, thinned, time_unit};
use super::dotted;
use super::figures::Scale;
use crate::Language;
use dsh_evidence::text::{or_unknown, percent};

/// The width of a plot on a phone, in pixels.
pub const NARROWEST: f64 = 310.0;

#[derive(Serialize)]
pub struct Measure {
    pub name: &'static str,
    pub delta: String,
    pub detail: String,
    pub reading: String,
    /// Chance does not explain the difference.
    pub is_settled: bool,
    /// The last one shows the difference.
    pub plots: Vec<Plot>,
}

#[derive(Clone, Serialize)]
pub struct Plot {
    height: u32,
    radius: u32,
    ticks: Vec<Tick>,
    dots: Vec<Dot>,
    ranges: Vec<Range>,
}

#[derive(Clone, Serialize)]
struct Dot {
    x: f64,
    y: u32,
    title: String,
}

#[derive(Clone, Serialize)]
struct Range {
    low: f64,
    mean: f64,
    high: f64,
    y: u32,
    color: Option<usize>,
    title: String,
}

/// A pair's number, and its candidate's value minus its baseline's.
pub type Delta = (u32, f64);

impl Measure {
    /// `None` if no pair has the figure.
    pub fn of_numbers(
        name: &'static str,
        scale: Scale,
        summary: &NumberSummary,
        deltas: &[Delta],
        t: Language,
    ) -> Option<Self> {
        let mean = summary.mean_delta?;
        let signed = |delta| scale.signed(delta);
        let interval = summary
            .ci95
            .map(|[low, high]| t.interval(signed(low), signed(high)));
        let values = deltas
            .iter()
            .map(|(_, delta)| *delta)
            .chain(summary.ci95.into_iter().flatten());
        let reach = values
            .clone()
            .fold(0.0, |reach: f64, value| reach.max(value.abs()));
        let axis = Axis::around(values).padded();
        let unit = if scale == Scale::Time {
            time_unit(reach)
        } else {
            1.0
        };
        let range = Range::new(axis, mean, summary.ci95, 48, interval.clone());
        Some(Self {
            name,
            delta: scale.change(mean, summary.baseline.mean.unwrap_or(0.0), t),
            detail: dotted([
                interval,
                summary.median_delta.map(|median| t.median(signed(median))),
                p_value(summary.p_value),
            ]),
            reading: reading::of_numbers(t, summary, |amount| scale.write(amount)),
            is_settled: is_settled(summary.reading.finding),
            plots: vec![Plot::of_deltas(
                axis,
                axis.ticks(unit, signed),
                deltas,
                range,
                signed,
                t,
            )],
        })
    }

    /// `None` if no pair was checked.
    pub fn of_passes(summary: &PassSummary, deltas: &[Delta], t: Language) -> Option<Self> {
        let mean = summary.mean_delta?;
        let signed = |rate: f64| Scale::Count.signed((100.0 * rate).round());
        let interval = summary
            .ci95
            .map(|[low, high]| t.interval(signed(low), signed(high)));
        let axis = Axis::around([-1.0, 1.0]).padded();
        let range = Range::new(axis, mean, summary.ci95, 48, interval.clone());
        let difference = Plot::of_deltas(axis, axis.ticks(1.0, signed), deltas, range, signed, t);
        Some(Self {
            name: t.labels().pass_rate,
            delta: t.points(signed(mean)),
            detail: dotted([interval, p_value(summary.p_value)]),
            reading: reading::of_passes(t, summary),
            is_settled: is_settled(summary.reading.finding),
            plots: vec![Plot::of_rates(summary, t), difference],
        })
    }
}

pub fn is_settled(finding: Finding) -> bool {
    matches!(finding, Finding::Lower | Finding::Higher)
}

pub fn p_value(p: Option<f64>) -> Option<String> {
    Some(match p? {
        ..0.001 => "p < 0.001".to_owned(),
        p => format!("p = {p:.3}"),
    })
}

impl Plot {
    /// The same, with only the labels that have room in so many pixels.
    pub fn at_width(&self, width: f64, font_size: f64) -> Self {
        Self {
            ticks: thinned(self.ticks.clone(), width, font_size),
            ..self.clone()
        }
    }

    fn of_deltas(
        axis: Axis,
        ticks: Vec<Tick>,
        deltas: &[Delta],
        range: Range,
        signed: impl Fn(f64) -> String,
        t: Language,
    ) -> Self {
        // Dots that would hide each other take different heights.
        let mut neighbours = [0_u32; 51];
        let dot = |&(number, delta): &Delta| {
            let x = axis.x(delta);
            let earlier = &mut neighbours[(x / 2.0).round() as usize];
            *earlier += 1;
            Dot {
                x,
                y: 6 + (*earlier * 17 + 26) % 29,
                title: format!("{}: {}", t.pair_number(number), signed(delta)),
            }
        };
        Self {
            height: 76,
            radius: if deltas.len() > 60 { 3 } else { 5 },
            ticks: thinned(ticks, NARROWEST, 11.5),
            dots: deltas.iter().map(dot).collect(),
            ranges: vec![range],
        }
    }

    /// Each arm's pass rate with its Wilson interval.
    fn of_rates(summary: &PassSummary, t: Language) -> Self {
        let axis = Axis::around([1.0]).padded();
        let arms = [
            (t.labels().baseline, &summary.baseline),
            (t.labels().candidate, &summary.candidate),
        ];
        let range = |(index, (name, arm)): (usize, (&str, &dsh_stats::ArmPasses))| {
            let interval = or_unknown(arm.ci95, |[low, high]| {
                t.interval(percent(low), percent(high))
            });
            let y = 10 + 18 * index as u32;
            let range = Range::new(
                axis,
                arm.rate?,
                arm.ci95,
                y,
                Some(format!("{name}: {interval}")),
            );
            Some(Range {
                color: Some(index),
                ..range
            })
        };
        Self {
            height: 58,
            radius: 0,
            ticks: axis.ticks(1.0, percent),
            dots: Vec::new(),
            ranges: arms.into_iter().enumerate().filter_map(range).collect(),
        }
    }
}

impl Range {
    fn new(
        axis: Axis,
        mean: f64,
        interval: Option<[f64; 2]>,
        y: u32,
        title: Option<String>,
    ) -> Self {
        let [low, high] = interval.unwrap_or([mean; 2]).map(|end| axis.x(end));
        Self {
            low,
            mean: axis.x(mean),
            high,
            y,
            color: None,
            title: title.unwrap_or_default(),
        }
    }
}
