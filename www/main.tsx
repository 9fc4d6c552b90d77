import { render } from "preact";
import { keepOffline } from "./offline/register";
import { App } from "./shell/App";
import { start } from "./state/startup";

const root = document.getElementById("app");
if (root) {
  void start();
  keepOffline();
  root.replaceChildren();
  render(<App />, root);
}
