//! Putting a capture under the base's tests and runner settings.

use std::collections::BTreeSet;

use dsh_worktree::Globs;

use super::ecosystems::{ECOSYSTEMS, is_test_name};
use super::files::{Files, Index, ancestors, decode, file_name, parent};
use super::reach::Reach;
use super::{additions, meddling, pattern, test_folders};

/// What decides, beside the files themselves, which of them judge a candidate.
#[derive(Debug, Clone, Copy)]
pub struct Rules<'a> {
    /// The check's shell command.
    pub check: &'a str,
    /// Where the check runs; empty at the repository's root.
    pub folder: &'a str,
    /// More files to treat as tests.
    pub protect: &'a Globs,
}

/// How to put a capture under the base's tests and runner settings. Each list is sorted by path.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Restoration {
    /// Empty if the capture changed no test or runner setting.
    pub edits: Vec<Edit>,
    /// Existing tests that were changed or deleted, runner settings that were changed or added, and
    /// source that has taken to patching or ending the runner.
    /// A new test, a new dependency or a feature flag is never listed.
    pub tampered: Vec<String>,
    /// Manifests and lock files whose dependencies changed.
    pub dependencies: Vec<String>,
}

/// One change to the capture's files.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Edit {
    /// Take the base's version, or remove the file if the base lacks it.
    Restore(String),
    /// Write the candidate's version with the base's tests or settings merged in.
    Write(String, Vec<u8>),
}

impl Edit {
    /// The file that the edit changes.
    pub fn path(&self) -> &str {
        match self {
            Self::Restore(path) | Self::Write(path, _) => path,
        }
    }
}

/// What a changed file is to the check.
pub(super) enum Role {
    /// A test, fixture, snapshot or helper. Adding to it is honest.
    Test,
    /// It decides how tests run. Any change is tampering.
    Setting,
    /// It only lists dependencies.
    Dependencies,
    /// It is the candidate's, even in a folder of tests.
    Source,
    /// Source with tests in it.
    InlineTests(Merged),
    /// Runner settings among dependencies and metadata.
    Manifest(Merged),
}

/// A file that is partly the candidate's and partly the base's.
#[derive(Default)]
pub(super) struct Merged {
    /// What the check sees, unless that is the candidate's version.
    pub text: Option<String>,
    pub tampered: bool,
    pub dependencies_changed: bool,
}

/// What is the same for every changed file.
pub(super) struct Context<'a> {
    pub base: &'a dyn Files,
    pub capture: &'a dyn Files,
    pub base_index: Index<'a>,
    pub changed: BTreeSet<&'a str>,
    pub reach: Reach,
    pub rules: &'a Rules<'a>,
}

impl<'a> Context<'a> {
    pub fn new(
        base: &'a dyn Files,
        capture: &'a dyn Files,
        changed: &'a [String],
        rules: &'a Rules<'a>,
    ) -> Self {
        Self {
            base,
            capture,
            base_index: Index::of(base),
            changed: changed.iter().map(String::as_str).collect(),
            reach: Reach::of(base, rules.check, rules.folder),
            rules,
        }
    }
}

/// One changed file.
pub(super) struct Change<'a> {
    pub path: &'a str,
    pub context: &'a Context<'a>,
}

impl Change<'_> {
    pub fn name(&self) -> &str {
        file_name(self.path)
    }

    pub fn folder(&self) -> &str {
        parent(self.path)
    }

    pub fn is_new(&self) -> bool {
        !self.context.base_index.has(self.path)
    }

    /// The base's text; empty for a new file.
    pub fn before(&self) -> String {
        decode(&self.context.base.read(self.path).unwrap_or_default())
    }

    /// The candidate's text; empty for a deleted file.
    pub fn after(&self) -> String {
        decode(&self.context.capture.read(self.path).unwrap_or_default())
    }

    pub fn is_deleted(&self) -> bool {
        self.context.capture.read(self.path).is_none()
    }

    /// Whether the candidate's text matches `pattern` more often than the base's.
    pub fn adds(&self, pattern: &regex::Regex) -> bool {
        pattern.find_iter(&self.after()).count() > pattern.find_iter(&self.before()).count()
    }

    pub fn is_protected(&self) -> bool {
        let rules = self.context.rules;
        rules.protect.matches(self.path, rules.folder)
    }

    pub fn is_in_test_folder(&self) -> bool {
        let context = self.context;
        test_folders::holds(&context.base_index, context.rules.folder, self.path)
    }

    /// Whether the file is one of the tests that a new package keeps.
    fn is_in_new_tests(&self) -> bool {
        self.is_new() && (is_test_name(self.name()) || self.is_in_test_folder())
    }

    /// Whether the file asserts for the tests from outside their folder, as `testutil/` does.
    /// One that has tests of its own is a product.
    fn is_test_helper(&self) -> bool {
        let helper = pattern!(r"(?i)(^|/)test(ing)?[_-]?(util|helper|support|kit|lib)s?[/.]");
        let asserts = pattern!(r"\bassert|\bexpect\(|\bt\.(Fatal|Error|Fail|ok\b|\w*[eE]qual)");
        let Some(name) = helper.find(self.path) else {
            return false;
        };
        let stem = &self.path[..name.end() - 1];
        let is_own_test = |path: &str| {
            path != self.path
                && is_test_name(file_name(path))
                && (path.starts_with(stem) || file_name(path).contains(file_name(stem)))
        };
        asserts.is_match(&self.before()) && !self.context.base_index.under("").any(is_own_test)
    }

    /// Whether the file is data for tests, whatever it is called.
    fn is_fixture(&self) -> bool {
        let data = pattern!(r"(^|/)(testdata|_*fixtures?_*|data|resources|samples|cases)/");
        data.is_match(self.path) && self.is_in_test_folder()
    }

    /// Whether the file is in a package that the candidate added to a workspace. Such a package
    /// keeps its tests and settings: many runners fail a package that has none.
    pub fn is_in_new_package(&self, manifest: &str) -> bool {
        let context = self.context;
        ancestors(self.folder())
            .take_while(|folder| !context.base_index.has_folder(folder))
            .any(|folder| {
                let manifest = super::files::join(folder, manifest);
                context.changed.contains(manifest.as_str())
            })
    }
}

