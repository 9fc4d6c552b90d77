//! Turns the opcode tables into the enums `AluOp`, `IntrinsicOp` and `Index`, and sizes the compiler's stack.

use std::collections::BTreeSet;
use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    if env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32" && env::var("CARGO_FEATURE_SOURCE").is_ok() {
        // naga recurses. The browser's own stack must run out first, since that always ends in a clean error.
        println!("cargo::rustc-link-arg-cdylib=-zstack-size={}", 16 << 20);
    }
    let (alu_ops, intrinsics) = (read("src/ir/alu_ops.tsv")?, read("src/ir/intrinsics.tsv")?);
    let code = [
        op_enum("AluOp", "AluInfo", &rows(&alu_ops), alu_info),
        op_enum("IntrinsicOp", "IntrinsicInfo", &rows(&intrinsics), intrinsic_info),
        index_enum(&rows(&intrinsics)),
    ];
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("ops.rs"), code.concat())?)
}

type Row<'a> = [&'a str; 8];

fn read(path: &str) -> std::io::Result<String> {
    println!("cargo::rerun-if-changed={path}");
    fs::read_to_string(path)
}

fn rows(table: &str) -> Vec<Row<'_>> {
    let lines = table.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| std::array::from_fn(|cell| line.split('\t').nth(cell).unwrap_or(""))).collect()
}

/// `frexp_sig` is `FrexpSig`. Two numbers stay apart: `pack_64_2x32` is `Pack64_2x32`.
fn variant(name: &str) -> String {
    let mut variant = String::new();
    for word in name.split('_') {
        if variant.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            variant.push('_');
        }
        variant += &(word[..1].to_uppercase() + &word[1..]);
    }
    variant
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("&[{}]", items.collect::<Vec<_>>().join(", "))
}

fn op_enum(name: &str, info: &str, rows: &[Row], fields: fn(Row) -> String) -> String {
    let (mut variants, mut infos, mut by_name) =
        (String::new(), String::new(), phf_codegen::Map::new());
    for &row @ [op, ..] in rows {
        variants += &format!("/// `{op}`\n{},\n", variant(op));
        infos += &format!("{info} {{ name: {op:?}, {} }},\n", fields(row));
        by_name.entry(op, format!("{name}::{}", variant(op)));
    }
    let (count, by_name) = (rows.len(), by_name.build());
    format!(
        "/// An op that nirlab knows. Any other is carried through by its name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum {name} {{ {variants} }}

        impl {name} {{
            fn by_name() -> &'static phf::Map<&'static str, Self> {{
                static BY_NAME: phf::Map<&str, {name}> = {by_name};
                &BY_NAME
            }}

            #[doc(hidden)]
            #[inline]
            pub fn info(self) -> &'static {info} {{
                static INFOS: [{info}; {count}] = [{infos}];
                &INFOS[self as usize]
            }}
        }}\n"
    )
}

fn alu_info([name, result, operands, family, property, ..]: Row) -> String {
    format!(
        "result: {}, operands: {}, family: AluOp::{}, is_commutative: {}, is_copy: {}",
        alu_type(result),
        list(operands.split(' ').map(alu_type)),
        variant(if family.is_empty() { name } else { family }),
        property == "commutative",
        property == "copy",
    )
}

/// `float`, `uint32`, `floatx3` or `float16x2`.
fn alu_type(text: &str) -> String {
    let (scalar, components) = text.split_once('x').unwrap_or((text, ""));
    let base = scalar.trim_end_matches(char::is_numeric);
    let [bits, components] =
        [&scalar[base.len()..], components].map(|count| count.parse::<u8>().ok());
    format!(
        "AluType {{ base: BaseType::{}, bits: {bits:?}, components: {components:?} }}",
        variant(base)
    )
}

fn intrinsic_info([_, result, effect, forms, offset, indices, class, mark]: Row) -> String {
    let class = match class.split_whitespace().map(variant).collect::<Vec<_>>().as_slice() {
        [operation, addressing, argument] => {
            let ty = if addressing == "Image" { "ImageName" } else { "Storage" };
            format!("Some((Operation::{operation}, Addressing::{addressing}({ty}::{argument})))")
        }
        [operation, addressing] => {
            format!("Some((Operation::{operation}, Addressing::{addressing}))")
        }
        _ => "None".into(),
    };
    format!(
        "has_result: {}, effect: Effect::{}, forms: {}, offset: {:?}, indices: {}, class: {class}, \
         belongs_to_driver: {}, is_tied: {}",
        result == "value",
        variant(effect),
        list(forms.split('|').map(|form| list(form.split_whitespace().map(String::from)))),
        offset.parse::<u8>().ok(),
        list(indices.split_whitespace().map(|index| format!("Index::{}", variant(index)))),
        mark == "driver",
        mark == "tied",
    )
}

fn index_enum(intrinsics: &[Row]) -> String {
    let names: BTreeSet<_> = intrinsics.iter().flat_map(|row| row[5].split_whitespace()).collect();
    let mut variants = String::new();
    for name in names {
        let printed = name.replace("io_location", "io location");
        variants += &format!("#[strum(serialize = {printed:?})]\n{},\n", variant(name));
    }
    format!(
        "/// A compile-time setting of an intrinsic.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display)]
        pub enum Index {{ {variants} }}\n"
    )
}
