"""The files of pages/, for a page that has to be one file."""

import re
from pathlib import Path

PAGES = Path(__file__).parents[1] / "pages"

_IMPORT = re.compile(r'^import (\{.*\}) from "(.+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?:const|class|function) (?:\{ (.+?) \}|([\w$]+))", re.MULTILINE)


def asset(name: str) -> str:
    return (PAGES / name).read_text(encoding="utf-8")


def script(name: str) -> str:
    """Return a module and all that it imports, each as a function that returns its exports."""
    modules: dict[Path, str] = {}

    def variable_for(path: Path) -> str:
        variable = f"{path.parent.name}_{path.stem}"
        if path not in modules:
            source = path.read_text(encoding="utf-8")
            exports = ", ".join(several or one for several, one in _EXPORT.findall(source))
            body = _IMPORT.sub(lambda found: imported(path, *found.groups()), source)
            body = re.sub(r"(?m)^export ", "", body)
            modules[path] = f"const {variable} = (() => {{\n{body}return {{ {exports} }};\n}})();\n"
        return variable

    def imported(importer: Path, names: str, source: str) -> str:
        return f"const {names} = {variable_for((importer.parent / source).resolve())};"

    variable_for(PAGES / name)
    return "\n".join(modules.values())
