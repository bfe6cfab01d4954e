"""3MF, with a named and coloured object for each part.

Colours are a `colorgroup`, since the slicers that show any ignore `basematerials`.
"""

from collections.abc import Sequence
from io import BytesIO
from xml.etree.ElementTree import Element, SubElement, tostring
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from polysolve.base.values import printable
from polysolve.making.prints import Part

VERSION = 1
_MODEL = "3D/3dmodel.model"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_SCHEMAS = "http://schemas.microsoft.com/3dmanufacturing"
_COLOURS = 1  # the number of that resource. The objects come after it


def write_3mf(parts: Sequence[Part], title: str) -> bytes:
    members = {
        "[Content_Types].xml": _types(),
        "_rels/.rels": _links(),
        _MODEL: _model(parts, title),
    }
    with ZipFile(data := BytesIO(), "w") as archive:
        for name, root in members.items():
            archive.writestr(
                ZipInfo(name), tostring(root, "UTF-8", xml_declaration=True), ZIP_DEFLATED
            )
    return data.getvalue()


def _types() -> Element:
    root = Element("Types", xmlns=f"{_PACKAGE}/content-types")
    links = "application/vnd.openxmlformats-package.relationships+xml"
    model = "application/vnd.ms-package.3dmanufacturing-3dmodel+xml"
    SubElement(root, "Default", Extension="rels", ContentType=links)
    SubElement(root, "Default", Extension="model", ContentType=model)
    return root


def _links() -> Element:
    root = Element("Relationships", xmlns=f"{_PACKAGE}/relationships")
    kind = f"{_SCHEMAS}/2013/01/3dmodel"
    SubElement(root, "Relationship", Target=f"/{_MODEL}", Id="model", Type=kind)
    return root


def _model(parts: Sequence[Part], title: str) -> Element:
    spaces = {"xmlns": f"{_SCHEMAS}/core/2015/02", "xmlns:m": f"{_SCHEMAS}/material/2015/02"}
    root = Element("model", spaces, unit="millimeter")
    SubElement(root, "metadata", name="Title").text = printable(title)
    SubElement(root, "metadata", name="Application").text = f"polysolve parts, version {VERSION}"
    resources, build = SubElement(root, "resources"), SubElement(root, "build")
    colours = list(dict.fromkeys(part.colour for part in parts))
    group = SubElement(resources, "m:colorgroup", id=str(_COLOURS))
    for colour in colours:
        SubElement(group, "m:color", color=colour.upper())
    for number, part in enumerate(parts, _COLOURS + 1):
        look = {"pid": str(_COLOURS), "pindex": str(colours.index(part.colour))}
        body = SubElement(resources, "object", look, id=str(number), name=printable(part.name))
        body.set("type", "model")
        mesh = SubElement(body, "mesh")
        vertices, triangles = SubElement(mesh, "vertices"), SubElement(mesh, "triangles")
        for x, y, z in part.mesh.vertices.tolist():
            SubElement(vertices, "vertex", x=f"{x:.5f}", y=f"{y:.5f}", z=f"{z:.5f}")
        for first, second, third in part.mesh.triangles.tolist():
            SubElement(triangles, "triangle", v1=str(first), v2=str(second), v3=str(third))
        SubElement(build, "item", objectid=str(number))
    return root
