from tests.features.batch.fixtures import job, video  # noqa: F401
