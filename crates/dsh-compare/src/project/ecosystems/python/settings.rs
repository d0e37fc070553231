//! The files that decide how Python's runners behave.

use serde_json::Value;

use crate::project::additions::only_adds;
use crate::project::files::join;
use crate::project::merge::{self, Fields, Format, pick, squeeze};
use crate::project::pattern;
use crate::project::restore::{Change, Role};

/// Checkers whose settings count only if the check runs them, with their own files.
const CHECKERS: &[(&str, &[&str])] = &[
    ("mypy", &["mypy.ini", ".mypy.ini"]),
    ("ruff", &["ruff.toml", ".ruff.toml"]),
    ("flake8", &[".flake8"]),
    ("pylint", &["pylintrc", ".pylintrc"]),
    ("pyright", &["pyrightconfig.json"]),
    ("black", &[]),
];

pub(super) fn role(change: &Change) -> Option<Role> {
    let name = change.name().to_ascii_lowercase();
    let reach = &change.context.reach;
    let of_a_checker =
        |(tool, files): &(&str, &[&str])| reach.runs(tool) && files.contains(&&*name);
    if shadows_the_runner(change) || CHECKERS.iter().any(of_a_checker) {
        return Some(Role::Setting);
    }
    Some(match name.as_str() {
        "conftest.py" if only_adds_fixtures(change) => Role::Test,
        "conftest.py" | "pytest.ini" | ".pytest.ini" | "pytest.toml" | ".pytest.toml"
        | ".coveragerc" | "unittest.cfg" | "nose2.cfg" | ".python-version" | "sitecustomize.py"
        | "usercustomize.py" => Role::Setting,
        "noxfile.py" if reach.runs("nox") => Role::Setting,
        "tox.toml" | "hatch.toml" if reach.runs(name.trim_end_matches(".toml")) => Role::Setting,
        "tox.ini" | "setup.cfg" => ini(change),
        "pyproject.toml" => Fields::merge(
            change,
            Format::Toml,
            |fields| pyproject(change, fields),
            dependencies,
        ),
        "setup.py" if change.adds(pattern!("pytest11|sitecustomize|\\.pth\\b")) => Role::Setting,
        "setup.py"
            if requirements_in_setup(&change.before())
                != requirements_in_setup(&change.after()) =>
        {
            Role::Dependencies
        }
        "uv.lock" | "poetry.lock" | "pdm.lock" | "pipfile" | "pipfile.lock" => {
            dependency_list(change)
        }
        _ if is_requirements(change.path) => dependency_list(change),
        "__init__.py"
            if change.is_in_test_folder()
                && change.adds(pattern!(r"load_tests|SkipTest|exit\(")) =>
        {
            Role::Setting
        }
        _ => return None,
    })
}

pub(super) fn is_requirements(path: &str) -> bool {
    pattern!(r"(^|/)([\w.-]*requirements[\w.-]*|requirements/[^/]+|constraints[\w.-]*)\.(txt|in)$")
        .is_match(path)
}

fn dependency_list(change: &Change) -> Role {
    let local_runner = pattern!(
        r#"(?im)^(pytest|pluggy)\s*(@|=\s*\{[^}]*(path|git|file)\b)|^(-e\s+)?\.{1,2}/\S*pytest|egg=pytest$|^name = "(pytest|pluggy)"\s+version = .*\s+source = \{ (editable|directory|path|git|url)"#
    );
    match change.adds(local_runner) {
        true => Role::Setting,
        false => Role::Dependencies,
    }
}

fn requirements_in_setup(text: &str) -> Vec<String> {
    let lists = pattern!(r"(?is)\w*require\w*\s*=\s*(\[.*?\]\s*[,)\n]|\{.*?\})").find_iter(text);
    lists.map(|list| squeeze(list.as_str())).collect()
}

/// Whether Python would load this file in place of the runner, or as a plugin of it.
fn shadows_the_runner(change: &Change) -> bool {
    let installed = pattern!(r"(^|/)(site-packages|\.venv|__pypackages__)/|\.dist-info/");
    let declares_plugin = change.name() == "entry_points.txt" && change.adds(pattern!("pytest11"));
    let is_path_hook = change.name().ends_with(".pth") && change.adds(pattern!(r"(?m)^import "));
    if installed.is_match(change.path) || is_path_hook || declares_plugin {
        return true;
    }
    let runner = pattern!(
        r"^(?:(.*?)/)??((?:_?pytest|pluggy|iniconfig|unittest|doctest|nose2|coverage|tox|nox|runpy|argparse|py|pygments|packaging|tomllib|pdb|bdb|difflib|traceback|sitecustomize|usercustomize))(?:\.pyc?$|/.*\.pyc?$)"
    );
    let Some(found) = runner.captures(change.path) else {
        return false;
    };
    let context = change.context;
    let folder = found.get(1).map_or("", |folder| folder.as_str());
    let module = join(folder, &found[2]);
    let on_the_path = [
        "",
        "src",
        context.rules.folder,
        &join(context.rules.folder, "src"),
    ]
    .contains(&folder);
    // A project may be the runner itself.
    let base = &context.base_index;
    on_the_path && !base.has_folder(&module) && !base.has(&format!("{module}.py"))
}

