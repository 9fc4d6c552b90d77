//! Texture instructions. A dump does not print whether one reads an array or compares, so that is
//! taken from the texture's type, or else from the operands.

use super::types::Handle;
use super::{Gap, Writer, indices, names};
use crate::ir::{Indices, InstrId, Shape, Src, Tex, TexOp, TexRole};

/// The roles that Mesa has and nirlab only carries through.
const OTHER_ROLES: [&str; 6] =
    ["ms_mcs_intel", "texture_heap_offset", "sampler_heap_offset", "plane", "backend1", "backend2"];
const FLAGS: names::Table = &[
    ("implicit lod", "is_gather_implicit_lod"),
    ("texture non-uniform", "texture_non_uniform"),
    ("sampler non-uniform", "sampler_non_uniform"),
    ("sparse", "is_sparse"),
    ("skip_helpers", "skip_helpers"),
];
const NUMBERS: names::Table = &[
    ("(texture)", "texture_index"),
    ("(sampler)", "sampler_index"),
    ("(gather_component)", "component"),
];

impl Writer<'_> {
    pub(super) fn texture(&mut self, id: InstrId, tex: &Tex) -> Result<(), Gap> {
        let instr = &self.shader[id];
        let op = tex.op.filter(|&op| op != TexOp::TxfMsMcs);
        op.ok_or_else(|| names::unknown(&tex.name))?;
        let result = tex.result_type.as_ref().ok_or(Gap::NoResultType)?;
        let mut fields = vec![
            format!("op = {}", names::prefixed("nir_texop_", &tex.name)?),
            format!("dest_type = {}", indices::alu_type(result)?),
        ];
        let settings = Indices::new(tex.settings.clone());
        let is_dimension = |word: &&str| names::find(names::DIMENSIONS, word).is_some();
        fields.extend(self.geometry(id, tex, settings.iter().find(is_dimension))?);
        for setting in settings.iter().filter(|word| !is_dimension(word)) {
            fields.extend(setting_fields(setting).ok_or_else(|| names::unknown(setting))?);
        }
        for (position, (role, operand)) in tex.roles.iter().zip(self.operands(id)).enumerate() {
            if !is_in_mesa(role) {
                return Err(names::unknown(&role.to_string()));
            }
            fields.push(format!(
                "src[{position}] = nir_tex_src_for_ssa(nir_tex_src_{role}, {operand})"
            ));
        }

        let (name, Shape { bits, components }) = (format!("tex{}", instr.number), instr.shape());
        let count = tex.roles.len();
        self.code.add(format!("nir_tex_instr *{name} = nir_tex_instr_create(b->shader, {count});"));
        fields.iter().for_each(|field| self.code.add(format!("{name}->{field};")));
        self.code.add(format!("nir_def_init(&{name}->instr, &{name}->def, {components}, {bits});"));
        self.code.add(format!("nir_builder_instr_insert(b, &{name}->instr);"));
        if self.used.contains(&id) {
            self.define(id, &format!("&{name}->def"));
        }
        Ok(())
    }

    fn geometry(
        &mut self,
        id: InstrId,
        tex: &Tex,
        stated: Option<&str>,
    ) -> Result<Vec<String>, Gap> {
        let (shader, result) = (self.shader, self.shader[id].shape().components);
        let operand = |role: TexRole| -> Option<Src> {
            shader[id].srcs.get(tex.roles.iter().position(|own| *own == role)?).copied()
        };
        let handle = operand(TexRole::TextureDeref)
            .and_then(|src| Handle::named(&shader[src.value].deref()?.ty.name));
        let dimension = stated.or(handle.as_ref().map(|handle| handle.dimension));
        let dimension = dimension.ok_or(Gap::NoDimension)?;
        let coordinates = operand(TexRole::Coord).map(|src| shader.shape_of(src).components);
        let axes = match dimension {
            "1D" | "Buf" => 1,
            "3D" => 3,
            "Cube" if coordinates.is_some() => 3,
            _ => 2,
        };
        let is_array = match (&handle, tex.op) {
            (Some(handle), op) if op != Some(TexOp::Lod) => handle.is_array,
            (_, Some(TexOp::Txs)) => result > axes,
            _ => coordinates.is_some_and(|count| count > axes),
        };
        let is_shadow = operand(TexRole::Comparator).is_some();
        if handle.is_none() {
            self.note("whether a texture is an array is inferred from its number of coordinates");
        }

        let mut fields =
            vec![format!("sampler_dim = {}", names::constant(names::DIMENSIONS, dimension)?)];
        fields.extend(coordinates.map(|count| format!("coord_components = {count}")));
        let is_one_result = result == 1 + u8::from(tex.settings.contains("sparse"));
        let flags = [
            ("is_array", is_array),
            ("is_shadow", is_shadow),
            ("is_new_style_shadow", is_shadow && is_one_result),
        ];
        fields
            .extend(flags.iter().filter(|(_, is_on)| *is_on).map(|(it, _)| format!("{it} = true")));
        Ok(fields)
    }
}

fn is_in_mesa(role: &TexRole) -> bool {
    match role {
        TexRole::TextureDerefIntrinsic | TexRole::SamplerDerefIntrinsic => false,
        TexRole::Other(name) => OTHER_ROLES.contains(&&**name),
        _ => true,
    }
}

/// `2 (texture)`, `sparse` or `{ (0, 1), (1, 1), (1, 0), (0, 0) } (offsets)`
fn setting_fields(setting: &str) -> Option<Vec<String>> {
    if let Some(field) = names::find(FLAGS, setting) {
        return Some(vec![format!("{field} = true")]);
    }
    if let Some(digits) = setting.strip_prefix("backend_flags=0x") {
        return Some(vec![format!("backend_flags = {:#x}", u32::from_str_radix(digits, 16).ok()?)]);
    }
    if let Some(list) = setting.strip_suffix("(offsets)") {
        let numbers = list.split(['{', '(', ',', ' ', ')', '}']).filter(|word| !word.is_empty());
        let field = |(at, word): (usize, &str)| {
            let offset = word.parse::<i8>().ok().filter(|_| at < 8)?;
            Some(format!("tg4_offsets[{}][{}] = {offset}", at / 2, at % 2))
        };
        return numbers.enumerate().map(field).collect();
    }
    let (number, label) = setting.split_once(' ')?;
    Some(vec![format!("{} = {}", names::find(NUMBERS, label)?, number.parse::<u32>().ok()?)])
}
