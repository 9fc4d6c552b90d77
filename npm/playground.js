#!/usr/bin/env node
// Serves the built playground.

import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import sirv from "sirv";

const USAGE = "usage: nirlab-playground [--port 5173] [--host localhost]";

/** @param {unknown} error */
function fail(error) {
  console.error(`error: ${error instanceof Error ? error.message : error}\n${USAGE}`);
  process.exitCode = 2;
}

function serve() {
  const { values } = parseArgs({
    options: {
      port: { type: "string", default: "5173" },
      host: { type: "string", default: "localhost" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) return console.log(USAGE);
  const site = sirv(fileURLToPath(new URL("../dist", import.meta.url)), { etag: true, maxAge: 0 });
  const server = createServer(site).on("error", fail);
  server.listen(Number(values.port), values.host, () => {
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    console.log(`nirlab is at http://${values.host}:${port}/`);
  });
}

try {
  serve();
} catch (error) {
  fail(error);
}
