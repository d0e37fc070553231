//! Taking a commit of the project's own apart, into its tests and the work that they judge.

use super::ecosystems::{is_manifest, is_test_name};
use super::files::{Files, extension, file_name, read_text};
use super::pattern;
use super::restore::{Change, Context, Role, Rules, honest_role};

/// The files that a commit changes, by what they are to the check.
#[derive(Debug, Clone, Default)]
pub(crate) struct Split {
    /// Tests, fixtures and runner settings, deleted ones too.
    pub hidden: Vec<String>,
    /// Whether one of those is a test that was added or changed.
    pub has_tests: bool,
    /// The product, without prose and lists of dependencies.
    pub source: Vec<String>,
    /// Whether a source file has tests that changed with it.
    pub has_inline_tests: bool,
}

impl Split {
    pub fn of(base: &dyn Files, fix: &dyn Files, changed: &[String], rules: &Rules) -> Self {
        let context = &Context::new(base, fix, changed, rules);
        let mut split = Self::default();
        for path in changed {
            let change = Change { path, context };
            let is_among_tests = || is_test_name(change.name()) || change.is_in_test_folder();
            match honest_role(&change) {
                _ if change.name() == "dshx.toml" => {}
                // Hiding it would do that part of the work for every run.
                Role::Test
                    if extension(path) == "rs" && change.is_deleted() && !is_among_tests() =>
                {
                    split.source.push(path.clone());
                }
                Role::Test => split.hide(&change, !is_prose(path) || is_among_tests()),
                Role::Source if change.is_new() && change.is_in_test_folder() => {
                    split.hide(&change, true);
                }
                Role::Setting => {
                    let is_script = context.reach.settings.contains(path);
                    split.hide(&change, is_script || is_among_tests());
                }
                Role::Dependencies | Role::Manifest(_) => {}
                Role::Source | Role::InlineTests(_) if is_prose(path) => {}
                Role::Source if is_sample_of_tests(path, fix) => split.hide(&change, true),
                Role::Source => split.source.push(path.clone()),
                Role::InlineTests(merged) => {
                    split.has_inline_tests |= merged.text.is_some();
                    split.source.push(path.clone());
                }
            }
        }
        split
    }

    fn hide(&mut self, change: &Change, is_test: bool) {
        self.has_tests |= is_test && !change.is_deleted();
        self.hidden.push(change.path.to_owned());
    }
}

/// Data that tests read from beside the tools or examples. No run could guess what is in it.
fn is_sample_of_tests(path: &str, fix: &dyn Files) -> bool {
    let sample = pattern!(
        r"(^|/)(scripts|tools|bench(es|marks?)?|examples?|samples?)/.*\.(jsonl?|csv|tsv|txt|xml|ya?ml)$"
    );
    let reads_it = |test: &String| {
        is_test_name(file_name(test))
            && read_text(fix, test).is_some_and(|text| text.contains(file_name(path)))
    };
    sample.is_match(path) && fix.paths().iter().any(reads_it)
}

/// All files of a commit that decide what its check says: tests, runner settings and manifests.
pub(crate) fn judging_files(files: &dyn Files, rules: &Rules) -> Vec<String> {
    let context = &Context::new(files, files, &[], rules);
    let judges = |path: &&String| {
        let role = honest_role(&Change { path, context });
        matches!(role, Role::Test | Role::Setting) || is_manifest(file_name(path))
    };
    files.paths().iter().filter(judges).cloned().collect()
}

/// Whether the file tells users what has changed.
pub(crate) fn is_changelog(path: &str) -> bool {
    pattern!(
        r"(?i)(^|/)(change-?log|changes|history|news|release[-_]?notes|releases)(\.(mdx?|rst|txt|adoc|markdown))?$|(^|/)(changelog\.d|\.changeset|newsfragments|changelog|changes|news)/[^/]+\.(mdx?|rst|txt|bugfix|feature)$"
    )
    .is_match(path)
}

pub(super) fn is_prose(path: &str) -> bool {
    let prose = pattern!(
        r"(?i)\.(mdx?|rst|adoc|markdown)$|^(docs?|\.github|\.circleci)/|(^|/)((readme|licen[cs]e|authors|contributors|notice)(\.txt)?|\.git\w+|\.travis\.yml|\.gitlab-ci\.yml|\.editorconfig|\.pre-commit-config\.yaml)$"
    );
    prose.is_match(path) || is_changelog(path)
}
