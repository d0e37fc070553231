// Built from crates/dsh-plugin/web by `npm run build`. Do not edit.

// src/status.ts
var statusText = {
  starting: "dshx is starting.",
  active: "dshx {version} runs from {executable}.",
  restarted: "dshx stopped unexpectedly and was restarted. Anything it was running was interrupted.",
  missing: "dshx is off: the dshx executable was not found. Put dshx {version} on PATH and restart DSH.",
  mismatch: "dshx is off: {executable} is version {found}, but the plugin is {version}. Run `dshx plugin install`, or install the matching executable, and restart DSH.",
  unsupported: "dshx is off: it supports DSH 0.2.1 and later 0.2 releases, and this is DSH {found}.",
  failed: "dshx is off: {executable} does not start ({reason}). Run `dshx doctor`."
};
function fill(text, values = {}) {
  return text.replace(/\{(\w+)\}/g, (whole, name2) => String(values[name2] ?? whole));
}
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

// src/host/messages.ts
import { randomUUID } from "node:crypto";
function message(text, source) {
  return { id: randomUUID(), role: "user", content: [{ type: "text", text }], source };
}
function noteMessage({ text, summary, data }) {
  return message(text, {
    kind: "plugin:dshx",
    ...summary && { form: "notice", summary },
    ...data !== null && { dshx: data }
  });
}
function textOf(content) {
  return content.flatMap((block) => block.type === "text" ? [block.text] : []).join("\n");
}

// src/host/offer.ts
function toolDefinition(tool, run) {
  return {
    name: tool.name,
    description: tool.description,
    parameters: tool.parameters,
    isConcurrencySafe: () => tool.parallel,
    execute: run,
    output: {
      schema: {},
      render: (_, output) => [{ type: "text", text: output.text }],
      presentationMeta: (_, output) => output.meta
    }
  };
}
function registry(register) {
  let disposers = [];
  let current = "[]";
  return (items) => {
    if (JSON.stringify(items) === current) return;
    current = JSON.stringify(items);
    for (const dispose of disposers) dispose();
    disposers = items.flatMap((item) => {
      try {
        return [register(item)];
      } catch (error) {
        console.error(`dshx: ${messageOf(error)}. Is a plugin that dshx replaces still installed?`);
        return [];
      }
    });
  };
}
function forwardOffer(ctx, sidecar, sessions) {
  let offer = { tools: [], commands: [] };
  const setTools = registry(
    (tool) => ctx.tools.register(
      toolDefinition(tool, async (args, { agent, callId, signal }) => {
        const session = await sessions.describe(agent?.id ?? "");
        const call = { id: callId, name: tool.name, arguments: args };
        return sidecar.request("session", { hook: "tool", session, call }, signal);
      })
    )
  );
  let setCommands;
  ctx.inject(["commands"], (scope) => {
    setCommands = registry(
      ({ name: name2, description, hint }) => scope.commands.register({
        name: name2,
        description,
        ...hint && { input: { hint } },
        async handler({ agent, rawInput, signal }) {
          try {
            const params = {
              hook: "command",
              session: await sessions.describe(agent.id),
              name: name2,
              input: rawInput
            };
            return { kind: "success", text: await sidecar.request("session", params, signal) };
          } catch (error) {
            return { kind: "error", text: messageOf(error) };
          }
        }
      })
    );
    setCommands(offer.commands);
  });
  const setOffer = (next) => {
    offer = next;
    setTools(offer.tools);
    setCommands?.(offer.commands);
  };
  sidecar.handlers.offer = setOffer;
  sidecar.watchers.add(() => sidecar.status.kind === "active" || setOffer({ tools: [], commands: [] }));
  const isHidden = (agent, name2) => agent && sessions.isOurs(agent.id) ? offer.tools.some((tool) => tool.name === name2) : sessions.get(agent?.id)?.attention?.hidden_tools.includes(name2);
  ctx.tools.guard(
    (call) => isHidden(call.agent, call.name) ? `${call.name} is not available here` : void 0
  );
  ctx.on("system-prompt/assemble", async (_, { agent }, next) => {
    const assembly = await next();
    return { ...assembly, tools: assembly.tools.filter((tool) => !isHidden(agent, tool.name)) };
  });
  ctx.systemPrompt.section({
    name: "dshx:policy",
    order: 700,
    interpolate: false,
    text: ({ agent }) => sessions.get(agent?.id)?.attention?.prompt ?? ""
  });
}

