//! How a fact becomes words, and the rules that the compiler holds those words to.

use crate::Language;

/// Where words are shown.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Surface {
    /// In English, with flags. JSON output and stored records have these words too.
    Terminal,
    /// With the names of fields and buttons.
    Page(Language),
}

impl Surface {
    pub fn is_chinese(self) -> bool {
        self == Self::Page(Language::Chinese)
    }

    /// What stands between a cause and its way out.
    pub fn before_hint(self) -> &'static str {
        match self {
            Self::Terminal => "\nhint: ",
            Self::Page(language) => language.pick("\nHint: ", "\n提示："),
        }
    }
}

/// A fact, or a value that can stand in its sentence.
pub(crate) trait Worded {
    fn words(&self, surface: Surface) -> String;
}

macro_rules! worded_as_displayed {
    ($($type:ty),*) => {$(
        impl Worded for $type {
            fn words(&self, _: Surface) -> String {
                self.to_string()
            }
        }
    )*};
}
worded_as_displayed!(String, i32, u32, u64, usize);

/// The words for a surface. Placeholders are the variables in scope.
macro_rules! say {
    ($surface:ident, $(terminal $terminal:literal)? $english:literal $chinese:literal) => {{
        const _: () = crate::wording::check_page_words($english, $chinese);
        match $surface {
            $(Surface::Terminal => std::fmt::format(format_args!($terminal)),)?
            _ if $surface.is_chinese() => std::fmt::format(format_args!($chinese)),
            _ => std::fmt::format(format_args!($english)),
        }
    }};
}

/// Defines an enum of facts together with their words. The README shows the form of an entry.
macro_rules! facts {
    (
        $(#[$about:meta])*
        pub enum $area:ident;
        $(
            $name:ident $({ $($field:ident: $type:ty),* })?
            $(terminal $terminal:literal)? $english:literal $chinese:literal
            $(hint $(terminal $terminal_hint:literal)? $english_hint:literal $chinese_hint:literal)?;
        )*
    ) => {
        $(#[$about])*
        #[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "a field is explained by its place in the sentence")]
        pub enum $area {$(
            #[doc = concat!("```text\n", $english, "\n```")]
            $name $({ $($field: $type),* })?,
        )*}

        impl Worded for $area {
            fn words(&self, surface: Surface) -> String {
                match self {$(
                    Self::$name $({ $($field),* })? => {
                        $($(let $field = $field.words(surface);)*)?
                        [
                            say!(surface, $(terminal $terminal)? $english $chinese),
                            $(say!(surface, $(terminal $terminal_hint)? $english_hint $chinese_hint),)?
                        ]
                        .join(surface.before_hint())
                    }
                )*}
            }
        }
    };
}

/// Runs in the compiler, on every pair of sentences that a page can show.
pub(crate) const fn check_page_words(english: &str, chinese: &str) {
    let has_words = count(english, " ") > 0;
    assert!(!has_words || !chinese.is_ascii(), "the Chinese is missing");
    assert!(
        count(english, "{") == count(chinese, "{"),
        "the Chinese has other placeholders than the English"
    );
    assert!(
        !names_flag(english) && !names_flag(chinese),
        "a page has no flags: name its field, and put the flag after `terminal`"
    );
    assert!(
        count(english, "`dshx ") == 0 || count(english, "terminal") > 0,
        "a page runs no commands: name its button, or say that this one is for a terminal"
    );
}

const fn count(text: &str, part: &str) -> usize {
    let (text, part) = (text.as_bytes(), part.as_bytes());
    let (mut start, mut found) = (0, 0);
    while start + part.len() <= text.len() {
        let mut matched = 0;
        while matched < part.len() && text[start + matched] == part[matched] {
            matched += 1;
        }
        found += (matched == part.len()) as usize;
        start += 1;
    }
    found
}

const fn names_flag(text: &str) -> bool {
    let mut rest = text.as_bytes();
    while let [_, after @ ..] = rest {
        if let [b'-', b'-', b'a'..=b'z' | b'{', ..] = rest {
            return true;
        }
        rest = after;
    }
    false
}

#[cfg(test)]
mod tests {
    use super::check_page_words;

    #[test]
    fn words_that_a_page_cannot_show_are_refused() {
        let is_refused = |en, zh| std::panic::catch_unwind(|| check_page_words(en, zh)).is_err();

        assert!(!is_refused(
            "apply {it} with `git apply --3way`",
            "应用 {it}"
        ));
        assert!(!is_refused("run `dshx doctor` in a terminal", "在终端运行"));
        assert!(is_refused("it failed", "it failed"));
        assert!(is_refused("{it} failed", "失败"));
        assert!(is_refused("raise --timeout", "请调高时限"));
        assert!(is_refused("raise the limit", "请调高 --timeout"));
        assert!(is_refused("run `dshx undo`", "请撤销"));
    }
}
