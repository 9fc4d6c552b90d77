/** A name that any system takes, such as `week-3.md` for "Week 3". */
export function fileName(title: string, extension: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["untitled"];
  return `${words.join("-").slice(0, 60)}.${extension}`;
}
