// Runs a file of SMT-LIB through Z3's own build for npm, and prints its answers.

import { readFileSync } from "node:fs";
import { init } from "z3-solver";

const { Z3, em } = await init();
const context = Z3.mk_context(Z3.mk_config());
// The package's own wrapper frees the text while another thread still reads it, which garbles it now and then.
const answers = em.ccall(
  "Z3_eval_smtlib2_string",
  "string",
  ["number", "string"],
  [context, readFileSync(process.argv[2], "utf8")],
);
// Its threads would keep Node running.
process.stdout.write(answers, () => process.exit());
