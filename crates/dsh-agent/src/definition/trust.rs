//! What an agent from a suite may do. Anyone who can commit to the project may have written it, so
//! it gets what `dshx.toml` gets: it may run commands in the sandbox, and only ask for more.

use std::path::Path;

use dsh_words::{ArmFact, Items, Message};

use super::{Definition, about, reference};
use crate::{NotReady, Spec};

/// An agent's own program runs outside the sandbox and holds the keys. Variables with these words
/// in their names choose what it loads, what it trusts or where it connects.
const STEERING_WORDS: &str = "BASH BEDROCK BIN BUN CA CERT CERTS CMD COMMAND COMSPEC CONFIG CREDENTIALS DIR DSH DSHX DYLD \
    EDITOR ENDPOINT ENV EXEC EXECUTABLE EXPORTER FILE FOUNDRY GCONV GIT GLIBC HEADERS HELPER HOME HOST IFS LD NODE NPM OPENSSL OPTIONS OPTS OTEL \
    PAGER PERL5LIB PERL5OPT PLUGIN PLUGINS PREFIX PROFILE PROXY PS4 ROOT RUBYLIB RUBYOPT SANDBOX SETTINGS SHELL SHELLOPTS SOCKET SSL TEMP TLS \
    TMP TMPDIR URI URL USERPROFILE VERTEX XDG ZDOTDIR";
/// No list of those is whole, so a program that holds keys gets only variables that end in one of these.
const TUNING_WORDS: &str = "CACHING EFFORT LENGTH LEVEL MODEL MS THINKING TOKENS";

impl Definition {
    /// This agent of a suite, cut down to what a suite may decide, and what the user should hear
    /// of that. Its files are read from `folder`, if `may_read` them.
    pub fn from_suite(
        mut self,
        name: &str,
        folder: &Path,
        may_read: &dyn Fn(&Path) -> bool,
    ) -> Result<(Self, Vec<Message>), NotReady> {
        let refuse = |what| Err(NotReady::new(about(name, ArmFact::NotForSuite { what })));
        if matches!(
            self.agent,
            Spec::Plugin(_) | Spec::Patch(_) | Spec::Set { .. }
        ) {
            return refuse(format!("`agent = \"{}\"`", self.agent));
        }
        for (variable, value) in &self.env {
            let is_harmless = !steers(variable) && (self.agent.is_any_program() || tunes(variable));
            if !is_harmless || reference(value).is_some() {
                return refuse(format!("`env.{variable}`"));
            }
        }
        let mut notes = Vec::new();
        let mut paths = std::mem::take(&mut self.allow_read);
        paths.append(&mut self.allow_write);
        if !paths.is_empty() {
            let (name, paths) = (name.to_owned(), Items::of(&paths));
            notes.push(ArmFact::SuiteAsksForPaths { name, paths }.into());
        }
        self.is_keyless = self.agent.is_any_program();
        Ok((self.resolved(name, folder, may_read)?, notes))
    }
}

impl Spec {
    /// It runs a command line of its author's choosing.
    fn is_any_program(&self) -> bool {
        matches!(self, Self::Command(_) | Self::Acp { .. })
    }
}

fn tunes(variable: &str) -> bool {
    let last = variable.rsplit('_').next();
    TUNING_WORDS.split(' ').any(|word| last == Some(word))
}

fn steers(variable: &str) -> bool {
    let name = variable.to_ascii_uppercase();
    let is_steering = |word: &str| STEERING_WORDS.split_whitespace().any(|it| it == word);
    name.ends_with("PATH")
        || name.ends_with("_BASE")
        || name.starts_with("PYTHON")
        || name.split('_').any(is_steering)
}
