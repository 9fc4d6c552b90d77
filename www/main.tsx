import { render } from "preact";
import { App } from "./app/App";
import { keepOffline } from "./offline/register";
import { isCourse } from "./state/embedding";
import { refresh } from "./state/results";
import { start } from "./state/startup";

const root = document.getElementById("app");
if (root) {
  // The course brings work of its own. The rest of the site is stored once the engine has answered.
  if (!isCourse) void start().then(refresh).then(keepOffline);
  root.replaceChildren();
  render(<App />, root);
}
