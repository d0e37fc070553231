// The settings page. Other features add a tab with `addSettingsTab`, and fill it with these fields.
import { defineFeature, translate } from '../../frame'
import { SettingsPage } from './page'
import { PricesTab } from './prices'
import { addSettingsTab } from './registry'
import css from './style.css'
import { ComparisonTab, ProgramsTab } from './tabs'
import { text } from './text'

export { useSetting, useSettings } from './draft'
export {
  SettingAdder,
  SettingGroup,
  SettingList,
  SettingRoute,
  SettingRow,
  SettingSelect,
  SettingSwitch,
  SettingText,
} from './fields'
export { addSettingsTab }

export default defineFeature({
  name: 'settings',
  css,
  setup(ui) {
    const t = translate(text)
    addSettingsTab({ id: 'compare', order: 10, label: () => t('comparison'), Content: ComparisonTab })
    addSettingsTab({ id: 'prices', order: 80, label: () => t('prices'), Content: PricesTab })
    addSettingsTab({ id: 'programs', order: 90, label: () => t('programs'), Content: ProgramsTab })
    ui.slot('settings.section', { id: 'dshx', order: 60, label: () => 'dshx' }, SettingsPage)
  },
})
