//! What a check leads to: its programs, and the scripts and settings that they read.

use std::collections::BTreeSet;

use dsh_worktree::Globs;

use super::ecosystems::{ECOSYSTEMS, is_test_name};
use super::files::{Files, Folder, Index, extension, file_name, join, parent, read_text};
use super::pattern;

/// Bounds the work on scripts that call each other.
const MAX_DEPTH: usize = 12;

/// What was found by following a check through the base's files.
#[derive(Default)]
pub(super) struct Reach {
    /// Every program that it runs.
    pub programs: BTreeSet<String>,
    /// The package scripts and Make targets that it runs, in any folder.
    pub scripts: BTreeSet<String>,
    /// Files that decide how it runs. Some do not exist, and would if they did.
    pub settings: BTreeSet<String>,
    /// Build files that it reads, which also hold what a fix may change.
    pub build_files: BTreeSet<String>,
    /// The paths whose doctests it runs, where that is not all of them.
    pub doctest_paths: Vec<String>,
    /// Whether a runner prints counts that get to the check's output.
    pub reports_counts: bool,
    /// Whether a runner reports a pass for a test whose process exits with 0 before the test ends.
    pub takes_exit_for_pass: bool,
    tests: Vec<Globs>,
}

impl Reach {
    pub fn of(base: &dyn Files, check: &str, folder: &str) -> Self {
        let mut follower = Follower {
            base,
            index: Index::of(base),
            reach: Self::default(),
            seen: BTreeSet::new(),
            depth: 0,
        };
        let start = Command {
            words: Vec::new(),
            folder: join("", folder),
            is_diverted: false,
        };
        follower.shell(check, &start);
        follower.reach
    }

    /// Whether the check hands this file to a runner.
    pub fn names_test(&self, path: &str) -> bool {
        self.tests.iter().any(|tests| tests.matches(path, ""))
    }

    pub fn runs(&self, program: &str) -> bool {
        self.programs.contains(program)
    }
}

/// One simple command of a shell script.
#[derive(Clone)]
pub(super) struct Command {
    pub words: Vec<String>,
    pub folder: String,
    /// Whether its output goes to a file or another program, or it may be skipped.
    pub is_diverted: bool,
}

impl Command {
    pub fn program(&self) -> &str {
        self.words.first().map_or("", |word| file_name(word))
    }

    pub fn args(&self) -> impl Iterator<Item = &str> + Clone {
        self.words.iter().skip(1).map(String::as_str)
    }

    /// Whether an argument is one of `names`, or gives one a value after `=`.
    pub fn has(&self, names: &[&str]) -> bool {
        self.args()
            .any(|arg| names.contains(&arg.split_once('=').map_or(arg, |(name, _)| name)))
    }

    /// The values of these options.
    pub fn values(&self, options: &[&str]) -> Vec<&str> {
        let mut values = Vec::new();
        let mut args = self.args();
        while let Some(arg) = args.next() {
            match arg.split_once('=') {
                Some((name, value)) if options.contains(&name) => values.push(value),
                None if options.contains(&arg) => values.extend(args.next()),
                _ => {}
            }
        }
        values
    }

    /// The arguments that are neither options nor the values of those in `with_value`.
    pub fn operands(&self, with_value: &[&str]) -> Vec<&str> {
        let mut operands = Vec::new();
        let mut args = self.args();
        while let Some(arg) = args.next() {
            if with_value.contains(&arg) {
                args.next();
            } else if !arg.starts_with('-') {
                operands.push(arg);
            }
        }
        operands
    }

    /// The command that starts at the first argument for which `is_program` holds.
    pub fn starting_at(&self, is_program: impl Fn(&str) -> bool) -> Option<Self> {
        let at = self.args().position(is_program)?;
        Some(Self {
            words: self.words[at + 1..].to_vec(),
            ..self.clone()
        })
    }

    pub fn in_folder(&self, folder: &str) -> Self {
        Self {
            folder: folder.to_owned(),
            ..self.clone()
        }
    }

    pub fn path(&self, name: &str) -> String {
        join(&self.folder, name)
    }
}

/// Follows a check, command by command.
pub(super) struct Follower<'a> {
    pub base: &'a dyn Files,
    pub index: Index<'a>,
    pub reach: Reach,
    seen: BTreeSet<(Vec<String>, String, bool)>,
    depth: usize,
}

