import os

import pytest

from textlapse.storage.files import atomic


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    target = tmp_path / "out.mp4"
    target.write_text("old")

    def interrupted():
        with atomic(target) as partial:
            partial.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert list(tmp_path.iterdir()) == [target]
    assert target.read_text() == "old"


def test_a_dead_writers_file_is_cleared_and_a_live_one_is_not(tmp_path):
    target = tmp_path / ("n" * 251 + ".mp4")
    with atomic(target) as live:
        live.write_text("live")
        dead = live.with_stem(live.stem + "0")
        dead.write_text("dead")
        os.utime(dead, (0, 0))
        with atomic(target) as second:
            second.write_text("second")
    assert list(tmp_path.iterdir()) == [target]
    assert target.read_text() == "live"
