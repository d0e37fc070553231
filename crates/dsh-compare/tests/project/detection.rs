//! Finding a project's check, and the code that it should see.

use dsh_compare::project::{broken_sources, detect};

use crate::support::*;

const NPM_PACKAGE: &str = r#"{"scripts": {"test": "jest"}, "devDependencies": {"jest": "29"}}"#;
const TEST: &str = "def test_total(): ...\n";

#[test]
fn each_ecosystem_gets_its_usual_check_and_tests() {
    for (project, check, tests) in [
        (&PYTHON, "python3 -m pytest", "tests/**"),
        (&JAVASCRIPT, "npm test", "test/**"),
        (&RUST, "cargo test --no-fail-fast", "tests/**"),
        (&GO, "go test -v ./...", "**/*_test.go"),
        (&MAVEN, "mvn -B test", "src/test/**"),
        (
            &GRADLE,
            "./gradlew cleanTest test --no-build-cache --no-daemon",
            "src/test/**",
        ),
        (&MAKE, "make test", "tests/**"),
    ] {
        let found = detect(&Commit::of(project.files), "").unwrap();
        assert_eq!((&*found.check, found.tests), (check, vec![tests.into()]));
    }
    assert_eq!(detect(&Commit::of(&[("README.md", "")]), ""), None);
}

#[test]
fn managers_workspaces_and_monorepos_are_followed() {
    let cases: &[(Listing, &str)] = &[
        (
            &[("uv.lock", ""), ("tests/test_a.py", TEST)],
            "uv run pytest",
        ),
        (
            &[
                ("uv.lock", ""),
                (".venv/pyvenv.cfg", ""),
                ("tests/test_a.py", TEST),
            ],
            ".venv/bin/python -m pytest",
        ),
        (
            &[("tests/test_a.py", "class A(TestCase): ...")],
            "python3 -m unittest discover -s tests",
        ),
        (
            &[
                ("package.json", "{}"),
                ("pnpm-workspace.yaml", ""),
                ("packages/a/package.json", NPM_PACKAGE),
            ],
            "pnpm -r test",
        ),
        (
            &[
                ("Cargo.toml", "[workspace]\nmembers = [\"a\"]"),
                ("a/Cargo.toml", ""),
            ],
            "cargo test --workspace --no-fail-fast",
        ),
        (
            &[("go.work", "use (\n\t./a\n\t./b\n)\n")],
            "go test -v ./a/... ./b/...",
        ),
        (
            &[
                ("go.mod", ""),
                ("web/package.json", NPM_PACKAGE),
                ("docs/package.json", NPM_PACKAGE),
            ],
            "go test -v ./... && (cd web && npm test)",
        ),
        (
            &[
                ("apps/my api/Cargo.toml", ""),
                ("apps/web/package.json", NPM_PACKAGE),
            ],
            "(cd 'apps/my api' && cargo test --no-fail-fast) && (cd apps/web && npm test)",
        ),
    ];
    for (files, check) in cases {
        assert_eq!(detect(&Commit::of(files), "").unwrap().check, *check);
    }
}

#[test]
fn only_the_product_is_broken() {
    for (project, expected) in [
        (
            &PYTHON,
            &[
                "src/cart/__init__.py",
                "src/cart/cli.py",
                "src/cart/testing.py",
            ][..],
        ),
        (&JAVASCRIPT, &["bin/cart.js", "lib/cart.js"]),
        (&RUST, &["src/lib.rs"]),
        (&GO, &["cart.go"]),
        (&GRADLE, &["src/main/java/Cart.java"]),
        (&MAKE, &["cart.c", "cart.h"]),
    ] {
        let broken = broken_sources(&Commit::of(project.files), project.check, "", None);
        let paths: Vec<_> = broken.iter().map(|(path, _)| path).collect();
        assert_eq!(paths, expected);
    }
}

#[test]
#[cfg(unix)]
fn pip_installs_a_new_dependency_where_the_lock_file_s_tool_is_missing() {
    use std::os::unix::fs::symlink;

    let capture = Commit::of(&[("pyproject.toml", ""), ("uv.lock", "")]);
    let changed = ["pyproject.toml".to_owned()];
    let update = dsh_compare::project::update_command(&capture, &changed, "").unwrap();
    let arguments_with = |program: &str| {
        let bin = tempfile::tempdir().unwrap();
        symlink("/bin/echo", bin.path().join(program)).unwrap();
        let mut shell = std::process::Command::new("/bin/sh");
        let ran = shell.args(["-c", &update]).env("PATH", bin.path()).output();
        String::from_utf8(ran.unwrap().stdout).unwrap()
    };
    assert_eq!(arguments_with("uv"), "sync --inexact\n");
    assert_eq!(arguments_with("python3"), "-m pip install -e .\n");
}
