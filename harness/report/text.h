// How figures and names are put into words, in every format.
#pragma once

#include "model/report.h"

namespace pipediff {

/// "12,345"
std::string grouped(int64_t number);

/// "3 modules", "1 module"
std::string counted(int64_t number, std::string_view noun);

/// "1.52 s", "840 µs", "1.25 G", "182 MiB"; with `sign`, always with + or -.
std::string cost_text(double amount, std::string_view unit, bool sign = false);
std::string large_number(double number, bool sign = false);
std::string mebibytes(int64_t bytes);

/// "+1.25%"; "new" where there was nothing before.
std::string growth_text(double baseline, double candidate);

/// "[+1.0%, +1.5%]"; empty where there is no interval.
std::string interval_text(const CostRow& row, std::string_view unit);

std::string demangled(const std::string& symbol);

/// Control characters become \xNN, so that a name cannot steer a terminal. Newlines stay if `multiline`.
std::string printable(std::string_view text, bool multiline = false);

/// Columns on a terminal, taking each character for one.
size_t text_width(std::string_view text);
std::string clipped(std::string_view text, size_t width);

std::string shell_command(const std::vector<std::string>& arguments);

/// The command that repeats a comparison on one module: `pipediff VERB INPUT ...`.
std::vector<std::string> repeat_arguments(std::string_view verb, const Comparison& comparison,
                                          const ModuleResult& module);

/// " in licm@2 on f", as far as that is known.
std::string place_text(const Failure& failure);

/// "crash (candidate) in licm@2 on f"
std::string failure_text(const ModuleResult& module);

}  // namespace pipediff
