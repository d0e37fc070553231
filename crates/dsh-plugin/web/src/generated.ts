// Generated from the Rust types by `npm run generate`. Do not edit.

export interface Calls {
  'advisor.catalog': { params: AdvisorAbout; result: Array<AdvisorToolStatus> }
  'advisor.command': { params: AdvisorCommand; result: boolean }
  'advisor.view': { params: AdvisorAbout; result: AdvisorView }
  'chat.answer': { params: AnswerChat; result: null }
  'chat.changes': { params: CandidateStep; result: Changes }
  'chat.decide': { params: DecideTurn; result: null }
  'chat.diff': { params: CandidateFile; result: CandidateDiff }
  'chat.find_check': { params: ChatRef; result: FoundCheck | null }
  'chat.init': { params: InitChat; result: ProvenCheck }
  'chat.open': { params: OpenCandidate; result: CandidateFolder }
  'chat.save_setup': { params: ChatRef; result: ChatState }
  'chat.setup': { params: SetUpChat; result: ChatState }
  'chat.state': { params: ChatRef; result: ChatState }
  'chat.stop': { params: StopTurn; result: null }
  'chat.take_up': { params: TakeUpTurn; result: StartRefusal | null }
  'chat.turn': { params: TurnRef; result: BoardView }
  'consult.calls': { params: ConsultSession; result: Array<ConsultStatus> }
  'consult.edit_role': { params: RoleEdit; result: RoleProblem | null }
  'consult.overview': { params: ConsultSession; result: ConsultOverview }
  'consult.roles': { params: null; result: Array<ExpertRole> }
  'consult.spending': { params: null; result: ConsultSpending }
  'consult.test': { params: ConsultTest; result: Consultation }
  'consult.tick': { params: ConsultTick; result: null }
  'panel.again': { params: string; result: TrialForm }
  'panel.cancel': { params: null; result: null }
  'panel.delete': { params: string; result: null }
  'panel.dismiss': { params: null; result: null }
  'panel.dismiss_mining': { params: null; result: null }
  'panel.estimate': { params: EstimateOf; result: PanelEstimate }
  'panel.history': { params: null; result: PanelHistory }
  'panel.leaderboard': { params: LeaderboardScope; result: ShownLeaderboard }
  'panel.mine': { params: StartMining; result: ProjectCommands | null }
  'panel.mining': { params: null; result: MiningProgress | null }
  'panel.progress': { params: null; result: TrialProgress | null }
  'panel.project': { params: string; result: Procedure }
  'panel.report': { params: ShowReport; result: ShownReport }
  'panel.resume': { params: ResumeTrial; result: null }
  'panel.run': { params: TrialRunRef; result: OpenedRun }
  'panel.sessions': { params: SessionSearch; result: FoundSessions }
  'panel.start': { params: StartTrial; result: ProjectCommands | null }
  'panel.stop_mining': { params: null; result: null }
  'panel.trial': { params: string; result: TrialView }
  'routes': { params: null; result: Routes }
  'settings.check': { params: SettingsEdits; result: { [key in string]: string } }
  'settings.problem': { params: null; result: string | null }
  'settings.read': { params: null; result: SettingsView }
  'settings.save': { params: SettingsEdits; result: { [key in string]: string } }
}

export interface Downloads {
  'chat.export': ExportCandidate
  'panel.export': ExportReport
}

export interface Pushes {
  'advisor.answered': AdvisorAnswered
  'advisor.changed': AdvisorChanged
  'chat.changed': ChatChanged
  'chat.decided': ChatDecided
  'chat.progress': ChatProgress
  'consult.changed': ConsultChanged
  'panel.changed': TrialChanged
  'panel.mining_changed': MiningChanged
  'settings.changed': SettingsChanged
}

export type Ability = "sessions" | "history" | "events" | "tools" | "tool_hiding" | "tool_list" | "commands" | "prompt" | "tool_hooks" | "step_hooks" | "take_over" | "routes" | "children" | "sandbox" | "pages" | "pushes";

export type Adoption = {
/**
 * The candidate.
 */
label: string,
/**
 * Where the work went.
 */
kind: AdoptionKind,
/**
 * The commit that was made, if one was.
 */
commit: string | null,
/**
 * The parent of that commit, or else HEAD at the time.
 */
previous_head: string,
/**
 * The branch that it went to; `None` on a detached HEAD.
 */
branch: string | null,
/**
 * The first of the files that were taken; empty if all were.
 */
paths: Array<string>,
/**
 * The turn that it was taken from, if the candidate had several.
 */
turn: number | null,
/**
 * The capture that it was taken from.
 */
capture: string | null,
/**
 * The commit that holds just the changes that were taken.
 */
taken: string | null,
/**
 * When, in milliseconds since the Unix epoch.
 */
adopted_ms: number,
/**
 * What the user should know, such as uncommitted work that went in too.
 */
notes: Array<string>, };

export type AdoptionKind = "commit" | "branch" | "uncommitted" | "reply";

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

export type AdvisorAbout = { session: string, };

export type AdvisorAnswered = { session: string, text: string, is_error: boolean, };

export type AdvisorChange = {
/**
 * The files changed.
 */
paths: Array<string>,
/**
 * Why.
 */
reason: string,
/**
 * How the change was checked.
 */
validation: Array<string>, };

export type AdvisorChanged = { root: string, };

export type AdvisorCommand = { session: string, name: string, input: string, };

export type AdvisorCoverage = {
/**
 * How deep they may be; the main agent's own subagents are at 1.
 */
max_depth: number | null,
/**
 * If not empty, only those with one of these labels.
 */
include_labels: Array<string> | null,
/**
 * None with one of these labels.
 */
exclude_labels: Array<string> | null, };

export type AdvisorEvidence = {
/**
 * Such as file, diff or output.
 */
kind: string,
/**
 * Such as a path and line.
 */
reference: string, };

export type AdvisorInForce<T> = {
/**
 * The value.
 */
value: T,
/**
 * Where it comes from.
 */
from: AdvisorOrigin, };

export type AdvisorMode = "manual" | "escalate" | "continuous";

export type AdvisorObligation = {
/**
 * Its id, such as `o1`.
 */
id: string,
/**
 * The check.
 */
check: string,
/**
 * What went wrong.
 */
summary: string,
/**
 * Where it stands.
 */
state: AdvisorObligationState,
/**
 * The claim that the agent registered.
 */
claim_id: string | null,
/**
 * Why the agent leaves it open. This never closes it.
 */
disposition: string | null,
/**
 * How the claim was corrected.
 */
correction: string | null, };

export type AdvisorObligationState = "failing" | "reopened" | "uncorrected" | "closed";

export type AdvisorOrigin = "session" | "session_mode" | "settings" | "first_consultation";

export type AdvisorOverrides = {
/**
 * Its own mode.
 */
mode: AdvisorMode | null,
/**
 * Whether it may call `consult_advisor`.
 */
manual: boolean | null,
/**
 * Whether an alarm calls the advisor.
 */
escalation: boolean | null,
/**
 * Whether each turn's work is reviewed.
 */
continuous: boolean | null,
/**
 * Whether its work is reviewed before it may finish.
 */
completion: boolean | null, };

