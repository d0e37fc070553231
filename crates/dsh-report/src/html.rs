//! One page that loads nothing, and whose policy lets no script run but its own.

use base64::Engine;
use sha2::{Digest, Sha256};
use tera::Context;

use super::view::evidence::Evidence;
use super::view::{COLORS, Page};
use super::{ReportError, Style, templates};

pub fn render(page: &Page, style: &Style) -> Result<String, ReportError> {
    // Browsers hash the script with LF line ends, whatever git checked out.
    let script = include_str!("templates/page.js").replace('\r', "");
    let details: Vec<_> = page
        .groups
        .iter()
        .map(|group| Evidence::of(group, style.language))
        .collect();
    let mut context = Context::new();
    context.insert("page", page);
    context.insert("details", &details);
    context.insert("t", style.language.labels());
    context.insert("lang", style.language.tag());
    context.insert("theme", &style.theme);
    context.insert("embedded", &style.embedded);
    context.insert("colors", &COLORS);
    context.insert("css", include_str!("templates/page.css"));
    context.insert(
        "script_hash",
        &base64::prelude::BASE64_STANDARD.encode(Sha256::digest(&script)),
    );
    context.insert("script", &script);
    templates::render("page.html", &context)
}
