// The browser's storage, which may be full or forbidden. The page then works on, and only forgets.

const prefix = "grid.";

/** Shared by all tabs, or one tab's own. */
type Area = "localStorage" | "sessionStorage";

export function load<T>(key: string, otherwise: T, area: Area = "localStorage"): T {
  try {
    const stored = window[area].getItem(prefix + key);
    return stored === null ? otherwise : (JSON.parse(stored) as T);
  } catch {
    return otherwise;
  }
}

/** Undefined removes the key. */
export function store(key: string, value: unknown, area: Area = "localStorage"): void {
  try {
    if (value === undefined) window[area].removeItem(prefix + key);
    else window[area].setItem(prefix + key, JSON.stringify(value));
  } catch (error) {
    console.warn(`${key} will not survive a reload`, error);
  }
}
