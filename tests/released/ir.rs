//! Looking at a shader, and changing it through its fields.

use crate::support::*;
use la_arena::ArenaMap;
use nirlab::ir::*;
use nirlab::{passes::Pipeline, text};
use smallvec::smallvec;

fn tour() -> Shader {
    read(&data("tour.nir"))
}

fn variable(shader: &Shader, name: &str) -> VarId {
    shader.variables.iter().find(|(_, variable)| &*variable.name == name).unwrap().0
}

#[test]
fn code_is_in_program_order() {
    let shader = tour();
    let names: Vec<_> = shader.code().map(|(_, instr)| instr.name()).collect();
    let expected = "load_const load_const load_ssbo deref_var deref_struct deref_array load_deref \
                    deref_var deref_array ult fneg undefined phi vec3 store_ssbo";
    assert_eq!(names.join(" "), expected);
    assert_eq!(shader.instruction_count(), 15);
    assert!(shader.code().all(|(id, instr)| std::ptr::eq(instr, &shader[id])));
    assert_eq!(Shader::default().code().count(), 0);
}

#[test]
fn instructions_tell_what_they_are() {
    let shader = tour();
    let those = |is: fn(&Instr) -> bool| -> Vec<_> {
        shader.code().filter(|(_, instr)| is(instr)).map(|(_, instr)| instr.name()).collect()
    };
    let alu: Vec<_> = shader.code().filter_map(|(_, instr)| instr.alu()).collect();
    let intrinsics: Vec<_> = shader.code().filter_map(|(_, instr)| instr.intrinsic()).collect();
    assert_eq!(alu, ["ult", "fneg", "vec3"]);
    assert_eq!(intrinsics, ["load_ssbo", "load_deref", "store_ssbo"]);
    assert_eq!(those(|instr| instr.deref().is_some()).len(), 5);
    assert_eq!(those(Instr::is_phi), ["phi"]);
    assert_eq!(those(Instr::is_volatile), ["load_ssbo"]);
    let kept = shader.code().filter(|(_, instr)| shader.must_keep(instr));
    let those_kept: Vec<_> = kept.map(|(_, instr)| instr.name()).collect();
    assert_eq!(those_kept, ["load_ssbo", "store_ssbo"]);

    let store = &shader[first(&shader, "store_ssbo")];
    assert_eq!((store.index("align_mul"), store.index("base")), (Some("4"), None));
    assert_eq!((store.index("wrmask"), store.write_mask()), (Some("xz"), 0b101));
    assert_eq!(store.shape().components, 0);
    assert_eq!(shader[first(&shader, "vec3")].shape(), Shape { bits: 32, components: 3 });
    assert_eq!(shader[first(&shader, "ult")].shape(), Shape::scalar(1));

    let [zero, pair] = [0, 1].map(|at| &shader[all(&shader, "load_const")[at]]);
    assert_eq!((zero.constant(), zero.constants()), (Some(0), &[0][..]));
    assert_eq!((pair.constant(), pair.constants()), (None, &[3, 0xffff_ffff][..]));
    assert!(store.constants().is_empty());
}

#[test]
fn unknown_ops_textures_calls_and_jumps_have_names() {
    let shader = read(
        "impl main {\n32x2 %0 = undefined\n32 %1 = frobnicate %0.x\n@mystery (%1) (knob=7)
        32x4 %2 = (float32)tex %0 (coord), 0 (texture), 0 (sampler)\ncall other\nloop {\nbreak\n}\n}",
    );
    let facts: Vec<_> = shader
        .code()
        .map(|(_, instr)| (instr.name(), instr.srcs.len(), shader.must_keep(instr)))
        .collect();
    let expected = [
        ("undefined", 0, false),
        ("frobnicate", 1, true),
        ("mystery", 1, true),
        ("tex", 1, false),
        ("call", 0, true),
        ("break", 0, true),
    ];
    assert_eq!(facts, expected);
    assert_eq!(shader[first(&shader, "frobnicate")].alu(), Some("frobnicate"));
    let mystery = &shader[first(&shader, "mystery")];
    assert_eq!((mystery.intrinsic(), mystery.index("knob")), (Some("mystery"), Some("7")));
}

