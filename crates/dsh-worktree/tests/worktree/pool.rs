use std::os::unix::fs::MetadataExt;

use dsh_worktree::{Pool, Workspace};

use crate::support::*;

fn inode(tree: &dsh_worktree::Tree) -> (u64, i64) {
    let found = tree.root().join("src/c.txt").metadata().unwrap();
    (found.ino(), found.ctime_nsec())
}

#[test]
fn an_agents_git_commands_reach_neither_the_user_nor_a_rival() {
    let project = Project::new("");
    project.sh("git tag v1; git branch side; echo s >> a.txt; git stash -q");
    project.install_hook("post-checkout", "exit 1");
    let before = project.state();
    let (tree, rival) = (project.tree(), project.tree());

    assert_eq!(
        sh(
            tree.root(),
            "git status --porcelain; git stash list; git for-each-ref --format='%(refname:short)'"
        ),
        "main\nside\nv1"
    );
    sh(
        tree.root(),
        "git config user.name Agent; echo x >> a.txt; git commit -qam Secret; git update-ref refs/heads/main HEAD; git tag -d v1; git gc -q --prune=now",
    );

    assert_eq!(project.state(), before);
    assert_eq!(sh(rival.root(), "git log --all --format=%s"), "First");
}

#[test]
fn a_recycled_tree_keeps_nothing_of_the_last_agent() {
    let project = Project::new(&format!(
        "printf '.env\\nout/\\n' > .gitignore; echo MARK > .env; {}",
        crate::capture::WITH_SUBMODULE
    ));
    let mut tree = project.tree();
    let (fresh, first) = (files(tree.root()), inode(&tree));
    tree.copy(&globs(&[".env"])).unwrap();
    sh(
        tree.root(),
        "git checkout -qb MARK; git commit -q --allow-empty -m MARK; git bisect start; git update-index --skip-worktree a.txt
        mkdir -p out/deep; echo MARK | tee a.txt lib/x out/deep/x ../x; chmod 500 out/deep; git init -q src; rm b.txt; ln -s a.txt b.txt",
    );
    assert_eq!(tree.release().unwrap(), None);
    assert_eq!(project.sh("grep -rl MARK ../pool || true"), "");

    let tree = project.tree();
    assert_eq!(inode(&tree), first, "the tree was not reused");
    assert_eq!(files(tree.root()), fresh);
    assert_eq!(
        sh(
            tree.root(),
            "git status --porcelain --ignored; git reflog; find . -name .git -o -name 'BISECT*'; git branch --list MARK"
        ),
        "./.git"
    );
}

#[test]
fn a_recycled_tree_follows_a_new_base_and_new_attributes() {
    let project = Project::new("");
    let first = inode(&project.tree());
    project.sh("git rm -q b.txt; mkdir b.txt; echo n > b.txt/n; echo 2 > a.txt; git add -A; git commit -qm Second");
    let tree = project.tree();
    assert_eq!(
        (files(tree.root()), inode(&tree)),
        (files(&project.root), first)
    );
    drop(tree);

    project
        .sh("echo '*.txt eol=crlf' > .gitattributes; git add .gitattributes; git commit -qm Third");
    assert_eq!(sh(project.tree().root(), "cat src/c.txt"), "c\r");
}

#[test]
fn an_idle_tree_that_was_damaged_is_mended_or_replaced() {
    let project = Project::new("");
    for damage in [
        "echo late | tee tree/a.txt tree/new",
        "echo x > manifest",
        "echo x > index",
        "rm -r tree",
    ] {
        drop(project.tree());
        project.sh(&format!("cd ../pool/idle/*; {damage}"));
        assert_eq!(
            files(project.tree().root()),
            files(&project.root),
            "{damage}"
        );
    }
}

#[test]
fn eight_at_once_get_their_own_trees_and_the_pool_stays_bounded() {
    let project = Project::new("");
    let (pool, base) = (project.pool.clone().with_capacity(3), project.base());
    std::thread::scope(|scope| {
        for worker in 0..8 {
            let (pool, base) = (&pool, &base);
            scope.spawn(move || {
                for lap in 0..3 {
                    let name = format!("{worker}-{lap}");
                    let mut tree = pool.checkout(base).unwrap();
                    std::fs::write(tree.root().join(&name), "x").unwrap();
                    assert_eq!(
                        changed(&tree.capture(ID, &name).unwrap()),
                        [format!("added {name}")]
                    );
                    tree.release().unwrap();
                }
            });
        }
    });
    assert!((1..=3).contains(&pool.empty().unwrap()));
    assert_eq!(project.sh("find ../pool -mindepth 2"), "");
}

#[test]
fn emptying_spares_kept_trees_and_those_in_use() {
    let project = Project::new("");
    let (busy, kept) = (project.tree(), project.tree().keep().unwrap());
    assert_eq!(project.pool.empty().unwrap(), 0);
    assert_eq!(project.pool.kept().unwrap(), std::slice::from_ref(&kept));
    assert_eq!(sh(&kept, "git log --format=%s"), "First");

    assert!(project.pool.remove_kept(&project.root).is_err());
    assert!(project.pool.remove_kept(busy.root()).is_err());
    project.pool.remove_kept(&kept).unwrap();
    assert!(!kept.exists() && busy.root().join("a.txt").exists());
}

#[test]
fn the_tree_of_a_killed_process_is_deleted_not_reused() {
    if let Some(folder) = child_folder() {
        let base = Workspace::open(&folder).unwrap().base(ID, "HEAD").unwrap();
        let tree = Pool::new(folder.with_file_name("pool"))
            .checkout(&base)
            .unwrap();
        sh(
            tree.root(),
            &format!("echo MARK > .env; kill -9 {}", std::process::id()),
        );
    }
    let project = Project::new("");
    assert!(!child(&project.root).output().unwrap().status.success());
    project.sh("grep -rq MARK ../pool");

    let _tree = project.tree();
    project.sh("! grep -rq MARK ../pool");
}

#[test]
fn the_users_missing_worktree_stays_registered() {
    let project = Project::new("");
    project.sh("git worktree add -q ../linked; mv ../linked ../away");
    drop(project.tree());
    project.pool.empty().unwrap();
    project.sh("mv ../away ../linked; git -C ../linked status");
}
