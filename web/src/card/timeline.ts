import { refTo } from "../api/asks";
import { liveCards } from "../state/live";
import { useQuery } from "../state/query";

/** A card's whole history, up to the present wherever the page is rewound to. */
export function useTimeline(id: number | null) {
  const version = liveCards.value?.get(id ?? 0);
  return useQuery("timeline", id === null ? null : refTo(id), { version });
}
