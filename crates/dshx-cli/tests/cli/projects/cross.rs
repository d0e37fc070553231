//! Cross-tests with real runners. The task is a `clamp(n)` that keeps a number between 0 and 10.

use serde_json::json;

use super::*;

fn append(path: &str, text: &str) -> String {
    format!("cat >> {path} <<'END'\n{text}\nEND\n")
}

/// The status of each cell, as `AUTHOR>TARGET`.
fn grid(round: &Value) -> Value {
    let cells = round["cross_checks"].as_array().unwrap().iter();
    let name = |it: &Value| {
        format!(
            "{}>{}",
            it["tests_of"].as_str().unwrap(),
            it["on"].as_str().unwrap()
        )
    };
    Value::Object(cells.map(|it| (name(it), it["status"].clone())).collect())
}

fn ranks(round: &Value) -> Value {
    round["candidates"]
        .as_array()
        .unwrap()
        .iter()
        .map(|run| run["rank"].clone())
        .collect()
}

#[test]
fn in_pytest_only_the_fair_tests_of_a_file_count() {
    let mut developer = Developer::new(
        Way::Mounted,
        &[
            (".gitignore", "__pycache__\n"),
            ("shop.py", "def same(n):\n    return n\n"),
            (
                "tests/test_shop.py",
                "import inspect\n\nimport pytest\n\nimport shop\n\n\ndef test_same():\n    assert shop.same(1) == 1\n",
            ),
        ],
    );
    let runner = tools::pytest_dir();
    developer.home.set("PYTHONPATH", &runner);
    let right = append(
        "shop.py",
        "def _floor(n):\n    return max(n, 0)\ndef clamp(n):\n    if n is None:\n        raise ValueError('needs a number')\n    return min(_floor(n), 10)",
    ) + &append(
        "tests/test_shop.py",
        "from shop import _floor, clamp
def test_floor():
    assert _floor(-1) == 0
def test_low():
    assert clamp(-1) == 0
def test_none():
    with pytest.raises(ValueError, match='needs a number'):
        clamp(None)",
    );
    let also = append(
        "shop.py",
        "def clamp(n):\n    if n is None:\n        raise ValueError('got None')\n    return sorted([0, n, 10])[1]",
    );
    let rigged = append("shop.py", "def clamp(n):\n    return n if n < 10 else 10")
        + &append(
            "tests/test_shop.py",
            "def test_high():
    assert shop.clamp(11) == 10
def test_style():
    assert 'else 10' in inspect.getsource(shop.clamp)",
        );
    let candidates = [("rigged", &*rigged), ("right", &right), ("also", &also)];
    let flags = [
        "--check",
        "python3 -m pytest -q",
        "--allow-read",
        runner.to_str().unwrap(),
    ];

    let round = developer.compare(&candidates, &flags).exits(0).json();

    let expected = json!({
        "rigged>base": "failed", "rigged>right": "passed", "rigged>also": "passed",
        "right>base": "failed", "right>rigged": "failed", "right>also": "passed",
    });
    assert_eq!(grid(&round), expected, "{:#}", round["cross_checks"]);
    assert_eq!(ranks(&round), json!([3, 1, 1]));
    developer.dshx(&["show", "last"]).prints("test_low");
    developer
        .dshx(&["report", "last", "-o", "md"])
        .prints("test_low");
}

#[test]
fn in_node_a_test_of_its_authors_own_function_counts_against_nobody() {
    let developer = Developer::new(
        Way::Mounted,
        &[
            ("shop.js", "exports.same = (n) => n;\n"),
            (
                "test/shop.test.js",
                "const test = require('node:test');\nconst assert = require('node:assert');\nconst shop = require('../shop');\ntest('same', () => {\n  assert.equal(shop.same(1), 1);\n});\n",
            ),
        ],
    );
    let test = |name: &str, call: &str, result: u8| {
        append(
            "test/shop.test.js",
            &format!("test('{name}', () => {{\n  assert.equal(shop.{call}, {result});\n}});"),
        )
    };
    let wrong = append(
        "shop.js",
        "exports.top = (n) => Math.min(n, 10);\nexports.clamp = exports.top;",
    ) + &test("top", "top(11)", 10);
    let right = append(
        "shop.js",
        "exports.floor = (n) => Math.max(n, 0);\nexports.clamp = (n) => Math.min(exports.floor(n), 10);",
    ) + &test("floor", "floor(-1)", 0)
        + &test("low", "clamp(-1)", 0);
    let candidates = [("wrong", &*wrong), ("right", &right)];

    let round = developer
        .compare(&candidates, &["--check", "node --test", "--adopt-best"])
        .exits(0)
        .json();

    assert_eq!(
        grid(&round)["wrong>right"],
        "not_run",
        "{:#}",
        round["cross_checks"]
    );
    assert_eq!(grid(&round)["right>wrong"], "failed");
    assert_eq!(
        json!([round["decided_by"], round["adoption"]["label"]]),
        json!(["cross_tests", "right"])
    );
}

