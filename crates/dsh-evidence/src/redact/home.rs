//! Home folders, whose names identify a person.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::names::words;
use super::value::listed;

/// The second form is DSH's name for a project folder, `--home-ada-app--`.
static ANY_HOME: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"[A-Za-z0-9_\p{L}](?:[A-Za-z0-9_.\p{L}-]*[A-Za-z0-9_\p{L}])?";
    let paths = format!(r"(?:/home/|/Users/|[A-Za-z]:[\\/]+Users[\\/]+){name}|/root(?-u:\b)");
    Regex::new(&format!(
        r"({paths})|--((?:home|Users)-[A-Za-z0-9_.]+)[A-Za-z0-9_.-]*--"
    ))
    .expect("a tested pattern")
});

/// The home folders to write as `~`.
#[derive(Clone, Default)]
pub(super) struct Homes {
    any: bool,
    named: Vec<String>,
}

impl Homes {
    pub(super) fn add_any(&mut self) {
        self.any = true;
    }

    pub(super) fn add(&mut self, home: &Path) {
        // A service's home can be `/`, which is in every path.
        if home.parent().is_some() && home.has_root() {
            let home = home.to_string_lossy();
            let home = home.trim_end_matches(['/', '\\']);
            self.named.push(home.to_owned());
            if home.contains('\\') {
                self.named.push(home.replace('\\', "\\\\"));
            }
        }
    }

    /// The text with `~` for each home, and their number; `None` if it has none.
    pub(super) fn shorten(&self, text: &str) -> Option<(String, u64)> {
        let mut homes = self.find(text);
        if homes.is_empty() {
            return None;
        }
        homes.sort_by_key(|home| (home.start, std::cmp::Reverse(home.end)));
        homes.dedup_by(|next, kept| next.start < kept.end);
        let mut shortened = String::with_capacity(text.len());
        let mut copied = 0;
        for home in &homes {
            shortened.push_str(&text[copied..home.start]);
            shortened.push('~');
            copied = home.end;
        }
        Some((shortened + &text[copied..], homes.len() as u64))
    }

    fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut homes = Vec::new();
        for home in &self.named {
            // `/root` is also the name of many a project's folder; `/home/ada` is not.
            let is_distinct = home.matches(['/', '\\']).count() > 1;
            let places = text.match_indices(home).map(|(at, _)| at..at + home.len());
            homes.extend(places.filter(|place| {
                (is_distinct || starts_path(&text[..place.start]))
                    && !text[place.end..].starts_with(continues_name)
            }));
        }
        if self.any && ["home", "Users", "/root"].iter().any(|w| text.contains(w)) {
            homes.extend(ANY_HOME.captures_iter(text).filter_map(|groups| {
                let path = groups.get(1).filter(|path| {
                    starts_path(&text[..path.start()])
                        && !is_route(&text[..path.start()], path.as_str())
                        && !text[path.end()..].starts_with(continues_name)
                });
                Some(path.or(groups.get(2))?.range())
            }));
        }
        homes
    }
}

/// Whether a path is a page of a site, as in `app.get("/home/settings")`.
fn is_route(before: &str, path: &str) -> bool {
    const PAGES: &str = "about account activity contact create dashboard delete details edit error \
        faq feed help home index list login logout main messages news notifications orders overview \
        page posts privacy products profile search settings signup welcome";
    const LEADS: &str = "action all axios delete fetch get goto head href link mapping navigate \
        pathname patch post push put redirect route router routes to url visit";
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(32))..];
    let lead = near.trim_end_matches(|c| " ([{=:\\\"'`".contains(c));
    let is_quoted =
        near.ends_with(['"', '\'', '`']) && near[lead.len()..].contains(['(', '=', ':']);
    let is_led = words(lead).last().is_some_and(|word| listed(LEADS, word))
        && lead.ends_with(char::is_alphabetic)
        && (is_quoted
            || ["GET", "POST", "PUT", "PATCH", "DELETE"]
                .iter()
                .any(|verb| lead.ends_with(verb)));
    let name = path.rsplit('/').next().unwrap_or_default();
    let page = name.split('.').next().unwrap_or_default();
    path.starts_with('/') && (is_led || listed(PAGES, page))
}

fn continues_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// Whether a path can begin after this text, unlike in `src/home/index.ts` or `</root>`.
fn starts_path(before: &str) -> bool {
    let after_prefix = ["\\n", "\\t", " a", " b", "-I", "-L", "/mnt/c", "/var"]
        .iter()
        .any(|prefix| before.ends_with(prefix));
    let after_colour = before
        .strip_suffix('m')
        .map(|code| code.trim_end_matches(|c: char| c.is_ascii_digit() || c == ';'))
        .is_some_and(|code| code.ends_with("\x1b["));
    after_prefix || after_colour || !before.ends_with(|c| continues_name(c) || ".~<@".contains(c))
}
