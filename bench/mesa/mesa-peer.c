/* Compiles GLSL with an installed llvmpipe and stops at the entry of chosen NIR passes, to print the
 * shader there or to time Mesa's passes on it. Started by `mesa-peer`, which documents it.
 * Release builds of Mesa have no NIR_DEBUG, hence the breakpoints. x86-64 only. */
#define _GNU_SOURCE
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <link.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <ucontext.h>

#define GL(name) ((__typeof__(&name))eglGetProcAddress(#name))
enum { INT3 = 0xcc, SINGLE_STEP = 0x100, MAX_STOPS = 64 };

static struct { unsigned char *address, original; const char *name; } stops[MAX_STOPS];
static int stop_count;
static char *library_base, *symbols;

static char *read_file(const char *path, long *size) {
  FILE *file = fopen(path, "rb");
  if (!file) { perror(path); exit(2); }
  fseek(file, 0, SEEK_END);
  *size = ftell(file);
  rewind(file);
  char *bytes = calloc(1, *size + 1);
  if (fread(bytes, 1, *size, file) != (size_t)*size) exit(2);
  fclose(file);
  return bytes;
}

static int find_library(struct dl_phdr_info *info, size_t size, void *data) {
  if (strstr(info->dlpi_name, "libgallium")) library_base = (char *)info->dlpi_addr;
  return library_base != NULL;
}

/* `symbols` is the output of nm: sixteen hex digits, " t ", the name. */
static void *symbol(const char *name) {
  char key[200];
  snprintf(key, sizeof key, " t %s\n", name);
  char *found = strstr(symbols, key);
  if (!found) { fprintf(stderr, "no function %s in this Mesa\n", name); exit(2); }
  return library_base + strtoull(found - 16, NULL, 16);
}

static void print_shader(void *shader, const char *path) {
  FILE *file = path ? fopen(path, "w") : stdout;
  ((void (*)(void *, FILE *))symbol("nir_print_shader"))(shader, file);
  path ? fclose(file) : fflush(file);
}

static double cpu_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

/* The passes of nirlab's `cleanup` that take only the shader, until none of them makes progress. */
static bool (*round_of_cleanup[7])(void *);
static void cleanup(void *shader, FILE *unused) {
  const int count = sizeof round_of_cleanup / sizeof *round_of_cleanup;
  for (int next = 0, idle = 0; idle < count; next = (next + 1) % count)
    idle = round_of_cleanup[next](shader) ? 0 : idle + 1;
}

static void time_passes(void *shader) {
  const char *in_round[] = {"nir_opt_copy_prop", "nir_opt_remove_phis", "nir_opt_constant_folding", "nir_opt_algebraic",
                            "nir_opt_dead_cf",   "nir_opt_cse",         "nir_opt_dce"};
  for (size_t i = 0; i < sizeof in_round / sizeof *in_round; i++) round_of_cleanup[i] = symbol(in_round[i]);
  const char *names[] = {"nir_lower_frexp", "nir_opt_copy_prop",        "nir_opt_dce",
                         "nir_opt_cse",     "nir_opt_constant_folding", "nir_print_shader",
                         "nir_cleanup"};
  void *(*clone)(void *, void *) = symbol("nir_shader_clone");
  void (*release)(void *) = symbol("ralloc_free");
  FILE *nowhere = fopen("/dev/null", "w");
  print_shader(shader, getenv("PEER_TIME"));
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    void (*pass)(void *, FILE *) = strcmp(names[i], "nir_cleanup") ? symbol(names[i]) : (void *)cleanup;
    double best = 1e9, deadline = cpu_ms() + 3000; /* Printing a large shader takes a second. */
    for (int run = 0; run < 15 && cpu_ms() < deadline; run++) {
      void *copy = clone(NULL, shader);
      double start = cpu_ms();
      pass(copy, nowhere);
      double spent = cpu_ms() - start;
      if (spent < best) best = spent;
      release(copy);
    }
    printf("%s\t%.3f ms\n", names[i], best);
  }
  fflush(stdout);
  _Exit(0);
}

/* Visits the pass's first argument, then steps over the restored instruction and re-arms. */
static void on_trap(int signal, siginfo_t *info, void *context) {
  static __thread int stepping = -1;
  static bool visiting;
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  if (stepping >= 0) {
    *stops[stepping].address = INT3;
    registers[REG_EFL] &= ~SINGLE_STEP;
    stepping = -1;
    return;
  }
  int i = 0;
  registers[REG_RIP]--;
  while (stops[i].address != (unsigned char *)registers[REG_RIP]) i++;
  *stops[i].address = stops[i].original;
  if (!visiting) {
    visiting = true;
    if (getenv("PEER_TIME")) time_passes((void *)registers[REG_RDI]);
    printf("before %s\n", stops[i].name);
    print_shader((void *)registers[REG_RDI], NULL);
    visiting = false;
  }
  registers[REG_EFL] |= SINGLE_STEP;
  stepping = i;
}

static void arm_stops(char *names) {
  long size;
  symbols = read_file(getenv("PEER_SYMBOLS"), &size);
  dl_iterate_phdr(find_library, NULL);
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_NODEFER}, NULL);
  for (char *name = strtok(names, ","); name && stop_count < MAX_STOPS; name = strtok(NULL, ",")) {
    unsigned char *address = symbol(name);
    mprotect((void *)((size_t)address & ~4095ul), 4096, PROT_READ | PROT_WRITE | PROT_EXEC);
    stops[stop_count++] = (__typeof__(*stops)){address, *address, name};
    *address = INT3;
  }
}

static GLuint link_program(int count, char **paths) {
  const char *endings[] = {".vert", ".tesc", ".tese", ".geom", ".frag"};
  const GLenum stages[] = {GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
                           GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER,     GL_COMPUTE_SHADER};
  GLuint program = GL(glCreateProgram)();
  char log[4096];
  for (int i = 0; i < count; i++) {
    int stage = 0;
    long size;
    while (stage < 5 && !strstr(paths[i], endings[stage])) stage++;
    const char *source = read_file(paths[i], &size);
    GLuint shader = GL(glCreateShader)(stages[stage]);
    GL(glShaderSource)(shader, 1, &source, NULL);
    GL(glCompileShader)(shader);
    GL(glGetShaderInfoLog)(shader, sizeof log, NULL, log);
    fputs(log, stderr);
    GL(glAttachShader)(program, shader);
  }
  GLint linked;
  GL(glLinkProgram)(program);
  GL(glGetProgramiv)(program, GL_LINK_STATUS, &linked);
  GL(glGetProgramInfoLog)(program, sizeof log, NULL, log);
  if (!linked) { fputs(log, stderr); exit(1); }
  return program;
}

int main(int argc, char **argv) {
  EGLDisplay display = eglGetPlatformDisplay(0x31DD /* surfaceless */, NULL, NULL);
  EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_PROFILE_MASK,
                      EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT, EGL_NONE};
  eglInitialize(display, NULL, NULL);
  eglBindAPI(EGL_OPENGL_API);
  if (!eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, NULL, NULL, version))) return 2;
  arm_stops(argv[1]);
  link_program(argc - 2, argv + 2);
  _Exit(0);
}
