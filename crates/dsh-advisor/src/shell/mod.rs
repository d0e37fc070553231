//! Tells what a shell command does, from its text alone.
//!
//! ```
//! use dsh_advisor::shell::{Purpose, classify};
//!
//! let command = classify("sed -i 's/-/+/' calc.py && uv run pytest -q | tail -3");
//! assert_eq!(command.purpose, Purpose::Check);
//! assert_eq!(command.checks[0].runner(), "pytest");
//! assert_eq!(command.edits[0].path.as_deref(), Some("calc.py"));
//! assert!(command.hides_status);
//! ```

mod check;
mod edit;
mod launch;
mod lex;
mod show;

pub use check::Check;
pub use edit::Edit;
use launch::Launch;
use lex::{Joint, Simple};

/// How many `sh -c` inside one another are read.
const MAX_NESTING: usize = 3;
const MAX_BYTES: usize = 256 << 10;

/// What a command line is for. One with several parts takes the last of these that applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Purpose {
    /// Only `cd`, `echo`, comments and the like.
    #[default]
    Nothing,
    /// Shows files or the repository.
    Read,
    /// Looks for something; exit code 1 is an answer, not a failure.
    Search,
    /// Changes files.
    Edit,
    /// Runs some other program.
    Run,
    /// Waits, or looks at a process, a service or a log.
    Poll,
    /// Runs tests, a linter, a type checker or a build.
    Check,
}

/// What [`classify`] found in a command line.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Command {
    /// What it is for.
    pub purpose: Purpose,
    /// The checks it runs, in order.
    pub checks: Vec<Check>,
    /// The changes it makes to files, in order.
    pub edits: Vec<Edit>,
    /// Whether a program's failure may not reach the exit code, as with `| tail` or `|| true`.
    pub hides_status: bool,
    /// Whether it leaves something running.
    pub starts_job: bool,
    /// Whether any part has the purpose [`Purpose::Run`].
    pub(crate) runs_program: bool,
    /// Whether the exit code is that of a search, as in `pytest | grep FAILED`.
    pub(crate) ends_in_search: bool,
    /// The words that decide what it does: no comments, and no `echo` to the screen.
    pub(crate) words: Vec<String>,
    /// Those of the words that say what it is applied to.
    pub(crate) targets: Vec<String>,
    /// The lines that its `echo`s print.
    pub(crate) echoes: Vec<String>,
}

/// Reads a POSIX shell command line. Any text is accepted, and its first 256 KiB are read.
pub fn classify(line: &str) -> Command {
    let mut reader = Reader::default();
    reader.read(&line[..line.floor_char_boundary(MAX_BYTES)], 0);
    reader.command
}

#[derive(Default)]
struct Reader {
    command: Command,
    folder: Option<String>,
    pipefail: bool,
    errexit: bool,
}

impl Reader {
    fn read(&mut self, line: &str, nesting: usize) {
        let parts = lex::split(line);
        // Whether a program has run whose status the rest of the line can lose.
        let mut at_stake = false;
        let mut previous = Joint::And;
        for part in &parts {
            self.command.hides_status |= at_stake && !self.passes_status_on(previous);
            at_stake |= self.read_part(part, previous == Joint::Pipe, nesting) >= Purpose::Run;
            previous = part.joint;
            self.command.starts_job |= previous == Joint::Background;
        }
        self.command.hides_status |= previous == Joint::Background;
    }

    fn passes_status_on(&self, joint: Joint) -> bool {
        match joint {
            Joint::And => true,
            Joint::Pipe => self.pipefail,
            Joint::Then => self.errexit,
            Joint::Or | Joint::Background => false,
        }
    }

    fn read_part(&mut self, part: &Simple<'_>, is_piped_into: bool, nesting: usize) -> Purpose {
        let mut purpose = match Launch::of(&part.words) {
            Some(launch) => match launch.inline_script() {
                Some(script) if nesting < MAX_NESTING => {
                    self.read(script, nesting + 1);
                    self.command.edits.extend(edit::redirected(part, true));
                    return self.command.purpose;
                }
                _ => self.read_program(launch, part),
            },
            None => Purpose::Nothing,
        };
        self.command.runs_program |= purpose == Purpose::Run;
        for edit in edit::redirected(part, purpose > Purpose::Read) {
            self.command.edits.push(edit);
            purpose = purpose.max(Purpose::Edit);
        }
        self.command.ends_in_search = purpose == Purpose::Search;
        if purpose != Purpose::Nothing || part.joint == Joint::Pipe {
            let body = (!part.heredoc.is_empty()).then(|| part.heredoc.to_owned());
            self.command
                .words
                .extend(part.words.iter().chain(&part.outputs).cloned().chain(body));
        }
        // A filter at the end of a pipe does not change what the line is for.
        if !(is_piped_into && purpose == Purpose::Read) {
            self.command.purpose = self.command.purpose.max(purpose);
        }
        purpose
    }

