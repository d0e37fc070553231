use dsh_worktree::{Error, Frozen};

use crate::support::*;

fn store(project: &Project) -> Frozen {
    Frozen::create(&project.root, &project.beside("frozen")).unwrap()
}

#[test]
fn uncommitted_work_is_frozen_and_the_source_is_not_written() {
    let project = Project::new("echo '*.log' > .gitignore");
    project.sh("git update-index --assume-unchanged a.txt; echo wip | tee a.txt new x.log; rm b.txt; mkdir -p src/node_modules; touch src/node_modules/x");
    let everything = "find . -type f -exec cksum {} + | sort";
    let before = project.sh(everything);

    let base = store(&project).freeze(None).unwrap();
    let capture = project.capture_on(
        &base,
        "a",
        "test $(cat a.txt) = wip; echo x > x; git add x; git commit -qm Mine",
    );

    assert_eq!(project.sh(everything), before);
    assert_eq!(names(base.left_out()), ["src/node_modules"]);
    assert_eq!(changed(&capture), ["added x"]);

    std::fs::remove_dir_all(&project.root).unwrap();
    let reopened = Frozen::open(&project.beside("frozen")).unwrap();
    let tree = project
        .pool
        .checkout(&reopened.base(base.commit()).unwrap())
        .unwrap();
    assert_eq!(
        sh(tree.root(), "git ls-files; git status --porcelain"),
        ".gitignore\na.txt\nnew\nsrc/c.txt"
    );
    assert_eq!(
        reopened
            .repository()
            .changes(base.commit(), &capture.commit)
            .unwrap(),
        capture.changes
    );
}

#[test]
fn a_run_can_reach_no_later_commit_no_ref_and_no_rival() {
    let project = Project::new("");
    project
        .sh("git tag old; echo SOLUTION > a.txt; git commit -qam Solved; git remote add origin .");
    let frozen = store(&project);
    frozen.freeze(None).unwrap();
    let base = frozen.freeze(Some("old")).unwrap();
    project.capture_on(&base, "rival", "echo SOLUTION too > a.txt");

    let tree = project.pool.checkout(&base).unwrap();
    let seen = "git for-each-ref; git remote; git log --all --format=%s; git cat-file --batch-all-objects --batch | grep -a SOLUTION || true";
    assert_eq!(sh(tree.root(), seen), "Base");
}

#[test]
fn shared_bases_are_the_same_commits_and_a_tree_gets_only_its_own() {
    let project = Project::new("");
    project.sh("git tag old; echo SOLUTION > a.txt; ln -s a.txt link; git add -A; git commit -qm Solved; git tag new");
    project.sh("ln -s /etc out; git add -A; git commit -qm Leave");
    let commits = ["old", "new", "HEAD"]
        .map(|rev| project.sh(&format!("git rev-parse {rev}")).parse().unwrap());

    let bases = store(&project).freeze_shared(&commits).unwrap();

    assert!(matches!(bases[&commits[2]], Err(Error::LinksLeave { .. })));
    let apart = Frozen::create(&project.root, &project.beside("apart")).unwrap();
    for commit in &commits[..2] {
        let alone = apart.freeze(Some(commit.as_str())).unwrap();
        assert_eq!(bases[commit].as_ref().unwrap().commit(), alone.commit());
    }
    std::fs::remove_dir_all(&project.root).unwrap();
    let frozen = Frozen::open(&project.beside("frozen")).unwrap();
    let base = frozen
        .base(&frozen.shared_form_of(commits[0].as_str()).unwrap())
        .unwrap();
    let capture = project.capture_on(&base, "rival", "echo SOLUTION too > a.txt");
    frozen.pack_captures().unwrap();
    let changes = frozen.repository().changes(base.commit(), &capture.commit);
    assert_eq!(changes.unwrap(), capture.changes);
    let tree = project.pool.checkout(&base).unwrap();
    let seen = "git fsck; git status -s; git log --all --format=%s; git cat-file --batch-all-objects --batch | grep -a SOLUTION || true";
    assert!(sh(tree.root(), seen).ends_with("Base"));
}

#[test]
fn the_same_files_give_the_same_id_with_or_without_git() {
    let plain = Project::without_git(
        "mkdir src; echo a > a.txt; echo b > b.txt; echo c > src/c.txt; echo 'gitdir: /gone' | tee .git src/.git",
    );
    for project in [plain, Project::new("")] {
        assert_eq!(
            store(&project).freeze(None).unwrap().commit().as_str(),
            "e41f7d7fb4f0d69adb72868202c32b7cc9b2c0eb"
        );
    }
}

#[test]
fn links_that_leave_are_refused_by_name() {
    let project = Project::without_git(
        "mkdir -p env/bin sub; touch env/pyvenv.cfg file; ln -s /usr/bin/python3 env/bin/python
        ln -s ../file sub/fine; ln -s loop loop; ln -s . here; ln -s here/.. sly; ln -s ../../x sub/up; ln -s \"$PWD/file\" absolute",
    );
    let error = store(&project).freeze(None).unwrap_err();
    assert!(matches!(error, Error::LinksLeave { .. }));
    assert_eq!(names(error.paths()), ["absolute", "sly", "sub/up"]);
}

#[test]
fn submodules_and_nested_repositories_are_frozen_as_files() {
    let project = Project::new(&format!(
        "mkdir node_modules; touch node_modules/x; {}",
        crate::capture::WITH_SUBMODULE
    ));
    project.sh("git init -q nested; touch nested/n");
    let tree = project
        .pool
        .checkout(&store(&project).freeze(None).unwrap())
        .unwrap();
    assert_eq!(
        sh(tree.root(), "git ls-files; find . -mindepth 2 -name .git"),
        ".gitmodules\na.txt\nb.txt\nlib/l\nnested/n\nsrc/c.txt"
    );
}

#[test]
fn stores_of_formats_1_and_2_open_and_a_newer_one_is_named() {
    let project = Project::without_git(
        r#"mkdir objects; echo '{"version":1,"root":"/project","prefix":"app","git":true}' > source.json"#,
    );
    assert_eq!(
        Frozen::open(&project.root).unwrap().source(),
        std::path::Path::new("/project/app")
    );
    let (source, frozen) = ("1".repeat(40), "2".repeat(40));
    project.sh(&format!(
        r#"echo '{{"version":2,"root":"/project","prefix":"","git":true,"shared":{{"{source}":"{frozen}"}}}}' > source.json"#
    ));
    let shared = Frozen::open(&project.root).unwrap().shared_form_of(&source);
    assert_eq!(shared.unwrap().as_str(), frozen);
    project.sh(r#"echo '{"version":3}' > source.json"#);
    assert!(
        Frozen::open(&project.root)
            .unwrap_err()
            .to_string()
            .contains("format 3")
    );
}
