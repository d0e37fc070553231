//! Which models did a session's work.

use crate::record::RouteShare;
use crate::{EventKind, Prices, Tokens};

/// The fold over one log's events.
#[derive(Default)]
pub(super) struct Routes {
    asked: Option<String>,
    last_used: Option<String>,
    /// Each route with its replies and tokens, in the order of first use.
    used: Vec<(String, u64, Tokens)>,
}

impl Routes {
    pub fn push(&mut self, event: &EventKind) {
        match event {
            EventKind::Route(route) => self.asked = Some(route.clone()),
            EventKind::Message(_) => self.credit(1, Tokens::default()),
            // A refused request may report zeros.
            EventKind::Usage(tokens) if tokens.total() > Some(0) => self.credit(0, *tokens),
            _ => {}
        }
    }

    fn credit(&mut self, replies: u64, tokens: Tokens) {
        let Some(route) = &self.asked else { return };
        match self.used.iter_mut().rfind(|(known, ..)| known == route) {
            Some((_, all_replies, all_tokens)) => {
                *all_replies += replies;
                *all_tokens += tokens;
            }
            None => self.used.push((route.clone(), replies, tokens)),
        }
        self.last_used.clone_from(&self.asked);
    }

    /// The route that worked last, or failing that the last one asked; and all that worked.
    pub fn finish(self, prices: &Prices) -> (Option<String>, Vec<RouteShare>) {
        let share = |(route, replies, tokens): (String, u64, Tokens)| RouteShare {
            cost_usd: prices.get(&route).and_then(|price| price.cost_usd(&tokens)),
            tokens: tokens.total(),
            route,
            replies,
        };
        let shares = self.used.into_iter().map(share).collect();
        (self.last_used.or(self.asked), shares)
    }
}
