//! From the arms as they were typed to what each will run, and what is doubtful about them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use dsh_agent::{Definition, LabelledSpec, Spec, assign_labels};
use dsh_evidence::record::trial::ArmSetup;
use dsh_words::{ArmFact, Items, Message};
use dsh_worktree::{Base, Globs, likely_secrets};
use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::error::{Error, Result, of_git};

/// The `[agents.NAME]` of a suite, which are less trusted than the user's own.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SuiteAgents {
    pub(super) definitions: BTreeMap<String, Definition>,
    /// The suite's folder, where the paths of their `files` start.
    pub(super) folder: PathBuf,
}

pub(super) struct Arm {
    pub label: String,
    /// As typed.
    pub spec: Spec,
    pub definition: Definition,
}

/// Where the names of agents are looked up.
pub(super) struct Names<'a> {
    pub own: BTreeMap<String, Definition>,
    pub suite: &'a SuiteAgents,
    /// The folder that the trial runs in.
    pub project: &'a Path,
}

impl Names<'_> {
    /// The arms of `typed`, labelled apart from those `taken`. With `without`, each has a twin
    /// that lacks those files.
    pub fn arms(
        &self,
        typed: &[LabelledSpec],
        without: &[String],
        taken: &[String],
        warnings: &mut Vec<Message>,
    ) -> Result<Vec<Arm>> {
        let mut arms = Vec::new();
        let is_lone = taken.is_empty() && typed.len() == 1 && typed[0].label.is_none();
        for (label, spec) in label(taken, typed.to_vec())? {
            let mut definition = self.find(&spec, warnings)?;
            let mut add = |label, definition| {
                arms.push(Arm {
                    label,
                    spec: spec.clone(),
                    definition,
                })
            };
            if without.is_empty() {
                add(label, definition);
                continue;
            }
            let [with, twin] = if is_lone {
                ["with", "without"].map(str::to_owned)
            } else {
                [label.clone(), format!("{label}-without")]
            };
            add(with, definition.clone());
            definition.without.extend_from_slice(without);
            add(twin, definition);
        }
        for arm in &arms {
            Globs::new(&arm.definition.without).map_err(|error| Error::Invalid(of_git(&error)))?;
        }
        // A twin's label may be one that the user gave another arm.
        label(
            taken,
            arms.iter()
                .map(|arm| labelled(&arm.label, &arm.spec))
                .collect(),
        )?;
        Ok(arms)
    }

    fn find(&self, spec: &Spec, warnings: &mut Vec<Message>) -> Result<Definition> {
        let Spec::Named(name) = spec else {
            return Ok(spec.clone().into());
        };
        let (definition, notes) = match (self.own.get(name), self.suite.definitions.get(name)) {
            (None, Some(theirs)) => self.take_from_suite(name, theirs)?,
            (Some(own), theirs) => {
                let differs = theirs.is_some_and(|theirs| theirs != own);
                let note = differs.then(|| ArmFact::SettingsWin { name: name.clone() }.into());
                (Definition::find(spec, &self.own)?, Vec::from_iter(note))
            }
            (None, None) => {
                let mut all = self.suite.definitions.clone();
                all.extend(self.own.clone());
                (Definition::find(spec, &all)?, Vec::new())
            }
        };
        warnings.extend(notes);
        Ok(definition)
    }

    /// Its files must lie with the suite or in the project, and be no secrets.
    fn take_from_suite(
        &self,
        name: &str,
        theirs: &Definition,
    ) -> Result<(Definition, Vec<Message>)> {
        let folder = &self.suite.folder;
        let repository = self.project.ancestors().find(|it| it.join(".git").exists());
        let tops = [folder, repository.unwrap_or(self.project)].map(dunce::canonicalize);
        let tops: Vec<_> = tops.into_iter().flatten().collect();
        let secrets = std::cell::LazyCell::new(|| {
            tops.iter()
                .flat_map(|top| likely_secrets(top))
                .collect::<Vec<_>>()
        });
        let may_read = |path: &Path| {
            dunce::canonicalize(path).is_ok_and(|real| {
                tops.iter().any(|top| real.starts_with(top))
                    && !real.iter().any(|part| part == ".git")
                    && !secrets.iter().any(|secret| real.starts_with(secret))
            })
        };
        Ok(theirs.clone().from_suite(name, folder, &may_read)?)
    }
}