impl<'a> Follower<'a> {
    pub fn folder(&self, command: &Command) -> Folder<'a> {
        Folder::new(self.base, &command.folder)
    }

    /// Follows a shell script that `caller` runs.
    pub fn shell(&mut self, script: &str, caller: &Command) {
        let mut folders = vec![caller.folder.clone()];
        let mut conditions = 0_usize;
        for piece in split(script) {
            let Piece::Command { text, is_diverted } = piece else {
                match piece {
                    Piece::Open => folders.extend(folders.last().cloned()),
                    _ if folders.len() > 1 => drop(folders.pop()),
                    _ => {}
                }
                continue;
            };
            let words = shlex::split(&text).unwrap_or_default();
            match words.first().map(String::as_str) {
                Some("if" | "case") => conditions += 1,
                Some("fi" | "esac") => conditions = conditions.saturating_sub(1),
                _ => {}
            }
            let Some(folder) = folders.last_mut() else {
                return;
            };
            let command = Command {
                words: without_prefixes(words),
                folder: folder.clone(),
                is_diverted: is_diverted || caller.is_diverted || conditions > 0,
            };
            match (command.program(), command.args().next()) {
                ("cd" | "pushd", Some(to)) if !to.contains('$') => *folder = command.path(to),
                _ => self.run(&command),
            }
        }
    }

    pub fn run(&mut self, command: &Command) {
        let key = (
            command.words.clone(),
            command.folder.clone(),
            command.is_diverted,
        );
        if command.words.is_empty() || self.depth >= MAX_DEPTH || !self.seen.insert(key) {
            return;
        }
        self.depth += 1;
        self.reach.programs.insert(command.program().to_owned());
        match command.program() {
            "sh" | "bash" | "zsh" | "dash" | "source" | "." => {
                let operand = command.operands(&["-o"]).first().copied().unwrap_or("");
                let is_inline = command
                    .args()
                    .any(|arg| pattern!("^-[a-z]*c$").is_match(arg));
                match is_inline {
                    true => self.shell(operand, command),
                    false => self.script(command, operand),
                }
            }
            "diff" | "cmp" => {
                let expected = pattern!("(?i)expect|golden|want|correct|answer");
                for file in command.args().filter(|arg| expected.is_match(arg)) {
                    self.setting(command, file);
                }
            }
            "bats" | "prove" => self.tests(command, &command.operands(&[])),
            "ruby" | "perl" | "php" => {
                self.script(command, command.operands(&[]).first().unwrap_or(&""));
            }
            _ if command.words[0].contains('/') => self.script(command, &command.words[0]),
            _ => {}
        }
        for ecosystem in ECOSYSTEMS {
            ecosystem.follow(command, self);
        }
        self.depth -= 1;
    }

    /// Notes a runner that prints its counts.
    pub fn counts(&mut self, command: &Command) {
        self.reach.reports_counts |= !command.is_diverted;
    }

    pub fn setting(&mut self, command: &Command, name: &str) {
        self.reach.settings.insert(command.path(name));
    }

    /// Notes the files, folders and globs that a runner is given, unless they are source.
    pub fn tests(&mut self, command: &Command, names: &[&str]) {
        for name in names {
            let path = command.path(name);
            let covers_source = path == command.folder || name.starts_with(['*', '/']);
            if !covers_source && !is_source(name) {
                self.reach.tests.extend(Globs::new(&[format!("/{path}")]));
            }
        }
    }

    /// Notes a file that `command` runs, and follows it if it is a shell script.
    pub fn script(&mut self, command: &Command, name: &str) {
        // Scripts find their neighbours through `$(dirname "$0")` or a variable.
        let path = match name.rsplit_once(['$', ')', '}']) {
            Some((_, rest)) => {
                let rest = rest.split_once('/').map_or("", |(_, rest)| rest);
                let mut known = self.reach.settings.iter().map(|path| parent(path));
                let beside = known.find(|folder| self.index.has(&join(folder, rest)));
                join(beside.unwrap_or(&command.folder), rest)
            }
            None => command.path(name),
        };
        let Some(text) = self
            .index
            .has(&path)
            .then(|| read_text(self.base, &path))
            .flatten()
        else {
            return;
        };
        let is_shell = matches!(extension(&path), "sh" | "bash")
            || pattern!(r"\A#!.*\b(ba|z|da)?sh\b").is_match(&text)
            || matches!(command.program(), "sh" | "bash");
        if !self.judges(command, &path, &text, is_shell) {
            return;
        }
        if is_shell {
            self.reach.settings.insert(path);
            self.shell(&text, command);
        } else if super::additions::has_more_tests("", &text) {
            self.reach.tests.extend(Globs::new(&[format!("/{path}")]));
        } else {
            self.reach.settings.insert(path);
        }
    }

    /// Whether a script judges the product. One that is the product is the candidate's to change.
    fn judges(&self, command: &Command, path: &str, text: &str, is_shell: bool) -> bool {
        let named_so = pattern!(
            r"(?i)(^|[/_.-])((run)?tests?|specs?|checks?|verify|lint|ci|grade|smoke|accept(ance)?|e2e)([/_.-]|$)"
        );
        if is_source(path) {
            return is_test_name(file_name(path));
        }
        if named_so.is_match(path) {
            return true;
        }
        if command.is_diverted && !self.starts_a_runner(text) {
            return false;
        }
        let is_tooling = pattern!(r"(^|/)(scripts?|tools?|hack|\.github)/").is_match(path);
        is_shell || is_tooling || self.starts_a_runner(text) || self.tests_a_neighbour(path, text)
    }

    fn starts_a_runner(&self, text: &str) -> bool {
        pattern!(r"\b(pytest|jest|vitest|mocha|unittest\.\w*[lL]oader|(npm|cargo|go|make) test)\b")
            .is_match(text)
    }

    fn tests_a_neighbour(&self, path: &str, text: &str) -> bool {
        let mut modules = pattern!(r"(?m)^\s*(?:from|import) (\w+)").captures_iter(text);
        let imports = pattern!(r#"(require\(|from )['"]\."#).is_match(text)
            || modules.any(|found| {
                let module = join(parent(path), &found[1]);
                self.index.has(&format!("{module}.py")) || self.index.has_folder(&module)
            });
        imports && text.contains("assert")
    }
}

