import fc from "fast-check";
import { test } from "vitest";
import { EVERYDAY_STEPS } from "./everyday-steps.js";
import { expectAllLanded, expectNothingReturned, expectPromisesKept } from "./invariants.js";
import { deliverEverything, STEPS } from "./steps.js";
import { World } from "./world.js";

// SIMULATE=first-last plays the histories with those seeds. Every tenth runs the installed hooks, and so do all with
// INSTALLED_PACKAGE, whose hooks cannot be called in this process.
const [first, last = first] = (process.env.SIMULATE ?? "7-10").split("-").map(Number);
const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);
const STEP_COUNT = 15;

const step = fc.tuple(
  fc.constantFrom(...[...STEPS, ...EVERYDAY_STEPS].flatMap((one) => Array(one[1]).fill(one))),
  fc.array(fc.nat(999), { minLength: 6, maxLength: 6 }),
);
const steps = fc.noBias(fc.array(step, { minLength: STEP_COUNT, maxLength: STEP_COUNT }));

test.each(seeds)("history %i loses no entry, misplaces none, doubles none and brings none back", async (seed) => {
  const [history] = fc.sample(steps, { seed, numRuns: 1 });
  const world = new World({ shims: seed % 10 === 0 || "INSTALLED_PACKAGE" in process.env });
  try {
    for (const [[name, , act], choices] of history) {
      let turn = 0;
      world.log.push(name);
      const changed = await act(world, (options) => options[choices[turn++ % choices.length] % options.length]);
      // `status` also brings the journal up to date, and people do not run it after every step.
      if (!changed) expectNothingReturned(world);
      else if (choices[5] % 3 === 0) await expectPromisesKept(world, changed);
    }
    for (const clone of world.clones) await expectPromisesKept(world, clone);
    await deliverEverything(world);
    await expectAllLanded(world);
  } catch (error) {
    error.message += `\n\nThe history so far:\n${world.log.join("\n")}`;
    throw error;
  }
});
