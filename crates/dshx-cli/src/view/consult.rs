//! A connection test, and the list of past consultations.

use dsh_consult::Consultation;
use dsh_consult::history::Listing;
use dsh_evidence::text;
use dsh_report::terminal;

pub fn connection(result: &Consultation) -> String {
    let meta = &result.meta;
    let fallback = match &meta.fallback_error {
        Some(error) => format!("used, because {error}"),
        None => "not used".into(),
    };
    let rows = [
        (
            "connection",
            result
                .error
                .as_ref()
                .map_or("ok".into(), |error| format!("failed: {error}")),
        ),
        ("agent", text::or_unknown(meta.agent.clone(), |agent| agent)),
        (
            "model",
            text::or_unknown(meta.effective_model.clone(), |model| model),
        ),
        (
            "turns",
            text::or_unknown(meta.num_turns, |turns| turns.to_string()),
        ),
        ("time", text::duration(meta.duration_ms)),
        (
            "tokens",
            text::or_unknown(meta.tokens.total(), text::tokens),
        ),
        ("cost", text::or_unknown(meta.cost_usd, text::money)),
        ("fallback", fallback),
    ];
    let notes = meta.notes().map(|note| ("note", note));
    rows.into_iter()
        .chain(notes)
        .map(|(name, value)| format!("{name:<11}{value}\n"))
        .collect()
}

pub fn history(listing: &Listing) -> String {
    if listing.count == 0 {
        return "No consultations yet.".into();
    }
    let rows = listing.consultations.iter().map(|past| {
        let result = &past.result;
        let verdict = result
            .envelope
            .as_ref()
            .map(|envelope| envelope.verdict().to_string());
        vec![
            past.id.clone(),
            terminal::local_time(past.time_ms),
            result.role.clone(),
            text::one_line(result.meta.agent.as_deref().unwrap_or_default(), 24),
            verdict.unwrap_or(if result.ok { "ok" } else { "failed" }.into()),
            text::or_unknown(result.meta.cost_usd, text::money),
            text::one_line(&past.question, 40),
        ]
    });
    let table = terminal::listing(
        &["id", "when", "role", "agent", "result", "cost", "question"],
        rows,
    );
    let total = text::or_unknown(listing.total_cost_usd, text::money);
    let unpriced = match listing.unpriced {
        0 => String::new(),
        count => format!(", not counting {count} of unknown cost"),
    };
    format!(
        "{table}\n{} in all. Total cost: {total}{unpriced}.",
        listing.count
    )
}
