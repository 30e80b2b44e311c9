"""The programs that run in the sandbox. They start as the top-level package `inside`, and never import `tsreason`."""
