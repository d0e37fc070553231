//! The same demo in the browser: DSH Web with the plugin installed.

use std::fs;

use anyhow::Result;
use dshx_testkit::checkout;
use serde_json::json;

use super::{Demo, git};
use crate::shell::Run;
use crate::{system, tools};

const FOLDER: &str = "target/demo-web";
/// On its first start DSH Web opens this folder of its documents, in place of asking for one.
const PROJECT: &str = "deepseek-harness/default-workspace";

/// Starts over, and serves until Ctrl-C. `args` go to DSH.
pub fn serve(args: &[String]) -> Result<()> {
    tools::install_npm_packages()?;
    let folder = checkout().join(FOLDER);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let demo = Demo::open_at(FOLDER, PROJECT)?;
    fs::write(demo.project.join("dshx.toml"), "check = \"npm test\"\n")?;
    git(&demo.project).args(["add", "dshx.toml"]).read()?;
    git(&demo.project)
        .args(["commit", "--quiet", "--message", "Name the check"])
        .read()?;
    let patch = folder.join("workspace.yml");
    let row = json!({ "id": "workspace-controller", "config": { "documentsDirectory": folder } });
    fs::write(&patch, json!([row]).to_string())?;
    demo.dshx(["plugin", "install"]).read()?;

    if !system::sandbox_works() {
        eprintln!(
            "\nThe sandbox needs bubblewrap on Linux (`apt install bubblewrap`); without it, comparisons are refused."
        );
    }
    eprintln!(
        "\nThis is real DSH Web, but the three models are SCRIPTED and no key is used.\n\
         Switch on \"Comparison test\", add the third model under \"Set up\", and send: Fix the checkout total\n\
         Ctrl-C ends the demo."
    );
    demo.dshx(["plugin", "web", "--patch"])
        .arg(patch)
        .args(args)
        .run()
}
