#!/usr/bin/env python
"""Django's command line in a checkout. An installed Murlan calls it `murlan`."""

from murlan_site.cli import main

if __name__ == "__main__":
    main()
