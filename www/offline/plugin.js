import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

/**
 * Writes the service worker, with the list of all that the build has made.
 * @returns {import("vite").Plugin}
 */
export function offline() {
  return {
    name: "offline",
    enforce: "post",
    generateBundle(_, bundle) {
      const files = Object.keys(bundle).filter((name) => name.startsWith("assets/"));
      const page = bundle["index.html"];
      // The name of each file has a hash of its contents.
      const hash = createHash("sha256").update(files.join());
      if (page?.type === "asset") hash.update(page.source);
      const source = [
        `self.RELEASE = "${hash.digest("hex").slice(0, 12)}";`,
        `self.FILES = ${JSON.stringify(files)};`,
        readFileSync(new URL("./service-worker.js", import.meta.url), "utf8"),
      ];
      this.emitFile({ type: "asset", fileName: "service-worker.js", source: source.join("\n") });
    },
  };
}
