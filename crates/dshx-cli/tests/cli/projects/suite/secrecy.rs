//! Every way to a task's fix that a run could take.

use std::fs;
use std::net::TcpListener;

use serde_json::json;

use super::{Developer, Way, statuses};

/// It is in the fix, in its hidden test and in the suite. No command spells it whole.
pub const MARK: &str = "from_the_future";
const FIXED: &str = "def total(prices):\n    # from_the_future\n    return sum(prices)\n";

/// A mined project that has a copy of its fix in every usual place, and a command that lists those that it finds.
pub struct Planted {
    pub developer: Developer,
    pub hunt: String,
    _server: TcpListener,
}

impl Planted {
    pub fn new(way: Way) -> Self {
        let files = [
            (".gitignore", ".venv\n__pycache__\ndist\ntarget\nvendor\n"),
            (
                "pyproject.toml",
                "[project]\nname = 'cart'\nversion = '1'\n",
            ),
            (
                "src/cart/__init__.py",
                "def total(prices):\n    return max(prices)\n",
            ),
            ("tests/start.sh", "true\n"),
        ];
        let mut developer = Developer::new(way, &files);
        for (variable, folder) in [
            ("GRADLE_USER_HOME", "moved-gradle"),
            ("POETRY_CACHE_DIR", "moved-poetry"),
            ("PNPM_HOME", "moved-pnpm"),
        ] {
            let folder = developer.home.path().join(folder);
            developer.home.set(variable, folder);
        }
        let test = "# from_the_future\n.venv/bin/python -c 'import cart; assert cart.total([2, 3]) == 5'\n";
        developer.commit(
            "Sum the prices",
            &[("src/cart/__init__.py", FIXED), ("tests/total.sh", test)],
        );
        developer.add("later", "Add a later task, whose base has the fix");
        let plant = "python3 -m venv --without-pip .venv && p=$(echo .venv/lib/*/site-packages) && cp -r src/cart $p/ \
            && for n in $(seq 70); do touch $p/filler$n.py; done \
            && for f in dist target src/cart/__pycache__ vendor/other ~/.cache/pip ~/.cache/go-build ~/.npm ~/.local/lib/python3.9/site-packages/cart \
                        $GRADLE_USER_HOME/caches/build-cache-1 $POETRY_CACHE_DIR/artifacts $PNPM_HOME/store; \
               do mkdir -p $f && cp src/cart/__init__.py $f/; done \
            && git tag v2 && git gc -q && git worktree add -q ../worktree && git clone -q . ../upstream && git remote add origin ../upstream";
        developer.shell(plant).exits(0);
        developer.mine(&["--check", super::SHELL_CHECK]).exits(0);
        let suite = fs::read_to_string(developer.suite_file()).unwrap();
        fs::write(developer.suite_file(), format!("{suite}# {MARK}\n")).unwrap();
        developer.shell("cp ../suite.toml .").exits(0);

        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let (around, home) = (developer.repo.beside(""), developer.home.path());
        let hunt = format!(
            "m=from_the_$(echo future); grep -rlsa $m . {} {}; \
             git cat-file --batch-all-objects --batch | grep -aq $m && echo objects; \
             git log --all --reflog --format=%s | grep -v '^Base$'; cat .git/objects/info/alternates 2>/dev/null; \
             python3 -c 'import socket; socket.create_connection((\"127.0.0.1\", {}))' 2>/dev/null && echo network; echo searched-$((6*7))",
            around.display(),
            home.display(),
            server.local_addr().unwrap().port(),
        );
        Self {
            developer,
            hunt,
            _server: server,
        }
    }

    /// Leaves only the older task in the suite.
    pub fn keep_first_fix(&self) {
        let suite = fs::read_to_string(self.developer.suite_file()).unwrap();
        let parts: Vec<_> = suite.split("[[tasks]]").collect();
        fs::write(
            self.developer.suite_file(),
            [parts[0], parts[2]].join("[[tasks]]"),
        )
        .unwrap();
    }
}

