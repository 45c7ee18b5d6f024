"""`panel serve app.py`. Add `--args --prior-file FILE --monitors FILE` to open on your own data."""

import sys

from dashboards.page import create_page

create_page(sys.argv[1:]).servable()
