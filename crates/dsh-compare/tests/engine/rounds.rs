//! Rounds: ranking, failures, refusals and adoption.

use dsh_compare::{AdoptOptions, AdoptTarget, Error, FollowUp, Reopen, RoundRequest, has_winner};
use dsh_evidence::record::{CheckStatus, Decider, FailureKind, Grade, Outcome, Round, Run, State};

use crate::support::{Lab, fake};

impl Lab {
    fn round_request(&self, names: &[&str]) -> RoundRequest {
        let candidates = names.iter().map(|name| fake(name)).collect();
        RoundRequest::new(
            self.repo.path(),
            "Answer",
            candidates,
            self.procedure.clone(),
        )
    }

    async fn round(&self, names: &[&str]) -> Round {
        let live = self.engine.start(self.round_request(names)).await.unwrap();
        live.finish().await.unwrap()
    }

    /// Why the round was refused. A refusal pays no agent and stores nothing.
    async fn refusal(&self, names: &[&str]) -> Error {
        let started = self.engine.start(self.round_request(names)).await;
        let error = started.err().expect("a refusal");
        assert!(self.fakes.runs().is_empty());
        assert_eq!(self.stored_records(), 0);
        assert_eq!(self.repo.git(["for-each-ref", "refs/dshx"]), "");
        error
    }
}

fn each<T>(round: &Round, field: impl Fn(&Run) -> T) -> Vec<T> {
    round.candidates.iter().map(field).collect()
}

fn failure(run: &Run) -> Option<FailureKind> {
    run.failure.as_ref().map(|failure| failure.kind)
}

#[tokio::test]
async fn the_fix_ranks_above_an_edited_test_a_wrong_answer_and_no_change() {
    let lab = Lab::new();

    let round = lab
        .round(&["idles", "errs", "edits-the-test", "fixes"])
        .await;

    let grades = [
        Grade::Failed,
        Grade::Failed,
        Grade::OwnTestsOnly,
        Grade::Clean,
    ];
    assert_eq!(each(&round, |run| run.grade), grades.map(Some));
    assert_eq!(each(&round, |run| run.rank), [4, 3, 2, 1].map(Some));
    assert_eq!(round.decided_by, Some(Decider::Check));
    assert_eq!(round.base_check.status, CheckStatus::Failed);
    assert_eq!(round.candidates[2].protected_changed, ["tests/check.sh"]);
    assert_eq!(lab.repo.git(["status", "--porcelain"]), "");
}

#[tokio::test]
async fn passes_tie_whatever_they_cost_and_the_cheapest_is_adopted() {
    let lab = Lab::new();

    let round = lab.round(&["fixes-dearly", "fixes"]).await;
    let adopted = lab.archive.adopt_best(&round).unwrap().unwrap();

    assert_eq!(
        each(&round, |run| run.metrics.cost_usd),
        [Some(2.0), Some(1.0)]
    );
    assert_eq!(round.tied, ["a", "b"]);
    assert_eq!(adopted.adoption.unwrap().label, "b");
}

#[tokio::test]
async fn without_a_pass_nobody_is_ranked_or_adopted() {
    let lab = Lab::new();
    let base = lab.repo.head();

    let round = lab.round(&["errs", "idles"]).await;

    assert_eq!(each(&round, |run| run.rank), [None, None]);
    assert!(!has_winner(&round));
    assert!(lab.archive.adopt_best(&round).unwrap().is_none());
    assert_eq!(lab.repo.head(), base);
}

#[tokio::test]
async fn an_adoption_is_one_commit_that_undo_takes_back() {
    let lab = Lab::new();
    let base = lab.repo.head();
    let id = lab.round(&["fixes", "errs"]).await.header.id;

    lab.archive.adopt(&id, "a").unwrap();
    assert_eq!(lab.repo.read("answer.txt"), "42\n");
    assert_eq!(lab.repo.git(["rev-parse", "HEAD^"]).trim(), base);
    assert_eq!(lab.archive.round(&id).unwrap().header.state, State::Adopted);
    assert!(lab.archive.adopt(&id, "b").is_err());

    lab.archive.undo(&id).unwrap();
    assert_eq!(lab.repo.head(), base);
    lab.archive.adopt(&id, "b").unwrap();
    assert_eq!(lab.repo.read("answer.txt"), "41\n");
}

