//! Reading in circles, and reading that only looks like it.

use dsh_advisor::{Signal, Step, Weights};
use serde_json::json;

use crate::dialect::Dialect::Dsh;
use crate::dialect::{alarms, assert_alarm_on_third_lap};

type Line = fn(usize) -> String;
/// Reads the lines `from..=to` of a file.
type Reader = fn(&str, Line, usize, usize) -> Step;

const CODE: Line = |n| match n % 5 {
    0 => "}".into(),
    1 => String::new(),
    _ => format!("let total_{n} = price({n});"),
};
const ALL_ALIKE: Line = |_| "0,0,0".into();

fn shown(from: usize, to: usize, line: impl Fn(usize) -> String) -> String {
    (from..=to).map(|n| line(n) + "\n").collect()
}

const READERS: [Reader; 12] = [
    |path, line, from, to| {
        let lines = shown(from, to, |n| format!("{n}: {}", line(n)));
        let more = format!(
            "(Showing lines {from}-{to} of 4000. Use offset={} to go on.)",
            to + 1
        );
        let input = json!({ "file_path": path, "offset": from, "limit": to + 1 - from });
        let output = format!("<path>{path}</path>\n<content>\n{lines}\n{more}\n</content>");
        Step::new("read", input, output)
    },
    |path, line, from, to| {
        let input = json!({ "command": "view", "path": path, "view_range": [from, to] });
        let lines = shown(from, to, |n| format!("{n:6}\t{}", line(n)));
        Step::new(
            "str_replace_editor",
            input,
            format!("Here is {path}:\n{lines}"),
        )
    },
    |path, line, from, to| {
        let input = json!({ "filepath": path, "startline": from, "endline": to });
        Step::new(
            "read_range",
            input,
            shown(from, to, |n| format!("Line {n}:{}", line(n))),
        )
    },
    |path, line, from, to| {
        Dsh.run(
            &format!("sed -n '{from},{to}p' {path}"),
            0,
            &shown(from, to, line),
        )
    },
    |path, line, from, to| {
        let lines = shown(from, to, |n| format!("{n:6}\t{}", line(n)));
        Dsh.run(
            &format!("cd /app && nl -ba {path} | sed -n {from},{to}p"),
            0,
            &lines,
        )
    },
    |path, line, from, to| {
        let command = format!("tail -n +{from} {path} | head -n {}", to + 1 - from);
        let output = format!("Wall time: 0.{to}s\nOutput:\n{}", shown(from, to, line));
        Dsh.run(&command, 0, &output)
    },
    |path, line, from, to| {
        let command = format!("awk 'NR>={from} && NR<={to}' {path}");
        Dsh.run(&command, 0, &shown(from, to, line))
    },
    |path, line, from, to| {
        let command = format!("echo '--- from {from}'; sed -n {from},{to}p {path}");
        Dsh.run(
            &command,
            0,
            &format!("--- from {from}\n{}", shown(from, to, line)),
        )
    },
    |path, line, from, to| {
        let command = format!("grep -n '' {path} | sed -n {from},{to}p");
        Dsh.run(
            &command,
            0,
            &shown(from, to, |n| format!("{n}:{}", line(n))),
        )
    },
    |path, line, from, to| {
        let command = format!("perl -ne 'print if {from}..{to}' {path}");
        Dsh.run(&command, 0, &shown(from, to, line))
    },
    |path, line, from, to| {
        let code = format!(
            "print(''.join(open('{path}').readlines()[{}:{to}]))",
            from - 1
        );
        Dsh.run(
            &format!("python3 - <<'E'\n{code}\nE"),
            0,
            &shown(from, to, line),
        )
    },
    |path, line, from, to| {
        let lines = format!("require('fs').readFileSync('{path}', 'utf8').split('\\n')");
        let command = format!("node -p \"{lines}.slice({}, {to}).join('\\n')\"", from - 1);
        Dsh.run(&command, 0, &shown(from, to, line))
    },
];

