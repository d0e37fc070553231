//! Summaries of pairs as text, for `stats` and for trials.

use dsh_evidence::text::UNKNOWN;
use dsh_stats::{ArmPasses, Caveat, GateOutcome, NumberSummary, PassSummary, Reading};

/// Writes an amount that is not negative, with its unit.
pub type Amount = fn(f64) -> String;

/// One row for each measure, and under them what the figures show.
pub struct Statistics {
    table: comfy_table::Table,
    findings: Vec<String>,
    caveats: Vec<(Caveat, Vec<&'static str>)>,
}

impl Default for Statistics {
    fn default() -> Self {
        let mut table = comfy_table::Table::new();
        table.load_style(comfy_table::presets::NOTHING);
        table.set_header([
            "",
            "pairs",
            "baseline",
            "candidate",
            "mean delta",
            "95% interval",
            "median delta",
            "p",
        ]);
        Self {
            table,
            findings: Vec::new(),
            caveats: Vec::new(),
        }
    }
}

impl Statistics {
    /// Adds a measure that passes or fails.
    pub fn passes(&mut self, name: &'static str, summary: &PassSummary) {
        let points = |rate: f64| format!("{:.0} pts", 100.0 * rate);
        let arm = |arm: &ArmPasses| match arm.ci95 {
            Some([low, high]) => format!(
                "{}/{} ({:.0}–{:.0}%)",
                arm.passes,
                summary.pairs,
                100.0 * low,
                100.0 * high
            ),
            None => UNKNOWN.to_owned(),
        };
        self.table.add_row([
            name.to_owned(),
            summary.pairs.to_string(),
            arm(&summary.baseline),
            arm(&summary.candidate),
            signed(summary.mean_delta, points),
            interval(summary.ci95, points),
            String::new(),
            p_value(summary.p_value),
        ]);
        self.read(name, summary.explain(), &summary.reading);
    }

    /// Adds a measure that is a number.
    pub fn numbers(&mut self, name: &'static str, summary: &NumberSummary, amount: Amount) {
        self.detail(name, summary, amount);
        self.read(name, summary.explain(amount), &summary.reading);
    }

    /// A row without words, for a part of the measure above it.
    pub fn detail(&mut self, name: &str, summary: &NumberSummary, amount: Amount) {
        let mean = |value| signed(value, amount).trim_start_matches('+').to_owned();
        let percent = summary
            .percent
            .map(|percent| format!(" ({percent:+.0}%)"))
            .unwrap_or_default();
        self.table.add_row([
            name.to_owned(),
            summary.pairs.to_string(),
            mean(summary.baseline.mean),
            mean(summary.candidate.mean),
            signed(summary.mean_delta, amount) + &percent,
            interval(summary.ci95, amount),
            signed(summary.median_delta, amount),
            p_value(summary.p_value),
        ]);
    }

    fn read(&mut self, name: &'static str, finding: String, reading: &Reading) {
        self.findings.push(format!("{name}: {finding}"));
        for caveat in &reading.caveats {
            match self.caveats.iter_mut().find(|(known, _)| known == caveat) {
                Some((_, names)) => names.push(name),
                None => self.caveats.push((*caveat, vec![name])),
            }
        }
    }

    /// The table, and what it shows in words.
    pub fn text(&self) -> String {
        let caveats = self.caveats.iter().map(|(caveat, names)| {
            if names.len() == self.findings.len() || *caveat == Caveat::TooFewToTest {
                caveat.explain().to_owned()
            } else {
                format!("{}: {}", names.join(", "), caveat.explain())
            }
        });
        let words: Vec<String> = self.findings.iter().cloned().chain(caveats).collect();
        format!("{}\n\n{}", self.table.trim_fmt(), words.join("\n"))
    }
}

/// How a gate came out, and at which figure.
pub fn gate(outcome: &GateOutcome) -> String {
    let condition = &outcome.condition;
    let arm = outcome
        .arm
        .as_ref()
        .map(|arm| format!(" for {arm}"))
        .unwrap_or_default();
    let Some(value) = outcome.value else {
        return format!("Gate `{condition}` FAILED{arm}: the data do not give that figure.");
    };
    let figure = signed(Some(value), plain);
    let figure = figure.trim_start_matches('+');
    let verdict = if outcome.failed { "FAILED" } else { "passed" };
    let name = if condition.contains(['<', '>']) {
        ""
    } else {
        "p = "
    };
    let unit = if condition.ends_with('%') { "%" } else { "" };
    format!("Gate `{condition}` {verdict}{arm}, at {name}{figure}{unit}.")
}

/// A number without a unit, to four significant digits or to the whole number.
pub fn plain(value: f64) -> String {
    if value == 0.0 {
        "0".to_owned()
    } else if !(1e-6..1e15).contains(&value) {
        format!("{value:.3e}")
    } else if value >= 1000.0 {
        format!("{value:.0}")
    } else {
        let decimals = (3.0 - value.log10().floor()) as usize;
        format!("{value:.decimals$}")
            .trim_end_matches('0')
            .trim_end_matches('.')
            .to_owned()
    }
}

fn signed(value: Option<f64>, amount: Amount) -> String {
    match value {
        Some(value) if value < 0.0 => format!("-{}", amount(-value)),
        Some(value) if value > 0.0 => format!("+{}", amount(value)),
        Some(_) => amount(0.0),
        None => UNKNOWN.to_owned(),
    }
}

fn interval(ends: Option<[f64; 2]>, amount: Amount) -> String {
    ends.map_or(UNKNOWN.to_owned(), |[low, high]| {
        format!(
            "{} to {}",
            signed(Some(low), amount),
            signed(Some(high), amount)
        )
    })
}

fn p_value(p: Option<f64>) -> String {
    match p {
        Some(p) if p < 0.001 => "<0.001".to_owned(),
        Some(p) => format!("{p:.3}"),
        None => UNKNOWN.to_owned(),
    }
}
