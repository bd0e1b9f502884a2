import sys

from textlapse.cli import main

sys.exit(main())
