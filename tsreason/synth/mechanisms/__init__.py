"""The bundled mechanisms. Every module here registers its own with `synth.mechanism.register_mechanism`."""
