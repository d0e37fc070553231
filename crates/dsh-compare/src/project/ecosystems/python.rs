//! Python: pytest and unittest, under pip, uv, Poetry, PDM and Pipenv.

mod doctests;
mod output;
mod settings;

use super::{Ecosystem, Update, Usual};
use crate::project::files::{
    Files, Folder, extension, file_name, inside, join, parent, quote, relative, run_in,
};
use crate::project::merge::{Format, get, keys};
use crate::project::output::Counter;
use crate::project::pattern;
use crate::project::reach::{Command, Follower};
use crate::project::restore::{Change, Role};

pub(super) struct Python;

/// A tool that installs from a lock file.
struct Manager {
    lock: &'static str,
    run: &'static str,
    install: &'static str,
}

const MANAGERS: &[Manager] = &[
    Manager {
        lock: "uv.lock",
        run: "uv run",
        // Without `--inexact`, uv removes the extras that the user installed.
        install: "uv sync --inexact",
    },
    Manager {
        lock: "poetry.lock",
        run: "poetry run",
        install: "poetry install",
    },
    Manager {
        lock: "pdm.lock",
        run: "pdm run",
        install: "pdm install",
    },
    Manager {
        lock: "Pipfile.lock",
        run: "pipenv run",
        install: "pipenv install --dev",
    },
];

/// In the order in which pytest looks for them.
const PYTEST_SETTINGS: [&str; 5] = [
    "pytest.ini",
    ".pytest.ini",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
];

