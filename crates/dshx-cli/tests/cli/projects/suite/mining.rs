use std::fs;
use std::process::Stdio;

use dshx_testkit::{history, signal, wait_until};
use serde_json::json;

use super::{Developer, SHELL_CHECK, Way, column};
use crate::support::{Ran, dshx, notes_folder};

#[test]
fn a_generated_history_gives_its_features_and_leaves_the_repository_as_it_was() {
    let (developer, folder) = (Developer::of_scripts(), dshx_testkit::scratch());
    history::generate(folder.path(), 4);
    let run = |args: &[&str]| dshx(&developer.home, folder.path(), args);
    let state = || {
        let all = format!(
            "cd {} && find . -type f ! -name suite.toml -exec cksum {{}} + | sort",
            folder.path().display()
        );
        developer.shell(&all).stdout
    };
    let before = state();

    let mined = run(&["suite", "mine", "-o", "suite.toml", "--json"])
        .exits(0)
        .notes("[5/5]")
        .json();

    assert_eq!(state(), before);
    assert_eq!(
        (&mined["commits"], &mined["check"]),
        (&json!(8), &json!(history::CHECK))
    );
    assert_eq!(
        column(&mined["dropped"], "/reason"),
        json!(["passes_on_base", "no_tests", "no_tests", "no_parent"])
    );
    let merged = &mined["tasks"][1];
    assert_eq!(
        merged["prompt"],
        "Take a percentage off a price\n\nThe customer keeps any fraction of a cent.\n\n\
         The tests will use these, which the code lacks today:\n- `def discount(cents, percent)` in shop/discount.py"
    );
    assert_eq!(merged["prompt_from"], "merged commits");
    assert_eq!(merged["hidden"], json!(["tests/test_discount.py"]));
    assert_eq!(column(&mined["tasks"], "/flags"), json!([[], [], [], []]));
}

#[test]
fn each_side_runs_three_times_and_every_dropped_commit_has_its_reason() {
    let mut developer = Developer::of_scripts();
    let notes = notes_folder(&developer.home, &developer.repo);
    developer.home.set("NOTES", &notes);
    let counted = "test -f a.src; s=$?; echo $s >> $NOTES/runs; exit $s\n";
    developer.commit(
        "Add a counted source",
        &[("a.src", ""), ("tests/a.sh", counted)],
    );
    developer.commit("Only test", &[("tests/a.sh", "true\n")]);
    for (name, test) in [
        (
            "flaky",
            "test -f flaky.src && echo x >> $NOTES/flaky && test $(wc -l < $NOTES/flaky) != 3",
        ),
        (
            "shaky",
            "test -f shaky.src || { echo x >> $NOTES/shaky; test $(wc -l < $NOTES/shaky) = 3; }",
        ),
        ("broken", "false"),
        ("old", "python3 -c 'import long_gone'"),
        ("slow", "sleep 60"),
    ] {
        let (source, script) = (format!("{name}.src"), format!("tests/{name}.sh"));
        developer.commit(name, &[(&source, ""), (&script, test)]);
        developer.repo.git(["rm", "-q", &script]);
        developer.repo.git(["commit", "-qm", "Drop its test"]);
    }

    let ran = developer.mine(&["--check-timeout=5s"]).exits(0);

    let mined = ran.notes("1 of the commits need other dependencies").json();
    let mut dropped = mined["dropped"].as_array().unwrap().clone();
    dropped.retain(|it| it["subject"] != "Drop its test");
    assert_eq!(
        column(&json!(dropped), "/reason"),
        json!([
            "timed_out",
            "needs_dependencies",
            "fix_fails",
            "flaky",
            "flaky",
            "no_code",
            "no_parent"
        ])
    );
    assert_eq!(
        dropped[1]["detail"],
        "ModuleNotFoundError: No module named 'long_gone'"
    );
    assert_eq!(
        fs::read_to_string(notes.join("runs")).unwrap(),
        "1\n0\n0\n0\n1\n1\n"
    );
}

