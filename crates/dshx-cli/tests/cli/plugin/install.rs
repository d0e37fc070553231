//! The ways to install, each proved by booting the profile.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use dshx_testkit::TestRepo;
use serde_json::{Value, json};

use super::harness::{DSHX, Harness, bundle};
use crate::support::Ran;

fn script() -> Value {
    json!({ "m1": [{ "text": "Hello." }] })
}

fn add(dsh: &Harness, profile: &str, package: &str) {
    let mut add = dsh.dsh();
    Ran::from(
        add.args(["plugin", "--profile", profile, "add", package])
            .output()
            .unwrap(),
    )
    .exits(0);
}

fn plugin_report(dsh: &Harness, profile: &str) -> Value {
    dsh.dshx(&["doctor", "--profile", profile, "--json"]).json()["plugin"].take()
}

fn copy_bundle(to: &Path) {
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    Ran::from(
        Command::new("cp")
            .arg("-R")
            .arg(bundle())
            .arg(to)
            .output()
            .unwrap(),
    )
    .exits(0);
}

pub fn write_script(path: &Path, body: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, format!("#!/bin/sh\n{body}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

/// A stand-in for a dshx that answers with version 0.0.9.
pub fn write_other_version(path: &Path) {
    write_script(
        path,
        r#"read line; echo '{"id":1,"result":{"version":"0.0.9"}}'; read line"#,
    );
}

#[test]
fn a_tag_of_a_git_url_runs_the_executable_on_path_and_doctor_gives_the_web_fix() {
    let mut dsh = Harness::without_plugin(script());
    let source = TestRepo::new();
    copy_bundle(&source.path().join("crates/dsh-plugin/bundle"));
    source.commit("Release");
    source.git(["tag", "v1"]);
    let url = format!(
        "git+file://{}#v1&path:/crates/dsh-plugin/bundle",
        source.path().display()
    );
    add(&dsh, "web", &url);
    dsh.put_on_path(Path::new(DSHX).parent().unwrap());

    let report = plugin_report(&dsh, "web");

    assert_eq!(report["active"], true, "{report}");
    assert!(
        report["web_fix"]
            .as_str()
            .unwrap()
            .contains("dshx plugin web")
    );
}

#[test]
fn a_tgz_runs_the_executable_inside_it() {
    let dsh = Harness::without_plugin(script());
    let package = dsh.home.path().join("package");
    copy_bundle(&package);
    let platform = Command::new("node")
        .args(["-p", "process.platform + '-' + process.arch"])
        .output();
    let platform = Ran::from(platform.unwrap()).stdout;
    // A debug build takes too long to compress, so the packed executable hands over to it.
    write_script(
        &package.join("bin").join(platform.trim()).join("dshx"),
        &format!("exec '{DSHX}' \"$@\""),
    );
    let tar = dsh
        .home
        .command("tar")
        .args(["czf", "dshx.tgz", "package"])
        .output();
    Ran::from(tar.unwrap()).exits(0);
    add(
        &dsh,
        "headless",
        dsh.home.path().join("dshx.tgz").to_str().unwrap(),
    );

    let report = plugin_report(&dsh, "headless");

    assert_eq!(report["active"], true, "{report}");
    assert!(
        report["message"]
            .as_str()
            .unwrap()
            .contains("node_modules/dshx/bin/")
    );
    assert!(dsh.model.requests().is_empty(), "doctor asks no model");
    assert!(
        !dsh.home.dsh_home().join("sessions").exists(),
        "doctor stores no session"
    );
}

#[test]
fn a_missing_executable_is_named_and_fails_no_turn() {
    let mut dsh = Harness::new(script());
    dsh.home.set("PATH", "/usr/bin:/bin");
    dsh.headless("m1", "Hi")
        .exits(0)
        .prints("Hello.")
        .notes("the dshx executable was not found");
}

#[test]
fn an_executable_of_another_version_is_named_and_not_used() {
    let mut dsh = Harness::new(script());
    let other = dsh.home.path().join("other/dshx");
    write_other_version(&other);
    dsh.put_on_path(other.parent().unwrap());

    let report = plugin_report(&dsh, "sdk");

    assert_eq!(report["active"], false);
    assert!(
        report["message"]
            .as_str()
            .unwrap()
            .contains("is version 0.0.9"),
        "{report}"
    );
}

#[test]
fn a_profile_name_cannot_be_a_path() {
    let dsh = Harness::without_plugin(script());
    dsh.dshx(&["plugin", "install", "--profile", "../web"])
        .exits(1)
        .notes("not a profile name");
    dsh.dshx(&["plugin", "remove"])
        .exits(0)
        .prints("not installed");
}

#[test]
fn an_old_dsh_is_named_and_nothing_is_installed() {
    let dsh = Harness::without_plugin(script());
    let old = dsh.home.path().join("old/dsh");
    write_script(&old, "echo 0.1.5-rc.1");
    dsh.config("programs.dsh", old.to_str().unwrap());

    dsh.dshx(&["plugin", "install"])
        .exits(1)
        .notes("is DSH 0.1.5-rc.1");
    assert!(!dsh.home.dsh_home().join("dshx/plugin").exists());
}

/// The stand-in for Desktop's `dsh` can only tell its version and manage plugins.
#[test]
fn desktop_needs_no_pnpm_and_its_refusal_names_the_way_out() {
    let mut dsh = Harness::without_plugin(script());
    let home = dsh.home.path();
    write_script(
        &home.join("app/dsh"),
        r#"case $1 in
             --version) echo 0.9.0;;
             plugin) [ ! -e ~/running ] && echo "$@" > ~/asked;;
             *) exit 1;;
           esac"#,
    );
    dsh.config("programs.dsh", home.join("app/dsh").to_str().unwrap());
    dsh.home.set("PATH", home.join("app"));
    let install = ["plugin", "install", "--profile", "desktop"];

    dsh.dshx(&["plugin", "install"]).exits(1).notes("pnpm");
    dsh.dshx(&install).exits(0).prints("Start DSH Desktop");
    let asked = fs::read_to_string(home.join("asked")).unwrap();
    assert!(asked.starts_with("plugin --profile desktop add link:"));

    fs::write(home.join("running"), "").unwrap();
    dsh.dshx(&install).exits(1).notes("Desktop's own `dsh`");
}
