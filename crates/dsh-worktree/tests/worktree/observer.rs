use dsh_worktree::{Observer, WorkspaceDiff};

use crate::support::*;

fn paths(diff: &WorkspaceDiff) -> Vec<String> {
    diff.changes
        .files
        .iter()
        .map(|file| file.path.to_string())
        .collect()
}

#[test]
fn the_diff_has_new_files_and_runs_and_changes_nothing() {
    let project = Project::new(crate::capture::WITH_SUBMODULE);
    project.sh(&format!(
        "git update-index --assume-unchanged a.txt; echo x | tee a.txt new lib/l; echo KEY=hidden > .env; rm b.txt
        printf '#!/bin/sh\\ntouch {}; cat\\n' > ../run; chmod +x ../run; cp ../run .git/hooks/post-index-change
        for place in . lib; do
            echo '* filter=x -diff' > $place/.gitattributes
            for key in core.fsmonitor filter.x.clean filter.x.process diff.external; do git -C $place config $key '{}'; done
        done",
        project.beside("trap").display(),
        project.beside("run").display()
    ));
    let everything = "find . -type f -exec cksum {} + | sort";
    let before = project.sh(everything);

    let diff = Observer::open(&project.root)
        .unwrap()
        .diff(None, 9999)
        .unwrap();

    assert_eq!(
        paths(&diff),
        [".env", ".gitattributes", "a.txt", "b.txt", "new"]
    );
    assert!(
        diff.text.contains("-a\n+x\n") && !diff.text.contains("hidden"),
        "{}",
        diff.text
    );
    assert!(!project.beside("trap").exists());
    assert_eq!(project.sh(everything), before);
}

#[test]
fn a_snapshot_changes_only_with_the_content() {
    for project in [
        Project::new("echo '*.log' > .gitignore"),
        Project::without_git("echo '*.log' > .gitignore; echo a > a.txt"),
    ] {
        let observer = Observer::open(&project.root).unwrap();
        let first = observer.snapshot().unwrap();
        project.sh("touch a.txt x.log; mkdir node_modules; touch node_modules/x");
        assert_eq!(observer.snapshot().unwrap(), first);

        project.sh("echo b > a.txt; seq 999 > long");
        let diff = observer.diff(Some(&first), 200).unwrap();
        assert!(diff.snapshot != first && diff.truncated && diff.text.len() <= 200);
        assert_eq!(paths(&diff), ["a.txt", "long"]);

        project.sh("echo a > a.txt; rm long");
        assert_eq!(observer.snapshot().unwrap(), first);
    }
}

#[test]
fn nothing_outside_the_folder_is_seen() {
    let project = Project::new("");
    project.sh("mkdir -p new/deep; echo x | tee a.txt src/c.txt other new/other new/deep/n");
    for (folder, expected) in [("src", "c.txt"), ("new/deep", "n")] {
        assert_eq!(
            paths(
                &Observer::open(&project.root.join(folder))
                    .unwrap()
                    .diff(None, 999)
                    .unwrap()
            ),
            [expected]
        );
    }
}

#[test]
fn a_redirected_work_tree_is_refused() {
    let project = Project::new("");
    project.sh("echo private > ../outside; git config core.worktree ../..");
    assert!(
        Observer::open(&project.root)
            .unwrap_err()
            .to_string()
            .contains("core.worktree")
    );
}

#[test]
fn a_conflict_or_an_unborn_head_still_gives_a_diff() {
    let project = Project::new("");
    project.sh("git switch -qc one; echo 1 > a.txt; git commit -qam 1; git switch -q main; echo 2 > a.txt; git commit -qam 2; ! git merge one");
    assert!(
        Observer::open(&project.root)
            .unwrap()
            .diff(None, 999)
            .unwrap()
            .text
            .contains("+<<<<<<<")
    );

    let unborn = Project::without_git("git init -q; echo a > a");
    let observer = Observer::open(&unborn.root).unwrap();
    assert!(!observer.has_head());
    assert_eq!(paths(&observer.diff(None, 999).unwrap()), ["a"]);
}
