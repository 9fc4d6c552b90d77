//! Assembles SPIR-V from the text that `spirv-dis` prints.

use super::built::Built;
use super::{Message, SourceLines};
use crate::ir::float_bits;
use crate::limits::{self, Exceeded};
use rustc_hash::FxHashMap;
use spirv::*;
use std::fmt::Debug;

/// No op has a higher number.
const LAST_OP: u32 = 8191;

/// An error says what is wrong with the line.
type Outcome<T> = Result<T, String>;

/// Takes each line with its number.
pub fn to_spirv<'a>(
    text: impl Iterator<Item = (u32, &'a str)>,
    lines: &SourceLines,
) -> Result<Built, Message> {
    let mut assembler = Assembler {
        ops: names_of(Op::from_u32),
        functions: names_of(GlslStd450Op::from_u32),
        ..Assembler::default()
    };
    let (mut words, mut word_lines) = (vec![MAGIC_NUMBER, 0x10600, 0, 0, 0], vec![0; 5]);
    let mut reader = Reader::default();
    for (number, line) in text {
        let Some((first_line, fields)) = reader.read(number, line) else { continue };
        let fail = |text: String| Message::error(lines.span(first_line), text);
        words.extend(assembler.instruction(&fields).map_err(fail)?);
        word_lines.resize(words.len(), first_line);
        if 4 * words.len() > limits::MODULE_BYTES {
            return Err(fail(Exceeded::Source.to_string()));
        }
    }
    if reader.is_in_string {
        return Err(Message::error(lines.span(reader.first_line), "this string has no end"));
    }
    words[3] = assembler.ids.len() as u32 + 1;
    Ok(Built { words, word_lines: Some(word_lines), ..Built::default() })
}

fn names_of<T: Debug>(from_number: fn(u32) -> Option<T>) -> FxHashMap<String, u32> {
    (0..=LAST_OP)
        .filter_map(|number| Some((format!("{:?}", from_number(number)?), number)))
        .collect()
}

/// Splits lines into fields. A string keeps its opening quote, and may go on over several lines.
#[derive(Default)]
struct Reader {
    fields: Vec<String>,
    first_line: u32,
    is_in_string: bool,
}

impl Reader {
    /// Gives an instruction's first line and its fields, if this line ends one.
    fn read(&mut self, number: u32, line: &str) -> Option<(u32, Vec<String>)> {
        let mut field = String::new();
        if self.is_in_string {
            field = self.fields.pop()? + "\n";
        } else {
            self.first_line = number;
        }
        let mut letters = line.chars();
        while let Some(letter) = letters.next() {
            match letter {
                '\\' if self.is_in_string => field.extend(letters.next()),
                '"' if self.is_in_string => self.is_in_string = false,
                _ if self.is_in_string => field.push(letter),
                ';' => break,
                '/' if field.is_empty() => break,
                _ if letter.is_whitespace() => {
                    self.fields.extend((!field.is_empty()).then(|| std::mem::take(&mut field)));
                }
                _ => {
                    self.is_in_string = letter == '"';
                    field.push(letter);
                }
            }
        }
        self.fields.extend((!field.is_empty()).then_some(field));
        let is_whole = !self.is_in_string && !self.fields.is_empty();
        is_whole.then(|| (self.first_line, std::mem::take(&mut self.fields)))
    }
}

/// How the literals of a type are written.
#[derive(Clone, Copy)]
struct NumberType {
    is_float: bool,
    bits: u8,
}

const WORD: NumberType = NumberType { is_float: false, bits: 32 };

#[derive(Default)]
struct Assembler {
    ops: FxHashMap<String, u32>,
    functions: FxHashMap<String, u32>,
    ids: FxHashMap<String, u32>,
    /// For each scalar type, and each value that has one.
    number_types: FxHashMap<String, NumberType>,
    glsl_set: Option<String>,
}

