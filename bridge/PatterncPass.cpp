// The module goes to patternc as text in the generic form, and is replaced only once the answer has been read back.

#include "PatterncPass.h"

#include <map>

#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "patternc.h"

using namespace mlir;

namespace {

template <auto free> struct Freed {
  template <typename T> void operator()(T *object) const { free(object); }
};
using OwnedError = std::unique_ptr<PatterncError, Freed<patternc_error_free>>;
using OpsByLine = std::map<size_t, Location>;

/// What patternc's messages call the module's text.
constexpr StringLiteral inputName = "<module>";

/// Reports an error, if there is one. A line of the module's text stands for the op that was printed there.
LogicalResult report(PatterncError *raw, Location fallback, const OpsByLine &ops = {}) {
  OwnedError error(raw);
  std::optional<InFlightDiagnostic> open;
  for (size_t i = 0; const PatterncDiagnostic *found = patternc_error_diagnostic(raw, i); ++i) {
    std::optional<Location> place;
    if (found->file && found->file != inputName)
      place = FileLineColLoc::get(fallback.getContext(), found->file, found->line, found->column);
    else if (auto after = ops.upper_bound(found->line); found->file && after != ops.begin())
      place = std::prev(after)->second;

    // A message is copied, as MLIR's handlers may keep it.
    std::string message = found->message;
    if (found->severity == PatterncSeverity_Error)
      open.emplace(emitError(place.value_or(fallback), message));
    else if (found->severity == PatterncSeverity_Warning || !open)
      open.emplace(emitWarning(place.value_or(fallback), message));
    else
      open->attachNote(place) << (found->severity == PatterncSeverity_Help ? "help: " + message : message);
  }
  return failure(error != nullptr);
}

std::string print(Operation *module, OpsByLine &ops) {
  // The flags start from those of the command line, which may ask to leave things out.
  OpPrintingFlags flags;
  flags.printGenericOpForm().enableDebugInfo(true, false).useLocalScope(false).skipRegions(false).assumeVerified();
  flags.elideLargeElementsAttrs(INT64_MAX).elideLargeResourceString(INT64_MAX);
  AsmState::LocationMap places;
  AsmState state(module, flags, &places);
  std::string text;
  llvm::raw_string_ostream out(text);
  module->print(out, state);
  for (auto [op, place] : places)
    ops.emplace(place.first, op->getLoc());
  return text;
}

/// Reading a resource into the context that already has it makes a copy under a new name. This goes back to the old one.
void restoreResources(Operation *before, Operation *after) {
  llvm::SetVector<DenseResourceElementsAttr> originals;
  AttrTypeWalker walker;
  walker.addWalk([&](DenseResourceElementsAttr resource) { originals.insert(resource); });
  before->walk([&](Operation *op) { walker.walk(op->getAttrDictionary()); });
  if (originals.empty())
    return;
  llvm::StringMap<DenseResourceElementsHandle> handles;
  for (DenseResourceElementsAttr original : originals)
    handles.try_emplace(original.getRawHandle().getKey(), original.getRawHandle());

  AttrTypeReplacer replacer;
  replacer.addReplacement([&](DenseResourceElementsAttr copy) -> Attribute {
    auto original = handles.find(copy.getRawHandle().getKey().rsplit('_').first);
    if (original == handles.end() || DenseResourceElementsAttr::get(copy.getType(), original->second).getData() != copy.getData())
      return copy;
    return DenseResourceElementsAttr::get(copy.getType(), original->second);
  });
  replacer.recursivelyReplaceElementsIn(after);
}

struct PatterncPass : PassWrapper<PatterncPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PatterncPass)

  ListOption<std::string> rules{*this, "rules", llvm::cl::desc("Rule files to run")};
  ListOption<std::string> passes{*this, "passes", llvm::cl::desc("Passes to run after them, as flag{name=value}")};
  ListOption<std::string> include{*this, "include", llvm::cl::desc("Folders to search for included files")};
  std::shared_ptr<PatterncPipeline> pipeline;

  PatterncPass() = default;
  PatterncPass(const PatterncPass &other) : PassWrapper(other), pipeline(other.pipeline) {}

  StringRef getArgument() const override { return "patternc"; }
  StringRef getDescription() const override { return "Run patternc's rule files and passes"; }

  /// Rules may build ops of any dialect, and none can be loaded once passes run.
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.addExtension(+[](MLIRContext *context, BuiltinDialect *) { context->loadAllAvailableDialects(); });
  }

  LogicalResult initialize(MLIRContext *context) override {
    Location nowhere = UnknownLoc::get(context);
    pipeline.reset(patternc_pipeline_new(), patternc_pipeline_free);
    size_t threads = context->isMultithreadingEnabled() ? context->getNumThreads() : 1;
    if (failed(report(patternc_pipeline_set(pipeline.get(), {threads, true, true}), nowhere)))
      return failure();
    for (const std::string &path : rules)
      if (failed(report(addRules(path), nowhere)))
        return failure();
    for (const std::string &pass : passes)
      if (failed(report(addPass(pass), nowhere)))
        return failure();
    return report(patternc_pipeline_validate(pipeline.get()), nowhere);
  }

  PatterncError *addRules(const std::string &path) {
    auto folders = llvm::map_to_vector(include, [](const std::string &folder) { return folder.c_str(); });
    PatterncRules *loaded = nullptr;
    if (PatterncError *error = patternc_rules_load(path.c_str(), folders.data(), folders.size(), &loaded))
      return error;
    std::unique_ptr<PatterncRules, Freed<patternc_rules_free>> owned(loaded);
    return patternc_pipeline_add_rules(pipeline.get(), loaded, true);
  }

  PatterncError *addPass(StringRef pass) {
    auto [flag, list] = pass.split('{');
    SmallVector<StringRef> settings;
    list.rtrim('}').split(settings, ' ', -1, false);
    std::vector<std::pair<std::string, std::string>> texts;
    for (StringRef setting : settings)
      texts.emplace_back(setting.split('=').first, setting.contains('=') ? setting.split('=').second : "true");
    auto options = llvm::map_to_vector(texts, [](auto &text) { return PatterncOption{text.first.c_str(), text.second.c_str()}; });
    return patternc_pipeline_add_pass(pipeline.get(), flag.str().c_str(), options.data(), options.size());
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    // Only a module that stands alone is printed with its aliases and resources.
    OwningOpRef<ModuleOp> detached = module->getParentOp() ? module.clone() : ModuleOp();
    OpsByLine ops;
    std::string input = print(detached ? *detached : module, ops);

    PatterncText *raw = nullptr;
    PatterncError *error = patternc_pipeline_rewrite(pipeline.get(), inputName.data(), input.data(), input.size(), &raw);
    std::unique_ptr<PatterncText, Freed<patternc_text_free>> output(raw);
    if (failed(report(error, module.getLoc(), ops)))
      return signalPassFailure();

    ParserConfig config(&getContext());
    auto result = parseSourceString<ModuleOp>({output->bytes, output->length}, config, "<patternc's output>");
    if (!result) {
      emitError(module.getLoc(), "this compiler does not accept what the rules made of the module");
      return signalPassFailure();
    }
    restoreResources(module, *result);
    module.getRegion().takeBody(result->getRegion());
    module.getProperties() = result->getProperties();
    module->setDiscardableAttrs((*result)->getDiscardableAttrDictionary());
    module->setLoc(result->getLoc());
  }
};

} // namespace

std::unique_ptr<Pass> patternc::createPass(const PassOptions &options) {
  auto pass = std::make_unique<PatterncPass>();
  pass->rules = ArrayRef(options.rules);
  pass->passes = ArrayRef(options.passes);
  pass->include = ArrayRef(options.include);
  return pass;
}

void patternc::registerPass() { PassRegistration<PatterncPass>(); }

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "patternc", PATTERNC_VERSION, patternc::registerPass};
}
