"""`python -m fh_env` runs the `fh` command."""

from fh_env.commands.main import main

if __name__ == "__main__":
    main()
