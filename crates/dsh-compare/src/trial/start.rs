//! All that can refuse a trial, new or resumed. No model is paid until this has returned.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry as Cached;
use std::path::Path;
use std::sync::Arc;

use dsh_agent::{Access, Agent, LabelledSpec, Spec};
use dsh_evidence::record::trial::{ArmSetup, Design, TrialTask};
use dsh_evidence::record::{Header, Kind, State, Trial};
use dsh_evidence::redact::Redactor;
use dsh_evidence::store::{Lock, StoreError};
use dsh_evidence::text;
use dsh_stats::Race;
use dsh_words::{ArmFact, Items, Message, TrialFact};
use dsh_worktree::{Base, Frozen, Workspace};

use super::arms::{self, Names};
use super::extension::Unextended;
use super::plan::{Plan, source_folder, validate_pace, validate_size};
use super::{Pace, ReadyTrial, TaskRequest, TrialRequest, grounds};
use crate::archive::commit_id;
use crate::engine::{Engine, blocking};
use crate::error::{Error, Result};
use crate::runner::unprotected_warning;
use crate::site::{Conditions, Ground};

/// A saved trial that this process has the right to run.
pub(super) struct Opened {
    pub lock: Lock,
    pub trial: Trial,
    pub plan: Plan,
    /// One for each task.
    pub grounds: Vec<Arc<Ground>>,
    pub start: Start,
    /// Only if arms are being added.
    pub unextended: Option<Box<Unextended>>,
}

/// What is being started, which decides what the checks on the bases refuse.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    New,
    NewSuite,
    Resumed { force: bool, from: State },
}

impl Engine {
    /// Freezes the source and saves a trial that is ready to run, or refuses and leaves nothing.
    pub async fn plan_trial(&self, request: TrialRequest) -> Result<ReadyTrial> {
        let mut plan = Plan::of(&request, self)?;
        let conditions = self.conditions(&plan.sandbox()).await?;
        let (agents, warnings) = self.prepare_arms(&plan, request.pace.max_cost_usd).await?;
        let conditions = conditions.among(&agents);
        let redactor = self.redactor(&agents);
        let mut trial = draft(&request, &plan, &agents);
        plan.warnings.extend(warnings);
        plan.warnings.extend(design_warnings(&plan, &trial.design));
        mask(&mut trial, &redactor);

        let store = self.archive().store().clone();
        let opened = blocking(move || {
            let (lock, mut header) = store.create(Kind::Trial)?;
            header.title = std::mem::take(&mut trial.header.title);
            trial.header = header;
            match freeze(&lock, &mut trial, &mut plan, &conditions) {
                Ok(grounds) => Ok(Opened {
                    lock,
                    trial,
                    plan,
                    grounds,
                    start: if request.is_suite {
                        Start::NewSuite
                    } else {
                        Start::New
                    },
                    unextended: None,
                }),
                Err(error) => {
                    // If this fails too, `clean` removes what is left.
                    let _ = lock.remove();
                    Err(error)
                }
            }
        });
        ReadyTrial::new(self, opened.await?, agents, redactor)
    }

    /// Takes up a stored trial, to make the runs that are missing or were lost to infrastructure.
    /// The engine's factory must use [`Archive::trial_model`](crate::Archive::trial_model).
    pub async fn resume_trial(&self, id: &str, pace: Pace) -> Result<ReadyTrial> {
        self.extend_trial(id, Vec::new(), pace).await
    }

