//! What the user chose for all DSH agents.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Environment, NotReady, Route};

/// Unpacks the dshx plugin into a folder, for the key and value of a `set:` agent.
pub(crate) type Bundle = Arc<dyn Fn(&Path, &str, &str) -> Result<PathBuf, NotReady> + Send + Sync>;

pub(crate) struct Options {
    /// The executable, unless it is to be found on `PATH`.
    pub program: Option<PathBuf>,
    pub environment: Environment,
    /// The route of the agents whose spec names none.
    pub model: Option<Route>,
    pub bundle: Option<Bundle>,
}
