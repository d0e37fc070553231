use serde_json::json;

use super::{CHECK, FIX, IDLE, Lab, each};

#[test]
fn arms_take_turns_to_go_first_and_never_overlap() {
    let lab = Lab::new();
    let arms = [
        "cmd:printf '(b' >> $NOTES/order; printf ')' >> $NOTES/order",
        "cmd:printf '(c' >> $NOTES/order; echo 42 > answer.txt; printf ')' >> $NOTES/order",
    ];
    let ran = lab
        .trial(arms, "3", &[CHECK, "--json"])
        .exits(0)
        .notes("It will make 6 runs")
        .notes("[1/6] 1:baseline")
        .notes(" left");
    let trial = ran.json();

    assert_eq!(lab.read_note("order"), "(b)(c)(c)(b)(b)(c)");
    assert_eq!(
        each(&trial, "/first"),
        json!(["baseline", "candidate", "baseline"])
    );
    assert_eq!(
        each(&trial, "/candidate/check/status"),
        json!(["passed", "passed", "passed"])
    );
    assert_eq!(trial["valid"], true);
    let summary = &trial["summary"];
    assert_eq!(
        (
            &summary["check"]["candidate"]["passes"],
            &summary["check"]["p_value"]
        ),
        (&json!(3), &json!(0.25))
    );
    assert_eq!(summary["wall_ms"]["pairs"], 3);
    // A plain command has no tokens, which is not the same as none.
    assert_eq!(
        (
            &summary["tokens"]["pairs"],
            &summary["tokens"]["mean_delta"]
        ),
        (&json!(0), &json!(null))
    );
    assert_eq!(lab.dshx(&["show", "last", "--json"]).exits(0).json(), trial);
}

#[test]
fn the_headline_covers_all_pairs_and_names_no_winner() {
    let lab = Lab::new();
    let lucky_once = "cmd:mkdir $NOTES/luck && echo 42 > answer.txt; true";
    let ran = lab.trial([IDLE, lucky_once], "3", &[CHECK]).exits(0);
    let ran = ran
        .prints("1/3")
        .prints("ahead in 1 and behind in 0 of 3 pairs, which chance could explain")
        .prints("would settle it");
    assert!(!ran.stdout.to_lowercase().contains("winner"));
}

#[test]
fn jobs_lets_runs_overlap() {
    let lab = Lab::new();
    let meet = |own, other| {
        format!("cmd:touch $NOTES/{own}; until test -e $NOTES/{other}; do sleep 0.05; done")
    };
    let trial = lab
        .trial(
            [&meet("a", "b"), &meet("b", "a")],
            "1",
            &["--jobs=2", "--timeout=2m", "--json"],
        )
        .exits(0)
        .json();
    assert_eq!(trial["summary"]["wall_ms"]["pairs"], 1);
}

#[test]
fn a_gate_sets_exit_3_on_a_valid_trial() {
    let lab = Lab::new();
    let trial = lab
        .trial(
            [FIX, IDLE],
            "1",
            &[
                CHECK,
                "--fail-if",
                "check < 0",
                "--fail-if",
                "check worse",
                "--json",
            ],
        )
        .exits(3)
        .json();
    assert_eq!(
        (
            &trial["valid"],
            &trial["gates"][0]["failed"],
            &trial["gates"][1]["failed"]
        ),
        (&json!(true), &json!(true), &json!(false))
    );
    lab.dshx(&["show", "last"])
        .exits(0)
        .prints("Gate `check < 0` FAILED");
    lab.trial([IDLE, FIX], "1", &[CHECK, "--fail-if", "check < 0"])
        .exits(0);
    lab.trial([IDLE, FIX], "1", &[CHECK, "--fail-if", "cost > 10%"])
        .exits(3)
        .prints("do not give that figure");
}

