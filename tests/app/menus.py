"""Using the window's menus from a test."""


def entries(window, *path):
    """What the menu at `path` lists when it is opened."""
    found = window.menuBar().actions()
    for text in path:
        menu = _named(found, text).menu()
        menu.aboutToShow.emit()
        found = menu.actions()
    return found


def choose(window, *path):
    _named(entries(window, *path[:-1]), path[-1]).trigger()


def _named(actions, text):
    return next(entry for entry in actions if text in entry.text().replace("&", ""))
