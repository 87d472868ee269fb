import { transform } from "esbuild";

const IMPORT = /^import (?:\{([^}]*)\} from )?("[^"]+");$/gm;
const EXPORT = /^export \{([^}]*)\};$/m;

/**
 * Joins the ES modules that esbuild has split into one CommonJS file, whose export runs a module by its name. V8 skips
 * the modules that a command does not use, and one file is read sooner than a hundred.
 */
export async function link(modules: ReadonlyMap<string, string>): Promise<string> {
  const rows = [...modules].map(([name, code]) => `"./${name}"() {\n${asFunctionBody(name, code)}\n}`);
  const linked = `"use strict";
    const modules = {${rows.join(",\n")}};
    const loaded = new Map();
    function load(name) {
      if (!Object.hasOwn(modules, name)) return require(name);
      if (!loaded.has(name)) loaded.set(name, modules[name]() ?? {});
      return loaded.get(name);
    }
    module.exports = load;`;
  return (await transform(linked, { minifyWhitespace: true, minifySyntax: true })).code;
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
