/* SPDX-License-Identifier: MIT */

#include "elements/harness.h"

#include "gst/hgm/register.h"

GstHarness *harness_new(const char *launch, const char *caps) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) bin = gst_parse_bin_from_description(launch, TRUE, &error);
  ck_assert_msg(!error, "%s", error ? error->message : "");
  gst_object_ref_sink(bin);
  g_autoptr(GstBus) bus = gst_bus_new();
  gst_element_set_bus(bin, bus);
  GstHarness *harness = gst_harness_new_with_element(bin, caps ? "sink" : NULL, "src");
  if (caps)
    gst_harness_set_src_caps_str(harness, caps);
  return harness;
}

void harness_free(GstHarness *harness) {
  g_autoptr(GstBus) bus = gst_element_get_bus(harness->element);
  gst_bus_set_flushing(bus, TRUE);
  gst_harness_teardown(harness);
}

GstElement *child(GstElement *bin, const char *name) {
  GstElement *element = gst_bin_get_by_name(GST_BIN(bin), name);
  ck_assert_msg(element, "no element is called %s", name);
  gst_object_unref(element);
  return element;
}

char *message_text(GstMessage *message) {
  g_autoptr(GError) error = NULL;
  if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_WARNING)
    gst_message_parse_warning(message, &error, NULL);
  else
    gst_message_parse_error(message, &error, NULL);
  return g_strdup(error->message);
}

void assert_message(GstElement *bin, GstMessageType type, const char *words) {
  g_autoptr(GstBus) bus = gst_element_get_bus(bin);
  g_autoptr(GstMessage) message = gst_bus_timed_pop_filtered(bus, 60 * GST_SECOND, type);
  ck_assert_msg(message, "nothing said \"%s\"", words);
  g_autofree char *text = message_text(message);
  ck_assert_msg(strstr(text, words), "\"%s\" lacks \"%s\"", text, words);
}

GstElement *pipeline_new(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *launch = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autoptr(GError) error = NULL;
  GstElement *pipeline = gst_parse_launch(launch, &error);
  ck_assert_msg(!error, "%s", error ? error->message : "");
  return gst_object_ref_sink(pipeline);
}

char *pipeline_run(GstElement *pipeline) {
  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  g_autoptr(GstMessage) message =
      gst_bus_timed_pop_filtered(bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  return GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR ? message_text(message) : NULL;
}

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* GLib abandons the table of quarks that it makes before main(), and Fontconfig keeps offsets in
 * the place of pointers. */
__attribute__((used,
               section(".preinit_array"))) static void (*before_libraries)(void) = __lsan_disable;

__attribute__((constructor)) static void after_libraries(void) {
  __lsan_enable();
}

const char *__lsan_default_suppressions(void) {
  return "leak:libfontconfig.so";
}
#endif

int main(int argc, char **argv) {
  gst_check_init(&argc, &argv);
  if (!gst_hgm_register())
    return 1;
  g_autofree char *name = g_path_get_basename(argv[0]);
  Suite *suite = suite_create(name);
  TCase *tests = tcase_create(name);
  tcase_set_timeout(tests, 0); /* Meson has the only time limit */
  suite_add_tcase(suite, tests);
  add_tests(tests);
  return gst_check_run_suite(suite, name, __FILE__);
}
