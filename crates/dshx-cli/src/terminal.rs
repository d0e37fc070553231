//! All text for people passes here, so that no model's escape codes reach the terminal.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};

use dsh_agent::CancellationToken;

fn without_escapes(text: impl Display) -> String {
    dsh_evidence::text::terminal(&text.to_string()).into_owned()
}

/// Prints a result on stdout.
pub fn print(text: impl Display) -> io::Result<()> {
    print_raw(without_escapes(text).trim_end_matches('\n'))
}

/// Prints a piece of a longer result, with no line break of its own.
pub fn print_part(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(without_escapes(text).as_bytes())?;
    out.flush()
}

/// Prints a unified diff, in colour on a terminal.
pub fn print_diff(diff: &str) -> io::Result<()> {
    let is_coloured = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let paint = |line: &str| match line.as_bytes().first() {
        Some(b'+') if is_coloured => format!("\x1b[32m{line}\x1b[0m"),
        Some(b'-') if is_coloured => format!("\x1b[31m{line}\x1b[0m"),
        Some(b'@') if is_coloured => format!("\x1b[36m{line}\x1b[0m"),
        Some(b'd') if is_coloured => format!("\x1b[1m{line}\x1b[0m"),
        _ => line.to_owned(),
    };
    print_raw(
        &without_escapes(diff)
            .lines()
            .map(paint)
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

/// Prints text that is safe as it is. A reader that has left, as `head` does, is no error.
pub fn print_raw(text: &str) -> io::Result<()> {
    match writeln!(io::stdout().lock(), "{text}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Prints progress or advice on stderr.
pub fn note(text: impl Display) {
    // There is nowhere left to report a closed stderr.
    let _ = writeln!(
        io::stderr().lock(),
        "{}",
        without_escapes(text).trim_end_matches('\n')
    );
}

/// Asks a question whose default is yes. Without a terminal, or after Ctrl-C, the answer is no.
pub async fn confirm(question: &str, cancel: &CancellationToken) -> bool {
    if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
        return false;
    }
    let _ = write!(io::stderr(), "\n{question} [Y/n] ");
    let (send, answer) = tokio::sync::oneshot::channel();
    // A read of stdin cannot be interrupted, so on one of tokio's threads it would block shutdown.
    std::thread::spawn(move || send.send(io::stdin().lines().next()));
    match cancel.run_until_cancelled(answer).await {
        Some(Ok(Some(Ok(line)))) => matches!(&*line.trim().to_lowercase(), "" | "y" | "yes"),
        _ => false,
    }
}

/// Prints a warning on stderr.
pub fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}
