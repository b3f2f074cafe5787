#include "worker/link.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/LTO/LTO.h>

#include <ctime>

#include "worker/canonical_operands.h"
#include "worker/module_reader.h"

namespace pipediff {
namespace {

int64_t process_cpu_nanoseconds() { return std::clock() * (1'000'000'000 / CLOCKS_PER_SEC); }

void check(llvm::Error error) {
  if (error) throw InputError("the link fails: {}", llvm::toString(std::move(error)));
}

llvm::lto::SymbolResolution resolution_from(llvm::StringRef letters) {
  llvm::lto::SymbolResolution resolution;
  resolution.Prevailing = letters.contains('p');
  resolution.FinalDefinitionInLinkageUnit = letters.contains('l');
  resolution.VisibleToRegularObj = letters.contains('x');
  resolution.LinkerRedefined = letters.contains('r');
  return resolution;
}

/// Takes the modules and the index out of the linker's hooks.
class Harvest {
 public:
  explicit Harvest(const Link& request) : request_(request) {}

  void attach(llvm::lto::Config& config) {
    config.PostInternalizeModuleHook = [this](unsigned task, const llvm::Module& module) {
      const bool is_merged_module = task == 0;
      if (is_merged_module && request_.lto == Lto::full) take(module, "merged");
      own_functions_.clear();
      for (const llvm::Function& function : module)
        if (!function.isDeclaration()) own_functions_.insert(function.getName());
      return !is_merged_module;
    };
    config.PostImportModuleHook = [this](unsigned, const llvm::Module& module) {
      for (const llvm::Function& function : module)
        if (!function.isDeclaration() && !own_functions_.contains(function.getName()))
          linked.imports.emplace_back(module.getModuleIdentifier(), without_promotion_suffix(function.getName()).str());
      take(module, module.getModuleIdentifier());
      return false;
    };
    config.CombinedIndexHook = [this](const llvm::ModuleSummaryIndex& index, const auto&) {
      index_ = &index;
      return true;
    };
  }

  /// The index is complete only once the link has run.
  void take_index() {
    if (index_ == nullptr) return;
    std::string summary;
    llvm::raw_string_ostream stream(summary);
    llvm::writeIndexToFile(*index_, stream);
    for (ModuleInput& unit : linked.units) unit.summary = summary;
  }

  Linked linked;

 private:
  void take(const llvm::Module& module, std::string name) {
    const int64_t start = process_cpu_nanoseconds();
    llvm::raw_string_ostream stream(linked.units.emplace_back(std::move(name)).bytes);
    llvm::WriteBitcodeToFile(module, stream, /*ShouldPreserveUseListOrder=*/true);
    linked.nanoseconds -= process_cpu_nanoseconds() - start;
  }

  const Link& request_;
  llvm::StringSet<> own_functions_;
  const llvm::ModuleSummaryIndex* index_ = nullptr;
};

}  // namespace

Linked link_modules(const Link& request) {
  const int64_t start = process_cpu_nanoseconds();
  Harvest harvest(request);
  llvm::lto::Config config;
  config.OptLevel = request.level;
  config.VisibilityScheme = llvm::lto::Config::ELF;
  config.DiagHandler = [](const llvm::DiagnosticInfo&) {};
  harvest.attach(config);
  llvm::lto::LTO linker(std::move(config), llvm::lto::createInProcessThinBackend(llvm::hardware_concurrency(1)));
  for (const auto& [module, letters] : llvm::zip_equal(request.modules, request.resolutions)) {
    auto file = llvm::lto::InputFile::create(llvm::MemoryBufferRef(module.bytes, module.name));
    check(file.takeError());
    if ((*file)->symbols().size() != letters.size())
      throw InputError("lld and this LLVM disagree on the symbols of '{}'; use an lld of the same release",
                       module.name);
    check(linker.add(std::move(*file), llvm::map_to_vector(letters, resolution_from)));
  }
  check(linker.run(
      [](unsigned, const llvm::Twine&) { return llvm::createStringError("no code is generated in this step"); }));
  harvest.linked.nanoseconds += process_cpu_nanoseconds() - start;
  harvest.take_index();
  return std::move(harvest.linked);
}

}  // namespace pipediff
