import type { Feature } from '../frame'
import advisor from './advisor'
import basics from './basics'
import consult from './consult'
import settings from './settings'

export const features: Feature[] = [basics, settings, consult, advisor]
import chat from './chat'

export const features: Feature[] = [basics, chat]
