//! An export of `dsh-plugin-compare` as two sessions or, with several pairs, as a trial.

mod export;
mod session;

use dsh_stats::{NumberSummary, Pair};
use serde_json::Value;

use super::model::Content;
use super::{Import, RecordedSession, ReportError, Sessions, Subject};
use dsh_evidence::record::trial::{ArmSetup, Block, Design, PAIR, Slot, Trial, TrialTask};
use dsh_evidence::record::{
    Check, CheckStatus, Header, Kind, Outcome, Phase, Procedure, Run, State, VERSION,
};
use export::{Experiment, Export, Paired};

pub const TOOL: &str = "dsh-plugin-compare";

pub fn read(json: Value) -> Result<Content, ReportError> {
    let export: Export = serde_json::from_value(json)?;
    let evidence = export.evidence.unwrap_or_default();
    let base = evidence
        .baseline
        .git
        .as_ref()
        .and_then(|git| git.head.clone());
    let baseline = session::read("baseline", export.comparison.baseline, evidence.baseline);
    let candidate = session::read("candidate", export.comparison.candidate, evidence.candidate);
    let (subject, deltas) = match export
        .experiment
        .filter(|pairs| pairs.observations.len() > 1)
    {
        Some(experiment) => trial(&experiment, [baseline, candidate], base),
        None => (
            Subject::Sessions(
                Sessions {
                    baseline,
                    candidate,
                }
                .into(),
            ),
            Vec::new(),
        ),
    };
    Ok(Content {
        import: Some(Import {
            tool: TOOL.to_owned(),
            deltas,
        }),
        ..subject.into()
    })
}

/// The statistics are made anew, so that pairs in which an agent could not run stay out.
fn trial(
    experiment: &Experiment,
    first: [RecordedSession; 2],
    base: Option<String>,
) -> (Subject, Vec<Option<[f64; 2]>>) {
    let check = first.iter().find_map(|session| session.check.clone());
    let is_checked = check.is_some();
    let [baseline, candidate] = first.map(|session| session.run);
    let arm = |run: &Run| ArmSetup::new(run.label.clone(), run.agent.clone(), run.model.clone());
    let mut trial = Trial {
        header: Header {
            version: VERSION,
            kind: Kind::Trial,
            state: State::Finished,
            created_ms: baseline.started_ms.unwrap_or(0),
            ..Header::default()
        },
        design: Design {
            arms: vec![arm(&baseline), arm(&candidate)],
            repeats: experiment.observations.len() as u32,
            tasks: vec![TrialTask {
                base: base.unwrap_or_default(),
                procedure: Procedure {
                    check,
                    ..Procedure::default()
                },
                ..TrialTask::default()
            }],
            jobs: 1,
            ..Design::default()
        },
        ..Trial::default()
    };
    for (block, seen) in (1..).zip(&experiment.observations) {
        let sides = [
            (&baseline, &seen.baseline_session_id, &seen.baseline_outcome),
            (
                &candidate,
                &seen.candidate_session_id,
                &seen.candidate_outcome,
            ),
        ];
        for (arm, (first, id, outcome)) in sides.into_iter().enumerate() {
            let run = match seen.trial {
                1 => first.clone(),
                _ => later_run(first, id, outcome, is_checked),
            };
            trial.put(trial.design.place(Slot { block, arm }, run));
        }
    }
    trial.summarize();
    let delta = |(pair, seen): (Block<'_>, &export::Observation)| {
        let completed = |arm| {
            pair.run(arm)
                .is_some_and(|run| run.outcome == Some(Outcome::Completed))
        };
        PAIR.into_iter()
            .all(completed)
            .then_some([seen.duration_delta_ms, seen.total_tokens_delta])
    };
    let deltas: Vec<_> = trial
        .blocks()
        .into_iter()
        .zip(&experiment.observations)
        .map(delta)
        .collect();
    let summary = &mut trial.summary;
    summary.wall_ms = of_deltas(&deltas, 0, &experiment.duration_ms);
    summary.tokens = of_deltas(&deltas, 1, &experiment.total_tokens);
    // These are known for the first pair only, which must not speak for all.
    for unknown in [
        &mut summary.cost_usd,
        &mut summary.input_tokens,
        &mut summary.cached_tokens,
        &mut summary.output_tokens,
    ] {
        *unknown = NumberSummary::of(&[]);
    }
    summary.spent_usd = None;
    (Subject::Trial(trial.into()), deltas)
}

/// Under a check, `unknown` means that the agent did not complete, for a cause that was not kept.
fn later_run(first: &Run, session_id: &str, outcome: &str, is_checked: bool) -> Run {
    let status = match outcome {
        "pass" => CheckStatus::Passed,
        "fail" => CheckStatus::Failed,
        _ => CheckStatus::NotRun,
    };
    Run {
        label: first.label.clone(),
        agent: first.agent.clone(),
        phase: Phase::Done,
        outcome: (!is_checked || status != CheckStatus::NotRun).then_some(Outcome::Completed),
        check: Check {
            status,
            ..Check::default()
        },
        session_ids: vec![session_id.to_owned()],
        ..Run::default()
    }
}

fn of_deltas(deltas: &[Option<[f64; 2]>], column: usize, exported: &Paired) -> NumberSummary {
    // The export's own means and medians hold only if no pair is left out.
    let is_whole = deltas.iter().all(Option::is_some);
    let known = |figure: Option<f64>| figure.filter(|_| is_whole);
    let base = known(exported.baseline.mean).unwrap_or(0.0);
    let pairs: Vec<_> = deltas
        .iter()
        .flatten()
        .map(|delta| Pair::from((base, base + delta[column])))
        .collect();
    let mut summary = NumberSummary::of(&pairs);
    for (arm, centre) in [
        (&mut summary.baseline, &exported.baseline),
        (&mut summary.candidate, &exported.candidate),
    ] {
        arm.mean = known(centre.mean);
        arm.median = known(centre.median);
    }
    summary
}