export type AdvisorPolicy = {
/**
 * The mode.
 */
mode: AdvisorMode | null,
/**
 * Overrides for the main agent.
 */
main: AdvisorOverrides,
/**
 * Overrides for local subagents.
 */
subagents: AdvisorOverrides,
/**
 * Which subagents are covered.
 */
coverage: AdvisorCoverage,
/**
 * The time for one consultation.
 */
timeout: TimeLimit | null,
/**
 * Whether the agent waits, by trigger.
 */
waits: { [key in AdvisorTrigger]?: AdvisorWait },
/**
 * Tools turned on or off.
 */
tools: { [key in string]: boolean },
/**
 * The profile that the user chose.
 */
profile: string | null,
/**
 * If not empty, the only profiles in use, out of those that the settings allow.
 */
allowed_profiles: Array<string>, };

export type AdvisorProfileStatus = {
/**
 * Its id.
 */
id: string,
/**
 * Its name for people.
 */
label: string,
/**
 * Its model.
 */
route: string | null, };

export type AdvisorReason = {
/**
 * The kind of loop.
 */
signal: AdvisorSignal,
/**
 * The signal's weight for each lap after the first.
 */
points: number,
/**
 * The tool calls that make the laps, counted from 1.
 */
steps: Array<number>,
/**
 * The command, or the file.
 */
subject: string,
/**
 * The line of output that names the failure, or nothing.
 */
detail: string, };

export type AdvisorReview = "passed" | "sent_back" | "unresolved" | "unreviewed";

export type AdvisorRun = {
/**
 * Its number in the session, from 1.
 */
number: number,
/**
 * Shared by a consultation and its follow-ups, such as `c1`.
 */
consultation_id: string,
/**
 * The session of the agent that was advised.
 */
session: string,
/**
 * That agent's turn.
 */
turn: number,
/**
 * The step that it is about; `None` if it is about the turn's final answer.
 */
step: AdvisorStepMark | null,
/**
 * If it came with a branch of a chat: the session in which it took place.
 */
inherited_from: string | null,
/**
 * What started it.
 */
trigger: AdvisorTrigger,
/**
 * The agent's question, if it asked.
 */
question: string | null,
/**
 * The alarm's reasons, if one called it.
 */
reasons: Array<AdvisorReason>,
/**
 * The profile used.
 */
profile: string | null,
/**
 * The model, as `PROVIDER/MODEL[@EFFORT]`.
 */
route: string,
/**
 * The advisor's tools.
 */
tools: Array<string>,
/**
 * The advisor's own session.
 */
child_session_id: string | null,
/**
 * When it began, in milliseconds since the Unix epoch.
 */
started_ms: number,
/**
 * How long it took.
 */
elapsed_ms: number | null,
/**
 * How it went.
 */
status: AdvisorRunStatus,
/**
 * The verdict.
 */
verdict: AdvisorVerdict | null,
/**
 * What came of it, if it was a review.
 */
review: AdvisorReview | null,
/**
 * The advisor's tokens alone.
 */
tokens: Tokens,
/**
 * Their price in US dollars, if the route has one.
 */
cost_usd: number | null, };

export type AdvisorRunStatus = "running" | "answered" | "stale" | "failed" | "cancelled" | "over_budget" | "interrupted";

export type AdvisorSeverity = "none" | "nit" | "concern" | "blocker";

export type AdvisorSignal = "same_failure" | "alternating_failures" | "hidden_failure" | "failed_edit" | "revert" | "cycle" | "variation" | "reread" | "fruitless_search" | "timeout";

export type AdvisorStatus = {
/**
 * Whether `advisor.enabled` is on.
 */
enabled: boolean,
/**
 * The model that the main agent's next question would go to.
 */
route: string | null,
/**
 * The main agent's mode.
 */
mode: AdvisorInForce<AdvisorMode>,
/**
 * The subagents' mode.
 */
subagents_mode: AdvisorInForce<AdvisorMode>,
/**
 * The time for one consultation.
 */
timeout: AdvisorInForce<TimeLimit>,
/**
 * What the user changed for this session.
 */
policy: AdvisorPolicy,
/**
 * The subagents that the settings cover, where the policy does not say.
 */
inherited_coverage: AdvisorCoverage,
/**
 * Each trigger, as it is in force.
 */
triggers: Array<AdvisorTriggerStatus>,
/**
 * The profiles that are allowed.
 */
profiles: Array<AdvisorProfileStatus>,
/**
 * The profile that the main agent's next question would use.
 */
profile: AdvisorInForce<string> | null,
/**
 * The main agent's stuck score.
 */
score: number,
/**
 * The score at which an alarm comes.
 */
threshold: number,
/**
 * The loops behind the score.
 */
reasons: Array<AdvisorReason>,
/**
 * The consultations counted.
 */
consultations: number,
/**
 * Their cap.
 */
max_consultations: number,
/**
 * The tokens of the runs below. The agent's own are not among them.
 */
tokens: number | null,
/**
 * US dollars, over the consultations whose cost is known.
 */
cost_usd: number | null,
/**
 * The consultations whose cost is not in that sum.
 */
unpriced: number,
/**
 * The cap in US dollars.
 */
max_cost_usd: number | null,
/**
 * The main agent's items.
 */
obligations: Array<AdvisorObligation>,
/**
 * The consultations, oldest first.
 */
runs: Array<AdvisorRun>, };

export type AdvisorStepMark = {
/**
 * When it was logged, in milliseconds since the Unix epoch.
 */
time_ms: number,
/**
 * The id of the call; `None` for a reply.
 */
call: string | null, };

export type AdvisorToolStatus = {
/**
 * Its name.
 */
name: string,
/**
 * Whether the next consultation gets it.
 */
is_granted: boolean,
/**
 * Whether it is turned on, but the profile does not allow it.
 */
is_outside_profile: boolean,
/**
 * Whether no advisor can ever have it.
 */
is_blocked: boolean,
/**
 * Whether it counts as changing the workspace.
 */
may_edit: boolean, };

export type AdvisorTrigger = "manual" | "escalation" | "continuous" | "completion";

export type AdvisorTriggerStatus = {
/**
 * The trigger.
 */
trigger: AdvisorTrigger,
/**
 * Whether it is on for the main agent.
 */
main: AdvisorInForce<boolean>,
/**
 * Whether it is on for the subagents that are covered.
 */
subagents: AdvisorInForce<boolean>,
/**
 * Whether the main agent waits.
 */
wait: AdvisorWait,
/**
 * The profile that it would use for the main agent.
 */
profile: AdvisorInForce<string> | null, };

export type AdvisorVerdict = {
/**
 * `concern` and `blocker` redirect the agent; `none` is not shown to it.
 */
severity: AdvisorSeverity,
/**
 * In a few words, what should happen, such as "change approach" or "ready".
 */
disposition: string,
/**
 * The finding, in a sentence or two.
 */
summary: NonBlankText,
/**
 * Why it is so.
 */
diagnosis: string,
/**
 * What to do, in order.
 */
next_actions: Array<string>,
/**
 * What the finding rests on.
 */
evidence_used: Array<AdvisorEvidence>,
/**
 * What was taken for granted.
 */
assumptions: Array<string>,
/**
 * The one thing to do first.
 */
recommended_next_action: string,
/**
 * How to see that it worked.
 */
validation_plan: Array<string>,
/**
 * Whether more must be known before acting.
 */
needs_more_evidence: boolean,
/**
 * From 0 to 1.
 */
confidence: number,
/**
 * Changes that the advisor itself made; empty unless it was given tools for that.
 */
changes_made: Array<AdvisorChange>, };

