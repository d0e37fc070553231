// Built from crates/dsh-plugin/web by `npm run build`. Do not edit.
window.__ModuleLoader__.load({id:"dshx",factory(require){var module={exports:{}};
"use strict";
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

// src/client/index.tsx
var index_exports = {};
__export(index_exports, {
  apply: () => apply,
  inject: () => inject
});
module.exports = __toCommonJS(index_exports);

// src/client/features/basics/index.tsx
var import_react8 = require("react");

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
function fill(text4, values = {}) {
  return text4.replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
}
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

// src/client/frame/boundary.tsx
var import_react = require("react");
var Boundary = class extends import_react.Component {
  state = { failed: false };
  static getDerivedStateFromError() {
    return { failed: true };
  }
  render() {
    return this.state.failed ? this.props.fallback : this.props.children;
  }
};

// src/client/frame/cell.ts
var import_react2 = require("react");
var Cell = class {
  constructor(value) {
    this.value = value;
  }
  value;
  listeners = /* @__PURE__ */ new Set();
  set(value) {
    this.value = value;
    for (const listener of this.listeners) listener();
  }
  subscribe = (listener) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };
};
function useCell(cell) {
  return (0, import_react2.useSyncExternalStore)(cell.subscribe, () => cell.value);
}

// src/client/frame/locale.ts
var import_react3 = require("react");
var language = new Cell("en");
function followLocale({ locale }) {
  const update = () => language.set(locale.getSnapshot().active.startsWith("zh") ? "zh" : "en");
  update();
  return locale.subscribe(update);
}
function dictionary(en, zh) {
  return { en, zh };
}
function translate(texts) {
  return (key, values) => fill(texts[language.value][key] ?? key, values);
}
function useLanguage() {
  return useCell(language);
}
function useText(texts) {
  const current = texts[useLanguage()];
  return (0, import_react3.useMemo)(() => (key, values) => fill(current[key] ?? key, values), [current]);
}

// src/client/frame/connection.ts
var RECONNECT_MS = 1e3;
var status = new Cell({ kind: "starting" });
var pushes = new EventTarget();
async function call(method, params) {
  const response = await fetch("api/dshx/call", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ method, params, language: language.value })
  });
  const body = await response.json().catch(() => ({ error: `HTTP ${response.status}` }));
  if (!response.ok || "error" in body) throw new Error(body.error);
  return body.result;
}
function onPush(topic, listener) {
  const receive = (event) => listener(event.detail);
  pushes.addEventListener(topic, receive);
  return () => pushes.removeEventListener(topic, receive);
}
function connect() {
  let socket;
  let retry;
  const open = () => {
    socket = new WebSocket(new URL("api/dshx/events", document.baseURI).href.replace(/^http/, "ws"));
    socket.onmessage = ({ data }) => {
      const { topic, value } = JSON.parse(data);
      if (topic === "status") status.set(value);
      else pushes.dispatchEvent(new CustomEvent(topic, { detail: value }));
    };
    socket.onclose = () => {
      retry = setTimeout(open, RECONNECT_MS);
    };
  };
  open();
  return () => {
    clearTimeout(retry);
    socket.onclose = null;
    socket.close();
  };
}

// src/client/frame/controls.tsx
var import_react4 = require("react");
var import_jsx_runtime = require("react/jsx-runtime");
function Button({ variant = "outline", className = "", ...rest }) {
  return /* @__PURE__ */ (0, import_jsx_runtime.jsx)("button", { type: "button", className: `dshx-button ${className}`, "data-variant": variant, ...rest });
}
function Switch({ label, checked, disabled, onChange }) {
  return /* @__PURE__ */ (0, import_jsx_runtime.jsxs)(
    "button",
    {
      type: "button",
      role: "switch",
      className: "dshx-switch",
      "aria-checked": checked,
      disabled,
      onClick: () => onChange(!checked),
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime.jsx)("span", { className: "dshx-switch-track" }),
        /* @__PURE__ */ (0, import_jsx_runtime.jsx)("span", { children: label })
      ]
    }
  );
}
function TextInput({ code, onChange, ...rest }) {
  const Element = rest.rows ? "textarea" : "input";
  return /* @__PURE__ */ (0, import_jsx_runtime.jsx)(
    Element,
    {
      className: code ? "dshx-input dshx-code" : "dshx-input",
      spellCheck: !code,
      onChange: (event) => onChange(event.target.value),
      ...rest
    }
  );
}
function Notice({
  tone = "neutral",
  action,
  children
}) {
  return /* @__PURE__ */ (0, import_jsx_runtime.jsxs)("div", { className: "dshx-notice", "data-tone": tone, role: tone === "error" ? "alert" : "status", children: [
    /* @__PURE__ */ (0, import_jsx_runtime.jsx)("div", { children }),
    action
  ] });
}
function Tabs({ label, tabs: tabs2, value, onChange, children }) {
  const prefix = (0, import_react4.useId)();
  const move = (event, from) => {
    const to = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: -1 }[event.key];
    const tab = to === void 0 ? void 0 : tabs2.at(to % tabs2.length);
    if (!tab) return;
    event.preventDefault();
    onChange(tab.id);
    document.getElementById(prefix + tab.id)?.focus();
  };
  return /* @__PURE__ */ (0, import_jsx_runtime.jsxs)(import_jsx_runtime.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime.jsx)("div", { className: "dshx-tabs", role: "tablist", "aria-label": label, children: tabs2.map((tab, index) => /* @__PURE__ */ (0, import_jsx_runtime.jsx)(
      "button",
      {
        id: prefix + tab.id,
        type: "button",
        role: "tab",
        "aria-selected": tab.id === value,
        tabIndex: tab.id === value ? 0 : -1,
        onClick: () => onChange(tab.id),
        onKeyDown: (event) => move(event, index),
        children: tab.label
      },
      tab.id
    )) }),
    /* @__PURE__ */ (0, import_jsx_runtime.jsx)("div", { role: "tabpanel", "aria-labelledby": prefix + value, children })
  ] });
}

