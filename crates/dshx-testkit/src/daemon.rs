//! A listening socket, such as a sandbox must hide.

use std::os::unix::net::UnixListener;
use std::path::Path;
use std::time::Duration;

/// Listens until it is dropped.
pub struct Daemon(Option<UnixListener>);

impl Daemon {
    /// Listens at `socket`.
    pub fn at(socket: &Path) -> Self {
        Self(Some(UnixListener::bind(socket).expect("a free path")))
    }
}

/// Another test's sandbox may just have listed the socket, and then needs its file to start.
impl Drop for Daemon {
    fn drop(&mut self) {
        self.0.take();
        std::thread::sleep(Duration::from_secs(2));
    }
}
