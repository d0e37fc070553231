use dsh_consult::Request;
use dsh_consult::auto::{Session, Watch, rename_role};
use dsh_consult::budget::{Cap, Ledger};
use serde_json::{Value, json};

use crate::support::{Bench, review};

fn ticked(roles: &[&str], mode: &str) -> Bench {
    Bench::new(json!({ "auto": { "roles": roles, "mode": mode, "cap_per_role": 9 } }))
}

async fn consult(bench: &Bench, session: &Session<'_>, watch: &mut Watch, answer: Value) {
    let mut caller = bench.caller();
    caller.grounding.diff = watch.diff(Some(dsh_evidence::event::now_ms()));
    let result = bench
        .consultant()
        .expert(&bench.saying(&answer), &Request::new("Ready?"), &caller)
        .await;
    watch
        .consulted(session, &[result], caller.grounding.diff.as_ref())
        .unwrap();
}

#[tokio::test]
async fn only_a_passing_review_of_the_present_files_spares_the_reminder() {
    let bench = ticked(&["reviewer"], "remind");
    let session = Session::new(&bench.home(), &bench.settings, "s1");
    bench.repo.write("dirty.txt", "from before the session");
    let mut watch = Watch::new(bench.repo.path());
    watch.step(&session, 1).unwrap();
    assert_eq!(watch.before_finish(&session, false).unwrap(), None);

    let cases = [
        (review("pass", &[]), false, false),
        (review("pass", &[]), true, true),
        (review("revise", &["a.txt"]), false, true),
        (json!("no contract"), false, true),
    ];
    for (turn, (answer, edits_afterwards, is_reminded)) in (2..).zip(cases) {
        watch.step(&session, turn).unwrap();
        bench.repo.write("a.txt", format!("turn {turn}"));
        consult(&bench, &session, &mut watch, answer).await;
        if edits_afterwards {
            bench.repo.write("a.txt", "after the review");
        }
        assert_eq!(
            watch.before_finish(&session, false).unwrap().is_some(),
            is_reminded,
            "turn {turn}"
        );
    }
}

#[test]
fn the_reviewer_reminder_never_repeats_for_one_turn_or_one_change() {
    let bench = ticked(&["claude-code:reviewer"], "hard-remind");
    let session = Session::new(&bench.home(), &bench.settings, "s1");
    let mut watch = Watch::new(bench.repo.path());
    let finishes = |watch: &mut Watch, turn, content: &str, sent_back| {
        watch.step(&session, turn).unwrap();
        bench.repo.write("a.txt", content);
        watch.before_finish(&session, sent_back).unwrap().is_none()
    };
    assert!(!finishes(&mut watch, 1, "x", false));
    assert!(finishes(&mut watch, 1, "y", false));
    assert_eq!(session.overview().unwrap().missed, 1);

    let mut restarted = Watch::new(bench.repo.path());
    assert!(!finishes(&mut restarted, 2, "y", false));
    assert!(
        finishes(&mut restarted, 3, "y", false),
        "that change was declined"
    );
    assert!(
        finishes(&mut restarted, 4, "z", true),
        "another review sent it back"
    );
}

#[test]
fn the_designer_reminder_holds_back_one_step_of_each_turn() {
    let bench = ticked(&[], "remind");
    let session = Session::new(&bench.home(), &bench.settings, "s1");
    let mut watch = Watch::new(bench.repo.path());
    let mut denials = |turn| {
        watch.step(&session, turn).unwrap();
        [0, 1].map(|_| watch.before_write(&session, &json!({})).unwrap().is_some())
    };
    assert_eq!(denials(1), [false, false]);
    session.tick("designer", true).unwrap();
    assert_eq!(
        [denials(2), denials(2), denials(3)],
        [[true, true], [false, false], [true, true]]
    );
}

#[tokio::test]
async fn work_that_the_agent_committed_is_still_reviewed() {
    let bench = ticked(&["reviewer"], "remind");
    let session = Session::new(&bench.home(), &bench.settings, "s1");
    let mut watch = Watch::new(bench.repo.path());
    watch.step(&session, 1).unwrap();
    bench.repo.write("a.txt", "committed by the agent\n");
    bench.repo.commit("Work");
    consult(&bench, &session, &mut watch, review("pass", &[])).await;
    assert!(bench.prompts()[0].contains("+committed by the agent"));
}

#[tokio::test]
async fn without_a_tick_the_reflog_tells_what_was_committed_in_the_session() {
    let bench = ticked(&[], "remind");
    let session = Session::new(&bench.home(), &bench.settings, "s1");
    bench.repo.write("a.txt", "committed by the agent\n");
    let mut git = bench.user.command("git");
    git.current_dir(bench.repo.path())
        .env("GIT_COMMITTER_DATE", "2090-01-01T00:00:00Z");
    git.args("-c user.name=a -c user.email=a@example.com commit -qam Work".split(' '));
    assert!(git.status().unwrap().success());
    consult(
        &bench,
        &session,
        &mut Watch::new(bench.repo.path()),
        review("pass", &[]),
    )
    .await;
    assert!(bench.prompts()[0].contains("+committed by the agent"));
}

#[test]
fn the_policy_names_the_ticked_roles_and_off_has_neither_policy_nor_cap() {
    let overview = |mode| {
        let bench = ticked(&["reviewer"], mode);
        Session::new(&bench.home(), &bench.settings, "s1")
            .overview()
            .unwrap()
    };
    let policy = overview("remind").policy().unwrap();
    assert!(
        policy.contains("- reviewer: after") && !policy.contains("designer"),
        "{policy}"
    );
    assert_eq!(
        (overview("off").policy(), overview("off").cap),
        (None, None)
    );
}

#[tokio::test]
async fn a_new_name_and_a_branch_keep_a_sessions_ticks() {
    let bench = Bench::new(json!({ "roles": { "safety": {}, "security": {} } }));
    let budgets = Ledger::new(bench.home().state().join("consult/budgets"));
    let call = budgets.reserve("s1", "safety", Cap::default()).unwrap();
    call.settle(None).unwrap();
    let session = Session::new(&bench.home(), &bench.settings, "s1");
    session.tick("Safety", true).unwrap();

    rename_role(&bench.home(), "safety", "security").unwrap();
    let branch = Session::new(&bench.home(), &bench.settings, "s2");
    branch.inherit(&session).unwrap();

    let ticked = |session: &Session<'_>| {
        let roles = session.overview().unwrap().roles.into_iter();
        let ticked = roles.filter(|it| it.ticked);
        Vec::from_iter(ticked.map(|it| (it.role.name, it.calls, it.unpriced)))
    };
    assert_eq!(ticked(&session), [("security".into(), 1, 1)]);
    assert_eq!(ticked(&branch), [("security".into(), 0, 0)]);
}
