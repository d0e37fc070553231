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
function fill(text6, values = {}) {
  return text6.replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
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
function Checkbox({ label, onChange, ...rest }) {
  return /* @__PURE__ */ (0, import_jsx_runtime.jsxs)("label", { className: "dshx-checkbox", children: [
    /* @__PURE__ */ (0, import_jsx_runtime.jsx)("input", { type: "checkbox", onChange: (event) => onChange(event.target.checked), ...rest }),
    /* @__PURE__ */ (0, import_jsx_runtime.jsx)("span", { children: label })
  ] });
}
function Select({ options, onChange, ...rest }) {
  return /* @__PURE__ */ (0, import_jsx_runtime.jsx)("select", { className: "dshx-input", onChange: (event) => onChange(event.target.value), ...rest, children: options.map(({ value, label }) => /* @__PURE__ */ (0, import_jsx_runtime.jsx)("option", { value, children: label }, value)) });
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
function Field(props) {
  return /* @__PURE__ */ (0, import_jsx_runtime.jsxs)("div", { className: "dshx-field", children: [
    /* @__PURE__ */ (0, import_jsx_runtime.jsxs)("label", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime.jsx)("span", { children: props.label }),
      props.children
    ] }),
    props.hint && /* @__PURE__ */ (0, import_jsx_runtime.jsx)("small", { children: props.hint }),
    props.error && /* @__PURE__ */ (0, import_jsx_runtime.jsx)("small", { role: "alert", children: props.error })
  ] });
}
function Badge({ tone = "neutral", children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime.jsx)("span", { className: "dshx-badge", "data-tone": tone, children });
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
    slot(slot, options, Content2) {
      const Entry = (props) => /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Boundary, { fallback: /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Failed, {}), children: /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Content2, { ...props }) });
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
      node(
        kind,
        ({ type, data }) => type === "user/message" && data.id ? select(data) : void 0,
        component
      );
    },
    resultNode(kind, select, component) {
      node(
        kind,
        ({ type, data }) => type === "tool/result" ? select(data.meta ?? {}) : void 0,
        component
      );
    }
  };
  function node(kind, select, component) {
    ui.slot("conversation.chat.node", { key: kind }, component);
    ctx.inject(["uiConversation"], (scope) => guarded(kind, () => hangNode(scope, kind, select)));
  }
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
      match: (row) => select(row) === void 0 ? null : { id: row.data.id ?? String(row.seq), role: "start" },
      start: (_, { event }) => ({ seq: event.seq, data: select(event) }),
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
var format_exports = {};
__export(format_exports, {
  count: () => count,
  duration: () => duration,
  money: () => money,
  percent: () => percent,
  tokens: () => tokens
});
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
var MARGIN = 8;
var stop = (event) => event.stopPropagation();
var contained = { onKeyDown: stop, onMouseDown: stop, onPointerDown: stop, onClick: stop, onPaste: stop };
function place(panel, button, width) {
  const above = button.top > innerHeight - button.bottom;
  const left = button.left + button.width / 2 - width / 2;
  Object.assign(panel.style, {
    width: `${Math.min(width, innerWidth - 2 * MARGIN)}px`,
    left: `${Math.max(MARGIN, Math.min(left, innerWidth - width - MARGIN))}px`,
    top: above ? "auto" : `${button.bottom + MARGIN}px`,
    bottom: above ? `${innerHeight - button.top + MARGIN}px` : "auto",
    maxHeight: `${(above ? button.top : innerHeight - button.bottom) - 2 * MARGIN}px`
  });
}
function Popover({ label, trigger, active, width = 360, children }) {
  const id = (0, import_react7.useId)();
  const button = (0, import_react7.useRef)(null);
  const panel = (0, import_react7.useRef)(null);
  const [open, setOpen] = (0, import_react7.useState)(false);
  (0, import_react7.useEffect)(() => {
    const element = panel.current;
    if (!element) return;
    element.popover = "auto";
    button.current?.setAttribute("popovertarget", id);
    const toggle = (event) => {
      if (button.current) place(element, button.current.getBoundingClientRect(), width);
      setOpen(event.newState === "open");
    };
    element.addEventListener("beforetoggle", toggle);
    return () => element.removeEventListener("beforetoggle", toggle);
  }, [id, width]);
  return /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)(import_jsx_runtime4.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(
      "button",
      {
        ref: button,
        type: "button",
        className: "dshx-trigger",
        "data-active": active || void 0,
        "aria-label": label,
        "aria-haspopup": "dialog",
        "aria-expanded": open,
        children: trigger ?? label
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("div", { ref: panel, id, className: "dshx dshx-popover", role: "dialog", "aria-label": label, ...contained, children: open && children })
  ] });
}
function Dialog({ title, wide, actions, onClose, children }) {
  const t = useText(text);
  const dialog = (0, import_react7.useRef)(null);
  (0, import_react7.useEffect)(() => dialog.current?.showModal(), []);
  return /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)(
    "dialog",
    {
      ref: dialog,
      className: "dshx dshx-dialog",
      "data-wide": wide || void 0,
      "aria-label": title,
      onClose: (event) => event.target === dialog.current && onClose(),
      ...contained,
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)("header", { children: [
          /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("h2", { children: title }),
          actions,
          /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(Button, { variant: "ghost", "aria-label": t("close"), onClick: () => dialog.current?.close(), children: "✕" })
        ] }),
        /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("div", { className: "dshx-dialog-body", children })
      ]
    }
  );
}

// src/client/frame/routes.tsx
var import_jsx_runtime5 = require("react/jsx-runtime");
function useRoutes() {
  return useQuery("routes", null).data;
}
function RouteSelect({ label, value, none, disabled, onChange }) {
  const t = useText(text);
  const routes = (useRoutes()?.routes ?? []).map((route2) => ({
    value: `${route2.provider}/${route2.model}`,
    label: `${route2.name} · ${route2.provider_name}`,
    efforts: route2.efforts
  }));
  const [, route = "", effort = ""] = /^(.*?)(?:@([\w-]+))?$/s.exec(value) ?? [];
  const options = [...none === void 0 ? [] : [{ value: "", label: none }], ...routes];
  if (!options.some((option) => option.value === route)) options.push({ value: route, label: route });
  const listed = routes.find((option) => option.value === route)?.efforts ?? [];
  const efforts = [.../* @__PURE__ */ new Set(["", ...listed, effort])];
  return /* @__PURE__ */ (0, import_jsx_runtime5.jsxs)("div", { className: "dshx-route", children: [
    /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(Select, { "aria-label": label, value: route, options, disabled, onChange }),
    efforts.length > 1 && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(
      Select,
      {
        "aria-label": t("effort", { label }),
        value: effort,
        options: efforts.map((id) => ({ value: id, label: id || t("defaultEffort") })),
        disabled,
        onChange: (id) => onChange(id ? `${route}@${id}` : route)
      }
    )
  ] });
}

