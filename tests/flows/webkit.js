// WebKitGTK, through the WebDriver protocol. It has Safari's engine, and its rule for the clipboard.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { until } from "./until.js";

const [CONTROL, ENTER] = ["\ue009", "\ue006"];

let lastPort = Number(process.env.PORT ?? 4173);

/** A page in a profile of its own. A driver has only one session, so each page has a driver. */
export async function newPage() {
  const port = ++lastPort;
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore" });
  process.on("exit", () => driver.kill());
  const request = async (path, body, method = body ? "POST" : "GET") => {
    const address = `http://127.0.0.1:${port}/${path}`;
    const response = await fetch(address, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  };
  await until(() => request("status"), "the driver to start");
  const { sessionId } = await request("session", { capabilities: {} });
  const send = (command, body = {}) => request(`session/${sessionId}/${command}`, body);
  await send("window/rect", { x: 0, y: 0, width: 1440, height: 1000 });

  const evaluate = (script, ...args) =>
    send("execute/sync", { script: `return (${script})(...arguments)`, args });
  const find = async (value) => {
    const using = value.startsWith("//") ? "xpath" : "css selector";
    return `element/${Object.values(await send("element", { using, value }))[0]}`;
  };
  /** The keys of each chord go down one after the other, and come up in reverse. */
  const press = (chords) => {
    const actions = chords.flatMap((keys) => [
      ...keys.map((value) => ({ type: "keyDown", value })),
      ...keys.toReversed().map((value) => ({ type: "keyUp", value })),
    ]);
    return send("actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  };
  // The protocol reports no errors of the page, so the page collects them from its load on.
  const errors = [];
  const readErrors = async () => {
    errors.push(...(await evaluate(() => window.errors?.splice(0) ?? [])));
    return errors;
  };
  const load = async (command, body) => {
    await readErrors();
    await send(command, body);
    await evaluate(() => {
      window.errors = [];
      // The browser's remark on a ResizeObserver that has to wait a frame comes without an error.
      addEventListener("error", ({ error }) => error && window.errors.push(String(error)));
      addEventListener("unhandledrejection", ({ reason }) => window.errors.push(String(reason)));
    });
  };
  return {
    goto: (url) => load("url", { url }),
    reload: () => load("refresh"),
    evaluate,
    click: (selector) =>
      until(async () => (await send(`${await find(selector)}/click`)) ?? true, selector),
    type: (text) => press([...text].map((key) => [key === "\n" ? ENTER : key])),
    pressWithControl: (key) => press([[CONTROL, key]]),
    upload: async (selector, text) => send(`${await find(selector)}/value`, { text }),
    errors: readErrors,
    async close() {
      await request(`session/${sessionId}`, undefined, "DELETE");
      driver.kill();
      await once(driver, "exit");
    },
  };
}
