use anyhow::Result;
use dsh_evidence::settings::Change;
use dshx_app::Settings;
use serde_json::Value;

use crate::context::Context;
use crate::exit::Exit;
use crate::terminal;

/// Read and change the settings that the CLI and the plugin share
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print one setting, a section, or all
    Get {
        /// A dotted key, such as compare.timeout
        key: Option<String>,
    },
    /// Change a setting
    Set {
        /// A dotted key, such as prices.local/m1.input
        key: String,
        /// The new value; separate the items of a list with commas
        #[arg(allow_negative_numbers = true)]
        value: String,
    },
    /// Return a setting to its default
    Unset {
        /// A dotted key
        key: String,
    },
    /// Take over the settings of a plugin that dshx replaces
    Import(super::import::Args),
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let file = Settings::file(&context.home);
    let (key, change) = match args.action {
        Action::Get { key } => {
            let key = key.unwrap_or_default();
            let value = file.get(&key)?;
            context.emit(&value, || {
                if value.is_object() {
                    lines(&key, &value)
                } else {
                    plain(&value)
                }
            })?;
            return Ok(Exit::Done);
        }
        Action::Import(args) => return super::import::run(context, args),
        Action::Set { key, value } => (key, Change::Text(value)),
        Action::Unset { key } => (key, Change::Unset),
    };
    let settings = file.update(&[(key.clone(), change)])?;
    settings.warnings().iter().for_each(terminal::warn);
    // A stray key that was just unset has no value to show.
    let value = file.get(&key).unwrap_or_default();
    context.emit(&value, || lines(&key, &value))?;
    Ok(Exit::Done)
}

/// A value as `config set` takes it.
fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items)
            if items
                .iter()
                .all(|item| item.as_str().is_some_and(|text| !text.contains(','))) =>
        {
            items.iter().map(plain).collect::<Vec<_>>().join(",")
        }
        other => other.to_string(),
    }
}

fn lines(key: &str, value: &Value) -> String {
    let Value::Object(fields) = value else {
        return format!("{key} = {}\n", plain(value));
    };
    let dot = if key.is_empty() { "" } else { "." };
    fields
        .iter()
        .map(|(name, field)| lines(&format!("{key}{dot}{name}"), field))
        .collect()
}
