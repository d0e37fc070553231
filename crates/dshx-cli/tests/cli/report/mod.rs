//! `dshx report`, in every format.

mod browser;
mod samples;
mod sessions;
mod verdicts;

use std::fs;
use std::path::PathBuf;

use dsh_evidence::record::{Failure, FailureKind, Outcome};
use dsh_report::Report;
use dshx_testkit::{TempDir, TestHome, TestRepo, checkout, scratch};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde::Serialize;
use serde_json::{Value, json};

use crate::support::{Ran, command, dshx};

const TEXT_FORMATS: [&str; 5] = ["html", "json", "md", "svg", "csv"];

/// A folder to write reports in.
struct Desk {
    home: TestHome,
    folder: TempDir,
}

impl Desk {
    fn new() -> Self {
        Self {
            home: TestHome::new(),
            folder: scratch(),
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn dshx(&self, line: &str) -> Ran {
        dshx(
            &self.home,
            self.folder.path(),
            &line.split(' ').collect::<Vec<_>>(),
        )
    }

    fn report(&self, input: &impl Serialize, options: &str) -> Ran {
        fs::write(self.path("in.json"), serde_json::to_vec(input).unwrap()).unwrap();
        self.dshx(&format!("report in.json {options}"))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The JSON of a report, which must fit the schema.
    fn json(&self, name: &str) -> Value {
        let report = serde_json::from_str(&self.read(name)).unwrap();
        jsonschema::validate(&Report::schema(), &report).unwrap();
        report
    }
}

fn every_format() -> String {
    TEXT_FORMATS
        .map(|format| format!("-o r.{format}"))
        .join(" ")
        + " -o r.png"
}

#[test]
fn the_published_schema_is_fresh() {
    let path = checkout().join("docs/report.schema.json");
    let schema = serde_json::to_string_pretty(&Report::schema()).unwrap() + "\n";
    if std::env::var_os("DSHX_UPDATE").is_some() {
        fs::write(&path, &schema).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == schema,
        "run this test again with DSHX_UPDATE=1"
    );
}

#[test]
fn a_stored_round_is_masked_in_every_format_while_its_patch_stays_exact() {
    let (desk, repo) = (Desk::new(), TestRepo::with_files([("a.txt", "one\n")]));
    let leak = "cmd:printf 'password=hunter%s\\n/home/ada/app\\n' 2hunter2 | tee a.txt; echo opaque-value-$((40+2))";
    let compare = [
        "compare",
        "Use \"password=hunter2hunter2",
        "-a",
        leak,
        "-a",
        "cmd:true",
        "--check",
        "grep ada a.txt",
    ];
    dshx(&desk.home, repo.path(), &compare).exits(0);

    let line = format!("report last --json {}", every_format());
    let mut report = command(
        &desk.home,
        desk.folder.path(),
        &line.split(' ').collect::<Vec<_>>(),
    );
    let ran = Ran::from(
        report
            .env("DEPLOY_TOKEN", "opaque-value-42")
            .output()
            .unwrap(),
    )
    .exits(0);

    assert_eq!(ran.json()["headline"], "Only Candidate a passed the check");
    for format in TEXT_FORMATS {
        let text = desk.read(&format!("r.{format}"));
        for secret in ["hunter2hunter2", "/home/ada", "opaque-value-42"] {
            assert!(!text.contains(secret), "{secret} is in the {format}");
        }
        assert!(
            format == "csv" || text.contains("zero proves nothing"),
            "{format}"
        );
    }
    let counts = &desk.json("r.json")["redaction"]["counts"];
    assert_eq!(counts["known_secret"], 1);
    assert!(
        counts["named_credential"].as_u64() >= Some(3) && counts["home_path"].as_u64() >= Some(3),
        "{counts}"
    );
    let png = fs::read(desk.path("r.png")).unwrap();
    assert_eq!(png[16..24], [1920_u32, 1080].map(u32::to_be_bytes).concat());
    desk.dshx("export last a")
        .exits(0)
        .prints("+password=hunter2hunter2");

    desk.dshx("report r.json -o again.json -o again.html")
        .exits(0);
    assert_eq!(desk.read("again.json"), desk.read("r.json"));
    assert_eq!(desk.read("again.html"), desk.read("r.html"));
}

#[test]
fn the_first_format_still_renders_in_both_languages_however_it_was_saved() {
    let desk = Desk::new();
    fs::write(
        desk.path("in.json"),
        format!("\u{feff}{}", samples::FROZEN_ROUND.replace('\n', "\r\n")),
    )
    .unwrap();

    desk.dshx("report in.json -o md")
        .exits(0)
        .prints("## Only scripted/fixes-it passed the check")
        .prints("runner settings or protected files: test/checkout.test.js")
        .prints("This is an opinion, not a measurement.")
        .prints("--protect 'test/**'");
    desk.dshx("report in.json -o md --lang zh")
        .exits(0)
        .prints("## 只有 scripted/fixes-it 通过了检查");
}

#[test]
fn model_text_stays_text_in_markdown_csv_and_the_card() {
    let desk = Desk::new();
    // The PNG is drawn from the SVG, so this also proves that the SVG parses.
    desk.report(&samples::hostile_round(), &every_format())
        .exits(0);

    for format in TEXT_FORMATS {
        assert!(
            !desk.read(&format!("r.{format}")).contains('\u{1b}'),
            "{format}"
        );
    }
    let markdown = desk.read("r.md");
    let mut headings = 0;
    for event in Parser::new_ext(&markdown, Options::all()) {
        match event {
            Event::Html(html) | Event::InlineHtml(html) => assert!(
                !html.contains("<img") && !html.contains("<script"),
                "{html}"
            ),
            Event::Start(Tag::Link { dest_url, .. }) => panic!("a link to {dest_url}"),
            Event::Start(Tag::Heading { .. }) => headings += 1,
            _ => {}
        }
    }
    assert_eq!(headings, 1);
    let mut table = csv::Reader::from_path(desk.path("r.csv")).unwrap();
    assert!(table.records().next().unwrap().unwrap()[0].starts_with("'=cmd()"));
    assert_eq!(desk.json("r.json")["data"]["prompt"], samples::HOSTILE);
}

#[test]
fn markdown_fits_in_a_comment_whatever_the_round() {
    let mut round = samples::round();
    round.candidates = round.candidates.iter().cycle().take(8).cloned().collect();
    round.prompt = "<".repeat(100_000);
    for run in &mut round.candidates {
        run.reply = "`".repeat(100_000);
        run.changes.diff = "+界\n".repeat(50_000);
    }

    let markdown = Desk::new()
        .report(&round, "-o md")
        .exits(0)
        .prints("zero proves nothing")
        .stdout;

    assert!(markdown.len() < 65_536, "{}", markdown.len());
}

#[test]
fn a_trial_speaks_for_all_pairs_and_exports_each() {
    let desk = Desk::new();
    let trial = samples::trial();
    desk.report(&trial, &every_format())
        .exits(0)
        .prints("preset:minimal passed more often: 11 against 3 in 12 pairs");

    assert!(desk.read("r.md").contains("which chance could explain"));
    assert_eq!(desk.read("r.svg").matches(r#"class="dot""#).count(), 4 * 12);
    assert_eq!(
        desk.json("r.json")["data"]["pairs"][11]["candidate"]["session_ids"],
        json!(["candidate-12"])
    );
    assert!(desk.read("r.csv").contains(",baseline-12,candidate-12,"));
    let again = desk
        .dshx("stats r.csv --baseline baseline_tokens --candidate candidate_tokens --json")
        .exits(0)
        .json();
    assert_eq!(again["ci95"], json!(trial.summary.tokens.ci95));
}

#[test]
fn a_trial_with_a_lost_run_leads_with_invalid_and_shows_the_cause() {
    let mut trial = samples::trial();
    let lost = &mut trial.runs[9].run;
    lost.outcome = Some(Outcome::Failed);
    lost.failure = Some(Failure::new(FailureKind::Auth, "the key was refused"));
    trial.summarize();
    let desk = Desk::new();

    desk.report(&trial, &every_format())
        .exits(0)
        .prints("This trial is invalid: an agent could not run in 1 pair");

    assert!(desk.read("r.html").contains("the key was refused"));
    assert!(desk.read("r.svg").contains(">Invalid<"));
    assert_eq!(desk.read("r.svg").matches(r#"class="dot""#).count(), 4 * 11);
}

#[test]
fn an_export_of_plugin_compare_becomes_a_trial_or_two_sessions() {
    let desk = Desk::new();
    let mut export: Value = serde_json::from_str(samples::PLUGIN_COMPARE).unwrap();

    // The export names a winner from its first pair.
    desk.report(&export, &every_format())
        .exits(0)
        .prints("No clear difference in 3 pairs");
    let summary = &desk.json("r.json")["data"]["summary"];
    assert_eq!(summary["check"]["baseline"]["passes"], 2);
    assert_eq!(summary["wall_ms"]["percent"], -20.0);
    assert_eq!(
        summary["wall_ms"]["ci95"][0].as_f64().unwrap().round(),
        -4484.0
    );
    assert!(!desk.read("r.html").contains("abcd1234efgh5678"));

    export.as_object_mut().unwrap().remove("experiment");
    desk.report(&export, &every_format())
        .exits(0)
        .prints("Only plugin:dsh-expert@0.9.2 passed the check");
    let candidate = &desk.json("r.json")["data"]["candidate"]["run"];
    assert_eq!(candidate["timeline"].as_array().unwrap().len(), 2);
    assert_eq!(
        (
            &candidate["timeline"][1]["name"],
            &candidate["timeline"][1]["end_ms"]
        ),
        (&json!("edit"), &json!(2400))
    );
    assert!(
        candidate["changes"]["diff"]
            .as_str()
            .unwrap()
            .contains("\n+return price * count")
    );
}

#[test]
fn what_cannot_be_read_is_named_and_nothing_is_written() {
    let desk = Desk::new();
    let refused = |input: Value, cause| desk.report(&input, "-o r.html").exits(1).notes(cause);

    refused(
        json!({"format": "dshx-report", "version": 3}),
        "dshx report format 3",
    );
    refused(json!({"schemaVersion": 3}), "dsh-plugin-compare format 3");
    refused(json!({"schemaVersion": 2}), "missing field `comparison`");
    refused(json!([1]), "neither");
    desk.dshx("report gone.json -o r.html")
        .exits(1)
        .notes("cannot read gone.json");
    desk.dshx("report last -o r.html")
        .exits(1)
        .notes("no stored round or trial");
    desk.dshx("report last -o r.pdf").exits(2).notes(".html");
    assert!(!desk.path("r.html").exists());
}
