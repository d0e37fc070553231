//! Programs that are used only to show lines of a file, in place of `sed` or `cat`.

use std::sync::LazyLock;

use regex::Regex;

use super::is_grep;
use super::launch::{Launch, is_short_option};

static OPENS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u:\b)(?:open|Path|readFileSync)\(['"]([^'"\n]+)['"]"#)
        .expect("a tested pattern")
});
static TAKES_LINES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"readlines\(|splitlines\(|enumerate\(|split\(['"]\\n"#).expect("a tested pattern")
});
static LOADS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:import +|require\(['"])([A-Za-z_:.]+)"#).expect("a tested pattern")
});

/// The file that is shown by `grep -n ''`, `perl -ne` or a script that prints its lines.
pub(super) fn shown_file<'a>(launch: Launch<'a>, heredoc: &'a str) -> Option<&'a str> {
    let operands: Vec<_> = launch.operands().collect();
    let loops_over_lines = |arg: &String| is_short_option(arg) && arg.contains('n');
    match (launch.program, &operands[..]) {
        (program, ["" | "^" | "." | ".*", file]) if is_grep(program) => Some(file),
        ("perl", [_, file]) if launch.args.iter().any(loops_over_lines) => Some(file),
        (_, [code]) if launch.is_interpreter() && launch.has(&["-c", "-e", "-p"]) => {
            printed_by(code)
        }
        (_, []) if launch.is_interpreter() => printed_by(heredoc),
        _ => None,
    }
}

fn printed_by(code: &str) -> Option<&str> {
    let file = OPENS.captures(code)?.get(1)?.as_str();
    let mut modules = LOADS.captures_iter(code);
    let is_plain =
        modules.all(|it| matches!(&it[1], "fs" | "node:fs" | "Path" | "pathlib" | "sys"));
    (is_plain && TAKES_LINES.is_match(code) && !code.contains(".write")).then_some(file)
}
