pub mod evaluate;
pub mod generate;
pub mod meaning;
pub mod runnable;

use nirlab::ir::{Shader, validate};
use nirlab::passes::{Pipeline, Step};
use nirlab::text::{self, Locator, Severity};
use std::{fs, path::Path};

/// All but those that remove control flow.
pub const ALL_PASSES: &str = "lower_var_copies, lower_printf, lower_vars_to_ssa, lower_system_values, \
    lower_explicit_io, lower_io, lower_frexp, lower_amul, lower_robust_buffer_access(robust_shared_access), \
    lower_robust_image_access, lower_alu_to_scalar, opt_copy_prop, opt_remove_phis, opt_constant_folding, \
    opt_algebraic, opt_cse, opt_dce, remove_dead_variables";

pub fn path(relative: &str) -> String {
    format!("{}/{relative}", env!("CARGO_MANIFEST_DIR"))
}

/// Whether `npm run bless` is running, which writes what is expected anew.
pub fn is_blessing() -> bool {
    std::env::var("BLESS").is_ok_and(|value| value == "1")
}

pub fn data(name: &str) -> String {
    fs::read_to_string(path(&format!("tests/data/{name}"))).unwrap()
}

/// The path and text of each file below a folder of the project whose name ends so.
pub fn files(folder: &str, ending: &str) -> Vec<(String, String)> {
    fn walk(folder: &Path) -> Vec<String> {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        paths
            .flat_map(|p| if p.is_dir() { walk(&p) } else { vec![p.display().to_string()] })
            .collect()
    }
    let mut names = walk(Path::new(&path(folder)));
    names.retain(|name| name.ends_with(ending));
    names.sort();
    assert!(!names.is_empty(), "nothing in {folder} ends in {ending}");
    names.into_iter().map(|name| (name.clone(), fs::read_to_string(name).unwrap())).collect()
}

#[track_caller]
pub fn read(text: &str) -> Shader {
    let reading = text::read(text);
    assert!(!reading.has_errors(), "{:?} in\n{text}", messages(text, Severity::Error));
    reading.shader
}

#[track_caller]
pub fn reprint(text: &str) -> String {
    text::print(&read(text)).text
}

/// `LINE:COLUMN message` for each diagnostic of one severity.
pub fn messages(text: &str, severity: Severity) -> Vec<String> {
    let diagnostics = text::read(text).diagnostics.into_iter().filter(|d| d.severity == severity);
    let locate = |offset| Locator::new(text).locate(offset);
    diagnostics
        .map(|d| {
            format!("{}:{} {}", locate(d.span.start).line, locate(d.span.start).column, d.message)
        })
        .collect()
}

/// Wraps declarations and code into a whole shader.
pub fn shader(declarations: &str, code: &str) -> String {
    format!("shader: MESA_SHADER_COMPUTE\n{declarations}\nimpl main {{\n{code}\n}}\n")
}

pub struct Lowered {
    pub shader: Shader,
    /// Printed, with single spaces.
    pub text: String,
    pub warnings: String,
    pub remarks: String,
}

/// Runs a pipeline, and holds each result to the validator.
#[track_caller]
pub fn lower(pipeline: &str, input: &str) -> Lowered {
    let mut shader = read(input);
    let (mut warnings, mut remarks) = (String::new(), String::new());
    for step in pipeline.parse::<Pipeline>().unwrap().0 {
        let journal = step.run(&mut shader);
        let violations = validate(&shader);
        assert!(violations.is_empty(), "{step}: {violations:?} from\n{input}");
        warnings.extend(journal.warnings.iter().map(|warning| warning.message.clone() + "\n"));
        remarks
            .extend(journal.stamps.iter().map(|stamp| journal.remark_of(stamp).to_owned() + "\n"));
    }
    Lowered { text: squeeze(&text::print(&shader).text), shader, warnings, remarks }
}

/// The pass with all its holes closed.
pub fn mended(mut step: Step) -> Step {
    let fixes = step.pass.options.iter().filter(|option| option.closes_hole);
    fixes.for_each(|option| step.set(option.name, "true").unwrap());
    if step.pass.name == "apply_rules" {
        step.set("rules", "(('iand', a, b), ('inot', ('ior', ('inot', a), ('inot', b))))").unwrap();
    }
    step
}

pub fn squeeze(text: &str) -> String {
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}

pub fn ops(shader: &Shader) -> Vec<&str> {
    shader.code().map(|(_, instr)| instr.name()).collect()
}

/// Asserts that the pieces are in the text, in this order.
#[track_caller]
pub fn assert_has(text: &str, pieces: &[&str]) {
    let mut rest = text;
    for piece in pieces {
        rest =
            rest.split_once(piece).unwrap_or_else(|| panic!("`{piece}` is missing from\n{text}")).1;
    }
}
