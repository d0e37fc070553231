//! The card as a PNG of twice its size.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Source};
use resvg::usvg::{
    Font, FontData, FontKey, FontResolver, FontdbResolver, Options, Resolvers, Tree,
};

use super::{Rendered, ReportError, render_error};

const SCALE: u32 = 2;

pub fn render(svg: &str) -> Result<Rendered, ReportError> {
    // Scanning the machine's fonts is slow, and without them a card is the same everywhere.
    let needs_system = svg.contains(|c| c >= '\u{530}' && !('\u{2000}'..'\u{2300}').contains(&c));
    draw(svg, needs_system)
}

fn draw(svg: &str, with_system_fonts: bool) -> Result<Rendered, ReportError> {
    let fonts = Fonts {
        resolver: FontdbResolver::new(move || database(with_system_fonts)),
        missing: Mutex::default(),
    };
    let resolvers = Resolvers {
        font: &fonts,
        ..Resolvers::default()
    };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers).map_err(render_error)?;
    let size = tree.size().to_int_size();
    let pixels = Pixmap::new(size.width() * SCALE, size.height() * SCALE);
    let mut pixels = pixels.ok_or_else(|| render_error("the card has no size"))?;
    resvg::render(
        &tree,
        Transform::from_scale(SCALE as f32, SCALE as f32),
        &mut pixels.as_mut(),
    );
    let missing = fonts.missing.lock();
    let warning = (!missing.is_empty()).then(|| {
        let sample: String = missing.iter().take(8).collect();
        format!("no installed font has “{sample}”; install one that does, such as Noto Sans CJK, or use SVG")
    });
    Ok(Rendered {
        bytes: pixels.encode_png().map_err(render_error)?,
        warnings: warning.into_iter().collect(),
    })
}

fn database(with_system_fonts: bool) -> Database {
    let mut database = Database::new();
    for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
        database.load_font_source(Source::Binary(Arc::new(font)));
    }
    if with_system_fonts {
        database.load_system_fonts();
    }
    database
}

/// Notes the characters that no font has.
struct Fonts {
    resolver: FontdbResolver,
    missing: Mutex<BTreeSet<char>>,
}

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        self.resolver.select_font(font)
    }

    fn select_fallback(&self, c: char, font: &Font, used: &[FontKey]) -> Option<FontKey> {
        let fallback = self.resolver.select_fallback(c, font, used);
        if fallback.is_none() {
            self.missing.lock().insert(c);
        }
        fallback
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        self.resolver.load(key)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_character_without_a_font_is_named() {
        let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20">
            <text y="15" font-family="DejaVu Sans">a 检</text></svg>"#;
        let warnings = super::draw(svg, false).unwrap().warnings;
        assert!(warnings[0].contains("“检”"), "{warnings:?}");
    }
}
