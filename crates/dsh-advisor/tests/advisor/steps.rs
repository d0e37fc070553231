//! Files of steps.

use dsh_advisor::{Replay, Weights};

const FAILING: &str = r#"{"tool":"bash","input":{"command":"pytest"},"output":"1 failed"}"#;

fn read(text: impl AsRef<[u8]>) -> Result<Vec<u32>, String> {
    let mut replay = Replay::new(Weights::default());
    replay
        .read_steps(text.as_ref())
        .map_err(|error| error.to_string())?;
    Ok(replay.alarms.iter().map(|alarm| alarm.step).collect())
}

#[test]
fn a_bom_crlf_and_empty_lines_change_nothing() {
    assert_eq!(
        read(format!(
            "\u{feff}{FAILING}\r\n\r\n  \r\n{FAILING}\r\n{FAILING}"
        )),
        Ok(vec![3])
    );
    assert_eq!(read(""), Ok(vec![]));
}

#[test]
fn exit_codes_and_outputs_may_be_as_a_table_exports_them() {
    let step = |code| format!(r#"{{"tool":"sh","input":"./a","output":null,"exit_code":{code}}}"#);
    assert_eq!(
        read(["1", "1.0", r#""1""#].map(step).join("\n")),
        Ok(vec![3])
    );
    assert!(read(step("1.5")).unwrap_err().contains("`exit_code`"));
}

#[test]
fn steps_that_powershell_saved_read_as_clean_ones() {
    let clean = [FAILING; 3].join("\n");
    let windows = format!("\u{feff}{}\r\n", clean.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();

    assert_eq!(read(clean), Ok(vec![3]));
    assert_eq!(read(windows), Ok(vec![3]));
    assert_eq!(read(utf16), Ok(vec![3]));
}

#[test]
fn a_bad_line_is_named_with_its_cause() {
    let cases = [
        (r#"{"tool":"bash","input":{}}"#, "missing field `output`"),
        (r#"{"tool":"bash","inp"#, "breaks at column"),
        ("[", "a JSON array"),
        (r#"{"id":"run","steps":[]}"#, "a whole run"),
        ("{\0\"\0", "breaks at column 2"),
        (&"x".repeat(5 << 20), "limit of 4 MiB"),
    ];
    for (line, cause) in cases {
        let error = read(format!("{FAILING}\n\n{line}\n")).unwrap_err();
        assert!(
            error.starts_with("line 3 ") && error.contains(cause),
            "{error}"
        );
    }
}
