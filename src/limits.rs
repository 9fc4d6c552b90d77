//! The sizes past which nirlab refuses at once, instead of running out of time or memory.

pub const TEXT_BYTES: usize = 256 << 20;
/// Bytes are not enough: the two of a line `}` become a block, and the three of `%1,` an operand.
pub const LINES: usize = 10_000_000;
pub const SHADERS: usize = 1_000_000;
/// Of one line of NIR.
pub const LINE_BYTES: usize = 8 << 20;
pub const TYPE_BYTES: usize = 1 << 10;
/// Of one shader: its header, declarations, labels and braces.
pub const FRAME_LINES: usize = 2_000_000;
/// Of one shader. The members of its structs count too.
pub const OPERANDS: usize = 8_000_000;
pub const INSTRUCTIONS: usize = 2_000_000;
pub const NESTING: usize = 1_000;
/// Of all the phis that one pass makes. Many variables times many `break`s can need this many.
pub const PHI_OPERANDS: usize = 4_000_000;
/// In a pipeline. The page keeps the shader after each.
pub const PASSES: usize = 1_000;
/// Ids are never reused, so a removed instruction keeps its room. Passes that undo each other could
/// fill all memory while the shader stays small.
pub const MADE_INSTRUCTIONS: usize = 6_000_000;
/// The journals of all passes on view are kept, since explanations are read from them.
pub const JOURNAL_ENTRIES: usize = 8_000_000;
/// Of the shaders on view. Making a report takes about ten copies of their text.
pub const REPORTED_BYTES: usize = 64 << 20;
/// Of the rules that one file hands out, over all the passes that take them.
pub const COPIED_RULE_BYTES: usize = 16 << 20;
/// In one block of a lesson. Many settings read or run the whole shader.
pub const LESSON_SETTINGS: usize = 200;
/// Of GLSL, HLSL or WGSL, and of that with its macros and includes in place.
pub const SOURCE_BYTES: usize = 1 << 20;
pub const PREPROCESSED_BYTES: usize = 16 << 20;
/// What compiling one source may use.
pub const COMPILER_SECONDS: u64 = 10;
pub const COMPILER_BYTES: usize = 512 << 20;
pub const COMPILER_STACK_BYTES: usize = 16 << 20;
/// Of a SPIR-V module, and of that as text.
pub const MODULE_BYTES: usize = 8 << 20;
pub const LISTING_BYTES: usize = 12 * MODULE_BYTES;
/// Of rewrite rules. Mesa's own file has a fifth of this.
pub const RULE_BYTES: usize = 1 << 20;
/// Of one expansion, and of each of its lines and comments.
pub const EXPANSION_LINES: usize = 2_000;
pub const EXPANSION_LINE_BYTES: usize = 4 << 10;
/// How often what an expansion makes may be expanded again.
pub const EXPANSION_ROUNDS: usize = 64;
/// The instructions that expansions may make when they come round to their own results: so many, and ten for
/// each that the shader had.
pub const REPEATED_EXPANSION: usize = 10_000;
pub const ENTRY_POINTS: usize = 100;
/// What the entry points of one module may be translated to, in all.
pub const TRANSLATED_INSTRUCTIONS: usize = 1_000_000;
/// A step of a translation stands for about 64 bytes of memory at most.
pub const TRANSLATION_STEPS: usize = 10_000_000;
pub const LINK_BYTES: usize = 16 << 20;
/// Of a lesson's Markdown.
pub const LESSON_BYTES: usize = 256 << 10;
pub const LESSON_STEPS: usize = 50;
/// The shaders that one exercise is graded on, beside its own.
pub const LESSON_TESTS: usize = 20;
pub const HAND_IN_BYTES: usize = 1 << 20;
/// Of a student's name.
pub const NAME_CHARACTERS: usize = 100;
pub const RUN_INPUT_BYTES: usize = 16 << 20;
/// Of a shader that is run or checked.
pub const RUN_INSTRUCTIONS: usize = 1_000_000;
/// What one run may hold: the memory that it writes or makes up, and its vertices, events and warnings.
/// It is counted by fixed estimates, so a run stops at the same step on every machine.
pub const RUN_BYTES: u64 = 64 << 20;
/// Of all the shared variables that have an initializer. No GPU has this much shared memory.
pub const INITIALIZED_SHARED_BYTES: u64 = 1 << 20;
/// The scalars, slots and array elements that are followed to where a driver has moved them.
pub const MOVED_PARTS: usize = 1_000_000;
/// How much of a printf buffer is decoded, and how much text that may give.
pub const PRINTF_RECORD_BYTES: u64 = 2 << 20;
pub const PRINTF_TEXT_BYTES: usize = 16 << 20;
/// The differing results of one run that the checker tries to explain, by rounding or by a doubt.
pub const EXPLAINED_RESULTS: usize = 500_000;
/// A shader's proof is given up past any of these: its instructions, those with loops unrolled, its
/// gates, the accesses to one piece of memory, and the values that its open branches hold.
pub const PROOF_INSTRUCTIONS: usize = 2_000;
pub const PROOF_STEPS: usize = 200_000;
pub const PROOF_GATES: usize = 300_000;
pub const PROOF_ACCESSES: usize = 256;
pub const PROOF_VALUES: usize = 2_000_000;
/// Of a rule's circuit at one choice of sizes.
pub const RULE_GATES: usize = 2_000_000;
/// The instructions that one run may execute, over all its invocations.
pub const STEPS: u64 = 10_000_000;
/// The 32-bit values of all calls in progress, and of all invocations that wait at a barrier.
pub const LIVE_VALUES: u64 = 50_000_000;
pub const CALL_DEPTH: usize = 1_000;
pub const SUBGROUP_SIZE: u32 = 128;
/// The words of memory whose accesses a run remembers, to find races.
pub const WATCHED_WORDS: usize = 500_000;
/// The side of a picture, in pixels.
pub const PICTURE_SIZE: u32 = 4_096;
/// The effort that a tile of a picture may spend in loops without a fixed count. It lasts about a second.
pub const OPEN_LOOP_EFFORT: u64 = 200_000_000;
/// The instructions that a tile may take, over all its pixels, if its code could not be streamlined.
pub const STEPS_FOR_A_TILE: u64 = 32_000_000;
/// The values and ops that streamlining may make and visit, with all calls inlined.
pub const STREAMLINING: usize = 4_000_000;
/// The steps of one invocation that are recorded, to be stepped through.
pub const TRACED_STEPS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Exceeded {
    #[error("the input is over the limit of 256 MiB of text")]
    Text,
    #[error("the input is over the limit of 10 million lines")]
    Lines,
    #[error("the input is over the limit of 1 million shaders")]
    Shaders,
    #[error("this line is over the limit of 8 MiB")]
    LineBytes,
    #[error("this type is over the limit of 1 KiB of text")]
    TypeBytes,
    #[error("the shader is over the limit of 2 million declarations, labels and braces")]
    FrameLines,
    #[error("the shader is over the limit of 8 million operands and struct members")]
    Operands,
    #[error("the shader is over the limit of 2 million instructions")]
    Instructions,
    #[error("control flow is over the limit of 1,000 levels of nesting")]
    Nesting,
    #[error("the passes have made over the limit of 6 million instructions, removed ones included")]
    MadeInstructions,
    #[error("the phis would be over the limit of 4 million operands")]
    PhiOperands,
    #[error("the printed shader would be over the limit of 256 MiB of text")]
    PrintedText,
    #[error("the pipeline is over the limit of 1,000 passes")]
    Passes,
    #[error("the input is over the limit of 1 MiB of source, or 8 MiB of SPIR-V")]
    Source,
    #[error("with its macros and includes, the source is over the limit of 16 MiB")]
    Preprocessed,
    #[error("the rules are over the limit of 1 MiB")]
    Rules,
    #[error("the expansion is over the limit of 2,000 lines, or of 4 KiB for a line or comment")]
    Expansion,
    #[error(
        "the expansions do not come to an end: they keep making what the one in line {0} expands"
    )]
    EndlessExpansion(u32),
    #[error("the module is over the limit of 100 entry points")]
    EntryPoints,
    #[error("the translation is over the limit of 1 million instructions")]
    Translation,
    #[error("the link's content is over the limit of 16 MiB")]
    Link,
    #[error("the lesson is over the limit of 256 KiB or 50 steps")]
    Lesson,
    #[error("the hand-in is over the limit of 1 MiB")]
    HandIn,
    #[error("the inputs are over the limit of 16 MiB")]
    RunInputs,
    #[error("the shader is over the limit of 1 million instructions that can be run")]
    RunInstructions,
    #[error("the run is over the limit of 64 MiB for what it writes, makes up and records")]
    RunBytes,
    #[error("the shared variables that have initializers are over the limit of 1 MiB")]
    InitializedShared,
    #[error(
        "the inputs, outputs and uniforms that have moved are over the limit of 1 million parts"
    )]
    MovedParts,
    #[error(
        "calls in progress and invocations at a barrier hold over the limit of 50 million values"
    )]
    LiveValues,
    #[error("calls in progress are over the limit of 1,000 levels")]
    CallDepth,
}
