//! Functions, their control flow, and the calls between them.

use super::phis::MesaBlocks;
use super::{Cpp, Gap, Helper, Writer, cpp};
use crate::analysis::Structure;
use crate::ir::{
    Body, Call, Function, Index, Instr, InstrId, IntrinsicOp, Item, Jump, Kind, Shader, Shape,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// What the code of one function needs to know.
pub struct FunctionScope<'a> {
    /// Its `nir_function_impl`.
    pub function: String,
    /// The position of the function that a call of each name reaches, and its number of parameters.
    callees: &'a FxHashMap<&'a str, (usize, usize)>,
    is_in_loop: bool,
}

/// The first call of each function, by the function's name.
type FirstCalls<'a> = FxHashMap<&'a str, &'a Instr>;

impl Writer<'_> {
    pub(super) fn functions(&mut self) {
        let shader = self.shader;
        let mut calls = FirstCalls::default();
        for (_, instr) in shader.code() {
            if let Kind::Call(call) = &instr.kind {
                calls.entry(&call.callee).or_insert(instr);
            }
        }
        let (entry, mut callees) = (entry_point(shader, &calls), FxHashMap::default());
        let defined = shader.callable_functions();
        for (position, function) in shader.functions.iter().enumerate() {
            let count = self.declare_function(position, Some(position) == entry, &calls);
            if defined.get(&*function.name).is_none_or(|&reached| reached == position) {
                callees.insert(&*function.name, (position, count));
            }
        }
        self.declarations.end_paragraph();
        for &id in &shader.globals {
            self.variable(id, "b->impl");
        }

        let has_several = shader.functions.len() > 1;
        for (position, function) in shader.functions.iter().enumerate() {
            let Some(body) = &function.body else { continue };
            let function = match has_several {
                true => format!("{}->impl", self.function_name(position)),
                false => "b->impl".into(),
            };
            if has_several {
                self.code.open("{");
                self.code.add(format!("*b = nir_builder_at(nir_after_impl({function}));"));
            }
            self.body(body, FunctionScope { function, callees: &callees, is_in_loop: false });
            if has_several {
                self.code.close("}");
            }
            self.code.end_paragraph();
        }
    }

    fn function_name(&self, position: usize) -> String {
        cpp::name("function", position, &self.shader.functions[position].name)
    }

    /// Returns its number of parameters. The test's fixture has already made the entry point.
    fn declare_function(&mut self, position: usize, is_entry: bool, calls: &FirstCalls) -> usize {
        let function = &self.shader.functions[position];
        let (name, what) =
            (self.function_name(position), format!("the function `{:.60}`", function.name));
        let parameters = parameters(self.shader, function, calls).unwrap_or_else(|| {
            let error = self.gap(&what, Gap::NotShown("the sizes of its parameters"));
            self.declarations.add(error);
            Vec::new()
        });
        if is_entry && !parameters.is_empty() {
            let error = self.gap(&what, Gap::EntryParameters);
            self.declarations.add(error);
        }
        if !is_entry {
            let pair = |shape: &Shape| format!("{{{}, {}}}", shape.components, shape.bits);
            let pairs = parameters.iter().map(pair).collect::<Vec<_>>().join(", ");
            let (helper, title) =
                (self.helper(Helper::DeclareFunction), cpp::string(&function.name));
            let unused = if function.body.is_some() { "" } else { "UNUSED " };
            self.declarations
                .add(format!("{unused}nir_function *{name} = {helper}({title}, {{{pairs}}});"));
            if function.body.is_some() {
                self.declarations.add(format!("nir_function_impl_create({name});"));
            }
        } else if self.shader.functions.len() > 1 {
            self.declarations.add(format!("nir_function *{name} = b->impl->function;"));
        }
        parameters.len()
    }

    fn body(&mut self, body: &Body, mut scope: FunctionScope) {
        let shader = self.shader;
        for &id in &body.locals {
            self.variable(id, &scope.function);
        }
        if body.preamble.is_some() {
            self.note("a preamble is exported as a function like any other");
        }
        self.stand_ins(body);
        let structure = Structure::of(shader, body);
        let (mesa_blocks, mut blocks) = (MesaBlocks::of(&structure), structure.blocks.iter());
        let outputs: FxHashSet<_> = body.outputs.iter().collect();
        for (at, &item) in body.items.iter().enumerate() {
            match item {
                Item::Block(_) => {
                    scope.is_in_loop = blocks.next().is_some_and(|it| it.innermost_loop.is_some());
                }
                Item::Instr(id) => {
                    self.instr(id, &scope);
                    if outputs.contains(&id) && shader[id].has_value() {
                        self.note(
                            "`nir_use` keeps the values that the fragment leaves for other code",
                        );
                        self.code.add(format!("nir_use(b, {});", self.value(id)));
                    }
                    self.pin(id);
                }
                Item::Gap(_) => {
                    let error = self.gap("all of the code", Gap::MissingLines);
                    self.code.add(error);
                }
                Item::Open(id) => self.code.open(match shader[id].srcs.first() {
                    Some(&condition) => format!("nir_push_if(b, {});", self.operand(condition)),
                    None if mesa_blocks.has_continue_construct(id) => {
                        "nir_loop_add_continue_construct(nir_push_loop(b));".into()
                    }
                    None => "nir_push_loop(b);".into(),
                }),
                Item::Else(id) if shader[id].is_loop() => {
                    self.code.reopen("nir_push_continue(b, NULL);")
                }
                Item::Else(_) => {
                    let is_empty =
                        matches!(body.items[at + 1..], [Item::Block(_), Item::Close(_), ..]);
                    if !is_empty {
                        self.code.reopen("nir_push_else(b, NULL);");
                    }
                }
                Item::Close(id) if shader[id].is_loop() => {
                    self.code.close("nir_pop_loop(b, NULL);")
                }
                Item::Close(_) => self.code.close("nir_pop_if(b, NULL);"),
            }
        }
        self.place_phis(body, &structure, &mesa_blocks);
    }

    pub(super) fn call(&self, id: InstrId, call: &Call, scope: &FunctionScope) -> Cpp {
        if !call.is_plain() {
            return Err(Gap::IndirectCall);
        }
        let arguments = self.operands(id);
        let &(callee, _) = (scope.callees.get(&*call.callee))
            .filter(|(_, parameters)| *parameters == arguments.len())
            .ok_or_else(|| Gap::NoCallee(call.callee.clone()))?;
        let callee = self.function_name(callee);
        Ok(match arguments.is_empty() {
            true => format!("nir_build_call(b, {callee}, 0, NULL)"),
            false => format!("nir_call(b, {callee}, {})", arguments.join(", ")),
        })
    }
}

