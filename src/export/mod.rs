//! A reproducer as a test for Mesa's `src/compiler/nir/tests`: C++ that builds the shader with
//! `nir_builder`, and runs Mesa's own passes on it.
//!
//! `%5` is `v5` there, or `d5` if it is a deref. A gap in the shader is an `#error` at its place, and a
//! missing pass is an `ADD_FAILURE()`, so that the rest still runs. The shader's name and hash, its comments
//! and its debug information are not exported.

mod assertions;
mod cpp;
mod derefs;
mod functions;
mod gap;
mod header;
mod helpers;
mod indices;
mod intrinsics;
mod names;
mod passes;
mod phis;
mod texture;
mod types;
mod values;
mod variables;

use crate::check::{Counterexample, Finding, Subject, Verdict};
use crate::ir::{InstrId, IntrinsicOp, Layout, Packing, Shader, Stage, StructDecl, Text, VarId};
use assertions::Assertions;
use cpp::Statements;
use gap::Gap;
use helpers::Helper;
use rustc_hash::{FxHashMap, FxHashSet};
use std::{collections::BTreeSet, fmt::Display};

/// The release whose headers the calls are written for.
pub const MESA: &str = "Mesa 26.1";
/// A compiler takes minutes over a longer function, and nobody would review it.
pub const MAX_EXPORTED_LINES: usize = 20_000;
const MAX_SHOWN_INPUTS: usize = 4000;

#[derive(Debug, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MesaTest {
    pub code: String,
    /// What cannot be exported, and why. At each, the code stops the compiler or fails the test.
    pub gaps: Vec<String>,
    /// What the test assumes, or does otherwise than nirlab.
    pub notes: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("the shader is over the limit of {MAX_EXPORTED_LINES} lines for a test; reduce it first")]
pub struct TooLongToExport;

/// A piece of C++, or why there is none.
type Cpp = Result<String, Gap>;

/// Messages in the order in which they first came.
#[derive(Default)]
struct Messages {
    list: Vec<String>,
    seen: FxHashSet<String>,
}

struct Writer<'a> {
    shader: &'a Shader,
    layout: Layout,
    /// The size that `nir_builder` gives to a pointer at a variable.
    pointer_bits: u8,
    printf_structs: FxHashMap<VarId, StructDecl>,
    /// The header, functions, types and variables, which all code can see.
    declarations: Statements,
    code: Statements,
    helpers: BTreeSet<Helper>,
    /// The C++ names of what is declared so far.
    structs: FxHashMap<(Text, Option<Packing>), String>,
    variables: FxHashMap<VarId, String>,
    /// The values that later code refers to, which therefore need a name.
    used: FxHashSet<InstrId>,
    used_variables: FxHashSet<VarId>,
    /// Whether a loop has got a continue construct that the dump lacks.
    adds_continues: bool,
    assertions: Assertions,
    gaps: Messages,
    notes: Messages,
}

impl MesaTest {
    /// It is quick, so it can come before the check.
    pub fn require_short(Subject { before, .. }: &Subject) -> Result<(), TooLongToExport> {
        let items = before.bodies().map(|body| body.items.len()).sum::<usize>();
        let size = items + before.variables.len() + before.functions.len();
        if size > MAX_EXPORTED_LINES { Err(TooLongToExport) } else { Ok(()) }
    }

    /// If the check has found a fault, the test asserts the right values, or else says what to assert.
    pub fn of(subject: &Subject, finding: Option<&Finding>) -> Result<Self, TooLongToExport> {
        Self::require_short(subject)?;
        let mut writer = Writer::new(&subject.before);
        let inputs = match finding.map(|finding| &finding.verdict) {
            Some(Verdict::Differs(found)) if !found.is_rounding() => {
                writer.take_counterexample(subject, found)
            }
            _ => None,
        };
        let stage = writer.header();
        writer.find_printf_structs();
        writer.functions();
        writer.passes(subject)?;
        Ok(writer.finish(stage, inputs))
    }
}

