//! What a trial, or a further arm of one, would take.

use std::sync::Arc;

use dsh_compare::Overrides;
use dsh_compare::trial::{ArmEstimate, TrialRequest};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::form::TrialForm;
use super::{Panel, fields};
use crate::frame::{Result, blocking};

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum EstimateOf {
    Trial { form: Box<TrialForm> },
    FurtherArm { id: String, arm: String },
}

#[derive(Serialize, TS)]
pub(super) struct PanelEstimate {
    tasks: usize,
    runs: usize,
    /// `None` unless that of every arm is known.
    wall_ms: Option<f64>,
    cost_usd: Option<f64>,
    arms: Vec<ArmEstimate>,
}

impl Panel {
    pub(super) async fn estimate(self: Arc<Self>, of: EstimateOf) -> Result<PanelEstimate> {
        blocking(move || {
            let request = match &of {
                EstimateOf::Trial { form } => {
                    self.request(form, &fields::project(&form.folder)?)?
                }
                EstimateOf::FurtherArm { id, arm } => self.arm_against_itself(id, arm)?,
            };
            let estimate = self
                .engine(request.model.clone())
                .estimate_trial(&request)?;
            let mut arms = estimate.arms;
            if matches!(of, EstimateOf::FurtherArm { .. }) {
                arms.truncate(arms.len() / 2);
            }
            let runs: usize = arms.iter().map(|arm| arm.runs).sum();
            let wall_ms: Option<f64> = arms.iter().map(|arm| arm.wall_ms).sum();
            Ok(PanelEstimate {
                tasks: request.tasks.len(),
                runs,
                wall_ms: wall_ms.map(|ms| ms / f64::from(estimate.jobs).min(runs as f64)),
                cost_usd: arms.iter().map(|arm| arm.cost_usd).sum(),
                arms,
            })
        })
        .await
    }

    /// Only a whole trial can be estimated, and that takes two arms.
    fn arm_against_itself(&self, id: &str, arm: &str) -> Result<TrialRequest> {
        let (archive, spec) = (self.archive(), fields::agent(arm)?.spec);
        let (_, trial) = archive.trial(id)?;
        let arms = vec![spec.clone().into(), spec.into()];
        let mut request = TrialRequest::new(
            &trial.header.repository,
            Vec::new(),
            arms,
            trial.design.repeats,
        );
        request.model = archive.trial_model(id)?;
        request.without = trial.design.without;
        request.shard = trial.shard;
        request.pace.jobs = Some(trial.design.jobs);
        let settings = &self.host.settings().compare;
        archive.repeat_tasks(id, &mut request, settings, &Overrides::default())?;
        Ok(request)
    }
}
