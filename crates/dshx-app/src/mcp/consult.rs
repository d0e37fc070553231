//! A consultation for a host, through the same calls as the plugin's.

use std::collections::BTreeMap;
use std::sync::Arc;

use dsh_consult::status::{Queue, Stage};
use dsh_consult::{Caller, Consultation, Fault};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::definitions::BASE;
use super::jobs::{Answer, Job};
use super::server::Server;
use super::spending::{Allowance, RunCap, may_have_paid};
use crate::Settings;
use crate::tools::ConsultCall;

pub(super) async fn run(
    server: Arc<Server>,
    settings: Settings,
    tool: String,
    mut arguments: Value,
    job: Arc<Job>,
) -> Answer {
    let base = arguments.as_object_mut().and_then(|it| it.remove(BASE));
    let base: Option<String> = serde_json::from_value(base.unwrap_or_default())
        .map_err(|_| "`base` must be the name of a branch or commit")?;
    let members = arguments["roles"].as_array().map_or(1, Vec::len);
    let members = members.min(settings.consult.max_panel_roles.get() as usize);
    let cap = RunCap {
        usd: settings.consult.max_cost_usd.cap(),
        setting: "consult.max_cost_usd",
    };
    let allowance = Allowance::hold(&server.app, &settings, members, cap)?;

    let mut caller = Caller::around(&server.folder);
    caller.session = Some(server.session.clone());
    caller.grounding.base = base.filter(|base| !base.is_empty());
    caller.cancel = job.cancel.clone();
    let stages = Mutex::new(BTreeMap::new());
    let queue = Queue::new(move |status| {
        let mut stages = stages.lock();
        let stage = match (status.stage, status.part) {
            (Stage::Running, Some((number, count))) => format!("running, part {number} of {count}"),
            (stage, _) => json!(stage).as_str().unwrap_or_default().into(),
        };
        stages.insert(status.role.clone(), stage);
        let words = |(role, stage)| format!("{role}: {stage}");
        job.report(stages.iter().map(words).collect::<Vec<_>>().join("; "));
    });
    let call = ConsultCall::new(&tool, arguments);
    let asking = call.answer(
        &server.app,
        &settings,
        allowance.clone(),
        Arc::new(queue),
        &caller,
    );
    let answer = allowance.during(asking).await;

    let answers = answer.card.iter().flat_map(|card| &card.answers);
    allowance.settle(answers.filter(|it| was_asked(it)).flat_map(costs));
    Ok(answer.result)
}

/// A review in parts is a run for each part, which matters where their cost is unknown.
fn costs(answer: &Consultation) -> Vec<Option<f64>> {
    match (answer.meta.cost_usd, &answer.meta.coverage) {
        (None, Some(coverage)) => vec![None; coverage.parts.max(1)],
        (cost, _) => vec![cost],
    }
}

fn was_asked(answer: &Consultation) -> bool {
    let is_refused = matches!(answer.failure, Some(Fault::NotFound | Fault::Spawn));
    answer.meta.id.is_some() && !is_refused && may_have_paid(answer.meta.cause)
}
