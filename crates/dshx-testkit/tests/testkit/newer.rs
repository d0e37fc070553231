//! The simulation really changes what a plugin sees, and DSH itself goes on working.
#![cfg(unix)]

use std::fs;

use dshx_testkit::newer::{Change, NewerDsh};
use dshx_testkit::{DUMMY_KEY, KEY_VARIABLE, ScriptedModel, TestHome};
use serde_json::{Value, json};

const WITNESS: &str = r#"
import { existsSync, writeFileSync } from 'node:fs'
export const inject = ['tools', 'sandboxPolicy', 'workingDirectory']
export function apply(ctx, { report }) {
  ctx.on('system-prompt/assemble', async (_assembly, { agent }, next) => {
    const assembly = await next()
    if (existsSync(report)) return { ...assembly, tools: [] }
    await ctx.workingDirectory.set(agent, `${agent.session.header.cwd}/.dsh`)
    const root = () => ctx.sandboxPolicy.resolve({ session: agent.session }).workspaceRoot
    const moved = root()
    ctx.sandboxPolicy.registerWritableRoot(agent.session, '/named')
    let thrown
    try { ctx.tools.guard(() => undefined) } catch (error) { thrown = error.message }
    const { presentAs, schemas } = ctx.tools
    const members = [assembly.tools, presentAs, schemas].map((member) => typeof member)
    const listed = ctx.tools.getAll(agent).some((tool) => tool.name === 'bash')
    writeFileSync(report, JSON.stringify({ members, listed, moved, named: root(), thrown }))
    return { ...assembly, tools: [] }
  })
}
"#;

#[test]
fn a_plugin_sees_each_change_and_a_turn_still_ends() {
    let model = ScriptedModel::start(json!({ "m1": [{ "text": "Hello." }] }));
    let mut home = TestHome::with_model(&model);
    home.set(KEY_VARIABLE, DUMMY_KEY);
    let changes = [Change::ALL, &[Change::Throwing("tools.guard")]].concat();
    let _newer = NewerDsh::install(&mut home, &changes);
    let [routes, patch, report] = ["profiles/web/cordis.patch.yml", "witness.yml", "seen.json"]
        .map(|name| home.dsh_home().join(name));
    let row = json!({ "id": "witness", "name": "./witness.mjs", "config": { "report": report } });
    home.write("witness.mjs", WITNESS);
    home.write("witness.yml", json!([{ "insert": [row] }]).to_string());

    let mut dsh = home.command("dsh");
    dsh.args(["--profile", "headless", "--patch"]).arg(routes);
    let turn = dsh.arg("--patch").arg(patch).arg("Hi").output().unwrap();

    assert!(turn.status.success(), "{turn:?}");
    let seen: Value = serde_json::from_slice(&fs::read(report).unwrap()).unwrap();
    let expected = json!({
        "members": ["undefined", "undefined", "undefined"],
        "listed": true,
        "moved": home.dsh_home(),
        "named": "/named",
        "thrown": "guard is simulated to throw",
    });
    assert_eq!(seen, expected);
    let requests = model.requests();
    assert!(requests.iter().any(|it| it.tools().contains(&"bash")));
    let version = home.command("dsh").arg("--version").output().unwrap();
    assert_eq!(version.stdout, b"0.4.0-rc.1\n");
}
