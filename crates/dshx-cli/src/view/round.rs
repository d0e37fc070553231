//! A round, side by side.

use dsh_compare::has_winner;
use dsh_evidence::record::{Outcome, Round, Run, State};
use dsh_evidence::text;

use super::run::{FIGURES, check, quoted, remarks};
use super::{columns_that_fit, framed, short};

const REPLY_CHARS: usize = 240;
const NARROWEST_COLUMN: u16 = 19;

pub fn round(round: &Round) -> String {
    let header = &round.header;
    let mut page = format!(
        "Round {} ({}) from {}: {}\n",
        header.id,
        header.state,
        short(&round.base),
        header.title
    );
    // One column holds the names of the rows; candidates that don't fit go in a second table.
    let fitting = columns_that_fit(NARROWEST_COLUMN).saturating_sub(1).max(2);
    let count = round.candidates.len().max(1);
    for runs in round
        .candidates
        .chunks(count.div_ceil(count.div_ceil(fitting)))
    {
        page += &(table(runs) + "\n");
    }
    if let Some(command) = &round.procedure.check {
        page += &format!(
            "Check `{}` on the untouched base: {}.\n",
            text::one_line(command, 80),
            check(&round.base_check)
        );
    }
    for run in &round.candidates {
        for remark in remarks(run) {
            page += &format!("{}: {}", run.label, quoted(&remark).trim_start());
        }
    }
    for warning in &round.warnings {
        page += &format!("Note: {}", quoted(warning).trim_start());
    }
    if let Some(opinion) = &round.opinion {
        let order = if opinion.order.is_empty() {
            "none".to_owned()
        } else {
            opinion.order.join(" > ")
        };
        page += &format!(
            "\nOpinion of the judge {}, not a measurement: {order}\n{}",
            opinion.judge,
            quoted(&opinion.reasons)
        );
    }
    page + "\n" + &conclusion(round)
}

fn table(runs: &[Run]) -> String {
    let row = |name: &str, cell: &dyn Fn(&Run) -> String| {
        std::iter::once(name.to_owned())
            .chain(runs.iter().map(cell))
            .collect::<Vec<_>>()
    };
    let figures = FIGURES.iter().map(|(name, figure)| row(name, figure));
    let reply = row("reply", &|run| text::one_line(&run.reply, REPLY_CHARS));
    framed(row("", &|run| run.label.clone()), figures.chain([reply]))
}

fn conclusion(round: &Round) -> String {
    let id = &round.header.id;
    match (round.header.state, round.leader()) {
        (State::Adopted, _) => adoption(round),
        (State::Discarded, _) => "This round was discarded.".to_owned(),
        (_, Some(leader)) if has_winner(round) => {
            let label = &leader.label;
            let why = if leader.passed() {
                "passed the check"
            } else {
                "completed, but no --check tested its work"
            };
            format!(
                "{label} ranks first and {why}.\n  dshx diff {id} {label}\n  dshx adopt {id} {label}"
            )
        }
        (_, Some(leader)) => {
            let has_completed = |run: &Run| run.outcome == Some(Outcome::Completed);
            let what = if round.candidates.iter().any(has_completed) {
                "passed the check"
            } else {
                "completed"
            };
            format!(
                "No candidate {what}. For one's reply, tool calls and check output:\n  dshx show {id} {}",
                leader.label
            )
        }
        (_, None) => "This round is still running.".to_owned(),
    }
}

pub fn adoption(round: &Round) -> String {
    let Some(adoption) = &round.adoption else {
        return String::new();
    };
    let branch = adoption.branch.as_deref().unwrap_or("a detached HEAD");
    let mut text = format!(
        "Adopted {} as {} on {branch} in {}.\n",
        adoption.label,
        short(&adoption.commit),
        round.header.repository
    );
    for note in &adoption.notes {
        text += &format!("Note: {note}\n");
    }
    text + "Nothing was pushed; `dshx undo` takes it back."
}
