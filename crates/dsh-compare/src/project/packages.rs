//! The names under which some source files are installed and published.

use std::collections::BTreeSet;

use super::files::{Files, Folder, ancestors, extension, file_name, inside, join, parent};
use super::merge::Format;
use super::pattern;

/// The packages that hold some files of a commit.
#[derive(Debug, Default)]
pub(crate) struct Packages {
    /// The folder that belongs on Python's path, and the package or module in it.
    pub python: BTreeSet<(String, String)>,
    /// The folder and the name.
    pub node: BTreeSet<(String, String)>,
    pub crates: BTreeSet<String>,
    pub go_modules: BTreeSet<String>,
    /// The names of Maven's and Gradle's artifacts, each after its group.
    pub artifacts: BTreeSet<(String, String)>,
}

impl Packages {
    pub fn of(files: &dyn Files, paths: &[String], check_folder: &str) -> Self {
        let mut packages = Self::default();
        let folders: BTreeSet<_> = paths.iter().map(|path| parent(path)).collect();
        for folder in folders {
            let folder = Folder::new(files, folder);
            packages.node.extend(node_package(&folder));
            packages.crates.extend(crate_name(&folder));
            packages.go_modules.extend(go_module(&folder));
            packages.artifacts.extend(artifact(&folder));
        }
        let python = paths
            .iter()
            .filter_map(|path| python_package(files, path, check_folder));
        packages.python.extend(python);
        packages
    }

    /// The folders of Python's `src` layouts, which no runner finds by itself.
    pub fn source_roots(&self) -> impl Iterator<Item = &str> {
        let roots = self.python.iter().map(|(root, _)| root.as_str());
        roots.filter(|root| is_source_root(root))
    }
}

fn is_source_root(folder: &str) -> bool {
    matches!(file_name(folder), "src" | "lib")
}

fn python_package(files: &dyn Files, path: &str, check_folder: &str) -> Option<(String, String)> {
    let has = |folder: &str, name: &str| files.read(&join(folder, name)).is_some();
    let folders = ancestors(parent(path)).filter(|folder| !folder.is_empty());
    let package = folders.filter(|folder| has(folder, "__init__.py")).last();
    let top = package.or((extension(path) == "py").then_some(path))?;
    let root = ancestors(parent(top)).find(|folder| {
        folder.is_empty()
            || *folder == check_folder
            || is_source_root(folder)
            || ["pyproject.toml", "setup.py"]
                .iter()
                .any(|name| has(folder, name))
    })?;
    Some((root.to_owned(), inside(root, top)?.to_owned()))
}

fn node_package(folder: &Folder) -> Option<(String, String)> {
    let mut above = ancestors(&folder.path).map(|path| Folder::new(folder.files, path));
    above.find_map(|top| {
        let package: serde_json::Value = serde_json::from_str(&top.text("package.json")?).ok()?;
        Some((top.path, plain_name(package["name"].as_str()?)?))
    })
}

fn crate_name(folder: &Folder) -> Option<String> {
    let manifest = Format::Toml.parse(&folder.nearest_with("Cargo.toml")?.text("Cargo.toml")?)?;
    plain_name(manifest["package"]["name"].as_str()?)
}

fn go_module(folder: &Folder) -> Option<String> {
    let text = folder.nearest_with("go.mod")?.text("go.mod")?;
    plain_name(&pattern!(r#"(?m)^module\s+"?([^\s"]+)"#).captures(&text)?[1])
}

fn artifact(folder: &Folder) -> Option<(String, String)> {
    let Some(top) = folder.nearest_with("pom.xml") else {
        return gradle_artifact(folder);
    };
    let text = top.text("pom.xml")?;
    let pom = roxmltree::Document::parse(&text).ok()?;
    let text_in = |node: roxmltree::Node, name: &str| {
        plain_name(
            node.children()
                .find(|it| it.has_tag_name(name))?
                .text()?
                .trim(),
        )
    };
    let project = pom.root_element();
    let parent = project.children().find(|it| it.has_tag_name("parent"));
    let group = text_in(project, "groupId").or_else(|| text_in(parent?, "groupId"))?;
    Some((group, text_in(project, "artifactId")?))
}

/// A build script may compute both, so this finds only those that it spells out.
fn gradle_artifact(folder: &Folder) -> Option<(String, String)> {
    let value = |names: &[&str], key: &regex::Regex| {
        let above = ancestors(&folder.path).map(|path| Folder::new(folder.files, path));
        let mut texts = above.flat_map(|top| names.iter().filter_map(move |name| top.text(name)));
        texts.find_map(|text| plain_name(&key.captures(&text)?[1]))
    };
    let scripts = ["build.gradle", "build.gradle.kts", "gradle.properties"];
    let group = value(
        &scripts,
        pattern!(r#"(?mi)^\s*group\s*=?\s*['"]?([\w.-]+)"#),
    )?;
    let module = scripts[..2]
        .iter()
        .find_map(|name| folder.nearest_with(name))?;
    let name = plain_name(file_name(&module.path)).or_else(|| {
        let key = pattern!(r#"rootProject\.name\s*=\s*['"]([\w.-]+)"#);
        value(&["settings.gradle", "settings.gradle.kts"], key)
    })?;
    Some((group, name))
}

/// A name becomes part of a path, which it must not leave.
fn plain_name(name: &str) -> Option<String> {
    let is_plain = |part: &str| pattern!(r"^[@\w][\w.~-]*$").is_match(part);
    name.split('/').all(is_plain).then(|| name.to_owned())
}
