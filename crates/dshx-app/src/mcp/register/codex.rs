//! `codex mcp add` can set neither the variables nor the time-out, so its file is edited in place.

use std::path::Path;
use std::{fs, io};

use dsh_agent::Environment;
use dsh_evidence::store::write_atomically;
use dsh_words::Message;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, value};

use super::{ARGUMENTS, NAME, cannot_use, invalid, read, require_ours};

const SERVERS: &str = "mcp_servers";
const BOM: &str = "\u{feff}";
const TIMEOUTS: [(&str, i64); 2] = [("startup_timeout_sec", 30), ("tool_timeout_sec", 600)];
/// Codex gives a server only `HOME`, `PATH` and the like. Besides the keys, these say where agents,
/// their providers and the project's tools are.
const VARIABLES: &str = "\
    DSH_HOME CODEX_HOME CLAUDE_CONFIG_DIR QWEN_HOME GEMINI_CLI_HOME DSH_TELEMETRY_DISABLED \
    DEEPSEEK_API_KEY DEEPSEEK_BASE_URL ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_BASE_URL \
    CLAUDE_CODE_OAUTH_TOKEN CODEX_API_KEY OPENAI_API_KEY OPENAI_BASE_URL OPENAI_MODEL GEMINI_API_KEY \
    HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy SSL_CERT_FILE NODE_EXTRA_CA_CERTS \
    XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME XDG_RUNTIME_DIR \
    VIRTUAL_ENV CONDA_PREFIX CARGO_HOME RUSTUP_HOME GOPATH JAVA_HOME";
/// Variables that begin so are passed on if they are set now.
const FAMILIES: [&str; 7] = [
    "ANTHROPIC_",
    "AWS_",
    "CLAUDE_CODE_USE_",
    "CLAUDE_CODE_DISABLE_",
    "DISABLE_",
    "GOOGLE_",
    "OPENCODE_",
];

/// Makes the entry start `program`, or with `None` removes it. Returns whether anything changed.
pub(super) fn change(
    file: &Path,
    program: Option<&str>,
    environment: &Environment,
) -> Result<bool, Message> {
    let old = read(file)?;
    let new = edit(file, &old, program, environment)?;
    if new != old {
        write(file, &new).map_err(|error| cannot_use(file, &error))?;
    }
    Ok(new != old)
}

