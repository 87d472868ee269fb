import type { JsonObject } from "./profiles/profile.js";

/** Anything but a set of keys counts as an empty one. */
export function keysOf(value: unknown): JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as JsonObject) : {};
}

export function valueAt(value: unknown, path: readonly string[]): unknown {
  return path.reduce((parent, key) => keysOf(parent)[key], value);
}

/** Every string in a value, down to so many levels. */
export function textsIn(value: unknown, depth = Number.POSITIVE_INFINITY): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null || depth === 0) return [];
  return Object.values(value).flatMap((inner) => textsIn(inner, depth - 1));
}
