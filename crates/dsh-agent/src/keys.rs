//! The user's model keys: to keep them from checks, and to mask them in what is shown.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use crate::{Environment, yaml};

/// Model credentials whose names do not end in `API_KEY`.
const KNOWN_NAMES: [&str; 11] = [
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_CUSTOM_HEADERS",
    "ANTHROPIC_OAUTH_TOKEN",
    "AWS_BEARER_TOKEN_BEDROCK",
    "AZURE_OPENAI_KEY",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "CODEX_ACCESS_TOKEN",
    "COPILOT_GITHUB_TOKEN",
    "DEEPSEEK_KEY",
    "HF_TOKEN",
    "OPENAI_KEY",
];
/// Inside DSH, the plugin lists in it the variables that DSH took from `.env` files.
const LOADED_VARIABLE: &str = "DSHX_FROM_DOTENV";
/// Shorter values are placeholders for keyless servers, such as `none`, and occur everywhere.
const SHORTEST_SECRET: usize = 8;

#[derive(Default)]
pub(crate) struct Keys {
    /// The variables that the user's providers name.
    names: BTreeSet<String>,
    values: BTreeSet<String>,
}

impl Keys {
    /// Reads the environment and the DSH home. A file that DSH could not read either adds nothing.
    pub fn of(environment: &Environment) -> Self {
        let mut keys = Self::default();
        if let Some(home) = environment.dsh_home() {
            for file in settings_files(&home) {
                keys.read_settings(&file);
            }
            keys.read_credentials(&home.join(".credentials.yaml"));
            keys.read_dotenv(&home.join(".env"));
        }
        for (name, value) in environment.iter() {
            if keys.is_name(name) {
                keys.add(&value.to_string_lossy());
            }
        }
        keys
    }

    pub fn into_values(self) -> Vec<String> {
        self.values.into_iter().collect()
    }

    pub fn into_names(mut self, environment: &Environment) -> Vec<String> {
        let set = environment.iter().filter(|(name, _)| self.is_name(name));
        let set: Vec<_> = set.filter_map(|(name, _)| name.to_str()).collect();
        self.names.extend(set.into_iter().map(str::to_owned));
        self.names.into_iter().collect()
    }

    /// Removes the keys, any copy of one under another name, and all that came from a `.env`.
    pub fn remove_from(&self, environment: &mut Environment) {
        let loaded = environment.get(LOADED_VARIABLE).unwrap_or_default();
        let loaded = loaded.to_string_lossy().into_owned();
        for name in loaded.split_whitespace() {
            environment.remove(name);
        }
        environment.retain(|name, value| {
            !self.is_name(name) && !self.values.contains(value.to_string_lossy().trim())
        });
    }

    fn is_name(&self, name: &OsStr) -> bool {
        let name = name.to_string_lossy().to_ascii_uppercase();
        name.ends_with("API_KEY")
            || name.ends_with("APIKEY")
            || KNOWN_NAMES.contains(&name.as_str())
            || self.names.contains(&name)
    }

    fn add(&mut self, value: &str) {
        let value = value.trim().trim_start_matches("Bearer ");
        if value.len() >= SHORTEST_SECRET {
            self.values.insert(value.into());
        }
    }

    fn read_settings(&mut self, file: &Path) {
        yaml::strings(
            "",
            &yaml::read(file).unwrap_or_default(),
            &mut |key, text| match key.to_ascii_lowercase().replace('-', "").as_str() {
                "apikeyenv" => drop(self.names.insert(text.to_ascii_uppercase())),
                "apikey" | "xapikey" | "authorization" => match text.split_once("process.env.") {
                    Some((_, rest)) => {
                        let name = rest
                            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                            .next();
                        self.names.extend(name.map(str::to_ascii_uppercase));
                    }
                    None => self.add(text),
                },
                _ => {}
            },
        );
    }

    fn read_credentials(&mut self, file: &Path) {
        let credentials = yaml::read(file).unwrap_or_default();
        yaml::strings("", &credentials["refs"], &mut |name, value| {
            self.names.insert(name.to_ascii_uppercase());
            self.add(value);
        });
        // A sign-in's record also holds what is no secret, such as its kind and an account name.
        yaml::strings("", &credentials["records"], &mut |field, value| {
            let field = field.to_ascii_lowercase();
            if ["key", "token", "secret", "access", "refresh"]
                .iter()
                .any(|word| field.ends_with(word))
            {
                self.add(value);
            }
        });
    }

    fn read_dotenv(&mut self, file: &Path) {
        for (name, value) in dotenv(file) {
            if self.is_name(name.as_ref()) {
                self.add(&value);
            }
        }
    }
}

/// The names in a `.env` file, each with the first word of its value.
pub(crate) fn dotenv(file: &Path) -> Vec<(String, String)> {
    let bytes = fs::read(file).unwrap_or_default();
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let entry = |line: &str| {
        let (name, value) = line.split_once('=')?;
        let name = name.trim().trim_start_matches("export ").trim_start();
        let value = value.split_whitespace().next().unwrap_or_default();
        Some((name.into(), value.trim_matches(['"', '\'']).into()))
    };
    text.lines().filter_map(entry).collect()
}

fn settings_files(home: &Path) -> Vec<PathBuf> {
    let profiles = fs::read_dir(home.join("profiles"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let patches = profiles
        .chain([home.into()])
        .map(|folder| folder.join("cordis.patch.yml"));
    patches.chain([home.join("settings.yaml")]).collect()
}
