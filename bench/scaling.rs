//! How time and memory grow with the input. Each factor is scaled to ten times the instructions, so 10
//! is linear and 100 is quadratic.
//!
//! Any arguments are more dumps to measure, from small to large.

use nirlab::diff::LineDiff;
use nirlab::ir::{Shader, validate};
use nirlab::passes::{Group, PASSES, Pipeline, Step};
use nirlab::run::{Check, Checker, Verdict};
use nirlab::text;
use std::{hint::black_box, rc::Rc, time::Instant};

#[global_allocator]
static MEMORY: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

const ROUNDS: usize = 7;
const STAGES: [&str; 7] = ["read", "passes", "validate", "print", "diff", "match", "check"];
const CHECKED_RUNS: u32 = 3;

/// One call's declarations, and its code given the first free value number.
type Pattern = (&'static str, fn(usize) -> String);

const PRINTF: Pattern = ("decl_var INTERP_MODE_NONE none printf args", |n| {
    let (field, result) = (n + 1, n + 2);
    format!(
        "64 %{n} = deref_var &args (function_temp printf)\n\
         64 %{field} = deref_struct &%{n}->arg_1 (function_temp uint)\n\
         @store_deref (%{field}, %0) (wrmask=x, access=none)\n\
         32 %{result} = @printf (%0, %{n})\n"
    )
});

const IMAGE: Pattern = ("", |n| {
    let (texel, sum, indices) = (n + 1, n + 2, "(image_dim=2D, image_array=false)");
    format!(
        "32x4 %{n} = vec4 %0, %0, %0, %0\n\
         32x4 %{texel} = @image_load (%0, %{n}, %0, %0) {indices}\n\
         32x4 %{sum} = fadd %{texel}, %{n}\n\
         @image_store (%0, %{n}, %0, %{sum}, %0) {indices}\n"
    )
});

/// All in one block, which the passes then split again and again.
fn repeated((declarations, code): Pattern, instructions: usize) -> String {
    let code: String = (0..instructions / 4).map(|index| code(1 + 3 * index)).collect();
    format!("impl main {{\n{declarations}\n32 %0 = @load_local_invocation_index\n{code}}}")
}

/// A stage's best time in milliseconds, and the most bytes that it holds at once.
fn cost<R>(work: impl Fn() -> R) -> [f64; 2] {
    let once = |_| {
        MEMORY.reset_peak_usage();
        let (baseline, start) = (MEMORY.current_usage(), Instant::now());
        let _result = black_box(work());
        [start.elapsed().as_secs_f64() * 1000.0, (MEMORY.peak_usage() - baseline) as f64]
    };
    let start = Instant::now();
    let rounds = (0..ROUNDS).take_while(|&round| round < 2 || start.elapsed().as_secs() < 2);
    rounds.map(once).fold([f64::INFINITY; 2], |a, b| [a[0].min(b[0]), a[1].min(b[1])])
}

/// The instruction count, and the cost of each stage.
fn measure(dump: &str, checked: &Pipeline) -> (usize, [[f64; 2]; STAGES.len()]) {
    let before = Rc::new(text::read(dump).shader);
    let lower = || {
        let mut shader = Shader::clone(&before);
        PASSES.iter().for_each(|pass| drop(Step::new(pass).run(&mut shader)));
        shader
    };
    let check = || {
        let check = Check { max_runs: CHECKED_RUNS, max_steps: 1 << 40, ..Check::default() };
        Checker::of_passes(before.clone(), checked, check).finish()
    };
    if let verdict @ (Verdict::Differs(_) | Verdict::CannotTell(_)) = check() {
        eprintln!("The check below ends early: {:.200}", format!("{verdict:?}"));
    }
    let after = lower();
    let costs = [
        cost(|| text::read(dump)),
        cost(lower),
        cost(|| validate(&after)),
        cost(|| text::print(&after)),
        cost(|| LineDiff::of_passes(&before, &after)),
        cost(|| LineDiff::of_dumps(&before, &after)),
        cost(check),
    ];
    (before.instruction_count(), costs)
}

fn report(family: &str, dumps: &[String], checked: &Pipeline) {
    let sizes: Vec<_> = dumps.iter().map(|dump| measure(dump, checked)).collect();
    for ((small_count, small), (count, large)) in sizes.iter().zip(&sizes[1..]) {
        let scale = 10.0 * *small_count as f64 / *count as f64;
        let cell = |(small, large): (&[f64; 2], &[f64; 2])| {
            let [time, memory] = [0, 1].map(|measure| scale * large[measure] / small[measure]);
            format!(" {:.1} ms, {time:.1}, {memory:.1} |", large[0])
        };
        let cells: String = small.iter().zip(large).map(cell).collect();
        println!("| {family} | {small_count} to {count} |{cells}");
    }
}

/// A front end's dump, with work for every pass: each statement has a variable of its own, which an
/// `if` sets and which is read only at the very end.
fn front_end(instructions: usize) -> String {
    const STATEMENT: &str = "\
        32 %#01 = deref_var &id (system uvec3)
        32x3 %#02 = @load_deref (%#01)
        32 %#03 = mov %#02.x
        32 %#04 = deref_var &data (ssbo vec2[])
        32 %#05 = deref_array &(*%#04)[%#03] (ssbo vec2)
        32 %#06 = deref_var &v# (function_temp vec2)
        @copy_deref (%#06, %#05)
        1 %#07 = ult %#03, %0
        if %#07 {
            32x2 %#08 = @load_deref (%#06)
            32x2 %#09 = frexp_sig %#08
            @store_deref (%#06, %#09) (wrmask=x)
        }
        32 %#10 = deref_var &limit (uniform uint)
        32 %#11 = @load_deref (%#10)
        32 %#12 = isub %0, %0
        32 %#13 = iadd %#11, %#12
        1 %#14 = ieq %0, %0
        if %#14 {
            @store_shared (%#13, %0) (base=0, wrmask=x)
        }
    ";
    const END: &str = "32x2 %#15 = @load_deref (%#06)\n@store_deref (%#05, %#15) (wrmask=xy)\n";
    let each = |text: &str| -> String {
        (1..=instructions / 19).map(|n| text.replace('#', &n.to_string())).collect()
    };
    format!(
        "decl_var system INTERP_MODE_NONE none uvec3 id (SYSTEM_VALUE_GLOBAL_INVOCATION_ID)
        decl_var ssbo INTERP_MODE_NONE none vec2[] data (0, 0, 0)
        decl_var uniform INTERP_MODE_NONE none uint limit (0, 0, 0)
        impl main {{\n{}32 %0 = load_const (0x4)\n{}{}}}",
        each("decl_var INTERP_MODE_NONE none vec2 v#\n"),
        each(STATEMENT),
        each(END)
    )
}

/// A pass's best time in milliseconds for one shader, when it has this many to go through.
fn time(step: &Step, shader: &Shader, count: usize) -> f64 {
    let once = |_| {
        let mut copies = vec![shader.clone(); count];
        let start = Instant::now();
        let journals: Vec<_> = copies.iter_mut().map(|copy| step.run(copy)).collect();
        let elapsed = start.elapsed();
        black_box(journals);
        elapsed.as_secs_f64() * 1000.0 / count as f64
    };
    (0..ROUNDS).map(once).fold(f64::INFINITY, f64::min)
}

/// Each pass on a small and a large shader. The real ones are as Mesa dumped them. The generated ones
/// go down the pipeline, so that each pass finds its work.
///
/// One small shader fits the processor's cache, and the large one does not. So growth compares the large
/// one with as many small ones as make up its size.
fn report_passes(real: &[String], generated: [String; 2]) {
    let read = |dump: &String| text::read(dump).shader;
    let (real, mut generated): (Vec<_>, _) =
        (real.iter().map(read).collect(), generated.each_ref().map(read));
    let cells = |step: &Step, shaders: &[Shader]| {
        let [.., small, large] = shaders else { return String::new() };
        let sizes = large.instruction_count() as f64 / small.instruction_count() as f64;
        let (alone, large) = (time(step, small, 1), time(step, large, 1));
        let growth = 10.0 * large / sizes / time(step, small, sizes.round() as usize);
        format!("{alone:.3} | {large:.3} | {growth:.1}")
    };
    println!("\n| Pass | Mesa's, small | large | Growth | Generated, small | large | Growth |");
    println!("{}|", "| --- ".repeat(7));
    let mut lowered = generated.clone();
    for pass in PASSES {
        let step = Step::new(pass);
        let input = if pass.name == "cleanup" { &lowered } else { &generated };
        println!("| {} | {} | {} |", pass.name, cells(&step, &real), cells(&step, input));
        generated.iter_mut().for_each(|shader| drop(step.run(shader)));
        if pass.group() != Group::CleanUp {
            lowered.clone_from(&generated);
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut real = vec![include_str!("1k.nir").to_owned(), include_str!("10k.nir").to_owned()];
    for path in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        real.push(std::fs::read_to_string(path)?);
    }
    println!(
        "\nEach cell: the larger shader's time, the growth of time, and the growth of memory.\n"
    );
    println!("| Shader | Instructions | {} |", STAGES.join(" | "));
    println!("{}|", "| --- ".repeat(STAGES.len() + 2));
    report("Mesa", &real, &"lower_frexp(exact)".parse()?);
    for (family, pattern, checked) in [
        ("printfs", PRINTF, "lower_printf(unsigned_check)"),
        ("images", IMAGE, "lower_robust_image_access"),
    ] {
        let dumps = [1_000, 10_000, 100_000].map(|size| repeated(pattern, size));
        report(family, &dumps, &checked.parse()?);
    }
    report_passes(&real, [10_000, 100_000].map(front_end));
    Ok(())
}
