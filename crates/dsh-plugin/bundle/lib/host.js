// Built from crates/dsh-plugin/web by `npm run build`. Do not edit.

// src/status.ts
var statusText = {
  starting: "dshx is starting.",
  active: "dshx {version} runs from {executable}.",
  restarted: "dshx stopped unexpectedly and was restarted. Anything it was running was interrupted.",
  missing: "dshx is off: the dshx executable was not found. Put dshx {version} on PATH and restart DSH.",
  mismatch: "dshx is off: {executable} is version {found}, but the plugin is {version}. Run `dshx plugin install`, or install the matching executable, and restart DSH.",
  unsupported: "dshx is off: it needs DSH 0.2.1 or later, and this is DSH {found}.",
  failed: "dshx is off: {executable} does not start ({reason}). Run `dshx doctor`.",
  untested: "dshx was not tested with DSH {untestedDsh}. `dshx doctor --self-test` tries it, without a key.",
  limit: "dshx cannot {ability} in this DSH ({cause}).",
  limitTurnsOff: "dshx cannot {ability} in this DSH ({cause}). Turned off: {features}.",
  featureFailed: "dshx hit a bug, and turned off {feature} until DSH restarts. DSH's terminal has the details.",
  ...{
    "can.sessions": "follow sessions",
    "can.history": "read a session's log",
    "can.events": "watch a session",
    "can.tools": "offer tools",
    "can.tool_hiding": "hide unavailable tools from a model",
    "can.tool_list": "list a session's tools",
    "can.commands": "offer slash commands",
    "can.prompt": "add to the system prompt",
    "can.tool_hooks": "follow tool calls",
    "can.step_hooks": "speak between steps",
    "can.take_over": "answer a message",
    "can.routes": "list models",
    "can.children": "run child sessions",
    "can.sandbox": "confine candidates' commands",
    "can.pages": "serve its pages",
    "can.pushes": "update its pages at once"
  },
  "feature.advisor": "the advisor",
  "feature.chat": "comparison in the chat",
  "feature.consult": "consultations",
  separator: ", "
};
var english = (key, values) => fill(statusText[key] ?? key, values);
var featureText = (name2, words) => words(`feature.${name2}`);
function failureText(feature, words = english) {
  return words("featureFailed", { feature: featureText(feature, words) });
}
function limitText({ ability, cause, features }, words = english) {
  const names = features.map((name2) => featureText(name2, words));
  return words(names.length > 0 ? "limitTurnsOff" : "limit", {
    ability: words(`can.${ability}`),
    cause,
    features: names.join(words("separator"))
  });
}
function fill(text, values = {}) {
  return text.replace(/\{(\w+)\}/g, (whole, name2) => String(values[name2] ?? whole));
}
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

// src/host/dsh/needs.ts
var NEEDS = {
  sessions: ["agents.get", "agents.list"],
  history: ["session.snapshotEvents|sessionQuery.readSession"],
  events: [],
  tools: ["tools.register", "tools.guard"],
  tool_hiding: ["tools.restrict"],
  tool_list: ["tools.schemas|tools.getAll"],
  commands: ["commands.register"],
  prompt: ["systemPrompt.section"],
  tool_hooks: [],
  step_hooks: ["agent.steer"],
  take_over: [],
  routes: ["llm.listProviders", "llm.listModels"],
  children: [
    "agents.create",
    "agents.resume",
    "agent.followup",
    "agent.whenIdle",
    "agent.cancel",
    "session.append",
    "sandboxPolicy.resolve",
    "systemPrompt.section",
    "tools.guard",
    "tools.register",
    "workingDirectory.get",
    "workingDirectory.set"
  ],
  sandbox: ["sandbox.confine", "shell.resolve", "shell.execute"],
  pages: ["connection.fetch.register"],
  pushes: ["connection.admit", "webServer.registerUpgrade"]
};
var NOT_IN_EVERY_PROFILE = ["commands", "connection", "webServer"];
function isPresent(path, owners) {
  const [name2 = "", ...members] = path.split(".");
  try {
    const owner = owners(name2);
    if (owner === void 0) return NOT_IN_EVERY_PROFILE.includes(name2);
    const member = members.reduce((object, key) => Reflect.get(Object(object), key), owner);
    return typeof member === "function";
  } catch {
    return false;
  }
}
var isOfAgent = (need) => /^(agent|session)\./.test(need);
function unmet(select, owners) {
  return Object.entries(NEEDS).flatMap(
    ([ability, needs]) => needs.filter((need) => select(need) && !need.split("|").some((path) => isPresent(path, owners))).map((need) => [ability, need.replace("|", " or ")])
  );
}

// src/host/dsh/adapter.ts
function service(scope, name2) {
  const found = scope.get(name2);
  if (!found) throw new Error(`this DSH has no ${name2} service`);
  return found;
}
var Dsh = class {
  constructor(ctx) {
    this.ctx = ctx;
    ctx.effect(() => () => {
      this.isUnloaded = true;
    });
    const started = async () => ctx.get("loader")?.await();
    const check = () => this.check((need) => !isOfAgent(need));
    this.checked = started().then(check, check);
  }
  ctx;
  /** Each ability that is gone until DSH loads the plugin again, with the first cause. */
  losses = [];
  onLoss = () => {
  };
  /** Settles, never rejecting, when DSH has started and its services are tested. */
  checked;
  hasCheckedAgent = false;
  isUnloaded = false;
  get home() {
    return this.ctx.get("profileContext")?.home;
  }
  /** Runs `start` now, and what it returns when the plugin is unloaded. */
  whileLoaded(start) {
    this.ctx.effect(start);
  }
  /** Offers a service of ours to other plugins. */
  provide(name2, provided) {
    this.ctx.provide(name2, provided);
  }
  has(ability) {
    return !this.losses.some((loss) => loss.ability === ability);
  }
  /** Throws the cause if the ability is lost. */
  require(ability) {
    const loss = this.losses.find((loss2) => loss2.ability === ability);
    if (loss) throw new Error(`dshx cannot do this in this DSH: ${loss.cause}`);
  }
  lose(ability, cause) {
    if (this.isUnloaded || !this.has(ability)) return;
    this.losses.push({ ability, cause: messageOf(cause) });
    this.onLoss();
  }
  checkAgent(agent) {
    if (this.hasCheckedAgent) return;
    this.hasCheckedAgent = true;
    this.check(isOfAgent, agent);
  }
  /** The result of `work`, or nothing if the ability is lost, before or by this work. */
  attempt(ability, work) {
    try {
      return this.has(ability) ? work() : void 0;
    } catch (error) {
      this.lose(ability, error);
      return void 0;
    }
  }
  async attemptAsync(ability, work) {
    try {
      return this.has(ability) ? await work() : void 0;
    } catch (error) {
      this.lose(ability, error);
      return void 0;
    }
  }
  /** Runs `work` whenever these services are there. What it registers goes when they do. */
  withServices(ability, names, work) {
    const start = (scope) => {
      this.check((need) => names.some((name2) => need.startsWith(`${name2}.`)));
      this.attempt(ability, () => work(scope));
    };
    this.attempt(ability, () => this.ctx.inject(names, start));
  }
  /** Listens to an event that has no result. DSH may wait for the listener. */
  on(ability, name2, listener) {
    this.listen(ability, name2, async (...args) => {
      await this.attemptAsync(ability, () => listener(...args));
    });
  }
  /** Lets `decide` answer in place of DSH and the later listeners. Nothing means that they do. */
  before(ability, name2, decide) {
    this.around(ability, name2, async (next, args) => {
      const decision = await this.attemptAsync(ability, () => decide(...args));
      return decision ?? next();
    });
  }
  /** Lets `amend` change what DSH and the later listeners decided. Nothing leaves it as it is. */
  after(ability, name2, amend) {
    this.around(ability, name2, async (next, args) => {
      const decision = await next();
      const amended = await this.attemptAsync(ability, () => amend(decision, ...args));
      return amended ?? decision;
    });
  }
  /** `listener` must not throw, but lets through what `next` throws: that is DSH's own failure. */
  around(ability, name2, listener) {
    this.listen(ability, name2, (...args) => {
      const next = args.pop();
      if (typeof next === "function") return listener(() => next(), args);
      return this.lose(ability, `${name2} has changed its form`);
    });
  }
  listen(ability, name2, listener) {
    this.attempt(ability, () => this.ctx.on(name2, listener));
  }
  check(select, agent) {
    const owners = (name2) => {
      if (name2 === "agent") return agent;
      return name2 === "session" ? agent?.session : this.ctx.get(name2);
    };
    for (const [ability, need] of unmet(select, owners)) this.lose(ability, `${need} is missing`);
  }
};

