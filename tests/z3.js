// Runs a file of SMT-LIB through Z3's own build for npm, and prints its answers.

import { readFileSync } from "node:fs";
import { init } from "z3-solver";

const { Z3 } = await init();
const context = Z3.mk_context(Z3.mk_config());
const answers = await Z3.eval_smtlib2_string(context, readFileSync(process.argv[2], "utf8"));
// Its threads would keep Node running.
process.stdout.write(answers, () => process.exit());
