//! Working with a result.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{cast, does, last_round, says, shell};
use crate::plugin::harness::{Harness, Web};

fn when(asked: &str, steps: Value) -> Value {
    json!([{ "when": asked, "steps": steps }])
}

/// It starts from a round in which A was stopped and B was interrupted, each half-way.
pub fn candidates_go_on_after_a_restart(dsh: &Harness, web: &mut Web) {
    let session = last_round(dsh)["candidates"][1]["session_ids"][0].clone();
    let finish = when("Finish it", does("echo whole >> b.txt"));
    cast(dsh, does("echo anew > c.txt"), finish);
    web.step("results", "followUpAndResume", json!({}));

    let heard = dsh
        .model
        .requests_for("two")
        .pop()
        .unwrap()
        .body
        .to_string();
    assert!(heard.contains("echo half > b.txt"), "{heard}");
    let round = last_round(dsh);
    assert_eq!(
        round["candidates"][1]["turns"][1]["session_ids"][0],
        session
    );
    assert_eq!(
        round["candidates"][0]["changes"]["paths"][0]["path"],
        "c.txt"
    );

    cast(dsh, does("echo taken over >> b.txt"), says("Unasked."));
    web.step("results", "handOver", json!({}));
    let requests = dsh.model.requests_for("one");
    let mut told = requests.iter().map(|it| it.text());
    let told = told.find(|it| it.contains("Finish it")).unwrap();
    for story in ["Take more time", "Finish it", "Polish it"] {
        assert!(told.contains(story), "no {story} in {told}");
    }
}

pub fn edits_and_earlier_turns_are_adoptable(dsh: &Harness, web: &mut Web) {
    let folder = web.step("results", "open", json!({}));
    let file = Path::new(folder.as_str().unwrap()).join("b.txt");
    assert_eq!(
        fs::read_to_string(&file).unwrap(),
        "half\nwhole\ntaken over\n"
    );
    fs::write(file, "by hand\n").unwrap();

    let requests = dsh.model.requests().len();
    web.step(
        "results",
        "recheck",
        json!({ "check": "grep -q hand b.txt" }),
    );
    assert_eq!(dsh.model.requests().len(), requests);

    let head = dsh.repo.head();
    web.step("results", "adoptTheSecondTurnOntoABranch", json!({}));
    assert_eq!(dsh.repo.git(["show", "try:b.txt"]).trim(), "half\nwhole");
    assert_eq!(dsh.repo.head(), head);
}

pub fn cross_tests_break_a_tie_and_results_combine(dsh: &Harness, web: &mut Web) {
    let work = |code: &str, name: &str, input: u32| {
        let test = format!(
            "require('node:test')('doubles {name}', () => require('node:assert').equal(require('../double')({input}), {}))",
            input * 2
        );
        shell(&format!(
            "echo 'module.exports = n => {code}' > double.js; echo \"{test}\" > test/{name}.test.js"
        ))
    };
    let right = json!([work("n * 2", "five", 5), { "text": "Done." }]);
    let wrong = json!([work("n * n", "two", 2), { "hold": "slow", "text": "Done." }]);
    cast(dsh, right, wrong);
    let base = dsh.repo.head();
    web.step("results", "adoptWhileTheOtherWorks", json!({}));
    assert_eq!(dsh.repo.git(["rev-parse", "HEAD^"]).trim(), base);
    web.step("results", "undoWhileTheOtherWorks", json!({}));
    assert_eq!(dsh.repo.head(), base);

    dsh.model.release("slow");
    web.step("results", "readTheGridAndDiffTheTwo", json!({}));
    web.step("results", "takeCodeOfOneAndTestOfTheOther", json!({}));
    let commit = dsh.repo.git(["show", "--format=%s", "--name-only"]);
    assert_eq!(commit.trim(), "Double properly\n\ndouble.js");
    let status = dsh.repo.git(["status", "--porcelain"]);
    assert_eq!(status.trim(), "?? test/two.test.js");
    dsh.repo.commit("Add its test");
}

pub fn a_lone_candidates_question_is_answered_and_its_reply_kept(dsh: &Harness, web: &mut Web) {
    let talk = json!([{ "text": "Tabs or spaces?" }, { "text": "Then I would indent by four." }]);
    cast(dsh, talk, says("Unasked."));
    let head = dsh.repo.head();
    web.step("results", "answerALoneCandidate", json!({}));
    assert_eq!(dsh.repo.head(), head);

    web.step("driver", "send", json!({ "text": "Go ahead" }));
    let next = dsh
        .model
        .wait_for(|it| it.text().contains("outranks it:\nGo ahead"));
    assert!(next.text().contains("Then I would indent by four."));
}
