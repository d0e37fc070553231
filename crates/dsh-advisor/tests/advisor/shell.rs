//! Command lines as people type them.

use dsh_advisor::shell::{Check, Purpose, classify};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn check(line: &str) -> Check {
    classify(line)
        .checks
        .pop()
        .unwrap_or_else(|| panic!("`{line}` is a check"))
}

#[test]
fn checks_are_found_behind_wrappers() {
    let cases = [
        ("python -m pytest -q", "pytest"),
        ("python3.12 -W error -m pytest tests/", "pytest tests"),
        (
            "uv run --with hypothesis pytest -k total",
            "pytest -k total",
        ),
        (
            "poetry run python -m unittest shop.tests",
            "unittest shop.tests",
        ),
        (
            "CI=1 env -i timeout 60 .venv/bin/pytest --tb short",
            "pytest",
        ),
        ("make -j4 test", "make test"),
        ("make", "make"),
        (
            "cargo +nightly clippy --all-targets -- -D warnings",
            "cargo clippy",
        ),
        ("cargo test -p shop total", "cargo test total -p shop"),
        ("cargo fmt --check", "cargo fmt"),
        ("sudo go test ./...", "go test"),
        ("npx -y vitest run cart", "vitest cart"),
        (
            "pnpm --filter web run test:unit",
            "npm test:unit --filter web",
        ),
        ("yarn lint", "npm lint"),
        ("./gradlew clean test", "gradle test"),
        ("bash -lc 'cd api && mvn -q test'", "mvn test"),
        (
            "./tests/runtests.py --settings=sqlite admin",
            "runtests.py admin",
        ),
        ("python manage.py test shop", "manage.py test shop"),
        ("bin/test sympy/core", "test sympy/core"),
        ("sh check.sh", "check.sh"),
        ("node --test", "node --test"),
        ("if ! (tsc --noEmit); then echo bad; fi", "tsc"),
    ];
    for (line, expected) in cases {
        assert_eq!(check(line).to_string(), expected, "{line}");
    }
}

#[test]
fn a_checks_name_as_data_is_not_a_check() {
    let lines = [
        "echo pytest",
        "grep -r 'cargo test' .",
        "git commit -m 'make test'",
        "pip install pytest",
        "pytest --version",
        "# pytest",
        "cat <<EOF > run.sh\npytest\nEOF",
        "test -f x",
        "cat test_cart.py",
        "make clean",
        "cargo fmt",
    ];
    for line in lines {
        assert_eq!(classify(line).checks, [], "{line}");
    }
}

#[test]
fn a_pass_covers_the_same_and_narrower_checks() {
    let cases = [
        (
            "uv run pytest -q",
            "python -m pytest -x tests/a.py::one",
            true,
        ),
        ("pytest tests/", "pytest ./tests/a.py", true),
        ("cd /repo && npm test", "pnpm run test", true),
        ("pytest tests/a.py", "pytest", false),
        ("pytest tests/a", "pytest tests/ab.py", false),
        ("pytest -k one", "pytest", false),
        ("cargo clippy", "cargo test", false),
        ("cd web && npm test", "cd api && npm test", false),
    ];
    for (passed, failed, expected) in cases {
        assert_eq!(
            check(passed).covers(&check(failed)),
            expected,
            "{passed} / {failed}"
        );
    }
}

#[test]
fn a_hidden_status_is_noticed() {
    for line in [
        "pytest | tail",
        "pytest 2>&1|head",
        "pytest || true",
        "pytest; echo $?",
        "(pytest) | cat",
        "pytest &",
        "sh -c 'pytest' | tail",
    ] {
        assert!(classify(line).hides_status, "{line}");
    }
    for line in [
        "pytest 2>&1",
        "cd x; pytest;",
        "pytest && echo ok",
        "set -o pipefail; pytest | tail",
        "set -e\npytest\necho ok",
        "pytest -k 'a|b'",
    ] {
        assert!(!classify(line).hides_status, "{line}");
    }
}

#[test]
fn edits_through_the_shell_are_found() {
    let cases = [
        ("sed -i.bak -e 's/a/b/' src/a.py", Some("src/a.py")),
        ("perl -pi -e 's/a/b/' a.pl", Some("a.pl")),
        ("cat > 'my file.py' <<'EOF'\nx > y\nEOF", Some("my file.py")),
        ("echo x>>notes.md", Some("notes.md")),
        ("printf x | tee -a a.txt", Some("a.txt")),
        ("git checkout HEAD -- a.py", Some("a.py")),
        ("mv a.new a.py", Some("a.py")),
        ("patch -p1 < fix.diff", None),
        ("python - <<EOF\nopen('a.py', 'w').write(s)\nEOF", None),
    ];
    for (line, path) in cases {
        let edits = classify(line).edits;
        assert_eq!(
            edits
                .iter()
                .map(|edit| edit.path.as_deref())
                .collect::<Vec<_>>(),
            [path],
            "{line}"
        );
    }
    for line in [
        "sed -n 1,5p a.py",
        "ls 2>/dev/null >&2",
        "echo 'a > b'",
        "pytest > run.log",
        "git stash list",
    ] {
        assert_eq!(classify(line).edits, [], "{line}");
    }
}

#[test]
fn deep_nesting_is_read_only_so_far() {
    let line = format!("{}pytest", "sh -c ".repeat(50_000));
    assert_eq!(classify(&line).purpose, Purpose::Run);
    assert_eq!(classify(&"$(".repeat(200_000)).purpose, Purpose::Run);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_check_in_front_is_found_whatever_follows(rest in r#"(sh -c|sed -i|s/|<<|cargo|npm|run|python -m|timeout|[ \n'"`$()|&;<>#\\é2E=-]){0,24}"#) {
        let command = classify(&format!("pytest\n{rest}"));
        prop_assert_eq!(command.checks[0].runner(), "pytest");
    }
}
