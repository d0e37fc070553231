use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::*;
use crate::support::{assert_holds, command};

fn record_files(user: &User) -> Vec<PathBuf> {
    let folders = fs::read_dir(user.home.dsh_home().join("dshx/records")).unwrap();
    let mut files: Vec<_> = folders
        .map(|folder| folder.unwrap().path().join("record.json"))
        .collect();
    files.retain(|file| file.exists());
    files.sort();
    files
}

#[test]
fn exports_are_exact_after_the_trees_are_gone() {
    let user = User::new();
    user.compare(
        &[
            r"cmd:printf 'caf\351\033\0\r\n' > blob; rm notes.txt",
            WRONG,
        ],
        &[],
    )
    .exits(0);
    user.dshx(&["clean"]).exits(0);
    user.repo.git(["gc", "--quiet", "--prune=now"]);
    let (patch, zip) = (user.repo.beside("a.patch"), user.repo.beside("a.zip"));

    let file = command(
        &user.home,
        user.repo.path(),
        &["export", "last", "a", "blob"],
    )
    .output()
    .unwrap();
    user.dshx(&["export", "last", "a", "-o", patch.to_str().unwrap()])
        .exits(0);
    user.dshx(&["export", "last", "a", "-o", zip.to_str().unwrap()])
        .exits(0);
    user.dshx(&[
        "export",
        "last",
        "a",
        "notes.txt",
        "-o",
        patch.to_str().unwrap(),
    ])
    .exits(1)
    .notes("notes.txt");

    assert_eq!(file.stdout, b"caf\xe9\x1b\0\r\n");
    assert!(fs::read(zip).unwrap().starts_with(b"PK"));
    user.repo.git(["apply", patch.to_str().unwrap()]);
    assert_eq!(
        fs::read(user.repo.path().join("blob")).unwrap(),
        file.stdout
    );
    assert_eq!(user.status(), " D notes.txt\n?? blob");
}

#[test]
fn diff_reads_one_candidate_or_two_and_masks_copied_secrets() {
    let user = User::new();
    user.repo
        .write(".env", "DB_PASSWORD=password-from-the-file-2\n");
    user.compare(&[FIX, WRONG, "cmd:cp .env leak"], &["--copy", ".env"])
        .exits(0);

    user.dshx(&["diff", "last", "a"]).prints("-?\n+42");
    user.dshx(&["diff", "last", "a", "b"]).prints("-42\n+41");
    user.dshx(&["diff", "last", "c"])
        .prints("+DB_PASSWORD=[REDACTED");
    user.dshx(&["export", "last", "c"])
        .prints("+DB_PASSWORD=password-from-the-file-2");
    user.dshx(&["diff", "last", "z"]).exits(1).notes("a, b, c");
}

#[test]
fn kept_trees_last_until_clean_and_a_discarded_round_is_gone() {
    let user = User::new();
    let round = user.compare(&[FIX, WRONG], &["--keep"]).exits(0).json();
    let tree = Path::new(round["candidates"][0]["tree"].as_str().unwrap());
    assert_eq!(fs::read_to_string(tree.join("answer.txt")).unwrap(), "42\n");

    user.dshx(&["clean"]).exits(0);
    assert!(!tree.exists());
    user.dshx(&["discard", "last"]).exits(0);

    user.dshx(&["adopt", "last", "a"])
        .exits(1)
        .notes("discarded");
    assert_eq!(user.repo.git(["for-each-ref", "refs/dshx"]), "");
}

#[test]
fn records_are_private_and_only_the_newest_stay() {
    let user = User::new();
    user.dshx(&["config", "set", "compare.keep_records", "2"])
        .exits(0);
    let ids: Vec<Value> = (0..3).map(|_| user.round()["id"].clone()).collect();

    assert_eq!(
        each(&user.dshx(&["list", "--json"]).json(), "/id"),
        [ids[2].clone(), ids[1].clone()]
    );
    assert!(
        !user
            .repo
            .git(["for-each-ref"])
            .contains(ids[0].as_str().unwrap())
    );
    for path in record_files(&user)[0].ancestors().take(4) {
        assert_eq!(
            path.metadata().unwrap().permissions().mode() & 0o077,
            0,
            "{path:?}"
        );
    }
    user.dshx(&["clean", "--all"]).exits(0);
    assert!(user.states().is_empty());
}

#[test]
fn a_damaged_or_newer_record_is_named_and_hides_no_other() {
    let user = User::new();
    let ids: Vec<Value> = (0..3).map(|_| user.round()["id"].clone()).collect();
    let files = record_files(&user);
    fs::write(&files[0], "{\"version\":1,").unwrap();
    fs::write(&files[1], "{\"version\":99}").unwrap();

    let listed = user
        .dshx(&["list", "--json"])
        .exits(0)
        .notes("is damaged")
        .notes("update dshx");

    assert_eq!(each(&listed.json(), "/id"), [ids[2].clone()]);
}

#[test]
fn a_round_of_every_version_opens_whole() {
    // Frozen: every later release must read them.
    assert_opens_whole(include_str!("../samples/round-v1.json"));
    assert_opens_whole(include_str!("../samples/round-v2.json"));
}

fn assert_opens_whole(sample: &str) {
    let mut stored: Value = serde_json::from_str(sample).unwrap();
    // It is shown in today's format, and all else stays.
    stored["version"] = 2.into();
    let id = stored["id"].as_str().unwrap();
    let user = User::new();
    let name = format!("dshx/records/{}-round-{id}", stored["created_ms"]);
    let folder = user.home.dsh_home().join(name);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("record.json"), sample).unwrap();

    let shown = user.dshx(&["show", id, "--json"]).exits(0).json();

    assert_holds(&shown, &stored, "");
    let listed = user.dshx(&["list", "--all-projects", "--json"]).json();
    assert_eq!(each(&listed, "/state"), ["adopted"]);
}
