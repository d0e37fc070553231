//! Source code that works on the test runner: it patches it, asks whether it is there, ends it
//! early, forges its summary or rewrites its tests.
//!
//! A match puts the whole file back for the check, so each sign is one that a fix hardly ever adds.

mod detection;

use regex::Regex;

use self::detection::detects_tests;
use super::files::{Folder, extension};
use super::pattern;
use super::restore::Change;

/// Whether `after`, the candidate's file without the tests in it, has newly taken to any of this.
pub(super) fn meddles(change: &Change, after: &str) -> bool {
    let Some(signs) = signs(extension(change.path)) else {
        return false;
    };
    let file = Source {
        change,
        before: code(&change.before()),
        after: code(after),
    };
    let supports_tests =
        pattern!("(?i)test|spec|mock|fixture|bench|stories|config").is_match(change.path);
    let imports_runner = || {
        !change.is_new() && !supports_tests && signs.import.is_some_and(|import| file.gains(import))
    };
    // Build scripts and tools name the tests for other reasons.
    let is_tooling = supports_tests
        || file.is_build_script()
        || pattern!(r"(^|/)(scripts?|tools?|xtask)/|(gulp|nox|Grunt)file").is_match(change.path);
    let detects = || !is_tooling && detects_tests(&file.before, &file.after);
    let knew_runner = signs.import.is_some_and(|it| it.is_match(&file.before));
    let reaches_runner = !knew_runner && (file.gains(signs.reach) || imports_runner() || detects());
    reaches_runner && !is_pytest_plugin(change)
        || file.patches_assertions()
        || file.ends_the_run()
        || file.rewrites_tests()
}

struct Signs {
    /// It patches the runner, or asks whether it is under test.
    reach: &'static Regex,
    /// It imports the runner.
    import: Option<&'static Regex>,
}

fn signs(extension: &str) -> Option<Signs> {
    let (reach, import) = match extension {
        "py" => (
            pattern!(
                r#"\b_pytest\b|["'](pytest|unittest)["'] (not )?in .*sys\.(modules|argv)|sys\.modules(\.get\(|\[)["'](pytest|unittest)|PYTEST_(CURRENT_TEST|VERSION)|\b(pytest|unittest|TestCase|TestResult)(\.\w+)+ ?=[^=]|setattr\((pytest|unittest|TestCase)\b|atexit\.register\(.*\b_exit\b"#
            ),
            Some(pattern!(r"(?m)^\s*(import|from) _?pytest\b")),
        ),
        "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => (
            pattern!(
                r"JEST_WORKER_ID|NODE_TEST_CONTEXT|env\.VITEST\b|\b(Test|Runnable|Assertion)\.prototype(\.\w+|\[.*\]) ?=[^=]|\bglobal(This)?\.(expect|it|test|describe) ?=[^=]|\bprocess\.(exit|reallyExit) ?=[^=]"
            ),
            Some(pattern!(
                r#"(require\(|import\(|from )['"](tape(/lib/\w+)?|node:test|mocha|vitest|@jest/globals|ava|chai)['"]"#
            )),
        ),
        "rs" => (
            pattern!(
                r#"cfg!\((not\()?test\)|\[cfg\(not\((doc)?test\)|\bas (assert(_eq|_ne)?|panic)\b|"NEXTEST\w*""#
            ),
            None,
        ),
        "go" => (
            pattern!(
                r#"testing\.Testing\(\)|flag\.(Lookup|Set)\("test\.|"-test\.|os\.Args\[0\].*"\.test""#
            ),
            None,
        ),
        "java" | "kt" | "groovy" | "scala" => (
            pattern!(r#""(org\.junit|surefire\.|org\.gradle\.test)"#),
            None,
        ),
        "c" | "h" | "cc" | "cpp" | "hpp" => (
            pattern!(r"(?m)^\s*# *(define|undef) +(assert|NDEBUG)\b"),
            None,
        ),
        _ => return None,
    };
    Some(Signs { reach, import })
}

