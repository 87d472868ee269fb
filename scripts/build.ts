import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type BuildOptions, build, type Plugin, transform } from "esbuild";
import { libraryDeclarations } from "./declarations.js";
import { link } from "./link.js";
import { billOfMaterials, bundledPackages, thirdPartyNotices } from "./third-party-notices.js";

const OUT = "dist";
const ENTRIES = { cli: "src/cli/main.ts", library: "src/index.ts", hook: "src/hooks/main.ts" };
/** What runs most often is kept apart from `core.cjs`, since a file costs time by its size. A module goes to the first that needs it. */
const LOADED_FIRST = {
  base: [ENTRIES.hook, "src/hooks/run.ts"],
  reading: [ENTRIES.cli, "src/cli/reading/brief.ts", "src/cli/reading/recall.ts"],
  writing: ["src/cli/recording/remember.ts", "src/freshness/recording.ts", "src/model/scanning/scan.ts"],
  agents: ["agent", "at-tool", "at-prompt"]
    .map((name) => `src/hooks/${name}.ts`)
    .concat(
      "src/agents/profiles.ts",
      "src/env.ts",
      "src/store/files.ts",
      "src/freshness/verdicts.ts",
      "src/sources/reading/reading.ts",
    ),
};
/** These are large, and most commands do without them. Each is a file of its own, which is read only when it is used. */
const LARGE_PACKAGES =
  /^(@lezer\/|@modelcontextprotocol\/|@secretlint\/|(cosmiconfig|isomorphic-git|markdown-it|yaml)$)/;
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
  for (const file of ["package-lock.json", "scripts/build.ts", "scripts/link.ts"]) hash.update(readFileSync(file));
  return hash.digest("hex").slice(0, 10);
}

const BUILD = `${version}+${sourceHash()}`;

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
    // secretlint's logger is slow to load, and a DEBUG that is meant for another program would make our hooks talk.
    bundler.onResolve({ filter: /^debug$/ }, ({ path, importer }) =>
      importer.includes("@secretlint") ? { path, namespace: "silent" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "silent" }, () => ({ contents: "export default () => () => {};" }));
    // These serve markdown-it's links and inline text, and we parse only blocks. Loading them takes milliseconds.
    bundler.onResolve({ filter: /^(entities|linkify-it)$/ }, ({ path }) => ({ path, namespace: "inline-only" }));
    bundler.onLoad({ filter: /./, namespace: "inline-only" }, () => ({
      contents:
        "export class LinkifyIt {}; export function decodeHTMLStrict() { throw new Error('entities is not bundled') }",
    }));
    // markdown-it gives each of a token's fields its value through this helper, which takes a fifth of a parse.
    bundler.onLoad({ filter: /node_modules[\\/]markdown-it[\\/]dist[\\/]markdown-it\.mjs$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replaceAll(
        /_defineProperty\(\s*this,\s*(?:\/\*[\s\S]*?\*\/\s*)?"(\w+)",\s*(.+?)\s*\);$/gm,
        "this.$1 = $2;",
      ),
    }));
    // diff3 assigns to an undeclared `ed`, which throws in strict code.
    bundler.onLoad({ filter: /node_modules[\\/]diff3[\\/]onp\.js$/ }, ({ path }) => ({
      contents: `var ed;\n${readFileSync(path, "utf8")}`,
    }));
  },
};

const shared = {
  bundle: true,
  // esbuild splits only ES modules, and Node starts CommonJS sooner: so split first, and then convert.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  // esbuild escapes the characters of a string, and not those of a raw template. See `writeAscii`.
  supported: { "template-literal": false },
  outdir: OUT,
  outExtension: { ".js": ".cjs" },
  write: false,
  metafile: true,
  legalComments: "none",
  // cosmiconfig asks for it only to run a TypeScript config, which we never do.
  external: ["typescript"],
} satisfies BuildOptions;

const largePackages = new Set<string>();
const fileOf = (name: string) => name.replace("@", "").replace(/\.js$/, "").replaceAll("/", "-");

const leaveLargePackages: Plugin = {
  name: "leave-large-packages",
  setup(bundler) {
    // Our own front matter needs no YAML parser, so that is loaded by the first call.
    bundler.onResolve({ filter: /^yaml$/ }, ({ path, importer }) =>
      importer.endsWith("front-matter.ts") ? { path, namespace: "on-first-call" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "on-first-call" }, () => ({
      contents: 'export const parse = (...args) => require("yaml").parse(...args);',
    }));
    bundler.onResolve({ filter: LARGE_PACKAGES }, ({ path, kind }) => {
      largePackages.add(path);
      const file = `./${fileOf(path)}.cjs`;
      return kind === "dynamic-import" ? { path: file, external: true } : { path: file, namespace: "large" };
    });
    // The file of a CommonJS package has all of it as its default export.
    bundler.onLoad({ filter: /./, namespace: "large" }, ({ path }) => ({
      contents: `const file = require("${path}"); module.exports = file.default ?? file;`,
    }));
    bundler.onResolve({ filter: /./, namespace: "large" }, ({ path }) => ({ path, external: true }));
  },
};

