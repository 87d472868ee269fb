import { transform } from "esbuild";

const IMPORT = /^import (?:\{([^}]*)\} from )?("[^"]+");$/gm;
const EXPORT = /^export \{([^}]*)\};$/m;

/**
 * Joins the ES modules that esbuild has split into two CommonJS files. V8 skips the modules that a command does not use,
 * and one file is read sooner than a hundred. `base` has those that are named in `first`, and exports a function that
 * runs any module by its name. It reads `core`, which has the rest, only when it needs one of them.
 */
export async function link(
  modules: ReadonlyMap<string, string>,
  first: ReadonlySet<string>,
): Promise<{ base: string; core: string }> {
  const rest = [...modules.keys()].filter((name) => !first.has(name));
  const tableOf = (names: readonly string[]) =>
    `{${names.map((name) => `"./${name}"() {\n${asFunctionBody(name, modules.get(name) ?? "")}\n}`).join(",\n")}}`;
  const base = `"use strict";
    const modules = ${tableOf([...first])};
    const inCore = new Set(${JSON.stringify(rest.map((name) => `./${name}`))});
    const loaded = new Map();
    let core;
    function load(name) {
      if (!Object.hasOwn(modules, name) && !inCore.has(name)) return require(name);
      if (!loaded.has(name)) {
        const table = inCore.has(name) ? (core ??= require("./core.cjs")(load)) : modules;
        loaded.set(name, table[name]() ?? {});
      }
      return loaded.get(name);
    }
    module.exports = load;`;
  return {
    base: await minified(base),
    core: await minified(`"use strict"; module.exports = (load) => (${tableOf(rest)});`),
  };
}

async function minified(code: string): Promise<string> {
  return (await transform(code, { minifyWhitespace: true, minifySyntax: true })).code;
}

/**
 * esbuild's own CommonJS reads every import through a getter, which is slow to set up and slow in a loop. Its chunks
 * import each other in no circle, so here an import is a constant.
 */
function asFunctionBody(name: string, code: string): string {
  const body = code
    .replaceAll(IMPORT, (_, names = "", from) => `const {${names.replaceAll(" as ", ": ")}} = load(${from});`)
    .replaceAll(/\bimport\(("(?:\.\/|node:)[^"]+")\)/g, "Promise.resolve($1).then(load)")
    .replace(EXPORT, (_, names: string) => `return {${names.replaceAll(/([\w$]+) as ([\w$]+)/g, "$2: $1")}};`)
    .replace(/^export default (.+);$/m, "return { default: $1 };");
  const [unlinked] = /^(import|export) .*/m.exec(body) ?? [];
  if (unlinked) throw new Error(`${name} has a statement that cannot be linked: ${unlinked}`);
  return body;
}
