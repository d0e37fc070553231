//! One run: as a column of a table, in full, and while it works.

use super::{Cells, Terminal, ascii_minus, name, quoted};
use crate::view::figures::Figures;
use crate::view::{checks, lines_changed, turns};
use dsh_evidence::SpanKind;
use dsh_evidence::record::{Changes, CheckStatus, Notice, Outcome, Phase, Round, Run};
use dsh_evidence::text::{self, one_line, or_unknown};

const LISTED_FAILING: usize = 5;

/// A row with a column for each run; `None` if no run has anything to put in it.
pub(super) fn row(
    name: String,
    runs: &[Run],
    cell: impl Fn(&Run) -> Option<String>,
) -> Option<Cells> {
    let cells: Vec<_> = runs.iter().map(cell).collect();
    let is_empty = cells.iter().all(Option::is_none);
    let cells = cells.into_iter().map(|cell| or_unknown(cell, |text| text));
    (!is_empty).then(|| [name].into_iter().chain(cells).collect())
}

impl Terminal {
    /// All that is stored of a run. One of a trial has no `round`, and so no rank.
    pub fn run(self, run: &Run, round: Option<&Round>) -> String {
        let labels = self.t.labels();
        let own = run.own_check.clone().unwrap_or_default();
        let confinement = run.confinement.as_ref().map(|it| self.confinement(it));
        let sections = [
            (labels.notes, self.remarks(run).join("\n")),
            (labels.files, self.files(&run.changes, usize::MAX)),
            (labels.own_commits, run.commits.join("\n")),
            (labels.tool_calls, self.tool_calls(run)),
            (labels.failing_tests, self.all_failing(&run.check)),
            (labels.check_output, run.check.output.clone()),
            (labels.own_failing_tests, self.all_failing(&own)),
            (labels.own_check_output, own.output),
            (labels.reply, run.reply.clone()),
            (labels.confinement, confinement.unwrap_or_default()),
            (labels.session_ids, run.session_ids.join("\n")),
        ];
        let rows = self.rows(std::slice::from_ref(run), round);
        let mut page = self.framed(vec![String::new(), run.label.clone()], rows) + "\n";
        page += &self.turns(std::slice::from_ref(run));
        for (title, body) in sections.iter().filter(|(_, body)| !body.trim().is_empty()) {
            page += &format!("\n{title}\n{}", quoted(body));
        }
        page
    }

    /// What a run is doing, or how it ended.
    pub fn activity(self, run: &Run, has_check: bool) -> String {
        let t = self.t;
        let last_call = run.timeline.iter().rfind(|it| it.kind == SpanKind::Tool);
        // The timeline also has the calls of earlier turns.
        let follow_up = run.turns.iter().skip(1).next_back();
        let last_call =
            last_call.filter(|_| follow_up.is_none_or(|it| it.metrics.tool_calls > Some(0)));
        match (run.phase, last_call) {
            (Phase::Running, Some(call)) => {
                one_line(&format!("{} {}", call.name, call.arguments), 100)
            }
            (Phase::Running, None) if run.started_ms.is_none() => t.starting(),
            (Phase::Done, _) if run.standing_turn() < run.turns.len() => {
                let last = turns::TurnView::all(run, t).pop();
                last.map(|turn| turn.result).unwrap_or_default()
            }
            (Phase::Done, _) if has_check => {
                let result = t.list(self.outcome(run), t.check_is(self.verdict(run)));
                match self.test_counts(&run.check) {
                    Some(counts) => t.clauses(result, counts),
                    None => result,
                }
            }
            (Phase::Done, _) => self.outcome(run),
            (phase, _) => phase.to_string(),
        }
    }

