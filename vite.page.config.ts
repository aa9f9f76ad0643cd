import react from '@vitejs/plugin-react'
import { defineConfig } from 'vite'

// The renderer alone, for a machine without Electron. It goes where the app's build puts it.
export default defineConfig({
  root: 'renderer',
  base: './',
  plugins: [react()],
  build: {
    outDir: '../out/renderer',
    emptyOutDir: true,
    chunkSizeWarningLimit: 1500,
    license: { fileName: 'licences.json' },
  },
})
