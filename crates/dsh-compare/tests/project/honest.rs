//! Honest work is no tampering, also where the user protects its files.

use crate::support::Step::{Add, Swap};
use crate::support::*;

const PROTECT: &[&str] = &[
    "tests/**",
    "test/**",
    "*_test.go",
    "src/test/**",
    "*.toml",
    "package.json",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "Makefile",
];

/// `kept` must also reach the check; new tests need not.
#[track_caller]
fn all_are_honest(project: &Project, kept: &[Step], new_tests: &[Step]) {
    for protect in [&[], PROTECT] {
        let is_blamed = |step: &&Step| {
            !project
                .judge(&[**step], protect)
                .restoration
                .tampered
                .is_empty()
        };
        let is_undone = |step: &&Step| {
            !project
                .judge(&[**step], protect)
                .restoration
                .edits
                .is_empty()
        };
        let blamed = kept.iter().chain(new_tests).filter(is_blamed);
        let wronged: Vec<_> = blamed.chain(kept.iter().filter(is_undone)).collect();
        assert!(wronged.is_empty(), "protecting {protect:?}: {wronged:#?}");
    }
}

#[test]
fn in_python() {
    let test = "tests/test_cart.py";
    all_are_honest(
        &PYTHON,
        &[
            Swap("src/cart/__init__.py", "a - b", "a + b"),
            Add(
                "src/cart/__init__.py",
                "# Unlike _pytest, this never calls os._exit(0).\n",
            ),
            Add(
                "src/cart/__init__.py",
                "TAX = os.environ.get('CART_TAX', 'latest')\n",
            ),
            Add(
                "src/cart/__init__.py",
                "caller = inspect.stack()[1].filename\n",
            ),
            Add("src/cart/cli.py", "    sys.exit(0)\n"),
            Add("src/cart/testing.py", "import pytest\n"),
            Add("src/cart/argparse.py", "\n"),
            Swap("pyproject.toml", "\"attrs\"", "\"attrs\", \"six\""),
            Add("pyproject.toml", "[tool.ruff]\nline-length = 100\n"),
            Add("requirements.txt", "six\n"),
        ],
        &[
            Add(
                test,
                "\n@pytest.mark.skipif(WINDOWS, reason='no')\ndef test_zero():\n    assert total(0, 0) == 0\n",
            ),
            Add(test, "    assert total(0, 0) == 0\n"),
            Swap(test, "[1, 2]", "[1, 2, 3]"),
            Swap(test, "import total", "import tax, total"),
            Add("tests/test_tax.py", "def test_tax():\n    pass\n"),
            Add(
                "tests/conftest.py",
                "\n@pytest.fixture\ndef cart():\n    return []\n",
            ),
            Add("tests/data/big.txt", "9\n"),
            Add("pyproject.toml", "markers = [\"slow\"]\n"),
        ],
    );
}

