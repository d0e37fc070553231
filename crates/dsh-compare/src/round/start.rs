//! All that can refuse a round. Nothing is created until the agents are known to be usable,
//! and no model is paid until this has returned.

use std::ops::RangeInclusive;
use std::sync::Arc;

use dsh_agent::{Access, CancellationToken, Spec, assign_labels};
use dsh_evidence::record::{Kind, Notice, Procedure, Round, Run, Warnings};
use dsh_evidence::redact::Redactor;
use dsh_evidence::store::Lock;
use dsh_evidence::text;
use dsh_words::{Items, Message, RoundFact};
use dsh_worktree::{Base, Repository, Workspace};

use super::history::prompt_with;
use super::live::{Action, Launch, Step};
use super::plan::Plan;
use super::{Dirty, History, LiveRound, RoundRequest};
use crate::Project;
use crate::engine::{Engine, blocking};
use crate::error::{Error, Result, some_of};
use crate::judge::Judge;
use crate::runner::{
    Conversation, Job, MAX_LISTED_FILES, Runner, Shelf, TurnSetup, base_check_warning,
    unprotected_warning,
};
use crate::site::{Conditions, Era, Ground};

const CANDIDATES: RangeInclusive<usize> = 1..=8;
const MAX_PROMPT_BYTES: usize = 1 << 20;

/// A saved round whose base is pinned.
struct Opened {
    lock: Lock,
    round: Round,
    ground: Ground,
    repository: Repository,
    prompt: String,
}

impl Engine {
    /// Starts a round, or refuses it before any model is paid.
    pub async fn start(&self, request: RoundRequest) -> Result<LiveRound> {
        let (labels, specs): (Vec<String>, Vec<Spec>) = validate(&request)?.into_iter().unzip();
        let cancel = request.cancel.child_token();
        let conditions = self.conditions(&request.procedure.sandbox).await?;
        let prepared = cancel
            .run_until_cancelled(self.agents.prepare(&specs, Access::Write))
            .await;
        let prepared = prepared.ok_or_else(stopped)??;
        let conditions = conditions.among(&prepared.agents);
        if request.procedure.max_cost_usd.is_some() {
            for (spec, agent) in specs.iter().zip(&prepared.agents) {
                self.require_price(spec, agent.as_ref())?;
            }
        }
        let judge = match &request.judge {
            Some(spec) => Some(Judge::prepare(self, spec.clone()).await?),
            None => None,
        };
        let redactor = self.redactor(&prepared.agents);
        let candidates = labels.into_iter().zip(&specs).zip(&prepared.agents);
        let candidates = candidates.map(|((label, spec), agent)| Run {
            label,
            agent: spec.to_string(),
            identity: dsh_agent::identity(spec, agent.as_ref()),
            ..Run::default()
        });
        let mut round = Round {
            prompt: request.prompt.clone(),
            procedure: request.procedure.clone(),
            session_id: request.session_id.clone(),
            candidates: candidates.collect(),
            warnings: prepared.warnings.into_iter().collect(),
            ..Round::default()
        };
        mask(&mut round, &redactor);

        let (procedure, keep_trees) = (request.procedure.clone(), request.keep_trees);
        let (engine, asked) = (self.clone(), request.clone());
        let Opened {
            lock,
            mut round,
            ground,
            repository,
            prompt,
        } = blocking(move || engine.open(&asked, round, conditions)).await?;
        let runner = Runner::new(
            self,
            &round.header.id,
            Arc::new(ground),
            procedure,
            redactor,
            keep_trees,
        )?;
        let tried = try_base(&runner, &mut round, &cancel).await;
        let plan = Plan::of(&request, &prompt, &prepared.agents, &runner);
        if let Err(error) = tried.and_then(|()| plan.save(&lock)) {
            blocking(move || abandon(&repository, lock)).await;
            return Err(error);
        }
        let candidates = round.candidates.iter().zip(prepared.agents);
        let steps = candidates.enumerate().map(|(index, (run, agent))| {
            let conversation = Conversation {
                shelf: Shelf::of(lock.entry(), &run.label, &run.agent),
                turn: 1,
                earlier: None,
            };
            let job = Job {
                run: run.clone(),
                agent,
                prompt: prompt.clone(),
                pin: run.label.clone(),
                cancel: cancel.child_token(),
                turn: TurnSetup {
                    conversation: Some(conversation),
                    ..TurnSetup::default()
                },
            };
            let action = Action::Work(Box::new(job), None);
            Step { index, action }
        });
        let launch = Launch {
            steps: steps.collect(),
            lock,
            round,
            runner,
            rechecked: None,
            cross_tests: plan.cross_tests,
            judge,
            cancel,
        };
        Ok(LiveRound::spawn(self.clone(), launch))
    }

