import { transform } from "esbuild";

const IMPORT = /^import (?:\{([^}]*)\} from )?("[^"]+");$/gm;
const EXPORT = /^export \{([^}]*)\};$/m;

/**
 * Joins the ES modules that esbuild has split into a few CommonJS files. V8 skips the modules that a command does not use,
 * and one file is read sooner than a hundred. A module goes to the file that `fileOf` names. `base` exports a function
 * that runs any module by its name, and reads another file only when it needs one of its modules.
 */
export async function link(
  modules: ReadonlyMap<string, string>,
  fileOf: (module: string) => string,
): Promise<Map<string, string>> {
  const namesIn = (file: string) => [...modules.keys()].filter((name) => fileOf(name) === file);
  const tableOf = (file: string) =>
    `{${namesIn(file)
      .map((name) => `"./${name}"() {\n${asFunctionBody(name, modules.get(name) ?? "")}\n}`)
      .join(",\n")}}`;
  const files = [...new Set([...modules.keys()].map(fileOf))];
  const lists = files.map((file) => [
    `./${file}.cjs`,
    namesIn(file)
      .map((name) => `./${name} `)
      .join(""),
  ]);
  const base = `"use strict";
    const tables = { "./base.cjs": ${tableOf("base")} };
    const lists = ${JSON.stringify(lists)};
    const loaded = new Map();
    function load(name) {
      if (!loaded.has(name)) {
        const file = name.startsWith("./") && lists.find(([, names]) => names.includes(name + " "))?.[0];
        loaded.set(name, file ? ((tables[file] ??= require(file)(load))[name]() ?? {}) : require(name));
      }
      return loaded.get(name);
    }
    module.exports = load;`;
  const codeOf = (file: string) =>
    file === "base" ? base : `"use strict"; module.exports = (load) => (${tableOf(file)});`;
  return new Map(await Promise.all(files.map(async (file) => [file, await minified(codeOf(file))] as const)));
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
