//! Any bytes as a log: plain, compressed or zipped.
#![no_main]

use dsh_evidence::Prices;
use dsh_evidence::redact::Redactor;
use dsh_evidence::session::Log;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Two folders deep, as subagents are looked for beside a log's folder.
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("session/session.jsonl");
    std::fs::create_dir(path.parent().unwrap()).unwrap();
    std::fs::write(&path, bytes).unwrap();
    let Ok(log) = Log::open(&path) else { return };

    let (prices, redactor) = (Prices::new(), Redactor::exact());
    let quick = log.summarize(&prices, &redactor);
    let full = log.load(&prices, &redactor);
    // The quick reading skips the texts, and must still find the same figures.
    assert_eq!(
        quick.ok().map(|summary| summary.total),
        full.ok().map(|session| session.summary.total)
    );
});
