//! What `trial --estimate` prints.

use dsh_compare::trial::{ArmEstimate, Estimate};
use dsh_evidence::text::{duration, money, or_unknown};
use dsh_report::Language;
use dsh_report::terminal::listing;

/// `may_stop` says that the trial can end before its last run.
pub fn page(estimate: &Estimate, may_stop: bool) -> String {
    let t = Language::English;
    let time = |ms: f64| duration(ms.round() as u64);
    let row = |arm: &ArmEstimate| {
        vec![
            arm.label.clone(),
            arm.agent.clone(),
            arm.runs.to_string(),
            or_unknown(arm.wall_ms, time),
            or_unknown(arm.cost_usd, money),
            arm.history_runs.to_string(),
        ]
    };
    let header = ["arm", "agent", "runs", "time", "cost", "earlier runs"];
    let labels = |holds: fn(&ArmEstimate) -> bool| {
        let arms = estimate.arms.iter().filter(|arm| holds(arm));
        let labels: Vec<_> = arms.map(|arm| &arm.label).collect();
        (!labels.is_empty()).then(|| t.items(&labels, 0))
    };
    let mut total = format!(
        "It would make {}{} runs, {} at a time",
        if may_stop { "at most " } else { "" },
        estimate.runs,
        estimate.jobs
    );
    total.extend(
        estimate
            .wall_ms
            .map(|ms| format!(", in about {}", time(ms))),
    );
    total.extend(
        estimate
            .cost_usd
            .map(|usd| format!(", for about {}", money(usd))),
    );
    let has_history = estimate.arms.iter().any(|arm| arm.history_runs > 0);
    let lines = [
        Some(listing(&header, estimate.arms.iter().map(row)) + "\n"),
        Some(total + ". Nothing was run."),
        labels(|arm| arm.history_runs == 0).map(|labels| t.estimate_unknown(labels)),
        labels(|arm| arm.history_runs > 0 && arm.cost_usd.is_none()).map(|labels| t.costs_unknown(labels)),
        has_history.then(|| "The figures are means of earlier runs, which may have had other tasks. They leave out setup.".to_owned()),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
