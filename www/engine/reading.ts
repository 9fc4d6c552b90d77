// Reads a file as text.

const PIECE_BYTES = 1 << 18;

/** The file is never in memory as a whole. `done` goes from 0 to 1. */
export async function readInPieces(
  file: Blob,
  take: (text: string, done: number) => void,
): Promise<void> {
  const decoder = new TextDecoder(await encodingOf(file));
  for (let start = 0; start < file.size; start += PIECE_BYTES) {
    const piece = await file.slice(start, start + PIECE_BYTES).arrayBuffer();
    take(decoder.decode(piece, { stream: true }), (start + piece.byteLength) / file.size);
  }
}

/** Unlike `Blob.text`, it also reads UTF-16. */
export async function readText(file: Blob): Promise<string> {
  return new TextDecoder(await encodingOf(file)).decode(await file.arrayBuffer());
}

/** PowerShell saves a program's output as UTF-16, with a byte-order mark. */
async function encodingOf(file: Blob): Promise<string> {
  const mark = new Uint8Array(await file.slice(0, 2).arrayBuffer()).join();
  return { "255,254": "utf-16le", "254,255": "utf-16be" }[mark] ?? "utf-8";
}
