//! Refusals, the check on the base, grades and a tie, as the chat shows them.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::harness::Harness;

const TESTS: &str = "const test = require('node:test'), assert = require('node:assert')\n\
                     test('doubles two', () => assert.equal(require('../double')(2), 4))\n\
                     test('doubles five', () => assert.equal(require('../double')(5), 10))\n";

fn runs(command: &str) -> Value {
    let input = json!({ "command": command, "description": "Work" });
    json!([{ "tool": "bash", "input": input }, { "text": "Done." }])
}

#[test]
fn refusals_have_a_way_out_and_a_tie_is_a_tie_in_the_browser() {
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
    let mut web = dsh.web();
    let broken = programs.join("bwrap");
    fs::write(&broken, "#!/bin/sh\necho 'no namespaces' >&2; exit 1\n").unwrap();
    fs::set_permissions(&broken, fs::Permissions::from_mode(0o755)).unwrap();

    let routes = ["scripted/fixes", "scripted/rewrites", "scripted/fixes"];
    web.step(
        "verdicts",
        "sendWithoutASandbox",
        json!({ "routes": routes }),
    );
    fs::remove_file(broken).unwrap();
    web.step("verdicts", "waitForACheckThatCannotRun", json!({}));
    assert!(dsh.model.requests_for("rewrites").is_empty());

    web.step("verdicts", "mendTheCheckAndReadATie", json!({}));
    web.step("verdicts", "startAnywayAndRankNobody", json!({}));
}
