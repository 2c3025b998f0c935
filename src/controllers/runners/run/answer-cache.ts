import type { Clock } from "../../../engine/clock.js";
import type { GitHubApi, RunList, RunnerList } from "../../../world/github/api.js";

interface Kept<Answer> {
  answer: Answer | null;
  untilMs: number;
}

/** The controller's HTTP cache. An autoscaler always asks about the same repositories, so one answer a call will do. */
export function cachingAnswers(api: GitHubApi, clock: Clock, lifeMs: number): GitHubApi {
  const runs: Kept<RunList> = { answer: null, untilMs: 0 };
  const runners: Kept<RunnerList> = { answer: null, untilMs: 0 };

  function recall<Answer>(kept: Kept<Answer>, ask: () => Answer | null): Answer | null {
    if (kept.answer === null || clock.nowMs >= kept.untilMs) {
      kept.answer = ask();
      kept.untilMs = clock.nowMs + lifeMs;
    }
    return kept.answer;
  }

  return {
    listRuns: (repositories) => recall(runs, () => api.listRuns(repositories)),
    listRunners: () => recall(runners, () => api.listRunners()),
  };
}
