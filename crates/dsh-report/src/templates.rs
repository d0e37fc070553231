//! The templates, and the escaping that keeps every value text.

use std::sync::LazyLock;

use tera::{Context, Tera};

use super::{ReportError, render_error};
use dsh_evidence::text::terminal;

static TEMPLATES: LazyLock<Result<Tera, String>> = LazyLock::new(|| {
    let mut tera = Tera::new();
    tera.autoescape_on([".html", ".svg"]);
    tera.set_escape_fn(|text, out| {
        // XML forbids these two besides the controls.
        tera::escape_html(
            &terminal(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"),
            out,
        )
    });
    let added = tera.add_raw_templates([
        ("drawings.svg", include_str!("templates/drawings.svg")),
        ("card.svg", include_str!("templates/card.svg")),
        ("parts.html", include_str!("templates/parts.html")),
        ("arms.html", include_str!("templates/arms.html")),
        ("page.html", include_str!("templates/page.html")),
    ]);
    added.map(|()| tera).map_err(|error| error.to_string())
});

pub fn render(name: &str, context: &Context) -> Result<String, ReportError> {
    let tera = TEMPLATES.as_ref().map_err(render_error)?;
    tera.render(name, context).map_err(render_error)
}
