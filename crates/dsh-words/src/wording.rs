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
        !(names_setting(english) || names_setting(chinese)) || count(english, "`dshx config ") > 0,
        "a page has no settings keys: name the field, or else the command that sets it"
    );
    assert!(
        count(english, "`dshx ") == 0 || count(english, "terminal") > 0,
        "a page runs no commands: name its button, or say that this one is for a terminal"
    );
}

const fn count(text: &str, part: &str) -> usize {
    let (mut rest, mut found) = (text.as_bytes(), 0);
    while let [_, after @ ..] = rest {
        found += strip_prefix(rest, part).is_some() as usize;
        rest = after;
    }
    found
}

const fn strip_prefix<'a>(mut text: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let mut prefix = prefix.as_bytes();
    while let [wanted, more @ ..] = prefix {
        match text {
            [first, rest @ ..] if *first == *wanted => (text, prefix) = (rest, more),
            _ => return None,
        }
    }
    Some(text)
}

const fn names_setting(text: &str) -> bool {
    let mut rest = text.as_bytes();
    while let [_, after @ ..] = rest {
        let mut sections: &[&str] = &[
            "advisor.",
            "compare.",
            "consult.",
            "mcp.",
            "prices.",
            "programs.",
        ];
        while let [section, others @ ..] = sections {
            if let Some([b'a'..=b'z' | b'{', ..]) = strip_prefix(rest, section) {
                return true;
            }
            sections = others;
        }
        rest = after;
    }
    false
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
        assert!(is_refused("raise consult.timeout", "请调高时限"));
        assert!(!is_refused("ask the advisor. It knows", "请询问顾问"));
        assert!(!is_refused(
            "run `dshx config set consult.sandbox false` in a terminal",
            "在终端运行"
        ));
    }
}
