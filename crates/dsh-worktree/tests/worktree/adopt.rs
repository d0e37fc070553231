use dsh_worktree::{Capture, Error, Workspace};

use crate::support::*;

/// The error of an adoption that must change nothing.
#[track_caller]
fn refusal(project: &Project, capture: &Capture) -> Error {
    let before = project.state();
    let error = project.adopt(capture).unwrap_err();
    assert_eq!(project.state(), before);
    error
}

#[test]
fn adoption_is_one_commit_by_the_user_and_keeps_unrelated_edits() {
    let project = Project::new(
        "git config branch.main.mergeOptions --squash; git config merge.autoStash true",
    );
    let capture = project.capture(
        "echo 1 > a.txt; git commit -qam One; echo 2 > new; git add new; git commit -qm Two",
    );
    project.sh("echo staged > b.txt; git add b.txt; echo edit > src/c.txt; touch mine");
    let config = project.sh("cat .git/config");

    let adoption = project.adopt(&capture).unwrap();

    assert_eq!(
        project.sh("git log --format='%s by %an'; cat a.txt new"),
        "Adopted by Test User\nFirst by Script\n1\n2"
    );
    assert_eq!(project.status(), "M  b.txt\n M src/c.txt\n?? mine");
    assert_eq!(project.sh("cat .git/config"), config);
    assert_eq!(adoption.branch.as_deref(), Some("main"));
    assert!(
        !(adoption.already || adoption.merged || adoption.signed || adoption.fallback_identity)
    );
}

#[test]
fn repeating_is_harmless_and_a_second_candidate_is_refused() {
    let project = Project::new("");
    let (first, second) = (
        project.capture("echo 1 > a.txt"),
        project.capture_on(&project.base(), "b", "echo 2 > b.txt"),
    );
    let commit = project.adopt(&first).unwrap().commit;
    project.sh("git commit -q --allow-empty -m Later");
    let before = project.state();

    let again = project.adopt(&first).unwrap();

    assert!(again.already && again.commit == commit && project.state() == before);
    assert_eq!(
        project.workspace().adopted(ID).unwrap(),
        Some((first.commit, commit))
    );
    assert!(matches!(
        refusal(&project, &second),
        Error::OtherAdopted { .. }
    ));
}

#[test]
fn adoptions_at_once_take_turns() {
    let project = Project::new("");
    let captures = ["w", "x", "y", "z"].map(|name| {
        (
            name,
            project.capture_on(&project.base(), name, &format!("echo {name} > {name}")),
        )
    });
    std::thread::scope(|scope| {
        for (id, capture) in captures.iter().chain(&captures) {
            scope.spawn(|| project.workspace().adopt(id, &capture.commit, id).unwrap());
        }
    });
    assert_eq!(
        project.sh("git rev-list --count HEAD; cat w x y z; git status --porcelain"),
        "5\nw\nx\ny\nz"
    );
}

#[test]
fn a_moved_head_is_merged_aside() {
    let project = Project::new("seq 9 > list");
    let capture = project.capture("echo agent >> list");
    project.sh("(echo user; seq 9) > list; git mv list moved; git commit -qam Moved; git gc -q --prune=now");

    assert!(project.adopt(&capture).unwrap().merged);
    assert_eq!(
        project.sh("git log --format=%s; head -1 moved; tail -1 moved; git status --porcelain"),
        "Adopted\nMoved\nFirst\nuser\nagent"
    );
}

#[test]
fn a_base_on_another_branch_brings_only_the_candidates_change() {
    let project = Project::new("");
    project.sh("git switch -qc side; echo side > b.txt; git commit -qam Side; git switch -q main");
    let capture = project.capture_on(
        &project.workspace().base(ID, "side").unwrap(),
        "a",
        "echo x > a.txt",
    );
    project.adopt(&capture).unwrap();
    assert_eq!(project.sh("cat a.txt b.txt"), "x\nb");
}

#[test]
fn a_conflict_names_its_files() {
    let project = Project::new("");
    let capture = project.capture("echo agent | tee a.txt b.txt new");
    project.sh("echo user > a.txt; mkdir new; touch new/x; git add -A; git commit -qm Mine");
    let error = refusal(&project, &capture);
    assert!(matches!(error, Error::Conflict { .. }));
    assert_eq!(names(error.paths()), ["a.txt", "new"]);
}

#[test]
fn ignored_and_untracked_files_are_never_replaced() {
    for (mine, theirs, named) in [
        ("echo mine > .env", "echo x > .env", ".env"),
        (
            "echo mine > .env; echo 2 > b.txt; git commit -qam Moved",
            "echo x > .env",
            ".env",
        ),
        ("mkdir out; echo mine > out/x", "echo x > out", "out/x"),
        ("echo mine > out", "mkdir out; echo x > out/x", "out"),
        (
            "mkdir ../elsewhere; ln -s ../elsewhere out",
            "mkdir out; echo x > out/x",
            "out",
        ),
        (
            "echo mine > src/.env",
            "rm -r src; echo x > src",
            "src/.env",
        ),
        (
            "echo mine > new; git commit -q --allow-empty -m Moved",
            "echo x > new",
            "new",
        ),
    ] {
        let project = Project::new("printf '.env\\nout\\n' > .gitignore");
        let capture = project.capture(&format!("{theirs}; git add -Af"));
        project.sh(mine);
        let error = refusal(&project, &capture);
        assert!(
            matches!(error, Error::WouldOverwrite { .. }),
            "{mine}: {error}"
        );
        assert_eq!(names(error.paths()), [named]);
    }
}

