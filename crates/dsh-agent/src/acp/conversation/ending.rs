//! The result of a turn, once the agent's process has ended.

use dsh_evidence::record::{Failure, FailureKind};
use dsh_words::AcpFact;

use super::{Awaited, Conversation};
use crate::acp::memory::Past;
use crate::process::{Ending, LINE_LIMIT, Output};
use crate::session::{Totals, since};
use crate::{Finished, Task};

impl Conversation<'_> {
    /// How the run ended, and the session with this turn added, if the prompt was sent.
    pub fn finish(mut self, output: &Output) -> (Finished, Option<Past>) {
        if self.awaited != Awaited::Nothing {
            self.end(Some(self.ended_early(output)));
        }
        let mut finished = self.finished;
        finished.note_lost_events(&self.failures.name(), output.skipped_lines);
        let Some(updates) = self.updates else {
            return (finished, None);
        };
        let earlier = if self.is_loaded {
            self.task.earlier().cost_usd
        } else {
            0.0
        };
        finished.totals = Some(Totals {
            cost_usd: updates.total_usd.unwrap_or(earlier),
            ..Totals::default()
        });
        let total_usd = updates.total_usd.filter(|_| !updates.has_delegated);
        finished.cost_usd = total_usd.map(|total| since(earlier, total));
        finished.reply = updates.reply;
        let mut past = self.opening.past;
        (past.agent, past.id) = (self.agent, self.session);
        past.add(&self.task.prompt, &finished.reply);
        (finished, Some(past))
    }

    fn ended_early(&self, output: &Output) -> Failure {
        let has_worked = self.updates.as_ref().is_some_and(|it| it.has_worked);
        let name = self.failures.name();
        if has_worked && output.skipped_lines > 0 {
            return Task::overflowed(&name, LINE_LIMIT >> 20);
        }
        let status = match output.ending {
            Ending::Exited(status) => status.to_string(),
            _ => String::new(),
        };
        let kind = if has_worked {
            FailureKind::Agent
        } else {
            FailureKind::Start
        };
        let output = last_words(output, !has_worked);
        Failure::new(
            kind,
            AcpFact::EndedEarly {
                name,
                status,
                output,
            },
        )
    }
}

/// The end of what the agent printed for people, on a new line.
pub fn last_words(output: &Output, with_stdout: bool) -> String {
    let printed = output.stdout.last_lines(if with_stdout { 4 } else { 0 });
    let errors = output.stderr.last_lines(8);
    let lines = printed.lines().filter(|line| !line.contains("\"jsonrpc\""));
    lines
        .chain(errors.lines())
        .flat_map(|line| ["\n", line])
        .collect()
}
