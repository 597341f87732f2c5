import type { Ask, Fields, Result } from "../api/asks";
import { ask, problemOf, type Scope } from "../api/client";
import { complain, notify } from "./notices";

const attempts = 4;
const pauseMs = 700;

/** A second click on what is still under way must not do it twice. */
const underWay = new Set<string>();

/** A reply can be lost after the command took effect. Under one id, asking again adds nothing. */
async function insist<A extends Ask>(name: A, fields: Fields<A>, scope: Scope) {
  const id = crypto.randomUUID().replaceAll("-", "");
  for (let attempt = 1; ; ++attempt) {
    try {
      return await ask(name, fields, { ...scope, id });
    } catch (error) {
      if (attempt === attempts || problemOf(error).code !== "unreachable") throw error;
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
  }
}

/** Sends a command, and shows its warnings or why it failed. Gives null unless it was done. */
export async function command<A extends Ask>(
  name: A,
  fields: Fields<A>,
  scope: Scope = {},
): Promise<Result<A> | null> {
  const key = JSON.stringify([name, fields, scope]);
  if (underWay.has(key)) return null;
  underWay.add(key);
  try {
    const { result, warnings = [] } = await insist(name, fields, scope);
    for (const message of warnings) notify({ message });
    return result;
  } catch (error) {
    complain(error);
    return null;
  } finally {
    underWay.delete(key);
  }
}
