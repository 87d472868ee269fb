import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import type { PromiseFsClient } from "isomorphic-git";
import { onceEach } from "../../text/once.js";

/**
 * The file system that isomorphic-git gets. It cannot write. Its reads are synchronous, because isomorphic-git makes
 * three for every object, and a trip through Node's thread pool costs more than each. It also looks at the same few
 * folders for every object, so their answers are kept.
 */
export function readOnlyFs(): PromiseFsClient {
  const refuse = async () => {
    throw new Error("isomorphic-git may only read");
  };
  const [namesIn, statOf] = [onceEach((path) => readdirSync(path)), onceEach((path) => statSync(path))];
  return {
    promises: {
      readFile: async (...args: Parameters<typeof readFileSync>) => readFileSync(...args),
      readdir: async (path: string) => [...namesIn(path)],
      readlink: async (path: string) => readlinkSync(path),
      stat: async (path: string) => statOf(path),
      lstat: async (path: string) => lstatSync(path),
      writeFile: refuse,
      unlink: refuse,
      mkdir: refuse,
      rmdir: refuse,
      symlink: refuse,
    },
  };
}
