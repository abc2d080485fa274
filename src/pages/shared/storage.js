/** The browser's storage. Where site data is blocked or full, values last as long as the page. */

/** @param {"localStorage" | "sessionStorage"} name even to read this of the window may throw */
function storage(name) {
  /** What the browser would not store, or remove. @type {Map<string, string | null>} */
  const memory = new Map();
  /** Says whether the browser took it. @type {(key: string, value: string | null) => boolean} */
  const change = (key, value) => {
    try {
      if (value === null) window[name].removeItem(key);
      else window[name].setItem(key, value);
      memory.delete(key);
    } catch {
      memory.set(key, value);
    }
    return !memory.has(key);
  };
  return {
    /** @type {(key: string) => string | null} */
    get: (key) => {
      try {
        return memory.has(key) ? (memory.get(key) ?? null) : window[name].getItem(key);
      } catch {
        return null;
      }
    },
    /** @type {(key: string, value: string) => boolean} */
    set: change,
    /** @type {(key: string) => void} */
    remove: (key) => void change(key, null),
  };
}

export const local = storage("localStorage");
export const session = storage("sessionStorage");
