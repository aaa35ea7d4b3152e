"""`python -m mdalib`."""

from mdalib.cli import main

if __name__ == "__main__":
    main()
