import { useMemo } from "preact/hooks";

import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { type Answer, useQuery } from "../state/query";
import { at } from "../state/route";
import { type FileDiff, parseDiff } from "./diff";

export type Scope = "all" | "since-review";

/** Asks for nothing while `scope` is null. */
export function useDiff(card: Card, scope: Scope | null): Answer<FileDiff[]> {
  const fields = scope && { ...refTo(card.id), since_review: scope === "since-review" };
  const { data, problem } = useQuery("diff", fields, { at: at.value, version: card });
  const files = useMemo(() => data && parseDiff(data.text), [data?.text]);
  return { data: files, problem };
}
