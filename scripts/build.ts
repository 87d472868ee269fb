import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type BuildOptions, build, type Plugin, transform } from "esbuild";
import { libraryDeclarations } from "./declarations.js";
import { thirdPartyNotices } from "./third-party-notices.js";

const OUT = "dist";
const ENTRIES = { cli: "src/cli/main.ts", index: "src/index.ts", hook: "src/hooks/main.ts" };
const { version } = JSON.parse(readFileSync("package.json", "utf8")) as { version: string };

/** Tells one build from another, so that a cache or an installed runtime of another build is noticed. */
function sourceHash(): string {
  const hash = createHash("sha256");
  for (const folder of ["src", "hooks", "templates"]) {
    for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
      const path = join(folder, name);
      if (statSync(path).isFile()) hash.update(readFileSync(path));
    }
  }
  return hash.digest("hex").slice(0, 10);
}

const patchDependencies: Plugin = {
  name: "patch-dependencies",
  setup(bundler) {
    // gray-matter loads js-yaml for a default engine that we always replace.
    bundler.onResolve({ filter: /^js-yaml$/ }, ({ importer }) =>
      importer.includes("gray-matter") ? { path: "js-yaml", namespace: "unused" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "unused" }, () => ({
      contents: "exports.safeLoad = exports.safeDump = () => { throw new Error('js-yaml is not bundled') }",
    }));
    // secretlint's profiler keeps a mark of every scan for ever, and searches them all at the next.
    bundler.onLoad({ filter: /@secretlint[\\/]profiler[\\/].*\.js$/ }, () => ({
      contents: "export const secretLintProfiler = { mark() {} };",
    }));
    // diff3 assigns to an undeclared `ed`, which throws in strict code.
    bundler.onLoad({ filter: /node_modules[\\/]diff3[\\/]onp\.js$/ }, ({ path }) => ({
      contents: `var ed;\n${readFileSync(path, "utf8")}`,
    }));
  },
};

const shared: BuildOptions = {
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  outdir: OUT,
  outExtension: { ".js": ".cjs" },
  write: false,
  metafile: true,
  legalComments: "none",
  // cosmiconfig asks for it only to run a TypeScript config, which we never do.
  external: ["typescript"],
  plugins: [patchDependencies],
  define: { "import.meta.dirname": "__dirname", MEMNYX_BUILD: JSON.stringify(`${version}+${sourceHash()}`) },
};

/** esbuild splits only ES modules, and Node starts CommonJS sooner: so split first, then convert each chunk. */
async function toCommonJs(code: string, { minify }: { minify: boolean }): Promise<string> {
  const converted = await transform(code, {
    format: "cjs",
    platform: "node",
    target: "node20.19",
    supported: { "dynamic-import": false },
    minifyWhitespace: minify,
    minifySyntax: minify,
  });
  return converted.code;
}

const result = await build({
  ...shared,
  entryPoints: ENTRIES,
  entryNames: "[name]-[hash]",
  chunkNames: "[name]-[hash]",
});

rmSync(OUT, { recursive: true, force: true });
mkdirSync(OUT);
const outputs = Object.entries(result.metafile?.outputs ?? {});
const chunkOf = (source: string) => basename(outputs.find(([, { entryPoint }]) => entryPoint === source)?.[0] ?? "");

/** Writes a chunk and those that it imports statically as one table of functions, and returns the file's name. */
function writePack(entry: string): string {
  const chunks = new Set([entry]);
  for (const chunk of chunks) {
    for (const { path, kind, external } of result.metafile?.outputs[`${OUT}/${chunk}`]?.imports ?? []) {
      if (kind === "import-statement" && !external) chunks.add(basename(path));
    }
  }
  const rows = [...chunks].map(
    (chunk) =>
      `"./${chunk}": function (exports, require, module, __dirname) {${readFileSync(join(OUT, chunk), "utf8")}\n}`,
  );
  const name = entry.replace(".cjs", ".pack.cjs");
  writeFileSync(join(OUT, name), `({${rows.join(",\n")}})\n`);
  return name;
}

for (const { path, text } of result.outputFiles ?? []) {
  const isLibrary = basename(path) === chunkOf(ENTRIES.index);
  // Node finds a CommonJS module's named exports only in unminified code.
  writeFileSync(join(OUT, isLibrary ? "index.cjs" : basename(path)), await toCommonJs(text, { minify: !isLibrary }));
}
for (const name of ["cli", "hook"] as const) {
  const entry = chunkOf(ENTRIES[name]);
  const define = { MEMNYX_ENTRY: JSON.stringify(`./${entry}`), MEMNYX_PACK: JSON.stringify(`./${writePack(entry)}`) };
  const { code } = await transform(readFileSync("src/launch.ts", "utf8"), { loader: "ts", format: "cjs", define });
  writeFileSync(join(OUT, `${name}.cjs`), `#!/usr/bin/env node\n${code}`, { mode: 0o755 });
}

writeFileSync(join(OUT, "index.d.ts"), libraryDeclarations());

// `init --husky` runs husky's own installer, also in a project that has not installed its packages yet.
cpSync("node_modules/husky", join(OUT, "husky"), { recursive: true, filter: (path) => !path.endsWith(".d.ts") });
writeFileSync(join(OUT, "THIRD-PARTY-NOTICES.txt"), thirdPartyNotices(Object.keys(result.metafile?.inputs ?? {})));