impl Assembler {
    fn instruction(&mut self, fields: &[String]) -> Outcome<Vec<u32>> {
        let (result, name, operands) = match fields {
            [result, sign, name, operands @ ..] if sign == "=" => (Some(result), name, operands),
            [name, operands @ ..] => (None, name, operands),
            [] => return Ok(Vec::new()),
        };
        let op = name.strip_prefix("Op").and_then(|name| self.op(name)).ok_or_else(|| {
            format!("expected an instruction as `spirv-dis` prints it, such as `OpReturn`, and not `{name:.60}`")
        })?;
        let mut words = vec![op as u32];
        for position in 0..operands.len() {
            self.operand(op, operands, position, &mut words)?;
        }
        if let Some(result) = result {
            let lacks_type = op.is_type()
                || matches!(op, Op::Label | Op::String | Op::ExtInstImport | Op::DecorationGroup);
            words.insert(words.len().min(if lacks_type { 1 } else { 2 }), self.id(result));
            self.note(op, result, operands);
        }
        let length = u16::try_from(words.len()).map_err(|_| "the instruction is too long")?;
        words[0] |= u32::from(length) << 16;
        Ok(words)
    }

    /// An op may have had a vendor's suffix before it was adopted, or have another now.
    fn op(&self, name: &str) -> Option<Op> {
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_uppercase());
        let spellings = [name.into(), stem.into(), format!("{stem}KHR"), format!("{stem}EXT")];
        spellings.iter().find_map(|spelling| Op::from_u32(*self.ops.get::<String>(spelling)?))
    }

    fn id(&mut self, name: &str) -> u32 {
        let next = self.ids.len() as u32 + 1;
        *self.ids.entry(name.into()).or_insert(next)
    }

    fn note(&mut self, op: Op, result: &str, operands: &[String]) {
        let first = operands.first().map_or("", String::as_str);
        let number_type = match op {
            Op::TypeInt | Op::TypeFloat => {
                first.parse().ok().map(|bits| NumberType { is_float: op == Op::TypeFloat, bits })
            }
            _ => self.number_types.get(first).copied(),
        };
        self.number_types.extend(number_type.map(|it| (result.into(), it)));
        if op == Op::ExtInstImport && first == "\"GLSL.std.450" {
            self.glsl_set = Some(result.into());
        }
    }

    fn operand(
        &mut self,
        op: Op,
        all: &[String],
        position: usize,
        words: &mut Vec<u32>,
    ) -> Outcome<()> {
        let field = &all[position];
        let is_typed = matches!(op, Op::Constant | Op::SpecConstant | Op::Switch);
        let ty = self.number_types.get(&all[0]).copied().filter(|_| is_typed).unwrap_or(WORD);
        if field.starts_with('%') {
            words.push(self.id(field));
        } else if let Some(string) = field.strip_prefix('"') {
            let mut bytes = string.as_bytes().to_vec();
            bytes.resize(bytes.len() / 4 * 4 + 4, 0);
            words.extend(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        } else if let Some(bits) = number(field, ty) {
            words.push(bits as u32);
            words.extend((ty.bits > 32).then_some((bits >> 32) as u32));
        } else {
            let previous = position.checked_sub(1).map_or("", |before| &all[before]);
            let value = match op {
                Op::ExtInst if self.glsl_set.as_deref() == Some(previous) => {
                    self.functions.get(field).copied()
                }
                Op::ExtInst if field == "DebugPrintf" => Some(1),
                // The translator goes by the name of any other set, and ignores or refuses all of it.
                Op::ExtInst => Some(0),
                Op::SpecConstantOp => self.op(field).map(|op| op as u32),
                _ => enumerant(op, position, previous, field),
            };
            words.push(value.ok_or_else(|| format!("`{field:.60}` is no operand of Op{op:?}"))?);
        }
        Ok(())
    }
}

fn number(text: &str, NumberType { is_float, bits }: NumberType) -> Option<u64> {
    let (is_negative, digits) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    if !digits.starts_with(|letter: char| letter.is_ascii_digit() || letter == '.') {
        return None;
    }
    if is_float {
        let magnitude = match (digits.strip_prefix("0x"), bits) {
            (Some(hexadecimal), 16 | 32 | 64) => hexadecimal_float(hexadecimal, bits)?,
            (None, 32) => digits.parse::<f32>().ok()?.to_bits().into(),
            (None, 16 | 64) => float_bits(digits.parse().ok()?, bits),
            // The translator refuses a float of any other size.
            _ => return Some(0),
        };
        return Some(magnitude | u64::from(is_negative) << (bits - 1));
    }
    let magnitude = match digits.strip_prefix("0x") {
        Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16).ok()?,
        None => digits.parse().ok()?,
    };
    let fits = bits > 32 || magnitude <= u32::MAX.into();
    fits.then_some(if is_negative { magnitude.wrapping_neg() } else { magnitude })
}