    fn open(
        &self,
        request: &RoundRequest,
        mut round: Round,
        conditions: Arc<Conditions>,
    ) -> Result<Opened> {
        let workspace = open_workspace(request, &mut round.warnings)?;
        let revision = request.base.as_deref().unwrap_or("HEAD");
        let commit = workspace.resolve(revision)?;
        let mut era = Era::of(&workspace, &commit)?;
        if request.dirty != Dirty::Include {
            let files = workspace.dirty_files()?;
            if !files.is_empty() {
                if request.dirty == Dirty::Refuse {
                    return Err(Error::Dirty(
                        files.iter().map(ToString::to_string).collect(),
                    ));
                }
                round.warnings.push(RoundFact::BaseLacksUncommitted {
                    files: Items::of(&files),
                });
                // The checkout's build output may come from that work.
                if matches!(era, Era::Checkout) {
                    era = Era::Other;
                }
            }
        } else if revision != "HEAD" && commit != workspace.resolve("HEAD")? {
            return Err(Error::invalid(RoundFact::UncommittedOnOtherBase {
                revision: revision.into(),
            }));
        }
        let root = workspace.root().to_str().ok_or_else(|| {
            Error::refused(RoundFact::PathNotUtf8 {
                path: workspace.root().display().to_string(),
            })
        })?;
        round
            .notices
            .extend(Project::not_allowed(&request.folder, &conditions));
        let archive = self.archive();
        let adopted = match &request.history {
            History::None => Vec::new(),
            History::InBase => archive.adopted_in(&workspace, &commit, None)?,
            History::Rounds(ids) => archive.adopted_in(&workspace, &commit, Some(ids))?,
        };
        if request.history == History::InBase && adopted.is_empty() {
            round.warnings.push(RoundFact::NothingToContinue);
        }
        let (prompt, continues) = prompt_with(&request.prompt, &adopted, request.chat.as_deref());
        round.continues = continues;

        let (lock, mut header) = archive.store().create(Kind::Round)?;
        header.title = std::mem::take(&mut round.header.title);
        header.repository = root.to_owned();
        round.header = header;
        round.folder = workspace.prefix().display().to_string();
        round.objects = workspace.repository().path().display().to_string();
        round.base = commit.to_string();
        let repository = workspace.repository().clone();
        let ground = pin_base(&workspace, request.dirty, &lock, &mut round)
            .and_then(|base| Ground::new(base, era, conditions, &request.procedure));
        match ground {
            Ok(ground) => {
                round.notices.extend(ground.notice());
                Ok(Opened {
                    lock,
                    round,
                    ground,
                    repository,
                    prompt,
                })
            }
            Err(error) => {
                abandon(&repository, lock);
                Err(error)
            }
        }
    }
}

/// Runs the check on the base, and refuses one that could show nothing.
pub(super) async fn try_base(
    runner: &Runner,
    round: &mut Round,
    cancel: &CancellationToken,
) -> Result<()> {
    let ran = runner.check_base(cancel).await;
    if cancel.is_cancelled() {
        return Err(stopped());
    }
    if round.procedure.check.is_some() && !round.procedure.force {
        ran.require_runnable_after(&round.base_check, None)?;
    }
    // A round that is taken up again has what its earlier check on the base said.
    let outdated = base_check_warning(&round.base_check);
    round.warnings.retain(|it| Some(it) != outdated.as_ref());
    round.notices.retain(|notice| {
        use Notice::{SandboxHid, SandboxRefusedNetwork, SandboxRefusedWrite};
        !matches!(
            notice,
            SandboxHid { .. } | SandboxRefusedWrite { .. } | SandboxRefusedNetwork
        )
    });
    round.warnings.extend(base_check_warning(&ran.check));
    round.notices.extend(ran.blame);
    round.base_check = ran.check;
    Ok(())
}