    /// As [`Engine::resume_trial`], with further arms. The runs that were made stay as they are.
    pub async fn extend_trial(
        &self,
        id: &str,
        added: Vec<LabelledSpec>,
        pace: Pace,
    ) -> Result<ReadyTrial> {
        validate_pace(pace)?;
        let (archive, id) = (self.archive(), id.to_owned());
        let (entry, before, mut plan) = blocking(move || archive.resumable(&id)).await?;
        if before.valid && added.is_empty() {
            let id = entry.id().into();
            return Err(Error::refused(TrialFact::Complete { id }));
        }
        let earlier_plan = plan.clone();
        self.add_arms(&mut plan, &before, &added)?;
        let mut engine = self.clone();
        engine.prices = plan.prices.clone();
        let cap = pace.max_cost_usd.or(before.max_cost_usd);
        refuse_if_spent(&before, cap)?;
        if !pace.force {
            refuse_if_project_is_gone(&before, &plan)?;
        }
        let mut choice = plan.sandbox();
        choice.off |= pace.no_sandbox;
        let conditions = engine.conditions(&choice).await?;
        let (agents, warnings) = engine.prepare_arms(&plan, cap).await?;
        let conditions = conditions.among(&agents);
        refuse_if_changed(&before.design, &plan, &agents)?;
        let redactor = engine.redactor(&agents);
        let new_arms = setups(&plan, &agents).split_off(before.design.arms.len());

        let masking = redactor.clone();
        let opened = blocking(move || {
            let lock = entry.lock()?;
            let root = Path::new(&before.header.repository);
            let frozen = Frozen::open(&source_folder(&entry))?.moved_to(root);
            // Another process may have run it while the agents were being prepared.
            let mut trial = Trial::load_brief(&entry)?;
            if trial.design.arms != before.design.arms {
                return Err(StoreError::Running(entry.id().into()).into());
            }
            let bases = trial
                .design
                .tasks
                .iter()
                .map(|task| Ok(frozen.base(&commit_id(&task.base)?)?));
            let bases: Vec<_> = bases.collect::<Result<_>>()?;
            let is_extended = !new_arms.is_empty();
            let unextended = is_extended.then(|| {
                Box::new(Unextended {
                    trial: trial.clone(),
                    plan: earlier_plan,
                })
            });
            if is_extended {
                trial.design.arms.extend(new_arms);
                let doubts = [
                    warnings,
                    design_warnings(&plan, &trial.design),
                    arms::unmatched(&plan, &[], &bases)?,
                ];
                for warning in doubts.concat() {
                    if !plan.warnings.contains(&warning) {
                        plan.warnings.push(warning);
                    }
                }
                trial.design.fingerprint = plan.fingerprint(&trial.design)?;
                trial.warnings = plan.warnings.iter().cloned().collect();
                mask(&mut trial, &masking);
                trial.summarize();
            }
            let grounds = grounds::lay(&mut trial, &plan, bases, &conditions)?;
            if is_extended {
                plan.save(&lock)?;
            }
            let from = std::mem::replace(&mut trial.header.state, State::Running);
            trial.max_cost_usd = cap;
            trial.design.jobs = pace.jobs.unwrap_or(trial.design.jobs);
            trial.save(&lock)?;
            Ok::<_, Error>(Opened {
                lock,
                trial,
                plan,
                grounds,
                start: Start::Resumed {
                    force: pace.force,
                    from,
                },
                unextended,
            })
        });
        ReadyTrial::new(&engine, opened.await?, agents, redactor)
    }

    fn add_arms(&self, plan: &mut Plan, trial: &Trial, added: &[LabelledSpec]) -> Result<()> {
        if added.is_empty() {
            return Ok(());
        }
        let (design, suite) = (&trial.design, &plan.suite_agents);
        let names = Names {
            own: self.agents.definitions(),
            suite,
            project: &plan.folder,
        };
        let arms = names.arms(added, &design.without, &plan.labels, &mut plan.warnings)?;
        validate_size(
            design.arms.len() + arms.len(),
            design.total_blocks(),
            trial.shard,
        )?;
        let labels = Items::of(&arms.iter().map(|arm| &arm.label).collect::<Vec<_>>());
        plan.warnings.push(ArmFact::AddedLater { labels }.into());
        plan.add(arms);
        // Routes that have run keep the prices that they ran at, or stay without one.
        let has_run = |route: &String| {
            design
                .arms
                .iter()
                .any(|arm| arm.route.as_ref() == Some(route))
        };
        for (route, price) in self.prices.iter().filter(|(route, _)| !has_run(route)) {
            plan.prices.entry(route.clone()).or_insert(*price);
        }
        Ok(())
    }

