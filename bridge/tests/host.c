// Uses the library as a C program would, and exits with 0 if all went as the header says.

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "patternc.h"

#define REQUIRE(fact) ((fact) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #fact), exit(1)))

static const char GOOD[] = "func.func @f(%x: index) -> index {\n  return %x : index\n}\n";
static const char BAD[] = "func.func @f() {\n  return %x : index\n}\n";

static void *lower(void *pipeline) {
  PatterncText *text;
  REQUIRE(!patternc_pipeline_rewrite(pipeline, "good.mlir", GOOD, strlen(GOOD), &text));
  REQUIRE(strstr(text->bytes, "llvm.func @f(%arg0: i32)") && strlen(text->bytes) == text->length);
  patternc_text_free(text);
  return NULL;
}

static void require_error(PatterncError *error, const char *code, size_t line) {
  const PatterncDiagnostic *first = patternc_error_diagnostic(error, 0);
  REQUIRE(first && first->severity == PatterncSeverity_Error && !strcmp(first->code, code) && first->line == line);
  REQUIRE(strstr(patternc_error_message(error), first->message) && !patternc_error_diagnostic(error, 100));
  patternc_error_free(error);
}

int main(void) {
  PatterncPipeline *pipeline = patternc_pipeline_new();
  PatterncRules *rules;
  require_error(patternc_rules_load("missing.pdl", NULL, 0, &rules), "unreadable", 0);
  REQUIRE(!rules && !patternc_rules_load("double.pdl", NULL, 0, &rules));
  REQUIRE(!patternc_pipeline_add_rules(pipeline, rules, true));
  patternc_rules_free(rules);
  REQUIRE(!patternc_pipeline_add_pass(pipeline, "convert-to-llvm", &(PatterncOption){"index-bitwidth", "32"}, 1));

  pthread_t threads[4];
  for (int i = 0; i < 4; i++) REQUIRE(!pthread_create(&threads[i], NULL, lower, pipeline));
  for (int i = 0; i < 4; i++) REQUIRE(!pthread_join(threads[i], NULL));

  PatterncText *text;
  require_error(patternc_pipeline_rewrite(pipeline, "bad.mlir", BAD, strlen(BAD), &text), "syntax", 2);
  require_error(patternc_pipeline_rewrite(NULL, "good.mlir", GOOD, strlen(GOOD), &text), "usage", 0);
  require_error(patternc_pipeline_add_pass(pipeline, "\xff", NULL, 0), "usage", 0);
  REQUIRE(!text && !patternc_pipeline_add_pass(pipeline, "no-such-pass", NULL, 0));
  require_error(patternc_pipeline_validate(pipeline), "usage", 0);
  patternc_pipeline_free(pipeline);
  return 0;
}
