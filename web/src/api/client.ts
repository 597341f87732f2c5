import type { Ask, Fields, Result } from "./asks";
import type { Board, Problem } from "./replies";
import { token } from "./token";

export class ApiError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

const unreachable: Problem = {
  code: "unreachable",
  message: "Grid's daemon does not answer",
  hint: "start it with `gridctl board`",
};

export function problemOf(error: unknown): Problem {
  if (error instanceof ApiError) return error.problem;
  return { code: "page_failed", message: String(error), hint: "reload the page" };
}

async function refusalIn(response: Response): Promise<Problem> {
  const reply = (await response.json().catch(() => ({}))) as { error?: Problem };
  const message = `the daemon replied with status ${response.status}`;
  return reply.error ?? { code: "bad_reply", message, hint: "" };
}

export type Query = Record<string, string | number | null | undefined>;

/** Fetches with the token. Anything but success throws an ApiError. */
export async function request(path: string, query: Query = {}, init: RequestInit = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  const search = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
  const headers = { ...init.headers, Authorization: `Bearer ${token.peek() ?? ""}` };
  const address = `/api/${path}${given.length > 0 ? "?" : ""}${search.toString()}`;
  const response = await fetch(address, { ...init, headers }).catch(() => {
    throw new ApiError(unreachable);
  });
  if (response.status === 401) token.value = null;
  if (!response.ok) throw new ApiError(await refusalIn(response));
  return response;
}

/** The present one, or that after the event `at`. */
export async function fetchBoard(at?: number): Promise<Board> {
  return (await (await request("board", { at })).json()) as Board;
}

export interface Scope {
  project?: string;
  /** Answer as things stood after this event. */
  at?: number | null;
  /** The number of the checkpoint that a command answers. It is refused at any other. */
  checkpoint?: number;
  /** Makes it safe to send a command again. */
  id?: string;
}

export async function ask<A extends Ask>(name: A, fields: Fields<A>, scope: Scope = {}) {
  const response = await request(
    name,
    { ...scope },
    {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(fields),
    },
  );
  const reply: unknown = await response.json().catch(() => {
    throw new ApiError(unreachable); // The connection broke half-way.
  });
  return reply as { result: Result<A>; warnings?: string[] };
}
