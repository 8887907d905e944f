"""What a book's chapters call.

They need a book: to try the examples, run `skewlab init demo` and start Python in `demo`.
"""

import sys

from analysis.book.display import Section, download, load_ipython_extension
from analysis.book.pages import Page, Summary, dataset, summary
from analysis.book.work import cached, each, variable
from analysis.quarto import running_chapter

__all__ = [
    "Page",
    "Section",
    "Summary",
    "cached",
    "dataset",
    "download",
    "each",
    "summary",
    "variable",
]

# Where a kernel started without skewlab's provisioner, the display is not yet set up.
if running_chapter() and "IPython" in sys.modules:
    _shell = sys.modules["IPython"].get_ipython()
    if _shell is not None:
        load_ipython_extension(_shell)
