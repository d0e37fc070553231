//! Nothing happens that the user did not mean.

use std::fs;

use serde_json::json;

use super::{cast, does, last_round, says, shell};
use crate::plugin::harness::{Harness, Web};

pub fn a_round_uses_what_the_form_showed(dsh: &Harness, web: &mut Web) {
    cast(dsh, does("echo no > a.txt"), does("echo fixed > a.txt"));
    web.step("guards", "typeAndSendOnASlowLine", json!({}));
    let procedure = &last_round(dsh)["procedure"];
    assert_eq!(procedure["check"], "node --test");
    assert_eq!(procedure["protect"], json!(["test/**"]));
    web.step("guards", "readTheRanking", json!({}));
}

pub fn no_button_takes_a_click_that_was_aimed_elsewhere(dsh: &Harness, web: &mut Web) {
    let base = dsh.repo.head();
    web.step("guards", "adoptFromTheBarAndUndoTwice", json!({}));
    assert_eq!(dsh.repo.head(), base);
    web.step("guards", "clickWhatSlidesUnderThePointer", json!({}));
    assert_eq!(dsh.repo.head(), base);

    web.step("guards", "adoptAndSaveTheCheck", json!({}));
    assert_eq!(dsh.repo.read("a.txt"), "fixed\n");
    let saved = "check = \"node --test\"\nprotect = [\"test/**\"]\n";
    assert_eq!(dsh.repo.read("dshx.toml"), saved);
    dsh.repo.write("a.txt", "fixed, and edited\n");
    dsh.repo.commit("Keep the check");
    web.step("guards", "undoIsGone", json!({}));
}

pub fn whatever_starts_a_turn_is_a_round_or_refused(dsh: &Harness, web: &mut Web) {
    cast(dsh, says("Unasked."), says("Unasked."));
    let working = || {
        let requests = dsh.model.requests();
        requests.iter().filter(|it| !it.tools().is_empty()).count()
    };
    let before = working();
    web.step("guards", "goalAndPlanAreRefused", json!({}));
    assert_eq!(working(), before);
    assert_eq!(dsh.repo.git(["status", "--porcelain"]), "");
}

pub fn attachments_reach_the_candidates(dsh: &Harness, web: &mut Web) {
    let stored = dsh.home.dsh_home().join("attachments");
    let copy = format!(
        "find {} -name spec.txt -exec cp {{}} . ';'",
        stored.display()
    );
    cast(dsh, does(&copy), says("Seen."));
    web.step("guards", "sendAttachments", json!({}));

    let request = dsh.model.requests_for("two").pop().unwrap();
    assert!(request.body.to_string().contains("data:image/"));
    assert!(request.text().contains("spec.txt"));
    let patch = dsh.dshx(&["diff", "last", "a"]);
    patch.prints("+the attached words");
    web.step("chat", "discard", json!({}));
}

pub fn questions_and_diffs_fit_a_small_screen(dsh: &Harness, web: &mut Web) {
    let long = "echo 'a line of some forty characters in all' >> a.txt";
    cast(dsh, does(long), says("Nothing to do."));
    let file = dsh.repo.path().join("dshx.toml");
    let saved = fs::read_to_string(&file).unwrap_or_default();
    fs::write(&file, "check = 'node --test'\nprotect = [oops]\n").unwrap();
    web.step("guards", "brokenProjectFileKeepsItsLayout", json!({}));
    fs::write(&file, saved).unwrap();
    dsh.repo.write("draft.txt", "mine");
    web.step("guards", "questionAndDiffAreInView", json!({}));
    fs::remove_file(dsh.repo.path().join("draft.txt")).unwrap();
}

pub fn a_restart_is_not_a_stop(dsh: &Harness, web: &mut Web) {
    let busy = json!([shell("echo half > b.txt"), { "hold": "never", "text": "Too late." }]);
    cast(dsh, busy.clone(), busy);
    web.step("guards", "stopAdoptAndUndo", json!({}));
    web.step("guards", "startAndStopOne", json!({}));
    web.restart();
    web.step("guards", "onlyTheOtherWasInterrupted", json!({}));
    assert_eq!(last_round(dsh)["state"], "interrupted");
}