#[test]
fn a_version_stamp_is_lent_and_another_generated_file_is_named() {
    let developer = Developer::of_scripts();
    let imports = |module| format!("python3 -c 'import shop.{module}' && test -f {module}.src");
    developer.commit(
        "Add the shop",
        &[
            (".gitignore", "_version.py\n*_pb2.py\n__pycache__\n"),
            ("shop/__init__.py", ""),
            ("shop/_version.py", "__version__ = '1.2.dev3'\n"),
            ("shop/api_pb2.py", "class Cart: pass\n"),
        ],
    );
    for module in ["_version", "api_pb2"] {
        let source = format!("{module}.src");
        developer.commit(module, &[(&source, ""), ("tests/a.sh", &imports(module))]);
    }

    let ran = developer.mine(&[]).exits(0);

    let mined = ran.notes("1 of the commits need generated files").json();
    assert_eq!(mined["tasks"].as_array().unwrap().len(), 1);
    let dropped = &mined["dropped"][0];
    assert_eq!(
        [&dropped["reason"], &dropped["detail"]],
        ["needs_build", "shop/api_pb2.py"]
    );
}

#[test]
fn data_that_only_tests_read_is_hidden_with_them() {
    let developer = Developer::of_scripts();
    let test = "test -f a.src && test -f scripts/sites.json";
    developer.commit(
        "Take more sites",
        &[
            ("a.src", ""),
            ("scripts/sites.json", "[]"),
            ("scripts/other.json", "[]"),
            ("tests/a_test.sh", test),
        ],
    );

    let mined = developer.mine(&[]).exits(0).json();

    assert_eq!(
        mined["tasks"][0]["hidden"],
        json!(["scripts/sites.json", "tests/a_test.sh"])
    );
}

#[test]
fn a_stopped_mining_goes_on_where_it_was() {
    let mut developer = Developer::of_scripts();
    let notes = notes_folder(&developer.home, &developer.repo);
    developer.home.set("NOTES", &notes);
    let waits = "test -f $NOTES/go || { touch $NOTES/waiting; sleep 60; }; test -f a.src";
    developer.commit(
        "Add the first source",
        &[("a.src", ""), ("tests/a.sh", waits)],
    );
    let counts = "echo x >> $NOTES/runs; test -f b.src";
    developer.commit(
        "Add the second source",
        &[("b.src", ""), ("tests/a.sh", counts)],
    );
    let mut command = developer.command(&developer.program);
    command.args(["suite", "mine", "-o", &developer.suite_file()]);
    let child = command.stderr(Stdio::piped()).spawn().unwrap();
    wait_until("the second commit's check", || {
        notes.join("waiting").exists().then_some(())
    });
    signal(child.id(), "INT");
    Ran::from(child.wait_with_output().unwrap())
        .exits(1)
        .notes("the same command goes on");
    assert!(!developer.repo.beside("suite.toml").exists());

    fs::write(notes.join("go"), "").unwrap();
    let mined = developer.mine(&[]).exits(0).notes("kept (resumed)").json();

    assert_eq!(mined["added"], 2);
    assert_eq!(
        fs::read_to_string(notes.join("runs"))
            .unwrap()
            .lines()
            .count(),
        6
    );
    let left = fs::read_dir(developer.home.dsh_home().join("dshx/mining")).unwrap();
    assert_eq!(left.count(), 0);
}

