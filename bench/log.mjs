import { readFileSync } from "node:fs";

/** 100 states of about 500 instructions. All are the same, so each check goes on to its end. */
export function longLog() {
  const dump = readFileSync("tests/data/runs/random-09.early.nir", "utf8");
  return `nir_opt_dce\n${dump}`.repeat(100);
}
