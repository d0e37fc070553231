use dsh_worktree::Error;

use crate::support::*;

#[test]
fn undo_keeps_unrelated_edits_and_can_be_repeated_or_followed_by_another_adoption() {
    let project = Project::new("");
    let capture = project.capture("echo x > a.txt; rm -r src; mkdir new; touch new/x");
    let commit = project.adopt(&capture).unwrap().commit;
    project.sh("echo staged > b.txt; git add b.txt; touch mine");

    assert!(!project.workspace().undo(&commit).unwrap().already);

    assert_eq!(
        project.sh("git log --format=%s; git status --porcelain; test ! -e new"),
        "First\nM  b.txt\n?? mine"
    );
    assert!(project.workspace().undo(&commit).unwrap().already);
    assert_eq!(project.workspace().adopted(ID).unwrap(), None);
    assert!(!project.adopt(&capture).unwrap().already);
}

#[test]
fn undo_gives_uncommitted_work_back_as_it_was_even_after_unpin_and_gc() {
    let project = Project::new("");
    project
        .sh("echo staged >> a.txt; git add a.txt; echo later >> a.txt; echo new > new; rm b.txt");
    let before = project.state();
    let workspace = project.workspace();
    let capture = project.capture_on(
        &workspace.dirty_base(ID).unwrap(),
        "a",
        "echo agent | tee a.txt b.txt; rm new",
    );
    let commit = project.adopt(&capture).unwrap().commit;
    workspace.repository().unpin(ID).unwrap();
    project.sh("git gc -q --prune=now");

    assert_eq!(
        names(&workspace.undo(&commit).unwrap().uncommitted),
        ["a.txt", "b.txt", "new"]
    );
    assert_eq!(project.state(), before);
    assert_eq!(project.sh("git for-each-ref refs/dshx"), "");
}

#[test]
fn undo_refuses_and_names_git_revert() {
    for (meanwhile, cause) in [
        ("git commit -q --allow-empty -m Later", "no longer HEAD"),
        (
            "git init -q --bare ../remote; git remote add origin ../remote; git push -q origin main",
            "pushed to origin/main",
        ),
    ] {
        let project = Project::new("");
        let commit = project
            .adopt(&project.capture("echo x > a.txt"))
            .unwrap()
            .commit;
        project.sh(meanwhile);
        let before = project.state();

        let error = project.workspace().undo(&commit).unwrap_err();

        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(project.state(), before);
    }
}

#[test]
fn undo_keeps_an_edit_of_an_adopted_file() {
    let project = Project::new("");
    let commit = project
        .adopt(&project.capture("echo x > new"))
        .unwrap()
        .commit;
    project.sh("echo mine >> new");
    assert!(matches!(
        project.workspace().undo(&commit),
        Err(Error::LocalChanges { .. })
    ));
    assert_eq!(project.sh("cat new"), "x\nmine");
}