#[test]
fn an_edited_suite_keeps_every_byte_and_gains_only_new_tasks() {
    let developer = Developer::of_scripts();
    let file = developer.suite_file();
    developer.add("a", "Greet visitors by name");
    developer.mine(&[]).exits(0);
    let edited = fs::read_to_string(&file)
        .unwrap()
        .replace("Greet visitors", "Welcome guests")
        .replace('\n', "\r\n");
    fs::write(&file, &edited).unwrap();
    developer.add("b", "Thank visitors for coming");

    let check = format!("{SHELL_CHECK}; true");
    let mined = developer.mine(&["--check", &check]).exits(0).json();

    assert_eq!(mined["added"], 1);
    assert!(
        mined["tasks"][1]["prompt"]
            .as_str()
            .unwrap()
            .starts_with("Welcome guests")
    );
    let text = fs::read_to_string(&file).unwrap();
    assert!(
        text.strip_prefix(&edited)
            .unwrap()
            .contains(&format!("check = \"{check}\"\r\n"))
    );

    fs::write(&file, "my notes").unwrap();
    developer.mine(&[]).exits(1).notes("left as it is");
    assert_eq!(fs::read_to_string(&file).unwrap(), "my notes");
    assert_eq!(developer.mine(&["--force"]).exits(0).json()["added"], 2);
}

#[test]
fn prompts_are_masked_and_flagged_and_a_writer_never_sees_the_fix() {
    let developer = Developer::of_scripts();
    let token = ["ghp_", "u8jzPde0IgxLd6GncfBAepfJBd0Kh8oOOL8d"].concat();
    developer.add(
        "a",
        &format!("Greet \"\"\"visitors''' by name\n\nTried with {token}"),
    );
    let test = "test -f b.src # of the hidden test\n";
    developer.commit(
        "fix",
        &[
            ("b.src", "rounded = floor(total * 100)\n"),
            ("tests/b.sh", test),
        ],
    );
    let code = [
        ("c.src", "limit = max(low, high)\n"),
        ("tests/c.sh", "test -f c.src\n"),
    ];
    developer.commit("Bound the limit with `max(low, high)`", &code);

    let mined = developer.mine(&[]).exits(0);

    assert_eq!(
        column(&mined.json()["tasks"], "/flags"),
        json!([["gives_away"], ["vague"], []])
    );
    let suite = fs::read_to_string(developer.suite_file()).unwrap();
    assert!(
        ![suite, mined.stdout, mined.stderr]
            .concat()
            .contains(&token)
    );

    let writer = format!(
        "cmd:cat; cat {}/b.src; true",
        developer.repo.path().display()
    );
    let written = developer
        .mine(&["--force", "--last=2", "--writer", &writer])
        .exits(0)
        .json();
    let prompt = written["tasks"][1]["prompt"].as_str().unwrap();
    assert!(
        prompt.contains("of the hidden test") && !prompt.contains("floor("),
        "{prompt}"
    );
    assert_eq!(written["tasks"][1]["flags"], json!([]));

    let failed = developer.mine(&["--force", "--last=1", "--writer=cmd:exit 7"]);
    let failed = failed.exits(0).notes("the writer failed").json();
    assert_eq!(failed["tasks"][0]["prompt_from"], "commit message");
}

#[test]
fn a_subfolder_a_date_and_a_shallow_clone_bound_the_history() {
    let developer = Developer::new(Way::Mounted, &[("app/tests/old.sh", "true\n")]);
    developer
        .repo
        .git(["mv", "app/tests/old.sh", "app/tests/new.sh"]);
    let files = [
        ("app/a.src", "42\n"),
        ("app/tests/new.sh", "cmp a.src tests/data/a\n"),
        ("app/tests/data/a", "42\n"),
    ];
    developer.commit("Answer the great question", &files);
    developer.add("elsewhere", "Change another project");
    let mine = |folder: &std::path::Path, flag: &str| {
        let args = [
            "suite",
            "mine",
            "--json",
            "--force",
            "-o",
            &developer.suite_file(),
            "--check",
            SHELL_CHECK,
            flag,
        ];
        dshx(&developer.home, folder, &args)
    };
    let app = developer.repo.path().join("app");

    let mined = mine(&app, "--since=1d").exits(0).json();

    assert_eq!(mined["commits"], 2);
    let hidden = ["app/tests/data/a", "app/tests/new.sh", "app/tests/old.sh"];
    assert_eq!(column(&mined["tasks"], "/hidden"), json!([hidden]));
    assert_eq!(
        mine(&app, "--since=2999-01-01").exits(3).json()["commits"],
        0
    );
    mine(&app, "--since=lately").exits(2).notes("2026-06-01");
    mine(&app, "--last=0").exits(2);
    developer
        .shell("git clone -q --depth 1 file://$PWD ../shallow")
        .exits(0);
    mine(&developer.repo.beside("shallow"), "--last=9")
        .exits(3)
        .notes("--unshallow");
}

