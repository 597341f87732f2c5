import type { Ask, Fields, Result } from "../api/asks";
import { ask, problemOf, type Scope } from "../api/client";
import { idFor } from "./command-id";
import { complain, notify } from "./notices";

const attempts = 4;
const pauseMs = 700;

/** A second click on what is still under way must not do it twice. */
const underWay = new Set<string>();

async function insist<A extends Ask>(name: A, fields: Fields<A>, scope: Scope, request: string) {
  const { id, release } = await idFor(request, (fields as { ref?: string }).ref);
  for (let attempt = 1; ; ++attempt) {
    try {
      const reply = await ask(name, fields, { ...scope, id });
      release();
      return reply;
    } catch (error) {
      const isRefused = problemOf(error).code !== "unreachable";
      if (isRefused) release();
      if (isRefused || attempt === attempts) throw error;
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
  }
}

/** Sends a command, and shows its warnings or why it failed. Gives null unless it was done. */
export async function command<A extends Ask>(
  name: A,
  fields: Fields<A>,
  scope: Scope = {},
  onFailure: (error: unknown) => void = complain,
): Promise<Result<A> | null> {
  const request = JSON.stringify([name, fields, scope]);
  if (underWay.has(request)) return null;
  underWay.add(request);
  try {
    const { result, warnings = [] } = await insist(name, fields, scope, request);
    for (const message of warnings) notify({ message });
    return result;
  } catch (error) {
    onFailure(error);
    return null;
  } finally {
    underWay.delete(request);
  }
}
