// glslang as a WebAssembly module, with the settings that `src/bin/nirlab/glslang.rs` gives the program.
// The module stays loaded, so the tables of built-in functions are parsed only once.

#include <SPIRV/GlslangToSpv.h>
#include <emscripten.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

static std::string source, messages;
static std::vector<unsigned> words;

static bool build(EShLanguage stage) {
  const auto rules = EShMessages(EShMsgSpvRules | EShMsgVulkanRules);
  const char *text = source.c_str(), *name = "stdin";
  const int length = source.size();
  glslang::TShader shader(stage);
  shader.setStringsWithLengthsAndNames(&text, &length, &name, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
  shader.setEnvInputVulkanRulesRelaxed();
  shader.setAutoMapBindings(true);
  shader.setAutoMapLocations(true);
  const bool is_parsed = shader.parse(GetDefaultResources(), 100, false, rules);
  messages = shader.getInfoLog();
  if (!is_parsed) return false;

  glslang::TProgram program;
  program.addShader(&shader);
  const bool is_linked = program.link(rules) && program.mapIO();
  messages += program.getInfoLog();
  if (!is_linked) return false;

  glslang::SpvOptions options;
  options.generateDebugInfo = true;
  spv::SpvBuildLogger logger;
  glslang::GlslangToSpv(*program.getIntermediate(stage), words, &logger, &options);
  messages += logger.getAllMessages();
  return true;
}

extern "C" {
/// Where the caller is to put the source.
EMSCRIPTEN_KEEPALIVE char *room_for_source(size_t bytes) {
  source.resize(bytes);
  return source.data();
}

/// Returns the number of words of SPIR-V, which is 0 if there are errors.
EMSCRIPTEN_KEEPALIVE size_t compile(int stage) {
  static const bool is_ready = glslang::InitializeProcess();
  words.clear();
  return is_ready && build(EShLanguage(stage)) ? words.size() : 0;
}

EMSCRIPTEN_KEEPALIVE const unsigned *spirv() { return words.data(); }
EMSCRIPTEN_KEEPALIVE const char *log_text() { return messages.data(); }
EMSCRIPTEN_KEEPALIVE size_t log_length() { return messages.size(); }
}
