import { join } from "node:path";
import type { Cache } from "../store/cache.js";
import { listFolder, readText, tryParseJson } from "../store/files.js";
import { pathWithin } from "../store/paths.js";
import type { Config } from "./config.js";

const CONFIG_NAME = /^(\.?memnyxrc(\.(json|ya?ml|[cm]?js|ts))?|memnyx\.config\.([cm]?js|ts))$/;

/** Whether a path, relative to the top of the work tree, may hold our config. */
export function isConfigPath(path: string): boolean {
  return path === "package.json" || CONFIG_NAME.test(path.replace(/^\.config\//, ""));
}

/** What `parseConfig` takes: of a package.json, only our key. */
export function configSources(paths: string[], read: (path: string) => string | undefined): Record<string, string> {
  const sources = paths.filter(isConfigPath).flatMap((path) => {
    const text = path === "package.json" ? packageKey(() => read(path)) : read(path);
    return text === undefined ? [] : [[path, text] as const];
  });
  return Object.fromEntries(sources);
}

/** The files of the work tree at `root` that may hold our config. */
export function configPathsIn(root: string): string[] {
  const names = listFolder(root);
  const nested = names.includes(".config") ? listFolder(join(root, ".config")).map((name) => `.config/${name}`) : [];
  return [...names, ...nested].filter(isConfigPath);
}

/** The config of the work tree at `root`. With a cache, a hook loads no parser until the config's text changes. */
export async function loadConfig(root: string, cache?: Cache): Promise<Config> {
  const files = configSources(configPathsIn(root), (path) => readText(pathWithin(root, path)));
  const key = JSON.stringify(files);
  const cached = cache?.readValue<Config>("config.json", key);
  if (cached) return cached;

  const config = await (await import("./parse.js")).parseConfig(files);
  cache?.writeValue("config.json", config, key);
  return config;
}

function packageKey(read: () => string | undefined): string | undefined {
  try {
    const { memnyx } = tryParseJson<{ memnyx?: unknown }>(read()) ?? {};
    return memnyx === undefined ? undefined : JSON.stringify(memnyx);
  } catch {
    // A package.json that is broken, as in the middle of a merge, is no fault in our config.
    return undefined;
  }
}
