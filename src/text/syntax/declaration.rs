//! The lines that start with `decl_`, and `impl`.

use super::cursor::single_spaced;
use super::operand::operand;
use super::types::{parse_type, shape};
use super::{Cursor, OperandName, Result, Statement};
use crate::ir::{
    Field, Initializer, Location, PrintfFormat, Qualifiers, Spelling, Storage, StructDecl, Variable,
};

pub fn parse<'a>(cursor: &mut Cursor<'a>) -> Result<Statement<'a>> {
    Ok(match cursor.word() {
        "decl_var" => Statement::Variable(variable(cursor)?),
        "decl_struct" | "struct" => Statement::Struct(structure(cursor)?),
        "decl_printf" => Statement::Printf(printf_format(cursor)?),
        "decl_reg" => register(cursor)?,
        "decl_function" => {
            let name = cursor.token();
            let signature = match cursor.take_rest() {
                "(0 params)" | "returning void" | "" => "()",
                signature => signature,
            };
            Statement::Function { name, signature }
        }
        "preamble" => Statement::Preamble(cursor.token()),
        _ => {
            let name = cursor.token();
            cursor.expect("{")?;
            Statement::Impl(name)
        }
    })
}

/// `patch shader_out INTERP_MODE_FLAT none highp vec4 color (VARYING_SLOT_VAR0.xyzw, 0, 0) = { … }`
fn variable(cursor: &mut Cursor) -> Result<Variable> {
    let start = cursor.position();
    let rest = cursor.untrimmed();
    let length = [" (", " = ", "//", " <"]
        .iter()
        .filter_map(|end| rest.find(end))
        .min()
        .unwrap_or(rest.len());
    let mut words = Vec::new();
    while !cursor.is_done() && cursor.position() < start + length {
        let word_start = cursor.position();
        while !cursor.token().is_empty() && has_open_angle(&cursor.consumed()[word_start..]) {}
        words.push(&cursor.consumed()[word_start..]);
    }

    // In older releases an anonymous block has no name at all, so its type is the last word.
    let is_anonymous = match words[..] {
        [mode, _] => Storage::named(mode) != Storage::Other || is_qualifier(mode),
        [.., before_last, _] => is_qualifier(before_last),
        _ => false,
    };
    let name = words.pop_if(|_| !is_anonymous);
    let ty = words.pop().filter(|word| !is_qualifier(word));
    let ty = ty.ok_or_else(|| cursor.error_from(start, "expected a mode, a type and a name"))?;
    let ty = parse_type(ty, cursor, start)?;

    let location = if cursor.rest().starts_with('(') && cursor.rest().contains(',') {
        Some(location(cursor)?)
    } else {
        None
    };
    // An initializer may name a type such as `coopmat<…>`. Any other `<` starts a remark.
    let mut previous = b' ';
    let tail = cursor.take_while(|&byte| {
        let follows_word = std::mem::replace(&mut previous, byte).is_ascii_alphabetic();
        !b"/<\"`".contains(&byte) || byte == b'<' && follows_word
    });
    let tail = single_spaced(tail.trim());
    if tail.matches(['{', '(']).count() != tail.matches(['}', ')']).count() {
        return Err(cursor.error_from(cursor.position(), "this declaration is cut short"));
    }
    let name = super::legacy::variable_name(name.unwrap_or_default());
    let mut variable = Variable::new(name.into(), storage(&words), ty);
    variable.location = location;
    variable.initializer = tail.split_once('=').map(|(_, value)| Initializer::parse(value.trim()));
    variable.qualifiers =
        words.iter().copied().chain(tail.split(' ').next()).map(qualifier).collect();
    variable.spelling =
        Some(Spelling { before_type: modern_spelling(words).into(), after_location: tail.into() });
    Ok(variable)
}

/// The mode among a declaration's words. Mesa prints none for a temporary.
fn storage(words: &[&str]) -> Storage {
    let is_unknown_mode =
        |word: &&str| !is_qualifier(word) && !BEFORE_NO_MODE.split(' ').any(|it| it == *word);
    match words.iter().find_map(|word| word.parse().ok()) {
        Some(storage) => storage,
        None if words.first().is_some_and(is_unknown_mode) => Storage::Other,
        None => Storage::ShaderTemp,
    }
}

fn qualifier(word: &str) -> Qualifiers {
    match word {
        "volatile" => Qualifiers::VOLATILE,
        "compact" => Qualifiers::COMPACT,
        "patch" => Qualifiers::PATCH,
        "per_vertex" => Qualifiers::PER_VERTEX,
        "per_primitive" => Qualifiers::PER_PRIMITIVE,
        "per_view" => Qualifiers::PER_VIEW,
        _ => Qualifiers::empty(),
    }
}

fn has_open_angle(word: &str) -> bool {
    word.len() < 200 && word.contains('<') && !word.contains('>')
}

/// The qualifiers that a temporary can have in front of its empty mode. It keeps those of the input or output that it stands for.
const BEFORE_NO_MODE: &str = "bindless centroid sample patch invariant per_view per_primitive per_vertex \
    ray_query fb_fetch_output";

