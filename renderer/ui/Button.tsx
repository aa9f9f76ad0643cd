import { Check, Copy, type LucideIcon } from 'lucide-react'
import { type ComponentProps, useEffect, useState } from 'react'

interface ButtonProps extends Omit<ComponentProps<'button'>, 'className'> {
  readonly icon?: LucideIcon
  readonly variant?: 'plain' | 'primary' | 'quiet' | 'danger'
}

export function Button({ icon: Icon, variant = 'plain', children, ...rest }: ButtonProps) {
  return (
    <button type="button" className={`button ${variant}`} {...rest}>
      {Icon && <Icon size={13} />}
      {children}
    </button>
  )
}

export function IconButton({ icon: Icon, label, onClick }: { icon: LucideIcon; label: string; onClick: () => void }) {
  return (
    <button type="button" className="button quiet icon-only" aria-label={label} title={label} onClick={onClick}>
      <Icon size={14} />
    </button>
  )
}

const OUTCOME_SHOWN_MS = 1500

/** `text` gives undefined when there turns out to be nothing to copy. */
export function CopyButton({ label, text }: { label: string; text: () => string | Promise<string | undefined> }) {
  const [outcome, setOutcome] = useState<'Copied' | 'Could not copy' | null>(null)
  useEffect(() => {
    if (!outcome) return undefined
    const timer = setTimeout(() => setOutcome(null), OUTCOME_SHOWN_MS)
    return () => clearTimeout(timer)
  }, [outcome])

  async function copy() {
    const value = await text()
    if (value === undefined) return
    await navigator.clipboard.writeText(value).then(
      () => setOutcome('Copied'),
      () => setOutcome('Could not copy'),
    )
  }

  return (
    <Button icon={outcome === 'Copied' ? Check : Copy} onClick={copy} aria-live="polite">
      {outcome ?? label}
    </Button>
  )
}
