//! What a check's tree is made of: a capture's files, the checkout's times, and its ignored files.

use dsh_worktree::{Base, FileTimes, RepoPath, Workspace};

use crate::support::*;

const WITH_TESTS: &str = "mkdir tests; echo one > tests/one; echo two > tests/two";

fn paths(names: &[&str]) -> Vec<RepoPath> {
    names.iter().map(|name| (*name).into()).collect()
}

fn base(project: &Project) -> Base {
    let workspace = Workspace::open(&project.root).unwrap();
    workspace.base(ID, "HEAD").unwrap()
}

#[test]
fn only_the_named_paths_come_from_a_capture() {
    let project = Project::new(WITH_TESTS);
    let capture = project.capture(
        "echo fix > a.txt; chmod +x a.txt; rm -r src; echo new > src; ln -s a.txt link
        echo cheat > tests/one; echo 'two eol=crlf' > .gitattributes",
    );
    let mut tree = project.tree();

    let taken = paths(&[".gitattributes", "a.txt", "link", "src", "src/c.txt"]);
    tree.apply(&capture.commit, &taken).unwrap();

    assert_eq!(
        sh(tree.root(), "test -x a.txt; test -L link; cat link src"),
        "fix\nnew"
    );
    assert_eq!(
        files(&tree.root().join("tests")),
        files(&project.root.join("tests"))
    );
}

#[test]
fn nothing_is_written_through_a_link() {
    let project = Project::new(WITH_TESTS);
    project.sh("mkdir ../outside; echo mine > ../outside/one");
    let outside = project.beside("outside");
    let capture = project.capture(&format!(
        "rm -r tests; ln -s '{0}' tests; ln -s '{0}' door; ln -sf '{0}/one' a.txt",
        outside.display()
    ));
    let mut tree = project.tree();

    tree.apply(&capture.commit, &paths(&["a.txt", "door", "tests"]))
        .unwrap();
    tree.write(&"door/one".into(), b"x").unwrap();
    tree.write(&"a.txt".into(), b"merged").unwrap();

    assert_eq!(
        sh(tree.root(), "test ! -L tests; cat tests/one a.txt"),
        "one\nmerged"
    );
    assert_eq!(project.sh("cat ../outside/*"), "mine");
}

#[test]
fn a_file_has_the_checkouts_time_only_while_it_has_its_content() {
    let project = Project::new("");
    let mut base = base(&project);
    base.set_file_times(FileTimes::OfCheckout);
    project.sh("echo B > b.txt; touch -d 2001-01-01 a.txt b.txt src/c.txt");
    let old = "find . -name '*.txt' ! -newermt 2002-01-01 | sort";

    // The second tree is the first one, recycled.
    for _ in 0..2 {
        let mut tree = project.pool.checkout(&base).unwrap();
        assert_eq!(sh(tree.root(), old), "./a.txt\n./src/c.txt");
        sh(tree.root(), "echo A > a.txt; touch -d 2001-01-01 a.txt");
        let capture = tree.capture(ID, "a").unwrap();
        assert_eq!(changed(&capture), ["modified a.txt"]);
        tree.apply(&capture.commit, &paths(&["a.txt"])).unwrap();
        assert_eq!(sh(tree.root(), old), "./src/c.txt");
    }
}

#[test]
fn the_checkouts_ignored_files_are_listed_without_likely_secrets() {
    let project = Project::new("printf '.env\\ntarget\\n*.gen\\n' > .gitignore");
    project.sh(
        "mkdir -p target/debug node_modules/x; touch .env target/debug/x node_modules/x/i.js src/v.gen notes",
    );

    let ignored = base(&project).ignored_in_checkout().unwrap();

    assert_eq!(names(&ignored), ["node_modules", "src/v.gen", "target"]);
}

#[test]
fn a_shielded_tree_cannot_read_a_rivals_capture() {
    let project = Project::new("");
    let (mut base, folder) = (base(&project), project.pool.scratch().unwrap());
    base.shield(folder.path()).unwrap();
    let rival = project.capture("echo answer > a.txt");

    let tree = project.pool.checkout(&base).unwrap();

    let script = format!("git show HEAD:a.txt; ! git cat-file -e {}", rival.commit);
    assert_eq!(sh(tree.root(), &script), "a");
}

#[test]
fn a_tree_of_an_earlier_base_has_no_ref_that_leads_past_it() {
    let project = Project::new("");
    project.sh("git tag before; git commit -q --allow-empty -m Fix; git tag after");
    let workspace = Workspace::open(&project.root).unwrap();
    let base = workspace.base(ID, "HEAD~").unwrap();

    let tree = project.pool.checkout(&base).unwrap();

    assert_eq!(
        sh(tree.root(), "git for-each-ref --format='%(refname)'"),
        "refs/tags/before"
    );
}

#[test]
fn a_trees_git_settings_hold_no_login() {
    let project = Project::new("");
    project.sh(
        "git remote add origin https://me:dummy-token@example.test/r.git
        git config http.extraheader 'Authorization: dummy-token'; git config my.key kept",
    );

    let settings = sh(project.tree().root(), "git config --local --list");

    assert!(settings.contains("my.key=kept") && settings.contains("https://example.test/r.git"));
    assert!(!settings.contains("dummy-token"), "{settings}");
}
