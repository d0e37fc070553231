//! From a history to a suite: read it, prove each commit, word the tasks, write the file.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use dsh_agent::CancellationToken;
use dsh_evidence::record::Procedure;
use dsh_evidence::redact::Redactor;
use dsh_evidence::text;
use dsh_words::{Message, SuiteFact};
use dsh_worktree::{CommitId, Globs, LoggedCommit, Workspace, likely_secrets};
use futures_util::{StreamExt, stream};

use super::candidates::Candidate;
use super::file::SuiteFile;
use super::notes::{Finding, Note, Notes};
use super::proof::{Prover, Rejection};
use super::statement::Draft;
use super::workshop::Workshop;
use super::writer::Writer;
use super::{Dropped, Flag, Loss, MineRequest, Mined, MinedTask, Reason, Step};
use crate::engine::{Engine, blocking};
use crate::error::{Error, Result};
use crate::project::{Rules, without_hooks};
use crate::runner::{CommitFiles, Runner};
use crate::secrets::with_secrets_of;
use crate::site::Era;
use crate::{Project, init};

const USUAL_COMMITS: usize = 200;
const MAX_COMMITS: usize = 10_000;

type OnStep<'a> = &'a (dyn Fn(Step) + Sync);

/// All that is fixed for one mining.
struct Mining {
    request: MineRequest,
    workspace: Workspace,
    head: CommitId,
    /// Where the check runs, from the repository's root.
    folder: String,
    procedure: Procedure,
    check: String,
    protect: Globs,
    file: SuiteFile,
    notes: Notes,
    /// The strict one, since a suite is made to be committed.
    redactor: Redactor,
}

/// What is known of a commit before anything is run.
enum Sorted {
    Listed(MinedTask),
    Dropped(Reason),
    ToTry(Arc<Candidate>),
}

impl Engine {
    /// Turns the commits that change code and tests into tasks, and writes those that hold up.
    /// `on_step` must not block.
    ///
    /// # Errors
    /// After `cancel` too. The same request then goes on where this one stopped.
    pub async fn mine(
        &self,
        request: MineRequest,
        on_step: &(dyn Fn(Step) + Sync),
        cancel: &CancellationToken,
    ) -> Result<Mined> {
        let engine = self.clone();
        let mining = Arc::new(blocking(move || Mining::prepare(&engine, request)).await?);
        let conditions = self.conditions(&mining.procedure.sandbox).await?;
        let mut writer = Writer::prepare(self, &mining.request, &mining.procedure).await?;

        let (engine, shared, stop) = (self.clone(), mining.clone(), cancel.clone());
        let (history, workshop) = blocking(move || {
            let history = shared.sort_history(&stop)?;
            let pairs = candidates(&history).flat_map(|it| [it.base.clone(), it.commit.id.clone()]);
            let (folder, redactor) = (&shared.request.folder, shared.redactor.clone());
            let workshop = Workshop::open(
                &engine,
                folder,
                conditions,
                &pairs.collect::<Vec<_>>(),
                redactor,
            )?;
            Ok::<_, Error>((history, Arc::new(workshop)))
        })
        .await?;
        on_step(Step::Found {
            commits: history.len(),
            to_try: candidates(&history).count(),
            check: &mining.check,
        });
        let mut notes = mining.try_all(&history, &workshop, on_step, cancel).await?;

        let mut mined = Mined {
            commits: history.len(),
            check: mining.redactor.mask(&mining.check).into_owned(),
            ..Mined::default()
        };
        let total = notes
            .values()
            .filter(|it| matches!(it.finding, Finding::Kept(_)))
            .count();
        let mut new_tasks = Vec::new();
        for (commit, sorted) in &history {
            let rejection = match (sorted, notes.remove(&commit.id)) {
                (Sorted::Listed(task), _) => {
                    mined.tasks.push(task.clone());
                    continue;
                }
                (Sorted::ToTry(candidate), Some(note)) => match note.finding.clone() {
                    Finding::Dropped(rejection) => rejection,
                    Finding::Kept(_) => {
                        if writer.is_some() {
                            on_step(Step::Writing {
                                done: new_tasks.len(),
                                total,
                            });
                        }
                        let task = mining
                            .word(candidate, note, writer.as_mut(), &workshop, cancel)
                            .await?;
                        new_tasks.push(task.clone());
                        mined.tasks.push(task);
                        continue;
                    }
                },
                (Sorted::Dropped(reason), _) => Rejection::new(*reason, None),
                (Sorted::ToTry(_), None) => return Err(Error::refused(SuiteFact::Stopped)),
            };
            mined.dropped.push(Dropped {
                commit: commit.id.to_string(),
                subject: mining.subject(commit),
                reason: rejection.reason,
                detail: rejection.detail,
            });
        }
        mined.added = new_tasks.len();
        mined.writer_cost_usd = writer.as_ref().and_then(Writer::spent_usd);
        mined.warnings.extend(writer.and_then(Writer::into_warning));
        blocking(move || {
            drop(workshop);
            mining.finish(mined, &new_tasks)
        })
        .await
    }
}