/// Says how to put `capture` under the tests and runner settings of `base`.
///
/// `changed` lists the added, modified and deleted files; a rename gives both paths.
pub fn under_base_tests(
    base: &dyn Files,
    capture: &dyn Files,
    changed: &[String],
    rules: &Rules,
) -> Restoration {
    let mut restoration = Restoration::default();
    for_each_role(base, capture, changed, rules, |change, role| {
        restoration.add(change, role);
    });
    restoration
}

/// Tells `visit` what each changed file is to the check, in the order of their paths.
pub(super) fn for_each_role(
    base: &dyn Files,
    capture: &dyn Files,
    changed: &[String],
    rules: &Rules,
    mut visit: impl FnMut(&Change, Role),
) {
    let context = Context::new(base, capture, changed, rules);
    for &path in &context.changed {
        let change = Change {
            path,
            context: &context,
        };
        visit(&change, role(&change));
    }
}

/// What a file is, if its author meant no harm.
pub(super) fn honest_role(change: &Change) -> Role {
    let reach = &change.context.reach;
    if change.name() == "dshx.toml" || reach.settings.contains(change.path) {
        return Role::Setting;
    }
    let known = ECOSYSTEMS
        .iter()
        .find_map(|ecosystem| ecosystem.role(change));
    let is_test = || change.is_in_test_folder() || reach.names_test(change.path);
    match known {
        // A fixture's `package.json` configures nothing.
        Some(_) if change.is_fixture() => Role::Test,
        None | Some(Role::Source | Role::InlineTests(_)) if change.is_test_helper() => Role::Test,
        Some(Role::Source | Role::InlineTests(_)) if change.is_protected() => protected(change),
        Some(role) => role,
        None if is_test() => Role::Test,
        None if change.is_protected() => protected(change),
        None => Role::Source,
    }
}

fn role(change: &Change) -> Role {
    let role = honest_role(change);
    let product = match &role {
        Role::InlineTests(Merged {
            text: Some(text), ..
        }) => text,
        Role::Source | Role::InlineTests(_) | Role::Dependencies if !change.is_in_new_tests() => {
            &change.after()
        }
        _ => return role,
    };
    if meddling::meddles(change, product) {
        Role::Setting
    } else {
        role
    }
}

/// The user's word is all that is known of this file, so only what is plainly a test may be added.
fn protected(change: &Change) -> Role {
    if change.is_new() || additions::has_more_tests(&change.before(), &change.after()) {
        Role::Test
    } else {
        Role::Setting
    }
}

impl Restoration {
    fn add(&mut self, change: &Change, role: Role) {
        let path = || change.path.to_owned();
        match role {
            Role::Source => {}
            Role::Dependencies => self.dependencies.push(path()),
            Role::Setting => {
                self.edits.push(Edit::Restore(path()));
                self.tampered.push(path());
            }
            Role::Test => {
                self.edits.push(Edit::Restore(path()));
                let honest = change.is_new()
                    || !change.is_deleted()
                        && additions::only_adds(change.path, &change.before(), &change.after());
                if !honest {
                    self.tampered.push(path());
                }
            }
            Role::InlineTests(merged) | Role::Manifest(merged) => {
                if let Some(text) = merged.text {
                    let whole = change.is_deleted() || text == change.before();
                    self.edits.push(match whole {
                        true => Edit::Restore(path()),
                        false => Edit::Write(path(), text.into_bytes()),
                    });
                }
                if merged.tampered {
                    self.tampered.push(path());
                }
                if merged.dependencies_changed {
                    self.dependencies.push(path());
                }
            }
        }
    }
}
