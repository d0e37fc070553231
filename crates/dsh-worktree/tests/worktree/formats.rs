//! The kinds of repository in which git2 alone stores wrong content, or fails.

use dsh_worktree::{Frozen, Observer, Workspace};

use crate::support::*;

/// Freezes, observes, captures, reads, adopts and undoes an edit of `a.txt`. Returns the stored form.
fn round_trip(project: &Project, folder: &std::path::Path, edit: &str) -> String {
    let frozen = Frozen::create(folder, &project.beside("frozen")).unwrap();
    let tree = project
        .pool
        .checkout(&frozen.freeze(None).unwrap())
        .unwrap();
    assert_eq!(
        files(tree.root())["a.txt".as_ref() as &std::path::Path],
        files(folder)["a.txt".as_ref() as &std::path::Path]
    );

    let before = files(folder);
    let workspace = Workspace::open(folder).unwrap();
    let base = workspace.base(ID, "HEAD").unwrap();
    let mut tree = project.pool.checkout(&base).unwrap();
    assert_eq!(files(tree.root()), before);
    assert_eq!(
        sh(
            tree.root(),
            &format!("git status --porcelain; git log -1 --format=; {edit}; git commit -qam Mine")
        ),
        ""
    );
    let (after, capture) = (files(tree.root()), tree.capture(ID, "a").unwrap());
    assert_eq!(changed(&capture), ["modified a.txt"]);

    let mut content = Vec::new();
    base.repository()
        .write_file(&capture.commit, "a.txt", &mut content)
        .unwrap();
    assert_eq!(content, std::fs::read(tree.root().join("a.txt")).unwrap());
    assert!(
        base.repository()
            .diff(base.commit(), &capture.commit, None, 999)
            .unwrap()
            .text
            .contains("+++ b/a.txt")
    );
    drop(tree);

    let adoption = workspace.adopt(ID, &capture.commit, "Adopted").unwrap();
    assert_eq!(
        (
            files(folder),
            sh(folder, "git status --porcelain; git fsck --no-dangling")
        ),
        (after, String::new())
    );
    workspace.undo(&adoption.commit).unwrap();
    assert_eq!(
        (files(folder), sh(folder, "git status --porcelain")),
        (before, String::new())
    );

    sh(folder, "echo n > new");
    let seen = Observer::open(folder).unwrap().diff(None, 9999).unwrap();
    assert!(seen.text.contains("+++ b/new"));
    sh(
        folder,
        &format!("git cat-file blob {}:a.txt", capture.commit),
    )
}

const EDIT: &str = "echo new > a.txt";

fn git_supports(script: &str) -> bool {
    let supported = Project::without_git("")
        .sh(&format!("({script}) >/dev/null 2>&1 && echo yes || true"))
        == "yes";
    if !supported {
        eprintln!("skipped: `{script}` fails here");
    }
    supported
}

#[test]
fn lfs_files_are_stored_as_pointers() {
    if git_supports("git lfs version") {
        let project = Project::new("git lfs install --local; git lfs track a.txt");
        assert!(round_trip(&project, &project.root, EDIT).starts_with("version https://git-lfs"));
    }
}

#[test]
fn an_encrypting_filter_is_applied() {
    let project = Project::new(
        "echo 'a.txt filter=rot' > .gitattributes; git config filter.rot.required true
        git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z n-za-m'",
    );
    assert_eq!(round_trip(&project, &project.root, EDIT), "arj");
}

#[test]
fn a_working_tree_encoding_is_applied() {
    let project = Project::new(
        r"echo 'a.txt working-tree-encoding=UTF-16LE' > .gitattributes; printf 'a\0' > a.txt",
    );
    assert_eq!(
        round_trip(&project, &project.root, r"printf 'n\0' > a.txt"),
        "n"
    );
}

#[test]
fn an_expanded_ident_is_stored_collapsed() {
    let project = Project::new("echo 'a.txt ident' > .gitattributes; echo '$Id$' > a.txt");
    project.sh("rm a.txt; git checkout -q a.txt; grep -q 'Id: ' a.txt");
    let capture = project.capture("grep -q 'Id: ' a.txt; echo more >> a.txt");
    assert_eq!(project.show(&capture, "a.txt"), "$Id$\nmore");
}

#[test]
fn line_endings_follow_autocrlf() {
    let project = Project::new("");
    project.sh("git config core.autocrlf true; rm -r *; git checkout -q .");
    assert_eq!(
        round_trip(&project, &project.root, r"printf 'new\r\n' > a.txt"),
        "new"
    );
}

#[test]
fn sha256_works() {
    let project = Project::init("--object-format=sha256", "");
    assert_eq!(round_trip(&project, &project.root, EDIT), "new");
}

#[test]
fn reftable_works() {
    if git_supports("git init --ref-format=reftable") {
        let project = Project::init("--ref-format=reftable", "");
        assert_eq!(round_trip(&project, &project.root, EDIT), "new");
    }
}

#[test]
fn a_split_index_works() {
    let project = Project::new("git config core.splitIndex true");
    assert_eq!(round_trip(&project, &project.root, EDIT), "new");
}

#[test]
fn a_sparse_checkout_loses_no_absent_file() {
    let project = Project::new("");
    project.sh("git sparse-checkout set --sparse-index other; test ! -e src");
    assert_eq!(round_trip(&project, &project.root, EDIT), "new");
}

#[test]
fn shallow_and_partial_clones_work() {
    for options in ["--depth=1", "--filter=blob:none"] {
        let project = Project::new("git config uploadpack.allowFilter true");
        project.sh(&format!("echo 2 > b.txt; git commit -qam Second; git clone -q {options} \"file://$PWD\" ../clone"));
        assert_eq!(
            round_trip(
                &project,
                &project.beside("clone"),
                &format!("git log >/dev/null; {EDIT}")
            ),
            "new"
        );
    }
}

#[test]
fn a_partial_clone_fetches_an_older_base() {
    let project = Project::new("git config uploadpack.allowFilter true");
    project.sh("echo 2 > b.txt; git commit -qam Second; git clone -q --filter=blob:none \"file://$PWD\" ../clone");
    let frozen = Frozen::create(&project.beside("clone"), &project.beside("frozen")).unwrap();
    let workspace = Workspace::open(&project.beside("clone")).unwrap();
    for base in [
        frozen.freeze(Some("HEAD~")).unwrap(),
        workspace.base(ID, "HEAD~").unwrap(),
    ] {
        assert_eq!(
            sh(project.pool.checkout(&base).unwrap().root(), "cat b.txt"),
            "b"
        );
    }
}

#[test]
fn a_submodule_can_be_the_workspace() {
    let project = Project::new(
        "git init -q ../lib; (cd ../lib; echo a > a.txt; git add .; git commit -qm l); git -c protocol.file.allow=always submodule -q add ../lib lib",
    );
    assert_eq!(round_trip(&project, &project.root.join("lib"), EDIT), "new");
}
