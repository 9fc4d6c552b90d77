//! WebGL starts each variable at zero, and shaders rely on that. A local starts anew each time that its declaration is
//! reached, which SPIR-V no longer shows. So the zeros are written into the source.

use super::draft::Draft;
use super::syntax::{Declaration, Kind, Syntax, is_numeric};
use crate::ir::Stage;
use crate::source::spirv::HIDDEN;

const NO_PLAIN_VARIABLES: [&str; 8] =
    ["uniform", "in", "out", "attribute", "varying", "buffer", "shared", "const"];

pub fn start_at_zero(draft: &mut Draft, stage: Stage) {
    let syntax = draft.syntax;
    // This allows `= {}`, which is a zero of any type, but takes effect only as the function starts.
    draft.header += "#extension GL_EXT_null_initializer : enable\n";
    let outputs: &[&str] = if stage == Stage::Vertex { &["out", "varying"] } else { &["out"] };
    for declaration in &syntax.declarations {
        let has_initializer = syntax.word(syntax.after_brackets(declaration.name + 1)) == "=";
        match declaration.kind {
            Kind::Parameter if syntax.says(declaration, &["out"]) => {
                zero_parameter(draft, declaration)
            }
            Kind::Global if syntax.says(declaration, outputs) && is_plain(syntax, declaration) => {
                zero_output(draft, declaration.name, syntax.word(declaration.ty.start));
            }
            _ if has_initializer || syntax.says(declaration, &NO_PLAIN_VARIABLES) => {}
            Kind::Global => zero_variable(draft, declaration),
            Kind::Local => {
                let block = syntax.parent(declaration.name).filter(|&at| syntax.word(at) == "{");
                if !block.is_some_and(|block| {
                    is_assigned_first(syntax, declaration.name, declaration.name, block)
                }) {
                    zero_variable(draft, declaration);
                }
            }
            _ => {}
        }
    }
    if let Some(&first) = syntax.mentions("gl_FragColor").first() {
        zero_output(draft, first, "vec4");
    }
}

/// Whether it is a scalar, a vector or a matrix.
fn is_plain(syntax: &Syntax, declaration: &Declaration) -> bool {
    let Declaration { ty, name, .. } = declaration;
    ty.len() == 1 && is_numeric(syntax.word(ty.start)) && syntax.word(name + 1) != "["
}

/// The name of a variable that stays zero, and the declarator that follows a type to declare it.
fn zero_twin(draft: &Draft, declaration: &Declaration) -> (String, String) {
    let (syntax, name) = (draft.syntax, declaration.name);
    let twin = format!("{HIDDEN}zero_for_{}", syntax.word(name));
    let size = draft.words[name + 1..syntax.after_brackets(name + 1)].join(" ");
    let declarator = format!("{twin}{size} = {{}}");
    (twin, declarator)
}

fn zero_variable(draft: &mut Draft, declaration: &Declaration) {
    let (syntax, name) = (draft.syntax, declaration.name);
    let end = syntax.after_brackets(name + 1) - 1;
    let loops =
        ["for", "while", "do"].map(|word| syntax.next_mention(word, outermost(syntax, name)));
    if is_plain(syntax, declaration) {
        draft.append(end, &format!("= {}(0)", syntax.word(declaration.ty.start)));
    } else if loops.into_iter().flatten().any(|start| start < name) {
        let (twin, declarator) = zero_twin(draft, declaration);
        draft.words[name] = format!("{declarator}, {}", draft.words[name]).into();
        draft.append(end, &format!("= {twin}"));
    } else {
        draft.append(end, "= {}");
    }
}

/// The `{` of the function around a token, or else the token.
fn outermost(syntax: &Syntax, position: usize) -> usize {
    std::iter::successors(Some(position), |&at| syntax.parent(at)).last().unwrap_or(position)
}

fn zero_parameter(draft: &mut Draft, declaration: &Declaration) {
    let syntax = draft.syntax;
    let Some(body) = syntax.parent(declaration.name).and_then(|at| syntax.body(at)) else { return };
    if !is_assigned_first(syntax, declaration.name, body, body) {
        let (ty, name) =
            (draft.words[declaration.ty.clone()].join(" "), &draft.words[declaration.name]);
        let (twin, declarator) = zero_twin(draft, declaration);
        let code = match is_plain(syntax, declaration) {
            true => format!("{name} = {ty}(0);"),
            false => format!("{ty} {declarator}; {name} = {twin};"),
        };
        draft.append(body, &code);
    }
}

fn zero_output(draft: &mut Draft, name: usize, ty: &str) {
    let syntax = draft.syntax;
    let Some((_, main)) = syntax.definition("main") else { return };
    let is_only_in_main =
        |&at: &usize| syntax.parent(at).is_none() || outermost(syntax, at) == main;
    let is_declared_late = name > main && syntax.parent(name).is_none();
    let needs_none = syntax.mentions(syntax.word(name)).iter().all(is_only_in_main)
        && is_assigned_first(syntax, name, main, main);
    if !needs_none && !is_declared_late {
        draft.append(main, &format!("{} = {ty}(0);", draft.words[name].clone()));
    }
}

/// Whether the first that happens to a variable after `start` is a plain assignment, which nothing in `block` can skip.
/// A zero would then only be noise in the NIR.
fn is_assigned_first(syntax: &Syntax, name: usize, start: usize, block: usize) -> bool {
    let name = syntax.word(name);
    let Some(first) = syntax.next_mention(name, start) else { return false };
    let end = syntax.next_mention(";", first);
    syntax.parent(first) == Some(block)
        && [";", "{", "}"].contains(&syntax.before(first))
        && syntax.word(first + 1) == "="
        && syntax.next_mention(name, first).is_none_or(|second| Some(second) > end)
        && syntax.next_mention("return", start).is_none_or(|leaving| leaving > first)
}