#[test]
fn bad_input_is_refused_before_any_run_and_leaves_nothing() {
    let lab = Lab::new();
    let arms = ["cmd:touch $NOTES/ran"; 2];
    lab.trial(arms, "0", &[]).exits(2).notes("--pairs");
    lab.trial(arms, "4000000000", &[])
        .exits(2)
        .notes("1 to 10000 pairs");
    lab.trial(arms, "2", &["--jobs=0"]).exits(2);
    lab.trial(arms, "2", &["--shard=0/2"])
        .exits(2)
        .notes("K from 1 to N");
    lab.trial(arms, "2", &["--shard=1/3"])
        .exits(2)
        .notes("at most 2 shards");
    lab.trial(arms, "2", &["--fail-if=speed worse"])
        .exits(2)
        .notes("must begin with a measure");
    lab.trial(arms, "2", &["--max-cost=1"])
        .exits(1)
        .notes("needs a price");
    lab.trial(arms, "2", &["--base=nowhere"])
        .exits(1)
        .notes("nowhere");
    lab.dshx(&[
        "trial",
        " ",
        "--baseline",
        IDLE,
        "--candidate",
        FIX,
        "--pairs=1",
    ])
    .exits(2)
    .notes("empty");
    assert!(!lab.note("ran").exists());
    assert_eq!(lab.stored().len(), 0);
}

#[test]
fn a_run_can_be_shown_diffed_and_exported_until_it_is_cleaned_away() {
    let lab = Lab::new();
    let committer = "new=cmd:echo 42 > answer.txt; git -c user.name=A -c user.email=a@example.com commit -qam Solve; echo hello > new.txt; echo Solved.";
    let trial = lab
        .trial([IDLE, committer], "2", &[CHECK, "--json"])
        .exits(0)
        .json();
    assert_eq!(trial["pairs"][1]["candidate"]["changes"]["files"], 2);
    assert_eq!(lab.stored()[0]["kind"], "trial");

    lab.dshx(&["show", "last", "2:new"])
        .exits(0)
        .prints("Solved.")
        .prints("Solve\n");
    lab.dshx(&["diff", "last", "2:candidate"])
        .exits(0)
        .prints("+42")
        .prints("+hello");
    lab.dshx(&["diff", "last", "1:new", "1:a"])
        .exits(0)
        .prints("-hello");
    assert_eq!(
        lab.dshx(&["export", "last", "1:new", "new.txt"])
            .exits(0)
            .stdout,
        "hello\n"
    );
    lab.dshx(&["diff", "last", "3:new"])
        .exits(1)
        .notes("from 1:baseline to 2:candidate");
    lab.dshx(&["adopt", "last", "new"])
        .exits(1)
        .notes("is a trial");

    lab.dshx(&["clean", "--all"]).exits(0);
    assert_eq!(lab.stored().len(), 0);
}

#[test]
fn a_secret_of_the_environment_is_masked_in_all_that_is_shown() {
    let mut lab = Lab::new();
    let secret = "s3cr3t-9d8c7b6a5f4e";
    lab.home.set("SHOP_API_KEY", secret);
    let ran = lab
        .dshx(&[
            "trial",
            &format!("Use {secret}"),
            "--baseline=cmd:tee $NOTES/prompt",
            "--candidate",
            FIX,
            "--pairs=1",
            "--json",
        ])
        .exits(0);
    assert!(lab.read_note("prompt").contains(secret));
    assert!(
        !ran.stdout.contains(secret) && !ran.stderr.contains(secret),
        "{ran:?}"
    );
}

#[test]
fn a_report_of_long_diffs_keeps_every_pair_but_not_every_diff() {
    let lab = Lab::new();
    let long = "cmd:yes '' | head -n 90000 > lines.txt";
    lab.trial([long, long], "3", &[]).exits(0);

    let report = lab.dshx(&["report", "last", "-o", "json"]).json();

    assert_eq!(report["abridged_runs"], 2);
    assert_eq!(report["data"]["summary"]["wall_ms"]["pairs"], 3);
}
