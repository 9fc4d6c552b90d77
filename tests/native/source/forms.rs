//! The files that people keep their shaders in.

use super::{memory, red, refusal, translated};
use crate::cli::nirlab;
use crate::running::saved;
use crate::support::*;
use nirlab::source::as_one_source;
use serde_json::json;
use std::fs;

const VERTEX: &str = "in vec4 place;\nvoid main() {\n  gl_Position = place;\n}\n";
const FRAGMENT: &str = "out vec4 colour;\nvoid main() {\n  colour = vec4(7.0);\n}\n";

#[test]
fn a_file_may_have_two_stages() {
    let version = "#version 330\n";
    for source in [
        format!(
            "[require]\nGLSL >= 3.30\n# a /* note\n*/\n[fragment shader]\n{FRAGMENT}[vertex shader]\n{VERTEX}[test]\ndraw rect -1 -1 2 2\n"
        ),
        format!("#shader vertex\n{version}{VERTEX}#shader fragment\n{version}{FRAGMENT}"),
        format!("{version}#pragma stage vertex\n{VERTEX}#pragma stage fragment\n{FRAGMENT}"),
        format!(
            "{version}#if defined(VERTEX_SHADER)\n{VERTEX}#elif defined(FRAGMENT_SHADER)\n{FRAGMENT}#endif\n"
        ),
        format!("{version}#ifdef COMPILING_FS\n{FRAGMENT}#else\n{VERTEX}#endif\n"),
        format!("{version}{VERTEX}\n// The other\n{version}{FRAGMENT}"),
        format!("{VERTEX}\n{FRAGMENT}"),
    ] {
        assert_has(&translated(&source), &["MESA_SHADER_VERTEX", "vec4 place"]);
        assert_eq!(red(&source), Some(7.0), "{source}");
        // An error in one stage is at its line, and leaves the other alone.
        let broken = source.replace("= place", "= plaec");
        let line = broken.lines().position(|line| line.contains("plaec")).unwrap() + 1;
        assert_has(&refusal(&broken), &[&format!("<stdin>:{line}:17: error: `plaec`")]);
        assert_eq!(red(&broken), Some(7.0), "{source}");
    }
}

#[test]
fn a_shader_test_links_the_shaders_of_a_stage() {
    let source = "[require]\nGLSL >= 1.20\n[vertex shader passthrough]\n[fragment shader]\nuniform float a = 2.0;\nfloat f();
void main() { gl_FragColor = vec4(f() + a); }\n[fragment shader]\nuniform float a = 2.0;\nfloat f() { return a * float(__VERSION__); }\n";
    assert_eq!(red(source), Some(242.0));
    assert_has(
        &refusal("[require]\nGL >= 1.3\n[vertex program]\n!!ARBvp1.0\nEND\n"),
        &["ARB programs"],
    );
}

#[test]
fn shadertoys_export_has_its_tabs_and_channels() {
    let passes = json!([
        {"type": "image", "name": "Image", "inputs": [{"channel": 1, "ctype": "volume"}],
         "code": "// http://example.org\nvoid mainImage(out vec4 o, vec2 p) {\n o = vec4(SEVEN);\n if (p.x > 9.) o = texture(iChannel1, p.xyx); }"},
        {"type": "common", "name": "Common", "inputs": [], "code": "#define SEVEN (5. + iResolution.x)"},
    ]);
    let shader = json!({"info": {"description": "see https://example.org"}, "renderpass": passes});
    for export in [
        shader.to_string(),
        format!("{:#}", json!({"Shader": shader})),
        json!([shader]).to_string(),
    ] {
        assert_eq!(red(&export), Some(7.0));
        // The page and the package compile the JSON as it was pasted.
        let compiled = super::glslang::compiled(&export).unwrap();
        assert_has(&compiled.shaders[0].nir, &["sampler3D iChannel1"]);
    }
    assert_has(&refusal(&shader.to_string()[..150]), &["Shadertoy's JSON", "damaged"]);

    let image = "void mainImage(out vec4 o, vec2 p) { o = vec4(seven()); }\n";
    let common = "float seven() { return 7.; }\n";
    assert_eq!(red(&format!("{image}// tab: Common\n{common}")), Some(7.0));
    let dropped =
        [("image.glsl", image), ("Common.glsl", common)].map(|(a, b)| (a.into(), b.into()));
    assert_eq!(red(&as_one_source(&dropped).unwrap()), Some(7.0));
    let buffered =
        format!("// tab: Common\n{common}// tab: Buffer A\n{image}// tab: Image\n{image}");
    assert_has(&nirlab(&["opt", "-"], &buffered).err, &["warning", "holds noise"]);
    assert_has(&nirlab(&["list", "-"], &buffered).out, &["Image", "Buffer A"]);
}