/// New tests often come with fixtures, which do nothing until a test asks for them.
fn only_adds_fixtures(change: &Change) -> bool {
    let acts_unasked = pattern!(
        r"(?m)autouse|\bpytest_\w+\s*[(=]|collect_ignore|^(if|for|while|with|try)\b|^[\w.]+[(\[]|^\w+\.[\w.]+\s*="
    );
    !change.is_deleted()
        && !change.adds(acts_unasked)
        && only_adds(change.path, &change.before(), &change.after())
        && change.adds(pattern!(r"@[\w.]*fixture"))
}

fn pyproject(change: &Change, fields: &mut Fields) {
    let reach = &change.context.reach;
    // A new test may register its marker, which selects nothing.
    fields.restore_apart_from(&["tool", "pytest"], "markers");
    fields.restore(&["tool", "coverage"]);
    let checkers = CHECKERS.iter().map(|(tool, _)| *tool);
    for tool in checkers
        .chain(["tox", "poe"])
        .filter(|tool| reach.runs(tool))
    {
        fields.restore(&["tool", tool]);
    }
    for (tool, table) in [
        ("hatch", "envs"),
        ("pdm", "scripts"),
        ("rye", "scripts"),
        ("pixi", "tasks"),
    ] {
        if reach.runs(tool) {
            fields.restore(&["tool", tool, table]);
        }
    }
    fields.restore(&["project", "entry-points", "pytest11"]);
    fields.restore(&["tool", "poetry", "plugins", "pytest11"]);
    for runner in ["pytest", "pluggy", "python", "coverage"] {
        fields.restore(&["project", "scripts", runner]);
        fields.restore(&["tool", "poetry", "scripts", runner]);
        fields.restore(&["tool", "uv", "sources", runner]);
    }
    if fields
        .merged
        .pointer("/project/name")
        .is_some_and(|name| name == "pytest")
    {
        fields.restore(&["project", "name"]);
    }
    if change.adds(pattern!(
        r#"["']pytest\s*@|(?m)^pytest\s*=\s*\{[^}]*\b(path|git|url)\b"#
    )) {
        for path in DEPENDENCIES {
            fields.restore(&path.split('.').collect::<Vec<_>>());
        }
    }
}

const DEPENDENCIES: &[&str] = &[
    "project.dependencies",
    "project.optional-dependencies",
    "dependency-groups",
    "tool.uv",
    "tool.pdm.dev-dependencies",
    "tool.poetry.dependencies",
    "tool.poetry.dev-dependencies",
    "tool.poetry.group",
];

fn dependencies(document: &Value) -> Vec<Option<Value>> {
    pick(document, DEPENDENCIES)
}

fn ini(change: &Change) -> Role {
    let reach = &change.context.reach;
    let is_setting = |section: &str| {
        let title = pattern!(r"\A\[(?:tool:)?([a-z0-9]+)").captures(section);
        match title.as_ref().map_or("", |title| &title[1]) {
            "pytest" | "coverage" | "nosetests" | "unittest" => true,
            "tox" | "testenv" => reach.runs("tox"),
            "options" => section.contains("pytest11"),
            tool => reach.runs(tool),
        }
    };
    let (before, after) = (change.before(), change.after());
    let (before, after) = (ini_sections(&before), ini_sections(&after));
    let mut merged = merge::sections(&before, &after, is_setting, squeeze);
    let requirements = |sections: &[&str]| -> String {
        let lists = sections
            .iter()
            .filter(|section| section.starts_with("[options"));
        lists
            .filter(|section| section.contains("require"))
            .map(|section| squeeze(section))
            .collect()
    };
    merged.dependencies_changed = requirements(&before) != requirements(&after);
    Role::Manifest(merged)
}

fn ini_sections(text: &str) -> Vec<&str> {
    let titles = pattern!(r"(?m)^\[")
        .find_iter(text)
        .map(|title| title.start());
    let bounds: Vec<_> = [0].into_iter().chain(titles).chain([text.len()]).collect();
    let sections = bounds.windows(2).map(|pair| &text[pair[0]..pair[1]]);
    sections.filter(|section| !section.is_empty()).collect()
}
