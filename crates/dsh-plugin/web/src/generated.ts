// Generated from the Rust types by `npm run generate`. Do not edit.

export interface Calls {
  'routes': { params: null; result: Routes }
  'settings.check': { params: SettingsEdits; result: { [key in string]: string } }
  'settings.problem': { params: null; result: string | null }
  'settings.read': { params: null; result: SettingsView }
  'settings.save': { params: SettingsEdits; result: { [key in string]: string } }
}

export interface Downloads {
}

export interface Pushes {
  'settings.changed': SettingsChanged
}

export type Attention = {
/**
 * Text for the system prompt.
 */
prompt: string | null, events: boolean, pre_execute: Watch, post_execute: Watch, pre_step: boolean, turn_stopping: boolean, take_over: boolean,
/**
 * Our own tools that this session is not offered.
 */
hidden_tools: Array<string>, };

export type ChildRun = { id: string, parent: string, resume: boolean, label: string,
/**
 * The root of its sandbox.
 */
cwd: string,
/**
 * Where it starts.
 */
folder: string, provider: string, model: string, effort: string | null,
/**
 * Else the parent's.
 */
preset: string | null, write: boolean,
/**
 * Else all of the preset's tools.
 */
allow: Array<string> | null, tools: Array<Tool>, role: string | null, prompt: string, };

export type Command = { name: string, description: string, hint: string, };

export type Delivery = "steer" | "inject" | "append";

export type Download = { path: string, name: string, mime: string, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type Note = { text: string, summary: string | null, data: JsonValue, };

export type Offer = { tools: Array<Tool>, commands: Array<Command>, };

export type Prompt = { id: string, text: string,
/**
 * How many images and files came with it.
 */
attachments: number,
/**
 * What the model would have seen before it.
 */
history: Array<Said>, };

export type RouteInfo = { provider: string, provider_name: string, model: string, name: string, efforts: Array<string>, };

export type Routes = { providers: Array<string>, routes: Array<RouteInfo>,
/**
 * `PROVIDER/MODEL`.
 */
default: string | null, presets: Array<string>, };

export type Said = { id: string,
/**
 * `user`, `assistant`, or the kind of injected context.
 */
source: string, text: string, };

export type Session = { id: string,
/**
 * Its workspace.
 */
cwd: string,
/**
 * The session that delegated to it, if it is a subagent.
 */
parent: string | null,
/**
 * The chat that it was branched from.
 */
forked_from: string | null,
/**
 * The user's session above it, or itself.
 */
root: string, depth: number,
/**
 * A subagent's description.
 */
label: string | null, };

export type SettingEdit = { "text": string } | { "json": JsonValue };

export type SettingsChanged = {
/**
 * Why it is not in force.
 */
problem: string | null, };

export type SettingsEdits = { edits: { [key in string]: SettingEdit }, };

export type SettingsView = { path: string, values: JsonValue, defaults: JsonValue, };

export type Tool = { name: string, description: string, parameters: JsonValue, parallel: boolean, };

export type ToolOutput = { text: string, value: JsonValue, meta: JsonValue, };

export type Watch = "none" | "all" | { "tools": Array<string> };
