//! Every item that `cargo doc` shows, with its exact type. The compiler checks this file.

use la_arena::{Arena, Idx};
use nirlab::{ir::*, passes::*, run::*, text, text::*};
use serde::Serialize;
use smallvec::SmallVec;
use std::fmt::{Debug, Display};
use std::ops::{Index, IndexMut, Range};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::{borrow::Cow, error::Error, hash::Hash, rc::Rc, str::FromStr, sync::Arc};

macro_rules! items {
    ($($item:path: $ty:ty;)*) => { $(const _: $ty = $item;)* };
}

/// Each field can be read and written, and has just this type: no coercion reaches into a tuple.
macro_rules! fields {
    ($($owner:ty { $($field:tt: $ty:ty),* })*) => {
        $($(const _: fn(&mut $owner) = |owner| {
            let field = (&mut owner.$field,);
            let _: (&mut $ty,) = field;
        };)*)*
    };
}

macro_rules! traits {
    ($($($ty:ty),+: [$($bounds:tt)+])*) => { $(traits!(@ [$($bounds)+] $($ty),+);)* };
    (@ [$($bounds:tt)+] $($ty:ty),+) => {
        const _: () = {
            const fn has<T: $($bounds)+>() {}
            $(has::<$ty>();)+
        };
    };
}

// ir

type B = Builder<'static>;
type Arm = fn(&mut B) -> Src;

const _: fn(InstrId, VarId) -> (Idx<Instr>, Idx<Variable>) = |instr, var| (instr, var);
const _: fn(Text, Refusal) -> (Arc<str>, String) = |text, refusal| (text, refusal);

