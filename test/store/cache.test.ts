import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Cache } from "../../src/store/cache.js";
import { applierFor } from "../../src/store/dry-run.js";
import { Sandbox } from "../support/sandbox.js";

const newCache = () => new Cache(new Sandbox().folder("state").path, applierFor({}));

test("a file that was read ahead gives its parts, and a later write still counts", async () => {
  const cache = newCache();
  cache.writeParts("table", [Buffer.from("one"), Buffer.from("two")]);
  await cache.readAhead("table");
  expect(cache.readParts("table").map(String)).toEqual(["one", "two"]);
  await cache.readAhead("table");
  cache.writeParts("table", [Buffer.from("three")]);
  expect(cache.readParts("table").map(String)).toEqual(["three"]);
});

test("reading ahead what is missing, damaged or a folder is no error, and gives nothing", async () => {
  const cache = newCache();
  cache.writeParts("folder/table", [Buffer.from("one")]);
  writeFileSync(cache.pathOf("damaged"), "not a cache file");
  for (const name of ["missing", "damaged", "folder"]) {
    await cache.readAhead(name);
    expect(cache.readParts(name)).toBeUndefined();
  }
});
