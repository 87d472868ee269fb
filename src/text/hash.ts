import { createHash } from "node:crypto";

export function shortHash(text: string | Uint8Array, digits = 12): string {
  return createHash("sha256").update(text).digest("hex").slice(0, digits);
}
