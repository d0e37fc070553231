//! GitHub's Markdown, for a pull request. Long text from models stands in fences; the rest is escaped.

use super::Language;
use super::view::arms::{Arms, Grid};
use super::view::cross::CrossGrid;
use super::view::evidence::change_summary;
use super::view::figures::Table;
use super::view::turns::TurnView;
use super::view::{Page, Pill, Tone, Who, checks};
use dsh_evidence::text::{markdown_line, terminal};

/// GitHub refuses a comment above 65,536 characters. The rest is room for the footer.
const MAX_BYTES: usize = 64_000;
const MAX_PAIR_ROWS: usize = 100;
const MAX_NOTICES: usize = 40;
const MAX_LINE_CHARS: usize = 400;

pub fn render(page: &Page, t: Language) -> String {
    let mut blocks = answer(page, t);
    blocks.extend(evidence(page, t));
    let mut markdown = String::new();
    for block in blocks.iter().filter(|block| !block.is_empty()) {
        let fits = markdown.len() + block.len() <= MAX_BYTES;
        markdown += &if fits {
            block.clone()
        } else {
            t.cut_for_size()
        };
        markdown += "\n\n";
        if !fits {
            break;
        }
    }
    let footer = [
        &page.kicker,
        &page.redaction,
        t.labels().redaction_warning,
        &page.made_by,
    ];
    markdown + &format!("<sub>{}</sub>\n", footer.map(escape).join(" · "))
}

fn answer(page: &Page, t: Language) -> Vec<String> {
    let label = page
        .label
        .as_ref()
        .map(|label| format!("{} · ", pill(label)));
    let cut = (page.notices.len() > MAX_NOTICES).then(|| t.cut_for_size());
    let points = page
        .ruling
        .iter()
        .chain(&page.findings)
        .chain(page.arms.iter().flat_map(|arms| &arms.cascade))
        .chain(&page.exposures);
    let points = points
        .chain(page.notices.iter().take(MAX_NOTICES))
        .chain(&cut);
    let stats = page
        .sides
        .iter()
        .take(1)
        .flat_map(|side| &side.stats)
        .map(|stat| stat.name.as_str());
    let header = [t.labels().agent, t.labels().outcome]
        .into_iter()
        .chain(stats);
    let sides = page.sides.iter().map(|side| {
        let outcome = side
            .pills
            .iter()
            .map(pill)
            .chain(side.checks.iter().map(|line| escape(line)))
            .chain(side.note.as_deref().map(escape));
        let outcome = outcome.collect::<Vec<_>>().join("<br>");
        let name = format!("{}<br>{}", named(&side.who), escape(&side.detail));
        let stats = side.stats.iter().map(|stat| escape(&stat.value));
        [name, outcome].into_iter().chain(stats).collect()
    });
    let mut blocks = vec![
        format!("## {}{}", label.unwrap_or_default(), escape(&page.headline)),
        if page.title.is_empty() {
            String::new()
        } else {
            format!("> {}", escape(&page.title))
        },
        if page.sides.is_empty() {
            String::new()
        } else {
            table(header.map(str::to_owned).collect(), sides)
        },
        page.arms.as_ref().map(|it| arms(it, t)).unwrap_or_default(),
        points
            .map(|point| format!("- {}", escape(point)))
            .collect::<Vec<_>>()
            .join("\n"),
    ];
    blocks.extend(page.measures.iter().map(|measure| {
        let [delta, detail, reading] =
            [&measure.delta, &measure.detail, &measure.reading].map(|text| escape(text));
        format!("**{}: {delta}** · {detail}<br>\n{reading}", measure.name)
    }));
    blocks.extend(page.cross.iter().map(|grid| cross_tests(grid, t)));
    blocks.push(turns(&page.turns, t));
    if let Some(opinion) = &page.opinion {
        let order: Vec<_> = opinion.order.iter().map(named).collect();
        let body = [
            escape(&opinion.caption),
            order.join(" › "),
            fence("text", opinion.reasons, 4000, t),
        ];
        blocks.push(folded(t.labels().opinion, &body.join("\n\n")));
    }
    blocks
}