// src/host/workspace.ts
import { realpathSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
var PATH_ARGUMENTS = /* @__PURE__ */ new Map([
  ["read", "file_path"],
  ["read_image", "file_path"],
  ["grep", "path"],
  ["glob", "path"]
]);
function readsOutside(call, root, folder) {
  const argument = PATH_ARGUMENTS.get(call.name);
  if (!argument) return void 0;
  const path = String(call.arguments?.[argument] ?? ".");
  const isInside = (reading) => {
    try {
      const inside = relative(realpathSync.native(root), realpathSync.native(reading));
      return inside.split(sep)[0] !== ".." && !isAbsolute(inside);
    } catch {
      return false;
    }
  };
  const readings = [resolve(folder, path), isAbsolute(path) ? path : folder + sep + path];
  return readings.every(isInside) ? void 0 : `${path} does not exist within the workspace.`;
}

// src/host/children.ts
function serveChildren(ctx, sidecar, sessions) {
  const running = /* @__PURE__ */ new Map();
  async function open(run) {
    const parent = await sessions.agent(run.parent);
    const presets = ctx.get("agentPresets");
    const preset = presets && (run.preset ?? presets.composedPreset(parent.ctx));
    const { id, label, provider, model, effort } = run;
    const options = {
      parentAgent: parent,
      agentOptions: { provider, model, ...effort && { reasoningEffort: effort } },
      async setup(scope, { session }) {
        await presets?.mount(scope, preset);
        if (!run.resume)
          session.append("subagent/descriptor", { version: 3, mode: "one-shot", provider: "dshx", label });
        session.append("sandbox/mode", {
          mode: run.write ? "workspace-write" : "read-only",
          source: "delegation"
        });
        session.append("approval/policy", { policy: "never", source: "delegation" });
        equip(scope, run);
      }
    };
    if (run.resume) return ctx.agents.resume({ ...options, resumeSessionId: id });
    const meta = {
      cwd: run.cwd,
      parentSession: parent.id,
      origin: "subagent",
      delegationDepth: (parent.session.header.delegationDepth ?? 0) + 1,
      ...preset && { agentPreset: preset }
    };
    const handle = await ctx.agents.create({ ...options, sessionId: id, meta });
    const childCreatedAt = handle.agent.session.header.createdAt;
    parent.session.append("subagent/catalog", {
      version: 0,
      childId: id,
      childCreatedAt,
      mode: "one-shot",
      label
    });
    return handle;
  }
  function equip(scope, run) {
    const { role } = run;
    if (role)
      scope.systemPrompt.section({ name: "dshx:role", order: 700, interpolate: false, text: () => role });
    for (const tool of run.tools) {
      const execute = (args, { callId }) => sidecar.request("child.tool", {
        child: run.id,
        call: { id: callId, name: tool.name, arguments: args }
      });
      scope.tools.register(toolDefinition(tool, execute));
    }
    if (!run.write) scope.tools.guard((call) => readsOutside(call, run.cwd, run.folder));
    if (!run.allow) return;
    const allows = (name2) => run.allow?.includes(name2) || run.tools.some((tool) => tool.name === name2);
    scope.tools.presentAs("native");
    scope.tools.guard(({ name: name2 }) => allows(name2) ? void 0 : `${name2} is not allowed in this session`);
    scope.on("system-prompt/assemble", async (_assembly, _context, next) => {
      const assembly = await next();
      return { ...assembly, tools: assembly.tools.filter((tool) => allows(tool.name)) };
    });
  }
  ctx.on("session/event", ({ header }, row) => {
    if (running.has(header.id)) sidecar.notify("child.event", { session: header.id, row });
  });
  sidecar.handlers["child.allow"] = ({ child, allow }) => {
    const run = running.get(child);
    if (run) run.allow = allow;
  };
  sidecar.handlers["child.run"] = async (run, signal) => {
    running.set(run.id, run);
    let handle;
    try {
      handle = await open(run);
      const { agent } = handle;
      if (run.folder !== run.cwd) await ctx.get("workingDirectory")?.set(agent, run.folder);
      if (signal.aborted) return;
      signal.addEventListener("abort", () => agent.cancel({ kind: "parent" }));
      agent.followup(message(run.prompt, { kind: "user" }));
      await agent.whenIdle();
      await ctx.sessions.flush(agent.session);
    } finally {
      await handle?.dispose();
      running.delete(run.id);
    }
  };
}

// src/host/hooks.ts
var isPrompt = (message2) => message2.source?.kind === "user";
function watches(watch, tool) {
  return typeof watch === "object" ? watch.tools.includes(tool) : watch === "all";
}
function toolUse({ callId, name: name2, arguments: args }) {
  return { id: callId, name: name2, arguments: args ?? null };
}
function forwardHooks(ctx, sidecar, sessions) {
  ctx.on("tools/pre-execute", async (call, next) => {
    const { session, attention } = sessions.get(call.agent?.id) ?? {};
    if (!watches(attention?.pre_execute, call.name)) return next();
    const reason = await sidecar.ask(
      "session",
      { hook: "pre_execute", session, call: toolUse(call) },
      call.signal
    );
    return reason ? { kind: "deny", reason } : next();
  });
  ctx.on("tools/post-execute", async (call, { isError, content, value }, next) => {
    const { session, attention } = sessions.get(call.agent?.id) ?? {};
    const decision = await next();
    if (!watches(attention?.post_execute, call.name)) return decision;
    const exit_code = Number.isInteger(value?.exitCode) ? value?.exitCode : null;
    const params = {
      hook: "post_execute",
      session,
      call: toolUse(call),
      result: { is_error: isError, text: textOf(content), exit_code }
    };
    const notes = await sidecar.ask("session", params, call.signal);
    if (!notes?.length) return decision;
    return {
      ...decision,
      additionalContexts: [...decision.additionalContexts ?? [], ...notes.map(noteMessage)]
    };
  });
  ctx.on("agent/pre-step", async ({ agent, turn, step, signal }, next) => {
    const { session, attention } = sessions.get(agent.id) ?? {};
    const decision = await next();
    if (!attention?.pre_step || !decision.messages) return decision;
    const prompts = decision.messages.filter(isPrompt).map((prompt) => textOf(prompt.content));
    const notes = await sidecar.ask(
      "session",
      { hook: "pre_step", session, step: { turn, step, prompts } },
      signal
    );
    return notes?.length ? { ...decision, messages: [...decision.messages, ...notes.map(noteMessage)] } : decision;
  });
  ctx.on("agent/turn-stopping", async ({ agent, turn, signal }) => {
    const { session, attention } = sessions.get(agent.id) ?? {};
    if (!attention?.turn_stopping) return;
    const note = await sidecar.ask("session", { hook: "turn_stopping", session, turn }, signal);
    if (note && !signal.aborted) agent.steer(noteMessage(note));
  });
  ctx.on("llm/stream", (call, next) => {
    const { session, attention } = sessions.get(call.sessionId) ?? {};
    const prompt = attention?.take_over && !call.purpose ? unanswered(call) : void 0;
    return session && prompt ? takeOver(ctx, sidecar, { hook: "take_over", session, prompt }, call, next) : next();
  });
}
function unanswered({ messages }) {
  const start = messages.findLastIndex((message2) => message2.role === "assistant") + 1;
  const prompts = messages.slice(start).filter(isPrompt);
  const last = prompts.at(-1);
  if (!last) return void 0;
  const earlier = messages.slice(0, messages.indexOf(last));
  return {
    id: last.id,
    text: textOf(last.content),
    attachments: last.content.filter((block) => block.type !== "text").length,
    history: earlier.filter(({ role }) => role === "user" || role === "assistant").map(({ id, role, source, content }) => ({
      id: id ?? "",
      source: role === "assistant" ? role : source?.kind ?? "",
      text: textOf(content)
    }))
  };
}
async function* takeOver(ctx, sidecar, params, { sessionId, signal }, next) {
  const agent = ctx.agents.get(sessionId ?? "");
  if (agent) await ctx.sessions.flush(agent.session);
  const text = await sidecar.request("session", params, signal).catch((error) => messageOf(error));
  signal?.throwIfAborted();
  if (text === null) return yield* next();
  yield { type: "block-start", index: 0, blockType: "text" };
  yield { type: "text-delta", index: 0, text };
  yield { type: "block-end", index: 0, block: { type: "text", text } };
  yield { type: "finish", reason: { kind: "stop" } };
}

// src/host/installation.ts
import { accessSync, constants, readFileSync, realpathSync as realpathSync2 } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, isAbsolute as isAbsolute2, join } from "node:path";
import { fileURLToPath } from "node:url";
var bundle = fileURLToPath(new URL("..", import.meta.url));
var fileName = process.platform === "win32" ? "dshx.exe" : "dshx";
function field(file, name2) {
  try {
    return JSON.parse(readFileSync(file, "utf8"))[name2];
  } catch {
    return void 0;
  }
}
function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
var version = field(join(bundle, "package.json"), "version") ?? "unknown";
function findExecutable() {
  const onPath = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute2);
  const packed = join(bundle, "bin", `${process.platform}-${process.arch}`);
  return [
    field(join(bundle, "executable.json"), "path"),
    ...[packed, ...onPath].map((folder) => join(folder, fileName))
  ].find((path) => path !== void 0 && isExecutable(path));
}
function dshVersion() {
  for (const locate of [realpathSync2, String]) {
    try {
      const boot = createRequire(locate(process.argv[1] ?? "")).resolve("@deepseek-ai/dsh-app-boot");
      return field(join(dirname(boot), "..", "package.json"), "version");
    } catch {
    }
  }
  return void 0;
}
function isSupported(dsh) {
  return /^0\.2\.[1-9]/.test(dsh);
}

