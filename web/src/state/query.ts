import { useEffect, useRef, useState } from "preact/hooks";

import type { Ask, Fields, Result } from "../api/asks";
import { ask, problemOf, type Scope } from "../api/client";
import type { Problem } from "../api/replies";
import { outage } from "./live";

export interface Answer<T> {
  data?: T;
  problem?: Problem;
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
  const [answer, setAnswer] = useState<Answer<Result<A>>>({});
  const queue = useRef(Promise.resolve());
  const isOnline = outage.value === null;

  useEffect(() => {
    let isWanted = true;
    queue.current = queue.current.then(async () => {
      if (!isWanted) return;
      try {
        setAnswer(fields ? { data: (await ask(name, fields, scope)).result } : {});
      } catch (error) {
        const problem = problemOf(error);
        setAnswer((last) => (last.data && problem.code === "unreachable" ? last : { problem }));
      }
    });
    return () => (isWanted = false);
  }, [name, JSON.stringify([fields, scope]), version, isOnline]);

  return answer;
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
