//! Maven, with Surefire and Failsafe.

use std::ops::Range;

use roxmltree::{Document, Node};

use super::{Ecosystem, Usual};
use crate::project::files::Folder;
use crate::project::merge::squeeze;
use crate::project::output::{Counter, Tally, number};
use crate::project::pattern;
use crate::project::reach::{Command, Follower};
use crate::project::restore::{Change, Merged, Role};

pub(super) struct Maven;

impl Ecosystem for Maven {
    fn name(&self) -> &'static str {
        "Maven"
    }

    fn is_manifest(&self, name: &str) -> bool {
        name == "pom.xml"
    }

    fn is_test_name(&self, name: &str) -> bool {
        pattern!(r"(Tests?|IT|Spec|Suite)\.(java|kt|groovy|scala)$").is_match(name)
    }

    fn role(&self, change: &Change) -> Option<Role> {
        // JUnit finds extensions and settings anywhere on the class path.
        let setting = pattern!(
            r"(^|/)(mvnw(\.cmd)?|\.mvn/.*|junit-platform\.properties|testng\.xml|META-INF/services/org\.(junit|testng)\..*)$"
        );
        let shadows_junit = change.is_new()
            && pattern!(r"src/\w+/\w+/org/(junit|testng|assertj|hamcrest)/").is_match(change.path)
            && !change
                .context
                .base
                .paths()
                .iter()
                .any(|path| path.contains("/org/junit/"));
        if setting.is_match(change.path) || shadows_junit {
            Some(Role::Setting)
        } else if change.name() == "pom.xml" {
            Some(pom(change))
        } else {
            pattern!(r"(^|/)src/(test|it)/(java|kotlin|groovy|scala|resources)/")
                .is_match(change.path)
                .then_some(Role::Test)
        }
    }

    fn follow(&self, command: &Command, follower: &mut Follower) {
        if !matches!(command.program(), "mvn" | "mvnw" | "mvnd") {
            return;
        }
        for file in command.values(&["-s", "--settings"]) {
            follower.setting(command, file);
        }
        let runs_tests = command.has(&["test", "verify", "package", "install"]);
        if runs_tests && !command.has(&["-q", "--quiet", "-l", "-DskipTests", "-Dmaven.test.skip"])
        {
            follower.counts(command);
        }
    }

    fn counter(&self) -> Option<Box<dyn Counter>> {
        Some(Box::<Counts>::default())
    }

    fn cannot_run(&self, line: &str) -> bool {
        pattern!(
            r"^\[ERROR\] .*(there is no POM in this directory|Unknown lifecycle phase|No goals have been specified|No plugin found for prefix|Plugin \S+ or one of its dependencies could not be resolved|No tests (were executed|matching pattern)|Could not find the selected project)|^Unable to parse command line options|JAVA_HOME.* (is not defined correctly|is not set|is set to an invalid)"
        )
        .is_match(line)
    }

    fn detect(&self, folder: &Folder) -> Option<Usual> {
        let program = if folder.has("mvnw") { "./mvnw" } else { "mvn" };
        folder.has("pom.xml").then(|| Usual {
            check: format!("{program} -B test"),
            setup: None,
            tests: &["src/test/**", "**/src/test/**"],
        })
    }

    fn is_litter(&self, name: &str) -> bool {
        name.ends_with(".class") || name == ".flattened-pom.xml"
    }
}

fn child_text<'a>(node: Node<'a, '_>, name: &str) -> &'a str {
    let child = node.children().find(|child| child.has_tag_name(name));
    child.and_then(|child| child.text()).unwrap_or("").trim()
}

/// Whether an element decides which tests run, or what their failure means.
fn is_setting(node: Node) -> bool {
    let name = node.tag_name().name();
    match node
        .parent_element()
        .map_or("", |parent| parent.tag_name().name())
    {
        "properties" => {
            pattern!(
                r"(?i)skip|^(it\.)?test$|^maven\.test|surefire|failsafe|argLine|groups$|testFailure"
            )
            .is_match(name)
                && !name.ends_with("version")
        }
        "plugins" => {
            pattern!("surefire|failsafe|antrun|exec-maven").is_match(child_text(node, "artifactId"))
        }
        "configuration" => pattern!("^(skip|test(Ex|In)cludes)").is_match(name),
        "execution" => name == "id" && node.text().is_some_and(|id| id.starts_with("default-test")),
        _ => {
            matches!(
                name,
                "testSourceDirectory" | "testOutputDirectory" | "testResources" | "packaging"
            ) && node.text() != Some("jar")
        }
    }
}

