"""Data sets as Parquet tables for training and evaluation. Imports no Prefect, Dask or DVC."""
