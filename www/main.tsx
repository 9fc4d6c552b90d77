import { computed } from "@preact/signals";
import { render } from "preact";
import { App } from "./app/App";
import { keepOffline } from "./offline/register";
import { answered } from "./state/results";
import { start } from "./state/startup";

const root = document.getElementById("app");
if (root) {
  void start();
  computed(() => !!answered.value).subscribe((hasResult) => hasResult && keepOffline());
  root.replaceChildren();
  render(<App />, root);
}
