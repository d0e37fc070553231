//! A linear scale with round ticks.

use serde::Serialize;

use crate::card::width as text_width;

/// Maps values onto 0 to 100.
#[derive(Clone, Copy)]
pub struct Axis {
    low: f64,
    high: f64,
}

#[derive(Clone, Serialize)]
pub struct Tick {
    pub x: f64,
    text: String,
    anchor: &'static str,
    is_zero: bool,
}

impl Axis {
    /// The shortest axis that holds zero and all of `values`.
    pub fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = finite.fold((0.0_f64, 0.0_f64), |(low, high), value| {
            (low.min(value), high.max(value))
        });
        Self { low, high }
    }

    pub fn between(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    /// The same axis with room at both ends.
    pub fn padded(self) -> Self {
        let room = (self.high - self.low) * 0.08;
        Self {
            low: self.low - room,
            high: self.high + room,
        }
    }

    /// The position of `value`, in percent.
    pub fn x(self, value: f64) -> f64 {
        let share = (value - self.low) / (self.high - self.low);
        if share.is_finite() {
            (share.clamp(0.0, 1.0) * 1e4).round() / 100.0
        } else {
            50.0
        }
    }

    /// At most six ticks at multiples of 1, 2 or 5, counted in `unit`s.
    pub fn ticks(self, unit: f64, write: impl Fn(f64) -> String) -> Vec<Tick> {
        let rough = (self.high - self.low) / unit / 5.0;
        let power = 10_f64.powf(rough.log10().floor());
        let round = [1.0, 2.0, 5.0, 10.0]
            .into_iter()
            .map(|factor| factor * power)
            .find(|&step| step >= rough);
        let step = round.filter(|step| step.is_normal()).unwrap_or(1.0) * unit;
        let first = (self.low / step).ceil();
        let values = (0..6).map(|index| (first + f64::from(index)) * step);
        let tick = |value: f64| match value {
            0.0 => Tick {
                is_zero: true,
                ..Tick::new(self.x(value), "0".to_owned())
            },
            _ => Tick::new(self.x(value), write(value)),
        };
        values
            .take_while(|&value| value <= self.high)
            .map(tick)
            .collect()
    }
}

/// The unit in which durations up to `longest_ms` have round ticks.
pub fn time_unit(longest_ms: f64) -> f64 {
    match longest_ms {
        18e6.. => 3_600_000.0,
        250e3.. => 60_000.0,
        _ => 1.0,
    }
}

impl Tick {
    /// A tick at `x` percent.
    pub fn new(x: f64, text: String) -> Self {
        let anchor = match x {
            ..3.0 => "start",
            97.0.. => "end",
            _ => "middle",
        };
        Self {
            x,
            text,
            anchor,
            is_zero: false,
        }
    }

    /// Where its label begins and ends, in pixels.
    fn extent(&self, width: f64, font_size: f64) -> [f64; 2] {
        let length = text_width(&self.text, font_size);
        let before = match self.anchor {
            "start" => 0.0,
            "end" => length,
            _ => length / 2.0,
        };
        let start = self.x / 100.0 * width - before;
        [start, start + length]
    }
}

/// Clears the labels that would touch another on an axis of `width` pixels. That of zero stays.
pub fn thinned(mut ticks: Vec<Tick>, width: f64, font_size: f64) -> Vec<Tick> {
    const GAP: f64 = 5.0;
    let mut by_claim: Vec<_> = ticks
        .iter_mut()
        .filter(|tick| !tick.text.is_empty())
        .collect();
    by_claim.sort_by_key(|tick| !tick.is_zero);
    let mut taken: Vec<[f64; 2]> = Vec::new();
    for tick in by_claim {
        let [start, end] = tick.extent(width, font_size);
        if taken
            .iter()
            .any(|other| start < other[1] + GAP && other[0] < end + GAP)
        {
            tick.text.clear();
        } else {
            taken.push([start, end]);
        }
    }
    ticks
}
