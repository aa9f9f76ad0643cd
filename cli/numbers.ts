import { InvalidArgumentError } from '@commander-js/extra-typings'

export function wholeNumber(value: string): number {
  if (!/^-?\d+$/.test(value)) throw new InvalidArgumentError('Give a whole number.')
  return Number(value)
}

export const numberFrom =
  (least: number, most = Infinity) =>
  (value: string): number => {
    const number = Number(value)
    if (/^\d+$/.test(value) && number >= least && number <= most) return number
    throw new InvalidArgumentError(`Give a whole number, from ${least}${most < Infinity ? ` to ${most}` : ''}.`)
  }
