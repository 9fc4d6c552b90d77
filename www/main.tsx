import { render } from "preact";
import { App } from "./shell/App";
import { start } from "./state/startup";

const root = document.getElementById("app");
if (root) {
  void start();
  root.replaceChildren();
  render(<App />, root);
}
