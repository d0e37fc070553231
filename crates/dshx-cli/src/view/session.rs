//! Recorded sessions.

use dsh_evidence::Metrics;
use dsh_evidence::session::{Comparison, Delta, Figures, Listed, Summary};
use dsh_evidence::text::{self, or_unknown};

use super::{framed, local_time};

fn count(count: Option<u64>) -> String {
    or_unknown(count, |count| count.to_string())
}

type Row = (&'static str, fn(&Metrics) -> String);

const ROWS: [Row; 20] = [
    ("outcome", |metrics| {
        metrics.outcome.clone().unwrap_or_default()
    }),
    ("time", |metrics| {
        or_unknown(metrics.wall_ms, text::duration)
    }),
    ("in the model", |metrics| {
        or_unknown(metrics.llm_ms, text::duration)
    }),
    ("in tools", |metrics| {
        or_unknown(metrics.tool_ms, text::duration)
    }),
    ("turns", |metrics| count(metrics.turns)),
    ("steps", |metrics| count(metrics.steps)),
    ("retries", |metrics| count(metrics.retries)),
    ("tool calls", |metrics| count(metrics.tool_calls)),
    ("tool errors", |metrics| count(metrics.tool_errors)),
    ("failed commands", |metrics| count(metrics.command_failures)),
    ("input tokens", |metrics| count(metrics.tokens.input)),
    ("cached tokens", |metrics| count(metrics.tokens.cached)),
    ("cache write tokens", |metrics| {
        count(metrics.tokens.cache_write)
    }),
    ("output tokens", |metrics| count(metrics.tokens.output)),
    ("of those, reasoning", |metrics| {
        count(metrics.tokens.reasoning)
    }),
    ("compaction tokens", |metrics| {
        count(metrics.compaction_tokens)
    }),
    ("cache hit", |metrics| {
        or_unknown(metrics.tokens.cache_hit(), text::percent)
    }),
    ("first token", |metrics| {
        or_unknown(metrics.first_token_ms(), text::duration)
    }),
    ("decode rate", |metrics| {
        or_unknown(metrics.tokens_per_second(), |rate| {
            format!("{rate:.0} tokens/s")
        })
    }),
    ("cost", |metrics| or_unknown(metrics.cost_usd, text::money)),
];

fn introduction(figures: &Figures) -> String {
    let header = &figures.header;
    let facts = [
        Some(local_time(header.created_ms)),
        figures.route.clone(),
        header.cwd.clone(),
    ];
    let facts: Vec<_> = facts
        .iter()
        .flatten()
        .map(|fact| text::one_line(fact, 200))
        .collect();
    let title = text::one_line(figures.title.as_deref().unwrap_or("(no title)"), 100);
    let error = figures
        .error
        .iter()
        .map(|error| format!("  failed: {}\n", text::one_line(error, 400)));
    format!(
        "{}: {title}\n  {}\n{}",
        text::one_line(&header.id, 200),
        facts.join(", "),
        error.collect::<String>()
    )
}

pub fn summary(summary: &Summary) -> String {
    let mut columns = vec![("this session", &summary.own.metrics)];
    columns.extend((!summary.subagents.is_empty()).then_some(("with subagents", &summary.total)));
    let header = std::iter::once("")
        .chain(columns.iter().map(|(name, _)| *name))
        .map(str::to_owned);
    let rows = ROWS.iter().map(|(name, figure)| {
        std::iter::once(name.to_string())
            .chain(columns.iter().map(|(_, metrics)| figure(metrics)))
            .collect()
    });
    let mut page = introduction(&summary.own) + &framed(header.collect(), rows) + "\n";
    for subagent in &summary.subagents {
        let (id, metrics) = (text::one_line(&subagent.header.id, 200), &subagent.metrics);
        page += &format!(
            "Subagent {id}: {} steps, {} tokens\n",
            count(metrics.steps),
            count(metrics.tokens.total())
        );
    }
    if let (None, Some(_), Some(route)) = (
        summary.own.metrics.cost_usd,
        summary.total.tokens.total(),
        &summary.own.route,
    ) {
        page += &format!(
            "For the cost, set prices.{}.input and .output with `dshx config set`.\n",
            text::one_line(route, 200)
        );
    }
    page
}

pub fn comparison(comparison: &Comparison) -> String {
    let [a, b] = [&comparison.baseline, &comparison.candidate].map(|side| &side.summary);
    let outcome = |summary: &Summary| summary.total.outcome.clone().unwrap_or_default();
    let outcomes = vec!["outcome".to_owned(), outcome(a), outcome(b), String::new()];
    let rows = comparison
        .deltas
        .iter()
        .map(|(name, delta)| delta_row(name, delta));
    let table = framed(
        ["", "A", "B", "B - A"].map(str::to_owned).into(),
        std::iter::once(outcomes).chain(rows),
    );
    format!(
        "A {}B {}{table}\nSubagents are included. {}",
        introduction(&a.own),
        introduction(&b.own),
        comparison.note
    )
}

fn delta_row(name: &str, delta: &Delta) -> Vec<String> {
    let (name, amount): (_, fn(f64) -> String) = match name {
        "wall_ms" => ("time", |ms| text::duration(ms as u64)),
        "cost_usd" => ("cost", text::money),
        "command_failures" => ("failed commands", |count| count.to_string()),
        other => (other, |count| count.to_string()),
    };
    let change = or_unknown(delta.absolute, |change| {
        let percent = delta
            .percent
            .map(|percent| format!(" ({percent:+.0}%)"))
            .unwrap_or_default();
        match change {
            0.0 => "0".to_owned(),
            ..0.0 => format!("-{}{percent}", amount(-change)),
            _ => format!("+{}{percent}", amount(change)),
        }
    });
    vec![
        name.replace('_', " "),
        or_unknown(delta.baseline, amount),
        or_unknown(delta.candidate, amount),
        change,
    ]
}

pub fn listing(sessions: &[Listed]) -> String {
    if sessions.is_empty() {
        return "No session matches.".to_owned();
    }
    let rows = sessions.iter().map(|listed| {
        let header = &listed.header;
        let project = header
            .cwd
            .as_deref()
            .and_then(|cwd| cwd.rsplit(['/', '\\']).next());
        let mark = if header.is_subagent() {
            "(subagent) "
        } else {
            ""
        };
        vec![
            header.id.clone(),
            local_time(header.created_ms),
            project.unwrap_or_default().to_owned(),
            listed.route.clone().unwrap_or_default(),
            format!("{mark}{}", listed.title.as_deref().unwrap_or_default()),
        ]
    });
    super::listing(&["id", "began", "project", "route", "title"], rows)
}