    fn read_program(&mut self, launch: Launch<'_>, part: &Simple<'_>) -> Purpose {
        let purpose = if let Some(check) = Check::of(launch, self.folder.as_deref()) {
            self.command.checks.push(check);
            Purpose::Check
        } else if let Some(edit) = edit::made_by(launch, part.heredoc) {
            self.command.edits.push(edit);
            if launch.is_interpreter() && launch.program != "perl" {
                Purpose::Run
            } else {
                Purpose::Edit
            }
        } else if let Some(file) = show::shown_file(launch, part.heredoc) {
            self.command.targets.push(file.to_owned());
            return Purpose::Read;
        } else {
            purpose_of(launch)
        };
        match launch.program {
            "cd" | "pushd" => {
                self.folder = launch
                    .operands()
                    .next()
                    .map(|folder| folder.chars().take(256).collect());
                self.command.targets.extend(self.folder.clone());
            }
            "set" => {
                self.pipefail |= launch.has(&["pipefail"]);
                self.errexit |= launch
                    .args
                    .iter()
                    .any(|arg| launch::is_short_option(arg) && arg.contains('e'));
            }
            "echo" | "printf" if part.outputs.is_empty() => {
                // A heading such as `--- part 2` is no option.
                let words = launch.args.iter().map(String::as_str);
                let words = words.skip_while(|word| matches!(*word, "-e" | "-n" | "-ne" | "--"));
                let line = words.collect::<Vec<_>>().join(" ");
                self.command.echoes.push(line.replace("\\n", ""));
            }
            _ if purpose == Purpose::Nothing => {}
            program => {
                let has_pattern = matches!(program, "sed" | "awk" | "jq") || is_grep(program);
                let operands = launch
                    .operands()
                    .filter(|word| word.parse::<u32>().is_err())
                    .skip(usize::from(has_pattern));
                let targets =
                    operands.filter(|word| purpose != Purpose::Run || looks_like_path(word));
                self.command.targets.extend(targets.map(str::to_owned));
            }
        }
        purpose
    }
}

fn purpose_of(launch: Launch<'_>) -> Purpose {
    let sub = launch.subcommand().map_or("", |sub| sub.program);
    match (launch.program, sub) {
        (
            "cd" | "pushd" | "popd" | "echo" | "printf" | "true" | ":" | "set" | "export" | "unset"
            | "source" | "." | "for" | "done" | "fi" | "}" | "clear",
            _,
        ) => Purpose::Nothing,
        (
            "sleep" | "wait" | "watch" | "jobs" | "ps" | "pgrep" | "top" | "lsof" | "ss"
            | "netstat" | "squeue" | "nvidia-smi" | "journalctl" | "Start-Sleep",
            _,
        )
        | (
            "docker" | "podman" | "kubectl" | "systemctl" | "pm2",
            "ps" | "logs" | "get" | "status" | "rollout",
        )
        | ("gh", "run")
        | ("tmux", "capture-pane") => Purpose::Poll,
        ("gh", "pr") if launch.has(&["checks"]) => Purpose::Poll,
        ("kill", _) if launch.has(&["-0"]) => Purpose::Poll,
        ("tail", _) if launch.operands().any(edit::is_log) => Purpose::Poll,
        ("git", "diff") if launch.has(&["--quiet", "--exit-code", "--no-index"]) => Purpose::Search,
        ("git", "grep" | "check-ignore")
        | (
            "find" | "fd" | "which" | "command" | "type" | "test" | "[" | "[[" | "diff" | "cmp",
            _,
        ) => Purpose::Search,
        (program, _) if is_grep(program) => Purpose::Search,
        (
            "git",
            "status" | "diff" | "log" | "show" | "blame" | "branch" | "ls-files" | "rev-parse",
        )
        | (
            "cat" | "nl" | "head" | "tail" | "sed" | "awk" | "ls" | "tree" | "wc" | "pwd" | "stat"
            | "file" | "du" | "sort" | "uniq" | "cut" | "tr" | "tee" | "jq" | "less" | "more"
            | "od" | "xxd" | "Get-Content" | "Get-ChildItem",
            _,
        ) => Purpose::Read,
        _ => Purpose::Run,
    }
}

fn is_grep(program: &str) -> bool {
    matches!(
        program,
        "grep" | "egrep" | "fgrep" | "rg" | "ag" | "ack" | "Select-String"
    )
}

fn looks_like_path(word: &str) -> bool {
    word.contains(['/', '.']) && !word.contains(char::is_whitespace)
}