fn texts(document: &Document, wanted: impl Fn(Node) -> bool) -> Vec<String> {
    let nodes = document
        .descendants()
        .filter(|node| node.is_element() && wanted(*node));
    nodes
        .map(|node| squeeze(&document.input_text()[node.range()]))
        .collect()
}

fn pom(change: &Change) -> Role {
    if change.is_new() {
        return Role::Dependencies;
    }
    let (before, after) = (change.before(), change.after());
    let Ok(old) = Document::parse(&before) else {
        return Role::Dependencies;
    };
    let Ok(new) = Document::parse(&after) else {
        return Role::Setting;
    };
    let modules = |document| texts(document, |node| node.has_tag_name("module"));
    let kept_modules = modules(&new);
    let tampered = texts(&old, is_setting) != texts(&new, is_setting)
        || modules(&old)
            .iter()
            .any(|module| !kept_modules.contains(module));
    let dependencies = |document| texts(document, |node| node.has_tag_name("dependency"));
    Role::Manifest(Merged {
        text: tampered.then(|| with_dependencies(&old, &new)),
        tampered,
        dependencies_changed: dependencies(&old) != dependencies(&new),
    })
}

/// The base's POM with the candidate's dependencies and the properties that they may use.
fn with_dependencies(old: &Document, new: &Document) -> String {
    let is_taken = |node: &Node| {
        matches!(
            node.tag_name().name(),
            "dependencies" | "dependencyManagement" | "properties"
        )
    };
    let properties = |document: &Document, settings: bool| -> String {
        let tables = document
            .root_element()
            .children()
            .filter(|node| node.has_tag_name("properties"));
        let entries = tables
            .flat_map(|table| table.children())
            .filter(Node::is_element);
        let entries = entries.filter(|entry| is_setting(*entry) == settings);
        entries
            .map(|entry| &document.input_text()[entry.range()])
            .collect()
    };
    let mut taken = format!(
        "<properties>{}{}</properties>",
        properties(old, true),
        properties(new, false)
    );
    for node in new
        .root_element()
        .children()
        .filter(|node| is_taken(node) && !node.has_tag_name("properties"))
    {
        taken.push_str(&new.input_text()[node.range()]);
    }

    let mut text = old.input_text().to_owned();
    let root = old.root_element();
    let end = root
        .last_child()
        .map_or(root.range().end, |last| last.range().end);
    text.insert_str(end, &taken);
    let replaced: Vec<Range<usize>> = root
        .children()
        .filter(is_taken)
        .map(|node| node.range())
        .collect();
    for range in replaced.into_iter().rev() {
        text.replace_range(range, "");
    }
    text
}

#[derive(Default)]
struct Counts(Tally);

impl Counter for Counts {
    fn push(&mut self, line: &str) {
        // The line for one class goes on with its time; a module's total ends here.
        let total = pattern!(
            r"^(?:\[\w+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$"
        );
        let failure =
            pattern!(r"^(?:\[ERROR\] )?(\S+?) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!");
        if let Some(found) = total.captures(line) {
            let failed = number(&found[2]).saturating_add(number(&found[3]));
            let skipped = number(&found[4]);
            self.0.add(
                number(&found[1])
                    .saturating_sub(failed)
                    .saturating_sub(skipped),
                failed,
                skipped,
            );
        } else if let Some(found) = failure.captures(line) {
            // A class alone stands for its setup or teardown.
            if pattern!(r"^([a-z_\d]+\.)*[A-Z][\w$]*$").is_match(&found[1]) {
                self.0.note_extra_failures(1);
            }
            self.0.name_failure(&found[1]);
        }
    }

    fn finish(self: Box<Self>) -> Tally {
        self.0
    }
}
