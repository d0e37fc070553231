//! One run: start the tree, move its input and output, and end it.

use std::ffi::OsString;
use std::io;
use std::ops::ControlFlow;
use std::pin::pin;
use std::process::Stdio;
use std::time::Duration;

use dsh_sandbox::Sandbox;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::ChildStdin;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::clock::{Stopwatch, sleep, timeout};
use super::command::{command_for, prefix_for};
use super::{Ending, Excerpt, LINE_LIMIT, Lines, Output, Process, Tally};
use crate::platform::{self, Tree};

/// How long output is awaited once the tree is gone. A process that escaped may hold the pipes.
const DRAIN: Duration = Duration::from_secs(2);

const MOST_STARTS: usize = 4;

type OnChunk<'a> = &'a mut (dyn FnMut(&[u8]) -> ControlFlow<()> + Send);

#[tracing::instrument(name = "process", level = "debug", skip_all, fields(program = ?process.program.name()))]
pub(super) async fn run(
    mut process: Process,
    cancel: &CancellationToken,
    on_stdout: OnChunk<'_>,
) -> io::Result<Output> {
    let mut input = Input {
        messages: process.input.take(),
        sent: Vec::new(),
    };
    let mut starts = 0;
    loop {
        let prefix = prefix_for(&process);
        let output = run_once(&process, &prefix, &mut input, cancel, on_stdout).await?;
        starts += 1;
        let sandbox = process.sandbox.as_ref();
        let never_began = sandbox.is_some_and(|it| is_sandbox_failure(it, &output));
        // Bubblewrap gives up if a socket or file that it is to hide has just gone.
        if starts == MOST_STARTS || !never_began || prefix_for(&process) == prefix {
            return Ok(output);
        }
    }
}

/// Whether the sandbox's complaint is all that was printed, so that the command never began.
fn is_sandbox_failure(sandbox: &Sandbox, output: &Output) -> bool {
    let has_failed = matches!(output.ending, Ending::Exited(status) if status.code() == Some(1));
    has_failed && {
        let printed = [output.stdout.text(), output.stderr.text()].concat();
        sandbox.failed_to_start(&printed) && printed.lines().count() == 1
    }
}

async fn run_once(
    process: &Process,
    prefix: &[OsString],
    input: &mut Input,
    cancel: &CancellationToken,
    on_stdout: OnChunk<'_>,
) -> io::Result<Output> {
    let mut stdout = Excerpt::new(process.output_limit);
    let mut stderr = Excerpt::new(process.output_limit);
    if cancel.is_cancelled() {
        return Ok(Output {
            ending: Ending::Cancelled,
            stdout,
            stderr,
            elapsed: Duration::ZERO,
            skipped_lines: 0,
        });
    }

    let mut command = command_for(process, prefix);
    let (reader, writer) = io::pipe()?;
    let errors = if process.interleaved {
        writer.try_clone()?.into()
    } else {
        Stdio::piped()
    };
    command.stdin(Stdio::piped()).stdout(writer).stderr(errors);
    let reader = platform::read_async(reader)?;
    let started = Stopwatch::start();
    let mut tree = Tree::spawn(command)?;
    let (stdin, errors) = tree.take_pipes();

    let (stop, tally) = (CancellationToken::new(), process.tally);
    let (ending, elapsed) = {
        let mut supervision = pin!(async {
            let ending = tokio::select! {
                biased;
                status = tree.wait() => status.map(Ending::Exited),
                () = cancel.cancelled() => Ok(Ending::Cancelled),
                () = stop.cancelled() => Ok(Ending::Stopped),
                () = sleep(process.timeout.unwrap_or(Duration::MAX)) => Ok(Ending::TimedOut),
                () = input.feed(stdin) => Ok(Ending::Stopped),
            };
            let elapsed = started.worked();
            tree.end().await;
            (ending, elapsed)
        });
        let mut output = pin!(async {
            let out = pump(Some(reader), |chunk| {
                stdout.push(chunk);
                if on_stdout(chunk).is_break() {
                    stop.cancel();
                }
            });
            tokio::join!(out, read_errors(errors, tally, &mut stderr, &stop));
        });
        tokio::select! {
            () = &mut output => supervision.await,
            result = &mut supervision => {
                timeout(DRAIN, output).await;
                result
            }
        }
    };
    let ending = ending?;
    match ending {
        Ending::Exited(status) => tracing::debug!(status = status.code(), "exited"),
        reason => tracing::debug!(?reason, "stopped"),
    }
    Ok(Output {
        ending,
        stdout,
        stderr,
        elapsed,
        skipped_lines: 0,
    })
}

struct Input {
    messages: Option<mpsc::UnboundedReceiver<Vec<u8>>>,
    /// Kept for a second start.
    sent: Vec<u8>,
}

impl Input {
    /// Never completes: a process may close its input, or never read it, and still be at work.
    async fn feed(&mut self, stdin: Option<ChildStdin>) {
        if let Some((mut stdin, messages)) = stdin.zip(self.messages.as_mut()) {
            let mut written = 0;
            while stdin.write_all(&self.sent[written..]).await.is_ok()
                && stdin.flush().await.is_ok()
                && let Some(message) = messages.recv().await
            {
                written = self.sent.len();
                self.sent.extend(message);
            }
        }
        std::future::pending().await
    }
}

async fn read_errors(
    pipe: Option<impl AsyncRead + Unpin>,
    tally: Option<Tally>,
    kept: &mut Excerpt,
    stop: &CancellationToken,
) {
    let Some(tally) = tally else {
        return pump(pipe, |chunk| kept.push(chunk)).await;
    };
    let mut count = 0;
    let mut lines = Lines::new(LINE_LIMIT, |line: &[u8]| {
        let holds = |mark: &str| memchr::memmem::find(line, mark.as_bytes()).is_some();
        if holds(tally.log) {
            count += u32::from(holds(tally.counted));
        } else {
            kept.push(line);
            kept.push(b"\n");
        }
        if count > tally.most {
            stop.cancel();
        }
        ControlFlow::Continue(())
    });
    pump(pipe, |chunk| _ = lines.push(chunk)).await;
    lines.finish();
}

async fn pump(pipe: Option<impl AsyncRead + Unpin>, mut on_chunk: impl FnMut(&[u8])) {
    let Some(mut pipe) = pipe else { return };
    let mut buffer = vec![0; 64 << 10];
    while let Ok(length @ 1..) = pipe.read(&mut buffer).await {
        on_chunk(&buffer[..length]);
        // An endless writer would otherwise use up the task's budget before its timers are polled.
        tokio::task::yield_now().await;
    }
}
