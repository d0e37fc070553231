//! How each agent has done over the stored rounds and trials.
//!
//! Agents meet unevenly, so their pass rates are over different work. The rating goes only by who
//! did better where two had the same work.

mod past;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use dsh_evidence::record::trial::{Measure, Standing};
use dsh_evidence::record::{AgentIdentity, Check, CheckStatus, Outcome, Round, Run, Trial, Turn};
use dsh_stats::{Game, ratings};
use serde::Serialize;

use self::past::Past;
use crate::Archive;
use crate::error::Result;

/// With fewer contests, a rating is little more than its prior.
pub const FEWEST_CONTESTS: usize = 5;

/// Which records count.
#[derive(Debug, Clone, Default)]
pub struct Query {
    /// The root of the project; `None` for all projects.
    pub project: Option<PathBuf>,
    /// Only records that began at or after this time, in milliseconds since the Unix epoch.
    pub since_ms: Option<u64>,
    /// The ids of records to leave out, such as blind rounds that are not decided yet.
    pub left_out: Vec<String>,
}

/// The agents of many rounds and trials.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Leaderboard {
    /// Best first; those without a rating last.
    pub agents: Vec<Entrant>,
    /// The rounds that were read.
    pub rounds: usize,
    /// The trials that were read.
    pub trials: usize,
    /// The rounds and distinct tasks in which two agents could be compared.
    pub contests: usize,
    /// The data are too thin to rank some or all of the agents.
    pub is_thin: bool,
    /// Why each of the other records could not be read.
    pub unreadable: Vec<String>,
}

/// One agent's record.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Entrant {
    /// Its SPEC, with the model of a variant and the files that it lacked.
    pub agent: String,
    /// Its runs that had a fair chance.
    pub runs: usize,
    /// Those among them that had a check.
    pub checked: usize,
    /// Those that passed it.
    pub passes: usize,
    /// The rounds in which its work was adopted.
    pub adopted: usize,
    /// The rounds and distinct tasks that its rating rests on.
    pub contests: usize,
    /// Its Bradley-Terry rating: 1000 is the average, and 400 more are odds of ten to one.
    pub rating: Option<f64>,
    /// The 95% interval of `rating`.
    pub ci95: Option<[f64; 2]>,
    /// It has too few contests, or no chain of them links it to the agent that has most.
    pub is_thin: bool,
    /// US dollars over its runs whose cost is known, lost ones included.
    pub cost_usd: Option<f64>,
    /// Its runs that did work at an unknown cost, lost ones included.
    pub unpriced_runs: usize,
}

/// For each two agents, the first one's scores.
type Contest = BTreeMap<[usize; 2], Vec<f64>>;

#[derive(Default)]
struct Tally {
    board: Leaderboard,
    rounds: Vec<Contest>,
    /// By prompt and base. Repeats of a task, also in another trial, are one contest.
    tasks: BTreeMap<(String, String), Contest>,
}

impl Archive {
    /// Sums up the records of `query`. One that cannot be read hides no other.
    pub fn leaderboard(&self, query: &Query) -> Result<Leaderboard> {
        let mut tally = Tally::default();
        tally.board.unreadable = self.each_past(query, |past| match past {
            Past::Round(round) => tally.add_round(round),
            Past::Trial(trial) => tally.add_trial(trial),
        })?;
        Ok(tally.finish())
    }
}

impl Tally {
    /// Adopted work beats the rest, and then a pass beats a failure. A pass counts only if it came
    /// unaided, in the first turn. Later turns add to the spending of the agents that took them.
    fn add_round(&mut self, round: &Round) {
        self.board.rounds += 1;
        let has_check = round.procedure.check.is_some();
        let mut results = Vec::new();
        for candidate in &round.candidates {
            let turns = turns_of(candidate);
            let Some(run) = turns.first().filter(|run| run.outcome.is_some()) else {
                continue;
            };
            let is_checked = has_check
                && (run.check.status != CheckStatus::NotRun
                    || Standing::of(run) == Standing::Unfinished);
            let index = self.add_run(run, is_checked);
            let mut last_author = index;
            for later in &turns[1..] {
                let author = self.add_cost(later);
                if later.outcome == Some(Outcome::Completed) {
                    last_author = author;
                }
            }
            let is_adopted = round.adoptions().any(|it| it.label == candidate.label);
            self.board.agents[last_author].adopted += usize::from(is_adopted);
            if Standing::of(run).is_scored() && (is_checked || round.adoption.is_some()) {
                let is_its_own = is_adopted && last_author == index;
                results.push((index, (is_its_own, is_checked.then(|| run.passed()))));
            }
        }
        let mut contest = Contest::new();
        record(&mut contest, &results);
        self.rounds.push(contest);
    }

    fn add_trial(&mut self, trial: &Trial) {
        self.board.trials += 1;
        for block in trial.blocks() {
            let mut results = Vec::new();
            for made in block.runs() {
                let passed = block
                    .value(made.slot.arm, Measure::Check)
                    .map(|it| it > 0.0);
                let index = self.add_run(&made.run, passed.is_some());
                for usd in made.lost_runs.iter().filter_map(|lost| lost.cost_usd) {
                    *self.board.agents[index].cost_usd.get_or_insert(0.0) += usd;
                }
                results.extend(passed.map(|_| (index, (false, passed))));
            }
            let task = (block.task.prompt.clone(), block.task.base.clone());
            record(self.tasks.entry(task).or_default(), &results);
        }
    }

