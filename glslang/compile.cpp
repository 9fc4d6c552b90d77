// glslang as a WebAssembly module, with the settings that `src/bin/nirlab/compilers/glslang.rs` gives the command line's.
// The module stays loaded, so the tables of built-in functions are parsed only once.

#include <SPIRV/GlslangToSpv.h>
#include <glslang/Include/PoolAlloc.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#define EXPORT(name) __attribute__((export_name(#name))) name

static std::string source, messages;
static std::vector<unsigned> words;

static bool build(EShLanguage stage) {
  const auto rules = EShMessages(EShMsgSpvRules | EShMsgVulkanRules);
  const char *text = source.c_str();
  glslang::TShader shader(stage);
  shader.setStrings(&text, 1);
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
char *EXPORT(room_for_source)(size_t bytes) {
  source.resize(bytes);
  return source.data();
}

/// Returns the number of words of SPIR-V, which is 0 if there are errors.
size_t EXPORT(compile)(int stage) {
  static const bool is_ready = glslang::InitializeProcess();
  // Without threads, glslang's own default pool is a local variable that has gone out of scope.
  static glslang::TPoolAllocator pool;
  glslang::SetThreadPoolAllocator(&pool);
  words.clear();
  return is_ready && build(EShLanguage(stage)) ? words.size() : 0;
}

const unsigned *EXPORT(spirv)() { return words.data(); }
const char *EXPORT(log_text)() { return messages.data(); }
size_t EXPORT(log_length)() { return messages.size(); }
}
