//! The plugin's features. Each only wires a library into the frame.

mod advisor;
mod basics;
mod chat;
mod consult;
mod panel;
mod settings;

use crate::frame::Registry;

/// Hooks ask features in this order: the advisor's review must come before the consult reminder.
pub(crate) fn register(registry: &mut Registry) {
    registry.add("basics", basics::Basics);
    registry.add("advisor", advisor::Advising::new);
    registry.add("settings", settings::SettingsPage);
    registry.add("consult", consult::Consult::new);
    registry.add("chat", chat::Comparison::new);
    registry.add("panel", panel::Panel::new);
}
