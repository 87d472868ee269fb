/** `a%20b` as `a b`. Text that is not validly encoded, such as `100%`, stays as it is. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
