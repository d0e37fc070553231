//! The answer on one card of 960 by 540, in SVG.

mod arms;

use serde::Serialize;
use tera::Context;

use self::arms::Standings;
use super::view::timeline::{Bars, total_ms};
use super::view::{COLORS, Page, Pill, Plot, Side, checks};
use super::{Language, ReportError, Style, Theme, templates};
use dsh_evidence::text::one_line;
use dsh_words::Noun;

const TEXT_WIDTH: f64 = 880.0;
const BODY_BOTTOM: usize = 492;
const CAVEAT_HEIGHT: usize = 15;
const MAX_ROWS: usize = 8;

#[derive(Serialize)]
struct Card<'a> {
    title: &'a str,
    kicker: String,
    label: Option<Badge>,
    headline: Vec<String>,
    prompt: String,
    prompt_y: usize,
    top: usize,
    rows: Vec<Row<'a>>,
    row_height: usize,
    plots: Vec<PlotBox<'a>>,
    /// In place of rows and plots, for a trial with more than two arms.
    standings: Option<Standings>,
    bottom: usize,
    /// The rule that decided, and what else bears on the answer.
    caveats: Vec<String>,
    footer: String,
    redaction: String,
}

#[derive(Serialize)]
struct Row<'a> {
    side: &'a Side,
    label: String,
    label_width: f64,
    name: String,
    detail: String,
    badges: Vec<Badge>,
    bars: Option<Bars>,
}

#[derive(Serialize)]
struct Badge {
    pill: Pill,
    width: f64,
}

#[derive(Serialize)]
struct PlotBox<'a> {
    name: &'a str,
    delta: String,
    is_settled: bool,
    plot: Plot,
}

pub fn render(page: &Page, style: &Style) -> Result<String, ReportError> {
    let card = Card::of(page, style.language);
    let is_dark = style.theme == Some(Theme::Dark);
    let mut context = Context::new();
    context.insert("has_cjk", &serde_json::to_string(&card)?.contains(is_wide));
    context.insert("card", &card);
    context.insert("dark", &is_dark);
    context.insert("colors", &COLORS.map(|color| color[usize::from(is_dark)]));
    templates::render("card.svg", &context)
}

