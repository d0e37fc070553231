//! Tasks that a commit of the project's history has solved.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use dsh_evidence::record::Procedure;
use dsh_evidence::record::trial::{Design, TrialTask};
use dsh_evidence::store::Lock;
use dsh_words::{Items, Message, SuiteFact, TrialFact};
use dsh_worktree::{Base, CommitId, Frozen, Globs, Workspace};
use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::{TaskRequest, frozen};
use crate::engine::blocking;
use crate::error::{Error, Result, of_git};
use crate::project::{Files, Rules, Split};
use crate::runner::CommitFiles;
use crate::site::{Conditions, Ground, Hideouts};

/// The commit that solved a task.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Fix {
    /// Its revision.
    pub revision: String,
    /// The paths or globs that the check takes from it. If empty, the tests that it changes.
    pub hidden: Vec<String>,
    /// Where the task's prompt came from.
    pub prompt_from: Option<String>,
    /// The doubts about that prompt which nobody has settled.
    pub flags: Vec<String>,
    /// The suite, which names the fix and so is hidden too.
    pub suite_file: Option<PathBuf>,
}

/// Freezes the fixes, and with them all bases if there are several. Returns those bases.
pub(super) fn freeze_revisions(
    frozen: &mut Frozen,
    design: &mut Design,
    plan: &mut Plan,
) -> Result<HashMap<Option<String>, Base>> {
    let fixes = plan
        .tasks
        .iter()
        .filter_map(|task| Some(&task.fix.as_ref()?.revision));
    let bases = plan.tasks.iter().filter_map(|task| task.base.as_ref());
    let revisions: BTreeSet<_> = fixes.clone().chain(bases).collect();
    if revisions.len() < 2 && fixes.count() == 0 {
        return Ok(HashMap::new());
    }
    let workspace = Workspace::open(&plan.folder)?;
    let mut commits = HashMap::new();
    for revision in revisions {
        let commit = workspace
            .resolve(revision)
            .map_err(|error| match workspace.is_shallow() {
                true => Error::refused(of_git(&error).with_hint(SuiteFact::Unshallow)),
                false => error.into(),
            })?;
        commits.insert(revision, commit);
    }
    for (task, asked) in design.tasks.iter_mut().zip(&plan.tasks) {
        let Some(fix) = &asked.fix else { continue };
        let base = asked.base.as_ref().map(|base| &commits[base]);
        let in_task = |cause| {
            Error::refused(TrialFact::InTask {
                name: asked.name.clone(),
                cause,
            })
        };
        let base = base.ok_or_else(|| in_task(SuiteFact::FixWithoutBase.into()))?;
        let hidden = hidden_files(&workspace, asked, base, &commits[&fix.revision]);
        task.hidden = hidden.map_err(|error| in_task(error.message()))?;
        task.fix = Some(commits[&fix.revision].to_string());
        task.prompt_from.clone_from(&fix.prompt_from);
    }
    let mut sorted: Vec<_> = commits.values().cloned().collect();
    sorted.sort_by(|a, b| a.as_str().cmp(b.as_str()));
    let stored = frozen.freeze_shared(&sorted)?.into_iter();
    let stored = stored.map(|(commit, base)| Ok((commit, base?)));
    let stored: HashMap<_, _> = stored.collect::<Result<_>>()?;
    let bases = commits
        .iter()
        .map(|(revision, commit)| (Some((*revision).clone()), stored[commit].clone()));
    let bases = bases.collect();
    let warnings = warnings(plan);
    plan.warnings.extend(warnings);
    Ok(bases)
}

fn warnings(plan: &Plan) -> Vec<Message> {
    let mined = plan
        .tasks
        .iter()
        .filter_map(|task| Some((&task.name, task.fix.as_ref()?)));
    let mut warnings = Vec::new();
    let sandbox = plan.sandbox();
    if mined.clone().next().is_some() && (sandbox.off || sandbox.network == Some(true)) {
        warnings.push(SuiteFact::FixesInReach.into());
    }
    let is_doubted = |flag: &String| flag != crate::suite::Flag::FewerTests.code();
    let flagged = mined.filter(|(_, fix)| fix.flags.iter().any(is_doubted));
    let names: Vec<_> = flagged.map(|(name, _)| name).collect();
    if !names.is_empty() {
        let names = Items::of(&names);
        warnings.push(SuiteFact::FlaggedTasks { names }.into());
    }
    warnings
}

