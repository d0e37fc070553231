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
    assert_eq!(
        names(&capture.omitted),
        [".env (came from your checkout or the setup)"]
    );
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
    tree.mark_prepared().unwrap();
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
    assert_eq!(
        names(&capture.omitted),
        ["lock (came from your checkout or the setup)"]
    );
    assert_eq!(tree.release().unwrap(), None);
}

#[test]
fn a_pattern_must_stay_in_the_repository() {
    for pattern in ["", "../x", "[a"] {
        assert!(
            matches!(
                Globs::new(&[pattern]),
                Err(Error::BadGlob { .. } | Error::GlobLeaves { .. })
            ),
            "{pattern}"
        );
    }
}
