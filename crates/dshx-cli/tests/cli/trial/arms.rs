//! More than two arms, in every command and format.

use serde_json::{Value, json};

use super::{CHECK, FIX, IDLE, Lab};

const WRONG: &str = "wrong=cmd:echo 41 > answer.txt";

fn column(list: &Value, field: &str) -> Value {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item[field].clone()).collect()
}

#[test]
fn three_arms_reach_every_command_and_format() {
    let lab = Lab::new();
    let args = [
        "trial",
        "Answer",
        "-a",
        IDLE,
        "-a",
        FIX,
        "-a",
        WRONG,
        "--repeats=2",
        CHECK,
    ];
    let gate = ["--fail-if=check.candidate < 50%", "--json"];
    let trial = lab.dshx(&[&args[..], &gate].concat()).exits(3).json();

    assert_eq!(column(&trial["arms"], "passes"), json!([0, 2, 0]));
    assert_eq!(
        column(&trial["comparisons"], "p_value"),
        json!([0.5, 1.0, 0.5])
    );
    assert_eq!(
        column(&trial["comparisons"], "p_adjusted"),
        json!([1.0, 1.0, 1.0])
    );
    assert_eq!(column(&trial["gates"], "failed"), json!([false, true]));
    assert_eq!(
        (&trial["pairs"], &trial["stopped_early"]),
        (&json!(null), &json!(false))
    );
    lab.dshx(&["show", "last"])
        .prints("No clear difference among 3 arms in 2 repeats")
        .prints("that takes at least 7 repeats")
        .prints("FAILED for wrong");
    lab.dshx(&["list"]).prints("0/2 vs 2/2 vs 0/2 passed");
    lab.dshx(&["diff", "last", "2:wrong"]).prints("+41");

    let report = |format| lab.dshx(&["report", "last", "-o", format]).exits(0);
    let html = report("html")
        .prints("href=\"#run-2-arm3\"")
        .prints("id=\"run-2-arm3\"");
    report("md").prints("| Task | b | ").prints("**wrong**");
    report("svg").prints(">wrong</text>");
    assert_eq!(
        report("csv")
            .prints("\n2,task,2,wrong,")
            .stdout
            .lines()
            .count(),
        7
    );
    let file = lab.write_note("report.json", report("json").stdout);
    assert_eq!(
        lab.dshx(&["report", &file, "-o", "html"]).stdout,
        html.stdout
    );

    let more = lab.dshx(&["resume", "last", "-a", FIX, "--json"]).exits(3);
    let more = more
        .notes("2 runs of its 8")
        .notes("the arms b, d are the same")
        .json();
    assert_eq!(column(&more["arms"], "passes"), json!([0, 2, 0, 2]));
    assert_eq!(more["runs"][0], trial["runs"][0]);
}

#[test]
fn an_estimate_and_refusals_run_and_store_nothing() {
    let lab = Lab::new();
    let trial = |flags: &[&str]| {
        lab.dshx(&[&["trial", "Answer", "-a", "cmd:touch $NOTES/ran"], flags].concat())
    };

    trial(&["-a", FIX, "--repeats=3", "--estimate"])
        .exits(0)
        .prints("6 runs")
        .prints("no earlier runs of a, b");
    trial(&[]).exits(2).notes("2 to 16 arms, not 1");
    trial(&["-a", FIX].repeat(16)).exits(2).notes("not 17");
    trial(&["-a", "nobody"]).exits(2).notes("[agents.nobody]");
    trial(&["-a", FIX, "--stop-early"])
        .exits(2)
        .notes("needs a check");
    trial(&["-a", FIX, CHECK, "--stop-early", "--shard=1/1"])
        .exits(2)
        .notes("--shard");
    trial(&["--without", "AGENT.md"])
        .exits(1)
        .notes("no file of the source matches AGENT.md");

    assert!(!lab.note("ran").exists() && lab.stored().is_empty());
}

#[test]
fn the_leaderboard_sums_up_rounds_and_trials_and_says_that_they_are_few() {
    let lab = Lab::new();
    lab.dshx(&["leaderboard"])
        .exits(0)
        .prints("No round or trial");
    lab.trial([IDLE, FIX], "1", &[CHECK]).exits(0);
    lab.dshx(&[
        "compare",
        "Answer",
        "-a",
        IDLE,
        "-a",
        FIX,
        CHECK,
        "--adopt-best",
    ])
    .exits(0);

    let board = lab.dshx(&["leaderboard", "--since=30d", "--json"]).json();

    assert_eq!(column(&board["agents"], "agent"), json!([FIX, IDLE]));
    for (field, expected) in [("runs", [2, 2]), ("passes", [2, 0]), ("adopted", [1, 0])] {
        assert_eq!(column(&board["agents"], field), json!(expected));
    }
    assert_eq!(column(&board["agents"], "cost_usd"), json!([null, null]));
    lab.dshx(&["leaderboard"]).prints("too thin");
}

#[test]
fn work_that_another_agent_mended_is_no_pass_and_no_adoption_of_the_first() {
    let lab = Lab::new();
    lab.dshx(&["compare", "Answer", "-a", WRONG, "-a", IDLE, CHECK])
        .exits(3);
    lab.dshx(&["revise", "last", "wrong", "Mend it", "-a", FIX])
        .exits(0);
    lab.dshx(&["adopt", "last", "wrong"]).exits(0);

    let board = lab.dshx(&["leaderboard", "--json"]).json();

    assert_eq!(board["agents"][2]["agent"], FIX);
    assert_eq!(column(&board["agents"], "passes"), json!([0, 0, 0]));
    assert_eq!(column(&board["agents"], "adopted"), json!([0, 0, 1]));
}

#[test]
fn arms_that_never_met_are_not_called_alike() {
    let lab = Lab::new();
    let lost = "cmd:exit 127";
    lab.dshx(&["trial", "Answer", "-a", FIX, "-a", lost, "-a", lost, CHECK])
        .exits(3)
        .prints("No two arms have finished the same task yet");
}

#[test]
fn a_cost_says_whose_price_it_is() {
    let lab = Lab::new();
    lab.configure("[prices.'deepseek-official/deepseek-v4-pro']\ninput = 7\noutput = 9\n");
    let arms = ["deepseek-official/deepseek-flash", "deepseek-official/deepseek-v4-pro", "openai/gpt-5"].map(|route| {
        format!("-acmd:echo '{{\"model\": \"{route}\", \"input\": 1000000, \"output\": 0}}' > $DSHX_USAGE_FILE")
    });
    let args = ["trial", "Answer", &arms[0], &arms[1], &arms[2], "--json"];

    let trial = lab.dshx(&args).exits(0).json();

    let sources = [0, 1, 2].map(|run| trial["runs"][run]["price_source"]["from"].clone());
    assert_eq!(sources, [json!("list"), json!("settings"), json!(null)]);
    assert_eq!(trial["arms"][1]["spent_usd"], 7.0);
    lab.dshx(&["show", "last"])
        .prints(", and an unknown sum on 1 run.")
        .prints("Prices of a: list prices (genai-prices ");
    lab.dshx(&["report", "last", "-o", "svg"])
        .prints("There is no check");
}
