//! Changes to files that are made through the shell.

use super::launch::{Launch, is_short_option};
use super::lex::Simple;

/// One change that a command line makes to files.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// The file as the command names it; unknown for `git stash`, a patch or a script.
    pub path: Option<String>,
    /// The text replaced and its replacement, where the edit is one substitution.
    pub replaces: Option<(String, String)>,
    /// Formatting, cleaning up or saving a report: healthy work does that again and again.
    pub(crate) is_routine: bool,
}

impl Edit {
    pub(crate) fn of(path: Option<&str>) -> Self {
        Edit {
            path: path.map(str::to_owned),
            replaces: None,
            is_routine: false,
        }
    }

    fn routine(path: Option<&str>) -> Self {
        Edit {
            is_routine: true,
            ..Edit::of(path)
        }
    }

    /// The first file of a unified diff or of Codex's `*** Begin Patch`, with all changed lines.
    pub(crate) fn of_patch(patch: &str) -> Self {
        let headers = ["*** Update File: ", "*** Add File: ", "+++ b/", "+++ "];
        let path = patch
            .lines()
            .find_map(|line| headers.iter().find_map(|header| line.strip_prefix(header)));
        let side = |sign: char, header: &str| -> String {
            let lines = patch
                .split_inclusive('\n')
                .filter(|line| !line.starts_with(header));
            lines.filter_map(|line| line.strip_prefix(sign)).collect()
        };
        Edit {
            replaces: Some((side('-', "--- "), side('+', "+++ "))).filter(|(old, new)| old != new),
            ..Edit::of(path.map(str::trim))
        }
    }
}

/// What the command's redirections write. Logs and devices are not work.
pub(super) fn redirected<'a>(
    command: &'a Simple<'_>,
    is_report: bool,
) -> impl Iterator<Item = Edit> + 'a {
    let outputs = command.outputs.iter().filter(|path| !is_sink(path));
    outputs.map(move |path| Edit {
        is_routine: is_report,
        ..Edit::of(Some(path))
    })
}

/// What the program itself writes, or `None` if it is not known to edit.
pub(super) fn made_by(launch: Launch<'_>, heredoc: &str) -> Option<Edit> {
    let last = launch.operands().next_back();
    let in_place = || {
        launch
            .args
            .iter()
            .any(|arg| arg.starts_with("--in-place") || is_short_option(arg) && arg.contains('i'))
    };
    match launch.program {
        "sed" | "perl" if in_place() => Some(Edit {
            replaces: launch.operands().find_map(substitution),
            ..Edit::of(last)
        }),
        "tee" => last
            .filter(|path| !is_sink(path))
            .map(|path| Edit::of(Some(path))),
        "cp" | "mv" | "ln" | "truncate" | "ed" | "Set-Content" | "Add-Content" => {
            Some(Edit::of(last))
        }
        "rm" | "rmdir" | "touch" | "mkdir" => Some(Edit::routine(last)),
        "patch" | "apply_patch" if !launch.has(&["--dry-run"]) => Some(Edit::of_patch(heredoc)),
        "black" | "isort" | "rustfmt" if !launch.has(&["--check"]) => Some(Edit::routine(last)),
        "prettier" | "gofmt" if launch.has(&["--write", "-w"]) => Some(Edit::routine(last)),
        "git" => {
            let sub = launch.subcommand()?;
            match sub.program {
                "checkout" | "restore" if !sub.has(&["-b"]) => {
                    Some(Edit::of(sub.operands().next_back()))
                }
                "apply" | "stash" | "reset" | "revert" | "clean" | "cherry-pick" | "rm" | "mv"
                    if !sub.has(&["list", "show", "--check"]) =>
                {
                    Some(Edit::of_patch(heredoc))
                }
                _ => None,
            }
        }
        _ if launch.is_interpreter() => {
            let mut code = launch.args.iter().map(String::as_str).chain([heredoc]);
            code.any(writes_files).then(|| Edit::of(None))
        }
        _ => None,
    }
}

fn is_sink(path: &str) -> bool {
    path.starts_with("/dev/") || is_log(path)
}

pub(super) fn is_log(path: &str) -> bool {
    path.ends_with(".log") || path.ends_with(".out")
}

fn writes_files(code: &str) -> bool {
    let opens_to_write =
        || code.contains("open(") && ["'w'", "\"w\""].iter().any(|mode| code.contains(mode));
    code.contains("write_text(") || code.contains("writeFile") || opens_to_write()
}

/// Reads `s/old/new/`, also behind a line address. Escapes go, as they differ between the sides.
fn substitution(script: &str) -> Option<(String, String)> {
    let mut rest = script
        .trim_start_matches(|c: char| c.is_ascii_digit() || c == ',')
        .strip_prefix('s')?
        .chars();
    let separator = rest.next().filter(char::is_ascii_punctuation)?;
    let mut side = || {
        let mut text = String::new();
        loop {
            match rest.next()? {
                '\\' => text.push(rest.next()?),
                c if c == separator => return Some(text),
                c => text.push(c),
            }
        }
    };
    Some((side()?, side()?))
}
