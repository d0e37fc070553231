use std::sync::Arc;

use anyhow::{Result, anyhow};
use dsh_agent::Spec;
use dsh_consult::history::ConsultHistory;
use dsh_consult::status::{Queue, Stage};
use dsh_consult::{Caller, Consultation, Effort, Fault, Request, Seat, role};
use dsh_evidence::settings::TimeLimit;
use serde_json::json;

use super::gate;
use crate::context::{Context, cancel_on_signal, current_folder, text_or_stdin};
use crate::exit::{Exit, usage};
use crate::{terminal, view};

/// Ask a second expert, who can read this repository but not change it
#[derive(clap::Args)]
#[command(after_help = "Each call uses your quota with that expert's provider.

Examples:
  dshx consult reviewer \"Is this ready to merge?\" --base main
  dshx consult reviewer --base main --fail-on high -o review.md -o review.sarif
  dshx consult advisor,designer \"Queue or cron job?\" -a codex
  dshx consult reviewer \"Any data loss?\" -a claude:opus -a codex
  dshx consult --test")]
pub struct Args {
    /// One role, or several with commas for a panel; `dshx roles` lists them
    #[arg(value_name = "ROLE[,ROLE…]", required_unless_present_any = ["test", "history"])]
    roles: Option<String>,
    /// The question, or - for stdin. A review with --base, --fail-on or -o needs none
    #[arg(
        required_unless_present_any = ["test", "history", "base", "fail_on", "output"],
        conflicts_with = "test"
    )]
    question: Option<String>,
    /// The expert: claude, codex, opencode, qwen, gemini, PROVIDER/MODEL, acp:COMMAND or cmd:COMMAND. Several make a panel
    #[arg(short, long = "agent", value_name = "SPEC")]
    agents: Vec<Spec>,
    /// The model, in place of the role's
    #[arg(long)]
    model: Option<String>,
    /// low, medium, high, xhigh or max
    #[arg(long)]
    effort: Option<Effort>,
    /// The time for each run of an expert [default: 5m]
    #[arg(long)]
    timeout: Option<TimeLimit>,
    /// Show a reviewer all changes since HEAD left this branch or commit [default: those not committed]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Continue a past consultation in this repository: its id, or `last`
    #[arg(long, value_name = "ID")]
    follow_up: Option<String>,
    /// Make one small real call, and report its turns, time, cost and fallback
    #[arg(long)]
    test: bool,
    /// List past consultations and their total cost, or show one
    #[arg(long, value_name = "ID", conflicts_with_all = ["roles", "test"])]
    history: Option<Option<String>>,
    /// How many past consultations to list
    #[arg(long, default_value_t = 20, requires = "history")]
    limit: usize,
    /// Let the expert read likely secret files, such as .env, which then go to its provider
    #[arg(long)]
    allow_secrets: bool,
    /// Let a cmd: or ACP expert read a path that the sandbox hides, such as its login
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<String>,
    /// Let a cmd: or ACP expert write to a path
    #[arg(long, value_name = "PATH")]
    allow_write: Vec<String>,
    /// Run a cmd: or ACP expert with your rights
    #[arg(long)]
    no_sandbox: bool,
    #[command(flatten, next_help_heading = "A review as a gate")]
    gate: gate::Args,
    #[command(flatten, next_help_heading = "Brief")]
    brief: BriefArgs,
}

#[derive(clap::Args)]
struct BriefArgs {
    /// Background such as a log, or - for stdin
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    context: Option<String>,
    /// What the work is for
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    objective: Option<String>,
    /// How to tell that it is done
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    success_criteria: Option<String>,
    /// What must not change or happen
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    constraints: Option<String>,
    /// What has been tried or is planned
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    current_attempt: Option<String>,
    /// Code, paths or other material
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    artifacts: Option<String>,
    /// The checks that were run, and their results
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    verification: Option<String>,
    /// What is still unclear
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    unknowns: Option<String>,
}

impl BriefArgs {
    fn request(self, question: String) -> Result<Request> {
        let read = |text: Option<String>| text_or_stdin(text.unwrap_or_default());
        let mut request = Request::new(text_or_stdin(question)?);
        request.context = Some(read(self.context)?);
        let brief = &mut request.brief;
        brief.objective = read(self.objective)?;
        brief.success_criteria = read(self.success_criteria)?;
        brief.constraints = read(self.constraints)?;
        brief.current_attempt = read(self.current_attempt)?;
        brief.artifacts = read(self.artifacts)?;
        brief.verification = read(self.verification)?;
        brief.unknowns = read(self.unknowns)?;
        Ok(request)
    }
}

