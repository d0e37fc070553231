//! Answering the agent's own requests, which are mostly for permission.

use serde_json::{Value, json};

use super::{Awaited, Conversation};
use crate::acp::choices::items;
use crate::{Access, Task};

const NO_SUCH_METHOD: i64 = -32_601;
/// What we send an agent in answers. It may not be reading them, and then they pile up.
const MOST_ANSWERED_MIB: usize = 16;

impl Conversation<'_> {
    pub(super) fn answer(&mut self, id: &Value, method: &str, params: &Value) {
        let answer = if method == "session/request_permission" {
            json!({ "id": id, "result": { "outcome": self.decide(params) } })
        } else {
            json!({ "id": id, "error": { "code": NO_SUCH_METHOD, "message": "Method not found" } })
        };
        self.answered_bytes += self.send(answer);
        if self.answered_bytes > MOST_ANSWERED_MIB << 20 {
            self.end(Some(Task::overflowed(
                &self.failures.name(),
                MOST_ANSWERED_MIB,
            )));
        }
        let is_live = self.awaited == Awaited::Prompt && params["toolCall"].is_object();
        if let Some(updates) = self.updates.as_mut().filter(|_| is_live) {
            updates.permit(&params["toolCall"]);
        }
    }

    /// Nobody watches a run. The sandbox holds a candidate, so it may do all; a reader may only read.
    fn decide(&mut self, params: &Value) -> Value {
        let kind = self
            .updates
            .as_ref()
            .map(|it| it.kind_of(&params["toolCall"]));
        let is_allowed = match kind.unwrap_or_default().as_str() {
            "read" | "search" | "think" => true,
            "fetch" if !self.opening.has_network => false,
            _ => self.task.access == Access::Write,
        };
        self.has_refused |= !is_allowed;
        // A lasting choice would be saved in the project, so it is the second best.
        let kinds = if is_allowed {
            ["allow_once", "allow_always"]
        } else {
            ["reject_once", "reject_always"]
        };
        let options = items(&params["options"]);
        let chosen = kinds
            .iter()
            .find_map(|kind| options.iter().find(|it| it["kind"] == *kind));
        match chosen.filter(|_| !self.signals.stopping.is_cancelled()) {
            Some(option) => json!({ "outcome": "selected", "optionId": option["optionId"] }),
            None => json!({ "outcome": "cancelled" }),
        }
    }
}