    /// Returns the index of its agent.
    fn add_cost(&mut self, run: &Run) -> usize {
        let (agents, name) = (&mut self.board.agents, name_of(run));
        let index = agents
            .iter()
            .position(|it| it.agent == name)
            .unwrap_or_else(|| {
                agents.push(Entrant {
                    agent: name,
                    ..Entrant::default()
                });
                agents.len() - 1
            });
        if let Some(usd) = run.metrics.cost_usd {
            *agents[index].cost_usd.get_or_insert(0.0) += usd;
        }
        agents[index].unpriced_runs += usize::from(run.is_unpriced());
        index
    }

    /// Returns the index of its agent.
    fn add_run(&mut self, run: &Run, is_checked: bool) -> usize {
        let index = self.add_cost(run);
        let entrant = &mut self.board.agents[index];
        if Standing::of(run).is_scored() {
            entrant.runs += 1;
            entrant.checked += usize::from(is_checked);
            entrant.passes += usize::from(is_checked && run.passed());
        }
        index
    }

    fn finish(self) -> Leaderboard {
        let mut board = self.board;
        let game = |(players, scores): ([usize; 2], Vec<f64>)| Game {
            players,
            score: scores.iter().sum::<f64>() / scores.len() as f64,
        };
        let contests = self.rounds.into_iter().chain(self.tasks.into_values());
        let contests = contests.filter(|contest| !contest.is_empty());
        let contests: Vec<Vec<_>> = contests
            .map(|it| it.into_iter().map(game).collect())
            .collect();
        let ratings = ratings(board.agents.len(), &contests);
        for (entrant, rating) in board.agents.iter_mut().zip(ratings) {
            entrant.contests = rating.map_or(0, |it| it.contests);
            entrant.rating = rating.map(|it| it.points);
            entrant.ci95 = rating.map(|it| it.ci95);
        }
        let busiest = (0..board.agents.len()).max_by_key(|index| board.agents[*index].contests);
        let linked = linked_to(busiest, &contests.concat());
        for (index, entrant) in board.agents.iter_mut().enumerate() {
            entrant.is_thin = entrant.contests < FEWEST_CONTESTS || !linked.contains(&index);
        }
        board.contests = contests.len();
        board.is_thin = board.agents.is_empty() || board.agents.iter().any(|it| it.is_thin);
        // Equal records give ratings that differ in their last bits.
        let rank = |it: &Entrant| {
            (
                it.rating.map(|points| (points * 1e3).round() as i64),
                it.passes,
            )
        };
        board
            .agents
            .sort_by(|a, b| rank(b).cmp(&rank(a)).then_with(|| a.agent.cmp(&b.agent)));
        board
    }
}

/// Each turn that an agent took, as a run of its own.
fn turns_of(run: &Run) -> Vec<Run> {
    let as_run = |turn: &Turn| Run {
        agent: turn.agent.clone().unwrap_or_else(|| run.agent.clone()),
        identity: turn.identity.clone(),
        outcome: turn.outcome,
        // Records from before follow-ups have the failure in the run alone.
        failure: turn
            .failure
            .clone()
            .or(run.failure.clone().filter(|_| run.turns.len() == 1)),
        check: Check {
            status: turn.check,
            ..Check::default()
        },
        grade: turn.grade,
        metrics: turn.metrics.clone(),
        ..Run::default()
    };
    let by_agents = run.turns.iter().filter(|turn| !turn.by_hand);
    by_agents.map(as_run).collect()
}

/// Whether it was adopted, and whether it passed, if that is known.
type Merit = (bool, Option<bool>);

/// Scores every two different agents. Without adoption or check, there is nothing to score.
fn record(contest: &mut Contest, results: &[(usize, Merit)]) {
    for (a, (is_adopted, passed)) in results {
        for (b, theirs) in results.iter().filter(|(b, _)| a < b) {
            let order = match (is_adopted.cmp(&theirs.0), passed.zip(theirs.1)) {
                (order, _) if order.is_ne() => order,
                (_, Some((ours, theirs))) => ours.cmp(&theirs),
                (_, None) => continue,
            };
            let score = (f64::from(order as i8) + 1.0) / 2.0;
            contest.entry([*a, *b]).or_default().push(score);
        }
    }
}

/// The agents that a chain of games leads to from `start`.
fn linked_to(start: Option<usize>, games: &[Game]) -> BTreeSet<usize> {
    let mut linked = BTreeSet::from_iter(start);
    loop {
        let before = linked.len();
        for game in games {
            if game.players.iter().any(|player| linked.contains(player)) {
                linked.extend(game.players);
            }
        }
        if linked.len() == before {
            return linked;
        }
    }
}

/// A variant of DSH is another agent on another model.
fn name_of(run: &Run) -> String {
    let identity = run.identity.as_ref();
    let name = AgentIdentity::describe(identity, &run.agent);
    let unsaid = identity.filter(|it| it.variant.is_some() && it.name.is_none());
    match unsaid
        .and_then(|it| it.model.as_ref())
        .filter(|model| !name.contains(*model))
    {
        Some(model) => format!("{name} on {model}"),
        None => name,
    }
}
