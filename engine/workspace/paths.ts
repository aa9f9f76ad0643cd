import { posix } from 'node:path'

/**
 * The paths that a model may mean by a name: that very one, however it is spelt (`./a.py`, a diff's `b/a.py`, an
 * absolute path), or else each that ends so.
 */
export function pathsMeant(name: string, paths: readonly string[], root = '/'): string[] {
  const plain = posix.normalize(name.trim().replaceAll('\\', '/'))
  const spellings = [name, plain, posix.relative(root, posix.resolve(root, plain)), plain.replace(/^[ab]?\//, '')]
  const exact = spellings.find((spelling) => paths.includes(spelling))
  return exact ? [exact] : paths.filter((path) => path.endsWith(`/${plain}`))
}

export const isTest = ({ path }: { readonly path: string }): boolean =>
  /(^|\/)(tests?|\w*Tests|__tests__|spec)\/|(^|\/)test_[^/]*$|[._](test|spec)\.\w+$|Tests?\.\w+$/.test(path)

/** Tests, mocks and examples name a symbol far more often than the code that matters does. */
export const isIncidental = (file: { readonly path: string }): boolean =>
  isTest(file) || /(^|\/)(examples?\/|_*mocks?[_/.])/.test(file.path)
