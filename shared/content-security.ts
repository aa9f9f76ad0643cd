/** What the page may load and run, whichever host serves it. */
export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // CodeMirror writes its own style element.
  "style-src 'self' 'unsafe-inline'",
  // CodeMirror's styles hold a few inline images.
  'img-src data:',
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')
