use dsh_stats::Pair;
use dsh_stats::table::{self, Options, Pairs, ReadError};

fn read(text: &str) -> Result<Pairs, ReadError> {
    table::read(text.as_bytes(), &Options::default()).map(|table| table.pairs)
}

#[test]
fn every_spelling_gives_the_clean_result() {
    let clean = Pairs::Numbers(vec![(1234.5, 2.0).into(), (-3.0, 0.25).into()]);
    for text in [
        "baseline,candidate\n1234.5,2\n-3,0.25",
        "\u{feff}Candidate , BASELINE\r\n2, 1234.5\r\n,\r\n\r\n.25,−3\r\n",
        "sep=;\rbaseline;candidate;\r1.234,5;2;\r-3;0,25;\r",
        "Results, 3 \"May\n\nnote\tBaseline (ms)\tCandidate (ms)\nx\t1 234.5\t2\n# slow\ny\t(3)\t2.5e-1\n",
        "baseline,candidate\n\"$1,234.50\",$2\nbaseline,candidate\n-$3,$0.25\n",
        "| baseline | candidate |\n|---|--:|\n| 1234.5 | 2 |\n| -3 | 0.25 |\n",
        "baseline   candidate\n  1234.5   2\n  -3       0.25\n",
    ] {
        assert_eq!(read(text), Ok(clean.clone()), "{text:?}");
    }
    let utf16 = "\u{feff}baseline\tcandidate\n1234.5\t2\n-3\t0.25"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    assert_eq!(
        table::read(&utf16.collect::<Vec<_>>(), &Options::default())
            .unwrap()
            .pairs,
        clean
    );
}

#[test]
fn pass_and_fail_have_many_spellings() {
    let expected = Pairs::Passes(vec![Pair::on("a", true, false), Pair::on("a", false, true)]);
    for rows in [
        "A,pass,fail\na,FAILED,Passed",
        "a,TRUE,FALSE\na,no,yes",
        "a,1,0\na,0,1",
    ] {
        assert_eq!(
            read(&format!("Task,baseline,candidate\n{rows}")),
            Ok(expected.clone())
        );
    }
}

#[test]
fn spacing_and_case_do_not_split_a_task() {
    let pairs = read("task,baseline,candidate\nFix it,2,3\n fix\u{a0}it ,2,3\n```\n");
    assert_eq!(
        pairs,
        Ok(Pairs::Numbers(vec![Pair::on("fix it", 2.0, 3.0); 2]))
    );
}

#[test]
fn incomplete_rows_are_named_by_their_line() {
    let table = table::read(
        b"title\nbaseline,candidate\n1,2\n\n\nNaN,3\n4\n5,6\n",
        &Options::default(),
    )
    .unwrap();
    assert_eq!(table.incomplete_lines, [6, 7]);
    assert_eq!(
        table.pairs,
        Pairs::Numbers(vec![(1.0, 2.0).into(), (5.0, 6.0).into()])
    );
}

#[test]
fn an_ambiguous_mark_is_never_guessed() {
    let text = "baseline;candidate\n950;980\n1.234;1.100\n";
    assert_eq!(
        read(text),
        Err(ReadError::AmbiguousDecimal {
            line: 3,
            value: "1.234".into()
        })
    );
    let mut options = Options::default();
    options.decimal = Some(',');
    let pairs = table::read(text.as_bytes(), &options).unwrap().pairs;
    assert_eq!(
        pairs,
        Pairs::Numbers(vec![(950.0, 980.0).into(), (1234.0, 1100.0).into()])
    );
}

#[test]
fn what_would_be_misread_is_refused_with_its_line() {
    for (text, expected) in [
        ("a,b\n1,2", "names the columns `baseline` and `candidate`"),
        ("baseline,candidate,Baseline\n1,2,3", "line 1: two columns"),
        ("baseline,candidate\n1,5,2,5", "line 2: 4 cells"),
        (
            "baseline,candidate\n1,2\n3,oops",
            "line 3: \"oops\" is neither",
        ),
        (
            "baseline,candidate\npass,fail\n3,4",
            "line 3: \"3\" is neither pass nor fail",
        ),
        (
            "baseline;candidate\n1.5;2\n3;4,5",
            "line 3: \"4,5\" is not a number with the decimal mark `.`",
        ),
        ("baseline,candidate\n900ms,1.2s", "different units"),
        ("baseline,candidate\n<5,6", "line 2"),
        (
            "task,baseline,candidate\na,1,2\n,3,4",
            "line 3: the task is empty",
        ),
        (
            "task,baseline,candidate\na,1,2\nb,1,2\nTotal,2,4",
            "line 4: \"total\" looks like a summary",
        ),
        (
            "baseline,candidate,note\n1,2,\"oops\n3,4,x\n5,6,y\n",
            "line 2: a quote is never closed",
        ),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text:?}: {message}");
    }
}

#[test]
fn a_file_past_the_limit_is_refused() {
    assert_eq!(
        table::read(&vec![b'1'; table::MAX_BYTES + 1], &Options::default()),
        Err(ReadError::TooLarge)
    );
}

#[test]
fn a_task_is_one_however_its_name_is_composed() {
    let pairs = read("task,baseline,candidate\ncaf\u{e9},2,3\ncafe\u{301},2,3\nｃａｆé.,2,3\n");
    assert_eq!(
        pairs,
        Ok(Pairs::Numbers(vec![Pair::on("café", 2.0, 3.0); 3]))
    );
}

#[test]
fn a_task_may_be_named_like_a_summary() {
    let read = |rows| read(&format!("task,baseline,candidate\n{rows}"));
    assert!(read("sum,2,3\nsum,4,5\nsort,2,2").is_ok());
    assert!(read("sort,pass,fail\nmedian,fail,fail").is_ok());
    assert!(read("sort,2,3\nsort,4,5\nsum,6,8").is_err());
}
