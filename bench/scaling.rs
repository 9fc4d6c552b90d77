//! How time and memory grow with the input. Each factor is scaled to ten times the instructions, so 10
//! is linear and 100 is quadratic. The target is at most 15, and a factor that misses it is bold.
//!
//! Any arguments are more dumps to measure, from small to large.

mod generated;

use generated::{IMAGE, PRINTF, constant_ifs, front_end, loops, many_buffers, repeated};
use mimalloc::MiMalloc;
use nirlab::diff::LineDiff;
use nirlab::ir::{Shader, validate};
use nirlab::passes::{Group, PASSES, Pipeline, Step};
use nirlab::run::{Check, Checker, Verdict};
use nirlab::text;
use peakmem_alloc::{PeakMemAlloc, PeakMemAllocTrait};
use std::time::{Duration, Instant};
use std::{hint::black_box, rc::Rc};

/// The command line's allocator, with a count.
#[global_allocator]
static MEMORY: PeakMemAlloc<MiMalloc> = PeakMemAlloc::new(MiMalloc);

/// Ten times the input may cost this many times the time and memory.
const TARGET: f64 = 15.0;
const SIZES: [usize; 3] = [1_000, 10_000, 100_000];
const ROUNDS: usize = 7;
const CHECKED_RUNS: u32 = 3;

/// A shader, before and after all passes.
struct Sample<'a> {
    dump: &'a str,
    before: Rc<Shader>,
    after: Shader,
    checked: &'a Pipeline,
}

/// A time in milliseconds, and the most bytes that are held at once.
type Cost = [f64; 2];

