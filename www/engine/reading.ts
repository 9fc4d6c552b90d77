// Reads a file as text.

/** One small buffer is used again and again, so that little garbage waits to be collected. */
export async function readInPieces(
  file: Blob,
  take: (text: string, done: number) => void,
): Promise<void> {
  const reader = file.stream().getReader({ mode: "byob" });
  const decoder = new TextDecoder(await encodingOf(file));
  let buffer = new ArrayBuffer(1 << 16);
  for (let read = 0; read < file.size; ) {
    const { value, done } = await reader.read(new Uint8Array(buffer));
    if (done) return;
    read += value.length;
    take(decoder.decode(value, { stream: true }), read / file.size);
    buffer = value.buffer;
  }
}

/** PowerShell saves a program's output as UTF-16, with a byte-order mark. */
async function encodingOf(file: Blob): Promise<string> {
  const mark = new Uint8Array(await file.slice(0, 2).arrayBuffer()).join();
  return { "255,254": "utf-16le", "254,255": "utf-16be" }[mark] ?? "utf-8";
}