export type AdvisorView = { root: string, status: AdvisorStatus,
/**
 * For each of `status.runs`, its reasons in the page's language.
 */
run_reasons: Array<Array<string>>,
/**
 * For each of `status.runs`, why it has no verdict.
 */
run_errors: Array<string | null>, reasons: Array<string>, };

export type AdvisorWait = "block" | "background";

export type AgentIdentity = {
/**
 * The program that drives the model, such as `dsh`, `claude`, `codex` or `cmd`.
 */
backend: string,
/**
 * The provider, as DSH names it.
 */
provider: string | null,
/**
 * The model that was asked for; `None` for the backend's own choice.
 */
model: string | null,
/**
 * The reasoning effort that was asked for.
 */
effort: string | null,
/**
 * What sets it apart from the plain backend: `preset:minimal`, say, or its command.
 */
variant: string | null,
/**
 * The name that the settings or the suite give it.
 */
name: string | null,
/**
 * The instructions that it got besides the project's.
 */
instructions: string | null,
/**
 * Globs of the project's files that were kept from it.
 */
without: Array<string>,
/**
 * The files that only it got.
 */
files: Array<string>,
/**
 * The names of the variables that only it got.
 */
env: Array<string>, };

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

export type AnswerChat = { session: string, answer: ChatAnswer, };

export type ArmEstimate = {
/**
 * Its name.
 */
label: string,
/**
 * The agent, as a SPEC.
 */
agent: string,
/**
 * The runs that it would make.
 */
runs: number,
/**
 * The earlier runs of that agent in this project, which the figures rest on.
 */
history_runs: number,
/**
 * The time of the agent and its checks.
 */
wall_ms: number | null,
/**
 * US dollars.
 */
cost_usd: number | null, };

export type Attachment = {
/**
 * Its block of the message, as DSH has it.
 */
block: JsonValue,
/**
 * Where DSH keeps it.
 */
path: string | null, };

export type AutoMode = "off" | "remind" | "hard-remind";

export type BoardView = {
/**
 * `None` if the message was refused.
 */
round: Round | null,
/**
 * The last progress that `round` includes; `None` once it is saved.
 */
revision: number | null,
/**
 * The models are hidden.
 */
blind: boolean, question: ChatQuestion | null,
/**
 * Its adoption can still be taken back.
 */
can_undo: boolean,
/**
 * One for each candidate.
 */
candidates: Array<CardView>, cross: CrossGrid | null, can_resume: boolean,
/**
 * Why the last further work on it broke off.
 */
failure: string | null,
/**
 * `None` while it runs.
 */
ruling: Ruling | null, };

export type CandidateDiff = { lines: Array<DiffLine>, truncated: boolean, };

export type CandidateFile = { path: string, turn: TurnRef, label: string,
/**
 * Another candidate, or else the base.
 */
from: string | null, };

export type CandidateFolder = { path: string, notes: Array<string>, };

export type CandidatePart = { "kind": "patch" } | { "kind": "tree" } | { "kind": "file", path: string, };

export type CandidateStep = { turn: TurnRef, label: string,
/**
 * Another candidate, or else the base.
 */
from: string | null, };

export type CardView = {
/**
 * Empty unless it has several.
 */
turns: Array<TurnView>, remarks: Array<string>, could_not_work: boolean,
/**
 * What its checks show.
 */
verdict: CheckVerdict,
/**
 * `None` if nobody is ranked.
 */
place: Place | null,
/**
 * It is in first place with a clean pass.
 */
is_winner: boolean,
/**
 * What it took.
 */
figures: Figures,
/**
 * One for each span of its timeline.
 */
spans: Array<SpanView>, };

export type Changes = {
/**
 * Files changed.
 */
files: number,
/**
 * Lines added.
 */
added: number,
/**
 * Lines deleted.
 */
deleted: number,
/**
 * The first of those files.
 */
paths: Array<FileChange>,
/**
 * A unified diff for display, masked and cut. The exact patch is in the capture.
 */
diff: string,
/**
 * `diff` was cut.
 */
diff_truncated: boolean, };

export type ChatAdoption = {
/**
 * A candidate, or a turn such as `a@2`.
 */
label: string, target: ChatTarget, message: string | null,
/**
 * Empty for all.
 */
paths: Array<string>,
/**
 * The user has been told that it holds a secret.
 */
allow_secrets: boolean, };

export type ChatAnswer = { "kind": "allow", commands: ProjectCommands, } | { "kind": "skip_commands" } | { "kind": "include_uncommitted" } | { "kind": "from_last_commit" } | { "kind": "waive", waiver: Waiver, } | { "kind": "retry" };

export type ChatChanged = { session: string,
/**
 * The message whose round changed, if one did.
 */
message: string | null, };

export type ChatDecided = null;

export type ChatDecision = { "kind": "adopt" } & ChatAdoption | { "kind": "discard" } | { "kind": "undo" };

export type ChatProgress = { message: string,
/**
 * One more than the last push, or the view, had.
 */
revision: number, index: number, from: number, run: Run, view: CardView, };

export type ChatQuestion = { "kind": "commands", commands: ProjectCommands, } | { "kind": "uncommitted", files: Array<string>, total: number, } | { "kind": "refused", refusal: StartRefusal, } | { "kind": "invalid", problem: string, };

export type ChatRef = { session: string, };

export type ChatSetup = {
/**
 * Messages go to the candidates, not to the chat's own model.
 */
enabled: boolean,
/**
 * Each candidate's `PROVIDER/MODEL[@EFFORT]`.
 */
routes: Array<string>,
/**
 * The check, in place of the project's. An empty one means none.
 */
check: string | null,
/**
 * The protected files, in place of the project's.
 */
protect: Array<string> | null,
/**
 * Shuffle the candidates, and hide their models until the round is decided.
 */
blind: boolean, };

export type ChatState = { setup: ChatSetup,
/**
 * What applies where `setup` says nothing.
 */
defaults: Procedure,
/**
 * Why `dshx.toml` cannot be used.
 */
project_problem: string | null,
/**
 * Why the protected patterns of `setup` cannot be used.
 */
pattern_problem: string | null,
/**
 * The messages that have cards, or were refused.
 */
messages: Array<string>,
/**
 * The message whose round waits for a decision, or is being worked on further.
 */
gate: string | null,
/**
 * Changes with that round, also when a terminal or an editor changes it.
 */
gate_version: string | null,
/**
 * A message is being compared.
 */
is_running: boolean, };

export type ChatTarget = { "kind": "head" } | { "kind": "branch", name: string, } | { "kind": "uncommitted" };