// src/client/frame/text.ts
var text = dictionary(
  {
    failed: "This part of dshx failed. Reload the page to try again.",
    close: "Close",
    copy: "Copy",
    copied: "Copied",
    footnotes: "Footnotes",
    effort: "Effort of {label}",
    defaultEffort: "Default effort"
  },
  {
    failed: "dshx 的这一部分出错了，请刷新页面重试。",
    close: "关闭",
    copy: "复制",
    copied: "已复制",
    footnotes: "脚注",
    effort: "{label}的推理强度",
    defaultEffort: "默认强度"
  }
);

// src/client/frame/feature.tsx
var import_jsx_runtime2 = require("react/jsx-runtime");
var defineFeature = (feature) => feature;
function guarded(name, work) {
  try {
    work();
  } catch (error) {
    console.error(`dshx: ${name} did not load`, error);
  }
}
function Failed() {
  return /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Notice, { tone: "error", children: useText(text)("failed") });
}
function mount(ctx, { name, css, setup }) {
  const ui = {
    ctx,
    slot(slot, options, Content) {
      const Entry = (props) => /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Boundary, { fallback: /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Failed, {}), children: /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Content, { ...props }) });
      ctx.slots.inject(slot, () => {
        let dispose = () => {
        };
        guarded(`${name} in ${slot}`, () => {
          dispose = ctx.slots.register({ name: slot, ...options }, Entry);
        });
        return dispose;
      });
    },
    messageNode(kind, select, component) {
      ui.slot("conversation.chat.node", { key: kind }, component);
      ctx.inject(["uiConversation"], (scope) => guarded(kind, () => hangNode(scope, kind, select)));
    }
  };
  guarded(name, () => {
    ctx.effect(() => {
      const style = document.head.appendChild(document.createElement("style"));
      style.textContent = css ?? "";
      return () => style.remove();
    });
    setup(ui);
  });
}
function hangNode(ctx, kind, select) {
  ctx.effect(
    () => ctx.uiConversation.events.register({
      kind,
      target: "chat",
      match: ({ type, data }) => type === "user/message" && data.id && select(data) !== void 0 ? { id: data.id, role: "start" } : null,
      start: (_, { event }) => ({ seq: event.seq, data: select(event.data) }),
      update: ({ state }) => state,
      buildViewNode: ({ key, id, state, start }) => ({
        key,
        id,
        kind,
        target: "chat",
        data: state.data,
        anchorSeq: state.seq + 0.5,
        location: start.location,
        visibility: "visible",
        // Without it the node is folded away when the turn ends.
        groupTree: "turn"
      })
    })
  );
}

// src/client/frame/format.ts
function known(write) {
  return (value) => value === null || value === void 0 ? "–" : write(value);
}
var count = known((value) => String(Math.round(value)));
var duration = known((ms) => {
  if (ms < 1e3) return `${Math.round(ms)}ms`;
  if (ms < 59950) return `${(ms / 1e3).toFixed(1)}s`;
  const seconds = Math.round(ms / 1e3);
  const [large, small, units] = seconds < 3600 ? [seconds / 60, seconds % 60, "ms"] : [seconds / 3600, seconds / 60 % 60, "hm"];
  return `${Math.floor(large)}${units[0]} ${String(Math.floor(small)).padStart(2, "0")}${units[1]}`;
});
var compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
var tokens = known((value) => compact.format(value).replace("K", "k"));
var money = known((usd) => `$${usd.toFixed(usd < 1 ? 4 : 2)}`);
var percent = known((fraction) => `${Math.round(fraction * 100)}%`);