fn candidates(history: &[(LoggedCommit, Sorted)]) -> impl Iterator<Item = &Arc<Candidate>> {
    history.iter().filter_map(|(_, sorted)| match sorted {
        Sorted::ToTry(candidate) => Some(candidate),
        _ => None,
    })
}

impl Mining {
    /// Makes every refusal that needs no check to be run.
    fn prepare(engine: &Engine, request: MineRequest) -> Result<Self> {
        if request
            .last
            .is_some_and(|last| !(1..=MAX_COMMITS).contains(&(last as usize)))
        {
            return Err(Error::invalid(SuiteFact::CommitCount { most: MAX_COMMITS }));
        }
        let workspace = Workspace::open(&request.folder)?;
        let folder = workspace.root().join(workspace.prefix());
        let project = Project::load(&folder)?;
        let mut procedure = engine.settings.procedure(&project, &request.overrides)?;
        let (head, prefix) = (workspace.resolve("HEAD")?, folder_name(workspace.prefix()));
        if procedure.check.is_none() {
            let files = CommitFiles::of(workspace.repository(), &head)?;
            // Old commits fail today's linters, and an audit needs the network.
            let usual = init::find(&folder).map(|found| found.check);
            procedure.check = usual.map(|it| without_hooks(&files, &it, &prefix).unwrap_or(it));
        }
        let check = procedure
            .check
            .clone()
            .ok_or_else(|| Error::refused(SuiteFact::NoCheck))?;
        Runner::validate(&procedure)?;
        let file = SuiteFile::open(&request.output, request.replace, &engine.settings, project)?;
        let notes = Notes::open(&engine.home, &folder, &procedure);
        if request.fresh {
            notes.forget();
        }
        let redactor = with_secrets_of(engine.redactor(&[]), &likely_secrets(workspace.root()));
        Ok(Self {
            redactor: redactor.with_rules(),
            protect: Globs::new(&procedure.protect)?,
            folder: prefix,
            head,
            request,
            workspace,
            procedure,
            check,
            file,
            notes,
        })
    }

