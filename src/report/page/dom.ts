import { codeIn, splitAtCode } from "../../text/code-spans.js";
import { printable } from "../../text/display.js";

export type Child = Node | string | false | null | undefined;

/** The one way that anything gets onto the page. A string is always text. `"p.note"` is a `p` of the class `note`. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  selector: Tag | `${Tag}.${string}`,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag as Tag);
  if (classes.length > 0) made.classList.add(...classes);
  for (const child of children) if (child) made.append(typeof child === "string" ? printable(child) : child);
  return made;
}

export function withAttributes<T extends Element>(target: T, attributes: Record<string, string>): T {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, value);
  return target;
}

export function button(className: string, label: string, onPress: () => void): HTMLButtonElement {
  const made = element(`button.${className}`, label);
  made.type = "button";
  made.addEventListener("click", onPress);
  return made;
}

/** A landmark that its heading names. */
export function section(id: string, title: string, ...children: Child[]): HTMLElement {
  const heading = withAttributes(element("h2", title), { id: `${id}-title` });
  return withAttributes(element("section", heading, ...children), { id, "aria-labelledby": heading.id });
}

/** What someone wrote. Of its Markdown, only code and bold type are shown as such. A record's title is bold too. */
export function prose(text: string, titleLength = 0): HTMLElement {
  const title = titleLength > 0 && element("b", ...styled(text.slice(0, titleLength)));
  return withAttributes(element("span.prose", title, ...styled(text.slice(titleLength))), { dir: "auto" });
}

/** Stars that touch a slash or a word on their outer side are more likely a glob's. */
const BOLD = /(?<![^\s(])\*\*([^\s*/.][^*\n]{0,200})\*\*(?![\w/*])/;

function styled(text: string): Child[] {
  return splitAtCode(text).flatMap((part, index) =>
    index % 2 === 1
      ? element("code", codeIn(part))
      : part.split(BOLD).map((piece, place) => (place % 2 === 1 ? element("b", piece) : piece)),
  );
}

export function amount(number: number, singular?: string, plural = `${singular}s`): string {
  const digits = number.toLocaleString("en");
  return singular ? `${digits} ${number === 1 ? singular : plural}` : digits;
}

const MORE_AT_ONCE = 50;

/** Fills `list` with the first items, and returns a button that adds more. Only what is shown costs time. */
export function paged<T>(
  list: HTMLElement,
  items: readonly T[],
  first: number,
  render: (item: T) => HTMLElement,
): HTMLElement {
  let shown = 0;
  const more = button("more", "", () => {
    // The button may go, so the keyboard goes on from the first new item.
    const [added] = show(MORE_AT_ONCE);
    if (added) withAttributes(added, { tabindex: "-1" }).focus();
  });
  function show(number: number): HTMLElement[] {
    const added = items.slice(shown, shown + number).map(render);
    list.append(...added);
    shown += added.length;
    const left = items.length - shown;
    more.hidden = left === 0;
    more.textContent = left > MORE_AT_ONCE ? `Show ${MORE_AT_ONCE} more of ${amount(left)}` : `Show ${left} more`;
    return added;
  }
  show(first);
  return more;
}
