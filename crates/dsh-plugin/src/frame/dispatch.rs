//! The shim's messages, each passed to the features that it concerns.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use tracing::Span;

use super::open_session::OpenSession;
use super::rpc::parse;
use super::{Error, HookContext, Host, Language, Prompt, Result, Session, Step, ToolUse};

pub(super) fn notice(host: &Host, method: &str, params: Option<&RawValue>) -> Result<()> {
    #[derive(Deserialize)]
    struct Row<Of> {
        session: Of,
        row: Box<RawValue>,
    }
    tracing::trace!(method, "notification");
    match method {
        "session.event" => {
            let Row { session, row } = parse(params)?;
            OpenSession::of(host, session).observe(host, &row);
        }
        "child.event" => {
            let Row::<String> { session, row } = parse(params)?;
            host.0.children.observe(&session, &row);
        }
        "session.stopped" => {
            let [id]: [String; 1] = parse(params)?;
            for entry in &host.registry().features {
                entry.guard_sync(host, |feature| feature.stopped(&id));
            }
        }
        "session.closed" => {
            let [id]: [String; 1] = parse(params)?;
            OpenSession::close(host, &id);
        }
        _ => {}
    }
    Ok(())
}

#[derive(Deserialize)]
struct ClientCall {
    method: String,
    #[serde(default)]
    params: Value,
    language: Option<Language>,
}

#[derive(Deserialize)]
struct ChildCall {
    child: String,
    call: ToolUse,
}

#[derive(Deserialize)]
struct SessionRequest {
    session: Session,
    #[serde(flatten)]
    hook: Hook,
}

/// What a session waits for.
#[derive(Deserialize)]
#[serde(tag = "hook", rename_all = "snake_case")]
enum Hook {
    Open,
    Tool { call: ToolUse },
    Command { name: String, input: String },
    PreExecute { call: ToolUse },
    PreStep { step: Step },
    TurnStopping { turn: u64 },
    TakeOver { prompt: Prompt },
}

impl Hook {
    fn name(&self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Tool { .. } => "tool",
            Self::Command { .. } => "command",
            Self::PreExecute { .. } => "pre_execute",
            Self::PreStep { .. } => "pre_step",
            Self::TurnStopping { .. } => "turn_stopping",
            Self::TakeOver { .. } => "take_over",
        }
    }
}

#[tracing::instrument(name = "from_dsh", skip_all, fields(method = ?method, call))]
pub(super) async fn answer(
    host: &Host,
    method: &str,
    params: Option<&RawValue>,
    cancel: CancellationToken,
) -> Result<Value> {
    match method {
        "hello" => {
            host.refresh_all().await;
            Ok(json!({ "version": env!("CARGO_PKG_VERSION"), "problem": host.settings_problem() }))
        }
        "call" | "download" => {
            let call: ClientCall = parse(params)?;
            Span::current().record("call", &call.method);
            if let Some(language) = call.language {
                let before = std::mem::replace(&mut *host.0.language.lock(), language);
                if before != language {
                    // The descriptions of slash commands are in the page's language.
                    host.refresh_all().await;
                }
            }
            let endpoints = &host.registry().endpoints;
            let answer = match method {
                "call" => endpoints.call(&call.method, call.params).await,
                _ => (endpoints.download(&call.method, call.params).await).map(|file| json!(file)),
            };
            answer.map_err(|error| Error::new(error.on_page(call.language.unwrap_or_default())))
        }
        "losses" => Ok(json!(host.record_losses(parse(params)?).await)),
        "child.launcher" => {
            let [child]: [String; 1] = parse(params)?;
            Ok(json!(host.0.children.launcher(&child)?))
        }
        "child.tool" => {
            let ChildCall { child, call } = parse(params)?;
            Ok(json!(host.0.children.call(&child, call)?))
        }
        "session" => {
            let SessionRequest { session, hook } = parse(params)?;
            Span::current().record("call", hook.name());
            let open = OpenSession::of(host, session);
            let context = HookContext {
                session: open.session.clone(),
                cancel,
            };
            let mut answer = std::pin::pin!(run(host, &open, &context, hook));
            match open.closed.run_until_cancelled(&mut answer).await {
                Some(result) => result,
                None => {
                    context.cancel.cancel();
                    answer.await
                }
            }
        }
        _ => Err(Error::new(format!("unknown method {method}"))),
    }
}

async fn run(host: &Host, open: &OpenSession, context: &HookContext, hook: Hook) -> Result<Value> {
    let withdrawn = |name: &str| Error::new(format!("{name} is no longer available"));
    Ok(match hook {
        Hook::Open => json!(open.subscribe(host).await),
        Hook::Tool { call } => {
            let owner = host
                .features()
                .find(|it| it.tools().iter().any(|tool| tool.name == call.name));
            json!(
                owner
                    .ok_or_else(|| withdrawn(&call.name))?
                    .tool(context, call)
                    .await?
            )
        }
        Hook::Command { name, input } => {
            let owner = host
                .features()
                .find(|it| it.commands().iter().any(|command| command.name == name));
            json!(
                owner
                    .ok_or_else(|| withdrawn(&name))?
                    .command(context, &name, input.trim())
                    .await?
            )
        }
        Hook::PreExecute { call } => {
            for entry in open
                .subscribers(host, |it| it.pre_execute.contains(&call.name))
                .await
            {
                if let Some(reason) = entry
                    .guard(host, entry.feature.pre_execute(context, &call))
                    .await
                {
                    return Ok(reason.into());
                }
            }
            Value::Null
        }
        Hook::PreStep { step } => {
            let mut notes = Vec::new();
            for entry in open.subscribers(host, |it| it.pre_step).await {
                notes.extend(
                    entry
                        .guard(host, entry.feature.pre_step(context, &step))
                        .await,
                );
            }
            json!(notes)
        }
        Hook::TurnStopping { turn } => json!(open.turn_stopping(host, context, turn).await),
        Hook::TakeOver { prompt } => {
            match open.subscribers(host, |it| it.take_over).await.first() {
                Some(entry) => json!(entry.feature.take_over(context, prompt).await?),
                None => Value::Null,
            }
        }
    })
}