fn cross_tests(grid: &CrossGrid, t: Language) -> String {
    let rows = grid.rows.iter().map(|row| {
        let cells = row.cells.iter().map(|cell| {
            let (tone, text) = (cell.tone, cell.text.clone());
            let lines = [pill(&Pill { tone, text })].into_iter();
            lines
                .chain(cell.detail.as_deref().map(escape))
                .collect::<Vec<_>>()
                .join("<br>")
        });
        [escape(&row.heading)].into_iter().chain(cells).collect()
    });
    let columns = grid.columns.iter().map(|column| escape(column));
    let header = [t.labels().cross_tests.to_owned()]
        .into_iter()
        .chain(columns);
    format!(
        "{}\n\n{}",
        table(header.collect(), rows),
        escape(&grid.caption)
    )
}

fn turns(turns: &[TurnView], t: Language) -> String {
    let labels = t.labels();
    let rows = turns.iter().map(|turn| {
        let figures = [&turn.figures.time, &turn.figures.cost]
            .into_iter()
            .flatten();
        let figures = figures.cloned().collect::<Vec<_>>().join(" · ");
        [
            &turn.heading,
            &turn.who,
            &turn.prompt,
            &turn.result,
            &figures,
        ]
        .map(|it| escape(it))
        .into()
    });
    let header = [
        labels.turns,
        labels.agent,
        labels.prompt,
        labels.result,
        labels.figures,
    ];
    match turns.is_empty() {
        true => String::new(),
        false => table(header.map(str::to_owned).into(), rows),
    }
}

fn evidence(page: &Page, t: Language) -> Vec<String> {
    let labels = t.labels();
    let facts = page
        .setup
        .iter()
        .take(30)
        .map(|fact| format!("- {}: {}", escape(&fact.name), escape(&fact.value)));
    let command = page
        .command
        .iter()
        .map(|command| fence("sh", command, 6000, t) + "\n");
    let setup = folded(
        labels.setup,
        &command.chain(facts).collect::<Vec<_>>().join("\n"),
    );
    if let Some(arms) = page.arms.as_ref().filter(|_| page.pairs.is_empty()) {
        let mut rows = arms
            .comparisons
            .iter()
            .map(|row| row.iter().map(|cell| escape(cell)).collect());
        let comparisons = rows.next().map(|header| table(header, rows));
        return vec![
            folded(&arms.grid.heading, &grid(&arms.grid, t)),
            folded(&arms.comparisons_heading, &comparisons.unwrap_or_default()),
            setup,
        ];
    }
    let ([group], []) = (&page.groups[..], &page.pairs[..]) else {
        return vec![folded(labels.every_pair, &pairs(page, t)), setup];
    };
    let mut blocks = vec![
        folded(labels.figures, &figures(&Table::of(&group.runs, t), t)),
        setup,
    ];
    let room = 30_000 / group.runs.len().max(1);
    for (who, run) in &group.runs {
        let checks = checks::named(run, t);
        let check_room = room / 5 / checks.len();
        let checks = checks.into_iter().map(|(name, check)| {
            let name = name.unwrap_or(labels.check_output);
            (name, "text", check.output.as_str(), check_room)
        });
        let parts = [(labels.changes, "diff", &*run.changes.diff, room * 3 / 5)]
            .into_iter()
            .chain(checks)
            .chain([(labels.replies, "text", &*run.reply, room / 5)]);
        let parts = parts.filter(|(_, _, text, _)| !text.trim().is_empty());
        let parts = parts.map(|(name, syntax, text, room)| {
            format!("{name}\n\n{}", fence(syntax, text, room, t))
        });
        let note = group.logged_edits.then(|| labels.logged_edits.to_owned());
        let body: Vec<_> = note.into_iter().chain(parts).collect();
        let summary = format!("{} · {}", escape(&who.label), change_summary(run, t));
        blocks.push(folded(&summary, &body.join("\n\n")));
    }
    blocks
}

