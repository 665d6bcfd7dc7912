"""Run the command line as `python -m crowdclean`."""

from crowdclean.cli import main

if __name__ == "__main__":
    main()
