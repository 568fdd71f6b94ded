#!/usr/bin/env python
from winnow.cli import main

if __name__ == "__main__":
    main()
