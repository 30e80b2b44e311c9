"""Every word sent to a model, as Jinja2 templates."""
