use crate::support::*;

#[test]
fn commits_edits_new_files_modes_and_deletions_are_all_captured() {
    let project = Project::new("echo '*.log' > .gitignore");
    let capture = project.capture(
        "git checkout -qb work; echo one > one; git add one; git commit -qm 'Add one'
        echo x >> a.txt; rm b.txt; chmod +x src/c.txt; ln -s a.txt link; touch x.log .git/index.lock; mkdir empty; mkfifo pipe",
    );
    assert_eq!(
        changed(&capture),
        [
            "modified a.txt",
            "deleted b.txt",
            "added link",
            "added one",
            "modified src/c.txt"
        ]
    );
    assert_eq!((capture.changes.added(), capture.changes.deleted()), (3, 1));
    assert_eq!(
        names(&capture.omitted),
        ["pipe (git cannot store it)", "x.log (ignored by git)"]
    );
    assert_eq!(
        capture
            .commits
            .iter()
            .map(|commit| &commit.subject)
            .collect::<Vec<_>>(),
        ["Add one"]
    );
}

#[test]
fn an_edit_of_the_same_size_and_time_is_seen() {
    let project =
        Project::new("git config core.trustCtime false; git config core.checkStat minimal");
    for round in 0..5 {
        let mut tree = project.tree();
        let file = tree.root().join("a.txt");
        let time = file.metadata().unwrap().modified().unwrap();
        std::fs::write(&file, format!("{round}\n")).unwrap();
        std::fs::File::open(&file)
            .unwrap()
            .set_modified(time)
            .unwrap();
        assert_eq!(
            project.show(&tree.capture(ID, "a").unwrap(), "a.txt"),
            round.to_string()
        );
    }
}

#[test]
fn ignore_rules_do_not_hide_tracked_or_force_added_files() {
    let project =
        Project::new("printf '*.gen\\nout/\\n' > .gitignore; echo 1 > old.gen; git add -f old.gen");
    let capture = project.capture("echo 2 > old.gen; mkdir out; touch out/junk new.gen; echo k > out/keep; git add -f out/keep new.gen");
    assert_eq!(
        changed(&capture),
        ["added new.gen", "modified old.gen", "added out/keep"]
    );
}

#[test]
fn index_flags_and_private_excludes_hide_nothing() {
    let capture = Project::new("").capture(
        "git update-index --assume-unchanged a.txt; git update-index --skip-worktree b.txt
        echo x | tee a.txt b.txt new; echo new > .git/info/exclude",
    );
    assert_eq!(
        changed(&capture),
        ["modified a.txt", "modified b.txt", "added new"]
    );
}

#[test]
fn files_that_the_agent_made_sparse_are_not_deleted() {
    let capture =
        Project::new("").capture("git sparse-checkout set other; test ! -e src; echo x > a.txt");
    assert_eq!(changed(&capture), ["modified a.txt"]);
}

#[test]
fn the_files_of_nested_repositories_are_captured() {
    let capture = Project::new("").capture(
        "git init -q unborn; echo 1 > unborn/x
        git init -q born; cd born; echo 2 > y; git add y; git commit -qm y; cd ..; git add born 2>&1
        git init -q src; echo 3 > src/z",
    );
    assert_eq!(
        changed(&capture),
        ["added born/y", "added src/z", "added unborn/x"]
    );
}

pub const WITH_SUBMODULE: &str =
    "git init -q ../lib; (cd ../lib; echo l > l; git add l; git commit -qm l)
    git -c protocol.file.allow=always submodule -q add ../lib lib";
const INIT_SUBMODULE: &str = "git -c protocol.file.allow=always submodule -q update --init";

#[test]
fn work_in_a_submodule_is_named_and_keeps_the_tree() {
    let project = Project::new(WITH_SUBMODULE);
    for (setup, work) in [
        ("", "echo x > lib/new"),
        (INIT_SUBMODULE, "echo x > lib/l"),
        (INIT_SUBMODULE, "cd lib; git rm -q l; git commit -qm Gone"),
    ] {
        let mut tree = project.tree();
        sh(tree.root(), setup);
        tree.mark_prepared().unwrap();
        sh(tree.root(), work);

        let capture = tree.capture(ID, "a").unwrap();

        assert_eq!(
            names(&capture.omitted),
            ["lib (changed inside a submodule)"],
            "{work}"
        );
        assert!(capture.changes.files.is_empty());
        assert!(tree.release().unwrap().unwrap().join("lib").is_dir());
    }
}

#[test]
fn a_submodule_that_setup_filled_is_no_change() {
    let project = Project::new(WITH_SUBMODULE);
    let mut tree = project.tree();
    sh(tree.root(), INIT_SUBMODULE);
    tree.mark_prepared().unwrap();
    sh(tree.root(), "git status -s; echo x > a.txt");

    let capture = tree.capture(ID, "a").unwrap();

    assert_eq!(tree.release().unwrap(), None);
    project.adopt(&capture).unwrap();
    assert_eq!(
        project.sh("git show --format= --name-only; cat lib/l"),
        "a.txt\nl"
    );
}