// src/host/queries.ts
async function listRoutes(ctx) {
  const providers = ctx.llm.listProviders();
  const routes = [];
  for (const provider of providers) {
    for (const model of await ctx.llm.listModels(provider.id).catch(() => [])) {
      const info = await ctx.llm.resolveModelInfo(provider.id, model.id).catch(() => void 0);
      routes.push({
        provider: provider.id,
        provider_name: provider.name,
        model: model.id,
        name: model.name,
        efforts: info?.reasoning?.efforts.map((effort) => effort.id) ?? []
      });
    }
  }
  const selected = ctx.get("agentDefaultModel")?.currentSelection();
  const presets = await ctx.get("agentPresets")?.list() ?? [];
  return {
    providers: providers.map((provider) => provider.id),
    routes,
    default: selected ? `${selected.provider}/${selected.model}` : null,
    presets: presets.filter((preset) => !preset.broken).map((preset) => preset.id)
  };
}
function answerQueries(ctx, { handlers }, sessions) {
  handlers.routes = () => listRoutes(ctx);
  handlers["session.describe"] = ({ session }) => sessions.describe(session);
  handlers["session.history"] = async ({ session }) => {
    const log = await sessions.read(session);
    return log.events;
  };
  handlers["session.tools"] = async ({ session }) => ctx.tools.schemas(await sessions.agent(session)).map(({ name: name2, description }) => ({ name: name2, description }));
  handlers["session.send"] = async ({
    session,
    note,
    delivery
  }) => {
    const agent = await sessions.agent(session);
    if (delivery !== "append") return agent[delivery](noteMessage(note));
    if (!agent.session.snapshotEvents().some((row) => row.type === "system/message")) {
      return agent.inject(noteMessage(note));
    }
    await agent.whenIdle();
    agent.session.append("user/message", noteMessage(note), { surfaceOp: "append" });
    await ctx.sessions.flush(agent.session);
  };
}

