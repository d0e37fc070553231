//! Loops and ordinary work from many tools and languages, with nothing but their text to go by.
//!
//! In `cases/`, `== NAME` starts one lap. `$ COMMAND` or `> TOOL JSON` starts a call, and other
//! lines are its output. `«a¦b¦c»` is `a` in the first lap, `b` in the second, and so on.

use dsh_advisor::{Step, Weights};
use serde_json::json;

use crate::dialect::alarms;

fn lap(case: &str, number: usize) -> Vec<Step> {
    let text: String = case
        .split(['«', '»'])
        .enumerate()
        .map(|(at, part)| part.split('¦').nth(at % 2 * number).unwrap())
        .collect();
    let mut steps = Vec::new();
    for line in text.lines().skip(1) {
        if let Some(command) = line.strip_prefix("$ ") {
            steps.push(Step::new("bash", json!({ "command": command }), ""));
        } else if let Some(call) = line.strip_prefix("> ") {
            let (tool, input) = call.split_once(' ').unwrap();
            steps.push(Step::new(tool, serde_json::from_str(input).unwrap(), ""));
        } else {
            steps.last_mut().unwrap().output.extend([line, "\n"]);
        }
    }
    steps
}

fn has_alarm(case: &str, laps: usize) -> bool {
    let steps = (0..laps).flat_map(|number| lap(case, number));
    !alarms(Weights::default(), steps.collect()).is_empty()
}

#[track_caller]
fn assert_all(file: &str, holds: impl Fn(&str) -> bool) {
    let cases = file.strip_prefix("== ").unwrap().split("\n== ");
    let wrong: Vec<_> = cases
        .filter(|case| !holds(case))
        .filter_map(|case| case.lines().next())
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn loops_raise_an_alarm_on_the_third_lap() {
    assert_all(include_str!("cases/loops.txt"), |case| {
        !has_alarm(case, 2) && has_alarm(case, 3)
    });
}

#[test]
fn ordinary_work_raises_none() {
    assert_all(include_str!("cases/quiet.txt"), |case| {
        let choices = case.split(['«', '»']).nth(1);
        !has_alarm(case, choices.map_or(6, |part| part.split('¦').count()))
    });
}
