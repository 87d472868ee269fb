import { type Match, matchesOf } from "./match.js";
import { isPlaceholderPassword, isPlaceholderToken, looksRandom } from "./placeholders.js";

// Secrets with no shape of their own, known by where they stand. Each pattern is bounded, so that a scan stays linear.

/** In `host:3000/@user` a port and a path follow the colon, and `image:tag@sha256:…` is a digest. */
const IN_URL =
  /:\/\/([^\s:/?#"'`[]{0,128}):(?!\/|(?:\d+|port|PORT)[/?#,;)\]*])([^\s@"`]{1,256})@(?!sha256:)(?=[\w[$<{])/dg;
const HOST = /^(?:localhost|127\.0\.0\.1|host|hostname|(?:[\w-]+\.)?example\.(?:com|org))(?![\w.-])/;
/** In a query, or in a connection string of JDBC or ADO.NET. */
const AS_PARAMETER = /[?&;](?:password|passwd|pwd)=([^\s&;"'`,]{4,256})/dgi;
const ASSIGNED =
  /(?:(?:(?:api|access|account|app|auth|client|license|master|private|secret|signing|subscription)[-_ ]?key|secret|token|password|[?&]sig)["'`*]{0,3} {0,3}(?::=|=>|[:=])[ "'`*]{0,6}|\bbearer |authorization: (?:basic|token) )([\w+/=.~%-]{20,})/dgi;

export function passwordsInUrls(text: string): Match[] {
  return matchesOf(text, IN_URL, ({ 0: whole, 1: user = "", 2: password = "", index }) => {
    // `ssh://git@host:owner/repo@v1` has a path where the password would be.
    if (user.startsWith("git@") && password.includes("/")) return undefined;
    // GitHub takes a token as the user, with this fixed password.
    if (password === "x-oauth-basic")
      return /^\w{20,}$/.test(user) && !isPlaceholderToken(user) ? "url-password" : undefined;
    const host = text.slice(index + whole.length, index + whole.length + 100);
    // `guest:guest@rabbit` and `app:dev@localhost` are the defaults of a development set-up.
    const isDefault = /^[a-z_]{1,12}$/.test(password) && (password === user || HOST.test(host));
    return isDefault || isPlaceholderPassword(password) ? undefined : "url-password";
  });
}

export function namedSecrets(text: string): Match[] {
  return [
    ...matchesOf(text, AS_PARAMETER, ([, password = ""]) =>
      isPlaceholderPassword(password) ? undefined : "url-password",
    ),
    ...matchesOf(text, ASSIGNED, ([, value = ""]) =>
      looksRandom(value) && !isPlaceholderToken(value) ? "assigned-secret" : undefined,
    ),
  ];
}
