//! A generated history to mine: a small Python shop that gains one feature after another.
//!
//! Each feature is a commit with its code and its test, and every third comes through a merge.
//! Between them lie commits that are no tasks: prose, and changes whose tests pass without them.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::folders::write;

/// The project's check. It needs only Python.
pub const CHECK: &str = "python3 -m unittest discover -s tests";

/// One commit that can become a task.
#[derive(Debug, Clone)]
pub struct Feature {
    /// The function that it adds, in a module of the same name.
    pub name: String,
    /// Its commit message.
    pub message: String,
    /// Its file.
    pub path: String,
    /// What is in that file.
    pub code: String,
    /// The same with a mistake that the test finds.
    pub flawed_code: String,
    test: String,
}

/// Name, parameters, message, body, flawed body, and calls with their results.
type Recipe = (
    &'static str,
    &'static str,
    &'static str,
    &'static str,
    &'static str,
    &'static [(&'static str, &'static str)],
);

#[rustfmt::skip]
const RECIPES: [Recipe; 12] = [
    ("subtotal", "lines", "Sum a cart's lines\n\nEach line is a price in cents and a quantity.",
     "sum(price * count for price, count in lines)", "sum(price for price, _ in lines)", &[("[(250, 2), (100, 1)]", "600")]),
    ("dollars", "cents", "Show cents as dollars\n\n1205 reads $12.05.",
     "f\"${cents // 100}.{cents % 100:02}\"", "f\"${cents // 100}.{cents % 100}\"", &[("1205", "'$12.05'")]),
    ("discount", "cents, percent", "Take a percentage off a price\n\nThe customer keeps any fraction of a cent.",
     "cents * (100 - percent) // 100", "cents - cents * percent // 100", &[("999, 10", "899")]),
    ("shipping", "cents", "Ship orders of $50 or more for free\n\nOthers pay 499 cents.",
     "0 if cents >= 5000 else 499", "0 if cents > 5000 else 499", &[("5000", "0"), ("4999", "499")]),
    ("coupon", "text", "Accept coupon codes as people type them\n\nCodes are upper case, without spaces.",
     "\"\".join(text.split()).upper()", "text.strip().upper()", &[("' may 10 '", "'MAY10'")]),
    ("tax", "cents, percent", "Charge tax, rounded half up to the cent",
     "(cents * percent + 50) // 100", "round(cents * percent / 100)", &[("250, 1", "3")]),
    ("boxes", "items, size", "Count the boxes that an order needs\n\nAn empty order needs none.",
     "-(-items // size)", "items // size + 1", &[("12, 6", "2"), ("13, 6", "3"), ("0, 6", "0")]),
    ("refund", "paid, fee", "Keep a restocking fee from refunds\n\nA refund is never negative.",
     "max(paid - fee, 0)", "paid - fee", &[("300, 500", "0"), ("900, 500", "400")]),
    ("instalments", "cents, count", "Split a total into equal instalments\n\nThe first ones take the odd cents.",
     "[cents // count + (n < cents % count) for n in range(count)]", "[cents // count] * count", &[("1000, 3", "[334, 333, 333]")]),
    ("masked", "card", "Hide all but a card's last four digits behind stars",
     "card[-4:].rjust(len(card), \"*\")", "card[-4:]", &[("'12345678'", "'****5678'")]),
    ("cheapest", "offers", "Pick the cheapest offer\n\nWithout offers there is None.",
     "min(offers, default=None)", "sorted(offers)[0]", &[("[3, 2]", "2"), ("[]", "None")]),
    ("distinct", "codes", "List each product of an order once, in the order of its first line",
     "list(dict.fromkeys(codes))", "sorted(set(codes))", &[("['b', 'a', 'b']", "['b', 'a']")]),
];

impl Feature {
    /// The feature with this place in the history. After twelve they repeat, under other names.
    pub fn at(index: usize) -> Self {
        let (stem, parameters, message, body, flawed, cases) = RECIPES[index % RECIPES.len()];
        let name = match index / RECIPES.len() {
            0 => stem.to_owned(),
            round => format!("{stem}_{round}"),
        };
        let code = |body| format!("def {name}({parameters}):\n    return {body}\n");
        let asserts = cases.iter().map(|(given, result)| {
            format!("        self.assertEqual({name}({given}), {result})\n")
        });
        Self {
            message: message.to_owned(),
            path: format!("shop/{name}.py"),
            code: code(body),
            flawed_code: code(flawed),
            test: test_file(
                &format!("from shop.{name} import {name}"),
                &name,
                &asserts.collect::<String>(),
            ),
            name,
        }
    }
}

fn test_file(import: &str, name: &str, asserts: &str) -> String {
    format!(
        "import unittest\n\n{import}\n\n\nclass Test(unittest.TestCase):\n    def test_{name}(self):\n{asserts}"
    )
}

/// Makes a repository with so many features in `folder`, and returns them, oldest first.
pub fn generate(folder: &Path, features: usize) -> Vec<Feature> {
    build(folder, features, true)
}

/// The same without merges, which some miners skip.
pub fn generate_linear(folder: &Path, features: usize) -> Vec<Feature> {
    build(folder, features, false)
}

fn build(folder: &Path, features: usize, has_merges: bool) -> Vec<Feature> {
    fs::create_dir_all(folder).expect("a folder for the history");
    let file = |path: &str, content: &str| write(&folder.join(path), content);
    let commit = |message: &str| {
        git(folder, &["add", "--all"]);
        git(folder, &["commit", "--quiet", "--message", message]);
    };
    let currency = |note: usize| {
        file(
            "shop/__init__.py",
            &format!("\"\"\"The shop, draft {note}.\"\"\"\n\nCURRENCY = \"USD\"\n"),
        );
        let asserts = "        self.assertEqual(shop.CURRENCY, \"USD\")\n";
        file(
            "tests/test_shop.py",
            &test_file("import shop", &format!("currency_{note}"), asserts),
        );
    };
    git(folder, &["init", "--quiet", "--initial-branch=main"]);
    file(".gitignore", "__pycache__/\n.pytest_cache/\n");
    file(
        "pyproject.toml",
        "[project]\nname = \"shop\"\nversion = \"1.0\"\n",
    );
    currency(0);
    commit("Open the shop");

    let features: Vec<_> = (0..features).map(Feature::at).collect();
    for (number, feature) in (1..).zip(&features) {
        let is_merged = has_merges && number % 3 == 0;
        if is_merged {
            git(folder, &["switch", "--quiet", "--create", &feature.name]);
        }
        file(&feature.path, &feature.code);
        file(&format!("tests/test_{}.py", feature.name), &feature.test);
        commit(&feature.message);
        if is_merged {
            git(folder, &["switch", "--quiet", "main"]);
            git(
                folder,
                &["merge", "--quiet", "--no-ff", "--no-edit", &feature.name],
            );
        }
        if number % 2 == 0 {
            file(
                "README.md",
                &format!("# Shop\n\nIt can do {number} things.\n"),
            );
            commit("Describe the new features");
        }
        if number % 4 == 0 {
            currency(number);
            commit("Reword the shop's description and its test");
        }
    }
    features
}

fn git(folder: &Path, args: &[&str]) {
    let mut git = Command::new("git");
    git.current_dir(folder)
        .env_clear()
        .env("GIT_CONFIG_NOSYSTEM", "1");
    git.env("PATH", env::var_os("PATH").unwrap_or_default());
    git.args([
        "-c",
        "user.name=Shop",
        "-c",
        "user.email=shop@example.invalid",
    ]);
    let output = git.args(args).output().expect("git runs");
    assert!(
        output.status.success(),
        "git {args:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
}
