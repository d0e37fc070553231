//! Deleting one record.

use std::fs;
use std::path::Path;

use dsh_compare::RoundRequest;
use dsh_evidence::record::Round;

use crate::support::{Lab, fake};

async fn round(lab: &Lab, keep_trees: bool) -> Round {
    let candidates = vec![fake("fixes"), fake("errs")];
    let mut request =
        RoundRequest::new(lab.repo.path(), "Answer", candidates, lab.procedure.clone());
    request.keep_trees = keep_trees;
    let live = lab.engine.start(request).await.unwrap();
    live.finish().await.unwrap()
}

#[tokio::test]
async fn deleting_an_adopted_round_keeps_its_commit_and_the_other_rounds() {
    let lab = Lab::new();
    let (other, adopted) = (round(&lab, false).await, round(&lab, false).await);
    lab.archive.adopt_best(&adopted).unwrap().unwrap();
    let head = lab.repo.head();

    lab.archive.delete(&adopted.header.id).unwrap();

    assert_eq!(lab.stored_records(), 1);
    assert_eq!(lab.repo.head(), head);
    assert_eq!(lab.answer_of(&other.header.id, "a").trim(), "42");
    let refs = lab.repo.git(["for-each-ref", "refs/dshx"]);
    assert!(!refs.contains(&adopted.header.id), "{refs}");
}

#[tokio::test]
async fn a_round_whose_kept_tree_was_edited_by_hand_is_not_deleted() {
    let lab = Lab::new();
    let round = round(&lab, true).await;
    let trees = [0, 1].map(|index| Path::new(round.candidates[index].tree.as_ref().unwrap()));
    fs::write(trees[1].join("notes.txt"), "mine").unwrap();

    let refusal = lab.archive.delete(&round.header.id).unwrap_err();

    assert!(
        refusal.to_string().contains("exist nowhere else"),
        "{refusal}"
    );
    assert!(trees[0].exists() && trees[1].join("notes.txt").exists());
    assert_eq!(lab.stored_records(), 1);

    fs::remove_dir_all(trees[1]).unwrap();
    lab.archive.delete(&round.header.id).unwrap();
    assert!(!trees[0].exists());
    assert_eq!(lab.stored_records(), 0);
}