// src/host/reach.ts
import { lstatSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
var ORDER = ["none", "read", "write"];
var weaker = (a, b) => ORDER.indexOf(a) < ORDER.indexOf(b) ? a : b;
function realPath(path) {
  try {
    return realpathSync.native(path);
  } catch {
    try {
      if (dirname(path) === path || basename(path) === "..") return void 0;
      if (lstatSync(path, { throwIfNoEntry: false })) return void 0;
    } catch {
      return void 0;
    }
    const folder = realPath(dirname(path));
    return folder && join(folder, basename(path));
  }
}
function sharedIdentity(path) {
  try {
    const file = statSync(path, { bigint: true });
    return file.isFile() && file.nlink > 1 ? `${file.dev}:${file.ino}` : void 0;
  } catch {
    return void 0;
  }
}
var Reach = class {
  constructor(rules, elsewhere) {
    this.elsewhere = elsewhere;
    for (const { path, right } of rules) {
      const real = realPath(path) ?? resolve(path);
      this.rights.set(real, weaker(right, this.rights.get(real) ?? right));
      if (right === "none") this.hiddenFiles.add(sharedIdentity(real));
    }
    this.hiddenFiles.delete(void 0);
  }
  elsewhere;
  rights = /* @__PURE__ */ new Map();
  hiddenFiles = /* @__PURE__ */ new Set();
  rightTo(folder, path) {
    return this.targets(folder, path).map((real) => real === void 0 ? "none" : this.ruleFor(real) ?? this.elsewhere).reduce(weaker);
  }
  /** Whether a rule names it as unreadable. */
  hides(folder, path) {
    return this.targets(folder, path).some((real) => real !== void 0 && this.ruleFor(real) === "none");
  }
  targets(folder, path) {
    const readings = /* @__PURE__ */ new Set([resolve(folder, path), isAbsolute(path) ? path : folder + sep + path]);
    return [...readings].map(realPath);
  }
  ruleFor(real) {
    if (this.hiddenFiles.size > 0 && this.hiddenFiles.has(sharedIdentity(real))) return "none";
    for (let path = real; ; path = dirname(path)) {
      const right = this.rights.get(path);
      if (right || dirname(path) === path) return right;
    }
  }
};

// src/host/dsh/commands.ts
import { randomUUID } from "node:crypto";
var PROOF_VARIABLE = "DSHX_CONFINED";
var PROOF = randomUUID();
var diversions = /* @__PURE__ */ new Map();
function divert(sandbox) {
  const launchers = /* @__PURE__ */ new Map();
  const own = Object.getOwnPropertyDescriptor(sandbox, "confine");
  const { confine } = sandbox;
  function diverted(...args) {
    const [command, policy, ...rest] = args;
    const launcher = launchers.get(policy?.sessionId ?? "");
    if (!launcher) return confine.apply(this, args);
    return launcher.words().then(async (words) => {
      const argv = [...words, "/usr/bin/env", `${PROOF_VARIABLE}=${PROOF}`, ...command];
      const theirs = await confine.call(this, argv, policy, ...rest);
      return launcher.confines ? { ...theirs, argv } : theirs;
    });
  }
  Object.defineProperty(sandbox, "confine", { value: diverted, configurable: true, writable: true });
  const end = () => {
    diversions.delete(sandbox);
    if (sandbox.confine !== diverted) return;
    if (own) Object.defineProperty(sandbox, "confine", own);
    else Reflect.deleteProperty(sandbox, "confine");
  };
  const diversion = { launchers, end };
  diversions.set(sandbox, diversion);
  return diversion;
}
function launchThrough(scope, session, launcher) {
  const proxy = service(scope, "sandbox");
  const sandbox = Reflect.get(proxy, /* @__PURE__ */ Symbol.for("cordis.original")) ?? proxy;
  const { launchers, end } = diversions.get(sandbox) ?? divert(sandbox);
  launchers.set(session, launcher);
  scope.effect(() => () => {
    launchers.delete(session);
    if (launchers.size === 0) end();
  });
}
async function proveLauncher({ ctx, session }, folder) {
  const shell = service(ctx, "shell");
  const sandboxPolicy = service(ctx, "sandboxPolicy").resolve({ session });
  const command = `test "$${PROOF_VARIABLE}" = ${PROOF}`;
  const running = await shell.execute(shell.resolve({ command, workdir: folder, sandboxPolicy }));
  const { exitCode } = await running.result();
  if (exitCode !== 0) throw new Error("this DSH's shell does not run commands in dshx's sandbox");
}

// src/host/dsh/files.ts
import { createHash } from "node:crypto";
import { basename as basename2, dirname as dirname2, isAbsolute as isAbsolute2 } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
var PATCHED_FILE = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)$/gm;
function patchedFiles(args) {
  const text = typeof args === "string" ? args : Object.values(args).join("\n");
  const paths = [...text.matchAll(PATCHED_FILE)].map(([, path]) => path?.trim());
  return paths.length > 0 ? paths : [void 0];
}
var USES = {
  read: (args) => ({ reads: [args.file_path] }),
  read_image: (args) => ({ reads: [args.file_path] }),
  grep: (args) => ({ reads: [args.path ?? "."] }),
  glob: (args) => ({ reads: [args.path ?? "."] }),
  write: (args) => ({ writes: [args.file_path] }),
  edit: (args) => ({ writes: [args.file_path] }),
  apply_patch: (args) => ({ writes: patchedFiles(args) })
};
var FILE_TOOLS = Object.keys(USES);
var isSearch = ({ name: name2 }) => name2 === "grep" || name2 === "glob";
var PATHS_PER_BREATH = 500;
var FileTools = class {
  constructor(scope, agent, root, reach) {
    this.scope = scope;
    this.agent = agent;
    this.root = root;
    this.reach = reach;
  }
  scope;
  agent;
  root;
  reach;
  /** The files in which DSH put this agent's long output. */
  spills = /* @__PURE__ */ new Set();
  filteredCalls = /* @__PURE__ */ new Set();
  /** The reason to deny a call. It is the same for a missing path, so it tells nothing of the outside. */
  refusal(call) {
    if (!Object.hasOwn(USES, call.name)) return void 0;
    const { reads = [], writes = [] } = USES[call.name]?.(call.arguments ?? {}) ?? {};
    const folder = this.folder();
    for (const path of [...reads, ...writes]) {
      if (typeof path !== "string") return `${call.name} needs the path of a file.`;
      const right = this.isOwnOutput(path) ? "read" : this.reach.rightTo(folder, path);
      if (right === "none") return `${path} does not exist within the workspace, or is private.`;
      if (right === "read" && writes.includes(path)) return `${path} cannot be changed in this session.`;
    }
    return void 0;
  }
  /** Adds the listeners for what a guard cannot see. A throw in them fails the call or the run. */
  watch() {
    this.scope.on("tools/execute", async (call, next) => {
      const result = await next();
      return isSearch(call) && !result.isError ? this.filterSearch(call, result) : result;
    });
    this.scope.on("tools/post-execute", async (call, result, next) => {
      if (isSearch(call) && !result.isError && !this.filteredCalls.delete(call.callId))
        return { kind: "block", feedback: [{ type: "text", text: `${call.name} cannot be confined here.` }] };
      for (const path of [result.value?.stdout?.spillPath, result.value?.stderr?.spillPath])
        if (path) this.spills.add(realPath(path));
      return next();
    });
    this.scope.on(
      "agent/pre-step",
      async (_step, next) => {
        const decision = await next();
        const messages = decision.messages?.filter((message2) => !this.quotesHiddenFile(message2));
        return messages ? { ...decision, messages } : decision;
      },
      { prepend: true }
    );
  }
  folder() {
    return service(this.scope, "workingDirectory").get(this.agent.session);
  }
  async filterSearch(call, result) {
    const { matches, paths } = result.value ?? {};
    const found = matches?.map((match) => match.path) ?? paths;
    if (!found) throw new Error(`${call.name} cannot be confined here.`);
    const folder = this.folder();
    const readable = /* @__PURE__ */ new Set();
    for (const [index, path] of [...new Set(found)].entries()) {
      if (this.isOwnOutput(path) || this.reach.rightTo(folder, path) !== "none") readable.add(path);
      if (index % PATHS_PER_BREATH === 0) await breathe();
    }
    this.filteredCalls.add(call.callId);
    const kept = matches ? { matches: matches.filter((match) => readable.has(match.path)) } : { paths: found.filter((path) => readable.has(path)) };
    return { isError: false, content: [], value: { ...result.value, ...kept } };
  }
  quotesHiddenFile({ source }) {
    if (source?.kind !== "agent-instructions") return false;
    return source.changes?.some(({ path }) => this.reach.hides(this.root, path)) ?? false;
  }
  isOwnOutput(path) {
    const real = isAbsolute2(path) && realPath(path);
    if (!real) return false;
    const digest = createHash("sha256").update(this.agent.id).digest("hex");
    return this.spills.has(real) || basename2(dirname2(real)) === `session-${digest.slice(0, 12)}`;
  }
};

