// An MLIR pass that runs patternc's rule files and passes on a module.

#ifndef PATTERNC_PASS_H
#define PATTERNC_PASS_H

#include <memory>
#include <string>
#include <vector>

#include "mlir/Pass/Pass.h"

namespace patternc {

struct PassOptions {
  /// Rule files, which run in this order.
  std::vector<std::string> rules = {};
  /// Passes to run after them, each as `flag` or `flag{name=value name=value}`.
  std::vector<std::string> passes = {};
  /// Further folders to search for included files.
  std::vector<std::string> include = {};
};

std::unique_ptr<mlir::Pass> createPass(const PassOptions &options);

/// Makes `patternc{rules=... passes=... include=...}` known to pass pipelines.
void registerPass();

} // namespace patternc

#endif
