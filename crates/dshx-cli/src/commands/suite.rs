use std::path::{Path, PathBuf};

use anyhow::Result;
use dsh_agent::Spec;
use dsh_compare::suite::{MineRequest, Since, export_to_harbor};
use dsh_compare::trial::{Suite, TaskRequest};
use dsh_compare::{Overrides, Project};

use crate::context::{Context, cancel_on_signal, current_folder};
use crate::exit::Exit;
use crate::procedure_flags::ProcedureFlags;
use crate::{terminal, view};

/// Make a benchmark from this project's history, prove it, or export it
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Mine(Box<Mine>),
    Verify(Box<Verify>),
    Export(Export),
}

/// Turn the commits that change code and tests into tasks with hidden tests
#[derive(clap::Args)]
#[command(after_help = view::SPEC_HELP)]
#[command(mut_arg("force", |flag| flag.help("Write FILE anew; without this, one that exists only gains the tasks that it lacks")))]
#[command(mut_arg("max_cost", |flag| flag.help("Stop asking the writer once it has cost this many US dollars")))]
#[command(mut_arg("timeout", |flag| flag.help("Time for the writer on each task [default: 30m]")))]
#[command(mut_arg("network", |flag| flag.help("Whether checks have the network [default: off]")))]
struct Mine {
    /// The suite to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Look at this many commits [default: 200, or all since --since]
    #[arg(long, value_name = "N")]
    last: Option<u32>,
    /// Look at no commit before this date, such as 2026-06-01, or span, such as 90d
    #[arg(long, value_name = "DATE")]
    since: Option<Since>,
    /// Have this agent write the prompts from the tests and their failure, without the fix
    #[arg(long, value_name = "SPEC")]
    writer: Option<Spec>,
    /// Commits to try at once [default: up to 4, if their checks share nothing]
    #[arg(short, long, value_name = "N")]
    jobs: Option<u32>,
    /// Do not go on from a stopped mining
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    procedure: ProcedureFlags,
}

/// Prove with no model that each task fails on its base and passes with its fix, three times each
#[derive(clap::Args)]
#[command(mut_args = super::init::hide_flags_for_agents)]
struct Verify {
    /// The suite
    file: PathBuf,
    /// Tasks to try at once [default: up to 4, if their checks share nothing]
    #[arg(short, long, value_name = "N")]
    jobs: Option<u32>,
    #[command(flatten)]
    procedure: ProcedureFlags,
}

/// Write each task as a folder that Harbor can run
#[derive(clap::Args)]
struct Export {
    /// The suite
    file: PathBuf,
    /// The folder for Harbor's tasks
    #[arg(long, value_name = "DIR")]
    harbor: PathBuf,
    /// Replace tasks of the same names there
    #[arg(long)]
    force: bool,
}

pub async fn run(context: &Context, args: Args) -> Result<Exit> {
    match args.action {
        Action::Mine(args) => mine(context, *args).await,
        Action::Verify(args) => verify(context, *args).await,
        Action::Export(args) => export(context, args),
    }
}

async fn mine(context: &Context, args: Mine) -> Result<Exit> {
    let mut request = MineRequest::new(current_folder()?, args.output);
    request.overrides = args.procedure.overrides();
    request.replace = std::mem::take(&mut request.overrides.force);
    request.last = args.last;
    request.since = args.since;
    request.writer = args.writer;
    request.jobs = args.jobs;
    request.fresh = args.fresh;

    let engine = context.engine(&context.settings()?, None);
    let (screen, cancel) = (view::suite::Screen::default(), cancel_on_signal()?);
    let mined = engine
        .mine(request, &|step| screen.show(step), &cancel)
        .await;
    screen.clear();
    let mined = mined?;
    context.emit(&mined, || view::suite::mined(&mined))?;
    mined.warnings.iter().for_each(terminal::warn);
    Ok(if mined.tasks.is_empty() {
        Exit::NoWinner
    } else {
        Exit::Done
    })
}

async fn verify(context: &Context, args: Verify) -> Result<Exit> {
    let (_, tasks) = load(context, &args.file, &args.procedure.overrides())?;
    let engine = context.engine(&context.settings()?, None);
    let (folder, cancel) = (current_folder()?, cancel_on_signal()?);
    let on_task = |task: &_| terminal::note(view::suite::verified_task(task));
    let verified = engine
        .verify_suite(&folder, tasks, args.jobs, &on_task, &cancel)
        .await?;
    context.emit(&verified, || view::suite::verified(&verified))?;
    Ok(if verified.valid {
        Exit::Done
    } else {
        Exit::NoWinner
    })
}

fn export(context: &Context, args: Export) -> Result<Exit> {
    let (suite, tasks) = load(context, &args.file, &Overrides::default())?;
    let name = suite.name().unwrap_or_default();
    let exported = export_to_harbor(&current_folder()?, name, &tasks, &args.harbor, args.force)?;
    exported.warnings.iter().for_each(terminal::warn);
    context.emit(&exported, || view::suite::exported(&exported, &args.harbor))?;
    Ok(Exit::Done)
}

fn load(context: &Context, file: &Path, flags: &Overrides) -> Result<(Suite, Vec<TaskRequest>)> {
    let (suite, project) = (Suite::load(file)?, Project::load(&current_folder()?)?);
    let tasks = suite.tasks(&context.settings()?.compare, &project, flags, None)?;
    Ok((suite, tasks))
}
