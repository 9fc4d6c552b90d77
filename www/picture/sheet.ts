// A picture in the making, and the ways to show it.

export const SIZE = 256;

/** One that is `outdated` shows an earlier result. */
export type Stage = "outdated" | "coarse" | "sharp";

export interface Sheet {
  /** Four floats a pixel, from the top. */
  channels: Float32Array;
  stage: Stage;
  /** Whether the first row of the shader is the last of the picture. */
  rises: boolean;
  /** Of the sharp picture. */
  undefinedPixels: number;
  failure?: string;
}

export const blankSheet = (rises: boolean): Sheet => ({
  rises,
  channels: new Float32Array(4 * SIZE * SIZE),
  stage: "coarse",
  undefinedPixels: 0,
});

/** Each pixel of a strip becomes a square of `stride` by `stride`. */
export function lay(sheet: Sheet, strip: Float32Array, firstRow: number, stride: number): void {
  const [to, from] = [sheet.channels, strip];
  const rows = (from.length / 4 / (SIZE / stride)) * stride;
  for (let y = 0; y < rows; y++) {
    const fromFirst = firstRow * stride + y;
    let at = 4 * SIZE * (sheet.rises ? SIZE - 1 - fromFirst : fromFirst);
    const row = (Math.floor(y / stride) * SIZE) / stride;
    for (let x = 0; x < SIZE; x++) {
      const source = 4 * (row + Math.floor(x / stride));
      for (let channel = 0; channel < 4; channel++) to[at++] = from[source + channel] ?? 0;
    }
  }
}

/** A byte a channel. `low` becomes 0 and `high` 255, in all but alpha. */
export function pixelsOf({ channels }: Sheet, low = 0, high = 1): ImageData {
  const image = new ImageData(SIZE, SIZE);
  const { data } = image;
  for (let at = 0; at < data.length; at++) {
    const value = channels[at] ?? 0;
    data[at] = 255 * (at % 4 === 3 ? value : (value - low) / (high - low));
  }
  return image;
}

/** From 0 to 1 if the values fit into that, or else from the least to the greatest. */
export function rangeOf({ channels }: Sheet): [low: number, high: number] {
  let [low, high] = [0, 1];
  for (const value of channels) {
    if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  return [low, high];
}

export interface Difference {
  image: ImageData;
  /** How many pixels differ in a byte, and how many only in their floats. */
  visible: number;
  slight: number;
}

/** Equal pixels are black. The others are amber, and brighter the more they differ. */
export function differenceOf(before: Sheet, after: Sheet): Difference {
  const [old, next] = [pixelsOf(before).data, pixelsOf(after).data];
  const difference = { image: new ImageData(SIZE, SIZE), visible: 0, slight: 0 };
  const { data } = difference.image;
  for (let pixel = 0; pixel < data.length; pixel += 4) {
    let [most, isEqual] = [0, true];
    for (let at = pixel; at < pixel + 4; at++) {
      most = Math.max(most, Math.abs((old[at] ?? 0) - (next[at] ?? 0)));
      isEqual &&= Object.is(before.channels[at], after.channels[at]);
    }
    if (!isEqual) difference[most > 0 ? "visible" : "slight"] += 1;
    const brightness = most > 0 ? 128 + most / 2 : isEqual ? 0 : 56;
    data[pixel] = brightness;
    data[pixel + 1] = 0.75 * brightness;
    data[pixel + 3] = 255;
  }
  return difference;
}
