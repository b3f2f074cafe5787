#include "worker/link.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/LTO/LTO.h>

#include <ctime>

#include "worker/canonical_operands.h"
#include "worker/llvm_compat.h"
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

/// The symbols of the modules, in the order in which lld meets them.
class StandIn {
 public:
  void add(const llvm::lto::InputFile& file, const std::vector<std::string>& resolutions) {
    for (const bool undefined : {false, true}) {
      for (const auto& [symbol, letters] : llvm::zip_equal(file.symbols(), resolutions)) {
        if (symbol.isUndefined() != undefined) continue;
        Use& use = uses_[symbol.getName().str()];
        use.defined |= !undefined;
        use.needed |= !symbol.isWeak();
        const llvm::lto::SymbolResolution resolution = resolution_from(letters);
        if (!resolution.Prevailing || !resolution.VisibleToRegularObj) continue;
        use.reserved = !symbol.isWeak();
        // Of two weak definitions the first counts. Only those of a comdat are known to be alike.
        depends_on_order_ |= symbol.isWeak() && symbol.getComdatIndex() < 0;
      }
    }
  }

  /// Nothing for a program that would change if its objects came after the libraries.
  std::string bitcode(const std::string& triple, const std::string& data_layout) const {
    if (depends_on_order_) return "";
    llvm::LLVMContext context;
    llvm::Module module("stand-in", context);
    module.setTargetTriple(compat::triple_argument(llvm::Triple(triple)));
    module.setDataLayout(data_layout);
    llvm::Type* byte = llvm::Type::getInt8Ty(context);
    for (const auto& [name, use] : uses_) {
      // A weak definition keeps an archive's namesake out, and yields to the object's.
      using Global = llvm::GlobalVariable;
      const auto linkage = use.reserved                 ? Global::WeakAnyLinkage
                           : use.needed && !use.defined ? Global::ExternalLinkage
                                                        : Global::ExternalWeakLinkage;
      module.insertGlobalVariable(
          new Global(byte, false, linkage, use.reserved ? llvm::Constant::getNullValue(byte) : nullptr, name));
    }
    std::string bytes;
    llvm::raw_string_ostream stream(bytes);
    llvm::WriteBitcodeToFile(module, stream);
    return bytes;
  }

 private:
  struct Use {
    bool defined = false;
    bool needed = false;
    bool reserved = false;  ///< Has a strong definition that outlasts LTO.
  };
  llvm::MapVector<std::string, Use, std::map<std::string, unsigned>> uses_;
  bool depends_on_order_ = false;
};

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
        if (!function.isDeclaration()) own_functions_.insert(&function);
      return !is_merged_module;
    };
    config.PostImportModuleHook = [this](unsigned, const llvm::Module& module) {
      for (const llvm::Function& function : module)
        if (!function.isDeclaration() && !own_functions_.contains(&function))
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
  std::string triple, data_layout;

 private:
  void take(const llvm::Module& module, std::string name) {
    const int64_t start = process_cpu_nanoseconds();
    triple = llvm::Triple(module.getTargetTriple()).str();
    data_layout = module.getDataLayoutStr();
    llvm::raw_string_ostream stream(linked.units.emplace_back(std::move(name)).bytes);
    llvm::WriteBitcodeToFile(module, stream, /*ShouldPreserveUseListOrder=*/true);
    linked.nanoseconds -= process_cpu_nanoseconds() - start;
  }

  const Link& request_;
  llvm::DenseSet<const llvm::Function*> own_functions_;  ///< Not by name: a static may make way for an import.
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
  StandIn stand_in;
  for (const auto& [module, letters] : llvm::zip_equal(request.modules, request.resolutions)) {
    auto file = llvm::lto::InputFile::create(llvm::MemoryBufferRef(module.bytes, module.name));
    check(file.takeError());
    if ((*file)->symbols().size() != letters.size())
      throw InputError("lld and this LLVM disagree on the symbols of '{}'; use an lld of the same release",
                       module.name);
    stand_in.add(**file, letters);
    check(linker.add(std::move(*file), llvm::map_to_vector(letters, resolution_from)));
  }
  check(linker.run(
      [](unsigned, const llvm::Twine&) { return llvm::createStringError("no code is generated in this step"); }));
  harvest.linked.nanoseconds += process_cpu_nanoseconds() - start;
  harvest.take_index();
  harvest.linked.stand_in = stand_in.bitcode(harvest.triple, harvest.data_layout);
  return std::move(harvest.linked);
}

}  // namespace pipediff
