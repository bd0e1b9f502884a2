"""VDAN on made-up vectors, in which a sentence and its picture are tied by a rule that must be learned."""

from dataclasses import replace

import numpy as np
import pytest

from features.train.loop import Session
from features.train.schedule import Schedule
from features.train.vdan import pairs
from textlapse.extract.embeddings import Embeddings
from textlapse.networks import inputs
from textlapse.networks.designs import FORMAT_VERSION, VdanDesign
from textlapse.networks.inputs import Pictures, Sentence
from textlapse.networks.model import Model
from textlapse.networks.tensors import arrays_of
from textlapse.networks.vdan import Vdan
from textlapse.storage import weights

pytestmark = pytest.mark.model

SMALL = {
    "word_hidden": 8,
    "word_attention": 8,
    "sentence_hidden": 16,
    "sentence_attention": 32,
    "head_hidden": 32,
}
SUBJECTS = 6


def item(subject, random):
    def noisy(index, rows):
        return (np.eye(12)[index] + 0.1 * random.normal(size=(rows, 12))).astype(np.float32)

    frames = noisy(subject, 3)
    sentences = [
        Sentence(noisy(11, 1)[0], noisy(SUBJECTS + subject, random.integers(1, 4))) for _ in range(2)
    ]
    return pairs.Item(Pictures(Embeddings(3, np.arange(3.0), frames), frames), np.ones(3, bool), sentences)


def items(count, seed):
    random = np.random.default_rng(seed)
    return [item(number % SUBJECTS, random) for number in range(count)]


def train(design, epochs, session=Session()):  # noqa: B008 - it is frozen.
    schedule = Schedule(epochs=epochs, learning_rate=0.01, patience=epochs)
    return pairs.train_vdan(design, items(120, 0), items(24, 1), 2, schedule, session)


def read(vdan, pictures, sentences):
    return inputs.read(Model(vdan).networks(), pictures, sentences)


def one_of_each():
    fresh = items(SUBJECTS, 2)
    clip = Embeddings.join([each.pictures.clip for each in fresh])
    return Pictures(clip, clip.vectors), [each.sentences[0] for each in fresh]


@pytest.mark.parametrize("variant", "st")
def test_the_papers_loss_learns_which_pictures_a_document_is_about(variant):
    vdan, _ = train(VdanDesign(variant=variant, joint=False, **SMALL), 20)
    pictures, sentences = one_of_each()
    cosine = read(vdan, pictures, sentences[:2]).cosine
    assert cosine[:6].mean() > cosine[6:].mean() + 0.3
    assert pairs.reciprocal_rank(vdan, items(SUBJECTS, 3), 2, 0) > 0.8


@pytest.mark.parametrize("variant", "mt")
def test_joint_attention_learns_which_sentence_applies(variant):
    vdan, _ = train(VdanDesign(variant=variant, **SMALL), 25)
    pictures, sentences = one_of_each()
    assert np.mean(read(vdan, pictures, sentences).learned.argmax(axis=0) == np.arange(18) // 3) > 0.6


@pytest.mark.parametrize("variant", "smt")
def test_an_untrained_joint_network_attends_as_clip_does(variant):
    pictures, sentences = one_of_each()
    reading = read(Vdan(VdanDesign(variant=variant, **SMALL), 12, 12).eval(), pictures, sentences)
    cosines = np.stack([sentence.clip for sentence in sentences]) @ pictures.clip.vectors.T
    assert reading.attention.argmax(axis=0).tolist() == cosines.argmax(axis=0).tolist()
    assert np.linalg.norm([reading.video, reading.document], axis=-1) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("variant", "st")
@pytest.mark.parametrize("guided", [True, False])
def test_the_documents_vector_varies_only_if_the_picture_guides_it(variant, guided, monkeypatch):
    vdan = Vdan(VdanDesign(variant=variant, joint=False, guided=guided, **SMALL), 12, 12).eval()
    whole = read(vdan, *one_of_each())
    assert (np.ptp(whole.document, axis=0).max() > 1e-4) == guided
    monkeypatch.setattr(inputs, "_PAIRS", 4 * SUBJECTS)
    assert read(vdan, *one_of_each()).document == pytest.approx(whole.document, abs=1e-5)


def test_a_positive_holds_the_items_own_captions_and_a_negative_only_others():
    [batch] = pairs.batches(items(9, 0), 2, np.random.default_rng(0))
    for row, document in enumerate(batch.documents):
        owners = set(batch.owner[document].tolist())
        assert (len(owners), row % 9 in owners) == (2, row < 9)


def test_a_window_is_a_mean_over_seconds_however_the_samples_are_spaced():
    values = np.array([[0], [2], [4], [12]], np.float32)
    clip = Embeddings(9, np.array([0.0, 1, 2, 8]), values)
    assert Pictures.of(clip, values, 2).phi.ravel().tolist() == [1, 2, 3, 12]


def test_a_resumed_run_ends_as_an_unbroken_one_and_a_damaged_checkpoint_costs_only_time(
    tmp_path, monkeypatch
):
    design, session = VdanDesign(variant="s", **SMALL), Session(3, "cpu", tmp_path / "checkpoint")
    unbroken, curve = train(design, 4, replace(session, checkpoint=None))
    session.checkpoint.write_bytes(b"damaged")
    train(design, 2, session)
    steps, descend = [], pairs.descend
    monkeypatch.setattr(pairs, "descend", lambda *given: steps.append(1) or descend(*given))
    resumed, resumed_curve = train(design, 4, session)
    assert (resumed_curve, len(steps)) == (curve, 4)
    np.testing.assert_equal(arrays_of(resumed), arrays_of(unbroken))


def test_training_stops_on_validation_loss_and_keeps_the_best_epoch():
    contrary = [replace(one, sentences=other.sentences) for one, other in zip(items(24, 1), items(25, 1)[1:])]  # noqa: B905
    schedule = Schedule(epochs=50, learning_rate=0.01, patience=2)
    vdan, curve = pairs.train_vdan(
        VdanDesign(variant="t", **SMALL), items(120, 0), contrary, 2, schedule, Session()
    )
    losses = [loss for _, loss in curve]
    assert len(curve) == np.argmin(losses) + 3 < 50
    [batch] = pairs.batches(contrary, 2, np.random.default_rng([0, 0]))
    assert pairs.loss(vdan, batch).item() == pytest.approx(min(losses))


def test_a_saved_model_reads_as_it_did(tmp_path):
    vdan, _ = train(VdanDesign(variant="m", **SMALL), 1)
    weights.save(tmp_path / "m", Model(vdan).weights())
    loaded = Model.of(weights.load(tmp_path / "m", "vdan-m", FORMAT_VERSION))
    np.testing.assert_equal(vars(read(loaded.vdan, *one_of_each())), vars(read(vdan, *one_of_each())))
