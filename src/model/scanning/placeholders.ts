// Documentation is full of text that has a secret's shape and is none.

const FILLER = /x{6}|X{6}|0{16}|\*{3}|\.{3}|…/;
const SAYS_SO = /(?:^|[^a-z\d])(?:your|example|placeholder|redacted)(?![a-z\d])/i;
const WORD = /^(?:[a-z]{0,14}|[A-Z]{0,14}|[A-Z][a-z]{1,13})\d{0,2}$/;
/** `$NAME`, `${name}`, `$(command)`, `<name>`, `{{name}}`, `[name]`, `%NAME%`, `%s` and the like. */
const VARIABLE =
  /^\\?\$(?:[A-Z_][A-Z\d_]*|[a-z_]+|\d|env:\w+)$|^\\?[$#%][({]|^[<{[(].*[>}\])]$|^%\w+%$|^%[sv]$|^%3C.*%3E$|^__\w+__$/;
const NAMES_A_PASSWORD =
  /^(?:(?:my|your|the|a|some|db|user|app|api|access|auth|personal|secure|strong|super|secret|test|dev|fake|dummy)[-_]?)*(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|pat|changeme|example|redacted|hidden|bar)(?:[-_]?here)?$/i;
const NAMES_A_VARIABLE = /^(?:[A-Z]+_)+[A-Z]+$|^(?:[a-z]+[-_])+(?:pass(?:word)?|token|secret|key)$/;

/** `sk_live_xxxxxxxx…`, `xoxb-your-bot-token`, or an identifier such as `hf_hub_download_with_retries`. */
export function isPlaceholderToken(token: string): boolean {
  return FILLER.test(token) || SAYS_SO.test(token) || isPlainWords(token);
}

export function isPlainWords(text: string): boolean {
  return text.split(/[-_.:/]/).every((part) => WORD.test(part));
}

export function isPlaceholderPassword(password: string): boolean {
  return [/^(?:x+|X+|\*+)$/, FILLER, SAYS_SO, VARIABLE, NAMES_A_PASSWORD, NAMES_A_VARIABLE].some((form) =>
    form.test(password),
  );
}

/** Whether a value has a stretch that no person would type: hex digits, or letters and digits that alternate freely. */
export function looksRandom(value: string): boolean {
  return value.split(/[^A-Za-z\d]/).some((stretch) => {
    // A commit id has 40 or 64 hex digits.
    if (/^[\da-f]+$/.test(stretch)) return stretch.length >= 32 && stretch.length !== 40 && stretch.length !== 64;
    const runs = stretch.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
    return stretch.length >= 16 && /\d/.test(stretch) && stretch.length / runs.length < 3.5;
  });
}
