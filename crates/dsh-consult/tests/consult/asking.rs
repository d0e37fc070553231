use dsh_consult::answer::Verdict;
use dsh_consult::history::ConsultHistory;
use dsh_consult::{Fault, Located, Request};
use dshx_testkit::wait_until;
use futures_util::future::join_all;
use serde_json::json;

use crate::support::{Bench, review};

const KEY: &str = "sk-ant-api03-Zk3vQ9xT7mWb2LrY8cHd5NfJ1sPg6uAe4oKi0";

#[tokio::test]
async fn a_reviewer_gets_the_real_diff_masked_and_its_locations_are_checked() {
    let bench = Bench::new(json!({}));
    bench.repo.write("a.txt", "one\nthree\n");
    bench
        .repo
        .write("new.txt", format!("brand new\nkey = {KEY}\n"));
    std::fs::remove_file(bench.repo.path().join("old.txt")).unwrap();
    let mut answer = review(
        "revise",
        &["a.txt:2", "a.txt:3", "old.txt:1", "made/up.rs:1"],
    );
    answer["summary"] = json!(format!("It leaks {KEY}"));

    let result = bench
        .ask(&bench.saying(&answer), &format!("Is {KEY} safe?"))
        .await;

    let prompt = &bench.prompts()[0];
    assert!(
        ["+three", "+brand new", "-gone soon"]
            .iter()
            .all(|line| prompt.contains(line)),
        "{prompt}"
    );
    let located: Vec<_> = result
        .envelope
        .as_ref()
        .unwrap()
        .findings()
        .iter()
        .map(|finding| finding.located.unwrap())
        .collect();
    assert_eq!(
        located,
        [
            Located::Found,
            Located::NoSuchLine,
            Located::Deleted,
            Located::NoSuchFile
        ]
    );
    assert!(
        result.to_string().contains("made/up.rs:1 (NOT FOUND")
            && result.to_string().contains("not confined")
    );
    let stored = ConsultHistory::new(&bench.home()).find("last").unwrap();
    assert!(!format!("{prompt}{result:?}{stored:?}").contains(KEY));
}

#[tokio::test]
async fn a_base_shows_a_branchs_commits_and_an_empty_diff_is_named() {
    let bench = Bench::new(json!({}));
    bench.repo.git(["checkout", "-qb", "trunk"]);
    bench.repo.write("theirs.txt", "later on the trunk\n");
    bench.repo.commit("Theirs");
    bench.repo.git(["checkout", "-qb", "topic", "HEAD~"]);
    bench.repo.write("ours.txt", "on the branch\n");
    bench.repo.commit("Ours");
    let seat = bench.saying(&review("pass", &[]));
    let ask = async |base: Option<&str>| {
        let mut caller = bench.caller();
        caller.grounding.base = base.map(str::to_owned);
        bench
            .consultant()
            .expert(&seat, &Request::new("Ready?"), &caller)
            .await
    };

    assert!(
        ask(None)
            .await
            .to_string()
            .contains("nothing has changed since the last commit")
    );
    assert_eq!(
        ask(Some("--nope")).await.failure,
        Some(Fault::InvalidRequest)
    );
    assert!(ask(Some("trunk")).await.ok);
    let prompt = &bench.prompts()[1];
    assert!(
        prompt.contains("+on the branch") && !prompt.contains("theirs.txt"),
        "{prompt}"
    );
}

#[tokio::test]
async fn a_broken_answer_gets_one_repair_and_is_never_a_review() {
    let bench = Bench::new(json!({}));
    let result = bench
        .ask(&bench.seat("echo Looks fine to me."), "Ready?")
        .await;
    assert_eq!(
        (result.ok, result.failure, result.raw.as_deref()),
        (false, Some(Fault::NoOutput), Some("Looks fine to me."))
    );
    assert!(result.envelope.is_none());
    let prompts = bench.prompts();
    assert!(
        prompts.len() == 2
            && prompts[1].contains("Looks fine to me.")
            && prompts[1].contains("no JSON object")
    );

    let late = format!(
        "test -e ~/asked && echo '{}'; touch ~/asked",
        review("pass", &[])
    );
    let result = bench.ask(&bench.seat(&late), "Ready?").await;
    assert!(
        result.ok && result.meta.used_repair && result.raw.is_none(),
        "{result:?}"
    );
}

#[tokio::test]
async fn output_and_time_are_bounded() {
    let bench = Bench::new(json!({}));
    for flood in ["yes | head -c 300000", "yes | head -c 20000000", "yes"] {
        let result = bench.ask(&bench.seat(flood), "Ready?").await;
        assert_eq!(result.failure, Some(Fault::OutputOverflow), "{flood}");
    }
    let bench = Bench::new(json!({ "timeout": "200ms" }));
    assert_eq!(
        bench.ask(&bench.seat("sleep 600"), "Ready?").await.failure,
        Some(Fault::Timeout)
    );
}

