import { describe, expect, test } from "vitest";
import { readCommands } from "../../scripts/release/commands.js";
import { takeStep } from "../../scripts/release/json-shapes.js";
import { readExports } from "../../scripts/release/library.js";
import { readMcpTools } from "../../scripts/release/mcp-tools.js";
import { status } from "../../src/index.js";
import { PACKAGE } from "../support/sandbox.js";
import { Team } from "../support/team.js";
import { placeIn, RELEASES, restore } from "./support.js";

// Each test lists what a program written for the release would miss. Additions are never listed.

/** No list of choices means that any value will do. */
function lostChoices(released, current) {
  if (!current.choices) return [];
  return released.choices?.filter((choice) => !current.choices.includes(choice)) ?? [];
}

function breaksOfCommand(released, current) {
  if (!current) return ["is gone"];
  const breaks = [];
  const isRequired = (argument) => argument?.startsWith("<");
  for (const [index, argument] of released.arguments.entries()) {
    const now = current.arguments[index];
    if (!now || (argument.includes("...") && !now.includes("..."))) breaks.push(`lost its argument ${argument}`);
  }
  for (const [index, argument] of current.arguments.entries()) {
    if (isRequired(argument) && !isRequired(released.arguments[index])) breaks.push(`now requires ${argument}`);
  }
  for (const [name, flag] of Object.entries(released.flags)) {
    const now = current.flags[name];
    if (!now) breaks.push(`lost ${name}`);
    else if (now.value !== flag.value) breaks.push(`${name}: its value was ${flag.value}, and is ${now.value}`);
    else breaks.push(...lostChoices(flag, now).map((choice) => `${name} lost the choice ${choice}`));
  }
  return breaks;
}

function breaksOfTool(released, current) {
  if (!current) return ["is gone"];
  const breaks = [];
  for (const [path, property] of Object.entries(released)) {
    const now = current[path];
    if (!now) breaks.push(`lost ${path}`);
    else if (now.type !== property.type) breaks.push(`${path} was ${property.type}, and is ${now.type}`);
    else breaks.push(...lostChoices(property, now).map((choice) => `${path} lost the choice ${choice}`));
  }
  for (const [path, { required }] of Object.entries(current)) {
    // What a new, optional object requires binds no old caller.
    const isReachable = !path.includes(".") || path.slice(0, path.lastIndexOf(".")) in released;
    if (required && isReachable && !released[path]?.required) breaks.push(`now requires ${path}`);
  }
  return breaks;
}

/** Whether a value is null, or a list of plain values is empty, is the answer and not its form. */
function breaksOfShape(released, current) {
  return Object.entries(released).flatMap(([path, types]) => {
    const now = current[path];
    if (!now) return path.endsWith("[]") && !types.includes("object") ? [] : [`lost ${path}`];
    const [before, after] = [types, now].map((list) => list.filter((type) => type !== "null"));
    const hasNewType = before.length > 0 && after.some((type) => !before.includes(type));
    return hasNewType ? [`${path} was ${before.join(" or ")}, and is ${after.join(" or ")}`] : [];
  });
}

/** The types at each path, over all the runs of each command. */
function shapesByCommand(steps) {
  const shapes = {};
  for (const { args, shape } of steps) {
    const name = args.slice(0, ["notes", "workspace"].includes(args[0]) ? 2 : 1).join(" ");
    shapes[name] ??= {};
    for (const [path, types] of Object.entries(shape)) {
      shapes[name][path] = [...new Set([...(shapes[name][path] ?? []), ...types.split("|")])];
    }
  }
  return shapes;
}

function breaksByName(released, current, breaksOf) {
  expect(Object.keys(released)).not.toEqual([]);
  return Object.keys(released).flatMap((name) =>
    breaksOf(released[name], current[name]).map((problem) => `${name} ${problem}`),
  );
}

describe.each(RELEASES)("what release $commit offered", (release) => {
  test("every command, argument and flag is still there", () => {
    expect(breaksByName(release.recorded("commands"), readCommands(placeIn()), breaksOfCommand)).toEqual([]);
  });

  test("every command still prints its JSON keys, and exits as it did", () => {
    const released = release.recorded("json-output");
    const top = placeIn(restore(release));
    const current = released.map((step) => ({ ...step, ...takeStep(top, step) }));
    expect(breaksByName(shapesByCommand(released), shapesByCommand(current), breaksOfShape)).toEqual([]);
    const exits = (steps) => steps.map(({ args, exitCode }) => `${args.join(" ")}: ${exitCode}`);
    expect(exits(current)).toEqual(exits(released));
  });

  test("every MCP tool still takes its input", async () => {
    expect(breaksByName(release.recorded("mcp-tools"), await readMcpTools(placeIn()), breaksOfTool)).toEqual([]);
  });

  test("the library still has every export", () => {
    expect(readExports(placeIn(), PACKAGE)).toMatchObject(release.recorded("exports"));
  });

  test("every config key is still accepted, with each of its choices", async () => {
    const { work } = new Team();
    const statusWith = (settings) => {
      const config = {};
      for (const [key, value] of settings) {
        const names = key.split(".");
        const last = names.pop();
        names.reduce((group, name) => Object.assign(group, { [name]: group[name] ?? {} })[name], config)[last] = value;
      }
      work.write(".memnyxrc", JSON.stringify(config));
      return status(work.env);
    };
    // That a key is accepted proves something only while an unknown one is refused.
    await expect(statusWith([["gh.neverReleased", true]])).rejects.toMatchObject({ code: "bad-config" });
    const keys = Object.entries(release.recorded("config-keys"));
    for (let choice = 0; keys.some(([, values]) => choice < values.length); choice++) {
      const settings = keys.map(([key, values]) => [key, values[choice] ?? values[0]]);
      await expect(statusWith(settings)).resolves.toHaveProperty("sessions");
    }
  });
});