// src/host/dsh/confinement.ts
var SANDBOXED_TOOLS = [
  ...FILE_TOOLS,
  ...["bash", "run_code", "workflow", "working_directory", "job_kill", "job_list", "job_output"],
  ...["open", "send", "read", "signal", "list", "close"].map((verb) => `terminal_${verb}`),
  ...["subagent", "subagent_fork", "list_subagent_models", "list_agents", "wait_agent"],
  ...["send_message", "interrupt_agent"],
  ...["skill", "todo_write", "create_goal", "get_goal", "update_goal", "structured_output"]
];
var NETWORK_TOOLS = ["web_fetch", "web_search"];
var Confinement = class {
  constructor(dsh, run, launcher) {
    this.dsh = dsh;
    this.run = run;
    this.launcher = launcher;
    this.reach = new Reach(run.paths, run.elsewhere);
  }
  dsh;
  run;
  launcher;
  /** Why the run must not count. */
  breach;
  hasEnded = false;
  /** The child and its subagents. */
  agents = /* @__PURE__ */ new Map();
  reach;
  restrictions = /* @__PURE__ */ new Map();
  get mode() {
    return this.run.write ? "workspace-write" : "read-only";
  }
  /** Confines the child or one of its subagents, before its first turn. */
  hold(scope, agent) {
    const { run } = this;
    const files = new FileTools(scope, agent, run.cwd, this.reach);
    const tools = service(scope, "tools");
    tools.guard((call) => this.refusal(scope, agent, files, call));
    files.watch();
    this.agents.set(agent.id, agent);
    if (run.sandbox) launchThrough(scope, agent.id, { words: this.launcher, confines: run.sandbox.confines });
    if (run.write)
      service(scope, "sandboxPolicy").registerWritableRoot?.(agent.session, realPath(run.cwd) ?? run.cwd);
    if (!this.allowed()) return;
    if (run.allow) tools.presentAs?.("native");
    this.restrict(scope);
    scope.on("system-prompt/assemble", async (_assembly, _context, next) => {
      const assembly = await next();
      if (!assembly.tools) return assembly;
      return { ...assembly, tools: assembly.tools.filter((tool) => this.allows(tool.name)) };
    });
  }
  /** Throws unless DSH really holds the child as it was asked to. */
  async prove(agent) {
    this.requireMode(agent.ctx, agent);
    if (this.run.sandbox) await proveLauncher(agent, this.run.cwd);
  }
  allows(tool) {
    return this.run.tools.some(({ name: name2 }) => name2 === tool) || (this.allowed()?.includes(tool) ?? true);
  }
  /** Replaces the list of tools, also in the middle of a turn. */
  allow(tools) {
    this.run.allow = tools;
    for (const scope of this.restrictions.keys()) this.restrict(scope);
  }
  /** Stops the child and its subagents. They can call no tool from now on. */
  end() {
    this.hasEnded = true;
    for (const agent of this.agents.values()) {
      try {
        agent.cancel({ kind: "parent" });
      } catch {
      }
    }
  }
  allowed() {
    const { allow, sandbox } = this.run;
    if (allow || !sandbox?.confines) return allow ?? void 0;
    return sandbox.network ? [...SANDBOXED_TOOLS, ...NETWORK_TOOLS] : SANDBOXED_TOOLS;
  }
  /** Only hides tools from the model. The guard is what refuses them. */
  restrict(scope) {
    if (!this.dsh.has("tool_hiding")) return;
    const tools = service(scope, "tools");
    const isInherited = (name2) => {
      try {
        tools.restrict({ allow: [name2] })();
        return true;
      } catch {
        return false;
      }
    };
    this.restrictions.get(scope)?.();
    const allow = this.allowed()?.filter(isInherited) ?? [];
    this.restrictions.set(
      scope,
      this.dsh.attempt("tool_hiding", () => tools.restrict({ allow }))
    );
  }
  refusal(scope, agent, files, call) {
    if (this.hasEnded) return "This run has ended.";
    try {
      if (!this.allows(call.name)) return `${call.name} is not allowed in this session`;
      this.requireMode(scope, agent);
      return files.refusal(call);
    } catch (error) {
      this.breach ??= new Error(`dshx could not confine it: ${messageOf(error)}`);
      queueMicrotask(() => this.end());
      return this.breach.message;
    }
  }
  /** With full access, DSH would not ask any sandbox. */
  requireMode(scope, { session }) {
    const { mode } = service(scope, "sandboxPolicy").resolve({ session });
    if (mode !== this.mode) throw new Error(`DSH gives it the sandbox mode ${mode}, not ${this.mode}`);
  }
};

