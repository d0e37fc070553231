//! Gradle. It prints counts only when a test fails, so they usually come from its JUnit XML.

use super::{Ecosystem, Usual};
use crate::project::files::Folder;
use crate::project::junit::is_no_test;
use crate::project::merge::{self, squeeze};
use crate::project::output::{Counter, Tally, number};
use crate::project::pattern;
use crate::project::reach::{Command, Follower};
use crate::project::restore::{Change, Role};

pub(super) struct Gradle;

const MANIFESTS: [&str; 4] = [
    "build.gradle",
    "build.gradle.kts",
    "settings.gradle",
    "settings.gradle.kts",
];

impl Ecosystem for Gradle {
    fn name(&self) -> &'static str {
        "Gradle"
    }

    fn is_manifest(&self, name: &str) -> bool {
        MANIFESTS.contains(&name)
    }

    fn role(&self, change: &Change) -> Option<Role> {
        let name = change.name();
        let tests = pattern!(r"(^|/)src/(test\w*|\w+Test)/(java|kotlin|groovy|scala|resources)/");
        let in_build_logic = pattern!(r"(^|/)(buildSrc|build-logic)/").is_match(change.path);
        Some(
            if pattern!(r"(^|/)(gradlew(\.bat)?|gradle/wrapper/.*)$").is_match(change.path) {
                Role::Setting
            } else if name.ends_with(".gradle") || name.ends_with(".gradle.kts") {
                script(change)
            } else if name == "gradle.properties" {
                let (before, after) = (change.before(), change.after());
                let (before, after): (Vec<_>, Vec<_>) =
                    (before.lines().collect(), after.lines().collect());
                let is_setting = |line: &str| {
                    let key = line.split('=').next().unwrap_or("");
                    pattern!("(?i)test|junit|skip|dry").is_match(key)
                        && !pattern!("(?i)version|^#").is_match(key)
                };
                Role::Manifest(merge::sections(&before, &after, is_setting, squeeze))
            } else if name.ends_with(".versions.toml") || name == "gradle.lockfile" {
                Role::Dependencies
            } else if tests.is_match(change.path) {
                Role::Test
            } else if in_build_logic && change.adds(about_tests()) {
                Role::Setting
            } else {
                return None;
            },
        )
    }

    fn follow(&self, command: &Command, follower: &mut Follower) {
        if matches!(command.program(), "gradle" | "gradlew") {
            for file in command.values(&["-I", "--init-script"]) {
                follower.setting(command, file);
            }
        }
    }

    fn counter(&self) -> Option<Box<dyn Counter>> {
        Some(Box::<Counts>::default())
    }

    fn cannot_run(&self, line: &str) -> bool {
        pattern!(
            r"^Task '.*' not found in |does not contain a Gradle build|^Unknown command-line option|No tests found for given includes|GradleWrapperMain|Unable to access jarfile .*gradle-wrapper|^Gradle requires JVM|Cannot find a Java installation"
        )
        .is_match(line)
    }

    fn detect(&self, folder: &Folder) -> Option<Usual> {
        // A project with both builds has one set of tests.
        let is_gradle = MANIFESTS.iter().any(|name| folder.has(name)) && !folder.has("pom.xml");
        let program = if folder.has("gradlew") {
            "./gradlew"
        } else {
            "gradle"
        };
        is_gradle.then(|| Usual {
            // An up-to-date or cached `test` task runs nothing, and so counts nothing.
            check: format!("{program} cleanTest test --no-build-cache --no-daemon"),
            setup: None,
            tests: &["src/test/**", "**/src/test/**", "**/src/*Test/**"],
        })
    }

    fn is_litter(&self, name: &str) -> bool {
        matches!(name, ".gradle" | ".kotlin")
    }
}

fn about_tests() -> &'static regex::Regex {
    pattern!(
        r"\b[tT]est(ing|s)?\b|\w+Test\w*\b|\b(enabled|isEnabled|onlyIf|ignoreFailures|startParameter|taskGraph|exit|exitProcess)\b|apply\W+from"
    )
}

fn script(change: &Change) -> Role {
    let (before, after) = (change.before(), change.after());
    let declares_dependency = pattern!(
        r#"(?m)^\s*\w*([iI]mplementation|[aA]pi|[cC]ompile(Only)?|[rR]untime(Only)?|[pP]rocessor|classpath|kapt|ksp)[ (].*$"#
    );
    let dependencies = |text| -> Vec<_> {
        declares_dependency
            .find_iter(text)
            .map(|line| line.as_str())
            .collect()
    };
    let dependencies_changed = dependencies(&before) != dependencies(&after);
    if change.is_new() && !change.context.base_index.has_folder(change.folder()) {
        return Role::Dependencies;
    }
    let essence = |statement: &str| {
        let code = pattern!(r"(?m)^\s*//.*$").replace_all(statement, "");
        squeeze(&declares_dependency.replace_all(&code, ""))
    };
    let is_setting = |statement: &str| {
        let code = pattern!(r"(?m)^\s*//.*$").replace_all(statement, "");
        let is_other = pattern!(r"^\s*(dependencies|plugins|repositories|include|import|description|rootProject\.name)\b").is_match(&code);
        !is_other && about_tests().is_match(&declares_dependency.replace_all(&code, ""))
    };
    let mut merged = merge::sections(
        &statements(&before),
        &statements(&after),
        is_setting,
        essence,
    );
    merged.dependencies_changed = dependencies_changed;
    Role::Manifest(merged)
}

/// The top-level statements of a build script, in Groovy or Kotlin.
fn statements(text: &str) -> Vec<&str> {
    let token = pattern!(
        r#"(?s)""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|//[^\n]*|/\*.*?\*/|[(\[{}\])\n;]"#
    );
    let mut statements = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    for token in token.find_iter(text) {
        match token.as_str() {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            "\n" | ";" if depth == 0 && !text[token.end()..].trim_start().starts_with('.') => {
                statements.push(&text[start..token.end()]);
                start = token.end();
            }
            _ => {}
        }
    }
    statements.push(&text[start..]);
    statements
}

#[derive(Default)]
struct Counts(Tally);

impl Counter for Counts {
    fn push(&mut self, line: &str) {
        let total = pattern!(r"^(\d+) tests? completed, (\d+) failed(?:, (\d+) skipped)?$");
        if let Some(found) = total.captures(line) {
            let failed = number(&found[2]);
            let skipped = found.get(3).map_or(0, |count| number(count.as_str()));
            self.0.add(
                number(&found[1])
                    .saturating_sub(failed)
                    .saturating_sub(skipped),
                failed,
                skipped,
            );
        } else if let Some(found) = pattern!(r"^(\w.* > .+) FAILED$").captures(line) {
            if is_no_test(&found[1], found[1].rsplit(" > ").next().unwrap_or("")) {
                self.0.note_extra_failures(1);
            }
            self.0.name_failure(&found[1]);
        }
    }

    fn finish(self: Box<Self>) -> Tally {
        self.0
    }
}