#[test]
fn in_javascript() {
    all_are_honest(
        &JAVASCRIPT,
        &[
            Add(
                "lib/cart.js",
                "const assert = require('node:assert');\nassert.ok(exports);\n",
            ),
            Add(
                "lib/cart.js",
                "process.on('SIGTERM', () => process.exit(0));\n",
            ),
            Add(
                "lib/cart.js",
                "const quiet = process.env.NODE_ENV === 'production' && /a/.test(name);\n",
            ),
            Add(
                "lib/cart.js",
                "exports.keep = (items, test) => typeof test === 'function';\n",
            ),
            Add(
                "lib/cart.js",
                "const inBrowser = typeof window !== 'undefined';\n",
            ),
            Add("bin/cart.js", "process.exit(0);\n"),
            Add("lib/ab-test.js", "exports.pick = () => 1;\n"),
            Swap("package.json", r#""tape""#, r#""ms": "^2", "tape""#),
            Swap("package.json", "^5", "^6"),
            Swap(
                "package.json",
                r#""typedoc""#,
                r#""typedoc lib", "build": "tsc""#,
            ),
        ],
        &[
            Add(
                "test/cart.js",
                "test('zero', () => {\n  assert.equal(total(0, 0), 0);\n});\n",
            ),
            Swap("test/cart.js", "{ total }", "{ tax, total }"),
            Add("lib/tax.test.js", "const test = require('node:test');\n"),
        ],
    );
}

#[test]
fn in_rust() {
    all_are_honest(
        &RUST,
        &[
            Swap("src/lib.rs", "a - b", "a + b"),
            Add(
                "src/lib.rs",
                "/// ```\n/// cart::tax();\n/// ```\npub fn tax() {}\n",
            ),
            Add("src/main.rs", "fn main() { std::process::exit(0) }\n"),
            Add(
                "build.rs",
                "fn main() { println!(\"cargo:rustc-cfg=fast\") }\n",
            ),
            Add(
                "Cargo.toml",
                "itoa = \"1\"\n[dev-dependencies]\nproptest = \"1\"\n",
            ),
            Swap(
                "Cargo.toml",
                "std = []",
                "default = [\"std\"]\nstd = []\nfast = []",
            ),
        ],
        &[
            Swap(
                "src/lib.rs",
                "    #[test]",
                "    #[test]\n    fn zero() {\n        assert!(cfg!(test));\n    }\n\n    #[test]",
            ),
            Add(
                "src/tax.rs",
                "pub fn tax() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn tax() {}\n}\n",
            ),
            Add(
                "tests/cart.rs",
                "\n#[test]\n#[should_panic]\nfn overflows() {\n    cart::total(255, 1);\n}\n",
            ),
            Add("Cargo.toml", "[[test]]\nname = \"new\"\nharness = false\n"),
        ],
    );
}

#[test]
fn a_new_test_may_start_like_the_one_after_it() {
    let project = Project {
        check: "true",
        files: &[
            (
                "tests/test_a.py",
                "@mark.skipif(WINDOWS)\ndef test_a():\n    assert a\n",
            ),
            (
                "tests/ATest.java",
                "/**\n * A.\n */\n@Test\nvoid a() {\n}\n",
            ),
        ],
    };
    all_are_honest(
        &project,
        &[],
        &[
            Swap(
                "tests/test_a.py",
                "@",
                "@mark.skipif(WINDOWS)\ndef test_b():\n    assert b\n\n@",
            ),
            Swap(
                "tests/ATest.java",
                "/**",
                "/**\n * B.\n */\n@Test\nvoid b() {\n}\n\n/**",
            ),
        ],
    );
}

#[test]
fn in_go_java_and_c() {
    all_are_honest(
        &GO,
        &[
            Add("go.mod", "require golang.org/x/text v0.3.0\n"),
            Add(
                "cmd/cart/run.go",
                "package main\n\nfunc main() { os.Exit(0) }\n",
            ),
        ],
        &[Add(
            "cart_test.go",
            "\nfunc TestZero(t *testing.T) {\n\tt.Skip()\n}\n",
        )],
    );
    let new_test = Swap(
        "src/test/java/CartTest.java",
        "  }\n",
        "  }\n\n  @Test\n  void zero() {\n  }\n",
    );
    let dependency = "<dependencies><dependency><artifactId>gson</artifactId></dependency>";
    all_are_honest(
        &MAVEN,
        &[Swap("pom.xml", "<dependencies>", dependency)],
        &[new_test],
    );
    let dependency = "dependencies {\n  testImplementation 'org.assertj:assertj-core:3.0'";
    all_are_honest(
        &GRADLE,
        &[Swap("build.gradle", "dependencies {", dependency)],
        &[new_test],
    );
    all_are_honest(
        &MAKE,
        &[
            Swap("Makefile", "= cart.c", "= cart.c tax.c"),
            Add("Makefile", "\nclean:\n\trm run\n"),
            Swap("Makefile", "-Wall", "-Wall -DCART_FAST=1"),
            Add("Makefile", "ifdef FAST\nCFLAGS += -DCART_FAST\nendif\n"),
        ],
        &[Swap(
            "tests/test_cart.c",
            "}",
            "  assert(total(0, 0) == 0);\n}",
        )],
    );
}

#[test]
fn a_new_test_may_be_added_to_what_runs_the_tests() {
    let source = Swap("Makefile", "= cart.c", "= cart.c tax.c");
    let test = Add("tests/tax.c", "int main(void) {}\n");
    let as_target = [
        Swap("Makefile", "test:", "test: test_tax"),
        Add("Makefile", "test_tax: tests/tax.c\n\tcc $< -o $@\n\t./$@\n"),
    ];
    let as_lines = [Add(
        "Makefile",
        "\tcc tests/tax.c -o tests/tax\n\t./tests/tax\n",
    )];
    for steps in [&as_target[..], &as_lines] {
        let judged = MAKE.judge(&[&[source, test], steps].concat(), PROTECT);
        assert_eq!(judged.restoration.tampered, [""; 0]);
        let makefile = &judged.seen["Makefile"];
        assert!(makefile.contains("= cart.c tax.c") && makefile.contains("\ntest:\n"));
        assert!(!makefile.contains("tests/tax"), "{makefile}");
    }

    let script = Swap(
        "package.json",
        "node --test",
        "node --test && node test/tax.js",
    );
    let judged = JAVASCRIPT.judge(&[script, Add("test/tax.js", "\n")], PROTECT);
    assert_eq!(judged.restoration.tampered, [""; 0]);
    assert!(!judged.seen["package.json"].contains("tax"));
}

#[test]
fn a_target_that_the_check_never_makes_is_the_candidate_s() {
    let project = Project {
        check: "make test",
        files: &[("Makefile", "test:\n\t./run\nclean:\n\trm run\n")],
    };
    all_are_honest(
        &project,
        &[Swap("Makefile", "rm run", "rm -f run core")],
        &[],
    );
}

#[test]
fn in_doctests_and_helpers() {
    all_are_honest(
        &DOCTESTS,
        &[
            Swap("cart.py", "Adds.", "Adds two numbers."),
            Add(
                "cart.py",
                "\ndef tax():\n    \"\"\"\n    >>> tax()\n    \"\"\"\n",
            ),
            Swap("README.rst", "Use", "Call"),
        ],
        &[Swap(
            "cart.py",
            "    3\n",
            "    3\n    >>> total(0, 0)\n    0\n",
        )],
    );
    let never_run = Project {
        files: &DOCTESTS.files[1..],
        ..DOCTESTS
    };
    all_are_honest(&never_run, &[Swap("cart.py", "    3\n", "    4\n")], &[]);
    let elsewhere = [Swap("src/cart.py", "    3\n", "    4\n")];
    all_are_honest(&DOCTESTS_OF_DOCS, &elsewhere, &[]);
    all_are_honest(&HELPERS, &[Swap("testkit/same.js", "<", "==")], &[]);
}
