// Generated from the Rust types by `npm run generate`. Do not edit.

export interface Calls {
  'consult.calls': { params: ConsultSession; result: Array<ConsultStatus> }
  'consult.edit_role': { params: RoleEdit; result: RoleProblem | null }
  'consult.overview': { params: ConsultSession; result: ConsultOverview }
  'consult.roles': { params: null; result: Array<ExpertRole> }
  'consult.spending': { params: null; result: ConsultSpending }
  'consult.test': { params: ConsultTest; result: Consultation }
  'consult.tick': { params: ConsultTick; result: null }
  'routes': { params: null; result: Routes }
  'settings.check': { params: SettingsEdits; result: { [key in string]: string } }
  'settings.problem': { params: null; result: string | null }
  'settings.read': { params: null; result: SettingsView }
  'settings.save': { params: SettingsEdits; result: { [key in string]: string } }
}

export interface Downloads {
}

export interface Pushes {
  'consult.changed': ConsultChanged
  'settings.changed': SettingsChanged
}

export type Advice = {
/**
 * pass: go ahead as it is. revise: change something first. uncertain: cannot tell.
 */
verdict: ExpertVerdict,
/**
 * The answer in one to three sentences.
 */
summary: NonBlankText,
/**
 * The one course to take.
 */
recommendation: NonBlankText,
/**
 * What the decision turns on.
 */
decision_factors: Array<NonBlankText>,
/**
 * The options weighed, the recommended one included.
 */
options: Array<Choice>,
/**
 * What could go wrong with the recommendation.
 */
risks: Array<NonBlankText>,
/**
 * What was taken as given.
 */
assumptions: Array<NonBlankText>,
/**
 * What to do now, in order.
 */
next_steps: Array<NonBlankText>,
/**
 * The files and evidence that were really examined.
 */
checked_scope: Array<NonBlankText>,
/**
 * What could not be established. At least one item if the verdict is uncertain.
 */
unknowns: Array<NonBlankText>, };

export type Agreement = {
/**
 * The members who gave each verdict.
 */
verdicts: { [key in ExpertVerdict]?: Array<string> },
/**
 * The places with findings, those that most members raised first.
 */
places: Array<Raised>, };

export type Alternative = {
/**
 * The other shape.
 */
option: NonBlankText,
/**
 * What it gains and gives up.
 */
tradeoff: NonBlankText,
/**
 * Why it is not the proposal.
 */
why_not_default: NonBlankText, };

export type Attention = {
/**
 * Text for the system prompt.
 */
prompt: string | null, events: boolean, pre_execute: Watch, post_execute: Watch, pre_step: boolean, turn_stopping: boolean, take_over: boolean,
/**
 * Our own tools that this session is not offered.
 */
hidden_tools: Array<string>, };

export type AutoMode = "off" | "remind" | "hard-remind";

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

export type Choice = {
/**
 * The option.
 */
option: NonBlankText,
/**
 * What speaks for it.
 */
upsides: Array<NonBlankText>,
/**
 * What speaks against it.
 */
downsides: Array<NonBlankText>,
/**
 * The circumstances in which it is best.
 */
when_to_choose: NonBlankText, };

export type Command = { name: string, description: string, hint: string, };

export type ConsultCard = { question: string, answers: Array<Consultation>, agreement: Agreement | null, };

export type ConsultChanged = { session: string, };

export type ConsultFault = "invalid-request" | "budget" | "concurrency" | "aborted" | "timeout" | "not-found" | "spawn" | "cli-run" | "cli-error" | "no-output" | "output-overflow" | "internal";

export type ConsultMeta = {
/**
 * Its id in the history, if an expert was started.
 */
id: string | null,
/**
 * Where it came from.
 */
source: ConsultSource,
/**
 * The expert of the last run, as a SPEC.
 */
agent: string | null,
/**
 * The model that call, role or settings chose.
 */
requestedModel: string | null,
/**
 * The model that answered.
 */
effectiveModel: string | null,
/**
 * The effort that call, role or settings chose.
 */
requestedEffort: string | null,
/**
 * The effort that the backend was given.
 */
effectiveEffort: string | null,
/**
 * The fallback model was tried.
 */
usedFallback: boolean,
/**
 * The model that failed before the fallback.
 */
originalModel: string | null,
/**
 * How that model failed.
 */
fallbackError: string | null,
/**
 * The first answer broke the contract, and a repair was asked for.
 */
usedRepair: boolean,
/**
 * Model requests.
 */
numTurns: number | null,
/**
 * The time from the first run's start to the last one's end.
 */
durationMs: number,
/**
 * Tokens by kind.
 */
tokens: Tokens,
/**
 * US dollars, as the backend counts them or else from the configured prices.
 */
costUsd: number | null,
/**
 * The cap on cost could not have stopped it: it has no price, or tells its usage at the end.
 */
costUncapped: boolean,
/**
 * The expert's own session.
 */
sessionId: string | null,
/**
 * How the last reply relates to the contract.
 */
envelopeStatus: EnvelopeStatus | null,
/**
 * The contract.
 */
envelopeKind: OutputKind | null,
/**
 * How the last reply broke it.
 */
envelopeError: string | null,
/**
 * Why the expert's run failed.
 */
cause: FailureKind | null,
/**
 * The parts of the packet that were cut.
 */
packetOverflow: Array<Cut>,
/**
 * What the backend can promise.
 */
containment: Containment | null,
/**
 * What a reader should know, such as a promise that the backend cannot make.
 */
warnings: Array<string>, };

