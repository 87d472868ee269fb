import { join } from "node:path";
import { MemnyxError } from "../../errors.js";
import { isShared, type RepositoryScope } from "../../project/scope.js";
import { displayPath } from "../../store/paths.js";
import { hasBlock } from "../plan/blocks.js";
import { localConfig, type SetupChange, setFile } from "../plan/changes.js";
import { readLedger } from "../plan/ledger.js";
import type { InstallContext, SetupPlan, SetupStep } from "../plan/step.js";
import { setConfiguredHooks, supportsConfiguredHooks } from "./configured.js";
import { addToFolder, readHook, removeFromFolder, removeMirror, scriptPathOf } from "./folder.js";
import { addToHusky, huskyFolder, removeFromHusky, supplyWorktrees } from "./husky.js";
import { addToLefthook, findLefthookConfig, isLefthookScript, lefthookRuns, removeFromLefthook } from "./lefthook.js";
import { type HookLocation, locateHooks, ownHooksFolder } from "./location.js";
import { probeHooks } from "./probe.js";
import { HOOK_NAMES } from "./scripts.js";

/** Adds memnyx to the hooks, whichever tool manages them. `core.hooksPath` is left alone, unless the user asks for husky. */
export const gitHooks: SetupStep = {
  install(setup) {
    const { scope, options, mayEditWorkTree } = setup;
    const location = locateHooks(scope);
    if (options.husky && !location.husky) requireNoHooksPath(scope);
    const committed =
      mayEditWorkTree && (options.husky || huskyFolder(scope, location)) ? addToHusky(setup, location) : undefined;
    if (committed && (options.husky || location.husky)) {
      const generated = location.husky ? location.folder : join(scope.repository.root, ".husky", "_");
      return { ...committed, changes: [...committed.changes, ...supplyWorktrees(scope, generated)] };
    }
    const active = addToActiveHooks(setup, location);
    return {
      changes: [...(committed?.changes ?? []), ...active.changes],
      warnings: [...(committed?.warnings ?? []), ...(active.warnings ?? [])],
    };
  },

  uninstall(scope) {
    const location = locateHooks(scope);
    const husky = huskyFolder(scope, location);
    const lefthook = findLefthookConfig(scope.repository.root);
    // Other clones may rely on our lines in a shared folder, where they do nothing for this one.
    const isOursToEdit =
      location.owner !== "shared" || HOOK_NAMES.some((hook) => join(location.folder, hook) in readLedger(scope).files);
    const folders = new Set([ownHooksFolder(scope), ...(isOursToEdit && !location.husky ? [location.folder] : [])]);
    return {
      changes: [
        ...[...folders].flatMap(removeFromFolder),
        ...removeMirror(scope),
        ...(husky && isShared(scope) ? removeFromHusky(scope, husky) : []),
        ...(lefthook && isShared(scope) ? setFile(lefthook.path, removeFromLefthook(lefthook)) : []),
        ...setConfiguredHooks(scope, false),
      ],
    };
  },

  examine: probeHooks,
};

function requireNoHooksPath(scope: RepositoryScope): void {
  const [configured] = localConfig(scope, "core.hooksPath");
  if (configured === undefined) return;
  const message = `core.hooksPath names ${configured}, and husky would turn those hooks off.`;
  throw new MemnyxError("usage", message, "Leave out --husky: memnyx then joins them.");
}

function addToActiveHooks(setup: InstallContext, location: HookLocation): SetupPlan {
  const { scope, options, mayEditWorkTree } = setup;
  const { folder, owner, husky } = location;
  const mayEdit = { clone: true, "work-tree": mayEditWorkTree, shared: options.sharedHooks }[owner];
  if (mayEdit) return { changes: addToScripts(setup, folder) };

  const isJoined = HOOK_NAMES.every((hook) =>
    hasBlock(readHook(husky ? join(husky, hook) : scriptPathOf(folder, hook))),
  );
  if (isJoined) return { changes: husky ? supplyWorktrees(scope, folder) : [] };
  if (supportsConfiguredHooks(scope)) return { changes: setConfiguredHooks(scope, true) };
  const place = displayPath(scope.here, husky ?? folder);
  const warning =
    owner === "shared"
      ? `Hooks come from ${place}, which other repositories use too, so it was not edited. \`init --shared-hooks\` adds memnyx to it, for clones that have run \`init\` only.`
      : `Hooks come from ${place}, in the work tree, which was not edited.`;
  // A shared hook often hands over to the repository's own.
  const changes = HOOK_NAMES.flatMap((hook) => addToFolder(scope, ownHooksFolder(scope), hook));
  return { changes, warnings: [`${warning} Every command works without the hooks, but no push is checked.`] };
}

function addToScripts({ scope, mayEditWorkTree }: InstallContext, folder: string): SetupChange[] {
  const found = findLefthookConfig(scope.repository.root);
  const lefthook = found && mayEditWorkTree ? { ...found, text: addToLefthook(found) } : found;
  const unmanaged = HOOK_NAMES.filter(
    (hook) => !(isLefthookScript(readHook(join(folder, hook))) && lefthookRuns(lefthook, hook)),
  );
  return [
    ...(lefthook ? setFile(lefthook.path, lefthook.text) : []),
    ...unmanaged.flatMap((hook) => addToFolder(scope, folder, hook)),
  ];
}
