//! Any text as `[LABEL=]SPEC`. What is accepted must survive being stored.
#![no_main]

use dsh_agent::{LabelledSpec, assign_labels};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(spec) = text.parse::<LabelledSpec>() {
        assert_eq!(spec.to_string().parse().as_ref(), Ok(&spec));
        assign_labels(vec![spec]).unwrap();
    }
});
