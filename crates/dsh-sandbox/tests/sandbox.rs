//! Real commands in the real sandbox, and the profile that macOS would get.

#![cfg(target_os = "linux")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use dsh_sandbox::{Backend, Lack, Sandbox, Unavailable, User};
use tempfile::TempDir;

struct Machine {
    folder: TempDir,
    sandbox: Sandbox,
}

impl Machine {
    fn with_files(files: &[&str]) -> Self {
        let folder = tempfile::tempdir_in("/var/tmp").unwrap();
        for file in files {
            let path = folder.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{file}\n")).unwrap();
        }
        let backend = Backend::probe(&User::new(std::env::vars_os()), folder.path()).unwrap();
        let sandbox = Sandbox::new(backend);
        Self { folder, sandbox }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// What a script prints, its errors included.
    fn run(&self, script: &str) -> String {
        let prefix = self.sandbox.prefix(self.folder.path());
        let mut command = Command::new(&prefix[0]);
        command.args(&prefix[1..]).env("LC_ALL", "C");
        let output = command
            .args(["sh", "-c", &format!("exec 2>&1; {script}")])
            .output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    }
}

#[test]
fn the_deepest_rule_decides() {
    let mut machine =
        Machine::with_files(&["open", "keys/key", "keys/shown/file", "keys/shown/key"]);
    let [keys, shown, key, absent] =
        ["keys", "keys/shown", "keys/shown/key", "absent"].map(|name| machine.path(name));
    machine
        .sandbox
        .hide(key)
        .hide(keys)
        .allow_read(shown)
        .hide(absent);

    let seen = machine.run("cat open keys/key keys/shown/* 2>/dev/null; touch open keys/new 2>/dev/null || echo refused");

    assert_eq!(seen, "open\nkeys/shown/file\nrefused\n");
}

#[test]
fn a_mask_cannot_be_taken_off() {
    let mut machine = Machine::with_files(&["keys/key"]);
    let keys = machine.path("keys");
    machine.sandbox.hide(keys);
    assert!(
        !machine
            .run("umount keys; cat keys/* /proc/*/cwd/keys/*")
            .contains("keys/key\n")
    );
}

#[test]
fn a_folder_stands_in_for_another_and_a_cache_is_changed_only_for_the_command() {
    let mut machine = Machine::with_files(&["project/own", "project/cache/entry", "tree/theirs"]);
    let [tree, project, cache, layer] =
        ["tree", "project", "project/cache", "layer"].map(|name| machine.path(name));
    machine
        .sandbox
        .mount(&tree, &project, true)
        .copy_on_write(&cache, &layer)
        .unwrap();

    let seen = machine
        .run("cd project; ls; cat cache/entry; rm cache/entry; echo new | tee cache/new > made");

    assert_eq!(seen, "cache\ntheirs\nproject/cache/entry\n");
    assert_eq!(machine.run("ls project/cache"), "new\n");
    assert!(cache.join("entry").exists() && !cache.join("new").exists());
    assert!(tree.join("made").exists() && !project.join("made").exists());
    fs::remove_dir(layer.join("work/work")).unwrap();
}

#[test]
fn only_what_the_sandbox_withheld_is_blamed_on_it() {
    let mut machine = Machine::with_files(&["keys/key", "data/file"]);
    let [keys, key, file, absent] =
        ["keys", "keys/key", "data/file", "keys/absent"].map(|name| machine.path(name));
    machine.sandbox.hide(keys);
    let blame = |verb: &str, path: &Path| {
        machine
            .sandbox
            .blame(&machine.run(&format!("{verb} {}", path.display())))
    };

    assert_eq!(blame("cat", &key), Some(Lack::Read(key.clone())));
    assert_eq!(blame("touch", &file), Some(Lack::Write(Some(file.clone()))));
    assert_eq!(blame("cat", &absent), None);
    let offline = "curl: (6) Could not resolve host";
    assert_eq!(machine.sandbox.blame(offline), None);
    assert_eq!(
        machine.sandbox.set_network(false).blame(offline),
        Some(Lack::Network)
    );
}

#[test]
fn npm_keeps_its_settings_but_not_its_token() {
    let mut machine = Machine::with_files(&["home/.npmrc", "scratch/file"]);
    let (home, scratch) = (machine.path("home"), machine.path("scratch"));
    fs::write(
        home.join(".npmrc"),
        "fund=false\n//example.test/:_authToken=abc\n",
    )
    .unwrap();
    machine
        .sandbox
        .lend_caches(&User::new([("HOME", home)]), &scratch, true)
        .unwrap();
    assert_eq!(machine.run("cat home/.npmrc"), "fund=false");
}

#[test]
fn a_machine_without_bubblewrap_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let user = User::new([("PATH", folder.path())]);
    assert_eq!(
        Backend::probe(&user, folder.path()),
        Err(Unavailable::NotInstalled)
    );
}

#[test]
fn a_move_applies_to_whole_names_only() {
    let mut sandbox = Sandbox::new(Backend::Unconfined);
    sandbox.note_move("/a/app".as_ref(), "/tree".as_ref());
    assert_eq!(
        sandbox.translate("/a/app/bin:/a/app2:/b/a/app '/a/app'"),
        "/tree/bin:/a/app2:/b/a/app '/tree'"
    );
}

#[test]
fn a_seatbelt_profile_takes_paths_as_parameters_and_the_deepest_last() {
    let mut sandbox = Sandbox::new(Backend::Seatbelt);
    sandbox.allow_write("/keys\")/tree").hide("/keys\")");

    let words = sandbox.prefix("".as_ref());

    assert_eq!(words[1..3], ["-DP0=/keys\")", "-DP1=/keys\")/tree"]);
    let profile = words[4].to_str().unwrap();
    let rules: Vec<_> = profile
        .lines()
        .filter(|line| line.contains("param"))
        .collect();
    assert!(
        rules[0].starts_with("(deny file-read-data")
            && rules[1].starts_with("(allow file-read-data file-write*")
    );
    assert!(!profile.contains("keys"));
}
