// `?embed` in the address makes the page compact, for a frame in a course page or a slide.
// `?lesson` opens the course.

export type EmbedOption = "input" | "large" | "light" | "dark" | "preview";

const parameters = new URLSearchParams(location.search);
const options = parameters.get("embed")?.split(",");

/** The course is a visit of its own, which neither reads nor replaces the visitor's work. */
export const isCourse = parameters.has("lesson");

/** `?first=1-printf` names the example that someone without stored work starts with. */
export const firstExample = parameters.get("first");

export const isEmbedded = options !== undefined;

/** Within another page, the visitor's saved work and settings are neither read nor written. */
export const isGuest = isEmbedded || window.top !== window;

/** `?lesson&write` opens the editor of lessons. */
export const isAuthoring = parameters.has("write") && !isGuest;

export const embedHas = (option: EmbedOption): boolean => options?.includes(option) ?? false;

/** The address of the whole playground, which every link starts with. */
export const pageAddress = location.origin + location.pathname;
