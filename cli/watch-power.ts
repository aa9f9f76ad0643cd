import { execFile } from 'node:child_process'
import { promisify } from 'node:util'

/** `pmset -g batt` begins "Now drawing from 'AC Power'", or 'Battery Power', or 'UPS Power'. */
export const drawsFromBattery = (report: string): boolean => /drawing from '(?:Battery|UPS) Power'/.test(report)

/** False where it cannot be told, which is anywhere but on a Mac. */
export async function isOnBattery(): Promise<boolean> {
  if (process.platform !== 'darwin') return false
  const report = await promisify(execFile)('/usr/bin/pmset', ['-g', 'batt'], { timeout: 5000 }).catch(() => null)
  return drawsFromBattery(report?.stdout ?? '')
}
