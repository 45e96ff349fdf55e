const tokenPattern = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]|-?\d[\d.eE+-]*/g;
const loneSurrogatePattern = /\p{Surrogate}/u;

/**
 * Reports whether text, which must be valid JSON, is read alike by every parser: no object repeats a key, every
 * number is a plain integer, and no string has a lone surrogate. JSON.parse silently keeps the last of two keys.
 */
export function isUnambiguousJson(text: string) {
  const keySets: Set<string>[] = [];
  for (const [token, quoted, colon] of text.matchAll(tokenPattern)) {
    if (token === "{") keySets.push(new Set());
    else if (token === "}") keySets.pop();
    else if (quoted === undefined) {
      if (!/^-?\d+$/.test(token)) return false;
    } else {
      const value = JSON.parse(quoted) as string;
      const keys = colon ? keySets.at(-1) : undefined;
      if (loneSurrogatePattern.test(value) || keys?.has(value)) return false;
      keys?.add(value);
    }
  }
  return true;
}

/** Decodes UTF-8, or UTF-16 if bytes start with its byte-order mark. Throws a TypeError on an invalid sequence. */
export function decodeText(bytes: Uint8Array) {
  const byteOrderMark = bytes.subarray(0, 2).join();
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[byteOrderMark] ?? "utf-8";
  return new TextDecoder(encoding, { fatal: true }).decode(bytes);
}