    async fn prepare_arms(
        &self,
        plan: &Plan,
        cap: Option<f64>,
    ) -> Result<(Vec<Arc<dyn Agent>>, Vec<Message>)> {
        // Prepared together, the arms share one profile.
        let prepared = self
            .agents
            .prepare_defined(&plan.located_agents(), Access::Write)
            .await?;
        if cap.is_some() {
            for (spec, agent) in plan.specs.iter().zip(&prepared.agents) {
                self.require_price(spec, agent.as_ref())?;
            }
        }
        Ok((prepared.agents, prepared.warnings))
    }
}

fn setups(plan: &Plan, agents: &[Arc<dyn Agent>]) -> Vec<ArmSetup> {
    let arms = plan.labels.iter().zip(&plan.specs).zip(agents);
    let arms = arms.map(|((label, spec), agent)| ArmSetup {
        identity: dsh_agent::identity(spec, agent.as_ref()),
        ..ArmSetup::new(label.clone(), spec.to_string(), agent.route())
    });
    arms.collect()
}

/// The record, but for what freezing the source adds.
fn draft(request: &TrialRequest, plan: &Plan, agents: &[Arc<dyn Agent>]) -> Trial {
    let tasks = plan.tasks.iter().map(|asked| TrialTask {
        name: asked.name.clone(),
        prompt: asked.prompt.clone(),
        revision: asked.base.clone(),
        procedure: asked.procedure.clone(),
        ..TrialTask::default()
    });
    let title = request.title.as_ref().unwrap_or(&plan.tasks[0].prompt);
    Trial {
        header: Header {
            title: title.clone(),
            ..Header::default()
        },
        design: Design {
            arms: setups(plan, agents),
            tasks: tasks.collect(),
            repeats: request.repeats,
            jobs: request.pace.jobs.unwrap_or(1),
            fail_if: request.fail_if.iter().map(ToString::to_string).collect(),
            without: request.without.clone(),
            stop_early: request.stop_early,
            ..Design::default()
        },
        shard: request.shard,
        max_cost_usd: request.pace.max_cost_usd,
        ..Trial::default()
    }
}

fn design_warnings(plan: &Plan, design: &Design) -> Vec<Message> {
    let mut warnings = Vec::new();
    let varies_dsh = |spec: &Spec| {
        matches!(
            spec,
            Spec::Preset(_) | Spec::Plugin(_) | Spec::Patch(_) | Spec::Set { .. }
        )
    };
    let mut routes = design.arms.iter().filter_map(|arm| arm.route.as_ref());
    if let Some(baseline) = routes.next()
        && let Some(candidate) = routes.find(|route| *route != baseline)
        && plan.specs.iter().any(varies_dsh)
    {
        warnings.push(TrialFact::ModelsDiffer {
            baseline: baseline.clone(),
            candidate: candidate.clone(),
        });
    }
    let unchecked: Vec<_> = plan
        .tasks
        .iter()
        .filter(|task| task.procedure.check.is_none())
        .map(|task| &task.name)
        .collect();
    if unchecked.len() == plan.tasks.len() {
        warnings.push(TrialFact::NoCheck);
    } else if !unchecked.is_empty() {
        warnings.push(TrialFact::UncheckedTasks {
            names: Items::of(&unchecked),
        });
    }
    let mut warnings: Vec<_> = warnings.into_iter().map(Message::from).collect();
    warnings.extend(arms::same_arms(plan, &design.arms));
    let (arms, units) = (design.arms.len(), design.units());
    if design.stop_early && !Race::can_settle(arms, units) {
        warnings.push(ArmFact::TooFewToStop { units, arms }.into());
    }
    warnings
}

