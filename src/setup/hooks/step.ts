import { dirname, join } from "node:path";
import {
  callsShim,
  HOOK_NAMES,
  isLefthookScript,
  lefthookConfigs,
  readHook,
  scriptPathOf,
} from "../../delivery/wiring/hook-files.js";
import { type HookLocation, locateHooks, locateOwnHooks, realFolder } from "../../delivery/wiring/location.js";
import { routeOf, supportsConfiguredHooks } from "../../delivery/wiring/route.js";
import { MemnyxError } from "../../errors.js";
import type { RepositoryScope } from "../../project/scope.js";
import { displayPath } from "../../store/paths.js";
import { withoutBlock } from "../plan/blocks.js";
import { localConfig, setFile } from "../plan/changes.js";
import { readLedger } from "../plan/ledger.js";
import type { InstallContext, SetupPlan, SetupStep } from "../plan/step.js";
import { setConfiguredHooks } from "./configured.js";
import { addToFolder, keepLineEndings, removeFromFolder, removeMirror } from "./folder.js";
import { addToHusky, huskyFolder, removeFromHusky, supplyWorktrees } from "./husky.js";
import { removeFromLefthook } from "./lefthook.js";
import { configChanges, joinedConfigs, unjoinedConfigs } from "./managers.js";
import { probeHooks } from "./probe.js";
import { sourceShim } from "./scripts.js";
import { removeFromSimpleGitHooks, removeFromWrittenScripts } from "./simple-git-hooks.js";
import { explainNoFolder } from "./switched-off.js";

const PURPOSE = "open a session on each branch, and check each push";

/** Adds memnyx to the hooks, whichever tool manages them. `core.hooksPath` is left alone, unless the user asks for husky. */
export const gitHooks: SetupStep = {
  area: "Hooks",
  install(setup) {
    const { scope, options, mayEditWorkTree } = setup;
    const location = locateHooks(scope);
    if (options.husky && !location.husky) requireNoHooksPath(scope, location);
    const committed =
      mayEditWorkTree && (options.husky || huskyFolder(scope, location)) ? addToHusky(setup, location) : undefined;
    if (committed && (options.husky || location.husky)) {
      const generated = location.husky ? location.folder : join(scope.repository.root, ".husky", "_");
      const changes = [...committed.changes, ...supplyWorktrees(scope, generated)];
      return { ...committed, changes, summary: `${PURPOSE}, through husky` };
    }
    const active = addToActiveHooks(setup, location);
    return {
      changes: [...(committed?.changes ?? []), ...active.changes],
      warnings: [...(committed?.warnings ?? []), ...(active.warnings ?? [])],
      summary: active.summary ?? PURPOSE,
    };
  },

  uninstall(scope) {
    const location = locateHooks(scope);
    const edited = Object.keys(readLedger(scope).files).map((path) => realFolder(dirname(path)));
    // Other clones may rely on our lines in a shared folder, where they do nothing for this one.
    const folders = [locateOwnHooks(scope), location]
      .filter(
        ({ folder, owner, husky }) => !husky && owner !== "nobody" && (owner !== "shared" || edited.includes(folder)),
      )
      .map(({ folder }) => folder);
    return {
      changes: [
        ...[...new Set(folders)].flatMap((folder) => [
          ...removeFromFolder(folder),
          ...removeFromWrittenScripts(folder),
        ]),
        ...removeMirror(scope),
        ...setConfiguredHooks(scope, false),
      ],
    };
  },

  examine(scope) {
    const findings = probeHooks(scope);
    const location = locateHooks(scope);
    const isInScripts = HOOK_NAMES.some(
      (hook) => routeOf(scope, scope.repository, location, hook)?.through === "script",
    );
    if (!isInScripts || location.husky) return findings;
    return [...findings, ...unjoinedConfigs(joinedConfigs(scope, location.folder))];
  },
};