pub async fn run(context: &Context, args: Args) -> Result<Exit> {
    if let Some(id) = args.history {
        return history(context, id, args.limit);
    }
    let mut settings = context.settings()?;
    for spec in &args.agents {
        dsh_agent::Definition::find(spec, &settings.agents).map_err(usage)?;
    }
    let consult = &mut settings.consult;
    consult.timeout = args.timeout.unwrap_or(consult.timeout);
    consult.allow_secrets |= args.allow_secrets;
    consult.sandbox &= !args.no_sandbox;
    consult.allow_read.extend(args.allow_read);
    consult.allow_write.extend(args.allow_write);
    args.gate.check(context)?;
    let question = args.question.unwrap_or(Request::READY_TO_MERGE.into());
    let mut request = args.brief.request(question)?;
    request.model = args.model;
    request.effort = args.effort;
    request.follow_up = args.follow_up;
    let mut caller = Caller::around(&current_folder()?);
    caller.grounding.base = args.base;
    caller.grounding.is_gate = args.gate.is_asked();
    caller.cancel = cancel_on_signal()?;
    let progress = Queue::new(|status| match (status.stage, status.part) {
        (Stage::Running, Some((number, count))) => {
            terminal::note(format_args!("{}: part {number} of {count}…", status.role))
        }
        (Stage::Running, None) => {
            terminal::note(format_args!("asking {} on {}…", status.role, status.agent))
        }
        (Stage::Fallback, _) => {
            terminal::note(format_args!("{}: trying the fallback model…", status.role))
        }
        _ => {}
    });
    let app = context.app();
    let agents = Arc::new(app.local_agents(&settings));
    let consultant = app.consultant(&settings, agents).queue(Arc::new(progress));

    if args.test {
        if args.agents.len() > 1 {
            return Err(usage("--test takes one agent at a time"));
        }
        let result = consultant
            .test(
                args.roles.as_deref(),
                args.agents.first(),
                &request,
                &caller,
            )
            .await;
        return finish(context, &result, result.failure, &result.error, || {
            view::consult::connection(&result)
        });
    }
    let roles = role::split_names(&args.roles.unwrap_or_default());
    let gate = |reviews: &[Consultation], result, text| {
        args.gate
            .finish(context, &caller.workspace, reviews, result, text)
    };
    let is_gated = |failure| args.gate.is_asked() && failure != Some(Fault::InvalidRequest);
    match &Seat::pair(&roles, &args.agents).map_err(usage)?[..] {
        [seat] => {
            let result = consultant.expert(seat, &request, &caller).await;
            if is_gated(result.failure) {
                return gate(
                    std::slice::from_ref(&result),
                    json!(result),
                    result.to_string(),
                );
            }
            finish(context, &result, result.failure, &result.error, || {
                result.to_string()
            })
        }
        seats => {
            let panel = consultant.panel(seats, &request, &caller).await;
            if is_gated(panel.failure) {
                return gate(&panel.answers, json!(panel), panel.to_string());
            }
            let failure = panel.failure.or((!panel.ok).then_some(Fault::NoOutput));
            finish(context, &panel, failure, &panel.error, || panel.to_string())
        }
    }
}

fn finish(
    context: &Context,
    result: &impl serde::Serialize,
    failure: Option<Fault>,
    error: &Option<String>,
    text: impl FnOnce() -> String,
) -> Result<Exit> {
    match failure {
        None => context.emit(result, text).map(|()| Exit::Done),
        Some(fault) => {
            if context.json {
                context.emit(result, String::new)?;
            }
            match (fault, error) {
                (Fault::InvalidRequest, Some(error)) => Err(usage(error)),
                (_, Some(error)) if context.json => Err(anyhow!("{error}")),
                _ => {
                    terminal::note(text());
                    Ok(Exit::Failed)
                }
            }
        }
    }
}

fn history(context: &Context, id: Option<String>, limit: usize) -> Result<Exit> {
    let history = ConsultHistory::new(&context.home);
    if let Some(id) = id {
        let past = history.find(&id).map_err(|error| anyhow!(error))?;
        context.emit(&past, || {
            format!(
                "In {}: {}\n\n{}",
                past.workspace, past.question, past.result
            )
        })?;
    } else {
        let listing = history.list(limit);
        listing.warnings.iter().for_each(terminal::warn);
        context.emit(&listing, || view::consult::history(&listing))?;
    }
    Ok(Exit::Done)
}
