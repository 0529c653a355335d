// The browser's storage, which may be full or switched off.

export type Area = "localStorage" | "sessionStorage";

export function read(area: Area, key: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(window[area].getItem(key) ?? "null");
    return typeof value === "object" && value !== null ? { ...value } : undefined;
  } catch {
    return undefined;
  }
}

/** Says whether it worked. `undefined` removes the key. */
export function write(area: Area, key: string, value: object | undefined): boolean {
  try {
    if (value) window[area].setItem(key, JSON.stringify(value));
    else window[area].removeItem(key);
    return true;
  } catch {
    return false;
  }
}

export function keys(area: Area): string[] {
  try {
    return Object.keys(window[area]);
  } catch {
    return [];
  }
}
