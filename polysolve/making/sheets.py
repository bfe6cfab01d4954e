"""SVG and DXF for laser cutters, in millimetres, with one layer to cut and one to engrave."""

from collections.abc import Sequence
from io import StringIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from manifold3d import CrossSection

from polysolve.base.values import printable
from polysolve.making.cutouts import Cutout
from polysolve.making.measures import Size
from polysolve.making.meshes import Points

VERSION = 1
CUT, LABELS = "cut", "labels"
_STYLES = {  # the colours and the hairline by which cutters' programs tell the two apart
    LABELS: {"fill": "#000000", "stroke": "none"},
    CUT: {"fill": "none", "stroke": "#ff0000", "stroke-width": "0.025"},
}
_DXF_COLOURS = {LABELS: 5, CUT: 1}  # blue and red
_INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"


def write_svg(cutouts: Sequence[Cutout], title: str, sheet: Size) -> str:
    width, depth = sheet
    spaces = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:inkscape": _INKSCAPE}
    root = Element("svg", spaces, width=f"{width:g}mm", height=f"{depth:g}mm")
    root.attrib |= {"viewBox": f"0 0 {width:g} {depth:g}", "data-version": str(VERSION)}
    SubElement(root, "title").text = printable(title)
    for layer, outlines in _layers(cutouts).items():
        group = SubElement(root, "g", _STYLES[layer], id=layer)
        group.attrib |= {"inkscape:groupmode": "layer", "inkscape:label": layer}
        for name, outline in outlines:
            loops = (
                " L".join(f"{x:.3f} {depth - y:.3f}" for x, y in each) for each in _loops(outline)
            )
            path = SubElement(group, "path", d=" ".join(f"M{loop} Z" for loop in loops))
            SubElement(path, "title").text = printable(name)
    indent(root)
    return tostring(root, "unicode") + "\n"


def write_dxf(cutouts: Sequence[Cutout], _title: str, _sheet: Size) -> str:
    from ezdxf.filemanagement import new
    from ezdxf.units import MM

    drawing = new("R2010", units=MM)
    drawing.header.custom_vars.append("polysolve outlines", f"version {VERSION}")
    for layer, outlines in _layers(cutouts).items():
        drawing.layers.add(layer, color=_DXF_COLOURS[layer])
        for loop in (each for _, outline in outlines for each in _loops(outline)):
            points = loop.round(4).tolist()
            drawing.modelspace().add_lwpolyline(points, close=True, dxfattribs={"layer": layer})
    drawing.write(text := StringIO())
    return text.getvalue()


def _layers(cutouts: Sequence[Cutout]) -> dict[str, list[tuple[str, CrossSection]]]:
    """Engraving comes first, as a part that has been cut out may shift."""
    inscriptions = [each for cutout in cutouts for each in cutout.inscriptions]
    return {
        LABELS: [(text, outline) for text, outline in inscriptions if not outline.is_empty()],
        CUT: [(cutout.name, cutout.lines) for cutout in cutouts],
    }


def _loops(outline: CrossSection) -> list[Points]:
    """List the closed lines, each before any that goes round it."""
    return sorted(outline.to_polygons(), key=lambda loop: np.ptp(loop, axis=0).prod())
