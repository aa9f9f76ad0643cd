import { basename } from 'node:path'

/** Such a file has no other use, so it is a finding even if nothing in it is recognised. */
const FOR_SECRETS =
  /^\.(env|dev\.vars)([._-](?!.*(example|sample|template|dist|defaults)$).+)?$|\.(env|p8|p12|pfx|jks|keystore|tfstate)$|^(id_(rsa|dsa|ecdsa|ed25519)|\.(netrc|pgpass|git-credentials)|credentials|(credentials|secrets?)\.(json|ya?ml|toml))$/i
/** Often harmless: settings, a certificate, a public key. */
const AT_TIMES = /^\.(envrc|flaskenv|npmrc|pypirc)$|\.(pem|key)$/i

export const isForSecrets = (path: string): boolean => FOR_SECRETS.test(basename(path))
export const mayHoldSecrets = (path: string): boolean => isForSecrets(path) || AT_TIMES.test(basename(path))
/** Their lines are logins, and not settings with names. */
export const isLoginList = (path: string): boolean => /^\.(netrc|pgpass|git-credentials)$/i.test(basename(path))
/** Android's `debug.keystore` has a published password, and is committed on purpose. */
export const isKeyStore = (path: string): boolean => /(?<!debug)\.(p12|pfx|jks|keystore)$/i.test(path)
