//! Small inputs that ask for a great deal. Each gets a result, or a refusal that names its limit.

use super::{refusal, translated};
use crate::support::*;
use nirlab::source::{compile, listing};
use spirv::Op::{self, *};
use std::string::String;

fn wgsl(declarations: &str, code: &str) -> String {
    format!(
        "@group(0) @binding(0) var<storage, read_write> x: u32;\n{declarations}\n\
         @compute @workgroup_size(1) fn main() {{\n{code}\n}}\n"
    )
}

/// From the last to the first, so that each comes before what it refers to.
fn chain(length: usize, link: fn(usize, usize) -> String) -> String {
    (0..length).rev().map(|n| link(n + 1, n) + "\n").collect()
}

#[test]
fn a_long_wgsl_expression_is_translated_or_meets_the_stack_limit() {
    assert_eq!(
        translated(wgsl("", &format!("x = x{};", " + x".repeat(1500)))).matches("iadd").count(),
        1500
    );
    for code in [
        format!("x = x{};", "+x".repeat(300_000)),
        format!("x = {}x;", "~".repeat(600_000)),
        format!("x = vec2(x){}.x;", ".yx".repeat(300_000)),
        format!("if x == 0 {{}}{}", "else if x<1{}".repeat(70_000)),
    ] {
        assert_has(&refusal(wgsl("", &code)), &["WGSL", "stack limit of 16 MiB"]);
    }
}

#[test]
fn deep_brackets_in_wgsl_meet_a_limit_of_nesting() {
    let nested =
        |open: &str, inner: &str, close: &str| open.repeat(5000) + inner + &close.repeat(5000);
    for code in [
        format!("x = {};", nested("(", "x", ")")),
        format!("x = {};", nested("abs(", "x", ")")),
        format!("var a: {};", nested("array<", "u32", ", 1>")),
    ] {
        assert_has(&refusal(wgsl("", &code)), &["limit of 200 levels"]);
    }
    assert_has(&refusal(wgsl("", &nested("{", "", "}"))), &["nesting limit", "127"]);
}

#[test]
fn wgsl_declarations_may_refer_to_each_other_in_long_chains() {
    let constants = chain(3000, |n, last| format!("const c{n} = c{last} + 1;"));
    assert_has(&translated(wgsl(&(constants + "const c0 = 0u;"), "x = c3000;")), &["= 3000)"]);
    let aliases = chain(3000, |n, last| format!("alias A{n} = A{last};"));
    translated(wgsl(&(aliases + "alias A0 = u32;"), "x = A3000(1);"));
    let calls = chain(1000, |n, last| format!("fn f{n}() {{ f{last}(); }}"));
    assert_has(&translated(wgsl(&(calls + "fn f0() {}"), "f1000();")), &["impl f0 "]);
    let structs = chain(1000, |n, last| format!("struct S{n} {{ a: S{last} }}"));
    assert_has(
        &refusal(wgsl(&(structs + "alias S0 = u32;"), "var s: S1000;")),
        &["over 32 levels"],
    );
}

#[test]
fn a_huge_wgsl_value_meets_a_limit_of_size() {
    assert_has(&refusal(wgsl("", "var a = array<u32, 100000000>();")), &["over 65,536"]);
    // naga copies all 2^28 elements of this constant, and each matrix of this array.
    let doubled = chain(28, |n, last| format!("const a{n} = array(a{last}, a{last});"));
    let matrices = "@group(0) @binding(1) var<uniform> a: array<mat2x2f, 100000000>;";
    for source in
        [wgsl(&(doubled + "const a0 = 1u;"), "let b = a28[0];"), wgsl(matrices, "let b = a;")]
    {
        assert_has(&refusal(source), &["compiling the WGSL is over the", "limit of"]);
    }
}

#[test]
fn an_external_texture_is_refused() {
    let global = "@group(0) @binding(1) var video: texture_external;";
    let message = refusal(wgsl(global, "x = textureDimensions(video).x;"));
    assert_has(&message, &[":2:", "does not support `texture_external`"]);
    assert_has(&refusal(wgsl("fn f(t: texture_external) {}", "")), &["`texture_external`"]);
}

#[test]
fn wgsl_keeps_its_lines() {
    let source = wgsl("", "x = x * 3;\nloop {\nif x > 9 {\nx = x ^ 5;\nbreak;\n}\n}\nx = x << 1;");
    let shader = &super::glslang::compiled(&source).unwrap().shaders[0];
    let line_of = |op| shader.lines[shader.nir.lines().position(|line| line.contains(op)).unwrap()];
    assert_eq!(["imul", "ult", "ixor", "ishl"].map(line_of), [4, 6, 7, 11]);
}

type Code = Vec<(Op, Vec<u32>)>;

/// The first message about a module. %3 is `uint`, %4 is 65,536, and %5 is an empty struct.
fn message_about(declarations: Code, code: Code) -> String {
    let start = vec![
        (EntryPoint, vec![5, 9, 0]),
        (TypeVoid, vec![1]),
        (TypeFunction, vec![2, 1]),
        (TypeInt, vec![3, 32, 0]),
        (Constant, vec![3, 4, 1 << 16]),
        (TypeStruct, vec![5]),
    ];
    let function = vec![(Function, vec![1, 9, 0, 2]), (Label, vec![8])];
    let end = vec![(Return, vec![]), (FunctionEnd, vec![])];
    let mut words = vec![spirv::MAGIC_NUMBER, 0x10500, 0, 1 << 20, 0];
    for (op, operands) in [start, declarations, function, code, end].concat() {
        words.push((operands.len() as u32 + 1) << 16 | op as u32);
        words.extend(operands);
    }
    let bytes: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    let compiled = compile(&listing(&bytes).unwrap(), &|_| unreachable!()).unwrap();
    compiled.messages[0].text.clone()
}

#[test]
fn spirv_that_works_much_and_makes_no_instructions_meets_the_limit_of_steps() {
    let repeated = |each: fn(u32) -> (Op, Vec<u32>)| (100..1100).map(each).collect::<Code>();
    let array_of = |element| vec![(TypeArray, vec![10, element, 4]), (ConstantNull, vec![10, 11])];
    let mut inserts = vec![(CopyObject, vec![10, 12, 11])];
    inserts.extend(repeated(|id| (CompositeInsert, vec![10, id, 4, 12, 0])));
    let samplers = vec![
        (TypeSampler, vec![12]),
        (TypeArray, vec![10, 12, 4]),
        (TypePointer, vec![13, 0, 10]),
        (Variable, vec![13, 11, 0]),
    ];
    for (declarations, code) in [
        (array_of(3), inserts),
        (array_of(5), repeated(|id| (CopyObject, vec![10, id, 11]))),
        (samplers, repeated(|id| (Load, vec![10, id, 11]))),
    ] {
        assert_has(&message_about(declarations, code), &["limit of 10 million steps"]);
    }
}

#[test]
fn spirv_types_that_double_or_nest_meet_their_limits() {
    let structs = |count: u32, members: usize| {
        let level = |id| (TypeStruct, [vec![id], vec![id - 1; members]].concat());
        [(TypeStruct, vec![100, 3])].into_iter().chain((101..=100 + count).map(level)).collect()
    };
    assert_has(&message_about(structs(30, 2), vec![(Undef, vec![130, 7])]), &["over 65,536"]);
    assert_has(&message_about(structs(9000, 1), vec![(Undef, vec![9100, 7])]), &["over 32 levels"]);
}