#[test]
fn a_fragments_free_value_is_no_code_and_may_be_a_constant() {
    let shader = read("32 %2 = iadd %0, %1 (0x10)");
    let [left, right] = shader[first(&shader, "iadd")].srcs[..] else { panic!() };
    assert_eq!(shader.instruction_count(), 1);
    assert_eq!([left, right].map(|src| shader[src.value].constant()), [None, Some(16)]);
    assert_eq!(shader.shape_of(left), Shape::scalar(32));
}

#[test]
fn operands_name_values_and_pick_components() {
    let shader = tour();
    let (pair, phi) = (all(&shader, "load_const")[1], first(&shader, "phi"));
    let &[x, y, _] = &shader[first(&shader, "vec3")].srcs[..] else { panic!() };
    let Src { value, swizzle } = y;
    assert_eq!((value, swizzle.len(), swizzle.get(0)), (pair, 1, 1));
    assert_eq!((x.value, shader.whole_value(x), shader.whole_value(y)), (phi, Some(phi), None));
    assert_eq!(shader.shape_of(y), Shape::scalar(32));
    let arms: Vec<_> = shader[phi].srcs.iter().map(|src| shader[src.value].name()).collect();
    assert_eq!(arms, ["fneg", "undefined"]);

    let whole = Src { value: pair, swizzle: Swizzle::default() };
    assert_eq!((whole, whole.channel(1)), (pair.into(), y));
    assert_eq!((whole.swizzle.is_empty(), whole.swizzle.get(1)), (true, 1));
    assert_eq!(shader.shape_of(whole), Shape::new(32, 2));
    assert_eq!(shader.whole_value(whole.swizzled(0..2)), Some(pair));
    let twice = whole.swizzled([1, 1, 0]).swizzled([2, 0]);
    assert_eq!(twice.swizzle, Swizzle::from_iter([0, 1]));
    assert!((0..16).rev().collect::<Swizzle>().iter().eq((0..16).rev()));
}

#[test]
fn derefs_make_paths() {
    let shader = tour();
    let [dynamic, literal] = all(&shader, "deref_array")[..] else { panic!() };
    let table = variable(&shader, "table");
    let path = shader.deref_path(dynamic);
    let steps: Vec<_> = path.iter().map(|(_, deref)| deref.step.clone()).collect();
    let member = DerefStep::Struct("values".into());
    assert_eq!(steps, [DerefStep::Var(table), member.clone(), DerefStep::Array(None)]);
    let ty = Type::new("float", vec![Some(8)]);
    let expected = Deref { step: member, modes: "ubo".into(), ty, settings: Text::default() };
    assert_eq!(path[1], (first(&shader, "deref_struct"), &expected));
    assert_eq!(shader.deref_variable(dynamic), Some(table));

    let load = first(&shader, "load_ssbo");
    assert_eq!(shader.array_index(dynamic), Some(Err(load.into())));
    assert_eq!(shader[dynamic].srcs[..], [path[1].0.into(), load.into()]);
    assert_eq!(shader.array_index(literal), Some(Ok(3)));
    assert_eq!(shader[literal].deref().unwrap().step, DerefStep::Array(Some(3)));
    assert_eq!((shader.array_index(load), shader.deref_variable(load)), (None, None));
    assert!(shader.deref_path(load).is_empty());
}

