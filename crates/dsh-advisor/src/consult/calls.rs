//! The working agent's calls of its two tools.

use dsh_agent::CancellationToken;
use dsh_consult::contract;
use dsh_words::{AdvisorFact, Message};
use serde_json::{Value, json};

use super::consultation::Request;
use super::obligations;
use super::tools::{Answer, Availability, Question};
use super::{Advisor, Caller, RunStatus, Trigger};

impl Advisor {
    /// Serves `consult_advisor`. A refusal or a failure is an ordinary result.
    pub async fn consult(
        &self,
        caller: &Caller,
        arguments: Value,
        cancel: &CancellationToken,
    ) -> Value {
        let answer = match self.manual_request(caller, arguments) {
            Err(refusal) => *refusal,
            Ok(request) => {
                let run = self.run(request, cancel).await;
                self.record(caller, &run);
                let status = match run.status {
                    RunStatus::Answered | RunStatus::Stale => Availability::Ok,
                    RunStatus::Failed if run.tokens.total().is_some_and(|tokens| tokens > 0) => {
                        Availability::Error
                    }
                    _ => Availability::Unavailable,
                };
                Answer {
                    status,
                    verdict: run.verdict,
                    message: run.error.map(String::from),
                    consultation_id: run
                        .child_session_id
                        .is_some()
                        .then_some(run.consultation_id),
                    child_session_id: run.child_session_id,
                    advisor_profile: run.profile,
                    model: Some(run.route),
                    capabilities: Some(run.tools),
                }
            }
        };
        json!(answer)
    }

    fn manual_request(&self, caller: &Caller, arguments: Value) -> Result<Request, Box<Answer>> {
        let unavailable =
            |message: &str| Box::new(Answer::without_run(Availability::Unavailable, message));
        let wrong = |message: String| Box::new(Answer::without_run(Availability::Error, message));
        let rules = self
            .rules(&caller.root)
            .map_err(|error| unavailable(&error.to_string()))?;
        if rules.settings.enabled && !rules.settings.is_active() {
            return Err(unavailable(&Message::from(AdvisorFact::NoRoute)));
        }
        if !rules.is_on(caller, Trigger::Manual) {
            return Err(unavailable("The user has turned consultations off here."));
        }
        let question: Question = contract::from_value(arguments).map_err(|violation| {
            wrong(format!(
                "{violation}. Only the user sets the advisor's model and tools."
            ))
        })?;
        let mut request = self.request(caller, rules, Trigger::Manual);
        let first_used = self.agent(caller).watch.lock().profile.clone();
        let mut locked = [request.rules.policy.profile.clone(), first_used]
            .into_iter()
            .flatten()
            .find(|id| request.rules.allows_profile(id));
        if let Some(id) = &question.consultation_id {
            let history = self
                .store
                .history(&caller.root)
                .read()
                .map_err(|error| unavailable(&error.to_string()))?;
            let earlier = history
                .to_follow_up(&caller.session, id)
                .ok_or_else(|| wrong(format!("You have no consultation `{id}` to follow up.")))?;
            request.profile.clone_from(&earlier.profile);
            locked = Some(earlier.profile.clone().unwrap_or_default());
            request.follows = Some(earlier.clone());
        }
        if let Some(asked) = &question.advisor_profile {
            if locked.is_some_and(|locked| locked != *asked) {
                return Err(wrong(format!(
                    "The profile was fixed by the user or by your first consultation, so `{asked}` is refused. Only the user can change it."
                )));
            }
            request.profile = Some(asked.clone());
        }
        if let Some(id) = request
            .profile
            .as_ref()
            .filter(|id| !request.rules.allows_profile(id))
        {
            let allowed: Vec<_> = request
                .rules
                .profiles()
                .map(|(id, _)| id.as_str())
                .collect();
            return Err(wrong(format!(
                "The profile `{id}` is not allowed here. These are: [{}]",
                allowed.join(", ")
            )));
        }
        request.question = Some(question);
        Ok(request)
    }

    /// Serves `advisor_obligation`. The error is for the model.
    pub fn obligation(&self, caller: &Caller, arguments: Value) -> Result<Value, String> {
        if !caller.is_main() {
            return Err("Only the main agent keeps open items.".into());
        }
        let request: obligations::Request =
            contract::from_value(arguments).map_err(|violation| violation.to_string())?;
        let (action, agent) = (request.action, self.agent(caller));
        let message = agent.watch.lock().obligations.apply(request)?;
        let all = agent.watch.lock().obligations.all();
        self.save(caller);
        self.harness.changed(&caller.root);
        Ok(json!({ "action": action, "message": message, "obligations": all }))
    }
}
