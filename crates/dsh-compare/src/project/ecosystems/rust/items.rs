//! The items of a Rust file, found without parsing it: a candidate's file may not compile.

use std::ops::Range;

use crate::project::pattern;

/// Deeper modules are taken as they are, which bounds the recursion.
const MAX_DEPTH: usize = 32;

/// One item, with the comments and attributes in front of it.
pub(super) struct Item {
    /// From the end of the item before it.
    pub whole: Range<usize>,
    /// Its attributes, without white space.
    pub attributes: Vec<String>,
    /// Its documentation comments. For a `//!` block, which is an item of its own, all of it.
    pub docs: Vec<Range<usize>>,
    /// Where its attributes or its first word start.
    pub start: usize,
    /// Its kind and name, such as `fn parse` or `impl Display for Version`.
    pub name: String,
    /// What a `mod`, `impl` or `trait` holds, and where that ends.
    pub body: Option<(Vec<Item>, usize)>,
}

impl Item {
    /// Whether it is compiled only for tests.
    pub fn is_test(&self) -> bool {
        let test = pattern!(
            r"^#\[((\w+::)*(test|rstest|test_case|quickcheck|proptest|wasm_bindgen_test)\b|cfg\((test\)|all\(([^()]*,)?test\b))"
        );
        self.attributes
            .iter()
            .any(|attribute| test.is_match(attribute))
            || self.replaces_assertion()
    }

