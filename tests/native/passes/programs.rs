//! Writes programs as a front end would: all state in variables, and every kind of jump. Each loop
//! spends fuel, so that every program ends.

use proptest::prelude::Rng;
use proptest::test_runner::TestRng;

const DECLARATIONS: &str = "workgroup_size: 1, 1, 1\n\
    decl_struct S { uint n; uvec3 v; uint[2] list; }\n\
    decl_struct Data { uint[4] given; S s; uint[4] log; }\n\
    decl_var ssbo INTERP_MODE_NONE none Data data (0, 0, 0)";
const VARIABLES: [(&str, &str); 6] =
    [("uint", "a"), ("uint", "b"), ("uint", "c"), ("S", "s"), ("S", "t"), ("uint", "fuel")];

struct Writer<'a> {
    random: &'a mut TestRng,
    lines: Vec<String>,
    /// Pointers to the variables that live only in the current arm or loop.
    scoped: Vec<usize>,
}

pub fn program(random: &mut TestRng) -> String {
    let lines = VARIABLES.map(|(ty, name)| format!("decl_var INTERP_MODE_NONE none {ty} {name}"));
    let mut writer = Writer { random, lines: lines.into(), scoped: Vec::new() };
    for (ty, name) in VARIABLES {
        let variable = writer.variable(name, ty);
        let start = if ty == "S" { writer.buffer("s", "S") } else { writer.constant(7) };
        match ty {
            "S" => writer.line(format!("@copy_deref (%{variable}, %{start})")),
            _ => writer.store(variable, start, "x"),
        }
    }
    (0..3).for_each(|_| writer.block(0, false, false));
    let (result, variable) = (writer.buffer("s", "S"), writer.variable("s", "S"));
    writer.line(format!("@copy_deref (%{result}, %{variable})"));
    (0..3).for_each(|_| writer.log());
    crate::support::shader(DECLARATIONS, &writer.lines.join("\n"))
}