fields! {
    B { shader: &'static mut Shader }
    Deref { step: DerefStep, modes: Text, ty: Type, settings: Text }
    Instr { srcs: SmallVec<[Src; 3]>, span: Span }
    Journal { warnings: Vec<Warning> }
    Shader { header: Header, globals: Vec<VarId>, variables: Arena<Variable> }
    Shape { bits: u8, components: u8 }
    Span { start: u32, end: u32 }
    Src { value: InstrId, swizzle: Swizzle }
    Type { name: Text, lengths: Vec<Option<u64>> }
    Variable { name: Text, mode: Mode, ty: Type }
    Violation { instr: InstrId, message: String }
    Warning { span: Option<Span>, message: String }
}

items! {
    rewrite: fn(&mut Shader, &mut Journal, fn(&mut Builder) -> Result<(), Refusal>);
    validate: fn(&Shader) -> Vec<Violation>;

    B::id: fn(&B) -> InstrId;
    B::instr: fn(&B) -> &Instr;
    B::edit: fn(&mut B) -> &mut Instr;
    B::turn_into: fn(&mut B, &str, &[Src]);
    B::turn_into_constant: fn(&mut B, &[u64]);
    B::forward: fn(&mut B, Src);
    B::place: fn(&mut B) -> Src;
    B::remove: fn(&mut B);
    B::redirect_uses: fn(&mut B, Src);
    B::replace_with: fn(&mut B, Src);
    B::remark: fn(&mut B, &'static str);
    B::remark: fn(&mut B, String);
    B::remark: fn(&mut B, Cow<'static, str>);
    B::warn: fn(&mut B, String);
    B::shape: fn(&B, Src) -> Shape;
    B::int: fn(&mut B, u8, i64) -> Src;
    B::float: fn(&mut B, u8, f64) -> Src;
    B::splat: fn(&mut B, Shape, u64) -> Src;
    B::constant: fn(&mut B, u8, &[u64]) -> Src;
    B::alu: fn(&mut B, &str, [Src; 2]) -> Src;
    B::alu: fn(&mut B, &str, &'static [Src]) -> Src;
    B::alu: fn(&mut B, &str, Vec<Src>) -> Src;
    B::alu: fn(&mut B, &str, SmallVec<[Src; 3]>) -> Src;
    B::vec: fn(&mut B, &[Src]) -> Src;
    B::value: fn(&mut B, Src) -> Src;
    B::alu_imm: fn(&mut B, &str, Src, i64) -> Src;
    B::resize: fn(&mut B, &str, Src, u8) -> Src;
    B::intrinsic: fn(&mut B, &str, &[Src], Indices, Shape) -> Src;
    B::effect: fn(&mut B, &str, &[Src], Indices);
    B::deref: fn(&mut B, Deref, &[Src]) -> Src;
    B::load_deref: fn(&mut B, Src, Shape, &str) -> Src;
    B::store_deref: fn(&mut B, Src, Src, &str);
    B::if_else: fn(&mut B, Src, Arm, Arm) -> Src;
    B::if_then: fn(&mut B, Src, Arm);
    B::if_then::<()>: fn(&mut B, Src, fn(&mut B));

    Deref::mode: fn(&Deref) -> Mode;
    Deref::mode_name: fn(&Deref) -> &str;

    DerefStep::Var: fn(VarId) -> DerefStep;
    DerefStep::Array: fn(Option<i64>) -> DerefStep;
    DerefStep::PtrAsArray: fn(Option<i64>) -> DerefStep;
    DerefStep::Wildcard: DerefStep;
    DerefStep::Struct: fn(Text) -> DerefStep;
    DerefStep::Cast: DerefStep;

    Header::get: for<'a> fn(&'a Header, &str) -> Option<&'a str>;
    Header::workgroup_size: fn(&Header) -> Option<[u32; 3]>;
    Header::shared_size: fn(&Header) -> Option<u64>;

    Indices::new: fn(&'static str) -> Indices;
    Indices::new: fn(String) -> Indices;
    Indices::new: fn(Text) -> Indices;
    Indices::as_str: fn(&Indices) -> &str;
    Indices::get: for<'a> fn(&'a Indices, &str) -> Option<&'a str>;

    Instr::name: fn(&Instr) -> &str;
    Instr::shape: fn(&Instr) -> Shape;
    Instr::alu: fn(&Instr) -> Option<&str>;
    Instr::intrinsic: fn(&Instr) -> Option<&str>;
    Instr::deref: fn(&Instr) -> Option<&Deref>;
    Instr::constants: fn(&Instr) -> &[u64];
    Instr::constant: fn(&Instr) -> Option<u64>;
    Instr::index: for<'a> fn(&'a Instr, &str) -> Option<&'a str>;
    Instr::is_phi: fn(&Instr) -> bool;
    Instr::is_volatile: fn(&Instr) -> bool;
    Instr::write_mask: fn(&Instr) -> u32;
    Instr::has_side_effects: fn(&Instr) -> bool;

    Journal::has_changes: fn(&Journal) -> bool;
    Journal::remark: fn(&mut Journal, &'static str);
    Journal::remark: fn(&mut Journal, String);
    Journal::remark: fn(&mut Journal, Cow<'static, str>);
    Journal::touch: fn(&mut Journal, InstrId);
    Journal::warn: fn(&mut Journal, Option<Span>, &'static str);
    Journal::warn: fn(&mut Journal, Option<Span>, String);

    Mode::Input: Mode;
    Mode::Output: Mode;
    Mode::Uniform: Mode;
    Mode::Ubo: Mode;
    Mode::Ssbo: Mode;
    Mode::Local: Mode;
    Mode::Other: Mode;

    Shader::instruction_count: fn(&Shader) -> usize;
    Shader::shape_of: fn(&Shader, Src) -> Shape;
    Shader::whole_value: fn(&Shader, Src) -> Option<InstrId>;
    Shader::deref_path: fn(&Shader, InstrId) -> Vec<(InstrId, &Deref)>;
    Shader::deref_variable: fn(&Shader, InstrId) -> Option<VarId>;
    Shader::array_index: fn(&Shader, InstrId) -> Option<Result<i64, Src>>;

    Shape::new: fn(u8, u8) -> Shape;
    Shape::scalar: fn(u8) -> Shape;
    Shape::bytes: fn(Shape) -> u64;

    Span::range: fn(Span) -> Range<usize>;

    Src::channel: fn(Src, u8) -> Src;
    Src::swizzled: fn(Src, [u8; 2]) -> Src;
    Src::swizzled: fn(Src, Range<u8>) -> Src;

    Swizzle::len: fn(Swizzle) -> u8;
    Swizzle::is_empty: fn(Swizzle) -> bool;
    Swizzle::get: fn(Swizzle, u8) -> u8;

    Type::new: fn(&str, Vec<Option<u64>>) -> Type;
    Type::named: fn(&str) -> Type;
    Type::is_array: fn(&Type) -> bool;
    Type::element: fn(&Type) -> Option<(Type, Option<u64>)>;
}

const _: fn(&Indices) -> Vec<&str> = |indices| Indices::iter(indices).collect();
const _: fn(&Shader) -> Vec<(InstrId, &Instr)> = |shader| Shader::code(shader).collect();
const _: fn(Swizzle) -> Vec<u8> = |swizzle| Swizzle::iter(swizzle).collect();

traits! {
    Deref, DerefStep, Indices, Type, Variable: [Clone + Debug + Eq + Hash]
    InstrId, VarId: [Copy + Debug + Ord + Hash]
    Mode, Shape, Swizzle: [Copy + Debug + Eq + Hash]
    Span, Src: [Copy + Debug + Eq]
    Header, Instr, Journal, Shader, Violation, Warning: [Clone + Debug]
    Header, Indices, Journal, Shader, Span, Swizzle: [Default]
    Shape, Type: [Display]
    Shader: [Index<InstrId, Output = Instr> + IndexMut<InstrId>]
    Src: [From<InstrId>]
    Swizzle: [FromIterator<u8>]
    B: [Send + Sync + Unpin + RefUnwindSafe]
    Deref, DerefStep, Header, Indices, Instr, InstrId, Journal, Mode, Shader, Shape, Span, Src,
    Swizzle, Type, VarId, Variable, Violation, Warning:
        [Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static]
}

// text

fields! {
    Diagnostic { severity: Severity, span: Span, message: String }
    Listing { text: String }
    Position { line: u32, column: u32, utf16: u32 }
    Reading { shader: Shader, diagnostics: Vec<Diagnostic> }
}

items! {
    text::read: fn(&str) -> Reading;
    text::print: fn(&Shader) -> Listing;
    text::renumber: fn(&mut Shader);
    Locator::new: fn(&'static str) -> Locator<'static>;
    Locator::locate: fn(&mut Locator<'static>, u32) -> Position;
    Reading::has_errors: fn(&Reading) -> bool;
}

traits! {
    Diagnostic: [Clone + Debug + Eq]
    Listing, Reading: [Debug + Default]
    Position: [Copy + Debug + Eq]
    Severity: [Copy + Debug + Ord + Serialize]
    Diagnostic, Listing, Locator<'static>, Position, Reading, Severity:
        [Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static]
}

// passes

type Name = &'static str;

static _PASSES: &&[&Pass] = &PASSES;

fields! {
    Pass {
        name: Name,
        summary: Name,
        looks_for: Name,
        options: &'static [PassOption],
        applies: fn(&Shader) -> bool,
        run: fn(&mut Shader, &Options, &mut Journal),
        promise: fn(&Options) -> Promise
    }
    PassOption { name: Name, help: Name, default: Value, choices: &'static [Name], closes_hole: bool }
    Pipeline { 0: Vec<Step> }
    PipelineError { range: Range<usize>, message: String }
    Step { pass: &'static Pass, options: Options }
}

items! {
    Options::is_on: fn(&Options, &PassOption) -> bool;
    Options::number: fn(&Options, &PassOption) -> u32;
    Options::is: fn(&Options, &PassOption, Name) -> bool;

    PassOption::flag: fn(Name, bool, Name) -> PassOption;
    PassOption::fix: fn(Name, Name) -> PassOption;
    PassOption::number: fn(Name, u32, Name) -> PassOption;
    PassOption::choice: fn(Name, &'static [Name], Name) -> PassOption;

    Pipeline: fn(Vec<Step>) -> Pipeline;
    Pipeline::run: fn(&Pipeline, &mut Shader);
    Pipeline::promises: fn(&Pipeline) -> Vec<Promise>;

    Step::new: fn(&'static Pass) -> Step;
    Step::named: fn(&str) -> Result<Step, String>;
    Step::set: fn(&mut Step, &str, &str) -> Result<(), String>;
    Step::promise: fn(&Step) -> Promise;
    Step::run: fn(&Step, &mut Shader) -> Journal;

    Value::Flag: fn(bool) -> Value;
    Value::Number: fn(u32) -> Value;
    Value::Choice: fn(Name) -> Value;
}

const _: fn(u32, bool) -> Promise =
    |buffer_size, doubles_as_floats| Promise::Printf { buffer_size, doubles_as_floats };

traits! {
    Options: [Clone + Debug + Eq]
    Pass, PassOption: [Debug]
    Pipeline: [Clone + Debug + Default + Display + PartialEq + FromStr<Err = PipelineError>]
    PipelineError: [Clone + Error]
    Promise, Value: [Copy + Debug + Display + Eq]
    Step: [Clone + Debug + Display + PartialEq]
    Options, Pass, PassOption, Pipeline, PipelineError, Promise, Step, Value:
        [Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static]
}

// run

fields! {
    Check {
        seed: u64,
        max_runs: u32,
        max_steps: u64,
        max_run_steps: u64,
        inputs: Option<Inputs>,
        shrinks: bool
    }
    Counterexample {
        pass: Option<(usize, Name)>,
        message: String,
        span: Option<Span>,
        inputs: Inputs,
        fix: Option<Name>
    }
    InputsError { message: String, position: Option<(usize, usize)> }
}

items! {
    Checker::of_passes: fn(Rc<Shader>, &Pipeline, Check) -> Checker;
    Checker::of_dumps: fn(&Rc<Shader>, &Rc<Shader>, &[Promise], Check) -> Checker;
    Checker::finish: fn(Checker) -> Verdict;
    Checker::advance: fn(&mut Checker) -> Option<Verdict>;
    Checker::progress: fn(&Checker) -> (Option<Name>, u32);

    Verdict::Differs: fn(Box<Counterexample>) -> Verdict;
    Verdict::CannotTell: fn(String) -> Verdict;
}

const _: fn(u32, u32) -> Verdict = |runs, discarded| Verdict::NoDifference { runs, discarded };

traits! {
    Check: [Clone + Debug + Default]
    Checker: [Unpin + UnwindSafe + RefUnwindSafe + 'static]
    Counterexample: [Clone + Debug]
    Inputs: [Clone + Debug + Default + Display + PartialEq + FromStr<Err = InputsError>]
    InputsError: [Clone + Eq + Error]
    Verdict: [Clone + Debug + Display]
    Check, Counterexample, Inputs, InputsError, Verdict:
        [Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static]
}