// src/client/frame/sessions.ts
var sidebar;
function followSessions(ctx) {
  ctx.inject(["sidebarRight"], (scope) => {
    sidebar = scope.sidebarRight;
  });
}
function openChild(parent, child) {
  const query = new URLSearchParams({ parent, mode: "one-shot" });
  sidebar?.openResource(`dsh-resource://subagentchat/session/${encodeURIComponent(child)}?${query}`, {
    kind: "subagentchat"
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
    type: (text6) => draft.edit(key, { text: text6 })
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
  const items = (text6) => text6.split("\n").flatMap((line) => line.trim() || []);
  const current = (setting.value ?? []).join("\n");
  const change = (text6) => {
    setTyped(text6);
    setting.set(items(text6));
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
function SettingSelect({
  name,
  options,
  ...row
}) {
  const setting = useSetting(name);
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(SettingRow, { ...row, error: setting.error, children: (described) => /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Select, { ...described, options, value: setting.value ?? "", onChange: setting.type }) });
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

// src/client/features/consult/text.ts
var text4 = dictionary(
  {
    title: "Expert Consult",
    quota: "Each call uses your quota with the expert’s provider.",
    tickHint: "The agent is told to consult the ticked roles in this session.",
    modeOffHint: "Auto consult is off in the settings, so ticks have no effect. You can still ask for an expert.",
    used: "{calls} of {cap}",
    usedFreely: "{calls} used",
    missed: "Reminders not followed: {count}",
    "name.advisor": "Advisor",
    "name.reviewer": "Reviewer",
    "name.designer": "Designer",
    "name.general": "General",
    "about.advisor": "Weighs a decision between real options, or gets the agent unstuck.",
    "about.reviewer": "Looks for defects in the workspace’s changes before they are called done.",
    "about.designer": "Shapes a new feature or interface before the code is written.",
    "about.general": "Gives a second opinion.",
    calls: "Consultations",
    dismiss: "Hide",
    "stage.queued": "Queued",
    "stage.running": "Running",
    "stage.fallback": "On fallback",
    "stage.succeeded": "Answered",
    "stage.failed": "Failed",
    "stage.aborted": "Cancelled",
    "verdict.pass": "Pass",
    "verdict.revise": "Revise",
    "verdict.uncertain": "Uncertain",
    "severity.blocker": "Blocker",
    "severity.high": "High",
    "severity.medium": "Medium",
    "severity.low": "Low",
    "located.deleted": "Deleted in this change",
    "located.no-such-line": "No such line",
    "located.no-such-file": "No such file",
    advice: "Advice to weigh, not an instruction",
    details: "Details",
    raw: "What the expert said; it is not a verdict",
    openChild: "Open session",
    turns: "Turns: {count}",
    tokens: "{count} tokens",
    costUnknown: "Cost unknown",
    uncapped: "Only turns and time bounded this call; the cost cap could not apply.",
    fellBack: "Fallback from {model}",
    defaultModel: "the default model",
    repaired: "Asked twice",
    cut: "Cut to fit: {section}, {kept} of {total} characters",
    agree: "The verdicts agree",
    differ: "The verdicts differ",
    raisedBy: "raised by {members}",
    raisedOnlyBy: "raised only by {members}",
    evidence: "Evidence",
    impact: "Impact",
    minimal_action: "Fix",
    recommendation: "Recommendation",
    recommendations: "Recommendations",
    decision_factors: "Deciding factors",
    options: "Options",
    option: "Option",
    upsides: "For",
    downsides: "Against",
    when_to_choose: "Choose when",
    risks: "Risks",
    assumptions: "Assumptions",
    next_steps: "Next steps",
    proposed_shape: "Shape",
    interfaces: "Interfaces",
    name: "Name",
    responsibility: "Job",
    inputs: "Takes",
    outputs: "Gives",
    data_flow: "Data flow",
    failure_modes: "Failure modes",
    alternatives: "Alternatives",
    tradeoff: "Trade-off",
    why_not_default: "Not chosen because",
    risky_interface: "Riskiest interface",
    reversibility: "Reversibility",
    migration_steps: "Migration",
    validation: "Validation",
    checked_scope: "Checked",
    unknowns: "Unknown",
    "fault.invalid-request": "The request was not valid.",
    "fault.budget": "A cap on calls or cost was reached.",
    "fault.concurrency": "Too many consultations are waiting.",
    "fault.aborted": "The consultation was cancelled.",
    "fault.timeout": "The expert ran out of time.",
    "fault.not-found": "The expert’s program is not installed.",
    "fault.spawn": "The expert could not start.",
    "fault.cli-run": "The expert ended without a result.",
    "fault.cli-error": "The expert reported an error.",
    "fault.no-output": "The answer was empty or broke its contract, also when asked again.",
    "fault.output-overflow": "The expert wrote too much.",
    "fault.internal": "dshx could not keep its own state.",
    "cause.auth": "The expert is not logged in, or its key was refused.",
    "cause.rate_limit": "The expert hit a rate or usage limit.",
    "cause.unknown_model": "The provider does not know that model.",
    "cause.overloaded": "The model is overloaded.",
    "cause.provider": "The provider could not be reached.",
    "cause.limit": "The expert ran out of turns or room."
  },
  {
    title: "专家咨询",
    quota: "每次调用都会消耗你在该专家服务商处的额度。",
    tickHint: "在本会话中，智能体会被要求咨询已勾选的角色。",
    modeOffHint: "设置中已关闭自动咨询，勾选不会生效。你仍可以主动要求咨询专家。",
    used: "已用 {calls}/{cap}",
    usedFreely: "已用 {calls} 次",
    missed: "未被采纳的提醒：{count} 次",
    "name.advisor": "顾问",
    "name.reviewer": "评审",
    "name.designer": "设计师",
    "name.general": "通用",
    "about.advisor": "在几个可行方案之间权衡，或帮助智能体走出困境。",
    "about.reviewer": "在宣布完成之前，查找工作区改动中的缺陷。",
    "about.designer": "在写代码之前，设计新功能或接口的结构。",
    "about.general": "提供第二意见。",
    calls: "咨询记录",
    dismiss: "隐藏",
    "stage.queued": "排队中",
    "stage.running": "进行中",
    "stage.fallback": "已转备用模型",
    "stage.succeeded": "已答复",
    "stage.failed": "失败",
    "stage.aborted": "已取消",
    "verdict.pass": "通过",
    "verdict.revise": "需修改",
    "verdict.uncertain": "不确定",
    "severity.blocker": "阻断",
    "severity.high": "高",
    "severity.medium": "中",
    "severity.low": "低",
    "located.deleted": "已在本次改动中删除",
    "located.no-such-line": "该行不存在",
    "located.no-such-file": "该文件不存在",
    advice: "仅供权衡的建议，并非指令",
    details: "详情",
    raw: "专家的原话，不构成结论",
    openChild: "打开会话",
    turns: "{count} 轮",
    tokens: "{count} token",
    costUnknown: "费用未知",
    uncapped: "本次调用只受轮数和时间限制，费用上限无法生效。",
    fellBack: "已从 {model} 转用备用模型",
    defaultModel: "默认模型",
    repaired: "已重问一次",
    cut: "已截断：{section}，保留 {kept}/{total} 个字符",
    agree: "各方结论一致",
    differ: "各方结论不一致",
    raisedBy: "由 {members} 提出",
    raisedOnlyBy: "仅由 {members} 提出",
    evidence: "证据",
    impact: "影响",
    minimal_action: "修复",
    recommendation: "建议",
    recommendations: "建议",
    decision_factors: "决定因素",
    options: "可选方案",
    option: "方案",
    upsides: "优点",
    downsides: "缺点",
    when_to_choose: "适用情形",
    risks: "风险",
    assumptions: "假设",
    next_steps: "后续步骤",
    proposed_shape: "结构",
    interfaces: "接口",
    name: "名称",
    responsibility: "职责",
    inputs: "输入",
    outputs: "输出",
    data_flow: "数据流",
    failure_modes: "故障情形",
    alternatives: "其他方案",
    tradeoff: "取舍",
    why_not_default: "未采用的原因",
    risky_interface: "风险最高的接口",
    reversibility: "可回退性",
    migration_steps: "迁移步骤",
    validation: "验证方法",
    checked_scope: "已检查",
    unknowns: "尚不确定",
    "fault.invalid-request": "请求无效。",
    "fault.budget": "已达到调用次数或费用上限。",
    "fault.concurrency": "等待中的咨询过多。",
    "fault.aborted": "咨询已取消。",
    "fault.timeout": "专家超时。",
    "fault.not-found": "未安装该专家的程序。",
    "fault.spawn": "专家无法启动。",
    "fault.cli-run": "专家已退出，但没有给出结果。",
    "fault.cli-error": "专家报告了错误。",
    "fault.no-output": "答复为空或不符合约定格式，重问后仍然如此。",
    "fault.output-overflow": "专家的输出过长。",
    "fault.internal": "dshx 无法保存自身状态。",
    "cause.auth": "专家尚未登录，或密钥被拒绝。",
    "cause.rate_limit": "专家触发了速率或用量限制。",
    "cause.unknown_model": "服务商没有这个模型。",
    "cause.overloaded": "模型过载。",
    "cause.provider": "无法连接服务商。",
    "cause.limit": "专家已用完轮数或上下文空间。"
  }
);

// src/client/features/consult/words.ts
var isKey = (key) => key in text4.en;
function useWords() {
  const t = useText(text4);
  const roles = useQuery("consult.roles", null, "settings.changed").data ?? [];
  const label = (name) => {
    const key = `name.${name}`;
    const own = roles.find((role) => role.name === name)?.settings.label;
    return own || (isKey(key) && name !== "general" ? t(key) : name);
  };
  const about = (role) => role.settings.description || t(`about.${role.output}`);
  const failure = ({ failure: failure2, meta }) => {
    const cause = `cause.${meta.cause}`;
    return isKey(cause) ? t(cause) : t(`fault.${failure2 ?? "internal"}`);
  };
  return { t, roles, label, about, failure };
}

// src/client/features/consult/card.tsx
var import_jsx_runtime10 = require("react/jsx-runtime");
var VERDICTS = { pass: "success", revise: "warn", uncertain: "neutral" };
var SEVERITIES = { blocker: "error", high: "error", medium: "warn", low: "neutral" };
var MAIN = ["recommendation", "recommendations", "proposed_shape"];
var APART = ["kind", "verdict", "summary", "findings"];
function Card({ sessionId, node }) {
  const { t } = useWords();
  const { question, answers, agreement } = node.data;
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("section", { className: "dshx dshx-consult-card", "aria-label": t("title"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("header", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("strong", { children: t("title") }),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("span", { className: "dshx-grow dshx-clip", title: question, children: question })
    ] }),
    answers.map((answer) => /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Answer, { answer, session: sessionId }, answer.meta.id ?? answer.role)),
    agreement && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Common, { agreement }),
    answers.some((answer) => answer.ok) && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("footer", { children: t("advice") })
  ] });
}
function Answer({ answer, session }) {
  const { t, label } = useWords();
  const { envelope, meta } = answer;
  const child = /^[^:]+\//.test(meta.agent ?? "") ? meta.sessionId : null;
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("article", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("strong", { children: label(answer.role) }),
      envelope && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Badge, { tone: VERDICTS[envelope.verdict], children: t(`verdict.${envelope.verdict}`) }),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("span", { className: "dshx-grow" }),
      child && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Button, { variant: "ghost", onClick: () => openChild(session, child), children: t("openChild") })
    ] }),
    envelope ? /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Content, { envelope }) : /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Failure, { answer }),
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Figures, { answer })
  ] });
}
function Content({ envelope }) {
  const { t } = useWords();
  const fields = Object.entries(envelope).filter(([name, value]) => !APART.includes(name) && value.length);
  const rest = fields.filter(([name]) => !MAIN.includes(name));
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)(import_jsx_runtime10.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("p", { children: envelope.summary }),
    envelope.kind === "reviewer" && envelope.findings.map((finding) => /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Defect, { finding }, finding.location + finding.evidence)),
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Fields, { fields: fields.filter(([name]) => MAIN.includes(name)) }),
    rest.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("details", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("summary", { children: t("details") }),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Fields, { fields: rest })
    ] })
  ] });
}
function Defect({ finding: { severity, location, located, ...fields } }) {
  const { t } = useWords();
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("div", { className: "dshx-consult-finding", children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Badge, { tone: SEVERITIES[severity], children: t(`severity.${severity}`) }),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("code", { className: "dshx-code", children: location }),
      located && located !== "found" && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Badge, { tone: located === "deleted" ? "neutral" : "warn", children: t(`located.${located}`) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Fields, { fields: Object.entries(fields) })
  ] });
}
function Fields({ fields }) {
  const { t } = useWords();
  if (!fields.length) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("dl", { children: fields.map(([name, value]) => /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("div", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("dt", { children: isKey(name) ? t(name) : name }),
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("dd", { children: /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Value, { value }) })
  ] }, name)) });
}
function Value({ value }) {
  if (typeof value !== "object" || value === null) return /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(import_jsx_runtime10.Fragment, { children: String(value) });
  if (!Array.isArray(value)) return /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Fields, { fields: Object.entries(value) });
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("ul", { children: value.map((item) => /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("li", { children: /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Value, { value: item }) }, JSON.stringify(item))) });
}
function Failure({ answer }) {
  const { t, failure } = useWords();
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)(import_jsx_runtime10.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)(Notice, { tone: answer.failure === "aborted" ? "neutral" : "error", children: [
      failure(answer),
      answer.failure !== "aborted" && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("div", { className: "dshx-muted", children: answer.error })
    ] }),
    answer.raw && /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("details", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("summary", { children: t("raw") }),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("pre", { className: "dshx-pre", children: answer.raw })
    ] })
  ] });
}
function Figures({ answer: { meta } }) {
  const { t } = useWords();
  if (meta.id === null) return null;
  const { input, cached, cache_write, output } = meta.tokens;
  const tokens2 = [input, cached, cache_write, output].reduce((sum, count2) => sum + (count2 ?? 0), 0);
  const figures = [
    meta.effectiveModel ?? meta.agent,
    meta.usedFallback && t("fellBack", { model: meta.originalModel ?? t("defaultModel") }),
    meta.usedRepair && t("repaired"),
    meta.numTurns !== null && t("turns", { count: meta.numTurns }),
    format_exports.duration(meta.durationMs),
    tokens2 > 0 && t("tokens", { count: format_exports.tokens(tokens2) }),
    meta.costUsd === null ? t("costUnknown") : format_exports.money(meta.costUsd)
  ];
  const notes = [
    ...meta.packetOverflow.map((cut) => t("cut", cut)),
    ...meta.costUncapped ? [t("uncapped")] : [],
    ...meta.warnings
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("div", { className: "dshx-consult-figures", children: [figures.filter(Boolean).join(" · "), ...notes].map((line) => /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("div", { children: line }, line)) });
}
function Common({ agreement: { verdicts, places } }) {
  const { t, label } = useWords();
  const groups = ["pass", "revise", "uncertain"].flatMap((verdict) => {
    const members = verdicts[verdict];
    return members ? [{ verdict, members }] : [];
  });
  if (groups.flatMap((group) => group.members).length < 2) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("article", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("strong", { children: t(groups.length === 1 ? "agree" : "differ") }),
    groups.map(({ verdict, members }) => /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Badge, { tone: VERDICTS[verdict], children: t(`verdict.${verdict}`) }),
      members.map(label).join(", ")
    ] }, verdict)),
    places.map(({ location, by }) => {
      const members = Object.keys(by).map(label);
      return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("div", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("code", { className: "dshx-code", children: location }),
        " ",
        t(members.length > 1 ? "raisedBy" : "raisedOnlyBy", { members: members.join(", ") })
      ] }, location);
    })
  ] });
}

