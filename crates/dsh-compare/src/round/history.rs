//! What later rounds are told: the adopted requests, replies and commits, and nothing from the losers.

use dsh_evidence::record::Round;
use dsh_evidence::redact::Redactor;
use dsh_evidence::text;
use serde_json::json;

const MAX_HISTORY_BYTES: usize = 80_000;
const MAX_CHAT_BYTES: usize = 40_000;

/// The candidates' prompt, and the ids of the rounds that fitted in it.
/// Earlier text is quoted as JSON, so that none of it can pass for the new request.
pub(super) fn prompt_with(
    request: &str,
    adopted: &[Round],
    chat: Option<&str>,
) -> (String, Vec<String>) {
    let (mut lines, mut ids, mut bytes) = (Vec::new(), Vec::new(), 0);
    for (round, line) in adopted
        .iter()
        .rev()
        .filter_map(|round| Some((round, entry(round)?)))
    {
        bytes += line.len();
        if bytes > MAX_HISTORY_BYTES && !lines.is_empty() {
            break;
        }
        lines.insert(0, line);
        ids.insert(0, round.header.id.clone());
    }
    let mut sections = Vec::new();
    if let Some(chat) = chat.filter(|chat| !chat.trim().is_empty()) {
        let chat = json!(text::tail(&Redactor::exact(), chat, MAX_CHAT_BYTES));
        sections.push(format!(
            "The conversation so far, as one JSON string:\n{chat}"
        ));
    }
    if !lines.is_empty() {
        let dropped = if lines.len() < adopted.len() {
            " Older ones are left out."
        } else {
            ""
        };
        sections.push(format!(
            "Earlier requests whose results the user adopted, oldest first, one JSON object a line.{dropped}\n{}",
            lines.join("\n")
        ));
    }
    if sections.is_empty() {
        return (request.to_owned(), ids);
    }
    let background = sections.join("\n\n");
    (
        format!(
            "{background}\n\nAll that is background. The new request, which outranks it:\n{request}"
        ),
        ids,
    )
}

fn entry(round: &Round) -> Option<String> {
    let adoption = round.adoption.as_ref()?;
    let run = round.candidate(&adoption.label)?;
    // The stored texts are masked already.
    let cut = |text: &str| text::ends(&Redactor::exact(), text, MAX_HISTORY_BYTES / 2);
    let adopted = adoption.turn.map_or(run.turns.len(), |turn| turn as usize);
    let turns = || run.turns.iter().take(adopted);
    let last_words = turns().rfind(|turn| !turn.by_hand);
    let reply = last_words.and_then(|turn| turn.reply.as_ref());
    let reply = cut(reply.unwrap_or(&run.reply));
    let mut entry =
        json!({"request": cut(&round.prompt), "commit": adoption.commit, "reply": reply});
    let follow_ups: Vec<_> = turns()
        .flat_map(|turn| &turn.prompt)
        .map(|it| cut(it))
        .collect();
    if !follow_ups.is_empty() {
        entry["follow_ups"] = follow_ups.into();
    }
    Some(entry.to_string())
}
