import { giveWay } from '../../platform/give-way'
import type { ReviewRequest } from '../../shared/request'
import type { Plan } from '../../shared/source'
import { readRequest } from '../intake/read-request'
import { chooseReviewers } from '../stages/review/roster'

export async function planReview(request: ReviewRequest, signal?: AbortSignal): Promise<Plan> {
  const input = await readRequest(request, signal)
  await giveWay()
  return { ...input, agents: chooseReviewers(input.files, request, input.project) }
}
