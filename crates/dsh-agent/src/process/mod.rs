//! Runs a process and all that it starts, bounded in time and in memory.
//!
//! However a run ends, the whole tree ends with it: politely first, by force after a grace
//! period. That also holds when the future is dropped and when this process is killed.
//!
//! ```
//! use dsh_agent::CancellationToken;
//! use dsh_agent::process::Process;
//!
//! # #[tokio::main] async fn main() -> std::io::Result<()> {
//! let output = Process::shell("echo hello").run(&CancellationToken::new()).await?;
//! assert!(output.succeeded());
//! assert_eq!(output.stdout.text().trim(), "hello");
//! # Ok(()) }
//! ```

pub mod clock;
mod command;
mod excerpt;
mod lines;
mod own;
mod supervise;

use std::ffi::{OsStr, OsString};
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

use dsh_sandbox::Sandbox;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

pub use self::excerpt::Excerpt;
use self::lines::Lines;
pub use self::own::{cancel_on_signal, hand_over};
use crate::Environment;

/// The longest line that [`Process::run_lines`] delivers, in bytes.
pub const LINE_LIMIT: usize = 16 << 20;

const DEFAULT_OUTPUT_LIMIT: usize = 64 << 10;

/// A program to run, and the bounds on it.
#[derive(Debug)]
#[must_use]
pub struct Process {
    program: Program,
    args: Vec<OsString>,
    cwd: Option<PathBuf>,
    environment: Option<Environment>,
    overrides: Vec<(OsString, Option<OsString>)>,
    input: Option<mpsc::UnboundedReceiver<Vec<u8>>>,
    timeout: Option<Duration>,
    output_limit: usize,
    interleaved: bool,
    tally: Option<Tally>,
    sandbox: Option<Sandbox>,
}

/// A count of the lines of a log on stderr, for a program whose output does not show all that it spends.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tally {
    /// Marks the lines of the log, which are not kept as errors.
    pub log: &'static str,
    /// Marks those among them that count.
    pub counted: &'static str,
    /// One more ends the process as [`Ending::Stopped`].
    pub most: u32,
}

#[derive(Debug)]
enum Program {
    Executable(OsString),
    Shell(String),
}

impl Program {
    /// Its name for the log. A shell's command line is left out, as it can hold a secret.
    fn name(&self) -> &OsStr {
        match self {
            Self::Executable(path) => Path::new(path).file_name().unwrap_or_default(),
            Self::Shell(_) => OsStr::new("shell"),
        }
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The process ended by itself.
    Exited(ExitStatus),
    /// Its time was up.
    TimedOut,
    /// The caller's token was cancelled.
    Cancelled,
    /// The reader of its lines asked to stop.
    Stopped,
}

/// What a run left.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// Why it ended.
    pub ending: Ending,
    /// Standard output; with [`Process::interleaved`], standard error too.
    pub stdout: Excerpt,
    /// Standard error.
    pub stderr: Excerpt,
    /// The time until it ended, or was told to.
    pub elapsed: Duration,
    /// How many lines were longer than [`LINE_LIMIT`] and so not delivered.
    pub skipped_lines: u64,
}

impl Output {
    /// Whether the process ended by itself with status 0.
    pub fn succeeded(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if status.success())
    }

    /// `printed`, and then the way out if the time limit ended the process, which it cannot say itself.
    pub fn explain(&self, printed: &str) -> String {
        let mut text = printed.trim().to_owned();
        if self.ending == Ending::TimedOut {
            text += &format!(
                "\nIt was stopped after {} s. Check the network and the machine's load, and try again.",
                self.elapsed.as_secs()
            );
        }
        text.trim_start().into()
    }
}

