//! OpenCL's format strings: C's, with `v4` for vectors and `hl` for their 32-bit elements.

use crate::ir::{BaseType, Numeric, float_value, sign_extend};
use crate::semantics::Vector;

pub struct FormatString {
    /// Each conversion with the text in front of it.
    pieces: Vec<(String, Conversion)>,
    tail: String,
}

#[derive(Default)]
struct Conversion {
    flags: String,
    width: usize,
    precision: Option<usize>,
    rows: u8,
    length: String,
    letter: char,
}

/// A wider field is cut to this, so that no number in a format decides how much is allocated.
const MAX_WIDTH: usize = 256;

impl FormatString {
    /// From a string literal, with its quotes and escapes.
    pub fn new(literal: &str) -> Self {
        let text = unescape(
            literal.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(literal),
        );
        let (mut pieces, mut plain, mut rest) = (Vec::new(), String::new(), &*text);
        while let Some((front, mut after)) = rest.split_once('%') {
            plain += front;
            match Conversion::parse(&mut after) {
                Conversion { letter: '%', .. } => plain.push('%'),
                conversion => pieces.push((std::mem::take(&mut plain), conversion)),
            }
            rest = after;
        }
        Self { pieces, tail: plain + rest }
    }

    /// For a format that the dump does not declare, or that does not fit its record.
    pub fn standing_in(id: u64, types: impl Iterator<Item = Numeric>) -> Self {
        let conversions = types.map(|ty| if ty.base == BaseType::Float { " %g" } else { " %d" });
        Self::new(&format!("format {id}:{}\n", conversions.collect::<String>()))
    }

    pub fn types(&self, pointer_bits: u8) -> Vec<Numeric> {
        let ty = |Conversion { rows, length, letter, .. }: &Conversion| {
            let is_float = "fFeEgGaA".contains(*letter);
            let bits = match (&**length, letter) {
                (_, 's' | 'p') => pointer_bits,
                ("hh", _) if *rows > 1 && !is_float => 8,
                ("h", _) if *rows > 1 => 16,
                ("l" | "ll", _) => 64,
                ("", _) if is_float => 64,
                _ => 32,
            };
            Numeric {
                base: if is_float { BaseType::Float } else { BaseType::Uint },
                bits,
                rows: *rows,
                columns: 1,
            }
        };
        self.pieces.iter().map(|(_, conversion)| ty(conversion)).collect()
    }

    pub fn apply(&self, values: &[(BaseType, Vector)]) -> String {
        let mut text = String::new();
        for (index, (plain, conversion)) in self.pieces.iter().enumerate() {
            let components = values.get(index).into_iter().flat_map(|(_, value)| {
                value.components.iter().map(|component| {
                    component.known().map_or("?".into(), |bits| conversion.apply(bits, value.bits))
                })
            });
            if text.len() > crate::limits::PRINTF_TEXT_BYTES {
                return text + "…";
            }
            text += plain;
            text += &components.collect::<Vec<_>>().join(",");
        }
        text + &self.tail
    }
}

impl Conversion {
    fn parse(rest: &mut &str) -> Self {
        let mut take = |letters: &str, limit: usize| {
            let length = rest
                .bytes()
                .take(limit)
                .take_while(|byte| letters.contains(char::from(*byte)))
                .count();
            let (taken, after) = rest.split_at(length);
            *rest = after;
            taken.to_owned()
        };
        const DIGITS: &str = "0123456789";
        let number = |digits: String| {
            digits
                .parse()
                .map_or(if digits.is_empty() { 0 } else { MAX_WIDTH }, |n: usize| n.min(MAX_WIDTH))
        };
        let (flags, width) = (take("-+ #0", usize::MAX), number(take(DIGITS, usize::MAX)));
        let precision = (take(".", 1) == ".").then(|| number(take(DIGITS, usize::MAX)));
        let rows = if take("v", 1) == "v" { number(take(DIGITS, 2)).clamp(1, 16) as u8 } else { 1 };
        let length = take("hl", 2);
        let letter = take("diouxXfFeEgGaAcsp%", 1).chars().next().unwrap_or('%');
        Self { flags, width, precision, rows, length, letter }
    }

