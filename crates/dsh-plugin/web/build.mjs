// Builds the two committed files of ../bundle/lib. With --check, fails if they are stale.
import { readFile, writeFile } from 'node:fs/promises'
import { build } from 'esbuild'

/** @type {import('esbuild').BuildOptions & { write: false }} */
const shared = { bundle: true, write: false, charset: 'utf8', absWorkingDir: import.meta.dirname }
const notice = '// Built from crates/dsh-plugin/web by `npm run build`. Do not edit.'

const results = await Promise.all([
  build({
    ...shared,
    entryPoints: ['src/host/index.ts'],
    outfile: '../bundle/lib/host.js',
    platform: 'node',
    format: 'esm',
    target: 'node22',
    banner: { js: notice },
  }),
  build({
    ...shared,
    entryPoints: ['src/client/index.tsx'],
    outfile: '../bundle/lib/client.js',
    format: 'cjs',
    target: 'es2022',
    jsx: 'automatic',
    loader: { '.css': 'text' },
    external: ['react', 'react/jsx-runtime', '@deepseek-ai/*'],
    banner: {
      js: `${notice}\nwindow.__ModuleLoader__.load({id:"dshx",factory(require){var module={exports:{}};`,
    },
    footer: { js: 'return module.exports}})' },
  }),
])

for (const { path, text } of results.flatMap((result) => result.outputFiles)) {
  if (text === (await readFile(path, 'utf8').catch(() => ''))) continue
  if (process.argv.includes('--check')) {
    console.error(`${path} is stale: run \`npm run build\` in ${import.meta.dirname}`)
    process.exitCode = 1
  } else {
    await writeFile(path, text)
  }
}
