use std::time::Duration;

use dsh_agent::{Access, AgentFactory, Task};
use dsh_evidence::record::{Confined, FailureKind};
use dshx_testkit::{DUMMY_KEY, TestHome, save_routes};

use crate::acp::{World, metrics};
use crate::support::{factory, kind, prepare, run};

#[tokio::test]
async fn a_command_reads_the_prompt_and_its_output_is_the_reply() {
    let home = TestHome::new();
    let spec = "cmd:tr a-z A-Z; echo \" $DSHX_NESTED\"; echo noise >&2";
    let prepared = prepare(&factory(&home), &[spec], Access::ReadOnly)
        .await
        .unwrap();
    let (finished, _) = run(
        &prepared.agents[0],
        Task::new(home.path(), "$(quiet)", Access::ReadOnly),
    )
    .await;
    assert_eq!(
        (kind(&finished), finished.reply.as_str()),
        (None, "$(QUIET) 1")
    );
    assert_eq!(finished.confined, Confined::Fully);
}

#[tokio::test]
async fn giving_up_and_running_out_of_time_differ_from_not_starting() {
    let home = TestHome::new();
    let specs = [
        "cmd:echo why >&2; exit 3",
        "cmd:dshx-no-such-program",
        "cmd:sleep 600",
    ];
    let agents = prepare(&factory(&home), &specs, Access::Write)
        .await
        .unwrap()
        .agents;
    let mut task = Task::new(home.path(), "", Access::Write);

    let gave_up = run(&agents[0], task.clone()).await.0.failure.unwrap();
    assert_eq!(gave_up.kind, FailureKind::Agent);
    assert!(gave_up.message.ends_with("3)\nwhy"), "{}", gave_up.message);
    assert_eq!(
        kind(&run(&agents[1], task.clone()).await.0),
        Some(FailureKind::Start)
    );
    task.limits.timeout = Duration::from_millis(50);
    assert_eq!(
        kind(&run(&agents[2], task).await.0),
        Some(FailureKind::Timeout)
    );
}

#[tokio::test]
async fn a_check_gets_no_model_key_and_every_key_is_known_for_masking() {
    let mut home = TestHome::new();
    save_routes(&home.dsh_home(), "http://127.0.0.1:9", &[]);
    home.write(
        "cordis.patch.yml",
        "\u{feff}- id: llm-pi-ai\r\n  config:\r\n    providers:\r\n      mine: {apiKeyEnv: OPEN_SESAME}\r\n      \
         other:\r\n        headers:\r\n          Authorization: !!js '`Bearer ${process.env.GATEWAY}`'\r\n",
    );
    home.write(
        ".env",
        "export MISTRAL_API_KEY=\"dummy-dotenv\" # mine\nEDITOR_THEME=solarized\n",
    );
    home.set("OPEN_SESAME", "dummy-named")
        .set("GATEWAY", "dummy-header")
        .set("DEEPSEEK_API_KEY", "dummy-usual");
    home.set("COPY", DUMMY_KEY)
        .set("DATABASE_URL", "needed-by-tests");
    let factory = factory(&home);

    let environment = factory.command_environment();

    let variables = format!("{:?}", environment.iter().collect::<Vec<_>>());
    assert!(
        variables.contains("needed-by-tests") && !variables.contains("dummy-"),
        "{variables}"
    );
    assert_eq!(
        factory.secrets(),
        [
            DUMMY_KEY,
            "dummy-dotenv",
            "dummy-header",
            "dummy-named",
            "dummy-usual"
        ]
    );
}

#[tokio::test]
async fn a_command_can_report_its_usage_in_a_file() {
    let world = World::new();
    let agent = world.agent(r#"cmd:cat > "$DSHX_USAGE_FILE""#).await;
    let entry = r#"{"model": "lab/m", "input": 60, "cache_read_input_tokens": 40, "output_tokens": 20, "total_tokens": 120, "cost_usd": 0.25}"#;

    let (finished, events) = run(
        &agent,
        world.task(&format!("\u{feff}{entry}\r\n\r\n{entry}")),
    )
    .await;
    assert_eq!(
        (finished.cost_usd, finished.model.as_deref()),
        (Some(0.5), Some("lab/m"))
    );
    let figures = metrics(&events);
    assert_eq!(
        (figures.tokens.total(), figures.tool_calls),
        (Some(240), None)
    );

    let pipe = world.agent(r#"cmd:mkfifo "$DSHX_USAGE_FILE""#).await;
    for (agent, content) in [
        (&agent, "{"),
        (&agent, r#"{"cost_usd": -1}"#),
        (&agent, r#"{"prompt": 5}"#),
        (&agent, r#"{"input_tokens": 9, "cached_input_tokens": 8}"#),
        (&pipe, ""),
    ] {
        let (finished, events) = run(agent, world.task(content)).await;
        assert_eq!((kind(&finished), finished.cost_usd), (None, None));
        assert_eq!(metrics(&events).tokens.total(), None);
        assert!(finished.warnings[0].contains("usage file"), "{content}");
    }
}