export type Check = {
/**
 * What came of it.
 */
status: CheckStatus,
/**
 * The command's status, if it exited.
 */
exit_code: number | null,
/**
 * How long it ran.
 */
duration_ms: number | null,
/**
 * Its stdout and stderr, masked and cut in the middle; or why it did not run.
 */
output: string,
/**
 * What the test runner counted; `None` if it gave no counts.
 */
tests: TestCounts | null,
/**
 * The names of the first tests that failed.
 */
failing: Array<string>,
/**
 * How many of the failures are no tests of their own, such as a failed teardown or subtest.
 */
extra_failures: number, };

export type CheckStatus = "passed" | "failed" | "timed_out" | "not_run";

export type CheckVerdict = "passed" | "own_tests_fail" | "dropped_tests" | "own_tests_only" | "too_few_tests" | "failed" | "timed_out" | "not_run";

export type ChildEnd = {
/**
 * The tools of its preset that no sandbox can hold, such as an MCP server's.
 */
withheld_tools: Array<string>, };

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
allow: Array<string> | null, tools: Array<Tool>, role: string | null, prompt: string,
/**
 * Blocks of a message, which go before the prompt.
 */
attachments: Array<JsonValue>, paths: Array<PathRule>,
/**
 * For a path that no rule covers.
 */
elsewhere: Right, sandbox: ChildSandbox | null, };

export type ChildSandbox = {
/**
 * Ours takes the place of DSH's. If not, it only sets variables inside DSH's.
 */
confines: boolean, network: boolean, };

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

export type CommandsAnswer = { "kind": "allow", commands: ProjectCommands, } | { "kind": "skip" };

export type Confined = "fully" | "writes_only" | "no";

export type Confinement = {
/**
 * What confined its setup and checks.
 */
sandbox: SandboxKind,
/**
 * How far the agent itself was held to that sandbox.
 */
agent: Confined,
/**
 * The agent saw its tree at the project's own path.
 */
at_project_path: boolean,
/**
 * The agent's commands had the network.
 */
network: boolean,
/**
 * The further paths that the user let it read.
 */
allow_read: Array<string>,
/**
 * The further paths that the user let it write.
 */
allow_write: Array<string>, };

export type ConsultCard = {
/**
 * The start of the question, masked.
 */
question: string,
/**
 * Each member's result, or the refusal.
 */
answers: Array<Consultation>,
/**
 * How several answers relate.
 */
agreement: Agreement | null, };

export type ConsultChanged = { session: string, };

export type ConsultFault = "invalid-request" | "unreviewable" | "budget" | "concurrency" | "aborted" | "timeout" | "not-found" | "spawn" | "cli-run" | "cli-error" | "no-output" | "output-overflow" | "internal";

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
 * How much of the change a reviewer read.
 */
coverage: ReviewCoverage | null,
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
meta: ConsultMeta,
/**
 * A page's words for `error` and the warnings, after [`Consultation::for_page`].
 */
page_words?: Array<PageWords>, };

export type Containment = {
/**
 * It reads nothing else. Codex's commands can also read system folders, though not the user's.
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

export type CrossCell = {
/**
 * `None` on their author, and where they were not tried.
 */
status: CheckStatus | null,
/**
 * A word or two.
 */
text: string,
/**
 * The tests that failed or were left out.
 */
detail: string | null,
/**
 * `good` or `bad` for the candidate of its column, or else `plain`.
 */
tone: string, };

export type CrossCheck = {
/**
 * The label of the candidate that wrote the tests.
 */
tests_of: string,
/**
 * The label of the candidate that they ran on, or `base`.
 */
on: string,
/**
 * What came of them. It is `not_run` where none of them could load.
 */
status: CheckStatus,
/**
 * The first of them that failed. On a candidate, only those that fail on the base too.
 */
failing: Array<string>,
/**
 * The first of those that were left out, as they need their author's own names, wording or source.
 */
left_out: Array<string>, };

export type CrossGrid = {
/**
 * What it shows, and which tests count.
 */
caption: string,
/**
 * The headings: the base first, then each candidate that took part.
 */
columns: Array<string>,
/**
 * One for each that wrote tests.
 */
rows: Array<CrossRow>, };

export type CrossRow = {
/**
 * The author's label.
 */
tests_of: string,
/**
 * The row's heading.
 */
heading: string,
/**
 * One for each column.
 */
cells: Array<CrossCell>, };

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

export type DecideTurn = { turn: TurnRef, decision: ChatDecision, };

export type Decider = "check" | "completed" | "changed" | "cross_tests" | "judge";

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

export type DiffFile = {
/**
 * Its path.
 */
path: string,
/**
 * Its lines, as [`diff_lines`] gives them.
 */
lines: Array<DiffLine>, };

export type DiffLine = {
/**
 * What happened to it.
 */
kind: DiffLineKind,
/**
 * Its number before the change.
 */
old: number | null,
/**
 * Its number after the change.
 */
new: number | null,
/**
 * The line, with its leading sign.
 */
text: string, };

export type DiffLineKind = "added" | "deleted" | "context" | "note";

export type Download = { path: string, name: string, mime: string, };

export type Entrant = {
/**
 * Its SPEC, with the model of a variant and the files that it lacked.
 */
agent: string,
/**
 * Its runs that had a fair chance.
 */
runs: number,
/**
 * Those among them that had a check.
 */
checked: number,
/**
 * Those that passed it.
 */
passes: number,
/**
 * The rounds in which its work was adopted.
 */
adopted: number,
/**
 * The rounds and distinct tasks that its rating rests on.
 */
contests: number,
/**
 * Its Bradley-Terry rating: 1000 is the average, and 400 more are odds of ten to one.
 */
rating: number | null,
/**
 * The 95% interval of `rating`.
 */
ci95: [number, number] | null,
/**
 * It has too few contests, or no chain of them links it to the agent that has most.
 */
is_thin: boolean,
/**
 * US dollars over its runs whose cost is known, lost ones included.
 */
cost_usd: number | null,
/**
 * Its runs that did work at an unknown cost, lost ones included.
 */
unpriced_runs: number, };

export type Envelope = { "kind": "advisor" } & Advice | { "kind": "reviewer" } & Review | { "kind": "designer" } & Design | { "kind": "general" } & General;

export type EnvelopeStatus = "ok" | "invalid" | "raw";

export type EstimateOf = { "kind": "trial", form: TrialForm, } | { "kind": "further_arm", id: string, arm: string, };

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

export type ExportCandidate = { part: CandidatePart, turn: TurnRef, label: string,
/**
 * Another candidate, or else the base.
 */
from: string | null, };

export type ExportReport = { source: ReportSource, format: ReportFormat, };

export type Failure = {
/**
 * The cause, for programs.
 */
kind: FailureKind,
/**
 * The cause and the way out, for people.
 */
message: string, };

export type FailureKind = "agent" | "timeout" | "limit" | "budget" | "cancelled" | "start" | "auth" | "rate_limit" | "unknown_model" | "overloaded" | "provider" | "harness";

