//! A stand-in `git` on `PATH` kills the adopting process before a chosen git command.

use std::path::Path;

use dsh_worktree::Workspace;

use crate::support::*;

const WORK: &str =
    "echo x > a.txt; rm b.txt; mkdir b.txt; echo n > b.txt/n; rm -r src; echo s > src";

fn adopt_in(folder: &Path) {
    let workspace = Workspace::open(folder).unwrap();
    let capture = workspace.repository().pinned(ID, "a").unwrap().unwrap();
    workspace.adopt(ID, &capture, "Adopted").unwrap();
}

/// Adopts in a child process that dies once the shell test `when` holds. Says whether it died.
fn adopt_until(project: &Project, when: &str) -> bool {
    let bin = project.beside("bin");
    let script = format!(
        "#!/bin/sh\nPATH=${{PATH#*:}}\nif {when}; then kill -9 $PPID; exit 1; fi\nexec git \"$@\"\n"
    );
    std::fs::create_dir_all(&bin).unwrap();
    std::fs::write(bin.join("script"), script).unwrap();
    sh(&bin, "cp script git; chmod +x git");
    let path = format!("{}:{}", bin.display(), std::env::var("PATH").unwrap());
    !child(&project.root)
        .env("PATH", path)
        .output()
        .unwrap()
        .status
        .success()
}

const HEAD_HAS_MOVED: &str = "[ \"$(git log -1 --format=%s)\" = Adopted ]";

#[test]
fn a_kill_at_any_step_leaves_all_or_nothing() {
    if let Some(folder) = child_folder() {
        return adopt_in(&folder);
    }
    let project = Project::new("echo m > mine");
    project.sh("echo wip >> a.txt");
    project.capture_on(&project.workspace().dirty_base(ID).unwrap(), "a", WORK);
    project.sh("echo edit >> mine");
    let before = project.state();
    for when in [
        "[ $1 = commit-tree ]",
        "[ $1 = checkout-index ]",
        "[ \"$1 $2\" = 'update-ref -m' ]",
        HEAD_HAS_MOVED,
        "[ \"$4\" = --refresh ]",
    ] {
        assert!(adopt_until(&project, when), "{when}");
        let workspace = project.workspace();
        if let Some((_, commit)) = workspace.adopted(ID).unwrap() {
            assert_eq!(
                project.sh("git status --porcelain; cat a.txt b.txt/n src"),
                " M mine\nx\nn\ns",
                "{when}"
            );
            workspace.undo(&commit).unwrap();
        }
        assert_eq!(project.state(), before, "{when}");
    }
    project.sh("git fsck --no-dangling; test ! -e .git/dshx-journal");
}

#[test]
fn what_the_user_does_after_a_kill_survives_the_recovery() {
    if let Some(folder) = child_folder() {
        return adopt_in(&folder);
    }
    let project = Project::new("");
    project.capture(WORK);
    assert!(adopt_until(&project, HEAD_HAS_MOVED));
    project.sh(
        "rm .git/index.lock; echo mine | tee a.txt staged; git add staged; git gc -q --prune=now",
    );

    project.workspace();

    assert_eq!(
        project.sh("git status --porcelain; cat a.txt src"),
        " M a.txt\nA  staged\nmine\ns"
    );
}

#[test]
fn the_files_follow_onto_a_branch_that_the_user_made_half_way() {
    if let Some(folder) = child_folder() {
        return adopt_in(&folder);
    }
    let project = Project::new("");
    project.capture(WORK);
    assert!(adopt_until(&project, HEAD_HAS_MOVED));
    project.sh("git switch -qc next");

    project.workspace();

    assert_eq!(project.sh("git status --porcelain; cat a.txt"), "x");
}

#[test]
fn an_adoption_that_is_half_way_is_not_taken_for_uncommitted_work() {
    if let Some(folder) = child_folder() {
        return adopt_in(&folder);
    }
    let project = Project::new("");
    let (workspace, capture) = (project.workspace(), project.capture(WORK));
    assert!(adopt_until(&project, HEAD_HAS_MOVED));
    assert_eq!(workspace.dirty_files().unwrap(), []);

    let adoption = project.adopt(&capture).unwrap();
    workspace.undo(&adoption.commit).unwrap();
    assert!(adopt_until(&project, HEAD_HAS_MOVED));
    assert_eq!(workspace.dirty_base("next").unwrap().uncommitted(), []);
}

#[test]
fn refs_and_kept_trees_of_the_first_release_are_understood() {
    let project = Project::new("");
    project.sh(
        "store() { git add -A; git commit-tree -m Stored -p $1 $(git write-tree); }
        first=$(git rev-parse HEAD); echo mine > b.txt; dirty=$(store $first)
        echo theirs > a.txt; capture=$(store $dirty); git commit -qm Adopted
        cd .git; for pin in r1/base=$first r1/dirty=$dirty r1/captures/%41=$capture r1/adopted/$capture=HEAD +undo/$(git rev-parse HEAD)=$dirty
        do git update-ref refs/dshx/${pin%=*} ${pin#*=}; done
        mkdir -p ../../pool/busy/0123456789ab/tree; touch ../../pool/busy/0123456789ab.kept",
    );
    let workspace = project.workspace();

    let capture = workspace.repository().pinned("r1", "A").unwrap().unwrap();
    let adoption = workspace.adopt("r1", &capture, "Again").unwrap();
    assert!(adoption.already);
    assert_eq!(names(&adoption.uncommitted), ["b.txt"]);
    workspace.undo(&adoption.commit).unwrap();
    assert_eq!(
        project.sh("git status --porcelain; cat b.txt"),
        " M b.txt\nmine"
    );

    assert_eq!(project.pool.empty().unwrap(), 0);
    assert_eq!(project.pool.kept().unwrap().len(), 1);
}

#[test]
fn a_journal_of_format_1_is_finished_and_a_newer_one_is_named() {
    let project = Project::new("");
    let journal = |version: u32| {
        project.sh(&format!(
            r#"mkdir -p .git/dshx-journal/0/files; cd .git/dshx-journal/0; echo new > files/n
            echo '{{"version":{version},"target":"'$(git rev-parse HEAD)'","branch":"main","steps":[{{"path":[110],"action":"write","found":null}},
                {{"path":[109],"action":"make_folder","found":null}},{{"path":[97,46,116,120,116],"action":"remove","found":[420,9,9,0,9]}}]}}' > plan.json"#
        ))
    };
    journal(2);
    assert!(
        Workspace::open(&project.root)
            .unwrap_err()
            .to_string()
            .contains("format 2")
    );
    journal(1);
    project.workspace();
    assert_eq!(project.sh("test -d m; cat n a.txt"), "new\na");
}