#[test]
fn an_unfinished_merge_is_flagged() {
    let project = Project::new("printf '<<<<<<< a\\n>>>>>>> b\\n' > guide.md");
    let capture = project.capture(
        "git checkout -qb one; echo 1 > a.txt; git commit -qam 1; git checkout -qb two HEAD~; echo 2 > a.txt; git commit -qam 2
        git merge one || true; seq 3 >> guide.md",
    );
    assert_eq!(names(&capture.conflict_markers), ["a.txt"]);
}

#[test]
fn nothing_that_the_agent_configured_is_run() {
    let project = Project::new(WITH_SUBMODULE);
    let trap = project.beside("trap");
    let mut tree = project.tree();
    sh(tree.root(), &format!(
        "{INIT_SUBMODULE}; git commit -q --allow-empty -m Mine; echo x | tee a.txt lib/l; git add a.txt
        printf '#!/bin/sh\\ntouch {}; cat\\n' > run; chmod +x run; mkdir -p .git/hooks
        for hook in post-index-change reference-transaction post-checkout; do cp run .git/hooks/$hook; done
        for place in . lib; do
            echo '* filter=x diff=x' > $place/.gitattributes
            for key in core.fsmonitor filter.x.clean filter.x.smudge diff.x.textconv diff.external gpg.program; do git -C $place config $key \"$PWD/run\"; done
        done; git config log.showSignature true",
        trap.display()
    ));

    let capture = tree.capture(ID, "a").unwrap();
    tree.apply(&capture.commit, &["a.txt".into()]).unwrap();

    assert_eq!(
        (
            project.show(&capture, "a.txt").as_str(),
            capture.commits.len()
        ),
        ("x", 1)
    );
    assert!(!trap.exists());
}

#[test]
fn a_filter_script_is_the_users_version_not_the_agents() {
    let project = Project::new(
        "echo 'tr a-z A-Z' > up.sh; echo '*.up filter=up' > .gitattributes; git config filter.up.clean 'sh up.sh'",
    );
    let capture = project.capture("echo 'echo from the agent' > up.sh; echo text > x.up");
    assert_eq!(project.show(&capture, "x.up"), "TEXT");
}

#[test]
fn a_deleted_or_redirected_git_directory_harms_nobody() {
    let project = Project::new("");
    let pool = dsh_worktree::Pool::new(project.root.join("state"));
    project.sh("echo mine > b.txt");
    for script in [
        "rm -rf .git; ! git reset --hard 2>&1",
        "rm -rf .git; ln -s ../../../../.git .git",
    ] {
        let mut tree = pool.checkout(&project.base()).unwrap();
        sh(tree.root(), &format!("{script}; echo x > a.txt"));
        assert_eq!(changed(&tree.capture(ID, "a").unwrap()), ["modified a.txt"]);
        tree.release().unwrap();
        assert_eq!(project.status(), " M b.txt");
    }
}

#[test]
fn odd_names_and_unreadable_files_do_not_stop_a_capture() {
    let capture = Project::new("").capture(
        r#"echo 1 > ':(glob)x'; echo 2 > "$(printf 'a\nb')"; echo 3 > "$(printf 'c\377')"; echo 4 > ./-n; echo 5 > '*'
        mkdir .GIT new; touch .GIT/x; mkfifo .gitattributes new/.gitignore; echo 6 > new/f; chmod 0 new/f new"#,
    );
    assert_eq!(
        changed(&capture),
        [
            "added *",
            "added -n",
            "added :(glob)x",
            r"added a\x0ab",
            r"added c\xff",
            "added new/f"
        ]
    );
    assert_eq!(
        names(&capture.omitted),
        [
            ".GIT (git cannot store it)",
            ".gitattributes (git cannot store it)"
        ]
    );
}

#[test]
fn a_failed_capture_keeps_the_tree() {
    let project = Project::new(
        "echo '*.x filter=no' > .gitattributes; git config filter.no.clean false; git config filter.no.required true",
    );
    let mut tree = project.tree();
    sh(tree.root(), "echo work > new.x");
    assert!(tree.capture(ID, "a").is_err());
    assert_eq!(sh(&tree.release().unwrap().unwrap(), "cat new.x"), "work");
}

#[test]
fn a_capture_survives_gc_until_it_is_unpinned() {
    let project = Project::new("");
    let base = project.base();
    let capture = project.capture_on(&base, "Ünï/../x.lock", "echo x > a.txt");
    let collect = "git reflog expire --expire=now --all; git gc -q --prune=now";
    project.sh(&format!("git commit -q --amend -m Other; {collect}"));

    assert_eq!(
        base.repository()
            .pinned(ID, "Ünï/../x.lock")
            .unwrap()
            .as_ref(),
        Some(&capture.commit)
    );
    assert_eq!(project.show(&capture, "a.txt"), "x");

    base.repository().unpin(ID).unwrap();
    base.repository().unpin(ID).unwrap();
    project.sh(&format!("{collect}; ! git cat-file -e {}", capture.commit));
    assert!(
        !base
            .repository()
            .is_ancestor(
                &capture.commit,
                &project.workspace().resolve("HEAD").unwrap()
            )
            .unwrap()
    );
}