export type Figures = {
/**
 * Time at work.
 */
time: string | null,
/**
 * Model requests.
 */
steps: string | null,
/**
 * Tool calls.
 */
tool_calls: string | null,
/**
 * Tokens of all kinds.
 */
tokens: string | null,
/**
 * Prompt tokens, cached or not.
 */
tokens_in: string | null,
/**
 * Reply tokens.
 */
tokens_out: string | null,
/**
 * The share of the prompt that came from the cache.
 */
cache_hit: string | null,
/**
 * The mean wait for a first token.
 */
first_token: string | null,
/**
 * Tokens per second, without the unit.
 */
decode_rate: string | null,
/**
 * US dollars.
 */
cost: string | null, };

export type FileChange = {
/**
 * Its path from the repository's root.
 */
path: string,
/**
 * `added`, `modified`, `deleted` or `renamed`.
 */
status: string,
/**
 * Lines added; `None` for a binary file.
 */
added: number | null,
/**
 * Lines deleted; `None` for a binary file.
 */
deleted: number | null, };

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

export type FoundCheck = { check: string,
/**
 * It runs only if no test passes without it.
 */
setup: string | null, };

export type FoundSession = { id: string, title: string, route: string | null, folder: string | null, created_ms: number, };

export type FoundSessions = {
/**
 * Newest first.
 */
sessions: Array<FoundSession>,
/**
 * Older ones match too.
 */
more: boolean, };

export type FoundTask = { name: string, fix: string, prompt: string, prompt_from: string, hidden: Array<string>, flags: Array<string>, };

export type FunnelStep = { reason: string, dropped: number,
/**
 * The newest of those.
 */
commits: Array<TriedCommit>, };

export type FurtherWork = { "kind": "follow_up",
/**
 * Candidates, or turns such as `a@2`.
 */
labels: Array<string>, prompt: string,
/**
 * The model that takes their work over.
 */
route: string | null, } | { "kind": "recheck", check: string, protect: Array<string>,
/**
 * The chat's later rounds use them too.
 */
is_kept: boolean, } | { "kind": "resume" };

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

export type Grade = "clean" | "base_tests_only" | "own_tests_only" | "failed";

export type GridRow = { name: string,
/**
 * For each arm, its runs.
 */
cells: Array<Array<GridRun>>, };

export type GridRun = { block: number, state: TrialRunState, };

export type HistoryAgent = { label: string, agent: string, without: Array<string>, planned: number, scored: number, completed: number,
/**
 * `None` without a check.
 */
passes: number | null, verdict: CheckVerdict | null, };

export type HistoryRow = { agents: Array<HistoryAgent>,
/**
 * The label of the candidate that became a commit.
 */
adopted: string | null, cost_usd: number | null,
/**
 * Its chat still hides the models, so the row has neither them nor their cost.
 */
is_blind: boolean,
/**
 * The record's format.
 */
version: number,
/**
 * Its id.
 */
id: string,
/**
 * What it holds.
 */
kind: Kind,
/**
 * How far it has come.
 */
state: State,
/**
 * When it began, in milliseconds since the Unix epoch.
 */
created_ms: number,
/**
 * The start of the prompt, or the suite's name.
 */
title: string,
/**
 * The root of the folder that it ran on.
 */
repository: string,
/**
 * The release that wrote it.
 */
dshx_version: string, };

export type InitChat = { session: string, found: FoundCheck, };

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

export type Kind = "round" | "trial";

export type Leaderboard = {
/**
 * Best first; those without a rating last.
 */
agents: Array<Entrant>,
/**
 * The rounds that were read.
 */
rounds: number,
/**
 * The trials that were read.
 */
trials: number,
/**
 * The rounds and distinct tasks in which two agents could be compared.
 */
contests: number,
/**
 * The data are too thin to rank some or all of the agents.
 */
is_thin: boolean,
/**
 * Why each of the other records could not be read.
 */
unreadable: Array<string>, };

export type LeaderboardScope = {
/**
 * Any folder of the project; `None` for all projects.
 */
folder: string | null, days: number | null, };

export type Limit = { features: Array<string>, ability: Ability,
/**
 * The member that is missing, or what was thrown.
 */
cause: string, };

export type Located = "found" | "deleted" | "no-such-line" | "no-such-file";

export type Loss = { ability: Ability,
/**
 * The member that is missing, or what was thrown.
 */
cause: string, };

export type Metrics = {
/**
 * Turns begun.
 */
turns: number | null,
/**
 * Model requests begun, without retries.
 */
steps: number | null,
/**
 * Tool calls, those inside `run_code` included.
 */
tool_calls: number | null,
/**
 * Calls in which the tool itself failed.
 */
tool_errors: number | null,
/**
 * Shell commands that ended with a signal or a status other than 0.
 */
command_failures: number | null,
/**
 * Model requests sent again.
 */
retries: number | null,
/**
 * Tokens by kind.
 */
tokens: Tokens,
/**
 * Tokens spent on summarising the history: in the cost, but not in `tokens`.
 */
compaction_tokens: number | null,
/**
 * How the last turn ended, or `unfinished` or `empty`.
 */
outcome: string | null,
/**
 * Time at work, without the pauses between turns.
 */
wall_ms: number | null,
/**
 * Time spent waiting for the model.
 */
llm_ms: number | null,
/**
 * Time spent in tools; parallel calls add up.
 */
tool_ms: number | null,
/**
 * The sum of the waits for a first token.
 */
ttft_ms: number | null,
/**
 * The steps in `ttft_ms`.
 */
ttft_steps: number | null,
/**
 * The sum of the times from first to last token.
 */
decode_ms: number | null,
/**
 * The tokens produced in `decode_ms`.
 */
decode_tokens: number | null,
/**
 * US dollars, if every route used has a price.
 */
cost_usd: number | null, };

export type MiningChanged = null;

export type MiningForm = { folder: string,
/**
 * From the project's folder.
 */
file: string, commits: string,
/**
 * In place of the project's. With an empty one, mining looks for a check itself.
 */
check: string | null, setup: string | null,
/**
 * The SPEC of the model that writes the prompts.
 */
writer: string | null,
/**
 * For the writer.
 */
max_cost: string, };

export type MiningProgress = { asked: StartMining,
/**
 * The commits tried last, newest first.
 */
recent: Array<TriedCommit>, result: MiningResult | null, error: string | null,
/**
 * In place of `error`.
 */
refusal: StartRefusal | null, stage: MiningStage, check: string | null, commits: number,
/**
 * Of the present stage: the commits with code and tests, or the prompts to write.
 */
done: number, total: number, kept: number, };

export type MiningResult = { tasks: Array<FoundTask>,
/**
 * How many of them are new to the file.
 */
added: number, funnel: Array<FunnelStep>, writer_cost_usd: number | null, warnings: Array<string>, };

export type MiningStage = "reading" | "trying" | "writing" | "stopping" | "stopped" | "failed" | "finished";

export type NonBlankText = string;

export type Note = { text: string, summary: string | null, };