export type ConsultOverview = {
/**
 * How the agent is reminded.
 */
mode: AutoMode,
/**
 * The calls that each role has; `None` is no limit.
 */
cap: number | null,
/**
 * The enabled roles.
 */
roles: Array<RoleUse>,
/**
 * Reminders that the agent did not follow; counted under `hard-remind`.
 */
missed: number, };

export type ConsultSession = { session: string, };

export type ConsultSource = "tool" | "panel" | "test";

export type ConsultSpending = { count: number, cost_usd: number | null, unpriced: number, };

export type ConsultStage = "queued" | "running" | "fallback" | "succeeded" | "failed" | "aborted";

export type ConsultStatus = {
/**
 * The consultation's id.
 */
id: string,
/**
 * The session that asked.
 */
session: string | null,
/**
 * The role.
 */
role: string,
/**
 * The expert, or the model once it has answered.
 */
agent: string,
/**
 * How far it has come.
 */
stage: ConsultStage,
/**
 * When it was asked, in milliseconds since the Unix epoch.
 */
started_ms: number,
/**
 * How long it ran, once it has ended.
 */
duration_ms: number | null,
/**
 * The fallback model was tried.
 */
used_fallback: boolean,
/**
 * The start of the question.
 */
question: string,
/**
 * The start of the answer or the error.
 */
answer: string | null,
/**
 * US dollars.
 */
cost_usd: number | null, };

export type ConsultTest = { agent: string, model: string | null, fallback: string | null, effort: ExpertEffort | null, };

export type ConsultTick = { session: string, role: string, ticked: boolean, };

export type Consultation = {
/**
 * The expert answered, within its contract.
 */
ok: boolean,
/**
 * The role that was asked.
 */
role: string,
/**
 * The answer as text.
 */
answer?: string,
/**
 * The answer as data.
 */
envelope?: Envelope,
/**
 * Why there is no answer, and the way out.
 */
error?: string,
/**
 * The kind of `error`.
 */
failure?: ConsultFault,
/**
 * What the expert said, if that broke the contract.
 */
raw?: string,
/**
 * How it was obtained.
 */
meta: ConsultMeta, };

export type Containment = {
/**
 * It cannot read the user's files outside the workspace.
 */
readsWorkspaceOnly: boolean,
/**
 * It cannot write.
 */
writesNothing: boolean,
/**
 * It starts none of the repository's hooks or MCP servers.
 */
runsNoHooks: boolean, };

export type Cut = {
/**
 * The section's title.
 */
section: string,
/**
 * Characters sent.
 */
kept: number,
/**
 * Characters the section had.
 */
total: number, };

export type Delivery = "steer" | "inject" | "append";

export type Design = {
/**
 * pass: go ahead as it is. revise: change something first. uncertain: cannot tell.
 */
verdict: ExpertVerdict,
/**
 * The answer in one to three sentences.
 */
summary: NonBlankText,
/**
 * The structure to build.
 */
proposed_shape: NonBlankText,
/**
 * Its parts.
 */
interfaces: Array<Interface>,
/**
 * How data moves through them, step by step.
 */
data_flow: Array<NonBlankText>,
/**
 * How it can fail, and what happens then.
 */
failure_modes: Array<NonBlankText>,
/**
 * Other shapes that were considered.
 */
alternatives: Array<Alternative>,
/**
 * The interface most likely to be wrong, and why.
 */
risky_interface: NonBlankText,
/**
 * What it would take to back out.
 */
reversibility: NonBlankText,
/**
 * How to get there from the present code.
 */
migration_steps: Array<NonBlankText>,
/**
 * How to show that it works.
 */
validation: Array<NonBlankText>,
/**
 * The files and evidence that were really examined.
 */
checked_scope: Array<NonBlankText>,
/**
 * What could not be established. At least one item if the verdict is uncertain.
 */
unknowns: Array<NonBlankText>, };

export type Download = { path: string, name: string, mime: string, };

export type Envelope = { "kind": "advisor" } & Advice | { "kind": "reviewer" } & Review | { "kind": "designer" } & Design | { "kind": "general" } & General;

export type EnvelopeStatus = "ok" | "invalid" | "raw";

export type ExpertEffort = "low" | "medium" | "high" | "xhigh" | "max";

export type ExpertRole = {
/**
 * What it is called in a command or a tool call.
 */
name: string,
/**
 * Its contract.
 */
output: OutputKind,
/**
 * When to consult it.
 */
description: string,
/**
 * Its standing instructions.
 */
prompt: string,
/**
 * Whether it can be consulted.
 */
enabled: boolean,
/**
 * It comes with dshx, so it can be changed but not removed.
 */
built_in: boolean,
/**
 * What the settings say of it.
 */
settings: RoleSettings, };

