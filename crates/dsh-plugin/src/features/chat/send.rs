//! From a sent message to its saved round.

use std::sync::Arc;

use dsh_compare::chat::{Attachment, Chat, Speaker, Utterance};
use dsh_compare::{Dirty, Engine, LiveRound, Project};
use dsh_words::ChatFact;

use super::Comparison;
use super::live::{ChatAnswer, ChatQuestion, Live};
use crate::features::refusal::{StartRefusal, Waiver, waive};
use crate::frame::{Error, HookContext, Prompt, Result, blocking};

const MAX_LISTED_FILES: usize = 20;

/// What the user has answered so far.
#[derive(Default)]
struct Answers {
    dirty: Dirty,
    skips_commands: bool,
    waivers: Vec<Waiver>,
}

impl Comparison {
    /// Runs the message as a round. The reply enters the chat's history, so it quotes no candidate.
    pub(super) async fn send(
        &self,
        context: &HookContext,
        prompt: Prompt,
    ) -> Result<Option<String>> {
        let (session, chat) = (&context.session.id, self.chat_of(&context.session));
        let (setup, is_gated) = {
            let chat = chat.clone();
            blocking(move || Ok((chat.setup()?, chat.gate()?.is_some()))).await?
        };
        if !setup.enabled && !is_gated {
            return Ok(None);
        }
        chat.record(&prompt.id, None, false)?;
        let is_busy = is_gated || self.live.lock().contains_key(session);
        if let Some(refusal) = refusal_of(&prompt, is_busy) {
            self.announce_change(session, None);
            return Ok(Some(self.say(refusal)));
        }
        chat.attach(&prompt.id, &attachments(&prompt))?;

        let live = Arc::new(Live::new(&prompt.id, context.cancel.child_token()));
        live.prepare(&setup);
        let Some(_registration) = self.register(session, &live) else {
            return Ok(Some(self.say(ChatFact::Undecided)));
        };
        let round = match self.start(context, &chat, &live, &prompt).await {
            Ok(round) => round,
            Err(error) => {
                let why = as_markdown(&error.on_page(self.host.language()));
                return Ok(Some(format!("{} {why}", self.say(ChatFact::NotStarted))));
            }
        };
        let id = round.watch().borrow().header.id.clone();
        let recorded = chat.record(&live.message, Some(&id), live.is_blind());
        if recorded.is_err() {
            // No card would ever show this round, so it must not go on spending.
            live.stop_all();
        }
        self.follow(session, &chat, &live, round).await?;
        recorded?;
        Ok(Some(self.say(ChatFact::Compared)))
    }

    /// An engine whose candidates are children of the session, and get the message's attachments.
    pub(super) fn engine(&self, session: &str, chat: &Chat, message: &str) -> Result<Engine> {
        let prefix = self.in_language("Candidate ", "候选 ");
        let attachments = chat.attachments(message)?;
        let agents = self.host.labelled_agents(session, prefix, &attachments);
        Ok(self.host.app().engine(&self.host.settings(), agents))
    }

    async fn start(
        &self,
        context: &HookContext,
        chat: &Chat,
        live: &Live,
        prompt: &Prompt,
    ) -> Result<LiveRound> {
        let mut answers = Answers::default();
        let cancelled = || Error::new(ChatFact::CancelledBeforeStart);
        loop {
            let question = match self.attempt(context, chat, live, prompt, &answers).await {
                Ok(Ok(round)) => return Ok(round),
                _ if live.cancel.is_cancelled() => return Err(cancelled()),
                Ok(Err(question)) => question,
                Err(error) => return Err(error),
            };
            let answer = live.ask(question);
            self.announce_change(&context.session.id, Some(&live.message));
            match live.cancel.run_until_cancelled(answer).await {
                Some(Ok(ChatAnswer::SkipCommands)) => answers.skips_commands = true,
                Some(Ok(ChatAnswer::IncludeUncommitted)) => answers.dirty = Dirty::Include,
                Some(Ok(ChatAnswer::FromLastCommit)) => answers.dirty = Dirty::Leave,
                Some(Ok(ChatAnswer::Allow { .. } | ChatAnswer::Retry)) => {}
                Some(Ok(ChatAnswer::Waive { waiver })) => answers.waivers.push(waiver),
                _ => return Err(cancelled()),
            }
        }
    }