export type Notice = { "kind": "needs_own_changes",
/**
 * The tests and settings that it needed.
 */
files: Array<string>, } | { "kind": "own_tests_fail" } | { "kind": "fewer_tests",
/**
 * How many ran.
 */
ran: number,
/**
 * How many ran on the base.
 */
base: number, } | { "kind": "no_tests_ran" } | { "kind": "failures_reported",
/**
 * How many.
 */
failed: number, } | { "kind": "ignored_files",
/**
 * The first of them.
 */
files: Array<string>, } | { "kind": "holds_secret",
/**
 * The first of the files.
 */
files: Array<string>, } | { "kind": "dependencies_changed",
/**
 * The manifests and lock files.
 */
files: Array<string>, } | { "kind": "sandbox_hid",
/**
 * The path.
 */
path: string, } | { "kind": "sandbox_refused_write",
/**
 * The path, where the output names it.
 */
path: string | null, } | { "kind": "sandbox_refused_network" } | { "kind": "not_allowed",
/**
 * Those to read.
 */
read: Array<string>,
/**
 * Those to write.
 */
write: Array<string>, } | { "kind": "checkout_changed",
/**
 * The first of the files and folders.
 */
files: Array<string>, } | { "kind": "denied",
/**
 * Each refused call: the tool, and its file or command.
 */
calls: Array<string>, } | { "kind": "dependencies_only" };

export type Offer = { tools: Array<Tool>, commands: Array<Command>, };

export type OpenCandidate = { turn: TurnRef, label: string, };

export type OpenedRun = { state: TrialRunState, prompt: string, reply: string, tokens: number | null, cost_usd: number | null, tool_calls: number | null, files: Array<DiffFile>, is_diff_cut: boolean, check_output: string, };

export type Opinion = {
/**
 * The judge, as a SPEC.
 */
judge: string,
/**
 * Labels, best first; empty if the judge failed.
 */
order: Array<string>,
/**
 * Its reasons, or why it failed.
 */
reasons: string,
/**
 * What the judge cost, over all the times that it was asked.
 */
cost_usd: number | null,
/**
 * A candidate has changed since, so it bears on no rank.
 */
is_outdated: boolean, };

export type Outcome = "completed" | "failed" | "timed_out" | "cancelled";

export type OutputKind = "advisor" | "reviewer" | "designer" | "general";

export type PageWords = {
/**
 * The string that these words replace.
 */
text: string,
/**
 * In English.
 */
en: string,
/**
 * In Chinese.
 */
zh: string, };

export type PanelEstimate = { tasks: number, runs: number,
/**
 * `None` unless that of every arm is known.
 */
wall_ms: number | null, cost_usd: number | null, arms: Array<ArmEstimate>, };

export type PanelHistory = {
/**
 * Newest first.
 */
records: Array<HistoryRow>, unreadable: Array<string>, };

export type PastMessage = { id: string,
/**
 * `user`, `assistant`, or the kind of injected context.
 */
source: string, text: string, attachments: Array<Attachment>, };

export type PathRule = { path: string, right: Right, };

export type Phase = "preparing" | "running" | "capturing" | "checking" | "done";

export type Place = {
/**
 * From 1.
 */
rank: number,
/**
 * Another candidate has the same.
 */
is_tied: boolean, };

export type Price = {
/**
 * Prompt tokens that miss the cache.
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
 * Reply tokens.
 */
output: number | null, };

export type PriceSource = { "from": "settings" } | { "from": "list",
/**
 * The table that it was taken from, and when.
 */
name: string, } | { "from": "agent" };

export type Procedure = {
/**
 * The command that tells good work from bad.
 */
check: string | null,
/**
 * Globs of the files that go back to the base's version for the check.
 */
protect: Array<string>,
/**
 * The command that prepares each tree.
 */
setup: string | null,
/**
 * Globs of the ignored files that are copied into each tree.
 */
copy: Array<string>,
/**
 * The time that each agent has.
 */
timeout_ms: number,
/**
 * The time that each setup and each check has.
 */
check_timeout_ms: number,
/**
 * The US dollars after which an agent is stopped.
 */
max_cost_usd: number | null,
/**
 * What the user chose for the sandbox.
 */
sandbox: SandboxChoice,
/**
 * Go on even if the check on the base says that the runs can show nothing.
 */
force: boolean, };

export type ProjectCommands = {
/**
 * The command that prepares each tree.
 */
setup: string | null,
/**
 * The command that checks each result.
 */
check: string | null,
/**
 * The ignored files that each tree gets.
 */
copy: Array<string>, };

export type Prompt = { id: string, text: string,
/**
 * `user`, or the part of DSH that sent it, such as `goal` or `schedule`.
 */
origin: string,
/**
 * The session is in plan mode.
 */
is_planning: boolean, attachments: Array<Attachment>,
/**
 * What the model would have seen before it.
 */
history: Array<PastMessage>, };

export type ProvenCheck = { confined: boolean, tests: TestCounts | null,
/**
 * How many source files the check noticed to be broken.
 */
noticed: number, };

export type Raised = {
/**
 * The place, as its first finding gives it.
 */
location: string,
/**
 * Each member who raised it, with the worst severity they gave.
 */
by: { [key in string]: FindingSeverity }, };

export type ReportFormat = "html" | "json" | "md" | "svg" | "png" | "csv";

export type ReportSource = { "kind": "record", id: string, } | { "kind": "sessions", baseline: string, candidate: string, };

export type ReportTheme = "light" | "dark";

export type ResumeTrial = { id: string,
/**
 * The SPECs of arms to add.
 */
arms: Array<string>,
/**
 * For all its runs, the earlier ones included. Empty keeps the limit that it has.
 */
max_cost: string, waivers: Array<Waiver>, };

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

export type ReviewCoverage = {
/**
 * The parts that got an answer.
 */
parts: number,
/**
 * The changed files whose diff the reviewer did not see whole.
 */
unread: Array<UnreadFile>, };

export type Right = "none" | "read" | "write";

export type RoleEdit = {
/**
 * The role's name so far; `None` adds one.
 */
old_name: string | null,
/**
 * Its name from now on.
 */
name: string,
/**
 * `None` removes a custom role, and resets a built-in one.
 */
settings: RoleSettings | null,
/**
 * Ticks it for new sessions. Otherwise it keeps the tick that it had.
 */
tick: boolean, };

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
cost_usd: number | null,
/**
 * The calls whose cost is not in that sum.
 */
unpriced: number, };