// src/client/features/consult/settings/tab.tsx
var import_react15 = require("react");

// src/client/features/consult/settings/backends.tsx
var import_react13 = require("react");

// src/client/features/consult/settings/text.ts
var text5 = dictionary(
  {
    applies: "Saved changes apply from the next model step.",
    spent: "So far: {count} consultations, {cost}.",
    unpriced: "The cost of {count} is unknown.",
    dsh: "DSH models",
    "about.claude": "Uses your Claude Code login, key or gateway.",
    "about.codex": "Uses your Codex login, key or provider.",
    "about.dsh": "Any model set up in DSH. It works in a child session that you can open.",
    isDefault: "Default expert",
    makeDefault: "Make default",
    otherDefault: "The default expert is {agent}.",
    route: "Route",
    model: "Model",
    modelDefault: "The program’s own",
    fallback: "Fallback model",
    fallbackHint: "Tried once if the model is unknown or overloaded.",
    none: "None",
    test: "Test connection",
    testing: "Testing…",
    connected: "Connected.",
    limits: "Each consultation",
    effort: "Effort",
    inherit: "Default",
    "effort.low": "Low",
    "effort.medium": "Medium",
    "effort.high": "High",
    "effort.xhigh": "Extra high",
    "effort.max": "Maximum",
    timeout: "Time limit",
    maxTurns: "Turns",
    maxCost: "Cost cap in US dollars",
    maxCostHint: "0 is no cap. A DSH model needs a price. Codex tells its usage only at the end.",
    maxPanel: "Members of a panel",
    auto: "Auto consult",
    mode: "Mode",
    "mode.off": "Off",
    "mode.remind": "Remind",
    "mode.hard-remind": "Remind firmly",
    "hint.off": "No reminders and no cap.",
    "hint.remind": "One reminder before writing, and one before finishing. The agent may decline.",
    "hint.hard-remind": "Firmer words, and reminders that are not followed are counted.",
    cap: "Calls for each role in a session",
    ticked: "Ticked in new sessions",
    roles: "Roles",
    addRole: "Add a role",
    edit: "Edit",
    editRole: "Edit {name}",
    disabled: "Disabled",
    name: "Name",
    nameHint: "What the agent calls it. Any language.",
    label: "Display name",
    output: "Kind of answer",
    description: "When to consult it",
    prompt: "Prompt",
    agent: "Expert",
    enabled: "Enabled",
    saveRole: "Save role",
    remove: "Remove",
    restore: "Restore defaults",
    reset: "Reset all consultation settings",
    resetWarning: "This removes your custom roles too. The history stays.",
    confirmReset: "Reset",
    badCount: "Enter a whole number from 1 to {max}.",
    badTime: "Enter a time such as 90s or 5m.",
    badAmount: "Enter an amount of 0 or more.",
    "problem.badName": "A name has 1 to 64 letters, digits, “-” or “_”, and no spaces.",
    "problem.duplicate": "There is already a role “{name}”.",
    "problem.longPrompt": "A prompt has at most 16,000 characters.",
    "problem.noneEnabled": "One role must stay enabled.",
    "problem.tooMany": "There can be at most 64 roles."
  },
  {
    applies: "保存后的更改从下一个模型步骤起生效。",
    spent: "迄今共咨询 {count} 次，花费 {cost}。",
    unpriced: "其中 {count} 次费用未知。",
    dsh: "DSH 模型",
    "about.claude": "使用你的 Claude Code 登录、密钥或网关。",
    "about.codex": "使用你的 Codex 登录、密钥或服务商。",
    "about.dsh": "DSH 中已配置的任意模型。它在可打开查看的子会话中工作。",
    isDefault: "默认专家",
    makeDefault: "设为默认",
    otherDefault: "默认专家是 {agent}。",
    route: "路由",
    model: "模型",
    modelDefault: "程序自身的默认值",
    fallback: "备用模型",
    fallbackHint: "模型不存在或过载时改用一次。",
    none: "无",
    test: "测试连接",
    testing: "测试中…",
    connected: "连接成功。",
    limits: "每次咨询",
    effort: "推理强度",
    inherit: "默认",
    "effort.low": "低",
    "effort.medium": "中",
    "effort.high": "高",
    "effort.xhigh": "很高",
    "effort.max": "最高",
    timeout: "时限",
    maxTurns: "轮数",
    maxCost: "费用上限（美元）",
    maxCostHint: "0 表示不限。DSH 模型需先设置价格；Codex 只在结束时报告用量。",
    maxPanel: "专家组人数",
    auto: "自动咨询",
    mode: "模式",
    "mode.off": "关闭",
    "mode.remind": "提醒",
    "mode.hard-remind": "强提醒",
    "hint.off": "不提醒，也不限次数。",
    "hint.remind": "写入前和结束前各提醒一次，智能体可以拒绝。",
    "hint.hard-remind": "措辞更强，并统计未被采纳的提醒。",
    cap: "每个会话中每个角色的调用次数",
    ticked: "新会话中默认勾选",
    roles: "角色",
    addRole: "添加角色",
    edit: "编辑",
    editRole: "编辑{name}",
    disabled: "已停用",
    name: "名称",
    nameHint: "智能体调用它时使用的名字，可用任何语言。",
    label: "显示名称",
    output: "答复类型",
    description: "何时咨询",
    prompt: "提示词",
    agent: "专家",
    enabled: "启用",
    saveRole: "保存角色",
    remove: "删除",
    restore: "恢复默认",
    reset: "重置全部咨询设置",
    resetWarning: "自定义角色也会被删除，历史记录会保留。",
    confirmReset: "重置",
    badCount: "请输入 1 到 {max} 之间的整数。",
    badTime: "请输入时长，例如 90s 或 5m。",
    badAmount: "请输入不小于 0 的金额。",
    "problem.badName": "名称须为 1 到 64 个文字、数字、“-”或“_”，且不含空格。",
    "problem.duplicate": "已存在名为“{name}”的角色。",
    "problem.longPrompt": "提示词最多 16,000 个字符。",
    "problem.noneEnabled": "至少要保留一个启用的角色。",
    "problem.tooMany": "角色最多 64 个。"
  }
);

