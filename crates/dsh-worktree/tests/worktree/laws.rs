use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

#[derive(Clone, Debug)]
enum Edit {
    Write(Vec<u8>, bool),
    Link(PathBuf),
    Remove,
}

/// Few names, so that files, links and folders often replace each other.
fn path() -> impl Strategy<Value = PathBuf> {
    let names: &[&[u8]] = &[
        b"a.txt",
        b"src",
        b"c.txt",
        b"-x y",
        b"n\nl",
        "中".as_bytes(),
        b":*\"\\",
    ];
    let names = [
        names,
        if cfg!(target_os = "linux") {
            &[b"\xff"]
        } else {
            &[]
        },
    ]
    .concat();
    prop::collection::vec(prop::sample::select(names), 1..4)
        .prop_map(|parts| parts.into_iter().map(OsStr::from_bytes).collect())
}

fn edits() -> impl Strategy<Value = Vec<(PathBuf, Edit)>> {
    let content = prop_oneof![
        prop::collection::vec(any::<u8>(), 0..40),
        "[ab \r\n]{0,12}".prop_map(String::into_bytes)
    ];
    let edit = prop_oneof![
        3 => (content, any::<bool>()).prop_map(|(bytes, executable)| Edit::Write(bytes, executable)),
        1 => path().prop_map(Edit::Link),
        1 => Just(Edit::Remove),
    ];
    prop::collection::vec((path(), edit), 0..12)
}

fn apply(root: &Path, edits: &[(PathBuf, Edit)]) {
    for (path, edit) in edits {
        let mut full = root.to_owned();
        for part in path {
            if !full.symlink_metadata().is_ok_and(|found| found.is_dir()) {
                fs::remove_file(&full).ok();
                fs::create_dir(&full).unwrap();
            }
            full.push(part);
        }
        fs::remove_file(&full)
            .or_else(|_| fs::remove_dir_all(&full))
            .ok();
        match edit {
            Edit::Write(bytes, executable) => {
                fs::write(&full, bytes).unwrap();
                fs::set_permissions(
                    &full,
                    fs::Permissions::from_mode(if *executable { 0o755 } else { 0o644 }),
                )
                .unwrap();
            }
            Edit::Link(target) => symlink(target, &full).unwrap(),
            Edit::Remove => {}
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_adopted_tree_equals_the_candidates(committed in edits(), uncommitted in edits(), work in edits(), dirty: bool) {
        let project = Project::new("");
        drop(project.tree());
        apply(&project.root, &committed);
        project.sh("git add -A; git commit -q --allow-empty -m Second");
        apply(&project.root, if dirty { &uncommitted } else { &[] });
        let (workspace, before) = (project.workspace(), project.state());
        let base = workspace.dirty_base(ID).unwrap();
        let mut tree = project.pool.checkout(&base).unwrap();
        prop_assert_eq!(&files(tree.root()), &before.0);

        apply(tree.root(), &work);
        let (expected, capture) = (files(tree.root()), tree.capture(ID, "a").unwrap());
        drop(tree);
        let adoption = project.adopt(&capture).unwrap();
        prop_assert_eq!(&files(&project.root), &expected);
        prop_assert_eq!(project.status(), "");

        base.repository().write_patch(base.commit(), &capture.commit, &mut fs::File::create(project.beside("patch")).unwrap()).unwrap();
        let patched = project.sh(&format!("export GIT_INDEX_FILE=../index; git read-tree {}; git apply --cached --allow-empty ../patch; git write-tree", base.commit()));
        prop_assert_eq!(patched, project.sh("git rev-parse HEAD^{tree}"));

        workspace.undo(&adoption.commit).unwrap();
        prop_assert_eq!(project.state(), before);
    }
}
