/** What the engine says while the site is built, so that the page has it at once. See scripts/prebuilt.mjs. */
declare module "virtual:prebuilt" {
  type Prebuilt = typeof import("../../scripts/first-visit.mjs");

  export const catalog: Prebuilt["catalog"];
  export const firstVisit: Prebuilt["firstVisit"];
}
