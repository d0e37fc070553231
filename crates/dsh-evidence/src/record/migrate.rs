//! Reading format 1. A record is brought up to date as it is read, and stays as it is on the disk
//! until something changes it. [`trial`](super::trial) turns the pairs of format 1 into runs.

use serde::{Deserialize, Deserializer};

use super::{AgentIdentity, Run, VERSION};

/// Whatever was read is in today's format from then on.
pub(super) fn version<'de, D: Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    Ok(u32::deserialize(input)?.max(VERSION))
}

pub(super) fn candidates<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Run>, D::Error> {
    let mut runs = Vec::<Run>::deserialize(input)?;
    for run in &mut runs {
        complete(run, None);
    }
    Ok(runs)
}

/// Gives a run the identity and the turn that format 1 lacks.
pub(super) fn complete(run: &mut Run, route: Option<&str>) {
    if run.identity.is_none() {
        run.identity = AgentIdentity::of_spec(&run.agent, route.or(run.model.as_deref()));
    }
    if run.turns.is_empty() {
        run.record_first_turn();
    }
}