fn arms(arms: &Arms, t: Language) -> String {
    let rows = arms.rows.iter().map(|row| {
        let name = match row.note.as_str() {
            "" => named(&row.who),
            note => format!("{}<br>{}", named(&row.who), escape(note)),
        };
        let cells = arms.cells(row).into_iter().map(|cell| escape(&cell));
        [name].into_iter().chain(cells).collect()
    });
    table(arms.header(t), rows)
}

fn grid(grid: &Grid, t: Language) -> String {
    let labels = grid.columns.iter().map(|who| escape(&who.label));
    let rows = grid
        .rows
        .iter()
        .take(MAX_PAIR_ROWS)
        .map(|row| [vec![escape(&row.name)], row.signs()].concat());
    let table = table(
        [t.labels().task.to_owned()]
            .into_iter()
            .chain(labels)
            .collect(),
        rows,
    );
    if grid.rows.len() > MAX_PAIR_ROWS {
        format!("{table}\n\n{}", t.cut_for_size())
    } else {
        table
    }
}

fn figures(figures: &Table, t: Language) -> String {
    let delta = |text: &str| figures.has_delta.then(|| text.to_owned());
    let header = [String::new()]
        .into_iter()
        .chain(figures.columns.iter().map(named));
    let rows = figures.rows.iter().map(|row| {
        let cells = row.cells.iter().map(|cell| escape(&cell.text));
        [row.name.clone()]
            .into_iter()
            .chain(cells)
            .chain(delta(&escape(&row.delta)))
            .collect()
    });
    table(header.chain(delta(t.labels().difference)).collect(), rows)
}

fn pairs(page: &Page, t: Language) -> String {
    let labels = t.labels();
    let deltas = [labels.time, labels.tokens, labels.cost].map(|name| format!("Δ {name}"));
    let header = [labels.pair, labels.baseline, labels.candidate].map(str::to_owned);
    let rows = page.pairs.iter().take(MAX_PAIR_ROWS).map(|pair| {
        let cells = pair
            .statuses
            .iter()
            .zip(&pair.tests)
            .map(|(status, tests)| match tests {
                Some(tests) => format!("{}<br>{tests}", pill(status)),
                None => pill(status),
            })
            .chain(pair.deltas.iter().map(|delta| escape(delta)));
        let name = format!("{} {}", pair.number, escape(&pair.task));
        [name].into_iter().chain(cells).collect()
    });
    let table = table(header.into_iter().chain(deltas).collect(), rows);
    if page.pairs.len() > MAX_PAIR_ROWS {
        format!("{table}\n\n{}", t.cut_for_size())
    } else {
        table
    }
}

fn table(header: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> String {
    let rule = vec!["---".to_owned(); header.len()];
    let lines = [header, rule]
        .into_iter()
        .chain(rows)
        .map(|cells| format!("| {} |", cells.join(" | ")));
    lines.collect::<Vec<_>>().join("\n")
}

fn folded(summary: &str, body: &str) -> String {
    if body.is_empty() {
        return String::new();
    }
    format!("<details><summary>{summary}</summary>\n\n{body}\n\n</details>")
}

fn named(who: &Who) -> String {
    if who.name == who.label {
        return format!("**{}**", escape(&who.label));
    }
    format!("**{}** {}", escape(&who.label), escape(&who.name))
}

fn pill(pill: &Pill) -> String {
    let mark = match pill.tone {
        Tone::Good => "✅ ",
        Tone::Bad => "❌ ",
        Tone::Warn => "⚠️ ",
        Tone::Plain => "",
    };
    format!("{mark}{}", escape(&pill.text))
}

/// A fence longer than any run of backticks in `text`, so that nothing inside can close it.
fn fence(syntax: &str, text: &str, max_bytes: usize, t: Language) -> String {
    let text = terminal(text.trim_end());
    let kept = &text[..text.floor_char_boundary(max_bytes)];
    let longest = kept.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let cut = if kept.len() < text.len() {
        format!("\n{}", t.cut_for_size())
    } else {
        String::new()
    };
    format!("{fence}{syntax}\n{kept}{cut}\n{fence}")
}

fn escape(text: &str) -> String {
    markdown_line(text, MAX_LINE_CHARS)
}
