import type { WiringPart } from "./part.js";
import { SettingsFile } from "./settings-file.js";

/** Lets the agent read memory and add to its session without asking, where it has a project setting for that. */
export const permissions: WiringPart = {
  add(files, { permissions, title }) {
    if (!permissions) return;
    const { path, rules, summary } = permissions;
    const file = new SettingsFile(files, permissions.file);
    const present = [file.get([...path])].flat();
    const absent = rules.filter((rule) => !present.includes(rule));
    for (const rule of absent) file.add([...path, -1], rule);
    if (absent.length > 0 && files.locate(permissions.file))
      files.warn(`${title} may now, without asking, ${summary}.`);
  },

  remove(files, { permissions }) {
    const file = permissions && SettingsFile.ifWired(files, permissions.file);
    if (!file) return;
    const path = [...permissions.path];
    const theirs = [file.valueBefore(path)].flat();
    const isOurs = (rule: unknown) => permissions.rules.some((ours) => ours === rule) && !theirs.includes(rule);
    // From the last, so that the positions of the others hold.
    for (const member of file.members(path).toReversed()) if (isOurs(file.get(member))) file.remove(member);
  },

  // To be asked is a choice, and no fault.
  examine: () => [],
};
