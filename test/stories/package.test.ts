import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PROJECT, Sandbox } from "../support/sandbox.js";
import { PUBLINT } from "../support/tools.js";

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
    `${PROJECT}/LICENSE`,
    `${PROJECT}/README.md`,
    ".",
  ]);
  copy.write("package.json", JSON.stringify({ ...manifest, scripts: {} }));
  const tarball = npm("pack", copy.path).stdout.trim();
  expect(npm("install", `./${tarball}`).status).toBe(0);
  return { sandbox, app, manifest, tarball };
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
  expect(packed.filter((name) => /\.d\.[cm]?ts$/.test(name))).toEqual(["dist/index.d.cts"]);

  const declarations = app.read("node_modules/memnyx/dist/index.d.cts");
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
    module: "node16",
    lib: ["es2022"],
    types: [],
    strict: true,
    exactOptionalPropertyTypes: true,
    skipLibCheck: false,
    noEmit: true,
  };
  app.write("use.cts", 'import memnyx = require("memnyx");\nexport const cwd: string = memnyx.createEnv().cwd;\n');
  app.write("tsconfig.json", JSON.stringify({ compilerOptions, files: ["use.mts", "use.cts"] }));
  expect(app.run(`${PROJECT}/node_modules/.bin/tsc`)).toMatchObject({ status: 0, output: "" });
});

test("the tarball is ready to publish, and lists what it bundles for scanners", () => {
  const { app, manifest, tarball } = installPacked();
  const linted = app.run(PUBLINT, ["run", tarball, "--strict"]);
  expect(linted.status, linted.output).toBe(0);
  expect(manifest.private).toBeUndefined();
  expect(Object.keys(manifest.scripts).filter((name) => /install$/.test(name))).toEqual([]);
  const packed = readdirSync(app.file("node_modules/memnyx"), { recursive: true });
  expect(packed).toEqual(expect.arrayContaining(["LICENSE", "README.md", "dist/report.js", "dist/report.css"]));
  expect(packed.filter((name) => /\.png$|\.compiled/.test(name))).toEqual([]);

  const { bomFormat, components } = JSON.parse(app.read("node_modules/memnyx/dist/memnyx.cdx.json"));
  expect(bomFormat).toBe("CycloneDX");
  const locked = JSON.parse(readFileSync(`${PROJECT}/package-lock.json`, "utf8")).packages;
  const urls = components.map(({ purl }) => purl);
  for (const name of ["zod", "husky", "markdown-it", "@lezer/python", "@secretlint/core"])
    expect(urls).toContain(`pkg:npm/${name.replace("@", "%40")}@${locked[`node_modules/${name}`].version}`);
  expect(components.map(({ name }) => name)).not.toContain("vitest");
  const notices = app.read("node_modules/memnyx/dist/THIRD-PARTY-NOTICES.txt");
  for (const { name, version } of components) expect(notices).toContain(`${name} ${version} (`);
});