fn signals(steps: impl IntoIterator<Item = Step>) -> Vec<(u32, Signal)> {
    let found = alarms(Weights::default(), steps.into_iter().collect());
    found
        .iter()
        .map(|it| (it.step, it.reasons[0].signal))
        .collect()
}

#[test]
fn a_lap_of_ten_or_sixteen_reads() {
    for files in [10, 16] {
        assert_alarm_on_third_lap(Signal::Cycle, |agent, _| {
            let read = |n| agent.read(&format!("src/m{n}.py"), &format!("def f{n}(): pass"));
            (0..files).map(read).collect()
        });
    }
}

#[test]
fn a_lap_that_is_longer_than_the_memory() {
    for read in READERS {
        let laps =
            |count: usize| (0..25 * count).map(|n| read(&format!("m{}.rs", n % 25), CODE, 1, 30));
        assert_eq!(signals(laps(2)), []);
        assert_eq!(signals(laps(3)).first(), Some(&(55, Signal::Reread)));
    }
}

#[test]
fn overlapping_reads_that_show_no_new_line() {
    let windows: [fn(usize) -> (usize, usize); 3] = [
        |n| (10 + 3 * n, 70 + 3 * n),
        |n| (100 - n, 140 + n),
        |n| (1 + n * 37 % 120, 60 + n * 37 % 120 + n),
    ];
    for (reader, read) in READERS.into_iter().enumerate() {
        for window in windows {
            let windows = std::iter::once((1, 300)).chain((0..40).map(window));
            let found = signals(windows.map(|(from, to)| read("cart.rs", CODE, from, to)));
            assert!(
                matches!(found[..], [(..=10, Signal::Reread), ..]),
                "{reader}: {found:?}"
            );
        }
    }
}

#[test]
fn a_tool_and_the_shell_show_the_same_lines() {
    let reads = (0..12).map(|n| READERS[n % 2 * 3]("cart.rs", CODE, 1 + n, 200 - n));
    assert!(matches!(signals(reads)[..], [(_, Signal::Reread), ..]));
}

#[test]
fn paging_is_quiet_forwards_backwards_and_with_overlaps() {
    for (reader, read) in READERS.into_iter().enumerate() {
        let pages = |line, step: usize| {
            (0..40).map(move |n| read("big.rs", line, 1 + n * step, 50 + n * step))
        };
        for step in [50, 40, 5] {
            assert_eq!(signals(pages(CODE, step)), [], "{reader}");
            assert_eq!(signals(pages(CODE, step).rev()), [], "{reader}");
            assert_eq!(signals(pages(ALL_ALIKE, step)), [], "{reader}");
        }
        for step in [50, 40, 30] {
            let twice = pages(CODE, 50).chain(pages(CODE, step));
            assert_eq!(signals(twice), [], "{reader}");
        }
    }
}

#[test]
fn paging_on_past_the_end_of_a_file() {
    let empty = |path: &str, n: usize| Dsh.run(&format!("sed -n {n}00,{n}99p {path}"), 0, "");
    let one_file = signals((10..20).map(|n| empty("cart.rs", n)));
    assert!(matches!(one_file[..], [(..=7, _), ..]), "{one_file:?}");
    assert_eq!(signals((10..20).map(|n| empty(&format!("{n}.rs"), n))), []);
}

#[test]
fn closer_looks_and_looks_between_edits_are_quiet() {
    for read in READERS {
        let whole = || std::iter::once(read("cart.rs", CODE, 1, 900));
        let closer =
            (0..20).map(|n| read("cart.rs", CODE, 1 + n * 7 % 20 * 40, 30 + n * 7 % 20 * 40));
        assert_eq!(signals(whole().chain(closer)), []);
        let work = (0..20).flat_map(|n| {
            let edit = Dsh.edit("main.rs", &format!("old_{n}"), &format!("new_{n}"));
            [edit, read("cart.rs", CODE, 10 + n, 60 + n)]
        });
        assert_eq!(signals(whole().chain(work)), []);
    }
}