fn labelled(label: &str, spec: &Spec) -> LabelledSpec {
    LabelledSpec {
        label: Some(label.to_owned()),
        spec: spec.clone(),
    }
}

/// The labels of `new`, which follow arms that have those `taken`.
fn label(taken: &[String], new: Vec<LabelledSpec>) -> Result<Vec<(String, Spec)>> {
    let earlier = taken
        .iter()
        .map(|label| labelled(label, &Spec::Named(label.clone())));
    let all = assign_labels(earlier.chain(new).collect());
    let mut all = all.map_err(|error| Error::Invalid(Message::verbatim(error)))?;
    Ok(all.split_off(taken.len()))
}

/// A warning for each set of arms that would do the same.
pub(super) fn same_arms(plan: &Plan, setups: &[ArmSetup]) -> Vec<Message> {
    let mut sets: Vec<(_, Vec<&str>)> = Vec::new();
    for (definition, setup) in plan.agents().iter().zip(setups) {
        let mut definition = definition.unnamed();
        // A plain route runs with the standard preset.
        if definition.agent == Spec::Preset("standard".into())
            && let Some(route) = setup.route.as_ref().and_then(|route| route.parse().ok())
        {
            definition.agent = route;
        }
        let key = (definition, &setup.route);
        match sets.iter_mut().find(|(known, _)| *known == key) {
            Some((_, labels)) => labels.push(&setup.label),
            None => sets.push((key, vec![&setup.label])),
        }
    }
    let same = sets.iter().filter(|(_, labels)| labels.len() > 1);
    same.map(|(_, labels)| {
        ArmFact::SameArms {
            labels: Items::of(labels),
        }
        .into()
    })
    .collect()
}

/// Warns of arms whose `without` matches nothing in some of `bases`. If that of the whole trial,
/// `asked`, matches nothing in any, every twin would be paid for in vain, and it is refused.
pub(super) fn unmatched(plan: &Plan, asked: &[String], bases: &[Base]) -> Result<Vec<Message>> {
    let agents = plan.agents();
    let mut lists: Vec<_> = agents
        .iter()
        .map(|it| &it.without[..])
        .chain([asked])
        .collect();
    lists.retain(|patterns| !patterns.is_empty());
    lists.sort();
    lists.dedup();
    let mut warnings = Vec::new();
    if !lists.is_empty() && plan.sandbox().off {
        warnings.push(ArmFact::WithoutUnconfined.into());
    }
    for patterns in lists {
        let mut known = BTreeMap::new();
        for base in bases {
            if !known.contains_key(base.commit().as_str()) {
                known.insert(base.commit().as_str(), matches_any(base, patterns)?);
            }
        }
        let tasks = bases
            .iter()
            .filter(|base| !known[base.commit().as_str()])
            .count();
        let is_forced = plan.tasks.iter().any(|task| task.procedure.force);
        let (is_asked, patterns, all) = (patterns == asked, Items::of(patterns), bases.len());
        if tasks == all && is_asked && !is_forced {
            return Err(Error::refused(ArmFact::NothingToLeaveOut { patterns }));
        }
        warnings.extend((tasks > 0).then(|| {
            ArmFact::NothingLeftOut {
                patterns,
                tasks,
                all,
            }
            .into()
        }));
    }
    Ok(warnings)
}

/// Runs get the user's ignored files too, such as a `CLAUDE.local.md`.
fn matches_any(base: &Base, patterns: &[String]) -> Result<bool> {
    if base.unmatched(patterns)?.len() < patterns.len() {
        return Ok(true);
    }
    let (globs, folder) = (Globs::new(patterns)?, base.prefix().to_string());
    let ignored = base.ignored_in_checkout().unwrap_or_default();
    Ok(ignored
        .iter()
        .any(|path| globs.matches(&path.to_string(), &folder)))
}