/// The files that a task's check takes from its fix, named from the repository's root.
pub(crate) fn hidden_files(
    workspace: &Workspace,
    task: &TaskRequest,
    base: &CommitId,
    fix: &CommitId,
) -> Result<Vec<String>> {
    let check = task.procedure.check.as_deref();
    let check = check.ok_or_else(|| Error::refused(SuiteFact::FixWithoutCheck))?;
    let before = CommitFiles::of(workspace.repository(), base)?;
    let after = CommitFiles::of(workspace.repository(), fix)?;
    let folder = &workspace.prefix().to_string_lossy().replace('\\', "/");
    let patterns = task.fix.as_ref().map_or(&[][..], |fix| &fix.hidden);
    if patterns.is_empty() {
        let protect = &Globs::new(&task.procedure.protect)?;
        let rules = Rules {
            check,
            folder,
            protect,
        };
        return Ok(Split::of(&before, &after, &after.changed_from(&before), &rules).hidden);
    }
    let all: BTreeSet<_> = before.paths().iter().chain(after.paths()).collect();
    let mut hidden = BTreeSet::new();
    for pattern in patterns {
        // A file's own name may hold a wildcard.
        if all.contains(pattern) {
            hidden.insert(pattern);
            continue;
        }
        let globs = Globs::new(&[pattern])?;
        let matched: Vec<_> = all
            .iter()
            .filter(|path| globs.matches(path, folder))
            .collect();
        if matched.is_empty() {
            let pattern = pattern.clone();
            return Err(Error::refused(SuiteFact::NothingHidden { pattern }));
        }
        hidden.extend(matched);
    }
    Ok(hidden.into_iter().cloned().collect())
}

/// The frozen fixes of a trial.
pub(super) struct Answers {
    frozen: Frozen,
    hideouts: Arc<Hideouts>,
    conditions: Arc<Conditions>,
}

impl Answers {
    /// `None` if no task has a fix.
    pub fn open(
        design: &Design,
        plan: &Plan,
        bases: &[Base],
        conditions: &Arc<Conditions>,
    ) -> Result<Option<Self>> {
        let has_fixes = design.tasks.iter().any(|task| task.fix.is_some());
        let Some(base) = bases.first().filter(|_| has_fixes) else {
            return Ok(None);
        };
        let suites = plan
            .tasks
            .iter()
            .filter_map(|task| task.fix.as_ref()?.suite_file.clone());
        let suites = suites.collect::<BTreeSet<_>>().into_iter().collect();
        Ok(Some(Self {
            frozen: Frozen::open(base.repository().path())?,
            hideouts: Hideouts::find(&plan.folder, suites, conditions)?,
            conditions: conditions.clone(),
        }))
    }

    pub fn ground(&self, task: &TrialTask, base: Base, procedure: &Procedure) -> Result<Ground> {
        let rev = task.fix.clone().unwrap_or_default();
        let fix = self.frozen.shared_form_of(&rev);
        let fix = fix.ok_or(dsh_worktree::Error::UnknownRevision { rev })?;
        let conditions = self.conditions.clone();
        let ground = Ground::with_answer(
            base,
            (fix, &task.hidden),
            &self.hideouts,
            conditions,
            procedure,
        )?;
        ground.require_secrecy(procedure)?;
        Ok(ground)
    }
}

/// It only saves room, so a failure is nobody's loss.
pub(super) async fn pack_captures(lock: &Arc<Lock>) {
    let lock = lock.clone();
    let _ = blocking(move || Result::Ok(frozen(lock.entry())?.pack_captures()?)).await;
}
