//! A real pseudo-terminal, which util-linux's `script` holds open.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;

/// Dropping it closes the terminal, after which every write to it fails.
pub(super) struct Terminal {
    holder: Child,
    device: File,
}

impl Terminal {
    pub(super) fn open() -> Self {
        let mut holder = Command::new("script")
            .args(["-qc", "tty; exec cat", "/dev/null"])
            .env("SHELL", "/bin/sh")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("script starts");
        let mut screen = BufReader::new(holder.stdout.take().expect("a pipe"));
        let mut name = String::new();
        screen.read_line(&mut name).expect("the terminal's name");
        thread::spawn(move || io::copy(&mut screen, &mut io::sink()));
        let device = File::options().write(true).open(name.trim());
        Self {
            holder,
            device: device.expect("the terminal opens"),
        }
    }

    /// Makes `command` print here.
    pub(super) fn attach(&self, command: &mut Command) {
        let device = || self.device.try_clone().expect("a descriptor");
        command.env("TERM", "xterm");
        command.stdout(device()).stderr(device());
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.holder.kill().ok();
        self.holder.wait().ok();
    }
}
