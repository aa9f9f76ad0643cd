import { setImmediate } from 'node:timers/promises'

/** Between two long pieces of work: in the app this thread also serves the window, and Stop must get through. */
export const giveWay = (): Promise<void> => setImmediate()
