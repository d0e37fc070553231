import type { Feature } from '../frame'
import basics from './basics'
import settings from './settings'

export const features: Feature[] = [basics, settings]
