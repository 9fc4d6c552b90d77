// `?embed` in the address makes the page compact, for a frame in a course page or a slide.

export type EmbedOption = "input" | "large" | "light" | "dark";

const options = new URLSearchParams(location.search).get("embed")?.split(",");

export const isEmbedded = options !== undefined;

/** Within another page, the visitor's saved work and settings are neither read nor written. */
export const isGuest = isEmbedded || window.top !== window;

export const embedHas = (option: EmbedOption): boolean => options?.includes(option) ?? false;

/** The address of the whole playground, which every link starts with. */
export const pageAddress = location.origin + location.pathname;
