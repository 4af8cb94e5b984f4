// patternc as a C library. Generated from bridge/src: `UPDATE=1 cargo test -p patternc-c` writes it anew.
//
// A function that can fail returns an error, which the caller frees, or else NULL. A NULL argument is such an error,
// unless its function says otherwise. Strings are UTF-8 and end in a zero byte. Any function may be called from any
// thread, also on an object that another thread is using; only freeing an object must wait until no one uses it.

#ifndef PATTERNC_H
#define PATTERNC_H

#include <stdbool.h>
#include <stddef.h>

typedef enum PatterncSeverity {
  PatterncSeverity_Error,
  PatterncSeverity_Warning,
  // More about the error or warning before it.
  PatterncSeverity_Note,
  // What to do about the error or warning before it.
  PatterncSeverity_Help,
} PatterncSeverity;

// Why a call failed.
typedef struct PatterncError PatterncError;

// A list of passes. One pipeline can rewrite any number of inputs, also at the same time.
typedef struct PatterncPipeline PatterncPipeline;

// A rule file, with all that it includes.
typedef struct PatterncRules PatterncRules;

// How a pipeline runs and prints. A new pipeline has all of these zero.
typedef struct PatterncSettings {
  // The most threads to use, or zero for one a core.
  size_t threads;
  bool prints_generic_form;
  bool prints_locations;
} PatterncSettings;

// An option of a pass, such as `index-bitwidth` and `32`.
typedef struct PatterncOption {
  const char *name;
  const char *value;
} PatterncOption;

// Rewritten MLIR. A zero byte follows it, which `length` does not count.
typedef struct PatterncText {
  const char *bytes;
  size_t length;
} PatterncText;

// Its strings live as long as its error.
typedef struct PatterncDiagnostic {
  enum PatterncSeverity severity;
  // The kind of fault, such as `syntax`, `rewrite` or `unknown-name`. It is stable where the message is not.
  const char *code;
  const char *message;
  // The name of the input, or the path of a rule file. NULL if it is about no one place.
  const char *file;
  // Counts from 1, and is 0 if there is no file.
  size_t line;
  // Counts characters from 1, and is 0 if there is no file.
  size_t column;
} PatterncDiagnostic;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Reads and checks a rule file. Includes are looked for beside it, then in `folders`, then among the built-in files.
// `folders` may be NULL if there are none.
//
// Most of the rules' memory is kept until the process ends, so load a file once.
struct PatterncError *patternc_rules_load(const char *path,
                                          const char *const *folders,
                                          size_t folder_count,
                                          struct PatterncRules **rules);

// A pipeline that has the rules keeps them. NULL is ignored.
void patternc_rules_free(struct PatterncRules *rules);

// A pipeline without passes. It knows the built-in dialects and passes.
struct PatterncPipeline *patternc_pipeline_new(void);

// NULL is ignored.
void patternc_pipeline_free(struct PatterncPipeline *pipeline);

struct PatterncError *patternc_pipeline_set(const struct PatterncPipeline *pipeline, struct PatterncSettings settings);

// Makes the rules' dialects and passes known. With `runs`, it also runs them at this point, as `--rules` does.
struct PatterncError *patternc_pipeline_add_rules(const struct PatterncPipeline *pipeline,
                                                  const struct PatterncRules *rules,
                                                  bool runs);

// Runs the pass with this flag, such as `convert-to-llvm`. `options` may be NULL if there are none.
struct PatterncError *patternc_pipeline_add_pass(const struct PatterncPipeline *pipeline,
                                                 const char *flag,
                                                 const struct PatterncOption *options,
                                                 size_t option_count);

// Finds the mistakes that need no input, such as an unknown pass or option. Rewriting finds them too.
struct PatterncError *patternc_pipeline_validate(const struct PatterncPipeline *pipeline);

// Reads `length` bytes of MLIR text, runs the passes and prints the result. `name` is what messages call the input.
struct PatterncError *patternc_pipeline_rewrite(const struct PatterncPipeline *pipeline,
                                                const char *name,
                                                const char *input,
                                                size_t length,
                                                struct PatterncText **output);

// NULL is ignored.
void patternc_text_free(struct PatterncText *text);

// The whole error as the command line would show it. It lives as long as the error. NULL for NULL.
const char *patternc_error_message(const struct PatterncError *error);

// The diagnostic at this position, or NULL after the last. There is at least one, and notes follow what they explain.
const struct PatterncDiagnostic *patternc_error_diagnostic(const struct PatterncError *error, size_t position);

// NULL is ignored.
void patternc_error_free(struct PatterncError *error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PATTERNC_H */