// src/client/features/consult/settings/backends.tsx
var import_jsx_runtime11 = require("react/jsx-runtime");
var PROGRAMS = { claude: "Claude Code", codex: "Codex" };
var BACKENDS = ["claude", "codex", "dsh"];
function backendOf(agent) {
  return /^[^:]+\//.test(agent) ? "dsh" : BACKENDS.find((name) => agent.split(/[:@]/)[0] === name);
}
function Backends() {
  const t = useText(text5);
  const agent = useSetting("consult.agent").value;
  return /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)(import_jsx_runtime11.Fragment, { children: [
    !backendOf(agent) && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Notice, { children: t("otherDefault", { agent }) }),
    BACKENDS.map((backend) => /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Section, { backend }, backend))
  ] });
}
function Section({ backend }) {
  const t = useText(text5);
  const agent = useSetting("consult.agent");
  const model = useSetting("consult.model");
  const fallback = useSetting("consult.fallback");
  const effort = useSetting("consult.effort");
  const first = useRoutes()?.routes[0];
  const [route, setRoute] = (0, import_react13.useState)();
  const isDefault = backendOf(agent.value) === backend;
  const idle = backend === "dsh" ? route ?? (first ? `${first.provider}/${first.model}` : "") : backend;
  const spec = isDefault ? agent.value : idle;
  const action = useAction();
  const [result, setResult] = (0, import_react13.useState)();
  const test = async () => {
    setResult(void 0);
    const own = (value) => isDefault && value || null;
    const choice = {
      agent: spec,
      model: own(model.value),
      fallback: own(fallback.value),
      effort: effort.value || null
    };
    setResult(await action.run(() => call("consult.test", choice)));
  };
  const choose = (next) => {
    agent.set(next);
    model.set(null);
    if (!isDefault) fallback.set(null);
  };
  return /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)(SettingGroup, { title: backend === "dsh" ? t("dsh") : PROGRAMS[backend], children: [
    /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("div", { className: "dshx-row dshx-consult-backend", children: [
      /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("span", { className: "dshx-grow", children: t(`about.${backend}`) }),
      isDefault ? /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Badge, { tone: "info", children: t("isDefault") }) : /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Button, { disabled: !spec, onClick: () => choose(spec), children: t("makeDefault") }),
      /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Button, { disabled: !spec || action.busy, onClick: test, children: t(action.busy ? "testing" : "test") })
    ] }),
    action.error && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Notice, { tone: "error", children: action.error }),
    result && /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("div", { className: "dshx-consult-test", children: [
      result.ok ? /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Notice, { tone: "success", children: t("connected") }) : /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Failure, { answer: result }),
      /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Figures, { answer: result })
    ] }),
    backend === "dsh" && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(SettingRow, { wide: true, label: t("route"), children: () => /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(RouteSelect, { label: t("route"), value: spec, onChange: isDefault ? choose : setRoute }) }),
    isDefault && backend !== "dsh" && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(
      SettingText,
      {
        name: "consult.model",
        label: t("model"),
        placeholder: /:([^@]+)/.exec(spec)?.[1] ?? t("modelDefault")
      }
    ),
    isDefault && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(
      SettingText,
      {
        name: "consult.fallback",
        label: t("fallback"),
        hint: t("fallbackHint"),
        placeholder: t("none")
      }
    )
  ] });
}