#[test]
fn casts_pointers_and_wildcards_are_steps_too() {
    let shader = read(
        "64 %1 = deref_cast (uint *)%0 (global uint) (ptr_stride=4, align_mul=0, align_offset=0)
        64 %2 = deref_ptr_as_array &(*%1)[-2] (global uint)
        32 %3 = deref_var &colors (shader_in highp vec4[2])
        32 %4 = deref_array &(*%3)[*] (shader_in highp vec4)",
    );
    let derefs: Vec<_> = shader.code().filter_map(|(_, instr)| instr.deref()).collect();
    let [cast, pointer, _, wildcard] = derefs[..] else { panic!() };
    let Deref { step, modes, ty, settings } = cast;
    assert_eq!((step, modes.name(), ty), (&DerefStep::Cast, "global", &Type::named("uint")));
    assert_has(settings, &["ptr_stride=4"]);
    assert_eq!(pointer.step, DerefStep::PtrAsArray(Some(-2)));
    assert_eq!(
        (&wildcard.step, &*wildcard.modes.to_string()),
        (&DerefStep::Wildcard, "shader_in highp")
    );
    assert_eq!((wildcard.storage(), wildcard.modes.name()), (Storage::ShaderIn, "shader_in"));
    let leaf = first(&shader, "deref_ptr_as_array");
    assert_eq!((shader.deref_path(leaf).len(), shader.deref_variable(leaf)), (2, None));
    assert_eq!(shader.array_index(leaf), Some(Ok(-2)));
}

#[test]
fn variables_are_listed() {
    let shader = tour();
    let describe = |id: VarId| {
        let Variable { name, storage, ty, .. } = &shader.variables[id];
        (format!("{ty} {name}"), *storage)
    };
    let globals: Vec<_> = shader.globals.iter().copied().map(describe).collect();
    assert_eq!(
        globals,
        [("Table table".into(), Storage::Ubo), ("uint[4] tile".into(), Storage::Shared)]
    );
    assert_eq!(describe(variable(&shader, "pair")), ("vec2 pair".into(), Storage::FunctionTemp));
    assert_eq!(shader.variables.len(), 3);
}

#[test]
fn variables_can_be_changed_added_and_dropped() {
    let mut shader = tour();
    let (tile, pair) = (variable(&shader, "tile"), variable(&shader, "pair"));
    shader.variables[pair].ty = Type::named("ivec3");
    let mut spare = shader.variables[tile].clone();
    assert_eq!(spare, shader.variables[tile]);
    (spare.name, spare.ty.name) = ("spare".into(), "int".into());
    spare.ty.lengths.push(Some(2));
    let spare = shader.variables.alloc(spare);
    shader.globals.push(spare);
    shader.variables[tile].name = "cache".into();
    let printed = text::print(&shader).text;
    assert_has(&printed, &["ivec3 pair", "shared INTERP_MODE_NONE none int[4][2] spare", "&cache"]);
    shader.globals.pop();
    assert!(!text::print(&shader).text.contains("spare"));
}

#[test]
fn passes_go_by_a_variables_fields() {
    let uniforms_after = |change: fn(&mut Variable)| {
        let mut shader = read(
            "shader: MESA_SHADER_VERTEX
            decl_var uniform INTERP_MODE_NONE none float a (0, 0, 0)
            decl_var uniform INTERP_MODE_NONE none float b (1, 0, 0)
            impl main {\n32 %0 = deref_var &b (uniform float)\n32 %1 = @load_deref (%0)\n}",
        );
        change(&mut shader.variables[shader.globals[0]]);
        "lower_io".parse::<Pipeline>().unwrap().run(&mut shader);
        shader.header.get("uniforms").unwrap().to_owned()
    };
    assert_eq!(uniforms_after(|_| ()), "2");
    assert_eq!(uniforms_after(|a| a.ty = Type::named("vec4")), "5");
    assert_eq!(uniforms_after(|a| a.ty.lengths.push(Some(3))), "4");
    assert_eq!(uniforms_after(|a| a.storage = Storage::Shared), "1");
}

#[test]
fn operands_can_be_changed_and_are_validated() {
    let original = read("32 %2 = isub %0, %1");
    let (mut shader, id) = (original.clone(), first(&original, "isub"));
    shader[id].srcs.swap(0, 1);
    assert_eq!(text::print(&shader).text, "32    %2 = isub %1, %0\n");
    assert_eq!(text::print(&original).text, "32    %2 = isub %0, %1\n");
    assert!(validate(&shader).is_empty());

    shader[id].srcs = smallvec![shader[id].srcs[0]];
    let [Violation { instr, message, .. }] = &validate(&shader)[..] else { panic!() };
    assert!(*instr == id && !message.is_empty());
    shader[id] = original[id].clone();
    assert_code(&shader, "32 %2 = isub %0, %1");
}

