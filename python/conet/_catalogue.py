from conet import _core
from conet._errors import EmptyCatalogueError, note
from conet._progress import Listener
from conet._report import Report


def vet(catalogue: _core.Catalogue, listener: Listener | None) -> None:
    """Refuses a catalogue without a product, and warns of names that look misspelt."""
    report = Report(*catalogue.report(None, listener))
    if catalogue.is_empty:
        raise EmptyCatalogueError(f"the catalogue allows no product\n{report}", report=report)
    for warning in report.get("warnings", []):
        note(warning)
