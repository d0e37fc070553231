//! Any text through the redactor, and as a file of secrets.
#![no_main]

use dsh_evidence::redact::Redactor;
use dsh_evidence::text;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let redactor = Redactor::new();
    let once = redactor.mask(input);
    assert_eq!(redactor.mask(&once), once);

    let (start, end) = input.split_at(input.floor_char_boundary(input.len() / 2));
    let redactor = Redactor::exact().with_file(start.as_bytes());
    assert!(text::ends(&redactor, input, start.len()).len() <= start.len());
    text::join_cut(&redactor, start, 1, end);
});
