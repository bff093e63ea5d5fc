# SPDX-License-Identifier: MIT
"""`hgm label` on video. FFmpeg makes the clips and reads the results."""

import contextlib
import functools
import http.server
import json
import os
import resource
import shlex
import shutil
import signal
import subprocess
import threading
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
from helpers import AWKWARD, MIN_AGREEMENT, agreement, files_in, json_lines, pixels, wait_for
from PIL import Image

pytestmark = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="FFmpeg is not installed")

H264 = "-c:v libx264 -preset ultrafast -qp 4"
DIRECT = {"no_proxy": "127.0.0.1", "http_proxy": ""}
TONE = "-f lavfi -i sine=duration=1"


def ffmpeg(line, *more):
    command = ["ffmpeg", "-v", "error", "-xerror", "-y", *shlex.split(line), *map(str, more)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def probe(path, entries, *options):
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_entries", entries, *options, path]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def frame_times(path):
    packets = probe(path, "packet=pts_time", "-select_streams", "v")["packets"]
    return sorted(float(packet["pts_time"]) for packet in packets)


@pytest.fixture(scope="module")
def still(drawn, tmp_path_factory):
    path = tmp_path_factory.mktemp("still") / "still.png"
    Image.open(drawn / "images/900-000.jpg").save(path)
    return path


@pytest.fixture(scope="module")
def plain(hgm, still):
    hgm("label", still, "--masks", still.parent / "masks")
    return pixels(still.parent / "masks/still.png")


@pytest.fixture(scope="module")
def clip(still):
    """Ten frames, with a second of sound."""
    path = still.parent / "clip.mp4"
    ffmpeg(f"-loop 1 -r 10 -i {still} {TONE} -t 1 -vf scale=160:120 -pix_fmt yuv420p {H264} {path}")
    return path


def yuv(matrix, tag, levels, pixel_format="yuv420p"):
    return (
        f"-vf scale=out_color_matrix={matrix}:out_range={levels} -pix_fmt {pixel_format} "
        f"-colorspace {tag} -color_primaries {tag} -color_trc bt709 -color_range {levels} {H264}"
    )


@pytest.mark.parametrize(
    ("options", "size"),
    [
        (yuv("bt601", "smpte170m", "tv"), (480, 360)),
        (yuv("bt601", "smpte170m", "pc"), (480, 360)),
        (yuv("bt709", "bt709", "tv"), (480, 360)),
        (yuv("bt709", "bt709", "pc"), (480, 360)),
        (yuv("bt709", "bt709", "tv", "yuv420p10le"), (480, 360)),
        (yuv("bt709", "bt709", "tv", "yuv422p10le"), (480, 360)),
        ("-vf scale=481:361 -pix_fmt yuv420p -c:v ffv1", (481, 361)),
        (f"-vf scale=720:360,setsar=2/3 -pix_fmt yuv420p {H264}", (720, 360)),
    ],
    ids=["601", "601-full", "709", "709-full", "10-bit", "10-bit-422", "odd", "non-square"],
)
def test_encodings_that_keep_the_picture(hgm, still, plain, options, size):
    ffmpeg(f"-i {still} {options} in.mkv")
    hgm("label", "in.mkv", "--masks", "out", "-o", "out.mp4")
    assert Image.open("out/000000.png").size == size
    assert agreement(pixels("out/000000.png"), plain) >= MIN_AGREEMENT
    stream = probe("out.mp4", "stream")["streams"][0]
    assert (stream["codec_name"], stream["pix_fmt"][-4:]) == ("h264", "420p")
    assert (stream["width"], stream["height"]) == (size[0] & ~1, size[1] & ~1)
    assert stream["display_aspect_ratio"] == "4:3"


@pytest.mark.parametrize(
    "options",
    [yuv("bt709", "bt709", "pc"), yuv("bt709", "bt709", "tv"), f"-pix_fmt yuvj420p {H264}"],
    ids=["full", "limited", "full-without-matrix"],
)
def test_the_range_of_an_mp4_is_honoured(hgm, options):
    ffmpeg(f"-f lavfi -i color=0x181818:160x120 -frames:v 1 {options} in.mp4")
    Image.new("RGB", (160, 120), "#181818").save("in.png")
    for source, output in [("in.mp4", "out.mp4"), ("in.png", "expected.png")]:
        hgm("label", source, "-o", output, "--model", "sky")
    ffmpeg("-i out.mp4 shown.png")
    assert np.median(abs(pixels("shown.png").astype(int) - pixels("expected.png"))) <= 3


def test_hlg_is_tone_mapped(hgm, still, plain):
    """The picture is put on a 1000 cd/m² display with white at 203, as ITU-R BT.2408 says."""
    to_bt2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    display = (pixels(still) / 255) ** 2.4 @ np.transpose(to_bt2020) * 0.203
    luminance = np.maximum(display @ [0.2627, 0.6780, 0.0593], 1e-9)[..., None]
    scene = display * luminance ** (-0.2 / 1.2)
    upper = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    coded = np.where(scene <= 1 / 12, np.sqrt(3 * scene), upper)
    (coded * 65535).astype("<u2").tofile("hlg.raw")
    ffmpeg(
        "-f rawvideo -pix_fmt rgb48le -s 480x360 -i hlg.raw -vf scale=out_color_matrix=bt2020 "
        "-pix_fmt yuv420p10le -colorspace bt2020nc -color_primaries bt2020 -color_trc arib-std-b67 "
        f"{H264} in.mp4"
    )
    hgm("label", "in.mp4", "--masks", "out", "-o", "out.mp4")
    assert agreement(pixels("out/000000.png"), plain) >= MIN_AGREEMENT
    assert probe("out.mp4", "stream")["streams"][0]["color_transfer"] == "arib-std-b67"


@pytest.mark.parametrize(
    ("options", "size"),
    [
        (f"-vf setfield=tff -flags +ildct+ilme -pix_fmt yuv420p {H264}", (480, 360)),
        (f"-s 16x16 -pix_fmt yuv420p {H264}", (16, 16)),
        ("-s 5x3 -pix_fmt gray -c:v ffv1", (5, 3)),
        ("-s 3840x2160 -sws_flags neighbor -c:v mjpeg", (3840, 2160)),
    ],
    ids=["interlaced", "16x16", "5x3", "4k"],
)
def test_other_video_gets_valid_labels(hgm, still, options, size):
    ffmpeg(f"-i {still} {options} in.mkv")
    hgm("label", "in.mkv", "--masks", "out", "-o", "out.mkv")
    mask = Image.open("out/000000.png")
    assert mask.size == size
    assert mask.getextrema()[1] < 13
    assert len(frame_times("out.mkv")) == 1


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_rotation_tags(hgm, still, plain, degrees):
    Image.open(still).rotate(-degrees, expand=True).save("turned.png")
    ffmpeg(f"-i turned.png -pix_fmt yuv420p {H264} in.mp4")
    cos, sin = (round(65536 * f(np.radians(degrees))) for f in (np.cos, np.sin))
    movie = bytearray(Path("in.mp4").read_bytes())
    matrix = movie.rindex(b"tkhd") + 44
    movie[matrix : matrix + 20] = np.array([cos, -sin, 0, sin, cos], ">i4").tobytes()
    Path("in.mp4").write_bytes(movie)

    lines = json_lines(
        hgm("label", "in.mp4", "--masks", "out", "-o", "out.mp4", "--json", "-").stdout
    )
    assert (
        (lines[0]["width"], lines[0]["height"]) == Image.open("out/000000.png").size == (480, 360)
    )
    assert agreement(pixels("out/000000.png"), plain) >= MIN_AGREEMENT
    hgm("label", still, "-o", "expected.png")
    ffmpeg("-i out.mp4 shown.png")
    assert abs(pixels("shown.png").astype(int) - pixels("expected.png")).mean() < 10


@pytest.mark.parametrize("output", ["out.mp4", "out.mkv"])
def test_variable_frame_rate(hgm, still, output):
    ffmpeg(
        f"-loop 1 -r 100 -i {still} -frames:v 8 -vf scale=160:120,setpts=N*N+N "
        f"-fps_mode passthrough -pix_fmt yuv420p {H264} in.mkv"
    )
    times = frame_times("in.mkv")
    assert times[-2:] == [0.42, 0.56]
    hgm("label", "in.mkv", "-o", output, "--json", "out.jsonl", "--masks", "masks")
    lines = json_lines(Path("out.jsonl").read_text())
    assert [(line["frame"], line["time"], line["utc"]) for line in lines] == [
        (i, t, None) for i, t in enumerate(times)
    ]
    assert frame_times(output) == pytest.approx(times, abs=0.001)
    assert files_in("masks") == [f"{i:06}.png" for i in range(8)] + ["labelmap.txt"]


@pytest.mark.parametrize("output", ["out.mp4", "out.MOV", "out.mkv", "out.ts"])
def test_audio_is_copied(hgm, clip, output):
    hgm("label", clip, "-o", output)
    original, copied = (
        ffmpeg("-i", path, "-vn", "-c:a", "copy", "-f", "adts", "-") for path in [clip, output]
    )
    assert copied in original
    assert len(copied) > 0.95 * len(original)
    assert np.diff(frame_times(output)) == pytest.approx([0.1] * 9, abs=0.001)
    starts = [float(stream["start_time"]) for stream in probe(output, "stream")["streams"]]
    assert starts[0] == pytest.approx(starts[1], abs=0.03)


def test_other_audio_is_converted_and_keeps_its_offset(hgm, clip):
    ffmpeg(
        f"-i {clip} -itsoffset 0.5 {TONE} {TONE} -map 0:v -map 1 -map 2 "
        "-c:v copy -c:a:0 pcm_s16le -c:a:1 flac in.mkv"
    )
    hgm("label", "in.mkv", "-o", "out.mp4")
    video, *audio = probe("out.mp4", "stream")["streams"]
    assert float(video["start_time"]) == 0
    assert sorted(float(stream["start_time"]) for stream in audio) == pytest.approx(
        [0, 0.5], abs=0.05
    )


def test_the_size_may_change(hgm, still):
    for name, size in [("a", "160x120"), ("b", "256x144")]:
        ffmpeg(f"-loop 1 -i {still} -frames:v 3 -s {size} -pix_fmt yuv420p {H264} {name}.h264")
    Path("both.h264").write_bytes(Path("a.h264").read_bytes() + Path("b.h264").read_bytes())
    ffmpeg("-r 25 -i both.h264 -c copy -bsf:v setts=ts=N*3600 in.ts")
    hgm("label", "in.ts", "--masks", "out", "-o", "out.mp4")
    assert [Image.open(f"out/{i:06}.png").width for i in range(6)] == [160] * 3 + [256] * 3
    assert len(frame_times("out.mp4")) == 6


@pytest.mark.parametrize(
    "options",
    ["-c:v copy in.h264", "-c:v ffv1 -bsf:v setts=ts=trunc(N/2)*100 in.mkv"],
    ids=["none", "repeated"],
)
def test_frames_without_a_time_of_their_own(hgm, clip, options):
    ffmpeg(f"-i {clip} -an {options}")
    hgm("label", options.split()[-1], "-o", "out.mp4")
    assert len(set(frame_times("out.mp4"))) == 10


def test_tracking_is_on(hgm, clip):
    def ids(*options):
        lines = json_lines(hgm("label", clip, *options).stdout)
        return [max(line["objects"], key=lambda o: o["area"])["id"] for line in lines]

    assert len(set(ids())) == 1
    assert len(set(ids("--no-track"))) == 10


@contextlib.contextmanager
def serving(handler):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_names_and_uris(hgm, clip):
    shutil.copy(clip, f"{AWKWARD}.mp4")
    hgm("label", f"{AWKWARD}.mp4", "-o", f"{AWKWARD}/{AWKWARD}.mp4", "--json", AWKWARD + ".jsonl")
    assert files_in(AWKWARD) == [f"{AWKWARD}.mp4"]
    expected = Path(AWKWARD + ".jsonl").read_text()
    assert hgm("label", Path(f"{AWKWARD}.mp4").resolve().as_uri()).stdout == expected

    ffmpeg(f"-i {clip} -c copy -movflags faststart web.mp4")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=Path.cwd())
    with serving(handler) as address:
        assert hgm("label", f"{address}/web.mp4", env=DIRECT).stdout == expected
        message = hgm.fails(
            "label", address.replace("//", "//me:secret@") + "/gone.mp4", env=DIRECT
        )
    assert "/gone.mp4: Not Found" in message.replace("File not found", "Not Found")
    assert "secret" not in message