#[test]
fn uncommitted_edits_are_never_replaced() {
    for mine in [
        "echo x > a.txt",
        "rm a.txt",
        "echo x > a.txt; git add a.txt; echo a > a.txt",
        "git update-index --assume-unchanged a.txt; echo x > a.txt",
    ] {
        let project = Project::new("");
        let capture = project.capture("echo agent > a.txt");
        project.sh(mine);
        assert!(
            matches!(refusal(&project, &capture), Error::LocalChanges { .. }),
            "{mine}"
        );
    }
}

#[test]
fn a_merge_in_progress_or_a_held_lock_is_respected() {
    let project = Project::new("");
    let capture = project.capture("echo x > a.txt");
    project.sh("git rev-parse HEAD > .git/MERGE_HEAD");
    assert!(refusal(&project, &capture).to_string().contains("merge"));
    project.sh("rm .git/MERGE_HEAD; touch .git/index.lock");
    assert!(
        refusal(&project, &capture)
            .to_string()
            .contains("index.lock")
    );
}

#[test]
fn a_dirty_base_is_committed_too_unless_it_changed() {
    let project = Project::new("");
    project.sh("echo wip >> a.txt; echo new > new; rm b.txt");
    let capture = project.capture_on(
        &project.workspace().dirty_base(ID).unwrap(),
        "a",
        "echo agent >> a.txt",
    );
    project.sh("git gc -q --prune=now; echo other > new; echo back > b.txt");
    let error = refusal(&project, &capture);
    assert!(matches!(error, Error::UncommittedChanged { .. }));
    assert_eq!(names(error.paths()), ["b.txt", "new"]);

    project.sh("echo new > new; rm b.txt");
    let adoption = project.adopt(&capture).unwrap();

    assert_eq!(names(&adoption.uncommitted), ["a.txt", "b.txt", "new"]);
    assert_eq!(
        project.sh("git log --format=%s; cat a.txt; git ls-files; git status --porcelain"),
        "Adopted\nFirst\na\nwip\nagent\na.txt\nnew\nsrc/c.txt"
    );
}

#[test]
fn a_dirty_base_that_the_user_committed_meanwhile_is_adopted() {
    let project = Project::new("");
    project.sh("echo wip >> a.txt");
    let capture = project.capture_on(
        &project.workspace().dirty_base(ID).unwrap(),
        "a",
        "echo agent >> a.txt",
    );
    project.sh("git commit -qam Wip");
    assert_eq!(
        names(&project.adopt(&capture).unwrap().uncommitted),
        [""; 0]
    );
    assert_eq!(
        project.sh("cat a.txt; git status --porcelain"),
        "a\nwip\nagent"
    );
}

#[test]
fn hooks_are_named_and_not_run_and_a_detached_head_is_said() {
    let project = Project::new("");
    project.sh("git switch -q --detach");
    for hook in ["pre-commit", "post-merge", "reference-transaction"] {
        project.install_hook(hook, "touch ran; exit 1");
    }
    let adoption = project.adopt(&project.capture("echo x > a.txt")).unwrap();
    assert_eq!(
        (adoption.hooks_skipped, adoption.branch),
        (names(&["pre-commit", "post-merge"]), None)
    );
    assert_eq!(project.status(), "");
}

#[test]
fn the_commit_is_signed_when_configured_and_refused_when_that_fails() {
    let project = Project::new("");
    let capture = project.capture("echo x > a.txt");
    project.sh(
        r#"printf '#!/bin/sh\ncat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED \\n" >&2; echo SIGNATURE\n' > ../sign; chmod +x ../sign
        git config commit.gpgSign true; git config gpg.format openpgp; git config gpg.program false"#,
    );
    assert!(refusal(&project, &capture).to_string().contains("sign"));

    project.sh(&format!(
        "git config gpg.program '{}'",
        project.beside("sign").display()
    ));
    assert!(project.adopt(&capture).unwrap().signed);
    assert!(
        project
            .sh("git cat-file commit HEAD")
            .contains("gpgsig SIGNATURE")
    );
}

#[test]
fn without_an_identity_one_is_used_for_that_command_alone() {
    if let Some(folder) = child_folder() {
        let workspace = Workspace::open(&folder).unwrap();
        let capture = workspace.repository().pinned(ID, "a").unwrap().unwrap();
        assert!(
            workspace
                .adopt(ID, &capture, "Adopted")
                .unwrap()
                .fallback_identity
        );
        return;
    }
    let project = Project::new("git config --remove-section user");
    project.capture("echo x > a.txt");
    run_child(
        &project.root,
        &[
            ("GIT_CONFIG_GLOBAL", &"/dev/null"),
            ("GIT_CONFIG_NOSYSTEM", &"1"),
            ("EMAIL", &""),
        ],
    );
    assert_eq!(
        project.sh("git log -1 --format='%an <%ae>'; ! git config user.name"),
        "dshx <dshx@localhost>"
    );
}
