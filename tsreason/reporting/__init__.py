"""Terminal tables, HTML pages and plots."""
