//! A round, side by side.

use super::run::row;
use super::{Terminal, name, quoted, short};
use crate::view::checks::exposures;
use crate::view::ranking::{Conclusion, Ranking};
use dsh_evidence::record::{Outcome, Round, Run, SharedConfinement, State};
use dsh_evidence::text::one_line;

const LISTED_FILES: usize = 6;
const REPLY_CHARS: usize = 240;
const NARROWEST_COLUMN: u16 = 19;

impl Terminal {
    /// A round's table, its notes, who is first, and what to do next.
    pub fn round(self, round: &Round) -> String {
        let (t, header) = (self.t, &round.header);
        let mut page =
            t.round_heading(&header.id, header.state, short(&round.base), &header.title) + "\n";
        let per_table = self.candidates_per_table(round.candidates.len());
        for runs in round.candidates.chunks(per_table) {
            page += &(self.candidates(runs, round) + "\n");
        }
        page += &self.turns(&round.candidates);
        page += &self.round_notes(round);
        page += &self.cross_tests(round);
        if let Some(opinion) = round.current_opinion() {
            let order = if opinion.order.is_empty() {
                t.nothing()
            } else {
                opinion.order.join(" > ")
            };
            let heading = t.opinion_heading(&opinion.judge, order);
            page += &format!("\n{heading}\n{}", quoted(&opinion.reasons));
        }
        page + "\n" + &self.conclusion(round)
    }

    /// Candidates that do not fit beside the names of the rows are shared among equal tables.
    fn candidates_per_table(self, count: usize) -> usize {
        let columns = self
            .width
            .map_or(usize::MAX, |width| usize::from(width / NARROWEST_COLUMN));
        let fitting = columns.saturating_sub(1).max(2);
        let count = count.max(1);
        count.div_ceil(count.div_ceil(fitting))
    }

    fn candidates(self, runs: &[Run], round: &Round) -> String {
        let t = self.t;
        let mut rows = self.rows(runs, Some(round));
        let has_changes = runs.iter().any(|run| run.changes.files > 0);
        rows.extend(row(name(t.labels().files), runs, |run| {
            has_changes.then(|| self.files(&run.changes, LISTED_FILES))
        }));
        rows.extend(row(name(t.labels().reply), runs, |run| {
            Some(one_line(&run.reply, REPLY_CHARS)).filter(|reply| !reply.is_empty())
        }));
        let labels = runs.iter().map(|run| run.label.clone());
        self.framed([String::new()].into_iter().chain(labels).collect(), rows)
    }

    fn round_notes(self, round: &Round) -> String {
        let (t, mut text) = (self.t, String::new());
        if let Some(command) = &round.procedure.check {
            let mut result = self.check_status(&round.base_check);
            if let Some(counts) = self.test_counts(&round.base_check) {
                result = t.clauses(result, counts);
            }
            text += &(t.check_on_base(one_line(command, 80), result) + "\n");
        }
        if let Some(shared) = SharedConfinement::of(&round.candidates) {
            text += &(self.shared_confinement(shared, &round.procedure) + "\n");
        }
        for source in crate::view::prices::sentences(&round.candidates, t) {
            text += &(source + "\n");
        }
        for run in &round.candidates {
            for remark in self.failing(run).into_iter().chain(self.remarks(run)) {
                text += &t.about(&run.label, quoted(&remark).trim_start());
            }
        }
        let notices = round.notices.iter().map(|notice| self.notice(notice));
        let notes = round
            .warnings
            .iter()
            .map(ToString::to_string)
            .chain(notices);
        for note in notes.chain(exposures(&round.exposures(), t)) {
            text += &self.note(&note);
        }
        text
    }

    pub(super) fn note(self, note: &str) -> String {
        self.t.note_line(quoted(note).trim_start())
    }

    fn conclusion(self, round: &Round) -> String {
        let (t, id, ranking) = (self.t, &round.header.id, Ranking::of(round));
        let only_replied = round
            .leader()
            .is_some_and(|run| run.changes.files == 0 && run.outcome == Some(Outcome::Completed));
        let result = match ranking.conclusion {
            Conclusion::Running => {
                return format!(
                    "{}\n{}",
                    t.full_stop(t.still_running()),
                    self.adoption(round)
                );
            }
            Conclusion::Passed if only_replied => t.leader_unchanged(),
            Conclusion::Passed => t.leader_passed(),
            Conclusion::Unchecked => t.leader_unchecked(),
            _ => t.leader_unclean(),
        };
        let next = match (round.header.state, &ranking.leaders[..]) {
            (State::Adopted, _) => self.adoption(round),
            (State::Discarded, _) => t.round_discarded(),
            (_, []) => {
                let label = round.candidates.first().map_or("LABEL", |run| &run.label);
                format!("{}\n  dshx show {id} {label}", t.for_details())
            }
            (_, [label, ..]) if only_replied => {
                format!("  dshx show {id} {label}\n  dshx revise {id} {label} PROMPT")
            }
            (_, [label]) => format!("  dshx diff {id} {label}\n  dshx adopt {id} {label}"),
            (_, [first, second, ..]) => {
                format!("  dshx diff {id} {first} {second}\n  dshx adopt {id} LABEL")
            }
        };
        let mut text = format!("{}\n{next}", ranking.sentence(&result, t));
        let is_open = !matches!(round.header.state, State::Adopted | State::Discarded);
        let any = |holds: fn(&Run) -> bool| is_open && round.candidates.iter().any(holds);
        if round.procedure.check.is_some() && any(Run::has_unchecked_edits) {
            text += &format!("\n{}\n  dshx recheck {id}", t.recheck_checks_edits());
        }
        if any(|run| {
            let failure = run.turns.last().and_then(|turn| turn.failure.as_ref());
            failure.is_some_and(|it| it.kind.is_infrastructure())
        }) {
            text += &format!("\n{}\n  dshx resume {id}", t.resume_runs_again());
        }
        text
    }
}