#[test]
fn included_files_come_from_beside_the_shader_and_go_into_its_link() {
    let folder = saved("") + ".folder";
    fs::create_dir_all(format!("{folder}/lib")).unwrap();
    let main = "#version 330\n#include \"lib/a.glsl\"\n#include <lib/b.glsl>\n#if 0\n#include \"gone.glsl\"\n#endif
out vec4 c;\nvoid main() { c = vec4(a() + b()); }\n";
    let files = [
        ("main.frag", main),
        (
            "lib/a.glsl",
            "#ifndef A\n#define A\n#include \"b.glsl\"\nfloat a() { return 2.5 * b(); }\n#endif",
        ),
        (
            "lib/b.glsl",
            "#pragma once\r\n#include \"../lib/a.glsl\"\r\nfloat b() { return 2.0; }\r\n",
        ),
        ("secret.txt", "password"),
    ];
    let write = |name: &str, text: &str| fs::write(format!("{folder}/{name}"), text).unwrap();
    files.iter().for_each(|(name, text)| write(name, text));
    let shader = format!("{folder}/main.frag");
    let link = nirlab(&["link", &shader], "").out;
    assert_eq!(red(&nirlab::playground::open_link(&link).unwrap().work.input), Some(7.0));

    let dropped = files.map(|(path, text)| (path.trim_start_matches("lib/").into(), text.into()));
    assert_eq!(red(&as_one_source(&dropped[..3]).unwrap()), Some(7.0));
    assert_eq!(as_one_source(&dropped), None);

    write("lib/b.glsl", "\n\nfloat b() { return tow; }");
    assert_has(&nirlab(&["opt", &shader], "").err, &["lib/b.glsl:3:20: error: `tow`"]);
    write("main.frag", "#version 330\n#include \"secret.txt\"\nvoid main() {}");
    let message = nirlab(&["opt", &shader], "").err;
    assert!(
        message.contains("\"secret.txt\" of this `#include`") && !message.contains("password"),
        "{message}"
    );
}

#[test]
fn assembly_is_read_as_spirv_dis_prints_it() {
    let source = r#"; SPIR-V
               OpCapability Shader
          %1 = OpExtInstImport "GLSL.std.450"
               OpMemoryModel Logical GLSL450
               OpEntryPoint Fragment %main "main" %out
               OpExecutionMode %main OriginUpperLeft
          %2 = OpString "two
; \"lines\""
               OpName %out "colour"  ; id %5
               OpDecorate %out Location 0
       %void = OpTypeVoid
          %3 = OpTypeFunction %void
      %float = OpTypeFloat 32
       %long = OpTypeInt 64 1
    %v4float = OpTypeVector %float 4
    %pointer = OpTypePointer Output %v4float
        %out = OpVariable %pointer Output
 %float_n1_5 = OpConstant %float -1.5
     %twelve = OpConstant %float 0x1.8p+3
   %infinity = OpConstant %float -0x1p+128
    %long_n3 = OpConstant %long -3
       %main = OpFunction %void Inline|Pure %3
          %4 = OpLabel
          %6 = OpExtInst %float %1 FAbs %float_n1_5
          %7 = OpConvertSToF %float %long_n3
          %8 = OpCompositeConstruct %v4float %6 %twelve %infinity %7
               OpStore %out %8 Aligned 16
               OpReturn
               OpFunctionEnd
"#;
    assert_eq!(
        memory(source, &[], json!({}))["outputs"]["colour"]["f32"],
        json!([1.5, 12.0, "-inf", -3.0])
    );
    assert_has(&refusal(source.replace("OpStore", "OpStroe")), &["<stdin>:27:", "`OpStroe`"]);
    assert_has(&refusal(source.replace("Location", "Place")), &["<stdin>:10:", "`Place`"]);
}

#[test]
fn hlsl_has_a_shader_for_each_entry_point() {
    let source = "struct Corner { float4 at : SV_Position; float2 uv : TEXCOORD0; };
        StructuredBuffer<uint> given : register(t0);\nRWStructuredBuffer<uint> made : register(u0);
        float4 tinted(float2 uv) { return float4(7, uv, 1); }
        Corner place(float4 at : POSITION) { Corner c = { at, at.xy }; return c; }
        float4 paint(Corner c) : SV_Target { return tinted(c.uv); }
        [numthreads(2, 1, 1)] void add(uint3 id : SV_DispatchThreadID) { made[id.x] += 10 * given[id.x]; }";
    assert_has(
        &nirlab(&["list", "-"], source).out,
        &["vertex     place", "fragment   paint", "compute    add"],
    );
    assert_eq!(red(source), Some(7.0));
    let inputs = json!({"ssbo": {"0": {"u32": [1, 2]}, "1": {"u32": [3, 4]}}});
    assert_eq!(memory(source, &["--entry", "add"], inputs)["ssbo"]["0"]["u32"], json!([31, 42]));
}

#[test]
fn another_language_is_named_with_the_way_in() {
    for (source, words) in [
        (
            "shader_type spatial;\nuniform vec4 tint;\nvoid fragment() { ALBEDO = tint.rgb; }",
            ["Godot", "GLSL"],
        ),
        (
            "#include <metal_stdlib>\nkernel void f(device float* x [[buffer(0)]]) {}",
            ["Metal", "port"],
        ),
        ("kernel void add(global float* x) { x[get_global_id(0)] += 1; }", ["OpenCL C", "Rusticl"]),
        (
            "import lights;\n[shader(\"compute\")]\n[numthreads(1,1,1)]\nvoid main() {}",
            ["Slang", "slangc"],
        ),
        (
            "Shader \"Tint\" { SubShader { Pass {\nCGPROGRAM\nfloat4 f() : SV_Target {}\nENDCG } } }",
            ["Unity", "GLSL"],
        ),
        ("#import bevy_pbr::mesh\n@fragment fn f() {}", ["Bevy", "paste in"]),
        ("import package::noise;\n@fragment fn f() {}", ["WESL", "paste in"]),
        ("vec2 mainSound(int samp, float time) { return vec2(time); }", ["mainImage", "mainSound"]),
        ("float circle(vec2 p) { return length(p); }", ["no entry point", "void main()"]),
    ] {
        assert_has(&refusal(source), &words);
    }
}

#[test]
fn a_comment_hides_only_itself() {
    let main = "void mainImage(out vec4 o, vec2 at) { o = vec4(7); }";
    for comment in ["/* See\n https://example.org */\n", "/* a\n*/ ", "// /*\n", "/**/ /*/ */"] {
        assert_eq!(red(&format!("{comment}{main}")), Some(7.0), "{comment}");
    }
}
