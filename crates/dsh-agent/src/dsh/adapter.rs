//! The names by which DSH is driven from outside. `plugins/adapter.mjs` holds all that is used
//! of it from inside.

/// Methods of the `sdk` server.
pub(super) mod method {
    pub const INITIALIZE: &str = "initialize";
    /// Asked for its side effect: it creates the session, and so sets it up, without a prompt.
    pub const OPEN: &str = "session/working-directory/get";
    /// Opens a stored session, in place of [`OPEN`].
    pub const RESUME: &str = "session/resume";
    pub const SET_FOLDER: &str = "session/working-directory/set";
    pub const PROMPT: &str = "session/prompt";
    /// Answers once the agent and its subagents are all idle; the first `idle` can come earlier.
    pub const WAIT: &str = "session/wait";
    pub const SHUTDOWN: &str = "shutdown";
}

/// Packages that a profile is made of.
pub(super) mod bundle {
    pub const BASE: &str = "@deepseek-ai/dsh-base";
    pub const SDK: &str = "@deepseek-ai/dsh-sdk-app";
    pub const WEB: &str = "@deepseek-ai/dsh-web-app";
    /// How the names of model adapters start.
    pub const ADAPTERS: &str = "@deepseek-ai/dsh-llm-";
}

/// Files and folders of a home.
pub(super) mod file {
    pub const PATCH: &str = "cordis.patch.yml";
    pub const CREDENTIALS: &str = ".credentials.yaml";
    pub const SESSIONS: &str = "sessions";
    /// The images that logs refer to.
    pub const ATTACHMENTS: &str = "attachments";
    pub const LOGS: [&str; 2] = [SESSIONS, ATTACHMENTS];
    pub const WEB_PROFILE: &str = "profiles/web";
    pub const DESKTOP_PROFILE: &str = "profiles/desktop";
}

/// The record of the credentials file with which Web knows its user's browser.
pub(super) const BROWSER_RECORD: &str = "client-connection/browser-session";
/// Names the folder into which PyPI's build of DSH unpacks its native modules.
pub(crate) const UNPACK_VARIABLE: &str = "PKG_NATIVE_CACHE_PATH";

/// Rows of a profile, and the patches of them.
pub(super) mod row {
    use serde_json::{Value, json};

    pub const PROVIDERS: &str = "llm-pi-ai";
    pub const OFFICIAL_PROVIDER: &str = "llm-deepseek";
    pub const LOGS: &str = "session-persistence-jsonl";
    pub const CREDENTIALS: &str = "credentials";
    const SERVER: &str = "sdk-jsonrpc-server";

    /// How the ids of the rows start that say how models are reached, and what may be sent or kept.
    pub const OF_MODELS: [&str; 11] = [
        "agent-default-model",
        "credentials",
        "deepseek-",
        "llm-",
        "otel",
        "plugin-package-inventory-",
        "session-log-deepseek",
        "session-persistence-",
        "session-telemetry-",
        "web-deepseek-",
        "web-search-",
    ];
    /// A title costs a model request, and reloading serves nobody in one run.
    pub const NEEDLESS: [&str; 2] = ["session-title-llm", "hmr"];
    /// Through these a repository would instruct a read-only agent.
    pub const OF_REPOSITORY: [&str; 3] = ["agent-instructions", "skill-filesystem", "tool-skill"];
    /// Tools that later `sdk` profiles have for a person at a desktop.
    pub const ATTENDED: [&str; 4] = ["tool-ask-user", "tool-schedule", "present", "tool-cordis"];
    /// These would take the closed input of an inventory as the signal to exit.
    pub const OF_INPUT: [&str; 2] = [SERVER, "sdk-app-startup"];

    pub fn off(id: &str) -> Value {
        json!({ "id": id, "disabled": true })
    }

    pub fn helper(file: &str) -> Value {
        json!({ "insert": [{ "id": "dshx-helper", "name": format!("./{file}") }] })
    }

    /// No task is taken unless the helper has loaded.
    pub fn server_after_helper() -> Value {
        json!({ "id": SERVER, "inject": ["loader", "dshxUnattended"] })
    }

    /// The `sdk` server within the Web profile, which keeps quiet on a free port.
    pub fn server_in_web() -> [Value; 3] {
        let server = json!({ "id": SERVER, "name": "@deepseek-ai/dsh-sdk-jsonrpc-server", "inject": ["loader"] });
        [
            json!({ "id": "webserver", "config": { "host": "127.0.0.1", "port": 0 } }),
            json!({ "id": "web-runtime", "config": { "openBrowser": false, "printUrl": false, "surfaceContext": false } }),
            json!({ "insert": [server] }),
        ]
    }
}

/// Codes with which a turn ends when a request reached the provider and failed there. Every
/// `HTTP_` code is one too.
pub(super) const PROVIDER_ERRORS: [&str; 8] = [
    "CONTENT_REFUSED",
    "EMPTY_RESPONSE",
    "INVALID_REQUEST",
    "INVALID_RESPONSE",
    "MALFORMED_RESPONSE",
    "PI_AI_ERROR",
    "SERVER",
    "STREAM_CLOSED",
];
