//! Rounds in a chat: each compared message is a round, and the user must adopt or discard it
//! before the chat goes on.

mod blind;
mod branch;
mod context;
mod interruption;
mod saving;
#[cfg(test)]
mod tests;
mod trust;

use std::path::{Path, PathBuf};

use dsh_agent::{LabelledSpec, Route, Spec};
use dsh_consult::state::StateFile;
use dsh_evidence::Home;
use dsh_evidence::record::{Round, State};
use dsh_worktree::Globs;
use serde::{Deserialize, Serialize};

pub use blind::hide_models;
pub use context::{Speaker, Utterance};
pub use trust::{ProjectCommands, Trust};

use dsh_words::{Message, RoundFact};

use crate::error::{Error, Result, of_git};
use crate::{Archive, CompareSettings, History, Overrides, Project, RoundRequest};

const VERSION: u32 = 1;

/// How a chat compares its next message.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ChatSetup"))]
#[serde(default)]
#[non_exhaustive]
pub struct Setup {
    /// Messages go to the candidates, not to the chat's own model.
    pub enabled: bool,
    /// Each candidate's `PROVIDER/MODEL[@EFFORT]`.
    pub routes: Vec<String>,
    /// The check, in place of the project's. An empty one means none.
    pub check: Option<String>,
    /// The protected files, in place of the project's.
    pub protect: Option<Vec<String>>,
    /// Shuffle the candidates, and hide their models until the round is decided.
    pub blind: bool,
}

/// An image or a file that came with a message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Attachment {
    /// Its block of the message, as DSH has it.
    pub block: serde_json::Value,
    /// Where DSH keeps it.
    pub path: Option<PathBuf>,
}

/// A message that was not given to the chat's own model.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Turn {
    message: String,
    /// `None` if it was refused.
    round: Option<String>,
    blind: bool,
    /// It belongs to the chat that this one was branched from.
    inherited: bool,
    /// What the chat's own model last heard of it: a mark for each adoption, or empty for none.
    told: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    attachments: Vec<Attachment>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    setup: Setup,
    turns: Vec<Turn>,
}

/// One chat's setup and rounds. All is on disk, and its calls block.
#[derive(Debug, Clone)]
pub struct Chat {
    id: String,
    folder: PathBuf,
    home: Home,
    archive: Archive,
    file: StateFile<Stored>,
}

impl Chat {
    /// The chat with this session id, whose workspace is `folder`.
    pub fn new(home: &Home, id: &str, folder: &Path) -> Self {
        Self {
            id: id.into(),
            folder: folder.into(),
            home: home.clone(),
            archive: Archive::new(home).near(folder),
            file: StateFile::new(home.state().join("chats"), id, VERSION),
        }
    }

    /// Gives a new branch of a chat that chat's setup and rounds. They do not gate the branch.
    pub fn inherit(&self, original: &str) -> Result<()> {
        let mut original = Self::new(&self.home, original, &self.folder).file.read()?;
        if original.turns.is_empty() || self.is_involved()? {
            return Ok(());
        }
        for turn in &mut original.turns {
            turn.inherited = true;
            turn.told = None;
        }
        Ok(self.file.update(|stored| *stored = original)?)
    }

    /// The stored rounds, as seen from the chat's folder.
    pub fn archive(&self) -> &Archive {
        &self.archive
    }

    /// Whether it compares or ever has. If not, it needs no attention at all.
    pub fn is_involved(&self) -> Result<bool> {
        let stored = self.file.read()?;
        Ok(stored.setup.enabled || !stored.turns.is_empty())
    }

    /// How it compares its next message.
    pub fn setup(&self) -> Result<Setup> {
        Ok(self.file.read()?.setup)
    }

    /// Saves the setup. Whether its routes make a round shows when one starts.
    pub fn set_setup(&self, setup: Setup) -> Result<()> {
        Ok(self.file.update(|stored| stored.setup = setup)?)
    }

    /// Records what came with a recorded message, for candidates that begin later.
    pub fn attach(&self, message: &str, attachments: &[Attachment]) -> Result<()> {
        Ok(self.file.update(|stored| {
            if let Some(turn) = stored.turns.iter_mut().find(|it| it.message == message) {
                turn.attachments = attachments.to_vec();
            }
        })?)
    }

    /// What came with a message.
    pub fn attachments(&self, message: &str) -> Result<Vec<Attachment>> {
        Ok(self.turn(message)?.attachments)
    }

    /// The ids of the messages that were compared or refused.
    pub fn messages(&self) -> Result<Vec<String>> {
        Ok(self
            .file
            .read()?
            .turns
            .into_iter()
            .map(|turn| turn.message)
            .collect())
    }