fn is_source(path: &str) -> bool {
    pattern!(r"(^|/)(src|lib|app|cmd|dist)(/|$)|^(\./)?(main|index|app|cli|server)\.\w+$")
        .is_match(path)
}

/// Drops the assignments, keywords and wrappers in front of a program.
fn without_prefixes(mut words: Vec<String>) -> Vec<String> {
    let prefix = pattern!(
        r"^(\w+=.*|-.*|\d[\d.]*[smh]?|[!{]|if|then|elif|else|do|while|env|exec|time|timeout|nice|command|xvfb-run|cross-env)$"
    );
    let count = words
        .iter()
        .take_while(|word| prefix.is_match(word))
        .count();
    words.drain(..count);
    let redirection = words
        .iter()
        .position(|word| pattern!(r"^[\d&]?[<>]").is_match(word));
    words.truncate(redirection.unwrap_or(words.len()));
    words
}

enum Piece {
    Command { text: String, is_diverted: bool },
    Open,
    Close,
}

/// Cuts a shell script at its operators. It is no full parser, and needs to be none: what it
/// misses is caught by the count of tests.
fn split(script: &str) -> Vec<Piece> {
    let token = pattern!(
        r#"(?s)\\.|'[^']*'|"(?:\\.|[^"\\])*"|\$\{[^}]*\}|(?:^|[ \t])#[^\n]*|\d?>&\d|2>>?|&>|&&|\|\||\$\(|."#
    );
    let script = script.replace("\r\n", "\n").replace("\\\n", " ");
    let script = pattern!(r"(?m)^#.*$").replace_all(&script, "");
    let mut pieces = Vec::new();
    let mut text = String::new();
    let mut is_diverted = false;
    // For each open bracket: where its commands start, and whether their output is captured.
    let mut groups: Vec<(usize, bool)> = Vec::new();
    let mut closed_group = None;
    let tokens = token.find_iter(&script).map(|token| token.as_str());
    for token in tokens.chain(["\n"]) {
        if token.trim_start().starts_with('#') && token.len() > 1 {
            continue;
        }
        if !matches!(
            token,
            "\n" | ";" | "&" | "&&" | "||" | "|" | "(" | "$(" | ")"
        ) {
            is_diverted |= matches!(token, ">" | "&>");
            text.push_str(token);
            continue;
        }
        is_diverted |= token == "|";
        if let Some(start) = closed_group.take().filter(|_| is_diverted) {
            divert(&mut pieces[start..]);
        }
        pieces.push(Piece::Command {
            text: std::mem::take(&mut text),
            is_diverted,
        });
        // What follows `||` runs only after a failure.
        is_diverted = token == "||";
        if matches!(token, "(" | "$(") {
            groups.push((pieces.len(), token == "$("));
            pieces.push(Piece::Open);
        } else if let Some((start, is_captured)) = groups.pop_if(|_| token == ")") {
            if is_captured {
                divert(&mut pieces[start..]);
            }
            closed_group = Some(start);
            pieces.push(Piece::Close);
        }
    }
    pieces
}

fn divert(pieces: &mut [Piece]) {
    for piece in pieces {
        if let Piece::Command { is_diverted, .. } = piece {
            *is_diverted = true;
        }
    }
}
