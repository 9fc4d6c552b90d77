//! Passes in any order, on real dumps.

use crate::support::*;
use nirlab::ir::Shader;
use nirlab::passes::{PASSES, PRESETS, Pipeline};
use nirlab::playground::{StepSetting, Work, open_link};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

pub fn random(seed: usize) -> TestRng {
    TestRng::from_seed(RngAlgorithm::ChaCha, &(seed as u64).to_le_bytes().repeat(4))
}

/// Every pass once, in an order that the seed decides.
pub fn shuffled(seed: usize) -> Vec<&'static str> {
    let mut random = random(seed);
    let mut names: Vec<_> = PASSES.iter().map(|pass| pass.name).collect();
    names.sort_by_cached_key(|_| random.next_u32());
    names
}

#[test]
fn every_pass_alone_and_in_random_orders_leaves_every_dump_valid() {
    for (seed, (name, dump)) in files("tests/data/dumps", ".nir").into_iter().enumerate() {
        PASSES.iter().for_each(|pass| drop(lower(pass.name, &dump)));
        for seed in [2 * seed, 2 * seed + 1] {
            let printed = nirlab::text::print(&lower(&shuffled(seed).join(","), &dump).shader).text;
            assert_eq!(reprint(&printed), printed, "{name}, seed {seed}");
        }
    }
}

#[test]
fn unknown_ops_stay_in_their_order() {
    let unknown = |shader: &Shader| -> Vec<_> {
        let mut places = Vec::new();
        for (_, instr) in shader.code() {
            // An ALU op has side effects only if it is unknown.
            let is_unknown_alu = instr.alu().is_some() && shader.must_keep(instr);
            if is_unknown_alu || instr.name().contains("_new") {
                places.push(instr.span);
            }
        }
        places
    };
    let mut total = 0;
    for (seed, (name, dump)) in files("tests/data/dumps", ".nir").into_iter().enumerate() {
        let disguised = dump
            .replace("= fmul ", "= fmul_new ")
            .replace("= iadd ", "= iadd_new ")
            .replace("load_local_", "load_new_");
        // Inlining and unrolling copy them.
        let before = unknown(&lower("inline_functions", &disguised).shader);
        let passes = shuffled(seed).join(",").replace("opt_loop_unroll", "opt_dce");
        assert_eq!(unknown(&lower(&passes, &disguised).shader), before, "{name}");
        total += before.len();
    }
    assert!(total > 100);
}

#[test]
fn a_preset_stands_for_its_passes_in_a_pipeline_and_in_a_link() {
    for preset in PRESETS {
        let pipeline: Pipeline = format!("opt_dce, {}", preset.name).parse().unwrap();
        assert_eq!(pipeline, format!("opt_dce, {}", preset.passes).parse().unwrap());
        let work = Work {
            input: shader("", "@barrier"),
            steps: StepSetting::list(&pipeline),
            ..Work::default()
        };
        assert_eq!(open_link(&work.link("").unwrap()).unwrap().work, work);
    }
    assert_has(&"mul24_gpu(fast)".parse::<Pipeline>().unwrap_err().message, &["is a preset"]);
}

#[test]
fn presets_take_early_dumps_all_the_way() {
    for (preset, dumps, gone) in [
        (
            "opencl_kernel",
            "own-printf-",
            &["@printf", "(global", "(function_temp", "(system", "amul"][..],
        ),
        ("graphics_shader", "own-io-", &["_deref", "deref_"]),
        ("mul24_gpu", "amul-", &["_deref", "deref_", "amul"]),
        ("robust_vulkan", "robust-buffers", &["_deref", "deref_", "amul"]),
    ] {
        let mut early = files("tests/data/dumps", "-early.nir");
        early.retain(|(name, _)| name.contains(dumps));
        assert!(!early.is_empty());
        for (name, dump) in early {
            let text = lower(preset, &dump).text;
            gone.iter()
                .for_each(|word| assert!(!text.contains(word), "{name} keeps {word}:\n{text}"));
        }
    }
}

#[test]
fn any_part_of_a_dump_stays_valid_too() {
    for (seed, (name, dump)) in files("tests/data/dumps", ".nir").into_iter().enumerate() {
        let code: Vec<_> = dump.lines().skip_while(|line| !line.contains("block ")).collect();
        let fragment = code[seed % code.len() / 2..code.len() * 3 / 4].join("\n");
        let lowered = lower(&shuffled(seed).join(","), &fragment).shader;
        let printed = nirlab::text::print(&lowered).text;
        assert_eq!(reprint(&printed), printed, "{name}");
    }
}