// src/host/sessions.ts
var OPEN_MS = 1e4;
var Sessions = class {
  constructor(ctx, sidecar) {
    this.ctx = ctx;
    this.sidecar = sidecar;
    sidecar.handlers.attention = ({ session, attention }) => {
      const tracked = this.tracked.get(session);
      if (tracked) tracked.attention = attention;
    };
    sidecar.watchers.add(() => {
      for (const tracked of this.tracked.values()) {
        if (sidecar.status.kind === "active") void this.announce(tracked.session);
        else tracked.attention = void 0;
      }
    });
    ctx.on("agent/created", ({ agent }) => this.open(agent));
    ctx.on("agent/disposed", ({ agent }) => {
      this.ours.delete(agent.id);
      if (this.tracked.delete(agent.id)) sidecar.notify("session.closed", [agent.id]);
    });
    ctx.on("session/event", ({ header }, row) => {
      const tracked = this.tracked.get(header.id);
      if (tracked?.attention?.events) sidecar.notify("session.event", { session: tracked.session, row });
    });
    for (const agent of ctx.agents.list()) void this.open(agent);
  }
  ctx;
  sidecar;
  tracked = /* @__PURE__ */ new Map();
  /** Our own children and their subagents, which no feature may see. */
  ours = /* @__PURE__ */ new Set();
  get(id) {
    return id === void 0 ? void 0 : this.tracked.get(id);
  }
  isOurs(id) {
    return this.ours.has(id);
  }
  /** The live agent of a session, which DSH Web reopens on demand. */
  async agent(id) {
    if (!this.ctx.agents.get(id)) await this.ctx.get("sessionController")?.resolveAgent(id);
    const agent = this.ctx.agents.get(id);
    if (!agent) throw new Error(`session ${id} is not open`);
    return agent;
  }
  /** A session's header and rows, open or not. */
  async read(id) {
    const live = this.ctx.agents.get(id)?.session;
    const log = live ? { session: live.header, events: live.snapshotEvents() } : await this.ctx.get("sessionQuery")?.readSession(id);
    if (!log) throw new Error(`session ${id} is not open`);
    return log;
  }
  async describe(id) {
    const known = this.tracked.get(id);
    if (known) return known.session;
    const { session, events } = await this.read(id);
    const descriptor = descriptorOf(session, () => events);
    if (descriptor?.provider === "dshx") throw new Error(`session ${id} was started by dshx`);
    return this.summarise(session, descriptor?.label);
  }
  async open({ id, session }) {
    const { header } = session;
    const descriptor = descriptorOf(header, () => session.snapshotEvents());
    if (descriptor?.provider === "dshx" || header.origin && this.ours.has(header.parentSession ?? "")) {
      this.ours.add(id);
      return;
    }
    const summary = this.summarise(header, descriptor?.label);
    this.tracked.set(id, { session: summary });
    await this.announce(summary);
  }
  /** The sidecar sends `attention` before it answers. */
  announce(session) {
    return this.sidecar.ask("session", { hook: "open", session }, AbortSignal.timeout(OPEN_MS));
  }
  summarise(header, label) {
    const parent = header.origin ? header.parentSession : void 0;
    return {
      id: header.id,
      cwd: header.cwd ?? process.cwd(),
      parent: parent ?? null,
      forked_from: (header.origin ? null : header.parentSession) ?? null,
      root: this.get(parent)?.session.root ?? parent ?? header.id,
      depth: header.delegationDepth ?? 0,
      label: label ?? null
    };
  }
};
function descriptorOf(header, rows) {
  return header.origin && rows().findLast((row) => row.type === "subagent/descriptor")?.data;
}

