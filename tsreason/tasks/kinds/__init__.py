"""Question kinds. Every module here adds its own to `tasks.kind.KINDS`."""
