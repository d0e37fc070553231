//! What the end of DSH's last turn says about a run: could it not work, or did it fall short?

use dsh_evidence::event::TurnEnd;
use dsh_evidence::record::{Failure, FailureKind};
use dsh_words::FailureFact;

use super::adapter::PROVIDER_ERRORS;
use crate::Route;

/// The failure, if any, that the end of a DSH agent's last turn amounts to.
///
/// `out_of_steps` is the limit on model requests, if the run has reached it.
pub fn turn_failure(end: &TurnEnd, route: &Route, out_of_steps: Option<u32>) -> Option<Failure> {
    Some(match (end.reason.as_str(), out_of_steps) {
        ("completed", _) => return None,
        ("max-tokens", _) => Failure::new(FailureKind::Limit, FailureFact::ReplyCutOff),
        ("error", _) => of_error(
            end.code.as_deref().unwrap_or("UNKNOWN"),
            end.message.as_deref().unwrap_or_default(),
            route,
        ),
        (_, Some(limit)) => Failure::new(FailureKind::Limit, FailureFact::OutOfSteps { limit }),
        (reason, None) => Failure::new(
            FailureKind::Agent,
            FailureFact::TurnEndedAs {
                reason: reason.into(),
            },
        ),
    })
}

fn of_error(code: &str, message: &str, route: &Route) -> Failure {
    let (provider, model) = (route.provider.clone(), route.model.clone());
    // Routes other than DeepSeek's give the HTTP status only as the first word of the message.
    let status = code
        .strip_prefix("HTTP_")
        .or_else(|| message.split([' ', ':']).next());
    let lower = message.to_lowercase();
    let no_model = lower.contains("model")
        && ["not found", "not_found", "not exist", "unknown model"]
            .iter()
            .any(|words| lower.contains(words));
    let has_status = status.is_some_and(|word| word.len() == 3 && word.parse::<u16>().is_ok());
    let was_answered = has_status || PROVIDER_ERRORS.contains(&code);
    let (kind, cause) = match (code, status) {
        ("MISSING_CREDENTIAL" | "ACCOUNT_SIGN_IN_REQUIRED", _) => {
            (FailureKind::Auth, FailureFact::NoKey { provider })
        }
        ("AUTH" | "INVALID_CREDENTIAL" | "ACCOUNT_TOKEN_INVALID", _) => {
            (FailureKind::Auth, FailureFact::KeyRefused { provider })
        }
        ("QUOTA" | "ACCOUNT_QUOTA", _) => (
            FailureKind::RateLimit,
            FailureFact::QuotaUsedUp { provider },
        ),
        ("RATE_LIMIT", _) => (
            FailureKind::RateLimit,
            FailureFact::RateLimited { provider },
        ),
        ("CONTEXT_WINDOW_EXCEEDED", _) => (FailureKind::Limit, FailureFact::ContextOutgrown),
        _ if code == "UNKNOWN_MODEL" || status == Some("404") || (was_answered && no_model) => (
            FailureKind::UnknownModel,
            FailureFact::UnknownModel { provider, model },
        ),
        _ if matches!(status, Some("503" | "529"))
            || (was_answered && lower.contains("overloaded")) =>
        {
            (
                FailureKind::Overloaded,
                FailureFact::Overloaded { provider },
            )
        }
        ("TRANSPORT" | "TIMEOUT", _) => {
            (FailureKind::Provider, FailureFact::Unreachable { provider })
        }
        _ if was_answered => (
            FailureKind::Provider,
            FailureFact::RequestFailed { provider },
        ),
        // Whatever a plugin throws arrives as `UNKNOWN`.
        _ => (FailureKind::Harness, FailureFact::DshFailed),
    };
    let (cause, code, said) = (cause.into(), code.into(), message.into());
    Failure::new(kind, FailureFact::WithCode { cause, code, said })
}

#[cfg(test)]
mod tests {
    use dsh_words::Language;

    use super::*;

    #[test]
    fn a_page_has_the_cause_in_its_language_and_the_providers_sentence() {
        let said = r#"401 {"error":{"message":"Bad key"}}"#;
        let message = of_error("AUTH", said, &"p/m".parse().unwrap()).message;

        assert!(message.starts_with("p refused the key; check it in DSH Web (AUTH: 401"));
        let page = message.on_page(Language::Chinese);
        assert!(page.starts_with("p 拒绝了密钥"), "{page}");
        assert!(page.contains("Bad key") && !page.contains('{'), "{page}");
    }

    #[test]
    fn only_what_a_provider_did_is_laid_at_its_door() {
        let route = "p/m".parse().unwrap();
        for (code, message, kind) in [
            (
                "UNKNOWN",
                "Cannot read properties of undefined (reading 'filter')",
                FailureKind::Harness,
            ),
            (
                "UNKNOWN",
                "the model selection does not exist",
                FailureKind::Harness,
            ),
            ("TOOL_REGISTRY_UNAVAILABLE", "no root", FailureKind::Harness),
            ("UNKNOWN", "502 Bad Gateway", FailureKind::Provider),
            ("SERVER", "internal error", FailureKind::Provider),
            ("HTTP_418", "teapot", FailureKind::Provider),
            ("CONTENT_REFUSED", "refusal", FailureKind::Provider),
            ("PI_AI_ERROR", "Overloaded", FailureKind::Overloaded),
            (
                "INVALID_REQUEST",
                "Model Not Exist",
                FailureKind::UnknownModel,
            ),
        ] {
            assert_eq!(
                of_error(code, message, &route).kind,
                kind,
                "{code}: {message}"
            );
        }
    }
}
