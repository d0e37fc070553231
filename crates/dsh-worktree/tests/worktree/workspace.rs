use dsh_worktree::{Error, GIT_ENV, Pool, Workspace};

use crate::support::*;

#[test]
fn what_cannot_be_served_is_refused_by_name() {
    let project = Project::without_git("mkdir plain; git init -q unborn; git init -q --bare bare");
    let open = |name: &str| Workspace::open(&project.root.join(name)).unwrap_err();

    assert!(matches!(open("plain"), Error::NotARepository { .. }));
    assert!(matches!(open("unborn"), Error::NoCommits { .. }));
    assert!(open("bare").to_string().contains("bare repository"));
    assert!(open("absent").to_string().contains("absent"));
}

#[test]
fn an_ignored_folder_is_not_part_of_the_repository_around_it() {
    let project =
        Project::new("echo scratch/ > .gitignore; mkdir -p scratch/app; echo x > scratch/app/x");
    assert!(matches!(
        Workspace::open(&project.root.join("scratch/app")),
        Err(Error::NotARepository { .. })
    ));
}

#[test]
fn revisions_resolve_to_commits_and_are_never_options() {
    let project = Project::new("");
    project.sh("git tag -a v1 -m v1");
    let workspace = project.workspace();

    for rev in ["v1", "main", ":/First"] {
        assert_eq!(
            workspace.resolve(rev).unwrap().as_str(),
            project.sh("git rev-parse HEAD")
        );
    }
    for rev in [
        "nope",
        "--all",
        "",
        "HEAD^{tree}",
        "HEAD~1",
        "HEAD..HEAD",
        "^HEAD",
        "a\0b",
    ] {
        assert!(
            matches!(workspace.resolve(rev), Err(Error::UnknownRevision { .. })),
            "{rev}"
        );
    }
}

#[test]
fn dirty_files_are_listed_whatever_the_settings_hide() {
    let project =
        Project::new("git config status.showUntrackedFiles no; echo '*.log' > .gitignore");
    project.sh("echo x >> a.txt; git mv b.txt d.txt; mkdir new; touch new/é x.log");
    assert_eq!(
        names(&project.workspace().dirty_files().unwrap()),
        ["a.txt", "b.txt", "d.txt", "new/é"]
    );
}

#[test]
fn a_dirty_base_has_the_uncommitted_work_and_leaves_index_and_stash_alone() {
    let project = Project::new("");
    project.sh(
        "echo s >> a.txt; git stash -q; echo staged > a.txt; git add a.txt; echo later >> a.txt",
    );
    project.sh("rm b.txt; mkdir b.txt; echo new > b.txt/new");
    let before = (project.state(), project.sh("cksum .git/index"));

    let base = project.workspace().dirty_base(ID).unwrap();

    assert_eq!(names(base.uncommitted()), ["a.txt", "b.txt", "b.txt/new"]);
    assert_eq!(
        files(project.pool.checkout(&base).unwrap().root()),
        files(&project.root)
    );
    assert_eq!((project.state(), project.sh("cksum .git/index")), before);
}

#[test]
fn the_dirty_base_of_a_clean_workspace_is_head_without_nested_repositories() {
    let project = Project::new("");
    project.sh("git init -q other; touch other/x");
    let base = project.workspace().dirty_base(ID).unwrap();
    assert_eq!(base.commit().as_str(), project.sh("git rev-parse HEAD"));
    assert_eq!(names(base.left_out()), ["other"]);
}

#[test]
fn a_dirty_base_has_no_likely_secret_whether_untracked_staged_or_edited() {
    let project = Project::new("");
    project.sh(
        "echo open > .npmrc; git add .npmrc; git commit -qm Settings; echo token >> .npmrc
        mkdir .aws api; echo k > .aws/config; echo k > api/.env.local; git add .aws
        echo k > .env; echo k > .env.example",
    );
    let before = project.state();

    let base = project.workspace().dirty_base(ID).unwrap();

    assert_eq!(names(base.uncommitted()), [".env.example"]);
    assert_eq!(
        names(base.left_out()),
        [".env", "api/.env.local", ".aws/config", ".npmrc"]
    );
    assert_eq!(project.state(), before);
    let capture = project.capture_on(&base, "a", "echo x > x");
    project
        .workspace()
        .adopt(ID, &capture.commit, "Work")
        .unwrap();
    assert_eq!(
        project.sh("git show --format= --name-only"),
        ".env.example\nx"
    );
    assert_eq!(
        project.sh("cat .npmrc .env .aws/config"),
        "open\ntoken\nk\nk"
    );
}

#[test]
fn the_agent_starts_in_the_users_subfolder_even_an_untracked_one() {
    let project = Project::new("");
    project.sh("mkdir -p src/new");
    let workspace = Workspace::open(&project.root.join("src/new")).unwrap();

    let capture = project.capture_on(&workspace.base(ID, "HEAD").unwrap(), "a", "echo x > x");
    let adoption = workspace.adopt(ID, &capture.commit, "Add x").unwrap();
    assert_eq!(project.sh("cat src/new/x"), "x");

    workspace.undo(&adoption.commit).unwrap();
    assert!(project.root.join("src/new").is_dir());
}

#[test]
fn a_linked_worktree_adopts_onto_its_own_branch() {
    let project = Project::new("");
    project.sh("git worktree add -q -b side ../linked");
    let before = files(&project.root);
    let workspace = Workspace::open(&project.beside("linked")).unwrap();

    let capture = project.capture_on(
        &workspace.base(ID, "HEAD").unwrap(),
        "a",
        "echo x > a.txt; git commit -qam Mine",
    );
    assert_eq!(project.sh("git rev-list --count side"), "1");
    workspace.adopt(ID, &capture.commit, "Adopted").unwrap();

    assert_eq!(
        project.sh("git log -1 --format=%s side; git log -1 --format=%s main"),
        "Adopted\nFirst"
    );
    assert_eq!(
        sh(workspace.root(), "cat a.txt; git status --porcelain"),
        "x"
    );
    assert_eq!(files(&project.root), before);
}

#[test]
fn variables_that_a_hook_exports_are_ignored() {
    if let Some(folder) = child_folder() {
        let base = Workspace::open(&folder).unwrap().base(ID, "HEAD").unwrap();
        let mut tree = Pool::new(folder.with_file_name("pool"))
            .checkout(&base)
            .unwrap();
        sh(tree.root(), "echo x > new");
        assert_eq!(changed(&tree.capture(ID, "a").unwrap()), ["added new"]);
        return;
    }
    let (project, other) = (Project::new(""), Project::new("echo o > o"));
    let before = (project.state(), other.state());
    let git_dir = other.root.join(".git");
    run_child(
        &project.root,
        &[
            ("GIT_DIR", &git_dir),
            ("GIT_INDEX_FILE", &git_dir.join("index")),
            ("GIT_LITERAL_PATHSPECS", &"1"),
        ],
    );
    assert_eq!((project.state(), other.state()), before);
}

#[test]
fn the_variables_to_clear_are_all_that_git_lists() {
    for name in Project::new("")
        .sh("git rev-parse --local-env-vars")
        .lines()
    {
        assert!(GIT_ENV.contains(&name), "{name}");
    }
}
