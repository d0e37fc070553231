//! The HTML in real Chromium. The steps are in `browser.mjs`; screenshots go to `target/screenshots`.

use std::process::Command;

use dshx_testkit::{checkout, tools};

use super::{Desk, samples};
use crate::support::Ran;

#[test]
fn the_page_works_in_chromium() {
    let desk = Desk::new();
    desk.report(&samples::round(), "-o round.html").exits(0);
    desk.report(&samples::round(), "-o round-zh.html --lang zh --theme dark")
        .exits(0);
    desk.report(&samples::mixed_round(), "-o mixed-zh.html --lang zh")
        .exits(0);
    desk.report(&samples::trial(), "-o trial.html").exits(0);
    desk.report(&samples::trial(), "-o trial-zh.html --lang zh")
        .exits(0);
    desk.report(&samples::wide_trial(), "-o arms.html").exits(0);
    desk.report(&samples::wide_trial(), "-o arms.svg").exits(0);
    desk.report(&samples::trial(), "-o trial.svg").exits(0);
    desk.report(&samples::hostile_round(), "-o hostile.html")
        .exits(0);
    desk.report(&samples::long_round(5000), "-o long.html")
        .exits(0);

    let mut node = Command::new("node");
    node.arg(checkout().join("crates/dshx-cli/tests/cli/report/browser.mjs"))
        .arg(desk.folder.path())
        .env("DSHX_NODE_MODULES", tools::node_modules())
        .env("DSHX_SCREENSHOTS", checkout().join("target/screenshots"));
    Ran::from(node.output().expect("this test needs Node.js")).exits(0);
}
