//! Declaring a pass, and running pipelines.

use crate::support::*;
use nirlab::ir::{Journal, Shader, rewrite, validate};
use nirlab::passes::*;

const ON: PassOption = PassOption::flag("on", true, "Do it.");
const SAFE: PassOption = PassOption::fix("safe", "Do it right.");
const BY: PassOption = PassOption::number("by", 2, "The factor.");
const OP: PassOption = PassOption::choice("op", &["imul", "ishl"], "The op.");

static SCALE: Pass = Pass {
    name: "scale",
    summary: "Scales instead of negating.",
    looks_for: "ineg",
    options: &[ON, SAFE, BY, OP],
    applies: |shader| shader.code().any(|(_, instr)| instr.alu() == Some("ineg")),
    run: scale,
    promise: |options| Promise::Io { counts_slots: options.is_on(&SAFE) },
};

fn scale(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let op = if options.is(&OP, "ishl") { "ishl" } else { "imul" };
    rewrite(shader, journal, |b| {
        if options.is_on(&ON) && b.instr().alu() == Some("ineg") {
            let by = b.int(32, options.number(&BY).into());
            let scaled = b.alu(op, [b.instr().srcs[0], by]);
            b.replace_with(scaled);
        }
        Ok(())
    });
}

fn pipeline(text: &str) -> Pipeline {
    text.parse().unwrap()
}

#[test]
fn a_pass_of_ones_own_has_options() {
    let facts = [ON, SAFE, BY, OP].map(|option| {
        let PassOption { name, help, default, choices, closes_hole, .. } = option;
        (name, help, default, choices.len(), closes_hole)
    });
    let expected = [
        ("on", "Do it.", Value::Flag(true), 0, false),
        ("safe", "Do it right.", Value::Flag(true), 0, true),
        ("by", "The factor.", Value::Number(2), 0, false),
        ("op", "The op.", Value::Choice("imul"), 2, false),
    ];
    assert_eq!(facts, expected);
    assert_eq!(facts.map(|fact| fact.2.to_string()), ["true", "true", "2", "imul"]);

    let mut step = Step::new(&SCALE);
    assert_eq!(step.to_string(), "scale(on=true, safe=true, by=2, op=imul)");
    for (name, value) in [("by", "0x10"), ("op", "ishl"), ("safe", "false")] {
        step.set(name, value).unwrap();
    }
    for (name, value) in [("by", "-1"), ("op", "iadd"), ("on", "1"), ("other", "true")] {
        assert!(step.set(name, value).is_err());
    }
    assert_eq!(step.to_string(), "scale(on=true, safe=false, by=16, op=ishl)");
    assert_eq!(step.promise(), Promise::Io { counts_slots: false });
    assert_ne!(step, Step::new(&SCALE));
    let Step { pass, options } = step.clone();
    assert_eq!(Step { pass, options }, step);
}

#[test]
fn a_pass_of_ones_own_runs_alone_and_among_the_others() {
    let function = |code| format!("impl main {{\n{code}\n@store_ssbo (%1, %1, %1)\n}}");
    let before = read(&function("32 %0 = load_const (21)\n32 %1 = ineg %0"));
    assert!((SCALE.applies)(&before));

    let (mut shader, mut step) = (before.clone(), Step::new(&SCALE));
    step.set("on", "false").unwrap();
    assert!(!step.run(&mut shader).has_changes());
    assert!(Step::new(&SCALE).run(&mut shader).has_changes());
    assert!(!(SCALE.applies)(&shader));

    let (mut shader, Pipeline(mut steps)) = (before, pipeline("opt_constant_folding, opt_dce"));
    steps.insert(0, Step::new(&SCALE));
    Pipeline(steps).run(&mut shader);
    assert_code(&shader, &function("32 %1 = load_const (42)"));
}

#[test]
fn the_passes_keep_their_names_options_and_defaults() {
    for line in passes_and_defaults().lines() {
        let name = line.split('(').next().unwrap();
        let pass = PASSES.iter().find(|pass| pass.name == name).unwrap();
        let Pass { name: _, summary, looks_for, options: _, applies, run, promise } = **pass;
        let step = Step::named(name).unwrap();
        assert_eq!(pipeline(line).0, [Step::new(pass)]);
        assert_eq!(step, Step::new(pass));
        assert_eq!(promise(&step.options), step.promise());
        assert!(!summary.is_empty() && !looks_for.is_empty());

        let mut shader = read(&data("frexp.nir"));
        let (has_work, mut journal) = (applies(&shader), Journal::default());
        run(&mut shader, &step.options, &mut journal);
        assert!(validate(&shader).is_empty());
        if ["lower_frexp", "opt_dce", "lower_printf"].contains(&name) {
            assert_eq!([has_work, journal.has_changes()], [name != "lower_printf"; 2]);
        }
    }
}

#[test]
fn pipelines_read_and_print() {
    let short = pipeline("nir_lower_frexp(exact), v3d_nir_lower_robust_image_access");
    assert_eq!(short, pipeline("lower_frexp( exact = true ),lower_robust_image_access()"));
    assert_has(&short.to_string(), &["lower_frexp(", "keep_nonfinite=false", "exact=true"]);
    assert_eq!(pipeline(&short.to_string()), short);
    assert_eq!(pipeline("lower_amul,opt_dce").to_string(), "lower_amul, opt_dce");
    assert_eq!(pipeline(""), Pipeline::default());
    for preset in ["opencl_kernel", "graphics_shader", "mul24_gpu", "robust_vulkan"] {
        assert!(pipeline(preset).0.iter().any(|step| step.pass.name == "lower_vars_to_ssa"));
    }

    let error = "opt_dce, no_such_pass".parse::<Pipeline>().unwrap_err();
    let PipelineError { range, message, .. } = error.clone();
    assert_eq!((range, message), (9..21, error.to_string()));
    assert!(Step::named("no_such_pass").is_err());
}

#[test]
fn promises_follow_the_options() {
    let promises = pipeline(
        "opt_dce, lower_printf(max_buffer_size=64, treat_doubles_as_floats), lower_io(unit=vec4), lower_amul,
        lower_robust_buffer_access(robust_uniform_access=false, environment=vulkan), lower_robust_image_access",
    )
    .promises();
    let expected = [
        Promise::SameBits,
        Promise::Printf { buffer_size: 64, doubles_as_floats: true },
        Promise::Io { counts_slots: true },
        Promise::SameWithoutOverflow,
        Promise::GuardsBuffers { ubo: false, ssbo: true, shared: false, vulkan: true },
        Promise::GuardsImages,
    ];
    assert_eq!(promises, expected);
    assert!(promises.iter().all(|promise| !promise.to_string().is_empty()));
}
