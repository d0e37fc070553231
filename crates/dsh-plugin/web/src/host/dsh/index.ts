// The adapter. All that the shim touches of DSH is in this folder, and the rest imports only this file.
export { Dsh } from './adapter'
export type { Context } from './api'
export { Children } from './children'
export { loadedVariables } from './dotenv'
export { installHooks } from './hooks'
export { Offered } from './offer'
export { listRoutes } from './routes'
export {
  type About,
  describeSession,
  messageIdsOf,
  onClosed,
  onOpened,
  onRow,
  rowsOf,
  steer,
  toolsOf,
} from './sessions'
export { dshVersion, isTooOld, isUntested } from './version'
export { type Endpoint, serveEndpoints, serveSocket } from './web'