// src/host/dsh/messages.ts
import { randomUUID as randomUUID2 } from "node:crypto";
function message(text, source, attachments = []) {
  return { id: randomUUID2(), role: "user", content: [...attachments, { type: "text", text }], source };
}
function noteMessage({ text, summary }) {
  return message(text, {
    kind: "plugin:dshx",
    ...summary && { form: "notice", summary }
  });
}
var isFromUser = (message2) => message2.source?.kind === "user";
function textOf(content) {
  return content.flatMap((block) => block.type === "text" ? [block.text] : []).join("\n");
}

// src/host/dsh/sessions.ts
function parentOf(header) {
  return header.origin === "subagent" && header.parentSession || null;
}
function about(header, rows) {
  const descriptor = rows.findLast((row) => row.type === "subagent/descriptor")?.data;
  const isBranch = !header.origin && Boolean(header.isSeeded || header.parentSession);
  return {
    id: header.id,
    cwd: header.cwd ?? process.cwd(),
    parent: parentOf(header),
    is_branch: isBranch,
    forked_from: isBranch && header.parentSession || null,
    depth: header.delegationDepth ?? 0,
    label: descriptor?.label ?? null,
    isStartedByUs: descriptor?.provider === "dshx"
  };
}
function findAgent({ ctx }, id) {
  return service(ctx, "agents").get(id);
}
async function openAgent(dsh, id) {
  if (!findAgent(dsh, id)) await dsh.ctx.get("sessionController")?.resolveAgent(id);
  const agent = findAgent(dsh, id);
  if (!agent) throw new Error(`session ${id} is not open`);
  return agent;
}
async function readLog(dsh, id) {
  const live = findAgent(dsh, id)?.session;
  if (live?.snapshotEvents) return { session: live.header, events: live.snapshotEvents() };
  const log = await dsh.ctx.get("sessionQuery")?.readSession(id);
  if (!log) throw new Error(`session ${id} is not open`);
  return log;
}
async function rowsOf(dsh, id) {
  return (await readLog(dsh, id)).events;
}
async function messageIdsOf(dsh, id) {
  const rows = await rowsOf(dsh, id);
  return rows.flatMap(({ type, data }) => type === "user/message" && data.id ? [data.id] : []);
}
async function describeSession(dsh, id) {
  const { session, events } = await readLog(dsh, id);
  return about(session, parentOf(session) ? events : []);
}
function onOpened(dsh, opened) {
  const open = async (agent) => {
    dsh.checkAgent(agent);
    const { header } = agent.session;
    const rows = parentOf(header) && await dsh.attemptAsync("history", () => rowsOf(dsh, header.id));
    await opened(about(header, rows || []));
  };
  dsh.on("sessions", "agent/created", ({ agent }) => open(agent));
  dsh.withServices("sessions", ["agents"], (scope) => {
    for (const agent of service(scope, "agents").list()) void dsh.attemptAsync("sessions", () => open(agent));
  });
}
function onClosed(dsh, ability, closed) {
  dsh.on(ability, "agent/disposed", ({ agent }) => closed(agent.id));
}
function onRow(dsh, ability, logged) {
  dsh.on(ability, "session/event", ({ header }, row) => logged(header.id, row));
}
async function save({ ctx }, session) {
  await ctx.get("sessions")?.flush?.(session);
}
function listTools(agent) {
  const tools = service(agent.ctx, "tools");
  const listed = tools.schemas?.(agent) ?? tools.getAll?.(agent);
  if (!listed) throw new Error("this DSH does not list a session's tools");
  return listed.map(({ name: name2, description }) => ({ name: name2, description }));
}
async function toolsOf(dsh, id) {
  return listTools(await openAgent(dsh, id));
}
async function steer(dsh, id, note) {
  const agent = await openAgent(dsh, id);
  agent.steer(noteMessage(note));
}

// src/host/dsh/offer.ts
function toolUse({ name: name2, arguments: args }) {
  return { name: name2, arguments: args ?? null };
}
function toolDefinition(tool, run) {
  return {
    name: tool.name,
    description: tool.description,
    parameters: tool.parameters,
    isConcurrencySafe: () => tool.parallel,
    execute: (_, call) => run(call),
    output: {
      schema: {},
      render: (_, output) => [{ type: "text", text: output.text }],
      presentationMeta: (_, output) => output.meta
    }
  };
}
var Registered = class {
  constructor(dsh, ability) {
    this.dsh = dsh;
    this.ability = ability;
  }
  dsh;
  ability;
  register;
  items = [];
  disposers = /* @__PURE__ */ new Map();
  get names() {
    return [...this.disposers.keys()];
  }
  /** For each new instance of the service. The registrations went with the old one. */
  attach(register) {
    this.register = register;
    this.disposers.clear();
    this.renew();
  }
  set(items) {
    if (JSON.stringify(items) === JSON.stringify(this.items)) return;
    this.items = items;
    this.renew();
  }
  /** The old ones go first, since DSH refuses a name twice. */
  renew() {
    const { dsh, ability, register, items, disposers } = this;
    try {
      for (const dispose of disposers.values()) dispose();
    } catch (error) {
      dsh.lose(ability, error);
    }
    disposers.clear();
    if (!register || !dsh.has(ability)) return;
    const refusals = [];
    for (const item of items) {
      try {
        disposers.set(item.name, register(item));
      } catch (error) {
        refusals.push(messageOf(error));
      }
    }
    for (const refusal of refusals) {
      if (/already|duplicate/i.test(refusal))
        console.error(`dshx: ${refusal}. Is a plugin that dshx replaces still installed?`);
      else dsh.lose(ability, refusal);
    }
  }
};
var Offered = class {
  constructor(dsh, provider) {
    this.dsh = dsh;
    this.provider = provider;
    this.tools = new Registered(dsh, "tools");
    this.commands = new Registered(dsh, "commands");
    dsh.withServices("tools", ["tools"], (scope) => {
      const tools = service(scope, "tools");
      tools.guard((call) => this.refusal(call));
      const run = (call) => provider.tool(call.agent?.id ?? "", toolUse(call), call.signal);
      this.tools.attach((tool) => tools.register(toolDefinition(tool, run)));
    });
    dsh.withServices("commands", ["commands"], (scope) => {
      const commands = service(scope, "commands");
      this.commands.attach((command) => commands.register(this.commandDefinition(command)));
    });
    dsh.withServices("prompt", ["systemPrompt"], (scope) => {
      service(scope, "systemPrompt").section({
        name: "dshx:policy",
        order: 700,
        interpolate: false,
        text: (context) => dsh.attempt("prompt", () => context.agent && provider.prompt(context.agent.id)) ?? ""
      });
    });
    dsh.whileLoaded(() => () => {
      for (const { lift } of this.hidden.values()) dsh.attempt("tool_hiding", () => lift?.());
    });
  }
  dsh;
  provider;
  tools;
  commands;
  hidden = /* @__PURE__ */ new Map();
  get toolNames() {
    return this.tools.names;
  }
  set({ tools, commands }) {
    this.tools.set(tools);
    this.commands.set(commands);
    for (const session of this.hidden.keys()) this.hideFrom(session);
  }
  /** Asks again which of our tools a session's model is not to see. */
  hideFrom(session) {
    this.dsh.attempt("tool_hiding", () => {
      const deny = this.toolNames.filter((name2) => this.provider.hides(session, name2));
      const before = this.hidden.get(session);
      const agent = findAgent(this.dsh, session);
      if (!agent || before?.names === deny.join()) return;
      before?.lift?.();
      const lift = deny.length > 0 ? service(agent.ctx, "tools").restrict({ deny }) : void 0;
      this.hidden.set(session, { names: deny.join(), lift });
    });
  }
  forget(session) {
    this.hidden.delete(session);
  }
  refusal(call) {
    return this.dsh.attempt("tools", () => {
      const { agent, name: name2 } = call;
      const isHidden = agent && this.toolNames.includes(name2) && this.provider.hides(agent.id, name2);
      return isHidden ? `${name2} is not available here` : void 0;
    });
  }
  commandDefinition({ name: name2, description, hint }) {
    return {
      name: name2,
      description,
      ...hint && { input: { hint } },
      handler: async (use) => {
        try {
          const text = await this.provider.command(use.agent.id, name2, use.rawInput, use.signal);
          return { kind: "success", text };
        } catch (error) {
          return { kind: "error", text: messageOf(error) };
        }
      }
    };
  }
};