#[test]
fn ids_mean_the_same_after_a_pass() {
    let mut shader = read(&data("frexp.nir"));
    let names: ArenaMap<InstrId, String> =
        shader.code().map(|(id, instr)| (id, instr.name().into())).collect();
    let kept = ["load_ssbo", "fneg", "store_ssbo"].map(|op| first(&shader, op));
    "opt_dce, lower_frexp".parse::<Pipeline>().unwrap().run(&mut shader);
    for id in kept {
        assert_eq!(all(&shader, &names[id]), [id]);
    }
}

#[test]
fn the_header_has_its_fields() {
    let mut shader = tour();
    let header = &shader.header;
    assert_eq!((header.get("name"), header.get("label")), (Some("tour"), None));
    assert_eq!(header.get("shader"), Some("MESA_SHADER_COMPUTE"));
    assert_eq!((header.workgroup_size(), header.shared_size()), (Some([4, 2, 1]), Some(16)));
    shader.header = Header::default();
    assert_eq!((shader.header.workgroup_size(), shader.header.shared_size()), (None, None));
    assert!(!text::print(&shader).text.contains("tour"));
    let kernel = read("shader: MESA_SHADER_KERNEL\nworkgroup_size: 0, 0, 0\nimpl main {\n}");
    assert_eq!(kernel.header.workgroup_size(), None);
}

#[test]
fn indices_keep_their_spelling() {
    let source = "base=4, xfb(a=1, b=2), wrmask=xy";
    let indices = Indices::new(source);
    assert_eq!(indices.as_str(), source);
    assert!(indices.iter().eq(["base=4", "xfb(a=1, b=2)", "wrmask=xy"]));
    assert_eq!((indices.get("wrmask"), indices.get("b")), (Some("xy"), None));
    assert_eq!(Indices::default(), Indices::new(String::new()));
}

#[test]
fn shapes_have_sizes() {
    const SHAPES: [Shape; 3] = [Shape::new(16, 3), Shape::scalar(64), Shape::new(1, 2)];
    let Shape { bits, components } = SHAPES[0];
    assert_eq!((bits, components), (16, 3));
    assert_eq!(SHAPES.map(Shape::bytes), [6, 8, 8]);
    assert_eq!(SHAPES.map(|shape| shape.to_string()), ["16x3", "64", "1x2"]);
}

#[test]
fn types_come_apart() {
    let mut ty = Type::new("mat2x3", vec![None, Some(5)]);
    assert_eq!((ty.to_string(), &*ty.name, ty.is_array()), ("mat2x3[][5]".into(), "mat2x3", true));
    for (name, count) in
        [("mat2x3[5]", None), ("mat2x3", Some(5)), ("vec3", Some(2)), ("float", Some(3))]
    {
        let (element, length) = ty.element().unwrap();
        assert_eq!((&*element.to_string(), length), (name, count));
        ty = element;
    }
    assert_eq!((&ty, ty.is_array()), (&Type::named("float"), false));
    assert_eq!(Type::named("Light").element(), None);
}

#[test]
fn a_journal_takes_changes_and_warnings() {
    let mut journal = Journal::default();
    let span = Span { start: 2, end: 5 };
    journal.remark("a reason");
    journal.warn(Some(span), "here");
    journal.warn(None, String::from("anywhere"));
    assert!(!journal.has_changes());
    journal.touch(first(&tour(), "phi"));
    assert!(journal.has_changes());
    let warnings: Vec<_> =
        journal.warnings.iter().map(|Warning { span, message, .. }| (*span, &**message)).collect();
    assert_eq!(warnings, [(Some(span), "here"), (None, "anywhere")]);
    assert_eq!((span.range(), Span::default().range()), (2..5, 0..0));
}