export type Round = {
/**
 * What the user asked, masked.
 */
prompt: string,
/**
 * The folder that the agents started in, from the repository's root.
 */
folder: string,
/**
 * The git directory that holds the base and the captures.
 */
objects: string,
/**
 * The commit that every candidate began from.
 */
base: string,
/**
 * The files whose uncommitted changes are part of `base`.
 */
uncommitted: Array<string>,
/**
 * How each candidate was prepared, bounded and checked.
 */
procedure: Procedure,
/**
 * The files that were copied into each tree, whose secrets are masked.
 */
copied: Array<string>,
/**
 * The check on the untouched base.
 */
base_check: Check,
/**
 * The candidates, in the order given.
 */
candidates: Array<Run>,
/**
 * The candidates' new tests, run on the base and on each other's work.
 */
cross_checks: Array<CrossCheck>,
/**
 * Those tests are being run.
 */
is_cross_testing: boolean,
/**
 * The labels that share first place; empty if there is a clear winner, or nobody is ranked.
 */
tied: Array<string>,
/**
 * The rule that put first place ahead of the next; `None` if all tie or nobody is ranked.
 */
decided_by: Decider | null,
/**
 * A judge's view of the candidates that tie on checks.
 */
opinion: Opinion | null,
/**
 * What was adopted last.
 */
adoption: Adoption | null,
/**
 * What was adopted before that, oldest first.
 */
earlier_adoptions: Array<Adoption>,
/**
 * The state that it had before it was adopted or taken up again.
 */
ended_as: State | null,
/**
 * The adopted rounds whose requests and replies the candidates were told.
 */
continues: Array<string>,
/**
 * The DSH session whose chat it belongs to.
 */
session_id: string | null,
/**
 * More that a reader should know, as values.
 */
notices: Array<Notice>,
/**
 * The record's format.
 */
version: number,
/**
 * Its id.
 */
id: string,
/**
 * What it holds.
 */
kind: Kind,
/**
 * How far it has come.
 */
state: State,
/**
 * When it began, in milliseconds since the Unix epoch.
 */
created_ms: number,
/**
 * The start of the prompt, or the suite's name.
 */
title: string,
/**
 * The root of the folder that it ran on.
 */
repository: string,
/**
 * The release that wrote it.
 */
dshx_version: string,
/**
 * What a reader should know, such as a check that already passed.
 */
warnings: Array<string>, };

export type RouteInfo = { provider: string, provider_name: string, model: string, name: string, efforts: Array<string>, };

export type Routes = { providers: Array<string>, routes: Array<RouteInfo>,
/**
 * `PROVIDER/MODEL`.
 */
default: string | null, presets: Array<string>, };

export type Ruling = {
/**
 * Who is first and by which rule, or why nobody is.
 */
ranking: string,
/**
 * Why first place is no proof of good work.
 */
caution: string | null,
/**
 * Where the confinement was less than full, or not the same for all.
 */
exposures: Array<string>, };

export type Run = {
/**
 * Its name within the record.
 */
label: string,
/**
 * The agent, as a SPEC.
 */
agent: string,
/**
 * The agent in parts; `None` where it is unknown or hidden.
 */
identity: AgentIdentity | null,
/**
 * The model that answered, where the agent tells.
 */
model: string | null,
/**
 * What it is doing.
 */
phase: Phase,
/**
 * How the agent ended; `None` until it has.
 */
outcome: Outcome | null,
/**
 * Why it did not complete.
 */
failure: Failure | null,
/**
 * When the agent started, in milliseconds since the Unix epoch.
 */
started_ms: number | null,
/**
 * The agent's last words, masked and cut.
 */
reply: string,
/**
 * The check on its capture, under the base's tests and runner settings.
 */
check: Check,
/**
 * The check on its capture as it is; `None` if it changed no test or runner setting.
 */
own_check: Check | null,
/**
 * What the two checks amount to; `None` until they have run, and in records from before grades.
 */
grade: Grade | null,
/**
 * What it changed.
 */
changes: Changes,
/**
 * The subjects of the commits that the agent made itself; their changes are in `changes`.
 */
commits: Array<string>,
/**
 * The existing tests, runner settings and protected files that it changed.
 */
protected_changed: Array<string>,
/**
 * What it took over all its turns, subagents included.
 */
metrics: Metrics,
/**
 * Where the price behind its cost came from; `None` if that or the cost is unknown.
 */
price_source: PriceSource | null,
/**
 * Its place in a round, from 1. Candidates that tie share one, and nobody has one if nobody passed.
 */
rank: number | null,
/**
 * The commit that holds its work, byte for byte.
 */
capture: string | null,
/**
 * Its turns, oldest first; empty until the first has ended.
 */
turns: Array<RunTurn>,
/**
 * Its requests and tool calls.
 */
timeline: Array<Span>,
/**
 * Spans that did not fit in `timeline`.
 */
timeline_omitted: number,
/**
 * The sessions that the agent logged, its own first.
 */
session_ids: Array<string>,
/**
 * More that a reader should know, as values.
 */
notices: Array<Notice>,
/**
 * What confined it; `None` if it never began, and in records from before the sandbox.
 */
confinement: Confinement | null,
/**
 * Its worktree, if that was kept.
 */
tree: string | null,
/**
 * The capture whose files `tree` was last given or seen to have, if not the first turn's.
 */
tree_capture: string | null,
/**
 * `tree` holds work that `capture` lacks, so only its owner should remove it.
 */
tree_has_unsaved_work: boolean,
/**
 * What a reader should know, such as a check that already passed.
 */
warnings: Array<string>, };

export type RunTurn = {
/**
 * The follow-up that began it, masked; `None` for the record's own prompt.
 */
prompt: string | null,
/**
 * The agent that worked, as a SPEC.
 */
agent: string | null,
/**
 * Who worked, where that is known.
 */
identity: AgentIdentity | null,
/**
 * The user edited the files, and no agent ran.
 */
by_hand: boolean,
/**
 * When it began, in milliseconds since the Unix epoch.
 */
started_ms: number | null,
/**
 * How the agent ended; `None` while it works.
 */
outcome: Outcome | null,
/**
 * Why it did not complete.
 */
failure: Failure | null,
/**
 * The agent's last words; `None` in the turn whose words are the run's `reply`.
 */
reply: string | null,
/**
 * The commit that holds all the work up to its end.
 */
capture: string | null,
/**
 * What came of the check on that commit.
 */
check: CheckStatus,
/**
 * What the test runner counted.
 */
tests: TestCounts | null,
/**
 * What its checks amount to.
 */
grade: Grade | null,
/**
 * What this turn alone took.
 */
metrics: Metrics,
/**
 * The sessions that it was logged in, the agent's own first.
 */
session_ids: Array<string>, };

export type SandboxChoice = {
/**
 * Run without one.
 */
off: boolean,
/**
 * Whether commands have the network; `None` leaves it to the agents and the base.
 */
network: boolean | null,
/**
 * Further paths to read.
 */
allow_read: Array<string>,
/**
 * Further paths to write.
 */
allow_write: Array<string>, };

export type SandboxKind = "bubblewrap" | "seatbelt" | "none";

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
 * It began as a copy of another chat.
 */
is_branch: boolean,
/**
 * That chat, where DSH records it.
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

export type SessionSearch = { text: string, subagents: boolean,
/**
 * Those that dshx started, as for a trial or a connection test.
 */
runs: boolean, };

export type SetUpChat = { session: string, setup: ChatSetup, };

export type SettingEdit = { "text": string } | { "json": JsonValue };

export type SettingsChanged = {
/**
 * Why it is not in force.
 */
problem: string | null, };

export type SettingsEdits = { edits: { [key in string]: SettingEdit }, };

export type SettingsView = { path: string, values: JsonValue, defaults: JsonValue, warnings: Array<string>,
/**
 * The name of the price list that dshx ships, and its prices for this user's providers.
 */
price_list: string, listed_prices: { [key in string]: Price }, };

export type ShowReport = { source: ReportSource, theme: ReportTheme, };

export type ShownLeaderboard = { board: Leaderboard,
/**
 * The root of the project that it is about.
 */
project: string | null,
/**
 * Those that have records.
 */
projects: Array<string>,
/**
 * How to read it.
 */
hint: string,
/**
 * Says that the data are too thin, if they are.
 */
caution: string | null, };

