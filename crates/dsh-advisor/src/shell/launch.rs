//! Finds the program that a simple command really runs.

/// A program's name, without folder, and its arguments.
#[derive(Clone, Copy)]
pub(super) struct Launch<'a> {
    pub program: &'a str,
    pub args: &'a [String],
}

impl<'a> Launch<'a> {
    /// Looks behind assignments, keywords and wrappers such as `sudo`, `uv run` and `python -m`.
    pub fn of(mut words: &'a [String]) -> Option<Self> {
        loop {
            let (first, args) = words.split_first()?;
            let launch = Launch {
                program: file_name(first),
                args,
            };
            words = match (launch.program, args.first().map_or("", String::as_str)) {
                _ if is_assignment(first) => args,
                ("{" | "!" | "if" | "then" | "else" | "elif" | "do" | "while" | "until", _) => args,
                (
                    "env" | "sudo" | "time" | "nohup" | "nice" | "exec" | "stdbuf" | "xargs"
                    | "xvfb-run" | "npx" | "bunx" | "uvx",
                    _,
                ) => after_options(args),
                ("timeout", _) => after_options(args).get(1..)?,
                (
                    "uv" | "poetry" | "pipenv" | "pdm" | "hatch" | "rye" | "pixi" | "conda"
                    | "micromamba" | "coverage",
                    "run",
                )
                | ("bundle" | "pnpm" | "npm" | "yarn", "exec" | "dlx") => after_options(&args[1..]),
                _ if launch.is_python() && launch.module().is_some() => launch.module()?,
                _ => return Some(launch),
            };
        }
    }

    pub fn is_python(self) -> bool {
        self.program.starts_with("python") || self.program == "py"
    }

    pub fn is_shell(self) -> bool {
        matches!(self.program, "sh" | "bash" | "zsh" | "dash" | "pwsh")
    }

    pub fn is_interpreter(self) -> bool {
        self.is_python() || self.is_shell() || matches!(self.program, "node" | "ruby" | "perl")
    }

    /// The script of `sh -c SCRIPT` or `bash -lc SCRIPT`.
    pub fn inline_script(self) -> Option<&'a str> {
        let at = self
            .args
            .iter()
            .position(|arg| is_short_option(arg) && arg.ends_with('c'))?;
        self.args
            .get(at + 1)
            .filter(|_| self.is_shell())
            .map(String::as_str)
    }

    pub fn operands(self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.args
            .iter()
            .map(String::as_str)
            .filter(|arg| !arg.starts_with('-'))
    }

    pub fn has(self, options: &[&str]) -> bool {
        self.args.iter().any(|arg| options.contains(&arg.as_str()))
    }

    /// The subcommand of `git`, `cargo` and their like, with what follows it.
    pub fn subcommand(self) -> Option<Self> {
        let (first, args) = after_options(self.args).split_first()?;
        Some(Launch {
            program: first,
            args,
        })
    }

    fn module(self) -> Option<&'a [String]> {
        let options = self.args.len() - after_options(self.args).len();
        let at = self.args[..options].iter().position(|arg| arg == "-m")?;
        Some(&self.args[at + 1..])
    }
}

fn after_options(mut args: &[String]) -> &[String] {
    while let Some(option) = args.first().filter(|arg| arg.starts_with(['-', '+'])) {
        let takes_value = matches!(
            option.as_str(),
            "-C" | "-W"
                | "-X"
                | "-n"
                | "-s"
                | "-k"
                | "-p"
                | "-I"
                | "--with"
                | "--python"
                | "--project"
                | "--extra"
                | "--group"
                | "--directory"
                | "--prefix"
                | "--filter"
                | "--cwd"
        );
        args = args.get(1 + usize::from(takes_value)..).unwrap_or_default();
    }
    args
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
    })
}

pub(super) fn is_short_option(word: &str) -> bool {
    word.starts_with('-') && !word.starts_with("--")
}

pub(super) fn file_name(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.strip_suffix(".exe").unwrap_or(name)
}