impl<'a> Card<'a> {
    fn of(page: &'a Page, t: Language) -> Self {
        let is_trial = !page.pairs.is_empty();
        let headline = wrap(&page.headline, 30.0 * BOLD);
        let prompt_y = 102 + 36 * (headline.len() - 1) + 30;
        let top = if page.title.is_empty() {
            prompt_y - 4
        } else {
            prompt_y + 22
        };
        let notices = (!page.notices.is_empty())
            .then(|| t.notes_elsewhere(t.count(page.notices.len(), Noun::Notice)));
        let caveats = page.cautions.iter().chain(&page.ruling).chain(&notices);
        let caveats: Vec<_> = caveats.chain(&page.exposures).map(String::as_str).collect();
        let caveats = wrap(&caveats.join(" "), 12.0);
        let bottom = BODY_BOTTOM - CAVEAT_HEIGHT * (caveats.len() - 1);
        let arms = page.arms.as_ref().filter(|_| page.sides.is_empty());
        let count = page.sides.len().clamp(1, MAX_ROWS);
        let row_height = if is_trial {
            64
        } else {
            ((bottom + 8 - top) / count).min(130)
        };
        let runs = page
            .groups
            .first()
            .filter(|_| !is_trial)
            .map_or(&[][..], |group| &group.runs);
        let total_ms = total_ms(runs);
        let has_bars = row_height >= 84 && runs.iter().any(|(_, run)| !run.timeline.is_empty());
        let row = |(index, side): (usize, &'a Side)| {
            let label = fit(&side.who.label, 13.0 * BOLD, 84.0);
            let label_width = (width(&label, 13.0 * BOLD) + 12.0).max(24.0).round();
            let room = 330.0 - label_width;
            let tests = runs.get(index).and_then(|(_, run)| run.check.tests);
            let detail = match tests {
                Some(tests) => format!("{} · {}", checks::counts(tests, t), side.detail),
                None => side.detail.clone(),
            };
            Row {
                side,
                name: fit(&side.who.name, 15.0 * BOLD, room),
                detail: fit(&detail, 12.0, room),
                label,
                label_width,
                badges: side
                    .pills
                    .iter()
                    .take(if row_height < 60 { 1 } else { 2 })
                    .map(Badge::of)
                    .collect(),
                bars: runs
                    .get(index)
                    .filter(|_| has_bars)
                    .map(|(_, run)| Bars::of(run, total_ms)),
            }
        };
        let plot_width = 888.0 / page.measures.len().max(1) as f64 - 40.0;
        let plots = page.measures.iter().filter_map(|measure| {
            Some(PlotBox {
                name: measure.name,
                delta: fit(&measure.delta, 16.0 * BOLD, 190.0),
                is_settled: measure.is_settled,
                plot: measure.plots.last()?.at_width(plot_width, 9.0),
            })
        });
        let last_finding = page.findings.last().map_or("", String::as_str);
        let legend = match arms {
            Some(arms) if arms.has_rates => t.arms_legend(),
            Some(_) => String::new(),
            None if is_trial => t.labels().card_legend.to_owned(),
            None => last_finding.to_owned(),
        };
        Self {
            standings: arms.map(|arms| Standings::of(arms, bottom - top, t)),
            bottom,
            caveats,
            title: &page.headline,
            kicker: fit(&page.kicker, 13.0, 600.0),
            label: page.label.as_ref().map(Badge::of),
            headline,
            prompt: fit(&page.title, 16.0, TEXT_WIDTH),
            prompt_y,
            top,
            rows: page
                .sides
                .iter()
                .take(MAX_ROWS)
                .enumerate()
                .map(row)
                .collect(),
            row_height,
            plots: plots.collect(),
            footer: fit(&legend, 12.0, 480.0),
            redaction: fit(&page.masked_briefly, 12.0, 390.0),
        }
    }
}

impl Badge {
    fn of(pill: &Pill) -> Self {
        let text = fit(&pill.text, 12.0 * BOLD, 190.0);
        Self {
            width: (width(&text, 12.0 * BOLD) + 20.0).round(),
            pill: Pill {
                tone: pill.tone,
                text,
            },
        }
    }
}

/// How much wider bold letters are.
const BOLD: f64 = 1.12;

fn is_wide(c: char) -> bool {
    c >= '\u{2e80}'
}

/// SVG cannot measure text, so this estimates it for DejaVu Sans, the widest of the card's fonts.
pub fn width(text: &str, size: f64) -> f64 {
    let ems = |c: char| match c {
        _ if is_wide(c) => 1.0,
        'i' | 'j' | 'l' | 'f' | 't' | 'r' | 'I' | ' ' | '.' | ',' | ':' | ';' | '/' | '-'
        | '\'' | '(' | ')' => 0.36,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' => 0.96,
        'A'..='Z' | '+' | '−' => 0.72,
        _ => 0.62,
    };
    size * text.chars().map(ems).sum::<f64>()
}

/// The length in bytes of the longest start of `text` that fits in `room`.
fn fitting_len(text: &str, size: f64, room: f64) -> usize {
    let overflows = |&(at, c): &(usize, char)| width(&text[..at + c.len_utf8()], size) > room;
    text.char_indices()
        .find(overflows)
        .map_or(text.len(), |(at, _)| at)
}

fn fit(text: &str, size: f64, room: f64) -> String {
    let line = one_line(text, 300);
    if width(&line, size) <= room {
        return line;
    }
    format!(
        "{}…",
        line[..fitting_len(&line, size, room - size)].trim_end()
    )
}

/// One line or two.
fn wrap(text: &str, size: f64) -> Vec<String> {
    let line = one_line(text, 300);
    let end = fitting_len(&line, size, TEXT_WIDTH);
    if end == line.len() {
        return vec![line];
    }
    let space = line[..end].rfind(' ').filter(|&space| space > end / 2);
    let (first, rest) = line.split_at(space.unwrap_or(end));
    vec![first.to_owned(), fit(rest, size, TEXT_WIDTH)]
}
