use dsh_worktree::{LeftTree, Pool, Workspace};

use crate::support::*;

const IGNORE: &str = "printf '.env\\nvendor/\\n' > .gitignore";

fn only_left(project: &Project) -> LeftTree {
    let mut left = project.pool.left().unwrap();
    assert_eq!(left.len(), 1, "{left:?}");
    left.remove(0)
}

fn files_of(project: &Project, commit: impl std::fmt::Display) -> String {
    project.sh(&format!("git diff --name-status HEAD {commit}"))
}

#[test]
fn the_work_of_a_killed_process_is_rescued_without_what_was_prepared() {
    if let Some(folder) = child_folder() {
        let base = Workspace::open(&folder).unwrap().base(ID, "HEAD").unwrap();
        let pool = Pool::new(folder.with_file_name("pool"));
        let mut tree = pool.checkout(&base).unwrap();
        tree.copy(&globs(&[".env", "key"])).unwrap();
        let setup = "mkdir vendor; touch vendor/lib built; echo setup >> a.txt";
        sh(tree.root(), setup);
        tree.mark_prepared().unwrap();
        tree.assign(ID, "a").unwrap();
        assert!(pool.left().unwrap().is_empty(), "it is in use");
        let work = "echo agent | tee -a a.txt key new; rm b.txt; git add -f .env vendor";
        let pid = std::process::id();
        sh(tree.root(), &format!("{work}; kill -9 {pid}"));
    }
    let project = Project::new(IGNORE);
    project.sh("echo MARK | tee .env key");
    assert!(!child(&project.root).output().unwrap().status.success());
    project.pool.empty().unwrap();

    let left = only_left(&project);
    assert!(left.needs_rescue());
    let commit = left.rescue(&project.base()).unwrap();

    assert_eq!(files_of(&project, &commit), "M\ta.txt\nD\tb.txt\nA\tnew");
    assert_eq!(project.sh(&format!("git show {commit}:a.txt")), "a\nagent");
    let pinned = project.workspace().repository().pinned(ID, "a").unwrap();
    assert_eq!(pinned, Some(commit));
    assert_eq!(project.sh("find ../pool -mindepth 2"), "");
}

#[test]
fn a_dropped_tree_waits_for_rescue_and_a_captured_one_is_pooled() {
    let project = Project::new("");
    let [mut dropped, mut captured] = [project.tree(), project.tree()];
    dropped.assign(ID, "dropped").unwrap();
    captured.assign(ID, "captured").unwrap();
    captured.capture(ID, "captured").unwrap();
    drop((dropped, captured));

    assert_eq!(only_left(&project).name(), "dropped");
    assert_eq!(project.pool.empty().unwrap(), 1);
}

#[test]
fn a_tree_that_cannot_be_rescued_is_kept() {
    for damage in ["rm manifest", ": > uncaptured.json"] {
        let project = Project::new("");
        let mut tree = project.tree();
        tree.assign(ID, "a").unwrap();
        let root = tree.root().to_owned();
        sh(&root, &format!("echo work > new; cd ..; {damage}"));
        drop(tree);

        for left in project.pool.left().unwrap() {
            left.rescue(&project.base()).unwrap_err();
        }
        project.pool.empty().unwrap();

        assert_eq!(project.pool.kept().unwrap(), std::slice::from_ref(&root));
        assert!(project.pool.is_uncaptured(&root) && root.join("new").exists());
        project.pool.remove_kept(&root).unwrap();
        assert_eq!(project.sh("find ../pool -mindepth 2"), "");
    }
}

#[test]
fn edits_in_a_kept_tree_become_a_commit_of_their_own() {
    let project = Project::new(IGNORE);
    project.sh("echo MARK > .env");
    let mut tree = project.tree();
    tree.copy(&globs(&[".env"])).unwrap();
    tree.assign(ID, "a").unwrap();
    sh(tree.root(), "echo agent > a.txt");
    let capture = tree.capture(ID, "a").unwrap().commit;
    let root = tree.keep().unwrap();
    let edits = || {
        let left = only_left(&project);
        left.edits(&project.base(), Some(&capture)).unwrap()
    };
    assert!(edits().commit.is_none() && !project.pool.is_touched(&root).unwrap());

    sh(
        &root,
        "echo mine | tee -a new .env; mkdir vendor; touch vendor/x",
    );

    let first = edits();
    let commit = first.commit.unwrap();
    assert_eq!(files_of(&project, &commit), "M\ta.txt\nA\tnew");
    assert_eq!(names(&first.left_out), [".env"]);
    assert_eq!(edits().commit, Some(commit));
    assert!(project.pool.is_touched(&root).unwrap());

    sh(&root, "rm new");
    assert_eq!(edits().commit, None);
    let repository = project.workspace().repository().clone();
    assert_eq!(repository.pinned_edits(ID, "a").unwrap(), None);
}