#[tokio::test]
async fn a_candidate_that_fails_costs_only_itself_and_keeps_its_work() {
    let mut lab = Lab::new();
    lab.procedure.timeout_ms = 50;

    let round = lab
        .round(&["hangs", "gives-up", "refused-once", "fixes"])
        .await;

    let failures = [FailureKind::Timeout, FailureKind::Agent, FailureKind::Auth].map(Some);
    assert_eq!(each(&round, failure)[..3], failures);
    assert_eq!(round.leader().unwrap().label, "d");
    assert_eq!(lab.answer_of(&round.header.id, "a"), "half done\n");
    assert_eq!(lab.answer_of(&round.header.id, "b"), "42\n");
}

#[tokio::test]
async fn the_cap_on_money_stops_only_the_candidate_that_passes_it() {
    let mut lab = Lab::new();
    lab.procedure.max_cost_usd = Some(1.5);

    let round = lab.round(&["overspends", "fixes"]).await;

    assert_eq!(each(&round, failure), [Some(FailureKind::Budget), None]);
    assert_eq!(round.leader().unwrap().label, "b");
}

#[tokio::test]
async fn the_cap_on_money_covers_all_turns_of_a_candidate() {
    let mut lab = Lab::new();
    lab.procedure.max_cost_usd = Some(2.5);
    let id = lab.round(&["fixes"]).await.header.id;
    let mut follow_up = FollowUp::new(vec!["a".into()], "Again");
    follow_up.agent = "fake/overspends".parse().ok();
    let revise = || lab.engine.revise(Reopen::new(&id), follow_up.clone());

    let round = revise().await.unwrap().finish().await.unwrap();

    let run = &round.candidates[0];
    let ended = run.turns[1].failure.as_ref().map(|it| it.kind);
    assert_eq!(ended, Some(FailureKind::Budget));
    assert_eq!(
        (run.metrics.cost_usd, run.grade),
        (Some(3.0), Some(Grade::Clean))
    );
    assert!(revise().await.is_err());
    assert_eq!(lab.fakes.runs(), ["fixes", "overspends"]);
}

#[tokio::test]
async fn stopping_a_round_saves_the_work_so_far() {
    let lab = Lab::new();
    let request = lab.round_request(&["hangs", "hangs"]);
    let live = lab.engine.start(request).await.unwrap();
    let both_work = |round: &Round| each(round, |run| run.metrics.cost_usd) == [Some(1.0); 2];
    live.watch().wait_for(both_work).await.unwrap();

    live.stopper().stop_all();
    let id = live.finish().await.unwrap().header.id;

    let round = lab.archive.round(&id).unwrap();
    assert_eq!(round.header.state, State::Cancelled);
    assert_eq!(
        each(&round, |run| run.outcome),
        [Some(Outcome::Cancelled); 2]
    );
    assert_eq!(lab.answer_of(&id, "b"), "half done\n");
}

#[tokio::test]
async fn an_agent_that_is_not_ready_refuses_the_round() {
    let error = Lab::new().refusal(&["fixes", "not-installed"]).await;
    assert!(matches!(error, Error::Agent(_)), "{error}");
}

#[tokio::test]
async fn uncommitted_work_refuses_the_round() {
    let lab = Lab::new();
    lab.repo.write("answer.txt", "mine\n");

    let error = lab.refusal(&["fixes", "errs"]).await;

    assert!(
        matches!(&error, Error::Dirty(files) if files == &["answer.txt"]),
        "{error}"
    );
}

#[tokio::test]
async fn a_check_that_cannot_run_refuses_the_round() {
    let mut lab = Lab::new();
    lab.procedure.check = Some("no-such-runner".into());

    let error = lab.refusal(&["fixes", "errs"]).await;

    assert!(matches!(error, Error::CheckCannotRun { .. }), "{error}");
}

#[tokio::test]
async fn a_page_that_keeps_reading_a_round_fails_no_adoption_or_undo() {
    let lab = Lab::new();
    let id = &lab.round(&["errs", "fixes"]).await.header.id;
    let (archive, base) = (&lab.archive, lab.repo.head());
    let mut misnamed = AdoptOptions::default();
    misnamed.target = AdoptTarget::Branch("no good".into());

    std::thread::scope(|threads| {
        let user = threads.spawn(|| {
            for _ in 0..10 {
                let refusal = archive.adopt_with(id, "b", &misnamed).unwrap_err();
                assert!(refusal.message().contains("name of a branch"), "{refusal}");
                assert!(archive.adopt(id, "b").unwrap().1);
                archive.undo(id).unwrap();
            }
        });
        while !user.is_finished() {
            archive.recover();
            archive.round(id).unwrap();
        }
    });

    assert_eq!(lab.repo.head(), base);
}
