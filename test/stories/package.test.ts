import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { PROJECT, Sandbox } from "../support/sandbox.js";

/** An application that has installed the packed package, and nothing else. */
function installPacked() {
  const sandbox = new Sandbox();
  const app = sandbox.folder("app");
  const npm = (...args) => app.run("npm", [...args, "--offline", "--ignore-scripts", "--silent"]);
  app.write("package.json", "{}");
  // Packing the project itself would build it again, under the other tests.
  const manifest = JSON.parse(app.run("cat", [`${PROJECT}/package.json`]).stdout);
  const copy = sandbox.folder("copy");
  copy.run("cp", [
    "-R",
    ...manifest.files.filter((name) => !name.startsWith("!")).map((name) => `${PROJECT}/${name}`),
    ".",
  ]);
  copy.write("package.json", JSON.stringify({ ...manifest, scripts: {} }));
  expect(npm("install", `./${npm("pack", copy.path).stdout.trim()}`).status).toBe(0);
  return { sandbox, app, manifest };
}

test("the packed package installs with nothing else, sets a repository up, and outlives its own removal", () => {
  const { sandbox, app, manifest } = installPacked();
  const work = sandbox.repository();
  expect(work.run(app.file("node_modules/.bin/memnyx"), ["init"]).status).toBe(0);
  const options = `{ cwd: ${JSON.stringify(work.path)} }`;
  app.write(
    "use.mts",
    `import { createEnv, remember } from "memnyx";\nconst id: number = (await remember(createEnv(${options}), { text: "x" })).id;\n`,
  );
  const typed = app.run(`${PROJECT}/node_modules/.bin/tsc`, [
    "--noEmit",
    "--strict",
    "--types",
    "node",
    "--typeRoots",
    `${PROJECT}/node_modules/@types`,
    "--module",
    "nodenext",
    "use.mts",
  ]);
  expect(typed.stdout.trim()).toMatch(/^use\.mts.*Type 'string' is not assignable to type 'number'\.$/);
  app.write("use.mjs", app.read("use.mts").replace(": number", ""));
  expect(app.run(process.execPath, ["use.mjs"]).output).toBe("");

  app.run("rm", ["-r", "node_modules"]);
  expect(work.tryGit("switch", "-c", "feat").stderr).toMatch(/resumed session .* \(1 entry\)/);
  expect(work.git("memnyx", "--version")).toBe(manifest.version);
});

test("the packed package has one declaration file, which names every type and needs no other package", () => {
  const { app } = installPacked();
  const packed = readdirSync(app.file("node_modules/memnyx"), { recursive: true });
  expect(packed.filter((name) => /\.d\.[cm]?ts$/.test(name))).toEqual(["dist/index.d.ts"]);

  const declarations = app.read("node_modules/memnyx/dist/index.d.ts");
  // A name that ends in a number is the bundler's, for the second of two types with one name.
  const types = [...declarations.matchAll(/^(?:export )?declare (?:interface|type) ([A-Za-z]+)\b/gm)];
  const names = types.map(([, name]) => name);
  expect(names).toEqual(expect.arrayContaining(["RecallResult", "ReconcileQuestion"]));
  app.write(
    "use.mts",
    `import { createEnv, recall } from "memnyx";
export type { ${names.join(", ")} } from "memnyx";
export const texts: string[] = (await recall(createEnv(), { kind: "fact" })).entries.map(({ text }) => text);
`,
  );
  const compilerOptions = {
    module: "nodenext",
    lib: ["es2022"],
    types: [],
    strict: true,
    exactOptionalPropertyTypes: true,
    skipLibCheck: false,
    noEmit: true,
  };
  app.write("tsconfig.json", JSON.stringify({ compilerOptions, files: ["use.mts"] }));
  expect(app.run(`${PROJECT}/node_modules/.bin/tsc`)).toMatchObject({ status: 0, output: "" });
});
