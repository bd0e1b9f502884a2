"""Small videos made with the ffmpeg program, and what a player sees and hears in one."""

import json
import shlex
import subprocess

import numpy as np

RATE = 48_000
PATTERN = "-f lavfi -i testsrc2=s=160x120:r=30:d=4,format=yuv420p"
TONE = "-f lavfi -i sine=r=48000:d=4"
_BITS = 16


def ffmpeg(arguments, *paths, stdin=b""):
    """Run ffmpeg and return what it writes. Each {} in the arguments stands for the next path."""
    files = (f"file:{path}" for path in paths)
    words = [next(files) if word == "{}" else word for word in shlex.split(arguments)]
    done = subprocess.run(["ffmpeg", "-v", "error", "-y", *words], input=stdin, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def make(path, arguments=f"{PATTERN} {TONE} -g 30", *inputs):
    ffmpeg(f"{arguments} {{}}", *inputs, path)
    return path


def from_pictures(path, rgb, arguments="", fps=30):
    """Encode RGB pictures. `arguments` may add inputs, and then options for the output."""
    height, width = rgb[0].shape[:2]
    source = f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {fps} -i -"
    layout = "" if "-pix_fmt" in arguments else "-pix_fmt yuv420p"
    ffmpeg(f"{source} {arguments} {layout} {{}}", path, stdin=np.asarray(rgb, np.uint8).tobytes())
    return path


def numbered(path, arguments="-g 30", *, seconds=4, fps=30, first=0):
    """A 128x64 video in which each frame shows its number as bars, above a moving texture."""
    number = first + np.arange(round(seconds * fps))
    grey = np.empty((len(number), 64, 128), np.uint8)
    grey[:, :16] = (number[:, None] >> np.arange(_BITS) & 1).repeat(128 // _BITS, axis=1)[:, None] * 255
    texture = np.random.default_rng(0).integers(60, 200, (6, 16)).repeat(8, axis=0).repeat(8, axis=1)
    grey[:, 16:] = [np.roll(texture, shift, axis=1) for shift in number]
    return from_pictures(path, grey[..., None].repeat(3, axis=3), arguments, fps)


def numbers(rgb):
    """The number that each picture of a `numbered` video shows, at any size."""
    rgb = np.asarray(rgb)
    columns = ((np.arange(_BITS) + 0.5) * rgb.shape[2] / _BITS).astype(int)
    return ((rgb[:, rgb.shape[1] // 8, columns, 1] > 128) @ (1 << np.arange(_BITS))).tolist()


def describe(path):
    """ffprobe's account of the format, streams and chapters."""
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_format", "-show_streams", "-show_chapters"]
    return json.loads(subprocess.run([*command, f"file:{path}"], capture_output=True, check=True).stdout)


def pictures(path):
    """Every frame as a player shows it: RGB, shaped (frames, height, width, 3)."""
    exact = "-sws_flags accurate_rnd+full_chroma_int -fps_mode passthrough"
    data = ffmpeg(f"-i {{}} -map 0:v:0 {exact} -pix_fmt rgb24 -c:v ppm -f image2pipe -", path)
    width, height = map(int, data[:32].split()[1:3])
    header = len(f"P6\n{width} {height}\n255\n")
    frames = np.frombuffer(data, np.uint8).reshape(-1, header + height * width * 3)
    return frames[:, header:].reshape(-1, height, width, 3)


def sound(path):
    """The left channel at RATE."""
    data = ffmpeg(f"-i {{}} -map 0:a:0 -af pan=mono|c0=c0 -ar {RATE} -f f32le -", path)
    return np.frombuffer(data, np.float32)


def part(samples, start_s, end_s):
    return samples[round(start_s * RATE) : round(end_s * RATE)]


def loudness(samples):
    """The root mean square. ffmpeg's sine source has 0.088."""
    return float(np.sqrt(np.mean(np.square(samples))))


def pitch_hz(samples):
    return float(np.abs(np.fft.rfft(samples * np.hanning(len(samples)), RATE * 2)).argmax() / 2)


def onsets_s(samples):
    """When each beep starts, in sound that is otherwise silent."""
    loud = np.flatnonzero(np.abs(samples) > 0.1)
    return loud[np.diff(loud, prepend=-RATE) > RATE // 12] / RATE


def beeps(seconds):
    """An ffmpeg input that beeps for a tenth of a second, half a second into every second."""
    return f"-f lavfi -i \"aevalsrc='0.5*sin(2*PI*880*t)*between(mod(t,1),0.5,0.6)':s={RATE}:d={seconds}\""


def render(sources, segments=None, steps=(), **options):
    """Render (start, end, speed) segments, or all of the sources as they are, beside the first source."""
    from textlapse.core.plan import Plan, Segment
    from textlapse.export.video import write_video
    from textlapse.video import probe_recording

    paths = tuple(sources) if isinstance(sources, list) else (sources,)
    recording = probe_recording(paths)
    segments = segments or [(0, sum(source.duration_s for source in recording), 1)]
    target = paths[0].with_name(f"{paths[0].name} short.mp4")
    plan = Plan(paths, tuple(Segment(*segment) for segment in segments), tuple(steps))
    write_video(plan, target, recording=recording, **options)
    return target
