//! Refusals, the check on the base, grades and a tie, as the chat shows them.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::harness::{Harness, Web, browser_tests};

const TESTS: &str = "const test = require('node:test'), assert = require('node:assert')\n\
                     test('doubles two', () => assert.equal(require('../double')(2), 4))\n\
                     test('doubles five', () => assert.equal(require('../double')(5), 10))\n";

fn runs(command: &str) -> Value {
    let input = json!({ "command": command, "description": "Work" });
    json!([{ "tool": "bash", "input": input }, { "text": "Done." }])
}

browser_tests! {
    with_failing_tests:
    a_missing_sandbox_has_a_way_out,
    a_check_that_cannot_run_costs_nothing needs a_missing_sandbox_has_a_way_out,
    a_tie_is_shown_as_a_tie needs a_check_that_cannot_run_costs_nothing,
    nobody_is_ranked_if_the_check_did_not_run needs a_tie_is_shown_as_a_tie,
}

fn with_failing_tests() -> Harness {
    let mut dsh = Harness::new(json!({
        "fixes": runs("echo 'module.exports = (n) => n * 2' > double.js"),
        "rewrites": runs("perl -pi -e 's/10/7/' test/double.test.js"),
    }));
    dsh.repo
        .write("double.js", "module.exports = (n) => n + 2\n");
    dsh.repo.write("test/double.test.js", TESTS);
    dsh.repo.commit("Add the tests");
    let programs = dsh.home.path().join("programs");
    fs::create_dir(&programs).unwrap();
    std::os::unix::fs::symlink(super::harness::DSHX, programs.join("dshx")).unwrap();
    dsh.put_on_path(&programs);
    dsh.config("compare.check", "sleep 2; no-such-runner");
    dsh
}

fn a_missing_sandbox_has_a_way_out(dsh: &Harness, web: &mut Web) {
    let broken = dsh.home.path().join("programs/bwrap");
    fs::write(&broken, "#!/bin/sh\necho 'no namespaces' >&2; exit 1\n").unwrap();
    fs::set_permissions(&broken, fs::Permissions::from_mode(0o755)).unwrap();

    let routes = ["scripted/fixes", "scripted/rewrites", "scripted/fixes"];
    web.step(
        "verdicts",
        "sendWithoutASandbox",
        json!({ "routes": routes }),
    );
    fs::remove_file(broken).unwrap();
}

fn a_check_that_cannot_run_costs_nothing(dsh: &Harness, web: &mut Web) {
    web.step("verdicts", "waitForACheckThatCannotRun", json!({}));
    assert!(dsh.model.requests_for("rewrites").is_empty());
}

fn a_tie_is_shown_as_a_tie(_: &Harness, web: &mut Web) {
    web.step("verdicts", "mendTheCheckAndReadATie", json!({}));
}

fn nobody_is_ranked_if_the_check_did_not_run(_: &Harness, web: &mut Web) {
    web.step("verdicts", "startAnywayAndRankNobody", json!({}));
}
