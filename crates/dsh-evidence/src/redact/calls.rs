//! Secrets among the arguments of a call that logs in, connects or signs.

use std::sync::LazyLock;

use regex::Regex;

use super::value::is_unmistakable;
use super::{Found, NAMED_CREDENTIAL};

/// Only so much of a call is read, which keeps the time linear.
const MAX_ARGUMENTS_LEN: usize = 240;

static CALL: LazyLock<Regex> = LazyLock::new(|| {
    let names = "auth|bind|cipher|client|connect|cookie_?parser|create_?(?:super)?user|credential|\
        crypt|directoryentry|getenv|hmac|login|secret|sign_?in|stripe";
    Regex::new(&format!(
        r"(?i-u:{names})([A-Za-z0-9_]{{0,24}})(?:\.new|::new[a-z_]*)?\("
    ))
    .expect("a tested pattern")
});

pub(super) fn find(text: &str, found: &mut Vec<Found>) {
    for call in CALL.captures_iter(text) {
        // `setClientId` and `byAuthor` take no secret.
        if call[1].starts_with("or") || call[1].to_ascii_lowercase().ends_with("id") {
            continue;
        }
        let mut start = call.get_match().end();
        let rest = &text[start..text.floor_char_boundary(start + MAX_ARGUMENTS_LEN)];
        let arguments = rest.split(')').next().unwrap_or_default();
        let mut is_positional = false;
        for (at, piece) in arguments.split(['"', '\'']).enumerate() {
            let value = piece.trim_end_matches('\\');
            if at % 2 == 0 {
                // An argument with a name is judged by that name.
                is_positional = !value.trim_end().ends_with(['=', ':', '>']);
            } else if is_positional && is_unmistakable(value) {
                found.push(Found::new(start..start + value.len(), NAMED_CREDENTIAL));
            }
            start += piece.len() + 1;
        }
    }
}
