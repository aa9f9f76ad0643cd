import { useEffect, useState } from 'react'
import { elapsedMs, type ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { Facts } from '../ui/Facts'
import { sparklinePoints, speedOf } from './speed'
import { secondsLeft } from './time-left'
import { describeDuration, describeEstimate } from './wording'

const WIDTH = 96
const HEIGHT = 15
const SECONDS_DRAWN = 48

function Elapsed({ review }: { review: ReviewState }) {
  const { startedAt, updatedAt, ending } = review
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    if (ending) return undefined
    const timer = setInterval(() => setNow(Date.now()), 1000)
    return () => clearInterval(timer)
  }, [ending])
  return describeDuration(startedAt && elapsedMs(review, Math.max(now, updatedAt)))
}

export function Throughput({ review }: { review: ReviewState }) {
  const speed = speedOf(review)
  const tokens = review.tokensBySecond.reduce((sum, amount) => sum + amount, 0)
  // The last second is still being counted.
  const seconds = review.tokensBySecond.slice(-SECONDS_DRAWN - 1, -1)
  const left = secondsLeft(review)
  const points = sparklinePoints(seconds, WIDTH, HEIGHT)
  return (
    <section className="speed" aria-label="Throughput">
      <div className="throughput">
        <p className="headline" title={review.ending ? 'Average writing speed' : 'Writing speed'}>
          {speed ? speed.toFixed(speed < 10 ? 1 : 0) : '–'} <span className="label">tok/s</span>
        </p>
        {seconds.length > 1 && (
          <svg
            className="sparkline"
            viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
            height={HEIGHT}
            preserveAspectRatio="none"
            role="img"
            aria-label="Tokens in each recent second"
          >
            <polygon points={`0,${HEIGHT} ${points} ${WIDTH},${HEIGHT}`} />
            <polyline points={points} />
          </svg>
        )}
      </div>
      <Facts
        facts={[
          count(tokens, 'token'),
          <Elapsed key="elapsed" review={review} />,
          left !== null && (
            <span key="left" title="Estimated for this pass, from its calls and findings so far">
              {describeEstimate(left)} left
            </span>
          ),
        ]}
      />
    </section>
  )
}