export type ExpertVerdict = "pass" | "revise" | "uncertain";

export type FailureKind = "agent" | "timeout" | "limit" | "budget" | "cancelled" | "start" | "auth" | "rate_limit" | "unknown_model" | "overloaded" | "provider" | "harness";

export type Finding = {
/**
 * How much it matters.
 */
severity: FindingSeverity,
/**
 * PATH:LINE, with the path relative to the workspace.
 */
location: NonBlankText,
/**
 * The code or output that shows it.
 */
evidence: NonBlankText,
/**
 * What goes wrong, and for whom.
 */
impact: NonBlankText,
/**
 * The smallest change that mends it.
 */
minimal_action: NonBlankText,
/**
 * Whether the location exists. dshx sets this; the model cannot.
 */
located?: Located, };

export type FindingSeverity = "blocker" | "high" | "medium" | "low";

export type General = {
/**
 * pass: go ahead as it is. revise: change something first. uncertain: cannot tell.
 */
verdict: ExpertVerdict,
/**
 * The answer in one to three sentences.
 */
summary: NonBlankText,
/**
 * What to do, most important first.
 */
recommendations: Array<NonBlankText>,
/**
 * What they rest on.
 */
evidence: Array<NonBlankText>,
/**
 * The files and evidence that were really examined.
 */
checked_scope: Array<NonBlankText>,
/**
 * What could not be established. At least one item if the verdict is uncertain.
 */
unknowns: Array<NonBlankText>, };

export type Interface = {
/**
 * Its name.
 */
name: NonBlankText,
/**
 * Its one job.
 */
responsibility: NonBlankText,
/**
 * What it takes.
 */
inputs: Array<NonBlankText>,
/**
 * What it gives.
 */
outputs: Array<NonBlankText>, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type Located = "found" | "deleted" | "no-such-line" | "no-such-file";

export type NonBlankText = string;

export type Note = { text: string, summary: string | null, data: JsonValue, };

export type Offer = { tools: Array<Tool>, commands: Array<Command>, };

export type OutputKind = "advisor" | "reviewer" | "designer" | "general";

export type Prompt = { id: string, text: string,
/**
 * How many images and files came with it.
 */
attachments: number,
/**
 * What the model would have seen before it.
 */
history: Array<Said>, };

export type Raised = {
/**
 * The place, as its first finding gives it.
 */
location: string,
/**
 * Each member who raised it, with the worst severity they gave.
 */
by: { [key in string]: FindingSeverity }, };

export type Review = {
/**
 * pass: go ahead as it is. revise: change something first. uncertain: cannot tell.
 */
verdict: ExpertVerdict,
/**
 * The answer in one to three sentences.
 */
summary: NonBlankText,
/**
 * Defects, worst first. At least one if the verdict is revise, none if it is pass.
 */
findings: Array<Finding>,
/**
 * The files and evidence that were really examined.
 */
checked_scope: Array<NonBlankText>,
/**
 * What could not be established. At least one item if the verdict is uncertain.
 */
unknowns: Array<NonBlankText>, };

export type RoleEdit = {
/**
 * The role's name so far; `None` adds one.
 */
old_name: string | null, name: string,
/**
 * `None` removes a custom role, and resets a built-in one.
 */
settings: RoleSettings | null, };

export type RoleProblem = { "problem": "badName", "name": string } | { "problem": "duplicate", "name": string } | { "problem": "longPrompt", "name": string } | { "problem": "noneEnabled" } | { "problem": "tooMany" };

export type RoleSettings = {
/**
 * Its contract.
 */
output: OutputKind | null,
/**
 * Its name for display.
 */
label: string | null,
/**
 * When to consult it; the agent reads this.
 */
description: string | null,
/**
 * Its standing instructions.
 */
prompt: string | null,
/**
 * Its expert, as a SPEC.
 */
agent: string | null,
/**
 * Its model.
 */
model: string | null,
/**
 * The model to try once when that one is unknown or overloaded.
 */
fallback: string | null,
/**
 * How hard it thinks.
 */
effort: ExpertEffort | null,
/**
 * Whether it can be consulted; it can unless this is false.
 */
enabled: boolean | null, };

export type RoleUse = {
/**
 * The role.
 */
role: ExpertRole,
/**
 * The agent is told to consult it.
 */
ticked: boolean,
/**
 * Calls made or under way.
 */
calls: number,
/**
 * US dollars, as far as they are known.
 */
cost_usd: number | null, };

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

export type Tokens = {
/**
 * Prompt tokens that missed the cache.
 */
input: number | null,
/**
 * Prompt tokens read from the cache.
 */
cached: number | null,
/**
 * Prompt tokens written to the cache.
 */
cache_write: number | null,
/**
 * Reply tokens, reasoning included.
 */
output: number | null,
/**
 * The part of `output` that was reasoning.
 */
reasoning: number | null, };

export type Tool = { name: string, description: string, parameters: JsonValue, parallel: boolean, };

export type ToolOutput = { text: string, value: JsonValue, meta: JsonValue, };

export type Watch = "none" | "all" | { "tools": Array<string> };
