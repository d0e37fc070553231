import type { Feature } from '../frame'
import basics from './basics'

export const features: Feature[] = [basics]
