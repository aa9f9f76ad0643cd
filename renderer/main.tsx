import './ui/tokens.css'
import './ui/ui.css'
import './ui/panes.css'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { App } from './app/App'
import { connect } from './app/actions'
import { HostNotice } from './browser/HostNotice'
import { listenForInputs } from './compose/actions'

listenForInputs()
void connect()

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <App />
    <HostNotice />
  </StrictMode>,
)
