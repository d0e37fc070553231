//! Tests, linters, type checkers and builds, as people type them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::launch::{Launch, file_name};

/// A run of a check, reduced to what decides which tests it covers.
///
/// `uv run pytest -q tests` and `python -m pytest tests/ -x` are the same check.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Check {
    runner: String,
    /// Files, packages or tests. None means all.
    targets: Vec<String>,
    /// Options that narrow the run, such as `-k parse`.
    filters: Vec<String>,
    /// Where a `cd` led first.
    folder: Option<String>,
}

impl Check {
    /// The program and its subcommand, such as `pytest` or `cargo clippy`.
    pub fn runner(&self) -> &str {
        &self.runner
    }

    /// Whether a pass of this check shows that `other` passes too.
    pub fn covers(&self, other: &Check) -> bool {
        let contains = |outer: &String, inner: &String| {
            inner
                .strip_prefix(outer.as_str())
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', ':', '.']))
        };
        let same_place = match (&self.folder, &other.folder) {
            // Agents often `cd` to the absolute path of where they already are.
            (Some(folder), None) | (None, Some(folder)) => folder.starts_with('/'),
            (mine, theirs) => mine == theirs,
        };
        let has_targets = self.targets.is_empty()
            || !other.targets.is_empty()
                && other
                    .targets
                    .iter()
                    .all(|inner| self.targets.iter().any(|outer| contains(outer, inner)));
        self.runner == other.runner
            && same_place
            && has_targets
            && self
                .filters
                .iter()
                .all(|filter| other.filters.contains(filter))
    }

    pub(super) fn of(launch: Launch<'_>, folder: Option<&str>) -> Option<Self> {
        let (runner, args) = runner(launch)?;
        if launch.has(&[
            "--help",
            "-h",
            "--version",
            "--collect-only",
            "--co",
            "--list",
            "--no-run",
        ]) {
            return None;
        }
        let mut check = Check {
            runner,
            targets: Vec::new(),
            filters: Vec::new(),
            folder: folder.map(str::to_owned),
        };
        // Options before a subcommand narrow too: `pnpm --filter web test`.
        let leading = launch.args.len() - args.len();
        let mut words = launch.args.iter().enumerate().take(MAX_ARGUMENTS);
        while let Some((at, word)) = words.next() {
            let (option, joined) = word
                .split_once('=')
                .map_or((word.as_str(), None), |(option, value)| {
                    (option, Some(value))
                });
            let mut value = || {
                joined
                    .or_else(|| words.next().map(|(_, value)| value.as_str()))
                    .unwrap_or_default()
            };
            match option {
                "--test" if launch.program == "node" => {}
                "-k" | "-m" | "-t" | "-g" | "-p" | "-C" | "-run" | "-Dtest" | "--grep"
                | "--filter" | "--package" | "--prefix" | "--test" | "--tests" | "--ignore"
                | "--deselect" | "--skip" | "--exclude" => {
                    check.filters.push(format!("{option} {}", value()));
                }
                "--lib" | "--doc" | "--lf" | "--last-failed" => check.filters.push(word.clone()),
                "--tb" | "--color" | "--reporter" | "--settings" | "-W" | "-D" | "-o" => {
                    _ = value()
                }
                _ if at < leading || word.starts_with('-') || word.parse::<u32>().is_ok() => {}
                _ => {
                    let target = word.trim_start_matches("./").trim_end_matches(['/', '.']);
                    check
                        .targets
                        .extend((!target.is_empty()).then(|| target.to_owned()));
                }
            }
        }
        check.targets.sort();
        Some(check)
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.runner)?;
        self.targets
            .iter()
            .chain(&self.filters)
            .try_for_each(|word| write!(f, " {word}"))
    }
}

/// Keeps a check small, and comparing two of them quick.
const MAX_ARGUMENTS: usize = 64;