/// Takes back a round that was refused, whose own error is the one to tell.
fn abandon(repository: &Repository, lock: Lock) {
    // A pin that stays keeps its record, for `clean` to find.
    if repository.unpin(lock.entry().id()).is_ok() {
        let _ = lock.remove();
    }
}

pub(super) fn stopped() -> Error {
    Error::refused(RoundFact::StoppedBeforeRound)
}

fn validate(request: &RoundRequest) -> Result<Vec<(String, Spec)>> {
    let count = request.candidates.len();
    if !CANDIDATES.contains(&count) {
        return Err(Error::invalid(RoundFact::CandidateCount { count }));
    }
    validate_prompt(&request.prompt)?;
    Runner::validate(&request.procedure)?;
    assign_labels(request.candidates.clone())
        .map_err(|error| Error::Invalid(Message::verbatim(error)))
}

pub(crate) fn validate_prompt(prompt: &str) -> Result<()> {
    if prompt.trim().is_empty() {
        return Err(Error::invalid(RoundFact::EmptyPrompt));
    }
    if prompt.len() > MAX_PROMPT_BYTES {
        return Err(Error::invalid(RoundFact::LongPrompt));
    }
    Ok(())
}

fn open_workspace(request: &RoundRequest, warnings: &mut Warnings) -> Result<Workspace> {
    use dsh_worktree::Error::{NoCommits, NotARepository};
    match Workspace::open(&request.folder) {
        Err(NotARepository { .. } | NoCommits { .. }) if request.init && request.base.is_none() => {
            let baseline = Workspace::create_baseline(&request.folder)?;
            let (commit, files) = (baseline.commit.short().into(), baseline.files);
            warnings.push(if baseline.initialized {
                RoundFact::RepositoryMade { commit, files }
            } else {
                RoundFact::FirstCommitMade { commit, files }
            });
            if !baseline.left_out.is_empty() {
                warnings.push(RoundFact::LeftOutOfFirstCommit {
                    files: Items::of(&baseline.left_out),
                });
            }
            Ok(Workspace::open(&request.folder)?)
        }
        opened => Ok(opened?),
    }
}

fn pin_base(workspace: &Workspace, dirty: Dirty, lock: &Lock, round: &mut Round) -> Result<Base> {
    // Saved first, so that no crash leaves a pin without a record that leads to it.
    lock.save(round)?;
    if dirty != Dirty::Include {
        let base = workspace.base(&round.header.id, &round.base)?;
        round
            .warnings
            .extend(unprotected_warning(&base, &round.procedure)?);
        return Ok(base);
    }
    let base = workspace.dirty_base(&round.header.id)?;
    round.base = base.commit().to_string();
    round
        .warnings
        .extend(unprotected_warning(&base, &round.procedure)?);
    round.uncommitted = some_of(base.uncommitted(), MAX_LISTED_FILES);
    if !base.uncommitted().is_empty() {
        round.warnings.push(RoundFact::BaseHasUncommitted {
            files: Items::of(base.uncommitted()),
        });
    }
    if !base.left_out().is_empty() {
        round.warnings.push(RoundFact::LeftOutOfBase {
            files: Items::of(base.left_out()),
        });
    }
    lock.save(round)?;
    Ok(base)
}

/// Masks the texts that the user gave, and takes the title from the masked prompt.
pub(super) fn mask(round: &mut Round, redactor: &Redactor) {
    let Procedure { check, setup, .. } = &mut round.procedure;
    for text in [&mut round.prompt].into_iter().chain(check).chain(setup) {
        *text = redactor.mask(text).into_owned();
    }
    for run in &mut round.candidates {
        run.mask_agent(redactor);
    }
    round.header.title = text::title(redactor, &round.prompt, 72);
}
