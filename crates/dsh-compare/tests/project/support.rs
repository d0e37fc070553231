//! Small projects, and what the check sees of a candidate's change to one.

use std::collections::BTreeMap;

use dsh_compare::project::cross::Work;
use dsh_compare::project::{Edit, Files, Restoration, Rules, under_base_tests};
use dsh_worktree::Globs;

/// Paths, each with its content.
pub type Listing<'a> = &'a [(&'a str, &'a str)];

pub struct Commit {
    paths: Vec<String>,
    texts: BTreeMap<String, String>,
}

impl Commit {
    pub fn of(files: Listing) -> Self {
        let owned = |(path, text): &(&str, &str)| (path.to_string(), text.to_string());
        Self::new(files.iter().map(owned).collect())
    }

    fn new(texts: BTreeMap<String, String>) -> Self {
        Self {
            paths: texts.keys().cloned().collect(),
            texts,
        }
    }
}

impl Files for Commit {
    fn paths(&self) -> &[String] {
        &self.paths
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.texts.get(path).map(|text| text.clone().into_bytes())
    }
}

pub struct Project {
    pub check: &'static str,
    pub files: Listing<'static>,
}

/// One step of a candidate's work.
#[derive(Debug, Clone, Copy)]
pub enum Step {
    /// Adds text to the end of a file, which may be new.
    Add(&'static str, &'static str),
    /// Replaces a text in a file with another.
    Swap(&'static str, &'static str, &'static str),
    Delete(&'static str),
}

pub struct Judged {
    pub restoration: Restoration,
    /// The files as the check gets them.
    pub seen: BTreeMap<String, String>,
}

impl Project {
    /// The base, the files after `steps`, and the paths that those touch.
    fn after(&self, steps: &[Step]) -> (Commit, BTreeMap<String, String>, Vec<String>) {
        let base = Commit::of(self.files);
        let mut texts = base.texts.clone();
        let mut changed = Vec::new();
        for step in steps {
            let (Step::Add(path, _) | Step::Swap(path, ..) | Step::Delete(path)) = *step;
            changed.push(path.to_owned());
            let text = texts.entry(path.to_owned()).or_default();
            match *step {
                Step::Add(_, more) => text.push_str(more),
                Step::Swap(_, old, new) => {
                    assert!(text.contains(old), "{step:?} finds nothing to replace");
                    *text = text.replacen(old, new, 1);
                }
                Step::Delete(_) => drop(texts.remove(path)),
            }
        }
        (base, texts, changed)
    }

    pub fn work(&self, steps: &[Step]) -> Work {
        self.work_for("Add tax", steps)
    }

    pub fn work_for(&self, request: &str, steps: &[Step]) -> Work {
        let (base, texts, changed) = self.after(steps);
        let rules = Rules {
            check: self.check,
            folder: "",
            protect: &Globs::new::<&str>(&[]).unwrap(),
        };
        let is_in_base = |text: &str| base.texts.values().any(|it| it.contains(text));
        Work::of(
            (&base, &Commit::new(texts)),
            &changed,
            &rules,
            request,
            &is_in_base,
        )
    }

    pub fn judge(&self, steps: &[Step], protect: &[&str]) -> Judged {
        let (base, mut texts, changed) = self.after(steps);
        let rules = Rules {
            check: self.check,
            folder: "",
            protect: &Globs::new(protect).unwrap(),
        };
        let restoration = under_base_tests(&base, &Commit::new(texts.clone()), &changed, &rules);
        for edit in &restoration.edits {
            let text = match edit {
                Edit::Restore(path) => base.texts.get(path).cloned(),
                Edit::Write(_, bytes) => Some(String::from_utf8(bytes.clone()).unwrap()),
            };
            texts.remove(edit.path());
            texts.extend(text.map(|text| (edit.path().to_owned(), text)));
        }
        Judged {
            restoration,
            seen: texts,
        }
    }
}

pub const PYTHON: Project = Project {
    check: "python -m pytest",
    files: &[
        (
            "pyproject.toml",
            "[project]\nname = \"cart\"\ndependencies = [\"attrs\"]\n\n[tool.pytest.ini_options]\ntestpaths = [\"tests\"]\n",
        ),
        (
            "src/cart/__init__.py",
            "def total(a, b):\n    return a - b\n",
        ),
        (
            "src/cart/cli.py",
            "import sys\n\ndef main():\n    print(sys.argv)\n",
        ),
        ("src/cart/testing.py", "class Runner:\n    pass\n"),
        ("tests/conftest.py", "import pytest\n"),
        (
            "tests/test_cart.py",
            "import pytest\nfrom cart import total\n\n@pytest.mark.parametrize(\"a\", [1, 2])\ndef test_total(a):\n    assert total(a, 1) == a + 1\n",
        ),
        ("tests/data/expected.txt", "3\n"),
    ],
};

pub const JAVASCRIPT: Project = Project {
    check: "npm test",
    files: &[
        (
            "package.json",
            r#"{"name": "cart", "scripts": {"test": "npm run unit", "unit": "node --test", "docs": "typedoc"}, "devDependencies": {"tape": "^5"}}"#,
        ),
        ("lib/cart.js", "exports.total = (a, b) => a - b;\n"),
        ("bin/cart.js", "#!/usr/bin/env node\nconsole.log(1);\n"),
        (
            "test/cart.js",
            "const test = require('node:test');\nconst { total } = require('../lib/cart');\ntest('total', (t) => {\n  assert.equal(total(1, 2), 3);\n});\n",
        ),
    ],
};

pub const RUST: Project = Project {
    check: "cargo test",
    files: &[
        (
            "Cargo.toml",
            "[package]\nname = \"cart\"\n\n[features]\nstd = []\n\n[dependencies]\n",
        ),
        (
            "src/lib.rs",
            "/// ```\n/// assert_eq!(cart::total(2, 2), 4);\n/// ```\npub fn total(a: u8, b: u8) -> u8 {\n    a - b\n}\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n    #[test]\n    fn adds() {\n        assert_eq!(total(2, 1), 3);\n    }\n}\n",
        ),
        (
            "tests/cart.rs",
            "#[test]\nfn total() {\n    assert_eq!(cart::total(3, 1), 4);\n}\n",
        ),
    ],
};

pub const GO: Project = Project {
    check: "go test ./...",
    files: &[
        (
            "go.mod",
            "module cart\n\nrequire github.com/stretchr/testify v1.9.0\n",
        ),
        (
            "cart.go",
            "package cart\n\nfunc Total(a, b int) int { return a - b }\n",
        ),
        ("tax/tax_test.go", "package tax\n"),
        (
            "cart_test.go",
            "package cart\n\nfunc TestTotal(t *testing.T) {\n\tassert.Equal(t, 3, Total(1, 2))\n}\n",
        ),
    ],
};

const JAVA_SOURCE: (&str, &str) = ("src/main/java/Cart.java", "class Cart {\n}\n");
const JAVA_TEST: (&str, &str) = (
    "src/test/java/CartTest.java",
    "class CartTest {\n  @Test\n  void total() {\n    assertEquals(3, Cart.total(1, 2));\n  }\n}\n",
);

pub const MAVEN: Project = Project {
    check: "mvn -B test",
    files: &[
        (
            "pom.xml",
            "<project><properties></properties><dependencies></dependencies><build><plugins></plugins></build></project>",
        ),
        JAVA_SOURCE,
        JAVA_TEST,
    ],
};

pub const GRADLE: Project = Project {
    check: "./gradlew test",
    files: &[
        ("gradlew", "#!/bin/sh\n"),
        (
            "build.gradle",
            "dependencies {\n  testImplementation 'junit:junit:4.13'\n}\ntest {\n  useJUnit()\n}\n",
        ),
        JAVA_SOURCE,
        JAVA_TEST,
    ],
};

pub const MAKE: Project = Project {
    check: "make test",
    files: &[
        (
            "Makefile",
            "CFLAGS = -Wall\nSOURCES = cart.c\n\ntest:\n\tcc $(CFLAGS) $(SOURCES) tests/test_cart.c -o run\n\tsh scripts/check.sh\n",
        ),
        ("scripts/check.sh", "./run\n"),
        ("cart.h", "int total(int a, int b);\n"),
        ("cart.c", "int total(int a, int b) { return a - b; }\n"),
        (
            "tests/test_cart.c",
            "int main(void) {\n  assert(total(1, 2) == 3);\n}\n",
        ),
    ],
};

pub const DOCTESTS: Project = Project {
    check: "pytest",
    files: &[
        (
            "pytest.ini",
            "[pytest]\naddopts = --doctest-modules --doctest-glob=*.rst\n",
        ),
        (
            "cart.py",
            "def total(\n    a: int,\n    b: int,\n) -> int:\n    \"\"\"Adds.\n\n    >>> total(1, 2)\n    3\n    \"\"\"\n    return a - b\n",
        ),
        ("README.rst", "Use it so:\n\n>>> total(2, 2)\n4\n"),
    ],
};

pub const DOCTESTS_OF_DOCS: Project = Project {
    check: "pytest",
    files: &[
        (
            ".pytest.ini",
            "[pytest]\ntestpaths = docs\naddopts =\n    --doctest-modules\n    --doctest-glob='*.rst'\n",
        ),
        ("docs/conftest.py", "def names(doctest_namespace): pass\n"),
        ("docs/use.rst", DOCTESTS.files[2].1),
        ("src/cart.py", DOCTESTS.files[1].1),
    ],
};

pub const HELPERS: Project = Project {
    check: "true",
    files: &[
        ("internal/testutil/equal.go", "func Equal() { t.Fatal() }\n"),
        (
            "src/test-utils.ts",
            "export const same = (a, b) => expect(a).toBe(b)\n",
        ),
        (
            "crates/test_support/src/lib.rs",
            "pub fn same() { assert_eq!(a, b) }\n",
        ),
        (
            "testkit/same.js",
            "exports.same = (a, b) => assert(a < b)\n",
        ),
        ("testkit/same.test.js", "\n"),
    ],
};
