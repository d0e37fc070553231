import type { Feature } from '../frame'
import advisor from './advisor'
import basics from './basics'
import chat from './chat'
import consult from './consult'
import panel from './panel'
import settings from './settings'

export const features: Feature[] = [basics, settings, chat, panel, consult, advisor]
