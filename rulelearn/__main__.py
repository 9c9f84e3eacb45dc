"""`python -m rulelearn` is the same program as `rulelearn`."""

from rulelearn.cli import main

if __name__ == "__main__":
    main()
