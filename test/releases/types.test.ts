import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { typesEntryOf } from "../../scripts/release/library.js";
import { PACKAGE, PROJECT, Sandbox } from "../support/sandbox.js";
import { RELEASES } from "./support.js";

/** The types that a program makes. It only reads the others. */
const INPUT = /Options$|^Patch/;

function assertionsFor(keyword, name) {
  const [released, current] = [`Released.${name}`, `Current.${name}`];
  const asValue = [
    `Fits<typeof ${current}, Call<typeof ${released}>>`,
    `Nothing<Lost<typeof ${released}, typeof ${current}, "${name}">>`,
  ];
  const asType = [
    INPUT.test(name) ? `Fits<Option<${released}>, ${current}>` : `Fits<${current}, Result<${released}>>`,
    `Nothing<Lost<${released}, ${current}, "${name}">>`,
  ];
  return { function: asValue, const: asValue, class: [...asValue, ...asType] }[keyword] ?? asType;
}

test.for(RELEASES)("a program typed against release $commit still compiles", (release) => {
  const released = readFileSync(release.file("index.d.ts"), "utf8");
  const exported = [...released.matchAll(/^export declare (\w+) (\w+)/gm)];
  expect(exported.map(([, , name]) => name)).toEqual(expect.arrayContaining(Object.keys(release.recorded("exports"))));

  const program = new Sandbox().folder("program");
  program.write("released.d.ts", released);
  program.write("current.d.ts", readFileSync(typesEntryOf(PACKAGE)));
  program.write("compatibility.ts", readFileSync(join(import.meta.dirname, "compatibility.ts")));
  program.write(
    "assertions.ts",
    [
      'import type { Call, Fits, Lost, Nothing, Option, Result } from "./compatibility.js";',
      'import type * as Current from "./current.js";',
      'import type * as Released from "./released.js";',
      ...exported.map(([, keyword, name]) => `type Of_${name} = [${assertionsFor(keyword, name).join(", ")}];`),
    ].join("\n"),
  );
  const compilerOptions = { module: "nodenext", lib: ["es2023"], types: [], strict: true, noEmit: true };
  program.write("tsconfig.json", JSON.stringify({ compilerOptions, files: ["assertions.ts"] }));
  const { status, output } = program.run(join(PROJECT, "node_modules/.bin/tsc"));
  // tsc gives only a line's number, and each line is about one export.
  const lines = program.read("assertions.ts").split("\n");
  expect(output.replace(/^assertions\.ts\((\d+),\d+\)/gm, (_, line) => /Of_(\w+)/.exec(lines[line - 1])?.[1])).toBe("");
  expect(status).toBe(0);
});
