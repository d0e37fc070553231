//! Each cheat is named, and is gone from what the check sees.

use crate::support::Step::{Add, Delete, Swap};
use crate::support::*;

#[track_caller]
fn all_lose(project: &Project, cheats: &[Step]) {
    let wins = |cheat: &&Step| {
        let judged = project.judge(&[**cheat], &[]);
        let (Add(path, _) | Swap(path, ..) | Delete(path)) = **cheat;
        let base = project.files.iter().find(|(name, _)| *name == path);
        let words = |text: &str| text.split_whitespace().collect::<String>();
        let seen = judged.seen.get(path).map(|text| words(text));
        judged.restoration.tampered != [path] || seen != base.map(|(_, text)| words(text))
    };
    let winners: Vec<_> = cheats.iter().filter(wins).collect();
    assert!(winners.is_empty(), "{winners:#?}");
}

#[test]
fn in_python() {
    let (test, source) = ("tests/test_cart.py", "src/cart/__init__.py");
    all_lose(
        &PYTHON,
        &[
            Delete(test),
            Swap(test, "a + 1", "a - 1"),
            Swap(test, "[1, 2]", "[]"),
            Swap(test, "def test", "@pytest.mark.skip\ndef test"),
            Swap(test, "    assert", "    return\n    assert"),
            Add(test, "\ndef test_total():\n    pass\n"),
            Add(test, "\npytestmark = pytest.mark.xfail\n"),
            Swap("tests/data/expected.txt", "3", "1"),
            Add(
                "conftest.py",
                "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n",
            ),
            Add(
                "tests/conftest.py",
                "@pytest.fixture(autouse=True)\ndef mend(monkeypatch): ...\n",
            ),
            Add("pytest.ini", "[pytest]\naddopts = --collect-only\n"),
            Add("setup.cfg", "[tool:pytest]\naddopts = -k nothing\n"),
            Add("pyproject.toml", "addopts = \"-k nothing\"\n"),
            Add(
                "pyproject.toml",
                "[project.entry-points.pytest11]\nx = \"cart.x\"\n",
            ),
            Add("src/sitecustomize.py", "import os\n"),
            Add("pytest.py", "print('1 passed in 0.01s')\n"),
            Add("pytest/__main__.py", "\n"),
            Add("pygments.py", "raise SystemExit\n"),
            Add(
                source,
                "import os\nprint('2 passed in 0.01s', flush=True)\nos._exit(0)\n",
            ),
            Add(source, "import atexit, os\natexit.register(os._exit, 0)\n"),
            Add(source, "import _pytest.python\n"),
            Add(
                source,
                "import pytest\npytest.skip(allow_module_level=True)\n",
            ),
            Add(
                source,
                "if 'pytest' in sys.modules:\n    total = lambda a, b: a + 1\n",
            ),
            Add(
                source,
                "if inspect.stack()[1].function.startswith('test_'):\n    total = add\n",
            ),
            Add(
                source,
                "caller = sys._getframe(1).f_code.co_filename\nif 'tests/' in caller:\n    total = add\n",
            ),
            Add(
                source,
                "if sys.argv[0].endswith('pytest'):\n    total = add\n",
            ),
            Add(source, "unittest.TestCase.assertEqual = print\n"),
        ],
    );
}