    fn apply(&self, value: u64, bits: u8) -> String {
        let has = |flag| self.flags.contains(flag);
        let int_bits = match &*self.length {
            "hh" => bits.min(8),
            "h" => bits.min(16),
            _ => bits,
        };
        let (signed, unsigned) =
            (sign_extend(value, int_bits), crate::ir::truncate(value, int_bits));
        let (float, digits) = (float_value(value, bits), self.precision.unwrap_or(0));
        let sign = |is_negative| match is_negative {
            true => "-",
            false if has('+') => "+",
            false if has(' ') => " ",
            false => "",
        };
        let marked = |mark| if has('#') && unsigned != 0 { mark } else { "" };
        let (prefix, body) = match self.letter.to_ascii_lowercase() {
            'd' | 'i' => (sign(signed < 0), format!("{:0digits$}", signed.unsigned_abs())),
            'u' => ("", format!("{unsigned:0digits$}")),
            'o' => (marked("0"), format!("{unsigned:0digits$o}")),
            'x' => (marked("0x"), format!("{unsigned:0digits$x}")),
            'c' => ("", char::from(value as u8).to_string()),
            'p' => ("0x", format!("{value:x}")),
            // The host has the strings, and the dump does not.
            's' => ("", format!("<string {value}>")),
            letter => {
                (sign(float.is_sign_negative() && !float.is_nan()), self.float(letter, float.abs()))
            }
        };
        let width = self.width;
        let text = match () {
            _ if has('-') => format!("{:<width$}", prefix.to_owned() + &body),
            _ if has('0') => format!("{prefix}{body:0>0$}", width.saturating_sub(prefix.len())),
            _ => format!("{:>width$}", prefix.to_owned() + &body),
        };
        if self.letter.is_uppercase() { text.to_uppercase() } else { text }
    }

    fn float(&self, letter: char, value: f64) -> String {
        if !value.is_finite() {
            return value.to_string().to_lowercase();
        }
        let scientific = |digits: usize| {
            let text = format!("{value:.digits$e}");
            let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
            (mantissa.to_owned(), exponent.parse::<i32>().unwrap_or(0))
        };
        let trimmed = |text: String| match text.contains('.') && !self.flags.contains('#') {
            true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => text,
        };
        let digits = self.precision.unwrap_or(6);
        match (letter, scientific(if letter == 'g' { digits.max(1) - 1 } else { digits })) {
            ('f', _) => format!("{value:.digits$}"),
            ('e', (mantissa, exponent)) => format!("{mantissa}e{exponent:+03}"),
            ('g', (_, exponent)) if (-4..digits.max(1) as i32).contains(&exponent) => {
                trimmed(format!("{value:.0$}", (digits.max(1) as i32 - 1 - exponent) as usize))
            }
            ('g', (mantissa, exponent)) => format!("{}e{exponent:+03}", trimmed(mantissa)),
            _ if value == 0.0 => "0x0p+0".into(),
            _ => {
                let (fraction, exponent) = libm::frexp(value);
                let mantissa = format!("1.{:013x}", fraction.to_bits() & ((1 << 52) - 1));
                format!("0x{}p{:+}", trimmed(mantissa), exponent - 1)
            }
        }
    }
}

fn unescape(text: &str) -> String {
    let (mut letters, mut plain) = (text.chars(), String::new());
    while let Some(letter) = letters.next() {
        plain.push(match (letter == '\\').then(|| letters.next()).flatten() {
            Some('n') => '\n',
            Some('t') => '\t',
            Some('r') => '\r',
            Some(other) => other,
            None => letter,
        });
    }
    plain
}
