import type { EntryAction } from "../actions.js";
import { button, element, withAttributes } from "./dom.js";

/** A screen reader says what is put here. */
export const announcements = withAttributes(element("p.unseen"), { role: "status" });

const NOTICE_MS = 2000;

export function commandList(actions: readonly EntryAction[]): HTMLElement {
  return element("ul.commands", ...actions.map(commandRow));
}

function commandRow({ label, command }: EntryAction): HTMLElement {
  // A line may otherwise break between the two dashes of a flag.
  const words = command.split(/( )/).map((word) => (word === " " ? word : element("span.word", word)));
  const code = element("code", ...words);
  const copy = button("copy", "Copy", async () => {
    try {
      await navigator.clipboard.writeText(command);
      copy.textContent = "Copied";
      announcements.textContent = `Copied ${command}`;
    } catch {
      getSelection()?.selectAllChildren(code);
      copy.textContent = "Selected";
      announcements.textContent = "The browser did not allow copying. The command is selected, for you to copy.";
    }
    setTimeout(() => copy.replaceChildren("Copy"), NOTICE_MS);
  });
  copy.setAttribute("aria-label", `Copy the command: ${label}`);
  return element("li", element("span.label", label), code, copy);
}
