"""Clips and photographs with captions: MSR-VTT, VaTeX, MS COCO and Flickr8k."""

from collections import defaultdict
from pathlib import Path

from features.datasets.readers.dataset import Dataset, read_json
from textlapse.storage.text_files import read_text


def msrvtt(data: Dataset) -> None:
    """Captioned clips, and any programmes joined from them."""
    for path in data.find("*videodatainfo.json"):
        info = read_json(path)
        for entry in info["videos"]:
            video_id = entry["video_id"]
            data.add_video(video_id, entry["split"], data.media(video_id), category=str(entry["category"]))
        for entry in info["sentences"]:
            data.add("captions", video=data.key(entry["video_id"]), sentence=entry["caption"])
    for path in data.find("programmes.json"):
        for entry in read_json(path):
            data.add(
                "programmes",
                programme=data.key(entry["id"]),
                kind=entry["kind"],
                videos=[data.key(clip) for clip in entry["clips"]],
                sentences=[line["sentence"] for line in entry["text"]],
                clips=[-1 if line["clip"] is None else line["clip"] for line in entry["text"]],
            )


def vatex(data: Dataset) -> None:
    """Clips with their English captions."""
    for path in data.find("vatex_*.json"):
        for entry in read_json(path):
            # One of the two test files lists its clips without their captions.
            if "enCap" in entry:
                video = data.add_video(entry["videoID"], _split_named_in(path), data.media(entry["videoID"]))
                for sentence in entry["enCap"]:
                    data.add("captions", video=video, sentence=sentence)


def coco(data: Dataset) -> None:
    """Captioned photographs, in the split that each file is named after."""
    for path in data.find("captions_*.json"):
        info = read_json(path)
        videos = {}
        for image in info["images"]:
            stem = Path(image["file_name"]).stem
            videos[image["id"]] = data.add_video(stem, _split_named_in(path), data.media(stem))
        for entry in info["annotations"]:
            data.add("captions", video=videos[entry["image_id"]], sentence=entry["caption"].strip())


def flickr8k(data: Dataset) -> None:
    """Captioned photographs, with lists of the splits."""
    splits = {
        name: split
        for split in ("train", "dev", "test")
        for path in data.find(f"Flickr_8k.{split}Images.txt")
        for name in read_text(path).split()
    }
    captions = defaultdict(list)
    for line in filter(str.strip, read_text(data.find("Flickr8k.token.txt")[0]).splitlines()):
        label, sentence = line.split("\t", 1)
        captions[label.rpartition("#")[0]].append(sentence)
    for name, sentences in captions.items():
        stem = Path(name).stem
        video = data.add_video(stem, splits.get(name, ""), data.media(stem))
        for sentence in sentences:
            data.add("captions", video=video, sentence=sentence)


def _split_named_in(path: Path) -> str:
    return next((split for split in ("train", "val", "test") if split in path.stem), "")
