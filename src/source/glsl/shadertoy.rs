//! Shadertoy: its exported JSON, its tabs, its channels, and the `main` that calls `mainImage`.

use super::draft::{Attempt, Draft};
use super::syntax::Syntax;
use crate::source::spirv::HIDDEN;
use crate::source::tokens::{Source, Token};
use crate::source::{CompilerFailure, Message, directive};
use crate::text::Severity;
use serde_json::Value;

const TAB: &str = "// tab: ";
const TABS: [&str; 8] =
    ["Common", "Image", "Buffer A", "Buffer B", "Buffer C", "Buffer D", "Cube A", "Sound"];

/// What a line `// iChannel0: cube` can ask for.
const CHANNEL_KINDS: [(&str, &str); 3] =
    [("2d", "sampler2D"), ("cube", "samplerCube"), ("3d", "sampler3D")];
const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];

/// Some shaders define `mainImage` as a macro. This follows the shader, to see what that makes of the call.
pub const TRIAL_CALL: &str = "nirlab0call mainImage(nirlab0color, gl_FragCoord.xy)";

/// The code of an export, from the site or from its API, with a line before each tab. `None` for any other text.
pub fn from_export(text: &str) -> Option<Result<String, String>> {
    let text = text.trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n']);
    let is_json = text.starts_with(['{', '[']) && text.contains("\"renderpass\"");
    is_json.then(|| {
        // The page may have added a line such as `// language: shadertoy`.
        let first =
            serde_json::Deserializer::from_str(text).into_iter().next().unwrap_or(Ok(Value::Null));
        let export = first
            .map_err(|error| format!("this is Shadertoy's JSON, but it is damaged: {error}"))?;
        let shaders = export.get("shaders").unwrap_or(&export);
        let shader = match shaders.as_array().map(Vec::as_slice) {
            Some([only]) => only,
            Some(all) => {
                return Err(format!(
                    "this export of Shadertoy has {} shaders; export just one",
                    all.len()
                ));
            }
            None => shaders.get("Shader").unwrap_or(shaders),
        };
        let mut tabs: Vec<_> =
            shader["renderpass"].as_array().into_iter().flatten().filter_map(tab_of_pass).collect();
        tabs.sort_by_key(|(name, _)| TABS.iter().position(|own| own == name));
        match tabs.iter().any(|(name, _)| *name == "Image") {
            true => Ok(tabs
                .iter()
                .map(|(name, code)| format!("{TAB}{name}\n{code}\n"))
                .collect::<Vec<_>>()
                .join("\n")),
            false => Err("this export of Shadertoy has no Image tab".into()),
        }
    })
}

fn tab_of_pass(pass: &Value) -> Option<(&'static str, String)> {
    let name = match pass["type"].as_str()? {
        "common" => "Common",
        "image" => "Image",
        "sound" => "Sound",
        "cubemap" => "Cube A",
        _ => TABS[2..6]
            .iter()
            .find(|own| pass["name"].as_str().is_some_and(|it| it.ends_with(&own[6..])))
            .unwrap_or(&TABS[2]),
    };
    let mut code = String::new();
    for input in pass["inputs"].as_array().into_iter().flatten() {
        let kind = match input.get("ctype").unwrap_or(&input["type"]).as_str() {
            Some("cubemap") => "cube",
            Some("volume") => "3d",
            _ => continue,
        };
        code += &format!("// iChannel{}: {kind}\n", input["channel"].as_u64()?);
    }
    Some((name, code + pass["code"].as_str()?.trim_end()))
}

pub fn with_common(common: &str, image: &str) -> String {
    format!("{TAB}Common\n{}\n\n{TAB}Image\n{image}", common.trim_end())
}

pub fn tab_name(line: &str) -> Option<&str> {
    line.trim().strip_prefix(TAB).filter(|name| TABS.contains(name))
}

pub fn refusal_of_tab(name: &str) -> Option<&'static str> {
    ["Cube A", "Sound"]
        .contains(&name)
        .then_some("nirlab compiles only those of Shadertoy's tabs that have a `mainImage`")
}

