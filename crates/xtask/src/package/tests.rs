//! Real pip and npm install the packages. A script stands in for the executable, which is large.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

use super::*;
use crate::shell::Run;

const SCRIPT: &str = "#!/bin/sh
if [ \"$1\" = wait ]; then trap 'echo saved; exit 1' TERM; echo ready; for n in $(seq 600); do sleep 0.1; done; fi
printf '[%s]' \"$@\"; exit 3
";

fn executable(folder: &Path) -> Executable {
    let path = folder.join("program");
    fs::write(&path, SCRIPT).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    Executable {
        platform: this_platform(),
        path,
    }
}

fn assert_is_the_program(path: &Path) {
    let output = Command::new(path).args(["a b", "$HOME"]).output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stdout[..]),
        (Some(3), &b"[a b][$HOME]"[..])
    );
}

#[test]
fn pip_installs_the_wheel_as_a_command() {
    let folder = dshx_testkit::scratch();
    let wheel = wheel::pack(&executable(folder.path()), None, folder.path()).unwrap();
    let target = folder.path().join("installed");
    let mut pip = Command::new("python3");
    pip.args(["-m", "pip", "install", "--quiet", "--no-index", "--target"]);
    pip.arg(&target).arg(wheel).run().unwrap();
    assert_is_the_program(&target.join("bin/dshx"));
}

#[test]
fn npm_installs_a_launcher_that_passes_on_arguments_signals_and_the_status() {
    let folder = dshx_testkit::scratch();
    let package = npm::pack(&[executable(folder.path())], None, folder.path()).unwrap();
    let mut npm = Command::new("npm");
    npm.args([
        "install",
        "--silent",
        "--offline",
        "--ignore-scripts",
        "--no-audit",
        "--prefix",
    ]);
    npm.arg(folder.path()).arg(package).run().unwrap();
    let launcher = folder.path().join("node_modules/.bin/dshx");
    assert_is_the_program(&launcher);

    let mut child = Command::new(launcher)
        .arg("wait")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "ready");
    Command::new("kill")
        .arg(child.id().to_string())
        .run()
        .unwrap();
    assert_eq!(lines.next().unwrap().unwrap(), "saved");
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_wheel_is_named_for_what_it_needs() {
    let program = b"\0GLIBC_2.2.5\0GLIBC_2.34\0GLIBC_2.9\0";
    assert_eq!(
        wheel::platform_tag("linux-x64", program).unwrap(),
        "manylinux_2_34_x86_64"
    );
    assert_eq!(wheel::python_version("0.2.0-rc.1"), "0.2.0rc1");
    assert_eq!(wheel::python_version("1.0.0-beta.2"), "1.0.0b2");
}
