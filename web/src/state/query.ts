import { useEffect, useRef, useState } from "preact/hooks";

import type { Ask, Fields, Result } from "../api/asks";
import { ask, problemOf, type Scope } from "../api/client";
import type { Problem } from "../api/replies";
import { outage } from "./live";

export interface Answer<T> {
  data?: T;
  problem?: Problem;
  /** It answers an earlier question, and the present one is still out. */
  isStale?: boolean;
}

interface Options extends Scope {
  /** Asks again whenever this changes. */
  version?: unknown;
}

/**
 * Asks the daemon, unless `fields` is null. One request is out at a time and the latest wish
 * follows it. The last answer stays meanwhile, so nothing flickers.
 */
export function useQuery<A extends Ask>(
  name: A,
  fields: Fields<A> | null,
  { version, ...scope }: Options = {},
): Answer<Result<A>> {
  const question = JSON.stringify([name, fields, scope]);
  const [answer, setAnswer] = useState<Answer<Result<A>> & { question?: string }>({});
  const queue = useRef(Promise.resolve());
  const isOnline = outage.value === null;

  useEffect(() => {
    let isWanted = true;
    queue.current = queue.current.then(async () => {
      if (!isWanted) return;
      try {
        const data = fields ? (await ask(name, fields, scope)).result : undefined;
        setAnswer({ question, data });
      } catch (error) {
        const problem = problemOf(error);
        const isOutage = problem.code === "unreachable";
        setAnswer((last) =>
          isOutage && last.data && last.question === question ? last : { question, problem },
        );
      }
    });
    return () => (isWanted = false);
  }, [question, version, isOnline]);

  return { data: answer.data, problem: answer.problem, isStale: answer.question !== question };
}

/** The value, once it has stopped changing. */
export function useSettled<T>(value: T, ms: number): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return settled;
}