// src/client/features/consult/settings/roles.tsx
var import_react14 = require("react");
var import_jsx_runtime12 = require("react/jsx-runtime");
var KINDS = ["general", "advisor", "reviewer", "designer"];
var EFFORTS = ["low", "medium", "high", "xhigh", "max"];
var UNSET = {
  output: null,
  label: null,
  description: null,
  prompt: null,
  agent: null,
  model: null,
  fallback: null,
  effort: null,
  enabled: null
};
function useEfforts() {
  const t = useText(text5);
  return [
    { value: "", label: t("inherit") },
    ...EFFORTS.map((value) => ({ value, label: t(`effort.${value}`) }))
  ];
}
function Roles() {
  const t = useText(text5);
  const { roles, label, about } = useWords();
  const [editing, setEditing] = (0, import_react14.useState)();
  return /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)(SettingGroup, { title: t("roles"), children: [
    roles.map((role) => /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { className: "dshx-row dshx-consult-backend", children: [
      /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { className: "dshx-grow", children: [
        label(role.name),
        " ",
        /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("code", { className: "dshx-code dshx-muted", children: role.settings.agent }),
        /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("small", { children: about(role) })
      ] }),
      !role.enabled && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Badge, { children: t("disabled") }),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Button, { "aria-label": t("editRole", { name: label(role.name) }), onClick: () => setEditing({ role }), children: t("edit") })
    ] }, role.name)),
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Button, { onClick: () => setEditing({}), children: t("addRole") }),
    editing && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Editor, { role: editing.role, onClose: () => setEditing(void 0) })
  ] });
}
function Editor({ role, onClose }) {
  const t = useText(text5);
  const words = useWords();
  const efforts = useEfforts();
  const routes = (useRoutes()?.routes ?? []).map(({ provider, model }) => `${provider}/${model}`);
  const [name, setName] = (0, import_react14.useState)(role?.name ?? "");
  const [draft, setDraft] = (0, import_react14.useState)(role?.settings ?? UNSET);
  const [problem, setProblem] = (0, import_react14.useState)();
  const action = useAction();
  const change = (fields, next = name) => {
    setDraft({ ...draft, ...fields });
    setName(next);
    setProblem(void 0);
  };
  const bound = (field) => ({
    value: draft[field] ?? "",
    onChange: (value) => change({ [field]: value || null })
  });
  const save = (settings) => action.run(async () => {
    const edit = { old_name: role?.name ?? null, name: settings ? name : role?.name ?? name, settings };
    const found = await call("consult.edit_role", edit);
    return found ? setProblem(found) : onClose();
  });
  const output = draft.output ?? (role?.built_in ? role.output : "general");
  const names = { "": t("inherit"), ...PROGRAMS };
  const agents = [.../* @__PURE__ */ new Set([...Object.keys(names), ...routes, draft.agent ?? ""])];
  return /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Dialog, { title: role ? t("editRole", { name: words.label(role.name) }) : t("addRole"), onClose, children: /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { className: "dshx-stack", children: [
    /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { className: "dshx-consult-pairs", children: [
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Field, { label: t("name"), hint: t("nameHint"), children: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(TextInput, { value: name, disabled: role?.built_in, onChange: (next) => change({}, next) }) }),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Field, { label: t("label"), children: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(TextInput, { ...bound("label") }) }),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Field, { label: t("output"), children: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
        Select,
        {
          value: output,
          options: KINDS.map((value) => ({ value, label: words.t(`name.${value}`) })),
          onChange: (output2) => change({ output: output2 })
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Field, { label: t("agent"), children: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
        Select,
        {
          ...bound("agent"),
          options: agents.map((value) => ({ value, label: names[value] ?? value }))
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Field, { label: t("model"), children: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(TextInput, { ...bound("model"), placeholder: t("inherit") }) }),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Field, { label: t("fallback"), children: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(TextInput, { ...bound("fallback"), placeholder: t("inherit") }) }),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Field, { label: t("effort"), children: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
        Select,
        {
          value: draft.effort ?? "",
          options: efforts,
          onChange: (effort) => change({ effort: effort || null })
        }
      ) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Field, { label: t("description"), children: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(TextInput, { ...bound("description"), placeholder: words.t(`about.${output}`) }) }),
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Field, { label: t("prompt"), children: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
      TextInput,
      {
        ...bound("prompt"),
        rows: 6,
        placeholder: role?.output === output ? role.prompt : t("inherit")
      }
    ) }),
    problem && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Notice, { tone: "error", children: t(`problem.${problem.problem}`, problem) }),
    action.error && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Notice, { tone: "error", children: action.error }),
    /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
        Switch,
        {
          label: t("enabled"),
          checked: draft.enabled !== false,
          onChange: (enabled) => change({ enabled })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("span", { className: "dshx-grow" }),
      role && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Button, { variant: "danger", disabled: action.busy, onClick: () => save(null), children: t(role.built_in ? "restore" : "remove") }),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Button, { variant: "primary", disabled: action.busy, onClick: () => save(draft), children: t("saveRole") })
    ] })
  ] }) });
}