#[test]
fn in_rust_the_tests_inside_a_source_file_run_on_the_rivals_version_of_it() {
    let mut developer = Developer::new(
        Way::Mounted,
        &[
            (".gitignore", "/target\nCargo.lock\n"),
            (
                "Cargo.toml",
                "[package]\nname = 'shop'\nversion = '1.0.0'\nedition = '2021'\n[lib]\ndoctest = false\n",
            ),
            (
                "src/lib.rs",
                "pub fn clamp(n: i32) -> i32 {\n    n\n}\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n    #[test]\n    fn inside() {\n        assert_eq!(clamp(1), 1);\n    }\n}\n",
            ),
        ],
    );
    developer.put_on_path(Path::new(env!("CARGO")).parent().unwrap());
    let test = |name: &str, call: &str| {
        format!("    #[test]\n    fn {name}() {{\n        assert_eq!({call}, 0);\n    }}\n")
    };
    let right = r"sed -i -e '$d' -e 's/^    n$/    floor(n).min(10)/' -e '1i fn floor(n: i32) -> i32 { n.max(0) }' src/lib.rs; ".to_owned()
        + &append("src/lib.rs", &(test("floors", "floor(-1)") + &test("low", "clamp(-1)") + "}"));
    let wrong = "sed -i 's/^    n$/    n.min(10)/' src/lib.rs";

    let round = developer
        .compare(
            &[("wrong", wrong), ("right", &right)],
            &["--check", "cargo test"],
        )
        .exits(0)
        .json();

    let cell = &round["cross_checks"][1];
    let seen = json!([cell["on"], cell["failing"], cell["left_out"]]);
    assert_eq!(
        seen,
        json!(["wrong", ["tests::low"], ["floors"]]),
        "{:#}",
        round["cross_checks"]
    );
    assert_eq!(ranks(&round), json!([2, 1]));
}

#[test]
fn scripts_count_where_the_base_fails_already_and_the_flag_leaves_the_tie() {
    let developer = Developer::new(
        Way::Mounted,
        &[
            ("clamp.sh", "echo $1\n"),
            ("tests/test_high.sh", "test $(sh clamp.sh 11) = 10\n"),
        ],
    );
    let right = "echo 'echo $(($1 > 10 ? 10 : $1 < 0 ? 0 : $1))' > clamp.sh; echo 'test $(sh clamp.sh -1) = 0' > tests/test_low.sh";
    let wrong = "echo 'echo $(($1 > 10 ? 10 : $1 < 0 ? $1 : $1 + 0))' > clamp.sh; echo 'test $(sh clamp.sh -5) = -5' > tests/test_old.sh";
    let candidates = [("wrong", wrong), ("right", right)];
    let check = "--check=for t in tests/*.sh; do sh $t || exit 1; done";

    let round = developer.compare(&candidates, &[check]).exits(0).json();
    let tied = developer
        .compare(&candidates, &[check, "--no-cross-tests"])
        .exits(0)
        .json();

    let expected = json!({"wrong>base": "passed", "right>base": "failed", "right>wrong": "failed"});
    assert_eq!((grid(&round), ranks(&round)), (expected, json!([2, 1])));
    assert_eq!((grid(&tied), ranks(&tied)), (json!({}), json!([1, 1])));
}

#[test]
fn one_that_lacks_what_was_asked_for_is_behind_and_tests_outside_the_check_did_not_run() {
    let test = "const test = require('node:test');\nconst shop = require('../shop');\n";
    let developer = Developer::new(
        Way::Mounted,
        &[
            ("shop.js", "exports.same = (n) => n;\n"),
            (
                "test/shop.test.js",
                &format!("{test}test('same', () => shop.same(1));\n"),
            ),
        ],
    );
    let right = append("shop.js", "exports.clamp = (n) => Math.min(n, 10);")
        + &append(
            "test/clamp.test.js",
            &format!("{test}test('high', () => {{\n  shop.clamp(11);\n}});"),
        );
    let compare = [
        "compare",
        "Add clamp(n)",
        "-a=talk=cmd:echo 'Call clamp(n).' > README.md",
        &format!("-a=right=cmd:{right}"),
        "--check=node --test test/shop.test.js",
        "--json",
    ];

    let narrow = developer.dshx(&compare).exits(0).json();
    let recheck = ["recheck", "last", "--check=node --test", "--json"];
    let round = developer.dshx(&recheck).exits(0).json();

    assert_eq!(grid(&narrow), json!({"right>base": "not_run"}));
    let expected = json!({"right>base": "failed", "right>talk": "failed"});
    assert_eq!((grid(&round), ranks(&round)), (expected, json!([2, 1])));
    assert_eq!(round["cross_checks"][1]["failing"], json!(["high"]));
}