type Stage = (&'static str, fn(&Sample) -> Cost);

const STAGES: [Stage; 7] = [
    ("read", |sample| cost(|| text::read(sample.dump))),
    ("passes", |sample| cost(|| lowered(&sample.before))),
    ("validate", |sample| cost(|| validate(&sample.after))),
    ("print", |sample| cost(|| text::print(&sample.after))),
    ("diff", |sample| cost(|| LineDiff::of_passes(&sample.before, &sample.after))),
    ("match", |sample| cost(|| LineDiff::of_dumps(&sample.before, &sample.after))),
    ("check", |sample| cost(|| sample.check())),
];

impl<'a> Sample<'a> {
    fn new(dump: &'a str, checked: &'a Pipeline) -> Self {
        let before = Rc::new(text::read(dump).shader);
        let sample = Self { dump, after: lowered(&before), before, checked };
        if let verdict @ (Verdict::Differs(_) | Verdict::CannotTell(_)) = sample.check() {
            eprintln!("The check below ends early: {verdict}");
        }
        sample
    }

    fn check(&self) -> Verdict {
        let check = Check { max_runs: CHECKED_RUNS, max_steps: 1 << 40, ..Check::default() };
        Checker::of_passes(self.before.clone(), self.checked, check).finish()
    }
}

fn lowered(shader: &Shader) -> Shader {
    let mut shader = shader.clone();
    Pipeline(PASSES.iter().map(|pass| Step::new(pass)).collect()).run(&mut shader);
    shader
}

fn least(a: Cost, b: Cost) -> Cost {
    [a[0].min(b[0]), a[1].min(b[1])]
}

/// The best of as many runs as fit into a moment, and of one at least.
fn cost<R>(work: impl Fn() -> R) -> Cost {
    const MOMENT: Duration = Duration::from_millis(30);
    let (first, mut best) = (Instant::now(), [f64::INFINITY; 2]);
    while best[0].is_infinite() || first.elapsed() < MOMENT {
        MEMORY.reset_peak_memory();
        let start = Instant::now();
        let _result = black_box(work());
        best =
            least(best, [start.elapsed().as_secs_f64() * 1000.0, MEMORY.get_peak_memory() as f64]);
    }
    best
}

fn factor(growth: f64) -> String {
    if growth > TARGET { format!("**{growth:.1}**") } else { format!("{growth:.1}") }
}

/// The larger cost's time, and the growth of time and of memory.
fn cell(small: Cost, large: Cost, [small_count, count]: [usize; 2]) -> String {
    let scale = 10.0 * small_count as f64 / count as f64;
    let [time, memory] = [0, 1].map(|measure| factor(scale * large[measure] / small[measure]));
    format!(" {:.1} ms, {time}, {memory} |", large[0])
}

fn report(family: &str, dumps: &[String], checked: &Pipeline) {
    let samples: Vec<_> = dumps.iter().map(|dump| Sample::new(dump, checked)).collect();
    // The sizes take turns, so that a busy moment of the machine does not hit only one of them.
    let mut costs = vec![[[f64::INFINITY; 2]; STAGES.len()]; samples.len()];
    for (stage, (_, measure)) in (0..ROUNDS).flat_map(|_| STAGES.iter().enumerate()) {
        for (sample, costs) in samples.iter().zip(&mut costs) {
            costs[stage] = least(costs[stage], measure(sample));
        }
    }
    for (pair, costs) in samples.windows(2).zip(costs.windows(2)) {
        let counts = [0, 1].map(|size| pair[size].before.instruction_count());
        print!("| {family} | {} to {} |", counts[0], counts[1]);
        for (&small, &large) in costs[0].iter().zip(&costs[1]) {
            print!("{}", cell(small, large, counts));
        }
        println!();
    }
}

/// A pipeline on a shape of shader that is hard for it.
fn report_shape(shape: &str, generate: fn(usize) -> String, pipeline: &Pipeline) {
    let shaders = SIZES.map(|size| text::read(&generate(size)).shader);
    let run = |shader: &Shader| {
        let (mut shader, mut warnings) = (shader.clone(), Vec::new());
        for step in &pipeline.0 {
            warnings.extend(step.run(&mut shader).warnings);
        }
        (shader, warnings)
    };
    let mut costs = [[f64::INFINITY; 2]; SIZES.len()];
    for _ in 0..ROUNDS {
        for (shader, best) in shaders.iter().zip(&mut costs) {
            *best = least(*best, cost(|| run(shader)));
        }
    }
    for (pair, costs) in shaders.windows(2).zip(costs.windows(2)) {
        let counts = [0, 1].map(|size| pair[size].instruction_count());
        print!("| {shape} | {pipeline} | {} to {} |", counts[0], counts[1]);
        // A pass that gives up on the larger shader would seem to grow slowly.
        match run(&pair[1]).1.first() {
            Some(warning) => println!(" **unfinished**: {} |", warning.message),
            None => println!("{}", cell(costs[0], costs[1], counts)),
        }
    }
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
        format!("{alone:.3} | {large:.3} | {}", factor(growth))
    };
    println!("\n| Pass | Mesa's, small | large | Growth | Generated, small | large | Growth |");
    println!("{}|", "| --- ".repeat(7));
    let mut lowered = generated.clone();
    for pass in PASSES {
        let step = Step::new(pass);
        let input = if pass.name == "cleanup" { &lowered } else { &generated };
        println!("| {} | {} | {} |", pass.name, cells(&step, &real), cells(&step, input));
        generated.iter_mut().for_each(|shader| drop(step.run(shader)));
        if matches!(pass.group(), Group::Published | Group::Lowerings) {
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
        "\nEach cell: the larger shader's time, the growth of time, and the growth of memory."
    );
    println!("Growth above the target of {TARGET} is bold.\n");
    println!("| Shader | Instructions | {} |", STAGES.map(|(name, _)| name).join(" | "));
    println!("{}|", "| --- ".repeat(STAGES.len() + 2));
    report("Mesa", &real, &"lower_frexp".parse()?);
    for (family, pattern, checked) in
        [("printfs", PRINTF, "lower_printf"), ("images", IMAGE, "lower_robust_image_access")]
    {
        let dumps = SIZES.map(|size| repeated(pattern, size));
        report(family, &dumps, &checked.parse()?);
    }
    println!("\n| Shader | Passes | Instructions | Cost |\n{}|", "| --- ".repeat(4));
    report_shape("many buffers", many_buffers, &"lower_explicit_io, lower_amul".parse()?);
    report_shape("constant ifs", constant_ifs, &"cleanup".parse()?);
    for pass in [Group::Optimizations, Group::BackEnd].into_iter().flat_map(Group::passes) {
        report_shape("loops", loops, &pass.name.parse()?);
    }
    for pass in ["lower_idiv", "lower_int64"] {
        report_shape("loops", loops, &pass.parse()?);
    }
    report_passes(&real, [10_000, 100_000].map(front_end));
    Ok(())
}
