#include "cli/baseline_options.h"

#include "compare/news.h"
#include "report/news_text.h"

namespace pipediff {

Argument baseline_folder_option(std::string& folder) {
  return {"--baselines", "DIR", "The folder of stored baselines, in place of the suite's", store_in(folder)};
}

BaselineFolder baseline_folder(const Suite& suite, const std::string& option) {
  return BaselineFolder(option.empty() ? suite.baselines : fs::path(option));
}

std::function<void(Report&)> baseline_judge(const Suite& suite, const BaselineFolder& folder, bool strict) {
  std::map<std::string, std::pair<Baseline, NewsOptions>> stored;
  for (const ComparisonPlan& plan : suite.plans)
    if (std::optional<Baseline> baseline = folder.load(plan.name))
      stored.try_emplace(plan.name, std::move(*baseline), NewsOptions{strict, plan.settings.run.only_modules.empty()});
  return [stored = std::move(stored), folder](Report& report) {
    for (Comparison& comparison : report.comparisons) {
      if (!stored.contains(comparison.name)) continue;
      const auto& [baseline, options] = stored.at(comparison.name);
      judge_against(comparison, report.host_triple, baseline, {options.strict, options.whole_corpus && !report.shard});
      if (comparison.portion) comparison.portion->strict = options.strict;
      comparison.stored_baseline->file = folder.file_of(comparison.name);
      describe_news(comparison);
    }
  };
}

}  // namespace pipediff
