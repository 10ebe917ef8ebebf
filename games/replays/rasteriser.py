"""A program that reads an SVG and writes a PNG.

resvg holds the interpreter's lock while it draws, so inside a server it would stop every table.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from font_source_serif_pro import font_files_ttf
from pymupdf_fonts import myfont
from resvg_py import svg_to_bytes


def main() -> None:
    svg = sys.stdin.buffer.read().decode()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # resvg reads only files, and this package has none.
        sans = Path(folder) / "FiraGO-Bold.ttf"
        sans.write_bytes(myfont("figbo"))
        fonts = [str(sans), font_files_ttf["SourceSerifProBold"]]
        png = svg_to_bytes(svg_string=svg, font_files=fonts, skip_system_fonts=True)
    sys.stdout.buffer.write(png)


if __name__ == "__main__":
    main()
