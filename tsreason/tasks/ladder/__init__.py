"""The ladder: open questions about systems, at levels from 0 up."""