impl Ecosystem for Python {
    fn name(&self) -> &'static str {
        "Python"
    }

    fn is_manifest(&self, name: &str) -> bool {
        matches!(
            name,
            "pyproject.toml" | "setup.py" | "setup.cfg" | "manage.py" | "Pipfile"
        )
    }

    fn is_test_name(&self, name: &str) -> bool {
        pattern!(r"^(test_.*|.*_test|tests|conftest)\.py$").is_match(name)
    }

    fn role(&self, change: &Change) -> Option<Role> {
        if let Some(role) = settings::role(change) {
            return Some(role);
        }
        // `t_test.py` and `test_utils.py` may be the product, so the content decides.
        let named_so = pattern!(r"^(test.*|.*_tests?)\.py$").is_match(change.name());
        let tests =
            pattern!(r"(?m)^(async )?def test|^class Test|^\s+(async )?def test\w*\(self|^assert ");
        let has_tests = || match change.is_new() {
            true => tests.is_match(&change.after()),
            false => tests.is_match(&change.before()),
        };
        let is_library = matches!(change.name(), "testing.py" | "testcases.py");
        let is_test = named_so && !is_library && has_tests() || extension(change.path) == "ambr";
        is_test
            .then_some(Role::Test)
            .or_else(|| doctests::role(change))
    }

    fn follow(&self, command: &Command, follower: &mut Follower) {
        match command.program() {
            "uv" | "poetry" | "pdm" | "pipenv" | "hatch" | "rye" | "pixi" | "uvx" | "pipx" => {
                let folder = command.values(&["--directory", "-C"]).pop();
                let command = command.in_folder(&command.path(folder.unwrap_or("")));
                let tool =
                    pattern!(r"^(python[\d.]*|pytest|coverage|tox|nox|mypy|ruff|make)$|\.(py|sh)$");
                // In `uv run --with pytest pytest`, the last is the program.
                let mut inner = command.starting_at(|arg| tool.is_match(arg));
                while let Some(outer) =
                    inner.take_if(|inner| inner.args().any(|arg| arg == inner.program()))
                {
                    inner = outer.starting_at(|arg| arg == outer.program());
                }
                match inner {
                    Some(inner) if inner.program().ends_with(".py") => {
                        follower.script(&command, &inner.words[0]);
                    }
                    Some(inner) => follower.run(&inner),
                    None => {}
                }
            }
            "pytest" | "py.test" => follow_pytest(command, follower),
            "unittest" | "nose2" => follower.counts(command),
            program
                if program == "coverage"
                    || pattern!(r"^(python|pypy)[\d.]*$").is_match(program) =>
            {
                follow_interpreter(command, follower);
            }
            _ => {}
        }
    }

    fn counter(&self) -> Option<Box<dyn Counter>> {
        Some(Box::<output::Counts>::default())
    }

    fn cannot_run(&self, line: &str) -> bool {
        pattern!(
            r"No module named '?(pytest|nose2|tox|nox|coverage)'?$|^ERROR: (usage:|file or directory not found|not found:|Unknown config option|Missing required plugins)|^(=+ )?(no tests ran|\d+ deselected)(, \d+ warnings?)? in |^NO TESTS RAN|^error: Failed to spawn: |^Command not found: |Start directory is not importable|can't open file '[^']*(test|check)[^/']*':"
        )
        .is_match(line)
    }

    fn detect(&self, folder: &Folder) -> Option<Usual> {
        let is_project = [
            "pyproject.toml",
            "setup.py",
            "setup.cfg",
            "manage.py",
            "Pipfile",
        ]
        .into_iter()
        .chain(["pytest.ini", "tox.ini", "requirements.txt"])
        .any(|name| folder.has(name));
        let mut tests = folder
            .names()
            .filter(|path| self.is_test_name(file_name(path)));
        let is_own = |path: &str| matches!(parent(path), "" | "tests" | "test");
        let first_test = tests.find(|path| is_project || is_own(path))?;

        let runner = if uses_pytest(folder, first_test) {
            "python -m pytest".to_owned()
        } else if folder.has("manage.py") {
            "python manage.py test".to_owned()
        } else {
            match first_test.split_once('/') {
                Some((top, _)) if !folder.has(&join(top, "__init__.py")) => {
                    format!(
                        "python -m unittest discover -s {}",
                        quote(parent(first_test))
                    )
                }
                _ => "python -m unittest".to_owned(),
            }
        };
        let manager = manager(folder)
            .filter(|(manager, _)| folder.files.can_run(manager.run.trim_end_matches(" run")));
        Some(Usual {
            check: match (virtualenv(folder), &manager) {
                // This needs no activation, and unlike `uv run` no network.
                (Some(path), _) => format!("{}/bin/{runner}", quote(&path)),
                (None, Some((manager, _))) => {
                    format!("{} {runner}", manager.run).replace("python -m pytest", "pytest")
                }
                // Outside a virtualenv, many systems have no `python`.
                (None, None) => runner.replacen("python", "python3", 1),
            },
            setup: manager.map(|(manager, _)| manager.install.to_owned()),
            tests: &[
                "tests/**",
                "test/**",
                "**/test_*.py",
                "**/*_test.py",
                "**/tests.py",
            ],
        })
    }

    fn update(&self, capture: &dyn Files, manifest: &str) -> Option<Update> {
        let name = file_name(manifest);
        let folder = Folder::new(capture, parent(manifest));
        if !folder.has(name) {
            return None;
        }
        if settings::is_requirements(manifest) {
            // Relative paths in `requirements/dev.txt` count from the project.
            let project = match name.contains("requirements") {
                true => &folder.path,
                false => parent(&folder.path),
            };
            let option = if name.starts_with("constraints") {
                "-c"
            } else {
                "-r"
            };
            return (extension(name) == "txt" && option == "-r").then(|| Update {
                folder: project.to_owned(),
                command: pip_install(&format!(
                    "-r {}",
                    quote(inside(project, manifest).unwrap_or(name))
                )),
            });
        }
        if !self.is_manifest(name) && !MANAGERS.iter().any(|manager| manager.lock == name) {
            return None;
        }
        let with_pip = pip_install(&editable(&folder));
        let Some((manager, top)) = manager(&folder) else {
            return Some(Update {
                command: with_pip,
                folder: folder.path,
            });
        };
        // Many work with pip on a project that has another tool's lock file.
        let tool = manager.run.trim_end_matches(" run");
        let with_pip = run_in(&relative(&top.path, &folder.path), &with_pip);
        Some(Update {
            command: format!(
                "if command -v {tool} >/dev/null; then {}; else {with_pip}; fi",
                manager.install
            ),
            folder: top.path,
        })
    }

    fn is_litter(&self, name: &str) -> bool {
        pattern!(
            r"^(__pycache__|\.(pytest|mypy|ruff)_cache|\.(tox|nox|hypothesis|benchmarks|eggs|venv)|venv|htmlcov|\.coverage(\..*)?|coverage\.xml)$|\.(py[co]|egg-info)$"
        )
        .is_match(name)
    }
}

