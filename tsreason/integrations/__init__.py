"""tsreason inside other tools. Each module is named after its tool, which is an optional extra."""
