// Puts baselines, and what is new against them, into words.
#pragma once

#include "model/baseline.h"
#include "report/screen.h"

namespace pipediff {

/// Fills in the summary and the reproducers of the comparison's `stored_baseline`.
void describe_news(Comparison& comparison);

/// For the terminal: the summary, the notes and the first of the news.
std::string baseline_check_text(const BaselineCheck& check, const Screen& screen);

/// For the terminal, after the report proper. Empty if no comparison has a stored baseline.
std::string news_text(const Report& report, const Screen& screen);

/// "22 modules, 7 differences, 0 failures"
std::string baseline_contents(const Baseline& baseline);

/// The setup, the failures, and the differences by pass.
std::string baseline_overview(const Baseline& baseline, const Screen& screen);

}  // namespace pipediff