    fn rules(&self) -> Rules<'_> {
        Rules {
            check: &self.check,
            folder: &self.folder,
            protect: &self.protect,
        }
    }

    fn subject(&self, commit: &LoggedCommit) -> String {
        text::title(&self.redactor, &commit.message, 100)
    }

    fn most_commits(&self) -> usize {
        let usual = if self.request.since.is_some() {
            MAX_COMMITS
        } else {
            USUAL_COMMITS
        };
        self.request.last.map_or(usual, |last| last as usize)
    }

    fn sort_history(&self, cancel: &CancellationToken) -> Result<Vec<(LoggedCommit, Sorted)>> {
        let rules = self.rules();
        let mut listed = self.file.tasks_by_fix(&self.workspace)?;
        let since = self.request.since.map(|since| since.0);
        let sort = |commit: LoggedCommit| {
            require_running(cancel)?;
            let sorted = match listed.remove(&commit.id) {
                Some(task) => Sorted::Listed(task),
                None => match Candidate::of(self.workspace.repository(), &commit, &rules)? {
                    Ok(candidate) => Sorted::ToTry(Arc::new(candidate)),
                    Err(reason) => Sorted::Dropped(reason),
                },
            };
            Ok((commit, sorted))
        };
        let history = self.workspace.history(self.most_commits(), since)?;
        history.into_iter().map(sort).collect()
    }

    async fn try_all(
        self: &Arc<Self>,
        history: &[(LoggedCommit, Sorted)],
        workshop: &Arc<Workshop>,
        on_step: OnStep<'_>,
        cancel: &CancellationToken,
    ) -> Result<HashMap<CommitId, Note>> {
        let all: Vec<_> = candidates(history).cloned().collect();
        let (total, stop) = (all.len(), cancel.child_token());
        let tries = stream::iter(all).map(|candidate| {
            tokio::spawn(
                self.clone()
                    .try_one(candidate, workshop.clone(), stop.clone()),
            )
        });
        let mut tries = tries.buffer_unordered(workshop.jobs(self.request.jobs, Era::Past)?);
        // Dropped, this future must leave no check running.
        let _stopper = stop.clone().drop_guard();
        let (mut notes, mut first_error) = (HashMap::new(), None);
        while let Some(tried) = tries.next().await {
            match tried.unwrap_or_else(|error| Err(Error::Refused(Message::verbatim(error)))) {
                Ok((candidate, note, is_resumed)) => {
                    on_step(Step::Tried {
                        done: notes.len() + 1,
                        total,
                        commit: candidate.commit.id.as_str(),
                        subject: &self.subject(&candidate.commit),
                        dropped: match &note.finding {
                            Finding::Dropped(rejection) => Some(rejection.reason),
                            Finding::Kept(_) => None,
                        },
                        is_resumed,
                    });
                    notes.insert(candidate.commit.id.clone(), note);
                }
                Err(error) => {
                    stop.cancel();
                    first_error.get_or_insert(error);
                }
            }
        }
        first_error.map_or(Ok(notes), Err)
    }

    /// The commit's note, and whether a stopped mining had made it.
    async fn try_one(
        self: Arc<Self>,
        candidate: Arc<Candidate>,
        workshop: Arc<Workshop>,
        cancel: CancellationToken,
    ) -> Result<(Arc<Candidate>, Note, bool)> {
        require_running(&cancel)?;
        if let Some(note) = self.notes.read(&candidate.commit.id)? {
            return Ok((candidate, note, true));
        }
        let (mining, shared) = (self.clone(), candidate.clone());
        let prepared = blocking(move || {
            let (fix, hidden) = (&shared.commit.id, &shared.split.hidden);
            let hints =
                shared.hints(mining.workspace.repository(), &mining.head, &mining.rules())?;
            let runner = workshop.with_fix(&shared.base, (fix, hidden), &mining.procedure)?;
            Ok::<_, Error>((runner, hints))
        });
        let verdict = match prepared.await {
            Ok((runner, hints)) => Prover::new(&runner, &self.check, &cancel).mine(hints).await,
            Err(error) => Err(Rejection::new(Reason::Unusable, error.message())),
        };
        require_running(&cancel)?;
        let mut note = Note::new(verdict.map_or_else(Finding::Dropped, Finding::Kept));
        let mut is_final = true;
        if let Finding::Dropped(Rejection { reason, .. }) = &mut note.finding {
            if *reason == Reason::FixFails && candidate.split.has_inline_tests {
                *reason = Reason::InlineTests;
            }
            // A user who stops to install something expects these to be tried again.
            is_final = !matches!(
                reason,
                Reason::Unusable
                    | Reason::CannotRun
                    | Reason::NeedsDependencies
                    | Reason::NeedsBuild
            );
        }
        blocking(move || {
            if is_final {
                self.notes.write(&candidate.commit.id, &note)?;
            }
            Ok((candidate, note, false))
        })
        .await
    }

    async fn word(
        self: &Arc<Self>,
        candidate: &Arc<Candidate>,
        mut note: Note,
        writer: Option<&mut Writer>,
        workshop: &Workshop,
        cancel: &CancellationToken,
    ) -> Result<MinedTask> {
        let (mining, shared) = (self.clone(), candidate.clone());
        let mut draft = blocking(move || Draft::of(&mining.workspace, &shared)).await?;
        let proof = match &note.finding {
            Finding::Kept(proof) => proof.clone(),
            Finding::Dropped(_) => Default::default(),
        };
        let name = draft.name(&self.redactor, &candidate.commit.id);
        if let Some(writer) = writer {
            let author = self.redactor.mask(&writer.spec()).into_owned();
            if !note.prompts.contains_key(&author) {
                let brief = draft.brief(&proof.failure, &self.redactor);
                if let Some(prompt) = writer.write(&name, brief, workshop, cancel).await {
                    note.prompts
                        .insert(author.clone(), self.redactor.mask(&prompt).into_owned());
                    self.notes.write(&candidate.commit.id, &note)?;
                }
            }
            if let Some(prompt) = note.prompts.remove(&author) {
                draft.reword(prompt, &author);
            }
        }
        require_running(cancel)?;
        let mut flags = draft.flags();
        flags.extend(proof.check.as_ref().map(|_| Flag::FewerTests));
        Ok(MinedTask {
            name,
            base: candidate.base.to_string(),
            fix: candidate.commit.id.to_string(),
            prompt: draft.prompt(&self.redactor),
            prompt_from: draft.origin(),
            hidden: candidate.split.hidden.clone(),
            flags,
            check: proof.check,
        })
    }

    fn finish(&self, mut mined: Mined, new_tasks: &[MinedTask]) -> Result<Mined> {
        let mut losses = BTreeMap::<Reason, usize>::new();
        for dropped in &mined.dropped {
            *losses.entry(dropped.reason).or_default() += 1;
        }
        let lost_to = |reason| losses.get(&reason).copied().unwrap_or(0);
        let warnings = &mut mined.warnings;
        if lost_to(Reason::NoParent) > 0 && self.workspace.is_shallow() {
            warnings.push(Message::from(SuiteFact::ShallowHistory).with_hint(SuiteFact::Unshallow));
        }
        if let count @ 1.. = lost_to(Reason::NeedsDependencies) {
            warnings.push(SuiteFact::OldDependencies { count }.into());
        }
        if let count @ 1.. = lost_to(Reason::NeedsBuild) {
            warnings.push(SuiteFact::Unbuilt { count }.into());
        }
        let failures = [
            Reason::CannotRun,
            Reason::NeedsDependencies,
            Reason::FixFails,
        ]
        .map(lost_to);
        if mined.tasks.is_empty() && lost_to(Reason::PassesOnBase) == 0 && failures != [0; 3] {
            let check = mined.check.clone();
            warnings.push(SuiteFact::CheckNeverPassed { check }.into());
        }
        if let (count @ 1.., Some(_)) = (mined.tasks.len() - mined.added, &self.request.writer) {
            warnings.push(SuiteFact::PromptsKept { count }.into());
        }
        let funnel = losses
            .into_iter()
            .map(|(reason, commits)| Loss { reason, commits });
        mined.funnel = funnel.collect();

        if !new_tasks.is_empty() {
            let check_timeout = self.request.overrides.check_timeout;
            self.file
                .add(new_tasks, &self.procedure, check_timeout, &self.folder)?;
        }
        mined.file = (!mined.tasks.is_empty()).then(|| self.request.output.clone());
        self.notes.forget();
        Ok(mined)
    }
}

/// A folder of the repository as git names it.
fn folder_name(prefix: &Path) -> String {
    let parts: Vec<_> = prefix.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

fn require_running(cancel: &CancellationToken) -> Result<()> {
    match cancel.is_cancelled() {
        true => Err(Error::refused(SuiteFact::Stopped)),
        false => Ok(()),
    }
}
