import { foldRecordLines } from "../../model/shared/fold-record.js";

/** For each session in a fold record, its keys with a space before and after each. */
export function foldedKeysIn(text: string | undefined): Record<string, string> {
  const keys: Record<string, string> = {};
  for (const [session, ids] of foldRecordLines(text)) keys[session] = `${keys[session] ?? ""} ${ids} `;
  return keys;
}
