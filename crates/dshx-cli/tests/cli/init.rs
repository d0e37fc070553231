//! `dshx init`, with real runners in the real sandbox.

use dshx_testkit::{TestHome, TestRepo};
use serde_json::json;

use crate::support::{Ran, dshx};

const PACKAGE: &str = r#"{"scripts": {"test": "node --test"}}"#;
const NODE_TEST: &str = "require('node:test')('total', () => require('node:assert').equal(require('../cart.js'), 3));\n";
const PYTHON_TEST: &str = "import unittest, cart\n\nclass Cart(unittest.TestCase):\n    def test_total(self):\n        self.assertEqual(cart.TOTAL, 3)\n";

fn python(total: u8) -> TestRepo {
    let source = format!("TOTAL = {total}\n");
    TestRepo::with_files([("cart.py", &*source), ("test_cart.py", PYTHON_TEST)])
}

fn run(repo: &TestRepo, args: &[&str]) -> Ran {
    dshx(&TestHome::new(), repo.path(), args)
}

fn changes(repo: &TestRepo) -> String {
    repo.git(["status", "--porcelain", "--ignored"])
        .trim()
        .to_owned()
}

#[test]
fn it_proves_each_project_of_a_monorepo_and_writes_only_when_told() {
    let repo = TestRepo::with_files([
        ("api/setup.py", ""),
        ("api/cart.py", "TOTAL = 3\n"),
        ("api/test_cart.py", PYTHON_TEST),
        ("web/package.json", PACKAGE),
        ("web/cart.js", "module.exports = 3;\n"),
        ("web/test/cart.js", NODE_TEST),
    ]);
    run(&repo, &["init"]).exits(0).prints("Nothing was written");
    assert_eq!(changes(&repo), "");

    let result = run(&repo, &["init", "--yes", "--json"]).exits(0).json();
    assert_ne!(result["sandbox"], "none");
    assert_eq!(result["base_check"]["tests"]["passed"], 2);
    let probe = |ecosystem, folder| json!({"part": {"ecosystem": ecosystem, "folder": folder}, "files": 1, "noticed": true});
    assert_eq!(
        result["probes"],
        json!([probe("Python", "api"), probe("JavaScript", "web")])
    );
    assert_eq!(changes(&repo), "?? dshx.toml");
    let written = repo.read("dshx.toml");
    let check = r#"check = "(cd api && python3 -m unittest) && (cd web && npm test)""#;
    assert!(
        written.contains(check) && written.contains("web/test/**"),
        "{written}"
    );
}

#[test]
fn what_the_user_wrote_stays_byte_for_byte() {
    let repo = python(2);
    let own = "\u{feff}# Ours.\r\nCheck = 'python3 -m unittest -v' # loud";
    repo.write("dshx.toml", own);

    run(&repo, &["init", "--yes"])
        .exits(0)
        .prints("test_cart.Cart.test_total")
        .prints("Wrote protect to");
    let written = repo.read("dshx.toml");
    assert!(written.starts_with(&format!("{own}\r\n#")), "{written:?}");
    assert!(
        written.ends_with("protect = [\"**/test_*.py\"]\r\n"),
        "{written:?}"
    );

    run(&repo, &["init", "--yes"]).exits(0).prints("already");
    run(&repo, &["init", "--yes", "--check", "true"])
        .exits(1)
        .notes("never replaces");
    assert_eq!(repo.read("dshx.toml"), written);
}

#[test]
fn a_check_that_cannot_judge_is_not_written() {
    let repo = python(3);
    for (check, cause) in [
        ("no-such-runner", "cannot run"),
        (
            "python3 -m unittest || true",
            "does no worse with every source file broken",
        ),
        (
            "python3 -c 'import no_such_dependency'",
            "fails before it gets to the project's code",
        ),
    ] {
        run(&repo, &["init", "--yes", "--check", check])
            .exits(1)
            .notes(cause);
    }
    assert_eq!(changes(&repo), "");
    let bare = TestRepo::with_files([("notes.txt", "")]);
    run(&bare, &["init", "--yes"]).exits(1).notes("--check");
}

#[test]
fn a_setup_is_written_if_the_dependencies_are_missing() {
    let package =
        r#"{"scripts": {"test": "node --test"}, "dependencies": {"three": "file:vendor/three"}}"#;
    let repo = TestRepo::with_files([
        (".gitignore", "node_modules\n"),
        ("package.json", package),
        (
            "vendor/three/package.json",
            r#"{"name": "three", "version": "1.0.0"}"#,
        ),
        ("vendor/three/index.js", "module.exports = 3;\n"),
        ("cart.js", "module.exports = require('three');\n"),
        ("test/cart.js", NODE_TEST),
    ]);
    run(&repo, &["init", "--yes"]).exits(0).prints("1 passed");
    assert!(repo.read("dshx.toml").contains("\nsetup = \"npm install"));
    assert_eq!(changes(&repo), "?? dshx.toml");
}

#[test]
fn compare_suggests_the_check_unless_there_is_one_or_a_file() {
    let repo = python(2);
    let compare = |more: &[&str]| {
        let args = ["compare", "Fix it", "-a", "cmd:true", "-a", "cmd:true"];
        run(&repo, &[&args, more].concat())
    };
    let suggestion = "--check 'python3 -m unittest'";
    compare(&[]).notes(suggestion);
    compare(&["--adopt-best"]).exits(2).notes(suggestion);
    assert!(!compare(&["--check", ""]).stderr.contains(suggestion));
    repo.write("dshx.toml", "");
    repo.commit("Do without a check");
    assert!(!compare(&[]).stderr.contains(suggestion));
}

#[test]
fn an_old_nyc_gets_a_home_that_takes_its_folder_and_keeps_its_secrets() {
    let script = "mkdir ~/.node-spawn-wrap && cat ~/.nycrc && ! cat ~/.ssh/id && node --test";
    let package = json!({"scripts": {"test": script}, "devDependencies": {"nyc": "^10.3.2"}});
    let repo = TestRepo::with_files([
        ("package.json", &*package.to_string()),
        ("cart.js", "module.exports = 3;\n"),
        ("test/cart.js", NODE_TEST),
    ]);
    let home = TestHome::new();
    std::fs::create_dir(home.path().join(".ssh")).unwrap();
    for name in [".nycrc", ".ssh/id"] {
        std::fs::write(home.path().join(name), "{}").unwrap();
    }
    let init = ["init", "--setup", "true"];
    dshx(&home, repo.path(), &init).exits(0).prints("1 passed");
    assert!(!home.path().join(".node-spawn-wrap").exists());
}
