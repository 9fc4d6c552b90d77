//! What a shader does, in a form that ignores value numbers, dead arithmetic, moves and the order of
//! commuting operands. Two shaders hold the same lowering if these agree.

use nirlab::ir::{Instr, InstrId, Shader, Src};
use nirlab::text;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

const COMMUTING: [&str; 6] = ["iadd", "imul", "imul24", "iand", "ior", "fneu"];

/// The indices that not every release of Mesa prints. They are compared wherever both sides print them.
const NOT_ALWAYS_PRINTED: [(&str, &str); 3] = [
    // Mesa 23.3 prints these two without access flags.
    ("load_uniform", "access"),
    ("get_ubo_size", "access"),
    // Mesa 23.3 splits the transform feedback over `xfb` and `xfb2`, and 26.2 prints it all as `xfb`.
    ("store_output", "xfb2"),
];

/// An op and one of its indices.
type Index = (String, String);

/// The totals and locations of variables, then control flow and intrinsics over symbolic values.
pub fn meaning(shader: &Shader) -> Vec<String> {
    meaning_without(shader, &HashSet::new())
}

/// The meanings of two shaders that may come from different releases of Mesa. `skipped` names more
/// indices to leave out, each after its op.
pub fn meanings(a: &Shader, b: &Shader, skipped: &[(&str, &str)]) -> (Vec<String>, Vec<String>) {
    let mut ignored = &printed_indices(a) ^ &printed_indices(b);
    ignored.retain(|(op, index)| NOT_ALWAYS_PRINTED.contains(&(op, index)));
    for (op, index) in skipped {
        ignored.insert((op.to_string(), index.to_string()));
    }
    (meaning_without(a, &ignored), meaning_without(b, &ignored))
}

/// A printed line of a function's code, without its comment.
struct Line {
    code: String,
    /// None for the braces of an `if` or loop.
    instr: Option<InstrId>,
}

fn code_lines(shader: &Shader) -> Vec<Line> {
    let mut instrs = shader.code().map(|(id, _)| id);
    let mut lines = Vec::new();
    for line in text::print(shader).text.lines().filter(|line| line.starts_with(' ')) {
        let code = line.split("//").next().unwrap().trim();
        let code = code.trim_start_matches("div ").trim_start_matches("con ");
        let instr = match code.split(' ').next().unwrap() {
            "" | "block" | "decl_var" | "preamble" => continue,
            "if" | "loop" | "}" => None,
            _ => Some(instrs.next().unwrap()),
        };
        lines.push(Line { code: code.into(), instr });
    }
    assert!(instrs.next().is_none(), "an instruction has no line");
    lines
}

fn printed_indices(shader: &Shader) -> HashSet<Index> {
    let mut indices = HashSet::new();
    for line in code_lines(shader) {
        let Some(id) = line.instr else { continue };
        for detail in details(&shader[id], &line.code) {
            indices.insert(index_of(&shader[id], &detail));
        }
    }
    indices
}

fn meaning_without(shader: &Shader, ignored: &HashSet<Index>) -> Vec<String> {
    let mut events = declarations(shader);
    let mut values = Values::new();
    let mut numbered = HashMap::new();
    let mut phis = Vec::new();
    for Line { code, instr } in code_lines(shader) {
        let Some(id) = instr else {
            events.push(match code.strip_prefix("if ") {
                Some(rest) => {
                    format!("if {:?}", values[&numbered[rest.split(' ').next().unwrap()]])
                }
                None => code,
            });
            continue;
        };
        let instr = &shader[id];
        let srcs = if instr.is_phi() { &[] } else { &instr.srcs[..] };
        let operands: Vec<_> = srcs.iter().map(|src| read(&values, *src)).collect();
        let value = arithmetic(instr, &operands).unwrap_or_else(|| {
            let mut details = details(instr, &code);
            details.retain(|detail| !ignored.contains(&index_of(instr, detail)));
            let shape = instr.shape();
            let mut term = format!("{} {shape} {} {operands:?}", instr.name(), details.join(" "));
            if instr.is_phi() {
                phis.push((events.len(), id));
            }
            if instr.is_phi() || instr.intrinsic().is_some() || shader.must_keep(instr) {
                events.push(term);
                term = format!("event{}", events.len());
            }
            let term = short(term);
            (0..instr.shape().components).map(|component| format!("{term}.{component}")).collect()
        });
        values.insert(id, value);
        if let Some((definition, _)) = code.split_once(" = ") {
            numbered.insert(definition.rsplit(' ').next().unwrap().to_owned(), id);
        }
    }
    // A loop's phi reads values that come after it.
    for (event, phi) in phis {
        events[event].extend(shader[phi].srcs.iter().flat_map(|src| read(&values, *src)));
    }
    events
}

