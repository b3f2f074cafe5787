#include "run/warm_up.h"

#include "run/workspace.h"

namespace pipediff {

void warm_up(WorkerProcess& root, const Variant& variant) {
  const Variant thorough{.text = "O3", .pipeline = "default<O3>", .llvm = variant.llvm};
  const Workspace workspace({thorough}, {});
  ModuleInput sample;
  try {
    sample = workspace.front_end().read({sample_source(), "c++", {}, sample_source().parent_path()}, thorough);
  } catch (const Error&) {
    return;  // Without clang, counting is only slower.
  }
  const Loaded loaded = root.call<Loaded>(Load{std::move(sample), {thorough}});
  root.call<Finished>(Run{.end_step = static_cast<uint32_t>(loaded.pipelines[0].steps.size()),
                          .outputs = Outputs{.observation = true, .bitcode = true},
                          .counter = Counter::valgrind});
}

}  // namespace pipediff
