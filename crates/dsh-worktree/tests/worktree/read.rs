use std::io::{Cursor, Read};

use dsh_worktree::{Error, Repository};

use crate::support::*;

#[test]
fn the_patch_is_exact_whatever_the_user_configured() {
    let project = Project::new(
        "git config diff.external true; git config diff.noprefix true; git config color.ui always; git config apply.whitespace fix",
    );
    let base = project.base();
    let capture = project.capture_on(
        &base,
        "a",
        r"printf 'caf\351 \r\n' > a.txt; printf '\0\1' > bin; mv b.txt 中文",
    );
    let mut patch = Vec::new();
    Repository::open(base.repository().path())
        .unwrap()
        .write_patch(base.commit(), &capture.commit, &mut patch)
        .unwrap();
    std::fs::write(project.beside("patch"), patch).unwrap();

    let applied = project.sh("git apply --whitespace=nowarn --index ../patch; git write-tree");
    assert_eq!(
        applied,
        project.sh(&format!("git rev-parse {}^{{tree}}", capture.commit))
    );
}

#[test]
fn display_diffs_are_bounded_and_can_compare_two_captures() {
    let project = Project::new("seq 50 > long");
    let base = project.base();
    let first = project.capture_on(&base, "a", "echo one > a.txt; mv long moved; seq 9000 > z");
    let second = project.capture_on(&base, "b", "echo two > a.txt; echo 好 > 中文");
    let diff = |from, to, path, max| base.repository().diff(from, to, path, max).unwrap();

    assert!(
        diff(&first.commit, &second.commit, Some("a.txt"), 999)
            .text
            .ends_with("@@ -1 +1 @@\n-one\n+two\n")
    );
    assert!(
        diff(base.commit(), &first.commit, Some("moved"), 999)
            .text
            .contains("rename from long")
    );
    assert!(
        diff(base.commit(), &second.commit, None, 999)
            .text
            .contains("+++ b/中文\n")
    );
    assert_eq!(
        diff(base.commit(), &first.commit, Some("b.txt"), 999).text,
        ""
    );
    for (to, max) in [(&first.commit, 500), (&second.commit, 120)] {
        let cut = diff(base.commit(), to, None, max);
        assert!(cut.truncated && cut.text.len() <= max && cut.text.ends_with('\n'));
    }
    assert_eq!(
        changed(&first),
        ["modified a.txt", "renamed moved", "added z"]
    );
    assert_eq!(first.changes.added(), 9001);
}

#[test]
fn one_file_is_found_by_its_displayed_name() {
    let project = Project::new("");
    let base = project.base();
    let capture = project.capture_on(
        &base,
        "a",
        r#"printf '\377\0' > "$(printf 'n\351')"; rm b.txt"#,
    );
    let read = |path| {
        let mut bytes = Vec::new();
        base.repository()
            .write_file(&capture.commit, path, &mut bytes)
            .map(|()| bytes)
    };
    assert_eq!(read(r"n\xe9").unwrap(), b"\xff\0");
    for path in ["b.txt", "src", "../a.txt"] {
        assert!(matches!(read(path), Err(Error::NoSuchFile { .. })));
    }
}

#[test]
fn the_zip_has_links_and_modes() {
    let project = Project::new("");
    let base = project.base();
    let capture = project.capture_on(&base, "a", "chmod +x a.txt; ln -s src/c.txt link");
    let mut bytes = Cursor::new(Vec::new());
    base.repository()
        .write_zip(&capture.commit, &mut bytes)
        .unwrap();

    let mut zip = zip::ZipArchive::new(bytes).unwrap();
    assert_eq!(zip.len(), 4);
    for (name, mode, content) in [
        ("a.txt", 0o100_755, "a\n"),
        ("src/c.txt", 0o100_644, "c\n"),
        ("link", 0o120_777, "src/c.txt"),
    ] {
        let (mut file, mut text) = (zip.by_name(name).unwrap(), String::new());
        file.read_to_string(&mut text).unwrap();
        assert_eq!((file.unix_mode(), text.as_str()), (Some(mode), content));
    }
}

#[test]
fn a_writer_that_fails_is_named_as_the_cause() {
    let project = Project::new("");
    let base = project.base();
    let capture = project.capture_on(&base, "a", "seq 99999 > long");
    let result = base.repository().write_patch(
        base.commit(),
        &capture.commit,
        &mut [0_u8; 10].as_mut_slice(),
    );
    assert!(matches!(result, Err(Error::Output(_))));
}