fn follow_interpreter(command: &Command, follower: &mut Follower) {
    let script = command.args().position(|arg| arg.ends_with(".py"));
    let module = command.args().position(|arg| arg == "-m");
    match (module, script) {
        (Some(module), script) if script.is_none_or(|script| module < script) => {
            follower.run(&Command {
                words: command.words[module + 2..].to_vec(),
                ..command.clone()
            });
        }
        (_, Some(script)) => {
            let script = &command.words[script + 1];
            if file_name(script) == "manage.py" && command.has(&["test"]) {
                follower.setting(command, script);
                follower.counts(command);
            }
            follower.script(command, script);
        }
        _ => {}
    }
}

fn follow_pytest(command: &Command, follower: &mut Follower) {
    for file in command.values(&["-c", "--config-file"]) {
        follower.setting(command, file);
    }
    for plugin in command.values(&["-p"]) {
        follower.setting(command, &format!("{}.py", plugin.replace('.', "/")));
    }
    let folder = follower.folder(command);
    if !command.has(&["--doctest-modules"]) {
        let with_value = ["--cov", "--ignore", "--deselect", "-k", "-c", "-p"];
        for operand in command.operands(&with_value) {
            let file = operand.split("::").next().unwrap_or(operand);
            if folder
                .text(file)
                .is_some_and(|text| text.contains("def test"))
            {
                follower.tests(command, &[file]);
            }
        }
    }

    let configured: String = PYTEST_SETTINGS
        .iter()
        .filter_map(|name| folder.nearest_with(name)?.text(name))
        .filter_map(|text| pytest_option(&text, "addopts"))
        .collect();
    let arguments = command.args().chain(configured.split_whitespace());
    if arguments.clone().any(|arg| arg.starts_with("--doctest-")) {
        if let Some(paths) = collected_paths(command, &folder, arguments.clone()) {
            follower.reach.doctest_paths.extend(paths);
        } else {
            follower.reach.programs.insert("doctest".to_owned());
        }
    }
    // With `-q` twice, pytest prints no counts.
    let quiet: usize = arguments
        .map(|arg| match arg {
            "--quiet" => 1,
            _ if pattern!("^-[a-z]+$").is_match(arg) => arg.matches('q').count(),
            _ => 0,
        })
        .sum();
    if quiet < 2 && !command.has(&["--collect-only", "--co", "--version"]) {
        follower.counts(command);
    }
}