// src/host/sidecar.ts
import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { setTimeout as delay } from "node:timers/promises";

// src/host/rpc.ts
var Peer = class {
  constructor(input, output, handlers) {
    this.output = output;
    this.handlers = handlers;
    let partial = "";
    input.setEncoding("utf8").on("data", (chunk) => {
      const lines = chunk.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      for (const line of lines)
        this.receive(line).catch((error) => console.error(`dshx: ${messageOf(error)}`));
    });
    output.on("error", () => {
    });
  }
  output;
  handlers;
  nextId = 1;
  closed;
  awaited = /* @__PURE__ */ new Map();
  serving = /* @__PURE__ */ new Map();
  /** Rejects as soon as `signal` aborts, and tells the other end to stop. */
  request(method, params, signal) {
    const id = this.nextId++;
    let abort = () => {
    };
    return new Promise((resolve2, reject) => {
      if (this.closed) throw this.closed;
      signal?.throwIfAborted();
      abort = () => {
        this.notify("cancel", { id });
        reject(signal?.reason);
      };
      signal?.addEventListener("abort", abort);
      this.awaited.set(id, { resolve: resolve2, reject });
      this.send({ id, method, params });
    }).finally(() => {
      this.awaited.delete(id);
      signal?.removeEventListener("abort", abort);
    });
  }
  notify(method, params) {
    this.send({ method, params });
  }
  /** Fails what this end waits for and aborts what it does for the other. */
  close(reason) {
    this.closed = reason;
    for (const request of this.awaited.values()) request.reject(reason);
    for (const work of this.serving.values()) work.abort(reason);
  }
  send(message2) {
    if (this.closed) return;
    const wellFormed = (_, value) => typeof value === "string" ? value.toWellFormed() : value;
    this.output.write(`${JSON.stringify({ jsonrpc: "2.0", ...message2 }, wellFormed)}
`);
  }
  async receive(line) {
    const { id, method, params, result, error } = JSON.parse(line);
    if (method === void 0) {
      const request = this.awaited.get(id ?? 0);
      return error ? request?.reject(new Error(error.message)) : request?.resolve(result);
    }
    if (method === "cancel") return this.serving.get(params.id)?.abort();
    const work = new AbortController();
    const handle = async () => {
      const handler = this.handlers[method];
      if (!handler) throw new Error(`unknown method ${method}`);
      return handler(params, work.signal);
    };
    if (id === void 0) return void await handle();
    this.serving.set(id, work);
    try {
      this.send({ id, result: await handle() ?? null });
    } catch (failure) {
      this.send({ id, error: { code: -32e3, message: messageOf(failure) } });
    } finally {
      this.serving.delete(id);
    }
  }
};

