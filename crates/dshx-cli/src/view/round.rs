//! A round, side by side.

use dsh_evidence::record::{CheckVerdict, Decider, Outcome, Round, Run, SharedConfinement, State};
use dsh_evidence::text;

use super::run::{failing, first_files, quoted, remarks, row, rows};
use super::{columns_that_fit, framed, short, verdict};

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
        page += &(table(runs, round) + "\n");
    }
    if let Some(command) = &round.procedure.check {
        let counts = round.base_check.tests.map(verdict::counts);
        page += &format!(
            "Check `{}` on the untouched base: {}{}.\n",
            text::one_line(command, 80),
            verdict::status(&round.base_check),
            counts
                .map(|counts| format!("; {counts}"))
                .unwrap_or_default()
        );
    }
    if let Some(shared) = SharedConfinement::of(&round.candidates) {
        page += &(verdict::shared_confinement(shared) + "\n");
    }
    for run in &round.candidates {
        for remark in failing(run).into_iter().chain(remarks(run)) {
            page += &format!("{}: {}", run.label, quoted(&remark).trim_start());
        }
    }
    let notices = round.notices.iter().map(ToString::to_string);
    let exposures = round.exposures();
    let exposures = exposures.iter().map(verdict::exposure);
    for note in round
        .warnings
        .iter()
        .cloned()
        .chain(notices)
        .chain(exposures)
    {
        page += &format!("Note: {}", quoted(&note).trim_start());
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

fn table(runs: &[Run], round: &Round) -> String {
    let mut rows = rows(runs, Some(round));
    rows.push(row("files", runs, first_files));
    rows.push(row("reply", runs, |run| {
        text::one_line(&run.reply, REPLY_CHARS)
    }));
    framed(row("", runs, |run| run.label.clone()), rows)
}

fn conclusion(round: &Round) -> String {
    let id = &round.header.id;
    let leaders = round.leaders();
    let next = match (round.header.state, &leaders[..]) {
        (State::Running, _) => return "This round is still running.".to_owned(),
        (State::Adopted, _) => adoption(round),
        (State::Discarded, _) => "This round was discarded.".to_owned(),
        (_, []) => {
            let label = round.candidates.first().map_or("LABEL", |run| &run.label);
            format!("For one's reply, tool calls and check output:\n  dshx show {id} {label}")
        }
        (_, [Run { label, .. }]) => format!("  dshx diff {id} {label}\n  dshx adopt {id} {label}"),
        (_, [first, second, ..]) => format!(
            "  dshx diff {id} {} {}\n  dshx adopt {id} LABEL",
            first.label, second.label
        ),
    };
    format!("{}\n{next}", ruling(round, &leaders))
}

/// Who is first, with what result, and by which rule.
fn ruling(round: &Round, leaders: &[&Run]) -> String {
    let Some((last, others)) = leaders.split_last() else {
        return format!("{}, so nobody is ranked.", why_unranked(round));
    };
    let result = match last.verdict() {
        CheckVerdict::Passed => " and passed the check",
        CheckVerdict::NotRun => " and completed, but no --check tested the work",
        _ => ", but without a clean pass: read the changes before you adopt them",
    };
    let rule = round.decided_by.map(|decider| match decider {
        Decider::Check => "the check",
        Decider::Completed => "having completed",
        Decider::Changed => "having changed something",
        Decider::Judge => "the judge's opinion",
    });
    let (label, others): (_, Vec<_>) =
        (&last.label, others.iter().map(|run| &*run.label).collect());
    let first = match others.is_empty() {
        true => format!("{label} ranks first"),
        false => format!("{} and {label} tie for first place", others.join(", ")),
    };
    let why = match (others.is_empty(), rule) {
        (true, Some(rule)) => format!("The rule that decided: {rule}."),
        (true, None) => "An earlier dshx ranked it, and did not record by which rule.".to_owned(),
        (false, Some(rule)) => format!("The rule that put them ahead of the rest: {rule}."),
        (false, None) => "No rule sets them apart.".to_owned(),
    };
    format!("{first}{result}. {why}")
}

fn why_unranked(round: &Round) -> &'static str {
    let is_any = |holds: fn(&Run) -> bool| round.candidates.iter().any(holds);
    if !is_any(|run| run.outcome == Some(Outcome::Completed)) {
        "No candidate completed"
    } else if is_any(Run::passed) || round.procedure.check.is_none() {
        "The round did not reach its end"
    } else if is_any(|run| run.verdict() != CheckVerdict::NotRun) {
        "No candidate passed the check"
    } else {
        "The check did not run"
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
        text += &format!("Note: {}", quoted(note).trim_start());
    }
    text + "Nothing was pushed; `dshx undo` takes it back."
}
