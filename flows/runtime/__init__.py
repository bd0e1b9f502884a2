"""What every flow runs on: a Prefect server, a Dask cluster, and the fan-out over videos."""