// src/host/sidecar.ts
var START_MS = 3e4;
var STOP_MS = 15e3;
var MINUTE_MS = 6e4;
var MAX_DEATHS_PER_MINUTE = 20;
var Sidecar = class {
  constructor(dshHome) {
    this.dshHome = dshHome;
  }
  dshHome;
  status = { kind: "starting" };
  /** Settles, never rejecting, when the current attempt to start is over. */
  ready = Promise.resolve();
  handlers = {};
  /** Called on each change of `status`. A sidecar that became active knows no session yet. */
  watchers = /* @__PURE__ */ new Set();
  running;
  deaths = [];
  stopping = false;
  start() {
    this.ready = this.launch().then((status) => this.report(status));
  }
  report(status) {
    if (this.stopping) return;
    this.status = status;
    if (status.kind !== "active") console.error(fill(statusText[status.kind], status));
    for (const watcher of this.watchers) watcher();
  }
  /** Closes stdin, on which the sidecar ends its agents, saves and exits. */
  async stop() {
    this.stopping = true;
    const running = this.running;
    if (!running) return;
    running.child.stdin?.end();
    await Promise.race([running.exited, delay(STOP_MS, void 0, { ref: false })]);
    running.child.kill("SIGKILL");
  }
  async request(method, params, signal) {
    await this.ready;
    if (this.status.kind !== "active" || !this.running) {
      throw new Error(fill(statusText[this.status.kind], this.status));
    }
    return this.running.peer.request(method, params, signal);
  }
  /** For hooks, which must never fail the user's turn: any failure is "no opinion". */
  ask(method, params, signal) {
    return this.request(method, params, signal).catch(() => null);
  }
  /** Queues behind `ready` like a request, so that the two keep their order. */
  notify(method, params) {
    void this.ready.then(() => this.running?.peer.notify(method, params));
  }
  async launch() {
    const executable = findExecutable();
    if (executable === void 0) return { kind: "missing", version };
    if (this.deaths.length > MAX_DEATHS_PER_MINUTE) {
      setTimeout(() => this.stopping || this.restart(), MINUTE_MS).unref();
      return { kind: "failed", executable, reason: "it keeps exiting" };
    }
    let child;
    try {
      const running = this.spawn(executable);
      child = running.child;
      const { version: found, problem } = await running.peer.request(
        "hello",
        {},
        AbortSignal.timeout(START_MS)
      );
      if (problem) console.error(`dshx ignores its settings: ${problem}`);
      if (found === version)
        return { kind: "active", executable, version, restartedAt: this.deaths.at(-1) ?? null };
      child.kill("SIGKILL");
      return { kind: "mismatch", executable, found, version };
    } catch (error) {
      if (child?.signalCode && !this.stopping) {
        this.noteDeath();
        return this.launch();
      }
      child?.kill("SIGKILL");
      return { kind: "failed", executable, reason: messageOf(error) };
    }
  }
  spawn(executable) {
    const child = spawn(executable, ["plugin", "serve"], {
      cwd: homedir(),
      env: { ...process.env, ...this.dshHome && { DSH_HOME: this.dshHome } },
      stdio: ["pipe", "pipe", "inherit"],
      // In a group of its own, Ctrl-C at DSH's terminal reaches it as an orderly end of input.
      detached: process.platform !== "win32",
      windowsHide: true
    });
    const peer = new Peer(child.stdout, child.stdin, this.handlers);
    const exited = new Promise((resolve2) => {
      child.on("error", (error) => resolve2(error.message));
      child.on("exit", (code, signal) => resolve2(signal ?? `exit code ${code}`));
    }).then((how) => {
      peer.close(new Error(`dshx stopped unexpectedly: ${how}`));
      this.running = void 0;
      if (this.status.kind === "active" && !this.stopping) this.restart();
    });
    this.running = { child, peer, exited };
    return this.running;
  }
  restart() {
    this.noteDeath();
    this.status = { kind: "starting" };
    this.start();
  }
  noteDeath() {
    if (this.deaths.length === 0) console.error(statusText.restarted);
    this.deaths = [...this.deaths.filter((time) => Date.now() - time < MINUTE_MS), Date.now()];
  }
};