impl Writer<'_> {
    fn below(&mut self, count: u32) -> u32 {
        self.random.next_u32() % count
    }

    fn pick(&mut self, names: &[&'static str]) -> &'static str {
        names[self.below(names.len() as u32) as usize]
    }

    fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    fn define(&mut self, shape: &str, code: String) -> usize {
        self.line(format!("{shape} %{} = {code}", self.lines.len()));
        self.lines.len() - 1
    }

    fn constant(&mut self, value: u32) -> usize {
        self.define("32", format!("load_const ({value:#x})"))
    }

    fn variable(&mut self, name: &str, ty: &str) -> usize {
        self.define("32", format!("deref_var &{name} (function_temp {ty})"))
    }

    fn buffer(&mut self, member: &str, ty: &str) -> usize {
        let data = self.define("32", "deref_var &data (ssbo Data)".into());
        self.define("32", format!("deref_struct &%{data}->{member} (ssbo {ty})"))
    }

    fn member(&mut self, member: &str, ty: &str) -> usize {
        let name = self.pick(&["s", "t"]);
        let owner = self.variable(name, "S");
        self.define("32", format!("deref_struct &%{owner}->{member} (function_temp {ty})"))
    }

    fn element(&mut self, array: usize, mode: &str, count: u32) -> usize {
        let index = if self.below(30) == 0 {
            let (value, count) = (self.value(2), self.constant(count));
            format!("%{}", self.define("32", format!("umod %{value}, %{count}")))
        } else {
            self.below(count).to_string()
        };
        self.define("32", format!("deref_array &(*%{array})[{index}] ({mode} uint)"))
    }

    /// A pointer to some local `uint`.
    fn place(&mut self) -> usize {
        let (ty, member, count) = match self.below(6) {
            0 => return self.member("n", "uint"),
            3 | 4 if !self.scoped.is_empty() => return self.scoped[0],
            1 => ("uvec3", "v", 3),
            2 => ("uint[2]", "list", 2),
            _ => {
                let name = self.pick(&["a", "b", "c"]);
                return self.variable(name, "uint");
            }
        };
        let array = self.member(member, ty);
        self.element(array, "function_temp", count)
    }

    fn load(&mut self, shape: &str, pointer: usize) -> usize {
        self.define(shape, format!("@load_deref (%{pointer}) (access=none)"))
    }

    fn store(&mut self, pointer: usize, value: usize, mask: &str) {
        self.line(format!("@store_deref (%{pointer}, %{value}) (wrmask={mask}, access=none)"));
    }

    fn value(&mut self, depth: u32) -> usize {
        let pointer = match self.below(if depth < 2 { 7 } else { 4 }) {
            0 => {
                let value = self.below(3);
                return self.constant(value);
            }
            1 => {
                let given = self.buffer("given", "uint[4]");
                self.element(given, "ssbo", 4)
            }
            2 | 3 => self.place(),
            _ => {
                let op = self.pick(&["iadd", "isub", "imul", "ixor", "iand", "umin"]);
                let (a, b) = (self.value(depth + 1), self.value(depth + 1));
                return self.define("32", format!("{op} %{a}, %{b}"));
            }
        };
        self.load("32", pointer)
    }

    fn log(&mut self) {
        let (value, log) = (self.value(1), self.buffer("log", "uint[4]"));
        let entry = self.element(log, "ssbo", 4);
        self.define(
            "32",
            format!("@deref_atomic (%{entry}, %{value}) (access=none, atomic_op=iadd)"),
        );
    }

    fn block(&mut self, depth: u32, in_loop: bool, may_jump: bool) {
        let is_scoped = depth == 2 && self.below(2) == 0;
        let scoped = is_scoped.then(|| {
            let name = format!("scoped{}", self.lines.len());
            let (pointer, value) = (self.variable(&name, "uint"), self.value(1));
            self.store(pointer, value, "x");
            pointer
        });
        self.scoped.extend(scoped);
        (0..self.below(4)).for_each(|_| self.statement(depth, in_loop));
        self.scoped.pop_if(|_| is_scoped);
        if may_jump && self.below(3) == 0 {
            let jumps = ["return", "break", "break", "break", "continue", "continue"];
            let jump = self.pick(&jumps[..if in_loop { jumps.len() } else { 1 }]);
            self.line(jump);
        }
    }

    fn statement(&mut self, depth: u32, in_loop: bool) {
        match self.below(if depth < 4 { 10 } else { 5 }) {
            0 | 1 => {
                let (value, pointer) = (self.value(0), self.place());
                self.store(pointer, value, "x");
            }
            2 => {
                let (from, to) = (self.member("v", "uvec3"), self.member("v", "uvec3"));
                let (vector, swizzle) =
                    (self.load("32x3", from), self.pick(&["zxy", "xxz", "xyz"]));
                let sum = self.define("32x3", format!("iadd %{vector}, %{vector}.{swizzle}"));
                let mask = self.pick(&["x", "yz", "xz", "xyz"]);
                self.store(to, sum, mask);
            }
            3 => {
                let (to, from) = (self.member("list", "uint[2]"), self.member("list", "uint[2]"));
                self.line(format!("@copy_deref (%{to}, %{from})"));
            }
            4 => self.log(),
            5..=7 => {
                let (a, b, op) = (self.value(2), self.value(2), self.pick(&["ult", "ieq", "ige"]));
                let condition = self.define("1", format!("{op} %{a}, %{b}"));
                self.line(format!("if %{condition} {{"));
                self.block(depth + 1, in_loop, true);
                self.line("} else {");
                self.block(depth + 1, in_loop, in_loop);
                self.line("}");
            }
            8 => {
                self.line("loop {");
                self.block(depth + 1, false, false);
                self.line("break\n}");
            }
            _ => self.fuelled_loop(depth),
        }
    }

    fn fuelled_loop(&mut self, depth: u32) {
        self.line("loop {");
        let (pointer, one) = (self.variable("fuel", "uint"), self.constant(1));
        let fuel = self.load("32", pointer);
        let is_empty = self.define("1", format!("ult %{fuel}, %{one}"));
        self.line(format!("if %{is_empty} {{\nbreak\n}}"));
        let rest = self.define("32", format!("isub %{fuel}, %{one}"));
        self.store(pointer, rest, "x");
        self.block(depth + 1, true, true);
        if self.below(4) == 0 {
            self.line("} continue {");
            self.statement(4, false);
        }
        self.line("}");
    }
}
