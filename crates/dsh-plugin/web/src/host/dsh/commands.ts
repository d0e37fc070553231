// Runs a child's commands in dshx's sandbox. Every shell, terminal and program of an agent asks
// `sandbox.confine` for its command line, so ours takes the place of DSH's there. Sandboxes are
// not nested, which Seatbelt would refuse.
import { randomUUID } from 'node:crypto'
import { service } from './adapter'
import type { Agent, Context, Dispose, Services } from './api'

type Sandbox = Services['sandbox']

const PROOF_VARIABLE = 'DSHX_CONFINED'
const PROOF = randomUUID()

export interface Launcher {
  /** The words to put before a command. */
  words(): Promise<string[]>
  /** If not, the words only set variables, and go inside DSH's sandbox. */
  confines: boolean
}

interface Diversion {
  /** By session. */
  launchers: Map<string, Launcher>
  end: Dispose
}

/** By DSH's sandbox service, which is left as it is while no child runs. */
const diversions = new Map<Sandbox, Diversion>()

function divert(sandbox: Sandbox): Diversion {
  const launchers = new Map<string, Launcher>()
  const own = Object.getOwnPropertyDescriptor(sandbox, 'confine')
  const { confine } = sandbox
  function diverted(this: Sandbox, ...args: Parameters<Sandbox['confine']>) {
    const [command, policy, ...rest] = args
    const launcher = launchers.get(policy?.sessionId ?? '')
    if (!launcher) return confine.apply(this, args)
    return launcher.words().then(async (words) => {
      const argv = [...words, '/usr/bin/env', `${PROOF_VARIABLE}=${PROOF}`, ...command]
      const theirs = await confine.call(this, argv, policy, ...rest)
      return launcher.confines ? { ...theirs, argv } : theirs
    })
  }
  Object.defineProperty(sandbox, 'confine', { value: diverted, configurable: true, writable: true })
  const end = () => {
    diversions.delete(sandbox)
    // Another plugin may have wrapped ours since. Ours then stays, and passes everything on.
    if (sandbox.confine !== diverted) return
    if (own) Object.defineProperty(sandbox, 'confine', own)
    else Reflect.deleteProperty(sandbox, 'confine')
  }
  const diversion = { launchers, end }
  diversions.set(sandbox, diversion)
  return diversion
}

/** Puts `launcher` before each command of the session, for as long as its agent lives. */
export function launchThrough(scope: Context, session: string, launcher: Launcher): void {
  const proxy = service(scope, 'sandbox')
  const sandbox: Sandbox = Reflect.get(proxy, Symbol.for('cordis.original')) ?? proxy
  const { launchers, end } = diversions.get(sandbox) ?? divert(sandbox)
  launchers.set(session, launcher)
  scope.effect(() => () => {
    launchers.delete(session)
    if (launchers.size === 0) end()
  })
}

/** Runs one command as the agent's shell would, and throws unless it ran in our sandbox. */
export async function proveLauncher({ ctx, session }: Agent, folder: string): Promise<void> {
  const shell = service(ctx, 'shell')
  const sandboxPolicy = service(ctx, 'sandboxPolicy').resolve({ session })
  const command = `test "$${PROOF_VARIABLE}" = ${PROOF}`
  const running = await shell.execute(shell.resolve({ command, workdir: folder, sandboxPolicy }))
  const { exitCode } = await running.result()
  if (exitCode !== 0) throw new Error("this DSH's shell does not run commands in dshx's sandbox")
}
