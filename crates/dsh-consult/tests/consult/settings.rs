use dsh_consult::ConsultSettings;
use dsh_consult::role::RoleEdit;
use dsh_consult::tools::Catalog;
use dsh_evidence::settings::Change;
use serde_json::{Value, json};

use crate::support::settings;

#[test]
fn a_role_beats_the_settings_and_a_model_stays_with_its_backend() {
    let catalog = Catalog::new(&settings(json!({
        "agent": "claude:haiku@low", "model": "sonnet", "fallback": "haiku", "effort": "medium",
        "roles": {
            "reviewer": { "model": "opus", "effort": "max" },
            "designer": { "agent": "codex" },
            "local": { "agent": "p/m1@high", "model": "m2", "fallback": "q/m3" },
        },
    })));
    let served: Vec<_> = catalog
        .roles
        .iter()
        .map(|role| (&*role.served.agent, role.served.fallback.as_deref()))
        .collect();
    let expected = [
        ("claude:sonnet@medium", Some("haiku")),
        ("claude:opus@max", Some("haiku")),
        ("codex@medium", None),
        ("p/m2@high", Some("m3")),
    ];
    assert_eq!(served, expected);
}

#[test]
fn names_are_in_any_language_and_one_role_stays_enabled() {
    let load = |roles: Value| serde_json::from_value::<ConsultSettings>(json!({ "roles": roles }));
    let any_script = load(json!({ "安全审查": {}, "समीक्षक": {}, "Prüfer": {} })).unwrap();
    assert_eq!(any_script.roles.find(" PRÜFER").unwrap().name, "Prüfer");

    let off = json!({ "enabled": false });
    for (roles, reason) in [
        (json!({ "a,b": {} }), "letters, digits"),
        (json!({ "Reviewer": {} }), "already a role `reviewer`"),
        (
            json!({ "advisor": off, "reviewer": off, "designer": off }),
            "must stay enabled",
        ),
    ] {
        assert!(
            load(roles).unwrap_err().to_string().contains(reason),
            "{reason}"
        );
    }
}

#[test]
fn the_tick_for_new_sessions_follows_its_role() {
    let now =
        settings(json!({ "auto": { "roles": ["reviewer", "Safety"] }, "roles": { "safety": {} } }));
    for (old, name, role, tick, ticks) in [
        (
            Some("safety"),
            "security",
            json!({}),
            false,
            Some(json!(["reviewer", "security"])),
        ),
        (
            Some("safety"),
            "safety",
            json!(null),
            false,
            Some(json!(["reviewer"])),
        ),
        (
            Some("safety"),
            "safety",
            json!({ "label": "Safe" }),
            false,
            None,
        ),
        (Some("reviewer"), "reviewer", json!(null), false, None),
        (
            None,
            "back",
            json!({}),
            true,
            Some(json!(["reviewer", "Safety", "back"])),
        ),
    ] {
        let edit = json!({ "old_name": old, "name": name, "settings": role, "tick": tick });
        let changes = serde_json::from_value::<RoleEdit>(edit)
            .unwrap()
            .changes(&now);
        let of_ticks = changes
            .unwrap()
            .into_iter()
            .find(|(key, _)| key == "consult.auto.roles");
        assert_eq!(
            of_ticks.map(|(_, change)| change),
            ticks.map(Change::Json),
            "{name}"
        );
    }
}
