import { hash } from "node:crypto";

export function shortHash(text: string | Uint8Array, digits = 12): string {
  return hash("sha256", text).slice(0, digits);
}

export type ObjectFormat = "sha1" | "sha256";

/** The id that git gives a file with this text. */
export function blobIdOf(text: string, format: ObjectFormat = "sha1"): string {
  return hash(format, `blob ${Buffer.byteLength(text)}\0${text}`);
}