impl<'a> Writer<'a> {
    fn new(shader: &'a Shader) -> Self {
        let operands = shader.bodies().flat_map(|body| body.nodes()).flat_map(|id| {
            // In Mesa a printf's format is an index and no operand, so its constant needs no name.
            let is_printf = shader[id].intrinsic_op() == Some(IntrinsicOp::Printf);
            shader[id].srcs.iter().skip(usize::from(is_printf && shader[id].srcs.len() == 2))
        });
        let outputs = shader.bodies().flat_map(|body| body.outputs.iter().copied());
        Self {
            shader,
            layout: Layout::of(shader),
            pointer_bits: header::pointer_bits(shader),
            printf_structs: FxHashMap::default(),
            declarations: Statements::default(),
            code: Statements::default(),
            helpers: BTreeSet::new(),
            structs: FxHashMap::default(),
            variables: FxHashMap::default(),
            used: operands
                .map(|src| src.value)
                .chain(outputs.filter(|&id| shader[id].has_value()))
                .collect(),
            used_variables: shader.code().filter_map(|(id, _)| shader.deref_variable(id)).collect(),
            adds_continues: false,
            assertions: Assertions::default(),
            gaps: Messages::default(),
            notes: Messages::default(),
        }
    }

    /// Returns the inputs for the top of the test, if it cannot assert anything itself.
    fn take_counterexample(&mut self, subject: &Subject, found: &Counterexample) -> Option<String> {
        match Assertions::of(subject, found) {
            Ok(assertions) => {
                self.assertions = assertions;
                self.name_given_values();
                self.note(format!("the test fails if this happens in Mesa too: {}", found.message));
                None
            }
            Err(obstacle) => {
                self.note(format!(
                    "Mesa's constant folder cannot show the fault, since {obstacle}; assert at the end that this does not happen: {}",
                    found.message
                ));
                let inputs = found.inputs.to_string();
                let words: Vec<_> = inputs.split_whitespace().collect();
                Some(match inputs.len() {
                    ..MAX_SHOWN_INPUTS => {
                        format!("It happens on these inputs: {}", words.join(" "))
                    }
                    _ => "`nirlab check` prints the inputs on which it happens.".into(),
                })
            }
        }
    }

    fn note(&mut self, message: impl Into<String>) {
        self.notes.add(message.into());
    }

    fn record_gap(&mut self, what: &str, cause: impl Display) -> String {
        let message = format!("cannot export {what}: {cause}");
        self.gaps.add(message.clone());
        message
    }

    /// Gives the line that stops the compiler in place of what cannot be exported.
    fn gap(&mut self, what: &str, cause: impl Display) -> String {
        format!("#error {}", cpp::string(&self.record_gap(what, cause)))
    }

    /// The name by which to call a helper, which the test then defines.
    fn helper(&mut self, helper: Helper) -> &'static str {
        self.helpers.insert(helper);
        helper.into()
    }

    fn finish(self, stage: Stage, inputs: Option<String>) -> MesaTest {
        let stage = stage.in_mesa();
        let Self { declarations, code, helpers, .. } = self;
        let (gaps, notes) = (self.gaps.list, self.notes.list);
        let mut about = vec![format!(
            "Exported by nirlab {} for {MESA}. Put it in src/compiler/nir/tests, and add it to \
             nir_tests in src/compiler/nir/meson.build.",
            env!("CARGO_PKG_VERSION")
        )];
        about.extend(gaps.iter().map(|gap| format!("Error: {gap}.")));
        about.extend(notes.iter().map(|note| format!("Note: {note}.")));
        about.extend(inputs);
        let about = cpp::comment(&about);
        let helpers: String = helpers.iter().map(|it| format!("\n{}", it.definition())).collect();
        let body = [declarations.text, code.text].join("\n");
        let body = body.trim_matches('\n');
        let code = format!(
            r#"{about}
#include "nir_test.h"

namespace {{

class nir_reproducer_test : public nir_test {{
protected:
   nir_reproducer_test()
      : nir_test::nir_test("nir_reproducer_test", {stage})
   {{
   }}
{helpers}}};

}} /* namespace */

TEST_F(nir_reproducer_test, reproducer)
{{
{body}
}}
"#
        );
        MesaTest { code, gaps, notes }
    }
}

impl Messages {
    fn add(&mut self, message: String) {
        if self.seen.insert(message.clone()) {
            self.list.push(message);
        }
    }
}
