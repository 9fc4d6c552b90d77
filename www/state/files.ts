// Reads the files that people open.

import { catalog } from "virtual:prebuilt";
import { readText } from "../engine/reading";
import { compiler } from "../engine/sources";
import { notify } from "../ui/notices";

export function isTooLarge(bytes: number): boolean {
  const isOver = bytes > catalog.maxTextBytes;
  if (isOver) notify(`Not opened: ${catalog.tooLarge}.`, { isError: true });
  return isOver;
}

/** The file's content, unpacked if it is gzipped. If there is none, a notice has said why. */
export async function unpack(file: File): Promise<Blob | undefined> {
  try {
    const start = new Uint8Array(await file.slice(0, 2).arrayBuffer());
    const content = start[0] === 0x1f && start[1] === 0x8b ? await inflate(file) : file;
    return isTooLarge(content.size) ? undefined : content;
  } catch {
    notify(`Could not read ${file.name}: it is damaged, cut off or gone.`, { isError: true });
    return undefined;
  }
}

/** It stops once it is past the limit, since a small file can hold gigabytes. */
function inflate(file: Blob): Promise<Blob> {
  let room = catalog.maxTextBytes;
  const limited = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      controller.enqueue(chunk);
      room -= chunk.length;
      if (room < 0) controller.terminate();
    },
  });
  const stream = file.stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream.pipeThrough(limited)).blob();
}

const SOURCE_NAME =
  /\.([gh]lsl\w*|wgsl|slang|vert|frag|comp|geom|tes[ce]|mesh|task|r\w{3,4}|[vf]sh?|shader\w*|json)(\.gz)?$/i;
/** More than any source may have. */
const SOURCE_BYTES = 2 << 20;
const SPIRV_MAGIC = ["3,2,35,7", "7,35,2,3"];

/**
 * The text of a SPIR-V module, or of a file whose name says that it is source. It is empty if a notice has
 * said what is wrong, and missing for any other file.
 */
export async function readSource(file: Blob, name: string): Promise<string | undefined> {
  const start = new Uint8Array(await file.slice(0, 4).arrayBuffer()).join();
  if (SPIRV_MAGIC.includes(start) || name.endsWith(".spv")) {
    const listing = await compiler.ask((api) => api.listing(file));
    if (listing && "Ok" in listing) return listing.Ok;
    const reason = listing?.Err ?? "the compiler could not be loaded";
    notify(`Could not open ${name}: ${reason}.`, { isError: true });
    return "";
  }
  if (!SOURCE_NAME.test(name) || file.size > SOURCE_BYTES) return undefined;
  const text = await readText(file);
  return ((await compiler.ask((api) => api.asNamed(text, name))) ?? text) || undefined;
}

/** A shader with the files that it includes, or with its Common tab, as one text. Missing for other files. */
export async function readAsOneSource(files: File[]): Promise<string | undefined> {
  const names = files.map(({ name }) => name);
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  if (bytes > SOURCE_BYTES || !names.some((name) => SOURCE_NAME.test(name))) return undefined;
  const texts = await Promise.all(files.map(readText)).catch(() => undefined);
  return texts && compiler.ask((api) => api.asOneSource(names, texts));
}