export type ShownReport = { html: string, masked: number, is_trial: boolean, };

export type Span = {
/**
 * What it shows.
 */
kind: SpanKind,
/**
 * Milliseconds from the start of the run.
 */
start_ms: number,
/**
 * `None` while it runs, or if it never ended.
 */
end_ms: number | null,
/**
 * The tool's name.
 */
name: string,
/**
 * The tool's arguments.
 */
arguments: string,
/**
 * The tool's result, the model's text or the reason for the retry.
 */
result: string,
/**
 * The tool or its command failed.
 */
failed: boolean,
/**
 * The subagent's session id, if it was a subagent's work.
 */
subagent: string | null, };

export type SpanKind = "model" | "tool" | "retry";

export type SpanView = {
/**
 * The argument that says most about it.
 */
gist: string,
/**
 * `None` until it ends.
 */
time: string | null, };

export type Standing = "pending" | "lost" | "unfinished" | "completed";

export type StartMining = { form: MiningForm,
/**
 * What the user said to the project's commands, once asked.
 */
answer: CommandsAnswer | null,
/**
 * The user does without a sandbox this time.
 */
is_unconfined: boolean, };

export type StartRefusal = { "kind": "no_sandbox", reason: string, } | { "kind": "offline_unconfined" } | { "kind": "nothing_to_allow", path: string, } | { "kind": "check_cannot_run",
/**
 * The end of its output.
 */
reason: string,
/**
 * What the sandbox kept from it.
 */
blame: string | null, };

export type StartTrial = { form: TrialForm,
/**
 * What the user said to the project's commands, once asked.
 */
answer: CommandsAnswer | null, waivers: Array<Waiver>, };

export type State = "running" | "finished" | "cancelled" | "interrupted" | "invalid" | "cost_limit" | "adopted" | "discarded";

export type StopTurn = { turn: TurnRef,
/**
 * One candidate, or else all.
 */
label: string | null, };

export type Subscription = {
/**
 * Text for the system prompt.
 */
prompt: string | null, events: boolean,
/**
 * The tools whose calls it may deny.
 */
pre_execute: Array<string>, pre_step: boolean, turn_stopping: boolean, take_over: boolean,
/**
 * Our own tools that this session is not offered.
 */
hidden_tools: Array<string>, };

export type TakeUpTurn = { turn: TurnRef, work: FurtherWork, waivers: Array<Waiver>, };

export type TaskSource = { "kind": "prompt", prompt: string,
/**
 * A revision; empty for the working files.
 */
base: string, } | { "kind": "suite",
/**
 * From the project's folder.
 */
file: string, } | { "kind": "trial", id: string, };

export type TestCounts = {
/**
 * Tests that passed.
 */
passed: number,
/**
 * Tests that failed or broke.
 */
failed: number,
/**
 * Tests that were left out.
 */
skipped: number, };

export type TimeLimit = string;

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

export type ToolInfo = { name: string, description: string, };

export type ToolOutput = { text: string, value: JsonValue, meta: JsonValue, };

export type TrialArm = { label: string, agent: string,
/**
 * The files that were kept from it.
 */
without: Array<string>, checked: number, passes: number, rate: number | null, ci95: [number, number] | null, cost_per_pass_usd: number | null, wall_ms_per_pass: number | null, spent_usd: number | null, };

export type TrialChanged = null;

export type TrialCheck = { tests: TestCounts | null, exit_code: number | null,
/**
 * The first of them.
 */
failing: Array<string>, };

export type TrialForm = { folder: string,
/**
 * The `PROVIDER/MODEL[@EFFORT]` of presets and plugins.
 */
model: string,
/**
 * Each a SPEC, such as `preset:standard`.
 */
arms: Array<string>,
/**
 * Globs of files. Each arm then runs both with and without them.
 */
without: Array<string>, tasks: TaskSource,
/**
 * In place of the project's. An empty one means none.
 */
check: string | null, setup: string | null, protect: Array<string> | null, timeout: string, repeats: string, jobs: string, max_cost: string, stop_early: boolean, };

export type TrialLaunch = { "kind": "start", "asked": StartTrial } | { "kind": "resume", "asked": ResumeTrial };

export type TrialProgress = { stage: TrialStage,
/**
 * `None` until the arms are ready and the source is frozen, and if a new trial was refused.
 */
trial: TrialView | null,
/**
 * Why it did not start, or broke off.
 */
error: string | null,
/**
 * In place of `error`.
 */
refusal: StartRefusal | null, launch: TrialLaunch, left_ms: number | null, };

export type TrialRunFacts = { check: TrialCheck, own_check: TrialCheck | null, confinement: Confinement | null, warnings: Array<string>, failure: string | null,
/**
 * Its session, if DSH has it.
 */
session: string | null, };

export type TrialRunRef = { id: string, block: number, arm: number, };

export type TrialRunState = { "kind": "waiting" } | { "kind": "working", phase: Phase, tool_calls: number,
/**
 * Its latest tool call.
 */
activity: string, } | { "kind": "saved", standing: Standing, is_stopped: boolean, verdict: CheckVerdict, wall_ms: number | null,
/**
 * `None` in a large grid.
 */
facts: TrialRunFacts | null, };

export type TrialStage = "preparing" | "checking_base" | "running" | "stopping" | "ended";

export type TrialView = { id: string, title: string, state: State,
/**
 * The report's answer, once it has ended.
 */
headline: string | null, stopped_early: boolean, arms: Array<TrialArm>,
/**
 * Its rows are the tasks, and not the repeats of its one task.
 */
is_by_task: boolean,
/**
 * Its runs come with their facts.
 */
is_detailed: boolean, rows: Array<GridRow>,
/**
 * Its runs, but for those that stopping early spared.
 */
planned: number,
/**
 * The runs that are data, good or bad.
 */
made: number,
/**
 * Those in which the agent could not work. One that was stopped is not among them.
 */
lost: number, spent_usd: number | null, max_cost_usd: number | null, warnings: Array<string>, can_resume: boolean, can_add_arm: boolean, };

export type TriedCommit = { commit: string, subject: string,
/**
 * Why it is no task, or what showed that.
 */
why: string | null, };

export type TurnRef = { session: string, message: string, };

export type TurnView = {
/**
 * The name by which it can be adopted, such as `a@2`.
 */
name: string,
/**
 * That name, with a mark on the turn that is the candidate's result.
 */
heading: string,
/**
 * From 1.
 */
number: number,
/**
 * Its agent, or that the user edited by hand. Empty where the agent is hidden.
 */
who: string,
/**
 * What was asked; empty for edits by hand.
 */
prompt: string,
/**
 * How it ended, or what its check showed.
 */
result: string,
/**
 * What this turn alone took.
 */
figures: Figures,
/**
 * Its work is the candidate's result.
 */
is_standing: boolean, };

export type Unread = "media" | "secret" | "binary" | "too-large" | "no-answer" | "masked";

export type UnreadFile = {
/**
 * Its path in the workspace.
 */
path: string,
/**
 * Why not.
 */
why: Unread, };

export type Waiver = "sandbox" | "runnable_check";
