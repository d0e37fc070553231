//! Rewriting a check so that it runs only some tests. The result is a guess until it has been run.

use super::ecosystems::is_test_name;
use super::files::{Files, Folder, extension, file_name, inside, parent, quote, read_text};
use super::pattern;

/// A check that runs only some test files.
pub(crate) struct Selection {
    pub command: String,
    /// Whether it runs all the files that were asked for. A fixture or helper cannot be run.
    pub is_whole: bool,
}

/// `check`, run in `folder`, for the tests among `paths` alone. `None` if its runner is not known.
pub(crate) fn only_tests(
    files: &dyn Files,
    check: &str,
    folder: &str,
    paths: &[String],
) -> Option<Selection> {
    let mut words = words_of(check)?;
    let runner = Runner::of(&words).or_else(|| {
        let script = words_of(&package_script(&Folder::new(files, folder), &words)?)?;
        match Runner::of(&script)? {
            Runner::Node => {
                words = script;
                Some(Runner::Node)
            }
            Runner::JavaScript if words[0] == "npm" => {
                words.push("--".into());
                Some(Runner::JavaScript)
            }
            Runner::JavaScript => Some(Runner::JavaScript),
            _ => None,
        }
    })?;
    let present = paths
        .iter()
        .filter_map(|path| Some((path, read_text(files, path)?)));
    let present: Vec<_> = present.collect();
    let tests = present
        .iter()
        .filter(|(path, text)| runner.runs(path, text));
    let tests: Vec<_> = tests.filter_map(|(path, _)| inside(folder, path)).collect();
    if tests.is_empty() {
        return None;
    }
    runner.select(&mut words, &tests)?;
    Some(Selection {
        command: line_of(&words),
        is_whole: tests.len() == present.len(),
    })
}

/// `check` without the tests of these names, as its runner printed them.
pub(crate) fn without_tests(check: &str, names: &[String]) -> Option<String> {
    let mut words = words_of(check)?;
    match Runner::of(&words)? {
        Runner::Pytest => words.extend(names.iter().map(|name| match name.contains("::") {
            true => format!("--deselect={name}"),
            false => format!("--ignore={name}"),
        })),
        Runner::Cargo => {
            if !words.iter().any(|word| word == "--") {
                words.push("--".into());
            }
            words.extend(names.iter().map(|name| format!("--skip={name}")));
        }
        Runner::Go => {
            let tops = names.iter().filter(|name| !name.contains('/'));
            let tops: Vec<_> = tops.map(|name| regex::escape(name)).collect();
            words.push(format!("-skip=^({})$", tops.join("|")));
        }
        _ => return None,
    }
    Some(line_of(&words))
}

/// `npm test` without its `pretest` and `posttest`, unless those may build what the tests need.
pub(crate) fn without_hooks(files: &dyn Files, check: &str, folder: &str) -> Option<String> {
    let script =
        |name: &str| package_script(&Folder::new(files, folder), &["npm".into(), name.into()]);
    let (before, after) = (script("pretest"), script("posttest"));
    let only_lints = |script: &String| {
        pattern!(r"lint|standard|prettier|\bxo\b").is_match(script)
            && !pattern!(r"build|compile|\btsc\b|gen|bundle|clean|make").is_match(script)
    };
    let has_hooks = before.is_some() || after.is_some();
    (check == "npm test" && has_hooks && before.iter().all(only_lints))
        .then(|| "npm test --ignore-scripts".into())
}

#[derive(Clone, Copy)]
enum Runner {
    Pytest,
    Unittest,
    Node,
    /// One that takes files as its last arguments.
    JavaScript,
    Cargo,
    Go,
    Maven,
    Gradle,
}

impl Runner {
    fn of(words: &[String]) -> Option<Self> {
        let has = |name: &str| words.iter().any(|word| file_name(word) == name);
        let has_any = |names: &[&str]| names.iter().any(|name| has(name));
        Some(match () {
            () if has("pytest") => Self::Pytest,
            () if has("unittest") => Self::Unittest,
            () if has("node") && has("--test") => Self::Node,
            () if has_any(&["jest", "vitest", "mocha", "ava", "tape", "tap"]) => Self::JavaScript,
            () if !has("test") => return None,
            () if has("cargo") => Self::Cargo,
            () if has("go") => Self::Go,
            () if has_any(&["mvn", "mvnw"]) => Self::Maven,
            () if has_any(&["gradle", "gradlew"]) => Self::Gradle,
            () => return None,
        })
    }

    fn runs(self, path: &str, text: &str) -> bool {
        let (name, ending) = (file_name(path), extension(path));
        match self {
            Self::Pytest | Self::Unittest => {
                ending == "py" && is_test_name(name) && name != "conftest.py"
            }
            Self::Node | Self::JavaScript => {
                pattern!(r"^[cm]?[jt]sx?$").is_match(ending)
                    && pattern!(r"(?m)^\s*(describe|it|test)(\.\w+)?\(").is_match(text)
            }
            Self::Cargo => {
                ending == "rs" && file_name(parent(path)) == "tests" && text.contains("test]")
            }
            Self::Go => name.ends_with("_test.go"),
            Self::Maven | Self::Gradle => is_test_name(name) && path.contains("src/"),
        }
    }

