//! The file in which a `cmd:` agent may report what it used.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;

use dsh_evidence::{Event, EventKind, Tokens, text};
use dsh_sandbox::Sandbox;
use dsh_words::AcpFact;
use serde::Deserialize;
use serde_json::{Map, Value};
use tempfile::TempDir;

use crate::vendor::real;
use crate::{EventSink, Finished};

const VARIABLE: &str = "DSHX_USAGE_FILE";
const LARGEST: u64 = 4 << 20;

/// What one model request used, or a whole run.
#[derive(Deserialize)]
struct Entry {
    model: Option<String>,
    cost_usd: Option<f64>,
    #[serde(alias = "input_tokens")]
    input: Option<u64>,
    #[serde(alias = "cached_tokens", alias = "cache_read_input_tokens")]
    cached: Option<u64>,
    #[serde(alias = "cache_write_tokens", alias = "cache_creation_input_tokens")]
    cache_write: Option<u64>,
    #[serde(alias = "output_tokens")]
    output: Option<u64>,
    #[serde(alias = "reasoning_tokens")]
    reasoning: Option<u64>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

impl Entry {
    /// A count that dshx cannot place. Without it, the sum and its price would be wrong.
    fn unknown_count(&self) -> Option<&String> {
        let counts = self
            .others
            .iter()
            .filter(|(_, value)| value.as_u64() > Some(0));
        counts.map(|(name, _)| name).find(|name| {
            let name = name.to_lowercase();
            (name.contains("token") || name.contains("cache"))
                && !(name.starts_with("total") || name.starts_with("max"))
        })
    }

    fn tokens(&self) -> Tokens {
        Tokens {
            input: self.input,
            cached: self.cached,
            cache_write: self.cache_write,
            output: self.output,
            reasoning: self.reasoning,
        }
    }
}

pub(crate) struct UsageFile(TempDir);

impl UsageFile {
    /// Names a new file to the commands of `sandbox`, and lets them write it.
    pub fn offer(sandbox: &mut Sandbox) -> io::Result<Self> {
        let file = Self(tempfile::Builder::new().prefix("dshx-usage-").tempdir()?);
        sandbox
            .allow_write(file.0.path())
            .set_variable(VARIABLE, Some(file.path().as_os_str()));
        Ok(file)
    }

    fn path(&self) -> PathBuf {
        real(self.0.path()).join("usage.json")
    }

    /// Passes on what the command reported, if anything. Call it once the command has ended.
    pub fn report(&self, finished: &mut Finished, events: &EventSink) {
        let entries = match self.read() {
            Ok(entries) => entries,
            Err(error) => {
                return finished.warn(AcpFact::UsageUnreadable {
                    cause: error.to_string(),
                });
            }
        };
        // A sum of only some costs would be too low.
        let costs: Option<Vec<f64>> = entries.iter().map(|entry| entry.cost_usd).collect();
        let cost_usd = costs.and_then(|costs| costs.into_iter().reduce(|a, b| a + b));
        finished.cost_usd = cost_usd.filter(|usd| usd.is_finite());
        for entry in entries {
            if let Some(model) = &entry.model {
                let model = text::one_line(model, 200);
                events(Event::now(EventKind::Route(model.clone())));
                finished.model = Some(model);
            }
            if entry.tokens().total().is_some() {
                events(Event::now(EventKind::Usage(entry.tokens())));
            }
        }
    }

    fn read(&self) -> io::Result<Vec<Entry>> {
        // A link could lead to a hidden file, and a pipe would never end.
        match fs::symlink_metadata(self.path()) {
            Err(_) => return Ok(Vec::new()),
            Ok(found) if !found.is_file() => {
                return Err(io::Error::other("it is not a plain file"));
            }
            Ok(found) if found.len() > LARGEST => return Err(io::Error::other("it is over 4 MiB")),
            Ok(_) => {}
        }
        let mut bytes = Vec::new();
        File::open(self.path())?
            .take(LARGEST)
            .read_to_end(&mut bytes)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let entries = serde_json::Deserializer::from_str(&text).into_iter();
        let entries: Vec<Entry> = entries.collect::<Result<_, _>>()?;
        for entry in &entries {
            if let Some(name) = entry.unknown_count() {
                return Err(io::Error::other(format!(
                    "`{}` is none of `input`, `cached`, `cache_write`, `output` and `reasoning`",
                    text::one_line(name, 60)
                )));
            }
            if entry.cost_usd.is_some_and(|usd| usd < 0.0) {
                return Err(io::Error::other("`cost_usd` is negative"));
            }
            if entry.cost_usd.is_none() && entry.tokens().total().is_none() {
                return Err(io::Error::other(
                    "an entry has none of `input`, `output` and `cost_usd`",
                ));
            }
        }
        Ok(entries)
    }
}