// src/host/dsh/children.ts
var ATTENDED_TOOL = /^(ask_user_question|exit_plan_mode|present|schedule_.*|web_fetch|web_search)$/;
var Children = class {
  constructor(dsh, listener) {
    this.dsh = dsh;
    this.listener = listener;
    onRow(dsh, "children", (id, row) => this.running.has(id) && listener.row(id, row));
    onClosed(dsh, "children", (id) => {
      for (const { run, confinement } of this.running.values()) if (run.parent === id) confinement.end();
    });
  }
  dsh;
  listener;
  running = /* @__PURE__ */ new Map();
  isRunning(id) {
    return this.running.has(id);
  }
  allow(id, tools) {
    this.running.get(id)?.confinement.allow(tools);
  }
  /** Runs one turn. It rejects, before any model request, if the child cannot be confined. */
  async run(run, signal) {
    const { dsh } = this;
    dsh.require("children");
    if (run.sandbox) dsh.require("sandbox");
    const confinement = new Confinement(dsh, run, () => this.listener.launcher(run.id));
    const running = { run, confinement, withheld: [] };
    const stopInheriting = holdSubagents(dsh.ctx, confinement);
    this.running.set(run.id, running);
    signal.addEventListener("abort", () => confinement.end());
    let handle;
    try {
      handle = await this.open(running);
      const { agent } = handle;
      await confinement.prove(agent).catch((error) => {
        throw new Error(`dshx could not confine it: ${messageOf(error)}`);
      });
      await enterFolder(agent, run);
      if (!confinement.hasEnded) {
        agent.followup(message(run.prompt, { kind: "user" }, run.attachments));
        await agent.whenIdle();
        await save(dsh, agent.session);
      }
      if (confinement.breach) throw confinement.breach;
      return { withheld_tools: running.withheld };
    } finally {
      confinement.end();
      try {
        await handle?.dispose();
      } finally {
        stopInheriting();
        this.running.delete(run.id);
      }
    }
  }
  async open(running) {
    const { id, label, provider, model, effort, ...run } = running.run;
    const { ctx } = this.dsh;
    const parent = await openAgent(this.dsh, run.parent);
    const presets = ctx.get("agentPresets");
    const preset = presets && (run.preset ?? presets.composedPreset(parent.ctx));
    const options = {
      parentAgent: parent,
      agentOptions: { provider, model, ...effort && { reasoningEffort: effort } },
      setup: async (scope, agent) => {
        await presets?.mount(scope, preset);
        this.equip(scope, agent, running);
      }
    };
    if (run.resume) return service(ctx, "agents").resume({ ...options, resumeSessionId: id });
    const meta = {
      cwd: run.cwd,
      parentSession: parent.id,
      origin: "subagent",
      delegationDepth: (parent.session.header.delegationDepth ?? 0) + 1,
      ...preset && { agentPreset: preset }
    };
    const handle = await service(ctx, "agents").create({ ...options, sessionId: id, meta });
    try {
      const childCreatedAt = handle.agent.session.header.createdAt;
      const entry = { version: 0, childId: id, childCreatedAt, mode: "one-shot", label };
      parent.session.append("subagent/catalog", entry);
      return handle;
    } catch (error) {
      await handle.dispose();
      throw error;
    }
  }
  equip(scope, agent, running) {
    const { run, confinement } = running;
    const { session } = agent;
    const { label, role } = run;
    if (!run.resume)
      session.append("subagent/descriptor", { version: 3, mode: "one-shot", provider: "dshx", label });
    session.append("sandbox/mode", { mode: confinement.mode, source: "delegation" });
    session.append("approval/policy", { policy: "never", source: "delegation" });
    if (role) {
      const section = { name: "dshx:role", order: 700, interpolate: false, text: () => role };
      service(scope, "systemPrompt").section(section);
    }
    for (const tool of run.tools) {
      const definition = toolDefinition(tool, (call) => this.listener.tool(run.id, toolUse(call)));
      service(scope, "tools").register(definition);
    }
    if (run.sandbox?.confines && !run.allow) {
      const offered = this.dsh.attempt("tool_list", () => listTools(agent)) ?? [];
      const names = offered.map(({ name: name2 }) => name2);
      running.withheld = names.filter((name2) => !confinement.allows(name2) && !ATTENDED_TOOL.test(name2));
    }
    confinement.hold(scope, agent);
  }
};
function holdSubagents(ctx, confinement) {
  const isBelow = (event) => {
    const header = event?.agent?.session?.header;
    return header !== void 0 && confinement.agents.has(parentOf(header) ?? "");
  };
  return ctx.on("agent/created", async (event) => {
    if (isBelow(event)) confinement.hold(event.agent.ctx, event.agent);
  });
}
async function enterFolder(agent, { cwd, folder, write }) {
  const boundaryMoves = service(agent.ctx, "sandboxPolicy").registerWritableRoot !== void 0;
  if (folder === cwd || write && boundaryMoves && process.platform === "win32") return;
  await service(agent.ctx, "workingDirectory").set(agent, folder);
}

