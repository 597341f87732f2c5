// localStorage, which may be full or forbidden. The page then works on, and only forgets.

const prefix = "grid.";

export function load<T>(key: string, otherwise: T): T {
  try {
    const stored = localStorage.getItem(prefix + key);
    return stored === null ? otherwise : (JSON.parse(stored) as T);
  } catch {
    return otherwise;
  }
}

/** Undefined removes the key. */
export function store(key: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(prefix + key);
    else localStorage.setItem(prefix + key, JSON.stringify(value));
  } catch (error) {
    console.warn(`${key} will not survive a reload`, error);
  }
}
