use dsh_worktree::Workspace;

use crate::support::*;

#[test]
fn a_baseline_leaves_out_secrets_and_dependencies_and_is_clean() {
    let project = Project::without_git(
        "echo '*.log' > .gitignore; mkdir -p node_modules/x 'my conf' src/secret; touch node_modules/x/i.js x.log
        touch main.py .env .env.example 'my conf/[a].pem' src/secret/token.py
        printf -- '-----BEGIN OPENSSH PRIVATE %s-----' KEY > deploy",
    );
    let before = files(&project.root);
    Workspace::check_baseline(&project.root).unwrap();
    assert!(!project.root.join(".git").exists());

    let baseline = Workspace::create_baseline(&project.root).unwrap();

    assert_eq!(
        project.sh("git ls-tree -r --name-only HEAD"),
        ".env.example\n.gitignore\nmain.py\nsrc/secret/token.py"
    );
    assert_eq!(
        names(&baseline.left_out),
        [".env", "deploy", "node_modules", "my conf/[a].pem"]
    );
    assert_eq!((baseline.files, baseline.initialized), (4, true));
    assert_eq!(project.status(), "");
    assert_eq!(files(&project.root), before);
}

#[test]
fn an_unborn_branch_gets_its_first_commit() {
    let project = Project::without_git(
        "git init -q -b trunk; echo 1 > a; touch .env; git add -A; echo 2 > a",
    );
    assert!(
        !Workspace::create_baseline(&project.root)
            .unwrap()
            .initialized
    );
    assert_eq!(
        project.sh("git ls-tree --name-only trunk; git show trunk:a"),
        "a\n2"
    );
    assert_eq!(project.status(), "");
}

#[test]
fn an_empty_folder_can_be_a_base() {
    let project = Project::without_git("");
    Workspace::create_baseline(&project.root).unwrap();
    project.adopt(&project.capture("echo x > x")).unwrap();
    assert_eq!(project.sh("git ls-files; cat x"), "x\nx");
}

#[test]
fn a_home_folder_never_gets_a_baseline() {
    if let Some(home) = child_folder() {
        for folder in [&home, home.parent().unwrap()] {
            assert!(
                Workspace::check_baseline(folder)
                    .unwrap_err()
                    .to_string()
                    .contains("home folder")
            );
            assert!(Workspace::create_baseline(folder).is_err());
            assert!(!folder.join(".git").exists());
        }
        return;
    }
    let project = Project::without_git("touch notes");
    run_child(&project.root, &[("HOME", &project.root)]);
}
