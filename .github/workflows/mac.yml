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
        check: [tests, window, package]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci --ignore-scripts

      - name: Check that the model runs on Metal
        if: matrix.check == 'tests'
        shell: bash
        run: |
          npm run -s crosscheck -- doctor --model starter | tee "$RUNNER_TEMP/doctor.txt"
          grep -E '^Back end: +metal$' "$RUNNER_TEMP/doctor.txt"
      - if: matrix.check == 'tests'
        run: npm test && npm run test:integration
      - if: matrix.check == 'tests'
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
      - name: Check that the app in the disk image runs the model on Metal
        if: matrix.check == 'package'
        shell: bash
        run: |
          hdiutil attach dist/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/image"
          cd "$RUNNER_TEMP"
          image/Crosscheck.app/Contents/MacOS/Crosscheck --command -- doctor --model starter | tee doctor.txt
          grep -E '^Back end: +metal$' doctor.txt
      - if: matrix.check == 'package'
        uses: actions/upload-artifact@v5
        with:
          name: disk-image
          path: dist/*.dmg
          if-no-files-found: error
