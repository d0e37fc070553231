//! What Node's test runners need beside `node_modules`.

use std::fs;
use std::path::Path;

/// From this version on, nyc and tap no longer make a folder in `HOME` on every run.
const LEAVES_HOME_ALONE: u32 = 15;

/// Whether the package in `folder` has a runner that fails where it cannot write to `HOME`.
pub(super) fn writes_to_home(folder: &Path) -> bool {
    let bytes = fs::read(folder.join("package.json")).unwrap_or_default();
    let package: serde_json::Value =
        serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).unwrap_or_default();
    let major = |name| {
        let range = package["devDependencies"][name].as_str()?;
        let mut numbers = range.split(|c: char| !c.is_ascii_digit());
        numbers.find_map(|number| number.parse::<u32>().ok())
    };
    let mut versions = ["nyc", "tap"].into_iter().filter_map(major);
    versions.any(|major| major < LEAVES_HOME_ALONE)
}