    /// The message whose round must be adopted or discarded before the chat goes on.
    ///
    /// It follows the records, so a decision made in a terminal counts too, and a round that
    /// can no longer be read holds nothing up.
    pub fn gate(&self) -> Result<Option<String>> {
        let is_open = |id: &str| {
            let header = self
                .archive
                .store()
                .find(id)
                .and_then(|entry| entry.header());
            header.is_ok_and(|header| !matches!(header.state, State::Adopted | State::Discarded))
                && self
                    .archive
                    .round(id)
                    .is_ok_and(|round| !is_decided(&round))
        };
        let mut turns = self.file.read()?.turns.into_iter();
        let open =
            turns.rfind(|turn| !turn.inherited && turn.round.as_deref().is_some_and(is_open));
        Ok(open.map(|turn| turn.message))
    }

    /// The round for a message, with the earlier chat and the adopted rounds as its context.
    ///
    /// Commands that come from `project` run as they are: see [`Chat::unconfirmed`].
    pub fn request(
        &self,
        setup: &Setup,
        settings: &CompareSettings,
        project: &Project,
        prompt: &str,
        earlier: &[Utterance],
    ) -> Result<RoundRequest> {
        let turns = self.file.read()?.turns;
        if setup.routes.is_empty() {
            return Err(Error::invalid(RoundFact::TooFewModels));
        }
        let mut candidates = setup
            .routes
            .iter()
            .map(|route| candidate(route))
            .collect::<Result<Vec<_>>>()?;
        if setup.blind {
            fastrand::shuffle(&mut candidates);
        }
        let procedure = settings.procedure(project, &setup.overrides())?;
        let mut request = RoundRequest::new(&self.folder, prompt, candidates, procedure);
        request.chat = Some(context::ordinary_chat(earlier, &turns));
        request.history =
            History::Rounds(turns.into_iter().filter_map(|turn| turn.round).collect());
        request.session_id = Some(self.id.clone());
        Ok(request)
    }

    /// Records that a message became this round, or with `None` that it did not (yet).
    pub fn record(&self, message: &str, round: Option<&str>, blind: bool) -> Result<()> {
        let turn = Turn {
            message: message.into(),
            round: round.map(Into::into),
            blind,
            attachments: self.attachments(message)?,
            ..Turn::default()
        };
        Ok(self.file.update(|stored| {
            stored.turns.retain(|turn| turn.message != message);
            stored.turns.push(turn);
        })?)
    }

    /// The id of a message's round.
    pub fn round_id(&self, message: &str) -> Result<Option<String>> {
        Ok(self.turn(message)?.round)
    }

    /// A message's round as the user may see it, and whether its models are hidden.
    pub fn round(&self, message: &str) -> Result<Option<(Round, bool)>> {
        let turn = self.turn(message)?;
        let Some(id) = &turn.round else {
            return Ok(None);
        };
        let mut round = self.archive.round(id)?;
        let is_hidden = turn.blind && !is_decided(&round);
        if is_hidden {
            hide_models(&mut round);
        }
        Ok(Some((round, is_hidden)))
    }

    fn turn(&self, message: &str) -> Result<Turn> {
        let mut turns = self.file.read()?.turns.into_iter();
        Ok(turns
            .find(|turn| turn.message == message)
            .unwrap_or_default())
    }
}

impl Setup {
    /// The agent of a route. A chat's candidates are sandboxed sessions, never commands.
    pub fn agent_of(route: &str) -> Result<Spec> {
        let route = route.parse::<Route>().map(Spec::Route);
        route.map_err(|error| Error::Invalid(Message::verbatim(error)))
    }

    /// Refuses a protected pattern that no round could use.
    pub fn validate(&self) -> Result<()> {
        let patterns = saving::patterns(self.protect.as_deref().unwrap_or_default());
        Globs::new(&patterns).map_err(|error| Error::Invalid(of_git(&error)))?;
        Ok(())
    }

    /// What it says in place of the project and the user's settings.
    pub fn overrides(&self) -> Overrides {
        let mut overrides = Overrides::default();
        overrides.project.check.clone_from(&self.check);
        overrides.project.protect.clone_from(&self.protect);
        overrides
    }
}

fn is_decided(round: &Round) -> bool {
    matches!(round.header.state, State::Adopted | State::Discarded)
}

fn candidate(route: &str) -> Result<LabelledSpec> {
    Ok(LabelledSpec {
        label: None,
        spec: Setup::agent_of(route)?,
    })
}
