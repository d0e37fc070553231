//! Suites from a project's own history: mining one, proving it again, and exporting it.
//!
//! ```no_run
//! # async fn example(engine: dsh_compare::Engine) -> Result<(), dsh_compare::Error> {
//! use dsh_compare::suite::MineRequest;
//!
//! let mut request = MineRequest::new(".", "suite.toml");
//! request.last = Some(300);
//! let mined = engine.mine(request, &|_step| {}, &Default::default()).await?;
//! println!("{} tasks from {} commits", mined.tasks.len(), mined.commits);
//! # Ok(())
//! # }
//! ```

mod candidates;
mod file;
mod harbor;
mod mine;
mod names;
mod notes;
mod proof;
mod statement;
mod verify;
mod workshop;
mod writer;

use std::path::PathBuf;
use std::str::FromStr;
use std::time::SystemTime;

use dsh_agent::Spec;
use dsh_words::{Message, SuiteFact};
use serde::{Deserialize, Serialize, Serializer};

pub use harbor::{Exported, ExportedTask, export_to_harbor};
pub(crate) use notes::forget_all;
pub use verify::{Verified, VerifiedTask};

use crate::Overrides;

/// How often a task's check must fail on its base, and pass with its fix.
pub const REPEATS: usize = 3;
/// No statement can say what a larger change must do.
const MAX_SOURCE_FILES: usize = 40;

/// What to mine, and where the suite goes.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MineRequest {
    /// The project. In a subfolder of a repository, only the commits that change it count.
    pub folder: PathBuf,
    /// The suite. One that exists keeps every byte, and gains the tasks that it lacks.
    pub output: PathBuf,
    /// How many commits to look at; by default 200, or with `since` all.
    pub last: Option<u32>,
    /// The oldest commit to look at.
    pub since: Option<Since>,
    /// The check and its conditions. The cap on money is the writer's.
    pub overrides: Overrides,
    /// The model that writes the prompts, in place of the commits' own words.
    pub writer: Option<Spec>,
    /// The commits that are tried at once; by default up to four, if they cannot disturb each other.
    pub jobs: Option<u32>,
    /// Write the suite anew, whatever is in its file.
    pub replace: bool,
    /// Forget what a stopped mining had found.
    pub fresh: bool,
}

impl MineRequest {
    /// The usual commits of the project in `folder`, with its usual check.
    pub fn new(folder: impl Into<PathBuf>, output: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            output: output.into(),
            last: None,
            since: None,
            overrides: Overrides::default(),
            writer: None,
            jobs: None,
            replace: false,
            fresh: false,
        }
    }
}

/// A moment, written as a date in UTC such as `2026-06-01`, or as a span before now such as `90d`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Since(SystemTime);

impl FromStr for Since {
    type Err = Message;

    fn from_str(text: &str) -> Result<Self, Message> {
        let text = text.trim();
        let date = |text: &str| humantime::parse_rfc3339_weak(text).ok();
        let ago = || {
            let span = humantime::parse_duration(text.trim_end_matches(" ago")).ok()?;
            SystemTime::now().checked_sub(span)
        };
        let moment = date(text).or_else(|| date(&format!("{text} 00:00:00")));
        let bad = || SuiteFact::BadSince { text: text.into() }.into();
        moment.or_else(ago).map(Self).ok_or_else(bad)
    }
}

/// What mining tells its caller.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Step<'a> {
    /// The history has been read.
    Found {
        /// The commits that were looked at.
        commits: usize,
        /// Those with both code and tests, whose checks will be run.
        to_try: usize,
        /// The check.
        check: &'a str,
    },
    /// One commit has been kept or dropped.
    Tried {
        /// How many have by now.
        done: usize,
        /// How many will.
        total: usize,
        /// Its id.
        commit: &'a str,
        /// The first line of its message, masked.
        subject: &'a str,
        /// Why it is no task; `None` if it is one.
        dropped: Option<Reason>,
        /// A stopped mining had found that already.
        is_resumed: bool,
    },
    /// The writer begins another prompt.
    Writing {
        /// How many it has written.
        done: usize,
        /// How many it will.
        total: usize,
    },
}

/// What came of mining.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Mined {
    /// How many commits were looked at. Each is among `tasks` or `dropped`.
    pub commits: usize,
    /// The tasks, newest first.
    pub tasks: Vec<MinedTask>,
    /// The other commits, newest first.
    pub dropped: Vec<Dropped>,
    /// How many were dropped for each reason, in the order of the stages.
    pub funnel: Vec<Loss>,
    /// The suite; `None` if there was no task to write.
    pub file: Option<PathBuf>,
    /// How many of the tasks are new to that file.
    pub added: usize,
    /// The check, unless a task has its own.
    pub check: String,
    /// What the writer cost, where known.
    pub writer_cost_usd: Option<f64>,
    /// What the user should know.
    #[serde(serialize_with = "as_texts")]
    pub warnings: Vec<Message>,
}