    /// Whether it takes the place of a macro that tests fail with.
    pub fn replaces_assertion(&self) -> bool {
        pattern!(r"^macro_rules (assert(_eq|_ne)?|panic)$").is_match(&self.name)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    OuterDoc,
    InnerDoc,
    Word,
    Literal,
    Mark(u8),
}

struct Token {
    kind: Kind,
    at: Range<usize>,
}

pub(super) fn parse(text: &str) -> Vec<Item> {
    items(text, &tokens(text), 0, 0)
}

fn items(text: &str, mut tokens: &[Token], mut from: usize, depth: usize) -> Vec<Item> {
    let mut found = Vec::new();
    while !tokens.is_empty() {
        let (item, used) = item(text, tokens, from, depth);
        from = item.whole.end;
        tokens = &tokens[used..];
        found.push(item);
    }
    found
}

/// The item at the start of `tokens`, and how many of them it takes.
fn item(text: &str, tokens: &[Token], from: usize, depth: usize) -> (Item, usize) {
    let kind = |at: usize| tokens.get(at).map(|token| token.kind);
    let mut item = Item {
        whole: from..from,
        attributes: Vec::new(),
        docs: Vec::new(),
        start: tokens[0].at.start,
        name: String::new(),
        body: None,
    };
    let mut at = 0;
    if kind(0) == Some(Kind::InnerDoc) {
        at = tokens
            .iter()
            .take_while(|token| token.kind == Kind::InnerDoc)
            .count();
        item.docs = tokens[..at].iter().map(|token| token.at.clone()).collect();
        item.name = "//!".to_owned();
    } else if (kind(0), kind(1)) == (Some(Kind::Mark(b'#')), Some(Kind::Mark(b'!'))) {
        at = after_group(tokens, 2);
    } else {
        loop {
            match kind(at) {
                Some(Kind::OuterDoc) => {
                    item.docs.push(tokens[at].at.clone());
                    at += 1;
                }
                Some(Kind::Mark(b'#')) => {
                    let end = after_group(tokens, at + 1);
                    let parts = tokens[at..end].iter().map(|token| &text[token.at.clone()]);
                    item.attributes.push(parts.collect());
                    at = end;
                }
                _ => break,
            }
        }
        let header_start = at;
        while !matches!(kind(at), None | Some(Kind::Mark(b';' | b'{'))) {
            at = after_group(tokens, at);
        }
        item.name = name(text, &tokens[header_start..at]);
        let open = at;
        at = after_group(tokens, at);
        if pattern!("^(use|const|static|type) ").is_match(&item.name) {
            while at < tokens.len() && kind(at - 1) != Some(Kind::Mark(b';')) {
                at = after_group(tokens, at);
            }
        }
        let holds_items = pattern!("^(mod|impl|trait) ").is_match(&item.name);
        let is_closed =
            kind(open) == Some(Kind::Mark(b'{')) && kind(at - 1) == Some(Kind::Mark(b'}'));
        if holds_items && is_closed && depth < MAX_DEPTH {
            let inner = items(
                text,
                &tokens[open + 1..at - 1],
                tokens[open].at.end,
                depth + 1,
            );
            let end = inner
                .last()
                .map_or(tokens[open].at.end, |last| last.whole.end);
            item.body = Some((inner, end));
        }
    }
    item.whole.end = tokens[at - 1].at.end;
    (item, at)
}

/// The position after the token at `at`, or after the brackets that it opens.
fn after_group(tokens: &[Token], at: usize) -> usize {
    let mut depth = 0_usize;
    for (position, token) in tokens.iter().enumerate().skip(at) {
        match token.kind {
            Kind::Mark(b'(' | b'[' | b'{') => depth += 1,
            Kind::Mark(b')' | b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 {
            return position + 1;
        }
    }
    tokens.len()
}

fn name(text: &str, header: &[Token]) -> String {
    let words = header.iter().filter(|token| token.kind == Kind::Word);
    let words: Vec<_> = words.map(|token| &text[token.at.clone()]).collect();
    let keyword =
        pattern!("^(fn|mod|impl|trait|struct|enum|union|use|const|static|type|macro_rules)$");
    let is_modifier = |at: usize| {
        words[at] == "const"
            && words
                .get(at + 1)
                .is_some_and(|next| matches!(*next, "fn" | "unsafe" | "async" | "extern"))
    };
    match (0..words.len()).find(|&at| keyword.is_match(words[at]) && !is_modifier(at)) {
        Some(at) if matches!(words[at], "impl" | "use") => {
            format!("{} {}", words[at], words[at + 1..].join(" "))
        }
        Some(at) => words[at..words.len().min(at + 2)].join(" "),
        None => words.join(" "),
    }
}

fn tokens(text: &str) -> Vec<Token> {
    let next = pattern!(
        r##"(?s)//[^\n]*|/\*|[bc]?r#*"|"(?:\\.|[^"\\])*"|'(?:\\.[^']{0,8}|[^'\\])'|\w+|\S"##
    );
    let mut tokens = Vec::new();
    let mut from = 0;
    while let Some(found) = next.find_at(text, from) {
        let token = found.as_str();
        from = found.end();
        let kind = if token.starts_with("//!") {
            Kind::InnerDoc
        } else if token.starts_with("///") && !token.starts_with("////") {
            Kind::OuterDoc
        } else if token.starts_with("//") {
            continue;
        } else if token == "/*" {
            from = after_comment(text, from);
            continue;
        } else if token.starts_with(['b', 'c', 'r']) && token.ends_with('"') {
            let close = format!("\"{}", "#".repeat(token.matches('#').count()));
            from = text[from..]
                .find(&close)
                .map_or(text.len(), |at| from + at + close.len());
            Kind::Literal
        } else if token.starts_with(|first: char| first.is_alphanumeric() || first == '_') {
            Kind::Word
        } else if token.len() == 1 {
            Kind::Mark(token.as_bytes()[0])
        } else {
            Kind::Literal
        };
        tokens.push(Token {
            kind,
            at: found.start()..from,
        });
    }
    tokens
}

/// Block comments nest.
fn after_comment(text: &str, from: usize) -> usize {
    let mut depth = 1;
    for mark in pattern!(r"/\*|\*/").find_iter(&text[from..]) {
        depth += if mark.as_str() == "/*" { 1 } else { -1 };
        if depth == 0 {
            return from + mark.end();
        }
    }
    text.len()
}
