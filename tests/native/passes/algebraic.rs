//! Each rule of the table, tried on the values that break careless ones.

use crate::support::*;
use nirlab::ir::*;
use nirlab::passes::ALGEBRAIC_RULES;
use nirlab::semantics::{Meaning, Vector};
use std::collections::HashMap;

/// Writes the left side of a rule as code. `size` is for all whose size the rule leaves open.
struct Writer {
    size: u8,
    lines: Vec<String>,
    variables: HashMap<String, (usize, u8)>,
}

impl Writer {
    fn define(&mut self, bits: u8, code: String) -> (usize, u8) {
        self.lines.push(format!("{bits} %{} = {code}", self.lines.len()));
        (self.lines.len() - 1, bits)
    }

    fn expression(&mut self, text: &str, bits: u8) -> (usize, u8) {
        let Some((name, operands)) = text.strip_suffix(')').and_then(|text| text.split_once('('))
        else {
            return self.leaf(text, bits);
        };
        let mut depth = 0;
        let operands = operands.split(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ',' && depth == 0
        });
        let info = AluOp::named(name).unwrap_or_else(|| panic!("no op `{name}`")).info();
        let (mut common, mut values) = (self.size, Vec::new());
        for (operand, ty) in operands.zip(info.operands) {
            let (value, bits) = self.expression(operand.trim(), ty.bits.unwrap_or(common));
            common = if ty.bits.is_none() { bits } else { common };
            values.push(format!("%{value}"));
        }
        self.define(info.result.bits.unwrap_or(common), format!("{name} {}", values.join(", ")))
    }

    fn leaf(&mut self, text: &str, bits: u8) -> (usize, u8) {
        if let Ok(number) = text.parse::<f64>() {
            let value =
                if text.contains('.') { float_bits(number, bits) } else { number as i64 as u64 };
            let value = truncate(value, bits);
            let literal = if bits == 1 { (value == 1).to_string() } else { format!("{value:#x}") };
            return self.define(bits, format!("load_const ({literal})"));
        }
        if let Some(&known) = self.variables.get(text) {
            return known;
        }
        let load = format!("@load_param (param_idx={})", self.variables.len());
        let value = match text.split_once('@') {
            Some((_, "float")) => {
                let (float, _) = self.define(32, load);
                self.define(64, format!("f2f64 %{float}"))
            }
            size => self.define(size.map_or(bits, |(_, bits)| bits.parse().unwrap()), load),
        };
        self.variables.insert(text.into(), value);
        value
    }
}

fn awkward_value(index: usize, bits: u8) -> u64 {
    let (sign, float) = (1 << (bits - 1), |value| float_bits(value, bits.max(16)));
    let values = [
        0,
        1,
        3,
        sign,
        sign - 1,
        sign + 1,
        u64::MAX,
        0x0080_0001,
        0x1234_5678_9abc_def1,
        float(1.0),
        float(-0.1),
        float(3e38),
        float(f64::INFINITY),
        float(f64::NEG_INFINITY),
    ];
    truncate(values[index % AWKWARD_VALUES], bits)
}

const AWKWARD_VALUES: usize = 14;

/// The value that straight-line code ends in. `choice` picks each parameter's value.
fn evaluate(shader: &Shader, choice: usize) -> u64 {
    let mut values: HashMap<InstrId, Vector> = HashMap::new();
    for (id, instr) in shader.code() {
        let operands: Vec<_> = instr.srcs.iter().map(|src| values[&src.value].clone()).collect();
        let bits = instr.shape().bits;
        let value = match (&instr.kind, instr.index("param_idx")) {
            (Kind::Alu(op, _), _) => Meaning::of(*op).unwrap().apply(&operands, instr.shape()),
            (Kind::Const(constant), _) => Vector::exact(bits, [*constant]),
            (_, Some(index)) => Vector::exact(
                bits,
                [awkward_value(choice / AWKWARD_VALUES.pow(index.parse().unwrap()), bits)],
            ),
            _ => return operands[0].component(0).bits,
        };
        values.insert(id, value);
    }
    panic!("nothing uses the result")
}

#[test]
fn every_rule_fires_and_keeps_every_bit() {
    let rules: Vec<_> = ALGEBRAIC_RULES.lines().filter_map(|line| line.split_once('=')).collect();
    assert!(!rules.is_empty(), "no line of the table reads as a rule");
    for (left, _) in rules {
        let (left, mut has_fired) = (left.trim(), false);
        let is_float = left.starts_with('f');
        for size in [1, 8, 16, 32, 64].into_iter().filter(|&size| size >= 16 || !is_float) {
            let mut writer = Writer { size, lines: Vec::new(), variables: HashMap::new() };
            let (result, bits) = writer.expression(left, size);
            let text = shader("", &format!("{}\n@sink (%{result})", writer.lines.join("\n")));
            if nirlab::text::read(&text).has_errors() {
                continue;
            }
            let (before, after) = (read(&text), lower("opt_algebraic", &text));
            has_fired |= after.remarks.contains(&format!("`{left}`"));
            for choice in 0..AWKWARD_VALUES.pow(writer.variables.len() as u32) {
                let results = [&before, &after.shader].map(|shader| evaluate(shader, choice));
                let are_nans =
                    is_float && results.iter().all(|&value| float_value(value, bits).is_nan());
                assert!(results[0] == results[1] || are_nans, "{left}: {results:x?} from\n{text}");
            }
        }
        assert!(has_fired, "{left}");
    }
}
