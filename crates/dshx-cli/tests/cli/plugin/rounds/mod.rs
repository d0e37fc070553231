//! One long chat: first a hasty user on a slow line and a small screen, then work with the results.

mod guards;
mod results;

use std::fs;

use serde_json::{Value, json};

use self::guards::*;
use self::results::*;
use super::harness::{Harness, browser_tests};

browser_tests! {
    project:
    a_round_uses_what_the_form_showed,
    no_button_takes_a_click_that_was_aimed_elsewhere needs a_round_uses_what_the_form_showed,
    whatever_starts_a_turn_is_a_round_or_refused needs no_button_takes_a_click_that_was_aimed_elsewhere,
    attachments_reach_the_candidates needs no_button_takes_a_click_that_was_aimed_elsewhere,
    questions_and_diffs_fit_a_small_screen needs attachments_reach_the_candidates,
    a_restart_is_not_a_stop needs questions_and_diffs_fit_a_small_screen,
    candidates_go_on_after_a_restart needs a_restart_is_not_a_stop,
    edits_and_earlier_turns_are_adoptable needs candidates_go_on_after_a_restart,
    cross_tests_break_a_tie_and_results_combine needs edits_and_earlier_turns_are_adoptable,
    a_lone_candidates_question_is_answered_and_its_reply_kept needs cross_tests_break_a_tie_and_results_combine,
}

/// Every model reads images, and the check counts twelve failures until `a.txt` is fixed.
fn project() -> Harness {
    let dsh = Harness::new(json!({ "plain": says("Ordinary."), "one": says(""), "two": says("") }));
    let patch = dsh.home.dsh_home().join("profiles/web/cordis.patch.yml");
    let routes = fs::read_to_string(&patch).unwrap();
    let seeing = r#""input":["text","image"],"reasoningEfforts""#;
    fs::write(patch, routes.replace(r#""reasoningEfforts""#, seeing)).unwrap();
    let tests = "const { test } = require('node:test'), fs = require('node:fs')
        for (let n = 1; n <= 12; n++)
          test(`case ${n}`, () => require('node:assert').match(fs.readFileSync('a.txt', 'utf8'), /fixed/))";
    dsh.repo.write("test/a.test.js", tests);
    dsh.repo.write("double.js", "module.exports = n => n\n");
    dsh.repo.commit("Add tests");
    dsh
}

fn shell(command: &str) -> Value {
    json!({ "tool": "bash", "input": { "command": command, "description": "Work" } })
}

fn says(text: &str) -> Value {
    json!([{ "text": text }])
}

fn does(command: &str) -> Value {
    json!([shell(command), { "text": "Done." }])
}

/// What the two candidates do from now on. The chat's own model would edit the workspace.
fn cast(dsh: &Harness, one: Value, two: Value) {
    let plain = does("echo escaped > a.txt");
    dsh.model
        .set_script(json!({ "plain": plain, "one": one, "two": two }));
}

fn last_round(dsh: &Harness) -> Value {
    dsh.dshx(&["show", "last", "--json"]).json()
}