pub fn jump(jump: Jump, scope: &FunctionScope) -> Cpp {
    match jump {
        Jump::Abort => Err(Gap::NoSuchJump),
        Jump::Break | Jump::Continue if !scope.is_in_loop => Err(Gap::NotShown("its loop")),
        _ => Ok(format!("nir_jump(b, nir_jump_{})", jump.name())),
    }
}

/// Old dumps do not mark it. Then it is `main`, or else the last function that nothing calls.
fn entry_point(shader: &Shader, calls: &FirstCalls) -> Option<usize> {
    let defined = shader.functions.iter().enumerate().filter(|(_, it)| it.body.is_some());
    let claim = |(_, function): &(usize, &Function)| {
        let is_marked = function.is_marked_as_entry();
        (is_marked, &*function.name == "main", !calls.contains_key(&*function.name))
    };
    defined.max_by_key(claim).map(|(position, _)| position)
}

/// From a signature such as `(32 offset, 32x4)`. Old dumps say `(2 params)`, and leave the rest to the uses.
fn parameters(shader: &Shader, function: &Function, calls: &FirstCalls) -> Option<Vec<Shape>> {
    let list = function.signature.as_ref().and_then(|it| it.strip_prefix('(')?.split(')').next());
    if let Some(list) = list.filter(|list| !list.ends_with(" params")) {
        let shape = |parameter: &str| {
            let size = parameter.split_whitespace().next()?;
            let (bits, components) = size.split_once('x').unwrap_or((size, "1"));
            Some(Shape::new(bits.parse().ok()?, components.parse().ok()?))
        };
        let parameters = list.split(',').filter(|parameter| !parameter.trim().is_empty());
        return parameters.map(shape).collect();
    }
    if let Some(call) = calls.get(&*function.name) {
        return Some(call.srcs.iter().map(|&src| shader.shape_of(src)).collect());
    }
    let loads = function.body.iter().flat_map(Body::instrs).map(|id| &shader[id]);
    let loads: FxHashMap<_, _> = loads
        .filter(|instr| instr.intrinsic_op() == Some(IntrinsicOp::LoadParam))
        .map(|load| (load.indices().number(Index::ParamIdx), load.shape()))
        .collect();
    let stated = list.and_then(|list| list.trim_end_matches(" params").parse().ok());
    let count = stated.unwrap_or(loads.len() as i64);
    (0..count).map(|index| loads.get(&index).copied()).collect()
}
