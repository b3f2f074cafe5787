#include "worker/options.h"

#include <link.h>
#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/InitializePasses.h>
#include <llvm/PassRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include "model/error.h"
#include "worker/llvm_compat.h"

// Plugins that are linked into this LLVM, such as Polly.
#define HANDLE_EXTENSION(Name) llvm::PassPluginLibraryInfo get##Name##PluginInfo();
#include <llvm/Support/Extension.def>

namespace pipediff {
namespace {

ToolOptions options;
std::vector<llvm::PassPlugin> plugins;

template <class T>
void add_option(llvm::StringRef name, T& value) {
  // LLVM's registry keeps it for the life of the process.
  static std::vector<std::unique_ptr<llvm::cl::opt<T, true>>> registered;
  registered.push_back(std::make_unique<llvm::cl::opt<T, true>>(name, llvm::cl::location(value)));
}

void load_plugin(const std::string& file) {
  llvm::SmallString<256> path(file);
  if (const std::error_code error = llvm::sys::fs::real_path(file, path))
    throw Error("cannot load the plugin '{}': {}; check its path", file, error.message());
  auto plugin = llvm::PassPlugin::Load(path.str().str());
  if (!plugin)
    throw Error("{}; build the plugin against LLVM {}", llvm::toString(plugin.takeError()), LLVM_VERSION_STRING);
  plugins.push_back(*plugin);
}

void check_flag_name(llvm::StringRef flag) {
  const auto& known = llvm::cl::getRegisteredOptions();
  const llvm::StringRef name = flag.split('=').first.ltrim('-');
  if (known.count(name) != 0) return;
  std::vector<std::string> names;
  names.reserve(known.size());
  for (const auto& [known_name, option] : known) names.push_back("-" + known_name.str());
  std::ranges::sort(names);
  throw Error("{}", unknown_name("flag of LLVM " LLVM_VERSION_STRING, "-" + name.str(), names));
}

std::vector<std::string> loaded_files() {
  std::vector<std::string> files;
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t, void* list) {
        if (llvm::sys::fs::exists(object->dlpi_name))
          static_cast<std::vector<std::string>*>(list)->emplace_back(object->dlpi_name);
        return 0;
      },
      &files);
  return files;
}

}  // namespace

const ToolOptions& tool_options() { return options; }

void initialise_llvm() {
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();
  llvm::PassRegistry& registry = *llvm::PassRegistry::getPassRegistry();
  for (const auto initialise :
       {llvm::initializeCore, llvm::initializeCodeGen, llvm::initializeScalarOpts, llvm::initializeVectorization,
        llvm::initializeIPO, llvm::initializeAnalysis, llvm::initializeTransformUtils, llvm::initializeTarget})
    initialise(registry);

  static const llvm::codegen::RegisterCodeGenFlags codegen_flags;
  add_option("mtriple", options.triple);
  add_option("data-layout", options.data_layout);
  add_option("aa-pipeline", options.alias_analyses);
  add_option("verify-each", options.verify_each);
  add_option("disable-verify", options.disable_verify);
  add_option("debug-pass-manager", options.debug_pass_manager);
  add_option("disable-loop-unrolling", options.disable_loop_unrolling);
  add_option("disable-simplify-libcalls", options.disable_library_calls);
  add_option("discard-value-names", options.discard_value_names);
  add_option("debug-info-for-profiling", options.debug_info_for_profiling);
}

Configured configure(const Configure& request) {
  for (const std::string& file : request.plugins) load_plugin(file);
  std::vector<const char*> arguments{"LLVM"};
  for (const std::string& flag : request.flags) {
    check_flag_name(flag);
    arguments.push_back(flag.c_str());
  }
  // Given a bad value, this names it on stderr and exits; the driver passes that on.
  llvm::cl::ParseCommandLineOptions(static_cast<int>(arguments.size()), arguments.data());
  return {LLVM_VERSION_STRING, llvm::sys::getDefaultTargetTriple(), llvm::sys::getHostCPUName().str(), loaded_files()};
}

void register_plugins(llvm::PassBuilder& builder) {
  for (const llvm::PassPlugin& plugin : plugins) plugin.registerPassBuilderCallbacks(builder);
#define HANDLE_EXTENSION(Name) get##Name##PluginInfo().RegisterPassBuilderCallbacks(builder);
#include <llvm/Support/Extension.def>
}

}  // namespace pipediff
