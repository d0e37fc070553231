//! Progress on stderr, and small pages of single commands. `dsh-report` renders the records.

pub mod consult;
pub mod estimate;
pub mod init;
mod live;
pub mod suite;
pub mod trial;

use dsh_report::Language;
use dsh_report::terminal::Terminal;

pub use live::{follow, follow_recheck};

pub const SPEC_HELP: &str = "A SPEC is one of:
  PROVIDER/MODEL[@EFFORT]     DSH on that route (`dshx doctor` lists yours)
  preset:NAME, plugin:PACKAGE, patch:FILE, set:KEY=VALUE
                              DSH on --model, varied in that one way
  claude[:MODEL][@EFFORT], codex[:MODEL][@EFFORT]
  opencode[:MODEL], qwen[:MODEL], gemini[:MODEL]
  acp:COMMAND                 any agent that speaks the Agent Client Protocol
  cmd:COMMAND                 a shell command, with the prompt on stdin
  NAME                        [agents.NAME] of your settings, or of the suite";

/// Writes records for stdout.
pub fn renderer() -> Terminal {
    Terminal::of_stdout(Language::default())
}
