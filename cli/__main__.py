import sys

from meldzoo.cli import main

sys.exit(main())