// src/client/frame/hooks.ts
var import_react5 = require("react");
function useStatus() {
  return useCell(status);
}
function usePush(topic, listener) {
  const latest = (0, import_react5.useRef)(listener);
  latest.current = listener;
  (0, import_react5.useEffect)(() => topic && onPush(topic, (value) => latest.current(value)), [topic]);
}
function useQuery(method, params, topic, concerns = () => true) {
  const request = params === void 0 ? void 0 : JSON.stringify([method, params]);
  const [answer, setAnswer] = (0, import_react5.useState)();
  const ask = (0, import_react5.useRef)(() => {
  });
  const connection = useStatus();
  const language2 = useLanguage();
  (0, import_react5.useEffect)(() => {
    if (request === void 0 || connection.kind !== "active") return;
    let [current, asking, stale] = [true, false, false];
    ask.current = async () => {
      stale = true;
      if (asking) return;
      asking = true;
      while (stale && current) {
        stale = false;
        const outcome = await call(...JSON.parse(request)).then(
          (data) => ({ data }),
          (error) => ({ error: messageOf(error) })
        );
        if (current)
          setAnswer((old) => ({ request, data: old?.request === request ? old.data : void 0, ...outcome }));
      }
      asking = false;
    };
    ask.current();
    return () => {
      current = false;
    };
  }, [request, connection, language2]);
  const reload = (0, import_react5.useCallback)(() => ask.current(), []);
  usePush(topic, (value) => concerns(value) && reload());
  const own = answer?.request === request ? answer : void 0;
  return { data: own?.data, error: own?.error, reload };
}
function useAction() {
  const [state, setState] = (0, import_react5.useState)({ busy: false, error: void 0 });
  const run = (0, import_react5.useCallback)(async (work) => {
    setState({ busy: true, error: void 0 });
    try {
      const result = await work();
      setState({ busy: false, error: void 0 });
      return result;
    } catch (error) {
      setState({ busy: false, error: messageOf(error) });
      return void 0;
    }
  }, []);
  return { run, ...state };
}

// src/client/frame/markdown.tsx
var import_dsh_client_ui_primitives = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react6 = require("react");
var import_jsx_runtime3 = require("react/jsx-runtime");

// src/client/frame/overlays.tsx
var import_react7 = require("react");
var import_jsx_runtime4 = require("react/jsx-runtime");

// src/client/frame/routes.tsx
var import_jsx_runtime5 = require("react/jsx-runtime");
function useRoutes() {
  return useQuery("routes", null).data;
}

// src/client/frame/sessions.ts
var sidebar;
function followSessions(ctx) {
  ctx.inject(["sidebarRight"], (scope) => {
    sidebar = scope.sidebarRight;
  });
}

// src/client/features/basics/text.ts
var text2 = dictionary(
  {
    ...statusText,
    settings: "dshx ignores its settings file until this is mended: {problem}",
    dismiss: "Dismiss"
  },
  {
    starting: "dshx 正在启动。",
    active: "dshx {version} 运行自 {executable}。",
    restarted: "dshx 意外停止，已自动重启。当时正在运行的任务已中断。",
    missing: "dshx 未启用：找不到 dshx 可执行文件。请把 dshx {version} 加入 PATH，然后重启 DSH。",
    mismatch: "dshx 未启用：{executable} 的版本是 {found}，而插件版本是 {version}。请运行 `dshx plugin install` 或安装相同版本的可执行文件，然后重启 DSH。",
    unsupported: "dshx 未启用：它支持 DSH 0.2.1 及之后的 0.2 版本，当前为 DSH {found}。",
    failed: "dshx 未启用：{executable} 无法启动（{reason}）。请运行 `dshx doctor`。",
    settings: "修正以下问题之前，dshx 不会使用设置文件：{problem}",
    dismiss: "知道了"
  }
);

// src/client/features/basics/index.tsx
var import_jsx_runtime6 = require("react/jsx-runtime");
var SEEN_RESTART = "dshx.seenRestart";
function StatusNotice() {
  const t = useText(text2);
  const status2 = useStatus();
  const { data: problem } = useQuery("settings.problem", null, "settings.changed");
  const [seen, setSeen] = (0, import_react8.useState)(() => localStorage.getItem(SEEN_RESTART));
  const show = (notice) => /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("div", { className: "dshx-dock", children: notice });
  if (status2.kind === "starting") return null;
  if (status2.kind !== "active") return show(/* @__PURE__ */ (0, import_jsx_runtime6.jsx)(Notice, { tone: "error", children: t(status2.kind, status2) }));
  if (problem) return show(/* @__PURE__ */ (0, import_jsx_runtime6.jsx)(Notice, { tone: "warn", children: t("settings", { problem }) }));
  const restart = String(status2.restartedAt);
  if (status2.restartedAt === null || restart === seen) return null;
  const dismiss = () => {
    localStorage.setItem(SEEN_RESTART, restart);
    setSeen(restart);
  };
  return show(
    /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(Notice, { tone: "warn", action: /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(Button, { onClick: dismiss, children: t("dismiss") }), children: t("restarted") })
  );
}
var basics_default = defineFeature({
  name: "basics",
  setup: (ui) => ui.slot("conversation.input.dock", { id: "dshx-status", order: 10 }, StatusNotice)
});

// src/client/features/settings/page.tsx
var import_react10 = require("react");

// src/client/features/settings/draft.ts
var import_react9 = require("react");
var DraftContext = (0, import_react9.createContext)(void 0);
function lookUp(tree, path) {
  return path.reduce((node, name) => node?.[name], tree);
}
function useSetting(name) {
  const draft = (0, import_react9.useContext)(DraftContext);
  if (!draft) throw new Error("useSetting needs the settings page around it");
  const path = typeof name === "string" ? name.split(".") : name;
  const key = path.map((part) => /^[\w-]+$/.test(part) ? part : JSON.stringify(part)).join(".");
  const standard = lookUp(draft.view.defaults, path);
  const edit = draft.edits[key];
  const edited = edit && ("text" in edit ? edit.text : edit.json ?? standard);
  return {
    value: edit ? edited : lookUp(draft.view.values, path),
    default: standard,
    error: draft.refusals[key],
    set: (json) => draft.edit(key, { json }),
    type: (text4) => draft.edit(key, { text: text4 })
  };
}