// src/host/web.ts
import { createReadStream } from "node:fs";
import { rm } from "node:fs/promises";
import { Readable } from "node:stream";

// src/host/socket.ts
import { createHash } from "node:crypto";
var HANDSHAKE_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
var MAX_BACKLOG_BYTES = 16 << 20;
function textFrame(text) {
  const body = Buffer.from(text);
  const extra = body.length < 126 ? 0 : body.length < 65536 ? 2 : 8;
  const head = Buffer.alloc(2 + extra);
  head[0] = 129;
  head[1] = extra === 0 ? body.length : extra === 2 ? 126 : 127;
  if (extra === 2) head.writeUInt16BE(body.length, 2);
  if (extra === 8) head.writeBigUInt64BE(BigInt(body.length), 2);
  return Buffer.concat([head, body]);
}
var Pages = class {
  sockets = /* @__PURE__ */ new Set();
  accept(request, socket, greeting) {
    const key = createHash("sha1").update(`${request.headers["sec-websocket-key"]}${HANDSHAKE_GUID}`);
    socket.write(
      `HTTP/1.1 101 Switching Protocols\r
Upgrade: websocket\r
Connection: Upgrade\r
Sec-WebSocket-Accept: ${key.digest("base64")}\r
\r
`
    );
    socket.write(textFrame(JSON.stringify(greeting)));
    this.sockets.add(socket);
    for (const event of ["data", "end"]) socket.on(event, () => socket.destroy());
    socket.on("close", () => this.sockets.delete(socket));
  }
  broadcast(message2) {
    if (this.sockets.size === 0) return;
    const frame = textFrame(JSON.stringify(message2));
    for (const socket of this.sockets) {
      if (socket.writableLength > MAX_BACKLOG_BYTES) socket.destroy();
      else socket.write(frame);
    }
  }
  close() {
    for (const socket of this.sockets) socket.destroy();
  }
};

