use dsh_consult::ConsultSettings;
use dsh_consult::import::from_optimizer;
use dsh_consult::tools::Catalog;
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
fn one_bad_field_of_an_old_file_costs_only_that_field() {
    let backend = json!({
        "cliPath": "/opt/claude", "model": " opus ", "fallbackModel": "", "effort": "ultra", "timeoutMs": 90_000.0,
        "maxTurns": -1, "maxPanelRoles": "6", "extraArgs": ["--add-dir", "/"],
        "roles": [
            { "name": "reviewer", "enabled": false },
            { "name": "安全", "outputKind": "poem", "systemPrompt": "Find holes.", "fallbackModel": "haiku" },
            { "name": "" },
            { "name": "API v2.review" },
        ],
    });
    let auto = json!({ "enabled": ["claude-code:安全", "reviewer"], "mode": "required", "capPerRole": 99 });
    let mut flat = backend.clone();
    flat["autoConsult"] = auto.clone();
    let nested =
        json!({ "version": 2, "backends": { "claude-code": backend }, "autoConsult": auto });

    for old in [flat, nested] {
        let imported = from_optimizer(&old).unwrap();
        let expected = json!({
            "programs.claude": "/opt/claude", "consult.model": "opus", "consult.timeout": "90000ms",
            "consult.max_panel_roles": 6, "consult.roles.安全.enabled": true,
            "consult.roles.安全.prompt": "Find holes.", "consult.roles.安全.fallback": "haiku",
            "consult.roles.安全.agent": "claude", "consult.roles.api-v2-review.enabled": true,
            "consult.roles.reviewer.enabled": false, "consult.roles.advisor.enabled": false,
            "consult.roles.designer.enabled": false,
            "consult.auto.roles": ["安全", "reviewer"], "consult.auto.mode": "hard-remind",
        });
        assert_eq!(Value::from_iter(imported.values), expected);
        let skipped: Vec<_> = imported
            .skipped
            .iter()
            .map(|skipped| skipped.field.trim_start_matches("backends.claude-code."))
            .collect();
        assert_eq!(
            skipped,
            [
                "effort",
                "maxTurns",
                "extraArgs",
                "roles[1].outputKind",
                "roles[2]",
                "autoConsult.capPerRole"
            ]
        );
    }
    assert_eq!(
        from_optimizer(&json!({ "provider": "p", "model": "m" })),
        None
    );
}