    /// Starts the round, or finds what the user must settle first.
    async fn attempt(
        &self,
        context: &HookContext,
        chat: &Chat,
        live: &Live,
        prompt: &Prompt,
        answers: &Answers,
    ) -> Result<std::result::Result<LiveRound, ChatQuestion>> {
        let (session, language) = (&context.session.id, self.host.language());
        // Both are read once for each attempt, so that what runs is what was shown and confirmed.
        let setup = chat.setup()?;
        let project = match setup.validate().and(Project::load(&context.session.cwd)) {
            Ok(project) if answers.skips_commands => project.without_commands(),
            Ok(project) => project,
            Err(error) => {
                let problem = error.message().on_page(language);
                return Ok(Err(ChatQuestion::Invalid { problem }));
            }
        };
        if let Some(commands) = chat.unconfirmed_with(&setup, &project)? {
            return Ok(Err(ChatQuestion::Commands { commands }));
        }
        live.prepare(&setup);
        self.announce_change(session, Some(&live.message));
        let (settings, earlier) = (self.host.settings(), utterances(prompt));
        let text = request_text(prompt);
        let mut request = chat.request(&setup, &settings.compare, &project, text, &earlier)?;
        request.dirty = answers.dirty;
        request.cancel = live.cancel.clone();
        waive(&mut request.procedure, &answers.waivers);
        let engine = self.engine(session, chat, &prompt.id)?;
        Ok(match engine.start(request).await {
            Ok(round) => Ok(round),
            Err(dsh_compare::Error::Dirty(mut files)) => {
                let total = files.len();
                files.truncate(MAX_LISTED_FILES);
                Err(ChatQuestion::Uncommitted { files, total })
            }
            Err(error) => Err(ChatQuestion::Refused {
                refusal: StartRefusal::of(&error, language).ok_or(error)?,
            }),
        })
    }

    /// Shows a round on the session's pages until it is saved.
    pub(super) async fn follow(
        &self,
        session: &str,
        chat: &Chat,
        live: &Live,
        round: LiveRound,
    ) -> Result<()> {
        let mut progress = round.watch();
        live.started(progress.borrow_and_update().clone(), round.stopper());
        self.announce_change(session, Some(&live.message));
        // Send each update at once. DSH relays them to the page, and is too busy once a tool starts.
        while progress.changed().await.is_ok() {
            let latest = progress.borrow_and_update().clone();
            let has_news = live.differs_beyond_cards(&latest);
            live.advance(latest, self.host.language())
                .iter()
                .for_each(|change| self.host.push(change));
            if has_news {
                self.announce_change(session, Some(&live.message));
            }
        }
        let ended = round.finish().await?;
        let (chat, interrupted) = (chat.clone(), live.interrupted(&ended));
        if interrupted.is_empty() {
            return Ok(());
        }
        blocking(move || Ok(chat.mark_interrupted(&ended.header.id, &interrupted)?)).await
    }
}

/// Why a turn of a comparing chat cannot become a round. The chat's own model never gets it.
fn refusal_of(prompt: &Prompt, is_busy: bool) -> Option<ChatFact> {
    match prompt.origin.as_str() {
        "user" if is_busy => Some(ChatFact::Undecided),
        "user" => prompt.is_planning.then_some(ChatFact::InPlanMode),
        "goal" => Some(ChatFact::GoalNotCompared),
        origin => Some(ChatFact::NotFromUser {
            origin: origin.into(),
        }),
    }
}

fn request_text(prompt: &Prompt) -> &str {
    if prompt.text.trim().is_empty() && !prompt.attachments.is_empty() {
        "See the attachments."
    } else {
        &prompt.text
    }
}

/// Those of the earlier messages too, which the request may speak of. Each comes once.
fn attachments(prompt: &Prompt) -> Vec<Attachment> {
    let earlier = prompt.history.iter().flat_map(|it| &it.attachments);
    let mut all = Vec::new();
    for attachment in earlier.chain(&prompt.attachments) {
        all.retain(|known| known != attachment);
        all.push(attachment.clone());
    }
    all
}

/// A reply is Markdown, which would reflow the quoted lines of an error.
fn as_markdown(error: &str) -> String {
    let mut lines = error.lines();
    let first = lines.next().unwrap_or_default();
    let quoted = lines.map(|line| format!("\n    {line}"));
    format!("{first}\n{}", quoted.collect::<String>())
        .trim_end()
        .into()
}

fn utterances(prompt: &Prompt) -> Vec<Utterance> {
    let spoken = prompt.history.iter().map(|message| {
        let speaker = match message.source.as_str() {
            "user" => Speaker::User,
            "assistant" => Speaker::Assistant,
            "compact-checkpoint" => Speaker::Summary,
            _ => Speaker::Harness,
        };
        Utterance::new(message.id.clone(), speaker, message.text.clone())
    });
    spoken.collect()
}
