//! A candidate's session, which is kept with its round so that a later turn can go on in it.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use dsh_agent::{Agent, Environment, EventSink, Finished, Session, SessionError, Task};
use dsh_evidence::record::FailureKind;
use dsh_evidence::store::{Entry, read_json, write_json};
use dsh_evidence::{Event, EventKind};
use dsh_words::{Message, RevisionFact};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Runner;
use crate::engine::blocking;

const VERSION: u32 = 1;
const FOLDER: &str = "sessions";

/// Where one agent's sessions for one candidate are kept: a file for each turn, and the logs.
#[derive(Clone)]
pub(crate) struct Shelf {
    folder: PathBuf,
}

/// A session, as it was after a turn.
#[derive(Serialize, Deserialize)]
struct Kept {
    version: u32,
    /// The number of that turn.
    turn: usize,
    session: Session,
    /// The ids of all that the turn logged, its subagents too.
    logged: Vec<String>,
}

/// How a turn is taken by an agent that has sessions.
pub(crate) struct Conversation {
    pub shelf: Shelf,
    /// The turn's number.
    pub turn: usize,
    /// The session to go on in, and what it is asked. A new one gets the job's prompt.
    pub earlier: Option<(Session, String)>,
}

impl Shelf {
    pub fn of(entry: &Entry, label: &str, spec: &str) -> Self {
        let name = format!("{:.16x}", Sha256::digest(format!("{label}={spec}")));
        Self {
            folder: entry.folder().join(FOLDER).join(name),
        }
    }

    /// Its newest session, and the number of the last turn that it took.
    pub fn latest(&self) -> Option<(Session, usize)> {
        let newest = self.kept().max_by_key(|kept| kept.turn)?;
        Some((newest.session, newest.turn))
    }

    /// Deletes all sessions of a record, wherever their logs are.
    pub fn delete_all(entry: &Entry) {
        let mut environment = Environment::current();
        environment.set("DSH_HOME", entry.home().path());
        let folder = entry.folder().join(FOLDER);
        for shelf in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let folder = shelf.path();
            for kept in (Self { folder }).kept() {
                // A log that stays costs only its room, and must not keep the record from going.
                let _ = kept.session.delete_logs(&environment, &kept.logged);
            }
        }
        let _ = fs::remove_dir_all(folder);
    }

    fn kept(&self) -> impl Iterator<Item = Kept> + use<> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        files.filter_map(|file| read_json(&file.path(), VERSION).ok())
    }

    fn logs(&self) -> PathBuf {
        self.folder.join("logs")
    }

    fn put(&self, kept: &Kept, environment: &Environment) -> Result<(), String> {
        let file = self.folder.join(format!("{}.json", kept.turn));
        write_json(&file, kept).map_err(|error| error.to_string())?;
        let shelved = kept.session.shelve(environment, &self.logs());
        shelved.map_err(|error| error.to_string())
    }
}

impl Runner {
    /// Gives the agent its task: in its earlier session if that can go on, and else in a new one.
    pub(super) async fn converse(
        &self,
        agent: &dyn Agent,
        task: Task,
        events: EventSink,
        conversation: Option<&Conversation>,
    ) -> (Finished, Vec<Message>) {
        let has_sessions = agent.capabilities().session_keeper.is_some();
        let Some(conversation) = conversation.filter(|_| has_sessions) else {
            return (agent.run(task, events).await, Vec::new());
        };
        let mut remarks = Vec::new();
        if let Some((session, prompt)) = &conversation.earlier {
            let mut task = task.clone();
            task.prompt.clone_from(prompt);
            let turn = self.go_on(agent, session.clone(), task, &events, conversation);
            match turn.await {
                Ok(answer) => return answer,
                Err(cause) => remarks.push(RevisionFact::ToldTheStory { cause }.into()),
            }
        }
        let mut session = Session::new();
        let finished = session.turn(agent, task, events).await;
        remarks.extend(self.keep(session, &finished, conversation).await);
        (finished, remarks)
    }

    /// Fails if the session could not even be taken up, as when its log has gone.
    async fn go_on(
        &self,
        agent: &dyn Agent,
        mut session: Session,
        task: Task,
        events: &EventSink,
        conversation: &Conversation,
    ) -> Result<(Finished, Vec<Message>), Message> {
        session.check(agent, &task.root).map_err(refusal)?;
        let environment = self.ground.conditions.environment.clone();
        let (earlier, logs) = (session.clone(), conversation.shelf.logs());
        let restored = blocking(move || earlier.unshelve(&environment, &logs)).await;
        restored.map_err(Message::verbatim)?;

        let has_answered = Arc::new(AtomicBool::new(false));
        let sink = {
            let (has_answered, events) = (has_answered.clone(), events.clone());
            move |event: Event| {
                if matches!(event.kind, EventKind::Message(_) | EventKind::ToolCall(_)) {
                    has_answered.store(true, Ordering::Relaxed);
                }
                events(event);
            }
        };
        let finished = session.turn(agent, task, Arc::new(sink)).await;
        let remark = self.keep(session, &finished, conversation).await;
        match &finished.failure {
            Some(failure)
                if matches!(failure.kind, FailureKind::Start | FailureKind::Agent)
                    && !has_answered.load(Ordering::Relaxed) =>
            {
                Err(failure.message.clone())
            }
            _ => Ok((finished, Vec::from_iter(remark))),
        }
    }

    async fn keep(
        &self,
        session: Session,
        finished: &Finished,
        conversation: &Conversation,
    ) -> Option<Message> {
        if !session.has_begun() {
            return None;
        }
        let kept = Kept {
            version: VERSION,
            turn: conversation.turn,
            session,
            logged: finished.session_ids.clone(),
        };
        let environment = self.ground.conditions.environment.clone();
        let shelf = conversation.shelf.clone();
        let cause = blocking(move || shelf.put(&kept, &environment))
            .await
            .err()?;
        Some(RevisionFact::SessionNotKept { cause }.into())
    }
}

fn refusal(error: SessionError) -> Message {
    Message::from(match error {
        SessionError::Unsupported => RevisionFact::SessionUnsupported,
        SessionError::OtherKeeper(keeper) => RevisionFact::SessionOfOther { keeper },
        SessionError::OtherRoot(path) => RevisionFact::SessionElsewhere {
            path: path.display().to_string(),
        },
        _ => RevisionFact::SessionDamaged,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_session_of_format_1_is_read_and_a_later_one_is_not() {
        let folder = tempfile::tempdir().unwrap();
        for (turn, version) in [(2, 1), (3, 2)] {
            let sample = format!(
                r#"{{"version":{version},"turn":{turn},"session":{{"id":"s{turn}","keeper":"dsh","root":"/shop"}},"logged":["s{turn}"]}}"#
            );
            fs::write(folder.path().join(format!("{turn}.json")), sample).unwrap();
        }
        let folder = folder.path().to_owned();

        let (session, turn) = Shelf { folder }.latest().unwrap();

        assert_eq!((session.id(), turn), ("s2", 2));
    }
}
