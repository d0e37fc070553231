//! The scripted model as a program, for trying things by hand and for tests in other languages.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Parser;
use dshx_testkit::{ScriptedModel, save_routes};

/// Play a script as a model on loopback. Prints the base URL, then serves until it is ended.
#[derive(Parser)]
struct Args {
    /// The script, as JSON
    script: PathBuf,
    /// The port; by default a free one
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// Append every request to this file, one JSON object a line
    #[arg(long)]
    log: Option<PathBuf>,
    /// Save the script's models as routes `scripted/MODEL` in this scratch DSH home, replacing its settings
    #[arg(long)]
    dsh_home: Option<PathBuf>,
}

fn main() -> io::Result<()> {
    let args = Args::parse();
    let model =
        ScriptedModel::start_on(args.port, serde_json::from_slice(&fs::read(args.script)?)?)?;
    if let Some(home) = args.dsh_home {
        save_routes(&home, model.url(), &model.models());
    }
    let mut log = args
        .log
        .map(|path| File::options().create(true).append(true).open(path))
        .transpose()?;
    println!("{}", model.url());
    for index in 0.. {
        let request = model.nth_request(index);
        if let Some(log) = &mut log {
            log.write_all((serde_json::to_string(&request)? + "\n").as_bytes())?;
        }
    }
    Ok(())
}