/// A commit that has become a task.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct MinedTask {
    /// Its name in the suite.
    pub name: String,
    /// The commit that runs start from.
    pub base: String,
    /// The commit that solved it.
    pub fix: String,
    /// What the agents are asked, masked.
    pub prompt: String,
    /// Where that came from.
    pub prompt_from: String,
    /// The files that the check takes from the fix.
    pub hidden: Vec<String>,
    /// What a person should look at.
    pub flags: Vec<Flag>,
    /// Its own check, if the suite's fails for other reasons.
    pub check: Option<String>,
}

/// A commit that is no task.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Dropped {
    /// Its id.
    pub commit: String,
    /// The first line of its message, masked.
    pub subject: String,
    /// Why not.
    pub reason: Reason,
    /// The failing tests, or the end of the check's output.
    #[serde(serialize_with = "as_text")]
    pub detail: Option<Message>,
}

/// One row of the funnel.
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct Loss {
    /// Why they were dropped.
    pub reason: Reason,
    /// How many.
    pub commits: usize,
}

/// Why a commit is no task, or a task is not valid. The stages come in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// It is the first commit, or the oldest of a shallow clone.
    NoParent,
    /// It adds or changes no test.
    NoTests,
    /// It changes only tests, prose and dependencies.
    NoCode,
    /// Its tests are in source files, as Rust's unit tests are.
    InlineTests,
    /// It changes too many source files.
    TooLarge,
    /// A task of a suite has no check.
    NoCheck,
    /// A commit is missing, or cannot be a base.
    Unusable,
    /// The check or the setup did not get to the tests.
    CannotRun,
    /// The check fails for want of the dependencies of its time.
    NeedsDependencies,
    /// The check fails for want of a generated file, which the checkout has and git ignores.
    NeedsBuild,
    /// The check ran out of time.
    TimedOut,
    /// The check passes on the base.
    PassesOnBase,
    /// The check fails with the fix.
    FixFails,
    /// Runs on the same files disagreed.
    Flaky,
}

impl Reason {
    /// The reason, to be worded.
    pub fn message(self) -> Message {
        Message::from(match self {
            Self::NoParent => SuiteFact::NoParent,
            Self::NoTests => SuiteFact::NoTests,
            Self::NoCode => SuiteFact::NoCode,
            Self::InlineTests => SuiteFact::InlineTests,
            Self::TooLarge => SuiteFact::TooLarge {
                most: MAX_SOURCE_FILES,
            },
            Self::NoCheck => SuiteFact::Unchecked,
            Self::Unusable => SuiteFact::Unusable,
            Self::CannotRun => SuiteFact::CannotRun,
            Self::NeedsDependencies => SuiteFact::NeedsDependencies,
            Self::NeedsBuild => SuiteFact::NeedsBuild,
            Self::TimedOut => SuiteFact::TimedOut,
            Self::PassesOnBase => SuiteFact::PassesOnBase,
            Self::FixFails => SuiteFact::FixFails,
            Self::Flaky => SuiteFact::Flaky,
        })
    }
}

/// Something about a task that a person should look at.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Flag {
    /// The prompt says too little to work from.
    Vague,
    /// The prompt repeats code that the fix adds.
    GivesAway,
    /// The check leaves out tests that fail with and without the fix.
    FewerTests,
}

impl Flag {
    const ALL: [Self; 3] = [Self::Vague, Self::GivesAway, Self::FewerTests];

    /// Its name in a suite and in JSON.
    pub fn code(self) -> &'static str {
        match self {
            Self::Vague => "vague",
            Self::GivesAway => "gives_away",
            Self::FewerTests => "fewer_tests",
        }
    }

    /// The doubt, to be worded.
    pub fn message(self) -> Message {
        Message::from(match self {
            Self::Vague => SuiteFact::Vague,
            Self::GivesAway => SuiteFact::GivesAway,
            Self::FewerTests => SuiteFact::FewerTests,
        })
    }
}

fn as_text<S: Serializer>(message: &Option<Message>, out: S) -> Result<S::Ok, S::Error> {
    message.as_deref().serialize(out)
}

fn as_texts<S: Serializer>(messages: &[Message], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(messages.iter().map(|message| &**message))
}