/// The header's totals, and each global variable with its driver location.
fn declarations(shader: &Shader) -> Vec<String> {
    let mut found = Vec::new();
    for line in text::print(shader).text.lines() {
        if let Some(("inputs" | "outputs" | "uniforms", total)) = line.split_once(": ") {
            if total != "0" {
                found.push(line.to_owned());
            }
        } else if line.starts_with("decl_var ") {
            let declaration = line.split(" = ").next().unwrap();
            let (start, location) = declaration.split_once(" (").unwrap_or((declaration, ""));
            let name = start.split_whitespace().last().unwrap();
            found.push(format!("{name} at {:?}", location.split(", ").nth(1)));
        }
    }
    found.sort();
    found
}

/// A term for each component of each value.
type Values = HashMap<InstrId, Vec<String>>;

fn read(values: &Values, src: Src) -> Vec<String> {
    let value = &values[&src.value];
    if src.swizzle.is_empty() {
        value.clone()
    } else {
        src.swizzle.iter().map(|c| value[usize::from(c)].clone()).collect()
    }
}

/// The value of a constant, a move, or an ALU op that works on each component alone.
fn arithmetic(instr: &Instr, operands: &[Vec<String>]) -> Option<Vec<String>> {
    if instr.name() == "load_const" {
        return Some(instr.constants().iter().map(u64::to_string).collect());
    }
    let op = instr.alu()?;
    if op == "mov" || op.starts_with("vec") {
        return Some(operands.concat());
    }
    let components = usize::from(instr.shape().components);
    if operands.iter().any(|operand| operand.len() != components) {
        return None;
    }
    let mut value = Vec::new();
    for component in 0..components {
        let mut terms: Vec<_> = operands.iter().map(|operand| &*operand[component]).collect();
        if COMMUTING.contains(&op) {
            terms.sort();
        }
        value.push(match (op, &terms[..]) {
            ("iadd", ["0", other]) | ("imul", ["1", other]) => other.to_string(),
            _ => short(format!("{op}:{}{terms:?}", instr.shape().bits)),
        });
    }
    Some(value)
}

/// The words of a line apart from its operands: indices, a deref's path and type, a texture's settings.
fn details(instr: &Instr, code: &str) -> Vec<String> {
    if instr.is_phi() || instr.alu().is_some() {
        return Vec::new();
    }
    let mut rest = code.split_once(instr.name()).unwrap().1;
    if instr.intrinsic().is_some() {
        rest = after_parentheses(rest);
    }
    let mut pieces = rest.split('%');
    let mut unnumbered = pieces.next().unwrap().to_owned();
    for piece in pieces {
        unnumbered += piece.trim_start_matches(|c: char| c.is_ascii_digit());
    }
    let words = unnumbered.split([' ', ',', '(', ')']);
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

fn after_parentheses(text: &str) -> &str {
    let mut depth = 0;
    for (at, character) in text.char_indices() {
        match character {
            '(' => depth += 1,
            ')' if depth == 1 => return &text[at + 1..],
            ')' => depth -= 1,
            _ => {}
        }
    }
    ""
}

fn index_of(instr: &Instr, detail: &str) -> Index {
    (instr.name().into(), detail.split('=').next().unwrap().into())
}

fn short(term: String) -> String {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&term);
    if term.len() < 200 { term } else { format!("{term:.30}…{hash:x}") }
}
