// glslang as a WebAssembly module, with the settings that `src/bin/nirlab/compilers/glslang.rs` gives the command line's.
// The module stays loaded, so the tables of built-in functions are parsed only once.

#include <SPIRV/GlslangToSpv.h>
#include <glslang/Include/PoolAlloc.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#define EXPORT(name) __attribute__((export_name(#name))) name

/// As `Rules` in `src/source/glslang.rs`.
enum Rules { VULKAN, OPENGL, HLSL };

static std::string source, messages, expanded;
static std::vector<unsigned> words;
static const char *text;

static const TBuiltInResource *limits() {
  static TBuiltInResource limits;
  limits = *GetDefaultResources();
  limits.maxAtomicCounterBindings = 16;
  return &limits;
}

static EShMessages set_up(glslang::TShader &shader, Rules rules) {
  const auto language = rules == HLSL ? glslang::EShSourceHlsl : glslang::EShSourceGlsl;
  const auto client = rules == OPENGL ? glslang::EShClientOpenGL : glslang::EShClientVulkan;
  const auto version = rules == OPENGL ? glslang::EShTargetOpenGL_450 : glslang::EShTargetVulkan_1_2;
  text = source.c_str();
  shader.setStrings(&text, 1);
  shader.setEnvInput(language, shader.getStage(), client, 100);
  shader.setEnvClient(client, version);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
  shader.setEntryPoint("main");
  if (rules == VULKAN) shader.setEnvInputVulkanRulesRelaxed();
  // These only allow them to be missing. nirlab assigns them.
  shader.setAutoMapBindings(true);
  shader.setAutoMapLocations(true);
  return EShMessages(EShMsgSpvRules | (rules == OPENGL ? 0 : EShMsgVulkanRules) |
                     (rules == HLSL ? EShMsgReadHlsl | EShMsgHlslOffsets : 0));
}

static void expand(EShLanguage stage, Rules rules) {
  glslang::TShader shader(stage);
  glslang::TShader::ForbidIncluder no_files;
  const EShMessages flags = set_up(shader, rules);
  shader.preprocess(limits(), 100, ENoProfile, false, false, flags, &expanded, no_files);
  messages = shader.getInfoLog();
}

static void build(EShLanguage stage, Rules rules) {
  glslang::TShader shader(stage);
  const EShMessages flags = set_up(shader, rules);
  const bool is_parsed = shader.parse(limits(), 100, false, flags);
  messages = shader.getInfoLog();
  if (!is_parsed) return;

  glslang::TProgram program;
  program.addShader(&shader);
  const bool is_linked = program.link(flags);
  messages += program.getInfoLog();
  if (!is_linked) return;

  glslang::SpvOptions options;
  options.generateDebugInfo = true;
  spv::SpvBuildLogger logger;
  glslang::GlslangToSpv(*program.getIntermediate(stage), words, &logger, &options);
  messages += logger.getAllMessages();
}

extern "C" {
/// Where the caller is to put the source.
char *EXPORT(room_for_source)(size_t bytes) {
  source.resize(bytes);
  return source.data();
}

void EXPORT(run)(int stage, int rules, bool only_preprocesses) {
  static const bool is_ready = glslang::InitializeProcess();
  // Without threads, glslang's own default pool is a local variable that has gone out of scope.
  static glslang::TPoolAllocator pool;
  glslang::SetThreadPoolAllocator(&pool);
  words.clear();
  expanded.clear();
  if (is_ready) (only_preprocesses ? expand : build)(EShLanguage(stage), Rules(rules));
}

const unsigned *EXPORT(spirv)() { return words.data(); }
size_t EXPORT(spirv_length)() { return words.size(); }
const char *EXPORT(preprocessed)() { return expanded.data(); }
size_t EXPORT(preprocessed_length)() { return expanded.size(); }
const char *EXPORT(log_text)() { return messages.data(); }
size_t EXPORT(log_length)() { return messages.size(); }
}