fn runner(launch: Launch<'_>) -> Option<(String, &[String])> {
    let Launch { program, args } = launch;
    let named = |sub: Launch<'_>| format!("{program} {}", sub.program);
    match program {
        "py.test" => Some(("pytest".into(), args)),
        "pytest" | "unittest" | "nosetests" | "tox" | "nox" | "mypy" | "pyright" | "flake8"
        | "pylint" | "jest" | "mocha" | "tsc" | "eslint" | "rspec" | "rubocop" | "phpunit"
        | "ctest" | "shellcheck" | "bats" | "golangci-lint" => Some((program.into(), args)),
        "vitest" => Some((
            program.into(),
            launch
                .subcommand()
                .filter(|sub| sub.program == "run")
                .map_or(args, |sub| sub.args),
        )),
        "npm" | "pnpm" | "yarn" | "bun" => {
            let mut sub = launch.subcommand()?;
            if sub.program == "run" {
                sub = sub.subcommand()?;
            }
            match sub.program {
                "t" => Some(("npm test".into(), sub.args)),
                "jest" | "vitest" | "tsc" | "eslint" | "mocha" => runner(sub),
                // Each package manager runs the same script of package.json.
                script => is_check_task(script).then(|| (format!("npm {script}"), sub.args)),
            }
        }
        "make" | "gmake" | "just" | "rake" | "mvn" | "mvnw" | "gradle" | "gradlew" => {
            let is_default_build = program.ends_with("make")
                && launch.operands().all(|word| word.parse::<u32>().is_ok());
            match args
                .iter()
                .position(|task| is_check_task(task.trim_start_matches(':')))
            {
                Some(at) => Some((
                    format!("{} {}", program.trim_end_matches('w'), args[at]),
                    &args[at + 1..],
                )),
                None => is_default_build.then(|| ("make".into(), args)),
            }
        }
        "cargo" | "go" | "dotnet" | "deno" | "swift" | "mix" | "zig" | "bazel" | "ruff"
        | "biome" | "playwright" | "flutter" | "dart" | "manage.py" | "django" => {
            let sub = launch.subcommand()?;
            match sub.program {
                "nextest" => Some((named(sub), sub.subcommand()?.args)),
                "fmt" | "format" => sub.has(&["--check"]).then(|| (named(sub), sub.args)),
                task => (matches!(task, "clippy" | "vet" | "analyze") || is_check_task(task))
                    .then(|| (named(sub), sub.args)),
            }
        }
        "node" if launch.has(&["--test"]) => {
            let at = args.iter().position(|arg| arg == "--test")?;
            Some(("node --test".into(), &args[at + 1..]))
        }
        _ if launch.is_interpreter() && !launch.has(&["-c", "-e", "-"]) => {
            let script = launch.subcommand()?;
            let script = Launch {
                program: file_name(script.program),
                ..script
            };
            if script.is_interpreter() {
                None
            } else {
                runner(script)
            }
        }
        // The shell's own `test -f x`, as opposed to SymPy's `bin/test`.
        "test"
            if args.is_empty()
                || args.iter().any(|arg| {
                    matches!(
                        arg.as_str(),
                        "-f" | "-d"
                            | "-e"
                            | "-n"
                            | "-z"
                            | "-s"
                            | "-x"
                            | "="
                            | "!="
                            | "-eq"
                            | "-ne"
                            | "-gt"
                            | "-lt"
                    )
                }) =>
        {
            None
        }
        _ => is_check_script(program).then(|| (program.into(), args)),
    }
}

fn is_check_task(task: &str) -> bool {
    let head = task.split([':', '-', '_']).next().unwrap_or(task);
    matches!(
        head,
        "test" | "tests" | "check" | "lint" | "build" | "typecheck" | "type" | "verify" | "compile"
    )
}

/// `runtests.py`, `check.sh`, `test_parser.py`, `cart.test.js`.
fn is_check_script(name: &str) -> bool {
    name.split(['.', '_', '-'])
        .any(|part| matches!(part, "test" | "tests" | "runtests" | "check" | "lint"))
}
