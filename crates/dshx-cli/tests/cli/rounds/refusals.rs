use super::*;

#[test]
fn bad_input_is_named_before_any_agent_starts_and_leaves_nothing() {
    let user = User::new();
    let started = user.notes().join("started");
    let agent = &format!("cmd:touch {}", started.display());
    let labelled = &format!("x={agent}");
    let cases: [(Ran, i32, &str); 10] = [
        (user.compare(&[], &[]), 2, "-a"),
        (user.compare(&[agent.as_str(); 9], &[]), 2, "1 to 8"),
        (
            user.dshx(&["compare", " ", "-a", agent, "-a", agent]),
            2,
            "prompt is empty",
        ),
        (user.compare(&[labelled, labelled], &[]), 2, "x"),
        (
            user.compare(&[agent, agent], &["--protect", "[oops"]),
            2,
            "[oops",
        ),
        (
            user.compare(&[agent, agent], &["--timeout", "soon"]),
            2,
            "10m",
        ),
        (
            user.compare(&[agent, agent], &["--max-cost", "-1"]),
            2,
            "above 0",
        ),
        (
            user.compare(&[agent, agent], &["--adopt-best"]),
            2,
            "--check",
        ),
        (
            user.compare(&[agent, agent], &["--max-cost", "1"]),
            1,
            "needs a price",
        ),
        (
            user.compare(&[agent, agent], &["--base", "no-such-ref"]),
            1,
            "no-such-ref",
        ),
    ];
    for (ran, code, cause) in cases {
        ran.exits(code).notes(cause);
    }
    user.repo.write("draft.txt", "mine");
    user.compare(&[agent, agent], &[])
        .exits(1)
        .notes("draft.txt")
        .notes("--dirty");

    assert!(!started.exists());
    let files = walkdir::WalkDir::new(user.home.dsh_home().join("dshx")).into_iter();
    let files = files.flatten().filter(|entry| entry.file_type().is_file());
    let mut names: Vec<_> = files.map(|file| file.file_name().to_owned()).collect();
    names.sort();
    assert_eq!(names, [".gitignore", "config.toml"]);
    assert_eq!(user.repo.git(["for-each-ref", "refs/dshx"]), "");
}

#[test]
fn broken_settings_are_located_and_can_be_mended() {
    let user = User::new();
    user.home.write(
        "dshx/config.toml",
        "# mine\n[compare]\ntimeout = 'soon' # for now\n",
    );
    user.compare(&[FIX, FIX], &[])
        .exits(1)
        .notes("config.toml")
        .notes("line 3");

    user.dshx(&["config", "set", "compare.timeout", "5m"])
        .exits(0);

    assert_eq!(
        user.dshx(&["config", "get", "compare.timeout"]).stdout,
        "5m\n"
    );
    assert!(
        user.stored()
            .contains("# mine\n[compare]\ntimeout = \"5m\" # for now\n")
    );
}

#[test]
fn a_refused_setting_changes_nothing() {
    let user = User::new();
    user.dshx(&["config", "set", "prices.local/gpt-4.1.input", "0.5"])
        .exits(0);
    let before = user.stored();

    user.dshx(&["config", "set", "compare.colour", "red"])
        .exits(1)
        .notes("no setting `compare.colour`");
    user.dshx(&["config", "set", "compare.keep_records", "0"])
        .exits(1)
        .notes("compare.keep_records");
    user.dshx(&["config", "set", "prices.local/m1.input", "-1"])
        .exits(1);

    assert_eq!(user.stored(), before);
    assert_eq!(
        user.dshx(&["config", "get", "prices", "--json"]).json()["local/gpt-4.1"]["input"],
        0.5
    );
}