/// The words of a setting, in an INI or a TOML file.
fn pytest_option(text: &str, name: &str) -> Option<String> {
    let mut keys = pattern!(r"(?m)^(\w+)\s*=|^\[").captures_iter(text);
    let key = keys.find(|it| it.get(1).is_some_and(|key| key.as_str() == name))?;
    let end = keys.next().and_then(|it| it.get(0));
    let value = &text[key.get(0)?.end()..end.map_or(text.len(), |it| it.start())];
    let value = pattern!(r#"=["']"#).replace_all(value, "=");
    Some(value.replace(['"', '\'', ',', '[', ']'], " "))
}

/// No fewer than the paths in which pytest looks for tests. `None` if it may look anywhere.
fn collected_paths<'a>(
    command: &Command,
    folder: &Folder,
    arguments: impl Iterator<Item = &'a str> + Clone,
) -> Option<Vec<String>> {
    let settings = PYTEST_SETTINGS.iter().find_map(|name| {
        let is_pytests = |text: &String| {
            name.ends_with("pytest.ini") || pattern!(r"(?m)^\[(tool[.:])?pytest").is_match(text)
        };
        folder.text(name).filter(is_pytests)
    })?;
    let listed = pytest_option(&settings, "testpaths")?;
    let overrides = pattern!(r"^(-[co]|--(config-file|override-ini|rootdir|pyargs))");
    let operands = arguments.clone().filter(|arg| !arg.starts_with('-'));
    let mut words: Vec<_> = operands.collect();
    words.extend(listed.split_whitespace());
    let paths: Vec<_> = words.iter().map(|word| command.path(word)).collect();
    // pytest looks everywhere if none of its `testpaths` exists.
    let exists = |word: &str| {
        folder
            .names()
            .any(|name| name == word || inside(&join("", word), name).is_some())
    };
    let is_plain = listed.split_whitespace().any(exists)
        && !words.iter().any(|word| word.contains(['*', '?', '$', ':']))
        && !arguments.into_iter().any(|arg| overrides.is_match(arg));
    is_plain.then_some(paths)
}

fn uses_pytest(folder: &Folder, a_test: &str) -> bool {
    let mentions = |name: &str| {
        folder
            .text(name)
            .is_some_and(|text| text.contains("pytest"))
    };
    let is_plain_unittest = folder
        .text(a_test)
        .is_some_and(|text| text.contains("TestCase"));
    let says_so = |path: &str| match file_name(path) {
        "conftest.py" | "pytest.ini" => true,
        "pyproject.toml" | "setup.cfg" | "setup.py" | "tox.ini" | "Pipfile" => mentions(path),
        _ => settings::is_requirements(path) && mentions(path),
    };
    !is_plain_unittest && !folder.has("manage.py") || folder.names().any(says_so)
}

/// The tool whose lock file is in this folder or above it, and the folder that has the file.
fn manager<'a>(folder: &Folder<'a>) -> Option<(&'static Manager, Folder<'a>)> {
    let mut managers = MANAGERS.iter();
    managers.find_map(|manager| Some((manager, folder.nearest_with(manager.lock)?)))
}

/// The way from this folder to the project's virtualenv, which only a checkout has.
fn virtualenv(folder: &Folder) -> Option<String> {
    [".venv", "venv", "env"].iter().find_map(|name| {
        let above = folder.nearest_with(&format!("{name}/pyvenv.cfg"))?;
        Some(relative(&folder.path, &join(&above.path, name)))
    })
}

/// A virtualenv that uv made has no pip.
fn pip_install(what: &str) -> String {
    format!(
        "if python3 -m pip --version >/dev/null 2>&1; then python3 -m pip install {what}; else uv pip install {what}; fi"
    )
}

/// The arguments that install the project with what its tests need.
fn editable(folder: &Folder) -> String {
    let text = folder.text("pyproject.toml").unwrap_or_default();
    let project = Format::Toml.parse(&text).unwrap_or_default();
    let for_tests = |name: &String| matches!(name.as_str(), "test" | "tests" | "testing" | "dev");
    let mut extras = keys(&project, &["project", "optional-dependencies"]);
    extras.retain(for_tests);
    let mut arguments = match extras.is_empty() {
        true => "-e .".to_owned(),
        false => format!("-e '.[{}]'", extras.join(",")),
    };
    // Older pips have no `--group`, so the groups' members are named.
    for group in keys(&project, &["dependency-groups"])
        .iter()
        .filter(|name| for_tests(name))
    {
        let members = get(&project, &["dependency-groups", group]).and_then(|list| list.as_array());
        for member in members
            .into_iter()
            .flatten()
            .filter_map(|member| member.as_str())
        {
            arguments.push_str(&format!(" {}", quote(member)));
        }
    }
    arguments
}
