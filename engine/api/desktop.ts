import type { Pushes } from '../../shared/api'

/** What the API needs from whatever shows the page. Every path comes from here or from a drop, never from the page. */
export interface Desktop {
  /** Null means that the user cancelled. */
  pickPath(kind: 'code' | 'model' | 'model-folder' | 'models-folder'): Promise<string | null>
  /** Null means that the user cancelled. */
  pickSavePath(suggestedName: string): Promise<string | null>
  openLink(url: string): Promise<void>
  send<Name extends keyof Pushes>(name: Name, payload: Pushes[Name]): void
}
