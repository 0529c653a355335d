export const MOST_BYTES = 1 << 20;
export const TOO_LARGE = "it is over the playground's limit of 1 MB";

/** Reads UTF-8, or UTF-16 with a byte-order mark. Lines come out as the editor keeps them. */
export function decodeText(bytes: ArrayBuffer): string {
  if (bytes.byteLength > MOST_BYTES) throw Error(TOO_LARGE);
  const mark = new Uint8Array(bytes).slice(0, 2).join();
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[mark] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw Error("it is not text in UTF-8 or UTF-16");
  }
}

export async function readFile(file: File): Promise<string> {
  return decodeText(await file.slice(0, MOST_BYTES + 1).arrayBuffer());
}

export function download(fileName: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