// src/client/features/consult/settings/tab.tsx
var import_jsx_runtime13 = require("react/jsx-runtime");
var MODES = ["off", "remind", "hard-remind"];
function ConsultTab() {
  const t = useText(text5);
  const words = useWords();
  const efforts = useEfforts();
  const spending = useQuery("consult.spending", null, "consult.changed").data;
  const mode = useSetting("consult.auto.mode").value;
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)("div", { className: "dshx-consult-settings", children: [
    /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)(Notice, { tone: "info", children: [
      words.t("quota"),
      " ",
      t("applies"),
      " ",
      !!spending?.count && t("spent", { count: spending.count, cost: format_exports.money(spending.cost_usd) }),
      " ",
      !!spending?.unpriced && t("unpriced", { count: spending.unpriced })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Backends, {}),
    /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Roles, {}),
    /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)(SettingGroup, { title: t("auto"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(
        SettingSelect,
        {
          name: "consult.auto.mode",
          label: t("mode"),
          hint: t(`hint.${mode}`),
          options: MODES.map((value) => ({ value, label: t(`mode.${value}`) }))
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Ticks, {}),
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Limit, { name: "auto.cap_per_role", label: t("cap"), refusal: t("badCount", { max: 50 }) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)(SettingGroup, { title: t("limits"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(SettingSelect, { name: "consult.effort", label: t("effort"), options: efforts }),
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Limit, { name: "timeout", label: t("timeout"), refusal: t("badTime") }),
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Limit, { name: "max_turns", label: t("maxTurns"), refusal: t("badCount", { max: 1e3 }) }),
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Limit, { name: "max_cost_usd", label: t("maxCost"), hint: t("maxCostHint"), refusal: t("badAmount") }),
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Limit, { name: "max_panel_roles", label: t("maxPanel"), refusal: t("badCount", { max: 32 }) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Reset, {})
  ] });
}
function Limit({ name, refusal, ...row }) {
  const setting = useSetting(`consult.${name}`);
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(SettingRow, { ...row, error: setting.error && refusal, children: (described) => /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(
    TextInput,
    {
      ...described,
      value: setting.value,
      placeholder: String(setting.default),
      onChange: setting.type
    }
  ) });
}
function Ticks() {
  const t = useText(text5);
  const { roles, label } = useWords();
  const ticks = useSetting("consult.auto.roles");
  const tick = (name, on) => ticks.set([...ticks.value.filter((other) => other !== name), ...on ? [name] : []]);
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(SettingRow, { wide: true, label: t("ticked"), children: () => /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("div", { className: "dshx-row dshx-grow dshx-consult-ticks", children: roles.filter((role) => role.enabled).map(({ name }) => /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(
    Checkbox,
    {
      label: label(name),
      checked: ticks.value.includes(name),
      onChange: (on) => tick(name, on)
    },
    name
  )) }) });
}
function Reset() {
  const t = useText(text5);
  const [asking, setAsking] = (0, import_react15.useState)(false);
  const action = useAction();
  const reset = () => action.run(async () => {
    await call("settings.save", { edits: { consult: { json: null } } });
    setAsking(false);
  });
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)("div", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Button, { variant: "danger", onClick: () => setAsking(true), children: t("reset") }),
    asking && /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Dialog, { title: t("reset"), onClose: () => setAsking(false), children: /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("span", { className: "dshx-grow", children: action.error ?? t("resetWarning") }),
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Button, { variant: "danger", disabled: action.busy, onClick: reset, children: t("confirmReset") })
    ] }) })
  ] });
}

// src/client/features/consult/status.tsx
var import_react16 = require("react");
var import_jsx_runtime14 = require("react/jsx-runtime");
var TONES = {
  queued: "neutral",
  running: "info",
  fallback: "warn",
  succeeded: "success",
  failed: "error",
  aborted: "neutral"
};
var isLive = (call2) => call2.duration_ms === null;
function useClock(ticking) {
  const [now, setNow] = (0, import_react16.useState)(Date.now);
  (0, import_react16.useEffect)(() => {
    const timer = ticking ? setInterval(() => setNow(Date.now()), 1e3) : void 0;
    return () => clearInterval(timer);
  }, [ticking]);
  return now;
}
function StatusBar({ sessionId: session }) {
  const { t, label } = useWords();
  const calls = useQuery("consult.calls", { session }, "consult.changed", (of) => of.session === session).data ?? [];
  const live = calls.filter(isLive);
  const now = useClock(live.length > 0);
  const [open, setOpen] = (0, import_react16.useState)(false);
  const [hiddenAt, setHiddenAt] = (0, import_react16.useState)();
  const newest = calls[0];
  if (!newest || hiddenAt === newest.id && !live.length) return null;
  const shown = open ? calls : live.length ? live : [newest];
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("section", { className: "dshx dshx-dock dshx-consult-bar", "aria-label": t("calls"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("ul", { "aria-live": "polite", children: shown.map((call2) => /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("li", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("div", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Badge, { tone: TONES[call2.stage], children: t(`stage.${call2.stage}`) }),
        /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("strong", { children: label(call2.role) }),
        /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("span", { className: "dshx-grow dshx-clip", title: call2.question, children: open ? call2.question : call2.answer ?? call2.question }),
        /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("small", { className: "dshx-clip", "aria-live": "off", children: [
          call2.agent,
          " · ",
          format_exports.duration(call2.duration_ms ?? Math.max(0, now - call2.started_ms)),
          call2.cost_usd !== null && ` · ${format_exports.money(call2.cost_usd)}`
        ] })
      ] }),
      open && call2.answer && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("p", { children: call2.answer })
    ] }, call2.id)) }),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)(Button, { variant: "ghost", "aria-expanded": open, "aria-label": t("calls"), onClick: () => setOpen(!open), children: [
      calls.length,
      " ",
      open ? "▾" : "▴"
    ] }),
    !live.length && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Button, { variant: "ghost", "aria-label": t("dismiss"), onClick: () => setHiddenAt(newest.id), children: "✕" })
  ] });
}

// src/client/features/consult/style.css
var style_default2 = ".dshx-consult-tick {\n  display: grid;\n  grid-template-columns: 1fr auto;\n  align-items: start;\n  gap: 0 8px;\n  font-weight: 500;\n}\n.dshx-consult-tick > .dshx-badge {\n  font-weight: 400;\n}\n.dshx-consult-tick > small {\n  grid-column: 1 / -1;\n  padding-left: 21px;\n  color: var(--dshx-muted);\n  font-size: 12px;\n  font-weight: 400;\n}\n\n.dshx-consult-bar {\n  display: flex;\n  align-items: flex-start;\n  padding: 2px 4px 2px 10px;\n  border: 1px solid var(--dshx-border);\n  border-radius: 12px;\n  background: var(--dshx-surface);\n}\n.dshx-consult-bar > ul {\n  flex: 1;\n  min-width: 0;\n  max-height: 240px;\n  margin: 0;\n  padding: 0;\n  overflow: auto;\n  list-style: none;\n}\n.dshx-consult-bar li > div {\n  display: flex;\n  align-items: center;\n  gap: 8px;\n  min-height: 28px;\n  white-space: nowrap;\n}\n.dshx-consult-bar small {\n  max-width: 45%;\n  color: var(--dshx-muted);\n  font-size: 12px;\n}\n.dshx-consult-bar p {\n  margin: 0 0 6px;\n  color: var(--dshx-muted);\n  overflow-wrap: anywhere;\n}\n\n.dshx-consult-card {\n  border: 1px solid var(--dshx-border);\n  border-radius: 12px;\n  background: var(--dshx-surface);\n  overflow-wrap: anywhere;\n}\n.dshx-consult-card > header {\n  display: flex;\n  gap: 8px;\n  padding: 8px 14px;\n  color: var(--dshx-muted);\n}\n.dshx-consult-card > article {\n  display: flex;\n  flex-direction: column;\n  gap: 8px;\n  padding: 10px 14px;\n  border-top: 1px solid var(--dshx-border);\n}\n.dshx-consult-card > footer {\n  padding: 6px 14px;\n  border-top: 1px solid var(--dshx-border);\n  color: var(--dshx-muted);\n  font-size: 12px;\n}\n.dshx-consult-card :is(p, dl, dd, ul) {\n  margin: 0;\n  white-space: pre-wrap;\n}\n.dshx-consult-card ul {\n  padding-left: 16px;\n}\n.dshx-consult-card li:has(dl) {\n  margin-bottom: 6px;\n}\n.dshx-consult-card dl {\n  display: grid;\n  grid-template-columns: fit-content(30%) 1fr;\n  gap: 2px 12px;\n}\n.dshx-consult-card dl > div {\n  display: contents;\n}\n.dshx-consult-card :is(dt, summary) {\n  color: var(--dshx-muted);\n  overflow-wrap: normal;\n}\n.dshx-consult-card summary {\n  cursor: pointer;\n}\n.dshx-consult-finding {\n  display: flex;\n  flex-direction: column;\n  gap: 4px;\n  padding-left: 10px;\n  border-left: 2px solid var(--dshx-border);\n}\n.dshx-consult-figures {\n  color: var(--dshx-muted);\n  font-size: 12px;\n  line-height: 18px;\n  overflow-wrap: anywhere;\n}\n\n.dshx-consult-settings {\n  display: flex;\n  flex-direction: column;\n  gap: 20px;\n}\n.dshx-consult-settings > .dshx-setting-group + .dshx-setting-group {\n  margin-top: 0;\n}\n.dshx-consult-backend {\n  padding: 8px 0;\n}\n.dshx-consult-test {\n  display: flex;\n  flex-direction: column;\n  gap: 4px;\n}\n.dshx-consult-pairs {\n  display: grid;\n  grid-template-columns: repeat(auto-fit, minmax(240px, 1fr));\n  gap: 12px;\n}\n.dshx-consult-ticks {\n  gap: 8px 20px;\n}\n";

