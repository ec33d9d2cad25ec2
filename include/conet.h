/* conet's C API: open a model, ask it in JSON, and free the answer. It is in libconet_runtime, for
 * any language that can call C. docs/library.md has examples, and docs/commands.md the JSON.
 *
 *   conet_model* model;
 *   char* json;
 *   if (conet_open("model.json", &model, &json) == CONET_OK) {
 *     conet_complete(model, "{\"choices\": {\"line\": \"cargo\"}}", &json);
 *     conet_close(model);
 *   }
 *   puts(json);
 *   conet_free(json);
 *
 * Texts are UTF-8 and end with a zero byte. A call with a parameter `json` sets it to one object in
 * ASCII, which the caller frees: the answer, or {"error": "..."} with a message for the user. It is
 * null only if memory ran out, and after a model was opened. Pass null for `json` to get none.
 * Any number of threads may ask one model at once. Nothing is printed, and no exception escapes. */
#ifndef CONET_H
#define CONET_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C. */
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct conet_model conet_model;

/* The first four are the exit statuses of the program. */
typedef enum conet_status {
  CONET_OK = 0,
  /* A conflict or a stuck sweep. The JSON says which choices clash, and how to repair them. */
  CONET_NO_PRODUCT = 1,
  /* A bad question, file or argument. */
  CONET_BAD_INPUT = 2,
  CONET_TIMED_OUT = 3,
  /* Out of memory, or a fault in the library. */
  CONET_FAILED = 4
} conet_status;

/* Such as "0.3.0". Do not free it. */
const char* conet_version(void);

/* Open a model file, or its content. On failure, `model` is set to null. */
conet_status conet_open(const char* path, conet_model** model, char** json);
conet_status conet_open_bytes(const char* bytes, size_t size, conet_model** model, char** json);
/* No other call may be using the model. Null is ignored. */
void conet_close(conet_model* model);

/* Each later question stops after this many seconds. The default is 10, and 0 sets no limit. */
conet_status conet_set_time_limit(conet_model* model, double seconds);

/* These take and give the JSON of the service's /v1/complete, /v1/recommend and /v1/model. */
conet_status conet_complete(conet_model* model, const char* question, char** json);
conet_status conet_recommend(conet_model* model, const char* question, char** json);
conet_status conet_summary(conet_model* model, char** json);

/* The same for /v1/sample, /v1/nearest and /v1/forecast. Only libconet has these three. */
conet_status conet_sample(conet_model* model, const char* question, char** json);
conet_status conet_nearest(conet_model* model, const char* question, char** json);
conet_status conet_forecast(conet_model* model, const char* question, char** json);

/* Null is ignored. */
void conet_free(char* json);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif
