"""The forecasters that ours are measured against."""