// src/client/features/settings/registry.ts
var tabs = new Cell([]);
function addSettingsTab(tab) {
  const others = tabs.value.filter(({ id }) => id !== tab.id);
  tabs.set([...others, tab].sort((a, b) => a.order - b.order));
}

// src/client/features/settings/text.ts
var text3 = dictionary(
  {
    shared: "Shared with the dshx command, in {path}",
    sections: "dshx settings",
    save: "Save",
    discard: "Discard changes",
    saved: "Saved.",
    unsaved: "Not saved yet.",
    refused: "Correct {keys} to save.",
    tabFailed: "This tab failed. Reload the page to try again.",
    comparison: "Comparison",
    projectDefaults: "For projects whose dshx.toml says nothing",
    check: "Check",
    checkHint: "The command that tells good work from bad.",
    protect: "Protected files",
    protectHint: "One glob a line. The check runs on the originals.",
    setup: "Set-up",
    setupHint: "Prepares each worktree before the agent starts.",
    copy: "Copied files",
    copyHint: "Ignored files that each worktree needs, one glob a line.",
    limits: "Limits",
    timeout: "Time for each agent",
    timeoutHint: "Such as 90s, 10m or 1h.",
    checkTimeout: "Time for each check and set-up",
    checkTimeoutHint: "If empty, the agent’s time, but at most 10 minutes.",
    parallel: "Run checks at once",
    parallelHint: "Leave it off if checks share a port or a database.",
    keep: "Records to keep",
    keepHint: "This many rounds, and this many trials.",
    prices: "Prices",
    pricesHint: "US dollars per million tokens. Without a price, cost is shown as unknown.",
    route: "Route",
    input: "Input",
    cached: "Cache read",
    cache_write: "Cache write",
    output: "Output",
    otherRoute: "Add a route",
    badPrice: "A number, 0 or more",
    programs: "Programs",
    programsHint: "Give a path only for a program that is not on PATH.",
    onPath: "{name} on PATH"
  },
  {
    shared: "与 dshx 命令共用，保存在 {path}",
    sections: "dshx 设置",
    save: "保存",
    discard: "放弃更改",
    saved: "已保存。",
    unsaved: "尚未保存。",
    refused: "请先更正 {keys} 再保存。",
    tabFailed: "此标签页出错了，请刷新页面重试。",
    comparison: "对比",
    projectDefaults: "项目的 dshx.toml 未指定时使用",
    check: "检查命令",
    checkHint: "用来判断结果对错的命令。",
    protect: "受保护文件",
    protectHint: "每行一个通配模式。检查时使用这些文件的原始版本。",
    setup: "准备命令",
    setupHint: "在代理开始前准备每个工作树。",
    copy: "复制的文件",
    copyHint: "每个工作树需要、但被 git 忽略的文件，每行一个通配模式。",
    limits: "限制",
    timeout: "每个代理的时限",
    timeoutHint: "例如 90s、10m 或 1h。",
    checkTimeout: "每次检查和准备的时限",
    checkTimeoutHint: "留空则与代理的时限相同，但最多 10 分钟。",
    parallel: "同时运行检查",
    parallelHint: "如果检查会共用端口或数据库，请保持关闭。",
    keep: "保留的记录数",
    keepHint: "对比和试验各保留这么多条。",
    prices: "价格",
    pricesHint: "每百万 Token 的美元价格。未设价格时，费用显示为未知。",
    route: "路由",
    input: "输入",
    cached: "缓存读取",
    cache_write: "缓存写入",
    output: "输出",
    otherRoute: "添加路由",
    badPrice: "须为不小于 0 的数",
    programs: "程序",
    programsHint: "只有不在 PATH 中的程序才需要填写路径。",
    onPath: "PATH 中的 {name}"
  }
);

// src/client/features/settings/page.tsx
var import_jsx_runtime7 = require("react/jsx-runtime");
var unsaved = new Cell({});
function SettingsPage() {
  const t = useText(text3);
  const all = useCell(tabs);
  const edits = useCell(unsaved);
  const [selected, select] = (0, import_react10.useState)("");
  const [saved, setSaved] = (0, import_react10.useState)(false);
  const { data: view, error, reload } = useQuery("settings.read", null, "settings.changed");
  const isDirty = Object.keys(edits).length > 0;
  const refusals = useQuery("settings.check", isDirty ? { edits } : void 0).data ?? {};
  const saving = useAction();
  const tab = all.find(({ id }) => id === selected) ?? all[0];
  if (error) return /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Notice, { tone: "error", children: error });
  if (!view || !tab) return null;
  const draft = {
    view,
    edits,
    refusals,
    edit(key, edit) {
      setSaved(false);
      unsaved.set({ ...unsaved.value, [key]: edit });
    }
  };
  const save = () => saving.run(async () => {
    const [refusal] = Object.entries(await call("settings.save", { edits }));
    if (refusal) {
      const owner = all.find(({ id, section }) => refusal[0].startsWith(`${section ?? id}.`));
      return select(owner?.id ?? tab.id);
    }
    unsaved.set(
      Object.fromEntries(Object.entries(unsaved.value).filter(([key, edit]) => edits[key] !== edit))
    );
    setSaved(true);
    reload();
  });
  const refused = Object.keys(refusals);
  const problem = saving.error ?? refusals[""] ?? (refused.length > 0 && t("refused", { keys: refused.join(", ") }));
  return /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("div", { className: "dshx dshx-settings", children: [
    /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("h2", { children: "dshx" }),
    /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("p", { className: "dshx-muted", children: t("shared", { path: view.path }) }),
    /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(DraftContext.Provider, { value: draft, children: /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(
      Tabs,
      {
        label: t("sections"),
        tabs: all.map(({ id, label }) => ({ id, label: label() })),
        value: tab.id,
        onChange: select,
        children: /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Boundary, { fallback: /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Notice, { tone: "error", children: t("tabFailed") }), children: /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(tab.Content, {}) }, tab.id)
      }
    ) }),
    /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("footer", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("span", { className: "dshx-grow dshx-muted", role: "status", "data-problem": problem ? true : void 0, children: problem || (isDirty ? t("unsaved") : saved && t("saved")) }),
      /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Button, { disabled: !isDirty, onClick: () => unsaved.set({}), children: t("discard") }),
      /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Button, { variant: "primary", disabled: !isDirty || saving.busy, onClick: save, children: t("save") })
    ] })
  ] });
}

