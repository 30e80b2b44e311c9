"""`python -m tsreason`, which is also how `accelerate launch -m tsreason` starts a command."""

from tsreason.cli import main

if __name__ == "__main__":
    main()