/** The lines that `gitHooks` gave to husky and other hook managers, whose files the team commits. */
export const committedHooks: SetupStep = {
  area: gitHooks.area,
  isAllCommitted: true,
  install: () => ({ changes: [] }),
  uninstall(scope) {
    const husky = huskyFolder(scope, locateHooks(scope));
    return {
      changes: [
        ...(husky ? removeFromHusky(scope, husky) : []),
        ...removeFromLefthook(scope),
        ...removeFromSimpleGitHooks(scope),
      ],
    };
  },
};

function requireNoHooksPath(scope: RepositoryScope, location: HookLocation): void {
  const [configured] = localConfig(scope, "core.hooksPath");
  if (configured === undefined) return;
  if (location.owner === "nobody") {
    const [cause, hint] = explainNoFolder(scope, scope.repository, location);
    throw new MemnyxError("usage", `${cause}, and husky would turn them on.`, hint.replace("init`", "init --husky`"));
  }
  const message = `core.hooksPath names ${configured}, and husky would turn those hooks off.`;
  throw new MemnyxError("usage", message, "Leave out --husky: memnyx then joins them.");
}

function addToActiveHooks(setup: InstallContext, location: HookLocation): SetupPlan {
  const { scope, options, mayEditWorkTree } = setup;
  const { folder, owner, husky } = location;
  const mayEdit = { clone: true, "work-tree": mayEditWorkTree, shared: options.sharedHooks, nobody: false }[owner];
  if (mayEdit) return addToScripts(setup, location);

  const isJoined = HOOK_NAMES.every((hook) =>
    callsShim(readHook(husky ? join(husky, hook) : scriptPathOf(folder, hook)), hook),
  );
  if (isJoined) return { changes: husky ? supplyWorktrees(scope, folder) : [] };
  if (supportsConfiguredHooks(scope)) return { changes: setConfiguredHooks(scope, true) };
  // A shared hook often hands over to the repository's own.
  const own = locateOwnHooks(scope);
  return {
    changes: own.owner === "clone" ? HOOK_NAMES.flatMap((hook) => addToFolder(scope, own.folder, hook)) : [],
    warnings: [`${whyNotEdited(scope, location)} Every command works without the hooks, but no push is checked.`],
    summary: "git does not run them yet; see below",
  };
}

function whyNotEdited(scope: RepositoryScope, location: HookLocation): string {
  if (location.owner === "nobody") return explainNoFolder(scope, scope.repository, location).join(". ");
  const place = displayPath(scope.here, location.husky ?? location.folder);
  return location.owner === "shared"
    ? `Hooks come from ${place}, which other repositories use too, so it was not edited. \`init --shared-hooks\` adds memnyx to it, for clones that have run \`init\` only.`
    : `Hooks come from ${place}, in the work tree, which was not edited.`;
}

function addToScripts({ scope, mayEditWorkTree }: InstallContext, { folder, owner }: HookLocation): SetupPlan {
  const joined = joinedConfigs(scope, folder);
  const configs = mayEditWorkTree ? joined : lefthookConfigs(scope.repository.root);
  const scripts = HOOK_NAMES.flatMap((hook) => {
    const path = join(folder, hook);
    const text = readHook(path) ?? "";
    const isManaged = isLefthookScript(text)
      ? configs.some((config) => callsShim(config.text, hook))
      : text.includes(sourceShim(hook));
    // With our lines in the manager's script too, the hook would run twice.
    return isManaged ? setFile(path, withoutBlock(text)) : addToFolder(scope, folder, hook);
  });
  if (!mayEditWorkTree)
    return { changes: scripts, warnings: unjoinedConfigs(joined).map(({ message, hint }) => `${message} ${hint}`) };
  const attributes = owner === "work-tree" ? keepLineEndings(folder, HOOK_NAMES) : [];
  return { changes: [...configChanges(joined), ...scripts, ...attributes] };
}
