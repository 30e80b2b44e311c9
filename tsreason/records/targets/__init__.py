"""What an item asks for. A sort of target is one file here, and is found by being here."""