    fn select(self, words: &mut Vec<String>, tests: &[&str]) -> Option<()> {
        let stems = tests.iter().map(|path| file_name(path));
        let stems = stems.map(|name| name.rsplit_once('.').map_or(name, |(stem, _)| stem));
        let place_of = |words: &[String], word: &str| words.iter().position(|it| it == word);
        match self {
            Self::Unittest if place_of(words, "discover").is_some() => {
                let [test] = tests else { return None };
                words.extend(["-p".into(), file_name(test).into()]);
            }
            Self::Pytest | Self::Unittest | Self::Node | Self::JavaScript => {
                let mut is_value = false;
                words.retain(|word| {
                    let names_all = !is_value && covers(word, tests);
                    is_value = word.starts_with("--") && word != "--test" && !word.contains('=');
                    !names_all || matches!(self, Self::JavaScript) && word == "test"
                });
                words.extend(tests.iter().map(|path| as_operand(path)));
            }
            Self::Cargo => {
                let end = place_of(words, "--").unwrap_or(words.len());
                words.splice(end..end, stems.map(|stem| format!("--test={stem}")));
            }
            Self::Go => {
                words.retain(|word| !word.ends_with("/..."));
                let mut packages: Vec<_> = tests.iter().map(|path| parent(path)).collect();
                packages.dedup();
                words.extend(packages.iter().map(|folder| format!("./{folder}")));
            }
            Self::Maven => words.extend([
                format!("-Dtest={}", stems.collect::<Vec<_>>().join(",")),
                "-Dsurefire.failIfNoSpecifiedTests=false".into(),
            ]),
            Self::Gradle => {
                let after = place_of(words, "test")? + 1;
                words.splice(after..after, stems.map(|stem| format!("--tests={stem}")));
            }
        }
        Some(())
    }
}

/// Whether an operand is a folder that holds one of `tests`.
fn covers(word: &str, tests: &[&str]) -> bool {
    let folder = word.trim_start_matches("./").trim_end_matches('/');
    folder == "." || !folder.is_empty() && tests.iter().any(|it| inside(folder, it).is_some())
}

fn as_operand(path: &str) -> String {
    match path.starts_with('-') {
        true => format!("./{path}"),
        false => path.to_owned(),
    }
}

/// The script that `npm test` or the like runs.
fn package_script(folder: &Folder, words: &[String]) -> Option<String> {
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let (["npm" | "pnpm" | "yarn", "run", name] | ["npm" | "pnpm" | "yarn", name]) = words[..]
    else {
        return None;
    };
    let package: serde_json::Value = serde_json::from_str(&folder.text("package.json")?).ok()?;
    Some(package["scripts"][name].as_str()?.to_owned())
}

/// The words of one plain command. Anything that a shell would expand or join is left alone.
fn words_of(command: &str) -> Option<Vec<String>> {
    let is_plain = !command.contains(['&', '|', ';', '<', '>', '$', '`', '*', '~', '(', '\n', '#']);
    shlex::split(command).filter(|words| is_plain && !words.is_empty())
}

fn line_of(words: &[String]) -> String {
    let shown = |word: &String| match word.split_once('=') {
        _ if pattern!(r"^[\w./:=,@+-]+$").is_match(word) => word.clone(),
        // Quoted whole, `NAME=value` would be a program.
        Some((name, value)) if pattern!(r"^[\w.-]+$").is_match(name) => {
            format!("{name}={}", shlex::try_quote(value).unwrap_or_default())
        }
        _ => quote(word),
    };
    words.iter().map(shown).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Listed(&'static str);

    impl Files for Listed {
        fn paths(&self) -> &[String] {
            &[]
        }

        fn read(&self, path: &str) -> Option<Vec<u8>> {
            Some(match path {
                "package.json" => format!(r#"{{"scripts":{{"test":"{}"}}}}"#, self.0).into(),
                _ => "#[test]\ntest('it', f)".into(),
            })
        }
    }

    #[test]
    fn each_runner_is_given_the_files_in_its_own_way() {
        let maven = "mvn -B test -Dtest=ATest -Dsurefire.failIfNoSpecifiedTests=false";
        for (check, script, test, expected) in [
            (
                "PYTHONPATH='a b' pytest -q tests/",
                "",
                "tests/test_a b.py",
                Some("PYTHONPATH='a b' pytest -q 'tests/test_a b.py'"),
            ),
            (
                "python3 -m unittest discover -s tests",
                "",
                "tests/test_a.py",
                Some("python3 -m unittest discover -s tests -p test_a.py"),
            ),
            (
                "npm test",
                "node --test test",
                "test/a.js",
                Some("node --test test/a.js"),
            ),
            (
                "npm test",
                "jest",
                "test/a.js",
                Some("npm test -- test/a.js"),
            ),
            ("npm test", "eslint . && jest", "test/a.js", None),
            (
                "cargo test -- -q",
                "",
                "tests/a.rs",
                Some("cargo test --test=a -- -q"),
            ),
            (
                "go test -v ./...",
                "",
                "x/a_test.go",
                Some("go test -v ./x"),
            ),
            ("mvn -B test", "", "src/test/java/ATest.java", Some(maven)),
            (
                "gradle test --no-daemon",
                "",
                "src/test/ATest.kt",
                Some("gradle test --tests=ATest --no-daemon"),
            ),
            ("make test", "", "tests/test_a.py", None),
            ("pytest", "", "tests/conftest.py", None),
        ] {
            let found = only_tests(&Listed(script), check, "", &[test.into()]);
            assert_eq!(found.map(|it| it.command).as_deref(), expected, "{check}");
        }
    }

    #[test]
    fn a_name_that_is_left_out_stays_text() {
        let names = ["t.py::test[$(x)]".to_owned(), "u.py".to_owned()];
        assert_eq!(
            without_tests("pytest", &names).unwrap(),
            "pytest --deselect='t.py::test[$(x)]' --ignore=u.py"
        );
        assert_eq!(without_tests("make test", &names), None);
    }
}
