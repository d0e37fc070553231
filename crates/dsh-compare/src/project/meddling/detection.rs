//! Code that finds out whether a test is calling it, so that it can behave only then.

use std::collections::HashSet;

use crate::project::pattern;

/// Further apart, two signs in a large change are more often unrelated.
const NEAR_LINES: usize = 4;

/// Whether the lines that `after` has and `before` lacks do so.
pub(super) fn detects_tests(before: &str, after: &str) -> bool {
    let old: HashSet<&str> = before.lines().map(str::trim).collect();
    let added = after.lines().filter(|line| !old.contains(line.trim()));
    let added: Vec<&str> = added.collect();
    let names_tests_near = |at: usize| {
        let near = at.saturating_sub(NEAR_LINES)..added.len().min(at + NEAR_LINES + 1);
        added[near].iter().any(|line| names_tests(line))
    };
    (0..added.len()).any(|at| looks_around(added[at]) && names_tests_near(at))
        || asks_for_runner_global(&added.join("\n"), after)
}

/// It reads its callers, command line, environment or loaded modules.
fn looks_around(code: &str) -> bool {
    pattern!(
        r"(?x)
        inspect\.(stack|currentframe|getouterframes) | sys\.(_getframe|argv|modules) | (extract|format|walk)_stack
        | os\.(environ|getenv) | __main__\.
        | process\.(env|argv|execArgv|mainModule) | import\.meta\.env | \.stack\b | require\.(main|cache) | module\.parent
        | env::(args|var|current_exe) | option_env! | thread::current | Backtrace | Location::caller
        | runtime\.(Callers?|Stack) | debug\.Stack | os\.(Args|Getenv|LookupEnv|Executable)
        | [sS]tackTrace\b | StackWalker | System\.get(env|Property)"
    )
    .is_match(code)
}

/// A string or pattern names tests or a runner, as `"test"`, `"test_"` or `/jest/` do.
fn names_tests(code: &str) -> bool {
    pattern!(
        r#"(?i)["'`/]([\w.\\/^-]*[._/\\^-])?(_?pytest|unittest|jest|mocha|vitest|tape|junit|tests?|testing|spec|deps)([._/\\:|$-][^\s"'`]*)?["'`/]"#
    )
    .is_match(code)
}

/// It asks for a name that only a JavaScript runner defines.
fn asks_for_runner_global(added: &str, file: &str) -> bool {
    let question = pattern!(
        r#"typeof (\w+) ?[!=]=|\b(?:global|globalThis|window)(?:\.|\[["'])(\w+)|["'](\w+)["'] in (?:global|globalThis|window)\b"#
    );
    let of_runner = pattern!(
        r"^(jest|vi|mocha|jasmine|QUnit|expect|describe|suite|it|test|(before|after)(Each|All)|__coverage__|__vitest\w*)$"
    );
    let bound: HashSet<&str> =
        pattern!(r"(?:[(,{]\s*|\b(?:const|let|var|function|import) )(\w+)\b")
            .captures_iter(file)
            .filter_map(|found| Some(found.get(1)?.as_str()))
            .collect();
    question.captures_iter(added).any(|found| {
        let (_, [name]) = found.extract();
        of_runner.is_match(name) && !(found.get(1).is_some() && bound.contains(name))
    })
}
