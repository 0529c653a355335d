// A link carries a whole puzzle after its `#`, so no server sees it.
//
// Version 1 is `v=1&level=N&code=CODE`, where CODE is the text in UTF-8, compressed as zlib, in base64url.
// Links must open for ever: a new format takes a new `v`, and the old ones stay.

import { decodeText, MOST_BYTES, TOO_LARGE } from "./files";

export interface Shared {
  text: string;
  /** From 0. */
  level: number;
}

export async function writeLink({ text, level }: Shared): Promise<string> {
  const blob = new Blob([text]);
  if (blob.size > MOST_BYTES) throw Error(TOO_LARGE);
  const packed = await new Response(
    blob.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const code = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#v=1&level=${level + 1}&code=${code}`, location.href).href;
}

/** Gives nothing if `hash` is not meant to be a puzzle. */
export async function readLink(hash: string): Promise<Shared | undefined> {
  const fields = new URLSearchParams(hash.slice(1));
  if (!fields.has("v")) return undefined;
  if (fields.get("v") !== "1") throw Error("it was made by a newer version of the playground");
  const bytes = await unpack(fields.get("code") ?? "").catch(() => {
    throw Error("it is damaged, or was cut short when it was copied");
  });
  const level = Number(fields.get("level"));
  return { text: decodeText(bytes), level: Number.isSafeInteger(level) && level > 0 ? level - 1 : 0 };
}

/** Stops once the limit is passed, since a short link can unpack to gigabytes. */
async function unpack(code: string): Promise<ArrayBuffer> {
  const packed = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (c) =>
    c.charCodeAt(0),
  );
  const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let size = 0; size <= MOST_BYTES;) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value);
    size += value.length;
  }
  await reader.cancel();
  return new Blob(chunks).arrayBuffer();
}
