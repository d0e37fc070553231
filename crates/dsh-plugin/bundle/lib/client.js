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
var featureText = (name, words) => words(`feature.${name}`);
function failureText(feature, words = english) {
  return words("featureFailed", { feature: featureText(feature, words) });
}
function limitText({ ability, cause, features: features2 }, words = english) {
  const names = features2.map((name) => featureText(name, words));
  return words(names.length > 0 ? "limitTurnsOff" : "limit", {
    ability: words(`can.${ability}`),
    cause,
    features: names.join(words("separator"))
  });
}
function fill(text19, values = {}) {
  return text19.replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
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
function downloadUrl(method, params) {
  const request = JSON.stringify({ method, params, language: language.value });
  return `api/dshx/file?${new URLSearchParams({ call: request })}`;
}
function onPush(topic, listener) {
  const receive = (event) => listener(event.detail);
  pushes.addEventListener(topic, receive);
  return () => pushes.removeEventListener(topic, receive);
}
function socketUrl() {
  const { __DSH_TRANSPORT__: transport } = globalThis;
  return new URL("api/dshx/events", transport?.streamBaseUrl || document.baseURI).href.replace(/^http/, "ws");
}
async function pollStatus(isWanted) {
  const response = await fetch("api/dshx/status");
  const polled = response.ok && await response.json();
  if (polled && isWanted()) status.set(polled);
}
function connect() {
  let socket;
  let retry;
  const open = () => {
    socket = new WebSocket(socketUrl());
    socket.onmessage = ({ data }) => {
      const { topic, value } = JSON.parse(data);
      if (topic === "status") status.set(value);
      else pushes.dispatchEvent(new CustomEvent(topic, { detail: value }));
    };
    socket.onclose = () => {
      retry = setTimeout(open, RECONNECT_MS);
      pollStatus(() => socket.readyState !== WebSocket.OPEN).catch(() => {
      });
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
var import_react5 = require("react");

// src/client/frame/arming.ts
var import_react4 = require("react");
var UNARMED_MS = 700;
var TAP_SLOP_PX = 24;
var lastMove;
var lastPress;
function followPointer() {
  const listening = new AbortController();
  const options = { capture: true, passive: true, signal: listening.signal };
  addEventListener("pointermove", (event) => lastMove = event, options);
  addEventListener("pointerdown", (event) => lastPress = event, options);
  return () => listening.abort();
}
function hasSlidUnder({ clientX, clientY, pointerType, timeStamp }) {
  const distance = (to) => to ? Math.hypot(to.clientX - clientX, to.clientY - clientY) : Infinity;
  const isAfterPress = timeStamp - (lastPress?.timeStamp ?? -Infinity) < UNARMED_MS;
  return pointerType === "mouse" && distance(lastMove) === 0 || isAfterPress && distance(lastPress) < TAP_SLOP_PX;
}
function useArming(meaning, onClick) {
  const [isShownArmed, setShownArmed] = (0, import_react4.useState)(false);
  const timer = (0, import_react4.useRef)();
  const disarm = () => {
    clearTimeout(timer.current);
    setShownArmed(false);
    timer.current = setTimeout(() => {
      timer.current = void 0;
      setShownArmed(true);
    }, UNARMED_MS);
  };
  (0, import_react4.useLayoutEffect)(() => {
    disarm();
    return () => clearTimeout(timer.current);
  }, [meaning]);
  return {
    "aria-disabled": !isShownArmed || void 0,
    onPointerEnter: (event) => hasSlidUnder(event) && disarm(),
    onClick(event) {
      const isByPointer = event.detail > 0;
      const isEarly = isByPointer && timer.current !== void 0;
      if (isEarly) disarm();
      if (isEarly || event.detail > 1) event.preventDefault();
      else onClick?.(event);
    }
  };
}

// src/client/frame/controls.tsx
var import_jsx_runtime = require("react/jsx-runtime");
function Button({ variant = "outline", guarded: guarded2, className = "", ...rest }) {
  const props = { className: `dshx-button ${className}`, "data-variant": variant, ...rest };
  return guarded2 || variant === "danger" ? /* @__PURE__ */ (0, import_jsx_runtime.jsx)(GuardedButton, { ...props }) : /* @__PURE__ */ (0, import_jsx_runtime.jsx)("button", { type: "button", ...props });
}
function GuardedButton({ onClick, ...rest }) {
  return /* @__PURE__ */ (0, import_jsx_runtime.jsx)("button", { type: "button", ...rest, ...useArming(`${rest.children} ${rest.disabled}`, onClick) });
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
  const Element2 = rest.rows ? "textarea" : "input";
  return /* @__PURE__ */ (0, import_jsx_runtime.jsx)(
    Element2,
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
function Problem({ tone = "error", children }) {
  const [first, ...rest] = children.split("\n");
  return /* @__PURE__ */ (0, import_jsx_runtime.jsxs)(Notice, { tone, children: [
    first,
    rest.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime.jsx)("pre", { className: "dshx-pre dshx-quote", children: rest.join("\n").trimEnd() })
  ] });
}
function Tabs({ label, tabs: tabs2, value, onChange, children }) {
  const prefix = (0, import_react5.useId)();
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

// src/client/frame/diff.tsx
var import_jsx_runtime2 = require("react/jsx-runtime");
function DiffTable({ path, lines }) {
  return /* @__PURE__ */ (0, import_jsx_runtime2.jsxs)("table", { className: "dshx-diff dshx-code", children: [
    /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("caption", { children: path }),
    /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("tbody", { children: lines.map((line, index) => (
      // biome-ignore lint/suspicious/noArrayIndexKey: lines have no id, and are never reordered
      /* @__PURE__ */ (0, import_jsx_runtime2.jsxs)("tr", { "data-kind": line.kind, children: [
        /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("td", { children: line.old }),
        /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("td", { children: line.new }),
        /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("td", { children: line.text })
      ] }, index)
    )) })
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
var import_jsx_runtime3 = require("react/jsx-runtime");
var defineFeature = (feature) => feature;
function guarded(name, work) {
  try {
    work();
  } catch (error) {
    console.error(`dshx: ${name} did not load`, error);
  }
}
function Failed() {
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Notice, { tone: "error", children: useText(text)("failed") });
}
function mount(ctx, { name, css, setup }) {
  const ui = {
    ctx,
    slot(slot, options, Content2) {
      const Entry = (props) => /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Boundary, { fallback: /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Failed, {}), children: /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Content2, { ...props }) });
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
    rowNode(kind, selector, component) {
      ui.slot("conversation.chat.node", { key: kind }, component);
      ctx.inject(
        ["uiConversation"],
        (scope2) => guarded(kind, () => scope2.effect(() => hangNodeAnew(scope2, kind, selector)))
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
    ctx.inject(
      ["uiConversation"],
      (scope2) => guarded(kind, () => scope2.effect(() => hangNode(scope2, kind, select)))
    );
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
  return ctx.uiConversation.events.register({
    kind,
    target: "chat",
    match: (row) => select(row) === void 0 ? null : { id: row.data.id ?? String(row.seq), role: "start" },
    start: (_, { event }) => ({ seq: event.seq + 0.5, data: select(event) }),
    update: ({ state }) => state,
    buildViewNode: ({ key, id, state, start }) => ({
      key,
      id,
      kind,
      target: "chat",
      data: state.data,
      anchorSeq: state.seq,
      location: start.location,
      visibility: "visible",
      // Without it the node is folded away when the turn ends.
      groupTree: "turn"
    })
  });
}
function hangNodeAnew(ctx, kind, selector) {
  let remove = hangNode(ctx, kind, selector.value);
  const unsubscribe = selector.subscribe(
    () => guarded(kind, () => {
      remove();
      remove = hangNode(ctx, kind, selector.value);
    })
  );
  return () => {
    unsubscribe();
    remove();
  };
}

// src/client/frame/format.ts
var format_exports = {};
__export(format_exports, {
  UNKNOWN: () => UNKNOWN,
  duration: () => duration,
  money: () => money,
  percent: () => percent,
  tokens: () => tokens
});
var UNKNOWN = "–";
function known(write) {
  return (value) => value === null || value === void 0 ? UNKNOWN : write(value);
}
var duration = known((ms) => {
  if (ms < 1e3) return `${Math.round(ms)}ms`;
  if (ms < 59950) return `${(ms / 1e3).toFixed(1)}s`;
  const seconds = Math.round(ms / 1e3);
  const [large, small, units] = seconds < 3600 ? [seconds / 60, seconds % 60, "ms"] : [seconds / 3600, seconds / 60 % 60, "hm"];
  return `${Math.floor(large)}${units[0]} ${String(Math.floor(small)).padStart(2, "0")}${units[1]}`;
});
var tokens = known((count) => {
  if (count < 1e3) return String(count);
  if (count < 999950) return `${(count / 1e3).toFixed(1)}k`;
  return count < 999995e3 ? `${(count / 1e6).toFixed(2)}M` : `${(count / 1e9).toFixed(2)}B`;
});
var money = known((usd) => {
  if (usd === 0 || usd >= 1) return `$${usd.toFixed(2)}`;
  return `$${usd.toFixed(usd < 1e-3 ? 6 : 4)}`;
});
var percent = known((fraction) => `${Math.round(fraction * 100)}%`);

// src/client/frame/hooks.ts
var import_react6 = require("react");
function useStatus() {
  return useCell(status);
}
function usePush(topic, listener) {
  const latest = (0, import_react6.useRef)(listener);
  latest.current = listener;
  (0, import_react6.useEffect)(() => topic && onPush(topic, (value) => latest.current(value)), [topic]);
}
function useQuery(method, params, topic, concerns = () => true) {
  const request = params === void 0 ? void 0 : JSON.stringify([method, params]);
  const [answer, setAnswer] = (0, import_react6.useState)();
  const ask = (0, import_react6.useRef)(() => {
  });
  const connection = useStatus();
  const language2 = useLanguage();
  (0, import_react6.useEffect)(() => {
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
  const reload = (0, import_react6.useCallback)(() => ask.current(), []);
  usePush(topic, (value) => concerns(value) && reload());
  const own = answer?.request === request ? answer : void 0;
  return { data: own?.data, error: own?.error, reload };
}
function useAction() {
  const [state, setState] = (0, import_react6.useState)({ busy: false, error: void 0 });
  const run = (0, import_react6.useCallback)(async (work) => {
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
var import_react7 = require("react");
var import_jsx_runtime4 = require("react/jsx-runtime");
function Markdown({ text: text19 }) {
  const t = useText(text);
  const labels2 = (0, import_react7.useMemo)(
    () => ({ code: { copyLabel: t("copy"), copiedLabel: t("copied") }, footnotes: t("footnotes") }),
    [t]
  );
  return /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("div", { className: "dshx-markdown", children: /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(Boundary, { fallback: /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("pre", { className: "dshx-pre", children: text19 }), children: /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(import_dsh_client_ui_primitives.MarkdownText, { text: text19, labels: labels2 }) }) });
}

// src/client/frame/overlays.tsx
var import_react8 = require("react");
var import_jsx_runtime5 = require("react/jsx-runtime");
var MARGIN = 8;
var stop = (event) => event.stopPropagation();
var contained = { onKeyDown: stop, onMouseDown: stop, onPointerDown: stop, onClick: stop, onPaste: stop };
function place(panel2, button, width) {
  const above = button.top > innerHeight - button.bottom;
  const left = button.left + button.width / 2 - width / 2;
  Object.assign(panel2.style, {
    width: `${Math.min(width, innerWidth - 2 * MARGIN)}px`,
    left: `${Math.max(MARGIN, Math.min(left, innerWidth - width - MARGIN))}px`,
    top: above ? "auto" : `${button.bottom + MARGIN}px`,
    bottom: above ? `${innerHeight - button.top + MARGIN}px` : "auto",
    maxHeight: `${(above ? button.top : innerHeight - button.bottom) - 2 * MARGIN}px`
  });
}
function Popover({ label, trigger, active, width = 360, children }) {
  const id = (0, import_react8.useId)();
  const button = (0, import_react8.useRef)(null);
  const panel2 = (0, import_react8.useRef)(null);
  const [open, setOpen] = (0, import_react8.useState)(false);
  (0, import_react8.useEffect)(() => {
    const element = panel2.current;
    if (!element) return;
    element.popover = "auto";
    button.current?.setAttribute("popovertarget", id);
    const toggle = (event) => setOpen(event.newState === "open");
    element.addEventListener("beforetoggle", toggle);
    return () => element.removeEventListener("beforetoggle", toggle);
  }, [id]);
  (0, import_react8.useEffect)(() => {
    const element = panel2.current;
    const follow = () => element && button.current && place(element, button.current.getBoundingClientRect(), width);
    element?.addEventListener("beforetoggle", follow);
    if (open) addEventListener("resize", follow);
    return () => {
      element?.removeEventListener("beforetoggle", follow);
      removeEventListener("resize", follow);
    };
  }, [open, width]);
  return /* @__PURE__ */ (0, import_jsx_runtime5.jsxs)(import_jsx_runtime5.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(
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
    /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("div", { ref: panel2, id, className: "dshx dshx-popover", role: "dialog", "aria-label": label, ...contained, children: open && children })
  ] });
}
function Dialog({ title, wide, actions, onClose, children }) {
  const t = useText(text);
  const dialog = (0, import_react8.useRef)(null);
  (0, import_react8.useEffect)(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector("[data-autofocus]")?.focus();
  }, []);
  return /* @__PURE__ */ (0, import_jsx_runtime5.jsxs)(
    "dialog",
    {
      ref: dialog,
      className: "dshx dshx-dialog",
      "data-wide": wide || void 0,
      "aria-label": title,
      onClose: (event) => event.target === dialog.current && onClose(),
      ...contained,
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime5.jsxs)("header", { children: [
          /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("h2", { children: title }),
          actions && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("div", { className: "dshx-row", children: actions }),
          /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(Button, { variant: "ghost", "aria-label": t("close"), onClick: () => dialog.current?.close(), children: "✕" })
        ] }),
        /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("div", { className: "dshx-dialog-body", children })
      ]
    }
  );
}

// src/client/frame/routes.tsx
var import_jsx_runtime6 = require("react/jsx-runtime");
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
  return /* @__PURE__ */ (0, import_jsx_runtime6.jsxs)("div", { className: "dshx-route", children: [
    /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(Select, { "aria-label": label, value: route, options, disabled, onChange }),
    efforts.length > 1 && /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(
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
  ctx.inject(["sidebarRight"], (scope2) => {
    sidebar = scope2.sidebarRight;
  });
}
function openChild(parent, child) {
  const query = new URLSearchParams({ parent, mode: "one-shot" });
  sidebar?.openResource(`dsh-resource://subagentchat/session/${encodeURIComponent(child)}?${query}`, {
    kind: "subagentchat"
  });
}

// src/client/features/settings/page.tsx
var import_react10 = require("react");

// src/client/features/settings/draft.ts
var import_react9 = require("react");
var DraftContext = (0, import_react9.createContext)(void 0);
var labels = /* @__PURE__ */ new Map();
function keyOf(path) {
  return path.map((part) => /^[\w-]+$/.test(part) ? part : JSON.stringify(part)).join(".");
}
function lookUp(tree, path) {
  const member = (node, name) => Object.getOwnPropertyDescriptor(node ?? {}, name)?.value;
  return path.reduce(member, tree);
}
function withValue(tree, [name, ...rest], value) {
  if (name === void 0) return value;
  const members = Object.entries({ ...tree ?? {}, [name]: withValue(lookUp(tree, [name]), rest, value) });
  return Object.fromEntries(members.filter(([, member]) => member !== void 0));
}
function valuesAfter(view, edits) {
  const outerFirst = Object.values(edits).sort((a, b) => a.path.length - b.path.length);
  return outerFirst.reduce((values, { path, edit }) => {
    const value = "text" in edit ? edit.text : edit.json ?? lookUp(view.defaults, path);
    return withValue(values, path, value);
  }, view.values);
}
function withEdit(view, edits, path, edit) {
  const isWithin = (other) => path.every((part, index) => other[index] === part);
  const others = Object.fromEntries(Object.entries(edits).filter(([, other]) => !isWithin(other.path)));
  const isNoChange = !edit || leavesAsItIs(lookUp(valuesAfter(view, others), path), edit);
  return isNoChange ? others : { ...others, [keyOf(path)]: { path, edit } };
}
function leavesAsItIs(value, edit) {
  if ("text" in edit) return edit.text === String(value ?? "");
  return edit.json === null ? value === void 0 : JSON.stringify(edit.json) === JSON.stringify(value);
}
function useDraft() {
  const draft3 = (0, import_react9.useContext)(DraftContext);
  if (!draft3) throw new Error("a setting needs the settings page around it");
  return draft3;
}
function useSettings() {
  const { view, values, refusals, edit } = useDraft();
  return (name, label) => {
    const path = typeof name === "string" ? name.split(".") : name;
    if (label) labels.set(keyOf(path), label);
    return {
      value: lookUp(values, path),
      saved: lookUp(view.values, path),
      default: lookUp(view.defaults, path),
      error: refusals[keyOf(path)],
      set: (json) => edit(path, { json }),
      type: (text19) => edit(path, { text: text19 }),
      revert: () => edit(path)
    };
  };
}
function useSetting(name, label) {
  return useSettings()(name, label);
}

// src/client/features/settings/registry.ts
var tabs = new Cell([]);
function addSettingsTab(tab) {
  const others = tabs.value.filter(({ id }) => id !== tab.id);
  tabs.set([...others, tab].sort((a, b) => a.order - b.order));
}

// src/client/features/settings/text.ts
var text2 = dictionary(
  {
    shared: "Shared with the dshx command, in {path}",
    sections: "dshx settings",
    save: "Save",
    discard: "Discard changes",
    saved: "Saved.",
    unsaved: "Not saved yet.",
    refused: "Correct {fields} to save.",
    fieldOnTab: "“{field}” ({tab})",
    fieldError: "{field}: {error}",
    separator: ", ",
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
    copyHint: "Likely secrets that runs need, one glob a line. Other ignored files are there already.",
    confinement: "What candidates and checks can reach",
    sandbox: "Sandbox",
    sandboxHint: "Switched off, what the models write runs with all your rights.",
    network: "Network",
    networkHint: "Automatic is on, unless Claude Code or Codex takes part or the base is in the past.",
    automatic: "Automatic",
    on: "On",
    off: "Off",
    allowRead: "Further paths to read",
    allowReadHint: "One full path a line. What a candidate reads may reach its model’s provider.",
    allowWrite: "Further paths to write",
    allowWriteHint: "One full path a line. Writes there are real, and all candidates share them.",
    limits: "Limits",
    timeout: "Time for each agent",
    timeoutHint: "Such as 90s, 10m or 1h.",
    checkTimeout: "Time for each check and set-up",
    checkTimeoutHint: "If empty, the agent’s time, but at most 10 minutes.",
    parallel: "Run checks at once",
    parallelHint: "Leave it off if checks share a port or a database.",
    keep: "Records to keep",
    keepHint: "Empty keeps all. Past this many rounds or trials, in all projects, the oldest are deleted with their work.",
    prices: "Prices",
    pricesHint: "US dollars per million tokens. Your prices go before the list prices that dshx ships ({list}), which are shown in grey. Without either, cost is shown as unknown.",
    listPrice: "List price",
    input: "Input",
    cached: "Cache read",
    cache_write: "Cache write",
    output: "Output",
    otherRoute: "Add a route",
    add: "Add",
    badRoute: "Write it as provider/model, such as claude/opus.",
    routeListed: "That route is in the list already.",
    removePrice: "Remove",
    clearPrice: "Clear",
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
    refused: "请先更正{fields}再保存。",
    fieldOnTab: "“{field}”（{tab}）",
    fieldError: "{field}：{error}",
    separator: "、",
    tabFailed: "此标签页出错了，请刷新页面重试。",
    comparison: "对比",
    projectDefaults: "项目的 dshx.toml 未指定时使用",
    check: "检查命令",
    checkHint: "用来判断结果对错的命令。",
    protect: "受保护文件",
    protectHint: "每行一个通配模式。检查时使用这些文件的原始版本。",
    setup: "准备命令",
    setupHint: "在智能体开始前准备每个工作树。",
    copy: "复制的文件",
    copyHint: "运行所需、但可能含有密钥的文件，每行一个通配模式。其他被忽略的文件已自动提供。",
    confinement: "候选和检查可以访问的范围",
    sandbox: "沙箱",
    sandboxHint: "关闭后，模型写的代码会以你的全部权限运行。",
    network: "网络",
    networkHint: "“自动”即开启，除非有 Claude Code 或 Codex 参与，或基线是过去的提交。",
    automatic: "自动",
    on: "开启",
    off: "关闭",
    allowRead: "额外可读路径",
    allowReadHint: "每行一个完整路径。候选读到的内容可能会发送给模型提供方。",
    allowWrite: "额外可写路径",
    allowWriteHint: "每行一个完整路径。写入会真实生效，且所有候选共用。",
    limits: "限制",
    timeout: "每个智能体的时限",
    timeoutHint: "例如 90s、10m 或 1h。",
    checkTimeout: "每次检查和准备的时限",
    checkTimeoutHint: "留空则与智能体的时限相同，但最多 10 分钟。",
    parallel: "同时运行检查",
    parallelHint: "如果检查会共用端口或数据库，请保持关闭。",
    keep: "保留的记录数",
    keepHint: "留空则全部保留。所有项目的对比或试验超过此数后，最早的记录及其成果会被删除。",
    prices: "价格",
    pricesHint: "每百万 Token 的美元价格。你填写的价格优先于 dshx 自带的公开价格（{list}），后者以灰色显示。两者都没有时，费用显示为未知。",
    listPrice: "公开价格",
    input: "输入",
    cached: "缓存读取",
    cache_write: "缓存写入",
    output: "输出",
    otherRoute: "添加路由",
    add: "添加",
    badRoute: "请写成“提供方/模型”，例如 claude/opus。",
    routeListed: "列表中已有该路由。",
    removePrice: "移除",
    clearPrice: "清除",
    programs: "程序",
    programsHint: "只有不在 PATH 中的程序才需要填写路径。",
    onPath: "PATH 中的 {name}"
  }
);

// src/client/features/settings/page.tsx
var import_jsx_runtime7 = require("react/jsx-runtime");
var unsaved = new Cell({});
function SettingsPage() {
  const t = useText(text2);
  const all = useCell(tabs);
  const edits = useCell(unsaved);
  const [selected, select] = (0, import_react10.useState)("");
  const [saved, setSaved] = (0, import_react10.useState)(false);
  const { data: view, error, reload } = useQuery("settings.read", null, "settings.changed");
  const isDirty = Object.keys(edits).length > 0;
  const request = { edits: Object.fromEntries(Object.entries(edits).map(([key, { edit }]) => [key, edit])) };
  const refusals = useQuery("settings.check", isDirty ? request : void 0, "settings.changed").data ?? {};
  const saving = useAction();
  const tab = all.find(({ id }) => id === selected) ?? all[0];
  if (error) return /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Problem, { children: error });
  if (!view || !tab) return null;
  const draft3 = {
    view,
    values: valuesAfter(view, edits),
    refusals,
    edit(path, edit) {
      setSaved(false);
      unsaved.set(withEdit(view, unsaved.value, path, edit));
    }
  };
  const tabOf = (key) => all.find(({ id, section }) => key.startsWith(`${section ?? id}.`)) ?? tab;
  const save = () => saving.run(async () => {
    const [refused2] = Object.keys(await call("settings.save", request));
    if (refused2 !== void 0) return select(tabOf(refused2).id);
    unsaved.set(
      Object.fromEntries(Object.entries(unsaved.value).filter(([key, edit]) => edits[key] !== edit))
    );
    setSaved(true);
    reload();
  });
  const refused = Object.keys(refusals).map((key) => {
    const names = { field: labels.get(key), tab: tabOf(key).label() };
    return names.field ? t("fieldOnTab", names) : names.tab;
  });
  const problem = saving.error ?? refusals[""] ?? (refused.length > 0 && t("refused", { fields: refused.join(t("separator")) }));
  return /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("div", { className: "dshx dshx-settings", children: [
    /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("h2", { children: "dshx" }),
    /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("p", { className: "dshx-muted", children: t("shared", { path: view.path }) }),
    view.warnings.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Notice, { tone: "warn", children: view.warnings.join("\n") }),
    /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(DraftContext.Provider, { value: draft3, children: /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(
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

// src/client/features/settings/prices.tsx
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
  const setting = useSetting(name, row.label);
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
  const setting = useSetting(name, row.label);
  const [typed, setTyped] = (0, import_react11.useState)("");
  const items = (text19) => text19.split("\n").flatMap((line) => line.trim() || []);
  const current = (setting.value ?? []).join("\n");
  const change = (text19) => {
    setTyped(text19);
    setting.set(items(text19));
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
  const setting = useSetting(name, row.label);
  const label = /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("span", { className: "dshx-unseen", children: row.label });
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(SettingRow, { ...row, error: setting.error, children: () => /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Switch, { label, checked: setting.value, onChange: setting.set }) });
}
function SettingSelect({
  name,
  options,
  ...row
}) {
  const setting = useSetting(name, row.label);
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(SettingRow, { ...row, error: setting.error, children: (described) => /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Select, { ...described, options, value: setting.value ?? "", onChange: setting.type }) });
}
function SettingRoute({ name, none, ...row }) {
  const setting = useSetting(name, row.label);
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(SettingRow, { wide: true, ...row, error: setting.error, children: () => /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(RouteSelect, { label: row.label, none, value: setting.value ?? "", onChange: setting.type }) });
}
function SettingAdder({ action, placeholder, onAdd, ...row }) {
  const [{ typed, error }, setState] = (0, import_react11.useState)({ typed: "" });
  const add = () => {
    const error2 = typed.trim() ? onAdd(typed.trim()) : void 0;
    setState({ typed: error2 ? typed : "", error: error2 });
  };
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(SettingRow, { wide: true, ...row, error, children: (described) => /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("div", { className: "dshx-row dshx-grow", children: [
    /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("div", { className: "dshx-grow", children: /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(
      TextInput,
      {
        ...described,
        code: true,
        placeholder,
        value: typed,
        onChange: (typed2) => setState({ typed: typed2 }),
        onKeyDown: (event) => event.key === "Enter" && !event.nativeEvent.isComposing && add()
      }
    ) }),
    /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Button, { onClick: add, children: action })
  ] }) });
}

// src/client/features/settings/prices.tsx
var import_jsx_runtime9 = require("react/jsx-runtime");
var KINDS = ["input", "cached", "cache_write", "output"];
function PricesTab() {
  const t = useText(text2);
  const { view } = useDraft();
  const setting = useSettings();
  const known2 = (useRoutes()?.routes ?? []).map(({ provider, model }) => `${provider}/${model}`);
  const [added, setAdded] = (0, import_react12.useState)([]);
  const priced = Object.keys(setting("prices").value).filter((route) => !added.includes(route));
  const routes = [.../* @__PURE__ */ new Set([...known2, ...priced, ...added])];
  const add = (route) => {
    if (!/^[^\s/@:]+\/[^\s]+$/.test(route)) return t("badRoute");
    if (routes.includes(route)) return t("routeListed");
    setAdded([...added, route]);
    return void 0;
  };
  const remove = (route) => {
    setting(["prices", route]).set(null);
    setAdded(added.filter((other) => other !== route));
  };
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("div", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("p", { className: "dshx-muted", children: t("pricesHint", { list: view.price_list }) }),
    routes.map((route) => /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(PriceRow, { route, stays: known2.includes(route), onRemove: () => remove(route) }, route)),
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(SettingAdder, { label: t("otherRoute"), action: t("add"), placeholder: "provider/model", onAdd: add })
  ] });
}
function PriceRow({ route, stays, onRemove }) {
  const t = useText(text2);
  const listed = useDraft().view.listed_prices[route];
  const setting = useSettings();
  const isOwn = useSetting(["prices", route]).value !== void 0;
  const cells = KINDS.map((kind) => {
    const label = `${route}: ${t(kind)}`;
    return { kind, label, ...setting(["prices", route, kind], label) };
  });
  const isComplete = cells.every(({ kind, value }) => kind.startsWith("cache") || String(value ?? "") !== "");
  const inherited = isComplete ? void 0 : listed;
  const removal = stays ? "clearPrice" : "removePrice";
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("div", { className: "dshx-price", children: [
    /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("code", { className: "dshx-code dshx-grow", children: route }),
      listed && !isOwn && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("small", { children: t("listPrice") }),
      (isOwn || !stays) && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(Button, { variant: "ghost", "aria-label": `${t(removal)} ${route}`, onClick: onRemove, children: t(removal) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("div", { className: "dshx-price-fields", children: cells.map(({ kind, label, value, error, type }) => /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("div", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("small", { "aria-hidden": true, children: t(kind) }),
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(
        TextInput,
        {
          inputMode: "decimal",
          placeholder: String(inherited?.[kind] ?? "–"),
          "aria-label": label,
          "aria-invalid": error !== void 0,
          value: value ?? "",
          onChange: type
        }
      )
    ] }, kind)) }),
    cells.map(
      ({ kind, error }) => error && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("small", { role: "alert", children: t("fieldError", { field: t(kind), error }) }, kind)
    )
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
.dshx-setting > :has(> [role="switch"]) {
  flex: none;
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

.dshx-price {
  padding: 8px 0 12px;
  border-bottom: 1px solid var(--dsw-alias-border-l1);
}
.dshx-price > .dshx-row {
  min-height: 28px;
  overflow-wrap: anywhere;
}
.dshx-price-fields {
  display: grid;
  grid-template-columns: repeat(4, minmax(0, 1fr));
  align-items: end;
  gap: 6px;
}

.dshx-settings .dshx-tabs {
  flex-wrap: wrap;
  gap: 0 min(24px, 3%);
}

/* DSH keeps its list of pages beside a page, which on a phone leaves that a hundred pixels. */
@media (width < 600px) {
  [role="dialog"]:has(> nav):has(.dshx-settings) {
    flex-direction: column;
    max-width: calc(100vw - 16px);

    > nav {
      gap: 6px;
      width: auto;
      padding-top: 14px;
    }
    > nav > :last-child {
      flex-direction: row;
      overflow-x: auto;
    }
    > nav button {
      flex: none;
    }
    > nav + * {
      min-height: 0;
    }
  }
  .dshx-settings > footer > [role="status"] {
    flex-basis: 100%;
  }
}
`;

// src/client/features/settings/tabs.tsx
var import_jsx_runtime10 = require("react/jsx-runtime");
function ComparisonTab() {
  const t = useText(text2);
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)(import_jsx_runtime10.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)(SettingGroup, { title: t("projectDefaults"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(
        SettingText,
        {
          name: "compare.check",
          code: true,
          placeholder: "npm test",
          label: t("check"),
          hint: t("checkHint")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(
        SettingList,
        {
          name: "compare.protect",
          placeholder: "test/**",
          label: t("protect"),
          hint: t("protectHint")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(
        SettingText,
        {
          name: "compare.setup",
          code: true,
          placeholder: "npm ci",
          label: t("setup"),
          hint: t("setupHint")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(SettingList, { name: "compare.copy", placeholder: ".env", label: t("copy"), hint: t("copyHint") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)(SettingGroup, { title: t("confinement"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(SettingSwitch, { name: "compare.sandbox", label: t("sandbox"), hint: t("sandboxHint") }),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(NetworkRow, {}),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(
        SettingList,
        {
          name: "compare.allow_read",
          placeholder: "~/fixtures",
          label: t("allowRead"),
          hint: t("allowReadHint")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(
        SettingList,
        {
          name: "compare.allow_write",
          placeholder: "~/scratch",
          label: t("allowWrite"),
          hint: t("allowWriteHint")
        }
      )
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)(SettingGroup, { title: t("limits"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(SettingText, { name: "compare.timeout", label: t("timeout"), hint: t("timeoutHint") }),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(SettingText, { name: "compare.check_timeout", label: t("checkTimeout"), hint: t("checkTimeoutHint") }),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(SettingSwitch, { name: "compare.parallel_checks", label: t("parallel"), hint: t("parallelHint") }),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(SettingText, { name: "compare.keep_records", label: t("keep"), hint: t("keepHint") })
    ] })
  ] });
}
function NetworkRow() {
  const t = useText(text2);
  const network = useSetting("compare.network");
  const options = [
    { value: "", label: t("automatic") },
    { value: "true", label: t("on") },
    { value: "false", label: t("off") }
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(SettingRow, { label: t("network"), hint: t("networkHint"), error: network.error, children: (described) => /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(
    Select,
    {
      ...described,
      options,
      value: String(network.value ?? ""),
      onChange: network.type
    }
  ) });
}
function ProgramsTab() {
  const t = useText(text2);
  const programs = {
    dsh: "DeepSeek Harness",
    claude: "Claude Code",
    codex: "Codex",
    opencode: "opencode",
    qwen: "Qwen Code",
    gemini: "Gemini CLI"
  };
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)(import_jsx_runtime10.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("p", { className: "dshx-muted", children: t("programsHint") }),
    Object.entries(programs).map(([name, label]) => /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(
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

// src/client/features/settings/index.ts
var settings_default = defineFeature({
  name: "settings",
  css: style_default,
  setup(ui) {
    const t = translate(text2);
    addSettingsTab({ id: "compare", order: 10, label: () => t("comparison"), Content: ComparisonTab });
    addSettingsTab({ id: "prices", order: 80, label: () => t("prices"), Content: PricesTab });
    addSettingsTab({ id: "programs", order: 90, label: () => t("programs"), Content: ProgramsTab });
    ui.slot("settings.section", { id: "dshx", order: 60, label: () => "dshx" }, SettingsPage);
  }
});

// src/client/features/advisor/answer.tsx
var import_react13 = require("react");

// src/client/features/advisor/text.ts
var text3 = dictionary(
  {
    advisor: "Advisor",
    advising: "Advisor is working…",
    noRoute: "No advisor model is set, so nothing is spent. Choose one under Settings → dshx → Advisor, or run `dshx config set advisor.route PROVIDER/MODEL`.",
    isOff: "The advisor is off. Turn it on under Settings → dshx → Advisor.",
    history: "History",
    policy: "This session",
    tools: "Tools",
    openItems: "Open items",
    reset: "Reset overrides",
    score: "Stuck score",
    consultations: "Consultations",
    advisorTokens: "Advisor tokens",
    advisorCost: "Advisor cost",
    unknown: "Unknown",
    atLeast: "At least {cost}",
    unpriced: "Consultations of unknown cost: {count}. A model needs a price under Settings → dshx → Prices.",
    costUnknown: "Cost unknown",
    dismiss: "Dismiss",
    noRuns: "No consultation yet.",
    noItems: "No check has failed.",
    tokens: "{n} tokens",
    openSession: "Open its session",
    doFirst: "Do first:",
    details: "Details · confidence {confidence}",
    diagnosis: "Diagnosis",
    nextActions: "Next actions",
    validation: "How to check",
    assumptions: "Assumptions",
    evidence: "Evidence",
    changes: "Changed by the advisor",
    mode: "Mode",
    "mode.manual": "Only when asked",
    "mode.escalate": "When stuck",
    "mode.continuous": "Continuous",
    trigger: "Trigger",
    "trigger.manual": "Agent asks",
    "trigger.escalation": "Stuck alarm",
    "trigger.continuous": "Turn review",
    "trigger.completion": "Completion review",
    "severity.none": "No problem",
    "severity.nit": "Remark",
    "severity.concern": "Concern",
    "severity.blocker": "Blocker",
    "review.passed": "Passed",
    "review.sent_back": "Sent back",
    "review.unresolved": "Unresolved",
    "review.unreviewed": "Unreviewed",
    "warning.unresolved": "The advisor still objects to this answer, and the review rounds are used up.",
    "warning.unreviewed": "This answer was delivered without a review.",
    "status.running": "Working",
    "status.stale": "Too late",
    "status.failed": "Failed",
    "status.cancelled": "Stopped",
    "status.over_budget": "Over budget",
    "status.interrupted": "Interrupted",
    "item.failing": "Failing",
    "item.reopened": "Changed since it passed",
    "item.uncorrected": "Claim not corrected",
    "item.closed": "Closed",
    main: "Main agent",
    subagents: "Subagents",
    wait: "Waiting",
    "wait.block": "Wait",
    "wait.background": "Go on",
    inherit: "Inherit",
    "from.session": "{value} (this session)",
    "from.session_mode": "{value} (by Mode)",
    "from.settings": "{value} (settings)",
    "from.first_consultation": "{value} (locked by the first consultation)",
    subagentsMode: "Subagents’ mode",
    triggerUses: "{trigger} uses {profile}.",
    badTime: "Enter a time such as 90s or 5m.",
    badDepth: "Enter a whole number from 0 to 32.",
    on: "On",
    off: "Off",
    timeout: "Timeout",
    profile: "Profile",
    maxDepth: "Subagent depth",
    includeLabels: "Only these labels",
    excludeLabels: "Never these labels",
    toolsHint: "Turning a tool off takes it from a running advisor at once. Turning one on affects new consultations only.",
    mayEdit: "May change files",
    outsideProfile: "Withheld by the profile",
    model: "Advisor model",
    modelHint: "A stronger model than the one that works. Each consultation uses your quota.",
    noModel: "None: nothing is spent",
    onlyProfiles: "None: only the profiles’ own models",
    modeHint: "In each mode the agent can ask, unless that is off below. Continuous also reviews each turn.",
    enabled: "Enabled",
    spending: "Spending",
    maxConsultations: "Most consultations",
    perSession: "For a session and its subagents.",
    maxManual: "Of those, asked for by the agent",
    maxCost: "Most US dollars",
    maxCostHint: "Needs a price for the model on the Prices tab.",
    noCap: "No limit",
    cooldown: "Cooldown",
    cooldownHint: "Tool calls after a consultation in which an alarm calls no other.",
    maxConcurrent: "Consultations at one time",
    ownMode: "Own mode",
    followMode: "Default",
    delivery: "Delivery",
    minSeverity: "Send back from",
    rounds: "Review rounds",
    roundsHint: "How often the agent can be sent back for one request. Each fix is reviewed again.",
    injectNits: "Pass on minor remarks",
    defaultTools: "Default tools",
    defaultToolsHint: "One to a line. Tools that delegate or consult are never given.",
    readOnlyTools: "Other tools that only read",
    blockedTools: "Tools never to give",
    allowSecrets: "Let it read likely secret files, such as .env",
    scoreHint: "A loop scores its weight for each lap after the first. A weight of 0 turns it off.",
    "weight.threshold": "Alarm at",
    "weight.memory": "Longest lap, in tool calls",
    "weight.same_failure": "The same failure",
    "weight.failed_edit": "A failed edit",
    "weight.revert": "Edit and revert",
    "weight.cycle": "Unchanged results",
    "weight.variation": "Near copies of a call",
    "weight.reread": "Reading the same lines again",
    "weight.fruitless_search": "The same fruitless search",
    "weight.timeout": "Timeouts",
    profiles: "Profiles",
    newProfile: "Id of a new profile",
    profilesHint: "Named advisors. The agent cannot switch after its first consultation.",
    add: "Add",
    remove: "Remove {id}",
    idTaken: "The id “{id}” is taken.",
    none: "none",
    firstProfile: "The first",
    profileFirst: "The default profile, {id}, uses {route} instead.",
    defaultProfile: "Default profile",
    allowedProfiles: "Allow only these",
    profileModel: "Model",
    label: "Name",
    description: "Description",
    descriptionHint: "The agent reads this to choose.",
    toolPolicy: "At most these tools",
    "policy.inspect": "Reading",
    "policy.research": "Reading and the web",
    "policy.edit": "Reading and editing",
    "policy.custom": "Custom"
  },
  {
    advisor: "顾问",
    advising: "顾问工作中…",
    noRoute: "尚未设置顾问模型，因此不会产生费用。请在“设置 → dshx → 顾问”中选择，或运行 `dshx config set advisor.route PROVIDER/MODEL`。",
    isOff: "顾问已关闭。可在“设置 → dshx → 顾问”中开启。",
    history: "记录",
    policy: "本会话",
    tools: "工具",
    openItems: "未结事项",
    reset: "恢复继承设置",
    score: "停滞分",
    consultations: "咨询次数",
    advisorTokens: "顾问 token",
    advisorCost: "顾问费用",
    unknown: "未知",
    atLeast: "至少 {cost}",
    unpriced: "有 {count} 次咨询费用未知。模型需在“设置 → dshx → 价格”中填写价格。",
    costUnknown: "费用未知",
    dismiss: "关闭",
    noRuns: "尚无咨询记录。",
    noItems: "没有失败的检查。",
    tokens: "{n} token",
    openSession: "打开其会话",
    doFirst: "首先：",
    details: "详情 · 把握 {confidence}",
    diagnosis: "诊断",
    nextActions: "后续行动",
    validation: "验证方法",
    assumptions: "假设",
    evidence: "依据",
    changes: "顾问所做的修改",
    mode: "模式",
    "mode.manual": "仅在请求时",
    "mode.escalate": "停滞时",
    "mode.continuous": "持续审查",
    trigger: "触发方式",
    "trigger.manual": "主动咨询",
    "trigger.escalation": "停滞告警",
    "trigger.continuous": "每轮审查",
    "trigger.completion": "完成审查",
    "severity.none": "没有问题",
    "severity.nit": "小建议",
    "severity.concern": "有疑虑",
    "severity.blocker": "阻断",
    "review.passed": "审查通过",
    "review.sent_back": "已退回",
    "review.unresolved": "问题未解决",
    "review.unreviewed": "未经审查",
    "warning.unresolved": "顾问对这个答复仍有异议，而审查轮数已用完。",
    "warning.unreviewed": "这个答复没有经过审查就交付了。",
    "status.running": "进行中",
    "status.stale": "已过时",
    "status.failed": "失败",
    "status.cancelled": "已停止",
    "status.over_budget": "超出预算",
    "status.interrupted": "已中断",
    "item.failing": "未通过",
    "item.reopened": "通过后又有改动",
    "item.uncorrected": "说法尚未更正",
    "item.closed": "已了结",
    main: "主智能体",
    subagents: "子智能体",
    wait: "等待方式",
    "wait.block": "等待",
    "wait.background": "后台",
    inherit: "继承",
    "from.session": "{value}（本会话）",
    "from.session_mode": "{value}（随模式）",
    "from.settings": "{value}（设置）",
    "from.first_consultation": "{value}（由首次咨询锁定）",
    subagentsMode: "子智能体的模式",
    triggerUses: "{trigger}使用 {profile}。",
    badTime: "请输入时长，例如 90s 或 5m。",
    badDepth: "请输入 0 到 32 之间的整数。",
    on: "开",
    off: "关",
    timeout: "超时",
    profile: "顾问配置",
    maxDepth: "子智能体层级上限",
    includeLabels: "仅限这些标签",
    excludeLabels: "排除这些标签",
    toolsHint: "关闭的工具会立即从正在运行的顾问处收回；开启的工具只对新的咨询生效。",
    mayEdit: "可能修改文件",
    outsideProfile: "当前配置不允许",
    model: "顾问模型",
    modelHint: "应比执行任务的模型更强。每次咨询都会消耗你的额度。",
    noModel: "无：不产生费用",
    onlyProfiles: "无：只使用顾问配置各自的模型",
    modeHint: "每种模式下智能体都可以主动咨询，除非在下方关闭；持续审查还会审查每一轮的工作。",
    enabled: "启用",
    spending: "用量",
    maxConsultations: "咨询次数上限",
    perSession: "按会话计，包含其子智能体。",
    maxManual: "其中主动咨询的上限",
    maxCost: "费用上限（美元）",
    maxCostHint: "需要先在价格页中填写该模型的价格。",
    noCap: "不限",
    cooldown: "冷却",
    cooldownHint: "一次咨询之后，在这么多次工具调用之内，告警不会再次调用顾问。",
    maxConcurrent: "同时进行的咨询数",
    ownMode: "单独的模式",
    followMode: "默认",
    delivery: "建议的送达",
    minSeverity: "退回门槛",
    rounds: "审查轮数",
    roundsHint: "同一请求最多退回几次。每次修改后都会重新审查。",
    injectNits: "转达小建议",
    defaultTools: "默认工具",
    defaultToolsHint: "每行一个。用于委派或咨询的工具永远不会授予。",
    readOnlyTools: "其他只读工具",
    blockedTools: "永不授予的工具",
    allowSecrets: "允许它读取 .env 等可能含有密钥的文件",
    scoreHint: "循环从第二圈起，每圈计一次权重；权重为 0 即关闭该信号。",
    "weight.threshold": "告警分数",
    "weight.memory": "一圈最多包含的工具调用数",
    "weight.same_failure": "相同的失败",
    "weight.failed_edit": "编辑失败",
    "weight.revert": "改了又改回",
    "weight.cycle": "结果不变",
    "weight.variation": "几乎相同的调用",
    "weight.reread": "反复读取相同的行",
    "weight.fruitless_search": "重复的无果搜索",
    "weight.timeout": "调用超时",
    profiles: "顾问配置",
    newProfile: "新配置的 ID",
    profilesHint: "具名的顾问。首次咨询之后，智能体不能再切换。",
    add: "添加",
    remove: "移除 {id}",
    idTaken: "ID“{id}”已被占用。",
    none: "无",
    firstProfile: "第一个",
    profileFirst: "默认配置 {id} 改用 {route}。",
    defaultProfile: "默认配置",
    allowedProfiles: "仅允许这些配置",
    profileModel: "模型",
    label: "名称",
    description: "说明",
    descriptionHint: "智能体据此进行选择。",
    toolPolicy: "工具范围上限",
    "policy.inspect": "只读",
    "policy.research": "只读及联网",
    "policy.edit": "读取及编辑",
    "policy.custom": "自定义"
  }
);

// src/client/features/advisor/runs.tsx
var import_jsx_runtime11 = require("react/jsx-runtime");
var SEVERITY_TONES = { none: "success", nit: "info", concern: "warn", blocker: "error" };
var REVIEW_TONES = {
  passed: "success",
  sent_back: "neutral",
  unresolved: "error",
  unreviewed: "warn"
};
function History({ view }) {
  const t = useText(text3);
  if (view.status.runs.length === 0) return /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("p", { className: "dshx-muted", children: t("noRuns") });
  return /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("div", { className: "dshx-stack", children: cards(view, () => true).reverse() });
}
function cards({ status: status2, run_reasons, run_errors }, isShown) {
  return status2.runs.flatMap(
    (run, index) => isShown(run) ? /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(RunCard, { run, reasons: run_reasons[index] ?? [], error: run_errors[index] }, run.number) : []
  );
}
function RunCard({ run, reasons, error }) {
  const t = useText(text3);
  const { verdict, child_session_id: child } = run;
  const { input, cached, cache_write, output } = run.tokens;
  const counts = [input, cached, cache_write, output].filter((count) => count !== null);
  const facts = [
    run.consultation_id,
    run.profile ? `${run.profile} (${run.route})` : run.route,
    run.elapsed_ms !== null && format_exports.duration(run.elapsed_ms),
    counts.length > 0 && t("tokens", { n: format_exports.tokens(counts.reduce((sum, count) => sum + count)) }),
    run.cost_usd === null ? counts.length > 0 && t("costUnknown") : format_exports.money(run.cost_usd)
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("article", { className: "dshx-advice", "aria-label": `${t("advisor")} ${run.consultation_id}`, children: [
    /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("header", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("strong", { children: t("advisor") }),
      /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("span", { className: "dshx-muted dshx-grow", children: t(`trigger.${run.trigger}`) }),
      verdict && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Badge, { tone: SEVERITY_TONES[verdict.severity], children: t(`severity.${verdict.severity}`) }),
      run.review && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Badge, { tone: REVIEW_TONES[run.review], children: t(`review.${run.review}`) }),
      run.status !== "answered" && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Badge, { tone: run.status === "running" ? "info" : "neutral", children: t(`status.${run.status}`) })
    ] }),
    (run.review === "unresolved" || run.review === "unreviewed") && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Notice, { tone: REVIEW_TONES[run.review], children: t(`warning.${run.review}`) }),
    [run.question ?? [], reasons].flat().map((why) => /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("p", { className: "dshx-muted", children: /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Quoting, { text: why }) }, why)),
    error && run.status !== "cancelled" && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("p", { children: /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Quoting, { text: error }) }),
    verdict && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Verdict, { verdict }),
    /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("footer", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("small", { className: "dshx-muted dshx-grow", children: facts.filter(Boolean).join(" · ") }),
      child && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Button, { variant: "ghost", onClick: () => openChild(run.inherited_from ?? run.session, child), children: t("openSession") })
    ] })
  ] });
}
function Verdict({ verdict }) {
  const t = useText(text3);
  const parts = {
    diagnosis: [verdict.diagnosis],
    nextActions: verdict.next_actions,
    validation: verdict.validation_plan,
    assumptions: verdict.assumptions,
    evidence: verdict.evidence_used.map(({ reference }) => reference),
    changes: verdict.changes_made.map(({ paths, reason }) => `${paths.join(", ")}: ${reason}`)
  };
  return /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)(import_jsx_runtime11.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("p", { children: /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Quoting, { text: verdict.summary }) }),
    verdict.recommended_next_action && /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("p", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("strong", { children: t("doFirst") }),
      " ",
      /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Quoting, { text: verdict.recommended_next_action })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("details", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("summary", { children: t("details", { confidence: format_exports.percent(verdict.confidence) }) }),
      /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("dl", { children: Object.keys(parts).map((part) => {
        const items = [...new Set(parts[part].filter(Boolean))];
        return items.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("div", { children: [
          /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("dt", { children: t(part) }),
          items.map((item) => /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("dd", { children: /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Quoting, { text: item }) }, item))
        ] }, part);
      }) })
    ] })
  ] });
}
function Quoting({ text: text19 }) {
  return /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(import_jsx_runtime11.Fragment, { children: [...text19.matchAll(/`([^`\n]+)`|[^`]+|`/g)].map(
    (match) => match[1] ? /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("code", { children: match[1] }, match.index) : match[0]
  ) });
}

// src/client/features/advisor/answer.tsx
var import_jsx_runtime12 = require("react/jsx-runtime");
function CommandAnswer({ sessionId, useSessions }) {
  const t = useText(text3);
  const isBlank = useSessions((list) => list.byId[sessionId]?.blank);
  const [answer, setAnswer] = (0, import_react13.useState)();
  usePush("advisor.answered", (next) => next.session === sessionId && setAnswer(next));
  if (!isBlank || answer?.session !== sessionId) return null;
  const dismiss = /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Button, { variant: "ghost", "aria-label": t("dismiss"), onClick: () => setAnswer(void 0), children: "✕" });
  return /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("div", { className: "dshx dshx-dock dshx-advisor dshx-advisor-answer", children: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Notice, { tone: answer.is_error ? "error" : "neutral", action: dismiss, children: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Quoting, { text: answer.text }) }) });
}

// src/client/features/advisor/view.ts
var import_react14 = require("react");
var MODES = ["manual", "escalate", "continuous"];
var TRIGGERS = ["manual", "escalation", "continuous", "completion"];
var WAITS = ["block", "background"];
var views = new Cell({});
function useLiveView(session) {
  const query = useQuery("advisor.view", { session }, "advisor.changed");
  usePush("settings.changed", query.reload);
  const { data } = query;
  (0, import_react14.useEffect)(() => {
    if (data) views.set({ ...views.value, [session]: data });
  }, [session, data]);
  return query;
}
function useView(session) {
  return useCell(views)[session];
}

// src/client/features/advisor/chat.tsx
var import_jsx_runtime13 = require("react/jsx-runtime");
var keyOf2 = ({ time_ms, call: call2 }) => `${time_ms} ${call2 ?? ""}`;
function keyOfRow({ type, time, data }) {
  if (type === "tool/call") return keyOf2({ time_ms: time, call: data.callId ?? null });
  return type === "assistant/message" ? keyOf2({ time_ms: time, call: null }) : void 0;
}
var advisedRows = new Cell(() => void 0);
var advised = /* @__PURE__ */ new Set();
views.subscribe(() => {
  const runs = Object.values(views.value).flatMap((view) => view?.status.runs ?? []);
  const keys = new Set(runs.flatMap((run) => run.step ? keyOf2(run.step) : []));
  if (keys.size === advised.size && [...keys].every((key) => advised.has(key))) return;
  advised = keys;
  advisedRows.set((row) => {
    const key = keyOfRow(row);
    return key && keys.has(key) ? key : void 0;
  });
});
function StepAdvice({ sessionId, node }) {
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Advice, { session: sessionId, isHere: ({ step }) => step !== null && keyOf2(step) === node.data });
}
function FinalAdvice({ sessionId, turn }) {
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Advice, { session: sessionId, isHere: (run) => run.step === null && run.turn === turn.turn });
}
function Advice({ session, isHere }) {
  const view = useView(session);
  const shown = view ? cards(view, (run) => run.session === session && isHere(run)) : [];
  return shown.length > 0 ? /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("div", { className: "dshx dshx-stack dshx-advice-list", children: shown }) : null;
}

// src/client/features/advisor/panel.tsx
var import_react16 = require("react");

// src/client/features/advisor/policy.tsx
var import_react15 = require("react");
var import_jsx_runtime14 = require("react/jsx-runtime");
function Policy({ status: status2, change }) {
  const t = useText(text3);
  const { policy, timeout, mode, subagents_mode, inherited_coverage: coverage } = status2;
  const modes = MODES.map((value) => ({ value, label: t(`mode.${value}`) }));
  const typed = (command, own, inherited) => ({
    value: String(own ?? ""),
    placeholder: own === null ? t("from.settings", { value: String(inherited ?? "") || t("noCap") }) : t("inherit"),
    onCommit: (input) => change("advisor", `${command} ${input || "inherit"}`)
  });
  const ownSubagentsMode = policy.subagents.mode !== null;
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("div", { className: "dshx-stack", children: [
    /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("div", { className: "dshx-advisor-fields", children: [
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Field, { label: t("mode"), children: /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Override, { inForce: mode, options: modes, onChange: (mode2) => change("advisor", `mode ${mode2}`) }) }),
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Field, { label: t("subagentsMode"), children: /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(
        Override,
        {
          inForce: policy.mode && !ownSubagentsMode ? { ...subagents_mode, from: "session_mode" } : subagents_mode,
          options: modes,
          onChange: (mode2) => change("advisor", `mode ${mode2} subagents`)
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(
        Committed,
        {
          label: t("timeout"),
          refusal: t("badTime"),
          ...typed("timeout", policy.timeout, timeout.value)
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Profile, { status: status2, change })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Triggers, { status: status2, change }),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("div", { className: "dshx-advisor-fields", "data-narrow": true, children: [
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(
        Committed,
        {
          label: t("maxDepth"),
          refusal: t("badDepth"),
          ...typed("coverage depth", policy.coverage.max_depth, coverage.max_depth)
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(
        Committed,
        {
          label: t("includeLabels"),
          ...typed("coverage include", policy.coverage.include_labels, coverage.include_labels)
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(
        Committed,
        {
          label: t("excludeLabels"),
          ...typed("coverage exclude", policy.coverage.exclude_labels, coverage.exclude_labels)
        }
      )
    ] })
  ] });
}
function Profile({ status: { profile, profiles, triggers }, change }) {
  const t = useText(text3);
  if (!profile) return null;
  const options = profiles.map(({ id, label }) => ({ value: id, label }));
  const others = triggers.map(({ trigger, main, subagents, profile: own }) => {
    if (!own || own.value === profile.value || !(main.value || subagents.value)) return null;
    const value = profiles.find(({ id }) => id === own.value)?.label;
    const names = { trigger: t(`trigger.${trigger}`), profile: t(`from.${own.from}`, { value }) };
    return /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("div", { children: t("triggerUses", names) }, trigger);
  });
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Field, { label: t("profile"), hint: others.some(Boolean) && others, children: /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Override, { inForce: profile, options, onChange: (id) => change("advisor", `profile ${id}`) }) });
}
function Triggers({ status: status2, change }) {
  const t = useText(text3);
  const waits = WAITS.map((value) => ({ value, label: t(`wait.${value}`) }));
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("div", { className: "dshx-advisor-triggers", children: status2.triggers.map(({ trigger, wait, ...isOn }) => /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("div", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("span", { children: t(`trigger.${trigger}`) }),
    ["main", "subagents"].map((who) => /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("div", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("small", { "aria-hidden": true, children: t(who) }),
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(
        OnOff,
        {
          label: `${t(`trigger.${trigger}`)}: ${t(who)}`,
          inForce: isOn[who],
          onChange: (state) => change("advisor-trigger", `${trigger} ${state} ${who}`)
        }
      )
    ] }, who)),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("div", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("small", { "aria-hidden": true, children: t("wait") }),
      trigger === "manual" ? /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("p", { children: t("wait.block") }) : /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(
        Override,
        {
          label: `${t(`trigger.${trigger}`)}: ${t("wait")}`,
          inForce: { value: wait, from: originOf(status2.policy.waits[trigger]) },
          options: waits,
          onChange: (value) => change(`advisor-${trigger}-wait`, value)
        }
      )
    ] })
  ] }, trigger)) });
}
function Tools({ session, status: status2, change }) {
  const t = useText(text3);
  const { data: tools = [], error } = useQuery("advisor.catalog", { session }, "advisor.changed");
  if (error) return /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Notice, { tone: "error", children: error });
  const offered = tools.filter((tool) => !tool.is_blocked).sort((a, b) => Number(a.may_edit) - Number(b.may_edit));
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("div", { className: "dshx-stack", children: [
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("small", { className: "dshx-muted", children: t("toolsHint") }),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("table", { children: /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("tbody", { children: offered.map(({ name, ...tool }) => /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("tr", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("th", { scope: "row", children: [
        /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("code", { children: name }),
        " ",
        tool.may_edit && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Badge, { tone: tool.is_granted ? "warn" : "neutral", children: t("mayEdit") }),
        " ",
        tool.is_outside_profile && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Badge, { tone: "warn", children: t("outsideProfile") })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("td", { children: /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(
        OnOff,
        {
          label: name,
          inForce: {
            value: status2.policy.tools[name] ?? tool.is_granted,
            from: originOf(status2.policy.tools[name])
          },
          onChange: (state) => change("advisor-tool", `${name} ${state}`)
        }
      ) })
    ] }, name)) }) })
  ] });
}
var originOf = (own) => own === void 0 ? "settings" : "session";
function Override({
  label,
  inForce,
  options,
  onChange
}) {
  const t = useText(text3);
  const isOwn = inForce.from === "session";
  const name = options.find(({ value }) => value === inForce.value)?.label;
  const shown = t(`from.${inForce.from}`, { value: name });
  const all = [
    { value: "inherit", label: isOwn ? t("inherit") : shown },
    ...options.map(
      (option) => isOwn && option.value === inForce.value ? { ...option, label: shown } : option
    )
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(
    Select,
    {
      "aria-label": label,
      title: shown,
      value: isOwn ? inForce.value : "inherit",
      options: all,
      onChange
    }
  );
}
function OnOff({ inForce: { value, from }, ...rest }) {
  const t = useText(text3);
  const options = ["on", "off"].map((value2) => ({ value: value2, label: t(value2) }));
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Override, { ...rest, inForce: { value: value ? "on" : "off", from }, options });
}
function Committed({ label, value, placeholder, refusal, onCommit }) {
  const [edit, setEdit] = (0, import_react15.useState)();
  const own = edit?.over === value ? edit : void 0;
  const commit = async () => {
    if (!own || own.typed.trim() === value) return;
    const isTaken = await onCommit(own.typed.trim());
    setEdit((now) => now !== own ? now : isTaken ? void 0 : { ...own, isRefused: isTaken === false });
  };
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Field, { label, error: own?.isRefused ? refusal : void 0, children: /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(
    TextInput,
    {
      value: own?.typed ?? value,
      placeholder,
      onChange: (typed) => setEdit({ over: value, typed }),
      onBlur: commit,
      onKeyDown: (event) => event.key === "Enter" && commit()
    }
  ) });
}

// src/client/features/advisor/panel.tsx
var import_jsx_runtime15 = require("react/jsx-runtime");
var TABS = ["history", "policy", "tools", "openItems"];
function AdvisorButton({ sessionId }) {
  const t = useText(text3);
  const { data: view, error } = useLiveView(sessionId);
  if (!view && !error) return null;
  const isRunning = view?.status.runs.some((run) => run.status === "running");
  const trigger = /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)(import_jsx_runtime15.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Lamp, {}),
    /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("span", { className: "dshx-header-label", children: t(isRunning ? "advising" : "advisor") }),
    view?.status.consultations || ""
  ] });
  return /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("span", { className: "dshx dshx-advisor-button", children: /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Popover, { label: t("advisor"), trigger, active: isRunning, width: 580, children: error ? /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Notice, { tone: "error", children: error }) : view && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Panel, { view }) }) });
}
function Lamp() {
  return /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(
    "svg",
    {
      width: "14",
      height: "14",
      viewBox: "0 0 16 16",
      fill: "none",
      stroke: "currentColor",
      strokeWidth: "1.3",
      "aria-hidden": "true",
      children: /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("path", { d: "M6 11.5v-1.2a4.5 4.5 0 1 1 4 0v1.2zM6.2 14h3.6", strokeLinecap: "round", strokeLinejoin: "round" })
    }
  );
}
function Panel({ view }) {
  const t = useText(text3);
  const { status: status2, root: session } = view;
  const [tab, setTab] = (0, import_react16.useState)(status2.runs.length > 0 ? "history" : "policy");
  const action = useAction();
  const change = (name, input) => action.run(() => call("advisor.command", { session, name, input }));
  const idle = (!status2.enabled || !status2.route) && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Notice, { tone: "info", children: /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Quoting, { text: t(status2.enabled ? "noRoute" : "isOff") }) });
  const hasMore = status2.runs.length > 0 || status2.enabled && status2.profiles.length > 0;
  if (idle && !hasMore) return idle;
  const cap = status2.max_cost_usd === null ? "" : ` / ${format_exports.money(status2.max_cost_usd)}`;
  const known2 = format_exports.money(status2.cost_usd);
  const partial = status2.cost_usd === null ? t("unknown") : t("atLeast", { cost: known2 });
  const figures = [
    [t("score"), `${status2.score} / ${status2.threshold}`],
    [t("consultations"), `${status2.consultations} / ${status2.max_consultations}`],
    [t("advisorTokens"), format_exports.tokens(status2.tokens)],
    [t("advisorCost"), (status2.unpriced ? partial : known2) + cap]
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("div", { className: "dshx-stack dshx-advisor", children: [
    idle,
    /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("strong", { className: "dshx-grow dshx-clip", children: status2.route }),
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Badge, { children: t(`mode.${status2.mode.value}`) }),
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Button, { variant: "ghost", onClick: () => change("advisor", "reset"), children: t("reset") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("dl", { className: "dshx-advisor-figures", children: figures.map(([name, value]) => /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("div", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("dt", { children: name }),
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("dd", { children: value })
    ] }, name)) }),
    status2.unpriced > 0 && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("small", { className: "dshx-muted", children: t("unpriced", { count: status2.unpriced }) }),
    view.reasons.map((reason) => /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("small", { className: "dshx-muted", children: /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Quoting, { text: reason }) }, reason)),
    action.error && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Notice, { tone: "error", children: action.error }),
    /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)(
      Tabs,
      {
        label: t("advisor"),
        tabs: TABS.map((id) => ({ id, label: t(id) })),
        value: tab,
        onChange: setTab,
        children: [
          tab === "history" && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(History, { view }),
          tab === "policy" && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Policy, { status: status2, change }),
          tab === "tools" && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Tools, { session, status: status2, change }),
          tab === "openItems" && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(OpenItems, { view })
        ]
      }
    )
  ] });
}
function OpenItems({ view }) {
  const t = useText(text3);
  const { obligations } = view.status;
  if (obligations.length === 0) return /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("p", { className: "dshx-muted", children: t("noItems") });
  return /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("div", { className: "dshx-stack", children: obligations.map((item) => /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("div", { className: "dshx-advice", children: [
    /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("span", { className: "dshx-grow", children: /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("code", { children: item.check }) }),
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Badge, { tone: item.state === "closed" ? "success" : "warn", children: t(`item.${item.state}`) })
    ] }),
    [item.summary, item.disposition, item.correction].filter(Boolean).map((line) => /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("p", { className: "dshx-muted", children: line }, line))
  ] }, item.id)) });
}

// src/client/features/consult/connection.tsx
var import_react17 = require("react");

// src/client/features/consult/text.ts
var text4 = dictionary(
  {
    title: "Expert Consult",
    quota: "Each call uses your quota with the expert’s provider.",
    tickHint: "The agent is told to consult the ticked roles in this session.",
    modeOffHint: "Auto consult is off in the settings, so ticks have no effect. You can still ask for an expert.",
    used: "{calls} of {cap}",
    usedFreely: "{calls} used",
    atLeast: "at least {cost}",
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
    readsMore: "Besides the workspace, this expert can read system folders and your ~/.codex/AGENTS.md.",
    command: "This expert has the network and can read outside the workspace.",
    unconfined: "This expert can write files and has the network.",
    original: "The original message",
    fellBack: "Fallback from {model}",
    defaultModel: "the default model",
    repaired: "Asked twice",
    parts: "Reviewed in {count} parts",
    unread: "Not shown to the reviewer: {paths}",
    cut: "Cut to fit: {section}, {kept} of {total} characters",
    warnings: "Notes: {count}",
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
    "fault.unreviewable": "There is no change to review, or it is too large.",
    "fault.budget": "A cap was reached: “Calls for each role in a session” or “Cost cap in US dollars”, under Settings → dshx → Expert Consult.",
    "fault.concurrency": "Too many consultations are waiting.",
    "fault.aborted": "The consultation was cancelled.",
    "fault.timeout": "The expert ran out of time.",
    "fault.not-found": "The program is not installed. Install it, or give its path under Settings → dshx → Programs.",
    "fault.spawn": "The expert could not start.",
    "fault.cli-run": "The expert ended without a result.",
    "fault.cli-error": "The expert reported an error.",
    "fault.no-output": "The answer was empty or broke its contract, also when asked again.",
    "fault.output-overflow": "The expert wrote too much.",
    "fault.internal": "dshx could not keep its own state.",
    "cause.auth": "The login is missing, or the key was refused.",
    "cause.rate_limit": "A rate or usage limit was reached.",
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
    atLeast: "至少 {cost}",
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
    readsMore: "除工作区外，该专家还能读取系统目录和你的 ~/.codex/AGENTS.md。",
    command: "该专家可以联网，也能读取工作区之外的文件。",
    unconfined: "该专家可以写入文件，也可以联网。",
    original: "原始消息（英文）",
    fellBack: "已从 {model} 转用备用模型",
    defaultModel: "默认模型",
    repaired: "已重问一次",
    parts: "分 {count} 部分审查",
    unread: "审查者未看到：{paths}",
    cut: "已截断：{section}，保留 {kept}/{total} 个字符",
    warnings: "{count} 条附注（英文）",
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
    "fault.invalid-request": "请求无效：角色不存在，或参数有误。",
    "fault.unreviewable": "没有可审查的改动，或改动过大。",
    "fault.budget": "已达到上限：可在“设置 → dshx → 专家咨询”中调高“每个会话中每个角色的调用次数”或“费用上限（美元）”。",
    "fault.concurrency": "等待中的咨询过多。",
    "fault.aborted": "咨询已取消。",
    "fault.timeout": "专家超时，可在设置中调高时限。",
    "fault.not-found": "未安装该程序。请先安装，或在“设置 → dshx → 程序”中填写它的路径。",
    "fault.spawn": "专家无法启动：程序可能版本过旧或尚未登录。请运行 dshx doctor 检查。",
    "fault.cli-run": "专家已退出，但没有给出结果。",
    "fault.cli-error": "专家报告了错误。",
    "fault.no-output": "答复为空或不符合约定格式，重问后仍然如此。",
    "fault.output-overflow": "专家的输出过长。",
    "fault.internal": "dshx 无法保存自身状态。",
    "cause.auth": "尚未登录，或密钥被拒绝。请重新登录或检查密钥。",
    "cause.rate_limit": "触发了速率或用量限制。请稍后再试，或换一个模型。",
    "cause.unknown_model": "服务商没有这个模型。请换一个模型。",
    "cause.overloaded": "模型过载。请稍后再试，或设置备用模型。",
    "cause.provider": "无法连接服务商。请检查网络、代理或网关。",
    "cause.limit": "专家已用完轮数或上下文空间。"
  }
);

// src/client/features/consult/words.ts
var fieldsOf = (part) => Object.entries(part);
function isTickOf(tick, role) {
  return tick === role || tick.replace(/^claude-code:/, "").toLowerCase() === role.toLowerCase();
}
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
var import_jsx_runtime16 = require("react/jsx-runtime");
var VERDICTS = { pass: "success", revise: "warn", uncertain: "neutral" };
var SEVERITIES = { blocker: "error", high: "error", medium: "warn", low: "neutral" };
var MAIN = ["recommendation", "recommendations", "proposed_shape"];
var APART = ["kind", "verdict", "summary", "findings"];
function cardOf(meta) {
  const { dshxConsult: card, dshxParent: parent } = meta;
  return card && { ...card, parent };
}
function Card({ sessionId, node }) {
  const { t } = useWords();
  const { question, answers, agreement, parent = sessionId } = node.data;
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("section", { className: "dshx dshx-consult-card", "aria-label": t("title"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("header", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("strong", { children: t("title") }),
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("span", { className: "dshx-grow dshx-clip", title: question, children: question })
    ] }),
    answers.map((answer) => /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Answer, { answer, session: parent }, answer.meta.id ?? answer.role)),
    agreement && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Common, { agreement }),
    answers.some((answer) => answer.ok) && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("footer", { children: t("advice") })
  ] });
}
function Answer({ answer, session }) {
  const { t, label } = useWords();
  const { envelope, meta } = answer;
  const child = /^[^:]+\//.test(meta.agent ?? "") ? meta.sessionId : null;
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("article", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("strong", { children: label(answer.role) }),
      envelope && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Badge, { tone: VERDICTS[envelope.verdict], children: t(`verdict.${envelope.verdict}`) }),
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("span", { className: "dshx-grow" }),
      child && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Button, { variant: "ghost", onClick: () => openChild(session, child), children: t("openChild") })
    ] }),
    envelope ? /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Content, { envelope }) : /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Failure, { answer }),
    /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Figures, { answer })
  ] });
}
function Content({ envelope }) {
  const { t } = useWords();
  const fields = fieldsOf(envelope).filter(([name, value]) => !APART.includes(name) && String(value));
  const rest = fields.filter(([name]) => !MAIN.includes(name));
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)(import_jsx_runtime16.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("p", { children: envelope.summary }),
    envelope.kind === "reviewer" && envelope.findings.map((finding) => /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Defect, { finding }, finding.location + finding.evidence)),
    /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Fields, { fields: fields.filter(([name]) => MAIN.includes(name)) }),
    rest.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("details", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("summary", { children: t("details") }),
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Fields, { fields: rest })
    ] })
  ] });
}
function Defect({ finding: { severity, location, located, ...fields } }) {
  const { t } = useWords();
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("div", { className: "dshx-consult-finding", children: [
    /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Badge, { tone: SEVERITIES[severity], children: t(`severity.${severity}`) }),
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("code", { className: "dshx-code", children: location }),
      located && located !== "found" && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Badge, { tone: located === "deleted" ? "neutral" : "warn", children: t(`located.${located}`) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Fields, { fields: fieldsOf(fields) })
  ] });
}
function Fields({ fields }) {
  const { t } = useWords();
  if (!fields.length) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("dl", { children: fields.map(([name, value]) => /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("div", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("dt", { children: t(name) }),
    /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("dd", { children: /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Value, { value }) })
  ] }, name)) });
}
function Value({ value }) {
  if (typeof value !== "object" || value === null) return /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(import_jsx_runtime16.Fragment, { children: String(value) });
  if (!Array.isArray(value)) return /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Fields, { fields: fieldsOf(value) });
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("ul", { children: value.map((item) => /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("li", { children: /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Value, { value: item }) }, JSON.stringify(item))) });
}
function Failure({ answer }) {
  const { t, failure } = useWords();
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)(import_jsx_runtime16.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)(Notice, { tone: answer.failure === "aborted" ? "neutral" : "error", children: [
      failure(answer),
      answer.failure !== "aborted" && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Messages, { answer, title: () => t("original"), texts: [answer.error ?? ""] })
    ] }),
    answer.raw && /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("details", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("summary", { children: t("raw") }),
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("pre", { className: "dshx-pre", children: answer.raw })
    ] })
  ] });
}
function Messages({ answer, texts, title }) {
  const language2 = useLanguage();
  const own = [];
  const foreign = [];
  for (const text19 of texts) {
    const words = answer.page_words?.find((it) => it.text === text19);
    if (words || language2 === "en") own.push(words?.[language2] ?? text19);
    else foreign.push(text19);
  }
  const lines = (some, lang) => some.map((line) => /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("div", { className: "dshx-muted", lang, children: line }, line));
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)(import_jsx_runtime16.Fragment, { children: [
    lines(own, language2),
    foreign.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("details", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("summary", { children: title(foreign.length) }),
      lines(foreign, "en")
    ] })
  ] });
}
function Figures({ answer }) {
  const { t } = useWords();
  const { meta } = answer;
  if (meta.id === null) return null;
  const { input, cached, cache_write, output } = meta.tokens;
  const tokens2 = [input, cached, cache_write, output].reduce((sum, count) => sum + (count ?? 0), 0);
  const figures = [
    meta.effectiveModel ?? meta.agent,
    meta.usedFallback && t("fellBack", { model: meta.originalModel ?? t("defaultModel") }),
    meta.usedRepair && t("repaired"),
    meta.numTurns !== null && t("turns", { count: meta.numTurns }),
    format_exports.duration(meta.durationMs),
    tokens2 > 0 && t("tokens", { count: format_exports.tokens(tokens2) }),
    meta.costUsd === null ? t("costUnknown") : format_exports.money(meta.costUsd)
  ];
  const parts = meta.coverage?.parts ?? 1;
  const unread = meta.coverage?.unread.map((file) => file.path) ?? [];
  const notes = [
    ...parts > 1 ? [t("parts", { count: parts })] : [],
    ...unread.length > 0 ? [t("unread", { paths: unread.join(", ") })] : [],
    ...meta.packetOverflow.map((cut) => t("cut", cut)),
    ...meta.costUncapped ? [t("uncapped")] : [],
    ...meta.containment?.readsWorkspaceOnly === false ? [
      t(
        meta.containment.runsNoHooks ? "readsMore" : meta.containment.writesNothing ? "command" : "unconfined"
      )
    ] : []
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("div", { className: "dshx-consult-figures", children: [
    [figures.filter(Boolean).join(" · "), ...notes].map((line) => /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("div", { children: line }, line)),
    /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Messages, { answer, title: (count) => t("warnings", { count }), texts: meta.warnings })
  ] });
}
function Common({ agreement: { verdicts, places } }) {
  const { t, label } = useWords();
  const groups = ["pass", "revise", "uncertain"].flatMap((verdict) => {
    const members = verdicts[verdict];
    return members ? [{ verdict, members }] : [];
  });
  if (groups.flatMap((group) => group.members).length < 2) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("article", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("strong", { children: t(groups.length === 1 ? "agree" : "differ") }),
    groups.map(({ verdict, members }) => /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Badge, { tone: VERDICTS[verdict], children: t(`verdict.${verdict}`) }),
      members.map(label).join(", ")
    ] }, verdict)),
    places.map(({ location, by }) => {
      const members = Object.keys(by).map(label);
      return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("div", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("code", { className: "dshx-code", children: location }),
        " ",
        t(members.length > 1 ? "raisedBy" : "raisedOnlyBy", { members: members.join(", ") })
      ] }, location);
    })
  ] });
}

// src/client/features/consult/settings/text.ts
var text5 = dictionary(
  {
    applies: "Saved changes apply from the next model step.",
    spent: "Consultations so far: {count}, for {cost}.",
    spentAtLeast: "Consultations so far: {count}, for at least {cost}; {unpriced} of unknown cost.",
    spentUnknown: "Consultations so far: {count}, of unknown cost.",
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
    nothingToTest: "Choose a model to test its connection.",
    connected: "Connected.",
    onlyFallback: "Connected. But the model itself failed, and only its fallback answered.",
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
    discardRole: "Discard changes",
    remove: "Remove",
    wasRemoved: "Removed {name}.",
    wasRestored: "{name} has its defaults again.",
    undo: "Undo",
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
    spentAtLeast: "迄今共咨询 {count} 次，至少花费 {cost}；其中 {unpriced} 次费用未知。",
    spentUnknown: "迄今共咨询 {count} 次，费用未知。",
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
    nothingToTest: "选择模型后才能测试连接。",
    connected: "连接成功。",
    onlyFallback: "已连接，但该模型本身失败了，只有备用模型作出答复。",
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
    discardRole: "放弃更改",
    remove: "删除",
    wasRemoved: "已删除{name}。",
    wasRestored: "{name}已恢复默认。",
    undo: "撤销",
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

// src/client/features/consult/connection.tsx
var import_jsx_runtime17 = require("react/jsx-runtime");
function ConnectionTest({ agent, model = null, fallback = null, effort = null, children }) {
  const t = useText(text5);
  const choice2 = { agent, model, fallback, effort };
  const subject = JSON.stringify(choice2);
  const [last, setLast] = (0, import_react17.useState)();
  const own = last?.subject === subject ? last : void 0;
  const isTesting = own !== void 0 && !own.result && !own.error;
  const test = async () => {
    setLast({ subject });
    const outcome = await call("consult.test", choice2).then(
      (result) => ({ result }),
      (error) => ({ error: messageOf(error) })
    );
    setLast((now) => now?.subject === subject ? { subject, ...outcome } : now);
  };
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("div", { className: "dshx-consult-test", children: [
    /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("div", { className: "dshx-row dshx-consult-backend", children: [
      children,
      /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Button, { guarded: true, disabled: !agent || isTesting, onClick: test, children: t(isTesting ? "testing" : "test") })
    ] }),
    !agent && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("small", { className: "dshx-muted", children: t("nothingToTest") }),
    own?.error && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Notice, { tone: "error", children: own.error }),
    own?.result && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Outcome, { result: own.result })
  ] });
}
function Outcome({ result }) {
  const t = useText(text5);
  const { usedFallback } = result.meta;
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(import_jsx_runtime17.Fragment, { children: [
    result.ok ? /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Notice, { tone: usedFallback ? "warn" : "success", children: t(usedFallback ? "onlyFallback" : "connected") }) : /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Failure, { answer: result }),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Figures, { answer: result })
  ] });
}

// src/client/features/advisor/profiles.tsx
var import_jsx_runtime18 = require("react/jsx-runtime");
var TOOL_POLICIES = ["inspect", "research", "edit", "custom"];
function useProfileIds() {
  return Object.keys(useSetting("advisor.profiles").value).sort();
}
function useProfilesHaveAModel() {
  return Object.values(useSetting("advisor.profiles").value).some((profile) => profile?.route);
}
function useDefaultProfile() {
  const profiles = useSetting("advisor.profiles").value;
  const only = useSetting("advisor.allowed_profiles").value;
  const named = useSetting("advisor.default_profile").value;
  const allowed = useProfileIds().filter((id2) => only.length === 0 || only.includes(id2));
  const id = allowed.find((id2) => id2 === named) ?? allowed[0];
  return id === void 0 ? void 0 : { id, route: profiles[id]?.route };
}
function Profiles() {
  const t = useText(text3);
  const setting = useSettings();
  const ids = useProfileIds();
  const usual = useDefaultProfile();
  const add = (typed) => {
    const id = typed.replace(/[\s,，]+/g, "-");
    if (ids.includes(id) || id.toLowerCase() === "inherit") return t("idTaken", { id });
    setting(["advisor", "profiles", id, "tool_policy"]).set("inspect");
    return void 0;
  };
  const choices = [
    { name: ["advisor", "default_profile"], label: t("defaultProfile") },
    ...TRIGGERS.map((trigger) => ({
      name: ["advisor", "trigger_profiles", trigger],
      label: `${t("profile")} · ${t(`trigger.${trigger}`)}`
    }))
  ];
  const chosen = choices.map(({ name }) => setting(name));
  const allowed = setting("advisor.allowed_profiles");
  const remove = (id) => {
    setting(["advisor", "profiles", id]).set(null);
    for (const choice2 of chosen) if (choice2.value === id) choice2.set(null);
    if (allowed.value.includes(id)) allowed.set(allowed.value.filter((other) => other !== id));
  };
  const names = [.../* @__PURE__ */ new Set([...ids, ...chosen.flatMap((choice2) => choice2.value || [])])];
  const options = names.map((id) => ({ value: id, label: id }));
  return /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)(import_jsx_runtime18.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)(SettingGroup, { title: t("profiles"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(SettingAdder, { label: t("newProfile"), hint: t("profilesHint"), action: t("add"), onAdd: add }),
      names.length + allowed.saved.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)(import_jsx_runtime18.Fragment, { children: [
        choices.map((choice2, index) => {
          const unset = index > 0 ? t("defaultProfile") : t("firstProfile");
          const label = usual && (index > 0 || !chosen[0]?.value) ? `${unset} (${usual.id})` : unset;
          return /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(SettingSelect, { ...choice2, options: [{ value: "", label }, ...options] }, choice2.label);
        }),
        /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(SettingList, { name: "advisor.allowed_profiles", label: t("allowedProfiles") })
      ] })
    ] }),
    ids.map((id) => /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Profile2, { id, onRemove: () => remove(id) }, id))
  ] });
}
function Profile2({ id, onRemove }) {
  const t = useText(text3);
  const field = (name) => ["advisor", "profiles", id, name];
  const policy = useSetting(field("tool_policy")).value;
  const route = useSetting(field("route")).value;
  const inherited = useSetting("advisor.route").value;
  return /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)(SettingGroup, { title: `${t("profile")} ${id}`, children: [
    /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(
      SettingRoute,
      {
        name: field("route"),
        label: t("profileModel"),
        none: `${t("inherit")} (${inherited || t("none")})`
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(SettingText, { name: field("label"), label: t("label"), placeholder: id }),
    /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(SettingText, { name: field("description"), label: t("description"), hint: t("descriptionHint"), wide: true }),
    /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(
      SettingSelect,
      {
        name: field("tool_policy"),
        label: t("toolPolicy"),
        options: TOOL_POLICIES.map((value) => ({ value, label: t(`policy.${value}`) }))
      }
    ),
    policy === "custom" && /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(SettingList, { name: field("allowed_tools"), label: t("tools") }),
    /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(ConnectionTest, { agent: route || inherited || "", children: /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Button, { variant: "danger", onClick: onRemove, children: t("remove", { id }) }) })
  ] });
}

// src/client/features/advisor/settings.tsx
var import_jsx_runtime19 = require("react/jsx-runtime");
var SEVERITIES2 = ["nit", "concern", "blocker"];
var WEIGHTS = [
  "threshold",
  "memory",
  "same_failure",
  "failed_edit",
  "revert",
  "cycle",
  "variation",
  "reread",
  "fruitless_search",
  "timeout"
];
function AdvisorTab() {
  const t = useText(text3);
  const modes = MODES.map((value) => ({ value, label: t(`mode.${value}`) }));
  const severities = SEVERITIES2.map((value) => ({ value, label: t(`severity.${value}`) }));
  const waits = WAITS.map((value) => ({ value, label: t(`wait.${value}`) }));
  const route = useSetting("advisor.route").value;
  const profile = useDefaultProfile();
  const none = t(useProfilesHaveAModel() ? "onlyProfiles" : "noModel");
  return /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(import_jsx_runtime19.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(SettingGroup, { title: t("advisor"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingRoute, { name: "advisor.route", label: t("model"), hint: t("modelHint"), none }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(ConnectionTest, { agent: route ?? "", children: /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("small", { className: "dshx-grow", children: profile?.route && t("profileFirst", profile) }) }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingSelect, { name: "advisor.mode", label: t("mode"), hint: t("modeHint"), options: modes }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingSwitch, { name: "advisor.enabled", label: t("enabled") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(SettingGroup, { title: t("spending"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingText, { name: "advisor.max_consultations", label: t("maxConsultations"), hint: t("perSession") }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(
        SettingText,
        {
          name: "advisor.max_manual_consultations",
          label: t("maxManual"),
          placeholder: t("noCap")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(
        SettingText,
        {
          name: "advisor.max_cost_usd",
          label: t("maxCost"),
          hint: t("maxCostHint"),
          placeholder: t("noCap")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingText, { name: "advisor.cooldown_steps", label: t("cooldown"), hint: t("cooldownHint") }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingText, { name: "advisor.timeout", label: t("timeout") }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingText, { name: "advisor.max_concurrent", label: t("maxConcurrent") })
    ] }),
    ["main", "subagents"].map((who) => /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(SettingGroup, { title: t(who), children: [
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(
        SettingSelect,
        {
          name: ["advisor", who, "mode"],
          label: t("ownMode"),
          options: [{ value: "", label: t("inherit") }, ...modes]
        }
      ),
      TRIGGERS.map((trigger) => /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Override2, { name: ["advisor", who, trigger], label: t(`trigger.${trigger}`) }, trigger)),
      who === "subagents" && /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(import_jsx_runtime19.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingText, { name: "advisor.coverage.max_depth", label: t("maxDepth"), placeholder: t("noCap") }),
        /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingList, { name: "advisor.coverage.include_labels", label: t("includeLabels") }),
        /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingList, { name: "advisor.coverage.exclude_labels", label: t("excludeLabels") })
      ] })
    ] }, who)),
    /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(SettingGroup, { title: t("delivery"), children: [
      ["escalation", "continuous", "completion"].map((trigger) => /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(
        SettingSelect,
        {
          name: `advisor.${trigger}_wait`,
          label: `${t("wait")} · ${t(`trigger.${trigger}`)}`,
          options: waits
        },
        trigger
      )),
      ["continuous", "completion"].map((trigger) => /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(
        SettingSelect,
        {
          name: `advisor.${trigger}_min_severity`,
          label: `${t("minSeverity")} · ${t(`trigger.${trigger}`)}`,
          options: severities
        },
        trigger
      )),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingText, { name: "advisor.review_rounds", label: t("rounds"), hint: t("roundsHint") }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingSwitch, { name: "advisor.inject_nits", label: t("injectNits") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(SettingGroup, { title: t("tools"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingList, { name: "advisor.tools", label: t("defaultTools"), hint: t("defaultToolsHint") }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingList, { name: "advisor.read_only_tools", label: t("readOnlyTools") }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingList, { name: "advisor.blocked_tools", label: t("blockedTools") }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingSwitch, { name: "advisor.allow_secrets", label: t("allowSecrets") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Profiles, {}),
    /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(SettingGroup, { title: t("score"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("p", { className: "dshx-muted", children: t("scoreHint") }),
      WEIGHTS.map((weight) => /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingText, { name: ["advisor", "score", weight], label: t(`weight.${weight}`) }, weight))
    ] })
  ] });
}
function Override2({ name, label }) {
  const t = useText(text3);
  const setting = useSetting(name);
  const options = [
    { value: "null", label: t("followMode") },
    { value: "true", label: t("on") },
    { value: "false", label: t("off") }
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingRow, { label, error: setting.error, children: (described) => /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(
    Select,
    {
      ...described,
      options,
      value: String(setting.value ?? null),
      onChange: (value) => setting.set(JSON.parse(value))
    }
  ) });
}

// src/client/features/advisor/style.css
var style_default2 = ".dshx-advice {\n  display: grid;\n  gap: 6px;\n  padding: 10px 12px;\n  border: 1px solid var(--dshx-border);\n  border-radius: 12px;\n  overflow-wrap: anywhere;\n}\n\n.dshx-advice-list {\n  margin-block: 6px;\n}\n\n.dshx-advice > .dshx-row > .dshx-grow {\n  flex-basis: auto;\n}\n\n.dshx-advice :is(p, dl, dd) {\n  margin: 0;\n  white-space: pre-line;\n}\n\n.dshx-advice :is(summary, dt),\n.dshx-advisor dt,\n.dshx-advisor-triggers small {\n  color: var(--dshx-muted);\n  font-size: 12px;\n}\n\n.dshx-advice summary {\n  cursor: pointer;\n}\n\n.dshx-advice dt {\n  margin-top: 6px;\n}\n\n:is(.dshx-advice, .dshx-advisor) code {\n  font-family: var(--ds-font-family-code);\n  font-size: 0.92em;\n}\n\n.dshx-advisor-figures,\n.dshx-advisor-fields {\n  display: grid;\n  grid-template-columns: repeat(auto-fit, minmax(120px, 1fr));\n  gap: 8px;\n  margin: 0;\n}\n\n.dshx-advisor-fields:not([data-narrow]) {\n  grid-template-columns: repeat(auto-fit, minmax(min(220px, 100%), 1fr));\n}\n\n.dshx-advisor-figures dd {\n  margin: 0;\n  font-variant-numeric: tabular-nums;\n}\n\n.dshx-advisor table {\n  width: 100%;\n  border-collapse: collapse;\n}\n\n.dshx-advisor :is(th, td) {\n  padding: 2px 0 2px 4px;\n  font-weight: normal;\n  text-align: start;\n}\n\n.dshx-advisor th:first-child {\n  padding-left: 0;\n  overflow-wrap: anywhere;\n}\n\n.dshx-advisor td {\n  width: 150px;\n}\n\n.dshx-advisor .dshx-tabs {\n  flex-wrap: wrap;\n  gap: 0 20px;\n}\n\n.dshx-advisor-triggers > div {\n  display: grid;\n  grid-template-columns: 116px repeat(3, minmax(0, 1fr));\n  align-items: end;\n  gap: 0 4px;\n  padding: 2px 0;\n}\n\n.dshx-advisor-triggers :is(span, p) {\n  margin: 0;\n  line-height: 32px;\n}\n\n.dshx-advisor-triggers p {\n  padding-left: 10px;\n}\n\n.dshx-advisor-triggers select {\n  padding-inline: 4px 0;\n}\n\n.dshx-advisor-triggers > div + div small {\n  display: none;\n}\n\n@media (width < 560px) {\n  .dshx-advisor-button .dshx-header-label {\n    display: none;\n  }\n  .dshx-advisor-triggers > div {\n    grid-template-columns: repeat(3, minmax(0, 1fr));\n  }\n  .dshx-advisor-triggers span {\n    grid-column: 1 / -1;\n    font-weight: 500;\n  }\n  .dshx-advisor-triggers > div + div small {\n    display: inline;\n  }\n  .dshx-advisor-triggers select {\n    font-size: 12px;\n  }\n}\n\n.dshx-advisor-answer > .dshx-notice {\n  align-items: flex-start;\n  max-height: 30vh;\n  overflow: auto;\n}\n";

// src/client/features/advisor/index.tsx
var advisor_default = defineFeature({
  name: "advisor",
  css: style_default2,
  setup(ui) {
    const entry = { id: "dshx-advisor", order: 50 };
    ui.slot("conversation.session.header.utilities", { ...entry, order: 40 }, AdvisorButton);
    ui.slot("conversation.hero.options", entry, AdvisorButton);
    ui.slot("conversation.input.dock", entry, CommandAnswer);
    ui.slot("conversation.chat.turnTail", entry, FinalAdvice);
    ui.rowNode("dshx-advice", advisedRows, StepAdvice);
    addSettingsTab({ id: "advisor", order: 30, label: () => translate(text3)("advisor"), Content: AdvisorTab });
  }
});

// src/client/features/basics/index.tsx
var import_react18 = require("react");

// src/client/features/basics/text.ts
var text6 = dictionary(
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
    unsupported: "dshx 未启用：它需要 DSH 0.2.1 或更高版本，当前为 DSH {found}。",
    failed: "dshx 未启用：{executable} 无法启动（{reason}）。请运行 `dshx doctor`。",
    untested: "dshx 未在 DSH {untestedDsh} 上测试过。可运行 `dshx doctor --self-test` 检验，无需密钥。",
    limit: "dshx 在当前 DSH 中无法{ability}（{cause}）。",
    limitTurnsOff: "dshx 在当前 DSH 中无法{ability}（{cause}）。已关闭：{features}。",
    featureFailed: "dshx 遇到程序错误，已关闭{feature}，重启 DSH 后恢复。详情见 DSH 的终端。",
    "can.sessions": "跟踪会话",
    "can.history": "读取会话日志",
    "can.events": "监视会话",
    "can.tools": "提供工具",
    "can.tool_hiding": "对模型隐藏不可用的工具",
    "can.tool_list": "列出会话的工具",
    "can.commands": "提供斜杠命令",
    "can.prompt": "补充系统提示词",
    "can.tool_hooks": "跟踪工具调用",
    "can.step_hooks": "在步骤之间发言",
    "can.take_over": "代为回复消息",
    "can.routes": "列出模型",
    "can.children": "运行子会话",
    "can.sandbox": "隔离候选的命令",
    "can.pages": "提供页面",
    "can.pushes": "即时更新页面",
    "feature.advisor": "顾问",
    "feature.chat": "对话中的对比",
    "feature.consult": "专家咨询",
    separator: "、",
    settings: "修正以下问题之前，dshx 不会使用设置文件：{problem}",
    dismiss: "知道了"
  }
);

// src/client/features/basics/index.tsx
var import_jsx_runtime20 = require("react/jsx-runtime");
function Once({ name, occasion, children }) {
  const t = useText(text6);
  const key = `dshx.seen${name}`;
  const [seen, setSeen] = (0, import_react18.useState)(() => localStorage.getItem(key));
  if (occasion === seen) return null;
  const dismiss = () => {
    localStorage.setItem(key, occasion);
    setSeen(occasion);
  };
  return /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("div", { className: "dshx-dock", children: /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Notice, { tone: "warn", action: /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Button, { onClick: dismiss, children: t("dismiss") }), children }) });
}
function StatusNotice() {
  const t = useText(text6);
  const status2 = useStatus();
  const { data: problem } = useQuery("settings.problem", null, "settings.changed");
  const show = (notice) => /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("div", { className: "dshx-dock", children: notice });
  if (status2.kind === "starting") return null;
  if (status2.kind !== "active") return show(/* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Notice, { tone: "error", children: t(status2.kind, status2) }));
  if (problem) return show(/* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Problem, { tone: "warn", children: t("settings", { problem }) }));
  const { restartedAt, untestedDsh, limits = [], failedFeatures = [] } = status2;
  const aboutDsh = limits.map((limit) => limitText(limit, t));
  if (untestedDsh) aboutDsh.push(t("untested", { untestedDsh }));
  return /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)(import_jsx_runtime20.Fragment, { children: [
    failedFeatures.length > 0 && show(/* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Notice, { tone: "error", children: failedFeatures.map((name) => failureText(name, t)).join(" ") })),
    aboutDsh.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Once, { name: "Limits", occasion: JSON.stringify([untestedDsh, limits]), children: aboutDsh.map((line) => /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("div", { children: line }, line)) }),
    restartedAt !== null && /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Once, { name: "Restart", occasion: String(restartedAt), children: t("restarted") })
  ] });
}
var basics_default = defineFeature({
  name: "basics",
  setup: (ui) => ui.slot("conversation.input.dock", { id: "dshx-status", order: 10 }, StatusNotice)
});

// src/client/features/chat/dock.tsx
var import_react29 = require("react");

// src/client/features/chat/gate.tsx
var import_react25 = require("react");

// src/client/features/verdict/text.ts
var text7 = dictionary(
  {
    "verdict.passed": "Check passed",
    "verdict.own_tests_fail": "Its own tests fail",
    "verdict.dropped_tests": "Dropped tests",
    "verdict.own_tests_only": "Needs its own tests",
    "verdict.too_few_tests": "Too few tests ran",
    "verdict.failed": "Check failed",
    "verdict.timed_out": "Check timed out",
    "verdict.not_run": "Not checked",
    passed: "{n} passed",
    failed: "{n} failed",
    skipped: "{n} skipped",
    comma: ", ",
    itemComma: ", ",
    andMore: "{items}, and {n} more",
    settings: "Settings → dshx → Comparison",
    sandbox: "Sandbox: {name}",
    noSandbox: "No sandbox",
    "agent.fully": "agent confined",
    "agent.writes_only": "agent confined in its writes only",
    "agent.no": "agent not confined",
    online: "network on",
    offline: "network off"
  },
  {
    "verdict.passed": "检查通过",
    "verdict.own_tests_fail": "自己的测试未通过",
    "verdict.dropped_tests": "去掉了部分测试",
    "verdict.own_tests_only": "依赖自己改的测试",
    "verdict.too_few_tests": "运行的测试太少",
    "verdict.failed": "检查未通过",
    "verdict.timed_out": "检查超时",
    "verdict.not_run": "未检查",
    passed: "{n} 个通过",
    failed: "{n} 个失败",
    skipped: "{n} 个跳过",
    comma: "，",
    itemComma: "、",
    andMore: "{items}，另有 {n} 项",
    settings: "设置 → dshx → 对比",
    sandbox: "沙箱：{name}",
    noSandbox: "无沙箱",
    "agent.fully": "智能体受限",
    "agent.writes_only": "智能体仅写入受限",
    "agent.no": "智能体不受限",
    online: "网络开启",
    offline: "网络关闭"
  }
);

// src/client/features/verdict/parts.tsx
var import_jsx_runtime21 = require("react/jsx-runtime");
var TONES = {
  passed: "success",
  own_tests_fail: "warn",
  dropped_tests: "warn",
  own_tests_only: "warn",
  too_few_tests: "error",
  failed: "error",
  timed_out: "error",
  not_run: "neutral"
};
function VerdictBadge({ verdict }) {
  const t = useText(text7);
  return /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Badge, { tone: TONES[verdict], children: t(`verdict.${verdict}`) });
}
function Warnings({ of }) {
  return of.map((words) => /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Notice, { tone: "warn", children: words }, words));
}

// src/client/features/chat/adopt.tsx
var import_react19 = require("react");

// src/client/features/verdict/words.ts
var LISTED_ITEMS = 8;
function useWords2() {
  const t = useText(text7);
  function list(all, total = all.length) {
    const shown = all.slice(0, LISTED_ITEMS);
    const items = shown.join(t("itemComma"));
    return total > shown.length ? t("andMore", { items, n: total - shown.length }) : items;
  }
  function counts(tests) {
    const kinds = ["passed", "failed", "skipped"].filter((it) => it === "passed" || tests[it] > 0);
    return kinds.map((kind) => t(kind, { n: tests[kind] })).join(t("comma"));
  }
  function confinement({ sandbox, agent, network }) {
    const facts = [
      sandbox === "none" ? t("noSandbox") : t("sandbox", { name: sandbox }),
      t(`agent.${agent}`),
      t(network ? "online" : "offline")
    ];
    return facts.join(" · ");
  }
  return { list, counts, confinement };
}

// src/client/features/chat/adopted.tsx
var import_jsx_runtime22 = require("react/jsx-runtime");
var text8 = dictionary(
  {
    commit: "Candidate {label} is now commit {commit} on {branch}. Later rounds start from it.",
    detached: "Candidate {label} is now commit {commit}. Later rounds start from it.",
    branch: "Candidate {label} is now commit {commit} on the branch {branch}. Your checkout is unchanged.",
    uncommitted: "The changes of candidate {label} are in your files, uncommitted.",
    reply: "The reply of candidate {label} is kept for later rounds. No commit was made.",
    only: "Only these files: {files}",
    undo: "Undo"
  },
  {
    commit: "候选 {label} 已提交为 {branch} 上的 {commit}，之后的对比将从这里开始。",
    detached: "候选 {label} 已提交为 {commit}，之后的对比将从这里开始。",
    branch: "候选 {label} 已提交为分支 {branch} 上的 {commit}，工作区保持不变。",
    uncommitted: "候选 {label} 的改动已写入工作区，尚未提交。",
    reply: "已保留候选 {label} 的回复，供之后的对比参考。没有创建提交。",
    only: "仅限这些文件：{files}",
    undo: "撤销"
  }
);
var adoptionsOf = ({ earlier_adoptions, adoption }) => adoption ? [...earlier_adoptions, adoption] : [];
function Adopted({ round, busy, onUndo }) {
  const t = useText(text8);
  const words = useWords2();
  const describe = ({ kind, label, turn, commit, branch, paths, notes }) => [
    t(kind === "commit" && branch === null ? "detached" : kind, {
      label: label.toUpperCase() + (turn === null ? "" : `@${turn}`),
      commit: commit?.slice(0, 7),
      branch
    }),
    ...paths.length > 0 ? [t("only", { files: words.list(paths) })] : [],
    ...notes
  ];
  const undo = onUndo && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(Button, { guarded: true, disabled: busy, onClick: onUndo, children: t("undo") });
  return adoptionsOf(round).map((adoption) => /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(Notice, { tone: "success", action: adoption === round.adoption && undo, children: describe(adoption).join("\n") }, adoption.adopted_ms));
}

// src/client/features/chat/text.ts
var text9 = dictionary(
  {
    switch: "Comparison test",
    switchHint: "Send each message to several models at once, and adopt the best result",
    setUp: "Set up",
    comparing: "Comparing {models}",
    comparingBlind: "Comparing blind: {models}",
    noCheck: "No check",
    models: "Models",
    model: "Model {n}",
    remove: "Remove {label}",
    add: "Add a model",
    billed: "Each model is billed for its own work.",
    none: "None",
    check: "Check",
    setup: "Setup",
    copy: "Copied files",
    checkHint: "Runs on each result, in the sandbox unless that is off. It must exit with 0, and run no fewer tests than on the base.",
    protect: "Protected files",
    protectHint: "One pattern a line. The check sees the originals of these, as of the tests and runner settings that dshx knows.",
    blind: "Blind: hide the models until I decide",
    useProject: "Reset to project",
    gate: "The comparison is waiting for your decision.",
    gatePlaceholder: "Adopt a result, follow up, or discard all",
    question: "Before the comparison starts",
    confirmCommands: "The project’s dshx.toml asks for the following. A model could have written it. Commands run in the sandbox unless that is off, and candidates can read copied files.",
    allow: "Allow and start",
    skipCommands: "Start without them",
    uncommitted: "The workspace has uncommitted changes ({n}). Candidates can start from them; adopting a result then commits them too. Likely secrets, such as .env, are left out.",
    include: "Include them and start",
    fromLastCommit: "Start from the last commit",
    retry: "Check again",
    restore: "Put the message back in the composer",
    unavailable: "This comparison cannot be shown: {error}",
    "state.running": "Running",
    "state.finished": "Finished",
    "state.cancelled": "Stopped",
    "state.interrupted": "Interrupted",
    "state.invalid": "Invalid",
    "state.cost_limit": "Reached its cost limit",
    "state.adopted": "Adopted",
    "state.discarded": "Discarded",
    base: "From {commit}",
    hidden: "Models hidden",
    stop: "Stop",
    stopAll: "Stop all",
    discard: "Discard all",
    discardForGood: "Discard for good",
    keep: "Keep",
    starting: "Preparing the project, and trying any check on the untouched base. No model has been called yet.",
    wide: "Wide view",
    adopt: "Adopt this result",
    adoptWithSecret: "Commit it with the secret",
    cancel: "Cancel",
    candidate: "Candidate {label}",
    rank: "Rank {n}",
    tiedRank: "Rank {n} · tie",
    rankRules: "Ranked by the check, then by having completed, then by having changed something, then by the cross-tests",
    "phase.preparing": "Preparing",
    "phase.running": "Working",
    "phase.capturing": "Saving its work",
    "phase.checking": "Checking",
    "phase.done": "Done",
    "outcome.completed": "Completed",
    "outcome.failed": "Failed",
    "outcome.timed_out": "Timed out",
    "outcome.cancelled": "Stopped",
    checkResult: "Check:",
    baseTests: "With the base’s tests:",
    ownTests: "With its own tests:",
    exit: "exit {code}",
    outOfTime: "timed out",
    noResult: "no result",
    noOutput: "(no output)",
    failing: "Failing: {names}",
    failsOnBase: "fails on the base",
    failsOnBaseWith: "fails on the base: {counts}",
    mayBeRight: "Its changes to tests may be right, if the task changes behaviour. Read them.",
    protectedChanged: "Changed existing tests, runner settings or protected files: {files}",
    progress: "{time} · tool calls {tools} · steps {steps}",
    noCalls: "No tool calls",
    omitted: "and {n} more",
    tokensIn: "Tokens in",
    tokensOut: "Tokens out",
    cache: "Cache hit",
    firstToken: "First token",
    rate: "Tokens/s",
    cost: "Cost",
    file: "1 file",
    files: "{n} files",
    noChanges: "No changes",
    binary: "binary",
    fileAdded: "new",
    fileDeleted: "deleted",
    fileRenamed: "renamed",
    changes: "Changes",
    session: "Session",
    changesOf: "Changes of candidate {label}",
    downloadFile: "Download file",
    downloadPatch: "Download patch",
    downloadTree: "Download tree",
    truncated: "The rest is too long to show. The downloads are complete.",
    "state.waiting": "Waiting for you",
    adoptLeader: "Adopt {label}",
    byRank: "In rank order",
    saveToProject: "Save to dshx.toml",
    savedToProject: "Saved to dshx.toml. Commit it before you compare.",
    showNamed: "Show {n} names",
    showFewer: "Show fewer",
    gateRunning: "The comparison is being worked on.",
    keepLeader: "Keep {label}’s reply",
    keepReply: "Keep this reply",
    adoptOtherwise: "Adopt…",
    followUp: "Follow up",
    recheck: "Recheck",
    resume: "Resume",
    diffTwo: "Diff two",
    crossTesting: "Some candidates tie, so each one’s new tests are run on the others.",
    turns: "Turns",
    turnChanges: "Its changes",
    adoptTurn: "Adopt this turn…",
    open: "Open",
    opening: "Opening…",
    copyPath: "Copy",
    folderHint: "Run and edit its files there. Your edits become a turn.",
    changesBetween: "From {from} to {label}",
    diffFrom: "From",
    diffTo: "To",
    theBase: "The base",
    noDifference: "Their files are the same"
  },
  {
    switch: "对比测试",
    switchHint: "把每条消息同时发给多个模型，并采纳最好的结果",
    setUp: "设置",
    comparing: "对比 {models}",
    comparingBlind: "盲测对比 {models}",
    noCheck: "无检查",
    models: "模型",
    model: "模型 {n}",
    remove: "移除{label}",
    add: "添加模型",
    billed: "每个模型都会单独计费。",
    none: "无",
    check: "检查命令",
    setup: "准备命令",
    copy: "复制的文件",
    checkHint: "对每个结果运行；除非关闭了沙箱，否则在沙箱中运行。退出码须为 0，且运行的测试不能少于基线。",
    protect: "受保护的文件",
    protectHint: "每行一个匹配模式。检查时使用这些文件的原始版本；dshx 能识别的测试和运行配置无需填写。",
    blind: "盲测：做出选择之前隐藏模型名称",
    useProject: "恢复项目设置",
    gate: "对比已结束，等待你的选择。",
    gatePlaceholder: "请先采纳一个结果、追问，或全部放弃",
    question: "开始对比之前",
    confirmCommands: "项目的 dshx.toml 要求执行以下内容。这个文件可能被模型改写过。除非关闭了沙箱，命令都在沙箱中运行；候选可以读取复制的文件。",
    allow: "允许并开始",
    skipCommands: "不执行，直接开始",
    uncommitted: "工作区有 {n} 处未提交的改动。候选可以从这些改动开始，采纳结果时它们会一并提交。.env 等可能含有密钥的文件不包含在内。",
    include: "包含它们并开始",
    fromLastCommit: "从上一次提交开始",
    retry: "重新检查",
    restore: "把消息放回输入框",
    unavailable: "无法显示这次对比：{error}",
    "state.running": "进行中",
    "state.finished": "已结束",
    "state.cancelled": "已停止",
    "state.interrupted": "已中断",
    "state.invalid": "无效",
    "state.cost_limit": "已达费用上限",
    "state.adopted": "已采纳",
    "state.discarded": "已放弃",
    base: "基于 {commit}",
    hidden: "模型已隐藏",
    stop: "停止",
    stopAll: "全部停止",
    discard: "全部放弃",
    discardForGood: "永久放弃",
    keep: "保留",
    starting: "正在准备项目；如果设有检查，会先在未改动的基线上试运行。尚未调用任何模型。",
    wide: "宽屏视图",
    adopt: "采纳此结果",
    adoptWithSecret: "连同密钥一起提交",
    cancel: "取消",
    candidate: "候选 {label}",
    rank: "第 {n} 名",
    tiedRank: "并列第 {n} 名",
    rankRules: "排名依据依次为：检查结果、是否完成任务、是否有改动、交叉测试",
    "phase.preparing": "准备中",
    "phase.running": "工作中",
    "phase.capturing": "保存中",
    "phase.checking": "检查中",
    "phase.done": "已结束",
    "outcome.completed": "已完成",
    "outcome.failed": "失败",
    "outcome.timed_out": "超时",
    "outcome.cancelled": "已停止",
    checkResult: "检查：",
    baseTests: "使用基线的测试：",
    ownTests: "使用自己的测试：",
    exit: "退出码 {code}",
    outOfTime: "超时",
    noResult: "没有结果",
    noOutput: "（没有输出）",
    failing: "失败的测试：{names}",
    failsOnBase: "在基线上未通过",
    failsOnBaseWith: "在基线上未通过：{counts}",
    mayBeRight: "如果任务本就要改变行为，它对测试的改动可能是对的。请查看这些改动。",
    protectedChanged: "改动了现有的测试、运行配置或受保护文件：{files}",
    progress: "{time} · 工具调用 {tools} · 步数 {steps}",
    noCalls: "没有工具调用",
    omitted: "另有 {n} 项",
    tokensIn: "输入 token",
    tokensOut: "输出 token",
    cache: "缓存命中",
    firstToken: "首 token",
    rate: "token/秒",
    cost: "费用",
    file: "1 个文件",
    files: "{n} 个文件",
    noChanges: "没有改动",
    binary: "二进制",
    fileAdded: "新增",
    fileDeleted: "删除",
    fileRenamed: "重命名",
    changes: "改动",
    session: "会话",
    changesOf: "候选 {label} 的改动",
    downloadFile: "下载文件",
    downloadPatch: "下载补丁",
    downloadTree: "下载全部文件",
    truncated: "其余内容过长，未予显示。下载的文件是完整的。",
    "state.waiting": "等待你的回答",
    adoptLeader: "采纳 {label}",
    byRank: "按排名排序",
    saveToProject: "保存到 dshx.toml",
    savedToProject: "已保存到 dshx.toml，请在对比前提交。",
    showNamed: "显示 {n} 个名称",
    showFewer: "收起",
    gateRunning: "对比正在继续进行。",
    keepLeader: "保留 {label} 的回复",
    keepReply: "保留此回复",
    adoptOtherwise: "采纳…",
    followUp: "追问",
    recheck: "重新检查并排名",
    resume: "重新运行",
    diffTwo: "两两比较",
    crossTesting: "有候选并列，正在用各自新写的测试互相检验。",
    turns: "各步",
    turnChanges: "查看改动",
    adoptTurn: "采纳这一步…",
    open: "打开",
    opening: "正在打开…",
    copyPath: "复制",
    folderHint: "可以在那里运行和编辑它的文件，你的改动会成为新的一步。",
    changesBetween: "从 {from} 到 {label}",
    diffFrom: "起点",
    diffTo: "终点",
    theBase: "基线",
    noDifference: "两者的文件完全相同"
  }
);

// src/client/features/chat/adopt.tsx
var import_jsx_runtime23 = require("react/jsx-runtime");
var PLAIN = {
  target: { kind: "head" },
  message: null,
  paths: [],
  allow_secrets: false
};
var hasWork = (run) => run.capture !== null && run.changes.files > 0;
var holdsSecret = (run) => run.notices.some((notice) => notice.kind === "holds_secret");
function offerOf(run, round) {
  if (run.phase !== "done") return void 0;
  const taken = adoptionsOf(round).filter((it) => it.kind !== "reply");
  const isFurther = taken.every((it) => it.label === run.label && it.capture && it.capture !== run.capture);
  if (hasWork(run)) return isFurther ? "work" : void 0;
  const hasAnswered = run.capture !== null && run.outcome === "completed" && run.reply !== "";
  return hasAnswered && !round.adoption ? "reply" : void 0;
}
function Adopt({ run, isWinner, busy, decide, children }) {
  const t = useText(text9);
  const [isAsking, setAsking] = (0, import_react19.useState)(false);
  const adopt = (allow_secrets) => decide({ kind: "adopt", ...PLAIN, label: run.label, allow_secrets });
  return /* @__PURE__ */ (0, import_jsx_runtime23.jsxs)(import_jsx_runtime23.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(
      Button,
      {
        variant: isWinner && !holdsSecret(run) ? "primary" : "outline",
        guarded: true,
        disabled: busy,
        onClick: () => holdsSecret(run) ? setAsking(!isAsking) : adopt(false),
        children: isAsking ? t("cancel") : children
      }
    ),
    isAsking && /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Button, { variant: "danger", disabled: busy, onClick: () => adopt(true), children: t("adoptWithSecret") })
  ] });
}

// src/client/features/chat/adoption.tsx
var import_react20 = require("react");
var import_jsx_runtime24 = require("react/jsx-runtime");
var text10 = dictionary(
  {
    title: "Adopt from candidate {label}",
    where: "Where it goes",
    head: "A commit on the current branch",
    branch: "A commit on a new branch; your checkout stays as it is",
    uncommitted: "Into your files, without a commit",
    branchName: "Branch",
    message: "Commit message",
    usualMessage: "The first line of the request",
    files: "Files",
    filesHint: "Adopt some files now, and then others from another candidate.",
    unlisted: "Files that are not listed ({n})",
    unlistedHint: "One path, folder or pattern a line. They are taken anyway if all above are ticked.",
    secret: "Take it although it holds a secret",
    adopt: "Adopt"
  },
  {
    title: "采纳候选 {label} 的改动",
    where: "采纳到",
    head: "在当前分支上提交",
    branch: "提交到新分支，工作区保持不变",
    uncommitted: "写入工作区的文件，不提交",
    branchName: "分支名",
    message: "提交说明",
    usualMessage: "请求的第一行",
    files: "文件",
    filesHint: "可以先采纳部分文件，再从另一个候选采纳其他文件。",
    unlisted: "未列出的文件（{n} 个）",
    unlistedHint: "每行一个路径、文件夹或匹配模式。如果上面全部勾选，它们也会一并采纳。",
    secret: "即使含有密钥也采纳",
    adopt: "采纳"
  }
);
function AdoptionDialog({ turn, run, label, onClose }) {
  const t = useText(text10);
  const group = (0, import_react20.useId)();
  const { data: changes, error: unread } = useQuery("chat.changes", { turn, label, from: null });
  const [kind, setKind] = (0, import_react20.useState)("head");
  const [branch, setBranch] = (0, import_react20.useState)("");
  const [message, setMessage] = (0, import_react20.useState)("");
  const [leftOut, setLeftOut] = (0, import_react20.useState)([]);
  const [others, setOthers] = (0, import_react20.useState)("");
  const [allowsSecret, setAllowsSecret] = (0, import_react20.useState)(false);
  const action = useAction();
  const listed = changes?.paths.map(({ path }) => path) ?? [];
  const unlisted = (changes?.files ?? 0) - listed.length;
  const typed = others.split("\n").flatMap((line) => line.trim() || []);
  const chosen = [...listed.filter((path) => !leftOut.includes(path)), ...typed];
  const adopt = () => action.run(async () => {
    const target = kind === "branch" ? { kind, name: branch.trim() } : { kind };
    const choices = {
      message: kind !== "uncommitted" && message.trim() || null,
      paths: leftOut.length > 0 ? chosen : [],
      allow_secrets: allowsSecret
    };
    await call("chat.decide", { turn, decision: { kind: "adopt", label, target, ...choices } });
    onClose();
  });
  const problem = action.error ?? unread;
  const isComplete = chosen.length > 0 && (kind !== "branch" || branch.trim() !== "");
  return /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(Dialog, { title: t("title", { label: label.toUpperCase() }), onClose, children: /* @__PURE__ */ (0, import_jsx_runtime24.jsxs)("div", { className: "dshx-stack", children: [
    /* @__PURE__ */ (0, import_jsx_runtime24.jsxs)("fieldset", { className: "dshx-chat-group", children: [
      /* @__PURE__ */ (0, import_jsx_runtime24.jsx)("legend", { children: t("files") }),
      /* @__PURE__ */ (0, import_jsx_runtime24.jsx)("div", { className: "dshx-chat-choices dshx-code", children: listed.map((path) => /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(
        Checkbox,
        {
          label: path,
          checked: !leftOut.includes(path),
          onChange: (isOn) => setLeftOut(isOn ? leftOut.filter((it) => it !== path) : [...leftOut, path])
        },
        path
      )) }),
      /* @__PURE__ */ (0, import_jsx_runtime24.jsx)("small", { className: "dshx-muted", children: t("filesHint") })
    ] }),
    unlisted > 0 && /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(Field, { label: t("unlisted", { n: unlisted }), hint: t("unlistedHint"), children: /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(TextInput, { code: true, rows: 2, value: others, onChange: setOthers }) }),
    /* @__PURE__ */ (0, import_jsx_runtime24.jsxs)("fieldset", { className: "dshx-chat-group", children: [
      /* @__PURE__ */ (0, import_jsx_runtime24.jsx)("legend", { children: t("where") }),
      ["head", "branch", "uncommitted"].map((option) => /* @__PURE__ */ (0, import_jsx_runtime24.jsxs)("label", { className: "dshx-checkbox", children: [
        /* @__PURE__ */ (0, import_jsx_runtime24.jsx)("input", { type: "radio", name: group, checked: kind === option, onChange: () => setKind(option) }),
        /* @__PURE__ */ (0, import_jsx_runtime24.jsx)("span", { children: t(option) })
      ] }, option))
    ] }),
    kind === "branch" && /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(Field, { label: t("branchName"), children: /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(TextInput, { code: true, value: branch, onChange: setBranch }) }),
    kind !== "uncommitted" && /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(Field, { label: t("message"), children: /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(TextInput, { rows: 3, value: message, placeholder: t("usualMessage"), onChange: setMessage }) }),
    holdsSecret(run) && /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(Checkbox, { label: t("secret"), checked: allowsSecret, onChange: setAllowsSecret }),
    problem && /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(Problem, { children: problem }),
    /* @__PURE__ */ (0, import_jsx_runtime24.jsx)("div", { children: /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(Button, { variant: "primary", guarded: true, disabled: action.busy || !isComplete, onClick: adopt, children: t("adopt") }) })
  ] }) });
}

// src/client/features/chat/files.tsx
var import_react21 = require("react");

// src/client/features/chat/order.ts
var KEY = "dshx.chat.rankOrder";
var choice = new Cell(void 0);
function cardsOf(round, view) {
  return round.candidates.flatMap((run, index) => {
    const shown = view.candidates[index];
    return shown ? [{ run, shown }] : [];
  });
}
function useRankOrder(round, view) {
  const isByRank = useCell(choice) ?? localStorage.getItem(KEY) === "true";
  const cards2 = cardsOf(round, view);
  const rank = ({ shown }) => shown.place?.rank ?? cards2.length + 1;
  return {
    cards: isByRank ? cards2.toSorted((a, b) => rank(a) - rank(b)) : cards2,
    isRanked: cards2.length > 1 && cards2.some(({ shown }) => shown.place),
    isByRank,
    setByRank(isOn) {
      localStorage.setItem(KEY, String(isOn));
      choice.set(isOn);
    }
  };
}

// src/client/features/chat/routes.ts
var FIRST_CHOICE = 2;
var LAST_ROUTES = "dshx.chat.routes";
var rememberRoutes = (routes) => localStorage.setItem(LAST_ROUTES, routes.join("\n"));
function another(chosen, { routes, default: usual }) {
  const all = routes.map((route) => `${route.provider}/${route.model}`);
  const first = chosen[0] ?? usual ?? all[0] ?? "";
  const unused = [first, ...all].filter(
    (id) => !chosen.some((route) => route.split("@")[0] === id.split("@")[0])
  );
  return unused.find((id) => id.split("/")[0] === first.split("/")[0]) ?? unused[0] ?? first;
}
function firstChoice(known2) {
  const remembered2 = (localStorage.getItem(LAST_ROUTES) ?? "").split("\n");
  const chosen = remembered2.filter((route) => known2.providers.includes(route.split("/")[0] ?? ""));
  if (chosen.length > 0) return chosen;
  while (chosen.length < FIRST_CHOICE) chosen.push(another(chosen, known2));
  return chosen;
}
var modelOf = (route) => route.replace(/^[^/]*\//, "");

// src/client/features/chat/files.tsx
var import_jsx_runtime25 = require("react/jsx-runtime");
var STATUSES = { added: "fileAdded", deleted: "fileDeleted", renamed: "fileRenamed" };
function FileList({ changes, most, selected, onOpen }) {
  const t = useText(text9);
  const shown = changes.paths.slice(0, most);
  return /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)("ul", { className: "dshx-chat-files", children: [
    shown.map(({ path, status: status2, added, deleted }) => /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("li", { children: /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)(
      "button",
      {
        type: "button",
        title: path,
        disabled: !onOpen,
        "aria-current": path === selected,
        onClick: () => onOpen?.(path),
        children: [
          /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("span", { className: "dshx-grow dshx-clip dshx-code dshx-chat-path", children: /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("bdi", { dir: "ltr", children: path }) }),
          status2 in STATUSES && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Badge, { children: t(STATUSES[status2]) }),
          /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("span", { className: "dshx-muted", children: added === null ? t("binary") : `+${added} −${deleted}` })
        ]
      }
    ) }, path)),
    changes.files > shown.length && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("li", { className: "dshx-muted", children: t("omitted", { n: changes.files - shown.length }) })
  ] });
}
function Diff({ step, path }) {
  const t = useText(text9);
  const { data, error } = useQuery("chat.diff", { ...step, path });
  if (error) return /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Notice, { tone: "error", children: error });
  return /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)(import_jsx_runtime25.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(DiffTable, { path, lines: data?.lines ?? [] }),
    data?.truncated && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Notice, { children: t("truncated") })
  ] });
}
function sides(round, view) {
  return cardsOf(round, view).flatMap(({ run, shown }) => {
    const turns = shown.turns.filter((_, index) => run.turns[index]?.capture);
    return [
      ...run.capture ? [{ value: run.label, label: `${run.label.toUpperCase()} ${modelOf(run.agent)}`.trim() }] : [],
      ...turns.map(({ name }) => ({ value: name, label: name.toUpperCase() }))
    ];
  });
}
function FilesDialog({ turn, round, view, first, onClose }) {
  const t = useText(text9);
  const [label, setLabel] = (0, import_react21.useState)(first.label);
  const [from, setFrom] = (0, import_react21.useState)(first.from ?? "");
  const [wanted, setWanted] = (0, import_react21.useState)(first.path);
  const step = { turn, label, from: from || null };
  const { data: changes, error } = useQuery("chat.changes", step);
  const file = changes?.paths.find((it) => it.path === wanted) ?? changes?.paths[0];
  const options = sides(round, view);
  const link = (name, part) => /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(
    "a",
    {
      className: "dshx-button",
      "data-variant": "outline",
      download: true,
      href: downloadUrl("chat.export", { ...step, part }),
      children: name
    }
  );
  const downloads = /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)(import_jsx_runtime25.Fragment, { children: [
    file && file.status !== "deleted" && link(t("downloadFile"), { kind: "file", path: file.path }),
    link(t("downloadPatch"), { kind: "patch" }),
    link(t("downloadTree"), { kind: "tree" })
  ] });
  const title = t(from ? "changesBetween" : "changesOf", {
    label: label.toUpperCase(),
    from: from.toUpperCase()
  });
  return /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Dialog, { wide: true, title, actions: downloads, onClose, children: /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)("div", { className: "dshx-chat-browser", children: [
    /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)("div", { className: "dshx-chat-sides", children: [
      /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(
        Select,
        {
          "aria-label": t("diffFrom"),
          value: from,
          options: [{ value: "", label: t("theBase") }, ...options],
          onChange: setFrom
        }
      ),
      "→",
      /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Select, { "aria-label": t("diffTo"), value: label, options, onChange: setLabel })
    ] }),
    error && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Problem, { children: error }),
    changes && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(FileList, { changes, selected: file?.path, onOpen: setWanted }),
    changes && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("div", { children: file ? /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Diff, { step, path: file.path }) : t(from ? "noDifference" : "noChanges") })
  ] }) });
}

// src/client/features/chat/further.tsx
var import_react22 = require("react");

// src/client/features/verdict/refusal.tsx
var import_jsx_runtime26 = require("react/jsx-runtime");
var text11 = dictionary(
  {
    no_sandbox: "This machine has no sandbox for what the models write.",
    "no_sandbox.mend": "Without one, their commands and the check run with all your rights. To do that every time, switch off “Sandbox” under {settings}.",
    offline_unconfined: "Only the sandbox can switch the network off.",
    "offline_unconfined.mend": "Switch on “Sandbox”, or change “Network”, under {settings}.",
    nothing_to_allow: "The sandbox is to allow a path that does not exist.",
    "nothing_to_allow.mend": "Create it, or correct “Further paths to read” or “Further paths to write” under {settings}.",
    check_cannot_run: "The check cannot run on the untouched base, so no model was called.",
    "check_cannot_run.mend": "Correct “Check”, or install what it needs with “Set-up” under {settings}. If the task is to make it run, start anyway.",
    sandbox: "Start without a sandbox",
    runnable_check: "Start anyway"
  },
  {
    no_sandbox: "这台机器没有可用来限制模型代码的沙箱。",
    "no_sandbox.mend": "没有沙箱时，模型的命令和检查会以你的全部权限运行。如果每次都要这样，请在“{settings}”中关闭“沙箱”。",
    offline_unconfined: "只有沙箱才能关闭网络。",
    "offline_unconfined.mend": "请在“{settings}”中开启“沙箱”，或更改“网络”。",
    nothing_to_allow: "沙箱要允许的一个路径不存在。",
    "nothing_to_allow.mend": "请创建它，或在“{settings}”中更正“额外可读路径”或“额外可写路径”。",
    check_cannot_run: "检查命令无法在未改动的基线上运行，因此没有调用任何模型。",
    "check_cannot_run.mend": "请更正“检查命令”，或用“{settings}”中的“准备命令”安装所需依赖。如果任务就是让它能运行，可以仍然开始。",
    sandbox: "不用沙箱，直接开始",
    runnable_check: "仍然开始"
  }
);
var WAIVERS = {
  no_sandbox: "sandbox",
  check_cannot_run: "runnable_check"
};
function Refusal({ refusal, busy, onWaive, children }) {
  const t = useText(text11);
  const settings = useText(text7)("settings");
  const detail = "reason" in refusal ? refusal.reason : "path" in refusal && refusal.path;
  const waiver = WAIVERS[refusal.kind];
  return /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)(import_jsx_runtime26.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("div", { children: t(refusal.kind) }),
    detail && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("pre", { className: "dshx-pre", children: detail }),
    refusal.kind === "check_cannot_run" && refusal.blame && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(Warnings, { of: [refusal.blame] }),
    /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("div", { children: t(`${refusal.kind}.mend`, { settings }) }),
    /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)("div", { className: "dshx-row", children: [
      children,
      waiver && onWaive && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(
        Button,
        {
          variant: waiver === "sandbox" ? "danger" : "outline",
          guarded: true,
          disabled: busy,
          onClick: () => onWaive(waiver),
          children: t(waiver)
        }
      )
    ] })
  ] });
}

// src/client/features/chat/further.tsx
var import_jsx_runtime27 = require("react/jsx-runtime");
var text12 = dictionary(
  {
    starting: "Trying the check on the untouched base.",
    to: "To",
    prompt: "Message",
    promptHint: "Each goes on from its own work, in its own session, and is told how its check failed.",
    from: "Go on from",
    agent: "Who does it",
    sameAgent: "Its own model",
    agentHint: "Another model takes the work over, and is told the story so far.",
    send: "Send",
    recheckHint: "It runs on the stored results, which are then ranked again. No model is called.",
    keep: "Use these for this chat’s later rounds too",
    resumeHint: "These could not work, and are run again: {labels}. Each is billed again.",
    resumeChecks: "The checks that did not run are run now. No model is called."
  },
  {
    starting: "正在未改动的基线上试运行检查。",
    to: "发给",
    prompt: "消息",
    promptHint: "每个候选在自己的会话中、基于自己的改动继续，并会得知检查失败的输出。",
    from: "基于哪一步",
    agent: "由谁来做",
    sameAgent: "它自己的模型",
    agentHint: "可以由另一个模型接手，它会得知此前的经过。",
    send: "发送",
    recheckHint: "对已保存的结果运行检查，然后重新排名。不调用任何模型。",
    keep: "此对话之后的对比也使用这些设置",
    resumeHint: "这些候选未能正常工作，将重新运行：{labels}。每个都会再次计费。",
    resumeChecks: "现在运行此前没有运行的检查。不调用任何模型。"
  }
);
function WorkDialog({ turn, title, action, work, onClose, children }) {
  const t = useText(text12);
  const { run, busy, error } = useAction();
  const [refusal, setRefusal] = (0, import_react22.useState)(null);
  const [waived, setWaived] = (0, import_react22.useState)([]);
  const begin = (waivers) => run(async () => {
    if (!work) return;
    setRefusal(null);
    setWaived(waivers);
    const refused = await call("chat.take_up", { turn, work, waivers });
    if (refused) setRefusal(refused);
    else onClose();
  });
  return /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Dialog, { title, onClose, children: /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)("div", { className: "dshx-stack", children: [
    children,
    error && /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Problem, { children: error }),
    /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("div", { children: /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Button, { variant: "primary", guarded: true, disabled: busy || !work, onClick: () => begin([]), children: action }) }),
    busy && /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Notice, { tone: "info", action: /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("progress", { "aria-label": t("starting") }), children: t("starting") }),
    refusal && /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("div", { className: "dshx-chat-question dshx-stack", role: "alert", children: /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Refusal, { refusal, busy, onWaive: (waiver) => begin([...waived, waiver]) }) })
  ] }) });
}
function FollowUpDialog({ labels: first, ...props }) {
  const t = useText(text12);
  const words = useText(text9);
  const { round, view } = props;
  const [labels2, setLabels] = (0, import_react22.useState)(first);
  const [prompt, setPrompt] = (0, import_react22.useState)("");
  const [route, setRoute] = (0, import_react22.useState)("");
  const [from, setFrom] = (0, import_react22.useState)("");
  const only = labels2.length === 1 ? round.candidates.findIndex((run) => run.label === labels2[0]) : -1;
  const reply = round.candidates[only]?.reply;
  const turns = view.candidates[only]?.turns.filter((_, index) => round.candidates[only]?.turns[index]?.capture) ?? [];
  const start = turns.find((it) => it.name === from);
  const work = {
    kind: "follow_up",
    labels: start ? [start.name] : labels2,
    prompt,
    route: route || null
  };
  const isComplete = labels2.length > 0 && prompt.trim() !== "";
  return /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)(WorkDialog, { ...props, title: words("followUp"), action: t("send"), work: isComplete ? work : void 0, children: [
    round.candidates.length > 1 && /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)("fieldset", { className: "dshx-chat-group", children: [
      /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("legend", { children: t("to") }),
      /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("div", { className: "dshx-row", children: round.candidates.map(({ label, agent }) => /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(
        Checkbox,
        {
          label: `${label.toUpperCase()} ${modelOf(agent)}`.trim(),
          checked: labels2.includes(label),
          onChange: (isOn) => setLabels(isOn ? [...labels2, label] : labels2.filter((it) => it !== label))
        },
        label
      )) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Field, { label: t("prompt"), hint: t("promptHint"), children: /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(TextInput, { "data-autofocus": true, rows: 4, value: prompt, onChange: setPrompt }) }),
    reply && /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("blockquote", { className: "dshx-chat-quote", children: /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Markdown, { text: reply }) }),
    turns.length > 1 && /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Field, { label: t("from"), children: /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(
      Select,
      {
        value: (start ?? turns.find((it) => it.is_standing))?.name ?? "",
        options: turns.map((it) => ({
          value: it.name,
          label: `${it.name.toUpperCase()} · ${it.result}`
        })),
        onChange: setFrom
      }
    ) }),
    /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Field, { label: t("agent"), hint: t("agentHint"), children: /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(RouteSelect, { label: t("agent"), none: t("sameAgent"), value: route, onChange: setRoute }) })
  ] });
}
function RecheckDialog(props) {
  const t = useText(text12);
  const words = useText(text9);
  const { procedure } = props.round;
  const [check, setCheck] = (0, import_react22.useState)(procedure.check ?? "");
  const [protect, setProtect] = (0, import_react22.useState)(procedure.protect.join("\n"));
  const [isKept, setKept] = (0, import_react22.useState)(false);
  const work = { kind: "recheck", check, protect: protect.split("\n"), is_kept: isKept };
  return /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)(
    WorkDialog,
    {
      ...props,
      title: words("recheck"),
      action: words("recheck"),
      work: check.trim() ? work : void 0,
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Field, { label: words("check"), hint: t("recheckHint"), children: /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(
          TextInput,
          {
            "data-autofocus": true,
            code: true,
            rows: Math.max(2, check.split("\n").length),
            value: check,
            onChange: setCheck
          }
        ) }),
        /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Field, { label: words("protect"), hint: words("protectHint"), children: /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(TextInput, { code: true, rows: 2, value: protect, placeholder: words("none"), onChange: setProtect }) }),
        /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Checkbox, { label: t("keep"), checked: isKept, onChange: setKept })
      ]
    }
  );
}
function ResumeDialog(props) {
  const t = useText(text12);
  const title = useText(text9)("resume");
  const { round, view } = props;
  const lost = round.candidates.filter((_, index) => view.candidates[index]?.could_not_work);
  const [labels2] = (0, import_react22.useState)(lost.map(({ label }) => label.toUpperCase()).join(", "));
  return /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(WorkDialog, { ...props, title, action: title, work: { kind: "resume" }, children: /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("div", { children: labels2 ? t("resumeHint", { labels: labels2 }) : t("resumeChecks") }) });
}

// src/client/features/chat/dialogs.tsx
var import_jsx_runtime28 = require("react/jsx-runtime");
function Dialogs({ opened, ...props }) {
  switch (opened?.kind) {
    case "files":
      return /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(FilesDialog, { ...props, first: opened });
    case "adoption": {
      const run = props.round.candidates.find(({ label }) => label === opened.label.split("@")[0]);
      return run && /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(AdoptionDialog, { ...props, run, label: opened.label });
    }
    case "follow_up":
      return /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(FollowUpDialog, { ...props, labels: opened.labels });
    case "recheck":
      return /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(RecheckDialog, { ...props });
    case "resume":
      return /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(ResumeDialog, { ...props });
    default:
      return null;
  }
}

// src/client/features/chat/discard.tsx
var import_react23 = require("react");
var import_jsx_runtime29 = require("react/jsx-runtime");
function Discard({ busy, onDiscard }) {
  const t = useText(text9);
  const [isAsking, setAsking] = (0, import_react23.useState)(false);
  return /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)(import_jsx_runtime29.Fragment, { children: [
    isAsking && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Button, { variant: "danger", disabled: busy, onClick: onDiscard, children: t("discardForGood") }),
    /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Button, { disabled: busy, onClick: () => setAsking(!isAsking), children: t(isAsking ? "keep" : "discard") })
  ] });
}

// src/client/features/chat/state.ts
var import_react24 = require("react");
var POLL_MS = 2e3;
var UNDO_POLL_MS = 5e3;
var KEPT_PUSHES = 200;
var chats = new Cell({});
var setChat = (session, chat) => chats.set({ ...chats.value, [session]: chat });
function useChatLoader(session) {
  const params = session === void 0 ? void 0 : { session };
  const { data, error, reload } = useQuery(
    "chat.state",
    params,
    "chat.changed",
    (it) => it.session === session
  );
  (0, import_react24.useEffect)(() => {
    if (session && data) setChat(session, data);
  }, [session, data]);
  const gate = data?.gate;
  (0, import_react24.useEffect)(() => {
    const timer = gate ? setInterval(reload, POLL_MS) : void 0;
    addEventListener("focus", reload);
    return () => {
      clearInterval(timer);
      removeEventListener("focus", reload);
    };
  }, [gate, reload]);
  return error;
}
function useChat(session) {
  return useCell(chats)[session];
}
function advance(view, { revision, index, from, run, view: shown }) {
  const old = view.round?.candidates[index];
  if (!view.round || !old || view.revision !== revision - 1) return view;
  const timeline = [...old.timeline.slice(0, from), ...run.timeline];
  const candidates = view.round.candidates.with(index, { ...run, timeline });
  const spans = [...view.candidates[index]?.spans.slice(0, from) ?? [], ...shown.spans];
  return {
    ...view,
    revision,
    candidates: view.candidates.with(index, { ...shown, spans }),
    round: { ...view.round, candidates }
  };
}
function useTurn(turn, version) {
  const { data, error, reload } = useQuery(
    "chat.turn",
    turn,
    "chat.changed",
    (it) => it.message === turn.message
  );
  const [view, setView] = (0, import_react24.useState)();
  const latest = (0, import_react24.useRef)({
    pushes: [],
    version
  }).current;
  (0, import_react24.useEffect)(() => {
    latest.view = data && latest.pushes.reduce(advance, data);
    setView(latest.view);
  }, [data, latest]);
  usePush("chat.progress", (progress) => {
    if (progress.message !== turn.message) return;
    latest.pushes = [...latest.pushes.slice(-KEPT_PUSHES), progress];
    latest.view &&= advance(latest.view, progress);
    setView(latest.view);
    if ((latest.view?.revision ?? 0) < progress.revision) reload();
  });
  (0, import_react24.useEffect)(() => {
    if (latest.version !== version) reload();
    latest.version = version;
  }, [version, latest, reload]);
  const isElsewhere = view?.revision === null && view.round?.state === "running";
  (0, import_react24.useEffect)(() => {
    const timer = isElsewhere ? setInterval(reload, POLL_MS) : void 0;
    return () => clearInterval(timer);
  }, [isElsewhere, reload]);
  return { view, error, reload };
}
function useOutsideChanges(view, reload) {
  const isAdopted = Boolean(view?.round?.adoption);
  const canUndo = view?.can_undo;
  const hasFolder = view?.round?.candidates.some((run) => run.tree);
  usePush("chat.decided", () => isAdopted && reload());
  (0, import_react24.useEffect)(() => {
    if (!canUndo && !hasFolder) return;
    const timer = canUndo ? setInterval(() => document.hidden || reload(), UNDO_POLL_MS) : void 0;
    addEventListener("focus", reload);
    return () => {
      clearInterval(timer);
      removeEventListener("focus", reload);
    };
  }, [canUndo, hasFolder, reload]);
}
function useNow(isRunning) {
  const [now, setNow] = (0, import_react24.useState)(Date.now);
  (0, import_react24.useEffect)(() => {
    const timer = isRunning ? setInterval(() => setNow(Date.now()), 1e3) : void 0;
    return () => clearInterval(timer);
  }, [isRunning]);
  return now;
}
function stateOf(view, round) {
  if (view.question) return "waiting";
  return view.revision === null ? round.state : "running";
}

// src/client/features/chat/gate.tsx
var import_jsx_runtime30 = require("react/jsx-runtime");
function Gate({ turn, chat }) {
  const t = useText(text9);
  const { view } = useTurn(turn, chat.gate_version);
  const { run, busy, error } = useAction();
  const [opened, open] = (0, import_react25.useState)();
  const decide = (decision) => run(() => call("chat.decide", { turn, decision }));
  const round = view?.round;
  const isRunning = round ? stateOf(view, round) === "running" : chat.is_running;
  const cards2 = round && !isRunning ? cardsOf(round, view) : [];
  const leaders = cards2.filter(({ shown }) => shown.place?.rank === 1);
  const verdict = round?.procedure.check ? leaders[0]?.shown.verdict : void 0;
  const labels2 = (leaders.length > 0 ? leaders : cards2).map((card) => card.run.label);
  return /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)("div", { className: "dshx dshx-dock dshx-chat-dock dshx-chat-gate", "data-dshx-gate": true, children: [
    /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)("span", { className: "dshx-grow", role: "status", children: [
      isRunning ? t("gateRunning") : view?.ruling?.ranking ?? t("gate"),
      " ",
      verdict && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(VerdictBadge, { verdict }),
      " ",
      !isRunning && view?.ruling?.caution
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)("span", { className: "dshx-row", children: [
      leaders.map(({ run: leader, shown }) => {
        const offer = round && offerOf(leader, round);
        const label = leader.label.toUpperCase();
        const model = leaders.length === 1 && modelOf(leader.agent);
        return offer && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Adopt, { run: leader, isWinner: shown.is_winner, busy, decide, children: offer === "reply" ? t("keepLeader", { label }) : t("adoptLeader", { label }) + (model ? ` · ${model}` : "") }, label);
      }),
      labels2.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Button, { onClick: () => open({ kind: "follow_up", labels: labels2 }), children: t("followUp") }),
      !isRunning && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Discard, { busy, onDiscard: () => decide({ kind: "discard" }) }),
      isRunning && chat.is_running && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Button, { guarded: true, onClick: () => run(() => call("chat.stop", { turn, label: null })), children: t("stopAll") })
    ] }),
    error && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Problem, { children: error }),
    round && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Dialogs, { opened, turn, round, view, onClose: () => open(void 0) })
  ] });
}

// src/client/features/chat/saving.ts
var import_react26 = require("react");
var unsaved2 = /* @__PURE__ */ new Map();
var saves = /* @__PURE__ */ new Map();
var errors = new Cell({});
var unsavedSetup = (session) => unsaved2.get(session);
var useSaveError = (session) => useCell(errors)[session];
function editSetup(session, setup) {
  unsaved2.set(session, setup);
  void saveSetup(session);
}
async function saveSetup(session) {
  const save = saves.get(session) ?? sendEdits(session).finally(() => saves.delete(session));
  saves.set(session, save);
  return save;
}
async function sendEdits(session) {
  let error;
  try {
    for (let setup = unsaved2.get(session); setup; setup = unsaved2.get(session)) {
      const routes = setup.routes.length > 0 ? setup.routes : firstChoice(await call("routes", null));
      setChat(session, await call("chat.setup", { session, setup: { ...setup, routes } }));
      if (unsaved2.get(session) === setup) unsaved2.delete(session);
    }
  } catch (failure) {
    error = messageOf(failure);
  }
  errors.set({ ...errors.value, [session]: error });
  return error === void 0;
}
function sender(event) {
  if (!(event.target instanceof Element) || event.target.closest(".dshx")) return null;
  if (!(event instanceof KeyboardEvent)) return event.target.closest("button");
  const sends = event.key === "Enter" && !event.shiftKey && !event.isComposing;
  return sends ? event.target.closest("[contenteditable=true]") : null;
}
function useSendWhenSaved(session, anchor) {
  const held = (0, import_react26.useRef)();
  (0, import_react26.useEffect)(() => {
    const hold = async (event) => {
      const element = unsaved2.has(session) ? sender(event) : null;
      if (!element?.closest("[data-composer-card]")?.contains(anchor.current)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      held.current = event;
      if (!await saveSetup(session) || held.current !== event) return;
      if (event instanceof KeyboardEvent) element.dispatchEvent(new KeyboardEvent(event.type, event));
      else element.click();
    };
    const listening = new AbortController();
    for (const type of ["keydown", "click"])
      addEventListener(type, hold, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, [session, anchor]);
}

// src/client/features/chat/setup.tsx
var import_react28 = require("react");

// src/client/features/chat/init.tsx
var import_react27 = require("react");
var import_jsx_runtime31 = require("react/jsx-runtime");
var text13 = dictionary(
  {
    found: "This project seems to be tested with:",
    install: "If no test passes, this runs first:",
    prove: "Try it and write dshx.toml",
    proving: "Trying it…",
    how: "It runs on a copy of your files, then again with their code broken. No model is called.",
    written: "Wrote dshx.toml. Commit it before you compare.",
    counts: "Tests: {passed} passed, {failed} failed.",
    noticed: "The check noticed the broken code.",
    confined: "It ran in the sandbox."
  },
  {
    found: "此项目的测试命令似乎是：",
    install: "若没有测试通过，会先运行：",
    prove: "试运行并写入 dshx.toml",
    proving: "正在试运行…",
    how: "先在文件副本上运行，再故意破坏代码后运行一次。不调用任何模型。",
    written: "已写入 dshx.toml，请在对比前提交。",
    counts: "{passed} 个测试通过，{failed} 个未通过。",
    noticed: "检查发现了被破坏的代码。",
    confined: "它在沙箱中运行。"
  }
);
function InitOffer({ session, hasCheck }) {
  const t = useText(text13);
  const { data: found } = useQuery("chat.find_check", hasCheck ? void 0 : { session });
  const [proven, setProven] = (0, import_react27.useState)();
  const { run, busy, error } = useAction();
  if (proven) {
    const { tests, noticed, confined } = proven;
    const facts = [
      tests && t("counts", { passed: tests.passed, failed: tests.failed }),
      noticed > 0 && t("noticed"),
      confined && t("confined"),
      t("written")
    ];
    return /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Notice, { tone: "success", children: facts.filter(Boolean).join(" ") });
  }
  if (!found) return null;
  const prove = async () => setProven(await run(() => call("chat.init", { session, found })));
  return /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("div", { className: "dshx-stack", children: [
    /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("div", { children: [
      t("found"),
      " ",
      /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("code", { className: "dshx-code", children: found.check }),
      found.setup && /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("div", { className: "dshx-muted", children: [
        t("install"),
        " ",
        /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("code", { className: "dshx-code", children: found.setup })
      ] })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("div", { children: /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Button, { disabled: busy, onClick: prove, children: t(busy ? "proving" : "prove") }) }),
    /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("small", { className: "dshx-muted", children: t("how") }),
    error && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Notice, { tone: "error", children: error })
  ] });
}

// src/client/features/chat/setup.tsx
var import_jsx_runtime32 = require("react/jsx-runtime");
var [MIN_CANDIDATES, MAX_CANDIDATES] = [1, 8];
function ComparisonSwitch({ sessionId: session, useSessions }) {
  const t = useText(text9);
  const isChild = useSessions((list) => list.byId[session]?.origin === "subagent");
  const loadError = useChatLoader(isChild ? void 0 : session);
  const problem = useSaveError(session) ?? loadError;
  const chat = useChat(session);
  const isActive = useStatus().kind === "active";
  const anchor = (0, import_react28.useRef)(null);
  useSendWhenSaved(session, anchor);
  if (isChild || !isActive || !(chat || problem)) return null;
  const toggle = (enabled) => chat && editSetup(session, { ...unsavedSetup(session) ?? chat.setup, enabled });
  return /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(
    "span",
    {
      ref: anchor,
      className: "dshx dshx-chat-switch",
      title: problem ?? t("switchHint"),
      "data-failed": problem,
      children: /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Switch, { label: t("switch"), checked: chat?.setup.enabled ?? false, disabled: !chat, onChange: toggle })
    }
  );
}
function SetupForm({ session, chat }) {
  const t = useText(text9);
  const known2 = useRoutes();
  const [setup, setSetup] = (0, import_react28.useState)(unsavedSetup(session) ?? chat.setup);
  const [isInProject, setInProject] = (0, import_react28.useState)(false);
  const { run, busy, error } = useAction();
  const problem = useSaveError(session) ?? error;
  const change = (part) => {
    const next = { ...setup, ...part };
    setSetup(next);
    setInProject(false);
    rememberRoutes(next.routes);
    editSetup(session, next);
  };
  const saveToProject = () => run(async () => {
    if (!await saveSetup(session)) return;
    const saved = await call("chat.save_setup", { session });
    setChat(session, saved);
    setSetup(saved.setup);
    setInProject(true);
  });
  const { routes } = setup;
  const check = setup.check ?? chat.defaults.check ?? "";
  const checkRows = check.split("\n").reduce((rows, line) => rows + 1 + Math.floor(line.length / 25), 0);
  const isEdited = setup.check !== null || setup.protect !== null;
  return /* @__PURE__ */ (0, import_jsx_runtime32.jsxs)("div", { className: "dshx-stack", children: [
    /* @__PURE__ */ (0, import_jsx_runtime32.jsxs)("fieldset", { className: "dshx-chat-group", children: [
      /* @__PURE__ */ (0, import_jsx_runtime32.jsx)("legend", { children: t("models") }),
      routes.map((route, index) => {
        const label = t("model", { n: index + 1 });
        return /* @__PURE__ */ (0, import_jsx_runtime32.jsxs)("div", { className: "dshx-row", children: [
          /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(
            RouteSelect,
            {
              label,
              value: route,
              onChange: (value) => change({ routes: routes.with(index, value) })
            }
          ),
          /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(
            Button,
            {
              variant: "ghost",
              guarded: true,
              "aria-label": t("remove", { label }),
              disabled: routes.length <= MIN_CANDIDATES,
              onClick: () => change({ routes: routes.toSpliced(index, 1) }),
              children: "✕"
            }
          )
        ] }, label);
      }),
      /* @__PURE__ */ (0, import_jsx_runtime32.jsxs)("div", { className: "dshx-row", children: [
        /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(
          Button,
          {
            disabled: !known2 || routes.length >= MAX_CANDIDATES,
            onClick: () => known2 && change({ routes: [...routes, another(routes, known2)] }),
            children: t("add")
          }
        ),
        /* @__PURE__ */ (0, import_jsx_runtime32.jsx)("span", { className: "dshx-muted", children: t("billed") })
      ] })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Checkbox, { label: t("blind"), checked: setup.blind, onChange: (blind) => change({ blind }) }),
    /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(InitOffer, { session, hasCheck: setup.check !== null || chat.defaults.check !== null }),
    /* @__PURE__ */ (0, import_jsx_runtime32.jsxs)("div", { className: "dshx-chat-procedure", children: [
      /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Field, { label: t("check"), hint: t("checkHint"), children: /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(
        TextInput,
        {
          code: true,
          rows: Math.max(2, checkRows),
          value: check,
          placeholder: t("none"),
          onChange: (value) => change({ check: value })
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Field, { label: t("protect"), hint: t("protectHint"), error: chat.pattern_problem ?? void 0, children: /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(
        TextInput,
        {
          code: true,
          rows: 2,
          value: (setup.protect ?? chat.defaults.protect).join("\n"),
          placeholder: t("none"),
          "aria-invalid": chat.pattern_problem !== null,
          onChange: (lines) => change({ protect: lines.split("\n") })
        }
      ) })
    ] }),
    isEdited && /* @__PURE__ */ (0, import_jsx_runtime32.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Button, { guarded: true, disabled: busy || chat.pattern_problem !== null, onClick: saveToProject, children: t("saveToProject") }),
      /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Button, { guarded: true, onClick: () => change({ check: null, protect: null }), children: t("useProject") })
    ] }),
    isInProject && /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Notice, { tone: "success", children: t("savedToProject") }),
    problem && /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Problem, { children: problem })
  ] });
}

// src/client/features/chat/dock.tsx
var import_jsx_runtime33 = require("react/jsx-runtime");
var composer = new Cell(void 0);
function followComposer(ctx) {
  ctx.inject(["conversation"], (scope2) => composer.set(scope2.conversation));
}
function useBlock(session, reason) {
  const blocks = useCell(composer)?.blocks;
  (0, import_react29.useEffect)(() => {
    if (!blocks || reason === void 0) return;
    blocks.set(session, { reason });
    return () => blocks.set(session, void 0);
  }, [blocks, session, reason]);
}
function Dock({ sessionId: session }) {
  const t = useText(text9);
  const known2 = useChat(session);
  const chat = useStatus().kind === "active" ? known2 : void 0;
  const saveError = useSaveError(session);
  useBlock(session, chat?.gate ? t("gatePlaceholder") : void 0);
  if (chat?.gate) return /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(Gate, { turn: { session, message: chat.gate }, chat }, chat.gate);
  if (!chat?.setup.enabled) return null;
  const { routes, check, blind } = chat.setup;
  const command = (check ?? chat.defaults.check)?.trim();
  const problem = saveError ?? (chat.is_running ? null : chat.project_problem ?? chat.pattern_problem);
  return /* @__PURE__ */ (0, import_jsx_runtime33.jsxs)(import_jsx_runtime33.Fragment, { children: [
    problem && /* @__PURE__ */ (0, import_jsx_runtime33.jsx)("div", { className: "dshx dshx-dock", children: /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(Problem, { children: problem }) }),
    /* @__PURE__ */ (0, import_jsx_runtime33.jsxs)("div", { className: "dshx dshx-dock dshx-chat-dock", children: [
      /* @__PURE__ */ (0, import_jsx_runtime33.jsx)("span", { className: "dshx-grow dshx-clip", children: t(blind ? "comparingBlind" : "comparing", { models: routes.map(modelOf).join(" · ") }) }),
      /* @__PURE__ */ (0, import_jsx_runtime33.jsx)("span", { className: "dshx-clip dshx-chat-dock-check", children: command ? /* @__PURE__ */ (0, import_jsx_runtime33.jsx)("code", { className: "dshx-code", children: command }) : t("noCheck") }),
      /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(Popover, { label: t("setUp"), width: 560, active: true, children: /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(SetupForm, { session, chat }, session) })
    ] })
  ] });
}

// src/client/features/chat/round.tsx
var import_react36 = require("react");

// src/client/features/chat/board.tsx
var import_react35 = require("react");

// src/client/features/chat/checks.tsx
var import_react30 = require("react");
var import_jsx_runtime34 = require("react/jsx-runtime");
var FIRST_FAILING = 3;
function Failing({ check: { failing, tests } }) {
  const t = useText(text9);
  const [isWhole, setWhole] = (0, import_react30.useState)(false);
  const shown = isWhole ? failing : failing.slice(0, FIRST_FAILING);
  const more = Math.max(tests?.failed ?? 0, failing.length) - shown.length;
  return /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)("small", { children: [
    t("failing", { names: shown.join("\n") }),
    more > 0 && /* @__PURE__ */ (0, import_jsx_runtime34.jsx)("div", { children: t("omitted", { n: more }) }),
    failing.length > FIRST_FAILING && /* @__PURE__ */ (0, import_jsx_runtime34.jsx)("button", { type: "button", className: "dshx-chat-link", onClick: () => setWhole(!isWhole), children: t(isWhole ? "showFewer" : "showNamed", { n: failing.length }) })
  ] });
}
function Result({ title, check }) {
  const t = useText(text9);
  const words = useWords2();
  const { tests, failing, output, exit_code: code } = check;
  if (check.status === "not_run" && !output) return null;
  const ending = code === null ? t(check.status === "timed_out" ? "outOfTime" : "noResult") : t("exit", { code });
  return /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)("div", { className: "dshx-chat-check", children: [
    /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)("details", { open: check.status === "not_run", children: [
      /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)("summary", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime34.jsx)("span", { className: "dshx-muted", children: title }),
        " ",
        tests ? words.counts(tests) : ending
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime34.jsx)("pre", { className: "dshx-pre", children: output || t("noOutput") })
    ] }),
    failing.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Failing, { check })
  ] });
}
function Checks({ run: { check, own_check } }) {
  const t = useText(text9);
  return /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)(import_jsx_runtime34.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Result, { title: t(own_check ? "baseTests" : "checkResult"), check }),
    own_check && /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Result, { title: t("ownTests"), check: own_check })
  ] });
}

// src/client/features/chat/folder.tsx
var import_react31 = require("react");
var import_jsx_runtime35 = require("react/jsx-runtime");
function useFolder(turn, { label, tree }) {
  const [opened, setOpened] = (0, import_react31.useState)();
  const { run, busy, error } = useAction();
  return {
    folder: tree === null ? void 0 : opened ?? { path: tree, notes: [] },
    busy,
    error,
    open: async () => setOpened(await run(() => call("chat.open", { turn, label })))
  };
}
function Folder({ folder, error }) {
  const t = useText(text9);
  if (error) return /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Problem, { children: error });
  if (!folder) return null;
  const copy = navigator.clipboard && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Button, { onClick: () => navigator.clipboard.writeText(folder.path), children: t("copyPath") });
  return /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)(Notice, { tone: "info", action: copy, children: [
    /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("code", { className: "dshx-code dshx-chat-folder", children: folder.path }),
    ["", t("folderHint"), ...folder.notes].join("\n")
  ] });
}

// src/client/features/chat/trajectory.tsx
var import_react32 = require("react");
var import_jsx_runtime36 = require("react/jsx-runtime");
var Call = (0, import_react32.memo)(({ span, view }) => {
  const [isOpen, setOpen] = (0, import_react32.useState)(false);
  return /* @__PURE__ */ (0, import_jsx_runtime36.jsxs)("details", { "data-failed": span.failed || void 0, onToggle: (event) => setOpen(event.currentTarget.open), children: [
    /* @__PURE__ */ (0, import_jsx_runtime36.jsxs)("summary", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime36.jsx)("b", { children: span.name }),
      /* @__PURE__ */ (0, import_jsx_runtime36.jsx)("span", { className: "dshx-grow dshx-clip dshx-code", children: view?.gist }),
      /* @__PURE__ */ (0, import_jsx_runtime36.jsx)("span", { className: "dshx-muted", children: view?.time ?? "…" })
    ] }),
    isOpen && /* @__PURE__ */ (0, import_jsx_runtime36.jsx)("pre", { className: "dshx-pre", children: `${span.arguments}

${span.result}`.trim() })
  ] });
});
function Trajectory({ run, view, elapsed }) {
  const t = useText(text9);
  const [isOpen, setOpen] = (0, import_react32.useState)(false);
  const calls = run.timeline.map((span, index) => ({ span, view: view.spans[index] })).filter(({ span }) => span.kind !== "model");
  const current = run.phase === "running" ? calls.at(-1) : void 0;
  const { tool_calls, steps } = view.figures;
  return /* @__PURE__ */ (0, import_jsx_runtime36.jsxs)("div", { className: "dshx-chat-trajectory", children: [
    /* @__PURE__ */ (0, import_jsx_runtime36.jsx)("button", { type: "button", "aria-expanded": isOpen, onClick: () => setOpen(!isOpen), children: t("progress", {
      time: format_exports.duration(elapsed),
      tools: tool_calls ?? format_exports.UNKNOWN,
      steps: steps ?? format_exports.UNKNOWN
    }) }),
    isOpen ? /* @__PURE__ */ (0, import_jsx_runtime36.jsxs)("div", { className: "dshx-chat-calls", children: [
      calls.map((call2, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: spans have no id, and are only ever appended
        /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(Call, { ...call2 }, index)
      )),
      calls.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime36.jsx)("span", { className: "dshx-muted", children: t("noCalls") }),
      run.timeline_omitted > 0 && /* @__PURE__ */ (0, import_jsx_runtime36.jsx)("span", { className: "dshx-muted", children: t("omitted", { n: run.timeline_omitted }) })
    ] }) : current && /* @__PURE__ */ (0, import_jsx_runtime36.jsx)("div", { className: "dshx-clip dshx-code dshx-muted", children: `${current.span.name} ${current.view?.gist ?? ""}` })
  ] });
}

// src/client/features/chat/turns.tsx
var import_jsx_runtime37 = require("react/jsx-runtime");
function Turns({ run, view, open }) {
  const t = useText(text9);
  if (view.turns.length === 0) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime37.jsx)("ol", { className: "dshx-chat-turns", "aria-label": t("turns"), children: view.turns.map(({ name: label, who, prompt, result, figures, is_standing }, index) => /* @__PURE__ */ (0, import_jsx_runtime37.jsxs)("li", { "aria-current": is_standing, children: [
    /* @__PURE__ */ (0, import_jsx_runtime37.jsxs)("div", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime37.jsx)("b", { children: label.toUpperCase() }),
      " ",
      [modelOf(who), result, figures.cost].filter(Boolean).join(" · ")
    ] }),
    prompt && /* @__PURE__ */ (0, import_jsx_runtime37.jsx)("div", { className: "dshx-muted", children: prompt }),
    open && run.turns[index]?.capture && /* @__PURE__ */ (0, import_jsx_runtime37.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime37.jsx)("button", { type: "button", className: "dshx-chat-link", onClick: () => open({ kind: "files", label }), children: t("turnChanges") }),
      /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(
        "button",
        {
          type: "button",
          className: "dshx-chat-link",
          onClick: () => open({ kind: "adoption", label }),
          children: t("adoptTurn")
        }
      )
    ] })
  ] }, label)) });
}

// src/client/features/chat/card.tsx
var import_jsx_runtime38 = require("react/jsx-runtime");
var TONES2 = {
  completed: "neutral",
  failed: "error",
  timed_out: "error",
  cancelled: "warn"
};
function Figures2({ of: { figures: all } }) {
  const t = useText(text9);
  const figures = {
    tokensIn: all.tokens_in,
    tokensOut: all.tokens_out,
    cache: all.cache_hit,
    firstToken: all.first_token,
    rate: all.decode_rate,
    cost: all.cost
  };
  return /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("dl", { className: "dshx-chat-figures", children: Object.entries(figures).map(([key, value]) => /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)("div", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("dt", { children: t(key) }),
    /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("dd", { children: value ?? format_exports.UNKNOWN })
  ] }, key)) });
}
function Lines({ run }) {
  const t = useText(text9);
  const { files, added, deleted } = run.changes;
  if (files === 0) return /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("div", { className: "dshx-muted", children: t("noChanges") });
  return /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)("div", { className: "dshx-row", children: [
    /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("span", { className: "dshx-grow dshx-muted", children: t(files === 1 ? "file" : "files", { n: files }) }),
    /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("span", { className: "dshx-chat-added", children: `+${added}` }),
    /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("span", { className: "dshx-chat-deleted", children: `−${deleted}` })
  ] });
}
function Stage({ run: { phase, outcome, failure } }) {
  const t = useText(text9);
  if (phase !== "done" || !outcome) return /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Badge, { tone: "info", children: t(`phase.${phase}`) });
  const isInterrupted = outcome === "cancelled" && failure?.kind === "harness";
  return /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Badge, { tone: TONES2[outcome], children: t(isInterrupted ? "state.interrupted" : `outcome.${outcome}`) });
}
function Card2({ turn, round, run, view, isLive: isLive2, open, children }) {
  const { verdict, place: place3 } = view;
  const t = useText(text9);
  const words = useWords2();
  const folder = useFolder(turn, run);
  const now = useNow(run.phase === "running");
  const { label, outcome, metrics, started_ms } = run;
  const earlierMs = run.turns.slice(0, -1).reduce((sum, it) => sum + (it.metrics.wall_ms ?? 0), 0);
  const since = run.turns.length > 1 ? run.turns.at(-1)?.started_ms : started_ms;
  const elapsed = run.phase === "running" && since ? earlierMs + Math.max(0, now - since) : metrics.wall_ms;
  const [child] = run.turns.findLast((it) => it.session_ids.length > 0)?.session_ids ?? run.session_ids;
  const isAdopted = adoptionsOf(round).some((it) => it.label === label);
  const isKept = run.capture !== null && round.state !== "discarded";
  const title = t("candidate", { label: label.toUpperCase() });
  const [, provider, model] = /^([^/]*)\/(.*)$/s.exec(run.agent) ?? [];
  const warnings = [
    ...verdict === "own_tests_only" ? [t("mayBeRight")] : [],
    // The notice of what it needed names those files already.
    ...run.protected_changed.length > 0 && !run.notices.some(({ kind }) => kind === "needs_own_changes") ? [t("protectedChanged", { files: words.list(run.protected_changed) })] : [],
    ...view.remarks
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)("article", { className: "dshx-chat-card", "aria-label": title, "data-adopted": isAdopted || void 0, children: [
    /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)("header", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)("div", { className: "dshx-chat-title", children: [
        /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("span", { className: "dshx-chat-letter", children: label.toUpperCase() }),
        /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)("strong", { className: "dshx-grow dshx-clip", title: run.agent, children: [
          model ?? title,
          " ",
          /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("span", { className: "dshx-muted", children: provider })
        ] }),
        place3 && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("span", { title: t("rankRules"), children: /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Badge, { tone: place3.rank === 1 ? "info" : "neutral", children: t(place3.is_tied ? "tiedRank" : "rank", { n: place3.rank }) }) })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)("div", { className: "dshx-row dshx-chat-badges", children: [
        /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Stage, { run }),
        run.phase === "done" && round.procedure.check && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(VerdictBadge, { verdict }),
        isAdopted && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Badge, { tone: "success", children: t("state.adopted") })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("div", { className: "dshx-row dshx-chat-actions", children })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Checks, { run }),
    /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Warnings, { of: run.warnings }),
    started_ms !== null && /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)(import_jsx_runtime38.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Trajectory, { run, view, elapsed }),
      /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Figures2, { of: view })
    ] }),
    run.confinement && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("small", { className: "dshx-muted", children: words.confinement(run.confinement) }),
    run.failure && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Notice, { tone: outcome === "cancelled" ? "warn" : "error", children: run.failure.message }),
    warnings.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Notice, { tone: "warn", children: warnings.join("\n") }),
    run.reply && // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("div", { className: "dshx-chat-reply", tabIndex: 0, children: /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Markdown, { text: run.reply }) }),
    /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Turns, { run, view, open: isKept && run.phase === "done" ? open : void 0 }),
    /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)("footer", { children: [
      run.capture !== null && /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)("div", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Lines, { run }),
        /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(
          FileList,
          {
            changes: run.changes,
            most: 4,
            onOpen: isKept ? (path) => open({ kind: "files", label, path }) : void 0
          }
        )
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)("div", { className: "dshx-row dshx-chat-links", children: [
        isKept && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Button, { variant: "ghost", onClick: () => open({ kind: "files", label }), children: t("changes") }),
        child && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Button, { variant: "ghost", onClick: () => openChild(round.session_id ?? turn.session, child), children: t("session") }),
        isKept && !isLive2 && !folder.folder && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Button, { variant: "ghost", disabled: folder.busy, onClick: folder.open, children: t(folder.busy ? "opening" : "open") })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Folder, { ...folder })
    ] })
  ] });
}

// src/client/features/chat/cross.tsx
var import_jsx_runtime39 = require("react/jsx-runtime");
var TONES3 = { good: "success", bad: "error" };
function Cross({ grid: { caption, columns, rows } }) {
  return /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)("figure", { className: "dshx-chat-cross", children: [
    /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("figcaption", { className: "dshx-muted", children: caption }),
    /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("div", { tabIndex: 0, children: /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)("table", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("thead", { children: /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)("tr", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("td", {}),
        columns.map((column) => /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("th", { scope: "col", children: column }, column))
      ] }) }),
      /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("tbody", { children: rows.map(({ heading, cells }) => /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)("tr", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("th", { scope: "row", children: heading }),
        cells.map(({ text: text19, detail, tone }, index) => /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)("td", { children: [
          /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Badge, { tone: TONES3[tone], children: text19 }),
          detail && /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("small", { children: detail })
        ] }, columns[index]))
      ] }, heading)) })
    ] }) })
  ] });
}

// src/client/features/chat/focus.ts
var import_react33 = require("react");
function useFocusAtEnd(isRunning, isGate) {
  const target = (0, import_react33.useRef)(null);
  const hasRun = (0, import_react33.useRef)(false);
  (0, import_react33.useEffect)(() => {
    hasRun.current ||= isRunning;
    if (isRunning || !isGate || !hasRun.current) return;
    hasRun.current = false;
    requestAnimationFrame(() => {
      const { activeElement, body } = document;
      if (activeElement === body || activeElement?.closest("[data-composer-card]"))
        target.current?.focus({ preventScroll: true });
    });
  }, [isRunning, isGate]);
  return target;
}
function useFocusWhenReady(isReady) {
  const target = (0, import_react33.useRef)(null);
  const [isRequested, setRequested] = (0, import_react33.useState)(false);
  (0, import_react33.useEffect)(() => {
    if (!isRequested || !isReady) return;
    setRequested(false);
    requestAnimationFrame(() => target.current?.focus());
  }, [isRequested, isReady]);
  return { target, request: () => setRequested(true) };
}

// src/client/features/chat/question.tsx
var import_react34 = require("react");
var import_jsx_runtime40 = require("react/jsx-runtime");
function visible(command) {
  return command.replace(/(?!\n)\p{C}/gu, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`);
}
function CommandsToConfirm({ commands, intro }) {
  const t = useText(text9);
  return /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)(import_jsx_runtime40.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("div", { children: intro ?? t("confirmCommands") }),
    /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("dl", { children: ["setup", "check", "copy"].map((key) => {
      const value = [commands[key] ?? []].flat().join("\n");
      return value && /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)("div", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("dt", { children: t(key) }),
        /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("dd", { className: "dshx-pre", children: visible(value) })
      ] }, key);
    }) })
  ] });
}
function Question({ session, question }) {
  const t = useText(text9);
  const { run, busy, error } = useAction();
  const send = (answer) => run(async () => await saveSetup(session) && call("chat.answer", { session, answer }));
  const end = (0, import_react34.useRef)(null);
  (0, import_react34.useEffect)(() => void end.current?.scrollIntoView({ block: "nearest" }), [question.kind]);
  const choice2 = (label, answer, variant) => /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(Button, { variant, guarded: true, disabled: busy, onClick: () => send(answer), children: label });
  return /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)(
    "section",
    {
      ref: end,
      className: "dshx-chat-question dshx-stack",
      "aria-label": t("question"),
      "aria-live": "polite",
      children: [
        question.kind === "commands" && /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)(import_jsx_runtime40.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(CommandsToConfirm, { commands: question.commands }),
          /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)("div", { className: "dshx-row", children: [
            choice2(t("allow"), { kind: "allow", commands: question.commands }, "primary"),
            choice2(t("skipCommands"), { kind: "skip_commands" })
          ] })
        ] }),
        question.kind === "uncommitted" && /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)(import_jsx_runtime40.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("div", { children: t("uncommitted", { n: question.total }) }),
          /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("pre", { className: "dshx-pre", children: [...question.files, ...question.total > question.files.length ? ["…"] : []].join("\n") }),
          /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)("div", { className: "dshx-row", children: [
            choice2(t("include"), { kind: "include_uncommitted" }, "primary"),
            choice2(t("fromLastCommit"), { kind: "from_last_commit" }),
            choice2(t("retry"), { kind: "retry" })
          ] })
        ] }),
        question.kind === "refused" && /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(Refusal, { refusal: question.refusal, busy, onWaive: (waiver) => send({ kind: "waive", waiver }), children: choice2(t("retry"), { kind: "retry" }, "primary") }),
        question.kind === "invalid" && /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)(import_jsx_runtime40.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(Problem, { children: question.problem }),
          /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("div", { children: choice2(t("retry"), { kind: "retry" }, "primary") })
        ] }),
        error && /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(Problem, { children: error })
      ]
    }
  );
}

// src/client/features/chat/ruling.tsx
var import_jsx_runtime41 = require("react/jsx-runtime");
function Ruling({ of: { ranking, caution, exposures } }) {
  return /* @__PURE__ */ (0, import_jsx_runtime41.jsxs)("div", { className: "dshx-chat-ruling", children: [
    /* @__PURE__ */ (0, import_jsx_runtime41.jsx)("div", { children: ranking }),
    caution && /* @__PURE__ */ (0, import_jsx_runtime41.jsx)("div", { children: caution }),
    exposures.map((line) => /* @__PURE__ */ (0, import_jsx_runtime41.jsx)("small", { children: line }, line))
  ] });
}

// src/client/features/chat/board.tsx
var import_jsx_runtime42 = require("react/jsx-runtime");
var TONES4 = {
  waiting: "warn",
  running: "info",
  finished: "neutral",
  cancelled: "neutral",
  interrupted: "warn",
  invalid: "error",
  cost_limit: "warn",
  adopted: "success",
  discarded: "neutral"
};
function Base({ round, isBlind }) {
  const t = useText(text9);
  const words = useWords2();
  const { status: status2, tests } = round.base_check;
  return /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)("span", { className: "dshx-grow dshx-muted dshx-chat-base", title: round.id, children: [
    round.base && t("base", { commit: round.base.slice(0, 7) }),
    round.procedure.check && /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)(import_jsx_runtime42.Fragment, { children: [
      " · ",
      /* @__PURE__ */ (0, import_jsx_runtime42.jsx)("code", { className: "dshx-code", children: round.procedure.check }),
      status2 === "failed" && ` ${tests ? t("failsOnBaseWith", { counts: words.counts(tests) }) : t("failsOnBase")}`
    ] }),
    isBlind && ` · ${t("hidden")}`
  ] });
}
function Board({ turn, view, round, isGate, onWiden }) {
  const t = useText(text9);
  const { run, busy, error } = useAction();
  const [opened, open] = (0, import_react35.useState)();
  const [actedIn, setActedIn] = (0, import_react35.useState)();
  const stage = `${round.state} ${round.adoption?.adopted_ms}`;
  const state = stateOf(view, round);
  const { cards: cards2, isRanked, isByRank, setByRank } = useRankOrder(round, view);
  const isLive2 = state === "running" || state === "waiting";
  const canStop = isLive2 && view.revision !== null;
  const isKept = state !== "discarded";
  const isOpen = !isLive2 && isKept && state !== "adopted";
  const isDecided = actedIn !== stage && (isOpen || !isGate);
  const outcome = useFocusWhenReady(isDecided || error !== void 0);
  const decide = async (decision) => {
    setActedIn(stage);
    const answer = await run(() => call("chat.decide", { turn, decision }));
    if (decision.kind !== "discard" || answer === void 0) outcome.request();
  };
  const stop2 = (label) => {
    setActedIn(stage);
    run(() => call("chat.stop", { turn, label }));
  };
  const [first, second] = cards2.filter((card) => card.run.capture).map((card) => card.run.label);
  return /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)("div", { className: "dshx-stack", children: [
    /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)("header", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Badge, { tone: TONES4[state], children: t(`state.${state}`) }),
      /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Base, { round, isBlind: view.blind }),
      canStop && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Button, { guarded: true, onClick: () => stop2(null), children: t(view.question ? "cancel" : "stopAll") }),
      isOpen && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Discard, { busy, onDiscard: () => decide({ kind: "discard" }) }),
      onWiden && !view.question && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Button, { onClick: onWiden, children: t("wide") })
    ] }),
    view.question && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Question, { session: turn.session, question: view.question }),
    state === "running" && !round.id && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Progress, { children: t("starting") }),
    state === "running" && round.is_cross_testing && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Progress, { children: t("crossTesting") }),
    /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Warnings, { of: round.warnings }),
    view.failure && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Problem, { tone: "warn", children: view.failure }),
    !isLive2 && view.ruling && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Ruling, { of: view.ruling }),
    !isLive2 && view.cross && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Cross, { grid: view.cross }),
    !isLive2 && /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)("div", { className: "dshx-row", children: [
      isKept && view.can_resume && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Button, { onClick: () => open({ kind: "resume" }), children: t("resume") }),
      isKept && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Button, { onClick: () => open({ kind: "recheck" }), children: t("recheck") }),
      isKept && second && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Button, { onClick: () => open({ kind: "files", label: second, from: first }), children: t("diffTwo") }),
      /* @__PURE__ */ (0, import_jsx_runtime42.jsx)("span", { className: "dshx-grow" }),
      isRanked && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Checkbox, { label: t("byRank"), checked: isByRank, onChange: setByRank })
    ] }),
    !view.question && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)("div", { className: "dshx-chat-cards", children: cards2.map(({ run: candidate, shown }) => {
      const { label, phase } = candidate;
      const offer = isKept && offerOf(candidate, round);
      return /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)(
        Card2,
        {
          turn,
          round,
          run: candidate,
          view: shown,
          isLive: isLive2,
          open,
          children: [
            canStop && round.id && phase !== "done" && !candidate.turns.at(-1)?.outcome && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Button, { guarded: true, onClick: () => stop2(label), children: t("stop") }),
            offer && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Adopt, { run: candidate, isWinner: shown.is_winner, busy, decide, children: t(offer === "work" ? "adopt" : "keepReply") }),
            isKept && phase === "done" && hasWork(candidate) && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Button, { onClick: () => open({ kind: "adoption", label }), children: t("adoptOtherwise") }),
            isKept && !isLive2 && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Button, { onClick: () => open({ kind: "follow_up", labels: [label] }), children: t("followUp") })
          ]
        },
        label
      );
    }) }),
    /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)("div", { ref: outcome.target, tabIndex: -1, className: "dshx-stack dshx-chat-outcome", children: [
      /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(
        Adopted,
        {
          round,
          busy,
          onUndo: view.can_undo ? () => decide({ kind: "undo" }) : void 0
        }
      ),
      error && actedIn === stage && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Problem, { children: error })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Dialogs, { opened, turn, round, view, onClose: () => open(void 0) })
  ] });
}
function Progress({ children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Notice, { tone: "info", action: /* @__PURE__ */ (0, import_jsx_runtime42.jsx)("progress", { "aria-label": children }), children });
}

// src/client/features/chat/restore.tsx
var import_jsx_runtime43 = require("react/jsx-runtime");
function Restore({ message, useInput, inputActions }) {
  const t = useText(text9);
  const draft3 = useInput((input) => input?.draft ?? "");
  const restore = () => {
    if (!draft3.includes(message)) inputActions?.setDraft(draft3.trim() ? `${draft3}

${message}` : message);
  };
  if (!message.trim()) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime43.jsx)("div", { className: "dshx", children: /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(Button, { onClick: restore, children: t("restore") }) });
}

// src/client/features/chat/round.tsx
var import_jsx_runtime44 = require("react/jsx-runtime");
function RoundNode({ node, ...props }) {
  const session = props.sessionId;
  const chat = useChat(session);
  if (!chat?.messages.includes(node.id)) return null;
  const refused = /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Restore, { ...props, message: node.data });
  return /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(
    Turn,
    {
      turn: { session, message: node.id },
      gateVersion: chat.gate === node.id ? chat.gate_version : null,
      refused
    }
  );
}
function Turn({ turn, gateVersion, refused }) {
  const isGate = gateVersion !== null;
  const t = useText(text9);
  const { view, error, reload } = useTurn(turn, gateVersion);
  useOutsideChanges(view, reload);
  const [isWide, setWide] = (0, import_react36.useState)(false);
  const section = useFocusAtEnd(typeof view?.revision === "number", isGate);
  if (!view) return error ? /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Notice, { children: t("unavailable", { error }) }) : null;
  const { round } = view;
  if (!round) return refused;
  return /* @__PURE__ */ (0, import_jsx_runtime44.jsxs)(
    "section",
    {
      ref: section,
      tabIndex: -1,
      className: "dshx dshx-chat-round",
      "aria-label": t("switch"),
      "data-dshx-round": stateOf(view, round),
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Board, { turn, view, round, isGate, onWiden: () => setWide(true) }),
        isWide && /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Dialog, { wide: true, title: round.title || t("switch"), onClose: () => setWide(false), children: /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Board, { turn, view, round, isGate }) })
      ]
    }
  );
}

// src/client/features/chat/style.css
var style_default3 = `.dshx-chat-switch {
  display: inline-flex;
  padding: 0 6px;
  color: var(--dshx-muted);
  font-weight: 500;
  white-space: nowrap;
}
.dshx-chat-switch[data-failed] {
  color: var(--dshx-error);
}
.dshx-chat-dock {
  display: flex;
  align-items: center;
  gap: 12px;
  padding: 4px 4px 4px 14px;
  border-radius: 18px;
  /* The fill is translucent, and cards scroll behind it. */
  background: linear-gradient(var(--dshx-fill) 0 0), var(--dshx-surface);
  color: var(--dshx-muted);
}
.dshx-chat-gate {
  flex-wrap: wrap;
  justify-content: flex-end;
  gap: 4px 12px;
  color: var(--dshx-text);
}
.dshx-chat-gate > [role="status"] {
  flex-basis: 240px;
}
.dshx-chat-gate > .dshx-row {
  justify-content: flex-end;
  gap: 4px;
  min-width: 0;
}
.dshx-chat-gate > .dshx-row > .dshx-button {
  display: block;
  max-width: min(220px, 100%);
  overflow: hidden;
  text-overflow: ellipsis;
}
.dshx-chat-gate > .dshx-notice {
  width: 100%;
}
.dshx-chat-dock-check {
  max-width: 35%;
}
.dshx-chat-group {
  display: flex;
  flex-direction: column;
  gap: 6px;
  min-width: 0;
  margin: 0;
  padding: 0;
  border: 0;
}
.dshx-chat-group > legend {
  margin-bottom: 4px;
  padding: 0;
  font-weight: 500;
}
.dshx-chat-procedure {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(220px, 100%), 1fr));
  gap: 12px;
}

.dshx-chat-question {
  padding: 12px;
  border: 1px solid var(--dshx-warn);
  border-radius: 12px;
  /* The composer lies over the end of the chat. */
  scroll-margin-bottom: var(--dsh-composer-height, 200px);
}
.dshx-chat-question > .dshx-pre {
  max-height: 20vh;
}
.dshx-chat-question :is(dl, dd) {
  max-height: none;
  margin: 0;
}
.dshx-chat-question dt {
  color: var(--dshx-muted);
}

.dshx-chat-base {
  flex-basis: 160px;
  max-height: 60px;
  overflow: hidden;
  overflow-wrap: anywhere;
}
.dshx-chat-ruling {
  overflow-wrap: anywhere;
}
.dshx-chat-ruling > small,
.dshx-chat-check > small {
  display: block;
  color: var(--dshx-muted);
  font-size: 12px;
  line-height: 18px;
}
.dshx-chat-check > small {
  white-space: pre-line;
  overflow-wrap: anywhere;
}
.dshx-chat-link {
  display: block;
  padding: 0;
  border: 0;
  background: none;
  color: var(--dshx-accent);
  font: inherit;
  cursor: pointer;
}

/* Two abreast in the chat's column, and as many as fit in the wide view. */
.dshx-chat-cards {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(280px, 100%), 1fr));
  gap: 12px;
}
.dshx-chat-card {
  display: flex;
  flex-direction: column;
  gap: 8px;
  min-width: 0;
  padding: 12px;
  border: 1px solid var(--dshx-border);
  border-radius: 12px;
  background: var(--dshx-surface);
}
.dshx-chat-card[data-adopted] {
  border-color: var(--dshx-success);
}
/* Its buttons stay in view for as long as any of the card is. */
.dshx-chat-card > header {
  position: sticky;
  top: 0;
  z-index: 1;
  display: flex;
  flex-direction: column;
  gap: 8px;
  margin: -8px -4px -6px;
  padding: 8px 4px 6px;
  background: var(--dshx-surface);
}
.dshx-dialog .dshx-chat-card > header {
  top: -16px;
}
.dshx-chat-title {
  display: flex;
  align-items: center;
  gap: 8px;
}
.dshx-chat-title > strong {
  font-size: 14px;
  font-weight: 600;
}
.dshx-chat-title > strong > span {
  font-size: 12px;
  font-weight: 400;
}
.dshx-chat-card > footer {
  display: flex;
  flex-direction: column;
  gap: 8px;
  margin-top: auto;
}
.dshx-chat-card summary {
  cursor: pointer;
}
.dshx-chat-card > .dshx-notice {
  font-size: 12px;
  line-height: 18px;
}
.dshx-chat-letter {
  flex: none;
  width: 22px;
  border-radius: 6px;
  background: var(--dshx-fill);
  font-weight: 600;
  line-height: 22px;
  text-align: center;
}
.dshx-chat-badges,
.dshx-chat-actions {
  gap: 4px;
}
.dshx-chat-actions:empty {
  display: none;
}
.dshx-chat-links {
  gap: 4px 0;
  margin-left: -8px;
}
.dshx.dshx-chat-round:focus {
  outline: none;
}
.dshx .dshx-chat-outcome {
  outline: none;
  /* The composer lies over the end of the chat. */
  scroll-margin-bottom: 240px;
}
.dshx-chat-outcome:empty {
  margin-top: -12px;
}

.dshx-chat-figures {
  display: grid;
  grid-template-columns: repeat(3, 1fr);
  gap: 4px 8px;
  margin: 0;
  padding: 6px 0;
  border-block: 1px solid var(--dshx-border);
}
.dshx-chat-figures dt {
  color: var(--dshx-muted);
  font-size: 11px;
  line-height: 16px;
}
.dshx-chat-figures dd {
  margin: 0;
  font-variant-numeric: tabular-nums;
  line-height: 18px;
}
.dshx-chat-reply {
  max-height: 200px;
  overflow: auto;
}
.dshx-dialog .dshx-chat-reply {
  max-height: 40vh;
}
.dshx-chat-turns {
  display: grid;
  gap: 6px;
  margin: 0;
  padding: 0;
  font-size: 12px;
  line-height: 18px;
  list-style: none;
  overflow-wrap: anywhere;
}
.dshx-chat-turns > li,
.dshx-chat-quote {
  padding-left: 8px;
  border-left: 2px solid var(--dshx-border);
}
.dshx-chat-turns > [aria-current="true"] {
  border-color: var(--dshx-accent);
}
.dshx-chat-quote,
.dshx-chat-choices {
  max-height: 160px;
  margin: 0;
  overflow: auto;
  overflow-wrap: anywhere;
}
.dshx-chat-folder {
  user-select: all;
}
.dshx-chat-cross {
  margin: 0;
  font-size: 12px;
  line-height: 18px;
}
.dshx-chat-cross > div {
  overflow-x: auto;
}
.dshx-chat-cross table {
  min-width: 100%;
  border-collapse: collapse;
}
.dshx-chat-cross :is(th, td) {
  padding: 4px 12px 4px 0;
  border-bottom: 1px solid var(--dshx-border);
  font-weight: 500;
  text-align: start;
  vertical-align: top;
}
.dshx-chat-cross th {
  white-space: nowrap;
}
.dshx-chat-cross small {
  display: block;
  min-width: 120px;
  color: var(--dshx-muted);
  font-weight: 400;
  overflow-wrap: anywhere;
}
.dshx-chat-added {
  color: var(--dshx-success);
}
.dshx-chat-deleted {
  color: var(--dshx-error);
}

.dshx-chat-trajectory > button,
.dshx-chat-files button {
  display: flex;
  align-items: center;
  gap: 8px;
  width: 100%;
  padding: 0;
  border: 0;
  border-radius: 6px;
  background: none;
  color: inherit;
  font: inherit;
  text-align: start;
  cursor: pointer;
}
.dshx-chat-trajectory > button::after {
  content: "";
  width: 6px;
  height: 6px;
  border: solid var(--dshx-faint);
  border-width: 0 1.5px 1.5px 0;
  rotate: -45deg;
}
.dshx-chat-trajectory > [aria-expanded="true"]::after {
  rotate: 45deg;
}
.dshx-chat-calls {
  max-height: 260px;
  margin-top: 4px;
  overflow: auto;
  font-size: 12px;
}
.dshx-chat-calls summary {
  display: flex;
  gap: 6px;
  outline-offset: -2px;
}
.dshx-chat-calls b {
  font-weight: 500;
}
.dshx-chat-calls [data-failed] b {
  color: var(--dshx-error);
}

.dshx-chat-files {
  margin: 0;
  padding: 0;
  font-size: 12px;
  list-style: none;
}
.dshx-chat-files button:disabled {
  cursor: default;
}
.dshx-chat-files button:enabled:hover,
.dshx-chat-files [aria-current="true"] {
  background: var(--dshx-fill);
}
.dshx-chat-browser {
  display: grid;
  grid-template: auto minmax(0, 1fr) / minmax(140px, 24%) 1fr;
  gap: 12px 16px;
  height: 100%;
}
.dshx-chat-browser > * {
  min-width: 0;
  overflow: auto;
}
.dshx-chat-browser > .dshx-chat-sides {
  display: flex;
  grid-column: 1 / -1;
  align-items: center;
  gap: 8px;
  max-width: 480px;
  overflow: visible;
}
.dshx-chat-browser > .dshx-notice {
  grid-column: 1 / -1;
  align-self: start;
}
.dshx-chat-browser li > [type] {
  padding: 4px 8px;
  outline-offset: -2px;
}
/* A long path loses its start, not its file's name. */
.dshx-chat-path {
  direction: rtl;
  text-align: left;
}
@media (width < 640px) {
  .dshx-chat-browser {
    grid-template: auto auto minmax(0, 1fr) / minmax(0, 1fr);
    gap: 8px;
  }
  .dshx-chat-browser > .dshx-chat-files {
    max-height: 20vh;
  }
}
`;

// src/client/features/chat/index.tsx
var chat_default = defineFeature({
  name: "chat",
  css: style_default3,
  setup(ui) {
    followComposer(ui.ctx);
    ui.slot("conversation.input.right", { id: "dshx-compare", order: 50 }, ComparisonSwitch);
    ui.slot("conversation.input.dock", { id: "dshx-compare", order: 50 }, Dock);
    ui.messageNode("dshx-round", promptOf, RoundNode);
  }
});
function promptOf(message) {
  return message.source?.kind === "user" ? (message.content ?? []).map((block) => block.text ?? "").join("") : void 0;
}

// src/client/features/consult/settings/tab.tsx
var import_react39 = require("react");

// src/client/features/consult/settings/backends.tsx
var import_jsx_runtime45 = require("react/jsx-runtime");
var PROGRAMS = { claude: "Claude Code", codex: "Codex" };
var BACKENDS = ["claude", "codex", "dsh"];
function backendOf(agent) {
  return /^[^:]+\//.test(agent) ? "dsh" : BACKENDS.find((name) => agent.split(/[:@]/)[0] === name);
}
function Backends() {
  const t = useText(text5);
  const agent = useSetting("consult.agent").value;
  return /* @__PURE__ */ (0, import_jsx_runtime45.jsxs)(import_jsx_runtime45.Fragment, { children: [
    !backendOf(agent) && /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(Notice, { children: t("otherDefault", { agent }) }),
    BACKENDS.map((backend) => /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(Section, { backend }, backend))
  ] });
}
var setAside = new Cell({});
function Section({ backend }) {
  const t = useText(text5);
  const agent = useSetting("consult.agent");
  const model = useSetting("consult.model");
  const fallback = useSetting("consult.fallback");
  const effort = useSetting("consult.effort");
  const first = useRoutes()?.routes[0];
  const aside = useCell(setAside);
  const current = backendOf(agent.value);
  const isDefault = current === backend;
  const inForce = { agent: agent.value, model: model.value || null, fallback: fallback.value || null };
  const plain = backend === "dsh" ? first ? `${first.provider}/${first.model}` : "" : backend;
  const choice2 = isDefault ? inForce : aside[backend] ?? { agent: plain, model: null, fallback: null };
  const spec = choice2.agent;
  const apply2 = (next) => {
    agent.set(next.agent);
    model.set(next.model);
    fallback.set(next.fallback);
  };
  const makeDefault = () => {
    if (current) setAside.set({ ...aside, [current]: inForce });
    apply2(choice2);
  };
  const chooseRoute = (route) => {
    const next = { ...choice2, agent: route, model: null };
    if (isDefault) apply2(next);
    else setAside.set({ ...aside, [backend]: next });
  };
  return /* @__PURE__ */ (0, import_jsx_runtime45.jsxs)(SettingGroup, { title: backend === "dsh" ? t("dsh") : PROGRAMS[backend], children: [
    /* @__PURE__ */ (0, import_jsx_runtime45.jsxs)(ConnectionTest, { ...choice2, effort: effort.value || null, children: [
      /* @__PURE__ */ (0, import_jsx_runtime45.jsx)("span", { className: "dshx-grow", children: t(`about.${backend}`) }),
      isDefault ? /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(Badge, { tone: "info", children: t("isDefault") }) : /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(Button, { disabled: !spec, onClick: makeDefault, children: t("makeDefault") })
    ] }),
    backend === "dsh" && /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(SettingRow, { wide: true, label: t("route"), children: () => /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(RouteSelect, { label: t("route"), value: spec, onChange: chooseRoute }) }),
    isDefault && (backend !== "dsh" || model.value !== null) && /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(
      SettingText,
      {
        name: "consult.model",
        label: t("model"),
        placeholder: /:([^@]+)/.exec(spec)?.[1] ?? t("modelDefault")
      }
    ),
    isDefault && /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(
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

// src/client/features/consult/settings/editor.tsx
var import_react37 = require("react");
var import_jsx_runtime46 = require("react/jsx-runtime");
var KINDS2 = ["general", "advisor", "reviewer", "designer"];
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
var unsaved3 = /* @__PURE__ */ new Map();
function Editor({ role, onSave, onClose }) {
  const t = useText(text5);
  const words = useWords();
  const efforts = useEfforts();
  const routes = (useRoutes()?.routes ?? []).map(({ provider, model }) => `${provider}/${model}`);
  const saved = { name: role?.name ?? "", draft: role?.settings ?? UNSET };
  const [edited, setEdited] = (0, import_react37.useState)(unsaved3.get(saved.name));
  const { name, draft: draft3 } = edited ?? saved;
  const [problem, setProblem] = (0, import_react37.useState)();
  const action = useAction();
  const defaultAgent = useSetting("consult.agent").saved;
  const setAside2 = (0, import_react37.useRef)(/* @__PURE__ */ new Map()).current;
  const change = (fields, next = name) => {
    unsaved3.set(saved.name, { name: next, draft: { ...draft3, ...fields } });
    setEdited(unsaved3.get(saved.name));
    setProblem(void 0);
  };
  const close = () => {
    unsaved3.delete(saved.name);
    onClose();
  };
  const bound = (field) => ({
    value: draft3[field] ?? "",
    onChange: (value) => change({ [field]: value || null })
  });
  const chooseAgent = (agent) => {
    const backend = (spec) => backendOf(spec || defaultAgent) ?? (spec || defaultAgent);
    setAside2.set(backend(draft3.agent), { model: draft3.model, fallback: draft3.fallback });
    change({ agent: agent || null, model: null, fallback: null, ...setAside2.get(backend(agent)) });
  };
  const save = (settings) => action.run(async () => {
    const newName = settings ? name.trim() : role?.name ?? name;
    const found = await onSave({ old_name: role?.name ?? null, name: newName, settings, tick: false });
    return found ? setProblem(found) : close();
  });
  const output = draft3.output ?? (role?.built_in ? role.output : "general");
  const names = { "": t("inherit"), ...PROGRAMS };
  const agents = [.../* @__PURE__ */ new Set([...Object.keys(names), ...routes, role?.settings.agent ?? ""])];
  return /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Dialog, { title: role ? t("editRole", { name: words.label(role.name) }) : t("addRole"), onClose, children: /* @__PURE__ */ (0, import_jsx_runtime46.jsxs)("div", { className: "dshx-stack", children: [
    /* @__PURE__ */ (0, import_jsx_runtime46.jsxs)("div", { className: "dshx-consult-pairs", children: [
      /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Field, { label: t("name"), hint: t("nameHint"), children: /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(TextInput, { value: name, disabled: role?.built_in, onChange: (next) => change({}, next) }) }),
      /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Field, { label: t("label"), children: /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(TextInput, { ...bound("label") }) }),
      /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Field, { label: t("output"), children: /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(
        Select,
        {
          value: output,
          options: KINDS2.map((value) => ({ value, label: words.t(`name.${value}`) })),
          onChange: (output2) => change({ output: output2 })
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Field, { label: t("agent"), children: /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(
        Select,
        {
          value: draft3.agent ?? "",
          onChange: chooseAgent,
          options: agents.map((value) => ({ value, label: names[value] ?? value }))
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Field, { label: t("model"), children: /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(TextInput, { ...bound("model"), placeholder: t("inherit") }) }),
      /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Field, { label: t("fallback"), children: /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(TextInput, { ...bound("fallback"), placeholder: t("inherit") }) }),
      /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Field, { label: t("effort"), children: /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(
        Select,
        {
          value: draft3.effort ?? "",
          options: efforts,
          onChange: (effort) => change({ effort: effort || null })
        }
      ) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Field, { label: t("description"), children: /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(TextInput, { ...bound("description"), placeholder: words.t(`about.${output}`) }) }),
    /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Field, { label: t("prompt"), children: /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(
      TextInput,
      {
        ...bound("prompt"),
        rows: 6,
        placeholder: role?.output === output ? role.prompt : t("inherit")
      }
    ) }),
    problem && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Notice, { tone: "error", children: t(`problem.${problem.problem}`, problem) }),
    action.error && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Notice, { tone: "error", children: action.error }),
    /* @__PURE__ */ (0, import_jsx_runtime46.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(
        Switch,
        {
          label: t("enabled"),
          checked: draft3.enabled !== false,
          onChange: (enabled) => change({ enabled })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime46.jsx)("span", { className: "dshx-grow" }),
      role && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Button, { variant: "danger", disabled: action.busy, onClick: () => save(null), children: t(role.built_in ? "restore" : "remove") }),
      edited && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Button, { onClick: close, children: t("discardRole") }),
      /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Button, { variant: "primary", disabled: action.busy, onClick: () => save(draft3), children: t("saveRole") })
    ] })
  ] }) });
}

// src/client/features/consult/settings/roles.tsx
var import_react38 = require("react");
var import_jsx_runtime47 = require("react/jsx-runtime");
var lastRemoved = new Cell(void 0);
function Roles() {
  const t = useText(text5);
  const { roles, label, about } = useWords();
  const [editing, setEditing] = (0, import_react38.useState)();
  const ticks = useSetting("consult.auto.roles");
  const save = async (edit) => {
    const problem = await call("consult.edit_role", edit);
    const old = roles.find(({ name }) => name === edit.old_name);
    if (problem || !old) return problem;
    const isOld = (tick) => isTickOf(tick, old.name);
    if (!edit.settings)
      lastRemoved.set({ role: old, label: label(old.name), wasTicked: ticks.saved.some(isOld) });
    const remains = edit.settings !== null || old.built_in;
    if (ticks.value !== ticks.saved)
      ticks.set(ticks.value.flatMap((tick) => isOld(tick) ? remains ? edit.name : [] : tick));
    return null;
  };
  return /* @__PURE__ */ (0, import_jsx_runtime47.jsxs)(SettingGroup, { title: t("roles"), children: [
    roles.map((role) => /* @__PURE__ */ (0, import_jsx_runtime47.jsxs)("div", { className: "dshx-row dshx-consult-backend", children: [
      /* @__PURE__ */ (0, import_jsx_runtime47.jsxs)("div", { className: "dshx-grow", children: [
        label(role.name),
        " ",
        /* @__PURE__ */ (0, import_jsx_runtime47.jsx)("code", { className: "dshx-code dshx-muted", children: role.settings.agent }),
        /* @__PURE__ */ (0, import_jsx_runtime47.jsx)("small", { children: about(role) })
      ] }),
      !role.enabled && /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(Badge, { children: t("disabled") }),
      /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(Button, { "aria-label": t("editRole", { name: label(role.name) }), onClick: () => setEditing({ role }), children: t("edit") })
    ] }, role.name)),
    /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(Undo, {}),
    /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(Button, { onClick: () => setEditing({}), children: t("addRole") }),
    editing && /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(Editor, { role: editing.role, onSave: save, onClose: () => setEditing(void 0) })
  ] });
}
function Undo() {
  const t = useText(text5);
  const removed = useCell(lastRemoved);
  const ticks = useSetting("consult.auto.roles");
  const action = useAction();
  if (!removed) return null;
  const { name, settings, built_in } = removed.role;
  const undo = () => action.run(async () => {
    const tick = removed.wasTicked && !built_in;
    const problem = await call("consult.edit_role", {
      old_name: built_in ? name : null,
      name,
      settings,
      tick
    });
    if (problem) throw new Error(t(`problem.${problem.problem}`, problem));
    if (tick && ticks.value !== ticks.saved) ticks.set([.../* @__PURE__ */ new Set([...ticks.value, name])]);
    lastRemoved.set(void 0);
  });
  return /* @__PURE__ */ (0, import_jsx_runtime47.jsx)("div", { className: "dshx-consult-backend", children: /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(
    Notice,
    {
      tone: action.error ? "error" : "neutral",
      action: /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(Button, { disabled: action.busy, onClick: undo, children: t("undo") }),
      children: action.error ?? t(built_in ? "wasRestored" : "wasRemoved", { name: removed.label })
    }
  ) });
}

// src/client/features/consult/settings/tab.tsx
var import_jsx_runtime48 = require("react/jsx-runtime");
var MODES2 = ["off", "remind", "hard-remind"];
function Spending() {
  const t = useText(text5);
  const spending = useQuery("consult.spending", null, "consult.changed").data;
  if (!spending?.count) return null;
  const { count, unpriced, cost_usd } = spending;
  const known2 = cost_usd === null ? "spentUnknown" : unpriced > 0 ? "spentAtLeast" : "spent";
  return t(known2, { count, unpriced, cost: format_exports.money(cost_usd) });
}
function ConsultTab() {
  const t = useText(text5);
  const words = useWords();
  const efforts = useEfforts();
  const mode = useSetting("consult.auto.mode").value;
  return /* @__PURE__ */ (0, import_jsx_runtime48.jsxs)("div", { className: "dshx-consult-settings", children: [
    /* @__PURE__ */ (0, import_jsx_runtime48.jsxs)(Notice, { tone: "info", children: [
      words.t("quota"),
      " ",
      t("applies"),
      " ",
      /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Spending, {})
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Backends, {}),
    /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Roles, {}),
    /* @__PURE__ */ (0, import_jsx_runtime48.jsxs)(SettingGroup, { title: t("auto"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(
        SettingSelect,
        {
          name: "consult.auto.mode",
          label: t("mode"),
          hint: t(`hint.${mode}`),
          options: MODES2.map((value) => ({ value, label: t(`mode.${value}`) }))
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Ticks, {}),
      /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Limit, { name: "auto.cap_per_role", label: t("cap"), refusal: t("badCount", { max: 50 }) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime48.jsxs)(SettingGroup, { title: t("limits"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(SettingSelect, { name: "consult.effort", label: t("effort"), options: efforts }),
      /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Limit, { name: "timeout", label: t("timeout"), refusal: t("badTime") }),
      /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Limit, { name: "max_turns", label: t("maxTurns"), refusal: t("badCount", { max: 1e3 }) }),
      /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Limit, { name: "max_cost_usd", label: t("maxCost"), hint: t("maxCostHint"), refusal: t("badAmount") }),
      /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Limit, { name: "max_panel_roles", label: t("maxPanel"), refusal: t("badCount", { max: 32 }) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Reset, {})
  ] });
}
function Limit({ name, refusal, ...row }) {
  const setting = useSetting(`consult.${name}`, row.label);
  return /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(SettingRow, { ...row, error: setting.error && refusal, children: (described) => /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(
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
  const tick = (name, on) => ticks.set([...ticks.value.filter((other) => !isTickOf(other, name)), ...on ? [name] : []]);
  const enabled = roles.filter((role) => role.enabled).map((role) => role.name);
  const stray = ticks.saved.filter((tick2) => !enabled.some((name) => isTickOf(tick2, name)));
  return /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(SettingRow, { wide: true, label: t("ticked"), children: () => /* @__PURE__ */ (0, import_jsx_runtime48.jsx)("div", { className: "dshx-row dshx-grow dshx-consult-ticks", children: [.../* @__PURE__ */ new Set([...enabled, ...stray])].map((name) => /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(
    Checkbox,
    {
      label: label(name),
      checked: ticks.value.some((tick2) => isTickOf(tick2, name)),
      onChange: (on) => tick(name, on)
    },
    name
  )) }) });
}
function Reset() {
  const t = useText(text5);
  const [asking, setAsking] = (0, import_react39.useState)(false);
  const action = useAction();
  const section = useSetting("consult");
  const reset = () => action.run(async () => {
    const [refusal] = Object.values(await call("settings.save", { edits: { consult: { json: null } } }));
    if (refusal) throw new Error(refusal);
    section.revert();
    setAsking(false);
  });
  return /* @__PURE__ */ (0, import_jsx_runtime48.jsxs)("div", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Button, { variant: "danger", onClick: () => setAsking(true), children: t("reset") }),
    asking && /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Dialog, { title: t("reset"), onClose: () => setAsking(false), children: /* @__PURE__ */ (0, import_jsx_runtime48.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime48.jsx)("span", { className: "dshx-grow", children: action.error ?? t("resetWarning") }),
      /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Button, { variant: "danger", disabled: action.busy, onClick: reset, children: t("confirmReset") })
    ] }) })
  ] });
}

// src/client/features/consult/status.tsx
var import_react40 = require("react");
var import_jsx_runtime49 = require("react/jsx-runtime");
var TONES5 = {
  queued: "neutral",
  running: "info",
  fallback: "warn",
  succeeded: "success",
  failed: "error",
  aborted: "neutral"
};
var isLive = (call2) => call2.duration_ms === null;
function useClock(ticking) {
  const [now, setNow] = (0, import_react40.useState)(Date.now);
  (0, import_react40.useEffect)(() => {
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
  const [open, setOpen] = (0, import_react40.useState)(false);
  const [hiddenAt, setHiddenAt] = (0, import_react40.useState)();
  const newest = calls[0];
  if (!newest || hiddenAt === newest.id && !live.length) return null;
  const shown = open ? calls : live.length ? live : [newest];
  return /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)("section", { className: "dshx dshx-dock dshx-consult-bar", "aria-label": t("calls"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("ul", { "aria-live": "polite", children: shown.map((call2) => /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)("li", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)("div", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(Badge, { tone: TONES5[call2.stage], children: t(`stage.${call2.stage}`) }),
        /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("strong", { children: label(call2.role) }),
        /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("span", { className: "dshx-grow dshx-clip", title: call2.question, children: open ? call2.question : call2.answer ?? call2.question }),
        /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)("small", { className: "dshx-clip", "aria-live": "off", children: [
          call2.agent,
          " · ",
          format_exports.duration(call2.duration_ms ?? Math.max(0, now - call2.started_ms)),
          call2.cost_usd !== null && ` · ${format_exports.money(call2.cost_usd)}`
        ] })
      ] }),
      open && call2.answer && /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("p", { children: call2.answer })
    ] }, call2.id)) }),
    /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)(Button, { variant: "ghost", "aria-expanded": open, "aria-label": t("calls"), onClick: () => setOpen(!open), children: [
      calls.length,
      " ",
      open ? "▾" : "▴"
    ] }),
    !live.length && /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(Button, { variant: "ghost", "aria-label": t("dismiss"), onClick: () => setHiddenAt(newest.id), children: "✕" })
  ] });
}

// src/client/features/consult/style.css
var style_default4 = ".dshx-consult-tick {\n  display: grid;\n  grid-template-columns: 1fr auto;\n  align-items: start;\n  gap: 0 8px;\n  font-weight: 500;\n}\n.dshx-consult-tick > .dshx-badge {\n  font-weight: 400;\n}\n.dshx-consult-tick > small {\n  grid-column: 1 / -1;\n  padding-left: 21px;\n  color: var(--dshx-muted);\n  font-size: 12px;\n  font-weight: 400;\n}\n\n.dshx-consult-bar {\n  display: flex;\n  align-items: flex-start;\n  padding: 2px 4px 2px 10px;\n  border: 1px solid var(--dshx-border);\n  border-radius: 12px;\n  background: var(--dshx-surface);\n}\n.dshx-consult-bar > ul {\n  flex: 1;\n  min-width: 0;\n  max-height: 240px;\n  margin: 0;\n  padding: 0;\n  overflow: auto;\n  list-style: none;\n}\n.dshx-consult-bar li > div {\n  display: flex;\n  align-items: center;\n  gap: 8px;\n  min-height: 28px;\n  white-space: nowrap;\n}\n.dshx-consult-bar small {\n  max-width: 45%;\n  color: var(--dshx-muted);\n  font-size: 12px;\n}\n.dshx-consult-bar p {\n  margin: 0 0 6px;\n  color: var(--dshx-muted);\n  overflow-wrap: anywhere;\n}\n\n.dshx-consult-card {\n  border: 1px solid var(--dshx-border);\n  border-radius: 12px;\n  background: var(--dshx-surface);\n  overflow-wrap: anywhere;\n}\n.dshx-consult-card > header {\n  display: flex;\n  gap: 8px;\n  padding: 8px 14px;\n  color: var(--dshx-muted);\n}\n.dshx-consult-card > article {\n  display: flex;\n  flex-direction: column;\n  gap: 8px;\n  padding: 10px 14px;\n  border-top: 1px solid var(--dshx-border);\n}\n.dshx-consult-card > footer {\n  padding: 6px 14px;\n  border-top: 1px solid var(--dshx-border);\n  color: var(--dshx-muted);\n  font-size: 12px;\n}\n.dshx-consult-card :is(p, dl, dd, ul) {\n  margin: 0;\n  white-space: pre-wrap;\n}\n.dshx-consult-card ul {\n  padding-left: 16px;\n}\n.dshx-consult-card li:has(dl) {\n  margin-bottom: 6px;\n}\n.dshx-consult-card dl {\n  display: grid;\n  grid-template-columns: fit-content(30%) 1fr;\n  gap: 2px 12px;\n}\n.dshx-consult-card dl > div {\n  display: contents;\n}\n.dshx-consult-card :is(dt, summary) {\n  color: var(--dshx-muted);\n  overflow-wrap: normal;\n}\n.dshx-consult-card summary {\n  cursor: pointer;\n}\n.dshx-consult-finding {\n  display: flex;\n  flex-direction: column;\n  gap: 4px;\n  padding-left: 10px;\n  border-left: 2px solid var(--dshx-border);\n}\n.dshx-consult-figures {\n  color: var(--dshx-muted);\n  font-size: 12px;\n  line-height: 18px;\n  overflow-wrap: anywhere;\n}\n\n.dshx-consult-settings {\n  display: flex;\n  flex-direction: column;\n  gap: 20px;\n}\n.dshx-consult-settings > .dshx-setting-group + .dshx-setting-group {\n  margin-top: 0;\n}\n.dshx-consult-backend {\n  padding: 8px 0;\n}\n.dshx-consult-backend > .dshx-grow {\n  flex-basis: 180px;\n}\n.dshx-consult-test {\n  display: flex;\n  flex-direction: column;\n  gap: 4px;\n}\n.dshx-consult-pairs {\n  display: grid;\n  grid-template-columns: repeat(auto-fit, minmax(min(240px, 100%), 1fr));\n  gap: 12px;\n}\n.dshx-consult-ticks {\n  gap: 8px 20px;\n}\n";

// src/client/features/consult/toggle.tsx
var import_jsx_runtime50 = require("react/jsx-runtime");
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
  return /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(
    Popover,
    {
      label: t("title"),
      trigger: ticked ? `${t("title")} · ${ticked}` : void 0,
      active: ticked > 0,
      children: /* @__PURE__ */ (0, import_jsx_runtime50.jsxs)("div", { className: "dshx-stack", children: [
        isOff ? /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(Notice, { children: t("modeOffHint") }) : /* @__PURE__ */ (0, import_jsx_runtime50.jsx)("span", { className: "dshx-muted", children: t("tickHint") }),
        overview?.roles.map(({ role, ticked: ticked2, calls, cost_usd, unpriced }) => /* @__PURE__ */ (0, import_jsx_runtime50.jsxs)("div", { className: "dshx-consult-tick", children: [
          /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(
            Checkbox,
            {
              label: label(role.name),
              checked: ticked2,
              onChange: (ticked3) => action.run(() => call("consult.tick", { session, role: role.name, ticked: ticked3 }))
            }
          ),
          /* @__PURE__ */ (0, import_jsx_runtime50.jsxs)(Badge, { tone: overview.cap !== null && calls >= overview.cap ? "warn" : "neutral", children: [
            t(overview.cap === null ? "usedFreely" : "used", { calls, cap: overview.cap }),
            cost_usd !== null && ` · ${unpriced ? t("atLeast", { cost: format_exports.money(cost_usd) }) : format_exports.money(cost_usd)}`
          ] }),
          /* @__PURE__ */ (0, import_jsx_runtime50.jsx)("small", { children: about(role) })
        ] }, role.name)),
        !!overview?.missed && /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(Notice, { tone: "warn", children: t("missed", { count: overview.missed }) }),
        error && /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(Notice, { tone: "error", children: error }),
        /* @__PURE__ */ (0, import_jsx_runtime50.jsx)("small", { className: "dshx-muted", children: t("quota") })
      ] })
    }
  );
}

// src/client/features/consult/index.tsx
var consult_default = defineFeature({
  name: "consult",
  css: style_default4,
  setup(ui) {
    ui.slot("conversation.input.left", { id: "dshx-consult", order: 50 }, Toggle);
    ui.slot("conversation.input.dock", { id: "dshx-consult", order: 50 }, StatusBar);
    ui.resultNode("dshx-consult", cardOf, Card);
    addSettingsTab({ id: "consult", order: 20, label: () => translate(text4)("title"), Content: ConsultTab });
  }
});

// src/client/features/panel/page.tsx
var import_react51 = require("react");

// src/client/features/panel/folders.ts
function useFolders({ useSessions, useWorkspaces }) {
  const workspaces = useWorkspaces((list) => list.items);
  const sessions = useSessions((list) => list.byId);
  const holding = (id) => workspaces.filter(({ sessionIds }) => sessionIds.includes(id));
  const latest = useSessions((list) => list.ids).flatMap(holding);
  const folderOf = ({ path, sessionIds }) => path ?? sessionIds.map((id) => sessions[id]?.cwd).find(Boolean) ?? [];
  return [...new Set([...latest, ...workspaces].flatMap(folderOf))];
}

// src/client/features/panel/history.tsx
var import_react42 = require("react");

// src/client/features/panel/text.ts
var text14 = dictionary(
  {
    title: "Compare",
    intro: "Find out which model, preset or plugin does best on your project, and share the report.",
    compareWith: "Compare with…",
    "tab.history": "History",
    "tab.sessions": "Two sessions",
    "tab.trial": "Trial",
    "tab.running": "{tab} · running",
    "tab.mining": "Mine tasks",
    "tab.leaderboard": "Leaderboard",
    without: "{agent} without {files}",
    search: "Search",
    noMatch: "Nothing matches.",
    searchRecords: "Search by title, agent, result or folder",
    noRecords: "No rounds or trials yet. Those from the chat, this panel and the terminal all appear here.",
    showMore: "Show older ones ({n})",
    "kind.round": "Round",
    "kind.trial": "Trial",
    "state.running": "Running",
    "state.finished": "Finished",
    "state.adopted": "Adopted",
    "state.discarded": "Discarded",
    "state.cancelled": "Cancelled",
    "state.interrupted": "Interrupted",
    "state.invalid": "Invalid",
    "state.cost_limit": "Cost limit reached",
    blind: "{label} (blind)",
    "result.pending": "No result yet",
    "result.none": "No result",
    "result.completed": "Completed",
    "result.unfinished": "Did not finish",
    "result.passedOf": "{good}/{scored} passed",
    "result.completedOf": "{good}/{scored} completed",
    "again.trial": "Run again",
    "again.round": "Run as a trial",
    actionOf: "{action}: {title}",
    delete: "Delete",
    deleteTitle: "Delete {kind} {id}?",
    deleteWarning: "Its results and the work of its agents are deleted, and it leaves the leaderboard. That cannot be undone. Your files stay as they are.",
    deleteAdopted: "The adopted commit stays, but dshx can no longer undo it.",
    deleteForGood: "Delete for good",
    keep: "Keep it",
    "pick.baseline": "Pick the baseline below",
    "pick.candidate": "Pick the other session",
    pickAs: "Use as {letter}: {title}",
    compareSessions: "Compare sessions",
    subagents: "Include subagents",
    ownRuns: "Include runs of trials and tests",
    noSessions: "No recorded sessions yet.",
    more: "These are the newest. Search to find older ones.",
    report: "Report",
    back: "Back",
    refresh: "Refresh",
    showRuns: "Runs and sessions",
    showReport: "Show the report",
    masked: "Masked: {n} · zero proves nothing",
    download: "Download {format}",
    loading: "Making the report…",
    folder: "Project folder",
    suiteFile: "Suite file",
    check: "Check",
    setup: "Set-up",
    setupHint: "Prepares each copy of the folder, such as by installing what the check needs.",
    none: "None"
  },
  {
    title: "对比",
    intro: "找出哪个模型、预设或插件最适合你的项目，并分享报告。",
    compareWith: "与其他会话对比…",
    "tab.history": "历史",
    "tab.sessions": "两个会话",
    "tab.trial": "试验",
    "tab.running": "{tab} · 运行中",
    "tab.mining": "挖掘任务",
    "tab.leaderboard": "排行榜",
    without: "{agent}（不含 {files}）",
    search: "搜索",
    noMatch: "没有匹配的结果。",
    searchRecords: "按标题、智能体、结果或文件夹搜索",
    noRecords: "还没有对比或试验。来自对话、本面板和终端的记录都会显示在这里。",
    showMore: "显示更早的记录（{n}）",
    "kind.round": "对比",
    "kind.trial": "试验",
    "state.running": "运行中",
    "state.finished": "已结束",
    "state.adopted": "已采纳",
    "state.discarded": "已放弃",
    "state.cancelled": "已取消",
    "state.interrupted": "已中断",
    "state.invalid": "无效",
    "state.cost_limit": "已达费用上限",
    blind: "{label}（盲测）",
    "result.pending": "尚无结果",
    "result.none": "无结果",
    "result.completed": "已完成",
    "result.unfinished": "未能完成",
    "result.passedOf": "通过 {good}/{scored}",
    "result.completedOf": "完成 {good}/{scored}",
    "again.trial": "再次运行",
    "again.round": "作为试验运行",
    actionOf: "{action}：{title}",
    delete: "删除",
    deleteTitle: "删除{kind} {id}？",
    deleteWarning: "它的结果和各智能体的改动都会被删除，也不再计入排行榜，且无法恢复。你的文件不受影响。",
    deleteAdopted: "已采纳的提交会保留，但 dshx 无法再撤销它。",
    deleteForGood: "永久删除",
    keep: "保留",
    "pick.baseline": "在下方选择对照会话",
    "pick.candidate": "选择另一个会话",
    pickAs: "设为 {letter}：{title}",
    compareSessions: "对比会话",
    subagents: "包含子智能体",
    ownRuns: "包含试验和测试的运行",
    noSessions: "还没有已记录的会话。",
    more: "这里只列出最近的会话，更早的请搜索。",
    report: "报告",
    back: "返回",
    refresh: "刷新",
    showRuns: "运行与会话",
    showReport: "显示报告",
    masked: "已脱敏 {n} 处 · 为零不代表没有机密",
    download: "下载 {format}",
    loading: "正在生成报告…",
    folder: "项目文件夹",
    suiteFile: "任务集文件",
    check: "检查命令",
    setup: "准备命令",
    setupHint: "准备每个文件夹副本，例如安装检查所需的依赖。",
    none: "无"
  }
);

// src/client/features/panel/names.ts
function useAgentName() {
  const t = useText(text14);
  return ({ agent, without }) => without.length > 0 ? t("without", { agent, files: without.join(", ") }) : agent;
}

// src/client/features/panel/origin.tsx
var import_jsx_runtime51 = require("react/jsx-runtime");
function Origin({ folder, ms }) {
  const date = new Date(ms).toLocaleString(useLanguage(), {
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit"
  });
  const name = folder?.split(/[\\/]/).findLast(Boolean);
  return /* @__PURE__ */ (0, import_jsx_runtime51.jsx)("span", { title: folder ?? void 0, children: name ? `${name} · ${date}` : date });
}

// src/client/features/panel/polling.ts
var import_react41 = require("react");
var REFRESH_MS = 3e3;
function usePolling(reload, isWanted) {
  (0, import_react41.useEffect)(() => {
    if (!isWanted) return;
    const timer = setInterval(() => document.hidden || reload(), REFRESH_MS);
    return () => clearInterval(timer);
  }, [reload, isWanted]);
}

// src/client/features/panel/remembered.ts
function remembered(name, initial) {
  const key = `dshx.panel.${name}`;
  const cell = new Cell(initial);
  try {
    cell.set({ ...initial, ...JSON.parse(sessionStorage.getItem(key) ?? "{}") });
  } catch {
  }
  cell.subscribe(() => {
    try {
      sessionStorage.setItem(key, JSON.stringify(cell.value));
    } catch {
    }
  });
  return cell;
}

// src/client/features/panel/state.ts
var TABS2 = ["history", "sessions", "mining", "trial", "leaderboard"];
var panel = remembered("panel", { isOpen: false });
var place2 = remembered("place", {
  tab: "history"
});
var opener = null;
var go = (tab) => place2.set({ tab });
function showReport(report) {
  opener = document.activeElement;
  if (!history.state?.dshxReport) history.pushState({ dshxReport: true }, "");
  place2.set({ tab: place2.value.tab, report });
}
function takeOpener() {
  const button = opener;
  opener = null;
  return button instanceof HTMLButtonElement && button.checkVisibility() ? button : void 0;
}
var historySearch = remembered("history", { text: "" });
var sessionSearch = remembered("sessions", { text: "", subagents: false, runs: false });
var picked = remembered("picked", {});

// src/client/features/panel/status.tsx
var import_jsx_runtime52 = require("react/jsx-runtime");
var TONES6 = {
  running: "info",
  finished: "neutral",
  adopted: "success",
  discarded: "neutral",
  cancelled: "warn",
  interrupted: "warn",
  invalid: "error",
  cost_limit: "warn"
};
function StateBadge({ state }) {
  return /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(Badge, { tone: TONES6[state], children: useText(text14)(`state.${state}`) });
}

// src/client/features/panel/agent.tsx
var import_jsx_runtime53 = require("react/jsx-runtime");
var text15 = dictionary(
  {
    preset: "Preset: {name}",
    model: "A model…",
    claude: "Claude Code",
    codex: "Codex",
    plugin: "A plugin…",
    other: "Another agent…",
    modelOf: "Model of {label}",
    pluginOf: "Plugin of {label}",
    otherOf: "Agent of {label}",
    ownModel: "Its default model",
    package: "Package name, folder, .tgz or git URL",
    packageHint: "Installed for this arm alone. It runs in that arm’s sandbox, and can use the model’s key.",
    spec: "Such as opencode, acp:COMMAND or your own name for one"
  },
  {
    preset: "预设：{name}",
    model: "模型…",
    claude: "Claude Code",
    codex: "Codex",
    plugin: "插件…",
    other: "其他智能体…",
    modelOf: "{label}的模型",
    pluginOf: "{label}的插件",
    otherOf: "{label}的智能体",
    ownModel: "它的默认模型",
    package: "包名、文件夹、.tgz 或 git 地址",
    packageHint: "只为这一组安装。它在该组的沙箱中运行，并且可以使用模型的密钥。",
    spec: "例如 opencode、acp:COMMAND 或你自定义的名称"
  }
);
var KINDS3 = ["model", "claude", "codex", "plugin", "other"];
function specOf({ kind, name }) {
  const value = name.trim();
  if (kind === "model" || kind === "other") return value;
  return value || kind === "preset" || kind === "plugin" ? `${kind}:${value}` : kind;
}
var isChosen = ({ kind, name }) => kind === "claude" || kind === "codex" || name.trim() !== "";
function choiceOf(spec) {
  const [, kind, name = ""] = /^(preset|plugin|claude|codex)(?::(.+))?$/s.exec(spec) ?? [];
  if (kind) return { kind, name };
  return { kind: /^[^\s:=/]+\/\S+$/.test(spec) ? "model" : "other", name: spec };
}
function useModels() {
  const known2 = useRoutes();
  const all = known2?.routes.map(({ provider: provider2, model }) => `${provider2}/${model}`) ?? [];
  const provider = `${known2?.default?.split("/")[0]}/`;
  const ofDefault = all.filter((route) => route.startsWith(provider));
  return [.../* @__PURE__ */ new Set([...known2?.default ? [known2.default] : [], ...ofDefault, ...all])];
}
function freshModel(models, taken) {
  return { kind: "model", name: models.find((route) => !taken.includes(route)) ?? models[0] ?? "" };
}
function AgentField({ label, agent, firstModel, isExpert, action, onChange }) {
  const t = useText(text15);
  const { kind, name } = agent;
  const presets = /* @__PURE__ */ new Set([...useRoutes()?.presets ?? [], ...kind === "preset" ? [name] : []]);
  const options = [
    ...isExpert ? [] : [...presets].map((name2) => ({ value: name2, label: t("preset", { name: name2 }) })),
    ...KINDS3.filter((it) => !isExpert || it !== "plugin").map((it) => ({ value: `:${it}`, label: t(it) }))
  ];
  const choose = (value) => {
    const kind2 = KINDS3.find((it) => value === `:${it}`);
    onChange(kind2 ? { kind: kind2, name: kind2 === "model" ? firstModel : "" } : { kind: "preset", name: value });
  };
  const rename = (name2) => onChange({ kind, name: name2 });
  const input = { code: true, value: name, onChange: rename };
  return /* @__PURE__ */ (0, import_jsx_runtime53.jsxs)("div", { className: "dshx-field dshx-panel-arm", children: [
    /* @__PURE__ */ (0, import_jsx_runtime53.jsx)(Field, { label, children: /* @__PURE__ */ (0, import_jsx_runtime53.jsx)(Select, { value: kind === "preset" ? name : `:${kind}`, options, onChange: choose }) }),
    action,
    kind === "model" && /* @__PURE__ */ (0, import_jsx_runtime53.jsx)(RouteSelect, { label: t("modelOf", { label }), value: name, onChange: rename }),
    (kind === "claude" || kind === "codex") && /* @__PURE__ */ (0, import_jsx_runtime53.jsx)(TextInput, { ...input, "aria-label": t("modelOf", { label }), placeholder: t("ownModel") }),
    kind === "plugin" && /* @__PURE__ */ (0, import_jsx_runtime53.jsxs)(import_jsx_runtime53.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime53.jsx)(TextInput, { ...input, required: true, "aria-label": t("pluginOf", { label }), placeholder: t("package") }),
      /* @__PURE__ */ (0, import_jsx_runtime53.jsx)("small", { children: t("packageHint") })
    ] }),
    kind === "other" && /* @__PURE__ */ (0, import_jsx_runtime53.jsx)(TextInput, { ...input, required: true, "aria-label": t("otherOf", { label }), placeholder: t("spec") })
  ] });
}

// src/client/features/panel/trial/draft.ts
var EMPTY = {
  without: "",
  stopEarly: false,
  source: "prompt",
  prompt: "",
  base: "",
  suite: "suite.toml",
  timeout: "",
  jobs: "1",
  maxCost: ""
};
var draft = remembered("trial", EMPTY);
async function showForm(next) {
  draft.set(next);
  await call("panel.dismiss", null);
  go("trial");
}
var clearDraft = () => draft.set({ ...EMPTY, folder: draft.value.folder });
function runSuite(folder, suite) {
  const entered = draft.value.earlier ? EMPTY : draft.value;
  return showForm({ ...entered, folder, source: "suite", suite, repeats: void 0 });
}
async function runAgain({ id, title, kind }) {
  const form = await call("panel.again", id);
  const { tasks } = form;
  await showForm({
    ...EMPTY,
    ...tasks.kind === "prompt" && { prompt: tasks.prompt, base: tasks.base },
    folder: form.folder,
    model: form.model || void 0,
    arms: form.arms.map(choiceOf),
    without: form.without.join("\n"),
    stopEarly: form.stop_early,
    source: tasks.kind,
    earlier: { id, title, kind, hasTasks: tasks.kind === "trial" },
    check: form.check ?? void 0,
    setup: form.setup ?? void 0,
    protect: form.protect?.join("\n"),
    timeout: form.timeout,
    repeats: form.repeats,
    jobs: form.jobs,
    maxCost: form.max_cost
  });
}

// src/client/features/panel/history.tsx
var import_jsx_runtime54 = require("react/jsx-runtime");
var PAGE_ROWS = 100;
function useRowWords() {
  const t = useText(text14);
  const verdicts = useText(text7);
  const agentName = useAgentName();
  function resultOf(row, agent) {
    const { label, scored, completed, passes, verdict } = agent;
    if (scored === 0) return { words: t(row.state === "running" ? "result.pending" : "result.none") };
    if (row.kind === "trial") {
      return {
        words: t(passes === null ? "result.completedOf" : "result.passedOf", {
          good: passes ?? completed,
          scored
        })
      };
    }
    const adopted = row.adopted === label ? ` · ${t("state.adopted")}` : "";
    if (completed === 0) return { words: t("result.unfinished") + adopted, tone: "error" };
    if (!verdict) return { words: t("result.completed") + adopted };
    return { words: verdicts(`verdict.${verdict}`) + adopted, tone: TONES[verdict] };
  }
  function nameOf(row, agent) {
    const { label } = agent;
    if (row.is_blind) return t("blind", { label: label.toUpperCase() });
    const isChosen2 = !/^(.|.-without|with|without)$/.test(label) && label !== agent.agent;
    return isChosen2 ? `${label} = ${agentName(agent)}` : agentName(agent);
  }
  function allOf(row) {
    const agents = row.agents.map((it) => `${nameOf(row, it)} ${resultOf(row, it).words}`);
    const facts = [row.id, row.title, row.repository, t(`kind.${row.kind}`), t(`state.${row.state}`)];
    return [...facts, ...agents].join("\n").toLowerCase();
  }
  return { resultOf, nameOf, allOf };
}
function Row({ row, onAgain, onDelete }) {
  const t = useText(text14);
  const { id, kind, state, repository, created_ms, agents, cost_usd } = row;
  const title = row.title || id;
  const { resultOf, nameOf } = useRowWords();
  return /* @__PURE__ */ (0, import_jsx_runtime54.jsxs)("li", { className: "dshx-panel-record", children: [
    /* @__PURE__ */ (0, import_jsx_runtime54.jsx)("button", { type: "button", className: "dshx-panel-item", onClick: () => showReport({ kind: "record", id }), children: /* @__PURE__ */ (0, import_jsx_runtime54.jsxs)("span", { className: "dshx-grow", children: [
      /* @__PURE__ */ (0, import_jsx_runtime54.jsxs)("span", { className: "dshx-panel-title", children: [
        /* @__PURE__ */ (0, import_jsx_runtime54.jsx)("b", { className: "dshx-clip", children: title }),
        /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(StateBadge, { state })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime54.jsxs)("small", { children: [
        t(`kind.${kind}`),
        " ",
        id,
        " · ",
        /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(Origin, { folder: repository, ms: created_ms }),
        cost_usd !== null && ` · ${format_exports.money(cost_usd)}`
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime54.jsx)("span", { className: "dshx-panel-agents", children: agents.map((agent) => {
        const { words, tone } = resultOf(row, agent);
        return /* @__PURE__ */ (0, import_jsx_runtime54.jsxs)("span", { className: "dshx-panel-agent", "data-tone": tone ?? "neutral", children: [
          /* @__PURE__ */ (0, import_jsx_runtime54.jsx)("span", { className: "dshx-clip", title: nameOf(row, agent), children: nameOf(row, agent) }),
          " ",
          /* @__PURE__ */ (0, import_jsx_runtime54.jsx)("span", { children: words })
        ] }, agent.label);
      }) })
    ] }) }),
    state !== "running" && /* @__PURE__ */ (0, import_jsx_runtime54.jsxs)("span", { className: "dshx-panel-actions", children: [
      /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(
        Button,
        {
          variant: "ghost",
          "aria-label": t("actionOf", { action: t(`again.${kind}`), title }),
          disabled: row.is_blind,
          onClick: onAgain,
          children: t(`again.${kind}`)
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(
        Button,
        {
          variant: "ghost",
          "aria-label": t("actionOf", { action: t("delete"), title }),
          onClick: onDelete,
          children: t("delete")
        }
      )
    ] })
  ] });
}
function ConfirmDelete({ row, onClose, onDeleted }) {
  const t = useText(text14);
  const { run, busy, error } = useAction();
  return /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(Dialog, { title: t("deleteTitle", { kind: t(`kind.${row.kind}`), id: row.id }), onClose, children: /* @__PURE__ */ (0, import_jsx_runtime54.jsxs)("div", { className: "dshx-stack dshx-panel-dialog", children: [
    /* @__PURE__ */ (0, import_jsx_runtime54.jsx)("b", { children: row.title }),
    /* @__PURE__ */ (0, import_jsx_runtime54.jsx)("div", { children: t("deleteWarning") }),
    row.adopted !== null && /* @__PURE__ */ (0, import_jsx_runtime54.jsx)("div", { children: t("deleteAdopted") }),
    error && /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(Notice, { tone: "error", children: error }),
    /* @__PURE__ */ (0, import_jsx_runtime54.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(Button, { onClick: (event) => event.currentTarget.closest("dialog")?.close(), children: t("keep") }),
      /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(
        Button,
        {
          variant: "danger",
          disabled: busy,
          onClick: () => run(() => call("panel.delete", row.id).then(onDeleted)),
          children: t("deleteForGood")
        }
      )
    ] })
  ] }) });
}
function History2({ isShown }) {
  const t = useText(text14);
  const { data, error, reload } = useQuery("panel.history", null);
  const search = useCell(historySearch).text;
  const [shown, setShown] = (0, import_react42.useState)(PAGE_ROWS);
  const [doomed, setDoomed] = (0, import_react42.useState)();
  const list = (0, import_react42.useRef)(null);
  const { allOf } = useRowWords();
  const repeating = useAction();
  usePolling(reload, isShown);
  const wanted = search.toLowerCase().split(/\s+/).filter(Boolean);
  const records = data?.records.filter((row) => {
    const words = wanted.length > 0 ? allOf(row) : "";
    return wanted.every((word) => words.includes(word));
  });
  const deleted = () => {
    setDoomed(void 0);
    reload();
    requestAnimationFrame(() => list.current?.focus({ preventScroll: true }));
  };
  const problem = error ?? repeating.error;
  return /* @__PURE__ */ (0, import_jsx_runtime54.jsxs)("div", { ref: list, tabIndex: -1, className: "dshx-stack dshx-panel-quiet", children: [
    data && data.records.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(
      TextInput,
      {
        type: "search",
        "aria-label": t("search"),
        placeholder: t("searchRecords"),
        value: search,
        onChange: (text19) => historySearch.set({ text: text19 })
      }
    ),
    problem && /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(Notice, { tone: "error", children: problem }),
    records?.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime54.jsx)("p", { className: "dshx-panel-empty", children: t(data?.records.length ? "noMatch" : "noRecords") }),
    /* @__PURE__ */ (0, import_jsx_runtime54.jsx)("ul", { className: "dshx-panel-list", children: records?.slice(0, shown).map((row) => /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(
      Row,
      {
        row,
        onAgain: () => repeating.run(() => runAgain(row)),
        onDelete: () => setDoomed(row)
      },
      row.id
    )) }),
    records && records.length > shown && /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(Button, { onClick: () => setShown(shown + PAGE_ROWS), children: t("showMore", { n: records.length - shown }) }),
    data && data.unreadable.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(Notice, { tone: "warn", children: data.unreadable.join("\n") }),
    doomed && /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(ConfirmDelete, { row: doomed, onClose: () => setDoomed(void 0), onDeleted: deleted })
  ] });
}

// src/client/features/panel/interval.tsx
var import_jsx_runtime55 = require("react/jsx-runtime");
function Interval({ value, ci95, scale: [least, most] }) {
  const at = (figure) => 100 * (figure - least) / (most - least || 1);
  return /* @__PURE__ */ (0, import_jsx_runtime55.jsxs)("span", { className: "dshx-panel-interval", "aria-hidden": "true", children: [
    ci95 && /* @__PURE__ */ (0, import_jsx_runtime55.jsx)("i", { style: { left: `${at(ci95[0])}%`, right: `${100 - at(ci95[1])}%` } }),
    value !== null && /* @__PURE__ */ (0, import_jsx_runtime55.jsx)("b", { style: { left: `${at(value)}%` } })
  ] });
}

// src/client/features/panel/leaderboard.tsx
var import_jsx_runtime56 = require("react/jsx-runtime");
var text16 = dictionary(
  {
    title: "Leaderboard",
    project: "Project",
    allProjects: "All projects",
    period: "Period",
    always: "All time",
    lastDays: "Last {n} days",
    empty: "No rounds or trials here yet. Each one that ends counts toward this table.",
    basis: "Rounds: {rounds} · trials: {trials}",
    agent: "Agent",
    rating: "Rating, 95% interval",
    interval: "({low} to {high})",
    passes: "Passed",
    adopted: "Adopted",
    spent: "Spent",
    passedOf: "{passes} of {checked}",
    thin: "Too few data",
    unpriced: "runs without a price: {n}"
  },
  {
    title: "排行榜",
    project: "项目",
    allProjects: "全部项目",
    period: "时间范围",
    always: "全部时间",
    lastDays: "最近 {n} 天",
    empty: "这里还没有对比或试验。每一次结束后都会计入此表。",
    basis: "对比 {rounds} 轮 · 试验 {trials} 次",
    agent: "智能体",
    rating: "评分及 95% 区间",
    interval: "（{low} 至 {high}）",
    passes: "通过",
    adopted: "采纳",
    spent: "花费",
    passedOf: "{passes} / {checked}",
    thin: "数据不足",
    unpriced: "另有 {n} 次运行没有价格"
  }
);
var PERIODS = [7, 30, 90];
var COLUMNS = ["rating", "passes", "adopted", "spent"];
var scope = remembered("leaderboard", { days: "" });
function Row2({ entrant, scale }) {
  const t = useText(text16);
  const { agent, rating, ci95, is_thin, checked, passes, adopted, cost_usd, unpriced_runs } = entrant;
  return /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)("tr", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)("th", { scope: "row", children: [
      agent,
      " ",
      is_thin && /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(Badge, { tone: "warn", children: t("thin") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)("td", { "data-label": t("rating"), className: "dshx-panel-wide", children: [
      rating === null ? format_exports.UNKNOWN : Math.round(rating),
      " ",
      ci95 && /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("span", { className: "dshx-muted", children: t("interval", { low: Math.round(ci95[0]), high: Math.round(ci95[1]) }) }),
      rating !== null && /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(Interval, { value: rating, ci95, scale })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("td", { "data-label": t("passes"), className: "dshx-panel-figure", children: checked > 0 ? t("passedOf", { passes, checked }) : format_exports.UNKNOWN }),
    /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("td", { "data-label": t("adopted"), children: adopted }),
    /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)("td", { "data-label": t("spent"), className: "dshx-panel-facts", children: [
      format_exports.money(cost_usd),
      cost_usd !== null && unpriced_runs > 0 && /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("small", { children: t("unpriced", { n: unpriced_runs }) })
    ] })
  ] });
}
function Leaderboard({ folders }) {
  const t = useText(text16);
  const chosen = useCell(scope);
  const folder = chosen.folder ?? folders[0] ?? "";
  const days = chosen.days ? Number(chosen.days) : null;
  const { data, error } = useQuery("panel.leaderboard", { folder: folder || null, days });
  const project = data?.project ?? folder;
  const projects = new Set([project, ...data?.projects ?? []].filter(Boolean));
  const agents = data?.board.agents ?? [];
  const ends = agents.flatMap(({ rating, ci95 }) => [rating ?? [], ci95 ?? []].flat());
  const scale = [Math.min(...ends), Math.max(...ends)];
  return /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)("div", { className: "dshx-stack", children: [
    /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)("div", { className: "dshx-panel-fields", children: [
      /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(Field, { label: t("project"), children: /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(
        Select,
        {
          value: project,
          options: [
            ...[...projects].map((value) => ({ value, label: value })),
            { value: "", label: t("allProjects") }
          ],
          onChange: (folder2) => scope.set({ ...chosen, folder: folder2 })
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(Field, { label: t("period"), children: /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(
        Select,
        {
          value: chosen.days,
          options: [
            { value: "", label: t("always") },
            ...PERIODS.map((n) => ({ value: String(n), label: t("lastDays", { n }) }))
          ],
          onChange: (days2) => scope.set({ ...chosen, days: days2 })
        }
      ) })
    ] }),
    error && /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(Problem, { children: error }),
    data && agents.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("p", { className: "dshx-panel-empty", children: t("empty") }),
    data && agents.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)(import_jsx_runtime56.Fragment, { children: [
      data.caution && /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(Notice, { tone: "warn", children: data.caution }),
      /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)("table", { className: "dshx-panel-table dshx-panel-cards", "aria-label": t("title"), children: [
        /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("thead", { children: /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("tr", { children: ["agent", ...COLUMNS].map((column) => /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("th", { scope: "col", children: t(column) }, column)) }) }),
        /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("tbody", { children: agents.map((entrant) => /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(Row2, { entrant, scale }, entrant.agent)) })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)("div", { className: "dshx-panel-facts", children: [
        /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("small", { children: t("basis", data.board) }),
        /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("small", { children: data.hint })
      ] })
    ] }),
    data && data.board.unreadable.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(Notice, { tone: "warn", children: data.board.unreadable.join("\n") })
  ] });
}

// src/client/features/panel/mining/form.tsx
var import_react44 = require("react");

// src/client/features/panel/fields.tsx
var import_react43 = require("react");
var import_jsx_runtime57 = require("react/jsx-runtime");
function FolderField(props) {
  const t = useText(text14);
  const list = (0, import_react43.useId)();
  return /* @__PURE__ */ (0, import_jsx_runtime57.jsxs)(import_jsx_runtime57.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(Field, { label: t("folder"), error: props.error, children: /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(TextInput, { code: true, required: true, list, value: props.value, onChange: props.onChange }) }),
    /* @__PURE__ */ (0, import_jsx_runtime57.jsx)("datalist", { id: list, children: props.folders.map((path) => /* @__PURE__ */ (0, import_jsx_runtime57.jsx)("option", { value: path }, path)) })
  ] });
}
function CommandField({
  label,
  hint,
  value,
  placeholder,
  onChange
}) {
  const rows = value.split("\n").reduce((rows2, line) => rows2 + 1 + Math.floor(line.length / 30), 1);
  return /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(Field, { label, hint, children: /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(TextInput, { code: true, rows, value, placeholder, onChange }) });
}
function CountField({ label, hint, value, onChange }) {
  return /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(Field, { label, hint, children: /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(TextInput, { required: true, type: "number", min: 1, value, onChange }) });
}
function Consent({ commands, intro, busy, onAnswer }) {
  const chat = useText(text9);
  return /* @__PURE__ */ (0, import_jsx_runtime57.jsxs)(
    "section",
    {
      ref: reveal,
      className: "dshx-chat-question dshx-stack",
      "aria-label": chat("question"),
      "aria-live": "polite",
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(CommandsToConfirm, { commands, intro }),
        /* @__PURE__ */ (0, import_jsx_runtime57.jsxs)("div", { className: "dshx-row", children: [
          /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(
            Button,
            {
              guarded: true,
              variant: "primary",
              disabled: busy,
              onClick: () => onAnswer({ kind: "allow", commands }),
              children: chat("allow")
            }
          ),
          !intro && /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(Button, { guarded: true, disabled: busy, onClick: () => onAnswer({ kind: "skip" }), children: chat("skipCommands") })
        ] })
      ]
    }
  );
}
function reveal(element) {
  element?.scrollIntoView({ block: "nearest" });
}

// src/client/features/panel/mining/text.ts
var text17 = dictionary(
  {
    intro: "Turn your project’s own commits into tasks. A commit is kept if its tests fail before it and pass with it, three times each. Agents never see those tests, or the fix.",
    commits: "Commits to look at",
    commitsHint: "The newest ones. Expect 5% to 20% to become tasks.",
    checkHint: "The command that runs the tests.",
    findCheck: "Found from the project’s files",
    fileHint: "From the project’s folder. You can edit and commit it. One that exists only gains the tasks that it lacks.",
    useWriter: "Have a model write the prompts from the tests, in place of the commits’ own words",
    writer: "Writer",
    maxCost: "Cost limit (US$)",
    maxCostHint: "For all the prompts together.",
    start: "Start mining",
    isFree: "No model is called.",
    writerIsBilled: "The writer is billed once for each new task.",
    progress: "Progress of the mining",
    "stage.reading": "Reading the history",
    "stage.trying": "Trying the commits that change code and tests",
    "stage.writing": "Writing the prompts",
    "stage.stopping": "Stopping",
    "stage.stopped": "Stopped",
    "stage.failed": "Failed",
    "stage.finished": "Finished",
    done: "{done} of {total}",
    kept: "tasks so far: {n}",
    found: "tasks: {n} from {commits} commits",
    checkedBy: "Check:",
    task: "Task",
    dropped: "Dropped",
    stop: "Stop mining",
    resume: "Go on from here",
    runTrial: "Run a trial on these tasks",
    backToForm: "Back to the form",
    goesOn: "It goes on if you close this page. After a stop, the same form goes on where it was.",
    saved: "The tasks are in {file}.",
    savedSome: "The tasks are in {file}. New to it: {n}.",
    writerCost: "The writer cost {usd}.",
    noTasks: "No commit became a task, so no file was written. The reasons are below.",
    funnel: "From commits to tasks",
    lookedAt: "Commits looked at",
    tasks: "Tasks",
    older: "Older ones, not listed: {n}",
    flagged: "Look at this one",
    fix: "Fix: {commit}",
    promptFrom: "Prompt from: {origin}",
    hidden: "Hidden tests: {files}"
  },
  {
    intro: "把项目自己的提交变成任务。如果某个提交的测试在它之前失败、在它之后通过（各三次），它就会被保留。智能体看不到这些测试，也看不到修复。",
    commits: "查看的提交数",
    commitsHint: "从最新的开始。通常有 5% 到 20% 会成为任务。",
    checkHint: "运行测试的命令。",
    findCheck: "根据项目文件自动查找",
    fileHint: "相对于项目文件夹，可以编辑并提交。如果文件已存在，只会追加它缺少的任务。",
    useWriter: "让模型根据测试撰写提示词，而不使用提交本身的描述",
    writer: "撰写者",
    maxCost: "费用上限（美元）",
    maxCostHint: "针对全部提示词的总和。",
    start: "开始挖掘",
    isFree: "不会调用任何模型。",
    writerIsBilled: "每个新任务会调用一次撰写者并计费。",
    progress: "挖掘进度",
    "stage.reading": "正在读取历史",
    "stage.trying": "正在试运行同时修改代码和测试的提交",
    "stage.writing": "正在撰写提示词",
    "stage.stopping": "正在停止",
    "stage.stopped": "已停止",
    "stage.failed": "失败",
    "stage.finished": "已结束",
    done: "{done} / {total}",
    kept: "已得到 {n} 个任务",
    found: "从 {commits} 个提交中得到 {n} 个任务",
    checkedBy: "检查命令：",
    task: "任务",
    dropped: "已舍弃",
    stop: "停止挖掘",
    resume: "从这里继续",
    runTrial: "用这些任务做试验",
    backToForm: "返回表单",
    goesOn: "关闭此页面后挖掘仍会继续。停止后，用相同的表单再次开始即可接着进行。",
    saved: "任务已保存到 {file}。",
    savedSome: "任务已保存到 {file}，其中新增 {n} 个。",
    writerCost: "撰写者花费 {usd}。",
    noTasks: "没有提交成为任务，因此没有写入文件。原因见下。",
    funnel: "从提交到任务",
    lookedAt: "查看的提交",
    tasks: "任务",
    older: "另有 {n} 个更早的提交未列出",
    flagged: "需要查看",
    fix: "修复：{commit}",
    promptFrom: "提示词来源：{origin}",
    hidden: "隐藏的测试：{files}"
  }
);

// src/client/features/panel/mining/form.tsx
var import_jsx_runtime58 = require("react/jsx-runtime");
var draft2 = remembered("mining", { file: "suite.toml", commits: "300", maxCost: "" });
function NewMining({ folders }) {
  const t = useText(text17);
  const shared = useText(text14);
  const entered = useCell(draft2);
  const [unconfirmed, setUnconfirmed] = (0, import_react44.useState)();
  const change = (part) => {
    setUnconfirmed(null);
    draft2.set({ ...draft2.value, ...part });
  };
  const { file, commits, check, setup, writer, maxCost } = entered;
  const folder = entered.folder ?? folders[0] ?? "";
  const project = useQuery("panel.project", folder.trim() || void 0);
  const firstModel = freshModel(useModels(), []);
  const form = {
    folder: folder.trim(),
    file,
    commits,
    check: check ?? null,
    setup: setup ?? null,
    writer: writer ? specOf(writer) : null,
    max_cost: maxCost
  };
  const { run, busy, error } = useAction();
  const start = (answer) => run(async () => setUnconfirmed(await call("panel.mine", { form, answer, is_unconfined: false })));
  const submit = (event) => {
    event.preventDefault();
    start(null);
  };
  return /* @__PURE__ */ (0, import_jsx_runtime58.jsxs)("form", { className: "dshx-stack", onSubmit: submit, children: [
    /* @__PURE__ */ (0, import_jsx_runtime58.jsx)("p", { children: t("intro") }),
    /* @__PURE__ */ (0, import_jsx_runtime58.jsxs)("div", { className: "dshx-panel-fields", children: [
      /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(
        FolderField,
        {
          value: folder,
          folders,
          error: project.error,
          onChange: (folder2) => change({ folder: folder2 })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(
        CountField,
        {
          label: t("commits"),
          hint: t("commitsHint"),
          value: commits,
          onChange: (commits2) => change({ commits: commits2 })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(
        CommandField,
        {
          label: shared("check"),
          hint: t("checkHint"),
          placeholder: t("findCheck"),
          value: check ?? project.data?.check ?? "",
          onChange: (check2) => change({ check: check2 })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(
        CommandField,
        {
          label: shared("setup"),
          hint: shared("setupHint"),
          placeholder: shared("none"),
          value: setup ?? project.data?.setup ?? "",
          onChange: (setup2) => change({ setup: setup2 })
        }
      )
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(Field, { label: shared("suiteFile"), hint: t("fileHint"), children: /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(TextInput, { code: true, required: true, value: file, onChange: (file2) => change({ file: file2 }) }) }),
    /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(
      Checkbox,
      {
        label: t("useWriter"),
        checked: writer !== void 0,
        onChange: (isOn) => change({ writer: isOn ? firstModel : void 0 })
      }
    ),
    writer && /* @__PURE__ */ (0, import_jsx_runtime58.jsxs)("div", { className: "dshx-panel-fields", children: [
      /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(
        AgentField,
        {
          isExpert: true,
          label: t("writer"),
          agent: writer,
          firstModel: firstModel.name,
          onChange: (writer2) => change({ writer: writer2 })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(Field, { label: t("maxCost"), hint: t("maxCostHint"), children: /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(
        TextInput,
        {
          inputMode: "decimal",
          placeholder: shared("none"),
          value: maxCost,
          onChange: (maxCost2) => change({ maxCost: maxCost2 })
        }
      ) })
    ] }),
    error && /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(Problem, { children: error }),
    /* @__PURE__ */ (0, import_jsx_runtime58.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(Button, { guarded: true, type: "submit", variant: unconfirmed ? "outline" : "primary", disabled: busy, children: t("start") }),
      /* @__PURE__ */ (0, import_jsx_runtime58.jsx)("span", { className: "dshx-muted", children: t(writer ? "writerIsBilled" : "isFree") })
    ] }),
    unconfirmed && /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(Consent, { commands: unconfirmed, busy, onAnswer: start })
  ] });
}

// src/client/features/panel/mining/result.tsx
var import_jsx_runtime59 = require("react/jsx-runtime");
function Stage2({
  name,
  count,
  share,
  isKept
}) {
  return /* @__PURE__ */ (0, import_jsx_runtime59.jsxs)("span", { className: "dshx-panel-stage", "data-kept": isKept || void 0, children: [
    /* @__PURE__ */ (0, import_jsx_runtime59.jsx)("span", { children: name }),
    /* @__PURE__ */ (0, import_jsx_runtime59.jsx)("b", { children: count }),
    /* @__PURE__ */ (0, import_jsx_runtime59.jsx)("i", { style: { width: `${100 * share}%` } })
  ] });
}
function Loss({ step: { reason, dropped, commits }, of }) {
  const t = useText(text17);
  return /* @__PURE__ */ (0, import_jsx_runtime59.jsxs)("details", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime59.jsx)("summary", { children: /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(Stage2, { name: reason, count: `−${dropped}`, share: dropped / of }) }),
    /* @__PURE__ */ (0, import_jsx_runtime59.jsxs)("ul", { children: [
      commits.map(({ commit, subject, why }) => /* @__PURE__ */ (0, import_jsx_runtime59.jsxs)("li", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime59.jsx)("code", { className: "dshx-code dshx-muted", children: commit }),
        " ",
        subject,
        why && /* @__PURE__ */ (0, import_jsx_runtime59.jsx)("pre", { className: "dshx-pre", children: why })
      ] }, commit)),
      dropped > commits.length && /* @__PURE__ */ (0, import_jsx_runtime59.jsx)("li", { className: "dshx-muted", children: t("older", { n: dropped - commits.length }) })
    ] })
  ] });
}
function Task({ task: { name, fix, prompt, prompt_from, hidden, flags } }) {
  const t = useText(text17);
  return /* @__PURE__ */ (0, import_jsx_runtime59.jsxs)("details", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime59.jsx)("summary", { children: /* @__PURE__ */ (0, import_jsx_runtime59.jsxs)("span", { className: "dshx-row dshx-grow", children: [
      /* @__PURE__ */ (0, import_jsx_runtime59.jsx)("span", { children: name }),
      flags.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(Badge, { tone: "warn", children: t("flagged") })
    ] }) }),
    /* @__PURE__ */ (0, import_jsx_runtime59.jsxs)("div", { className: "dshx-stack", children: [
      /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(Warnings, { of: flags }),
      /* @__PURE__ */ (0, import_jsx_runtime59.jsx)("pre", { className: "dshx-pre", children: prompt }),
      /* @__PURE__ */ (0, import_jsx_runtime59.jsxs)("div", { className: "dshx-panel-facts", children: [
        /* @__PURE__ */ (0, import_jsx_runtime59.jsx)("small", { children: t("fix", { commit: fix }) }),
        prompt_from && /* @__PURE__ */ (0, import_jsx_runtime59.jsx)("small", { children: t("promptFrom", { origin: prompt_from }) }),
        /* @__PURE__ */ (0, import_jsx_runtime59.jsx)("small", { children: t("hidden", { files: hidden.join(", ") }) })
      ] })
    ] })
  ] });
}
function Found({ result, commits, file }) {
  const t = useText(text17);
  const { tasks, added, funnel, writer_cost_usd, warnings } = result;
  const saved = [
    t(added === tasks.length ? "saved" : "savedSome", { file, n: added }),
    writer_cost_usd !== null && t("writerCost", { usd: format_exports.money(writer_cost_usd) })
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime59.jsxs)(import_jsx_runtime59.Fragment, { children: [
    tasks.length > 0 ? /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(Notice, { tone: "success", children: saved.filter(Boolean).join(" ") }) : /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(Notice, { tone: "warn", children: t("noTasks") }),
    /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(Warnings, { of: warnings }),
    /* @__PURE__ */ (0, import_jsx_runtime59.jsxs)("section", { className: "dshx-panel-folds", "aria-label": t("funnel"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime59.jsx)("h2", { children: t("funnel") }),
      /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(Stage2, { name: t("lookedAt"), count: String(commits), share: 1 }),
      funnel.map((step) => /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(Loss, { step, of: commits }, step.reason)),
      /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(Stage2, { isKept: true, name: t("tasks"), count: String(tasks.length), share: tasks.length / (commits || 1) })
    ] }),
    tasks.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime59.jsxs)("section", { className: "dshx-panel-folds", "aria-label": t("tasks"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime59.jsx)("h2", { children: t("tasks") }),
      tasks.map((task) => /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(Task, { task }, task.name))
    ] })
  ] });
}

// src/client/features/panel/mining/progress.tsx
var import_jsx_runtime60 = require("react/jsx-runtime");
var isMining = ({ stage }) => ["reading", "trying", "writing", "stopping"].includes(stage);
function Mining({ mining }) {
  const t = useText(text17);
  const { run, busy, error } = useAction();
  const { asked, stage, check, commits, done, total, kept, recent, result, refusal } = mining;
  const { folder, file } = asked.form;
  const isRunning = isMining(mining);
  const again = (is_unconfined) => run(async () => {
    if (await call("panel.mine", { ...asked, is_unconfined })) await call("panel.dismiss_mining", null);
  });
  const facts = [
    t(`stage.${stage}`),
    result && t("found", { n: result.tasks.length, commits }),
    !result && check !== null && t("done", { done, total }),
    !result && check !== null && t("kept", { n: kept })
  ];
  const problem = mining.error ?? error;
  return /* @__PURE__ */ (0, import_jsx_runtime60.jsxs)("section", { className: "dshx-stack", "aria-label": t("progress"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime60.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime60.jsxs)("div", { className: "dshx-panel-heading", children: [
        /* @__PURE__ */ (0, import_jsx_runtime60.jsx)("h2", { className: "dshx-clip", title: folder, children: file }),
        /* @__PURE__ */ (0, import_jsx_runtime60.jsx)("div", { className: "dshx-muted", role: "status", children: facts.filter(Boolean).join(" · ") })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime60.jsxs)("div", { className: "dshx-row", children: [
        isRunning && /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(
          Button,
          {
            variant: "danger",
            disabled: stage === "stopping",
            onClick: () => run(() => call("panel.stop_mining", null)),
            children: t("stop")
          }
        ),
        stage === "stopped" && /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(Button, { guarded: true, variant: "primary", disabled: busy, onClick: () => again(asked.is_unconfined), children: t("resume") }),
        result && result.tasks.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(Button, { variant: "primary", onClick: () => run(() => runSuite(folder, file)), children: t("runTrial") }),
        !isRunning && /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(Button, { guarded: true, onClick: () => run(() => call("panel.dismiss_mining", null)), children: t("backToForm") })
      ] })
    ] }),
    isRunning && /* @__PURE__ */ (0, import_jsx_runtime60.jsx)("progress", { "aria-label": t("progress"), max: total || 1, value: check === null ? void 0 : done }),
    refusal && /* @__PURE__ */ (0, import_jsx_runtime60.jsx)("div", { className: "dshx-chat-question dshx-stack", role: "alert", children: /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(
      Refusal,
      {
        refusal,
        busy,
        onWaive: refusal.kind === "no_sandbox" ? () => again(true) : void 0
      }
    ) }),
    problem && /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(Problem, { children: problem }),
    check !== null && /* @__PURE__ */ (0, import_jsx_runtime60.jsxs)("div", { className: "dshx-muted dshx-panel-dialog", children: [
      t("checkedBy"),
      " ",
      /* @__PURE__ */ (0, import_jsx_runtime60.jsx)("code", { className: "dshx-code", children: check })
    ] }),
    result ? /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(Found, { result, commits, file }) : /* @__PURE__ */ (0, import_jsx_runtime60.jsx)("ul", { className: "dshx-panel-list", children: recent.map(({ commit, subject, why }) => /* @__PURE__ */ (0, import_jsx_runtime60.jsxs)("li", { className: "dshx-panel-item", children: [
      /* @__PURE__ */ (0, import_jsx_runtime60.jsxs)("span", { className: "dshx-grow", children: [
        /* @__PURE__ */ (0, import_jsx_runtime60.jsx)("b", { className: "dshx-clip", children: subject }),
        /* @__PURE__ */ (0, import_jsx_runtime60.jsx)("small", { children: why ? `${commit} · ${why}` : commit })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(Badge, { tone: why ? "neutral" : "success", children: t(why ? "dropped" : "task") })
    ] }, commit)) }),
    isRunning && /* @__PURE__ */ (0, import_jsx_runtime60.jsx)("p", { className: "dshx-muted", children: t("goesOn") })
  ] });
}

// src/client/features/panel/report.tsx
var import_react48 = require("react");

// src/client/features/panel/trial/text.ts
var text18 = dictionary(
  {
    tasks: "Tasks",
    "source.prompt": "One task, written here",
    "source.suite": "Those of a suite file",
    "source.trial": "Those of “{title}”",
    suiteHint: "From the project’s folder. Each task brings its own base, check and set-up.",
    prompt: "Prompt",
    checkHint: "Runs on each result. It must exit with 0, and run no fewer tests than on the base.",
    unchecked: "Without a check, the trial compares time and cost, but cannot tell whose work is right.",
    protect: "Protected files",
    protectHint: "One pattern a line. The check sees the originals of these.",
    base: "Start from",
    baseHint: "A commit, branch or tag.",
    workingFiles: "The files as they are",
    "again.round": "Filled in from round {id}. It runs again as a trial, from the same commit, so nothing is adopted.",
    "again.trial": "Filled in from trial {id}.",
    againMasked: "A secret in it was not stored. Replace each [REDACTED:…] before you start.",
    clear: "Clear the form",
    arms: "Arms",
    baseline: "Baseline",
    candidate: "Candidate",
    arm: "Arm {n}",
    remove: "Remove {label}",
    addArm: "Add an arm",
    armsHint: "Up to {most}. Every arm runs on every task.",
    modelForBoth: "Model for both",
    modelForPresets: "Model for presets and plugins",
    limits: "Size and limits",
    pairs: "Pairs",
    pairsHint: "Fewer than six pairs cannot show a difference in pass rate.",
    repeats: "Repeats",
    repeatsHint: "How often each arm runs on each task.",
    jobs: "Runs at once",
    jobsHint: "Above 1 they blur each other’s times.",
    timeout: "Time limit",
    timeoutHint: "For each run, such as 90s, 10m or 1h.",
    asTasksSay: "As the tasks say",
    maxCost: "Cost limit (US$)",
    maxCostHint: "For the whole trial. Each model needs a price.",
    start: "Start trial",
    confirmSuite: "These tasks ask for the following. A model could have written it. Commands run in the sandbox unless that is off, and agents can read copied files.",
    progress: "Progress of the trial",
    "stage.preparing": "Preparing the arms",
    "stage.checking_base": "Trying the check on the untouched base",
    "stage.running": "Running",
    "stage.stopping": "Stopping",
    "stage.ended": "Not started",
    runsDone: "{done} of {total} runs",
    lost: "{n} could not run",
    left: "about {time} left",
    spent: "{usd} spent",
    spentOf: "{usd} of {limit} spent",
    cancel: "Cancel trial",
    another: "New trial",
    backToForm: "Back to the form",
    openReport: "Open report",
    reportSoFar: "Report so far",
    goesOn: "It goes on if you close this page. Each run is saved as it ends.",
    resume: "Make the missing runs",
    runsLeft: "Runs still to make: {n}. Those already made are not paid for again.",
    newLimitHint: "For the whole trial, which has spent {usd} of {limit}.",
    continue: "Continue the trial",
    armColumn: "Arm",
    passRate: "Pass rate",
    passedOf: "{passes} of {runs}",
    costPerPass: "Cost per pass",
    timePerPass: "Time per pass",
    spentColumn: "Spent",
    armsNote: "Bars are 95% intervals. The report plots pass rate against cost, and says which arms can be told apart.",
    runs: "Runs",
    task: "Task",
    pair: "Pair",
    repeat: "Repeat",
    legend: "✓ passed, ✗ failed, ! no data, ○ no check, · not run. Select a run to open it.",
    "phase.preparing": "Preparing",
    "phase.running": "Working",
    "phase.capturing": "Saving",
    "phase.checking": "Checking",
    "phase.done": "Saving",
    "run.waiting": "Not run",
    "run.completed": "Completed",
    "run.unfinished": "Did not finish",
    "run.lost": "Could not run",
    "run.stopped": "Stopped",
    toolCalls: "tool calls {n}",
    tokens: "{n} tokens",
    checkResult: "Check: ",
    baseTests: "With the base’s tests: ",
    ownTests: "With its own tests: ",
    exit: "exit {code}",
    failing: "failing: {names}",
    openRun: "Details",
    openRunOf: "Details of {name}",
    session: "Session",
    sessionOf: "Session of {name}",
    sessionGone: "DSH no longer has this session.",
    reply: "Reply",
    changes: "Changes",
    noChanges: "No changes",
    diffCut: "The diff is cut here.",
    checkOutput: "Check output",
    without: "Also run each arm without these files",
    withoutHint: "One pattern a line. One arm and AGENTS.md show whether that file helps.",
    stopEarly: "Stop early: drop an arm once it is clearly beaten, and end once the answer cannot change",
    stoppedEarly: "It stopped early: the runs that were left out were not needed for the answer.",
    estimate: "Estimate",
    estimating: "Estimating…",
    willRun: "{n} sessions will run",
    mayRun: "At most {n} sessions will run",
    taskCount: "{n} tasks",
    about: "about {figure}",
    eachBilled: "Each is billed, and works in its own copy of the folder.",
    noHistory: "This project has no earlier runs of {names}, so their time and cost cannot be estimated.",
    noPrice: "The earlier runs of {names} have no known cost.",
    fromHistory: "The figures are means of earlier runs, which may have had other tasks. They leave out the set-up.",
    comma: ", ",
    addArmHint: "The new arm runs on the same tasks, as often as the others. Their runs are not paid for again.",
    newArm: "New arm",
    runArm: "Run this arm",
    firstLimitHint: "For the whole trial, with what it has spent so far."
  },
  {
    tasks: "任务",
    "source.prompt": "在这里写的一个任务",
    "source.suite": "任务集文件中的任务",
    "source.trial": "“{title}”的任务",
    suiteHint: "相对于项目文件夹。每个任务自带基线、检查命令和准备命令。",
    prompt: "提示词",
    checkHint: "在每个结果上运行。它必须以 0 退出，且运行的测试不少于基线。",
    unchecked: "没有检查命令时，试验只能比较耗时和费用，无法判断谁做得对。",
    protect: "受保护文件",
    protectHint: "每行一个模式。检查使用这些文件的原始版本。",
    base: "起始版本",
    baseHint: "提交、分支或标签。",
    workingFiles: "当前的文件",
    "again.round": "已按对比 {id} 填写。它将从同一提交开始，以试验的方式再次运行，不会采纳任何结果。",
    "again.trial": "已按试验 {id} 填写。",
    againMasked: "其中的机密没有保存。开始前请替换每一处 [REDACTED:…]。",
    clear: "清空表单",
    arms: "试验组",
    baseline: "对照组",
    candidate: "实验组",
    arm: "第 {n} 组",
    remove: "移除{label}",
    addArm: "添加一组",
    armsHint: "最多 {most} 组。每一组都会运行每个任务。",
    modelForBoth: "两组共用的模型",
    modelForPresets: "预设和插件使用的模型",
    limits: "规模与上限",
    pairs: "配对数",
    pairsHint: "少于六对无法显示通过率的差异。",
    repeats: "重复次数",
    repeatsHint: "每一组在每个任务上运行的次数。",
    jobs: "并行运行数",
    jobsHint: "大于 1 时，各次运行的耗时会互相干扰。",
    timeout: "时间上限",
    timeoutHint: "针对每次运行，例如 90s、10m 或 1h。",
    asTasksSay: "以任务的设置为准",
    maxCost: "费用上限（美元）",
    maxCostHint: "针对整个试验。每个模型都需要有价格。",
    start: "开始试验",
    confirmSuite: "这些任务要求执行以下内容，它可能是模型写的。除非关闭了沙箱，命令都在沙箱中运行；智能体可以读取复制的文件。",
    progress: "试验进度",
    "stage.preparing": "正在准备各组",
    "stage.checking_base": "正在未改动的基线上试运行检查",
    "stage.running": "运行中",
    "stage.stopping": "正在停止",
    "stage.ended": "未开始",
    runsDone: "已运行 {done} / {total} 次",
    lost: "{n} 次无法运行",
    left: "约剩 {time}",
    spent: "已花费 {usd}",
    spentOf: "已花费 {usd} / {limit}",
    cancel: "取消试验",
    another: "新试验",
    backToForm: "返回表单",
    openReport: "打开报告",
    reportSoFar: "目前的报告",
    goesOn: "关闭此页面后试验仍会继续。每次运行结束后立即保存。",
    resume: "补齐缺少的运行",
    runsLeft: "还需运行 {n} 次。已完成的运行不会再次计费。",
    newLimitHint: "针对整个试验；目前已花费 {usd}，原上限为 {limit}。",
    continue: "继续试验",
    armColumn: "组",
    passRate: "通过率",
    passedOf: "{passes} / {runs}",
    costPerPass: "单次通过费用",
    timePerPass: "单次通过耗时",
    spentColumn: "总花费",
    armsNote: "横条是 95% 置信区间。报告中有通过率与费用的对照图，并说明哪些组之间确有差异。",
    runs: "各次运行",
    task: "任务",
    pair: "配对",
    repeat: "重复",
    legend: "✓ 通过，✗ 未通过，! 无数据，○ 未检查，· 未运行。点击任意一次运行可查看详情。",
    "phase.preparing": "准备中",
    "phase.running": "工作中",
    "phase.capturing": "保存中",
    "phase.checking": "检查中",
    "phase.done": "保存中",
    "run.waiting": "未运行",
    "run.completed": "已完成",
    "run.unfinished": "未能完成",
    "run.lost": "无法运行",
    "run.stopped": "已停止",
    toolCalls: "工具调用 {n}",
    tokens: "{n} token",
    checkResult: "检查：",
    baseTests: "使用基线的测试：",
    ownTests: "使用自己的测试：",
    exit: "退出码 {code}",
    failing: "失败的测试：{names}",
    openRun: "详情",
    openRunOf: "详情：{name}",
    session: "会话",
    sessionOf: "会话：{name}",
    sessionGone: "DSH 中已没有这个会话。",
    reply: "回复",
    changes: "改动",
    noChanges: "没有改动",
    diffCut: "差异在此截断。",
    checkOutput: "检查输出",
    without: "每一组再在没有这些文件的情况下运行",
    withoutHint: "每行一个模式。只选一组并填写 AGENTS.md，即可看出该文件是否有帮助。",
    stopEarly: "提前停止：某一组明显落后时不再运行它，结论不会再变时结束试验",
    stoppedEarly: "试验已提前结束：省去的运行不影响结论。",
    estimate: "估算",
    estimating: "正在估算…",
    willRun: "将运行 {n} 个会话",
    mayRun: "最多运行 {n} 个会话",
    taskCount: "{n} 个任务",
    about: "约 {figure}",
    eachBilled: "每个会话都会计费，并在各自的文件夹副本中工作。",
    noHistory: "本项目没有 {names} 的历史运行，因此无法估算其耗时和费用。",
    noPrice: "{names} 的历史运行没有已知的费用。",
    fromHistory: "数字是历史运行的平均值，那些运行的任务可能不同；不含准备命令的耗时。",
    comma: "、",
    addArmHint: "新的一组在相同的任务上运行相同的次数。其他组已完成的运行不会再次计费。",
    newArm: "新的一组",
    runArm: "运行这一组",
    firstLimitHint: "针对整个试验，包含已有的花费。"
  }
);

// src/client/features/panel/sidebar.ts
var dsh;
var settled = /* @__PURE__ */ new Set();
function tidySidebar(ctx) {
  ctx.inject(["sessions", "workspaces", "uiWorkspace"], (scope2) => {
    dsh = scope2;
    let queue = Promise.resolve();
    const tidy = () => {
      const { phase, archivedSessionIds } = scope2.workspaces.list.getSnapshot();
      if (phase !== "ready") return;
      const { ids, byId } = scope2.sessions.list.getSnapshot();
      const runs = ids.filter((id) => id.startsWith("dshx-") && !settled.has(id) && !byId[id]?.title);
      const archived = new Set(runs.length > 0 ? archivedSessionIds : []);
      for (const id of runs) {
        settled.add(id);
        if (!archived.has(id)) queue = queue.then(() => scope2.uiWorkspace.archiveSession(id)).catch(() => {
        });
      }
    };
    const follow = () => queueMicrotask(tidy);
    scope2.effect(() => scope2.sessions.list.subscribe(follow));
    scope2.effect(() => scope2.workspaces.list.subscribe(follow));
    follow();
  });
}
async function openSession(id) {
  if (!dsh) return false;
  settled.add(id);
  await dsh.sessions.refresh();
  if (!dsh.sessions.list.getSnapshot().byId[id]) return false;
  await dsh.uiWorkspace.unarchiveSession(id);
  dsh.uiWorkspace.openSession(id);
  return true;
}
function useOpenSession() {
  const t = useText(text18);
  const { run, busy, error } = useAction();
  const open = (id) => run(async () => {
    if (!await openSession(id)) throw new Error(t("sessionGone"));
  });
  return { open, busy, error };
}

// src/client/features/panel/trial/go-on.tsx
var import_react46 = require("react");

// src/client/features/panel/trial/estimate.tsx
var import_react45 = require("react");
var import_jsx_runtime61 = require("react/jsx-runtime");
var TYPING_MS = 300;
function useEstimate(of) {
  const wanted = JSON.stringify(of);
  const [asked, setAsked] = (0, import_react45.useState)(wanted);
  (0, import_react45.useEffect)(() => {
    const timer = setTimeout(() => setAsked(wanted), TYPING_MS);
    return () => clearTimeout(timer);
  }, [wanted]);
  const { data, error } = useQuery("panel.estimate", asked && JSON.parse(asked), "settings.changed");
  const isPending = of !== void 0 && (asked !== wanted || data === void 0 && error === void 0);
  return isPending || !of ? { isPending } : { estimate: data, error, isPending };
}
function Estimate({
  outlook: { estimate, error, isPending },
  mayStop
}) {
  const t = useText(text18);
  if (error) return /* @__PURE__ */ (0, import_jsx_runtime61.jsx)(Problem, { tone: "warn", children: error });
  if (!estimate) return isPending && /* @__PURE__ */ (0, import_jsx_runtime61.jsx)("div", { className: "dshx-panel-estimate dshx-muted", children: t("estimating") });
  const { tasks, runs, wall_ms, cost_usd, arms } = estimate;
  const named = (some) => [...new Set(some.map((arm) => arm.agent))].join(t("comma"));
  const unknown = arms.filter((arm) => arm.history_runs === 0);
  const known2 = arms.filter((arm) => arm.history_runs > 0);
  const unpriced = known2.filter((arm) => arm.cost_usd === null);
  const priced = arms.filter((arm) => arm.cost_usd !== null);
  const totals = [
    t(mayStop ? "mayRun" : "willRun", { n: runs }),
    tasks > 1 && t("taskCount", { n: tasks }),
    wall_ms !== null && t("about", { figure: format_exports.duration(wall_ms) }),
    cost_usd !== null && t("about", { figure: format_exports.money(cost_usd) })
  ];
  const notes = [
    t("eachBilled"),
    unknown.length > 0 && t("noHistory", { names: named(unknown) }),
    unpriced.length > 0 && t("noPrice", { names: named(unpriced) }),
    priced.length > 0 && priced.map((arm) => `${arm.agent} ${t("about", { figure: format_exports.money(arm.cost_usd) })}`).join(" · "),
    known2.length > 0 && t("fromHistory")
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime61.jsxs)("section", { className: "dshx-panel-estimate dshx-panel-facts", "aria-label": t("estimate"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime61.jsx)("b", { children: totals.filter(Boolean).join(" · ") }),
    notes.map((note) => note && /* @__PURE__ */ (0, import_jsx_runtime61.jsx)("small", { children: note }, note))
  ] });
}

// src/client/features/panel/trial/go-on.tsx
var import_jsx_runtime62 = require("react/jsx-runtime");
var resume = (id, max_cost, arms) => call("panel.resume", { id, arms, max_cost, waivers: [] }).then(() => go("trial"));
function GoOnDialog({ trial, refused, addsArm, onClose }) {
  const t = useText(text18);
  const shared = useText(text14);
  const { id, planned, made, spent_usd, max_cost_usd } = trial;
  const isSpent = (spent_usd ?? 0) >= (max_cost_usd ?? Number.POSITIVE_INFINITY);
  const [limit, setLimit] = (0, import_react46.useState)(refused?.max_cost || (isSpent ? "" : String(max_cost_usd ?? "")));
  const taken = trial.arms.map(({ agent }) => agent);
  const fresh = freshModel(useModels(), taken);
  const [arm = fresh, setArm] = (0, import_react46.useState)(refused?.arms.map(choiceOf)[0]);
  const added = addsArm && isChosen(arm) ? specOf(arm) : "";
  const outlook = useEstimate(added ? { kind: "further_arm", id, arm: added } : void 0);
  const { run, busy, error } = useAction();
  const submit = (event) => {
    event.preventDefault();
    run(() => resume(id, limit, addsArm ? [added] : []).then(onClose));
  };
  const figures = { usd: format_exports.money(spent_usd), limit: format_exports.money(max_cost_usd) };
  return /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(Dialog, { title: t(addsArm ? "addArm" : "resume"), onClose, children: /* @__PURE__ */ (0, import_jsx_runtime62.jsxs)("form", { className: "dshx-stack", onSubmit: submit, children: [
    addsArm && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)("div", { children: t("addArmHint") }),
    planned > made && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)("div", { children: t("runsLeft", { n: planned - made }) }),
    addsArm && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(AgentField, { label: t("newArm"), agent: arm, firstModel: fresh.name, onChange: setArm }),
    /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(
      Field,
      {
        label: t("maxCost"),
        hint: t(max_cost_usd === null ? "firstLimitHint" : "newLimitHint", figures),
        children: /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(
          TextInput,
          {
            required: max_cost_usd !== null,
            inputMode: "decimal",
            placeholder: max_cost_usd === null ? shared("none") : void 0,
            value: limit,
            onChange: setLimit
          }
        )
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(Estimate, { outlook }),
    error && error !== outlook.error && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(Problem, { children: error }),
    /* @__PURE__ */ (0, import_jsx_runtime62.jsx)("div", { className: "dshx-row", children: /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(Button, { guarded: true, type: "submit", variant: "primary", disabled: busy || outlook.isPending, children: t(addsArm ? "runArm" : "continue") }) })
  ] }) });
}
function GoOn({ trial, refused }) {
  const t = useText(text18);
  const [asking, setAsking] = (0, import_react46.useState)();
  const { run, busy, error } = useAction();
  const press = () => trial.max_cost_usd === null ? run(() => resume(trial.id, "", [])) : setAsking("limit");
  return /* @__PURE__ */ (0, import_jsx_runtime62.jsxs)(import_jsx_runtime62.Fragment, { children: [
    trial.can_resume && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(Button, { guarded: true, variant: "primary", disabled: busy, onClick: press, children: t("resume") }),
    trial.can_add_arm && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(Button, { onClick: () => setAsking("arm"), children: t("addArm") }),
    error && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(Problem, { children: error }),
    asking && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(
      GoOnDialog,
      {
        trial,
        refused,
        addsArm: asking === "arm",
        onClose: () => setAsking(void 0)
      }
    )
  ] });
}

// src/client/features/panel/trial/grid.tsx
var import_react47 = require("react");

// src/client/features/panel/trial/run.tsx
var import_jsx_runtime63 = require("react/jsx-runtime");
var hasVerdict = ({ standing, verdict }) => standing === "completed" && verdict !== "not_run";
function useOutcome(state) {
  const t = useText(text18);
  const verdicts = useText(text7);
  if (state.kind === "waiting") return { words: t("run.waiting"), tone: "neutral", sign: "·" };
  if (state.kind === "working") return { words: t(`phase.${state.phase}`), tone: "info", sign: "…" };
  if (hasVerdict(state)) {
    const words = verdicts(`verdict.${state.verdict}`);
    return state.verdict === "passed" ? { words, tone: "success", sign: "✓" } : { words, tone: "error", sign: "✗" };
  }
  if (state.standing === "completed") return { words: t("run.completed"), tone: "neutral", sign: "○" };
  if (state.standing === "unfinished") return { words: t("run.unfinished"), tone: "error", sign: "✗" };
  return { words: t(state.is_stopped ? "run.stopped" : "run.lost"), tone: "warn", sign: "!" };
}
function Outcome2({ state }) {
  const { words, tone } = useOutcome(state);
  return hasVerdict(state) ? /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(VerdictBadge, { verdict: state.verdict }) : /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(Badge, { tone, children: words });
}
function CheckLine({ title, check }) {
  const t = useText(text18);
  const words = useWords2();
  const { tests, failing, exit_code: code } = check;
  const facts = [
    tests ? words.counts(tests) : code !== null && t("exit", { code }),
    failing.length > 0 && t("failing", { names: words.list(failing, tests?.failed) })
  ].filter(Boolean);
  return facts.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime63.jsx)("small", { children: `${title}${facts.join(" · ")}` });
}
function Facts({
  facts: { check, own_check, confinement, failure, warnings }
}) {
  const t = useText(text18);
  const words = useWords2();
  return /* @__PURE__ */ (0, import_jsx_runtime63.jsxs)("div", { className: "dshx-panel-facts", children: [
    /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(CheckLine, { title: t(own_check ? "baseTests" : "checkResult"), check }),
    own_check && /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(CheckLine, { title: t("ownTests"), check: own_check }),
    confinement && /* @__PURE__ */ (0, import_jsx_runtime63.jsx)("small", { children: words.confinement(confinement) }),
    failure && /* @__PURE__ */ (0, import_jsx_runtime63.jsx)("small", { children: failure }),
    warnings.map((line) => /* @__PURE__ */ (0, import_jsx_runtime63.jsx)("small", { children: line }, line))
  ] });
}
function SessionLink({ id, name }) {
  const t = useText(text18);
  const { open, busy, error } = useOpenSession();
  return /* @__PURE__ */ (0, import_jsx_runtime63.jsxs)(import_jsx_runtime63.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(Button, { variant: "ghost", "aria-label": t("sessionOf", { name }), disabled: busy, onClick: () => open(id), children: t("session") }),
    error && /* @__PURE__ */ (0, import_jsx_runtime63.jsx)("small", { role: "alert", children: error })
  ] });
}
function RunDialog({ run: { name, ...asked }, onClose }) {
  const t = useText(text18);
  const { data, error } = useQuery("panel.run", asked);
  const state = data?.state.kind === "saved" ? data.state : void 0;
  const session = state?.facts?.session;
  return /* @__PURE__ */ (0, import_jsx_runtime63.jsxs)(Dialog, { title: name, onClose, children: [
    error && /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(Notice, { tone: "error", children: error }),
    data && state && /* @__PURE__ */ (0, import_jsx_runtime63.jsxs)("div", { className: "dshx-stack dshx-panel-dialog", children: [
      /* @__PURE__ */ (0, import_jsx_runtime63.jsxs)("div", { className: "dshx-row", children: [
        /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(Outcome2, { state }),
        /* @__PURE__ */ (0, import_jsx_runtime63.jsx)("span", { className: "dshx-panel-heading dshx-muted", children: [
          format_exports.duration(state.wall_ms),
          data.tool_calls !== null && t("toolCalls", { n: data.tool_calls }),
          data.tokens !== null && t("tokens", { n: format_exports.tokens(data.tokens) }),
          data.cost_usd !== null && format_exports.money(data.cost_usd)
        ].filter(Boolean).join(" · ") }),
        session && /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(SessionLink, { id: session, name })
      ] }),
      state.facts && /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(Facts, { facts: state.facts }),
      /* @__PURE__ */ (0, import_jsx_runtime63.jsx)("h3", { children: t("prompt") }),
      /* @__PURE__ */ (0, import_jsx_runtime63.jsx)("pre", { className: "dshx-pre", children: data.prompt }),
      data.reply && /* @__PURE__ */ (0, import_jsx_runtime63.jsxs)(import_jsx_runtime63.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime63.jsx)("h3", { children: t("reply") }),
        /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(Markdown, { text: data.reply })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime63.jsx)("h3", { children: t("changes") }),
      data.files.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime63.jsx)("div", { className: "dshx-muted", children: t("noChanges") }),
      data.files.map((file) => /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(DiffTable, { ...file }, file.path)),
      data.is_diff_cut && /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(Notice, { children: t("diffCut") }),
      data.check_output && /* @__PURE__ */ (0, import_jsx_runtime63.jsxs)(import_jsx_runtime63.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime63.jsx)("h3", { children: t("checkOutput") }),
        /* @__PURE__ */ (0, import_jsx_runtime63.jsx)("pre", { className: "dshx-pre", children: data.check_output })
      ] })
    ] })
  ] });
}

// src/client/features/panel/trial/grid.tsx
var import_jsx_runtime64 = require("react/jsx-runtime");
function ArmName({ arm }) {
  const name = useAgentName()(arm);
  return /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)("span", { className: "dshx-panel-name", title: name, children: [
    /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("span", { className: "dshx-panel-label", children: arm.label }),
    " ",
    name !== arm.label && /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("span", { children: name })
  ] });
}
function Working({ state }) {
  const t = useText(text18);
  return /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)(import_jsx_runtime64.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Badge, { tone: "info", children: t(`phase.${state.phase}`) }),
    " ",
    /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("span", { className: "dshx-muted", children: t("toolCalls", { n: state.tool_calls }) }),
    /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("code", { className: "dshx-code dshx-clip", children: state.activity })
  ] });
}
function Mark({ state, name, onOpen }) {
  const { words, tone, sign } = useOutcome(state);
  return /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(
    "button",
    {
      type: "button",
      className: "dshx-panel-mark",
      "data-tone": tone,
      disabled: state.kind !== "saved",
      title: words,
      "aria-label": `${name}: ${words}`,
      onClick: onOpen,
      children: sign
    }
  );
}
function Detailed({ state, name, onOpen }) {
  const t = useText(text18);
  if (state.kind === "waiting") return /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("span", { className: "dshx-muted", children: format_exports.UNKNOWN });
  if (state.kind === "working") return /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Working, { state });
  return /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)(import_jsx_runtime64.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Outcome2, { state }),
    " ",
    /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("span", { className: "dshx-muted", children: format_exports.duration(state.wall_ms) }),
    state.facts && /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Facts, { facts: state.facts }),
    /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)("span", { className: "dshx-row dshx-panel-links", children: [
      /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Button, { variant: "ghost", "aria-label": t("openRunOf", { name }), onClick: onOpen, children: t("openRun") }),
      state.facts?.session && /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(SessionLink, { id: state.facts.session, name })
    ] })
  ] });
}
function Grid({ trial }) {
  const t = useText(text18);
  const [opened, setOpened] = (0, import_react47.useState)();
  const { id, arms, rows, is_by_task, is_detailed } = trial;
  const names = arms.map(useAgentName());
  const rowTitle = t(is_by_task ? "task" : arms.length === 2 ? "pair" : "repeat");
  const runsOf = (row, runs, arm) => runs.map(({ block, state }, index) => {
    const place3 = is_by_task ? [row] : [`${rowTitle} ${row}`];
    if (runs.length > 1) place3.push(`${t("repeat")} ${index + 1}`);
    return { block, arm, state, name: [...place3, names[arm]].join(" · ") };
  });
  const working = rows.flatMap(({ name, cells }) => cells.flatMap((runs, arm) => runsOf(name, runs, arm))).flatMap(
    ({ name, block, arm, state }) => state.kind === "working" ? [{ key: `${block}:${arm}`, name, state }] : []
  );
  const Cell2 = is_detailed ? Detailed : Mark;
  return /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)(import_jsx_runtime64.Fragment, { children: [
    !is_detailed && working.map(({ key, name, state }) => /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)("div", { className: "dshx-panel-working", children: [
      /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("div", { className: "dshx-clip", children: name }),
      /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Working, { state })
    ] }, key)),
    /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("section", { className: "dshx-panel-scroll", "aria-label": t("runs"), tabIndex: 0, children: /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)(
      "table",
      {
        className: `dshx-panel-table ${is_detailed ? "dshx-panel-runs dshx-panel-cards" : "dshx-panel-grid"}`,
        children: [
          /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("thead", { children: /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)("tr", { children: [
            /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("th", { scope: "col", children: rowTitle }),
            arms.map((arm) => /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("th", { scope: "col", children: /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(ArmName, { arm }) }, arm.label))
          ] }) }),
          /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("tbody", { children: rows.map(({ name: row, cells }) => /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)("tr", { children: [
            /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("th", { scope: "row", title: row, "data-label": is_detailed ? rowTitle : void 0, children: row }),
            arms.map(({ label }, arm) => /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("td", { "data-label": names[arm], children: runsOf(row, cells[arm] ?? [], arm).map(({ block, state, name }) => /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(
              Cell2,
              {
                state,
                name,
                onOpen: () => setOpened({ id, block, arm, name })
              },
              block
            )) }, label))
          ] }, row)) })
        ]
      }
    ) }),
    !is_detailed && /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("small", { className: "dshx-muted", children: t("legend") }),
    opened && /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(RunDialog, { run: opened, onClose: () => setOpened(void 0) })
  ] });
}

// src/client/features/panel/trial/result.tsx
var import_jsx_runtime65 = require("react/jsx-runtime");
function useTally(trial) {
  const t = useText(text18);
  if (!trial) return [];
  const { made, planned, lost, spent_usd, max_cost_usd } = trial;
  const [usd, limit] = [format_exports.money(spent_usd), format_exports.money(max_cost_usd)];
  const facts = [
    t("runsDone", { done: made, total: planned }),
    lost > 0 && t("lost", { n: lost }),
    spent_usd !== null && t(max_cost_usd === null ? "spent" : "spentOf", { usd, limit })
  ];
  return facts.filter((fact) => fact !== false);
}
function Arms({ trial }) {
  const t = useText(text18);
  const columns = ["passRate", "costPerPass", "timePerPass", "spentColumn"];
  return /* @__PURE__ */ (0, import_jsx_runtime65.jsxs)("table", { className: "dshx-panel-table dshx-panel-cards", "aria-label": t("arms"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime65.jsx)("thead", { children: /* @__PURE__ */ (0, import_jsx_runtime65.jsxs)("tr", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime65.jsx)("th", { scope: "col", children: t("armColumn") }),
      columns.map((column) => /* @__PURE__ */ (0, import_jsx_runtime65.jsx)("th", { scope: "col", children: t(column) }, column))
    ] }) }),
    /* @__PURE__ */ (0, import_jsx_runtime65.jsx)("tbody", { children: trial.arms.map((arm) => /* @__PURE__ */ (0, import_jsx_runtime65.jsxs)("tr", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime65.jsx)("th", { scope: "row", children: /* @__PURE__ */ (0, import_jsx_runtime65.jsx)(ArmName, { arm }) }),
      /* @__PURE__ */ (0, import_jsx_runtime65.jsxs)("td", { "data-label": t("passRate"), className: "dshx-panel-wide", children: [
        format_exports.percent(arm.rate),
        " ",
        /* @__PURE__ */ (0, import_jsx_runtime65.jsxs)("span", { className: "dshx-muted", children: [
          arm.checked > 0 && t("passedOf", { passes: arm.passes, runs: arm.checked }),
          arm.ci95 && ` · ${arm.ci95.map(format_exports.percent).join("–")}`
        ] }),
        /* @__PURE__ */ (0, import_jsx_runtime65.jsx)(Interval, { value: arm.rate, ci95: arm.ci95, scale: [0, 1] })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime65.jsx)("td", { "data-label": t("costPerPass"), children: format_exports.money(arm.cost_per_pass_usd) }),
      /* @__PURE__ */ (0, import_jsx_runtime65.jsx)("td", { "data-label": t("timePerPass"), children: format_exports.duration(arm.wall_ms_per_pass) }),
      /* @__PURE__ */ (0, import_jsx_runtime65.jsx)("td", { "data-label": t("spentColumn"), children: format_exports.money(arm.spent_usd) })
    ] }, arm.label)) })
  ] });
}
function Result2({ trial }) {
  const t = useText(text18);
  return /* @__PURE__ */ (0, import_jsx_runtime65.jsxs)(import_jsx_runtime65.Fragment, { children: [
    trial.headline && /* @__PURE__ */ (0, import_jsx_runtime65.jsx)("p", { className: "dshx-panel-answer", children: trial.headline }),
    trial.stopped_early && /* @__PURE__ */ (0, import_jsx_runtime65.jsx)(Notice, { tone: "info", children: t("stoppedEarly") }),
    /* @__PURE__ */ (0, import_jsx_runtime65.jsx)(Warnings, { of: trial.warnings }),
    trial.arms.some((arm) => arm.checked > 0) && /* @__PURE__ */ (0, import_jsx_runtime65.jsxs)(import_jsx_runtime65.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime65.jsx)(Arms, { trial }),
      /* @__PURE__ */ (0, import_jsx_runtime65.jsx)("small", { className: "dshx-muted", children: t("armsNote") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime65.jsx)(Grid, { trial })
  ] });
}
function StoredTrial({ trial }) {
  const shared = useText(text14);
  const tally = useTally(trial);
  return /* @__PURE__ */ (0, import_jsx_runtime65.jsx)("div", { className: "dshx-panel", children: /* @__PURE__ */ (0, import_jsx_runtime65.jsxs)("div", { className: "dshx-panel-column dshx-stack", children: [
    /* @__PURE__ */ (0, import_jsx_runtime65.jsxs)("div", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime65.jsx)("h2", { className: "dshx-clip", children: trial.title }),
      /* @__PURE__ */ (0, import_jsx_runtime65.jsx)("div", { className: "dshx-muted", children: [shared(`state.${trial.state}`), ...tally].join(" · ") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime65.jsx)(Result2, { trial })
  ] }) });
}

// src/client/features/panel/report.tsx
var import_jsx_runtime66 = require("react/jsx-runtime");
var FORMATS = { html: "HTML", md: "Markdown", json: "JSON", csv: "CSV", svg: "SVG", png: "PNG" };
var DARK = "data-ds-dark-theme";
function followTheme(changed) {
  const observer = new MutationObserver(changed);
  observer.observe(document.body, { attributeFilter: [DARK] });
  return () => observer.disconnect();
}
function useSessionLinks() {
  const frame = (0, import_react48.useRef)(null);
  const { open, error } = useOpenSession();
  (0, import_react48.useEffect)(() => {
    const listen = ({ source, data }) => {
      const isOurs = frame.current && source === frame.current.contentWindow;
      if (isOurs && typeof data?.openSession === "string") open(data.openSession);
    };
    addEventListener("message", listen);
    return () => removeEventListener("message", listen);
  }, [open]);
  return { frame, error };
}
function Report({ source }) {
  const t = useText(text14);
  const { tab, showsRuns } = useCell(place2);
  const isDark = (0, import_react48.useSyncExternalStore)(followTheme, () => document.body.hasAttribute(DARK));
  const { data, error, reload } = useQuery("panel.report", { source, theme: isDark ? "dark" : "light" });
  const stored = useQuery("panel.trial", data?.is_trial && source.kind === "record" ? source.id : void 0);
  const trial = stored.data;
  usePolling(stored.reload, trial?.state === "running" && showsRuns === true);
  const bar = (0, import_react48.useRef)(null);
  (0, import_react48.useEffect)(() => bar.current?.focus(), []);
  const refresh = () => {
    reload();
    stored.reload();
  };
  const links = useSessionLinks();
  const problem = error ?? stored.error ?? links.error;
  return /* @__PURE__ */ (0, import_jsx_runtime66.jsxs)("div", { className: "dshx dshx-panel-report", children: [
    /* @__PURE__ */ (0, import_jsx_runtime66.jsxs)("header", { ref: bar, tabIndex: -1, className: "dshx-row dshx-panel-quiet", children: [
      /* @__PURE__ */ (0, import_jsx_runtime66.jsxs)(Button, { variant: "ghost", onClick: () => go(tab), children: [
        "← ",
        t("back")
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime66.jsx)(Button, { variant: "ghost", onClick: refresh, children: t("refresh") }),
      trial && /* @__PURE__ */ (0, import_jsx_runtime66.jsxs)(import_jsx_runtime66.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime66.jsx)(Button, { onClick: () => place2.set({ ...place2.value, showsRuns: !showsRuns }), children: t(showsRuns ? "showReport" : "showRuns") }),
        /* @__PURE__ */ (0, import_jsx_runtime66.jsx)(GoOn, { trial })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime66.jsx)("span", { className: "dshx-grow" }),
      data && /* @__PURE__ */ (0, import_jsx_runtime66.jsxs)("span", { className: "dshx-row", children: [
        /* @__PURE__ */ (0, import_jsx_runtime66.jsx)(Badge, { tone: data.masked > 0 ? "warn" : "neutral", children: t("masked", { n: data.masked }) }),
        Object.keys(FORMATS).map((format) => /* @__PURE__ */ (0, import_jsx_runtime66.jsxs)(
          "a",
          {
            download: true,
            className: "dshx-button",
            "data-variant": "ghost",
            "aria-label": t("download", { format: FORMATS[format] }),
            href: downloadUrl("panel.export", { source, format }),
            children: [
              "↓ ",
              FORMATS[format]
            ]
          },
          format
        ))
      ] })
    ] }),
    problem && /* @__PURE__ */ (0, import_jsx_runtime66.jsx)(Notice, { tone: "error", children: problem }),
    showsRuns && trial && /* @__PURE__ */ (0, import_jsx_runtime66.jsx)(StoredTrial, { trial }),
    data && !showsRuns && /* @__PURE__ */ (0, import_jsx_runtime66.jsx)(
      "iframe",
      {
        ref: links.frame,
        title: t("report"),
        sandbox: "allow-scripts",
        srcDoc: data.html
      },
      data.html
    ),
    !data && !error && /* @__PURE__ */ (0, import_jsx_runtime66.jsx)("p", { className: "dshx-panel-empty", children: t("loading") })
  ] });
}

// src/client/features/panel/sessions.tsx
var import_react49 = require("react");
var import_jsx_runtime67 = require("react/jsx-runtime");
var SIDES = ["baseline", "candidate"];
var LETTERS = { baseline: "A", candidate: "B" };
function pick(side, session) {
  const { baseline, candidate } = picked.value;
  const isTaken = (side === "baseline" ? candidate : baseline)?.id === session.id;
  picked.set(isTaken ? { baseline: candidate, candidate: baseline } : { ...picked.value, [side]: session });
}
function Sessions() {
  const t = useText(text14);
  const search = useCell(sessionSearch);
  const change = (part) => sessionSearch.set({ ...search, ...part });
  const { data, error } = useQuery("panel.sessions", search);
  const found = (0, import_react49.useRef)(data);
  found.current = data ?? found.current;
  const chosen = useCell(picked);
  const { baseline, candidate } = chosen;
  const titleOf = (session) => (data?.sessions.find(({ id }) => id === session?.id) ?? session)?.title;
  const compare = () => baseline && candidate && showReport({ kind: "sessions", baseline: baseline.id, candidate: candidate.id });
  return /* @__PURE__ */ (0, import_jsx_runtime67.jsxs)("div", { className: "dshx-stack", children: [
    /* @__PURE__ */ (0, import_jsx_runtime67.jsxs)("div", { className: "dshx-panel-picked dshx-row", children: [
      SIDES.map((side) => /* @__PURE__ */ (0, import_jsx_runtime67.jsxs)(
        "div",
        {
          className: "dshx-panel-slot",
          "data-side": side,
          "data-empty": !chosen[side] || void 0,
          children: [
            /* @__PURE__ */ (0, import_jsx_runtime67.jsx)("span", { className: "dshx-panel-letter", children: LETTERS[side] }),
            /* @__PURE__ */ (0, import_jsx_runtime67.jsx)("span", { className: "dshx-clip", children: titleOf(chosen[side]) ?? t(`pick.${side}`) })
          ]
        },
        side
      )),
      /* @__PURE__ */ (0, import_jsx_runtime67.jsx)(Button, { variant: "primary", disabled: !baseline || !candidate, onClick: compare, children: t("compareSessions") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime67.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime67.jsx)("div", { className: "dshx-panel-heading", children: /* @__PURE__ */ (0, import_jsx_runtime67.jsx)(
        TextInput,
        {
          type: "search",
          "aria-label": t("search"),
          placeholder: t("search"),
          value: search.text,
          onChange: (text19) => change({ text: text19 })
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime67.jsx)(
        Checkbox,
        {
          label: t("subagents"),
          checked: search.subagents,
          onChange: (subagents) => change({ subagents })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime67.jsx)(Checkbox, { label: t("ownRuns"), checked: search.runs, onChange: (runs) => change({ runs }) })
    ] }),
    error && /* @__PURE__ */ (0, import_jsx_runtime67.jsx)(Notice, { tone: "error", children: error }),
    found.current?.sessions.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime67.jsx)("p", { className: "dshx-panel-empty", children: t(search.text ? "noMatch" : "noSessions") }),
    /* @__PURE__ */ (0, import_jsx_runtime67.jsx)("ul", { className: "dshx-panel-list", children: found.current?.sessions.map(({ id, title, route, folder, created_ms }) => /* @__PURE__ */ (0, import_jsx_runtime67.jsxs)("li", { className: "dshx-panel-item", children: [
      /* @__PURE__ */ (0, import_jsx_runtime67.jsxs)("span", { className: "dshx-grow", children: [
        /* @__PURE__ */ (0, import_jsx_runtime67.jsx)("b", { className: "dshx-clip", children: title }),
        /* @__PURE__ */ (0, import_jsx_runtime67.jsxs)("small", { children: [
          route && `${route} · `,
          /* @__PURE__ */ (0, import_jsx_runtime67.jsx)(Origin, { folder, ms: created_ms })
        ] })
      ] }),
      SIDES.map((side) => /* @__PURE__ */ (0, import_jsx_runtime67.jsx)(
        "button",
        {
          type: "button",
          className: "dshx-panel-letter",
          "data-side": side,
          "aria-label": t("pickAs", { letter: LETTERS[side], title }),
          "aria-pressed": chosen[side]?.id === id,
          onClick: () => pick(side, { id, title }),
          children: LETTERS[side]
        },
        side
      ))
    ] }, id)) }),
    found.current?.more && /* @__PURE__ */ (0, import_jsx_runtime67.jsx)("p", { className: "dshx-muted", children: t("more") })
  ] });
}

// src/client/features/panel/trial/form.tsx
var import_react50 = require("react");

// src/client/features/panel/trial/arms.tsx
var import_jsx_runtime68 = require("react/jsx-runtime");
var MAX_ARMS = 16;
function ArmFields({ arms, hasTwins, onChange }) {
  const t = useText(text18);
  const fresh = freshModel(useModels(), arms.map(specOf));
  const most = hasTwins ? MAX_ARMS / 2 : MAX_ARMS;
  const labelOf = (index) => arms.length === 2 && !hasTwins ? t(index === 0 ? "baseline" : "candidate") : t("arm", { n: index + 1 });
  const remover = (index) => /* @__PURE__ */ (0, import_jsx_runtime68.jsx)(
    Button,
    {
      variant: "ghost",
      className: "dshx-panel-remove",
      "aria-label": t("remove", { label: labelOf(index) }),
      onClick: (event) => event.detail < 2 && onChange(arms.filter((_, at) => at !== index)),
      children: "✕"
    }
  );
  return /* @__PURE__ */ (0, import_jsx_runtime68.jsxs)(import_jsx_runtime68.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime68.jsx)("div", { className: "dshx-panel-fields", children: arms.map((arm, index) => /* @__PURE__ */ (0, import_jsx_runtime68.jsx)(
      AgentField,
      {
        label: labelOf(index),
        agent: arm,
        firstModel: fresh.name,
        action: arms.length > 1 && remover(index),
        onChange: (changed) => onChange(arms.map((it, at) => at === index ? changed : it))
      },
      index
    )) }),
    /* @__PURE__ */ (0, import_jsx_runtime68.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime68.jsx)(Button, { disabled: arms.length >= most, onClick: () => onChange([...arms, fresh]), children: t("addArm") }),
      /* @__PURE__ */ (0, import_jsx_runtime68.jsx)("small", { className: "dshx-muted", children: t("armsHint", { most }) })
    ] })
  ] });
}

// src/client/features/panel/trial/form.tsx
var import_jsx_runtime69 = require("react/jsx-runtime");
function useUsualArms(source) {
  const presets = useRoutes()?.presets ?? [];
  const models = useModels();
  const first = presets[0] ?? "standard";
  if (source !== "prompt") return [freshModel(models, []), freshModel(models, models.slice(0, 1))];
  return [first, presets.find((id) => id === "minimal") ?? first].map((name) => ({ kind: "preset", name }));
}
function tasksOf({ source, prompt, base, suite, earlier }) {
  if (source === "trial" && earlier) return { kind: "trial", id: earlier.id };
  return source === "suite" ? { kind: "suite", file: suite } : { kind: "prompt", prompt, base };
}
function PromptFields({ entered, project, change }) {
  const t = useText(text18);
  const shared = useText(text14);
  return /* @__PURE__ */ (0, import_jsx_runtime69.jsxs)(import_jsx_runtime69.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Field, { label: t("prompt"), children: /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(TextInput, { required: true, rows: 4, value: entered.prompt, onChange: (prompt) => change({ prompt }) }) }),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsxs)("div", { className: "dshx-panel-fields", children: [
      /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(
        CommandField,
        {
          label: shared("check"),
          hint: t("checkHint"),
          placeholder: shared("none"),
          value: entered.check ?? project?.check ?? "",
          onChange: (check) => change({ check })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(
        CommandField,
        {
          label: shared("setup"),
          hint: shared("setupHint"),
          placeholder: shared("none"),
          value: entered.setup ?? project?.setup ?? "",
          onChange: (setup) => change({ setup })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Field, { label: t("protect"), hint: t("protectHint"), children: /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(
        TextInput,
        {
          code: true,
          rows: 2,
          value: entered.protect ?? project?.protect.join("\n") ?? "",
          placeholder: shared("none"),
          onChange: (protect) => change({ protect })
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Field, { label: t("base"), hint: t("baseHint"), children: /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(
        TextInput,
        {
          code: true,
          value: entered.base,
          placeholder: t("workingFiles"),
          onChange: (base) => change({ base })
        }
      ) })
    ] })
  ] });
}
function Earlier({ entered }) {
  const t = useText(text18);
  const { earlier, prompt, check, setup, arms } = entered;
  if (!earlier) return null;
  const isMasked = [prompt, check, setup, ...(arms ?? []).map(specOf)].join().includes("[REDACTED:");
  const words = [t(`again.${earlier.kind}`, { id: earlier.id }), isMasked && t("againMasked")];
  return /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Notice, { tone: isMasked ? "warn" : "info", action: /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Button, { onClick: clearDraft, children: t("clear") }), children: words.filter(Boolean).join("\n") });
}
function NewTrial({ folders }) {
  const t = useText(text18);
  const shared = useText(text14);
  const entered = useCell(draft);
  const [unconfirmed, setUnconfirmed] = (0, import_react50.useState)();
  const change = (part) => {
    setUnconfirmed(null);
    draft.set({ ...draft.value, ...part });
  };
  const { source, earlier } = entered;
  const folder = entered.folder ?? folders[0] ?? "";
  const project = useQuery("panel.project", folder.trim() || void 0);
  const usualModel = useRoutes()?.default ?? "";
  const usualArms = useUsualArms(source);
  const arms = entered.arms ?? usualArms;
  const onModel = arms.filter(
    ({ kind, name }) => ["preset", "plugin"].includes(kind) || /\b(preset|plugin|patch|set):/.test(name)
  );
  const hasTwins = entered.without.trim() !== "";
  const isPaired = arms.length === (hasTwins ? 1 : 2) && source === "prompt";
  const form = {
    folder: folder.trim(),
    model: entered.model ?? usualModel,
    arms: arms.map(specOf),
    without: entered.without.split("\n"),
    stop_early: entered.stopEarly,
    tasks: tasksOf(entered),
    check: entered.check ?? null,
    setup: entered.setup ?? null,
    protect: entered.protect?.split("\n") ?? null,
    timeout: entered.timeout,
    // Even numbers, so that each of two arms goes first equally often.
    repeats: entered.repeats ?? (source === "prompt" ? "6" : "2"),
    jobs: entered.jobs,
    max_cost: entered.maxCost
  };
  const isUnchecked = source === "prompt" && project.data && !(entered.check ?? project.data.check)?.trim();
  const sources = ["prompt", "suite", "trial"].filter((it) => it !== "trial" || earlier?.hasTasks);
  const isFilled = project.data && arms.every(isChosen) && form.repeats && form.jobs;
  const tasks = tasksOf({ ...entered, prompt: "…" });
  const outlook = useEstimate(isFilled ? { kind: "trial", form: { ...form, tasks } } : void 0);
  const { run, busy, error } = useAction();
  const start = (answer) => run(async () => setUnconfirmed(await call("panel.start", { form, answer, waivers: [] })));
  const submit = (event) => {
    event.preventDefault();
    start(null);
  };
  return /* @__PURE__ */ (0, import_jsx_runtime69.jsxs)("form", { className: "dshx-stack", onSubmit: submit, children: [
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Earlier, { entered }),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsxs)("div", { className: "dshx-panel-fields", children: [
      /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(
        FolderField,
        {
          value: folder,
          folders,
          error: project.error,
          onChange: (folder2) => change({ folder: folder2 })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Field, { label: t("tasks"), children: /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(
        Select,
        {
          value: source,
          options: sources.map((value) => ({
            value,
            label: t(`source.${value}`, { title: earlier?.title })
          })),
          onChange: (source2) => change({ source: source2 })
        }
      ) })
    ] }),
    source === "prompt" && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(PromptFields, { entered, project: project.data, change }),
    source === "suite" && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Field, { label: shared("suiteFile"), hint: t("suiteHint"), children: /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(TextInput, { code: true, required: true, value: entered.suite, onChange: (suite) => change({ suite }) }) }),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)("h2", { children: t("arms") }),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(ArmFields, { arms, hasTwins, onChange: (arms2) => change({ arms: arms2 }) }),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsxs)("div", { className: "dshx-panel-fields", children: [
      /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Field, { label: t("without"), hint: t("withoutHint"), children: /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(
        TextInput,
        {
          code: true,
          rows: 2,
          placeholder: shared("none"),
          value: entered.without,
          onChange: (without) => change({ without })
        }
      ) }),
      onModel.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Field, { label: t(arms.length === 2 && onModel.length === 2 ? "modelForBoth" : "modelForPresets"), children: /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(
        RouteSelect,
        {
          label: t("modelForPresets"),
          value: form.model,
          onChange: (model) => change({ model })
        }
      ) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)("h2", { children: t("limits") }),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsxs)("div", { className: "dshx-panel-fields", children: [
      /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(
        CountField,
        {
          label: t(isPaired ? "pairs" : "repeats"),
          hint: t(isPaired ? "pairsHint" : "repeatsHint"),
          value: form.repeats,
          onChange: (repeats) => change({ repeats })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(
        CountField,
        {
          label: t("jobs"),
          hint: t("jobsHint"),
          value: form.jobs,
          onChange: (jobs) => change({ jobs })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Field, { label: t("timeout"), hint: t("timeoutHint"), children: /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(
        TextInput,
        {
          value: entered.timeout,
          placeholder: source === "prompt" ? project.data && format_exports.duration(project.data.timeout_ms) : t("asTasksSay"),
          onChange: (timeout) => change({ timeout })
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Field, { label: t("maxCost"), hint: t("maxCostHint"), children: /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(
        TextInput,
        {
          inputMode: "decimal",
          placeholder: shared("none"),
          value: entered.maxCost,
          onChange: (maxCost) => change({ maxCost })
        }
      ) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(
      Checkbox,
      {
        label: t("stopEarly"),
        checked: entered.stopEarly,
        onChange: (stopEarly) => change({ stopEarly })
      }
    ),
    isUnchecked && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Notice, { tone: "warn", children: t("unchecked") }),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Estimate, { outlook, mayStop: entered.stopEarly }),
    error && error !== outlook.error && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Problem, { children: error }),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)("div", { className: "dshx-row", children: /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(
      Button,
      {
        guarded: true,
        type: "submit",
        variant: unconfirmed ? "outline" : "primary",
        disabled: busy || outlook.isPending,
        children: t("start")
      }
    ) }),
    unconfirmed && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(
      Consent,
      {
        commands: unconfirmed,
        intro: source === "prompt" ? void 0 : t("confirmSuite"),
        busy,
        onAnswer: start
      }
    )
  ] });
}

// src/client/features/panel/trial/progress.tsx
var import_jsx_runtime70 = require("react/jsx-runtime");
function Progress2({ progress }) {
  const t = useText(text18);
  const shared = useText(text14);
  const { run, busy, error } = useAction();
  const { stage, trial, refusal, launch, left_ms } = progress;
  const hasEnded = stage === "ended";
  const tally = useTally(trial);
  const facts = [
    hasEnded && trial ? shared(`state.${trial.state}`) : t(`stage.${stage}`),
    ...tally,
    stage === "running" && left_ms !== null && t("left", { time: format_exports.duration(left_ms) })
  ];
  const problem = progress.error ?? error;
  const refused = launch.kind === "resume" && (progress.error || refusal) ? launch.asked : void 0;
  const startWithout = (waiver) => run(async () => {
    const waivers = [...launch.asked.waivers, waiver];
    if (launch.kind === "resume") return call("panel.resume", { ...launch.asked, waivers });
    if (await call("panel.start", { ...launch.asked, waivers })) return call("panel.dismiss", null);
  });
  return /* @__PURE__ */ (0, import_jsx_runtime70.jsxs)("section", { className: "dshx-stack", "aria-label": t("progress"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime70.jsxs)("div", { className: "dshx-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime70.jsxs)("div", { className: "dshx-panel-heading", children: [
        /* @__PURE__ */ (0, import_jsx_runtime70.jsx)("h2", { className: "dshx-clip", children: trial?.title || shared("tab.trial") }),
        /* @__PURE__ */ (0, import_jsx_runtime70.jsx)("div", { className: "dshx-muted", role: "status", children: facts.filter(Boolean).join(" · ") })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime70.jsxs)("div", { className: "dshx-row", children: [
        trial && (hasEnded || trial.made > 0) && /* @__PURE__ */ (0, import_jsx_runtime70.jsx)(
          Button,
          {
            variant: hasEnded && !trial.can_resume ? "primary" : "outline",
            onClick: () => showReport({ kind: "record", id: trial.id }),
            children: t(hasEnded ? "openReport" : "reportSoFar")
          }
        ),
        trial && hasEnded && /* @__PURE__ */ (0, import_jsx_runtime70.jsx)(GoOn, { trial, refused }),
        /* @__PURE__ */ (0, import_jsx_runtime70.jsx)(
          Button,
          {
            guarded: true,
            variant: hasEnded ? "outline" : "danger",
            disabled: stage === "stopping",
            onClick: () => run(() => call(hasEnded ? "panel.dismiss" : "panel.cancel", null)),
            children: t(!hasEnded ? "cancel" : trial ? "another" : "backToForm")
          }
        )
      ] })
    ] }),
    !hasEnded && /* @__PURE__ */ (0, import_jsx_runtime70.jsx)(
      "progress",
      {
        "aria-label": t("progress"),
        max: trial?.planned || 1,
        value: trial ? trial.made + trial.lost : void 0
      }
    ),
    refusal && /* @__PURE__ */ (0, import_jsx_runtime70.jsx)("div", { className: "dshx-chat-question dshx-stack", role: "alert", children: /* @__PURE__ */ (0, import_jsx_runtime70.jsx)(Refusal, { refusal, busy, onWaive: startWithout }) }),
    problem && /* @__PURE__ */ (0, import_jsx_runtime70.jsx)(Problem, { children: problem }),
    trial && /* @__PURE__ */ (0, import_jsx_runtime70.jsx)(Result2, { trial }),
    !hasEnded && /* @__PURE__ */ (0, import_jsx_runtime70.jsx)("p", { className: "dshx-muted", children: t("goesOn") })
  ] });
}

// src/client/features/panel/page.tsx
var import_jsx_runtime71 = require("react/jsx-runtime");
function useWayBack(isCovered) {
  const lists = (0, import_react51.useRef)(null);
  const wasCovered = (0, import_react51.useRef)(isCovered);
  (0, import_react51.useEffect)(() => {
    if (wasCovered.current && !isCovered) {
      const tab = lists.current?.querySelector("[role=tab][aria-selected=true]");
      (takeOpener() ?? tab)?.focus();
    }
    wasCovered.current = isCovered;
  }, [isCovered]);
  (0, import_react51.useEffect)(() => {
    const leave = () => history.state?.dshxReport || go(place2.value.tab);
    addEventListener("popstate", leave);
    return () => removeEventListener("popstate", leave);
  }, []);
  return lists;
}
function Page(props) {
  const t = useText(text14);
  const why = useText(text6);
  const status2 = useStatus();
  const { tab, report } = useCell(place2);
  const folders = useFolders(props);
  const lists = useWayBack(report !== void 0);
  const { data: trial, error } = useQuery("panel.progress", null, "panel.changed");
  const mining = useQuery("panel.mining", null, "panel.mining_changed");
  (0, import_react51.useEffect)(() => {
    panel.set({ isOpen: true });
    return () => panel.set({ isOpen: false });
  }, []);
  const isBusy = {
    trial: Boolean(trial && trial.stage !== "ended"),
    mining: Boolean(mining.data && isMining(mining.data))
  };
  const tabs2 = TABS2.map((id) => ({
    id,
    label: isBusy[id] ? t("tab.running", { tab: t(`tab.${id}`) }) : t(`tab.${id}`)
  }));
  return /* @__PURE__ */ (0, import_jsx_runtime71.jsxs)(import_jsx_runtime71.Fragment, { children: [
    report && /* @__PURE__ */ (0, import_jsx_runtime71.jsx)(Report, { source: report }),
    /* @__PURE__ */ (0, import_jsx_runtime71.jsx)("div", { ref: lists, className: "dshx dshx-panel", hidden: report !== void 0, children: /* @__PURE__ */ (0, import_jsx_runtime71.jsxs)("div", { className: "dshx-panel-column", children: [
      /* @__PURE__ */ (0, import_jsx_runtime71.jsx)("h1", { children: t("title") }),
      /* @__PURE__ */ (0, import_jsx_runtime71.jsx)("p", { className: "dshx-muted", children: t("intro") }),
      status2.kind !== "active" && status2.kind !== "starting" ? /* @__PURE__ */ (0, import_jsx_runtime71.jsx)(Notice, { tone: "error", children: why(status2.kind, status2) }) : /* @__PURE__ */ (0, import_jsx_runtime71.jsxs)(Tabs, { label: t("title"), tabs: tabs2, value: tab, onChange: go, children: [
        tab === "history" && /* @__PURE__ */ (0, import_jsx_runtime71.jsx)(History2, { isShown: !report }),
        tab === "sessions" && /* @__PURE__ */ (0, import_jsx_runtime71.jsx)(Sessions, {}),
        tab === "trial" && error && /* @__PURE__ */ (0, import_jsx_runtime71.jsx)(Notice, { tone: "error", children: error }),
        tab === "trial" && trial && /* @__PURE__ */ (0, import_jsx_runtime71.jsx)(Progress2, { progress: trial }),
        tab === "trial" && trial === null && /* @__PURE__ */ (0, import_jsx_runtime71.jsx)(NewTrial, { folders }),
        tab === "mining" && mining.error && /* @__PURE__ */ (0, import_jsx_runtime71.jsx)(Notice, { tone: "error", children: mining.error }),
        tab === "mining" && mining.data && /* @__PURE__ */ (0, import_jsx_runtime71.jsx)(Mining, { mining: mining.data }),
        tab === "mining" && mining.data === null && /* @__PURE__ */ (0, import_jsx_runtime71.jsx)(NewMining, { folders }),
        tab === "leaderboard" && /* @__PURE__ */ (0, import_jsx_runtime71.jsx)(Leaderboard, { folders })
      ] })
    ] }) })
  ] });
}

// src/client/features/panel/style.css
var style_default5 = `.dshx-panel,
.dshx-panel-report {
  flex: 1;
  min-width: 0;
  height: 100%;
  background: var(--dsw-alias-bg-base);
}
.dshx-panel {
  overflow: auto;
  container: dshx-panel / inline-size;
}
.dshx-panel .dshx-tabs {
  flex-wrap: wrap;
  gap: 0 20px;
}
/* It takes the focus only so that the keyboard goes on from there. */
.dshx .dshx-panel-quiet.dshx-panel-quiet:focus-visible {
  outline: none;
}
.dshx-panel-column {
  max-width: 864px;
  margin: 0 auto;
  padding: 28px 32px 48px;
}
.dshx-panel :is(h1, h2, p) {
  margin: 0;
}
.dshx-panel h1 {
  font-size: 20px;
  font-weight: 500;
  line-height: 28px;
}
.dshx-panel h1 + p {
  margin: 4px 0 16px;
}
.dshx-panel h2 {
  font-size: 15px;
  font-weight: 500;
  line-height: 24px;
}
.dshx-panel-empty {
  padding: 48px 16px;
  color: var(--dshx-muted);
  text-align: center;
}

.dshx-panel-list {
  margin: 0;
  padding: 0;
  list-style: none;
}
.dshx-panel-list > li {
  border-radius: 12px;
}
.dshx-panel-record {
  display: flex;
  align-items: flex-start;
}
.dshx-panel-actions {
  display: flex;
  flex: none;
  padding: 6px 6px 0 0;
}
.dshx-panel-title {
  display: flex;
  gap: 8px;
}
.dshx-panel-agents {
  display: flex;
  flex-wrap: wrap;
  gap: 4px;
  margin-top: 4px;
}
.dshx-panel-agent {
  display: flex;
  gap: 6px;
  max-width: 100%;
  padding: 0 7px;
  border: 1px solid var(--dshx-border);
  border-radius: 7px;
  font-size: 12px;
}
.dshx-panel-agent > :first-child {
  max-width: 240px;
}
.dshx-panel-agent > :last-child {
  flex: none;
  color: var(--dshx-tone);
}
.dshx-panel-item {
  display: flex;
  min-width: 0;
  align-items: center;
  gap: 8px;
  width: 100%;
  padding: 9px 12px;
  border: 0;
  border-radius: 12px;
  background: none;
  color: inherit;
  font: inherit;
  text-align: start;
}
button.dshx-panel-item {
  cursor: pointer;
}
.dshx-panel-list > li:hover {
  background: var(--dshx-fill);
}
.dshx-panel-item b {
  display: block;
  font-size: 14px;
  font-weight: 500;
}
.dshx-panel-item small {
  display: block;
  overflow-wrap: anywhere;
  color: var(--dshx-muted);
  font-size: 12px;
}

/* The colours of the report's two sides. */
.dshx-panel [data-side="baseline"] {
  --dshx-side: #2f5fe0;
}
.dshx-panel [data-side="candidate"] {
  --dshx-side: #8347d1;
}
.dshx-panel-picked {
  position: sticky;
  top: 0;
  padding: 4px 0;
  background: var(--dsw-alias-bg-base);
}
.dshx-panel-slot {
  display: flex;
  flex: 1 1 160px;
  align-items: center;
  gap: 8px;
  min-width: 0;
  padding: 6px;
  border: 1px solid var(--dshx-border);
  border-radius: 12px;
}
.dshx-panel-slot[data-empty] {
  border-style: dashed;
  color: var(--dshx-muted);
}
.dshx-panel-letter {
  flex: none;
  width: 28px;
  padding: 0;
  border: 0;
  border-radius: 8px;
  background: var(--dshx-side);
  color: #fff;
  font: inherit;
  font-weight: 600;
  line-height: 28px;
  text-align: center;
}
button.dshx-panel-letter {
  cursor: pointer;
}
.dshx-panel-letter[aria-pressed="false"] {
  background: none;
  box-shadow: inset 0 0 0 1px var(--dshx-border);
  color: var(--dshx-muted);
}

.dshx-panel-fields {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(280px, 100%), 1fr));
  gap: 12px 16px;
}
.dshx-panel progress {
  width: 100%;
  accent-color: var(--dshx-accent);
}
.dshx-panel form > h2 {
  margin-top: 8px;
  padding-top: 16px;
  border-top: 1px solid var(--dshx-border);
}
.dshx-panel small {
  font-size: 12px;
}
.dshx-panel-arm {
  position: relative;
}
.dshx-panel-arm > .dshx-route {
  flex: none;
}
.dshx-button.dshx-panel-remove {
  position: absolute;
  top: -4px;
  right: 0;
  min-height: 26px;
}
.dshx-panel-heading {
  flex: 1 1 240px;
  min-width: 0;
}
.dshx-panel-answer {
  font-size: 15px;
  font-weight: 500;
  line-height: 22px;
  overflow-wrap: anywhere;
}

.dshx-panel-table {
  width: 100%;
  border-collapse: collapse;
  font-variant-numeric: tabular-nums;
}
.dshx-panel-table :is(th, td) {
  padding: 8px;
  border-bottom: 1px solid var(--dshx-border);
  font-weight: 400;
  text-align: start;
  vertical-align: top;
}
.dshx-panel-table thead th {
  color: var(--dshx-muted);
  font-size: 12px;
  vertical-align: bottom;
  word-break: keep-all;
}
.dshx-panel-table tbody th {
  overflow-wrap: anywhere;
}
.dshx-panel-figure {
  white-space: nowrap;
}
.dshx-panel-wide {
  width: 32%;
}
.dshx-panel-name {
  color: var(--dshx-text);
  overflow-wrap: anywhere;
}
.dshx-panel-grid .dshx-panel-name {
  display: -webkit-box;
  overflow: hidden;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 3;
}
.dshx-panel-label {
  padding: 1px 6px;
  border-radius: 6px;
  background: var(--dshx-fill);
  font-weight: 600;
}
.dshx-panel-interval {
  position: relative;
  display: block;
  height: 10px;
  margin: 4px 5px 0;
  background: linear-gradient(var(--dshx-border) 0 0) center / 100% 1px no-repeat;
}
.dshx-panel-interval > * {
  position: absolute;
  border-radius: 5px;
  background: var(--dshx-accent);
}
.dshx-panel-interval > i {
  top: 2px;
  bottom: 2px;
  opacity: 0.3;
}
.dshx-panel-interval > b {
  width: 10px;
  height: 10px;
  margin-left: -5px;
}

.dshx-panel-scroll {
  overflow-x: auto;
}
.dshx-panel-runs {
  table-layout: fixed;
}
.dshx-panel-runs thead th {
  width: 200px;
}
.dshx-panel-runs thead th:first-child {
  width: 56px;
}
.dshx-panel-runs td {
  overflow-wrap: anywhere;
}
:is(.dshx-panel-runs td, .dshx-panel-working) > code {
  display: block;
  color: var(--dshx-muted);
}
.dshx-panel-working {
  padding: 8px 10px;
  border-radius: 10px;
  background: var(--dshx-fill);
}
.dshx-panel-facts > small {
  display: block;
  color: var(--dshx-muted);
  font-size: 12px;
  white-space: pre-wrap;
}
.dshx-panel-links {
  gap: 0;
  margin-left: -8px;
}
.dshx-panel-links > .dshx-button[data-variant] {
  color: var(--dshx-accent);
}
.dshx-panel-grid tr > :first-child {
  position: sticky;
  left: 0;
  z-index: 1;
  min-width: 104px;
  background: var(--dsw-alias-bg-base);
}
.dshx-panel-grid td {
  min-width: 84px;
  padding: 6px;
}
.dshx-panel-mark {
  width: 26px;
  height: 26px;
  margin: 1px 2px;
  padding: 0;
  border: 0;
  border-radius: 7px;
  background: color-mix(in srgb, var(--dshx-tone) 14%, transparent);
  color: var(--dshx-tone);
  font: inherit;
  font-weight: 600;
  cursor: pointer;
}
.dshx-panel-mark:enabled:hover {
  box-shadow: inset 0 0 0 1px var(--dshx-tone);
}
.dshx-panel-dialog {
  overflow-wrap: anywhere;
}
.dshx-panel-dialog > h3 {
  margin: 4px 0 -6px;
  font-size: 13px;
  font-weight: 600;
}

.dshx-panel-estimate {
  min-height: 74px;
  padding: 8px 10px;
  border-radius: 10px;
  background: var(--dshx-fill);
  overflow-wrap: anywhere;
}
.dshx-panel-estimate > b {
  font-weight: 500;
}

.dshx-panel-stage {
  display: grid;
  flex: 1;
  grid-template-columns: 1fr auto;
  gap: 3px 12px;
}
.dshx-panel-folds {
  overflow-wrap: anywhere;
}
.dshx-panel-folds > :not(h2) {
  border-bottom: 1px solid var(--dshx-border);
}
.dshx-panel-folds summary,
.dshx-panel-folds > .dshx-panel-stage {
  position: relative;
  padding: 7px 0 7px 18px;
}
.dshx-panel-folds summary {
  display: flex;
  cursor: pointer;
}
.dshx-panel-folds summary::before {
  content: "›";
  position: absolute;
  left: 4px;
  color: var(--dshx-muted);
}
.dshx-panel-folds [open] > summary::before {
  rotate: 90deg;
}
.dshx-panel-folds details > :not(summary) {
  margin: 0;
  padding: 0 0 10px 18px;
  list-style: none;
}
.dshx-panel-stage > b {
  font-weight: 500;
}
.dshx-panel-stage > i {
  grid-column: 1 / -1;
  min-width: 2px;
  height: 4px;
  border-radius: 2px;
  background: var(--dshx-faint);
}
.dshx-panel-stage[data-kept] > i {
  background: var(--dshx-success);
}

/* Where columns do not fit, each row is a card whose cells carry their headings. */
@container dshx-panel (width < 540px) {
  .dshx-panel-column {
    padding: 20px 12px 32px;
  }
  .dshx-panel-record {
    flex-direction: column;
    align-items: stretch;
    gap: 0;
  }
  .dshx-panel-actions {
    padding: 0 4px 6px;
  }
  .dshx-panel-cards,
  .dshx-panel-cards > tbody {
    display: block;
  }
  .dshx-panel-cards > thead {
    display: none;
  }
  .dshx-panel-cards > tbody > tr {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 16px;
    padding: 10px 0;
    border-bottom: 1px solid var(--dshx-border);
  }
  .dshx-panel-cards > tbody > tr > :is(th, td) {
    min-width: 0;
    padding: 0;
    border: 0;
  }
  .dshx-panel-cards > tbody > tr > :is(th, .dshx-panel-wide),
  .dshx-panel-runs td {
    width: 100%;
  }
  .dshx-panel-cards td[data-label]::before {
    content: attr(data-label);
    display: block;
    color: var(--dshx-muted);
    font-size: 12px;
  }
  .dshx-panel-cards th[data-label] {
    font-weight: 600;
  }
  .dshx-panel-cards th[data-label]::before {
    content: attr(data-label) " ";
  }
}

.dshx-panel-report {
  display: flex;
  flex-direction: column;
}
.dshx-panel-report > header {
  gap: 6px;
  padding: 10px 16px;
  border-bottom: 1px solid var(--dshx-border);
}
.dshx-panel-report > header > .dshx-row {
  gap: 0 2px;
}
@media (width < 540px) {
  .dshx-panel-report > header {
    padding: 8px;
  }
  .dshx-panel-report > header .dshx-button {
    padding-inline: 6px;
  }
}
.dshx-panel-report > .dshx-panel {
  min-height: 0;
}
.dshx-panel-report > .dshx-notice {
  margin: 16px;
}
.dshx-panel-report > iframe {
  flex: 1;
  width: 100%;
  min-height: 0;
  border: 0;
}
`;

// src/client/features/panel/index.tsx
var import_jsx_runtime72 = require("react/jsx-runtime");
var PANEL = "dshx-compare";
var layout;
function Icon() {
  return /* @__PURE__ */ (0, import_jsx_runtime72.jsxs)("svg", { width: "16", height: "16", viewBox: "0 0 16 16", fill: "none", stroke: "currentColor", "aria-hidden": "true", children: [
    /* @__PURE__ */ (0, import_jsx_runtime72.jsx)("rect", { x: "1.75", y: "6.25", width: "4.75", height: "7.5", rx: "1.25", strokeWidth: "1.2" }),
    /* @__PURE__ */ (0, import_jsx_runtime72.jsx)("rect", { x: "9.5", y: "2.25", width: "4.75", height: "11.5", rx: "1.25", strokeWidth: "1.2" })
  ] });
}
function CompareWith({ sessionId: id, useSessions }) {
  const t = useText(text14);
  const title = useSessions((list) => list.byId[id]?.displayTitle) ?? id;
  const open = () => {
    picked.set({ baseline: { id, title } });
    go("sessions");
    layout?.selectPanel(PANEL);
  };
  return /* @__PURE__ */ (0, import_jsx_runtime72.jsxs)(Button, { variant: "ghost", "aria-label": t("compareWith"), onClick: open, children: [
    /* @__PURE__ */ (0, import_jsx_runtime72.jsx)(Icon, {}),
    /* @__PURE__ */ (0, import_jsx_runtime72.jsx)("span", { className: "dshx-header-label", children: t("compareWith") })
  ] });
}
function reopen() {
  const timer = setTimeout(() => {
    try {
      layout?.selectPanel(PANEL);
    } catch (error) {
      console.warn("dshx: the Compare panel did not open again", error);
    }
  });
  return () => clearTimeout(timer);
}
var panel_default = defineFeature({
  name: "panel",
  css: style_default5,
  setup(ui) {
    ui.slot("main", { key: PANEL }, Page);
    ui.ctx.inject(["layout"], (scope2) => {
      layout = scope2.layout;
      if (panel.value.isOpen) scope2.effect(() => reopen());
    });
    tidySidebar(ui.ctx);
    ui.slot("sidebar.panellist", { id: PANEL, order: 50, label: () => translate(text14)("title") }, Icon);
    ui.slot("conversation.session.header.utilities", { id: PANEL, order: 50 }, CompareWith);
  }
});

// src/client/features/index.ts
var features = [basics_default, settings_default, chat_default, panel_default, consult_default, advisor_default];

// src/client/frame/style.css
var style_default6 = `/* DSH defines its tokens on body, and flips them there for the dark theme. */
body {
  --dshx-text: var(--dsw-alias-label-primary);
  --dshx-muted: var(--dsw-alias-label-secondary);
  --dshx-faint: var(--dsw-alias-label-tertiary);
  --dshx-surface: var(--dsw-alias-bg-layer-1);
  --dshx-raised: var(--dsw-alias-bg-layer-2);
  --dshx-fill: var(--dsw-alias-interactive-bg-hover);
  --dshx-border: var(--dsw-alias-border-l2);
  --dshx-accent: var(--dsw-alias-state-business-primary);
  --dshx-success: color-mix(in srgb, var(--dsw-alias-state-success-primary) 72%, var(--dshx-text));
  --dshx-warn: color-mix(in srgb, var(--dsw-alias-state-warn-primary) 72%, var(--dshx-text));
  --dshx-error: var(--dsw-alias-state-error-primary);
  --dshx-shadow: 0 8px 32px rgb(0 0 0 / 16%);
}

.dshx {
  color: var(--dshx-text);
  font-size: 13px;
  line-height: 20px;
  text-align: start;
}
.dshx,
.dshx *,
.dshx-dock {
  box-sizing: border-box;
}
.dshx :focus-visible,
[class^="dshx-"]:focus-visible {
  outline: 2px solid var(--dshx-accent);
  outline-offset: 1px;
}

.dshx-row {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 8px;
}
.dshx-stack {
  display: flex;
  flex-direction: column;
  gap: 12px;
  min-width: 0;
}
.dshx-grow {
  flex: 1;
  min-width: 0;
}
.dshx-muted {
  color: var(--dshx-muted);
}
.dshx-clip {
  min-width: 0;
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}
/* A session's header is a container. On a phone it has room only for the icons of our buttons. */
@container (width < 520px) {
  .dshx-header-label {
    display: none;
  }
}
/* Lines an entry of the input dock up with the composer. */
.dshx-dock {
  width: calc(100% - 64px);
  max-width: var(--dsh-chat-content-width, 748px);
  margin: 0 auto;
}

.dshx-button,
.dshx-trigger {
  display: inline-flex;
  align-items: center;
  justify-content: center;
  gap: 6px;
  box-sizing: border-box;
  min-height: 28px;
  padding: 0 12px;
  border: 1px solid transparent;
  border-radius: 14px;
  background: none;
  color: var(--dshx-text);
  font: inherit;
  font-size: 13px;
  text-decoration: none;
  white-space: nowrap;
  cursor: pointer;
}
.dshx-trigger {
  padding: 0 8px;
  color: var(--dshx-muted);
  font-weight: 500;
}
.dshx-trigger[data-active] {
  color: var(--dshx-accent);
}
.dshx-button[data-variant="outline"] {
  border-color: var(--dshx-border);
}
.dshx-button[data-variant="ghost"] {
  padding: 0 8px;
  color: var(--dshx-muted);
}
.dshx-button[data-variant="danger"] {
  border-color: var(--dshx-border);
  color: var(--dshx-error);
}
.dshx-button:hover,
.dshx-trigger:hover {
  background: var(--dshx-fill);
}
.dshx-button[data-variant="primary"] {
  background: var(--dsw-alias-button-primary-fill);
  color: var(--dsw-alias-label-primary-foreground);
}
.dshx-button[data-variant="primary"]:hover {
  background: var(--dsw-alias-button-primary-hover);
}
.dshx-button[aria-disabled="true"]:hover,
[class^="dshx-"]:disabled {
  opacity: 0.45;
  cursor: not-allowed;
}

.dshx-switch {
  display: inline-flex;
  align-items: center;
  gap: 8px;
  padding: 0;
  border: 0;
  background: none;
  color: inherit;
  font: inherit;
  text-align: start;
  cursor: pointer;
}
.dshx-switch-track {
  flex: none;
  box-sizing: border-box;
  width: 32px;
  height: 18px;
  padding: 2px;
  border-radius: 9px;
  background: var(--dsw-alias-border-l4);
}
.dshx-switch-track::after {
  content: "";
  display: block;
  width: 14px;
  height: 14px;
  border-radius: 50%;
  background: #fff;
  transition: translate 0.12s;
}
.dshx-switch[aria-checked="true"] .dshx-switch-track {
  background: var(--dshx-accent);
}
.dshx-switch[aria-checked="true"] .dshx-switch-track::after {
  translate: 14px;
}

.dshx-checkbox {
  display: flex;
  align-items: flex-start;
  gap: 8px;
  cursor: pointer;
}
.dshx-checkbox input {
  flex: none;
  margin: 3px 0 0;
  accent-color: var(--dshx-accent);
}

.dshx-input {
  box-sizing: border-box;
  width: 100%;
  min-width: 0;
  min-height: 32px;
  padding: 5px 10px;
  border: 1px solid var(--dshx-border);
  border-radius: 8px;
  background: var(--dshx-surface);
  color: var(--dshx-text);
  font: inherit;
  resize: vertical;
}
.dshx-input::placeholder {
  color: var(--dshx-faint);
}
.dshx-code,
.dshx-pre {
  font-family: var(--ds-font-family-code);
  font-size: 12px;
}
.dshx-pre {
  max-height: 240px;
  margin: 0;
  padding: 8px;
  overflow: auto;
  border-radius: 8px;
  background: var(--dshx-fill);
  line-height: 18px;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
.dshx-quote {
  margin-top: 4px;
  white-space: pre;
}
.dshx-route {
  display: flex;
  flex: 1;
  gap: 6px;
  min-width: 0;
}
.dshx-route > :nth-child(2) {
  flex: 0 0 128px;
}

.dshx-field,
.dshx-field > label {
  display: flex;
  flex-direction: column;
  gap: 4px;
  min-width: 0;
}
.dshx-field > label > span {
  font-weight: 500;
}
.dshx-field > small {
  color: var(--dshx-muted);
  font-size: 12px;
  line-height: 18px;
}
.dshx-field > small[role="alert"] {
  color: var(--dshx-error);
}

[class^="dshx-"][data-tone] {
  --dshx-tone: var(--dshx-muted);
}
[class^="dshx-"][data-tone="info"] {
  --dshx-tone: var(--dshx-accent);
}
[class^="dshx-"][data-tone="success"] {
  --dshx-tone: var(--dshx-success);
}
[class^="dshx-"][data-tone="warn"] {
  --dshx-tone: var(--dshx-warn);
}
[class^="dshx-"][data-tone="error"] {
  --dshx-tone: var(--dshx-error);
}
.dshx-badge {
  display: inline-block;
  flex: none;
  padding: 0 7px;
  border-radius: 10px;
  background: color-mix(in srgb, var(--dshx-tone) 12%, transparent);
  color: var(--dshx-tone);
  font-size: 12px;
  line-height: 20px;
  white-space: nowrap;
}
.dshx-notice {
  display: flex;
  align-items: center;
  gap: 8px;
  padding: 6px 10px;
  border-radius: 10px;
  background: color-mix(in srgb, var(--dshx-tone) 11%, var(--dsw-alias-bg-base));
  color: var(--dshx-text);
  font-size: 13px;
  line-height: 20px;
}
.dshx-notice > :first-child {
  flex: 1;
  min-width: 0;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}

.dshx-tabs {
  display: flex;
  gap: 24px;
  margin-bottom: 16px;
  border-bottom: 1px solid var(--dshx-border);
}
.dshx-tabs > button {
  margin-bottom: -1px;
  padding: 8px 0;
  border: 0;
  border-bottom: 2px solid transparent;
  background: none;
  color: var(--dshx-muted);
  font: inherit;
  font-weight: 500;
  cursor: pointer;
}
.dshx-tabs > [aria-selected="true"] {
  border-color: var(--dshx-accent);
  color: var(--dshx-accent);
}

.dshx-popover,
.dshx-dialog {
  border: 1px solid var(--dshx-border);
  border-radius: 16px;
  background: var(--dshx-raised);
  box-shadow: var(--dshx-shadow);
  white-space: normal;
  cursor: auto;
}
.dshx-popover {
  right: auto;
  margin: 0;
  padding: 14px;
  overflow: auto;
}
.dshx-popover:not(:popover-open) {
  display: none;
}
.dshx-dialog {
  width: min(720px, 94vw);
  max-width: none;
  max-height: 90vh;
  margin: auto;
  padding: 0;
}
.dshx-dialog[open] {
  display: flex;
  flex-direction: column;
}
.dshx-dialog[data-wide] {
  width: 96vw;
  height: 90vh;
}
.dshx-dialog::backdrop {
  background: rgb(0 0 0 / 40%);
}
.dshx-dialog > header {
  display: flex;
  align-items: center;
  gap: 8px;
  padding: 12px 16px;
  border-bottom: 1px solid var(--dshx-border);
}
.dshx-dialog > header > h2 {
  flex: 1;
  margin: 0;
  overflow: hidden;
  font-size: 15px;
  font-weight: 500;
  text-overflow: ellipsis;
  white-space: nowrap;
}
.dshx-dialog-body {
  flex: 1;
  min-height: 0;
  padding: 16px;
  overflow: auto;
}

@media (width < 640px) {
  .dshx-dock {
    width: calc(100% - 32px);
  }
  .dshx-dialog > header {
    flex-wrap: wrap;
    padding: 8px 12px;
  }
  .dshx-dialog > header > .dshx-row {
    order: 1;
    width: 100%;
  }
  .dshx-dialog-body {
    padding: 12px;
  }
  .dshx-route > :nth-child(2) {
    flex-basis: 35%;
  }
}

.dshx-markdown {
  min-width: 0;
  overflow-wrap: anywhere;
}
.dshx-markdown > div,
.dshx-markdown :is(p, li, td, th) {
  font-size: 13px;
  line-height: 20px;
}

.dshx-diff {
  width: 100%;
  border-collapse: collapse;
}
.dshx-diff td {
  padding: 0 8px;
  vertical-align: top;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
.dshx-diff td:not(:last-child) {
  width: 1%;
  color: var(--dshx-faint);
  text-align: end;
  white-space: nowrap;
  user-select: none;
}
.dshx-diff [data-kind="added"] {
  background: var(--dsw-alias-file-diff-added-bg);
}
.dshx-diff [data-kind="deleted"] {
  background: var(--dsw-alias-file-diff-deleted-bg);
}
.dshx-diff [data-kind="note"] {
  background: var(--dshx-fill);
  color: var(--dshx-muted);
}
.dshx-diff > caption {
  padding-bottom: 6px;
  text-align: left;
  overflow-wrap: anywhere;
}
@media (width < 640px) {
  .dshx-diff td {
    padding: 0 3px;
  }
}
`;

// src/client/index.tsx
var inject = ["slots", "locale"];
function apply(ctx) {
  mount(ctx, {
    name: "frame",
    css: style_default6,
    setup() {
      ctx.effect(() => followLocale(ctx));
      ctx.effect(connect);
      ctx.effect(followPointer);
      followSessions(ctx);
    }
  });
  for (const feature of features) mount(ctx, feature);
}
return module.exports}})