// src/client/features/settings/style.css
var style_default = `.dshx-settings > h2 {
  margin: 0;
  font-size: 16px;
  font-weight: 500;
  line-height: 24px;
}
.dshx-settings p {
  margin: 0 0 4px;
  overflow-wrap: anywhere;
}
.dshx-settings > footer {
  position: sticky;
  bottom: 0;
  padding: 12px 0;
  margin-top: 12px;
  border-top: 1px solid var(--dshx-border);
  background: var(--dshx-raised);
  /* Covers the padding of DSH's scrolling box, through which rows would show. */
  box-shadow: 0 24px var(--dshx-raised);
}
.dshx-settings [aria-invalid="true"] {
  border-color: var(--dshx-error);
}
.dshx-settings small {
  display: block;
  color: var(--dshx-muted);
  font-size: 12px;
  line-height: 18px;
  overflow-wrap: anywhere;
}
.dshx-settings :is(small[role="alert"], [data-problem]) {
  color: var(--dshx-error);
}

.dshx-setting-group > h3 {
  margin: 0;
  color: var(--dshx-muted);
  font-size: 12px;
  font-weight: 500;
}
.dshx-setting-group + .dshx-setting-group {
  margin-top: 20px;
}
.dshx-setting {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 6px 24px;
  padding: 12px 0;
}
.dshx-setting + .dshx-setting {
  border-top: 1px solid var(--dsw-alias-border-l1);
}
.dshx-setting > :first-child {
  flex: 1 1 200px;
  min-width: 0;
  font-size: 14px;
}
.dshx-setting > :last-child {
  display: flex;
  flex: 0 1 220px;
  justify-content: flex-end;
  min-width: 0;
}
.dshx-setting[data-wide] > :last-child {
  flex-basis: 100%;
}
.dshx-unseen {
  position: absolute;
  width: 1px;
  height: 1px;
  overflow: hidden;
  clip-path: inset(50%);
}

.dshx-prices {
  width: 100%;
  border-collapse: collapse;
}
.dshx-prices th {
  padding: 4px 6px 4px 0;
  font-weight: 400;
  text-align: start;
  overflow-wrap: anywhere;
}
.dshx-prices thead th {
  color: var(--dshx-muted);
  font-size: 12px;
}
.dshx-prices td {
  width: 84px;
  padding: 4px 6px 4px 0;
  vertical-align: top;
}
`;

// src/client/features/settings/tabs.tsx
var import_react12 = require("react");

