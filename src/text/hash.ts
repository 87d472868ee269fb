import { hash } from "node:crypto";

export function shortHash(text: string | Uint8Array, digits = 12): string {
  return hash("sha256", text).slice(0, digits);
}