// src/host/dsh/dotenv.ts
import { readFileSync } from "node:fs";
import { join as join2 } from "node:path";
import { parseEnv } from "node:util";
function loadedVariables(home) {
  return [".", home ?? "."].flatMap((folder) => {
    try {
      const entries = Object.entries(parseEnv(readFileSync(join2(folder, ".env"), "utf8")));
      return entries.filter(([name2, value]) => process.env[name2] === value).map(([name2]) => name2);
    } catch {
      return [];
    }
  });
}

// src/host/dsh/takeover.ts
var TakeOver = class {
  constructor(dsh, hooks) {
    this.dsh = dsh;
    this.hooks = hooks;
    dsh.around("take_over", "llm/stream", (next, [first]) => {
      const call = first;
      const isOurs = dsh.attempt("take_over", () => !call.purpose && hooks.takesOver(call.sessionId ?? ""));
      return isOurs ? this.standIn(call, next) : next();
    });
  }
  dsh;
  hooks;
  steps = /* @__PURE__ */ new WeakMap();
  noteStep(agent, step, entering) {
    const isContinued = step > 1 && !this.hasTaken(agent);
    this.steps.set(agent, { entering, isContinued, isTaken: false });
  }
  /** Whether the latest step was answered here. */
  hasTaken(agent) {
    return this.steps.get(agent)?.isTaken ?? false;
  }
  /** Stands in for the model, so that the turn is logged, stopped and queued like any other. */
  async *standIn(call, next) {
    const text = await this.replyTo(call).catch(messageOf);
    call.signal?.throwIfAborted();
    if (text === null) return yield* next();
    yield { type: "block-start", index: 0, blockType: "text" };
    yield { type: "text-delta", index: 0, text };
    yield { type: "block-end", index: 0, block: { type: "text", text } };
    yield { type: "finish", reason: { kind: "stop" } };
  }
  /** The turn's reply, or `null` if the model is to give it. */
  async replyTo(call) {
    const { dsh, hooks } = this;
    const { sessionId: session = "", signal } = call;
    const agent = findAgent(dsh, session);
    const step = agent && this.steps.get(agent);
    const prompt = dsh.attempt("take_over", () => promptOf(dsh, call, step));
    dsh.require("take_over");
    if (!prompt) return null;
    if (agent) await save(dsh, agent.session);
    const goals = dsh.ctx.get("goals");
    const goal = agent && goals?.get(agent);
    const hasGoal = goal?.phase === "active" && goal.activation === "armed";
    const origin = hasGoal ? "goal" : prompt.origin;
    const onAbort = () => signal?.reason?.kind !== "disposed" && hooks.stopped(session);
    signal?.addEventListener("abort", onAbort);
    const reply = await hooks.takeOver(session, { ...prompt, origin, is_planning: await isPlanning(dsh, session) }, signal).catch(messageOf);
    signal?.removeEventListener("abort", onAbort);
    if (reply === null) return null;
    if (step) step.isTaken = true;
    if (hasGoal && agent) goals?.disarm(agent);
    return reply;
  }
};
async function isPlanning(dsh, session) {
  const rows = await dsh.attemptAsync("history", () => rowsOf(dsh, session));
  return rows?.findLast((row) => row.type === "plan/mode")?.data.active ?? false;
}
function promptOf(dsh, { messages }, step) {
  const entering = step?.entering ?? messages.slice(messages.findLastIndex((it) => it.role === "assistant") + 1);
  const opening = step && !step.isContinued ? entering[0] : void 0;
  const request = entering.findLast(isFromUser) ?? opening;
  if (!request) return void 0;
  const place = messages.findIndex(({ id }) => id === request.id);
  return {
    id: request.id,
    text: textOf(request.content),
    origin: request.source?.kind ?? "DSH",
    attachments: attachmentsOf(dsh, request),
    history: (place < 0 ? messages : messages.slice(0, place)).filter(({ role }) => role === "user" || role === "assistant").map((message2) => ({
      id: message2.id ?? "",
      source: message2.role === "assistant" ? message2.role : message2.source?.kind ?? "",
      text: textOf(message2.content),
      attachments: isFromUser(message2) ? attachmentsOf(dsh, message2) : []
    }))
  };
}
function attachmentsOf({ ctx }, { content }) {
  const store = ctx.get("attachments");
  return content.filter(({ type }) => type !== "text").map((block) => {
    const { type, attachment: attachment2 } = block;
    const path = attachment2 && store?.[type === "image" ? "imageHostPath" : "fileHostPath"]?.(attachment2);
    return { block, path: path ?? null };
  });
}

// src/host/dsh/hooks.ts
function prompts(agent, messages) {
  const parent = parentOf(agent.session.header);
  return messages.flatMap((message2) => {
    if (isFromUser(message2)) return [textOf(message2.content)];
    const isDelegated = message2.source?.kind === "agent-message" && message2.source.senderSessionId === parent;
    return isDelegated ? [textOf(message2.content.slice(1))] : [];
  });
}
function installHooks(dsh, hooks) {
  const takeOver = new TakeOver(dsh, hooks);
  dsh.before("tool_hooks", "tools/pre-execute", async (call) => {
    const reason = call.agent && await hooks.beforeTool(call.agent.id, toolUse(call), call.signal);
    return reason ? { kind: "deny", reason } : void 0;
  });
  dsh.after("step_hooks", "agent/pre-step", async (decision, { agent, turn, step, signal }) => {
    const { messages } = decision;
    if (!messages) return void 0;
    takeOver.noteStep(agent, step, messages);
    const describe = () => ({ turn, prompts: prompts(agent, messages) });
    const notes = await hooks.beforeStep(agent.id, describe, signal);
    return notes?.length ? { ...decision, messages: [...messages, ...notes.map(noteMessage)] } : void 0;
  });
  dsh.on("step_hooks", "agent/turn-stopping", async ({ agent, turn, signal }) => {
    if (takeOver.hasTaken(agent)) return;
    const note = await hooks.beforeStop(agent.id, turn, signal);
    try {
      if (note && !signal.aborted) agent.steer(noteMessage(note));
    } catch (error) {
      if (error.code !== "AGENT_INPUT_CLOSED") throw error;
    }
  });
}

// src/host/dsh/routes.ts
async function orNothing(ask) {
  try {
    return await ask();
  } catch {
    return void 0;
  }
}
async function listRoutes({ ctx }) {
  const llm = service(ctx, "llm");
  const providers = llm.listProviders();
  const routes = [];
  for (const provider of providers) {
    for (const model of await orNothing(() => llm.listModels(provider.id)) ?? []) {
      const info = await orNothing(() => llm.resolveModelInfo(provider.id, model.id));
      routes.push({
        provider: provider.id,
        provider_name: provider.name,
        model: model.id,
        name: model.name,
        efforts: info?.reasoning?.efforts.map((effort) => effort.id) ?? []
      });
    }
  }
  const selected = await orNothing(() => ctx.get("agentDefaultModel")?.currentSelection?.());
  const presets = await orNothing(() => ctx.get("agentPresets")?.list()) ?? [];
  return {
    providers: providers.map((provider) => provider.id),
    routes,
    default: selected ? `${selected.provider}/${selected.model}` : null,
    presets: presets.filter((preset) => !preset.broken).map((preset) => preset.id)
  };
}

