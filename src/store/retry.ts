import { renameSync, rmSync } from "node:fs";
import { systemCode } from "../errors.js";

// Windows refuses to replace or delete a file while another program, such as a reader or a virus scanner, has it open.

const IN_USE = ["EPERM", "EACCES", "EBUSY"];
/** About two seconds in all. */
const PAUSES_MS = [5, 10, 20, 40, 80, 160, 320, 640, 640];

/** Makes a change to a file, and tries again for a while if the file may be in use. */
export function retryWhileInUse<T>(change: () => T): T {
  for (const pause of PAUSES_MS) {
    try {
      return change();
    } catch (error) {
      if (!IN_USE.includes(systemCode(error) ?? "")) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  return change();
}

export function renamePath(from: string, to: string): void {
  retryWhileInUse(() => renameSync(from, to));
}

/** A file that is not there is no error. */
export function deleteFile(path: string): void {
  retryWhileInUse(() => rmSync(path, { force: true }));
}
