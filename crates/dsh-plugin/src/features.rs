//! The plugin's features. Each only wires a library into the frame.

mod advisor;
mod basics;
mod chat;
mod consult;
mod panel;
mod refusal;
mod settings;

use crate::frame::Ability::{
    Children, Events, History, Prompt, Routes, Sessions, StepHooks, TakeOver, ToolHooks, Tools,
};
use crate::frame::{Ability, Registry};

const ADVISOR_NEEDS: &[Ability] = &[
    Sessions, History, Events, Tools, Prompt, StepHooks, Routes, Children,
];
/// An expert on one of DSH's routes also needs `Routes` and `Children`, and is refused without them.
const CONSULT_NEEDS: &[Ability] = &[Sessions, Tools, Prompt, ToolHooks, StepHooks];
/// A confined candidate also needs `Sandbox`, and is refused without it.
const CHAT_NEEDS: &[Ability] = &[Sessions, StepHooks, TakeOver, Routes, Children];

/// Hooks ask features in this order: the advisor's review must come before the consult reminder.
pub(crate) fn register(registry: &mut Registry) {
    registry.add("basics", basics::Basics, &[]);
    registry.add("advisor", advisor::AdvisorFeature::new, ADVISOR_NEEDS);
    registry.add("settings", settings::SettingsPage, &[]);
    registry.add("consult", consult::Consult::new, CONSULT_NEEDS);
    registry.add("chat", chat::Comparison::new, CHAT_NEEDS);
    registry.add("panel", panel::Panel::new, &[]);
}
