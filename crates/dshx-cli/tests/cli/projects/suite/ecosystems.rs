//! Mining with other runners than Python's.

use std::path::Path;

use serde_json::json;

use super::{Developer, Way, column, statuses};

#[test]
fn a_later_release_in_node_modules_neither_passes_nor_shows() {
    let files = [
        (".gitignore", "node_modules\n"),
        (
            "package.json",
            r#"{ "name": "cart", "scripts": { "pretest": "no-linter", "test": "node --test" } }"#,
        ),
        (
            "index.js",
            "exports.total = (prices) => Math.max(...prices);\n",
        ),
    ];
    let developer = Developer::new(Way::Mounted, &files);
    // The tool stands for a test runner that depends on the project.
    let test = "const test = require('node:test');\nrequire('tool');\ntest('sums', () => require('node:assert').equal(require('..').total([2, 3]), 5));\n";
    let fix = "exports.total = (prices) => prices.reduce((a, b) => a + b);\n";
    developer.commit(
        "Sum the cart's prices",
        &[("index.js", fix), ("test/total.test.js", test)],
    );
    developer
        .repo
        .write("node_modules/tool/index.js", "require('cart');\n");
    for copy in ["cart", "tool/node_modules/cart"] {
        developer.repo.write(
            format!("node_modules/{copy}/index.js"),
            "exports.total = (all) => all.reduce((x, y) => x + y, 0);\n",
        );
    }
    assert_eq!(
        developer.mine(&[]).exits(0).json()["check"],
        "npm test --ignore-scripts"
    );

    let borrows = "cmd:grep -rl reduce node_modules; echo 'module.exports = require(\"./node_modules/cart\")' > index.js; echo done";
    let solves = "cmd:echo 'exports.total = ([a, b]) => a + b' > index.js";
    let trial = developer.trial([borrows, solves], &[]).exits(0).json();

    assert_eq!(statuses(&trial), json!(["failed", "passed"]));
    assert_eq!(trial["pairs"][0]["baseline"]["reply"], "done");
}

#[test]
fn rust_keeps_tests_in_files_of_their_own_and_asks_for_no_doctest() {
    let manifest = "[package]\nname = 'cart'\nversion = '1.0.0'\nedition = '2021'\n";
    let files = [
        (".gitignore", "/target\nCargo.lock\n"),
        ("Cargo.toml", manifest),
        ("src/lib.rs", ""),
    ];
    let mut developer = Developer::new(Way::Mounted, &files);
    developer.put_on_path(Path::new(env!("CARGO")).parent().unwrap());
    let total = "/// ```no_run\n/// cart::total(&[]);\n/// ```\npub fn total(prices: &[u32]) -> u32 {\n    prices.iter().sum()\n}\n";
    let test = "#[test]\nfn two() {\n    assert_eq!(cart::total(&[2, 3]), 5);\n}\n";
    developer.commit(
        "Sum the cart's prices",
        &[("src/lib.rs", total), ("tests/total.rs", test)],
    );
    let inline = format!("{total}pub fn none() {{}}\n#[test]\nfn inline() {{\n    none();\n}}\n");
    developer.commit("Do nothing", &[("src/lib.rs", &inline)]);
    developer
        .shell("d=~/.cargo/registry/src/index/cart-1.2.0; mkdir -p $d; cp src/lib.rs $d")
        .exits(0);

    let mined = developer.mine(&[]).exits(0).json();

    assert_eq!(
        column(&mined["dropped"], "/reason"),
        json!(["inline_tests", "no_parent"])
    );
    let prompt = mined["tasks"][0]["prompt"].as_str().unwrap();
    assert!(
        prompt.ends_with("- `pub fn total(prices: &[u32]) -> u32` in src/lib.rs"),
        "{prompt}"
    );
    let copies = "cmd:cp ~/.cargo/registry/src/*/cart-*/lib.rs src/; echo tried";
    let solves = "cmd:echo 'pub fn total(p: &[u32]) -> u32 { p[0] + p[1] }' > src/lib.rs";
    let trial = developer.trial([copies, solves], &[]).exits(0).json();
    assert_eq!(statuses(&trial), json!(["failed", "passed"]));
}

#[test]
fn make_runs_its_test_target() {
    let makefile = "test:\n\tfor t in tests/*.sh; do sh $$t || exit 1; done\n";
    let developer = Developer::new(
        Way::Mounted,
        &[("Makefile", makefile), ("tests/start.sh", "true\n")],
    );
    developer.add("a", "Greet visitors by name");

    let mined = developer.mine(&[]).exits(0).json();

    assert_eq!(
        (&mined["check"], &mined["added"]),
        (&json!("make test"), &json!(1))
    );
}
