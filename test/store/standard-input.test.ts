import { readdirSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { runWithInput } from "../../src/store/standard-input.js";
import { Sandbox } from "../support/sandbox.js";

afterEach(() => void vi.unstubAllEnvs());

const INPUT = Buffer.from("é\0line\n".repeat(50_000));
const KIND_AND_CONTENT = [
  "-c",
  "if [ -f /dev/stdin ]; then echo file; elif [ -c /dev/stdin ]; then echo none; else echo pipe; fi >&2; cat",
];

test("a program's input comes from a file that is gone already, since a sandbox may not let a pipe be closed", () => {
  const { path } = new Sandbox().folder("tmp");
  vi.stubEnv("TMPDIR", path);
  const { stdout, stderr } = runWithInput("sh", KIND_AND_CONTENT, INPUT, {});
  expect([stdout.equals(INPUT), String(stderr), readdirSync(path)]).toEqual([true, "file\n", []]);
  expect(String(runWithInput("sh", KIND_AND_CONTENT, "", {}).stderr)).toBe("none\n");
});

test("where no file can be written, the input arrives all the same, and need not be read", () => {
  vi.stubEnv("TMPDIR", "/nowhere/at/all");
  const { stdout, stderr } = runWithInput("sh", KIND_AND_CONTENT, INPUT, {});
  expect([stdout.equals(INPUT), String(stderr)]).toEqual([true, "pipe\n"]);
  const { status, error } = runWithInput("sh", ["-c", "exit 3"], INPUT, {});
  expect([status, error]).toEqual([3, undefined]);
});
