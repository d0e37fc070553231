//! From a sent message to its saved round.

use std::sync::Arc;

use dsh_compare::chat::{Chat, Speaker, Utterance};
use dsh_compare::{Dirty, LiveRound, Project};

use super::Comparison;
use super::live::{ChatAnswer, ChatQuestion, Live};
use crate::features::refusal::{StartRefusal, waive};
use crate::frame::{Error, HookContext, Prompt, Result, blocking};

const MAX_LISTED_FILES: usize = 20;

/// Removes the session's live round, however its turn ends.
struct RemoveOnDrop<'a>(&'a Comparison, &'a str);

impl Drop for RemoveOnDrop<'_> {
    fn drop(&mut self) {
        let live = self.0.live.lock().remove(self.1);
        self.0
            .announce_change(self.1, live.as_ref().map(|live| live.message.as_str()));
    }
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
        if is_gated || self.live.lock().contains_key(session) {
            self.announce_change(session, None);
            return Ok(Some(self.in_language(
                "This message was not sent. Adopt one of the results above, or discard them all, first.",
                "这条消息没有发送。请先采纳上面的一个结果，或全部放弃。",
            ).into()));
        }

        let live = Arc::new(Live::new(
            &prompt.id,
            &setup.routes,
            setup.blind,
            context.cancel.child_token(),
        ));
        self.live.lock().insert(session.clone(), live.clone());
        let _registration = RemoveOnDrop(self, session);
        self.announce_change(session, Some(&live.message));
        let round = match self.start(context, &chat, &live, &prompt).await {
            Ok(round) => round,
            Err(error) => {
                let refused = self.in_language("The comparison did not start:", "对比未能开始：");
                let why = error.on_page(self.host.language());
                return Ok(Some(format!("{refused} {why}")));
            }
        };
        self.follow(session, &chat, &live, round).await?;
        Ok(Some(self.in_language(
            "Each candidate worked in its own copy of the repository. Only an adopted result changes the workspace.",
            "每个候选都在各自的仓库副本中工作，只有被采纳的结果才会改动工作区。",
        ).into()))
    }

    async fn start(
        &self,
        context: &HookContext,
        chat: &Chat,
        live: &Live,
        prompt: &Prompt,
    ) -> Result<LiveRound> {
        if prompt.attachments > 0 {
            return Err(Error::new(self.in_language(
                "candidates cannot be given attachments; put the files in the workspace and name them",
                "附件无法交给候选；请把文件放进工作区，并在消息中写明文件名",
            )));
        }
        let earlier = utterances(prompt);
        let agents = self
            .host
            .labelled_agents(&context.session.id, self.in_language("Candidate ", "候选 "));
        let (mut dirty, mut skips_commands) = (Dirty::Refuse, false);
        let mut waivers = Vec::new();
        let cancelled = || Error::new(self.in_language("it was cancelled.", "已取消。"));
        loop {
            // Read the file once for each attempt, so that the commands that run are those confirmed.
            let project = Project::load(&context.session.cwd)?;
            let project = if skips_commands {
                project.without_commands()
            } else {
                project
            };
            let question = if let Some(commands) = chat.unconfirmed(&project)? {
                ChatQuestion::Commands { commands }
            } else {
                let settings = self.host.settings();
                let mut request =
                    chat.request(&settings.compare, &project, &prompt.text, &earlier)?;
                request.dirty = dirty;
                request.cancel = live.cancel.clone();
                waive(&mut request.procedure, &waivers);
                let engine = self.host.app().engine(&settings, agents.clone());
                match engine.start(request).await {
                    Err(dsh_compare::Error::Dirty(mut files)) => {
                        let total = files.len();
                        files.truncate(MAX_LISTED_FILES);
                        ChatQuestion::Uncommitted { files, total }
                    }
                    Err(_) if live.cancel.is_cancelled() => return Err(cancelled()),
                    Err(error) => ChatQuestion::Refused {
                        refusal: StartRefusal::of(&error, self.host.language()).ok_or(error)?,
                    },
                    Ok(round) => return Ok(round),
                }
            };
            let answer = live.ask(question);
            self.announce_change(&context.session.id, Some(&live.message));
            match live.cancel.run_until_cancelled(answer).await {
                Some(Ok(ChatAnswer::SkipCommands)) => skips_commands = true,
                Some(Ok(ChatAnswer::IncludeUncommitted)) => dirty = Dirty::Include,
                Some(Ok(ChatAnswer::FromLastCommit)) => dirty = Dirty::Leave,
                Some(Ok(ChatAnswer::Allow { .. } | ChatAnswer::Retry)) => {}
                Some(Ok(ChatAnswer::Waive { waiver })) => waivers.push(waiver),
                _ => return Err(cancelled()),
            }
        }
    }

    async fn follow(
        &self,
        session: &str,
        chat: &Chat,
        live: &Live,
        round: LiveRound,
    ) -> Result<()> {
        let mut progress = round.watch();
        let first = progress.borrow_and_update().clone();
        let recorded = chat.record(&live.message, Some(&first.header.id), live.blind);
        if recorded.is_err() {
            // No card would ever show this round, so it must not go on spending.
            live.cancel.cancel();
        }
        live.started(round.stopper());
        live.advance(first, self.host.language());
        self.announce_change(session, Some(&live.message));
        // Send each update at once. DSH relays them to the page, and is too busy once a tool starts.
        while progress.changed().await.is_ok() {
            let latest = progress.borrow_and_update().clone();
            live.advance(latest, self.host.language())
                .iter()
                .for_each(|change| self.host.push(change));
        }
        round.finish().await?;
        Ok(recorded?)
    }
}

fn utterances(prompt: &Prompt) -> Vec<Utterance> {
    let spoken = prompt.history.iter().filter_map(|message| {
        let speaker = match message.source.as_str() {
            "user" => Speaker::User,
            "assistant" => Speaker::Assistant,
            "compact-checkpoint" => Speaker::Summary,
            _ => return None,
        };
        Some(Utterance::new(
            message.id.clone(),
            speaker,
            message.text.clone(),
        ))
    });
    spoken.collect()
}
