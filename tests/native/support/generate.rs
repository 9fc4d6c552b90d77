//! Writes a valid shader from a list of choices, so that proptest can shrink it.

use std::fmt::Write;

pub(super) struct Generator<'a> {
    /// Writes one statement at a depth.
    statement: fn(&mut Self, u32),
    choices: std::slice::Iter<'a, u32>,
    text: String,
    /// The 32-bit scalars that dominate the next line.
    values: Vec<u32>,
    next_value: u32,
    block: u32,
}

/// Has every kind of syntax, and need not run.
pub fn shader(choices: &[u32]) -> String {
    let declarations = "shared_size: 64\n\
        decl_var uniform INTERP_MODE_NONE none float[4] table (0, 0, 0)\n\
        decl_var shader_temp INTERP_MODE_NONE none printf args";
    super::shader(declarations, &generate(choices, Generator::statement))
}

pub(super) fn generate<'a>(choices: &'a [u32], statement: fn(&mut Generator<'a>, u32)) -> String {
    let mut generator = Generator {
        choices: choices.iter(),
        statement,
        text: String::new(),
        values: Vec::new(),
        next_value: 0,
        block: 0,
    };
    generator.scalar("@load_local_invocation_index".into());
    while generator.choices.len() > 0 {
        statement(&mut generator, 0);
    }
    generator.text
}

impl Generator<'_> {
    pub fn choose(&mut self) -> u32 {
        self.choices.next().copied().unwrap_or(0)
    }

    pub fn value(&mut self) -> u32 {
        let choice = self.choose() as usize;
        self.values[choice % self.values.len()]
    }

    pub fn line(&mut self, text: String) {
        writeln!(self.text, "{text}").unwrap();
    }

    pub fn define(&mut self, shape: &str, code: String) -> u32 {
        self.next_value += 1;
        self.line(format!("{shape} %{} = {code}", self.next_value));
        self.next_value
    }

    pub fn scalar(&mut self, code: String) {
        let value = self.define("32", code);
        self.values.push(value);
    }

    fn brace(&mut self, text: String) {
        self.line(text);
        self.block += 1;
    }

    /// Returns its last block, and a value that is defined there.
    fn arm(&mut self, depth: u32) -> (u32, u32) {
        let visible = self.values.len();
        (0..self.choose() % 4).for_each(|_| (self.statement)(self, depth + 1));
        let result = (self.block, self.value());
        self.values.truncate(visible);
        result
    }

    fn statement(&mut self, depth: u32) {
        let (kind, detail, a, b) = (self.choose() % 13, self.choose(), self.value(), self.value());
        let pick = |names: &[&'static str]| names[detail as usize % names.len()];
        match kind {
            0 | 1 => self.scalar(format!("load_const ({detail:#x})")),
            2 | 3 => self.scalar(format!(
                "{} %{a}, %{b}",
                pick(&["iadd", "iadd.nsw", "fmul!", "amul", "ishl"])
            )),
            4 => self.scalar(format!("{} %{a}", pick(&["frexp_sig", "frexp_exp", "mov", "u2f32"]))),
            5 => self.scalar(format!("@load_ssbo (%{a}, %{b}) (access=none)")),
            6 => self.line(format!("@store_shared (%{a}, %{b}) (base={}, wrmask=x)", detail % 64)),
            7 => {
                let vector = self.define("32x4", format!("vec4 %{a}, %{b}, %{a}, %{b}"));
                let dimension = pick(&["1D", "2D", "Cube", "2D-MSAA"]);
                let texel = self.define(
                    "32x4",
                    format!("@image_load (%{a}, %{vector}, %{b}, %{a}) (image_dim={dimension})"),
                );
                self.scalar(format!("fdot2 %{texel}.wx, %{vector}.yy"));
            }
            8 => {
                let table = self.define("32", "deref_var &table (uniform float[4])".into());
                let element = self.define(
                    "32",
                    format!("deref_array &(*%{table})[{}] (uniform float)", detail % 4),
                );
                self.scalar(format!("@load_deref (%{element}) (access=none)"));
            }
            9 => {
                let args = self.define("64", "deref_var &args (shader_temp printf)".into());
                self.scalar(format!("@printf (%{a}, %{args})"));
            }
            10 | 11 if depth < 4 => self.branch(depth, a, b),
            12 if depth < 4 => self.repeat(depth, a, b),
            _ => self.scalar("undefined".into()),
        }
    }

    pub fn branch(&mut self, depth: u32, a: u32, b: u32) {
        let condition = self.define("1", format!("ult %{a}, %{b}"));
        self.brace(format!("if %{condition} {{"));
        let (then_block, then_value) = self.arm(depth);
        self.brace("} else {".into());
        let (else_block, else_value) = self.arm(depth);
        self.brace("}".into());
        self.scalar(format!("phi b{then_block}: %{then_value}, b{else_block}: %{else_value}"));
    }

    /// A loop that carries `a` around, up to three times.
    pub fn repeat(&mut self, depth: u32, a: u32, b: u32) {
        let three = self.define("32", "load_const (3)".into());
        let count = self.define("32", format!("iand %{b}, %{three}"));
        let entry = self.block;
        self.brace("loop {".into());
        let [carried, counted] = ["carried", "counted"].map(|name| format!("<{name} {entry}>"));
        self.scalar(format!("phi b{entry}: %{a}, {carried}"));
        self.scalar(format!("phi b{entry}: %{count}, {counted}"));
        let counter = self.next_value;
        let is_done = self.define("1", format!("uge %{counter}, %{three}"));
        self.line(format!("if %{is_done} {{\nbreak\n}}"));
        self.block += 3;
        let (block, value) = self.arm(depth);
        let one = self.define("32", "load_const (1)".into());
        let next = self.define("32", format!("iadd %{counter}, %{one}"));
        self.text = self.text.replace(&carried, &format!("b{block}: %{value}"));
        self.text = self.text.replace(&counted, &format!("b{block}: %{next}"));
        self.brace("}".into());
    }
}