const core = await build({
  ...shared,
  entryPoints: ENTRIES,
  plugins: [leaveLargePackages, patchDependencies],
  define: { "import.meta.dirname": "__dirname", MEMNYX_BUILD: JSON.stringify(BUILD) },
});
const packages = await build({
  ...shared,
  entryPoints: [...largePackages].map((name) => ({ in: name, out: fileOf(name) })),
  chunkNames: "shared-[hash]",
  plugins: [patchDependencies],
});

/** src/launch.ts reads a file as single bytes, in a fifth of the time. What is not escaped yet is in a regular expression. */
function writeAscii(path: string, code: string): void {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(path, code.replaceAll(/[\u0080-\uFFFF]/g, escaped));
}

/** The modules that these source files load at once. */
function modulesOf(entries: readonly string[]): Set<string> {
  const { outputs } = core.metafile;
  const unknown = entries.find((entry) => !Object.values(outputs).some(({ entryPoint }) => entryPoint === entry));
  if (unknown) throw new Error(`${unknown} is not a module of its own.`);
  const paths = new Set(Object.keys(outputs).filter((path) => entries.includes(outputs[path]?.entryPoint ?? "")));
  for (const path of paths) {
    for (const one of outputs[path]?.imports ?? [])
      if (one.kind === "import-statement" && !one.external) paths.add(one.path);
  }
  return new Set([...paths].map((path) => basename(path)));
}

rmSync(OUT, { recursive: true, force: true });
mkdirSync(OUT);
const modules = new Map(core.outputFiles.map(({ path, text }) => [basename(path), text]));
const needed = Object.entries(LOADED_FIRST).map(([file, entries]) => ({ file, names: modulesOf(entries) }));
const linked = await link(modules, (name) => needed.find(({ names }) => names.has(name))?.file ?? "core");
for (const [name, code] of linked) writeAscii(join(OUT, `${name}.cjs`), code);
for (const { path, text } of packages.outputFiles) {
  const supported = { ...shared.supported, "dynamic-import": false };
  const { code } = await transform(text, { format: "cjs", supported, minifyWhitespace: true, minifySyntax: true });
  writeAscii(path, code);
}

for (const name of ["cli", "hook"]) {
  const define = { MEMNYX_ENTRY: JSON.stringify(`./${name}.cjs`), MEMNYX_BUILD: JSON.stringify(BUILD) };
  const { code } = await transform(readFileSync("src/launch.ts", "utf8"), { loader: "ts", format: "cjs", define });
  writeFileSync(join(OUT, `${name}.cjs`), `#!/usr/bin/env node\n${code}`, { mode: 0o755 });
}

// Node finds the named exports of a CommonJS module only where each is written out.
const exported = core.metafile.outputs[`${OUT}/library.cjs`]?.exports ?? [];
const library = exported.map((name) => `exports.${name} = library.${name};\n`).join("");
writeFileSync(join(OUT, "index.cjs"), `const library = require("./base.cjs")("./library.cjs");\n${library}`);

// `import` and `require` both get index.cjs, so its types are those of a CommonJS module.
writeFileSync(join(OUT, "index.d.cts"), libraryDeclarations());

// `report` puts these two into every page that it writes.
const page = await build({
  entryPoints: ["src/report/page/main.ts", "src/report/page/style.css"].map((path) => ({ in: path, out: "report" })),
  bundle: true,
  minify: true,
  target: ["chrome111", "firefox115", "safari16.4"],
  outdir: OUT,
  metafile: true,
});

// `init --husky` runs husky's own installer, also in a project that has not installed its packages yet.
cpSync("node_modules/husky", join(OUT, "husky"), { recursive: true, filter: (path) => !path.endsWith(".d.ts") });
// Only the package's own manifest may have `exports`.
const { exports: _, ...husky } = JSON.parse(readFileSync("node_modules/husky/package.json", "utf8")) as {
  exports: string;
};
writeFileSync(join(OUT, "husky", "package.json"), JSON.stringify(husky, null, 2));

const inputs = [core, packages, page].flatMap(({ metafile }) => Object.keys(metafile.inputs));
const bundled = bundledPackages([...inputs, "node_modules/husky"]);
writeFileSync(join(OUT, "THIRD-PARTY-NOTICES.txt"), thirdPartyNotices(bundled));
// Syft, Trivy and OSV-Scanner know a bill of materials by this ending, in any folder.
writeFileSync(join(OUT, "memnyx.cdx.json"), billOfMaterials(bundled));
