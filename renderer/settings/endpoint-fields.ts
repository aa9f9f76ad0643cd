import type { EndpointSettings } from '../../shared/settings'

/** The form's text. An empty field stands for the default, and an empty key for the one that is saved. */
export type EndpointFields = Readonly<Record<keyof EndpointSettings | 'key', string>>

export const fieldsOf = (settings: EndpointSettings | null): EndpointFields => ({
  url: settings?.url ?? '',
  model: settings?.model ?? '',
  key: '',
  contextSize: String(settings?.contextSize ?? ''),
  parallel: String(settings?.parallel ?? ''),
  timeoutSeconds: String(settings?.timeoutSeconds ?? ''),
})

const numberIn = (text: string): number | undefined => (text ? Number(text) : undefined)

export const settingsOf = (fields: EndpointFields): EndpointSettings => ({
  url: fields.url.trim(),
  model: fields.model.trim() || undefined,
  contextSize: numberIn(fields.contextSize),
  parallel: numberIn(fields.parallel),
  timeoutSeconds: numberIn(fields.timeoutSeconds),
})