// src/host/web.ts
function attachment({ path, name: name2, mime }) {
  const file = createReadStream(path).on("close", () => rm(path, { force: true }).catch(() => {
  }));
  const encoded = encodeURIComponent(name2).replace(/['()*]/g, (c) => `%${c.charCodeAt(0).toString(16)}`);
  return new Response(Readable.toWeb(file), {
    headers: {
      "content-type": mime,
      "content-disposition": `attachment; filename*=UTF-8''${encoded}`,
      // A model wrote these bytes: they must never run as a page of DSH's origin.
      "content-security-policy": "sandbox",
      "x-content-type-options": "nosniff",
      "cache-control": "no-store"
    }
  });
}
function serveWeb(ctx, sidecar) {
  const pages = new Pages();
  const status = () => ({ topic: "status", value: sidecar.status });
  sidecar.handlers.push = (push) => pages.broadcast(push);
  sidecar.watchers.add(() => pages.broadcast(status()));
  ctx.inject(["connection", "webServer"], (web) => {
    const route = (path, method, answer) => web.connection.fetch.register({
      path: `/api/dshx/${path}`,
      methods: [method],
      requestBody: "buffered",
      fetch: (request) => answer(request).catch((error) => Response.json({ error: messageOf(error) }, { status: 400 }))
    });
    route(
      "call",
      "POST",
      async (request) => Response.json({ result: await sidecar.request("call", await request.json()) })
    );
    route("file", "GET", async (request) => {
      const call = JSON.parse(new URL(request.url).searchParams.get("call") ?? "{}");
      return attachment(await sidecar.request("download", call));
    });
    web.effect(() => {
      const dispose = web.webServer.registerUpgrade({
        path: "/api/dshx/events",
        handler(request, socket) {
          socket.on("error", () => socket.destroy());
          const refusal = web.connection.requestRejection(request);
          if (refusal) socket.end(`HTTP/1.1 ${refusal} Refused\r
Connection: close\r
\r
`);
          else pages.accept(request, socket, status());
        }
      });
      return () => {
        dispose();
        pages.close();
      };
    });
  });
}

// src/host/index.ts
var name = "dshx";
var inject = ["agents", "llm", "sessions", "systemPrompt", "tools"];
function apply(ctx) {
  if (process.env.DSHX_NESTED === "1") return;
  const sidecar = new Sidecar(ctx.get("profileContext")?.home);
  serveWeb(ctx, sidecar);
  ctx.provide("dshx", {
    async report() {
      await sidecar.ready;
      return { ...sidecar.status, message: fill(statusText[sidecar.status.kind], sidecar.status) };
    }
  });
  const dsh = dshVersion();
  if (dsh !== void 0 && !isSupported(dsh)) {
    sidecar.report({ kind: "unsupported", found: dsh });
    return;
  }
  ctx.effect(() => {
    sidecar.start();
    return () => sidecar.stop();
  });
  const sessions = new Sessions(ctx, sidecar);
  forwardOffer(ctx, sidecar, sessions);
  forwardHooks(ctx, sidecar, sessions);
  serveChildren(ctx, sidecar, sessions);
  answerQueries(ctx, sidecar, sessions);
}
export {
  apply,
  inject,
  name
};
