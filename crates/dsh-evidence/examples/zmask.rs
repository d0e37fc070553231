//! Scratch.
use std::io::{BufRead, Write};
fn main() {
    let r = dsh_evidence::redact::Redactor::exact().with_rules();
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    for line in std::io::stdin().lock().lines() {
        let text: String = serde_json::from_str(&line.unwrap()).unwrap();
        writeln!(out, "{}", serde_json::Value::from(r.mask(&text))).unwrap();
    }
}
