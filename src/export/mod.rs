//! A reproducer as a test for Mesa's `src/compiler/nir/tests`: C++ that builds the shader with
//! `nir_builder`, and runs Mesa's own passes on it.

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

use crate::check::Subject;
use crate::ir::{InstrId, IntrinsicOp, Layout, Packing, Shader, Stage, StructDecl, Text, VarId};
use cpp::Statements;
use gap::Gap;
use helpers::Helper;
use rustc_hash::{FxHashMap, FxHashSet};
use std::{collections::BTreeSet, fmt::Display};

/// The release whose headers the calls are written for.
pub const MESA: &str = "Mesa 26.1";
/// A compiler takes minutes over a longer function, and nobody would review it.
pub const MAX_EXPORTED_LINES: usize = 20_000;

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
    gaps: Messages,
    notes: Messages,
}

impl MesaTest {
    pub fn of(subject: &Subject) -> Result<Self, TooLongToExport> {
        let shader = &*subject.before;
        let size = shader.bodies().map(|body| body.items.len()).sum::<usize>();
        if size + shader.variables.len() + shader.functions.len() > MAX_EXPORTED_LINES {
            return Err(TooLongToExport);
        }
        let mut writer = Writer::new(shader);
        let stage = writer.header();
        writer.find_printf_structs();
        writer.functions();
        writer.passes(subject)?;
        Ok(writer.finish(stage))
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
            gaps: Messages::default(),
            notes: Messages::default(),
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

    fn finish(self, stage: Stage) -> MesaTest {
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
