"""From timestamps to regular steps."""