#[tokio::test]
async fn a_panel_runs_at_once_and_shows_where_it_differs() {
    let bench = Bench::new(json!({}));
    bench.repo.write("a.txt", "one\nthree\n");
    // No member can answer until all three have started.
    let member = |answer| {
        bench.seat(&format!(
            "until [ $(ls ~ | grep -c prompt) = 3 ]; do sleep 0.05; done; echo '{answer}'"
        ))
    };
    let seats = [
        member(review("revise", &["a.txt:1", "old.txt:1"])),
        member(review("revise", &["./a.txt:2"])),
        member(review("pass", &[])),
    ];
    let with_twin = [&seats[..], &seats[..1]].concat();

    let panel = bench
        .consultant()
        .panel(&with_twin, &Request::new("Ready?"), &bench.caller())
        .await;

    let agreement = &panel.agreement;
    assert_eq!(
        (
            agreement.verdicts[&Verdict::Revise].len(),
            agreement.verdicts[&Verdict::Pass].len()
        ),
        (2, 1)
    );
    let places: Vec<_> = agreement
        .places
        .iter()
        .map(|place| (&*place.location, place.by.len()))
        .collect();
    assert_eq!(places, [("a.txt:1", 2), ("old.txt:1", 1)]);
    assert!(panel.ok && panel.to_string().contains("The verdicts differ"));
    assert!(
        bench
            .prompts()
            .iter()
            .all(|prompt| !prompt.contains("In brief."))
    );
}

#[tokio::test]
async fn the_cap_holds_under_parallel_calls_and_identical_ones_share_a_run() {
    let bench = Bench::new(json!({}));
    let (consultant, caller, seat) = (
        bench.consultant(),
        bench.caller(),
        bench.saying(&review("pass", &[])),
    );
    let requests = ["1", "2", "3", "4", "5"].map(Request::new);
    let results = join_all(
        requests
            .iter()
            .map(|request| consultant.expert(&seat, request, &caller)),
    )
    .await;
    let refused = results
        .iter()
        .filter(|result| result.failure == Some(Fault::Budget));
    assert_eq!((refused.count(), bench.prompts().len()), (2, 3));
    assert_eq!(
        bench.ask(&seat, "After a restart").await.failure,
        Some(Fault::Budget)
    );

    // An advisor needs no diff, so both calls are under way before either can end.
    let bench = Bench::new(json!({}));
    let (consultant, caller, mut seat) = (bench.consultant(), bench.caller(), bench.seat("exit 1"));
    seat.role = "advisor".into();
    let twins = join_all([0, 1].map(|_| consultant.expert(&seat, &requests[0], &caller))).await;
    assert_eq!(
        (twins[0].failure, &twins[0], bench.prompts().len()),
        (Some(Fault::CliRun), &twins[1], 1)
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cancelled_call_ends_its_processes_and_is_refunded() {
    let bench = Bench::new(json!({ "auto": { "cap_per_role": 1 } }));
    let (caller, file) = (bench.caller(), bench.user.path().join("pid"));
    let cancel = caller.cancel.clone();
    let stopper = std::thread::spawn(move || {
        let pid = wait_until("the expert's child", || {
            std::fs::read_to_string(&file).ok()?.trim().parse().ok()
        });
        cancel.cancel();
        pid
    });
    let seat = bench.seat("sleep 600 & echo $! > ~/pid; wait");
    let result = bench
        .consultant()
        .expert(&seat, &Request::new("Ready?"), &caller)
        .await;

    assert_eq!(result.failure, Some(Fault::Aborted));
    assert!(!dshx_testkit::is_running(stopper.join().unwrap()));
    assert!(
        bench
            .ask(&bench.saying(&review("pass", &[])), "Now?")
            .await
            .ok
    );
}

#[tokio::test]
async fn a_follow_up_carries_the_earlier_exchange_of_its_own_session_only() {
    let bench = Bench::new(json!({}));
    let seat = bench.saying(&review("pass", &[]));
    bench.ask(&seat, "The first question").await;
    let mut request = Request::new("Why?");
    request.follow_up = Some("last".into());

    assert!(
        bench
            .consultant()
            .expert(&seat, &request, &bench.caller())
            .await
            .ok
    );
    assert!(
        bench.prompts()[1].contains("The first question")
            && bench.prompts()[1].contains("In brief.")
    );
    let mut stranger = bench.caller();
    stranger.session = Some("s2".into());
    assert_eq!(
        bench
            .consultant()
            .expert(&seat, &request, &stranger)
            .await
            .failure,
        Some(Fault::InvalidRequest)
    );
}