// src/client/features/settings/fields.tsx
var import_react11 = require("react");
var import_jsx_runtime8 = require("react/jsx-runtime");
function SettingRow({ label, hint, error, wide, children }) {
  const id = (0, import_react11.useId)();
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("div", { className: "dshx-setting", "data-wide": wide || void 0, children: [
    /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("div", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("span", { children: label }),
      /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("div", { id, children: [
        hint && /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("small", { children: hint }),
        error && /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("small", { role: "alert", children: error })
      ] })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("div", { children: children({ "aria-label": label, "aria-describedby": id, "aria-invalid": error !== void 0 }) })
  ] });
}
function SettingGroup({ title, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("section", { className: "dshx-setting-group", "aria-label": title, children: [
    /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("h3", { children: title }),
    children
  ] });
}
function SettingText({ name, placeholder, code, rows, ...row }) {
  const setting = useSetting(name);
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(SettingRow, { wide: rows !== void 0, ...row, error: setting.error, children: (described) => /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(
    TextInput,
    {
      ...described,
      code,
      rows,
      value: setting.value ?? "",
      placeholder: placeholder ?? String(setting.default ?? ""),
      onChange: setting.type
    }
  ) });
}
function SettingList({ name, placeholder, ...row }) {
  const setting = useSetting(name);
  const [typed, setTyped] = (0, import_react11.useState)("");
  const items = (text4) => text4.split("\n").flatMap((line) => line.trim() || []);
  const current = (setting.value ?? []).join("\n");
  const change = (text4) => {
    setTyped(text4);
    setting.set(items(text4));
  };
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(SettingRow, { ...row, error: setting.error, children: (described) => /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(
    TextInput,
    {
      ...described,
      code: true,
      rows: 2,
      placeholder,
      value: items(typed).join("\n") === current ? typed : current,
      onChange: change
    }
  ) });
}
function SettingSwitch({ name, ...row }) {
  const setting = useSetting(name);
  const label = /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("span", { className: "dshx-unseen", children: row.label });
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(SettingRow, { ...row, error: setting.error, children: () => /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Switch, { label, checked: setting.value, onChange: setting.set }) });
}

// src/client/features/settings/tabs.tsx
var import_jsx_runtime9 = require("react/jsx-runtime");
function ComparisonTab() {
  const t = useText(text3);
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)(import_jsx_runtime9.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)(SettingGroup, { title: t("projectDefaults"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(
        SettingText,
        {
          name: "compare.check",
          code: true,
          placeholder: "npm test",
          label: t("check"),
          hint: t("checkHint")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(
        SettingList,
        {
          name: "compare.protect",
          placeholder: "test/**",
          label: t("protect"),
          hint: t("protectHint")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(
        SettingText,
        {
          name: "compare.setup",
          code: true,
          placeholder: "npm ci",
          label: t("setup"),
          hint: t("setupHint")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(SettingList, { name: "compare.copy", placeholder: ".env", label: t("copy"), hint: t("copyHint") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)(SettingGroup, { title: t("limits"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(SettingText, { name: "compare.timeout", label: t("timeout"), hint: t("timeoutHint") }),
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(SettingText, { name: "compare.check_timeout", label: t("checkTimeout"), hint: t("checkTimeoutHint") }),
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(SettingSwitch, { name: "compare.parallel_checks", label: t("parallel"), hint: t("parallelHint") }),
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(SettingText, { name: "compare.keep_records", label: t("keep"), hint: t("keepHint") })
    ] })
  ] });
}
function ProgramsTab() {
  const t = useText(text3);
  const programs = { dsh: "DeepSeek Harness", claude: "Claude Code", codex: "Codex" };
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)(import_jsx_runtime9.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("p", { className: "dshx-muted", children: t("programsHint") }),
    Object.entries(programs).map(([name, label]) => /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(
      SettingText,
      {
        name: ["programs", name],
        wide: true,
        code: true,
        label,
        placeholder: t("onPath", { name })
      },
      name
    ))
  ] });
}
var PRICE_KINDS = ["input", "cached", "cache_write", "output"];
function PricesTab() {
  const t = useText(text3);
  const priced = Object.keys(useSetting("prices").value);
  const listed = (useRoutes()?.routes ?? []).map(({ provider, model }) => `${provider}/${model}`);
  const [added, setAdded] = (0, import_react12.useState)([]);
  const [typed, setTyped] = (0, import_react12.useState)("");
  const add = () => {
    if (typed.trim()) setAdded([...added, typed.trim()]);
    setTyped("");
  };
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("div", { className: "dshx-stack", children: [
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("p", { className: "dshx-muted", children: t("pricesHint") }),
    /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("table", { className: "dshx-prices", children: [
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("thead", { children: /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("tr", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("th", { scope: "col", children: t("route") }),
        PRICE_KINDS.map((kind) => /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("th", { scope: "col", children: t(kind) }, kind))
      ] }) }),
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("tbody", { children: [.../* @__PURE__ */ new Set([...listed, ...priced, ...added])].map((route) => /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("tr", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("th", { scope: "row", children: route }),
        PRICE_KINDS.map((kind) => /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(PriceCell, { route, kind }, kind))
      ] }, route)) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("div", { className: "dshx-grow", children: /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(
        TextInput,
        {
          code: true,
          "aria-label": t("otherRoute"),
          placeholder: "provider/model",
          value: typed,
          onChange: setTyped,
          onKeyDown: (event) => event.key === "Enter" && add()
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(Button, { onClick: add, children: t("otherRoute") })
    ] })
  ] });
}
function PriceCell({ route, kind }) {
  const t = useText(text3);
  const price = useSetting(["prices", route, kind]);
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("td", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(
      TextInput,
      {
        inputMode: "decimal",
        placeholder: "–",
        "aria-label": `${route}: ${t(kind)}`,
        "aria-invalid": price.error !== void 0,
        value: price.value ?? "",
        onChange: price.type
      }
    ),
    price.error && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("small", { role: "alert", children: t("badPrice") })
  ] });
}

// src/client/features/settings/index.ts
var settings_default = defineFeature({
  name: "settings",
  css: style_default,
  setup(ui) {
    const t = translate(text3);
    addSettingsTab({ id: "compare", order: 10, label: () => t("comparison"), Content: ComparisonTab });
    addSettingsTab({ id: "prices", order: 80, label: () => t("prices"), Content: PricesTab });
    addSettingsTab({ id: "programs", order: 90, label: () => t("programs"), Content: ProgramsTab });
    ui.slot("settings.section", { id: "dshx", order: 60, label: () => "dshx" }, SettingsPage);
  }
});

// src/client/features/index.ts
var features = [basics_default, settings_default];

// src/client/frame/style.css
var style_default2 = '/* DSH defines its tokens on body, and flips them there for the dark theme. */\nbody {\n  --dshx-text: var(--dsw-alias-label-primary);\n  --dshx-muted: var(--dsw-alias-label-secondary);\n  --dshx-faint: var(--dsw-alias-label-tertiary);\n  --dshx-surface: var(--dsw-alias-bg-layer-1);\n  --dshx-raised: var(--dsw-alias-bg-layer-2);\n  --dshx-fill: var(--dsw-alias-interactive-bg-hover);\n  --dshx-border: var(--dsw-alias-border-l2);\n  --dshx-accent: var(--dsw-alias-state-business-primary);\n  --dshx-success: color-mix(in srgb, var(--dsw-alias-state-success-primary) 72%, var(--dshx-text));\n  --dshx-warn: color-mix(in srgb, var(--dsw-alias-state-warn-primary) 72%, var(--dshx-text));\n  --dshx-error: var(--dsw-alias-state-error-primary);\n  --dshx-shadow: 0 8px 32px rgb(0 0 0 / 16%);\n}\n\n.dshx {\n  color: var(--dshx-text);\n  font-size: 13px;\n  line-height: 20px;\n  text-align: start;\n}\n.dshx,\n.dshx *,\n.dshx-dock {\n  box-sizing: border-box;\n}\n.dshx :focus-visible,\n[class^="dshx-"]:focus-visible {\n  outline: 2px solid var(--dshx-accent);\n  outline-offset: 1px;\n}\n\n.dshx-row {\n  display: flex;\n  flex-wrap: wrap;\n  align-items: center;\n  gap: 8px;\n}\n.dshx-stack {\n  display: flex;\n  flex-direction: column;\n  gap: 12px;\n  min-width: 0;\n}\n.dshx-grow {\n  flex: 1;\n  min-width: 0;\n}\n.dshx-muted {\n  color: var(--dshx-muted);\n}\n.dshx-clip {\n  min-width: 0;\n  overflow: hidden;\n  text-overflow: ellipsis;\n  white-space: nowrap;\n}\n/* Lines an entry of the input dock up with the composer. */\n.dshx-dock {\n  width: 100%;\n  max-width: var(--dsh-chat-content-width, 748px);\n  margin: 0 auto;\n}\n\n.dshx-button,\n.dshx-trigger {\n  display: inline-flex;\n  align-items: center;\n  justify-content: center;\n  gap: 6px;\n  box-sizing: border-box;\n  min-height: 28px;\n  padding: 0 12px;\n  border: 1px solid transparent;\n  border-radius: 14px;\n  background: none;\n  color: var(--dshx-text);\n  font: inherit;\n  font-size: 13px;\n  text-decoration: none;\n  white-space: nowrap;\n  cursor: pointer;\n}\n.dshx-trigger {\n  padding: 0 8px;\n  color: var(--dshx-muted);\n  font-weight: 500;\n}\n.dshx-trigger[data-active] {\n  color: var(--dshx-accent);\n}\n.dshx-button[data-variant="outline"] {\n  border-color: var(--dshx-border);\n}\n.dshx-button[data-variant="ghost"] {\n  padding: 0 8px;\n  color: var(--dshx-muted);\n}\n.dshx-button[data-variant="danger"] {\n  border-color: var(--dshx-border);\n  color: var(--dshx-error);\n}\n.dshx-button:hover,\n.dshx-trigger:hover {\n  background: var(--dshx-fill);\n}\n.dshx-button[data-variant="primary"] {\n  background: var(--dsw-alias-button-primary-fill);\n  color: var(--dsw-alias-label-primary-foreground);\n}\n.dshx-button[data-variant="primary"]:hover {\n  background: var(--dsw-alias-button-primary-hover);\n}\n[class^="dshx-"]:disabled {\n  opacity: 0.45;\n  cursor: not-allowed;\n}\n\n.dshx-switch {\n  display: inline-flex;\n  align-items: center;\n  gap: 8px;\n  padding: 0;\n  border: 0;\n  background: none;\n  color: inherit;\n  font: inherit;\n  text-align: start;\n  cursor: pointer;\n}\n.dshx-switch-track {\n  flex: none;\n  box-sizing: border-box;\n  width: 32px;\n  height: 18px;\n  padding: 2px;\n  border-radius: 9px;\n  background: var(--dsw-alias-border-l4);\n}\n.dshx-switch-track::after {\n  content: "";\n  display: block;\n  width: 14px;\n  height: 14px;\n  border-radius: 50%;\n  background: #fff;\n  transition: translate 0.12s;\n}\n.dshx-switch[aria-checked="true"] .dshx-switch-track {\n  background: var(--dshx-accent);\n}\n.dshx-switch[aria-checked="true"] .dshx-switch-track::after {\n  translate: 14px;\n}\n\n.dshx-checkbox {\n  display: flex;\n  align-items: flex-start;\n  gap: 8px;\n  cursor: pointer;\n}\n.dshx-checkbox input {\n  flex: none;\n  margin: 3px 0 0;\n  accent-color: var(--dshx-accent);\n}\n\n.dshx-input {\n  box-sizing: border-box;\n  width: 100%;\n  min-width: 0;\n  min-height: 32px;\n  padding: 5px 10px;\n  border: 1px solid var(--dshx-border);\n  border-radius: 8px;\n  background: var(--dshx-surface);\n  color: var(--dshx-text);\n  font: inherit;\n  resize: vertical;\n}\n.dshx-input::placeholder {\n  color: var(--dshx-faint);\n}\n.dshx-code,\n.dshx-pre {\n  font-family: var(--ds-font-family-code);\n  font-size: 12px;\n}\n.dshx-pre {\n  max-height: 240px;\n  margin: 0;\n  padding: 8px;\n  overflow: auto;\n  border-radius: 8px;\n  background: var(--dshx-fill);\n  line-height: 18px;\n  white-space: pre-wrap;\n  overflow-wrap: anywhere;\n}\n.dshx-route {\n  display: flex;\n  flex: 1;\n  gap: 6px;\n  min-width: 0;\n}\n.dshx-route > :nth-child(2) {\n  flex: 0 0 128px;\n}\n\n.dshx-field,\n.dshx-field > label {\n  display: flex;\n  flex-direction: column;\n  gap: 4px;\n  min-width: 0;\n}\n.dshx-field > label > span {\n  font-weight: 500;\n}\n.dshx-field > small {\n  color: var(--dshx-muted);\n  font-size: 12px;\n  line-height: 18px;\n}\n.dshx-field > small[role="alert"] {\n  color: var(--dshx-error);\n}\n\n[class^="dshx-"][data-tone] {\n  --dshx-tone: var(--dshx-muted);\n}\n[class^="dshx-"][data-tone="info"] {\n  --dshx-tone: var(--dshx-accent);\n}\n[class^="dshx-"][data-tone="success"] {\n  --dshx-tone: var(--dshx-success);\n}\n[class^="dshx-"][data-tone="warn"] {\n  --dshx-tone: var(--dshx-warn);\n}\n[class^="dshx-"][data-tone="error"] {\n  --dshx-tone: var(--dshx-error);\n}\n.dshx-badge {\n  flex: none;\n  padding: 0 7px;\n  border-radius: 10px;\n  background: color-mix(in srgb, var(--dshx-tone) 12%, transparent);\n  color: var(--dshx-tone);\n  font-size: 12px;\n  line-height: 20px;\n  white-space: nowrap;\n}\n.dshx-notice {\n  display: flex;\n  align-items: center;\n  gap: 8px;\n  padding: 6px 10px;\n  border-radius: 10px;\n  background: color-mix(in srgb, var(--dshx-tone) 11%, var(--dsw-alias-bg-base));\n  color: var(--dshx-text);\n  font-size: 13px;\n  line-height: 20px;\n}\n.dshx-notice > :first-child {\n  flex: 1;\n  min-width: 0;\n  white-space: pre-wrap;\n  overflow-wrap: anywhere;\n}\n\n.dshx-tabs {\n  display: flex;\n  gap: 24px;\n  margin-bottom: 16px;\n  border-bottom: 1px solid var(--dshx-border);\n}\n.dshx-tabs > button {\n  margin-bottom: -1px;\n  padding: 8px 0;\n  border: 0;\n  border-bottom: 2px solid transparent;\n  background: none;\n  color: var(--dshx-muted);\n  font: inherit;\n  font-weight: 500;\n  cursor: pointer;\n}\n.dshx-tabs > [aria-selected="true"] {\n  border-color: var(--dshx-accent);\n  color: var(--dshx-accent);\n}\n\n.dshx-popover,\n.dshx-dialog {\n  border: 1px solid var(--dshx-border);\n  border-radius: 16px;\n  background: var(--dshx-raised);\n  box-shadow: var(--dshx-shadow);\n  white-space: normal;\n  cursor: auto;\n}\n.dshx-popover {\n  right: auto;\n  margin: 0;\n  padding: 14px;\n  overflow: auto;\n}\n.dshx-popover:not(:popover-open) {\n  display: none;\n}\n.dshx-dialog {\n  width: min(720px, 94vw);\n  max-width: none;\n  max-height: 90vh;\n  margin: auto;\n  padding: 0;\n}\n.dshx-dialog[open] {\n  display: flex;\n  flex-direction: column;\n}\n.dshx-dialog[data-wide] {\n  width: 96vw;\n  height: 90vh;\n}\n.dshx-dialog::backdrop {\n  background: rgb(0 0 0 / 40%);\n}\n.dshx-dialog > header {\n  display: flex;\n  align-items: center;\n  gap: 8px;\n  padding: 12px 16px;\n  border-bottom: 1px solid var(--dshx-border);\n}\n.dshx-dialog > header > h2 {\n  flex: 1;\n  margin: 0;\n  overflow: hidden;\n  font-size: 15px;\n  font-weight: 500;\n  text-overflow: ellipsis;\n  white-space: nowrap;\n}\n.dshx-dialog-body {\n  flex: 1;\n  min-height: 0;\n  padding: 16px;\n  overflow: auto;\n}\n\n.dshx-markdown {\n  min-width: 0;\n  overflow-wrap: anywhere;\n}\n.dshx-markdown > div,\n.dshx-markdown :is(p, li, td, th) {\n  font-size: 13px;\n  line-height: 20px;\n}\n';

// src/client/index.tsx
var inject = ["slots", "locale"];
function apply(ctx) {
  mount(ctx, {
    name: "frame",
    css: style_default2,
    setup() {
      ctx.effect(() => followLocale(ctx));
      ctx.effect(connect);
      followSessions(ctx);
    }
  });
  for (const feature of features) mount(ctx, feature);
}
return module.exports}})