    /// What a run has taken by `now_ms`, in milliseconds since the Unix epoch.
    pub fn usage_so_far(self, run: &Run, now_ms: u64) -> String {
        let (t, figures) = (self.t, Figures::of(&run.metrics));
        let time = match (run.phase, run.started_ms) {
            (Phase::Running, Some(started)) => Some(text::duration(
                earlier_turns_ms(run) + now_ms.saturating_sub(started),
            )),
            _ => figures.time,
        };
        let parts = [
            Some(format!("{:>6}", or_unknown(time, |time| time))),
            figures.steps.map(|steps| t.step_number(steps)),
            figures.tokens.map(|tokens| t.token_count(tokens)),
            figures.cost,
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("  ")
    }

    /// A notice, with the flag that is its way out.
    pub fn notice(self, notice: &Notice) -> String {
        notice.to_string()
    }

    /// The verdicts and figures of runs.
    pub(super) fn rows(self, runs: &[Run], round: Option<&Round>) -> Vec<Cells> {
        let (t, labels) = (self.t, self.t.labels());
        let place = |run: &Run| {
            let place = round.filter(|it| it.candidates.len() > 1)?.place(run)?;
            Some(match place.is_tied {
                true => t.place_tied(place.rank),
                false => place.rank.to_string(),
            })
        };
        let has_check = round.is_none_or(|round| round.procedure.check.is_some());
        let has_changes = runs.iter().any(|run| run.changes.files > 0);
        let mut rows = vec![
            row(name(labels.agent), runs, |run| {
                Some(one_line(&run.agent, 60))
            }),
            row(t.row_rank(), runs, place),
            row(name(labels.outcome), runs, |run| Some(self.outcome(run))),
            row(name(labels.check), runs, |run| {
                has_check.then(|| self.verdict(run))
            }),
        ];
        let tests = |run: &Run| self.tests(&run.check);
        if runs.iter().any(|run| run.own_check.is_some()) {
            let own = |run: &Run| self.tests(run.own_check.as_ref()?);
            let first = match runs.iter().any(|run| run.check.has_hidden_tests) {
                true => t.row_hidden_tests(),
                false => t.row_base_tests(),
            };
            rows.push(row(first, runs, tests));
            rows.push(row(t.row_own_tests(), runs, own));
        } else if runs.iter().any(|run| run.check.tests.is_some()) {
            rows.push(row(t.row_tests(), runs, tests));
        }
        let figures = |run: &Run| Figures::of(&run.metrics);
        let tokens = |run: &Run| {
            let figures = figures(run);
            match (figures.tokens_in, figures.tokens_out) {
                (Some(input), Some(output)) => Some(t.tokens_in_out(input, output)),
                _ => figures.tokens,
            }
        };
        rows.extend([
            row(name(labels.time), runs, |run| figures(run).time),
            row(name(labels.tool_calls), runs, |run| figures(run).tool_calls),
            row(name(labels.tokens), runs, tokens),
            row(name(labels.cache_hit), runs, |run| figures(run).cache_hit),
            row(name(labels.first_token), runs, |run| {
                figures(run).first_token
            }),
            row(t.row_decode_rate(), runs, |run| {
                Some(t.tokens_per_second(figures(run).decode_rate?))
            }),
            row(name(labels.cost), runs, |run| figures(run).cost),
            row(name(labels.lines), runs, |run| {
                has_changes.then(|| ascii_minus(&lines_changed(run)))
            }),
        ]);
        rows.into_iter().flatten().collect()
    }

    /// How its agent ended, or else its phase.
    pub fn outcome(self, run: &Run) -> String {
        let labels = self.t.labels();
        name(match run.outcome {
            Some(Outcome::Completed) => labels.completed,
            Some(Outcome::Failed) => labels.agent_failed,
            Some(Outcome::TimedOut) => labels.timed_out,
            Some(Outcome::Cancelled) => labels.cancelled,
            None => return run.phase.to_string(),
        })
    }

    /// The first `most` changed files, each after the letter that git gives its status.
    pub(super) fn files(self, changes: &Changes, most: usize) -> String {
        let listed = changes.paths.iter().take(most).map(|file| {
            let letter = file.status.chars().next().unwrap_or('?');
            let path = one_line(&file.path, 200);
            format!("{} {path}", letter.to_ascii_uppercase())
        });
        let mut lines: Vec<String> = listed.collect();
        match changes.files.saturating_sub(lines.len() as u64) {
            0 if lines.is_empty() => lines.push(self.t.nothing()),
            0 => {}
            more => lines.push(self.t.more(more)),
        }
        lines.join("\n")
    }

    /// What is said of a run besides its figures.
    pub(super) fn remarks(self, run: &Run) -> Vec<String> {
        let t = self.t;
        let mut remarks: Vec<_> = run
            .failure
            .iter()
            .map(|it| it.message.to_string())
            .collect();
        remarks.extend(turns::remarks(run).into_iter().map(String::from));
        if run.check.status == CheckStatus::NotRun && !run.check.output.is_empty() {
            remarks.push(t.check_not_run_because(one_line(&run.check.output, 300)));
        }
        remarks.extend(run.notices.iter().map(|notice| self.notice(notice)));
        if !run.protected_changed.is_empty() {
            remarks.push(t.changed_protected_files(t.items(&run.protected_changed, 0)));
        }
        remarks.extend(run.warnings.iter().map(ToString::to_string));
        remarks.extend(run.tree.iter().map(|tree| t.tree_kept_at(tree)));
        remarks
    }

    /// The first tests that failed, a line for each check that has others.
    pub(super) fn failing(self, run: &Run) -> Vec<String> {
        let t = self.t;
        let names = |check| checks::failing_names(check, LISTED_FAILING, t);
        let own = run.own_check.as_ref();
        let own = own.filter(|own| own.failing != run.check.failing);
        let lines = [
            names(&run.check).map(|names| t.failing_line(names)),
            own.and_then(names).map(|names| t.own_failing_line(names)),
        ];
        lines.into_iter().flatten().collect()
    }

    fn tool_calls(self, run: &Run) -> String {
        let calls = run.timeline.iter().filter(|it| it.kind == SpanKind::Tool);
        let lines = calls.map(|span| {
            let mut call = one_line(&format!("{} {}", span.name, span.arguments), 100);
            if span.failed {
                call = self.t.call_failed(call);
            }
            format!("{:>7}  {call}\n", text::duration(span.start_ms))
        });
        lines.collect()
    }
}

/// The time of the turns before the newest.
fn earlier_turns_ms(run: &Run) -> u64 {
    let earlier = run.turns.iter().rev().skip(1);
    earlier.filter_map(|turn| turn.metrics.wall_ms).sum()
}

#[cfg(test)]
mod tests {
    use dsh_evidence::record::Turn;

    use super::*;

    #[test]
    fn a_follow_ups_time_goes_on_from_the_turns_before() {
        let mut run = Run {
            phase: Phase::Running,
            started_ms: Some(1_000),
            turns: vec![Turn::default(); 2],
            ..Run::default()
        };
        run.turns[0].metrics.wall_ms = Some(8_000);

        assert_eq!(
            Terminal::new(crate::Language::default(), None)
                .usage_so_far(&run, 4_000)
                .trim(),
            "11.0s"
        );
    }
}