/// Takes the [`TRIAL_CALL`] off the end of the tokens, and returns what has become of it.
pub fn take_trial_call(tokens: &mut Vec<Token>) -> Option<String> {
    let start =
        tokens.iter().rposition(|token| TRIAL_CALL.split(' ').next() == Some(token.word))?;
    Some(tokens.drain(start..).skip(1).map(|token| token.word).collect::<Vec<_>>().join(" "))
}

/// Adds `main`, unless the shader has its own. It counts as part of the line that starts `mainImage`.
/// Only the Image tab ignores alpha.
pub fn add_main(draft: &mut Draft, trial_call: Option<String>, is_image: bool) {
    let syntax = draft.syntax;
    let (call, origin) = match (syntax.definition("mainImage"), trial_call) {
        _ if syntax.definition("main").is_some() => return,
        (Some((name, _)), _) => (format!("mainImage({HIDDEN}color, gl_FragCoord.xy)"), name),
        (None, Some(call)) => (call, syntax.tokens.len()),
        (None, None) => return,
    };
    let color =
        if is_image { format!("vec4({HIDDEN}color.rgb, 1.0)") } else { format!("{HIDDEN}color") };
    let main = format!(
        "void main() {{ vec4 {HIDDEN}color = vec4(0.0); {call}; {HIDDEN}shadertoy_color = {color}; }}"
    );
    draft.epilogue = (format!("out vec4 {HIDDEN}shadertoy_color; {main}"), origin);
    if syntax.has("st_assert") && !syntax.declares("st_assert") {
        draft.prologue += "void st_assert(bool holds) {} void st_assert(bool holds, int color) {} ";
    }
}

/// Compiles with the channels that `text` names. Pasted code does not tell, so each other channel is flat, unless the
/// shader gets further with a cube or a volume.
pub fn compile_with_channels(
    draft: &Draft,
    text: &str,
    source: &Source,
    compile: impl Fn(&Draft) -> Result<Attempt, CompilerFailure>,
) -> Result<Attempt, CompilerFailure> {
    let syntax = draft.syntax;
    let stated = CHANNELS.map(|channel| {
        let (kind, _) = directive(text, channel)?;
        CHANNEL_KINDS.iter().position(|(name, _)| name.eq_ignore_ascii_case(kind))
    });
    let is_needed = CHANNELS.map(|channel| syntax.has(channel) && !syntax.declares(channel));
    let compile_with = |kinds: [usize; 4]| {
        let mut draft = draft.clone();
        for channel in (0..4).filter(|&channel| is_needed[channel]) {
            let ty = CHANNEL_KINDS[kinds[channel]].1;
            draft.prologue +=
                &format!("layout(binding = {channel}) uniform {ty} iChannel{channel}; ");
        }
        compile(&draft)
    };

    let mut kinds = stated.map(|kind| kind.unwrap_or(0));
    let mut best = compile_with(kinds)?;
    let mut open: Vec<_> =
        (0..4).filter(|&channel| is_needed[channel] && stated[channel].is_none()).collect();
    while let Some(at) = best
        .unfit_call
        .and_then(|call| open.iter().position(|&it| is_argument(syntax, CHANNELS[it], call)))
    {
        let channel = open.remove(at);
        for kind in 1..CHANNEL_KINDS.len() {
            let mut other = kinds;
            other[channel] = kind;
            let attempt = compile_with(other)?;
            if attempt.progress > best.progress {
                (kinds, best) = (other, attempt);
                break;
            }
        }
    }
    for (channel, name) in
        CHANNELS.iter().enumerate().filter(|&(it, _)| kinds[it] == 1 && stated[it].is_none())
    {
        let first = syntax.mentions(name).first().copied().unwrap_or(0);
        let guess = format!(
            "`{name}` is sampled with a direction, so it is taken as a cube; a line `// iChannel{channel}: 3d` makes it a volume"
        );
        best.built.messages.push(Message::new(
            Severity::Note,
            source.span_of(&syntax.tokens, first),
            guess,
        ));
    }
    Ok(best)
}

fn is_argument(syntax: &Syntax, name: &str, function: usize) -> bool {
    syntax.next_mention(name, function).is_some_and(|at| at < syntax.partner(function + 1))
}
