// The editor's cursor selects a block, and a selected block lights up its lines in the editor.

import { effect } from "@preact/signals";
import { cursorLine, litStretch } from "../state/input";
import { isAboutInput } from "../state/results";
import { currentTab } from "../state/work";
import { blocksOf, selectBlock, selectedBlock } from "./model";

cursorLine.subscribe((line) => {
  if (!line || currentTab.value !== "graph") return;
  selectBlock(
    blocksOf("before").find(
      ({ node: { origin } }) => origin && origin.from <= line.to && line.from <= origin.to,
    ),
  );
});

effect(() => {
  const isLinked = currentTab.value === "graph" && isAboutInput.value;
  litStretch.value = isLinked ? selectedBlock.value?.node.origin : undefined;
});
