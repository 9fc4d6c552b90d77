//! Rewriting with the builder.

use crate::support::*;
use nirlab::ir::*;

/// A function in which `code` makes `%9` from the scalar `%1` and the vector `%2`.
fn function(code: &str) -> String {
    format!(
        "shader: MESA_SHADER_COMPUTE\ndecl_var shared INTERP_MODE_NONE none uvec2[4] tile
        impl main {{\n32 %0 = load_const (0)\n32 %1 = @load_ssbo (%0, %0)\n32x2 %2 = @load_ubo (%0, %0)
        {code}\n@store_ssbo (%9, %0, %0)\n}}"
    )
}

/// Visits `%9 = isub %1, %2.y`, with `%1` and `%2` at hand. `expected` must then stand in its place.
#[track_caller]
fn assert_builds(expected: &str, mut visit: impl FnMut(&mut Builder, Src, Src)) {
    let mut shader = read(&function("32 %9 = isub %1, %2.y"));
    let mut journal = Journal::default();
    rewrite(&mut shader, &mut journal, |b| {
        if let (Some("isub"), &[scalar, y]) = (b.instr().alu(), &b.instr().srcs[..]) {
            visit(b, scalar, y.value.into());
        }
        Ok(())
    });
    assert_code(&shader, &function(expected));
    assert!(journal.has_changes() && validate(&shader).is_empty());
}

/// The same, where what is built replaces the `isub`.
#[track_caller]
fn assert_replaces(expected: &str, mut build: impl FnMut(&mut Builder, Src, Src) -> Src) {
    assert_builds(expected, |b, scalar, vector| {
        let value = build(b, scalar, vector);
        b.replace_with(value);
    });
}

#[test]
fn each_instruction_is_visited_once_and_looking_changes_nothing() {
    let source = data("tour.nir");
    let (mut shader, mut journal, mut seen) = (read(&source), Journal::default(), Vec::new());
    rewrite(&mut shader, &mut journal, |b| {
        assert_eq!(b.shader[b.id()].name(), b.instr().name());
        assert_eq!(b.shape(b.id().into()), b.instr().shape());
        assert_eq!(b.shader.header.get("name"), Some("tour"));
        seen.push(b.id());
        Ok(())
    });
    assert!(shader.code().map(|(id, _)| id).eq(seen));
    assert!(!journal.has_changes());
    assert_code(&shader, &source);
}

#[test]
fn refusals_and_warnings_point_at_the_instruction() {
    let mut shader = read("32 %1 = fneg %0\n32 %2 = fabs %1");
    let mut journal = Journal::default();
    rewrite(&mut shader, &mut journal, |b| match b.instr().name() {
        "fneg" => Err(Refusal::from("my reason")),
        _ => {
            b.warn("my warning".into());
            Ok(())
        }
    });
    let [refusal, warning] = &journal.warnings[..] else { panic!() };
    assert_has(&refusal.message, &["my reason"]);
    assert_eq!(warning.message, "my warning");
    assert!(shader.code().map(|(_, instr)| Some(instr.span)).eq([refusal.span, warning.span]));
    assert!(!journal.has_changes());
}

#[test]
fn constants() {
    assert_replaces("16 %9 = load_const (0xfffe)", |b, _, _| b.int(16, -2));
    assert_replaces("16 %9 = load_const (0x3e00)", |b, _, _| b.float(16, 1.5));
    assert_replaces("32 %9 = load_const (0x3fc00000)", |b, _, _| b.float(32, 1.5));
    assert_replaces("64 %9 = load_const (0x3ff8000000000000)", |b, _, _| b.float(64, 1.5));
    assert_replaces("8x3 %9 = load_const (7, 7, 7)", |b, _, _| b.splat(Shape::new(8, 3), 0x107));
    assert_replaces("8x2 %9 = load_const (1, 2)", |b, _, _| b.constant(8, &[1, 0x102]));
}

#[test]
fn alu_ops_take_their_shape_from_their_operands() {
    assert_replaces("32 %9 = fneg %1", |b, s, _| b.alu("fneg", [s]));
    assert_replaces("32x2 %9 = iadd %2, %1.xx", |b, s, v| b.alu("iadd", vec![v, s]));
    assert_replaces("64x2 %9 = u2u64 %2.yx", |b, _, v| b.alu("u2u64", [v.swizzled([1, 0])]));
    assert_replaces("32x3 %9 = vec3 %2.y, %1, %1", |b, s, v| b.vec(&[v.channel(1), s, s]));
    assert_replaces("32 %9 = mov %2.y", |b, _, v| b.value(v.channel(1)));
    assert_replaces("32 %8 = load_const (-3)\n32 %9 = imul %1, %8", |b, s, _| {
        b.op_imm(AluOp::Imul, s, -3)
    });
    assert_replaces("16 %9 = i2i16 %1", |b, s, _| {
        assert_eq!((b.value(s), b.u2u(s, 32)), (s, s));
        b.i2i(s, 16)
    });
    assert_replaces("32 %9 = imax %1, %2.y", |b, _, _| {
        let srcs = b.instr().srcs.clone();
        b.alu("imax", &srcs)
    });
}

