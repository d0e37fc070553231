//! Cross-tests, turns, adoptions and the size of a change.

use super::{Cells, Terminal, name, quoted, short};
use crate::view::cross::CrossGrid;
use crate::view::turns::TurnView;
use dsh_evidence::record::{Adoption, AdoptionKind, Changes, Round, Run};
use dsh_evidence::text::one_line;
use dsh_words::Noun;

impl Terminal {
    /// What was adopted, and where; empty if nothing was.
    pub fn adoption(self, round: &Round) -> String {
        let all = round.adoptions().map(|it| self.adopted(it, round));
        let text: String = all.collect();
        match text.is_empty() {
            true => text,
            false => text + &self.t.nothing_pushed(),
        }
    }

    /// One adoption of `round`, with its notes.
    pub fn adopted(self, adoption: &Adoption, round: &Round) -> String {
        let (t, repository) = (self.t, &round.header.repository);
        let label = match adoption.turn {
            Some(turn) => format!("{}@{turn}", adoption.label),
            None => adoption.label.clone(),
        };
        let branch = adoption.branch.clone().unwrap_or_else(|| t.detached_head());
        let commit = short(adoption.commit.as_deref().unwrap_or_default());
        let mut text = match adoption.kind {
            AdoptionKind::Commit => t.adopted_as(label, commit, branch, repository),
            AdoptionKind::Branch => t.adopted_onto(label, commit, branch, repository),
            AdoptionKind::Uncommitted => t.adopted_uncommitted(label, branch, repository),
            AdoptionKind::Reply => t.reply_kept(label),
        } + "\n";
        if !adoption.paths.is_empty() {
            text += &(t.only_files(one_line(&t.some_of(&adoption.paths), 600)) + "\n");
        }
        for note in adoption.notes.iter() {
            text += &self.note(note);
        }
        text
    }

    /// The changed files with their counts of lines, and the totals.
    pub fn stat(self, changes: &Changes) -> String {
        let paths: Vec<_> = changes
            .paths
            .iter()
            .map(|it| one_line(&it.path, 200))
            .collect();
        let width = paths.iter().map(|it| it.chars().count()).max().unwrap_or(0);
        let mut text = String::new();
        for (path, file) in paths.iter().zip(&changes.paths) {
            text += &match file.added.zip(file.deleted) {
                Some((added, deleted)) => format!("{path:width$} | +{added} -{deleted}\n"),
                None => format!("{path:width$} | {}\n", self.t.binary_file()),
            };
        }
        if changes.files > paths.len() as u64 {
            text += &(self.t.more(changes.files - paths.len() as u64) + "\n");
        }
        let files = self.t.count(changes.files as usize, Noun::File);
        text + &self
            .t
            .list(files, format!("+{} -{}", changes.added, changes.deleted))
    }

    /// The grid, and below it the tests that decided; empty if none ran.
    pub(super) fn cross_tests(self, round: &Round) -> String {
        let Some(grid) = CrossGrid::of(round, self.t) else {
            return String::new();
        };
        let mut details = String::new();
        let mut rows = Vec::new();
        for row in &grid.rows {
            for (column, cell) in grid.columns.iter().zip(&row.cells) {
                let subject = format!("{} {column}", row.heading);
                details.extend(
                    cell.detail
                        .iter()
                        .map(|it| self.t.about(&subject, quoted(it).trim_start())),
                );
            }
            let cells = row.cells.iter().map(|cell| cell.text.clone());
            rows.push([row.heading.clone()].into_iter().chain(cells).collect());
        }
        let header = [name(self.t.labels().cross_tests)]
            .into_iter()
            .chain(grid.columns);
        format!(
            "\n{}\n{}\n{details}",
            grid.caption,
            self.framed(header.collect(), rows)
        )
    }

    /// The turns of those that have several; empty if none has.
    pub(super) fn turns(self, runs: &[Run]) -> String {
        let (t, labels) = (self.t, self.t.labels());
        let turns: Vec<_> = runs.iter().flat_map(|run| TurnView::all(run, t)).collect();
        if turns.is_empty() {
            return String::new();
        }
        let mut header = vec![
            t.column_turn(),
            t.column_who(),
            t.column_request(),
            t.column_result(),
            name(labels.time),
        ];
        let has_cost = turns.iter().any(|turn| turn.figures.cost.is_some());
        header.extend(has_cost.then(|| name(labels.cost)));
        let row = |turn: TurnView| -> Cells {
            let time = turn.figures.time.unwrap_or_default();
            let cost = has_cost.then(|| turn.figures.cost.unwrap_or_default());
            let cells = [
                turn.heading,
                turn.who,
                one_line(&turn.prompt, 80),
                turn.result,
                time,
            ];
            cells.into_iter().chain(cost).collect()
        };
        self.framed(header, turns.into_iter().map(row)) + "\n"
    }
}
