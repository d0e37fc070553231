// The members of DSH that each ability rests on. Members are tested, never versions.
import type { Ability } from '../../generated'

/**
 * `service.member`, or a member of an `agent` or its `session`. Of `a|b`, either will do.
 * An ability without members rests on listeners alone, and is lost when one of them throws.
 */
export const NEEDS: Record<Ability, string[]> = {
  sessions: ['agents.get', 'agents.list'],
  history: ['session.snapshotEvents|sessionQuery.readSession'],
  events: [],
  tools: ['tools.register', 'tools.guard'],
  tool_hiding: ['tools.restrict'],
  tool_list: ['tools.schemas|tools.getAll'],
  commands: ['commands.register'],
  prompt: ['systemPrompt.section'],
  tool_hooks: [],
  step_hooks: ['agent.steer'],
  take_over: [],
  routes: ['llm.listProviders', 'llm.listModels'],
  children: [
    'agents.create',
    'agents.resume',
    'agent.followup',
    'agent.whenIdle',
    'agent.cancel',
    'session.append',
    'sandboxPolicy.resolve',
    'systemPrompt.section',
    'tools.guard',
    'tools.register',
    'workingDirectory.get',
    'workingDirectory.set',
  ],
  sandbox: ['sandbox.confine', 'shell.resolve', 'shell.execute'],
  pages: ['connection.fetch.register'],
  pushes: ['connection.admit', 'webServer.registerUpgrade'],
}

/** Services that whole profiles lack, such as those without a page. Their absence is no loss. */
const NOT_IN_EVERY_PROFILE = ['commands', 'connection', 'webServer']

type Owners = (name: string) => unknown

function isPresent(path: string, owners: Owners): boolean {
  const [name = '', ...members] = path.split('.')
  try {
    const owner = owners(name)
    if (owner === undefined) return NOT_IN_EVERY_PROFILE.includes(name)
    const member = members.reduce<unknown>((object, key) => Reflect.get(Object(object), key), owner)
    return typeof member === 'function'
  } catch {
    return false
  }
}

/** Whether it can be tested only once there is an agent. */
export const isOfAgent = (need: string) => /^(agent|session)\./.test(need)

/** The needs, out of those that `select` picks, which are not met. */
export function unmet(select: (need: string) => boolean, owners: Owners): [Ability, string][] {
  return Object.entries(NEEDS).flatMap(([ability, needs]) =>
    needs
      .filter((need) => select(need) && !need.split('|').some((path) => isPresent(path, owners)))
      .map((need): [Ability, string] => [ability as Ability, need.replace('|', ' or ')]),
  )
}
