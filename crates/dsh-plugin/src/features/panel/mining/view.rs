//! What a page shows of mining, while it runs and once it has ended.

use dsh_compare::suite::{Loss, Mined, MinedTask, Reason, Step};
use dsh_evidence::text;
use parking_lot::Mutex;
use serde::Serialize;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use super::StartMining;
use crate::features::refusal::StartRefusal;
use crate::frame::{Host, Language, Push};

const RECENT_COMMITS: usize = 8;
const LISTED_FOR_A_REASON: usize = 200;
const SHORT_ID_CHARS: usize = 10;

#[derive(Serialize, TS)]
pub(in crate::features::panel) struct MiningChanged;

impl Push for MiningChanged {
    const TOPIC: &'static str = "panel.mining_changed";
}

#[derive(Serialize, TS)]
pub(in crate::features::panel) struct MiningProgress {
    asked: StartMining,
    #[serde(flatten)]
    counts: MiningCounts,
    /// The commits tried last, newest first.
    recent: Vec<TriedCommit>,
    result: Option<MiningResult>,
    error: Option<String>,
    /// In place of `error`.
    refusal: Option<StartRefusal>,
}

#[derive(Clone, Default, Serialize, TS)]
struct MiningCounts {
    stage: MiningStage,
    check: Option<String>,
    commits: usize,
    /// Of the present stage: the commits with code and tests, or the prompts to write.
    done: usize,
    total: usize,
    kept: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
enum MiningStage {
    #[default]
    Reading,
    Trying,
    Writing,
    Stopping,
    Stopped,
    Failed,
    Finished,
}

#[derive(Serialize, TS)]
struct TriedCommit {
    commit: String,
    subject: String,
    /// Why it is no task, or what showed that.
    why: Option<String>,
}

#[derive(Serialize, TS)]
struct MiningResult {
    tasks: Vec<FoundTask>,
    /// How many of them are new to the file.
    added: usize,
    funnel: Vec<FunnelStep>,
    writer_cost_usd: Option<f64>,
    warnings: Vec<String>,
}

#[derive(Serialize, TS)]
struct FoundTask {
    name: String,
    fix: String,
    prompt: String,
    prompt_from: String,
    hidden: Vec<String>,
    flags: Vec<String>,
}

#[derive(Serialize, TS)]
struct FunnelStep {
    reason: String,
    dropped: usize,
    /// The newest of those.
    commits: Vec<TriedCommit>,
}

#[derive(Default)]
struct Watched {
    counts: MiningCounts,
    recent: Vec<(String, String, Option<Reason>)>,
    outcome: Option<Result<Mined, dsh_compare::Error>>,
}

pub(in crate::features::panel) struct LiveMining {
    host: Host,
    asked: StartMining,
    pub cancel: CancellationToken,
    watched: Mutex<Watched>,
}

impl LiveMining {
    pub(super) fn new(host: &Host, asked: StartMining) -> Self {
        Self {
            host: host.clone(),
            asked,
            cancel: host.closing(),
            watched: Mutex::default(),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.watched.lock().outcome.is_some()
    }

    pub fn progress(&self) -> MiningProgress {
        let (watched, language) = (self.watched.lock(), self.host.language());
        let (mined, error) = match &watched.outcome {
            Some(Ok(mined)) => (Some(mined), None),
            Some(Err(error)) if watched.counts.stage == MiningStage::Failed => (None, Some(error)),
            _ => (None, None),
        };
        let refusal = error.and_then(|error| StartRefusal::of(error, language));
        let recent = watched
            .recent
            .iter()
            .map(|(commit, subject, reason)| TriedCommit {
                commit: short(commit),
                subject: subject.clone(),
                why: reason.map(|it| it.message().on_page(language)),
            });
        MiningProgress {
            asked: self.asked.clone(),
            counts: watched.counts.clone(),
            recent: recent.collect(),
            result: mined.map(|mined| MiningResult::of(mined, language)),
            error: (error.filter(|_| refusal.is_none())).map(|it| it.message().on_page(language)),
            refusal,
        }
    }

    pub fn on_step(&self, step: Step<'_>) {
        self.change(|Watched { counts, recent, .. }| {
            let (stage, done, total) = match step {
                Step::Found {
                    commits,
                    to_try,
                    check,
                } => {
                    counts.commits = commits;
                    counts.check = Some(check.to_owned());
                    (MiningStage::Trying, 0, to_try)
                }
                Step::Tried {
                    done,
                    total,
                    commit,
                    subject,
                    dropped,
                    ..
                } => {
                    counts.kept += usize::from(dropped.is_none());
                    recent.insert(0, (commit.to_owned(), subject.to_owned(), dropped));
                    recent.truncate(RECENT_COMMITS);
                    (MiningStage::Trying, done, total)
                }
                Step::Writing { done, total } => (MiningStage::Writing, done, total),
                _ => return,
            };
            counts.done = done;
            counts.total = total;
            if counts.stage != MiningStage::Stopping {
                counts.stage = stage;
            }
        });
    }

    pub fn stop(&self) {
        self.change(|watched| {
            if watched.outcome.is_none() {
                watched.counts.stage = MiningStage::Stopping;
            }
        });
        self.cancel.cancel();
    }

    pub fn end(&self, outcome: Result<Mined, dsh_compare::Error>) {
        self.change(|watched| {
            watched.counts.stage = match &outcome {
                Ok(_) => MiningStage::Finished,
                Err(_) if self.cancel.is_cancelled() => MiningStage::Stopped,
                Err(_) => MiningStage::Failed,
            };
            watched.outcome = Some(outcome);
        });
    }

    fn change(&self, change: impl FnOnce(&mut Watched)) {
        change(&mut self.watched.lock());
        self.host.push(&MiningChanged);
    }
}

impl MiningResult {
    fn of(mined: &Mined, language: Language) -> Self {
        let task = |task: &MinedTask| FoundTask {
            name: task.name.clone(),
            fix: short(&task.fix),
            prompt: task.prompt.clone(),
            prompt_from: task.prompt_from.clone(),
            hidden: task.hidden.clone(),
            flags: (task.flags.iter().map(|it| it.message().on_page(language))).collect(),
        };
        let step = |loss: &Loss| {
            let dropped = mined.dropped.iter().filter(|it| it.reason == loss.reason);
            let commits = dropped.take(LISTED_FOR_A_REASON).map(|it| TriedCommit {
                commit: short(&it.commit),
                subject: it.subject.clone(),
                why: (it.detail.as_ref()).map(|why| text::terminal(&why.on_page(language)).into()),
            });
            FunnelStep {
                reason: loss.reason.message().on_page(language),
                dropped: loss.commits,
                commits: commits.collect(),
            }
        };
        Self {
            tasks: mined.tasks.iter().map(task).collect(),
            added: mined.added,
            funnel: mined.funnel.iter().map(step).collect(),
            writer_cost_usd: mined.writer_cost_usd,
            warnings: (mined.warnings.iter().map(|it| it.on_page(language))).collect(),
        }
    }
}

fn short(commit: &str) -> String {
    commit.chars().take(SHORT_ID_CHARS).collect()
}
