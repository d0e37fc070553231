//! Programs that a test talks to in lines.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use serde_json::Value;

const PATIENCE: Duration = Duration::from_secs(300);

/// A program that answers in lines, and is ended when dropped.
pub struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    /// Starts it. Its stderr shows only for a failed test.
    pub fn start(command: &mut Command) -> Self {
        let piped = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = piped.spawn().expect("the program starts");
        let stdout = BufReader::new(child.stdout.take().expect("a pipe"));
        let stderr = BufReader::new(child.stderr.take().expect("a pipe"));
        let (sender, lines) = channel();
        thread::spawn(move || {
            let mut lines = stdout.lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        thread::spawn(|| {
            let lines = stderr.lines().map_while(Result::ok);
            lines.for_each(|line| eprintln!("{line}"));
        });
        Self { child, lines }
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// The next line of its stdout.
    pub fn line(&self) -> String {
        self.lines
            .recv_timeout(PATIENCE)
            .expect("another line of output")
    }

    /// Writes one line to its stdin.
    pub fn send(&mut self, message: Value) {
        let mut stdin = self.child.stdin.as_ref().expect("a pipe");
        writeln!(stdin, "{message}").expect("the program reads its input");
    }

    /// Closes its stdin.
    pub fn close_input(&mut self) {
        self.child.stdin.take();
    }

    /// The sidecar of this DSH, if one runs.
    pub fn sidecar(&self) -> Option<u32> {
        let found = Command::new("pgrep")
            .args(["-P", &self.id().to_string(), "-f", "plugin serve"])
            .output();
        let found = found.expect("pgrep runs").stdout;
        String::from_utf8_lossy(&found).trim().parse().ok()
    }

    /// Sends it that signal, unless it has ended, and waits for its end.
    pub fn end(&mut self, with: &str) {
        if let Ok(None) = self.child.try_wait() {
            signal(self.id(), with);
            self.child.wait().expect("the program ends");
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.end("TERM");
    }
}

/// Sends a signal, such as `KILL`, to a process.
pub fn signal(pid: u32, name: &str) {
    let kill = Command::new("kill")
        .args(["-s", name, &pid.to_string()])
        .status();
    kill.expect("kill runs");
}
