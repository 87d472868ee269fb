import { INSTRUCTION_FILES } from "../../agents/instruction-files.js";
import { MemnyxError } from "../../errors.js";
import { parseDocument } from "../../markdown/document.js";
import type { Skipped } from "../document/draft.js";
import { listedIn } from "../document/listed.js";
import { hasRewrites, type PreparedItem, type PreparedPatch } from "../document/patch.js";
import { findPlace } from "../document/places.js";
import { hasClaim } from "../document/wording.js";
import { isOffLimits } from "../files/local-memory.js";
import { PROJECT_MEMORY } from "../files/project-memory.js";
import { titlesOf } from "../patch/revise.js";
import { decisionFolder, firstHome, type Home, homeAt, instructionHomes, STATUS_FILES } from "../site/homes.js";
import type { Site } from "../site/site.js";

export interface DocumentUpdate {
  home: Home;
  update: PreparedPatch;
  /** Whether this file keeps the project's state, and so hears of commits and of the folder tree. */
  holdsState: boolean;
}

/** The decisions that each get a record in this folder. */
export interface Decisions {
  folder: string;
  items: PreparedItem[];
}

export interface Routing {
  routes: DocumentUpdate[];
  decisions: Decisions | undefined;
  skipped: Skipped[];
  suggestions: string[];
}

const SUGGESTIONS = {
  decision: "Create docs/decisions/ to give each decision a record of its own.",
  convention: "Create a short AGENTS.md for the conventions that every agent needs.",
  state: `Create docs/PROJECT_STATUS.md, or run \`git memnyx reconcile ${PROJECT_MEMORY}\`, for state and next steps.`,
  knowledge: `\`git memnyx reconcile ${PROJECT_MEMORY}\` makes a home for facts, pitfalls and risks.`,
  private: "Claude Code has no folder on this machine, so private entries stay where they are.",
};

/** With a FILE, everything goes there, except what must not leave this machine. */
export function routeTo(home: Home, update: PreparedPatch, fromSession: boolean): Routing {
  const isInstructions = fromSession && INSTRUCTION_FILES.includes(home.path);
  const objection = (item: PreparedItem) => {
    if (item.private && !home.local) return "It is private, and this file is in the project.";
    return isInstructions && item.kind !== "preference" ? "This file is for conventions." : undefined;
  };
  const items = update.items.filter((item) => !objection(item));
  const skipped = update.items.flatMap((item) => {
    const reason = objection(item);
    return reason ? [{ text: item.text, reason }] : [];
  });
  const routes = [{ home, update: { ...update, items }, holdsState: !isInstructions }];
  return { routes, decisions: undefined, skipped, suggestions: [] };
}

/** Sends each item where its next reader will look. A home that is missing is suggested, and the next best is used. */
export function route(site: Site, update: PreparedPatch): Routing {
  const folder = decisionFolder(site);
  const instructions = INSTRUCTION_FILES.flatMap((path) => firstHome(site, [path]) ?? []);
  const forEveryAgent = instructionHomes(site).map(({ path }) => path);
  const status = firstHome(site, STATUS_FILES);
  const memory = firstHome(site, [PROJECT_MEMORY]);
  const local = localHome(site, update);
  const state = status ?? memory ?? local;
  if (!state && hasRewrites(update)) {
    const message = "The patch names a section or field, and the project has no file for its state.";
    throw new MemnyxError("usage", message, `Name the FILE to change. ${SUGGESTIONS.state}`);
  }

  const suggestions = new Set<string>();
  const orElse = (best: Home | undefined, lack: keyof typeof SUGGESTIONS, fallback: Home | undefined) => {
    if (!best) suggestions.add(SUGGESTIONS[lack]);
    return best ?? fallback;
  };
  function homeOf(item: PreparedItem): Home | undefined {
    if (item.private) return orElse(local, "private", undefined);
    const shared = [status, memory, ...instructions].flatMap((home) => home ?? []);
    if (item.section !== undefined) {
      return [...shared, local].find((home) => hasSectionFor(home, item)) ?? orElse(status ?? memory, "state", local);
    }
    const candidates = item.kind === "preference" ? shared : [status, memory];
    const listing = item.kind === "status" ? undefined : candidates.find((home) => lists(home, item));
    if (listing) return listing;
    if (item.kind === "decision") return orElse(undefined, "decision", memory ?? local);
    if (item.kind === "preference") return orElse(instructions[0], "convention", memory ?? local);
    if (item.kind === "fact" || item.kind === "pitfall" || item.kind === "risk") {
      return hasSectionFor(status, item) ? status : orElse(memory, "knowledge", local);
    }
    return orElse(status ?? memory, "state", local);
  }

  /** A convention that goes to one agent's instructions goes to the others' too. */
  function homesOf(item: PreparedItem): Home[] {
    const home = homeOf(item);
    if (!home || item.kind !== "preference" || !instructions.includes(home)) return home ? [home] : [];
    const listing = instructions.filter((one) => lists(one, item));
    if (item.remove) return listing.length > 0 ? listing : [home];
    return instructions.filter((one) => listing.includes(one) || forEveryAgent.includes(one.path));
  }

  const isRecord = (item: PreparedItem) =>
    folder !== undefined && item.kind === "decision" && !item.section && !item.private && !item.remove;
  const placed = update.items.filter((item) => !isRecord(item)).map((item) => ({ item, homes: homesOf(item) }));
  const rewritten = update.goal !== undefined || update.identity ? (memory ?? state) : state;
  const homes = [...instructions, status, memory, local].flatMap((home) => home ?? []);
  const routes = homes.map((home) => ({
    home,
    update: {
      ...(home === rewritten ? update : {}),
      items: placed.filter((one) => one.homes.includes(home)).map(({ item }) => item),
    },
    holdsState: home === state || home === memory,
  }));
  return {
    routes: routes.filter((one) => one.holdsState || one.update.items.length > 0),
    decisions: folder === undefined ? undefined : { folder, items: update.items.filter(isRecord) },
    skipped: placed
      .filter((one) => one.homes.length === 0)
      .map(({ item }) => ({ text: item.text, reason: "It has no home yet." })),
    suggestions: [...suggestions],
  };
}

/** The local file is made only for private entries. Once it is there, it also takes what has no other home. */
function localHome(site: Site, { items }: PreparedPatch): Home | undefined {
  const home = site.claudeMemory && homeAt(site, site.claudeMemory.file);
  if (!home || isOffLimits(home.path, home.text)) return undefined;
  return home.text !== undefined || items.some((item) => item.private) ? home : undefined;
}

function hasSectionFor(home: Home | undefined, item: PreparedItem): boolean {
  return findPlace(parseDocument(home?.text ?? ""), titlesOf(item)) !== undefined;
}

function lists(home: Home | undefined, item: PreparedItem): boolean {
  return listedIn(parseDocument(home?.text ?? "")).some((listed) => hasClaim(listed, item.match ?? item.text));
}
