//! Functions, their control flow, and the calls between them.

use super::phis::Loops;
use super::{Cpp, Helper, MESA, Writer, cpp};
use crate::ir::{
    Body, Call, Function, Index, InstrId, IntrinsicOp, Item, Jump, Kind, Shader, Shape,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// What the code of one function needs to know.
pub struct Scope<'a> {
    /// Its `nir_function_impl`.
    pub function: String,
    /// The position of the function that a call of each name reaches, and its number of parameters.
    callees: &'a FxHashMap<&'a str, (usize, usize)>,
    open_loops: usize,
}

impl Writer<'_> {
    pub(super) fn functions(&mut self) {
        let shader = self.shader;
        let (entry, mut callees) = (entry_point(shader), FxHashMap::default());
        let defined = shader.callable_functions();
        for (position, function) in shader.functions.iter().enumerate() {
            let count = self.declare_function(position, function, Some(position) == entry);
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
                self.code.add("{");
                self.code.depth += 1;
                self.code.add(format!("*b = nir_builder_at(nir_after_impl({function}));"));
            }
            self.body(body, Scope { function, callees: &callees, open_loops: 0 });
            if has_several {
                self.code.depth = 0;
                self.code.add("}");
            }
            self.code.end_paragraph();
        }
    }

    fn function_name(&self, position: usize) -> String {
        cpp::name("function", position, &self.shader.functions[position].name)
    }

    /// Gives its number of parameters. The fixture has already made the entry point.
    fn declare_function(&mut self, position: usize, function: &Function, is_entry: bool) -> usize {
        let (name, what) =
            (self.function_name(position), format!("the function `{:.60}`", function.name));
        let parameters = parameters(self.shader, function).unwrap_or_else(|cause| {
            let error = self.gap(&what, cause);
            self.declarations.add(error);
            Vec::new()
        });
        if is_entry && !parameters.is_empty() {
            let error = self.gap(&what, "the entry point of a `nir_test` has no parameters");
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

    fn body(&mut self, body: &Body, mut scope: Scope) {
        let shader = self.shader;
        for &id in &body.locals {
            self.variable(id, &scope.function);
        }
        if body.preamble.is_some() {
            self.note("a preamble is exported as a function like any other");
        }
        self.stand_ins(body);
        let loops = Loops::of(shader, body);
        let outputs: FxHashSet<_> = body.outputs.iter().collect();
        for (at, &item) in body.items.iter().enumerate() {
            match item {
                Item::Block(_) => {}
                Item::Instr(id) => {
                    self.instr(id, &scope);
                    if outputs.contains(&id) && shader[id].has_value() {
                        self.note(
                            "`nir_use` keeps the values that the fragment leaves for other code",
                        );
                        self.code.add(format!("nir_use(b, {});", self.value(id)));
                    }
                }
                Item::Gap(_) => {
                    let error = self.gap("all of the code", "the paste leaves out some lines");
                    self.code.add(error);
                }
                Item::Open(id) => self.open(id, loops.has_construct(id), &mut scope),
                Item::Else(id) | Item::Close(id) => {
                    let is_empty_else =
                        matches!(body.items[at + 1..], [Item::Block(_), Item::Close(_), ..]);
                    let call = match (item, shader[id].kind == Kind::If) {
                        (Item::Else(_), true) if is_empty_else => continue,
                        (Item::Else(_), true) => "nir_push_else",
                        (Item::Else(_), false) => "nir_push_continue",
                        (_, true) => "nir_pop_if",
                        (_, false) => "nir_pop_loop",
                    };
                    scope.open_loops -= usize::from(call == "nir_pop_loop");
                    self.code.depth -= 1;
                    self.code.add(format!("{call}(b, NULL);"));
                    self.code.depth += usize::from(item == Item::Else(id));
                }
            }
        }
        self.place_phis(body, &loops);
    }

    fn open(&mut self, id: InstrId, has_construct: bool, scope: &mut Scope) {
        let line = match self.shader[id].srcs.first() {
            Some(condition) => format!("nir_push_if(b, {});", self.operand(*condition)),
            None if has_construct => "nir_loop_add_continue_construct(nir_push_loop(b));".into(),
            None => "nir_push_loop(b);".into(),
        };
        scope.open_loops += usize::from(self.shader[id].kind != Kind::If);
        self.code.add(line);
        self.code.depth += 1;
    }

    pub(super) fn call(&self, id: InstrId, call: &Call, scope: &Scope) -> Cpp {
        if !call.is_plain() {
            return Err("only direct calls are exported".into());
        }
        let arguments = self.operands(id);
        let &(callee, _) = (scope.callees.get(&*call.callee))
            .filter(|(_, parameters)| *parameters == arguments.len())
            .ok_or_else(|| {
                format!("the dump declares no `{:.60}` with these parameters", call.callee)
            })?;
        let callee = self.function_name(callee);
        Ok(match arguments.is_empty() {
            true => format!("nir_build_call(b, {callee}, 0, NULL)"),
            false => format!("nir_call(b, {callee}, {})", arguments.join(", ")),
        })
    }
}

pub fn jump(jump: Jump, scope: &Scope) -> Cpp {
    match jump {
        Jump::Abort => Err(format!("{MESA} has no such jump")),
        Jump::Break | Jump::Continue if scope.open_loops == 0 => {
            Err("the dump does not show its loop".into())
        }
        _ => Ok(format!("nir_jump(b, nir_jump_{})", jump.name())),
    }
}

/// Old dumps do not mark it. Then it is `main`, or else the last function that nothing calls.
fn entry_point(shader: &Shader) -> Option<usize> {
    let callees = shader.code().filter_map(|(_, instr)| match &instr.kind {
        Kind::Call(call) => Some(&call.callee),
        _ => None,
    });
    let callees: FxHashSet<_> = callees.collect();
    let defined = shader.functions.iter().enumerate().filter(|(_, it)| it.body.is_some());
    let claim = |(_, function): &(usize, &Function)| {
        let is_marked = function.signature.as_ref().is_some_and(|it| it.contains("(entrypoint)"));
        (is_marked, &*function.name == "main", !callees.contains(&function.name))
    };
    defined.max_by_key(claim).map(|(position, _)| position)
}

/// From a signature such as `(32 offset, 32x4)`. Old dumps say `(2 params)`, and leave the rest to the uses.
fn parameters(shader: &Shader, function: &Function) -> Result<Vec<Shape>, &'static str> {
    const UNKNOWN: &str = "the dump does not show the sizes of its parameters";
    let list = function.signature.as_ref().and_then(|it| it.strip_prefix('(')?.split(')').next());
    if let Some(list) = list.filter(|list| !list.ends_with(" params")) {
        let shape = |parameter: &str| {
            let size = parameter.split_whitespace().next()?;
            let (bits, components) = size.split_once('x').unwrap_or((size, "1"));
            Some(Shape::new(bits.parse().ok()?, components.parse().ok()?))
        };
        let parameters = list.split(',').filter(|parameter| !parameter.trim().is_empty());
        return parameters.map(|parameter| shape(parameter).ok_or(UNKNOWN)).collect();
    }
    let calls_it = |kind: &Kind| matches!(kind, Kind::Call(call) if call.callee == function.name);
    if let Some((_, call)) = shader.code().find(|(_, instr)| calls_it(&instr.kind)) {
        return Ok(call.srcs.iter().map(|&src| shader.shape_of(src)).collect());
    }
    let loads = function.body.iter().flat_map(Body::instrs).map(|id| &shader[id]);
    let loads: FxHashMap<_, _> = loads
        .filter(|instr| instr.intrinsic_op() == Some(IntrinsicOp::LoadParam))
        .map(|load| (load.indices().number(Index::ParamIdx), load.shape()))
        .collect();
    let stated = list.and_then(|list| list.trim_end_matches(" params").parse().ok());
    let count = stated.unwrap_or(loads.len() as i64);
    (0..count).map(|index| loads.get(&index).copied().ok_or(UNKNOWN)).collect()
}