#[test]
fn names_may_be_computed_or_unknown() {
    let (bits, owned) = (16, String::from("ineg"));
    assert_replaces("16 %9 = f2f16 %1", |b, s, _| b.alu(&format!("f2f{bits}"), [s]));
    assert_replaces("32 %9 = ineg %1", |b, s, _| b.alu(&owned, [s]));
    assert_replaces("32 %9 = frobnicate %1", |b, s, _| b.alu("frobnicate", [s]));
    assert_replaces("@mystery (%1) (knob=7)\n16 %9 = @load_mystery", |b, s, _| {
        let name = String::from("mystery");
        b.effect(&name, &[s], Indices::new("knob=7"));
        b.intrinsic(&format!("load_{name}"), &[], Indices::default(), Shape::scalar(bits))
    });
}

#[test]
fn intrinsics_and_derefs() {
    let expected =
        "@store_shared (%2, %1) (base=8, wrmask=y)\n16x4 %9 = @load_shared (%1) (base=4)";
    assert_replaces(expected, |b, s, v| {
        b.effect("store_shared", &[v, s], Indices::new("base=8, wrmask=y"));
        b.intrinsic("load_shared", &[s], Indices::new(format!("base={}", 4)), Shape::new(16, 4))
    });

    let expected = "32 %5 = deref_var &tile (shared uvec2[4])
        32 %6 = deref_array &(*%5)[%1] (shared uvec2)\n32 %7 = deref_array &(*%5)[2] (shared uvec2)
        @store_deref (%6, %2) (wrmask=xy, access=none)\n32x2 %9 = @load_deref (%7) (access=coherent)";
    assert_replaces(expected, |b, s, v| {
        let tile = b.shader.globals[0];
        let ty = b.shader.variables[tile].ty.clone();
        let root =
            Deref { step: DerefStep::Var(tile), modes: "shared".into(), ty, settings: "".into() };
        let element = |index| Deref {
            step: DerefStep::Array(index),
            ty: Type::named("uvec2"),
            ..root.clone()
        };
        let array = b.deref(root.clone(), &[]);
        let (dynamic, third) =
            (b.deref(element(None), &[array, s]), b.deref(element(Some(2)), &[array]));
        b.store_deref(dynamic, v, "none");
        b.load_deref(third, Shape::new(32, 2), "coherent")
    });
}

#[test]
fn control_flow() {
    let expected = "1 %5 = ult %1, %2.x\nif %5 {\n32 %6 = ineg %1\n} else {\n32 %7 = inot %1\n}
        32 %9 = phi %6, %7";
    assert_replaces(expected, |b, s, v| {
        let is_less = b.alu("ult", [s, v.channel(0)]);
        b.if_else(is_less, |b| b.alu("ineg", [s]), |b| b.alu("inot", [s]))
    });
    let expected = "1 %5 = ieq %1, %1\nif %5 {\n@demote\n}\n32 %9 = isub %1, %2.y";
    assert_builds(expected, |b, s, _| {
        let is_equal = b.alu("ieq", [s, s]);
        b.if_then(is_equal, |b| b.effect("demote", &[], Indices::default()));
    });
}

#[test]
fn the_current_instruction_changes_in_place() {
    assert_builds("32 %9 = isub %2.y, %1", |b, _, _| b.edit().srcs.reverse());
    assert_builds("32 %9 = isub %1, %1", |b, s, _| b.edit().srcs[1] = s);
    assert_builds("32 %9 = imin %1, %1", |b, s, _| b.turn_into_op(AluOp::Imin, &[s, s]));
    assert_builds("32 %9 = load_const (5)", |b, _, _| b.turn_into_constant(&[5]));
    assert_builds("32 %9 = mov %2.x", |b, _, v| b.forward(v.channel(0)));
}

#[test]
fn the_current_instruction_moves_or_goes() {
    assert_builds("32 %9 = ineg %1", |b, s, _| {
        let value = b.alu("ineg", [s]);
        b.forward(value);
    });
    assert_builds("32 %9 = ineg %1", |b, s, _| {
        let value = b.alu("ineg", [s]);
        b.redirect_uses(value);
        b.remove();
    });
    assert_builds("32 %8 = isub %1, %2.y\n32 %9 = iabs %8", |b, _, _| {
        b.remark(format!("{} wants a sign", b.instr().name()));
        let difference = b.place();
        let absolute = b.alu("iabs", [difference]);
        b.redirect_uses(absolute);
    });
}

#[test]
fn phis_and_conditions_follow_a_replacement_and_new_code_keeps_its_origin() {
    let source = data("tour.nir");
    let mut shader = read(&source);
    let origin = shader[first(&shader, "fneg")].span;
    rewrite(&mut shader, &mut Journal::default(), |b| {
        let name = match b.instr().alu() {
            Some("fneg") => "fsat",
            Some("ult") => "ilt",
            _ => return Ok(()),
        };
        let value = b.alu(name, b.instr().srcs.clone());
        b.replace_with(value);
        Ok(())
    });
    assert_code(&shader, &source.replace("fneg", "fsat").replace("ult", "ilt"));
    assert_eq!(shader[first(&shader, "fsat")].span, origin);
}
