//! Joining a further turn to a candidate. Its figures add up, and its result is the new turn's
//! only if that completed.

use dsh_evidence::record::{Notice, Outcome, Phase, Run, Turn};

/// The most spans that a run keeps of all its turns.
const MAX_SPANS: usize = 3_000;

/// The name under which the capture of a candidate's turn is kept.
pub(crate) fn pin_of(run: &Run, turn: usize) -> String {
    match turn {
        1 => run.label.clone(),
        later => run.turn_name(later),
    }
}

/// A candidate that is taking a further turn.
pub(super) struct Sequel {
    pub earlier: Run,
    /// The follow-up; `None` if the round's own request is run again.
    pub prompt: Option<String>,
}

impl Sequel {
    /// The candidate with `turn`, which may still be at work.
    pub fn with(&self, turn: &Run) -> Run {
        let earlier = &self.earlier;
        let has_ended = matches!(turn.phase, Phase::Checking | Phase::Done);
        let stands = has_ended && replaces(turn, earlier);
        let mut run = if stands { turn } else { earlier }.clone();
        run.turns = earlier.turns.clone();
        if stands {
            let spoken = run.turns.iter_mut().filter(|it| !it.by_hand);
            spoken.for_each(|it| _ = it.reply.get_or_insert_with(|| earlier.reply.clone()));
            run.commits = [&earlier.commits[..], &turn.commits].concat();
        } else if has_ended {
            let is_lasting = |notice: &&Notice| matches!(notice, Notice::CheckoutChanged { .. });
            run.notices
                .extend(turn.notices.iter().filter(is_lasting).cloned());
            let new = turn
                .warnings
                .iter()
                .filter(|it| !earlier.warnings.contains(it));
            run.warnings.extend(new.cloned());
        }
        run.turns.push(Turn {
            prompt: self.prompt.clone(),
            outcome: turn.outcome.filter(|_| has_ended),
            reply: (!stands).then(|| turn.reply.clone()),
            ..turn.as_turn()
        });
        run.phase = turn.phase;
        run.rank = earlier.rank;
        run.started_ms = match turn.phase {
            Phase::Done => earlier.started_ms.or(turn.started_ms),
            _ => turn.started_ms,
        };
        self.add_figures(&mut run, turn);
        self.keep_tree(&mut run, turn);
        run
    }

    fn add_figures(&self, run: &mut Run, turn: &Run) {
        let earlier = &self.earlier;
        run.metrics = earlier.metrics.followed_by(&turn.metrics);
        run.session_ids.clone_from(&earlier.session_ids);
        let new = turn
            .session_ids
            .iter()
            .filter(|id| !earlier.session_ids.contains(id));
        run.session_ids.extend(new.cloned());

        let ends = earlier
            .timeline
            .iter()
            .map(|it| it.end_ms.unwrap_or(it.start_ms));
        let offset = ends.chain(earlier.metrics.wall_ms).max().unwrap_or(0);
        let later = turn.timeline.iter().cloned().map(|mut span| {
            span.start_ms += offset;
            span.end_ms = span.end_ms.map(|end| end + offset);
            span
        });
        run.timeline = earlier.timeline.iter().cloned().chain(later).collect();
        let surplus = run.timeline.len().saturating_sub(MAX_SPANS) as u64;
        run.timeline.truncate(MAX_SPANS);
        run.timeline_omitted = earlier.timeline_omitted + turn.timeline_omitted + surplus;
    }

    /// The user's folder stays the candidate's. A tree that the turn had to keep is named in its warnings.
    fn keep_tree(&self, run: &mut Run, turn: &Run) {
        let (owner, capture) = match (&self.earlier.tree, &turn.tree) {
            (None, Some(_)) => (turn, &turn.capture),
            _ => (&self.earlier, &self.earlier.tree_capture),
        };
        run.tree.clone_from(&owner.tree);
        run.tree_capture.clone_from(capture);
        run.tree_has_unsaved_work = owner.tree_has_unsaved_work;
    }
}

/// A turn that did not complete replaces only a result that did not either, and never work by none.
fn replaces(turn: &Run, earlier: &Run) -> bool {
    let completed = |run: &Run| run.outcome == Some(Outcome::Completed);
    let has_work = turn.changes.files > 0 || earlier.changes.files == 0;
    completed(turn) || (!completed(earlier) && has_work)
}
