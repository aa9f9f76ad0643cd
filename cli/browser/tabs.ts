import type { BrowserPushes } from '../../shared/browser'

type Tab = (name: keyof BrowserPushes, payload: unknown) => void

/** The tabs that are open on the page. */
export class Tabs {
  readonly #open = new Set<Tab>()
  readonly #held: Parameters<Tab>[] = []
  #question: string | null = null

  join(tab: Tab): () => void {
    this.#open.add(tab)
    tab('question', this.#question)
    for (const push of this.#held.splice(0)) tab(...push)
    return () => this.#open.delete(tab)
  }

  send<Name extends keyof BrowserPushes>(name: Name, payload: BrowserPushes[Name]): void {
    for (const tab of this.#open) tab(name, payload)
  }

  /** With no tab open, it waits for the next. */
  present<Name extends keyof BrowserPushes>(name: Name, payload: BrowserPushes[Name]): void {
    if (this.#open.size > 0) this.send(name, payload)
    else this.#held.push([name, payload])
  }

  showQuestion(question: string | null): void {
    this.#question = question
    this.send('question', question)
  }
}