/// `1.8p+3`. An exponent just past the largest stands for an infinity, or a NaN with that fraction.
fn hexadecimal_float(text: &str, bits: u8) -> Option<u64> {
    let (digits, exponent) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u64::from_str_radix(&format!("{whole}{fraction}"), 16).ok()? as f64;
    let (exponent, scale) = (exponent.parse::<i16>().ok()?.into(), -4 * fraction.len() as i32);
    let past_largest = match bits {
        16 => 16,
        32 => 128,
        _ => 1024,
    };
    let scaled = |exponent: i32| float_bits(libm::ldexp(mantissa, scale + exponent), bits);
    // The bits of 1.0 are all in its exponent, so what a number between 1 and 2 has besides is its fraction.
    Some(match exponent == past_largest {
        true => float_bits(f64::INFINITY, bits) | scaled(0) & !float_bits(1.0, bits),
        false => scaled(exponent),
    })
}

/// The value of a name, which only the op and the operands before it can tell.
fn enumerant(op: Op, position: usize, previous: &str, name: &str) -> Option<u32> {
    macro_rules! one_of {
        ($kind:ty, $name:expr) => {
            $name.parse::<$kind>().ok().map(|value| value as u32)
        };
    }
    let is_decoration = op.is_annotation();
    match (op, position) {
        (Op::Capability, _) => one_of!(Capability, name).or(Some(0)),
        (Op::Source, _) => one_of!(SourceLanguage, name).or(Some(0)),
        (Op::MemoryModel, 0) => one_of!(AddressingModel, name),
        (Op::MemoryModel, _) => one_of!(MemoryModel, name),
        (Op::EntryPoint, _) => one_of!(ExecutionModel, name),
        (Op::ExecutionMode | Op::ExecutionModeId, _) => one_of!(ExecutionMode, name),
        (Op::TypeImage, 1) => one_of!(Dim, format!("Dim{name}")),
        (Op::TypeImage, 6) => one_of!(ImageFormat, name),
        (Op::TypeImage, _) => one_of!(AccessQualifier, name),
        (Op::TypeFloat, _) => one_of!(FPEncoding, name),
        (Op::TypePointer | Op::TypeForwardPointer | Op::Variable, _) => one_of!(StorageClass, name),
        (Op::Function, _) => mask::<FunctionControl>(name),
        (Op::SelectionMerge, _) => mask::<SelectionControl>(name),
        (Op::LoopMerge, _) => mask::<LoopControl>(name),
        (Op::Load | Op::Store | Op::CopyMemory, _) => mask::<MemoryAccess>(name),
        _ if is_decoration => match previous {
            "BuiltIn" => one_of!(BuiltIn, name),
            "FPRoundingMode" => one_of!(FPRoundingMode, name),
            "FPFastMathMode" => mask::<FPFastMathMode>(name),
            "FuncParamAttr" => one_of!(FunctionParameterAttribute, name),
            _ => one_of!(Decoration, name).or(one_of!(LinkageType, name)),
        },
        _ => one_of!(GroupOperation, name)
            .or(one_of!(PackedVectorFormat, name))
            .or(mask::<ImageOperands>(name)),
    }
}

/// `Lod|ConstOffset`, which the crate calls `LOD` and `CONST_OFFSET`.
fn mask<F: bitflags::Flags<Bits = u32>>(names: &str) -> Option<u32> {
    let bit = |name: &str| {
        let fits =
            |own: &str| own.replace('_', "").eq_ignore_ascii_case(name.trim_end_matches("KHR"));
        F::FLAGS
            .iter()
            .find(|flag| fits(flag.name().trim_end_matches("_KHR")))
            .map(|flag| flag.value().bits())
    };
    names.split('|').try_fold(0, |mask, name| Some(mask | bit(name)?))
}
