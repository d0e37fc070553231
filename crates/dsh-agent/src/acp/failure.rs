//! What an agent's errors say about a run: could it not work, or did it fall short?

use dsh_evidence::record::{Failure, FailureKind};
use dsh_evidence::text::unmasked_ends;
use dsh_words::{AcpFact, FailureFact, Message};
use serde_json::Value;

use super::known::Traits;
use crate::vendor::text;

const AUTH_REQUIRED: i64 = -32_000;
const LONGEST_DETAIL: usize = 64 << 10;

/// Words an agent's failures.
#[derive(Clone, Copy)]
pub(super) struct Failures(pub Option<&'static Traits>);

impl Failures {
    pub fn name(self) -> String {
        self.0.map_or("the agent", |it| it.title).into()
    }

    /// The failure that a JSON-RPC error amounts to; `otherwise` if it names no known cause.
    pub fn of_error(self, error: &Value, otherwise: FailureKind) -> Failure {
        let (code, data) = (error["code"].as_i64().unwrap_or(0), &error["data"]);
        let parts = [
            error,
            &error["message"],
            data,
            &data["details"],
            &data["message"],
        ];
        let parts: Vec<_> = parts.into_iter().filter_map(Value::as_str).collect();
        let detail = unmasked_ends(
            parts.join(": ").trim().trim_end_matches('.'),
            LONGEST_DETAIL,
        );
        // Some put the HTTP status in the code, and others their own name for the error in the data.
        let kind = kind_of(&format!("{code} {detail} {}", text(&data["errorName"])));
        let is_auth = code == AUTH_REQUIRED && detail.to_lowercase().contains("auth");
        let kind = kind.or(is_auth.then_some(FailureKind::Auth));
        self.of_kind(kind.unwrap_or(otherwise), detail)
    }

    fn of_kind(self, kind: FailureKind, detail: String) -> Failure {
        let name = self.name();
        let fact: Message = match kind {
            FailureKind::Auth => FailureFact::NotLoggedIn {
                name,
                detail,
                login: match self.0.map(|it| it.login.into()) {
                    Some(command) => AcpFact::LogInWith { command }.into(),
                    None => AcpFact::LogInOrAllow.into(),
                },
            }
            .into(),
            FailureKind::UnknownModel => FailureFact::NoSuchModel { name, detail }.into(),
            FailureKind::RateLimit => FailureFact::UsageLimit { name, detail }.into(),
            FailureKind::Overloaded => FailureFact::ModelOverloaded { name, detail }.into(),
            FailureKind::Limit => AcpFact::OutOfRoom { name, detail }.into(),
            FailureKind::Start => AcpFact::NoSession { name, detail }.into(),
            _ => AcpFact::NoAnswer { name, detail }.into(),
        };
        Failure::new(kind, fact)
    }

    /// The failure, if any, of a turn that the agent ended for this reason.
    pub fn of_stop(self, reason: &str) -> Option<Failure> {
        match reason {
            "end_turn" | "" => None,
            "max_tokens" | "max_turn_requests" => {
                Some(self.of_kind(FailureKind::Limit, reason.into()))
            }
            _ => {
                let (name, reason) = (self.name(), unmasked_ends(reason, LONGEST_DETAIL));
                let fact = AcpFact::GaveUp { name, reason };
                Some(Failure::new(FailureKind::Agent, fact))
            }
        }
    }
}

/// The protocol has no codes for a provider's errors, so its words are all there is.
fn kind_of(message: &str) -> Option<FailureKind> {
    let lower = message.to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    let has_status = |statuses: &[&str]| {
        let mut words = lower.split(|c: char| !c.is_alphanumeric());
        words.any(|word| statuses.contains(&word))
    };
    let no_login = [
        "unauthorized",
        "authenticat",
        "autherror",
        "api key",
        "api-key",
        "logged in",
        "credential",
    ];
    let no_room = [
        "context window",
        "context length",
        "context_length",
        "contextoverflow",
        "prompt is too long",
    ];
    let no_model = [
        "not found",
        "notfound",
        "not_found",
        "not exist",
        "unknown model",
        "not supported",
    ];
    Some(
        if has_status(&["429", "402"])
            || says(&["rate limit", "rate_limit", "quota", "usage limit"])
        {
            FailureKind::RateLimit
        } else if has_status(&["401", "403"]) || says(&no_login) {
            FailureKind::Auth
        } else if has_status(&["503", "529"]) || says(&["overloaded", "at capacity"]) {
            FailureKind::Overloaded
        } else if says(&no_room) {
            FailureKind::Limit
        } else if has_status(&["404"]) || says(&["model"]) && says(&no_model) {
            FailureKind::UnknownModel
        } else {
            return None;
        },
    )
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn errors_are_sorted_by_what_they_say() {
        let internal = |data| json!({ "code": -32603, "message": "Internal error", "data": data });
        for (error, kind) in [
            (
                json!({ "code": -32000, "message": "Authentication required" }),
                FailureKind::Auth,
            ),
            (
                json!({ "code": 429, "message": "Try again later" }),
                FailureKind::RateLimit,
            ),
            (
                internal(json!({ "details": "401 scripted failure" })),
                FailureKind::Auth,
            ),
            (
                internal(json!({ "errorName": "ProviderAuthError" })),
                FailureKind::Auth,
            ),
            (
                internal(json!({ "errorName": "ContextOverflowError" })),
                FailureKind::Limit,
            ),
            (
                internal(json!("the model is overloaded")),
                FailureKind::Overloaded,
            ),
            (
                internal(json!({ "details": "Model 'x' not found" })),
                FailureKind::UnknownModel,
            ),
            (
                internal(json!({ "details": "request 14012 failed" })),
                FailureKind::Provider,
            ),
            (json!("no object"), FailureKind::Provider),
        ] {
            let failure = Failures(None).of_error(&error, FailureKind::Provider);
            assert_eq!(failure.kind, kind, "{error}");
        }
    }
}
