from textlapse.core.threads import thread_count


def test_a_worker_can_cap_the_threads(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert thread_count() == 1
