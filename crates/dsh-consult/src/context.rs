//! What all consultations of one consultant share.

use std::sync::Arc;

use dsh_agent::AgentFactory;
use dsh_evidence::redact::Redactor;
use dsh_evidence::{Home, Prices};

use crate::settings::ConsultSettings;
use crate::status::Queue;

#[derive(Clone)]
pub(crate) struct Context {
    pub settings: ConsultSettings,
    pub agents: Arc<dyn AgentFactory>,
    pub prices: Prices,
    pub redactor: Redactor,
    pub home: Home,
    pub queue: Arc<Queue>,
}
