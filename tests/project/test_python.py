# SPDX-License-Identifier: MIT
"""Stock PyGObject reads everything."""

import gc

import gi
import numpy as np
import pytest

gi.require_version("Gst", "1.0")
gi.require_version("GstHgm", "1.0")
from gi.repository import GLib, Gst, GstHgm, Hgm

Gst.init(None)


def first_frame(steps):
    pipeline = Gst.parse_launch(
        f"hgmtestsrc ! video/x-raw,format=RGB,width=400,height=225 ! {steps} ! appsink name=out"
    )
    pipeline.set_state(Gst.State.PAUSED)
    frame = pipeline.get_by_name("out").emit("pull-preroll").get_buffer()
    pipeline.set_state(Gst.State.NULL)
    return frame


def as_array(scene, data, kind):
    return np.frombuffer(data.get_data(), kind).reshape(scene.get_height(), scene.get_width())


@pytest.fixture
def scene():
    """It outlives its buffer and its pipeline."""
    scene = GstHgm.buffer_get_hgm_scene(first_frame("hgmlabel model=drawn"))
    gc.collect()
    return scene


def test_the_meta():
    frame = first_frame("hgmlabel model=drawn")
    meta = GstHgm.buffer_get_hgm_meta(frame)
    assert (meta.reused, meta.scene.get_width()) == (False, 400)
    assert GstHgm.buffer_get_hgm_scene(first_frame("identity")) is None


def test_the_map_and_the_shares(scene):
    labels = as_array(scene, scene.get_map(), np.uint8)
    assert labels[220, 200] == scene.get_label(200, 220) == scene.get_classes().find("Road")
    counted = np.bincount(labels.ravel(), minlength=scene.get_classes().get_count()) / labels.size
    assert scene.get_shares() == pytest.approx(counted, abs=0.01)


def test_regions_and_parents(scene):
    regions = scene.get_regions()
    fine, coarse = (as_array(scene, scene.get_region_map(level), np.uint32) for level in (0, 1))
    assert (np.array([region.parent for region in regions])[fine] == coarse).all()
    labels = np.array([region.label for region in regions])[fine]
    assert (labels == as_array(scene, scene.get_map(), np.uint8)).all()
    assert all(0 in scene.get_neighbours(other) for other in scene.get_neighbours(0))


def test_objects(scene):
    largest = max(scene.get_objects(), key=lambda thing: thing.area)
    corners = np.reshape(scene.get_outline(largest.id), (-1, 2))
    assert np.ptp(corners, axis=0) == pytest.approx([largest.width, largest.height], abs=2)
    assert 0.5 < largest.confidence <= 1


def test_the_labeller_gives_what_the_elements_give(scene):
    frame = first_frame("identity")
    labeller = Hgm.Labeller.new(Hgm.Model.open("drawn"))
    alone = labeller.label_pixels(Hgm.Format.RGB, 400, 225, frame.extract_dup(0, frame.get_size()))
    assert alone.get_map().get_data() == scene.get_map().get_data()


def test_errors_are_exceptions(scene):
    with pytest.raises(GLib.Error, match="absent"):
        Hgm.Model.open("absent")
    with pytest.raises(GLib.Error, match="pavement"):
        scene.get_classes().find("sidewalk")
    with pytest.raises(GLib.Error, match="no model"):
        Hgm.Labeller().label_pixels(Hgm.Format.GRAY8, 1, 1, b"x")
