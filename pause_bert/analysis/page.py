"""A report as one HTML file that needs no network."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader

from pause_bert.analysis.figures import figures, to_svg
from pause_bert.analysis.tables import Report, tables


def format_html(report: Report, title: str) -> str:
    """The verdict, the figures and the tables."""
    environment = Environment(loader=PackageLoader(__package__, "."), autoescape=True, trim_blocks=True)
    images = [(caption, b64encode(to_svg(figure)).decode()) for caption, figure in figures(report)]
    return environment.get_template("page.html").render(
        title=title, report=report, images=images, tables=tables(report)
    )
