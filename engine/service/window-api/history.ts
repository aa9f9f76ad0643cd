import type { Handlers } from '../../../shared/api'
import { readSample } from '../sample/replay'
import type { ReviewService } from '../service'

export const historyHandlers = (service: ReviewService) =>
  ({
    reviews: (query) => service.list(query),
    review: ({ review }) => service.open(review),
    startSample: async () => service.start((await readSample()).request).id,
    stopReview: ({ review }) => service.stop(review),
    pauseReview: ({ review, paused }) => service.setPaused(review, paused),
    resumeReview: async ({ review }) => void (await service.resume(review)),
    renameReview: ({ review, name }) => service.rename(review, name),
    deleteReview: ({ review }) => service.delete(review),
  }) satisfies Partial<Handlers>
