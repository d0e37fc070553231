use dshx_testkit::scratch;
use serde_json::json;

use super::{CHECK, FIX, IDLE, Lab, each, trial_args};
use crate::support::dshx;

#[test]
fn the_source_is_frozen_once_with_its_uncommitted_work_and_left_as_it_is() {
    let lab = Lab::new();
    lab.repo.write("answer.txt", "staged\n");
    lab.repo.git(["add", "answer.txt"]);
    lab.repo.write("answer.txt", "edited\n");
    lab.repo.write("draft.txt", "draft\n");
    lab.write_note("source", lab.repo.path().to_str().unwrap());
    let state = || {
        [
            &["status", "--porcelain"][..],
            &["diff", "--cached"],
            &["for-each-ref"],
            &["count-objects"],
        ]
        .map(|args| lab.repo.git(args))
    };
    let before = state();

    // The user goes on editing while the trial runs.
    let reader = "cmd:cat answer.txt draft.txt; echo later > $(cat $NOTES/source)/draft.txt";
    let trial = lab
        .trial([reader, reader], "2", &["--no-sandbox", "--json"])
        .exits(0)
        .json();

    assert_eq!(
        each(&trial, "/candidate/reply"),
        json!(["edited\ndraft", "edited\ndraft"])
    );
    assert_eq!(each(&trial, "/baseline/changes/files"), json!([0, 0]));
    assert_eq!(state(), before);
    assert_eq!(
        trial["pairs"][0]["baseline"]["notices"],
        json!([{ "kind": "checkout_changed", "files": ["draft.txt"] }])
    );
}

#[test]
fn a_run_sees_no_other_ref_no_later_commit_and_no_work_of_its_rival() {
    let lab = Lab::new();
    let old = lab.repo.head();
    lab.repo.write("answer.txt", "the later solution\n");
    lab.repo.commit("Solve it");
    lab.repo.git(["tag", "v2"]);
    let rival = "cmd:echo the rival solution > rival.txt; git add -A; git -c user.name=A -c user.email=a@example.com commit -qm Mine; git branch mine";
    let looker = "cmd:git for-each-ref; git log --all --oneline | wc -l; ls; git cat-file --batch-all-objects --batch | grep -ac solution; true";

    let trial = lab
        .trial([rival, looker], "2", &["--base", &old, "--json"])
        .exits(0)
        .json();

    for reply in each(&trial, "/candidate/reply").as_array().unwrap() {
        assert_eq!(
            reply
                .as_str()
                .unwrap()
                .split_whitespace()
                .collect::<Vec<_>>(),
            ["1", "answer.txt", "0"]
        );
    }
}

#[test]
fn a_folder_without_git_lends_its_dependencies_and_stays_as_it_is() {
    let (lab, folder) = (Lab::new(), scratch());
    std::fs::create_dir_all(folder.path().join("node_modules/left")).unwrap();
    std::fs::write(folder.path().join("node_modules/left/index.js"), "").unwrap();
    std::fs::write(folder.path().join("answer.txt"), "0\n").unwrap();
    let flags = [CHECK, "--setup=touch node_modules/brought", "--json"];

    let trial = dshx(
        &lab.home,
        folder.path(),
        &trial_args(["cmd:ls node_modules", FIX], "1", &flags),
    )
    .exits(0)
    .json();

    assert_eq!(
        (
            each(&trial, "/baseline/reply"),
            each(&trial, "/candidate/changes/files")
        ),
        (json!(["brought\nleft"]), json!([1]))
    );
    assert!(!folder.path().join(".git").exists());
    assert!(!folder.path().join("node_modules/brought").exists());
}

#[test]
fn a_linked_worktree_lends_its_files_but_not_its_pointer() {
    let lab = Lab::new();
    let linked = lab.repo.beside("linked");
    lab.repo
        .git(["worktree", "add", "-q", linked.to_str().unwrap()]);
    let arms = ["cmd:git branch mine && git worktree list | wc -l", FIX];
    let trial = dshx(&lab.home, &linked, &trial_args(arms, "1", &["--json"]))
        .exits(0)
        .json();
    assert_eq!(trial["pairs"][0]["baseline"]["reply"], "1");
    assert_eq!(lab.repo.git(["branch", "--list", "mine"]), "");
}

#[cfg(unix)]
#[test]
fn a_link_that_leaves_the_tree_is_refused_by_name() {
    let lab = Lab::new();
    std::os::unix::fs::symlink("../notes", lab.repo.path().join("way-out")).unwrap();
    lab.trial([IDLE, FIX], "1", &[]).exits(1).notes("way-out");
    assert_eq!(lab.stored().len(), 0);
}
