"""Datasets on disk, users' tables and other benchmarks' files."""