fn edit(
    file: &Path,
    text: &str,
    program: Option<&str>,
    environment: &Environment,
) -> Result<String, Message> {
    let body = text.trim_start_matches(BOM);
    // The error's own text would quote the line, which may hold a key.
    let parse = |body: &str| {
        body.parse::<DocumentMut>().map_err(|error| {
            let before = error
                .span()
                .and_then(|span| body.get(..span.start))
                .unwrap_or_default();
            invalid(
                file,
                &format!(
                    "line {}: {}",
                    before.matches('\n').count() + 1,
                    error.message()
                ),
            )
        })
    };
    let mut document = parse(body)?;
    let before = document.to_string();
    let variables = variables(&document, environment);
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let servers = document
        .entry(SERVERS)
        .or_insert(implicit.into())
        .as_table_like_mut();
    let servers = servers.ok_or_else(|| invalid(file, &format!("`{SERVERS}` is not a table")))?;
    let ours = servers
        .get(NAME)
        .map(|entry| require_ours(file, strings(entry.get("args"))));
    let start = ours.transpose()?;
    if let Some(program) = program {
        if start.is_none() {
            servers.insert(NAME, Table::new().into());
        }
        if let Some(entry) = servers.get_mut(NAME).and_then(Item::as_table_like_mut) {
            fill(entry, program, start, variables);
        }
    } else {
        servers.remove(NAME);
    }

    let mut edited = document.to_string();
    if edited == before {
        return Ok(text.into());
    }
    if body.contains("\r\n") {
        edited = edited.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    parse(&edited)?;
    Ok(text[..text.len() - body.len()].to_owned() + &edited)
}

fn strings(list: Option<&Item>) -> impl Iterator<Item = Option<&str>> {
    list.and_then(Item::as_array)
        .into_iter()
        .flatten()
        .map(|it| it.as_str())
}

/// `start` is where our arguments begin in an entry that was there.
fn fill(entry: &mut dyn TableLike, program: &str, start: Option<usize>, variables: Vec<String>) {
    if entry.get("command").and_then(Item::as_str) != Some(program) {
        entry.insert("command", value(program));
    }
    if start != Some(0) {
        let arguments: Array = match start {
            Some(start) => strings(entry.get("args")).skip(start).flatten().collect(),
            None => ARGUMENTS.into_iter().collect(),
        };
        entry.insert("args", value(arguments));
    }
    for (name, seconds) in TIMEOUTS {
        if !entry.contains_key(name) {
            entry.insert(name, value(seconds));
        }
    }
    let mut listed = entry
        .get("env_vars")
        .and_then(Item::as_array)
        .cloned()
        .unwrap_or_default();
    let count = listed.len();
    for name in variables {
        if !listed.iter().any(|known| known.as_str() == Some(&name)) {
            listed.push(name);
        }
    }
    if listed.len() > count {
        entry.insert("env_vars", value(listed));
    }
}

/// Names only: no key is written to the file.
fn variables(document: &DocumentMut, environment: &Environment) -> Vec<String> {
    let providers = document
        .get("model_providers")
        .and_then(Item::as_table_like);
    let providers = providers.into_iter().flat_map(TableLike::iter);
    let of_codex = providers.filter_map(|(_, provider)| provider.get("env_key")?.as_str());
    let set = environment.iter().filter_map(|(name, _)| name.to_str());
    let set = set.filter(|name| FAMILIES.iter().any(|start| name.starts_with(start)));
    let names = VARIABLES.split_whitespace().chain(of_codex).chain(set);
    names
        .map(str::to_owned)
        .chain(environment.key_names())
        .collect()
}

fn write(file: &Path, text: &str) -> io::Result<()> {
    // It is often a link into the user's dotfiles.
    let real = dunce::canonicalize(file).unwrap_or(file.into());
    if text.is_empty() && !file.is_symlink() {
        return fs::remove_file(file);
    }
    let permissions = fs::metadata(&real).map(|found| found.permissions());
    if permissions.as_ref().is_ok_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    write_atomically(&real, text.as_bytes())?;
    permissions.map_or(Ok(()), |permissions| {
        fs::set_permissions(&real, permissions)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, program: Option<&str>) -> Result<String, Message> {
        let environment = [("MY_API_KEY", "dummy-secret")].into_iter().collect();
        edit("config.toml".as_ref(), text, program, &environment)
    }

    #[test]
    fn removing_gives_back_the_users_file_byte_for_byte() {
        for text in [
            "",
            "# only a comment\n",
            "model = 'x'   # mine\n\n[mcp_servers.other]\ncommand = 'o'\n\n# last\n[tui]\na = 1\n# end\n",
            "\u{feff}model = 'x'\r\n\r\n[mcp_servers]\r\nother = { command = 'o' }\r\n",
            "mcp_servers.other.command = 'o'\n",
        ] {
            let installed = edited(text, Some(r"C:\a b\dshx")).unwrap();

            let document: DocumentMut = installed.trim_start_matches(BOM).parse().unwrap();
            assert_eq!(
                document[SERVERS][NAME]["command"].as_str(),
                Some(r"C:\a b\dshx")
            );
            assert!(installed.contains("MY_API_KEY") && !installed.contains("dummy-secret"));
            assert_eq!(edited(&installed, Some(r"C:\a b\dshx")).unwrap(), installed);
            assert_eq!(edited(&installed, None).unwrap(), text);
            assert_eq!(edited(text, None).unwrap(), text);
        }
        let inline = edited("mcp_servers = { other = { command = 'o' } }", Some("dshx")).unwrap();
        assert!(inline.contains("other") && inline.contains("tool_timeout_sec"));
    }

    #[test]
    fn what_the_user_added_stays_and_what_is_not_ours_is_refused() {
        let own = "[mcp_servers.dshx]\ncommand = 'npx'\nargs = ['dshx', 'mcp', 'serve', '--project', 'p']\n\
                   tool_timeout_sec = 9000 # slow\nenv_vars = ['MINE']\n";
        let updated = edited(own, Some("/bin/dshx")).unwrap();
        for kept in [
            r#"["mcp", "serve", "--project", "p"]"#,
            "9000 # slow",
            "['MINE', \"DSH_HOME\"",
        ] {
            assert!(updated.contains(kept), "{updated}");
        }

        for text in [
            "[mcp_servers.dshx]\nurl = 'u'",
            "mcp_servers = 1",
            "a = 1\nkey = 'dummy-secret",
        ] {
            for program in [Some("dshx"), None] {
                assert!(!edited(text, program).unwrap_err().contains("dummy-secret"));
            }
        }
    }
}
