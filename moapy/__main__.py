import sys

from moapy.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
