//! One module per command: an `Args` struct whose doc comment is the help, and a `run` function.

mod adopt;
mod advisor;
mod clean;
mod compare;
mod completions;
mod config;
mod consult;
mod diff;
mod discard;
mod doctor;
mod export;
mod gate;
mod import;
mod init;
mod inspect;
mod leaderboard;
mod list;
mod mcp;
mod merge;
mod open;
mod plugin;
mod recheck;
mod report;
mod resume;
mod revise;
mod roles;
mod sessions;
mod show;
mod stats;
mod suite;
mod trial;
mod undo;

use anyhow::Result;

use crate::context::Context;
use crate::exit::Exit;

#[derive(clap::Subcommand)]
pub enum Command {
    Init(Box<init::Args>),
    Compare(Box<compare::Args>),
    Recheck(Box<recheck::Args>),
    Revise(Box<revise::Args>),
    Open(open::Args),
    Adopt(adopt::Args),
    Discard(discard::Args),
    Undo(undo::Args),
    Suite(suite::Args),
    Trial(Box<trial::Args>),
    Resume(resume::Args),
    Merge(merge::Args),
    List(list::Args),
    Leaderboard(leaderboard::Args),
    Show(show::Args),
    Diff(diff::Args),
    Export(export::Args),
    Clean(clean::Args),
    Report(report::Args),
    Sessions(sessions::Args),
    Inspect(inspect::Args),
    Stats(stats::Args),
    Consult(Box<consult::Args>),
    Roles(roles::Args),
    Advisor(advisor::Args),
    Plugin(plugin::Args),
    Mcp(mcp::Args),
    Config(config::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let archive = context.archive();
        match self {
            // A host gives its server only seconds to answer, and a shell is waiting for its prompt.
            Self::Plugin(_) | Self::Mcp(_) => drop(std::thread::spawn(move || archive.recover())),
            Self::Completions(_) => {}
            _ => archive.recover(),
        }
        match self {
            Self::Init(args) => init::run(context, *args).await,
            Self::Compare(args) => compare::run(context, *args).await,
            Self::Recheck(args) => recheck::run(context, *args).await,
            Self::Revise(args) => revise::run(context, *args).await,
            Self::Open(args) => open::run(context, args).await,
            Self::Adopt(args) => adopt::run(context, args),
            Self::Discard(args) => discard::run(context, args),
            Self::Undo(args) => undo::run(context, args),
            Self::Suite(args) => suite::run(context, args).await,
            Self::Trial(args) => trial::run(context, *args).await,
            Self::Resume(args) => resume::run(context, args).await,
            Self::Merge(args) => merge::run(context, args),
            Self::List(args) => list::run(context, args),
            Self::Leaderboard(args) => leaderboard::run(context, args),
            Self::Show(args) => show::run(context, args),
            Self::Diff(args) => diff::run(context, args),
            Self::Export(args) => export::run(context, args),
            Self::Clean(args) => clean::run(context, args),
            Self::Report(args) => report::run(context, args),
            Self::Sessions(args) => sessions::run(context, args),
            Self::Inspect(args) => inspect::run(context, args),
            Self::Stats(args) => stats::run(context, args),
            Self::Consult(args) => consult::run(context, *args).await,
            Self::Roles(args) => roles::run(context, args),
            Self::Advisor(args) => advisor::run(context, args),
            Self::Plugin(args) => plugin::run(context, args).await,
            Self::Mcp(args) => mcp::run(context, args).await,
            Self::Doctor(args) => doctor::run(context, args).await,
            Self::Config(args) => config::run(context, args),
            Self::Completions(args) => completions::run(context, args),
        }
    }
}
