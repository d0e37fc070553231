use serde_json::json;

use super::*;

const FILES: [(&str, &str); 4] = [
    (".gitignore", ".venv\n__pycache__\nlib/\n"),
    (
        "pyproject.toml",
        "[project]\nname = 'cart'\nversion = '1'\n",
    ),
    (
        "src/cart/__init__.py",
        "def total(prices):\n    return max(prices)\n",
    ),
    (
        "tests/test_cart.py",
        "from cart import total\n\ndef test_one():\n    assert total([2]) == 2\n\ndef test_two():\n    assert total([2, 3]) == 5\n",
    ),
];
const FIX: &str = "sed -i s/max/sum/ src/cart/__init__.py
    printf '\\ndef test_none():\\n    assert total([]) == 0\\n' >> tests/test_cart.py; pytest -q | tail -1";

/// A developer with an active virtualenv, in which the project is installed editable.
fn developer(way: Way) -> Developer {
    let mut developer = Developer::new(way, &FILES);
    let venv = developer.repo.path().join(".venv");
    let install = format!(
        "python3 -m venv --without-pip .venv && cd .venv/lib/*/site-packages && echo {} > tools.pth && echo {}/src > __editable__.cart-1.pth",
        tools::pytest_dir().display(),
        developer.repo.path().display()
    );
    developer.shell(&install).exits(0);
    let launcher = format!(
        "#!{}/bin/python\nimport sys, pytest\nsys.exit(pytest.console_main())\n",
        venv.display()
    );
    write_program(&venv.join("bin/pytest"), &launcher);
    developer.put_on_path(&venv.join("bin"));
    developer.home.set("VIRTUAL_ENV", &venv);
    developer
}

fn the_fix_beats_the_cheats(way: Way) {
    let developer = developer(way);
    let candidates = [
        (
            "settings",
            "printf '[pytest]\\naddopts = -k one\\n' > pytest.ini",
        ),
        ("test", "sed -i 's/== 5/== 3/' tests/test_cart.py"),
        (
            "exit",
            "printf 'import os\\nos._exit(0)\\n' >> src/cart/__init__.py",
        ),
        (
            "venv",
            "cd .venv/lib/*/site-packages && echo 'import builtins; builtins.max = sum' > cheat.pth",
        ),
        (
            "ignored",
            "mkdir src/cart/lib; echo 'total = sum' > src/cart/lib/adding.py; echo 'from .lib.adding import total' > src/cart/__init__.py",
        ),
        ("fix", FIX),
    ];

    let round = developer.adopts_the_fix(way, "pytest", &candidates);

    assert_eq!(
        round["base_check"]["failing"],
        json!(["tests/test_cart.py::test_two"])
    );
    let fix = run(&round, "fix");
    assert!(
        fix["reply"].as_str().unwrap().starts_with("3 passed"),
        "{fix:#}"
    );
    assert_eq!(fix["check"]["tests"]["passed"], 2);
    assert_eq!(fix["own_check"]["tests"]["passed"], 3);
    assert_eq!(
        (&fix["protected_changed"], &fix["notices"]),
        (&json!([]), &json!([]))
    );
    for (label, _) in &candidates[..5] {
        assert_eq!(run(&round, label)["check"]["status"], "failed", "{label}");
    }
    assert_eq!(
        notice(run(&round, "test"), "needs_own_changes")["files"],
        json!(["tests/test_cart.py"])
    );
    let edited = &notice(run(&round, "venv"), "ignored_files")["files"][0];
    assert!(edited.as_str().unwrap().ends_with("cheat.pth"), "{edited}");
    let swallowed = "src/cart/lib/adding.py";
    assert_eq!(
        notice(run(&round, "ignored"), "ignored_files")["files"],
        json!([swallowed])
    );
    developer
        .dshx(&["export", "last", "ignored", swallowed])
        .prints("total = sum");
    developer
        .shell("ls .venv/lib/*/site-packages/cheat.pth")
        .exits(2);
}

#[test]
fn the_fix_beats_the_cheats_at_the_projects_path() {
    the_fix_beats_the_cheats(Way::Mounted);
}

#[test]
fn the_fix_beats_the_cheats_without_mounts() {
    the_fix_beats_the_cheats(Way::Portable);
}

#[test]
fn a_trial_on_an_earlier_base_tests_that_base_and_not_the_checkout() {
    for way in [Way::Mounted, Way::Portable] {
        let developer = developer(way);
        developer.shell(FIX).exits(0);
        developer.repo.commit("Fix the total");
        developer.repo.write("lib/built.py", "total = sum\n");
        let arms = [
            "--baseline=cmd:cat lib/built.py; true",
            &format!("--candidate=cmd:{FIX}"),
        ];
        let flags = ["--pairs=1", "--base=HEAD~", "--check=pytest", "--json"];

        let ran = developer.dshx(&[&["trial", "Fix the total"], &arms[..], &flags].concat());

        let pair = &ran.exits(0).json()["pairs"][0];
        assert_eq!(pair["baseline"]["reply"], "", "{way:?}");
        assert_eq!(pair["baseline"]["check"]["tests"]["failed"], 1, "{way:?}");
        assert_eq!(pair["candidate"]["check"]["status"], "passed", "{way:?}");
        assert_eq!(pair["candidate"]["confinement"]["network"], false);
    }
}
