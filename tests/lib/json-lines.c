/* SPDX-License-Identifier: MIT */

#include "record/json-lines.h"

#include <json-glib/json-glib.h>

#include "base/classes.h"
#include "support/check-main.h"
#include "support/scenes.h"

/* 16x8 cells, with a block of class 1 that is 6 wide, 4 high and in the top right corner. */
static HgmScene *block_scene(const char *name, HgmOrientation orientation) {
  guint8 map[8][16] = {{0}};
  for (guint y = 0; y < 4; y++)
    memset(&map[y][10], 1, 6);
  g_autoptr(HgmClasses) classes =
      hgm_classes_new(2, (const char *[]){"road", name}, (guint32[]){0, 1}, NULL);
  const HgmGeometry geometry = {orientation ? 80 : 160, orientation ? 160 : 80, orientation, 16, 8};
  HgmScene *scene = scene_of_map(&geometry, classes, map[0]);
  scene->labelling->blobs[0].confidence = 0.5F;
  scene->labelling->blobs[1].confidence = 0.875F;
  return scene;
}

static char *line_of(const HgmScene *scene, HgmJsonLine line) {
  GString *text = g_string_new(NULL);
  hgm_json_append_line(text, scene, &line);
  return g_string_free(text, FALSE);
}

START_TEST(a_line_is_as_documented) {
  g_autoptr(HgmScene) scene = block_scene("car", HGM_ORIENTATION_UPRIGHT);
  const HgmMoment moment = {1033333333, G_GINT64_CONSTANT(1700000000000250999), TRUE};
  g_autofree char *line = line_of(scene, (HgmJsonLine){31, &moment});
  ck_assert_str_eq(
      line, "{\"frame\":31,\"time\":1.033333333,\"utc\":\"2023-11-14T22:13:20.000250Z\","
            "\"reused\":true,\"width\":160,\"height\":80,\"orientation\":1,"
            "\"shares\":{\"road\":0.8125,\"car\":0.1875},\"objects\":["
            "{\"class\":\"road\",\"id\":1,\"box\":[0,0,160,80],\"area\":10400,\"confidence\":0.500,"
            "\"outline\":[[0,0],[100,0],[100,40],[160,40],[160,80],[0,80]]},"
            "{\"class\":\"car\",\"id\":2,\"box\":[100,0,60,40],\"area\":2400,\"confidence\":0.875,"
            "\"outline\":[[100,0],[160,0],[160,40],[100,40]]}]}\n");
}
END_TEST

START_TEST(positions_are_stored_or_upright) {
  g_autoptr(HgmScene) scene = block_scene("car", HGM_ORIENTATION_ROTATE_90);
  const HgmMoment unknown = {HGM_NO_TIME, HGM_NO_TIME};
  g_autofree char *stored = line_of(scene, (HgmJsonLine){0, &unknown});
  g_autofree char *upright = line_of(scene, (HgmJsonLine){.upright = TRUE});
  ck_assert(strstr(stored, "\"time\":null,\"utc\":null,"));
  ck_assert(strstr(stored, "\"width\":80,\"height\":160,\"orientation\":6,"));
  ck_assert(strstr(stored, "\"box\":[0,0,40,60]"));
  ck_assert(strstr(upright, "\"width\":160,\"height\":80,\"orientation\":1,"));
  ck_assert(strstr(upright, "\"box\":[100,0,60,40]"));
}
END_TEST

START_TEST(names_stay_text) {
  const char *name = "Stra\xc3\x9f"
                     "e \"}\\ <b>%s";
  g_autoptr(HgmScene) scene = block_scene(name, HGM_ORIENTATION_UPRIGHT);
  g_autofree char *line = line_of(scene, (HgmJsonLine){.file = "a\n\"b\"\xff.jpg"});
  ck_assert_ptr_eq(strchr(line, '\n'), line + strlen(line) - 1);
  g_autoptr(JsonNode) root = json_from_string(line, NULL);
  JsonObject *frame = json_node_get_object(root);
  ck_assert_str_eq(json_object_get_string_member(frame, "file"), "a\n\"b\"\xef\xbf\xbd.jpg");
  ck_assert(json_object_has_member(json_object_get_object_member(frame, "shares"), name));
  JsonObject *car =
      json_array_get_object_element(json_object_get_array_member(frame, "objects"), 1);
  ck_assert_str_eq(json_object_get_string_member(car, "class"), name);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_line_is_as_documented);
  tcase_add_test(tests, positions_are_stored_or_upright);
  tcase_add_test(tests, names_stay_text);
}
