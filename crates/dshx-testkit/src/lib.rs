//! Support for tests that run real git, DSH, Claude Code and Codex. Only the model is scripted.
//!
//! Helpers panic when they cannot do their job, which fails the test that called them.
//!
//! ```
//! use dshx_testkit::{ScriptedModel, TestHome, TestRepo};
//!
//! let repo = TestRepo::with_files([("a.txt", "one\n")]);
//! let model = ScriptedModel::start(serde_json::json!({ "m1": [{ "text": "Done." }] }));
//! let home = TestHome::with_model(&model);
//!
//! // Programs started like this know the route `scripted/m1` and nothing of the real user.
//! let status = home.command("git").arg("status").current_dir(repo.path()).output().unwrap();
//! assert!(status.status.success());
//! ```

#[cfg(unix)]
mod daemon;
#[cfg(unix)]
pub mod faults;
mod folders;
pub mod history;
mod home;
mod model;
#[cfg(unix)]
pub mod newer;
mod repo;
mod running;
mod scenarios;
pub mod tools;
mod wait;
#[cfg(unix)]
pub mod web;

#[cfg(unix)]
pub use daemon::Daemon;
pub use folders::{checkout, scratch, shared};
pub use home::{DUMMY_KEY, KEY_VARIABLE, PROVIDER, TestHome, save_routes};
pub use model::{Request, ScriptedModel};
pub use repo::TestRepo;
pub use running::{Running, signal};
pub use scenarios::Scenarios;
pub use tempfile::TempDir;
pub use wait::{is_running, processes_in, wait_until};
