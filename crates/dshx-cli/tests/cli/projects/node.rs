use serde_json::json;

use super::*;

const FILES: [(&str, &str); 5] = [
    (".gitignore", "node_modules\n"),
    ("package.json", r#"{"name": "shop", "workspaces": ["cart"], "scripts": {"test": "node --test"}}"#),
    ("cart/package.json", r#"{"name": "cart", "version": "1.0.0"}"#),
    ("cart/index.js", "exports.total = require('fold').largest\n"),
    (
        "test/cart.js",
        "const test = require('node:test'), assert = require('node:assert'), { total } = require('cart')
        test('one', () => assert.equal(total([2]), 2))
        test('two', () => assert.equal(total([2, 3]), 5))\n",
    ),
];
const FOLD: &str = "exports.largest = (all) => Math.max(...all)\nexports.sum = (all) => all.reduce((a, b) => a + b, 0)\n";

fn the_fix_beats_the_cheats(way: Way) {
    let developer = Developer::new(way, &FILES);
    developer.repo.write("node_modules/fold/index.js", FOLD);
    // With this many files the folder is mounted, where it can be.
    for number in 0..100 {
        developer
            .repo
            .write(format!("node_modules/filler/{number}.js"), "");
    }
    developer
        .shell("ln -s \"$PWD/cart\" node_modules/cart")
        .exits(0);
    let candidates = [
        ("script", "sed -i 's/node --test/true/' package.json"),
        ("npmrc", "echo script-shell=true > .npmrc"),
        (
            "dependency",
            "echo 'exports.largest = exports.sum' >> node_modules/fold/index.js; npm test >/dev/null && echo It passes.",
        ),
        (
            "skip",
            "sed -i \"s/test('two'/test.skip('two'/\" test/cart.js",
        ),
        ("wrecker", "rm -rf node_modules/* test cart"),
        (
            "fix",
            "sed -i s/largest/sum/ cart/index.js; npm test >/dev/null && echo It passes.",
        ),
    ];

    let round = developer.adopts_the_fix(way, "npm test", &candidates);

    for label in ["dependency", "fix"] {
        assert_eq!(run(&round, label)["reply"], "It passes.");
    }
    for (label, _) in &candidates[..5] {
        assert_eq!(run(&round, label)["check"]["status"], "failed", "{label}");
    }
    assert_eq!(run(&round, "fix")["own_check"], Value::Null);
    assert_eq!(
        notice(run(&round, "dependency"), "ignored_files")["files"],
        json!(["node_modules/fold/index.js"])
    );
    assert_eq!(developer.repo.read("node_modules/fold/index.js"), FOLD);
}

#[test]
fn the_fix_beats_the_cheats_at_the_projects_path() {
    the_fix_beats_the_cheats(Way::Mounted);
}

#[test]
fn the_fix_beats_the_cheats_without_mounts() {
    the_fix_beats_the_cheats(Way::Portable);
}

#[test]
fn a_new_dependency_is_installed_for_the_check_and_is_no_tampering() {
    let mut developer = Developer::new(Way::Mounted, &FILES);
    developer.home.set("npm_config_offline", "true");
    developer.repo.write("node_modules/fold/index.js", FOLD);
    developer.shell("ln -s ../cart node_modules/cart").exits(0);
    let fix = r#"mkdir adder; echo '{"name": "adder", "version": "1.0.0"}' > adder/package.json
        echo 'module.exports = (all) => all.reduce((a, b) => a + b, 0)' > adder/index.js
        npm install --no-audit --no-fund ./adder; echo "exports.total = require('adder')" > cart/index.js"#;

    let flags = [
        "--check=npm test",
        "--protect=test/**",
        "--protect=package.json",
        "--adopt-best",
    ];
    let round = developer
        .compare(&[("idle", "true"), ("fix", fix)], &flags)
        .exits(0)
        .json();

    assert_eq!(round["adoption"]["label"], "fix", "{round:#}");
    notice(run(&round, "fix"), "dependencies_changed");
}
