// Puts the manual into the site, as a page of HTML for each file of Markdown.

import { readdirSync, readFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import { root } from "../../scripts/shell.mjs";

const read = (/** @type {string} */ path) => readFileSync(join(root, path));
const filesIn = (/** @type {string} */ folder) =>
  readdirSync(join(root, folder)).map((name) => `${folder}/${name}`);

/** @type {Record<string, string>} */
const MEDIA_TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

/** @returns {import("vite").Plugin} */
export function manual() {
  return {
    name: "manual",
    generateBundle() {
      for (const [name, source] of files()) {
        this.emitFile({ type: "asset", fileName: `manual/${name}`, source });
      }
    },
    configureServer(server) {
      server.middlewares.use("/manual", (request, response, next) => {
        const name = request.url?.slice(1) || "index.html";
        const content = files().get(name);
        if (!content) return next();
        response.setHeader("Content-Type", MEDIA_TYPES[extname(name)] ?? "text/plain");
        response.end(content);
      });
    },
  };
}

/** @returns {Map<string, string | Uint8Array>} */
function files() {
  const docs = filesIn("docs").filter((path) => path.endsWith(".md"));
  const pages = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", ...docs];
  const others = [...filesIn("docs/pictures"), ...filesIn("docs/examples")];
  const styles = `${read("www/ui/theme.css")}${read("www/manual/manual.css")}`;

  const made = new Map();
  for (const path of pages) made.set(addressOf(path), page(read(path).toString()));
  for (const path of others) made.set(path.replace("docs/", ""), read(path));
  for (const path of ["www/logo.svg", "www/wasm/inter.woff2", "www/wasm/mono.woff2"]) {
    made.set(basename(path), read(path));
  }
  return made.set("manual.css", styles.replaceAll("../wasm/", ""));
}

/**
 * Where a link leads within the site. The source code is not there.
 * @param {string} target
 */
function addressOf(target) {
  if (/^(https:|#)/.test(target)) return target;
  const [, name, anchor] = /^(?:docs\/|\.\.\/)?([\w-]+)\.md(#.*)?$/.exec(target) ?? [];
  if (name) return `${name === "README" ? "index" : name.toLowerCase()}.html${anchor ?? ""}`;
  return /^(?:docs\/)?((?:pictures|examples)\/.+)/.exec(target)?.[1];
}

const markdown = new Marked(gfmHeadingId(), {
  walkTokens(token) {
    if (token.type === "link" || token.type === "image") token.href = addressOf(token.href) ?? "";
  },
  renderer: {
    link({ href, tokens }) {
      return href ? false : this.parser.parseInline(tokens);
    },
  },
});

/** @param {string} text */
function page(text) {
  // What scrolls sideways has to be within reach of the keyboard.
  const body = markdown
    .parse(text, { async: false })
    .replace(/<(pre|table)>/g, '<$1 tabindex="0">');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${/^# (.*)/.exec(text)?.[1]} · nirlab’s manual</title>
<link rel="icon" href="logo.svg">
<link rel="stylesheet" href="manual.css">
<nav><a href="index.html#manual"><img src="logo.svg" alt="" width="24" height="24">Manual</a><a href="../">Open the playground</a></nav>
<main>${body}</main>
</html>
`;
}