// src/host/dsh/version.ts
import { realpathSync as realpathSync2 } from "node:fs";
import { createRequire } from "node:module";
import { dirname as dirname3, join as join4 } from "node:path";

// src/host/installation.ts
import { accessSync, constants, readFileSync as readFileSync2 } from "node:fs";
import { delimiter, isAbsolute as isAbsolute3, join as join3 } from "node:path";
import { fileURLToPath } from "node:url";
var bundle = fileURLToPath(new URL("..", import.meta.url));
var fileName = process.platform === "win32" ? "dshx.exe" : "dshx";
function manifestField(file, name2) {
  try {
    return JSON.parse(readFileSync2(file, "utf8"))[name2];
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
var version = manifestField(join3(bundle, "package.json"), "version") ?? "unknown";
function findExecutable() {
  const onPath = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute3);
  const packed = join3(bundle, "bin", `${process.platform}-${process.arch}`);
  return [
    manifestField(join3(bundle, "executable.json"), "path"),
    ...[packed, ...onPath].map((folder) => join3(folder, fileName))
  ].find((path) => path !== void 0 && isExecutable(path));
}

// src/host/dsh/version.ts
var OLDEST = [0, 2, 1];
var TESTED = "0.2.1-rc.2";
function dshVersion() {
  for (const locate of [realpathSync2, String]) {
    try {
      const boot = createRequire(locate(process.argv[1] ?? "")).resolve("@deepseek-ai/dsh-app-boot");
      return manifestField(join4(dirname3(boot), "..", "package.json"), "version");
    } catch {
    }
  }
  return void 0;
}
function compare(version2, other) {
  const numbers = version2.split(/\D+/).map(Number);
  return other.map((number, index) => (numbers[index] ?? 0) - number).find(Boolean) ?? 0;
}
var isTooOld = (version2) => compare(version2, OLDEST) < 0;
var isUntested = (version2) => version2 !== TESTED;

// src/host/dsh/web.ts
function serveEndpoints(dsh, endpoints) {
  dsh.withServices("pages", ["connection", "webServer"], (scope) => {
    for (const { path, method, answer } of endpoints) {
      const route = { path, methods: [method], requestBody: "buffered", fetch: answer };
      service(scope, "connection").fetch.register(route);
    }
  });
}
var isOwner = (peer) => peer?.principal.kind === "owner";
function serveSocket(dsh, path, server) {
  dsh.withServices("pushes", ["connection", "webServer"], (scope) => {
    const refusalOf = async (request, admitted) => {
      if (admitted) return isOwner(admitted) ? null : 403;
      const { rejection, peer } = await service(scope, "connection").admit(request);
      return rejection ?? (isOwner(peer) ? null : 403);
    };
    const handler = async (request, socket, _head, admitted) => {
      socket.on("error", () => socket.destroy());
      const refusal = await dsh.attemptAsync("pushes", () => refusalOf(request, admitted));
      if (refusal === null) server.accept(request, socket);
      else socket.end(`HTTP/1.1 ${refusal ?? 503} Refused\r
Connection: close\r
\r
`);
    };
    const dispose = service(scope, "webServer").registerUpgrade({ path, handler });
    scope.effect(() => () => {
      server.close();
      dispose();
    });
  });
}

// src/host/children.ts
function serveChildren(dsh, sidecar) {
  const children = new Children(dsh, {
    row: (session, row) => sidecar.notify("child.event", { session, row }),
    tool: (child, call) => sidecar.request("child.tool", { child, call }),
    launcher: (child) => sidecar.request("child.launcher", [child])
  });
  sidecar.handlers["child.allow"] = ({ child, allow }) => children.allow(child, allow);
  sidecar.handlers["child.run"] = (run, signal) => children.run(run, signal);
  return children;
}

// src/host/health.ts
var Health = class {
  constructor(dsh, sidecar, untestedDsh) {
    this.dsh = dsh;
    this.sidecar = sidecar;
    this.untestedDsh = untestedDsh;
    if (untestedDsh) console.error(fill(statusText.untested, { untestedDsh }));
    dsh.onLoss = () => this.tellSidecar();
    sidecar.handlers["feature.failed"] = ([feature]) => {
      console.error(failureText(feature));
      this.failedFeatures.push(feature);
      this.changed();
    };
    sidecar.watchers.add(() => {
      this.failedFeatures = [];
      if (dsh.losses.length > 0) this.tellSidecar();
      this.changed();
    });
  }
  dsh;
  sidecar;
  untestedDsh;
  /** Called on each change of `status`. */
  watchers = /* @__PURE__ */ new Set();
  limits = [];
  failedFeatures = [];
  told = Promise.resolve();
  get status() {
    const { status } = this.sidecar;
    if (status.kind !== "active") return status;
    const { untestedDsh, limits, failedFeatures } = this;
    return { ...status, untestedDsh, limits, failedFeatures };
  }
  /** What `dshx doctor --profile` reads. */
  async report() {
    await Promise.all([this.sidecar.ready, this.dsh.checked]);
    await this.told;
    const { status, untestedDsh } = this;
    const lines = [
      fill(statusText[status.kind], status),
      ...untestedDsh ? [fill(statusText.untested, { untestedDsh })] : [],
      ...this.limits.map((limit) => limitText(limit))
    ];
    return { ...status, message: lines.join("\n") };
  }
  /** It answers with the features that it has turned off for each loss. */
  tellSidecar() {
    this.told = this.sidecar.ask("losses", this.dsh.losses).then((limits) => {
      if (!limits) return;
      for (const limit of limits.slice(this.limits.length)) console.error(limitText(limit));
      if (limits.length > this.limits.length) this.limits = limits;
      this.changed();
    });
  }
  changed() {
    for (const watcher of this.watchers) watcher();
  }
};

// src/host/hooks.ts
function forwardHooks(dsh, sidecar, sessions) {
  function ask(id, isWanted, hook, signal) {
    const { session, subscription } = sessions.get(id) ?? {};
    if (!subscription || !isWanted(subscription)) return void 0;
    return sidecar.ask("session", { ...hook(), session }, signal);
  }
  installHooks(dsh, {
    beforeTool: (id, call, signal) => ask(
      id,
      (wants) => wants.pre_execute.includes(call.name),
      () => ({ hook: "pre_execute", call }),
      signal
    ),
    beforeStep: (id, step, signal) => ask(
      id,
      (wants) => wants.pre_step,
      () => ({ hook: "pre_step", step: step() }),
      signal
    ),
    beforeStop: (id, turn, signal) => ask(
      id,
      (wants) => wants.turn_stopping,
      () => ({ hook: "turn_stopping", turn }),
      signal
    ),
    stopped: (id) => sidecar.notify("session.stopped", [id]),
    takesOver: (id) => sessions.get(id)?.subscription?.take_over ?? false,
    takeOver: (id, prompt, signal) => sidecar.request("session", { hook: "take_over", session: sessions.get(id)?.session, prompt }, signal)
  });
}

// src/host/offer.ts
function forwardOffer(dsh, sidecar, sessions) {
  const offered = new Offered(dsh, {
    async tool(id, call, signal) {
      return sidecar.request("session", { hook: "tool", session: await sessions.describe(id), call }, signal);
    },
    async command(id, name2, input, signal) {
      const session = await sessions.describe(id);
      return sidecar.request("session", { hook: "command", session, name: name2, input }, signal);
    },
    hides: (id, tool) => sessions.isOurs(id) || (sessions.get(id)?.subscription?.hidden_tools.includes(tool) ?? false),
    prompt: (id) => sessions.get(id)?.subscription?.prompt ?? ""
  });
  sidecar.handlers.offer = (offer) => offered.set(offer);
  sidecar.watchers.add(() => sidecar.status.kind === "active" || offered.set({ tools: [], commands: [] }));
  sessions.watchers.add((id) => offered.hideFrom(id));
  onClosed(dsh, "sessions", (id) => offered.forget(id));
}

// src/host/queries.ts
function answerQueries(dsh, { handlers }, sessions) {
  handlers.routes = () => listRoutes(dsh);
  handlers["session.describe"] = ({ session }) => sessions.describe(session);
  handlers["session.history"] = ({ session }) => rowsOf(dsh, session);
  handlers["session.messages"] = ({ session }) => messageIdsOf(dsh, session);
  handlers["session.tools"] = ({ session }) => toolsOf(dsh, session);
  handlers["session.steer"] = ({ session, note }) => steer(dsh, session, note);
}

// src/host/sessions.ts
var OPEN_MS = 1e4;
var Sessions = class {
  constructor(dsh, sidecar, children) {
    this.dsh = dsh;
    this.sidecar = sidecar;
    this.children = children;
    sidecar.handlers.subscription = ({
      session,
      subscription
    }) => {
      const tracked = this.tracked.get(session);
      if (!tracked) return;
      tracked.subscription = subscription;
      this.changed(session);
    };
    sidecar.watchers.add(() => {
      for (const tracked of this.tracked.values()) {
        if (sidecar.status.kind === "active") void this.announce(tracked.session);
        else tracked.subscription = void 0;
      }
    });
    onOpened(dsh, (about2) => this.open(about2));
    onClosed(dsh, "sessions", (id) => {
      this.ours.delete(id);
      if (this.tracked.delete(id)) sidecar.notify("session.closed", [id]);
    });
    onRow(dsh, "events", (id, row) => {
      const tracked = this.tracked.get(id);
      if (tracked?.subscription?.events) sidecar.notify("session.event", { session: tracked.session, row });
    });
  }
  dsh;
  sidecar;
  children;
  /** Called with a session that opened, or whose subscription changed. */
  watchers = /* @__PURE__ */ new Set();
  tracked = /* @__PURE__ */ new Map();
  /** Our own children and their subagents, which no feature may see. */
  ours = /* @__PURE__ */ new Set();
  get(id) {
    return this.tracked.get(id);
  }
  isOurs(id) {
    return this.ours.has(id);
  }
  async describe(id) {
    const known = this.tracked.get(id);
    if (known) return known.session;
    const about2 = await describeSession(this.dsh, id);
    if (about2.isStartedByUs || this.isOurs(id)) throw new Error(`session ${id} was started by dshx`);
    return this.summarise(about2);
  }
  async open(about2) {
    const { id, parent, isStartedByUs } = about2;
    if (isStartedByUs || this.children.isRunning(id) || this.isOurs(parent ?? "")) {
      this.ours.add(id);
      return this.changed(id);
    }
    const session = this.summarise(about2);
    this.tracked.set(id, { session });
    await this.announce(session);
  }
  changed(id) {
    for (const watcher of this.watchers) watcher(id);
  }
  /** The sidecar sends `subscription` before it answers. */
  announce(session) {
    return this.sidecar.ask("session", { hook: "open", session }, AbortSignal.timeout(OPEN_MS));
  }
  summarise({ isStartedByUs: _, ...about2 }) {
    const { id, parent } = about2;
    return { ...about2, root: this.get(parent ?? "")?.session.root ?? parent ?? id };
  }
};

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
var START_SECONDS = 30;
var STOP_MS = 15e3;
var MINUTE_MS = 6e4;
var MAX_DEATHS_PER_MINUTE = 20;
function afterTicks(seconds) {
  const limit = new AbortController();
  const count = async () => {
    for (let tick = 0; tick < seconds; tick++) await delay(1e3, void 0, { ref: false });
    limit.abort(new Error(`no answer in ${seconds} s`));
  };
  void count();
  return limit.signal;
}
var Sidecar = class {
  constructor(variables) {
    this.variables = variables;
  }
  variables;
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
    this.ready.then(() => this.running?.peer.notify(method, params)).catch((error) => console.error(`dshx: ${messageOf(error)}`));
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
        afterTicks(START_SECONDS)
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
      env: { ...process.env, ...this.variables },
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
import { createHash as createHash2 } from "node:crypto";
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
    const key = createHash2("sha1").update(`${request.headers["sec-websocket-key"]}${HANDSHAKE_GUID}`);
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
function endpoint(name2, method, answer) {
  const failed = (error) => Response.json({ error: messageOf(error) }, { status: 400 });
  return { path: `/api/dshx/${name2}`, method, answer: (request) => answer(request).catch(failed) };
}
function serveWeb(dsh, sidecar, health) {
  const pages = new Pages();
  const status = () => ({ topic: "status", value: health.status });
  sidecar.handlers.push = (push) => pages.broadcast(push);
  health.watchers.add(() => pages.broadcast(status()));
  serveEndpoints(dsh, [
    // Not tied to the request's signal: closing a tab must not cut an adoption short.
    endpoint(
      "call",
      "POST",
      async (request) => Response.json({ result: await sidecar.request("call", await request.json()) })
    ),
    endpoint("file", "GET", async (request) => {
      const call = JSON.parse(new URL(request.url).searchParams.get("call") ?? "{}");
      return attachment(await sidecar.request("download", call));
    }),
    endpoint("status", "GET", async () => Response.json(health.status))
  ]);
  serveSocket(dsh, "/api/dshx/events", {
    accept: (request, socket) => pages.accept(request, socket, status()),
    close: () => pages.close()
  });
}

// src/host/index.ts
var name = "dshx";
function apply(ctx) {
  if (process.env.DSHX_NESTED === "1") return;
  const dsh = new Dsh(ctx);
  const version2 = dshVersion();
  const sidecar = new Sidecar({
    ...dsh.home && { DSH_HOME: dsh.home },
    DSHX_FROM_DOTENV: loadedVariables(dsh.home).join(" ")
  });
  const health = new Health(dsh, sidecar, version2 && isUntested(version2) ? version2 : null);
  serveWeb(dsh, sidecar, health);
  dsh.provide("dshx", { report: () => health.report() });
  if (version2 && isTooOld(version2)) {
    sidecar.report({ kind: "unsupported", found: version2 });
    return;
  }
  dsh.whileLoaded(() => {
    sidecar.start();
    return () => sidecar.stop();
  });
  const sessions = new Sessions(dsh, sidecar, serveChildren(dsh, sidecar));
  forwardOffer(dsh, sidecar, sessions);
  forwardHooks(dsh, sidecar, sessions);
  answerQueries(dsh, sidecar, sessions);
}
export {
  apply,
  name
};
