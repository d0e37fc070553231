//! From definitions to agents that are ready to run.

use std::sync::Arc;

use async_trait::async_trait;
use dsh_evidence::redact::is_secret_name;
use dsh_words::{ArmFact, Message};

use super::{Definition, reference};
use crate::{
    Access, Agent, AgentFactory, Capabilities, Environment, EventSink, Finished, LocalAgents,
    NotReady, Prepared, Route, Spec, Task, dsh,
};

/// For a factory whose agents all have the same variables.
pub(crate) async fn prepare_alike(
    factory: &(impl AgentFactory + ?Sized),
    definitions: &[Definition],
    access: Access,
) -> Result<Prepared, NotReady> {
    if let Some(odd) = definitions
        .iter()
        .find(|it| Launch::of(it) != Launch::default())
    {
        return Err(odd.refusal(ArmFact::NoVariablesHere));
    }
    let specs: Vec<_> = definitions.iter().map(Definition::spec).collect();
    let mut prepared = factory.prepare(&specs, access).await?;
    let environment = factory.command_environment();
    for (agent, definition) in prepared.agents.iter_mut().zip(definitions) {
        *agent = define(agent.clone(), definition, &environment, access)?;
    }
    Ok(prepared)
}

/// Agents that are launched alike are prepared together.
pub(crate) async fn prepare_locally(
    factory: &LocalAgents,
    definitions: &[Definition],
    access: Access,
) -> Result<Prepared, NotReady> {
    let launches: Vec<_> = definitions.iter().map(Launch::of).collect();
    let mut agents = vec![None; definitions.len()];
    let mut warnings = Vec::new();
    for (first, launch) in launches.iter().enumerate() {
        if agents[first].is_some() {
            continue;
        }
        let members: Vec<_> = (first..launches.len())
            .filter(|it| launches[*it] == *launch)
            .collect();
        let mut specs: Vec<_> = members.iter().map(|it| definitions[*it].spec()).collect();
        if specs.iter().any(dsh::is_dsh) {
            // The other variants of DSH decide which profile all must share.
            let others = definitions
                .iter()
                .zip(&launches)
                .filter(|(_, other)| *other != launch);
            let variants = others.map(|(other, _)| other.spec());
            specs.extend(
                variants.filter(|spec| dsh::is_dsh(spec) && !matches!(spec, Spec::Route(_))),
            );
        }
        let own = launch
            .factory(factory)
            .map_err(|fact| definitions[first].refusal(fact))?;
        let prepared = own.prepare(&specs, access).await?;
        for (member, agent) in members.into_iter().zip(prepared.agents) {
            let definition = &definitions[member];
            agents[member] = Some(define(agent, definition, &own.environment, access)?);
            if definition.is_keyless && factory.command_environment() != factory.environment {
                let name = definition.name.clone().unwrap_or_default();
                warnings.push(ArmFact::SuiteCommandLacksKeys { name }.into());
            }
        }
        for warning in prepared.warnings {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
    }
    let agents = agents.into_iter().flatten().collect();
    Ok(Prepared { agents, warnings })
}

/// The part of a definition that a factory must know before it makes the agent.
#[derive(Default, PartialEq)]
struct Launch {
    variables: Vec<(String, String)>,
    route: Option<Route>,
    is_keyless: bool,
}

impl Launch {
    fn of(definition: &Definition) -> Self {
        Self {
            variables: definition.env.clone().into_iter().collect(),
            route: definition
                .spec_and_route()
                .ok()
                .and_then(|(_, route)| route),
            is_keyless: definition.is_keyless,
        }
    }

    fn factory(&self, plain: &LocalAgents) -> Result<LocalAgents, ArmFact> {
        let mut factory = plain.clone();
        if self.route.is_some() {
            factory = factory.model(self.route.clone());
        }
        if self.is_keyless {
            factory.environment = plain.command_environment();
            factory.lends_logins = false;
        }
        for (name, value) in &self.variables {
            let value = match reference(value) {
                Some(other) => {
                    let unset = || ArmFact::UnsetVariable { name: other.into() };
                    plain.environment.get(other).ok_or_else(unset)?
                }
                None => value.as_ref(),
            };
            factory.environment.set(name, value);
        }
        Ok(factory)
    }
}

fn define(
    agent: Arc<dyn Agent>,
    definition: &Definition,
    environment: &Environment,
    access: Access,
) -> Result<Arc<dyn Agent>, NotReady> {
    if *definition == Definition::from(definition.agent.clone()) {
        return Ok(agent);
    }
    if access == Access::ReadOnly && definition.varies_files() {
        return Err(definition.refusal(ArmFact::OnlyForCandidates));
    }
    let mut located = definition.clone();
    for path in located
        .allow_read
        .iter_mut()
        .chain(&mut located.allow_write)
    {
        let expanded = environment.expand_home(path.as_ref());
        let real = expanded.and_then(|path| dunce::canonicalize(path).ok());
        let absent = || definition.refusal(ArmFact::NoSuchPath { path: path.clone() });
        *path = real.ok_or_else(absent)?.display().to_string();
    }
    let secret_names = definition.env.keys().filter(|name| is_secret_name(name));
    let secrets = secret_names.filter_map(|name| Some(environment.get(name)?.to_str()?.to_owned()));
    Ok(Arc::new(Defined {
        agent,
        definition: located,
        secrets: secrets.collect(),
    }))
}

struct Defined {
    agent: Arc<dyn Agent>,
    definition: Definition,
    secrets: Vec<String>,
}

#[async_trait]
impl Agent for Defined {
    fn capabilities(&self) -> Capabilities {
        self.agent.capabilities()
    }

    async fn preflight(&self, access: Access) -> Result<Vec<Message>, NotReady> {
        self.agent.preflight(access).await
    }

    fn route(&self) -> Option<String> {
        self.agent.route()
    }

    fn secrets(&self) -> Vec<String> {
        [self.agent.secrets(), self.secrets.clone()].concat()
    }

    fn definition(&self) -> Option<&Definition> {
        Some(&self.definition)
    }

    async fn run(&self, mut task: Task, events: EventSink) -> Finished {
        let definition = &self.definition;
        match &definition.instructions {
            Some(own) if self.capabilities().takes_instructions => {
                let all: Vec<_> = task.instructions.iter().chain([own]).cloned().collect();
                task.instructions = Some(all.join("\n\n"));
            }
            Some(own) => task.prompt = format!("{}\n\n{}", own.trim_end(), task.prompt),
            None => {}
        }
        let choice = &mut task.sandbox_choice;
        choice.allow_read.extend_from_slice(&definition.allow_read);
        choice
            .allow_write
            .extend_from_slice(&definition.allow_write);
        self.agent.run(task, events).await
    }
}
