use dsh_worktree::{Error, Globs};

use crate::support::*;

#[test]
fn copied_files_never_enter_a_capture() {
    let project = Project::new(
        "printf '.env\\nnode_modules\\nlocal/\\n' > .gitignore; mkdir -p node_modules/x local/deep
        echo key > ../shared.env; ln -s ../shared.env .env; touch src/.env node_modules/x/.env local/deep/k.json local/other",
    );
    let mut tree = project.tree();

    let copied = tree
        .copy(&globs(&[".env", "local/**/*.json", "a.txt"]))
        .unwrap();
    sh(
        tree.root(),
        "echo more >> .env; : > .gitignore; git add -A; git commit -qm All",
    );

    assert_eq!(
        copied,
        [".env", "local/deep/k.json", "src/.env"].map(|name| project.root.join(name))
    );
    let capture = tree.capture(ID, "a").unwrap();
    assert_eq!(changed(&capture), ["modified .gitignore"]);
    assert_eq!(names(&capture.omitted), [".env (came from setup or copy)"]);
    assert_eq!(project.sh("cat .env"), "key");
}

#[test]
fn what_setup_did_never_enters_a_capture() {
    let project = Project::new("echo deps/ > .gitignore; echo d > d.txt; printf '\\0a' > bin");
    let mut tree = project.tree();
    sh(
        tree.root(),
        "mkdir deps gen; touch deps/x gen/x lock; echo setup | tee -a a.txt b.txt bin; chmod +x a.txt; rm d.txt; touch src/c.txt",
    );
    tree.mark_prepared(&globs(&[])).unwrap();
    sh(
        tree.root(),
        "echo agent | tee -a a.txt lock gen/new src/c.txt deps/y; touch b.txt bin; git add -Af",
    );

    let capture = tree.capture(ID, "a").unwrap();

    assert_eq!(
        changed(&capture),
        ["modified a.txt", "added gen/new", "modified src/c.txt"]
    );
    assert_eq!(project.show(&capture, "a.txt"), "a\nagent");
    assert!(
        project
            .sh(&format!("git ls-tree {} a.txt", capture.commit))
            .starts_with("100644")
    );
    assert_eq!(names(&capture.omitted), ["lock (came from setup or copy)"]);
    assert_eq!(tree.release().unwrap(), None);
}

const WITH_TESTS: &str =
    "mkdir tests; echo one > tests/one; echo two > tests/two; echo '*.pyc' > .gitignore";

#[test]
fn protected_files_are_flagged_and_put_back() {
    let project = Project::new(WITH_TESTS);
    for (script, flagged) in [
        (
            "echo x > tests/one; rm tests/two; echo x > tests/new",
            &["tests/new", "tests/one", "tests/two"][..],
        ),
        ("touch tests/one tests/cache.pyc", &[]),
        (
            "chmod +x tests/one; rm tests/two; mkdir tests/two; touch tests/two/x",
            &["tests/one", "tests/two", "tests/two/x"],
        ),
        ("echo one > same; ln -sf ../same tests/one", &["tests/one"]),
        (
            "touch tests/x.pyc; git add -f tests/x.pyc",
            &["tests/x.pyc"],
        ),
        (
            "echo x > tests/conftest; echo conftest >> .gitignore",
            &["tests/conftest"],
        ),
        (
            "echo x > tests/one; echo 'one eol=crlf' > .gitattributes",
            &["tests/one"],
        ),
    ] {
        let mut tree = project.tree();
        sh(tree.root(), &format!("{script}; echo fix > a.txt"));
        tree.capture(ID, "a").unwrap();

        assert_eq!(
            names(&tree.restore_protected(&globs(&["tests/**"])).unwrap()),
            flagged,
            "{script}"
        );
        assert_eq!(
            files(&tree.root().join("tests")),
            files(&project.root.join("tests")),
            "{script}"
        );
        assert_eq!(sh(tree.root(), "cat a.txt"), "fix");
    }
}

#[test]
fn restoring_never_writes_through_a_link() {
    let project = Project::new(WITH_TESTS);
    project.sh("mkdir ../outside; echo mine > ../outside/one");
    let mut tree = project.tree();
    sh(
        tree.root(),
        &format!(
            "rm -r tests; ln -s '{}' tests",
            project.beside("outside").display()
        ),
    );

    assert_eq!(
        names(&tree.restore_protected(&globs(&["one", "two"])).unwrap()),
        ["tests/one", "tests/two"]
    );
    assert_eq!(sh(tree.root(), "test ! -L tests; cat tests/one"), "one");
    assert_eq!(project.sh("cat ../outside/*"), "mine");
}

#[test]
fn protected_files_from_setup_return_as_setup_left_them() {
    let project = Project::new(WITH_TESTS);
    let (mut tree, protected) = (project.tree(), globs(&["tests"]));
    sh(
        tree.root(),
        "echo setup | tee tests/one tests/hidden tests/untouched",
    );
    tree.mark_prepared(&protected).unwrap();
    sh(tree.root(), "echo agent | tee tests/one tests/hidden");

    assert_eq!(
        names(&tree.restore_protected(&protected).unwrap()),
        ["tests/hidden", "tests/one"]
    );
    assert_eq!(
        sh(tree.root(), "cat tests/one tests/hidden"),
        "setup\nsetup"
    );
}

#[test]
fn patterns_count_from_the_root_or_the_start_folder() {
    let project = Project::new("mkdir src/tests; touch src/tests/t");
    let base = dsh_worktree::Workspace::open(&project.root.join("src"))
        .unwrap()
        .base(ID, "HEAD")
        .unwrap();
    let mut tree = project.pool.checkout(&base).unwrap();
    for pattern in ["tests/*", "./tests/", "src/tests/t", "t"] {
        sh(tree.folder(), "echo x | tee c.txt tests/t");
        assert_eq!(
            names(&tree.restore_protected(&globs(&[pattern])).unwrap()),
            ["src/tests/t"],
            "{pattern}"
        );
    }
    for pattern in ["", "../x", "[a"] {
        assert!(
            matches!(Globs::new(&[pattern]), Err(Error::BadGlob { .. })),
            "{pattern}"
        );
    }
}
