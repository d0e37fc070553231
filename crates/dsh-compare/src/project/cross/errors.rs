//! What a run prints when a test cannot load, or calls what is not there.

use std::collections::BTreeSet;

use crate::project::output::number;
use crate::project::pattern;

/// The names that a run looked for and did not find, or found with other parameters.
pub(super) fn missing_names(output: &str) -> BTreeSet<String> {
    let other_parameters = pattern!(r"(\w+)\(\) (?:takes|missing \d+ required)");
    let mut names = absent_names(output);
    names.extend(
        other_parameters
            .captures_iter(output)
            .map(|it| it[1].to_owned()),
    );
    names
}

/// The names that a run looked for and did not find.
pub(super) fn absent_names(output: &str) -> BTreeSet<String> {
    let python = pattern!(
        r"cannot import name '(\w+)'|No module named '(?:[\w.]*\.)?(\w+)'|(?:has no|does not have the) attribute '(\w+)'|unexpected keyword argument '(\w+)'|name '(\w+)' is not defined"
    );
    let others = pattern!(
        r#"(\w+)\)? is not (?:a function|a constructor|defined)|(?:an export named|Named export) '(\w+)'|(?:Cannot find module|Failed to load url|Failed to resolve import) ['"]?(?:[^'"\s]*/)?([\w-]+)|(\w+): (?:command )?not found|undefined reference to .(\w+)|cannot find (?:function|value|type|macro) `(\w+)`|no method named `(\w+)`|(?:: undefined: (?:\w+\.)?|has no field or method )(\w+)|symbol: +(?:method|class|variable) (\w+)"#
    );
    // A wrong result that lacks a method is the fault of the code that returned it.
    let wrong_result =
        pattern!(r"'(NoneType|str|int|float|bool|list|dict|tuple|set|bytes)' object has no");
    let lines = output.lines().filter(|line| !wrong_result.is_match(line));
    let found = lines.flat_map(|line| python.captures_iter(line).chain(others.captures_iter(line)));
    found
        .filter_map(|it| Some(it.iter().skip(1).flatten().next()?.as_str().to_owned()))
        .collect()
}

/// The file and line of each error of a compiler: rustc, Go, Maven, Kotlin, javac or GCC, and tsc.
pub(super) fn compile_errors(output: &str) -> Vec<(String, usize)> {
    let error = pattern!(
        r"(?m)^error.*\n +--> (\S+):(\d+):|^(?:vet: )?(\S+\.go):(\d+):\d+: |^\[ERROR\] (\S+):\[(\d+),|^e: (\S+):(\d+):|^(\S+?):(\d+):(?:\d+:)? (?:fatal )?error: |^\s*(\S+?)[:(](\d+)[:,]\d+\)?(?::| -) error TS"
    );
    let place = |found: regex::Captures| {
        let mut parts = found.iter().skip(1).flatten().map(|it| it.as_str());
        Some((parts.next()?.to_owned(), number(parts.next()?) as usize))
    };
    error.captures_iter(output).filter_map(place).collect()
}

/// Whether a whole file of tests could not be compiled or collected.
pub fn has_unloaded_file(output: &str) -> bool {
    pattern!(
        r"ERROR collecting|_FailedTest|Test suite failed to run|Failed Suites|error: could not compile|\[(build|setup) failed\]|COMPILATION ERROR|Compilation (failed|error)|error TS\d|undefined reference"
    )
    .is_match(output)
}

/// Whether a run in which no test was counted as failed broke on loading one.
pub fn did_not_load(output: &str) -> bool {
    let broke = pattern!(
        r"\b(Import|ModuleNotFound|Syntax|Indentation)Error\b|Cannot find (module|package)|ERR_MODULE_NOT_FOUND|(?i:syntax error)"
    );
    has_unloaded_file(output) || broke.is_match(output) || !compile_errors(output).is_empty()
}
