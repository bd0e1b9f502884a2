"""Converts MiniLM for OpenVINO. Run it as a module, with the downloaded file and a folder."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import openvino as ov
import openvino.opset13 as ops

from textlapse.extract.models import store
from textlapse.extract.speech.sentence_encoder import MODEL
from textlapse.storage.downloads import download


def convert(weights: Path, folder: Path) -> None:
    """The network takes padded token ids alone, and gives the sum of each sentence's token vectors."""
    bert = ov.Core().read_model(weights)
    tokens = bert.input("input_ids").get_node()
    is_token = ops.not_equal(tokens, np.int64(0))
    derived = {
        "attention_mask": ops.convert(is_token, "i64"),
        "token_type_ids": ops.multiply(tokens, np.int64(0)),
    }
    for name, node in derived.items():
        for reader in bert.input(name).get_target_inputs():
            reader.replace_source_output(node.output(0))
    weight = ops.unsqueeze(ops.convert(is_token, "f32"), np.int64(2))
    total = ops.reduce_sum(ops.multiply(bert.get_results()[0].input_value(0), weight), np.int64(1))
    with tempfile.TemporaryDirectory() as scratch:
        ov.save_model(ov.Model([total], [tokens]), Path(scratch, "sentence.xml"))
        for part in [*Path(scratch).iterdir(), download(MODEL.repo, "tokenizer.json")]:
            store(folder / part.name, part.read_bytes())


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