/// Freezes each distinct base once, and saves the trial.
fn freeze(
    lock: &Lock,
    trial: &mut Trial,
    plan: &mut Plan,
    conditions: &Arc<Conditions>,
) -> Result<Vec<Arc<Ground>>> {
    let mut frozen = Frozen::create(&plan.folder, &source_folder(lock.entry()))?;
    let mut by_revision = super::mined::freeze_revisions(&mut frozen, &mut trial.design, plan)?;
    let (mut bases, mut warned) = (Vec::new(), BTreeSet::new());
    let workspace = Workspace::open(&plan.folder).ok();
    let dirty_files = workspace.as_ref().map(Workspace::dirty_files).transpose()?;
    let is_dirty = dirty_files.is_some_and(|files| !files.is_empty());
    for task in &mut trial.design.tasks {
        let base = match by_revision.entry(task.revision.clone()) {
            Cached::Occupied(known) => known.get().clone(),
            Cached::Vacant(unknown) => unknown
                .insert(frozen.freeze(task.revision.as_deref())?)
                .clone(),
        };
        task.base = base.commit().to_string();
        let revision = task.revision.as_deref().unwrap_or("HEAD");
        let commit = workspace.as_ref().and_then(|it| it.resolve(revision).ok());
        task.source_commit = commit.map(|commit| commit.to_string());
        task.has_uncommitted_work = is_dirty && task.revision.is_none();
        let warning = unprotected_warning(&base, &task.procedure)?.filter(|_| task.fix.is_none());
        plan.warnings
            .extend(warning.filter(|warning| warned.insert(warning.clone())));
        bases.push(base);
    }
    let mut left_out: Vec<_> = by_revision.values().flat_map(Base::left_out).collect();
    left_out.sort();
    left_out.dedup();
    if !left_out.is_empty() {
        plan.warnings
            .push(Message::from(TrialFact::LeftOutOfSource {
                files: Items::of(&left_out),
            }));
    }
    let unmatched = arms::unmatched(plan, &trial.design.without, &bases)?;
    plan.warnings.extend(unmatched);
    trial.header.repository = frozen.root().display().to_string();
    trial.design.folder = frozen.prefix().to_owned();
    trial.design.fingerprint = plan.fingerprint(&trial.design)?;
    trial.warnings = plan.warnings.iter().cloned().collect();
    trial.summarize();
    let grounds = grounds::lay(trial, plan, bases, conditions)?;
    plan.has_loans = grounds.iter().any(|ground| ground.has_loans());
    plan.save(lock)?;
    trial.save(lock)?;
    Ok(grounds)
}

fn refuse_if_spent(trial: &Trial, cap: Option<f64>) -> Result<()> {
    match (trial.summary.spent_usd, cap) {
        (Some(spent), Some(cap)) if spent >= cap => Err(Error::refused(TrialFact::Spent {
            id: trial.header.id.clone(),
            spent: text::money(spent),
            cap: text::money(cap),
        })),
        _ => Ok(()),
    }
}

/// Runs without the project's dependencies would fail, and be scored beside those that had them.
pub(super) fn refuse_if_project_is_gone(trial: &Trial, plan: &Plan) -> Result<()> {
    let copies = |task: &TaskRequest| !task.procedure.copy.is_empty();
    let root = &trial.header.repository;
    if Path::new(root).is_dir() || !(plan.has_loans || plan.tasks.iter().any(copies)) {
        return Ok(());
    }
    Err(Error::refused(TrialFact::ProjectGone {
        id: trial.header.id.clone(),
        path: root.clone(),
    }))
}

/// Runs of a changed arm would be averaged with those of the old one.
fn refuse_if_changed(design: &Design, plan: &Plan, agents: &[Arc<dyn Agent>]) -> Result<()> {
    for (index, (setup, agent)) in design.arms.iter().zip(agents).enumerate() {
        if let (Some(then), Some(now)) = (&setup.route, agent.route())
            && *then != now
        {
            return Err(Error::refused(TrialFact::ModelChanged {
                arm: design.arm_name(index),
                then: then.clone(),
                now,
            }));
        }
    }
    if plan.fingerprint(design)? != design.fingerprint {
        return Err(Error::refused(TrialFact::PatchChanged));
    }
    Ok(())
}

/// Masks the texts that the user gave.
pub(super) fn mask(trial: &mut Trial, redactor: &Redactor) {
    let design = &mut trial.design;
    let tasks = design.tasks.iter_mut().flat_map(|task| {
        [
            Some(&mut task.prompt),
            task.procedure.check.as_mut(),
            task.procedure.setup.as_mut(),
        ]
        .into_iter()
        .flatten()
    });
    for text in tasks.chain(design.arms.iter_mut().map(|arm| &mut arm.agent)) {
        *text = redactor.mask(text).into_owned();
    }
    for identity in design.arms.iter_mut().flat_map(|arm| &mut arm.identity) {
        identity.mask(redactor);
    }
    trial.header.title = text::title(redactor, &trial.header.title, 72);
}