const ACCESS_WORDS: [&str; 8] = [
    "none",
    "coherent",
    "restrict",
    "volatile",
    "readonly",
    "writeonly",
    "reorderable",
    "non-uniform",
];

pub fn is_qualifier(word: &str) -> bool {
    word.starts_with("INTERP_")
        || ACCESS_WORDS.contains(&word)
        || ["highp", "mediump", "lowp"].contains(&word)
}

/// Spells the qualifiers as Mesa 26.2 does, which leaves a space for no mode and says `none` for
/// no access flags.
fn modern_spelling(mut words: Vec<&str>) -> String {
    if let Some(interpolation) = words.iter().position(|word| word.starts_with("INTERP_")) {
        if words
            .get(interpolation + 1)
            .is_none_or(|word| !ACCESS_WORDS.contains(word) && !word.contains('-'))
        {
            words.insert(interpolation + 1, "none");
        }
        if interpolation == 0 || BEFORE_NO_MODE.split(' ').any(|it| it == words[interpolation - 1])
        {
            words.insert(interpolation, "");
        }
    }
    words.join(" ")
}

fn location(cursor: &mut Cursor) -> Result<Location> {
    let start = cursor.position();
    let mut parts = cursor.parenthesized("the variable's location")?.split(',').map(str::trim);
    let slot = parts.next().unwrap_or_default().into();
    let mut number = || parts.next().map_or(Some(0), |part| part.parse().ok());
    let (driver_location, binding) = number().zip(number()).ok_or_else(|| {
        cursor.error_from(start, "expected `(location, driver location, binding)`")
    })?;
    Ok(Location { slot, driver_location, binding })
}

/// `Light { vec3 dir; float[3] power offset=16 stride=16; }`
fn structure(cursor: &mut Cursor) -> Result<StructDecl> {
    cursor.rest();
    let name = cursor.take_while(|byte| !b" \t{".contains(byte)).into();
    cursor.expect("{")?;
    let mut fields = Vec::new();
    while !cursor.eat("}") {
        if cursor.is_done() {
            return Err(cursor.expected("a member or `}`"));
        }
        let start = cursor.position();
        let mut member = cursor.take_while(|byte| !b";}".contains(byte)).trim();
        let (mut offset, mut stride) = (None, None);
        let first_setting = member.find('=').unwrap_or(member.len());
        while let Some((front, setting)) =
            member.rsplit_once([' ', '\t']).filter(|_| member.len() > first_setting)
        {
            match setting.split_once('=').map(|(key, value)| (key, value.parse::<u32>())) {
                Some(("offset", Ok(bytes))) => offset = Some(bytes.into()),
                Some(("stride", Ok(bytes @ 1..))) => stride = Some(bytes),
                _ => {
                    let message =
                        "expected settings in bytes, as in `vec3[] v offset=16 stride=12;`";
                    return Err(cursor.error_from(start, message));
                }
            }
            member = front.trim_end();
        }
        let (ty, name) = member.rsplit_once([' ', '\t']).ok_or_else(|| {
            cursor.error_from(start, "expected a member's type and name, as in `vec3 dir;`")
        })?;
        // GLSL's `float power[3]` means `float[3] power`.
        let (name, arrays) = name.split_at(name.find('[').unwrap_or(name.len()));
        let ty = parse_type(&format!("{}{arrays}", ty.trim()), cursor, start)?;
        if stride.is_some() && !ty.is_array() {
            let message =
                "only an array has a `stride`; a matrix has it in its type, as in `mat3x12a0B`";
            return Err(cursor.error_from(start, message));
        }
        fields.push(Field { name: name.into(), ty: ty.with_array_stride(stride), offset });
        cursor.eat(";");
    }
    Ok(StructDecl { name, fields })
}

/// `1 "x = %f\n"`
fn printf_format(cursor: &mut Cursor) -> Result<PrintfFormat> {
    let id = cursor.attempt(|c| u32::try_from(c.number()?).ok());
    let id = id.ok_or_else(|| cursor.expected("the format's id"))?;
    cursor.expect("\"")?;
    let start = cursor.position() - 1;
    let mut is_escaped = false;
    cursor.take_while(|&byte| {
        let is_inside = is_escaped || byte != b'"';
        is_escaped = !is_escaped && byte == b'\\';
        is_inside
    });
    cursor.expect("\"")?;
    Ok(PrintfFormat { id, literal: cursor.consumed()[start..].into() })
}

/// `vec4 32 r0[8]`
fn register<'a>(cursor: &mut Cursor<'a>) -> Result<Statement<'a>> {
    let shape = shape(cursor)?;
    cursor.divergence();
    match operand(cursor)? {
        super::Operand { name: OperandName::Register(number), element: (length, _), .. } => {
            Ok(Statement::Register { number, shape, length })
        }
        other => Err(cursor.error_from(other.range.start, "expected a register such as `r0`")),
    }
}
