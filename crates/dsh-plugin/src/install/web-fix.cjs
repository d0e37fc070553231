// DSH Web 0.2.1rc2 from PyPI cannot resolve one of its own packages, and shows "Failed to load
// plugins". Loaded by NODE_OPTIONS="--require THIS_FILE", this finds it. Other builds are unaffected.
const PICKER = '@deepseek-ai/dsh-host-directory-picker'
const url = `file:///snapshot/node/node_modules/@deepseek-ai/dsh/node_modules/${PICKER}-browse/node_modules/${PICKER}/lib/index.js`

require('node:module').registerHooks?.({
  resolve(specifier, context, next) {
    try {
      return next(specifier, context)
    } catch (error) {
      if (specifier === PICKER) return { shortCircuit: true, url }
      throw error
    }
  },
})

// That build also opens the browser by running itself as if it were Node, which it is not.
const childProcess = require('node:child_process')
/** @type {Record<string, string[]>} */
const OPENERS = { darwin: ['open'], win32: ['rundll32', 'url.dll,FileProtocolHandler'] }
childProcess.spawn = new Proxy(childProcess.spawn, {
  apply(spawn, self, call) {
    const [program, args, options] = call
    const opensBrowser = program === process.execPath && /import\("file:.*snapshot.*\/open\//.test(args?.[2])
    if (!opensBrowser) return Reflect.apply(spawn, self, call)
    const [opener = 'xdg-open', ...flags] = OPENERS[process.platform] ?? []
    return spawn(opener, [...flags, args.at(-1)], options)
  },
})
require('node:module').syncBuiltinESMExports()

// The commands that agents run would inherit the option.
const others = process.env.NODE_OPTIONS?.replace(
  /--require[ =]("[^"]*web-fix\.cjs"|\S*web-fix\.cjs)/,
  '',
).trim()
if (others) process.env.NODE_OPTIONS = others
else delete process.env.NODE_OPTIONS