impl Process {
    /// A program, by path or by name on `PATH`.
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        Self::of(Program::Executable(program.as_ref().into()))
    }

    /// A command line for `sh`, or `cmd` on Windows.
    pub fn shell(command: impl Into<String>) -> Self {
        Self::of(Program::Shell(command.into()))
    }

    fn of(program: Program) -> Self {
        Self {
            program,
            args: Vec::new(),
            cwd: None,
            environment: None,
            overrides: Vec::new(),
            input: None,
            timeout: None,
            output_limit: DEFAULT_OUTPUT_LIMIT,
            interleaved: false,
            tally: None,
            sandbox: None,
        }
    }

    /// Adds an argument.
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    /// Adds arguments.
    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.args
            .extend(args.into_iter().map(|arg| arg.as_ref().into()));
        self
    }

    /// Sets the working folder.
    pub fn cwd(mut self, folder: impl Into<PathBuf>) -> Self {
        self.cwd = Some(folder.into());
        self
    }

    /// Runs it in a sandbox, with that one's variables. The working folder is a path inside it.
    pub fn confined(mut self, sandbox: &Sandbox) -> Self {
        self.sandbox = Some(sandbox.clone());
        self
    }

    /// Starts from these variables instead of this process's own.
    ///
    /// Either way, those that tie git to one repository, such as `GIT_DIR`, are left out.
    pub fn environment(mut self, environment: &Environment) -> Self {
        self.environment = Some(environment.clone());
        self
    }

    /// Sets a variable.
    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.overrides
            .push((name.as_ref().into(), Some(value.as_ref().into())));
        self
    }

    /// Removes a variable.
    pub fn env_remove(mut self, name: impl AsRef<OsStr>) -> Self {
        self.overrides.push((name.as_ref().into(), None));
        self
    }

    /// Writes this to standard input and closes it. By default the input is empty.
    pub fn stdin(self, bytes: impl Into<Vec<u8>>) -> Self {
        let (sender, receiver) = mpsc::unbounded_channel();
        sender.send(bytes.into()).ok();
        self.stdin_from(receiver)
    }

    /// Writes each message to standard input, and closes it when the channel closes.
    pub(crate) fn stdin_from(mut self, messages: mpsc::UnboundedReceiver<Vec<u8>>) -> Self {
        self.input = Some(messages);
        self
    }

    /// Ends the run after this long. By default there is no limit.
    pub fn timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        self.timeout = timeout.into();
        self
    }

    /// Keeps at most this many bytes of each output, half from each end. The default is 64 KiB.
    pub fn output_limit(mut self, bytes: usize) -> Self {
        self.output_limit = bytes;
        self
    }

    /// Sends standard error to standard output, in the order written.
    pub fn interleaved(mut self) -> Self {
        self.interleaved = true;
        self
    }

    pub(crate) fn tally(mut self, tally: Tally) -> Self {
        self.tally = Some(tally);
        self
    }

    /// Runs to the end. Fails only if the process cannot be started or waited for.
    pub async fn run(self, cancel: &CancellationToken) -> io::Result<Output> {
        supervise::run(self, cancel, &mut |_| ControlFlow::Continue(())).await
    }

    /// Like [`run`](Self::run), but ends as [`Ending::Stopped`] once standard output passes `most` bytes.
    pub(crate) async fn run_within(
        self,
        cancel: &CancellationToken,
        most: usize,
    ) -> io::Result<Output> {
        let mut printed = 0_usize;
        supervise::run(self, cancel, &mut |chunk| {
            printed = printed.saturating_add(chunk.len());
            if printed > most {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        })
        .await
    }

    /// Like [`run`](Self::run), and passes on each line of standard output, without its `\n`.
    ///
    /// `Break` ends the run. Lines written while the tree is being ended are still delivered.
    pub async fn run_lines(
        self,
        cancel: &CancellationToken,
        on_line: impl FnMut(&[u8]) -> ControlFlow<()> + Send,
    ) -> io::Result<Output> {
        let mut lines = Lines::new(LINE_LIMIT, on_line);
        let mut output = supervise::run(self, cancel, &mut |chunk| lines.push(chunk)).await?;
        output.skipped_lines = lines.finish();
        Ok(output)
    }
}
