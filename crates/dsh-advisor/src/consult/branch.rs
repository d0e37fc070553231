//! A branch of a chat starts with what the advisor knew of that chat at the point of branching.

use dsh_consult::budget::{BudgetError, Cap};
use dsh_evidence::{Event, EventKind};

use super::consultation::{ALL, MANUAL};
use super::watch::{Task, Watch};
use super::{Advisor, AdvisorRun, Caller, Trigger};

impl Advisor {
    /// Gives a new branch the policy, history, spending and open items of `original`, once.
    /// Without that name, the original is found by the turns that the two share.
    pub async fn inherit(&self, branch: &Caller, original: Option<&str>) -> Result<(), String> {
        if self.store.knows(&branch.root) {
            return Ok(());
        }
        let events = self.harness.history(&branch.session).await?;
        let _alone = self.inheriting.lock();
        if self.store.knows(&branch.root) {
            return Ok(());
        }
        let past = Past::new(&events);
        let original = original
            .map(str::to_owned)
            .or_else(|| self.original_of(&past));
        if let Some(original) = original {
            self.copy(&original, branch, &past)
                .map_err(|error| error.to_string())?;
        }
        // With a file of its own, the branch takes nothing that the original does later.
        self.save(branch);
        self.harness.changed(&branch.root);
        Ok(())
    }

    /// Of the chats that began as this one did, the one with the most of its consultations.
    /// An original goes before its earlier branches.
    fn original_of(&self, past: &Past<'_>) -> Option<String> {
        let candidates = self.store.watched().into_iter().filter_map(|session| {
            let watch = self.store.load_watch(&session);
            watch
                .first_turn_ms
                .filter(|time| past.turns_ms.contains(time))?;
            let runs = self.store.history(&session).read().ok()?.runs;
            let shared = runs.iter().filter(|run| past.saw(run, &session)).count();
            Some((shared, !watch.is_inherited, session))
        });
        candidates.max().map(|(_, _, session)| session)
    }

    fn copy(&self, original: &str, branch: &Caller, past: &Past<'_>) -> Result<(), BudgetError> {
        let policy = self.store.policy(original).read()?;
        let mut runs = self.store.history(original).read()?.runs;
        runs.retain(|run| past.saw(run, original));
        for run in runs.iter_mut().filter(|run| run.session == original) {
            run.session.clone_from(&branch.session);
            run.inherited_from.get_or_insert_with(|| original.into());
        }
        self.store
            .policy(&branch.root)
            .update(|own| *own = policy)?;
        self.store
            .history(&branch.root)
            .update(|own| own.runs.clone_from(&runs))?;

        let ledger = self.store.ledger();
        for run in runs.iter().filter(|run| run.child_session_id.is_some()) {
            let manual = (run.trigger == Trigger::Manual).then_some(MANUAL);
            for account in manual.into_iter().chain([ALL]) {
                ledger
                    .reserve(&branch.root, account, Cap::default())?
                    .settle(run.cost_usd)?;
            }
        }

        let mut watch = self.store.load_watch(original);
        if watch.last_turn_ms != past.turns_ms.last().copied() {
            let has_consulted = runs.iter().any(|run| run.session == branch.session);
            watch = Watch {
                profile: watch.profile.filter(|_| has_consulted),
                ..self.replayed(past.events)
            };
        }
        watch.is_inherited = true;
        *self.agent(branch).watch.lock() = watch;
        Ok(())
    }

    /// The score and open items after `events`, for a branch from before the original's last turn.
    fn replayed(&self, events: &[Event]) -> Watch {
        let mut watch = Watch::default();
        watch.scorer.set_weights(self.harness.settings().score);
        events.iter().for_each(|event| watch.observe(event));
        Watch {
            alarm: None,
            task: Task::default(),
            ..watch
        }
    }
}

/// The part of a chat that its branch has.
struct Past<'a> {
    events: &'a [Event],
    /// When each turn began.
    turns_ms: Vec<u64>,
}

impl<'a> Past<'a> {
    fn new(events: &'a [Event]) -> Self {
        let starts = events.iter().filter(|it| it.kind == EventKind::TurnStart);
        let turns_ms = starts.map(|event| event.time_ms).collect();
        Self { events, turns_ms }
    }

    /// Whether a run in the history of `original` belongs to it. A subagent counts its own turns.
    fn saw(&self, run: &AdvisorRun, original: &str) -> bool {
        if run.session == original {
            run.turn <= self.turns_ms.len() as u64
        } else {
            self.events
                .last()
                .is_some_and(|last| run.started_ms <= last.time_ms)
        }
    }
}