// src/client/features/consult/toggle.tsx
var import_jsx_runtime15 = require("react/jsx-runtime");
function Toggle({ sessionId: session, useSessions }) {
  const { t, label, about } = useWords();
  const isChild = useSessions((list) => list.byId[session]?.origin === "subagent");
  const query = useQuery("consult.overview", { session }, "consult.changed", (of) => of.session === session);
  usePush("settings.changed", query.reload);
  const action = useAction();
  const overview = query.data;
  const error = action.error ?? query.error;
  if (isChild || !(overview || error)) return null;
  const isOff = overview?.mode === "off";
  const ticked = isOff ? 0 : overview?.roles.filter((usage) => usage.ticked).length ?? 0;
  return /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(
    Popover,
    {
      label: t("title"),
      trigger: ticked ? `${t("title")} · ${ticked}` : void 0,
      active: ticked > 0,
      children: /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("div", { className: "dshx-stack", children: [
        isOff ? /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Notice, { children: t("modeOffHint") }) : /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("span", { className: "dshx-muted", children: t("tickHint") }),
        overview?.roles.map(({ role, ticked: ticked2, calls, cost_usd }) => /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("div", { className: "dshx-consult-tick", children: [
          /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(
            Checkbox,
            {
              label: label(role.name),
              checked: ticked2,
              onChange: (ticked3) => action.run(() => call("consult.tick", { session, role: role.name, ticked: ticked3 }))
            }
          ),
          /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)(Badge, { tone: overview.cap !== null && calls >= overview.cap ? "warn" : "neutral", children: [
            t(overview.cap === null ? "usedFreely" : "used", { calls, cap: overview.cap }),
            cost_usd !== null && ` · ${format_exports.money(cost_usd)}`
          ] }),
          /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("small", { children: about(role) })
        ] }, role.name)),
        !!overview?.missed && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Notice, { tone: "warn", children: t("missed", { count: overview.missed }) }),
        error && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Notice, { tone: "error", children: error }),
        /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("small", { className: "dshx-muted", children: t("quota") })
      ] })
    }
  );
}

// src/client/features/consult/index.tsx
var consult_default = defineFeature({
  name: "consult",
  css: style_default2,
  setup(ui) {
    ui.slot("conversation.input.left", { id: "dshx-consult", order: 50 }, Toggle);
    ui.slot("conversation.input.dock", { id: "dshx-consult", order: 50 }, StatusBar);
    ui.resultNode("dshx-consult", (meta) => meta.dshxConsult, Card);
    addSettingsTab({ id: "consult", order: 20, label: () => translate(text4)("title"), Content: ConsultTab });
  }
});

// src/client/features/index.ts
var features = [basics_default, settings_default, consult_default];