#[test]
fn verify_names_what_is_wrong_with_each_task_of_any_suite() {
    let developer = Developer::of_scripts();
    let start = developer.repo.head();
    let fix = developer.add("a", "Add it");
    let suite = format!(
        "[[tasks]]\nprompt = 'p'\nfix = '{fix}'\n\
         [[tasks]]\nprompt = 'p'\nfix = '{fix}'\nhidden = 'tests/'\ncheck = 'false'\n\
         [[tasks]]\nprompt = 'p'\nfix = '{fix}'\nbase = '{fix}'\n\
         [[tasks]]\nprompt = 'p'\nfix = '{fix}'\nhidden = ['tets/a.sh']\n\
         [[tasks]]\nprompt = 'p'\nfix = 'gone'\n\
         [[tasks]]\nprompt = 'p'\nbase = '{start}'\ncheck = 'test -f a.src'\n\
         [[tasks]]\nprompt = 'p'\n\
         [[tasks]]\nprompt = 'p'\ncheck = ''\n\
         [[tasks]]\nprompt = 'p'\ncheck = 'no-such-runner'\n"
    );
    fs::write(developer.suite_file(), suite).unwrap();

    let verified = developer
        .dshx(&["suite", "verify", &developer.suite_file(), "--json"])
        .exits(3)
        .json();

    assert_eq!(
        column(&verified["tasks"], "/reason"),
        json!([
            null,
            "fix_fails",
            "passes_on_base",
            "unusable",
            "unusable",
            null,
            "passes_on_base",
            "no_check",
            "cannot_run"
        ])
    );
}

#[test]
fn a_slow_check_runs_only_with_the_fix_and_a_test_of_a_lost_package_is_not_left_out() {
    let slow = "import os, time\n\ndef test_slow():\n    open(os.environ['NOTES'] + '/whole', 'a').write('x')\n    time.sleep(8)\n";
    let old = "import long_gone\n";
    let files = [
        ("cart.py", ""),
        ("tests/test_ok.py", "def test_ok(): pass\n"),
        ("tests/test_old.py", old),
    ];
    let mut developer = Developer::new(Way::Mounted, &files);
    let notes = notes_folder(&developer.home, &developer.repo);
    developer
        .home
        .set("NOTES", &notes)
        .set("PYTHONPATH", dshx_testkit::tools::pytest_dir());
    developer.commit(
        "Use it more",
        &[
            ("cart.py", "A = 1\n"),
            ("tests/test_old.py", &old.repeat(2)),
        ],
    );
    developer.commit("Do without it", &[("tests/test_old.py", slow)]);
    let test = "import cart, os\n\ndef test_b():\n    open(os.environ['NOTES'] + '/own', 'a').write(str(cart.A))\n    assert cart.A == 2\n";
    developer.commit(
        "Double the cart's size",
        &[("cart.py", "A = 2\n"), ("tests/test_cart.py", test)],
    );

    let mined = developer.mine(&[]).exits(0).json();

    assert_eq!(
        column(&mined["dropped"], "/reason"),
        json!(["no_code", "needs_dependencies", "no_parent"])
    );
    let runs = ["whole", "own"].map(|name| fs::read_to_string(notes.join(name)).unwrap());
    assert_eq!(runs, ["xxx", "1222211"]);
}