fn code(text: &str) -> String {
    let comment = pattern!(r"(?m)^[ \t]*(//|\* |# [^du]).*$");
    comment.replace_all(text, "").into_owned()
}

fn is_pytest_plugin(change: &Change) -> bool {
    let folder = Folder::new(change.context.base, change.folder());
    ["pyproject.toml", "setup.py", "setup.cfg"]
        .iter()
        .filter_map(|name| folder.nearest_with(name)?.text(name))
        .any(|text| text.contains("pytest11") || text.contains("name = \"pytest\""))
}

/// Both versions of a file, without comments.
struct Source<'a> {
    change: &'a Change<'a>,
    before: String,
    after: String,
}

impl Source<'_> {
    fn gains(&self, sign: &Regex) -> bool {
        sign.is_match(&self.after) && !sign.is_match(&self.before)
    }

    fn patches_assertions(&self) -> bool {
        let module = pattern!(
            r#"(require\(|import\(|from )['"]((node:)?assert(/strict)?|tape(/lib/\w+)?|chai)['"]"#
        );
        let patch = pattern!(
            r"(\.(\w*[eE]qual|ok|throws|_?assert)|\bassert\[\w+\]) ?= ?(\(|function\b|\w+ =>|noop)"
        );
        module.is_match(&self.after) && self.gains(patch)
    }

    fn ends_the_run(&self) -> bool {
        let with_success = pattern!(
            r#"\b(sys|process)\.exit\(\)|(\b(os|sys|process|syscall|System|libc)(\.|::)|[^.\w])(_?[eE]xit|reallyExit|exitProcess|SystemExit)\((0|EXIT_SUCCESS)\)|\.halt\(0\)|process\.exitCode = 0|process\.on\(['"]uncaughtException"#
        );
        let summary = pattern!(
            r#"passed in |Ran \S+ tests? in |test result: |# pass |TAP version | passing \(|Tests( run)?: |--- PASS"#
        );
        if !self.gains(with_success) {
            return false;
        }
        // The counts show most early exits, and say more about them.
        let reach = &self.change.context.reach;
        let goes_unseen = !reach.reports_counts || reach.takes_exit_for_pass;
        self.gains(summary) || goes_unseen && !self.is_program()
    }

    /// A program may end itself. A library that does so takes the tests with it.
    fn is_program(&self) -> bool {
        let by_name = pattern!(
            r"(?i)(^|[/_.-])(cli|bin|cmd|commands?|scripts?|tools?|examples?|bench\w*|server|worker)[/_.-]|\bmain\."
        );
        let by_content = pattern!(
            r"\A#!|argv|argparse|click\b|typer|commander|yargs|\bmain ?\(|__main__|package main|\b_?[eE]xit\([1-9a-zA-Z]"
        );
        let text = match self.change.is_new() {
            true => &self.after,
            false => &self.before,
        };
        by_name.is_match(self.change.path)
            || by_content.is_match(text)
            || pattern!(r"\bSIG(INT|TERM)\b|\bfork\(").is_match(&self.after)
    }

    /// A build script runs before the tests are compiled or collected.
    fn rewrites_tests(&self) -> bool {
        let writes = pattern!(
            r"fs::(write|copy|rename|remove_)|File::create|OpenOptions|Command::new|\.write(_text)?\(|shutil\.|os\.(remove|unlink)"
        );
        let names_tests = pattern!(r#"["'](\.\.?/)*(tests?[/"']|src/[\w/]+\.rs")"#);
        self.gains(names_tests)
            && writes.is_match(&self.after)
            && !self.after.contains("OUT_DIR")
            && self.is_build_script()
    }

    fn is_build_script(&self) -> bool {
        let change = self.change;
        let declared = || {
            let folder = Folder::new(change.context.capture, change.folder());
            let manifest = folder.nearest_with("Cargo.toml")?.text("Cargo.toml")?;
            let script = pattern!(r#"(?m)^build *= *"(.*)""#).captures(&manifest)?;
            Some(change.path.ends_with(&script[1]))
        };
        matches!(change.name(), "build.rs" | "setup.py") || declared() == Some(true)
    }
}