// src/client/frame/style.css
var style_default3 = '/* DSH defines its tokens on body, and flips them there for the dark theme. */\nbody {\n  --dshx-text: var(--dsw-alias-label-primary);\n  --dshx-muted: var(--dsw-alias-label-secondary);\n  --dshx-faint: var(--dsw-alias-label-tertiary);\n  --dshx-surface: var(--dsw-alias-bg-layer-1);\n  --dshx-raised: var(--dsw-alias-bg-layer-2);\n  --dshx-fill: var(--dsw-alias-interactive-bg-hover);\n  --dshx-border: var(--dsw-alias-border-l2);\n  --dshx-accent: var(--dsw-alias-state-business-primary);\n  --dshx-success: color-mix(in srgb, var(--dsw-alias-state-success-primary) 72%, var(--dshx-text));\n  --dshx-warn: color-mix(in srgb, var(--dsw-alias-state-warn-primary) 72%, var(--dshx-text));\n  --dshx-error: var(--dsw-alias-state-error-primary);\n  --dshx-shadow: 0 8px 32px rgb(0 0 0 / 16%);\n}\n\n.dshx {\n  color: var(--dshx-text);\n  font-size: 13px;\n  line-height: 20px;\n  text-align: start;\n}\n.dshx,\n.dshx *,\n.dshx-dock {\n  box-sizing: border-box;\n}\n.dshx :focus-visible,\n[class^="dshx-"]:focus-visible {\n  outline: 2px solid var(--dshx-accent);\n  outline-offset: 1px;\n}\n\n.dshx-row {\n  display: flex;\n  flex-wrap: wrap;\n  align-items: center;\n  gap: 8px;\n}\n.dshx-stack {\n  display: flex;\n  flex-direction: column;\n  gap: 12px;\n  min-width: 0;\n}\n.dshx-grow {\n  flex: 1;\n  min-width: 0;\n}\n.dshx-muted {\n  color: var(--dshx-muted);\n}\n.dshx-clip {\n  min-width: 0;\n  overflow: hidden;\n  text-overflow: ellipsis;\n  white-space: nowrap;\n}\n/* Lines an entry of the input dock up with the composer. */\n.dshx-dock {\n  width: 100%;\n  max-width: var(--dsh-chat-content-width, 748px);\n  margin: 0 auto;\n}\n\n.dshx-button,\n.dshx-trigger {\n  display: inline-flex;\n  align-items: center;\n  justify-content: center;\n  gap: 6px;\n  box-sizing: border-box;\n  min-height: 28px;\n  padding: 0 12px;\n  border: 1px solid transparent;\n  border-radius: 14px;\n  background: none;\n  color: var(--dshx-text);\n  font: inherit;\n  font-size: 13px;\n  text-decoration: none;\n  white-space: nowrap;\n  cursor: pointer;\n}\n.dshx-trigger {\n  padding: 0 8px;\n  color: var(--dshx-muted);\n  font-weight: 500;\n}\n.dshx-trigger[data-active] {\n  color: var(--dshx-accent);\n}\n.dshx-button[data-variant="outline"] {\n  border-color: var(--dshx-border);\n}\n.dshx-button[data-variant="ghost"] {\n  padding: 0 8px;\n  color: var(--dshx-muted);\n}\n.dshx-button[data-variant="danger"] {\n  border-color: var(--dshx-border);\n  color: var(--dshx-error);\n}\n.dshx-button:hover,\n.dshx-trigger:hover {\n  background: var(--dshx-fill);\n}\n.dshx-button[data-variant="primary"] {\n  background: var(--dsw-alias-button-primary-fill);\n  color: var(--dsw-alias-label-primary-foreground);\n}\n.dshx-button[data-variant="primary"]:hover {\n  background: var(--dsw-alias-button-primary-hover);\n}\n[class^="dshx-"]:disabled {\n  opacity: 0.45;\n  cursor: not-allowed;\n}\n\n.dshx-switch {\n  display: inline-flex;\n  align-items: center;\n  gap: 8px;\n  padding: 0;\n  border: 0;\n  background: none;\n  color: inherit;\n  font: inherit;\n  text-align: start;\n  cursor: pointer;\n}\n.dshx-switch-track {\n  flex: none;\n  box-sizing: border-box;\n  width: 32px;\n  height: 18px;\n  padding: 2px;\n  border-radius: 9px;\n  background: var(--dsw-alias-border-l4);\n}\n.dshx-switch-track::after {\n  content: "";\n  display: block;\n  width: 14px;\n  height: 14px;\n  border-radius: 50%;\n  background: #fff;\n  transition: translate 0.12s;\n}\n.dshx-switch[aria-checked="true"] .dshx-switch-track {\n  background: var(--dshx-accent);\n}\n.dshx-switch[aria-checked="true"] .dshx-switch-track::after {\n  translate: 14px;\n}\n\n.dshx-checkbox {\n  display: flex;\n  align-items: flex-start;\n  gap: 8px;\n  cursor: pointer;\n}\n.dshx-checkbox input {\n  flex: none;\n  margin: 3px 0 0;\n  accent-color: var(--dshx-accent);\n}\n\n.dshx-input {\n  box-sizing: border-box;\n  width: 100%;\n  min-width: 0;\n  min-height: 32px;\n  padding: 5px 10px;\n  border: 1px solid var(--dshx-border);\n  border-radius: 8px;\n  background: var(--dshx-surface);\n  color: var(--dshx-text);\n  font: inherit;\n  resize: vertical;\n}\n.dshx-input::placeholder {\n  color: var(--dshx-faint);\n}\n.dshx-code,\n.dshx-pre {\n  font-family: var(--ds-font-family-code);\n  font-size: 12px;\n}\n.dshx-pre {\n  max-height: 240px;\n  margin: 0;\n  padding: 8px;\n  overflow: auto;\n  border-radius: 8px;\n  background: var(--dshx-fill);\n  line-height: 18px;\n  white-space: pre-wrap;\n  overflow-wrap: anywhere;\n}\n.dshx-route {\n  display: flex;\n  flex: 1;\n  gap: 6px;\n  min-width: 0;\n}\n.dshx-route > :nth-child(2) {\n  flex: 0 0 128px;\n}\n\n.dshx-field,\n.dshx-field > label {\n  display: flex;\n  flex-direction: column;\n  gap: 4px;\n  min-width: 0;\n}\n.dshx-field > label > span {\n  font-weight: 500;\n}\n.dshx-field > small {\n  color: var(--dshx-muted);\n  font-size: 12px;\n  line-height: 18px;\n}\n.dshx-field > small[role="alert"] {\n  color: var(--dshx-error);\n}\n\n[class^="dshx-"][data-tone] {\n  --dshx-tone: var(--dshx-muted);\n}\n[class^="dshx-"][data-tone="info"] {\n  --dshx-tone: var(--dshx-accent);\n}\n[class^="dshx-"][data-tone="success"] {\n  --dshx-tone: var(--dshx-success);\n}\n[class^="dshx-"][data-tone="warn"] {\n  --dshx-tone: var(--dshx-warn);\n}\n[class^="dshx-"][data-tone="error"] {\n  --dshx-tone: var(--dshx-error);\n}\n.dshx-badge {\n  flex: none;\n  padding: 0 7px;\n  border-radius: 10px;\n  background: color-mix(in srgb, var(--dshx-tone) 12%, transparent);\n  color: var(--dshx-tone);\n  font-size: 12px;\n  line-height: 20px;\n  white-space: nowrap;\n}\n.dshx-notice {\n  display: flex;\n  align-items: center;\n  gap: 8px;\n  padding: 6px 10px;\n  border-radius: 10px;\n  background: color-mix(in srgb, var(--dshx-tone) 11%, var(--dsw-alias-bg-base));\n  color: var(--dshx-text);\n  font-size: 13px;\n  line-height: 20px;\n}\n.dshx-notice > :first-child {\n  flex: 1;\n  min-width: 0;\n  white-space: pre-wrap;\n  overflow-wrap: anywhere;\n}\n\n.dshx-tabs {\n  display: flex;\n  gap: 24px;\n  margin-bottom: 16px;\n  border-bottom: 1px solid var(--dshx-border);\n}\n.dshx-tabs > button {\n  margin-bottom: -1px;\n  padding: 8px 0;\n  border: 0;\n  border-bottom: 2px solid transparent;\n  background: none;\n  color: var(--dshx-muted);\n  font: inherit;\n  font-weight: 500;\n  cursor: pointer;\n}\n.dshx-tabs > [aria-selected="true"] {\n  border-color: var(--dshx-accent);\n  color: var(--dshx-accent);\n}\n\n.dshx-popover,\n.dshx-dialog {\n  border: 1px solid var(--dshx-border);\n  border-radius: 16px;\n  background: var(--dshx-raised);\n  box-shadow: var(--dshx-shadow);\n  white-space: normal;\n  cursor: auto;\n}\n.dshx-popover {\n  right: auto;\n  margin: 0;\n  padding: 14px;\n  overflow: auto;\n}\n.dshx-popover:not(:popover-open) {\n  display: none;\n}\n.dshx-dialog {\n  width: min(720px, 94vw);\n  max-width: none;\n  max-height: 90vh;\n  margin: auto;\n  padding: 0;\n}\n.dshx-dialog[open] {\n  display: flex;\n  flex-direction: column;\n}\n.dshx-dialog[data-wide] {\n  width: 96vw;\n  height: 90vh;\n}\n.dshx-dialog::backdrop {\n  background: rgb(0 0 0 / 40%);\n}\n.dshx-dialog > header {\n  display: flex;\n  align-items: center;\n  gap: 8px;\n  padding: 12px 16px;\n  border-bottom: 1px solid var(--dshx-border);\n}\n.dshx-dialog > header > h2 {\n  flex: 1;\n  margin: 0;\n  overflow: hidden;\n  font-size: 15px;\n  font-weight: 500;\n  text-overflow: ellipsis;\n  white-space: nowrap;\n}\n.dshx-dialog-body {\n  flex: 1;\n  min-height: 0;\n  padding: 16px;\n  overflow: auto;\n}\n\n.dshx-markdown {\n  min-width: 0;\n  overflow-wrap: anywhere;\n}\n.dshx-markdown > div,\n.dshx-markdown :is(p, li, td, th) {\n  font-size: 13px;\n  line-height: 20px;\n}\n';

// src/client/index.tsx
var inject = ["slots", "locale"];
function apply(ctx) {
  mount(ctx, {
    name: "frame",
    css: style_default3,
    setup() {
      ctx.effect(() => followLocale(ctx));
      ctx.effect(connect);
      followSessions(ctx);
    }
  });
  for (const feature of features) mount(ctx, feature);
}
return module.exports}})
