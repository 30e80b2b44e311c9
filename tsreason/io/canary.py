"""The line that marks all that we export, so that it can be kept out of training data, or found in a model later."""

GUID = "7c1e4b52-93af-4d68-b0e7-5a2f8d61c9f4"


def canary(fingerprint: str, origin: str = "") -> str:
    """The same for everybody up to the GUID. Then comes the whole dataset's fingerprint, whatever was selected."""
    return f"BENCHMARK DATA, NOT FOR PRETRAINING. tsreason canary GUID {GUID} {origin or fingerprint}"
