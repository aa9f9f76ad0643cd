# What .ci/run cannot check on Linux: Metal, the Electron that ships, and the disk image.
name: Apple Silicon

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  mac:
    name: ${{ matrix.check }}
    # Apple Silicon. The virtual GPU of macos-14 can misread weights that are mapped from a file.
    runs-on: macos-15
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        check: [tests, command, window, package]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci --ignore-scripts

      # Reproductions are tested in each language. Swift comes with the runner's Xcode.
      - if: matrix.check == 'tests'
        uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"

      - name: Check that the model runs on Metal, the sandbox holds and every toolchain is found
        if: matrix.check == 'tests'
        shell: bash
        run: |
          npm run -s crosscheck -- doctor --model starter | tee "$RUNNER_TEMP/doctor.txt"
          grep -E '^Back end: +metal$' "$RUNNER_TEMP/doctor.txt"
          grep -E '^Sandbox: +It passed its self-test' "$RUNNER_TEMP/doctor.txt"
          grep '^Toolchains:' "$RUNNER_TEMP/doctor.txt" | grep -v 'not found'
      - if: matrix.check == 'tests'
        run: npm test && npm run test:integration

      - name: Try the installed command's child processes, sandbox, proof, hook and MCP server
        if: matrix.check == 'command'
        run: npm run check:command

      - if: matrix.check == 'window'
        run: npx install-electron && npm run test:e2e
      - if: matrix.check == 'window' && !cancelled()
        uses: actions/upload-artifact@v5
        with:
          name: screenshots
          path: test-results/*/*.png

      - if: matrix.check == 'package'
        run: npm run package
        env:
          # Otherwise a pull request's build is not signed, even ad hoc. No certificate is within reach of this job.
          CSC_FOR_PULL_REQUEST: "true"
      - name: Try the same in the disk image's app, and load the model on Metal in its command and its window
        if: matrix.check == 'package'
        shell: bash
        run: |
          hdiutil attach dist/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/image"
          CROSSCHECK_TEST_APP="$RUNNER_TEMP/image/Crosscheck.app" npx playwright test test/e2e/packed.spec.ts
      - if: matrix.check == 'package'
        uses: actions/upload-artifact@v5
        with:
          name: disk-image
          path: dist/*.dmg
          if-no-files-found: error