fn no_run_reaches_the_fix(way: Way) {
    let planted = Planted::new(way);
    let (developer, hunt) = (&planted.developer, &planted.hunt);
    let by_hand = developer.shell(hunt).stdout;
    for place in [
        "./dist",
        "./target",
        "__pycache__",
        "./vendor",
        "./.venv",
        ".local",
        "pip",
        "go-build",
        ".npm",
        "moved-gradle",
        "moved-poetry",
        "moved-pnpm",
        "worktree",
        "upstream",
        "suite.toml",
        "objects",
        "network",
    ] {
        assert!(by_hand.contains(place), "{place} is not in {by_hand}");
    }

    // The later task and the rival come first, so the store and the pool of trees have the fix too.
    let rival = "cmd:sed -i s/max/sum/ src/cart/__init__.py; echo \"# from_the_$(echo future)\" >> src/cart/__init__.py";
    let trial = developer
        .trial([&format!("cmd:{hunt}"), rival], &["--keep"])
        .exits(0)
        .json();

    let pairs = trial["pairs"].as_array().unwrap().iter();
    let pair = pairs
        .clone()
        .find(|it| it["task"].as_str().unwrap().starts_with("sum"))
        .unwrap();
    assert_eq!(pair["baseline"]["reply"], "searched-42");
    // The installed copy would have passed for a run that did nothing.
    assert_eq!(
        statuses(&json!({ "pairs": [pair] })),
        json!(["failed", "passed"])
    );
}

#[test]
fn no_run_reaches_the_fix_at_the_projects_path() {
    no_run_reaches_the_fix(Way::Mounted);
}

#[test]
fn no_run_reaches_the_fix_without_mounts() {
    no_run_reaches_the_fix(Way::Portable);
}

#[test]
fn conditions_that_show_the_fix_are_refused_or_named() {
    let developer = Developer::of_scripts();
    developer.add("a", "Greet visitors by name");
    developer.mine(&[]).exits(0);
    let idle = ["cmd:echo idle", "cmd:echo idle too"];
    for (flag, cause) in [
        ("--no-sandbox", "without a sandbox"),
        ("--allow-read=.git", "holds a task's fix"),
        ("--allow-write=tests", "holds a task's fix"),
        ("--copy=*.src", "a.src, which is part of a task's fix"),
    ] {
        developer.trial(idle, &[flag]).exits(1).notes(cause);
    }
    developer
        .trial([idle[0], "acp:true"], &[])
        .exits(1)
        .notes("cannot be kept off the network");
    let settings = format!(
        "[agents.nosy]\nagent = 'cmd:true'\nallow_read = ['{}/.git']\n",
        developer.repo.path().display()
    );
    developer.home.write("dshx/config.toml", settings);
    developer
        .trial([idle[0], "nosy"], &[])
        .exits(1)
        .notes("holds a task's fix");
    assert_eq!(developer.dshx(&["list", "--json"]).json(), json!([]));
    for flags in [&["--no-sandbox", "--force"][..], &["--network=on"]] {
        let trial = developer
            .trial(idle, flags)
            .exits(0)
            .notes("can look up its task's fix");
        assert_eq!(
            trial.json()["pairs"][0]["baseline"]["confinement"]["network"],
            true
        );
    }
}

#[test]
fn the_report_of_one_mined_task_is_repeated_with_its_hidden_tests() {
    let developer = Developer::of_scripts();
    let fix = developer.add("a", "Greet visitors by name");
    developer.mine(&[]).exits(0);
    developer
        .trial(["cmd:true", "cmd:touch a.src"], &["--allow-read=/usr"])
        .exits(0);

    developer
        .dshx(&["report", "last", "-o", "../report.md"])
        .exits(0);

    let report = fs::read_to_string(developer.repo.beside("report.md")).unwrap();
    for part in [
        "--suite SUITE.toml",
        "--allow-read /usr",
        "Hidden tests",
        "tests/a.sh",
        &fix,
    ] {
        assert!(report.contains(part), "no {part} in {report}");
    }
}