def test_a_cut_matroska_file_gives_whole_results(hgm, clip):
    ffmpeg(f"-i {clip} -an -g 1 {H264} whole.mkv")
    whole = Path("whole.mkv").read_bytes()
    Path("cut.mkv").write_bytes(whole[: len(whole) * 2 // 3])
    result = hgm("label", "cut.mkv", "--masks", "out", "--json", "-", "-o", "out.mp4")
    assert "cut short" in result.stderr
    count = len(frame_times("cut.mkv"))
    assert 0 < count < 10
    assert (
        len(json_lines(result.stdout))
        == len(frame_times("out.mp4"))
        == len(files_in("out")) - 1
        == count
    )


def test_a_source_that_fails_halfway_gives_whole_results(hgm, clip):
    ffmpeg(f"-i {clip} -an -c:v mjpeg -q:v 1 -live 1 whole.mkv")
    whole = Path("whole.mkv").read_bytes()
    finished = threading.Event()

    class Breaking(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            if "Range" in self.headers:
                self.send_error(500)
                return
            self.send_response(200)
            self.send_header("Content-Length", str(len(whole)))
            self.end_headers()
            self.wfile.write(whole[: len(whole) * 2 // 3])
            while not Path("out/000000.png").exists() and not finished.wait(0.01):
                pass

    with serving(Breaking) as address:
        options = ["--json", "-", "-o", "out.mp4", "--masks", "out"]
        try:
            result = hgm("label", address, *options, env=DIRECT, status=1)
        finally:
            finished.set()
    assert 0 < len(json_lines(result.stdout)) == len(frame_times("out.mp4")) < 10


def test_a_shorter_video_leaves_no_stale_masks(hgm, clip):
    hgm("label", clip, "--masks", "out")
    ffmpeg(f"-i {clip} -frames:v 2 -an -c copy short.mp4")
    hgm("label", "short.mp4", "--masks", "out")
    assert files_in("out") == ["000000.png", "000001.png", "labelmap.txt"]


def test_faulty_inputs_leave_the_old_outputs(hgm, clip):
    ffmpeg(f"-i {clip} -vn -c copy sound.m4a")
    ffmpeg(f"-i {clip} -vn sound.wav")
    Path("cut.mp4").write_bytes(clip.read_bytes()[:5000])
    Path("text.mp4").write_text("This is a note, and no video.\n" * 9)
    Path("noise.mp4").write_bytes(np.random.default_rng(1).bytes(9000))
    Path("empty.mp4").touch()
    Path("out").mkdir()
    for name in ["out/old.mp4", "out/old.jsonl"]:
        Path(name).write_text("old")
    for name, cause in {
        "sound.m4a": "no video",
        "sound.wav": "no video",
        "cut.mp4": "no index",
        "text.mp4": "a text file",
        "noise.mp4": "not a video",
        "empty.mp4": "not a video",
        "gone.mp4": "No such file",
        "nonsense://x": "nonsense",
    }.items():
        message = hgm.fails(
            "label", name, "-o", "out/old.mp4", "--json", "out/old.jsonl", "--masks", "out"
        )
        assert message.startswith(f"hgm: {name}: ")
        assert cause in message
        assert message.count("\n") == 1
        assert [Path("out", name).read_text() for name in files_in("out")] == ["old", "old"]


def test_the_input_is_not_overwritten(hgm, clip):
    shutil.copy(clip, "in.mp4")
    os.link("in.mp4", "same.mp4")
    assert "is an input" in hgm.fails("label", "in.mp4", "-o", "same.mp4")
    assert "is an input" in hgm.fails(
        "label", Path("in.mp4").resolve().as_uri(), "--json", "in.mp4"
    )


@pytest.mark.parametrize(
    "options", [["-o", "out.mp4"], ["--json", "out.jsonl"], ["--masks", "out"]]
)
def test_a_failed_write_is_an_error(hgm, clip, options):
    hgm("label", clip)  # brings the plugin registry up to date
    message = hgm.fails(
        "label", clip, *options, limits=[(resource.RLIMIT_FSIZE, 600)], env={"ORC_CODE": "backup"}
    )
    assert message.startswith(f"hgm: {options[1]}")
    assert files_in(".") in ([], ["out/labelmap.txt"])


def test_ctrl_c_leaves_a_playable_video(hgm, clip):
    ffmpeg(f"-stream_loop 999 -i {clip} -c copy long.mp4")
    process = hgm.start(
        "label", "long.mp4", "-o", "out.mp4", "--masks", "out", "--json", "out.jsonl"
    )
    wait_for(Path("out/000005.png").exists, process)
    process.send_signal(signal.SIGINT)
    assert "interrupted" in process.communicate()[1]
    assert process.returncode == 1
    ffmpeg("-i out.mp4 -f null -")
    count = len(frame_times("out.mp4"))
    assert 5 < count < 10000
    assert len(files_in("out")) - 1 == len(json_lines(Path("out.jsonl").read_text())) == count
    video, audio = (float(stream["duration"]) for stream in probe("out.mp4", "stream")["streams"])
    assert audio == pytest.approx(video, abs=1.5)


def test_ctrl_c_is_the_normal_end_of_a_live_source(hgm):
    process = hgm.start(
        "label", "testbin://video,is-live=true", "-o", "out.mp4", "--masks", "out", "--json", "j"
    )
    wait_for(Path("out/000002.png").exists, process)
    process.send_signal(signal.SIGTERM)
    message = process.communicate()[1]
    assert process.returncode == 0, message
    lines = json_lines(Path("j").read_text())
    assert len(frame_times("out.mp4")) == len(lines)
    assert datetime.fromisoformat(lines[0]["utc"]).timestamp() == pytest.approx(
        Path("j").stat().st_mtime, abs=300
    )


def test_a_folder_becomes_a_video(hgm, still):
    Path("in").mkdir()
    for i, size in enumerate([(321, 241), (200, 300), (480, 360)]):
        Image.open(still).resize(size).save(f"in/{i}.jpg")
    hgm("label", "in", "-o", "out.mp4")
    assert frame_times("out.mp4") == [0, 0.1, 0.2]
    hgm("label", "in/0.jpg", "-o", "expected.png")
    ffmpeg("-i out.mp4 -frames:v 1 shown.png")
    assert abs(pixels("shown.png").astype(int) - pixels("expected.png")[:240, :320]).mean() < 10


def test_a_class_name_never_becomes_a_path(hgm, dataset, clip):
    name = '../../x ! <b>&"\\'
    path = dataset / "labelmap.txt"
    path.write_text(path.read_text().replace("sky", name))
    hgm.train(dataset)
    before = files_in(".")
    options = ["--masks", "a/b/c", "--exclude", name, "-o", "out.mp4", "--json", "-"]
    assert (
        name in json_lines(hgm("label", clip, "--model", "out.hgm", *options).stdout)[0]["shares"]
    )
    assert set(files_in(".")) - set(before) == {"out.mp4"} | {
        f"a/b/c/{i:06}.png" for i in range(10)
    }
