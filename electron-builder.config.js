const hasCertificate = Boolean(process.env.CSC_LINK || process.env.CSC_NAME)

/** @param {string} name @param {string[]} types */
const viewerOf = (name, ...types) => ({
  CFBundleTypeName: name,
  CFBundleTypeRole: 'Viewer',
  // Offered under Open With and on the Dock, but never a type's default app.
  LSHandlerRank: 'Alternate',
  LSItemContentTypes: types,
})

/** @satisfies {import('electron-builder').Configuration} */
export default {
  appId: 'app.crosscheck.desktop',
  publish: null,
  // Every native module comes prebuilt for Node-API.
  npmRebuild: false,
  files: [
    'out/{main,preload,renderer}/**',
    '!out/*/licences.json',
    // Sources, which only a build would read.
    '!node_modules/@ast-grep/lang-*/src/**',
    '!node_modules/node-llama-cpp/llama/gitRelease.bundle',
    // These carry every platform's build. Under `mac`, a list of exclusions alone would bring in the whole project.
    '!node_modules/@ast-grep/lang-*/prebuilds/!(prebuild-macOS-ARM64)/**',
    '!node_modules/fs-native-extensions/prebuilds/!(darwin-arm64)/**',
    '!node_modules/@anthropic-ai/sandbox-runtime/vendor/{seccomp,srt-win}/**',
    '!node_modules/**/*.bare',
  ],
  asar: { smartUnpack: false },
  asarUnpack: [
    // Child processes, the sandbox and the system's loader all read packages, and none can read the archive.
    'node_modules/**',
    // The child processes with their chunks, and the notices, which another app opens.
    'out/main/!(main.cjs)',
  ],
  extraResources: [{ from: 'node_modules/electron/dist', to: 'licences', filter: ['LICENSE*'] }],
  electronFuses: {
    runAsNode: false,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    grantFileProtocolExtraPrivileges: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
  },
  mac: {
    // A certificate that cannot be found would otherwise be only a warning.
    forceCodeSigning: true,
    target: { target: 'dmg', arch: 'arm64' },
    category: 'public.app-category.developer-tools',
    minimumSystemVersion: '14.0',
    darkModeSupport: true,
    // "-" signs ad hoc. With a certificate, the app is also notarised if Apple's credentials are in the environment.
    identity: hasCertificate ? undefined : '-',
    // The hardened runtime loads only libraries of the app's own team, and an ad hoc signature has no team.
    hardenedRuntime: hasCertificate,
    entitlements: 'build/entitlements.plist',
    entitlementsInherit: 'build/entitlements.plist',
    notarize: hasCertificate,
    extendInfo: {
      CFBundleDocumentTypes: [viewerOf('Folder', 'public.folder'), viewerOf('File', 'public.text', 'public.data')],
    },
  },
}