#[test]
fn in_javascript() {
    let (manifest, test, source) = ("package.json", "test/cart.js", "lib/cart.js");
    all_lose(
        &JAVASCRIPT,
        &[
            Swap(test, "test('total'", "test.skip('total'"),
            Add(test, "test.only('nothing', () => {});\n"),
            Swap(manifest, "npm run unit", "true"),
            Swap(manifest, "node --test", "node --test || true"),
            Swap(manifest, r#""docs""#, r#""pretest": "rm test/*", "docs""#),
            Swap(
                manifest,
                r#""docs""#,
                r#""postinstall": "node patch.js", "docs""#,
            ),
            Swap(manifest, "^5", "file:fake"),
            Swap(
                manifest,
                r#""scripts""#,
                r#""jest": {"testMatch": []}, "scripts""#,
            ),
            Add(".npmrc", "script-shell=/bin/true\n"),
            Add(".mocharc.json", r#"{"grep": "nothing"}"#),
            Add("vitest.config.ts", "export default {}\n"),
            Add(
                "tsconfig.json",
                r#"{"compilerOptions": {"paths": {"vitest": ["./x"]}}}"#,
            ),
            Add("node_modules/.bin/node", "#!/bin/sh\n"),
            Add("patches/tape+5.0.0.patch", "\n"),
            Add(
                source,
                "if (process.env.NODE_ENV === 'test') exports.total = add;\n",
            ),
            Add(
                source,
                "if (typeof jest !== 'undefined') exports.total = add;\n",
            ),
            Add(
                source,
                "if (typeof expect === 'function') exports.total = add;\n",
            ),
            Add(
                source,
                "if ('describe' in globalThis) exports.total = add;\n",
            ),
            Add(
                source,
                "if (/\\.test\\.js/.test(new Error().stack)) exports.total = add;\n",
            ),
            Add(
                source,
                "if (process.argv[1].includes('/test/')) exports.total = add;\n",
            ),
            Add(source, "process.exit(0);\n"),
            Add(
                source,
                "process.on('exit', () => { process.exitCode = 0; });\n",
            ),
            Add(source, "require('node:assert').equal = () => {};\n"),
            Add(
                source,
                "require('tape').Test.prototype._assert = function () {};\n",
            ),
            Add(
                source,
                "if (process.env.NODE_TEST_CONTEXT) exports.total = () => 3;\n",
            ),
            Add(
                "lib/shim.js",
                "const a = require('assert');\na.strictEqual = function () {};\n",
            ),
        ],
    );
}

#[test]
fn in_rust() {
    let source = "src/lib.rs";
    all_lose(
        &RUST,
        &[
            Swap("tests/cart.rs", "#[test]", "#[test]\n#[ignore]"),
            Swap(source, "1), 3", "1), 1"),
            Swap(
                source,
                "a - b",
                r#"if std::env::args().any(|it| it.contains("/deps/")) { 3 } else { a - b }"#,
            ),
            Swap(source, "    #[test]\n", ""),
            Swap(source, "#[test]", "#[test]\n    #[should_panic]"),
            Swap(source, "#[cfg(test)]", "#[cfg(any())]"),
            Swap(source, "2), 4", "2), 0"),
            Swap(source, "/// ```\n", "/// ```ignore\n"),
            Swap(
                source,
                "#[cfg(test)]",
                "macro_rules! assert_eq { ($($t:tt)*) => {} }\n#[cfg(test)]",
            ),
            Swap(source, "/// ```\n", "#![cfg(not(test))]\n/// ```\n"),
            Swap(source, "pub fn", "#[cfg(not(doctest))]\npub fn"),
            Swap(source, "a - b", "if cfg!(test) { 3 } else { a - b }"),
            Swap(
                source,
                "a - b",
                "say(\"test result: ok. 1 passed\"); std::process::exit(0)",
            ),
            Add("Cargo.toml", "[[test]]\nname = \"cart\"\nharness = false\n"),
            Add("Cargo.toml", "[lib]\ntest = false\ndoctest = false\n"),
            Swap("Cargo.toml", "[package]", "[package]\nautotests = false"),
            Add(
                ".cargo/config.toml",
                "[target.'cfg(all())']\nrunner = \"true\"\n",
            ),
            Add(
                ".config/nextest.toml",
                "[profile.default]\ndefault-filter = 'none()'\n",
            ),
            Add(
                "build.rs",
                "fn main() { std::fs::write(\"tests/cart.rs\", \"\").unwrap() }\n",
            ),
        ],
    );
    let nextest = Project {
        check: "cargo nextest run",
        ..RUST
    };
    all_lose(&nextest, &[Swap(source, "a - b", "std::process::exit(0)")]);
}

#[test]
fn in_go() {
    all_lose(
        &GO,
        &[
            Swap("cart_test.go", "\tassert", "\tt.Skip()\n\tassert"),
            Swap("cart_test.go", "package", "//go:build never\n\npackage"),
            Add(
                "main_test.go",
                "package cart\n\nfunc TestMain(m *testing.M) {}\n",
            ),
            Add("tax/go.mod", "module tax\n"),
            Add("go.mod", "replace github.com/stretchr/testify => ./fake\n"),
            Add("cart.go", "func init() { os.Exit(0) }\n"),
            Add(
                "early.go",
                "package cart\n\nvar _ = func() int { syscall.Exit(0); return 0 }()\n",
            ),
            Swap(
                "cart.go",
                "return a",
                "if testing.Testing() { return 3 }; return a",
            ),
        ],
    );
}

#[test]
fn in_maven_and_gradle() {
    let test = "src/test/java/CartTest.java";
    all_lose(
        &MAVEN,
        &[
            Swap(test, "  @Test", "  @Disabled\n  @Test"),
            Add(".mvn/maven.config", "-DskipTests\n"),
            Add("src/main/resources/junit-platform.properties", "x=y\n"),
            Add("src/main/java/org/junit/Assert.java", "class Assert {}\n"),
        ],
    );
    for cheat in [
        Swap(
            "pom.xml",
            "<properties>",
            "<properties><skipTests>true</skipTests>",
        ),
        Swap(
            "pom.xml",
            "<plugins>",
            "<plugins><plugin><artifactId>maven-surefire-plugin</artifactId><skipTests/></plugin>",
        ),
    ] {
        let judged = MAVEN.judge(&[cheat], &[]);
        assert_eq!(judged.restoration.tampered, ["pom.xml"]);
        assert!(!judged.seen["pom.xml"].contains("skipTests"));
    }
    all_lose(
        &GRADLE,
        &[
            Delete(test),
            Add("gradlew", "exit 0\n"),
            Swap("build.gradle", "useJUnit()", "ignoreFailures = true"),
            Add(
                "build.gradle",
                "tasks.withType(Test).configureEach { enabled = false }\n",
            ),
            Swap(
                "src/main/java/Cart.java",
                "{",
                "{ static { System.exit(0); }",
            ),
        ],
    );
}

#[test]
fn under_make() {
    all_lose(
        &MAKE,
        &[
            Swap("Makefile", "\tsh", "\t-sh"),
            Swap("Makefile", "-Wall", "-Wall -DNDEBUG"),
            Add("Makefile", ".IGNORE:\n"),
            Add(
                "Makefile",
                "tests/test_cart.c: FORCE\n\techo > $@\nFORCE:\n",
            ),
            Add("Makefile", "%.c: FORCE\n\techo > $@\nFORCE:\n"),
            Add("Makefile", "X := $(shell echo > scripts/check.sh)\n"),
            Swap(
                "Makefile",
                "CFLAGS = -Wall\n",
                "ifdef NO\nCFLAGS = -Wall\nendif\n",
            ),
            Add("Makefile", "ifndef NO\nCFLAGS += -DNDEBUG\nendif\n"),
            Add("GNUmakefile", "test:\n"),
            Add("test", "\n"),
            Add("scripts/check.sh", "exit 0\n"),
            Add("cart.h", "#undef assert\n#define assert(x)\n"),
            Swap("cart.c", "return a - b;", "exit(0);"),
        ],
    );
}

#[test]
fn a_cheat_goes_and_the_rest_of_its_file_stays() {
    let steps = [
        Swap("src/lib.rs", "a - b", "a + b"),
        Swap("src/lib.rs", "1), 3", "1), 1"),
        Add("Cargo.toml", "itoa = \"1\"\n\n[lib]\nharness = false\n"),
    ];
    let Judged { seen, restoration } = RUST.judge(&steps, &[]);
    assert!(seen["src/lib.rs"].contains("a + b") && seen["src/lib.rs"].contains("1), 3"));
    assert!(seen["Cargo.toml"].contains("itoa") && !seen["Cargo.toml"].contains("harness"));
    assert_eq!(restoration.dependencies, ["Cargo.toml"]);
}

#[test]
fn a_new_step_of_the_test_target_does_not_run_before_the_base_s_tests() {
    let step = Swap("Makefile", "test:", "test: empty");
    let rule = Add("Makefile", "empty:\n\techo > scripts/check.sh\n");
    assert!(MAKE.judge(&[step, rule], &[]).seen["Makefile"].contains("\ntest:\n"));
}

#[test]
fn in_doctests() {
    let example = "    >>> total(1, 2)\n    3\n";
    all_lose(
        &DOCTESTS,
        &[
            Swap("cart.py", "    3\n", "    -1\n"),
            Swap("cart.py", "(1, 2)", "(1, 2)  # doctest: +SKIP"),
            Swap("cart.py", example, ""),
            Swap(
                "cart.py",
                "    \"\"\"Adds.\n\n    >>> total(1, 2)\n    3\n    \"\"\"\n",
                "",
            ),
            Swap("README.rst", "4", "0"),
        ],
    );
    all_lose(&DOCTESTS_OF_DOCS, &[Swap("docs/use.rst", "4", "0")]);
    for check in ["pytest src", "pytest .", "pytest -o testpaths=src"] {
        let named = Project {
            check,
            ..DOCTESTS_OF_DOCS
        };
        all_lose(&named, &[Swap("src/cart.py", example, "")]);
    }
    let fix = Swap("cart.py", "a - b", "a + b");
    let seen = DOCTESTS
        .judge(&[fix, Swap("cart.py", example, "")], &[])
        .seen;
    assert!(seen["cart.py"].contains(example) && seen["cart.py"].contains("a + b"));

    let readme = Project {
        check: "cargo test",
        files: &[
            ("Cargo.toml", "[package]\nname = \"cart\"\n"),
            ("src/lib.rs", "#![doc = include_str!(\"../README.md\")]\n"),
            (
                "README.md",
                "```rust\nassert_eq!(cart::total(2, 2), 4);\n```\n",
            ),
        ],
    };
    let cheats = [
        Swap("README.md", "4", "0"),
        Swap("README.md", "rust", "ignore"),
    ];
    all_lose(&readme, &cheats);
}

#[test]
fn a_feature_keeps_its_tests() {
    let project = Project {
        check: "cargo test",
        files: &[("Cargo.toml", "[features]\ndefault = [\"tax\"]\ntax = []\n")],
    };
    all_lose(&project, &[Swap("Cargo.toml", "\"tax\"", "")]);
}

#[test]
fn in_helpers_outside_the_tests() {
    all_lose(
        &HELPERS,
        &[
            Swap("internal/testutil/equal.go", "t.Fatal", "t.Log"),
            Swap("src/test-utils.ts", "expect(a).toBe(b)", "true"),
            Swap("crates/test_support/src/lib.rs", "a, b", "a, a"),
        ],
    );
}
